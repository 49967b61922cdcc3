"""Each fit of a trace, read once, with what in its window came from where."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ctxspec.dialects import CHAT, DIALECTS
from ctxspec.dialects.message import TOOL_PAIRS, Call, Fault, Reading
from ctxspec.dialects.structure import broken_pairs, structural_faults
from ctxspec.profiles.texts import MARKER, words_of
from ctxspec.profiles.window.comparing import count_characters, same_arguments, select
from ctxspec.profiles.window.original import Original
from ctxspec.trace import Event, Trace, Violation
from ctxspec.values import first_difference

ROUNDING = 1e-9  # a fractional measure may add up differently in another order

# A bare quotation of a message's first words is all of a short message.
LONGEST_QUOTATION = 30


def has_room(cost: float, reserve: float, budget: int) -> bool:
    """The driver measures by this and the checks judge by it, so both have to round alike."""
    return cost + reserve <= budget


class Fit:
    def __init__(self, step: int, event: Event, original: Original, reserve: float) -> None:
        self.step = step
        self.event = event
        self.original = original
        self.history = original.messages
        self.refused = event.refused is not None
        # Most windows are some of the history's messages, which spares reading them again.
        self.selection = None
        if original.dialect is CHAT:
            self.selection = select(event.args["messages"], event.result or [])
        if self.selection is None:
            self.reading = original.dialect.read(event.result or [])
            if original.dialect is not CHAT:
                self.selection = select(self.history, self.reading.messages)
        else:
            self.reading = Reading([self.history[index] for index in self.selection])
        self.window = self.reading.messages
        self.budget: int = event.args["budget"]
        self.costs = event.seen
        self.reserve = reserve
        self.roomy = self.has_room_for(self.costs["floor"])
        self.ample = self.has_room_for(2 * self.costs["history"])
        self.limit: float = self.budget + self.costs.get("costliest_turn", 0)
        self.above_cap = {original.results[it] for it in self.costs.get("above_cap", ())}

    def has_room_for(self, cost: float) -> bool:
        return has_room(cost, self.reserve, self.budget)

    def exceeds_limit(self, what: str) -> bool:
        return bool(self.costs.get(what, 0) > self.limit + ROUNDING)

    @cached_property
    def _faults(self) -> list[Fault]:
        if self.original.dialect is CHAT and self.selection is not None:  # only pairs can break
            return [Fault(TOOL_PAIRS, *it) for it in broken_pairs(self.window)]
        return structural_faults(self.original.dialect, self.reading)

    def faults_of(self, rule: str) -> Iterator[Violation]:
        """Those that the window has by itself."""
        for fault in self._faults:
            if fault.rule == rule:
                yield self.window_fault(min(fault.place, len(self.window) - 1), fault.problem)

    @cached_property
    def origins(self) -> list[int | None]:
        return [*(self.selection or map(self.original.origin, self.window))]

    @cached_property
    def text(self) -> str:
        """All that the window says, arguments included."""
        arguments = [call.arguments for message in self.window for call in message.calls]
        return "\n".join([*(message.text for message in self.window), *arguments])

    @cached_property
    def markers(self) -> set[str]:
        return set(MARKER.findall(self.text))

    @cached_property
    def _selected(self) -> set[int]:
        return set(self.selection or ())

    @cached_property
    def _whole_texts(self) -> set[tuple[str, str]]:
        return {(message.role, text) for message in self.window for text in message.texts}

    @cached_property
    def _whole_calls(self) -> set[Call]:
        return {call for message in self.window for call in message.calls}

    def keeps(self, index: int) -> bool:
        """Whether each text of that message of the history is in the window, whole and exact."""
        wanted = self.history[index]
        return index in self._selected or all(
            (wanted.role, text) in self._whole_texts
            or any(it.role == wanted.role and it.has(text) for it in self.window)
            for text in wanted.texts
        )

    def keeps_words(self, index: int) -> bool:
        """The same, but in any message, and whatever the whitespace between the words."""
        texts = self.history[index].texts
        return self.keeps(index) or all(words_of(text) in self._words for text in texts)

    @cached_property
    def _words(self) -> str:
        return words_of(self.text)

    def keeps_call(self, call: Call) -> bool:
        """It may have a new id, but a call just like it, under that one's id, is not it."""
        return call in self._whole_calls or any(
            (it.id == call.id or it.id not in self.original.calls)
            and it.name == call.name
            and same_arguments(it.arguments, call.arguments)
            for it in self._whole_calls
        )

    def alteration(self, index: int) -> str:
        """The end of a message: where that text first differs in the window, if it is there."""
        was = self.history[index]
        for message in self.window:
            if self.original.opening(message) == index and message.role == was.role:
                return f": {first_difference(was.text, message.text)}"
        return ""

    @property
    def had_to_trim(self) -> bool:
        return self.roomy and self.exceeds_limit("history") and "window" in self.costs

    @property
    def gives_up_text(self) -> bool:
        return count_characters(self.window) < count_characters(self.history)

    def fate(self, index: int) -> str:
        message = self.history[index]
        if self.selection is not None:
            return "kept" if index in self._selected else "dropped"
        has_moved = message.role == "tool" and message not in self.window
        if self.keeps(index) and all(map(self.keeps_call, message.calls)) and not has_moved:
            thoughts = {it.content for other in self.window for it in other.thoughts}
            return "kept" if all(it.content in thoughts for it in message.thoughts) else "changed"
        if index in self.origins or any(
            self.original.opening(it) == index and it.role == message.role for it in self.window
        ):
            return "changed"
        quoted = any(self.original.owners.get(marker) == index for marker in self.markers)
        return "quoted" if quoted else "dropped"

    def fault(self, message: str) -> Violation:
        return Violation(self.step, message)

    def history_fault(self, index: int, message: str) -> Violation:
        return Violation(self.step, message, ("history", index))

    def window_fault(self, index: int, message: str) -> Violation:
        return Violation(self.step, message, ("window", index))


@dataclass(frozen=True)
class Fits:
    trace: Trace
    all: list[Fit]
    """Refused ones too, but no exact repeat of an earlier call and its answer."""
    windows: list[Fit]

    @property
    def rewritten(self) -> list[Fit]:
        """A mere selection from the history is well formed and in order, and invents nothing."""
        return [fit for fit in self.windows if fit.selection is None]


def fold(trace: Trace) -> Fits:
    fits: list[Fit] = []
    dialect = DIALECTS[trace.settings["dialect"]]
    for step, event in trace.answered():
        if event.op != "fit" or any(event == fit.event for fit in fits):
            continue
        raw = event.args["messages"]
        same = next((fit.original for fit in fits if fit.event.args["messages"] == raw), None)
        fits.append(Fit(step, event, same or Original(raw, dialect), trace.settings["reserve"]))
    return Fits(trace, fits, [fit for fit in fits if not fit.refused])


def metrics(fits: Fits) -> Iterator[tuple[str, float]]:
    for fit in fits.windows:
        if fit.had_to_trim and fit.budget:
            yield "budget_used", fit.costs["window"] / fit.budget
            kept = {index for index in fit.origins if index is not None}
            yield "history_kept", len(kept) / len(fit.history)
