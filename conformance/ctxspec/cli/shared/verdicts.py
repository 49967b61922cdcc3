"""How the command line shows a verdict: exit codes and colours."""

import os

import click

from ctxspec.engine.results import Verdict

EXIT_CODES = {Verdict.PASS: 0, Verdict.FAIL: 1, Verdict.INCOMPLETE: 3}

_COLOURS = {
    **dict.fromkeys(["fail", "failed", "mark"], "red"),
    **dict.fromkeys(["incomplete", "warning", "warned", "not exercised", "partial"], "yellow"),
    **dict.fromkeys(["pass", "passed"], "green"),
    **dict.fromkeys(["known", "not judged", "not applicable", "attested"], "cyan"),
}
_BOLD = {*Verdict, "partial", "failed", "warning", "heading"}


def paint(text: str, kind: str) -> str:
    """`click.echo` takes the colours out again unless it writes to a terminal."""
    if os.environ.get("NO_COLOR") or not kind:
        return text
    return click.style(
        text, _COLOURS.get(kind), bold=kind in _BOLD or None, dim=kind == "quiet" or None
    )


def paint_verdict(line: str, verdict: Verdict, is_partial: bool = False) -> str:
    """A partial pass does not get the colour of a full one."""
    return paint(line, "partial" if is_partial and verdict is Verdict.PASS else verdict)
