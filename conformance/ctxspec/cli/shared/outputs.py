"""Where a finished run goes: the terminal, and the files that were asked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import click

from ctxspec.cli.shared.verdicts import paint, paint_verdict
from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.results import Verdict
from ctxspec.reporting.json_report import build_report
from ctxspec.reporting.summary import comparison_sections, summary, verdict_line
from ctxspec.reporting.text import failure_line, failure_text, not_exercised_text
from ctxspec.support.escaping import one_line
from ctxspec.support.files import check_outputs, write_json, write_whole
from ctxspec.transport.process import FLOOD, KEPT_OUTPUT, LOG_LESS


@dataclass(frozen=True)
class Outputs:
    json: Path | None
    junit: Path | None
    markdown: Path | None
    html: Path | None

    def check(self, *also: Path | None, reads: Iterable[Path | None] = ()) -> None:
        check_outputs([self.json, self.junit, self.markdown, self.html, *also], reads)

    def write(self, finished: FinishedRun) -> None:
        """pytest has written the JUnit file already."""
        if self.json:
            write_json(self.json, build_report(finished))
        if self.markdown:
            from ctxspec.reporting.markdown import markdown

            write_whole(self.markdown, markdown(finished).encode())
        if self.html:
            from ctxspec.reporting.html import html

            write_whole(self.html, html(finished).encode())


def show_run(finished: FinishedRun, is_quiet: bool, remarks: Iterable[str] = ()) -> None:
    failures = [result for result in finished.failures if not result.known]
    if is_quiet:
        lines = [failure_line(result, paint) for result in failures]
        lines += [
            paint(one_line(not_exercised_text(result)), "not exercised")
            for result in finished.results
            if result.verdict is Verdict.INCOMPLETE and not (result.known or result.blocked_by)
        ]
    else:
        lines = [failure_text(result, finished.target, paint) + "\n" for result in failures]
        lines += summary(finished, paint)
    gap = [] if is_quiet else [""]
    for remark in remarks:
        lines += [remark, *gap]
    comparison = finished.comparison
    for title, items in comparison_sections(comparison) if comparison else ():
        lines += [paint(f"{title}:", "heading"), *(f"  {one_line(item)}" for item in items), *gap]
    verdict = (comparison or finished).verdict
    lines.append(paint_verdict(verdict_line(finished), verdict, finished.coverage.is_partial))
    click.echo("\n".join(lines))


def warn_about_noisy_adapter(printed: int) -> None:
    if printed > FLOOD:
        click.echo(
            f"ctxspec: the adapter wrote {printed >> 20} MiB to stderr, which slows the run. Only "
            f"the last {KEPT_OUTPUT} bytes of a failing case are shown. {LOG_LESS}.",
            err=True,
        )
