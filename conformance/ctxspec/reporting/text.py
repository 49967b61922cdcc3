"""One failure as text, for the terminal and for pytest."""

import re
import textwrap
from collections.abc import Callable
from typing import TypeAlias

from ctxspec.engine.results import Result
from ctxspec.model.drawing import as_text
from ctxspec.reporting.failure import FailureView, view_of
from ctxspec.reporting.wrapping import wrap
from ctxspec.support.escaping import one_line, printable
from ctxspec.support.values import abridge

# Gives a text the look of its kind: a status such as "failed", or "mark" or "quiet".
Paint: TypeAlias = Callable[[str, str], str]

_MARK = re.compile(r"(?<=  )<- .*$")


def plain(text: str, kind: str) -> str:
    return text


def failure_text(result: Result, target: str | None, paint: Paint = plain) -> str:
    failure = view_of(result, target)
    lead = f"{failure.status} {one_line(failure.label)}"
    heading = "\n".join(wrap(f"{lead} ({failure.level}): {failure.statement}", "", "    "))
    heading = heading.replace(lead, paint(lead, failure.status.lower()), 1)
    return heading + "\n\n" + textwrap.indent(failure_body(failure, paint), "  ")


def failure_line(result: Result, paint: Paint = plain) -> str:
    failure = view_of(result, None)
    lead = paint(f"{failure.status} {one_line(failure.label)}", failure.status.lower())
    first_line = result.message.partition("\n")[0]
    return f"{lead}: {one_line(abridge(first_line, 300))}"


def failure_body(failure: FailureView, paint: Paint = plain) -> str:
    printed = [paint(printable(f"| {line}"), "quiet") for line in failure.printed]
    drawing = map(one_line, as_text(failure.drawing))
    sections = [
        [printable(line) for line in failure.scenario],
        [_MARK.sub(lambda mark: paint(mark[0], "mark"), line) for line in drawing],
        [printable(line).replace("\n", "\n| ") for line in failure.seen],
        [f"{failure.printer} printed:", *printed] if printed else [],
        [
            *wrap(failure.advice, ""),
            *([paint(one_line(failure.replay), "quiet")] if failure.replay else []),
        ],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)


def not_exercised_text(result: Result) -> str:
    problem = "could not be judged" if result.blocked_by else "was never exercised"
    return f"{result.label} {problem}: {result.message}"
