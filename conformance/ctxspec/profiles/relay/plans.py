"""Which `relay` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.shared.clock import check_starts_once
from ctxspec.support.errors import PlanError


def check_plan(plan: Plan) -> None:
    check_starts_once(plan, "launch")
    for index, step in enumerate(plan):
        if "driver" in step.args or step.op == "measure":
            raise PlanError(
                index, "a step may not name a driver or call measure, since the kit does both"
            )
        if step.op == "restart" and not _leaves_no_leg_open(plan[:index]):
            raise PlanError(index, "a restart must come directly after rotate, park or stop")


def _leaves_no_leg_open(plan: Plan) -> bool:
    """Whether the plan has just ended a leg. Since then, it may have tampered, and then resumed."""
    ops = [step.op for step in plan[-3:]]
    for tail in (["tamper", "resume"], ["tamper"]):
        if ops[-len(tail) :] == tail:
            del ops[-len(tail) :]
            break
    return bool(ops) and ops[-1] in ("rotate", "park", "stop", "restart")


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    previous = ""
    for step in plan:
        if not declared.settings["has_budget"]:
            if step.op in ("spend", "overfill", "wait"):
                continue
            step = step.without("limits", "context_percent")
        # A restart needs the step before it, which ends the leg.
        if step.op != "restart" or previous not in declared.lacks:
            previous = previous if step.op in ("tamper", "resume") else step.op
            yield step.without("max_legs") if "max-legs" in declared.lacks else step
