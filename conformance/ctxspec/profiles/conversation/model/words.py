"""Follows each word of a `numbered` text, to see a loss between the text's markers."""

import re

_WORD = re.compile(r"q([0-9]+)z")
# A summariser's input may be cut inside a word. The whole word beside the cut says which it was.
_BEFORE_A_CUT = re.compile(r"q([0-9]+)z[^q]{0,24}q(?![0-9]+z)")
_AFTER_A_CUT = re.compile(r"(?:(?<![a-z0-9])|(?<=\\n))[0-9]*z [^q]{0,24}q([0-9]+)z")


def words_in(text: str) -> set[int]:
    """Return the numbers of the words that the text has, whole or in part."""
    if not (whole := {*map(int, _WORD.findall(text))}):
        return whole
    started = {int(number) + 1 for number in _BEFORE_A_CUT.findall(text)}
    ended = {int(number) - 1 for number in _AFTER_A_CUT.findall(text)}
    return whole | started | ended
