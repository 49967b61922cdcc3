"""Folds an `assumptions` trace into reports and effects, each with the assumptions at that time."""

from dataclasses import dataclass, field, replace

from ctxspec.model.trace import Event, Trace
from ctxspec.support.values import Record

USABLE_SOURCES = ("user_stated", "witnessed", "inferred")


def threshold_name(source: str) -> str:
    return "min_inferred" if source == "inferred" else "min_confidence"


@dataclass(frozen=True, slots=True)
class Assumption:
    text: str
    source: str
    confidence: float
    was_contradicted: bool = field(default=False, compare=False)
    """The user stated it, and another source has tried to replace it."""
    earlier_texts: frozenset[str] = field(default=frozenset(), compare=False)
    """The texts that were sent with its key before."""

    @property
    def in_range(self) -> bool:
        return 0 <= self.confidence <= 1


@dataclass(frozen=True, slots=True)
class Assessment:
    """A call of `report` or `effect`, with the assumptions and thresholds that apply to it."""

    step: int
    event: Event
    assumptions: dict[str, Assumption]
    thresholds: Record
    passed_thresholds: frozenset[float]
    """The values that this call and the calls before it have passed as a threshold."""

    def is_usable(self, assumption: Assumption) -> bool | None:
        """Return None where the rules allow either answer."""
        if assumption.source not in USABLE_SOURCES:
            return False
        if not assumption.in_range:
            return None
        if assumption.confidence < self.thresholds[threshold_name(assumption.source)]:
            return False
        return True if assumption.confidence >= self.thresholds["min_confidence"] else None

    def is_explained_by_a_caller(self, assumption: Assumption) -> bool:
        """Whether a wrong action would be right with a threshold that a caller has passed."""
        is_usable = self.is_usable(assumption)
        return any((assumption.confidence >= bar) != is_usable for bar in self.passed_thresholds)


@dataclass(frozen=True, slots=True)
class ReportRow:
    """What a report says about one current assumption."""

    report: Assessment
    key: str
    assumption: Assumption
    text: str
    action: str

    @property
    def threshold_name(self) -> str:
        return threshold_name(self.assumption.source)

    @property
    def threshold(self) -> float:
        return float(self.report.thresholds[self.threshold_name])

    @property
    def is_correct(self) -> bool | None:
        """Whether the action follows the threshold. None if no threshold decides it."""
        is_usable = self.report.is_usable(self.assumption)
        if self.assumption.source not in USABLE_SOURCES or is_usable is None:
            return None
        return (self.action == "use") == is_usable


@dataclass(frozen=True, slots=True)
class Effect:
    call: Assessment
    usable: dict[str, bool | None]
    """By key. Where the rules allow either answer, a report with the same inputs decides."""

    @property
    def happened(self) -> bool:
        return bool(self.call.event.seen["happened"])

    @property
    def was_refused(self) -> bool:
        return self.call.event.refused is not None

    @property
    def blockers(self) -> list[str]:
        return [key for key, is_usable in self.usable.items() if is_usable is False]

    @property
    def is_correct(self) -> bool | None:
        if self.blockers:
            return self.was_refused and not self.happened
        return (self.happened and not self.was_refused) if all(self.usable.values()) else None


@dataclass
class AssumptionsModel:
    defaults: Record
    writes: list[tuple[int, Event, bool]] = field(default_factory=list)
    """Each `assume`, and whether it may be refused."""
    reports: list[Assessment] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    rows: list[ReportRow] = field(default_factory=list)


def fold(trace: Trace) -> AssumptionsModel:
    model, held = AssumptionsModel(trace.settings), dict[str, Assumption]()
    texts: dict[str, frozenset[str]] = {}
    passed: frozenset[float] = frozenset()
    effects: list[Assessment] = []
    for step, event in trace.answered():
        args = event.args
        given = args.get("thresholds") or {}
        passed = passed.union(given.values())
        if event.op == "assume":
            earlier = texts.get(args["key"], frozenset())
            texts[args["key"]] = earlier | {args["text"]}
            new = Assumption(args["text"], args["source"], args["confidence"], False, earlier)
            old = held.get(args["key"])
            overrules_user = (
                old is not None and old.source == "user_stated" and new.source != "user_stated"
            )
            is_registered = new.source in (*USABLE_SOURCES, "stale", "unknown")
            may_refuse = overrules_user or not (new.in_range and is_registered)
            model.writes.append((step, event, may_refuse))
            if event.refused is None and not overrules_user:
                held[args["key"]] = new
            elif old and overrules_user:
                held[args["key"]] = replace(old, was_contradicted=True)
        elif event.op == "effect":
            effects.append(Assessment(step, event, dict(held), trace.settings | given, passed))
        elif event.op == "retract":
            held.pop(args["key"], None)
        elif event.op == "report":
            report = Assessment(step, event, dict(held), trace.settings | given, passed)
            model.reports.append(report)
            model.rows += (
                ReportRow(report, row["key"], held[row["key"]], row["text"], row["action"])
                for row in event.result["assumptions"]
                if row["key"] in held
            )
    model.effects = [Effect(call, _usable(call, model.reports)) for call in effects]
    return model


def _usable(call: Assessment, reports: list[Assessment]) -> dict[str, bool | None]:
    usable = {key: call.is_usable(held) for key, held in call.assumptions.items()}
    if None in usable.values():
        for report in reports:
            if (report.thresholds, report.assumptions) == (call.thresholds, call.assumptions):
                for row in report.event.result["assumptions"]:
                    if usable.get(row["key"], False) is None:
                        usable[row["key"]] = row["action"] == "use"
    return usable
