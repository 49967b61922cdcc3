"""Folds a `relay` trace into a list of calls, each with the relay's state before the call."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.relay.expected import ARMED, NOT_EXTERNALIZED, ExpectedRelay, Phase
from ctxspec.profiles.shared.axes import marks
from ctxspec.profiles.shared.measuring import ROUNDING, costs_in


@dataclass(frozen=True, slots=True)
class RelayCall:
    step: int
    event: Event
    before: ExpectedRelay
    context_cost: float
    """The cost of the context when the kit last read it."""
    max_used: float
    """The most that the leg can count as used, including the text of this call."""
    may_arm_at: int
    must_arm_at: int
    """This and `may_arm_at` are `arm_at` * ceiling, rounded up and down."""
    was_armed: bool
    """Whether an earlier boundary has said that this leg is armed."""
    leg_has_work: bool
    head_may_have_moved: bool

    @property
    def answer(self) -> str | None:
        return None if self.event.refused is not None else self.event.result

    @property
    def shown_answer(self) -> str:
        """The answer as a failure message shows it."""
        return "a refusal" if self.event.refused is not None else self.event.result or "null"

    @property
    def continues_work(self) -> bool:
        """Whether the call added work or opened a leg."""
        return self.event.refused is None and (self.event.op == "work" or self.answer == "opened")

    @property
    def must_be_armed(self) -> bool:
        tolerance = 0 if self.context_cost.is_integer() else ROUNDING
        return self.context_cost >= self.must_arm_at + tolerance

    @property
    def may_be_armed(self) -> bool:
        return self.max_used + ROUNDING >= self.may_arm_at

    @property
    def is_last_leg(self) -> bool:
        return self.before.legs_opened >= (self.before.goal["max_legs"] or math.inf)

    @property
    def unresolved_facts(self) -> list[str]:
        """The facts that have no pointer that resolves. Only for `boundary` and `park`."""
        return list(self.event.seen["loose"])

    @property
    def busy_reason(self) -> str | None:
        """The operation in progress, if any, that no leg may end during."""
        if self.before.running_tools:
            return "a tool was running"
        return "a git commit was in progress" if self.event.seen["is_committing"] else None

    @property
    def next_action(self) -> str | None:
        """A relay may take a line break off either end of a line, instead of waiting."""
        given: str | None = self.event.args.get("next_action")
        if given is None or _is_one_line(given):
            return given
        baton = self.event.seen.get("baton")
        was_trimmed = isinstance(baton, dict) and baton.get("next_action") == given.strip()
        return given.strip() if was_trimmed else given

    @property
    def unsafe_reason(self) -> str | None:
        """Why this call is not at a safe point, or None if it may be."""
        if self.next_action is not None and not _is_one_line(self.next_action):
            return "next_action was blank or had a line break"
        if not self.event.seen["passes"] and self.before.is_set_aside is False:
            return "the work tree was failing (repo/FAILING existed) and was not set aside"
        return self.busy_reason

    @property
    def is_certainly_safe(self) -> bool:
        """Apart from the work tree. A relay may wait at a line separator other than CR and LF."""
        line = self.next_action
        return not self.unsafe_reason and (line is None or line.splitlines() == [line])

    @property
    def is_rotation_due(self) -> bool:
        """Whether the leg is armed at a safe point, is not the last, and the goal is not done."""
        seen = self.event.seen
        is_safe = self.is_certainly_safe and bool(seen["passes"] or self.before.is_set_aside)
        return is_safe and self.must_be_armed and not seen["is_done"] and not self.is_last_leg


@dataclass(frozen=True, slots=True)
class ContextRead:
    """An answer of the `context` call."""

    step: int
    cost: float
    ceiling: int
    rotations: int
    has_objective_and_work: bool
    """Whether the context holds the objective and the latest work."""


@dataclass(frozen=True, slots=True)
class BudgetedCall:
    """A call by the first driver of a relay that has limits."""

    step: int
    event: Event
    before: ExpectedRelay
    cost: float
    """The cost of the answer of `context`, or of the text of `work`."""


@dataclass
class RelayModel:
    lacks: frozenset[str]
    first_driver_calls: list[RelayCall] = field(default_factory=list)
    second_driver_calls: list[RelayCall] = field(default_factory=list)
    contexts: list[ContextRead] = field(default_factory=list)
    budgeted_calls: list[BudgetedCall] = field(default_factory=list)
    """The other lists end where the budget takes over."""

    def calls(self, *ops: str) -> Iterator[RelayCall]:
        return (call for call in self.first_driver_calls if call.event.op in ops)

    def attempts_to_continue(self, *phases: Phase) -> Iterator[RelayCall]:
        """The `work` and `resume` calls that came in one of these phases."""
        return (call for call in self.calls("work", "resume") if call.before.phase in phases)

    def resumes_that_must_open(self, phase: Phase) -> Iterator[RelayCall]:
        for call in self.attempts_to_continue(phase):
            may_stay_closed = call.before.tampering or call.is_last_leg or call.answer == "done"
            if call.event.op == "resume" and not may_stay_closed:
                yield call


def fold(trace: Trace) -> RelayModel:
    model, expected, cost_of = RelayModel(trace.lacks), ExpectedRelay(), costs_in(trace)
    context_cost = max_used = 0.0
    latest_work: str | None = None
    head_at_leg_start: str | None = None
    is_budget_only = was_armed = leg_has_work = False
    for step, event in trace.answered():
        ceiling = expected.goal.get("ceiling", 0)
        has_limits = "limits" in event.args.get("goal", expected.goal)
        if has_limits and event.args.get("driver") == expected.driver:
            texts = event.result if event.op == "context" else [event.args.get("text", "")]
            model.budgeted_calls.append(
                BudgetedCall(step, event, replace(expected), cost_of(texts))
            )
            is_budget_only |= expected.is_held_by_budget or blames_budget(event, expected)
        if is_budget_only:
            expected.apply(event)
            continue
        if event.op == "context":
            context_cost = cost_of(event.result)
            max_used = max(max_used, context_cost)
            has_both = all(
                wanted and any(wanted in text for text in event.result)
                for wanted in (expected.goal["objective"], latest_work)
            )
            model.contexts.append(
                ContextRead(step, context_cost, ceiling, expected.rotations, has_both)
            )
        elif "driver" in event.args:
            is_first_driver = event.args["driver"] == expected.driver
            adds_work = is_first_driver and event.op == "work"
            work_cost = cost_of([event.args["text"]]) if adds_work else 0
            may_arm_at, must_arm_at = marks(ceiling, trace.settings["arm_at"])
            heads = event.seen.get("heads", [head_at_leg_start])
            head_at_leg_start = head_at_leg_start or heads[0]
            calls = model.first_driver_calls if is_first_driver else model.second_driver_calls
            calls.append(
                RelayCall(
                    step,
                    event,
                    before=replace(expected, facts=dict(expected.facts)),
                    context_cost=context_cost,
                    max_used=max_used + work_cost,
                    may_arm_at=may_arm_at,
                    must_arm_at=must_arm_at,
                    was_armed=was_armed,
                    leg_has_work=leg_has_work,
                    head_may_have_moved=heads[0] != head_at_leg_start,
                )
            )
            if adds_work and event.refused is None:
                max_used += work_cost
                latest_work, leg_has_work = event.args["text"], True
            if event.op == "resume" and event.result == "opened":
                latest_work = None
                if expected.phase is Phase.BETWEEN_LEGS:  # A parked leg may keep its count.
                    max_used, leg_has_work = 0, False
            was_armed |= event.op == "boundary" and event.result in (ARMED, NOT_EXTERNALIZED)
            if "baton" in event.seen:
                head_at_leg_start, was_armed = heads[-1], False
        expected.apply(event)
    return model


def blames_budget(event: Event, before: ExpectedRelay) -> bool:
    """Whether a relay with limits opens no leg, and `max_legs` cannot be the cause."""
    if event.op == "launch":
        return event.refused is not None
    has_legs_left = before.legs_opened < (before.goal["max_legs"] or math.inf)
    may_open = before.phase in (Phase.BETWEEN_LEGS, Phase.PARKED)
    return event.op == "resume" and event.result == "exhausted" and has_legs_left and may_open


def _is_one_line(text: str) -> bool:
    return bool(text.strip()) and "\r" not in text and "\n" not in text
