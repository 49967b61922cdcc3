"""`ctxspec diff`."""

import shlex
import sys
from pathlib import Path

import click

from ctxspec.catalog.spec import adapter_profile_names
from ctxspec.cli.shared.options import INPUT
from ctxspec.cli.shared.verdicts import paint
from ctxspec.gating.diff import difference, verdict_in
from ctxspec.reporting.json_report import FORMAT
from ctxspec.support.errors import UsageError
from ctxspec.support.escaping import one_line
from ctxspec.support.stored import read_stored
from ctxspec.support.values import Record, abridge


@click.command("diff")
@click.argument("old", type=INPUT)
@click.argument("new", type=INPUT)
def command(old: Path, new: Path) -> None:
    """Compare two reports of `run --json`.

    Shows what broke, what was fixed and what is no longer tested. Exits with 1 on a regression.
    """
    sys.exit(diff_reports(old, new))


def diff_reports(old_file: Path, new_file: Path) -> int:
    old, new = (read_stored(path, "report", FORMAT) for path in (old_file, new_file))
    if "lint" in old or "lint" in new:
        raise UsageError("diff compares reports of `run` or `certify`, not of `lint`")
    found = difference(old, new)
    sections = {
        "Notes": found.notes,
        "Changed by the upgrade of ctxspec, and not counted": found.upgraded,
        "To compare like with like, run this on the old release": _rewrite(old_file, old, new),
        "Fixed": found.fixed,
        "No longer tested": found.untested,
        "Broke": found.broke,
    }
    for title, lines in sections.items():
        if lines:
            shown = (one_line(abridge(line, 500)) for line in lines)
            click.echo("\n  ".join([paint(title, "heading"), *shown]) + "\n")
    line = (
        f"{'REGRESSION' if found.regressions else 'NO REGRESSION'}: {len(found.broke)} broke, "
        f"{len(found.untested)} no longer tested, {len(found.fixed)} fixed. "
        f"Before: {verdict_in(old)}. Now: {verdict_in(new)}"
    )
    click.echo(paint(line, "fail" if found.regressions else "pass"))
    return int(found.regressions > 0)


def _rewrite(old_file: Path, old: Record, new: Record) -> list[str]:
    if old["spec"] >= new["spec"]:
        return []
    names = dict.fromkeys(profile["profile"] for profile in old["profiles"])
    words = ["ctxspec", "run", *(old.get("target") or new.get("target") or ["ADAPTER"])]
    if len(names) < len(adapter_profile_names()):
        words += [word for name in names for word in ("--profile", name)]
    words += ["--seed", str(old["seed"])] if old["seed"] else []
    return [shlex.join([*words, "--json", str(old_file)])]
