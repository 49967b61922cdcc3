"""A trace drawn as one line for each call."""

from ctxspec.model.drawing import HERE
from ctxspec.model.trace import Event, Trace, Violation
from ctxspec.support.values import show

MAX_ROWS = 30


def draw_timeline(trace: Trace, violation: Violation) -> list[str]:
    rows = [draw_event(event) for event in trace.events[: violation.step + 1]]
    rows[-1] += HERE
    if len(rows) > MAX_ROWS:
        rows[:-MAX_ROWS] = [f"... {len(rows) - MAX_ROWS} earlier calls"]
    return rows


def draw_event(event: Event) -> str:
    if event.op == "restart":
        process = " in a new process" if "process" in event.args else ""
        moved = ", with the directory moved" if "moved" in event.args else ""
        return f"-- restart{process}{moved} --"
    args = ", ".join(f"{key}={show(value, 400)}" for key, value in event.args.items())
    return f"{event.op}({args}){draw_answer(event)}"


def draw_answer(event: Event) -> str:
    if event.crashed is not None:
        return " -> crashed"
    if event.refused is not None:
        return f" -> refused: {event.refused}"
    if event.result is None and event.args:
        return ""
    return f" -> {show(event.result, 400)}"
