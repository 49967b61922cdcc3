"""Traces each message of a window back to the message of the history that it came from."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from ctxspec.dialects.dialect import Dialect
from ctxspec.dialects.message import Message, ToolCall, same_arguments
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.support.values import Record

T = TypeVar("T")

# What shows that a text was cut, such as "…" or "[truncated]". A marker is no such mark.
_CUT_MARK = re.compile(r"…|\.{3}|\[(?!/?m[0-9])[^\[\]]{1,40}\]")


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
        uses = Counter(call.id for message in self.messages for call in message.calls)
        self.repeated_ids = {call_id for call_id, count in uses.items() if count > 1}
        """In `messages`, each call with such an id has a label instead, such as "a (use 2)"."""
        if self.repeated_ids:
            self.messages = self._with_labels(self.messages, _numbering())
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

    @cached_property
    def inner_markers(self) -> set[str]:
        """The markers that a revision put inside a text."""
        found = {marker for message in self.messages for marker in MARKER.findall(message.text)}
        return found - self.by_marker.keys()

    def results_with_id(self, call_id: str) -> list[int]:
        if call_id not in self.repeated_ids:
            return [self.results[call_id]]
        return [index for label, index in self.results.items() if _id_in(str(label)) == call_id]

    def is_ambiguous(self, message: Message) -> bool:
        """Whether this is a result that neither its id nor a marker ties to one call."""
        is_repeated = _id_in(message.answers or "") in self.repeated_ids
        return is_repeated and self.find_by_start(message) is None

    def label_window(self, window: list[Message]) -> list[Message]:
        """Give each call with a repeated id the label that it has in the history."""

        def label(call: ToolCall) -> str:
            marker = MARKER.search(call.arguments)
            found = self._calls_by_marker.get(marker[1]) if marker else None
            if found and _id_in(found.call.id) == call.id:
                return found.call.id
            return _label(call.id, "?")  # The checks treat it like a call with a new id.

        return self._with_labels(window, label)

    def _with_labels(
        self, messages: list[Message], label: Callable[[ToolCall], str]
    ) -> list[Message]:
        """A result gets the label of the call with its id in the same turn, if there is one."""
        unknown = {call_id: _label(call_id, "?") for call_id in self.repeated_ids}
        latest, labelled = {**unknown}, []
        for message in messages:
            if message.role == "user":
                latest |= unknown
            latest |= {call.id: label(call) for call in message.calls if call.id in latest}
            calls = tuple(call._replace(id=latest.get(call.id, call.id)) for call in message.calls)
            answers = message.answers and latest.get(message.answers, message.answers)
            labelled.append(message._replace(calls=calls, answers=answers))
            if message.answers in unknown:  # A second result must not pass for this call's too.
                latest[message.answers] = unknown[message.answers]
        return labelled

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

    def find_excerpted(self, message: Message) -> int | None:
        """Find the message whose start this one has, perhaps with its end, and no other words."""
        index = self.find_by_start(message)
        if index is None or message.calls or message.role == "tool":
            return None
        kept, whole = (
            "".join(_CUT_MARK.sub("", text).split())
            for text in (message.text, self.messages[index].text)
        )
        pairs = enumerate(zip(kept, whole, strict=False))
        cut = next((offset for offset, (new, old) in pairs if new != old), len(whole))
        return index if whole.endswith(kept[cut:]) else None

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


def _label(call_id: str, use: int | str) -> str:
    return f"{call_id} (use {use})"


def _id_in(label: str) -> str:
    return label.partition(" (use ")[0]


def _numbering() -> Callable[[ToolCall], str]:
    uses: Counter[str] = Counter()

    def label(call: ToolCall) -> str:
        uses[call.id] += 1
        return _label(call.id, uses[call.id])

    return label


def _same_but_for_spaces(first: str, second: str) -> bool:
    return first == second or "".join(first.split()) == "".join(second.split())
