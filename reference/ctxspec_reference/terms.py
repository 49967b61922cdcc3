"""The words by which a text is found."""

import re
import unicodedata

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_RUN = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_ASCII_TERMS = "".join(it.lower() if it.isalnum() else " " for it in map(chr, range(128)))


def terms_of(text: str) -> list[str]:
    return list(dict.fromkeys(all_terms(text)))


def all_terms(text: str) -> list[str]:
    """Scripts that join their words give pairs of characters."""
    if text.isascii():  # the same terms, several times faster
        return text.translate(_ASCII_TERMS).split()
    terms: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            terms.append(word)
        else:
            terms += (unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1)))
    return terms
