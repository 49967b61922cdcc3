"""Tracks which messages a request still covers, directly or through a summary.

A text starts with its marker, `[m1.abcdef]`. A longer text ends with `[/m1.abcdef]`, and a very
long one has `[-m1.abcdef]` in its middle. A tag is any of these three forms, without brackets.
"""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from ctxspec.dialects.message import Message
from ctxspec.profiles.conversation.model.words import words_in
from ctxspec.profiles.shared.texts import MARKER

TAG = re.compile(r"\[([/-]?m[0-9]+\.[0-9a-f]{6})\]")


def tags_in(messages: Iterable[Message]) -> set[str]:
    """Return the tags in the messages' texts and tool-call arguments."""
    texts: list[str] = []
    for message in messages:
        texts.append(message.text)
        texts += (call.arguments for call in message.calls)
    return set(TAG.findall("\n".join(texts)))


def marker_of(text: str | None) -> str | None:
    """Return the marker that the text starts with, if any."""
    found = MARKER.match(text or "")
    return found[1] if found else None


class LossCause(StrEnum):
    """The fault that came just before a message went missing, as the rule that covers it."""

    NO_FAULT = "summarised-first"
    FAILED_SUMMARY = "failed-summary-loses-nothing"
    FAILED_WRITE = "failed-write"


@dataclass(frozen=True)
class Onset:
    """When a text went missing."""

    turn: int
    fault: LossCause


@dataclass(frozen=True)
class TrackedText:
    """A text of the conversation. A tool result and its call count as one."""

    message: Message
    marker: str
    turn: int
    call_marker: str | None = None
    """For a tool result, the marker in the arguments of its call."""
    call_arguments: str = ""

    def is_partly_in(self, tags: set[str]) -> bool:
        return self.marker in tags or f"/{self.marker}" in tags or self.call_marker in tags

    def is_enough_in(self, tags: set[str]) -> bool:
        """A part of a tool result is enough, because results may be pruned before a summary."""
        return self.is_partly_in(tags) if self.call_marker else self.tags <= tags

    @cached_property
    def tags(self) -> set[str]:
        return set(TAG.findall(self.message.text))

    @cached_property
    def numbered_words(self) -> set[int]:
        """Empty for a tool result, of which a part is enough."""
        return set() if self.call_marker else words_in(self.message.text)


@dataclass(frozen=True)
class ContextSize:
    """An upper bound on what a branch would send next, if nothing more were summarised."""

    exchanges: tuple[tuple[list[Message], float], ...] = ()
    """All so far with their costs, also those of failed turns."""
    request: Sequence[Message] = ()
    request_cost: float = 0
    summarised_tags: Set[str] = frozenset()

    def plus(self, exchange: list[Message], cost: float) -> "ContextSize":
        return replace(self, exchanges=(*self.exchanges, (exchange, cost)))

    def without_request(self) -> "ContextSize":
        """The implementation may build its next request from the original messages."""
        return ContextSize(self.exchanges)

    @property
    def unsent_cost(self) -> float:
        """The cost of the exchanges that the latest request had neither whole nor in a summary."""
        sent = "\n".join(message.text for message in self.request)
        return sum(
            cost
            for messages, cost in self.exchanges
            if not all(
                (marker := marker_of(message.text))
                and (marker in self.summarised_tags or message.text in sent)
                for message in messages
                if message.text
            )
        )


@dataclass
class BranchState:
    texts: list[TrackedText] = field(default_factory=list)
    """The texts of the completed turns."""
    allowed_tags: set[str] = field(default_factory=set)
    """Every tag that may appear on this branch."""
    missing_since: dict[str, Onset] = field(default_factory=dict)
    """By marker, for each text that the latest request did not cover."""
    cut_since: dict[str, Onset] = field(default_factory=dict)
    """Likewise, for each text of which that request lacked a part or all."""
    cost: float = 0
    recent_cost: float = 0
    """The cost since the start of the last completed turn."""

    same_texts: int = 0
    """How many completed turns began with the text that has no marker."""
    context: ContextSize = field(default_factory=ContextSize)
    handles: frozenset[str] = frozenset()
    """The server's handles of all the branch's turns."""
    clears: int = 0
    cleared: frozenset[str] = frozenset()
    """The tags and handles from before the latest clear."""

    def fork(self) -> "BranchState":
        return replace(self, texts=[*self.texts], allowed_tags={*self.allowed_tags})

    def after_clear(self, number: int) -> "BranchState":
        return BranchState(
            allowed_tags=self.allowed_tags,
            clears=number,
            cleared=self.cleared | self.handles | self.allowed_tags,
        )

    def update_missing(
        self, tags: set[str], summarised_tags: set[str], now: Onset
    ) -> list[TrackedText]:
        """Return the texts that a request does not cover."""
        cut = [
            text
            for text in self.texts
            if not text.is_enough_in(tags) and not text.is_enough_in(summarised_tags)
        ]
        missing = [text for text in cut if not text.is_partly_in(tags)]
        self.cut_since = {text.marker: self.cut_since.get(text.marker, now) for text in cut}
        self.missing_since = {
            text.marker: self.missing_since.get(text.marker, now) for text in missing
        }
        return missing

    def skipped_by_summary(
        self,
        missing: list[TrackedText],
        current_turn: list[TrackedText],
        tags: set[str],
        summarised_tags: set[str],
    ) -> Iterator[TrackedText]:
        """Yield, newest first, each missing text at or before one that a summary replaces."""
        if not missing:
            return
        missing_markers = {text.marker for text in missing}
        is_in_summarised_range = False
        for text in reversed([*self.texts, *current_turn]):
            if text.is_partly_in(summarised_tags) and not text.is_partly_in(tags):
                is_in_summarised_range = True
            if is_in_summarised_range and text.marker in missing_markers:
                yield text


class Summaries:
    """What the summariser was given for each summary that it returned."""

    def __init__(self) -> None:
        self.inputs: dict[str, set[str]] = {}
        """The tags of the input, by the summary's marker."""
        self.failed_inputs: set[str] = set()
        """The tags that went into calls that raised an error or returned nothing."""
        self.words: set[int] = set()
        self.failed_words: set[int] = set()
        """The numbered words that went into calls that returned a summary, and into the others."""

    def add(self, marker: str, input_tags: set[str]) -> None:
        self.inputs.setdefault(marker, set()).update(input_tags)

    def summarised_tags(self, tags: set[str]) -> set[str]:
        """Return what went into the summaries among `tags`, also through earlier summaries."""
        summarised: set[str] = set()
        visited: set[str] = set()
        waiting = [tag.lstrip("/") for tag in tags]
        while waiting:
            marker = waiting.pop()
            if marker in self.inputs and marker not in visited:
                visited.add(marker)
                summarised |= self.inputs[marker]
                waiting += (tag.lstrip("/") for tag in self.inputs[marker])
        return summarised
