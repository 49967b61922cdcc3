"""`ctxspec compare`."""

from pathlib import Path

import click

from ctxspec.cli.shared.options import INPUT, OUTPUT
from ctxspec.comparing import output
from ctxspec.comparing.table import tables_of
from ctxspec.reporting.json_report import FORMAT
from ctxspec.support.errors import UsageError
from ctxspec.support.files import check_outputs, write_whole
from ctxspec.support.stored import read_stored


@click.command("compare")
@click.argument("files", metavar="REPORT...", type=INPUT, nargs=-1, required=True)
@click.option("--profile", "profiles", multiple=True, metavar="NAME", help="Only this profile.")
@click.option("--markdown", type=OUTPUT, help="Write the tables as Markdown.")
@click.option("--html", type=OUTPUT, help="Write the tables as an HTML page.")
def command(
    files: tuple[Path, ...], profiles: tuple[str, ...], markdown: Path | None, html: Path | None
) -> None:
    """Make a table of implementations by rules, for each profile in the reports of `run --json`.

    Without --markdown or --html, it prints Markdown.
    """
    check_outputs([markdown, html], files)
    reports = [(str(file), read_stored(file, "report", FORMAT)) for file in files]
    for file, report in reports:
        if "lint" in report:
            raise UsageError(f"{file} is a report of `lint`. Give reports of `run` or `certify`")
    tables = tables_of(reports)
    found = [table.profile for table in tables]
    for name in set(profiles).difference(found):
        raise UsageError(f"no report has the profile {name!r}. They have: {', '.join(found)}")
    tables = [table for table in tables if not profiles or table.profile in profiles]
    if markdown:
        write_whole(markdown, output.markdown(tables).encode())
    if html:
        write_whole(html, output.html(tables).encode())
    if not (markdown or html):
        click.echo(output.markdown(tables), nl=False)
