"""Which `conversation` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.host.protocol import parse
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.shared.clock import check_starts_once
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record

# The arguments of `chat` and `fill` that each feature brings.
_ARGUMENTS = {"tools": ["rounds"], "write-faults": ["fail"], "concurrent-append": ["during"]}

# The setting that an adapter must turn on to get each of these steps.
_SETTINGS = {
    "mention": "searches_history",
    "search_history": "searches_history",
    "garble": "takes_broken_arguments",
    "abort": "aborts_tools",
    "offer_tools": "offers_tools",
}

# Likewise, but the later steps only test what these have done, so the case ends without them,
# unless it is opened with `skips_unclaimed`.
_TURNING_POINTS = {
    "seal": "seals_messages",
    "overflow": "handles_overflow",
    "resize": "switches_models",
    "clear_conversation": "clears",
    "uncached": "reads_usage",
}

# The setting that each of these needs, as an argument of `chat` and `fill` or as its `last_call`.
_ARGUMENT_SETTINGS = {"cached_percent": "reads_usage", "rejections": "handles_overflow"}
_LAST_CALL_SETTINGS = {"aborted": "aborts_tools", "broken": "takes_broken_arguments"}


def check_plan(plan: Plan) -> None:
    check_starts_once(plan, "open")
    sizes = plan[0].args if plan else {}
    words = sizes.get("instruction_words", 0) + sizes.get("file_words", 0)
    if words >= sizes.get("budget_words", 600):
        raise PlanError(0, "the instructions and the instruction file must fit in the budget")
    branches, has_lookup = {"main"}, True
    for index, step in enumerate(plan):
        name = step.args.get("name")
        if step.op in ("turn", "measure", "seal_message") or "instructions" in step.args:
            raise PlanError(
                index,
                "the kit must write all texts itself to track them by their markers, so use the "
                "profile's steps: open with budget_words, chat and fill",
            )
        if step.op == "switch_model":
            raise PlanError(index, "a budget depends on the adapter's unit, so use the step resize")
        if step.op == "offer_tools":
            has_lookup = "lookup" in step.args["names"]
        if not has_lookup and _calls_the_tool(step):
            raise PlanError(index, "the model calls the tool lookup, which is not on offer")
        if step.op == "restart" and step.args.get("moved"):
            raise PlanError(
                index,
                "a restart cannot move the directory in this profile, because a request may "
                "include the paths of the instruction files",
            )
        if step.op == "edit_files" and (
            plan[index - 1].op != "restart" or plan[-1].op == "control"
        ):
            raise PlanError(index, "edit_files must follow a restart, in a case without control")
        if step.op == "garble" and _is_json(step.args["arguments"]):
            raise PlanError(index, "the arguments of garble must not be valid JSON")
        if step.op in ("control", "uncached") and index < len(plan) - 1:
            raise PlanError(index, f"{step.op} must be the last step")
        if step.op == "uncached" and any(earlier.op == "restart" for earlier in plan):
            raise PlanError(index, "uncached compares two runs without restarts")
        for new in _new_branches(step):
            if new in branches:
                raise PlanError(index, f"{step.op} needs a new name, and {new} exists already")
            branches.add(new)
        if step.op == "switch" and name not in branches:
            raise PlanError(index, f"switch needs an existing branch, and there is no {name}")


def is_applicable(plan: Plan, settings: Record) -> bool:
    return settings["branches"] or all(step.op not in ("branch", "fan_out") for step in plan)


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    left_out = [key for feature in declared.lacks for key in _ARGUMENTS.get(feature, ())]
    left_out += (key for key, needs in _ARGUMENT_SETTINGS.items() if not declared.settings[needs])
    for step in _claimed_steps(plan, declared.settings):
        setting = _LAST_CALL_SETTINGS.get(step.args.get("last_call", ""))
        if setting and not declared.settings[setting]:
            step = step.without("last_call")
        if "tools" in declared.lacks and step.op in ("garble", "abort"):
            continue
        if "tools" in declared.lacks and step.args.get("in") in ("call", "result", "last-result"):
            step = step.with_args(**{"in": "reply"})
        if "tools" in declared.lacks and step.args.get("fail") in ("call", "result"):
            step = step.with_args(fail="reply")
        if "concurrent-append" in declared.lacks and step.args.get("fail") == "during":
            step = step.without("fail")
        yield step.without(*left_out)


def _claimed_steps(plan: Plan, settings: Record) -> Iterator[Step]:
    skips = any(step.args.get("skips_unclaimed") for step in plan[:1])
    needs = _SETTINGS | _TURNING_POINTS
    if skips:
        needs |= dict.fromkeys(("branch", "switch", "fan_out"), "branches")
    for step in plan:
        if step.op not in needs or settings[needs[step.op]]:
            yield step
        elif step.op in _TURNING_POINTS and not skips:
            return
        elif step.op == "mention" and skips:
            yield Step("chat", {"words": 8})


def _new_branches(step: Step) -> list[str]:
    if step.op == "branch":
        return [step.args["name"]]
    return [*step.args["names"]] if step.op == "fan_out" else []


def _calls_the_tool(step: Step) -> bool:
    mentions_in_result = step.op == "mention" and step.args.get("in") in ("call", "result")
    return (
        step.op in ("plant", "garble", "abort")
        or mentions_in_result
        or bool(step.args.get("rounds"))
    )


def _is_json(text: str) -> bool:
    try:
        parse(text)
    except (ValueError, RecursionError):
        return False
    return True
