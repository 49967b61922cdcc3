"""The kit's own account: what has been spent, and which warnings are allowed or required."""

from dataclasses import dataclass, field

from ctxspec.model.trace import Event
from ctxspec.profiles.shared.axes import CONTEXT, OUTPUT, REASONS, TIME, TURNS, marks


@dataclass
class ExpectedSpending:
    limits: dict[str, int | None] = field(default_factory=lambda: dict.fromkeys(REASONS))
    spent: dict[str, int] = field(default_factory=lambda: dict.fromkeys(REASONS, 0))
    seed: int = 0
    started: int = 0
    summaries_since_status: int = 0
    """Each summary may have cost a turn. The next `status` shows how many did."""

    def is_exhausted(self, axis: str) -> bool:
        limit = self.limits[axis]
        return limit is not None and self.spent[axis] >= limit

    def may_be_exhausted(self, axis: str) -> bool:
        limit = self.limits[axis]
        return limit is not None and self.spent[axis] + self.possible_extra(axis) >= limit

    def possible_extra(self, axis: str) -> int:
        """How much more than `spent` a correct implementation may have charged."""
        return self.summaries_since_status if axis == TURNS else 0

    def debit(self, event: Event) -> None:
        """Apply the event, except for a reset of the context axis, which `apply_reset` does."""
        args = event.args
        if event.op == "start":
            self.limits |= args["limits"]
            self.seed = self.spent[CONTEXT] = args["seed"]
            self.started = args["now"]
        if "now" in args:
            self.spent[TIME] = args["now"] - self.started
        if event.refused is not None:
            return
        if event.op == "spend":
            self.spent[args["axis"]] += args["amount"]
        elif is_summarised(event):
            self.spent[OUTPUT] += args["summary"]["billed"]
            self.summaries_since_status += 1
        elif event.op == "status":
            extra = (event.result["axes"].get(TURNS, {}).get("spent") or 0) - self.spent[TURNS]
            self.spent[TURNS] += int(extra) if 0 <= extra <= self.summaries_since_status else 0
            self.summaries_since_status = 0

    def apply_reset(self, event: Event) -> None:
        if (carried := carried_by(event)) is not None:
            self.spent[CONTEXT] = carried


@dataclass
class _PossibleWarning:
    """Each axis may warn once. The context axis may warn once more after each reset."""

    is_allowed: bool = False
    is_required: bool = False
    is_given: bool = False
    is_waived: bool = False
    """The warning may have been given where the kit could not see it."""


class ExpectedWarnings:
    def __init__(self, warn_at: float) -> None:
        self._warn_at = warn_at
        self._by_axis = {axis: [_PossibleWarning()] for axis in REASONS}

    def update(self, spending: ExpectedSpending, debited_axis: str | None) -> None:
        for axis, limit in spending.limits.items():
            if limit is not None:
                allowed_from, required_from = marks(limit, self._warn_at)
                spent, extra = spending.spent[axis], spending.possible_extra(axis)
                is_due = axis == debited_axis and required_from <= spent < limit - extra
                warning = self._by_axis[axis][-1]
                warning.is_allowed |= spent + extra >= allowed_from
                warning.is_required |= is_due

    def allow_another(self, axis: str) -> None:
        self._by_axis[axis].append(_PossibleWarning())

    def restart(self) -> None:
        """A restart may lose a warning that was given but not yet fetched."""
        for warnings in self._by_axis.values():
            for warning in warnings:
                warning.is_waived |= warning.is_allowed

    def receive(self, axis: str, count: int) -> tuple[int, int]:
        """Record that `count` warnings came. Return the lowest and the highest correct count."""
        warnings = self._by_axis[axis]
        allowed = [warning for warning in warnings if warning.is_allowed and not warning.is_given]
        required = [warning for warning in allowed if warning.is_required and not warning.is_waived]
        latest = warnings[-1]
        if latest.is_allowed:
            was_required = any(warning is latest for warning in required)
            latest.is_given |= count == len(allowed) or was_required
            latest.is_waived |= count > len(required)
        self._by_axis[axis] = [latest]
        return len(required), len(allowed)


def is_summarised(event: Event) -> bool:
    is_reset = event.op == "reset" and event.refused is None
    return is_reset and event.args["summary"] is not None and event.result["summarised"]


def carried_by(event: Event) -> int | None:
    """The cost of the new context, or None if the event did not reset the context."""
    can_reset = event.op in ("spend", "reset") and event.refused is None
    return event.result["carried"] if can_reset else None
