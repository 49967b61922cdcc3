"""Which `recall` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.recall.driver import DEFAULT_PROJECT
from ctxspec.support.errors import PlanError


def check_plan(plan: Plan) -> None:
    for index, step in enumerate(plan):
        if step.op in ("remember", "request"):
            raise PlanError(
                index,
                "the kit must know which words each text is about, so use the steps note and ask",
            )
        if step.args.get("frame") == "huge" and step.args.get("words"):
            raise PlanError(index, "a huge request need not find anything, so it takes no words")


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    for step in plan:
        if step.op == "forget_user" and not declared.settings["forgets_users"]:
            continue
        if "stale-facts" in declared.lacks:
            step = step.with_args(stale=False)
        if "global-facts" in declared.lacks and step.args.get("project", "") is None:
            step = step.with_args(project=DEFAULT_PROJECT)
        yield step
