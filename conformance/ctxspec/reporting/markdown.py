"""A run as Markdown, for a CI summary. An adapter's text is always inside code."""

import re
from collections.abc import Iterator

from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.results import Outcome, verdict_of
from ctxspec.reporting.failure import FailureView, view_of
from ctxspec.reporting.summary import (
    comparison_sections,
    conditions,
    counts_of,
    headline,
    measurements,
    status_of,
)
from ctxspec.reporting.text import failure_body
from ctxspec.support.escaping import one_line

MAX_DRAWN = 900_000  # bytes; GitHub drops a summary of more than 1 MiB


def markdown(finished: FinishedRun) -> str:
    return "\n\n".join(_blocks(finished)) + "\n"


def _blocks(finished: FinishedRun) -> Iterator[str]:
    name = f"{finished.hello['name']} {finished.hello['version']}".strip()
    yield f"## ctxspec: {headline(finished)}, {finished.coverage}"
    yield f"{code(name)}. {counts_of(finished.results)}."
    if limits := conditions(finished):
        yield f"**Conditions:** {'; '.join(map(code, limits))}"
    if comparison := finished.comparison:
        yield f"Compared with the baseline {code(comparison.file)}."
        for title, lines in comparison_sections(comparison):
            yield f"**{title}**"
            yield "\n".join(f"- {code(line)}" for line in lines)
    yield "\n".join(_table(finished))
    if not_passed := list(_rules_not_passed(finished)):
        yield "\n".join(not_passed)
    for run in (run for run in finished.runs if run.tally.metrics):
        yield f"{code(run.declared.label)}: {measurements(run)}."
    room = MAX_DRAWN
    for result in (result for result in finished.failures if not result.known):
        block = _failure(view_of(result, finished.target))
        if (room := room - len(block.encode())) < 0:
            yield "The other failures do not fit in this summary. `--html` shows them all."
            return
        yield block


def _table(finished: FinishedRun) -> Iterator[str]:
    yield "| Profile | Verdict | Covers | Cases | Outcomes |"
    yield "| --- | --- | --- | ---: | --- |"
    for run in finished.runs:
        results, coverage = finished.results_of(run), finished.coverage_of(run)
        cells = [
            code_in_table(run.declared.label),
            coverage.qualify(verdict_of(results)),
            str(coverage),
            str(run.generated),
            counts_of(results),
        ]
        yield f"| {' | '.join(cells)} |"


def _rules_not_passed(finished: FinishedRun) -> Iterator[str]:
    for run in finished.runs:
        untested = [
            result
            for result in finished.results_of(run)
            if not (result.scenario or result.failure or result.outcome is Outcome.PASSED)
        ]
        shown = set()
        for result in [*finished.failures_of(run), *untested]:
            if result.scenario and result.rule.id in shown:
                yield from [f"  - scenario {code(result.id)}"] * (not result.known)
                continue
            shown.add(result.id)
            line = f"- {status_of(result)}: {code(result.label)}"
            why = result.known.reason if result.known else "" if result.failure else result.message
            yield f"{line}, {code(why)}" if why else line


def _failure(failure: FailureView) -> str:
    body = failure_body(failure)
    fence = "``" + _backticks(body)
    heading = f"### {failure.status} {code(failure.label)} ({failure.level})"
    return f"{heading}\n\n{failure.statement}\n\n{fence}text\n{body}\n{fence}"


def code(text: str) -> str:
    text = one_line(text).strip() or "unnamed"
    fence, space = _backticks(text), " " * ("`" in text)
    return f"{fence}{space}{text}{space}{fence}"


def code_in_table(text: str) -> str:
    return code(text.replace("|", "\\x7c"))  # a bar ends the cell even inside code


def _backticks(text: str) -> str:
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
