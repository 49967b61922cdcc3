"""The parts of one failure that every kind of report shows."""

import shlex
from dataclasses import dataclass

from ctxspec.catalog.spec import Level
from ctxspec.engine.results import Result
from ctxspec.model.drawing import Drawing, Plot
from ctxspec.profiles.loading import load_profile
from ctxspec.reporting.wrapping import without_links

OUTPUT_LINES = 15


@dataclass(frozen=True)
class FailureView:
    status: str
    label: str
    level: str
    statement: str
    scenario: list[str]
    drawing: Drawing
    plot: Plot | None
    seen: list[str]
    printer: str
    printed: list[str]
    advice: str
    replay: str | None


def view_of(result: Result, target: str | None) -> FailureView:
    """`target` is the adapter as arguments for a shell, if the command line can name it."""
    failure, rule = result.failure, result.rule
    assert failure
    drawing = load_profile(rule.profile).draw(failure.trace, failure.violation)
    rows = (row for part in drawing if isinstance(part, list) for row in part)
    is_drawn = any(row.note == failure.violation.message for row in rows)
    return FailureView(
        status="KNOWN" if result.known else "FAILED" if rule.level is Level.MUST else "WARNING",
        label=result.label,
        level=rule.level,
        statement=without_links(rule.statement),
        scenario=[f"Rule: {rule.id}", *result.scenario.description] if result.scenario else [],
        drawing=drawing,
        plot=load_profile(rule.profile).plot(failure.trace),
        seen=_seen(result, is_drawn),
        printer="The agent" if result.declared.spec.takes_recipe else "The adapter",
        printed=failure.trace.output.splitlines()[-OUTPUT_LINES:],
        advice=without_links(f"{rule.why} {rule.mend}"),
        replay=_replay_line(result, target),
    )


def _seen(result: Result, is_drawn: bool) -> list[str]:
    assert result.failure
    lines = [] if is_drawn else [f"Seen: {result.message}"]
    if not result.scenario and (count := len(result.failed_in)):
        lines.append(f"The rule failed in {count} of the {result.exercised} cases that tested it.")
    if not result.failure.violation.is_self_contained:
        lines.append("State from an earlier case caused this failure, so a replay may pass.")
    if result.known and result.known.reason:
        lines.append(f"The baseline's reason: {result.known.reason}")
    return lines


def _replay_line(result: Result, target: str | None) -> str | None:
    if result.saved is None:
        return result.not_saved and f"The case was not saved: {result.not_saved}"
    return f"To reproduce: ctxspec replay {shlex.quote(str(result.saved))} {target or 'ADAPTER'}"
