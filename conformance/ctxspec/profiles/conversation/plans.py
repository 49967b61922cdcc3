"""Which `conversation` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.shared.clock import check_starts_once
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record

# The arguments of `chat` and `fill` that each feature brings.
_ARGUMENTS = {"tools": ["rounds"], "write-faults": ["fail"], "concurrent-append": ["during"]}


def check_plan(plan: Plan) -> None:
    check_starts_once(plan, "open")
    branches = {"main"}
    for index, step in enumerate(plan):
        name = step.args.get("name")
        if step.op in ("turn", "measure") or "instructions" in step.args:
            raise PlanError(
                index,
                "the kit must write all texts itself to track them by their markers, so use the "
                "profile's steps: open with budget_words, chat and fill",
            )
        if step.op == "restart" and step.args.get("moved"):
            raise PlanError(
                index,
                "a restart cannot move the directory in this profile, because a request may "
                "include the paths of the instruction files",
            )
        if step.op == "control" and index < len(plan) - 1:
            raise PlanError(index, "control must be the last step")
        if step.op == "branch" and name in branches:
            raise PlanError(index, f"branch needs a new name, and {name} exists already")
        if step.op == "switch" and name not in branches:
            raise PlanError(index, f"switch needs an existing branch, and there is no {name}")
        branches.add(name or "main")


def is_applicable(plan: Plan, settings: Record) -> bool:
    return settings["branches"] or all(step.op != "branch" for step in plan)


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    left_out = [key for feature in declared.lacks for key in _ARGUMENTS.get(feature, ())]
    for step in plan:
        if "tools" in declared.lacks and step.args.get("fail") in ("call", "result"):
            step = step.with_args(fail="reply")
        yield step.without(*left_out)
