"""`ctxspec replay`."""

import sys
from pathlib import Path
from typing import Any

import click

from ctxspec.cases.claimed import claimed_plan, why_not_run
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.handshake import read_handshake
from ctxspec.catalog.spec import profile_spec
from ctxspec.cli.shared import options
from ctxspec.cli.shared.options import INPUT
from ctxspec.cli.shared.verdicts import EXIT_CODES, paint
from ctxspec.engine.results import Outcome, Result, Verdict, verdict_of
from ctxspec.engine.saved import SavedCase, load_case
from ctxspec.engine.tally import JudgedCase, run_and_judge
from ctxspec.model.plan import starts_process
from ctxspec.reporting.text import failure_text
from ctxspec.support.errors import UsageError
from ctxspec.support.escaping import one_line
from ctxspec.support.files import check_outputs
from ctxspec.transport.target import Target

PROCESS_TRIES = 5  # a fault that depends on the hash seed shows with only some pairs of seeds


@click.command("replay")
@click.argument("file", type=INPUT)
@click.argument("adapter", required=False)
@options.target
@options.requests
def command(file: Path, **arguments: Any) -> None:
    """Run the one case saved in FILE on ADAPTER.

    A Python adapter runs in this process, so breakpoints work, unless the case hung, exited or
    needs a new process. Exits with 1 if the case breaks a MUST.
    """
    log = arguments["requests"]
    target = options.take_target(arguments)
    check_outputs([log], [file, *target.named_files()])
    sys.exit(replay_case(file, target))


def replay_case(file: Path, target: Target) -> int:
    saved = load_case(file)
    with target.connect() if saved.isolate else target.connect_for_debugging() as connection:
        declared = _profile_for(saved, read_handshake(connection.hello()), target.name)
        _require_claim(declared, saved)
        for _ in range(PROCESS_TRIES if starts_process(saved.case.plan) else 1):
            judged = run_and_judge(connection, declared, saved.case)
            if failed := _failures(declared, judged):
                break
    for result in failed:
        click.echo(failure_text(result, str(target), paint) + "\n")
    if cause := judged.blocked.get(saved.rule.id):
        click.echo(f"{saved.rule.id} cannot be judged in this case, because {cause} fails first.")
    elif doubt := judged.undecided.get(saved.rule.id):
        click.echo(one_line(f"{saved.rule.id} cannot be judged in this case: {doubt}."))
        return EXIT_CODES[verdict_of(failed)] or EXIT_CODES[Verdict.INCOMPLETE]
    elif all(result.rule is not saved.rule for result in failed):
        click.echo(one_line(f"This case does not break {saved.rule.id} on {declared.adapter}."))
    return EXIT_CODES[verdict_of(failed)]


def _profile_for(
    saved: SavedCase, declared_profiles: list[DeclaredProfile], target: str
) -> DeclaredProfile:
    profile = saved.rule.profile
    suitable = [declared for declared in declared_profiles if declared.spec.name == profile]
    chosen = [declared for declared in suitable if declared.adapter == saved.adapter] or suitable
    if not chosen and profile_spec(profile).takes_recipe:
        raise UsageError(f"the case is for {profile}. Give --agent")
    if not chosen:
        raise UsageError(f"the case is for {profile}, and {target} has no adapter for that")
    if len(chosen) > 1:
        raise UsageError(f"{target} has several adapters for {profile}; add :ClassName")
    return chosen[0]


def _require_claim(declared: DeclaredProfile, saved: SavedCase) -> None:
    case = saved.case
    reason = None if declared.claims(saved.rule) else declared.why_not_applicable(saved.rule)
    if any(step.options for step in case.plan) and claimed_plan(declared, case.plan) != [
        *case.plan
    ]:
        reason = why_not_run(declared, case)
    if reason:
        raise UsageError(f"the case tests {saved.rule.id} in a way that is {reason}")


def _failures(declared: DeclaredProfile, judged: JudgedCase) -> list[Result]:
    """Every rule that the case breaks, the earliest first."""
    return [
        Result(
            declared,
            declared.spec.rules[rule],
            Outcome.FAILED,
            judged.failures[rule].violation.message,
            failure=judged.failures[rule],
        )
        for rule in sorted(judged.broken, key=lambda rule: judged.broken[rule].step)
    ]
