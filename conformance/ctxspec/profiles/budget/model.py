"""Folds a `budget` trace into what the adapter reported, next to what the kit expected."""

from dataclasses import dataclass, field
from enum import IntEnum, auto

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.budget.expected import (
    ExpectedSpending,
    ExpectedWarnings,
    carried_by,
    is_summarised,
)
from ctxspec.profiles.shared.axes import CONTEXT, OUTPUT, REASONS, TIME, TURNS
from ctxspec.support.values import Record


class AxisEvent(IntEnum):
    """What happened to an axis since the last `status`.

    This decides which rule a wrong number fails. If several things happened, the highest counts,
    and the rules of the others are suspects.
    """

    NOTHING = auto()
    REFUSAL = auto()
    OTHER_DEBIT = auto()
    DEBIT = auto()
    WAIT = auto()
    RESET = auto()
    NEW_CONTEXT = auto()
    SUMMARY = auto()
    RESTART = auto()


_NOTHING = frozenset([AxisEvent.NOTHING])


@dataclass(frozen=True, slots=True)
class AxisStatus:
    """What `status` reported for one axis. `limit` and `spent` are the expected values."""

    step: int
    axis: str
    reported: Record
    limit: int | None
    spent: int
    since_last_status: frozenset[AxisEvent]

    @property
    def after(self) -> AxisEvent:
        return max(self.since_last_status)

    @property
    def misreads_limit(self) -> bool:
        """Whether "no limit" is shown as a limit, or a limit of 0 as something else."""
        if self.limit is None:
            return (self.reported["limit"], self.reported["left"]) != (None, None)
        return self.limit == 0 and (self.reported["limit"] != 0 or self.reported["left"] is None)

    @property
    def is_correct(self) -> bool:
        if self.limit is None:
            return not self.misreads_limit and self.reported["spent"] in (None, self.spent)
        left = self.limit - self.spent
        return (
            self.reported["spent"] == self.spent
            and self.reported["limit"] == self.limit
            and self.reported["left"] in (left, max(0, left))
        )


@dataclass(frozen=True, slots=True)
class ExhaustionReport:
    """Whether an answer's `exhausted` list had the reason of one axis."""

    step: int
    axis: str
    limit: int | None
    spent: int
    is_listed: bool
    unconfirmed: frozenset[AxisEvent]
    """What has happened to the axis since a `status` last showed the right amounts."""


@dataclass(frozen=True, slots=True)
class ContextReset:
    step: int
    cost_before: int
    seed: int
    carried: int


@dataclass(frozen=True, slots=True)
class WarningCount:
    step: int
    axis: str
    count: int
    minimum: int
    maximum: int
    unconfirmed: frozenset[AxisEvent]


@dataclass
class BudgetModel:
    statuses: list[AxisStatus] = field(default_factory=list)
    exhaustion_reports: list[ExhaustionReport] = field(default_factory=list)
    resets: list[ContextReset] = field(default_factory=list)
    warning_counts: list[WarningCount] = field(default_factory=list)
    needless_refusals: list[tuple[int, frozenset[AxisEvent]]] = field(default_factory=list)
    """The step of each, and what had happened to any axis since the last `status`."""


def fold(trace: Trace) -> BudgetModel:
    builder = _BudgetModelBuilder(trace.settings)
    for step, event in trace.answered():
        builder.add_event(step, event)
    return builder.model


def _debited_axis(event: Event, has_more_turns: bool) -> str | None:
    """The axis on which a warning can become due with this event."""
    if is_summarised(event):
        return OUTPUT
    if has_more_turns:  # Only the next `status` shows that a summary has cost a turn.
        return TURNS
    return TIME if event.op == "warnings" else event.args.get("axis")


