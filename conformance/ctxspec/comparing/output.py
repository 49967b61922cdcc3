"""The tables of a comparison as Markdown and as HTML."""

from collections.abc import Iterable, Iterator, Sequence

from ctxspec.comparing.table import Table
from ctxspec.reporting.html import render_page
from ctxspec.reporting.markdown import code, code_in_table
from ctxspec.support.values import abridge

_STANDS_OUT = ("failed", "fail")


def markdown(tables: Sequence[Table]) -> str:
    blocks = []
    for table in tables:
        blocks += [f"## {code(table.profile)}", markdown_table(table), "\n".join(_remarks(table))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def markdown_table(table: Table) -> str:
    columns = table.columns

    def row(head: str, cells: Iterable[str]) -> str:
        return f"| {' | '.join([head, *cells])} |"

    lines = [
        row("", (code_in_table(column.name) for column in columns)),
        row("---", ("---" for _ in columns)),
        row("Verdict", (_status(column.verdict) for column in columns)),
        row("Covers", (column.coverage for column in columns)),
    ]
    for rule in table.rules:
        head = f"{code_in_table(rule.id.partition('.')[2])} {rule.level}"
        lines.append(row(head, (_status(column.cell(rule.id).status) for column in columns)))
    for name in table.figures:
        lines.append(row(code_in_table(name), (each.figures.get(name, "") for each in columns)))
    return "\n".join(lines)


def _status(status: str) -> str:
    return f"**{status}**" if status.split()[0] in _STANDS_OUT else status


def _remarks(table: Table) -> Iterator[str]:
    for column in table.columns:
        conditions = f": {'; '.join(map(code, column.conditions))}" * bool(column.conditions)
        failures = [
            f"  - {cell.status} {code(rule_id)}: {code(abridge(cell.message, 300))}"
            for rule_id, cell in column.cells.items()
            if cell.status in ("failed", "warned")
        ]
        if conditions or failures:
            yield from [f"- {code(column.name)}{conditions}", *failures]


def html(tables: Sequence[Table]) -> str:
    return render_page("comparison.html.jinja", tables=tables)
