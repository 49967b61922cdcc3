"""Types for JSON values, and short ways to show a value in a message."""

import json
from os.path import commonprefix
from typing import Any, TypeAlias

Json: TypeAlias = Any
Record: TypeAlias = dict[str, Any]
Pointer: TypeAlias = tuple[str | int, ...]

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def abridge(text: str, limit: int) -> str:
    """Cut the middle out of a long text. Both ends stay, because similar ids differ there."""
    if len(text) <= limit:
        return text
    tail = limit // 4
    return f"{text[: limit - tail - 3]}...{text[-tail:]}"


def show(value: Json, limit: int = 200) -> str:
    """A value on one line, for a message."""
    return abridge(_ENCODER.encode(value), limit)


def first_difference(before: str, after: str) -> str:
    """Show both texts where they first differ. Escapes reveal characters that look the same."""
    index = len(commonprefix([before, after]))  # noqa: RUF071 (these are not paths)
    excerpt = slice(max(0, index - 8), index + 12)
    return f"{before[excerpt]!a} became {after[excerpt]!a}"
