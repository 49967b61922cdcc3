"""The texts that the kit gives an agent. Tags in them show which parts reach a request.

A text named u3 starts with `[u3.SALT]` and ends with `[u3.SALT:end]`. A long one also has
`[u3.SALT:1]` and so on between those.
"""

import re
import zlib
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from random import Random

from ctxspec.support.values import Json

START, END = "", "end"
SHORT = 2000  # bytes. An agent has no reason to shorten a text of this size.

_PIECE = 4000  # bytes between two tags
_KEPT = 200  # characters at each end of an abridged string
# Three letters and a space are one token, for the stand-in and for real tokenizers alike.
_WORDS = (
    "the and for are but not you all any can had her was one our out day get has him his how man "
    "new now old see two way who did its let put say she too use add age air arm art ask bad bag "
    "bed big bit box bus buy car cat cup cut dog dry ear eat end eye far few fit fix fly fun gas "
    "hat hit hot ice job key law lay leg lot low map mix net oil own pay red row run sea set sit"
)
_AWKWARD = 'naïve 日本語 🙂 "quoted" \\n <b>&amp; {x} %s $y\n\ttabbed\u2028next'


class Author(StrEnum):
    """The first letter of a text's name."""

    USER = "u"
    MODEL = "r"
    TOOL = "t"
    SUMMARISER = "s"
    """Or whatever else gets an answer outside the script."""
    ERROR = "e"
    INSTRUCTIONS = "i"


class Texts:
    def __init__(self, salt: str) -> None:
        self.salt = salt
        self._tag = re.compile(rf"\[([a-z]\d+)\.{re.escape(salt)}(?::(\w+))?\]")

    def write(self, name: str, size: int = 0, is_awkward: bool = False) -> str:
        """A text of about `size` bytes."""
        parts, size = [self._tagged(name, START)], max(40, size - 2 * len(self._tagged(name, END)))
        for number, start in enumerate(range(0, size, _PIECE)):
            if number:
                parts.append(self._tagged(name, str(number)))
            length = min(_PIECE, size - start) - (len(parts[-1]) + 2) * bool(number)
            filler = _emoji if is_awkward and size > SHORT else _filler
            parts.append(filler(f"{name}.{self.salt}.{number}", max(1, length)))
        return " ".join([*parts, *[_AWKWARD] * is_awkward, self._tagged(name, END)])

    def instructions(self, lines: int) -> str:
        """Each line has a tag, so that a missing line shows."""
        name = f"{Author.INSTRUCTIONS}0"
        pieces = [START, *map(str, range(1, lines - 1)), END]
        rules = (" ".join(_filler(f"{name}.{piece}", 60).split()) for piece in pieces)
        first, *others = (self._tagged(name, piece) for piece in pieces)
        start = f"{first} Rules for this project: {next(rules)}\n"
        return start + "".join(f"- {rule} {tag}\n" for rule, tag in zip(rules, others, strict=True))

    def tags_in(self, text: str) -> Iterator[tuple[str, str]]:
        """Each tag's name and piece."""
        return ((match[1], match[2] or START) for match in self._tag.finditer(text))

    def around_tags(self, text: str) -> tuple[str, str]:
        """What comes before the first tag, and after the last."""
        parts = self._tag.split(text)
        return parts[0], parts[-1]

    def abridge(self, value: Json) -> Json:
        """Provider's JSON with each long string cut down to all that a check can ask about it."""
        if isinstance(value, dict):
            # A call's arguments have to stay valid JSON.
            return {
                key: item if key == "arguments" else self.abridge(item)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.abridge(item) for item in value]
        if not isinstance(value, str) or len(value) <= 3 * _KEPT:
            return value
        if value.isspace():
            return value[:_KEPT]
        tail = len(value) - _KEPT
        tags = [
            tag[0] for tag in self._tag.finditer(value) if tag.end() > _KEPT and tag.start() < tail
        ]
        broken = re.findall(r"[\ud800-\udfff]", value)[:1] if not value.isascii() else []
        checksum = zlib.crc32(value.encode(errors="surrogatepass"))
        return " … ".join([value[:_KEPT], str(checksum), *broken, *tags, value[tail:]])

    def _tagged(self, name: str, piece: str) -> str:
        return f"[{name}.{self.salt}{':' * bool(piece)}{piece}]"


def _filler(seed: str, length: int) -> str:
    """Agents stop a model that repeats itself, so each text has other words."""
    pool = _pool()
    start = zlib.crc32(seed.encode()) % (len(pool) - _PIECE) // 4 * 4
    return pool[start : start + length].strip()


def _emoji(seed: str, length: int) -> str:
    """Almost any cut by bytes, and every other cut by UTF-16 units, splits a character here."""
    letters = _filler(seed, length // 4 + 1)
    return "".join(
        chr(0x1F400 + ord(letter) % 64) if letter.isalpha() or index % 7 else letter
        for index, letter in enumerate(letters)
    )


@cache
def _pool() -> str:
    words, bits = _WORDS.split(), Random(0).getrandbits
    return "".join(
        words[bits(16) % len(words)] + (" " if count % 20 else "\n") for count in range(1, 100_000)
    )
