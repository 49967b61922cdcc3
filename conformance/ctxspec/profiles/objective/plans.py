"""Rejects `objective` plans that ask for something the spec does not allow."""

from ctxspec.model.plan import Plan
from ctxspec.support.errors import PlanError


def check_plan(plan: Plan) -> None:
    for index, step in enumerate(plan):
        text = step.args.get("text", "text")
        is_from_user = step.op in ("say", "replace") and step.args.get("role", "user") == "user"
        if is_from_user and (text.splitlines() != [text] or text != text.strip()):
            raise PlanError(
                index, "a user's text has to be one line, with no whitespace at its start or end"
            )
