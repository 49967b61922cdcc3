"""Parses each `fit` call of a trace once, and works out what its window kept of the history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ctxspec.dialects import CHAT, DIALECTS
from ctxspec.dialects.message import (
    Message,
    ParsedMessages,
    ToolCall,
    same_arguments,
)
from ctxspec.model.trace import Event, Trace, Violation
from ctxspec.profiles.shared.message_faults import MessageFault, message_faults
from ctxspec.profiles.shared.texts import MARKER, words_of
from ctxspec.profiles.window.origins import HistoryIndex, subsequence_indexes
from ctxspec.support.values import Record

ROUNDING = 1e-9  # A sum of fractional costs depends on the order of its terms.

# A summary may quote the first words of a message. If the message has at most this many words,
# such a quotation cannot be told from the message itself.
MAX_QUOTED_WORDS = 30


def has_room(cost: float, reserve: float, budget: int) -> bool:
    """The driver and the checks both use this function, so that they round in the same way."""
    return cost + reserve <= budget


class Fit:
    """One call of `fit`: the history that went in, and the window that came out."""

    def __init__(self, step: int, event: Event, original: HistoryIndex, settings: Record) -> None:
        self.step = step
        self.event = event
        self.original = original
        self.history = original.messages
        self.refused = event.refused is not None
        self.parsed, self.window, self.selection = _parse_window(event, original)
        """`selection` is the history indexes of the window, or None if a message was rewritten."""
        self.budget: int = event.args["budget"]
        self.reserve: float = settings["reserve"]
        self.model: str | None = settings["model"]
        self.drops_stale_thinking: bool = settings["drop_block"]
        self.costs = event.seen
        """What the driver measured. "floor" is the instructions and the current turn."""
        self.current_turn_fits = self.has_room_for(self.costs["floor"])
        self.history_fits_twice = self.has_room_for(2 * self.costs["history"])
        self.limit: float = self.budget + self.costs.get("costliest_turn", 0)
        """The budget, plus the overshoot that `budget_is: target` allows."""
        self.above_cap = {
            index
            for call_id in self.costs.get("above_cap", ())
            for index in original.results_with_id(call_id)
        }
        """The indexes of the results that cost more than `result_cap`."""

    def has_room_for(self, cost: float) -> bool:
        return has_room(cost, self.reserve, self.budget)

    def exceeds_limit(self, cost_name: str) -> bool:
        return bool(self.costs.get(cost_name, 0) > self.limit + ROUNDING)

    @property
    def had_to_trim(self) -> bool:
        return self.current_turn_fits and self.exceeds_limit("history") and "window" in self.costs

    @property
    def has_less_text(self) -> bool:
        return _count_characters(self.window) < _count_characters(self.history)

    @cached_property
    def origins(self) -> list[int | None]:
        """For each message of the window, its index in the history, if that is certain."""
        return [*(self.selection or map(self.original.find_origin, self.window))]

    @cached_property
    def excerpts(self) -> dict[int, int]:
        """The history index of each excerpt that cannot be a summary, by its index in the window.

        A summary stands for a stretch of the history. These are of one message of an older turn,
        whose neighbours are both kept.
        """
        kept = set(self.sources)
        return {
            index: source
            for index, source in self._excerpted.items()
            if self.original.turn_starts[0] < source < self.original.request
            and {source - 1, source + 1} <= kept
            # A request without a reply is a whole turn, which a summary may stand for.
            and not self.history[source].role == self.history[source + 1].role == "user"
        }

    @cached_property
    def sources(self) -> list[int | None]:
        """Like `origins`, but an excerpt that has its old role counts too."""
        sources = [*self.origins]
        for index, source in self._excerpted.items():
            if self.history[source].role == self.window[index].role:
                sources[index] = source
        return sources

    @cached_property
    def _excerpted(self) -> dict[int, int]:
        found = (
            (index, self.original.find_excerpted(message))
            for index, message in enumerate(self.window)
            if self.origins[index] is None
        )
        return {index: source for index, source in found if source is not None}

    @cached_property
    def text(self) -> str:
        """All the text of the window, including tool arguments."""
        arguments = [call.arguments for message in self.window for call in message.calls]
        return "\n".join([*(message.text for message in self.window), *arguments])

    @cached_property
    def markers(self) -> set[str]:
        return set(MARKER.findall(self.text))

    @cached_property
    def selected(self) -> set[int]:
        return set(self.selection or ())

    def keeps(self, index: int) -> bool:
        """Whether the window has each text of `history[index]` unchanged, under the same role."""
        wanted = self.history[index]
        if wanted.role == "user" and not wanted.texts:
            return index in self.selected or self._may_have_image_message()
        return index in self.selected or all(
            (wanted.role, text) in self._roles_and_texts
            or any(message.role == wanted.role and message.has(text) for message in self.window)
            for text in wanted.texts
        )

    def _may_have_image_message(self) -> bool:
        """A message without text has no marker, and a note may have replaced its image."""
        return self.selection is None and any(
            message.role == "user" and (origin is None or message.others)
            for message, origin in zip(self.window, self.origins, strict=True)
        )

    def keeps_words(self, index: int) -> bool:
        """Like `keeps`, but the text may have any role and any whitespace between its words."""
        texts = self.history[index].texts
        return self.keeps(index) or all(words_of(text) in self._words for text in texts)

    def count_in_window(self, text: str) -> int:
        return self._words.count(words_of(text))

    def keeps_call(self, call: ToolCall) -> bool:
        """The call may have a new id, but not the id of another call of the history."""
        return call in self._calls or any(
            (kept.id == call.id or kept.id not in self.original.calls)
            and kept.name == call.name
            and same_arguments(kept.arguments, call.arguments)
            for kept in self._calls
        )

    def version_in_window(self, index: int) -> Message | None:
        """The first message of the window with the role and first marker of `history[index]`."""
        role = self.history[index].role
        for message in self.window:
            if self.original.find_by_start(message) == index and message.role == role:
                return message
        return None

    def structure_violations(self, rule: str) -> Iterator[Violation]:
        """The violations of a rule that show in the window alone, without the history."""
        for fault in self._faults:
            if fault.rule == rule:
                yield self.window_violation(fault.message_index, fault.problem)

    def violation(self, problem: str) -> Violation:
        return Violation(self.step, problem)

    def history_violation(self, index: int, problem: str) -> Violation:
        return Violation(self.step, problem, ("history", index))

    def window_violation(self, index: int, problem: str) -> Violation:
        return Violation(self.step, problem, ("window", index))

    @cached_property
    def _faults(self) -> list[MessageFault]:
        dialect = self.original.dialect
        faults = message_faults(dialect, self.event.result or [], self.parsed, self.model)
        if self.model and any(fault.provider_rule for fault in faults):
            # A history may lack what one model asks for, such as its form of ids.
            raw = self.event.args["messages"]
            given = message_faults(dialect, raw, dialect.read(raw), self.model)
            excused = {fault.provider_rule for fault in given} - {None}
            return [fault for fault in faults if fault.provider_rule not in excused]
        return faults

    @cached_property
    def _roles_and_texts(self) -> set[tuple[str, str]]:
        return {(message.role, text) for message in self.window for text in message.texts}

    @cached_property
    def _calls(self) -> set[ToolCall]:
        return {call for message in self.window for call in message.calls}

    @cached_property
    def _words(self) -> str:
        return words_of(self.text)


def _parse_window(
    event: Event, original: HistoryIndex
) -> tuple[ParsedMessages, list[Message], list[int] | None]:
    """The window as a provider reads it, its messages with labelled ids, and its selection."""
    raw_window = event.result or []
    if original.dialect is not CHAT or original.repeated_ids:
        parsed = original.dialect.read(raw_window)
        window = (
            original.label_window(parsed.messages) if original.repeated_ids else parsed.messages
        )
        return parsed, window, subsequence_indexes(original.messages, window)
    # Most windows only drop messages. The remaining messages need not be parsed again.
    selection = subsequence_indexes(event.args["messages"], raw_window)
    if selection is None:
        parsed = CHAT.read(raw_window)
        return parsed, parsed.messages, None
    messages = [original.messages[index] for index in selection]
    return ParsedMessages(messages, raw_indexes=[*range(len(messages))]), messages, selection


def _count_characters(messages: Sequence[Message]) -> int:
    return sum(
        len(text)
        for message in messages
        for text in (*message.texts, *(call.arguments for call in message.calls))
    )


@dataclass(frozen=True)
class WindowModel:
    trace: Trace
    fits: list[Fit]
    """Every fit, except those that exactly repeat an earlier call and its answer."""
    accepted: list[Fit]
    """The fits that were not refused."""

    @property
    def rewritten(self) -> list[Fit]:
        """The fits that did more than drop messages. No other fit can reorder or invent."""
        return [fit for fit in self.accepted if fit.selection is None]


def fold(trace: Trace) -> WindowModel:
    fits: list[Fit] = []
    dialect = DIALECTS[trace.settings["dialect"]]
    for step, event in trace.answered():
        if event.op != "fit" or any(event == fit.event for fit in fits):
            continue
        messages = event.args["messages"]
        known = next((fit.original for fit in fits if fit.event.args["messages"] == messages), None)
        original = known or HistoryIndex(messages, dialect)
        fits.append(Fit(step, event, original, trace.settings))
    return WindowModel(trace, fits, accepted=[fit for fit in fits if not fit.refused])


def metrics(model: WindowModel) -> Iterator[tuple[str, float]]:
    for fit in model.accepted:
        if fit.had_to_trim and fit.budget:
            yield "budget_used", fit.costs["window"] / fit.budget
            kept = {index for index in fit.origins if index is not None}
            yield "history_kept", len(kept) / len(fit.history)
