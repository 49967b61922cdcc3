"""Which `reset` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.shared.axes import CONTEXT, OUTPUT, QUERIES, TURNS
from ctxspec.profiles.shared.clock import check_starts_once, check_times, without_downtime
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record

# The kit makes these calls itself, at the points where the checks need them.
_KIT_CALLS: tuple[str, ...] = ("last_request", "script_summariser", "summariser_inputs")
_KIT_CALLS += ("withhold_span", "end_session")

# The steps that each setting brings.
_STEPS = {
    "takes_summariser": ["summariser"],
    "withholds_spans": ["withhold"],
    "recalls_facts": ["ask", "new_session"],
}


def check_plan(plan: Plan) -> None:
    check_starts_once(plan, "start")
    check_times(plan)
    appended: set[str] = set()
    has_objective = False
    has_facts = any(step.op == "plant" for step in plan)
    for index, step in enumerate(plan):
        span = step.args["span"] if step.op == "append" else step.args
        if step.op in _KIT_CALLS or "memory" in span:
            raise PlanError(
                index,
                "the kit must plant facts and read requests itself, so use the profile's steps: "
                "turn, summariser, plant, ask, withhold and new_session",
            )
        if step.args.get("summariser") and {TURNS, OUTPUT} & step.args["limits"].keys():
            raise PlanError(
                index, "a summary may be billed, so the turns and output tokens can have no limit"
            )
        if step.op == "summariser" and "words" in step.args and has_facts:
            raise PlanError(index, "a long summary may be cut, so the plan can plant no facts")
        if step.args.get("batch") and step.args.get("fault"):
            raise PlanError(index, "the kit reads the context after each call with a fault")
        if span.get("objective"):
            if has_objective or span.get("role", "user") != "user":
                raise PlanError(index, "only one span may be the objective, and its role is user")
            has_objective = True
        if step.op == "append":
            if span["id"] in appended or span["id"].startswith("#"):
                raise PlanError(index, "each span needs a unique id that does not start with #")
            appended.add(span["id"])
        for new in [step.args["id"]] if "id" in step.args else step.args.get("ids", ()):
            if new in appended:
                raise PlanError(index, "each span needs a unique id")
            appended.add(new)
        if step.op == "pin" and step.args["span"] not in appended:
            raise PlanError(index, f"the span {step.args['span']} has to be appended first")


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    lacks, settings = declared.lacks, declared.settings
    axes = set(settings["limited_axes"]) - ({OUTPUT, QUERIES} if "spend" in lacks else set())
    left_out = [op for setting, ops in _STEPS.items() if not settings[setting] for op in ops]
    kept = [
        step for step in plan if step.args.get("axis", CONTEXT) in axes and step.op not in left_out
    ]
    if not settings["counts_downtime"]:
        kept = without_downtime(kept, lambda step: step.op == "wait")
    for step in kept:
        changes: Record = {"fault": None} if "faults" in lacks else {}
        changes |= {} if settings["takes_summariser"] else {"summariser": False}
        changes |= {} if settings["recalls_facts"] else {"remember": False}
        changes |= {"pinned": False} if "pin" in lacks else {}
        if step.op == "start":
            limits = step.args["limits"]
            changes["limits"] = {axis: limits[axis] for axis in limits if axis in axes}
        if "objective" in lacks:
            changes["objective"] = False
            if step.op == "append":
                changes["span"] = step.args["span"] | {"objective": False}
        yield step.with_args(**changes)
