"""Draws a `view` trace. To save space, each view is shown as the ids of its spans."""

from dataclasses import replace
from itertools import takewhile

from ctxspec.model.timeline import draw_timeline
from ctxspec.model.trace import Event, Trace, Violation
from ctxspec.support.values import Record, abridge, show

_HIDDEN_CALLS = ("measure", "elided", "twins")


def draw(trace: Trace, violation: Violation) -> list[str]:
    *earlier, last = trace.events[: violation.step + 1]
    events = [*(event for event in earlier if event.op not in _HIDDEN_CALLS), last]
    shorter = replace(trace, events=list(map(_shorten, events)))
    rows = draw_timeline(shorter, replace(violation, step=len(events) - 1))
    later = (event for event in trace.events[violation.step + 1 :] if event.op != "measure")
    elided = [
        row | {"address": abridge(row.get("address") or "", 12)}
        for page in takewhile(_is_elided_page, later)
        for row in page.result["spans"]
    ]
    return [*rows, f"elided: {show(elided, 400)}"] if elided else rows


def _is_elided_page(event: Event) -> bool:
    return event.op == "elided" and event.crashed is None and bool(event.result)


def _shorten(event: Event) -> Event:
    args, result = dict(event.args), event.result
    if "text" in args:
        args["text"] = abridge(args["text"], 50)
    if args.get("layout"):
        args["layout"] = ", ".join(
            f"{name} {area['count']} {area['precision']}" for name, area in args["layout"].items()
        )
    if event.crashed is None and result and event.op in ("plan", "query"):
        result = _outline(result)
    elif event.crashed is None and result and event.op == "page_in":
        result = result | {"view": result["view"] and _outline(result["view"])}
    return replace(event, args=args, result=result)


def _outline(view: Record) -> Record:
    ids = {
        key: [row["span"] for row in view[key]] for key in ("selected", "pointers") if key in view
    }
    return {key: value for key, value in (view | ids).items() if value != [] or key == "selected"}
