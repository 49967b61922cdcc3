"""What the core needs from a profile's package."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.drawing import Drawing, Plot
from ctxspec.model.plan import Plan, Step, starts_process
from ctxspec.model.rng import Rng
from ctxspec.model.timeline import draw_timeline
from ctxspec.model.trace import Event, Finding, Trace, Violation
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.support.values import Record

Model = TypeVar("Model")
Check = TypeVar("Check", bound=Callable[..., Iterable[Finding]])

_NEW_PROCESS_COST = 12
_LONG_PLAN = 60  # every this many steps of a plan cost as much as one more attempt


class Driver(Protocol):
    def perform(self, step: Step) -> Event | None:
        """Turn a step into calls, and return the call that an expectation would be about."""


class Checks(dict[str, Callable[[Any], Iterable[Finding]]]):
    """A profile's checks by rule name. As a decorator it binds `tool_pairs` to `tool-pairs`."""

    def __call__(self, check: Check) -> Check:
        self[check.__name__.strip("_").replace("_", "-")] = check
        return check


def _shrink_cost(plan: Plan) -> int:
    return (_NEW_PROCESS_COST if starts_process(plan) else 1) + len(plan) // _LONG_PLAN


@dataclass(frozen=True)
class Profile(Generic[Model]):
    generate: Callable[[Rng, bool], Plan]
    """Draw a plan, with a restart in a new process if asked. Settings never change plans."""

    check_plan: Callable[[Plan], None]
    """Raise `PlanError` for a plan that asks what the rules do not allow the kit to ask."""

    driver: Callable[[Recorder], Driver]

    fold: Callable[[Trace], Model]
    """Build the model of a trace that all checks read."""

    checks: Mapping[str, Callable[[Model], Iterable[Finding]]]

    draw: Callable[[Trace, Violation], Drawing] = draw_timeline

    is_applicable: Callable[[Plan, Record], bool] = lambda plan, settings: True
    """Whether a scenario, as it is written, applies to an adapter with these settings."""

    restrict: Callable[[Plan, DeclaredProfile], Iterable[Step]] = lambda plan, declared: plan
    """Take out of a plan what an adapter does not claim, where dropping steps is not enough."""

    simplify: Callable[[Plan], Iterable[Plan]] = lambda plan: ()
    """Simpler plans that deleting steps and lowering numbers would not find."""

    shrink_cost: Callable[[Plan], int] = _shrink_cost
    """What one attempt with this plan uses up of the effort that shrinking is allowed."""

    shortcuts: Callable[[Plan, Trace, Violation], Iterable[Plan]] | None = None
    """For slow cases. Shrinking tries only these smaller plans, so the likeliest come first."""

    plot: Callable[[Trace], Plot | None] = lambda trace: None

    metrics: Callable[[Model], Iterable[tuple[str, float]]] = lambda model: ()
    """Samples that the report averages without judging them: shares, or else `*_tokens`."""

    supporting_calls: tuple[str, ...] = ()
    """Calls that only inform the kit. A counterexample leaves them out unless they failed."""
