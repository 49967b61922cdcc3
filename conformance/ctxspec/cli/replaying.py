"""`ctxspec replay`."""

from pathlib import Path

import click

from ctxspec.claim import Claim, read_claims
from ctxspec.cli.verdicts import EXIT_CODES
from ctxspec.errors import UsageError
from ctxspec.judge import judge
from ctxspec.loading import load_adapters
from ctxspec.plan import starts_process
from ctxspec.play import play
from ctxspec.render.text import failure_text, printable
from ctxspec.results import Outcome, Result, verdict_of
from ctxspec.saved import SavedCase, load_case
from ctxspec.shrink import Failure
from ctxspec.transport.child import Child
from ctxspec.transport.connection import Connection
from ctxspec.transport.local import InProcess

PROCESS_TRIES = 5  # a fault that depends on the hash seed shows with only some pairs of seeds


def replay_case(file: Path, target: str, timeout: float) -> int:
    saved = load_case(file)
    connection = (
        Child(target, timeout) if saved.isolate else InProcess(lambda: load_adapters(target))
    )
    with connection:
        claim = _claim_for(saved, read_claims(connection.hello()), target)
        for _ in range(PROCESS_TRIES if starts_process(saved.case.plan) else 1):
            if failed := _replay(connection, claim, saved):
                break
    for result in failed:
        click.echo(failure_text(result, target) + "\n")
    if all(result.rule is not saved.rule for result in failed):
        click.echo(printable(f"This case does not break {saved.rule.id} on {claim.adapter}."))
    return EXIT_CODES[verdict_of(failed)]


def _claim_for(saved: SavedCase, claims: list[Claim], target: str) -> Claim:
    profile = saved.rule.profile
    suitable = [claim for claim in claims if claim.spec.name == profile]
    chosen = [claim for claim in suitable if claim.adapter == saved.adapter] or suitable
    if not chosen:
        raise UsageError(f"the case is for {profile}, and {target} has no adapter for that")
    if len(chosen) > 1:
        raise UsageError(f"{target} has several adapters for {profile}; add :ClassName")
    return chosen[0]


def _replay(connection: Connection, claim: Claim, saved: SavedCase) -> list[Result]:
    """Every rule that the case breaks, the saved one last."""
    trace = play(connection, claim, saved.case)
    judgement = judge(claim.spec, saved.case, trace)
    failed = [
        Result(
            claim,
            claim.spec.rules[rule_id],
            Outcome.FAILED,
            violation.message,
            failure=Failure(saved.case, trace, violation),
        )
        for rule_id, violation in judgement.violations.items()
    ]
    return sorted(failed, key=lambda result: result.rule is saved.rule)
