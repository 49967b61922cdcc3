"""`window.deterministic`: compares a repeated fit with the first fit of the same input."""

from collections.abc import Iterator

from ctxspec.dialects import DIALECTS
from ctxspec.dialects.dialect import Dialect
from ctxspec.model.trace import PASSED, Event, Finding, Trace, Violation
from ctxspec.support.values import first_difference


def compare_repeated_fits(trace: Trace) -> Iterator[Finding]:
    calls = [(step, event) for step, event in trace.answered() if event.op == "fit"]
    dialect = DIALECTS[trace.settings["dialect"]]
    for position, (step, event) in enumerate(calls):
        first = next((other for _, other in calls[:position] if other.args == event.args), None)
        if first is None:
            continue
        if difference := _difference(first, event, dialect):
            yield Violation(step, f"fit gave two different answers to the same input: {difference}")
        else:
            yield PASSED


def _difference(first: Event, repeat: Event, dialect: Dialect) -> str | None:
    if first.result == repeat.result:
        return None
    if first.refused is not None or repeat.refused is not None:
        return "one call was refused, and the other was not"
    before, after = _compared_fields(first, dialect), _compared_fields(repeat, dialect)
    for number, (old, new) in enumerate(zip(before, after, strict=False), 1):
        if old != new:
            return f"in message {number}, {first_difference(str(old), str(new))}"
    return None if before == after else f"{len(before)} messages became {len(after)}"


def _compared_fields(event: Event, dialect: Dialect) -> list[tuple[object, ...]]:
    """Leaves out the fields that an implementation adds, because an id or a time may differ."""
    messages = dialect.read(event.result).messages
    return [(message.role, message.text, message.calls, message.answers) for message in messages]
