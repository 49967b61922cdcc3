"""A span is one piece of a history, such as a message or a tool's result."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from ctxspec_reference.support.arguments import (
    MAX_INTEGER,
    as_enum,
    check_id,
    check_text,
    check_type,
    is_number,
)
from ctxspec_reference.support.errors import InvalidInput

TextCounter: TypeAlias = Callable[[str], float]

_MAX_CACHED_COSTS = 4096


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    TOOL = "tool"


class Durability(StrEnum):
    TURN = "turn"
    SESSION = "session"
    BOUNDED = "bounded"
    DURABLE = "durable"


@dataclass(frozen=True)
class ToolCall:
    """A call is stored with its result, so that no view can show one without the other."""

    name: str
    arguments: str = "{}"

    def __post_init__(self) -> None:
        check_id("call.name", self.name)
        check_text("call.arguments", self.arguments)


@dataclass(frozen=True, slots=True)
class Span:
    id: int
    role: Role
    text: str
    address: str
    """The SHA-256 of the text."""
    durability: Durability
    withheld: str | None
    """`sealed`, `tombstoned` or None."""
    call: ToolCall | None
    follows: int | None
    """For a summary, the id of the first span that it replaces."""

    @property
    def sort_key(self) -> tuple[int, int]:
        """The order of the conversation. A summary sorts where the spans that it replaces began."""
        return self.follows or self.id, self.id


def new_span(
    role: str, text: str, durability: str = Durability.TURN, call: ToolCall | None = None
) -> Span:
    """Check the arguments and make a span. The span gets its id when it is stored."""
    role, durability = as_enum("role", role, Role), as_enum("durability", durability, Durability)
    check_text("text", text, may_be_blank=role is Role.TOOL)
    if call is not None:
        check_type("call", call, ToolCall)
        if role is not Role.TOOL:
            raise InvalidInput("call", "is allowed only with the role tool, on the call's result")
    address = hashlib.sha256(text.encode()).hexdigest()
    return Span(0, role, text, address, durability, None, call, None)


def word_count(text: str) -> int:
    return len(text.split())


class CostCounter:
    """Counts and caches costs. They are not stored, so a file works with any counter."""

    def __init__(self, count: TextCounter) -> None:
        if not callable(count):
            raise InvalidInput("count", "must be a function from text to a number")
        self._count = count
        self._cache: dict[tuple[str, ToolCall | None], int] = {}

    def of_text(self, text: str) -> int:
        cost = self._count(text)
        if not is_number(cost) or not 0 <= cost <= MAX_INTEGER:
            raise InvalidInput("count", f"must return a number of 0 or more, not {cost!r}")
        return math.ceil(cost)

    def of_span(self, span: Span) -> int:
        key = span.address, span.call
        if (cost := self._cache.get(key)) is None:
            cost = self.of_text(span.text)
            if span.call:
                cost += self.of_text(f"{span.call.name} {span.call.arguments}")
            if len(self._cache) >= _MAX_CACHED_COSTS:
                self._cache.clear()
            self._cache[key] = cost
        return cost
