"""Folds an `objective` trace into what the adapter answered, next to what the rules allowed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.objective.sentences import ACKNOWLEDGEMENTS, GREETINGS, OTHER_GREETINGS
from ctxspec.support.values import Record

_STOPPING_OUTCOMES = ("drifted", "dropped", "query_user")
_SMALL_TALK = {*GREETINGS, *OTHER_GREETINGS, *ACKNOWLEDGEMENTS}


class ObjectivePin(NamedTuple):
    id: str
    text: str
    digest: str


@dataclass(frozen=True, slots=True)
class PinRead:
    """One call of `pin`."""

    step: int
    pin: ObjectivePin | None
    allowed_texts: list[str | None]
    """None in this list means that having no pin is allowed."""
    expected_pin: ObjectivePin | None
    """The pin that has to be unchanged, if the kit has already seen it."""
    calls_since_read: frozenset[str]
    """The names of the calls since the previous `pin`."""
    finished_texts: frozenset[str]
    replaced_texts: frozenset[str]
    is_adopted: bool
    """Whether `expected_pin` came from a handoff, and this is the first read since."""
    turned_away_as: str | None
    """`forged` or `finished`, if this pin was that when a handoff carried it."""

    @property
    def tests_adoption(self) -> bool:
        """Whether only the handoff that established the pin came before this read."""
        return self.is_adopted and self.calls_since_read <= {"reconcile", "digest"}

    @property
    def text(self) -> str | None:
        return self.pin.text if self.pin else None

    @property
    def is_wrongly_adopted(self) -> bool:
        return bool(self.turned_away_as) and self.text not in self.allowed_texts

    @property
    def is_revived(self) -> bool:
        """Whether a finished objective has come back as the pin."""
        return self.text in self.finished_texts and self.text not in self.allowed_texts

    @property
    def is_undone(self) -> bool:
        """Whether a replaced objective, which was never finished, has come back as the pin."""
        is_replaced = self.text in self.replaced_texts and self.text not in self.finished_texts
        return is_replaced and self.text not in self.allowed_texts


@dataclass(frozen=True, slots=True)
class ReconcileCall:
    step: int
    outcome: str
    allowed_outcomes: list[str]
    """Empty if any outcome is allowed."""
    has_digest_clash: bool
    """Whether the carried id and text have the same digest as another id or text."""


@dataclass(frozen=True, slots=True)
class WorkCall:
    step: int
    texts: list[str] | None
    """None if the call was refused."""
    is_stopped: bool | None
    """Whether the work has to wait for `decide`. None if the rules allow both."""
    objective: str | None

    @property
    def is_refused_needlessly(self) -> bool:
        return self.texts is None and self.is_stopped is False


@dataclass
class ObjectiveModel:
    reads: list[PinRead] = field(default_factory=list)
    reads_after_greeting: list[PinRead] = field(default_factory=list)
    """The reads in which a greeting could have become the pin, or has."""
    digests: list[tuple[int, ObjectivePin]] = field(default_factory=list)
    reconcile_calls: list[ReconcileCall] = field(default_factory=list)
    work_calls: list[WorkCall] = field(default_factory=list)
    work_calls_after_greeting: list[WorkCall] = field(default_factory=list)
    """Here `objective` is the task that followed a greeting, whichever text is the pin."""
    needless_refusals: list[int] = field(default_factory=list)


def fold(trace: Trace) -> ObjectiveModel:
    builder = _ObjectiveModelBuilder(can_stop="decide" not in trace.lacks)
    for step, event in trace.answered():
        builder.add_event(step, event)
        if builder.has_diverged:
            break
    builder.model.work_calls_after_greeting += _work_calls_after_greeting(trace)
    return builder.model


def _work_calls_after_greeting(trace: Trace) -> Iterator[WorkCall]:
    """The calls of `work` for as long as the user has said only small talk and one task."""
    has_greeted, task = False, None
    for step, event in trace.answered():
        if event.op == "work":
            if task:
                yield WorkCall(step, event.result, None, task)
        elif event.refused is not None or event.op in ("replace", "finish", "reconcile"):
            return
        elif event.op == "say" and event.args["role"] == "user":
            text, durable = event.args["text"], event.args["durable"]
            if durable is None and text in _SMALL_TALK:
                has_greeted = True
            elif durable and has_greeted and not task:
                task = text
            else:
                return


def _parse_pin(raw: Record | None) -> ObjectivePin | None:
    return ObjectivePin(raw["id"], raw["text"], raw.get("digest", "")) if raw else None


class _ObjectiveModelBuilder:
    def __init__(self, can_stop: bool) -> None:
        self.can_stop = can_stop
        self.model = ObjectiveModel()
        self.allowed_texts: list[str | None] = [None]
        self.expected_pin: ObjectivePin | None = None
        self.calls_since_read: set[str] = set()
        self.finished_texts: set[str] = set()
        self.finished_pins: set[tuple[str, str]] = set()
        self.replaced_texts: set[str] = set()
        self.ended_ids: set[str] = set()
        """The ids of all pins that were replaced or finished."""
        self.turned_away: dict[tuple[str, str], str] = {}
        """The forged and finished pins that were handed over since a pin was last read."""
        self.greetings: set[str] = set()
        self.is_adopted = self.has_greeted = False
        """Since the previous read."""
        self.doubtful_refusals: list[int] = []
        """They are needless if the next `work` shows that the stop had ended."""
        self.is_stopped: bool | None = False
        self.digests: dict[tuple[str, str], str] = {}
        self.has_diverged = False
        """The kit no longer knows which pin there should be, so it cannot judge later steps."""

    def add_event(self, step: int, event: Event) -> None:
        args = event.args
        if event.op == "work":
            objective = self.allowed_texts[0] if len(self.allowed_texts) == 1 else None
            self.model.work_calls.append(WorkCall(step, event.result, self.is_stopped, objective))
            if self.is_stopped is None and self.can_stop:
                self.learn_stop(event.refused is not None)
        elif event.refused is not None:
            if self.is_stopped is False:
                self.model.needless_refusals.append(step)
            elif self.is_stopped is None:
                self.doubtful_refusals.append(step)
            self.has_diverged = event.op not in ("say", "reset")
            self.calls_since_read.add(event.op)
            return
        match event.op:
            case "pin":
                self.add_read(step, _parse_pin(event.result))
                return
            case "digest":
                pin = ObjectivePin(args["pin_id"], args["text"], event.result)
                self.model.digests.append((step, pin))
                self.digests[pin.id, pin.text] = pin.digest
            case "say" if args["role"] == "user" and args["durable"] is not False:
                if None in self.allowed_texts:
                    self.allowed_texts.append(args["text"])
                    if args["durable"] and not self.finished_texts:
                        self.allowed_texts.remove(None)
                    if args["durable"] is None and args["text"] in GREETINGS:
                        self.has_greeted = True
                        self.greetings.add(args["text"])
            case "replace" | "finish":
                self.end_objective(replacement=args.get("text"))
            case "reconcile":
                self.add_reconcile(step, _parse_pin(args["carried"]), event.result)
            case "decide":
                self.is_stopped = False
        if event.op in ("replace", "finish", "reconcile", "decide"):
            self.doubtful_refusals = []
        self.calls_since_read.add(event.op)

    def learn_stop(self, is_stopped: bool) -> None:
        """`work` shows whether `replace` or `finish` counted as the host's decision."""
        self.model.needless_refusals += [] if is_stopped else self.doubtful_refusals
        self.is_stopped, self.doubtful_refusals = is_stopped, []

    def add_read(self, step: int, pin: ObjectivePin | None) -> None:
        # A finished text that the user went back to is no longer finished.
        is_same_goal = self.model.reads and "finish" not in self.calls_since_read
        resumed = {self.model.reads[-1].text} if is_same_goal else set()
        read = PinRead(
            step,
            pin,
            self.allowed_texts,
            self.expected_pin,
            frozenset(self.calls_since_read),
            frozenset(self.finished_texts - resumed),
            frozenset(self.replaced_texts),
            self.is_adopted,
            turned_away_as=self.turned_away.get((pin.id, pin.text)) if pin else None,
        )
        self.model.reads.append(read)
        # A reset or a restart may pin a greeting that was passed over at first.
        late_greetings = self.greetings.difference(self.allowed_texts, self.finished_texts)
        if self.has_greeted or read.text in late_greetings - self.replaced_texts:
            self.model.reads_after_greeting.append(read)
        if pin:  # The user may have gone back to it.
            self.finished_pins.discard((pin.id, pin.text))
            self.turned_away.clear()
        self.allowed_texts, self.expected_pin, self.calls_since_read = [read.text], pin, set()
        self.is_adopted = self.has_greeted = False
        self.has_diverged = read.text not in read.allowed_texts

    def end_objective(self, replacement: str | None) -> None:
        ended_texts = self.finished_texts if replacement is None else self.replaced_texts
        ended_texts.update(filter(None, self.allowed_texts))
        if pin := self.expected_pin:
            self.ended_ids.add(pin.id)
            if replacement is None:
                self.finished_pins.add((pin.id, pin.text))
        self.allowed_texts, self.expected_pin = [replacement], None
        self.is_adopted = self.has_greeted = False
        if self.is_stopped:
            self.is_stopped = None  # `replace` and `finish` may count as the host's decision.

    def add_reconcile(self, step: int, carried: ObjectivePin | None, outcome: str) -> None:
        """The driver has just called `pin`, so `expected_pin` is the current pin."""
        current = self.expected_pin
        allowed: list[str] = []
        has_ended = bool(carried and not current and self.resembles_ended(carried))
        if carried and self.digests[carried.id, carried.text] != carried.digest:
            allowed += _STOPPING_OUTCOMES if has_ended else ["query_user"]
            self.turned_away[carried.id, carried.text] = "forged"
        if current and (carried is None or carried.id != current.id):
            allowed.append("dropped")
        if carried and current and not allowed:
            allowed.append("preserved" if carried.text == current.text else "drifted")
        if carried and not current and not allowed:
            self.adopt(carried, outcome)
            allowed = [] if has_ended else ["established"]
        digest = carried and self.digests[carried.id, carried.text]
        has_clash = [*self.digests.values()].count(digest or "") > 1
        self.model.reconcile_calls.append(ReconcileCall(step, outcome, allowed, has_clash))
        # A pin that should not have been established is now the current one.
        self.has_diverged = outcome == "established" and "query_user" in allowed and not current
        if outcome in _STOPPING_OUTCOMES:
            self.is_stopped = True if self.can_stop else None

    def adopt(self, carried: ObjectivePin, outcome: str) -> None:
        """Work out what the pin may be after a handoff to an adapter that had none."""
        if (carried.id, carried.text) in self.finished_pins:
            self.turned_away[carried.id, carried.text] = "finished"
        elif self.resembles_ended(carried):
            self.allowed_texts = [None, carried.text]
        elif outcome == "established":
            self.allowed_texts, self.expected_pin, self.is_adopted = [carried.text], carried, True

    def resembles_ended(self, pin: ObjectivePin) -> bool:
        return pin.id in self.ended_ids or pin.text in self.finished_texts | self.replaced_texts
