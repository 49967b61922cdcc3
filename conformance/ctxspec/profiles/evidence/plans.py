"""Which `evidence` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.support.errors import PlanError


def check_plan(plan: Plan) -> None:
    swapped: list[str] = []  # Where a file and a folder have taken each other's place.
    for index, step in enumerate(plan):
        path = step.args.get("path", "")
        if step.op in ("put", "create") and any(f"{path}/".startswith(each) for each in swapped):
            raise PlanError(index, "after to-folder or folder-to-file, no file can be made there")
        if step.args.get("how") == "to-folder":
            swapped.append(f"{path}/")
        elif step.args.get("how") == "folder-to-file":
            swapped.append(f"{path.rpartition('/')[0]}/")
        during = step.args.get("during")
        if during and during["path"] not in step.args["paths"]:
            raise PlanError(
                index, "the path in during must be one of the paths that the check covers"
            )


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    lacks = declared.lacks
    first_agent = next((step.args["agent"] for step in plan if "agent" in step.args), None)
    for step in plan:
        if step.op in ("reread", "next_request") and not declared.settings["reports_requests"]:
            continue
        if "say" in lacks:
            step = step.without("statements")
        if "verify" in lacks:
            step = step.without("verify", "checks")
        if "several-agents" in lacks:
            step = step.with_args(agent=first_agent).without("like")
        if step.op == "claim" and ("compact" if step.args.get("in_summary") else "say") in lacks:
            if {"say", "compact"} <= lacks:
                continue
            step = Step("claim", step.args | {"in_summary": "say" in lacks})
        yield step
