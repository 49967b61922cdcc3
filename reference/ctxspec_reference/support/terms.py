"""Splits a text into search terms."""

import re
import unicodedata

# Thai, Japanese, Chinese and Korean, where spaces do not reliably separate words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_RUN = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_ASCII_TERMS = "".join(char.lower() if char.isalnum() else " " for char in map(chr, range(128)))


def terms_of(text: str) -> list[str]:
    """Return each distinct term once, in order."""
    return list(dict.fromkeys(all_terms(text)))


def all_terms(text: str) -> list[str]:
    """Return the terms with repeats. In scripts without spaces, a term is a pair of characters."""
    if text.isascii():  # This gives the same terms several times faster.
        return text.translate(_ASCII_TERMS).split()
    terms: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            terms.append(word)
        else:
            terms += (unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1)))
    return terms
