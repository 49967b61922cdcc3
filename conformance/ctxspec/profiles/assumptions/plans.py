"""Which `assumptions` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record

_DEFAULTS = {"min_confidence": 0.65, "min_inferred": 0.8}


def check_plan(plan: Plan) -> None:
    files = [step.args.get("file") for step in plan]
    for index, step in enumerate(plan):
        if step.op == "restart":
            raise PlanError(index, "a restart is not allowed: assumptions need not survive one")
        if files[index] and files[index] in files[:index]:
            raise PlanError(index, "each effect needs a file of its own")


def is_applicable(plan: Plan, settings: Record) -> bool:
    """Expectations apply only if these thresholds pass the same confidences as the defaults."""
    confidences = [step.args["confidence"] for step in plan if step.op == "assume"]
    return not any(step.options for step in plan) or all(
        (confidence >= _DEFAULTS[name]) == (confidence >= settings[name])
        for confidence in confidences
        for name in _DEFAULTS
    )


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    for step in plan:
        yield step.with_args(thresholds=None) if "caller-thresholds" in declared.lacks else step
