"""A fit drawn as a conversation, with what became of each message."""

from dataclasses import replace
from re import Match

from ctxspec.dialects import DIALECTS
from ctxspec.dialects.message import Message
from ctxspec.profiles.texts import MARKER, words_of
from ctxspec.profiles.window.model import Fit
from ctxspec.profiles.window.original import Original
from ctxspec.render.rows import Drawing, Row
from ctxspec.render.timeline import draw_answer, draw_event
from ctxspec.trace import Event, Trace, Violation
from ctxspec.values import abridge

MAX_CALLS = 4
MAX_ROWS = 24
TEXT_WIDTH = 44


def draw(trace: Trace, violation: Violation) -> Drawing:
    shown = [
        (step, event)
        for step, event in enumerate(trace.events[: violation.step + 1])
        if event.op in ("fit", "restart") or step == violation.step
    ]
    # For a repeated call, what matters most is the first time that it was made.
    last = trace.events[violation.step]
    same = [it for it in shown if it[1].op == "fit" and it[1].args == last.args]
    if len(shown) > MAX_CALLS and len(same) > 1:
        restarts = [it for it in shown if it[1].op == "restart" and it[0] > same[0][0]]
        return [
            f"... among {len(shown)} calls",
            *_draw_calls(trace, [same[0], *restarts[-1:], same[-1]], violation),
        ]
    lines = [f"... {len(shown) - MAX_CALLS} earlier calls"] if len(shown) > MAX_CALLS else []
    return [*lines, *_draw_calls(trace, shown[-MAX_CALLS:], violation)]


def _draw_calls(trace: Trace, calls: list[tuple[int, Event]], violation: Violation) -> Drawing:
    lines: list[str | list[Row]] = []
    dialect = DIALECTS[trace.settings["dialect"]]
    for step, event in calls:
        if event.op == "fit" and event.crashed is None:
            fit = Fit(
                step, event, Original(event.args["messages"], dialect), trace.settings["reserve"]
            )
            lines += _draw_fit(fit, violation if step == violation.step else None)
        elif "messages" in event.args:
            messages = dialect.read(event.args["messages"]).messages
            lines += [_heading(event) + draw_answer(event), _table([*map(_row, messages)])]
        elif event.op == "probe":
            lines.append(f"measure(a small history) -> {event.seen['before']}")
            longer = event.seen["after"]
            lines += [f"measure(with more words in {place}) -> {cost}" for place, cost in longer]
        else:
            lines.append(draw_event(event))
    return lines


def _heading(event: Event) -> str:
    return f"fit(budget={event.args['budget']})" if event.op == "fit" else f"{event.op}(messages)"


def _draw_fit(fit: Fit, violation: Violation | None) -> Drawing:
    history = [_row(message) for message in fit.history]
    if fit.refused:
        return [_heading(fit.event) + draw_answer(fit.event), _table(history)]
    history = [replace(row, fate=fit.fate(index)) for index, row in enumerate(history)]
    window = [_row(message) for message in fit.window]
    is_plain = fit.selection is not None  # then the history's rows say it all
    if violation and violation.place:
        side, index = violation.place
        if side == "window" and is_plain:
            side, index = "history", fit.origins[index] or 0
        rows = history if side == "history" else window
        rows[index] = replace(rows[index], note=violation.message)
    lines: Drawing = [_heading(fit.event), _table(history)]
    return lines if is_plain else [*lines, "returned", _table(window)]


def _row(message: Message) -> Row:
    words = [f"result of {message.answers}:"] if message.role == "tool" else []
    words += ["(signed)" if it.signature else "(thought)" for it in message.thoughts]
    words += [f"({kind})" for kind in message.others]
    if message.texts or not (message.calls or message.thoughts or message.others):
        text = MARKER.sub(_short_marker, words_of(message.text))
        words.append(f'"{abridge(words_of(text), TEXT_WIDTH)}"')
        sizes = [f"{len(message.texts)} parts"] if len(message.texts) > 1 else []
        sizes += [f"{len(message.text.split())} words"] if len(text) > TEXT_WIDTH else []
        words += [f"({', '.join(sizes)})"] if sizes else []
    calls = [f"{call.id} {call.name}({_arguments(call.arguments)})" for call in message.calls]
    if calls:
        more = f" and {len(calls) - 2} more" if len(calls) > 2 else ""
        words.append(f"calls {', '.join(calls[:2])}{more}")
    return Row(message.role, " ".join(words))


def _arguments(text: str) -> str:
    return abridge(MARKER.sub(_short_marker, text), 28)


def _short_marker(marker: Match[str]) -> str:
    return "" if marker[0][1] == "/" else f"[{marker[1].partition('.')[0]}]"


def _table(rows: list[Row]) -> list[Row]:
    """Long histories keep their ends, and the rows around the one that is pointed at."""
    if len(rows) <= MAX_ROWS:
        return rows or [Row("", "(no messages)")]
    pointed = [index for index, row in enumerate(rows) if row.note]
    around = {index + offset for index in pointed for offset in range(-3, 4)}
    wanted = {*range(6), *range(len(rows) - 8, len(rows)), *around} & set(range(len(rows)))
    shown, previous = [], -1
    for index in sorted(wanted):
        if index > previous + 1:
            shown.append(Row("", f"... {index - previous - 1} more messages"))
        shown.append(rows[index])
        previous = index
    return shown
