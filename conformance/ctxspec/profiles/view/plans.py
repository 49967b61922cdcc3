"""Which `view` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record

_MAKE_A_VIEW = ("plan", "query", "show")
_NEED_A_VIEW = ("page_in", "refer", "elided", "relist")
_MARKS = ("mark", "pin", "unpin", "seal", "tombstone")
_KEEP_THE_VIEW = (*_NEED_A_VIEW, *_MARKS, "fetch", "recover", "measure")


def check_plan(plan: Plan) -> None:
    appended: set[str] = set()
    has_view = is_marked = False
    for index, step in enumerate(plan):
        span = step.args.get("span")
        if step.op == "append":
            if span in appended or step.args["span"].startswith("#"):
                raise PlanError(index, "each span needs a unique id that does not start with #")
            appended.add(step.args["span"])
        for new in step.args.get("ids", ()):
            if new in appended:
                raise PlanError(index, "each span needs a unique id")
            appended.add(new)
        for used in [span, *step.args.get("overrides", {}).get("pins", ())]:
            if used is not None and used not in appended:
                raise PlanError(index, f"the span {used} has to be appended first")
        if step.op in _NEED_A_VIEW and not has_view:
            raise PlanError(index, f"{step.op} has to follow a view, with no append or restart")
        if step.op in ("elided", "relist") and is_marked:
            raise PlanError(index, f"{step.op} has to follow a view, with no change in between")
        marks = step.op in _MARKS or step.args.get("seal", False)
        is_marked = marks or (is_marked and step.op not in _MAKE_A_VIEW)
        has_view = step.op in _MAKE_A_VIEW or (has_view and step.op in _KEEP_THE_VIEW)


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    lacks = declared.lacks
    for step in plan:
        if step.op == "show":
            yield Step("show", _claimed_options(step.args, lacks))
        elif step.op in ("plan", "query"):
            if _is_claimed(step.args, lacks):
                yield step
        elif step.op == "refer" and "seal" in lacks:
            yield step.with_args(seal=False)
        elif step.op != "mark" or step.args["call"] not in lacks:
            yield step


def is_applicable(plan: Plan, settings: Record) -> bool:
    """A scenario's own layouts are for the default settings."""
    takes_layout = settings["query_takes_layout"]
    return all(
        (step.args["layout"] is None) == (step.op == "query" and not takes_layout)
        and (settings["base_area"] == "system" or step.args["layout"] is None)
        for step in plan
        if step.op in ("plan", "query")
    )


def _claimed_options(options: Record, lacks: frozenset[str]) -> Record:
    left_out = {"query", "pins", "horizon", "weights"} if "query" in lacks else set()
    left_out |= {"pins"} if "pin" in lacks else set()
    claimed = {key: value for key, value in options.items() if key not in left_out}
    if "intents" in lacks and options.get("intents"):
        claimed["intents"] = []
    if "default-budget" in lacks:
        claimed.setdefault("room", 30)
    if "pointers" in lacks and "areas" in options:
        claimed["areas"] = {
            area: [count, "planned" if precision == "pointer" else precision]
            for area, (count, precision) in options["areas"].items()
        }
    return claimed


def _is_claimed(args: Record, lacks: frozenset[str]) -> bool:
    uses = {
        "pin": args.get("overrides", {}).get("pins"),
        "intents": args["intents"],
        "default-budget": args["budget"] is None,
        "pointers": any(area["precision"] == "pointer" for area in (args["layout"] or {}).values()),
    }
    return not any(uses[name] for name in lacks.intersection(uses))
