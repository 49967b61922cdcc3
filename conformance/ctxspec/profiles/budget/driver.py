"""Makes the calls of a `budget` plan. Turns each `reach` step into a `spend` or a `wait`."""

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.budget.expected import ExpectedSpending
from ctxspec.profiles.shared.axes import AXES, TIME, marks
from ctxspec.profiles.shared.clock import TimedDriver
from ctxspec.profiles.shared.recorder import CaseOver, Recorder


class BudgetDriver(TimedDriver):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        self.spending = ExpectedSpending()
        recorder.allow_missing(set(AXES).difference(recorder.settings["limited_axes"]))

    def perform(self, step: Step) -> Event | None:
        if step.op == "reach":
            step = self._step_to_reach(**step.args)
        if step.op == "reset" and not self.recorder.settings["summarises"]:
            step = Step("reset", step.args | {"summary": None})
        event = super().perform(step)
        if event:
            if event.op == "start" and event.refused is not None:
                raise CaseOver
            self.spending.debit(event)
            self.spending.apply_reset(event)
        return event

    def _step_to_reach(self, axis: str, mark: str, offset: int = 0) -> Step:
        target = self.spending.limits[axis] or 0
        if mark == "warning":
            allowed_from, required_from = marks(target, self.recorder.settings["warn_at"])
            target = allowed_from if offset < 0 else required_from
        if axis == TIME:
            return Step("wait", {"ms": max(0, self.spending.started + target + offset - self.now)})
        amount = max(0, target + offset - self.spending.spent[axis])
        return Step("spend", {"axis": axis, "amount": amount})
