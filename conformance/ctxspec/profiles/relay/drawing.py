"""Draws a `relay` trace. Work is shown as a word count, and a new baton is shown at the end."""

from dataclasses import replace

from ctxspec.model.timeline import draw_timeline
from ctxspec.model.trace import Event, Trace, Violation
from ctxspec.support.values import show


def draw(trace: Trace, violation: Violation) -> list[str]:
    *earlier, last = trace.events[: violation.step + 1]
    events = [*(event for event in earlier if event.op not in ("measure", "context")), last]
    shorter = replace(trace, events=list(map(_with_word_count, events)))
    rows = draw_timeline(shorter, replace(violation, step=len(events) - 1))
    return [*rows, f"baton.json: {show(last.seen['baton'], 900)}"] if "baton" in last.seen else rows


def _with_word_count(event: Event) -> Event:
    if event.op != "work":
        return event
    return replace(event, args=event.args | {"text": f"<{len(event.args['text'].split())} words>"})
