"""JSON values, as they cross the kit's boundaries."""

import json
from typing import Any, TypeAlias

Json: TypeAlias = Any
Record: TypeAlias = dict[str, Any]
Pointer: TypeAlias = tuple[str | int, ...]

_SHOWN = json.JSONEncoder(ensure_ascii=False)


def abridge(text: str, limit: int) -> str:
    """Cut the middle out of a long text. Ids that nearly collide differ at either end."""
    if len(text) <= limit:
        return text
    tail = limit // 4
    return f"{text[: limit - tail - 3]}...{text[-tail:]}"


def show(value: Json, limit: int = 200) -> str:
    """A value on one line, for a message."""
    return abridge(_SHOWN.encode(value), limit)


def first_difference(before: str, after: str) -> str:
    """Escaped, since whitespace and Unicode forms can differ and look the same."""
    pairs = enumerate(zip(before, after, strict=False) if before != after else ())
    at = next((at for at, (one, other) in pairs if one != other), min(len(before), len(after)))
    excerpt = slice(max(0, at - 8), at + 12)
    return f"{before[excerpt]!a} became {after[excerpt]!a}"
