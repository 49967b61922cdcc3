"""`ctxspec run`."""

import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from ctxspec.cases.case_set import cases_for
from ctxspec.cases.scenarios import user_scenarios
from ctxspec.catalog.handshake import select_profiles
from ctxspec.catalog.spec import profile_spec
from ctxspec.cli.shared import options
from ctxspec.cli.shared.options import INPUT, OUTPUT
from ctxspec.cli.shared.outputs import Outputs, show_run, warn_about_noisy_adapter
from ctxspec.cli.shared.progress import Progress
from ctxspec.cli.shared.verdicts import EXIT_CODES
from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.gating.baseline import Baseline, load_baseline, rewrite_command, save_baseline, updated
from ctxspec.gating.gate import Gate, is_covered
from ctxspec.suite.parallel import Workers
from ctxspec.suite.requirements import requirements
from ctxspec.suite.session import Session
from ctxspec.support.errors import UsageError
from ctxspec.support.escaping import one_line
from ctxspec.transport.child import ProcessConnection
from ctxspec.transport.target import Target


@dataclass(frozen=True)
class RunArguments:
    target: Target
    outputs: Outputs
    request_log: Path | None
    profiles: tuple[str, ...]
    cases: int | None
    seed: int
    scenario_folders: tuple[Path, ...]
    explore: float | None
    selection: str | None
    exit_first: bool
    is_quiet: bool
    workers: int | None
    baseline: Path | None
    write_baseline: Path | None


@click.command("run")
@click.argument("adapter", required=False)
@options.target
@options.profiles
@click.option("--cases", type=click.IntRange(0), metavar="N", help="Generated cases per profile.")
@click.option("--seed", type=int, default=0, metavar="N", help="Generate different cases.")
@options.outputs
@options.requests
@click.option(
    "--baseline",
    type=INPUT,
    metavar="FILE",
    help="Accept the failures in this file, and exit with 0 if nothing changed.",
)
@click.option("--write-baseline", type=OUTPUT, help="Write today's failures to a baseline.")
@click.option(
    "--scenarios",
    "scenario_folders",
    type=INPUT,
    multiple=True,
    metavar="DIR",
    help="Add the scenarios of the YAML files in this folder.",
)
@click.option(
    "--explore",
    type=float,
    callback=options.seconds,
    metavar="SECONDS",
    help="After the generated cases, look for more failures with Hypothesis for this long.",
)
@click.option("-k", "selection", metavar="EXPRESSION", help="Only matching tests, as in pytest.")
@options.quiet
@click.option("-x", "exit_first", is_flag=True, help="Stop at the first failed MUST.")
@click.option(
    "-n",
    "workers",
    callback=options.workers,
    metavar="N",
    help="Spread the cases over N processes, or with auto over all cores. With --agent, run N "
    "cases at once (default: twice the cores, at most 8).",
)
def command(**arguments: Any) -> None:
    """Run the suite on ADAPTER.

    ADAPTER is file.py or package.module, either with an optional :ClassName, or a registered
    name: reference (the default), or a library's, such as langchain. To test a whole
    agent, give --agent instead.

    Exits with 0 for pass, 1 for fail, 2 for wrong usage and 3 for incomplete.
    """
    log = arguments["requests"]
    target, outputs = options.take_target(arguments), options.take_outputs(arguments)
    sys.exit(run_suite(RunArguments(target, outputs, log, **arguments)))


def run_suite(args: RunArguments) -> int:
    new_file = args.write_baseline
    is_update = new_file and args.baseline and new_file.resolve() == args.baseline.resolve()
    reads = [*args.target.named_files(), None if is_update else args.baseline]
    args.outputs.check(new_file, args.request_log, reads=reads)
    baseline = load_baseline(args.baseline) if args.baseline else None
    overwritten = _overwritten(args)
    finished, remarks = _run_profiles(args, baseline)
    args.outputs.write(finished)
    show_run(finished, args.is_quiet, remarks)
    if new_file:
        old = (baseline or Baseline()) | overwritten
        new = updated(old, finished, lambda name: is_covered(name, args.profiles))
        save_baseline(new_file, new)
        click.echo(one_line(f"Wrote the baseline {new_file}. Known rules: {len(new.known)}"))
    if finished.comparison:
        return EXIT_CODES[finished.comparison.verdict]
    return 0 if new_file else EXIT_CODES[finished.verdict]


def _overwritten(args: RunArguments) -> Baseline:
    """The baseline that `--write-baseline` replaces. The reasons in it must be kept."""
    path = args.write_baseline
    if path and (args.selection or args.exit_first or args.explore):
        raise UsageError("--write-baseline needs a whole, repeatable run: no -k, -x or --explore")
    if not (path and path.is_file() and path.stat().st_size):
        return Baseline()
    try:
        return load_baseline(path)
    except UsageError as error:
        raise UsageError(
            f"{error}\nFix or remove the file. --write-baseline did not change it"
        ) from None


def _run_profiles(args: RunArguments, baseline: Baseline | None) -> tuple[FinishedRun, list[str]]:
    started, target = time.monotonic(), args.target
    wanted = [profile_spec(name).name for name in args.profiles]
    scenarios = user_scenarios(args.scenario_folders)
    progress = Progress(is_quiet=args.is_quiet)
    with progress, target.connect() as connection, ExitStack() as stack:
        hello = connection.hello()
        profiles = select_profiles(hello, wanted, target.name)
        planned = [
            (declared, cases_for(declared.spec, args.cases, args.seed, scenarios))
            for declared in profiles
        ]
        gate = workers = None
        progress.expect(sum(cases.count for _, cases in planned))
        if baseline and args.baseline:
            rewrite = rewrite_command(
                args.baseline, str(target), wanted, args.cases, args.seed, args.scenario_folders
            )
            gate = Gate(str(args.baseline), baseline, planned, wanted, bool(args.explore), rewrite)
        if args.workers and args.workers > 1 and isinstance(connection, ProcessConnection):
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="ctxspec-")))
            workers = Workers(args.workers, folder, target, connection.env, args.seed)
        runs = [
            ProfileRun(
                connection,
                declared,
                cases,
                known=gate.known_failures(declared) if gate else None,
                explore_seconds=(args.explore or 0) / len(profiles),
                progress=progress,
                judged_elsewhere=workers.judged_cases(declared) if workers else None,
            )
            for declared, cases in planned
        ]
        tests = requirements(runs, lambda adapter: str(target))
        session = Session(tests, args.selection, args.exit_first, gate)
        if workers:
            workers.run_cases(session.needed_runs(), progress)
        results = session.run(args.outputs.junit)
    warn_about_noisy_adapter(connection.printed)
    finished = FinishedRun(
        hello,
        runs,
        results,
        str(target),
        time.monotonic() - started,
        args.seed,
        args.selection,
        gate.compare(results) if gate else None,
    )
    unused = ", ".join(
        sorted({scenario.profile for scenario in scenarios} - {run.spec.name for run in runs})
    )
    remarks = [f"Your scenarios for {unused} did not run: no such profile ran."] if unused else []
    return finished, remarks
