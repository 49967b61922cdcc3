"""A `reasons` trace as a timeline, without the reads that have no part in the failure."""

from dataclasses import replace

from ctxspec.render.timeline import draw_timeline
from ctxspec.trace import Trace, Violation

LONG = 12  # calls


def draw(trace: Trace, violation: Violation) -> list[str]:
    events = trace.events[: violation.step + 1]
    item = events[-1].args.get("item")
    kept = [
        event
        for event in events
        if event.op not in ("has_item", "get_reasons") or event.args["item"] == item
    ]
    if len(events) <= LONG or len(kept) == len(events):
        return draw_timeline(trace, violation)
    lines = draw_timeline(replace(trace, events=kept), replace(violation, step=len(kept) - 1))
    return [f"({len(events) - len(kept)} reads of other items are left out)", *lines]
