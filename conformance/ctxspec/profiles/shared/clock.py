"""The kit's time in a case, for the profiles whose calls take `now`."""

from collections.abc import Callable
from itertools import groupby

from ctxspec.model.plan import Plan, Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Json

# Far from 0, so that a time of day cannot pass for a duration.
EPOCH = 1_790_000_000_000


class TimedDriver:
    """Performs `wait`, and gives each call the present time unless its step names one."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.now = 0

    def perform(self, step: Step) -> Event | None:
        if step.op == "wait":
            self.now += step.args["ms"]
            return None
        return self.call(step.op, **step.args)

    def call(self, op: str, /, **args: Json) -> Event:
        if "now" in self.recorder.declared.spec.calls[op].parameters:
            self.now = args["now"] = max(self.now, args.get("now", 0))
        return self.recorder.call(op, **args)


def without_downtime(plan: Plan, passes_time: Callable[[Step], bool]) -> list[Step]:
    """The plan without the time that passes next to a restart, with no call in between."""
    runs = [[*run] for _, run in groupby(plan, lambda step: passes_time(step) or _restarts(step))]
    return [
        step for run in runs for step in run if not (passes_time(step) and any(map(_restarts, run)))
    ]


def _restarts(step: Step) -> bool:
    return step.op == "restart"


def check_times(plan: Plan) -> None:
    now = 0
    for index, step in enumerate(plan):
        now += step.args["ms"] if step.op == "wait" else 0
        if step.args.get("now", now) < now:
            raise PlanError(index, f"time cannot go backwards, and the clock is already at {now}")
        now = step.args.get("now", now)


def check_starts_once(plan: Plan, op: str) -> None:
    """The call `op` must be the first step other than `wait`, and must not be repeated."""
    steps = [(index, step) for index, step in enumerate(plan) if step.op != "wait"]
    for position, (index, step) in enumerate(steps):
        if (step.op == op) != (position == 0):
            raise PlanError(index, f"{op} must be the first step, and can be used only once")
