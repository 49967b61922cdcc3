"""`ctxspec run`."""

import gc
import os
import time
from dataclasses import dataclass
from pathlib import Path

import click

from ctxspec.catalog import profile_spec
from ctxspec.claim import Claim, read_claims
from ctxspec.cli.progress import Progress
from ctxspec.cli.session import Outcomes, run_session
from ctxspec.cli.verdicts import COLOURS, EXIT_CODES
from ctxspec.errors import UsageError
from ctxspec.files import write_json
from ctxspec.render.text import summary, verdict_line
from ctxspec.report import build_report
from ctxspec.results import Verdict, verdict_of
from ctxspec.runner import Options, ProfileRun
from ctxspec.scenario import user_scenarios
from ctxspec.suite import requirements
from ctxspec.transport.child import Child


@dataclass(frozen=True)
class Request:
    adapter: str
    profiles: tuple[str, ...]
    cases: int | None
    seed: int
    json_file: Path | None
    junit_file: Path | None
    scenario_folders: tuple[Path, ...]
    explore: float | None
    timeout: float
    selection: str | None
    exit_first: bool


def run_suite(request: Request) -> int:
    started = time.monotonic()
    # Cases make many small objects and few cycles, so frequent collections only cost time.
    gc.freeze()
    gc.set_threshold(20_000)
    wanted = [profile_spec(name).name for name in request.profiles]
    for path in filter(None, (request.json_file, request.junit_file)):
        _check_writable(path)
    scenarios = user_scenarios(request.scenario_folders)
    with Progress() as progress, Child(request.adapter, request.timeout) as connection:
        hello = connection.hello()
        claims = _chosen(read_claims(hello), wanted, request.adapter)
        explore = (request.explore or 0) / len(claims)
        options = Options(request.cases, request.seed, explore, scenarios, progress)
        runs = [ProfileRun(connection, claim, options) for claim in claims]
        tests = requirements(runs, lambda adapter: request.adapter)
        outcomes = run_session(tests, request.selection, request.exit_first, request.junit_file)
        # Whatever -k chose, cases that crashed did not test it.
        judged = [test for test, _ in outcomes]
        crashes = [it for it in tests if it.subject is it.run.answers and it.run.has_crashed]
        outcomes += [(test, test.evaluate()) for test in crashes if test not in judged]
    results = [result for _, result in outcomes]
    if request.json_file:
        seconds = time.monotonic() - started
        report = build_report(
            hello, runs, results, seed=request.seed, selection=request.selection, seconds=seconds
        )
        write_json(request.json_file, report)
    _show_failures(outcomes)
    for line in summary(runs, results):
        click.echo(line)
    if unused := sorted({it.profile for it in scenarios} - {run.spec.name for run in runs}):
        click.echo(f"Your scenarios for {', '.join(unused)} did not run: no such profile ran.\n")
    verdict = verdict_of(results)
    click.secho(verdict_line(runs, results, request.selection), fg=COLOURS[verdict], bold=True)
    return EXIT_CODES[verdict]


def _check_writable(path: Path) -> None:
    """Better now than after a long run."""
    nearest = next(it for it in (path, *path.absolute().parents) if os.path.exists(it))  # noqa: PTH110
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise UsageError(f"cannot write {path}: {nearest} is not a writable folder or file")


def _chosen(claims: list[Claim], wanted: list[str], adapter: str) -> list[Claim]:
    offered = list(dict.fromkeys(claim.spec.name for claim in claims))
    for name in wanted:
        if name not in offered:
            raise UsageError(f"{adapter} has no adapter for {name}, only for {', '.join(offered)}")
    return [claim for claim in claims if not wanted or claim.spec.name in wanted]


def _show_failures(outcomes: Outcomes) -> None:
    """Warnings first, so that the failures end up nearest to the prompt."""
    drawn = {(result.claim.adapter, result.id) for _, result in outcomes if not result.scenario}
    for requirement, result in sorted(outcomes, key=lambda it: it[1].verdict is Verdict.FAIL):
        if result.failure is None:
            continue
        # A standard scenario adds nothing to its rule's smaller counterexample.
        is_standard = result.scenario and result.scenario.is_standard
        if not (is_standard and (result.claim.adapter, result.rule.id) in drawn):
            click.echo(requirement.explain(result) + "\n")
