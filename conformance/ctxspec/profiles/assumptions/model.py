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

    def is_usable(self, assumption: Assumption) -> bool | None:
        """Return None where the rules allow either answer."""
        if assumption.source not in USABLE_SOURCES:
            return False
        if not assumption.in_range:
            return None
        if assumption.confidence < self.thresholds[threshold_name(assumption.source)]:
            return False
        return True if assumption.confidence >= self.thresholds["min_confidence"] else None


@dataclass(frozen=True, slots=True)
class ReportRow:
    """What a report says about one current assumption."""

    report: Assessment
    key: str
    assumption: Assumption
    text: str
    action: str


@dataclass
class AssumptionsModel:
    writes: list[tuple[int, Event, bool]] = field(default_factory=list)
    """Each `assume`, and whether it may be refused."""
    reports: list[Assessment] = field(default_factory=list)
    effects: list[Assessment] = field(default_factory=list)
    rows: list[ReportRow] = field(default_factory=list)


def fold(trace: Trace) -> AssumptionsModel:
    model, held = AssumptionsModel(), dict[str, Assumption]()
    for step, event in trace.answered():
        args = event.args
        if event.op == "assume":
            new = Assumption(args["text"], args["source"], args["confidence"])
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
            thresholds = trace.settings | (args["thresholds"] or {})
            model.effects.append(Assessment(step, event, dict(held), thresholds))
        elif event.op == "retract":
            held.pop(args["key"], None)
        elif event.op == "report":
            thresholds = trace.settings | (args["thresholds"] or {})
            report = Assessment(step, event, dict(held), thresholds)
            model.reports.append(report)
            model.rows += (
                ReportRow(report, row["key"], held[row["key"]], row["text"], row["action"])
                for row in event.result["assumptions"]
                if row["key"] in held
            )
    return model
