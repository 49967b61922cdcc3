"""Which `workspace` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.support.errors import PlanError

# Only calls have these arguments. No step of the profile has them.
_CALL_ARGUMENTS = ("record", "record_id", "suggestion", "text", "budget", "now", "path")
_SETTING_BY_STEP = {
    "reject": "finds_rejected",
    "find": "finds_rejected",
    "scope": "scopes_constraints",
    "locate": "scopes_constraints",
}


def check_plan(plan: Plan) -> None:
    for index, step in enumerate(plan):
        is_read = step.op in ("records", "problems", "find_rejected")
        if is_read or any(key in step.args for key in _CALL_ARGUMENTS):
            raise PlanError(
                index,
                "the kit must make the calls itself to track records by their tags, so use the "
                "profile's steps, such as add, show and look",
            )
        if step.op in ("damage", "resave") and index < len(plan) - 1:
            raise PlanError(index, f"{step.op} must be the last step")


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    for step in plan:
        if step.op in _SETTING_BY_STEP and not declared.settings[_SETTING_BY_STEP[step.op]]:
            continue
        if step.op in ("reject", "find") and "rejected-options" in declared.lacks:
            continue
        if not declared.settings["keeps_reasoning"]:
            step = step.without("reasoning")
        if "settle" in declared.lacks and step.args.get("kind") == "verification":
            step = step.with_args(kind="learning")
        if "rejected-options" in declared.lacks:
            step = step.with_args(rejected=0).without("options")
        yield step
