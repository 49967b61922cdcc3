"""Which `budget` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.shared.axes import CONTEXT, TIME
from ctxspec.profiles.shared.clock import check_starts_once, check_times, without_downtime


def check_plan(plan: Plan) -> None:
    check_starts_once(plan, "start")
    check_times(plan)


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    axes = declared.settings["limited_axes"]
    kept = [
        step
        for step in plan
        if step.args.get("axis", axes[0]) in axes and step.op not in declared.lacks
    ]
    if not declared.settings["counts_downtime"]:
        kept = without_downtime(kept, _passes_time)
    for step in kept:
        if step.op == "start":
            limits = {axis: limit for axis, limit in step.args["limits"].items() if axis in axes}
            yield step.with_args(limits=limits, seed=step.args["seed"] if CONTEXT in axes else 0)
        else:
            yield step


def _passes_time(step: Step) -> bool:
    return step.op == "wait" or (step.op == "reach" and step.args["axis"] == TIME)
