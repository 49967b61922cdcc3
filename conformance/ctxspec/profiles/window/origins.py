"""Traces each message of a window back to the message of the history that it came from."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from ctxspec.dialects.dialect import Dialect
from ctxspec.dialects.message import Message, ToolCall, same_arguments
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.support.values import Record

T = TypeVar("T")


def subsequence_indexes(history: Sequence[T], window: Sequence[T]) -> list[int] | None:
    """If the window only leaves messages out, return the index of each in the history."""
    found, candidates = [], reversed(range(len(history)))
    for message in reversed(window):
        for index in candidates:
            if history[index] == message:
                found.append(index)
                break
        else:
            return None
    return found[::-1]


class HistoryCall(NamedTuple):
    message_index: int
    call: ToolCall


class HistoryIndex:
    """A parsed history, indexed by its markers and call ids.

    The methods take a message or a call of a window. The indexes that they return are positions
    in the history.
    """

    def __init__(self, raw_messages: list[Record], dialect: Dialect) -> None:
        self.dialect = dialect
        self.messages = dialect.read(raw_messages).messages
        self.turn_starts = [
            index for index, message in enumerate(self.messages) if message.role == "user"
        ]
        self.instructions = range(self.turn_starts[0])
        self.request = self.turn_starts[-1]
        """The index of the last user message, which starts the current turn."""
        self.by_marker: dict[str, int] = {}
        self.calls: dict[str, HistoryCall] = {}
        self._calls_by_marker: dict[str, HistoryCall] = {}
        for index, message in enumerate(self.messages):
            for text in message.texts:
                if marker := MARKER.match(text):
                    self.by_marker[marker[1]] = index
            for call in message.calls:
                self.calls[call.id] = HistoryCall(index, call)
                if marker := MARKER.search(call.arguments):
                    self.by_marker[marker[1]] = index
                    self._calls_by_marker[marker[1]] = HistoryCall(index, call)

    @cached_property
    def results(self) -> dict[str | None, int]:
        """The index of each tool result, by the id of its call."""
        messages = enumerate(self.messages)
        return {message.answers: index for index, message in messages if message.role == "tool"}

    def find_by_start(self, message: Message) -> int | None:
        """Find the message whose marker this one starts with. A summary may start so too."""
        marker = MARKER.match(message.text.lstrip())
        return self.by_marker.get(marker[1]) if marker else None

    def find_same_text(self, message: Message) -> int | None:
        """Find the message, of any role, that has the same text apart from whitespace."""
        index = self.find_by_start(message)
        if index is None or _same_but_for_spaces(message.text, self.messages[index].text):
            return index
        return None

    def find_merged(self, message: Message) -> list[int]:
        """Find the messages of the same role that this one joins, with nothing added."""
        indexes = [self.by_marker.get(marker) for marker in MARKER.findall(message.text)]
        sources = [index for index in dict.fromkeys(indexes) if index is not None]
        parts = [self.messages[index] for index in sources]
        if len(parts) < 2 or any(part.role != message.role for part in parts):
            return []
        joined = "".join(part.text for part in parts)
        return sources if _same_but_for_spaces(message.text, joined) else []

    def find_call(self, call: ToolCall) -> HistoryCall | None:
        """Find a call by id, or else by its arguments, since an implementation may change ids."""
        if call.id in self.calls:
            return self.calls[call.id]
        marker = MARKER.search(call.arguments)
        found = self._calls_by_marker.get(marker[1]) if marker else None
        return found if found and same_arguments(call.arguments, found.call.arguments) else None

    def find_origin(self, message: Message) -> int | None:
        """Find the message that this one certainly is. A summary that quotes it gives None."""
        for call in message.calls:
            if found := self.find_call(call):
                return found.message_index
        if message.role == "tool" and message.answers in self.results:
            result = self.results[message.answers]
            return result if self.find_by_start(message) in (None, result) else None
        index = self.find_same_text(message)
        return index if index is not None and self.messages[index].role == message.role else None


def _same_but_for_spaces(first: str, second: str) -> bool:
    return first == second or "".join(first.split()) == "".join(second.split())