class _BudgetModelBuilder:
    def __init__(self, settings: Record) -> None:
        self.model = BudgetModel()
        self.spending = ExpectedSpending()
        self.warnings = ExpectedWarnings(settings["warn_at"])
        self.limited_axes, self.warned_axes = settings["limited_axes"], settings["warned_axes"]
        self.since_status = {axis: _NOTHING for axis in REASONS if axis in self.limited_axes}
        """An axis leaves this once a `status` was wrong about it, and is not judged again."""
        self.has_wrong_axis = False

    def add_event(self, step: int, event: Event) -> None:
        spending, before = self.spending, dict(self.spending.spent)
        may_have_cost_turns = spending.possible_extra(TURNS) > 0
        spending.debit(event)
        if spending.spent[TIME] != before[TIME]:
            self.note(AxisEvent.WAIT, TIME)
        if event.refused is not None:
            axes = [CONTEXT] if event.op == "start" else REASONS
            if not (self.has_wrong_axis or any(map(spending.may_be_exhausted, axes))):
                self.model.needless_refusals.append(
                    (step, _NOTHING.union(*self.since_status.values()))
                )
            self.note(AxisEvent.REFUSAL, *REASONS)
            return
        self.warnings.update(spending, _debited_axis(event, spending.spent[TURNS] > before[TURNS]))
        match event.op:
            case "status":
                turns = event.result["axes"].get(TURNS, {}).get("spent") or 0
                is_judged = OUTPUT in self.limited_axes  # `summary-charged` needs that axis.
                if may_have_cost_turns and is_judged and turns > spending.spent[TURNS]:
                    self.note(AxisEvent.SUMMARY, TURNS)
                self.add_status(step, event.result)
            case "warnings":
                self.add_warnings(step, event.result)
            case "spend":
                debited = event.args["axis"]
                self.note(AxisEvent.OTHER_DEBIT, *(axis for axis in REASONS if axis != debited))
                self.note(AxisEvent.DEBIT, debited)
                self.add_exhaustion_reports(step, event.result["exhausted"], [debited])
            case "restart":
                self.note(AxisEvent.RESTART, *REASONS)
                self.warnings.restart()
        if (carried := carried_by(event)) is not None:
            self.add_reset(step, event, carried)

    def note(self, happened: AxisEvent, *axes: str) -> None:
        for axis in self.since_status.keys() & axes:
            self.since_status[axis] |= {happened}

    def add_warnings(self, step: int, warned: list[str]) -> None:
        for axis, unconfirmed in self.since_status.items():
            count = warned.count(axis)
            bounds = self.warnings.receive(axis, count)
            if axis in self.warned_axes:
                warning = WarningCount(step, axis, count, *bounds, unconfirmed)
                self.model.warning_counts.append(warning)

    def add_reset(self, step: int, event: Event, carried: int) -> None:
        spending = self.spending
        if CONTEXT in self.since_status:
            reset = ContextReset(step, spending.spent[CONTEXT], spending.seed, carried)
            self.model.resets.append(reset)
        spending.apply_reset(event)
        self.warnings.allow_another(CONTEXT)
        self.warnings.update(spending, None)
        self.note(AxisEvent.RESET, *(axis for axis in REASONS if axis != CONTEXT))
        self.note(AxisEvent.NEW_CONTEXT, CONTEXT)
        if is_summarised(event):
            self.note(AxisEvent.SUMMARY, OUTPUT)

    def add_status(self, step: int, answer: Record) -> None:
        limits, spent = self.spending.limits, self.spending.spent
        statuses = [
            AxisStatus(step, axis, answer["axes"][axis], limits[axis], spent[axis], happened)
            for axis, happened in self.since_status.items()
        ]
        self.model.statuses += statuses
        self.since_status = {status.axis: _NOTHING for status in statuses if status.is_correct}
        self.has_wrong_axis |= len(self.since_status) < len(statuses)
        self.add_exhaustion_reports(step, answer["exhausted"], list(REASONS), is_confirmed=True)

    def add_exhaustion_reports(
        self, step: int, listed: list[str], covered_axes: list[str], is_confirmed: bool = False
    ) -> None:
        """`covered_axes` are the axes that the answer has to list if they are exhausted."""
        spending = self.spending
        for axis, happened in self.since_status.items():
            is_listed = REASONS[axis] in listed
            is_certain = spending.is_exhausted(axis) == spending.may_be_exhausted(axis)
            if is_certain and (axis in covered_axes or is_listed):
                limit, spent = spending.limits[axis], spending.spent[axis]
                unconfirmed = frozenset() if is_confirmed else happened
                report = ExhaustionReport(step, axis, limit, spent, is_listed, unconfirmed)
                self.model.exhaustion_reports.append(report)
