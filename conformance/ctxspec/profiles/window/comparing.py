"""Comparing messages, texts and arguments."""

from collections.abc import Sequence
from typing import TypeVar

from ctxspec.dialects.message import Message
from ctxspec.transport.protocol import parse

T = TypeVar("T")


def select(history: Sequence[T], window: Sequence[T]) -> list[int] | None:
    """The ascending indexes of the history's messages that equal the window's, if all have one."""
    found, candidates = [], reversed(range(len(history)))
    for message in reversed(window):
        for index in candidates:
            if history[index] == message:
                found.append(index)
                break
        else:
            return None
    return found[::-1]


def count_characters(messages: Sequence[Message]) -> int:
    return sum(
        len(text)
        for message in messages
        for text in (*message.texts, *(call.arguments for call in message.calls))
    )


def same_arguments(one: str, other: str) -> bool:
    """Frameworks parse arguments and write them again, so compare the values."""
    try:
        return one == other or bool(parse(one) == parse(other))
    except (ValueError, RecursionError):
        return False
