"""One library put to the kit."""

from dataclasses import dataclass

from ctxspec.claim import Claim, read_claims
from ctxspec.results import Outcome, Result, Verdict, verdict_of
from ctxspec.runner import Options, ProfileRun
from ctxspec.transport.rpc import RpcConnection
from findings.subjects import Subject


@dataclass(frozen=True)
class Run:
    subject: Subject
    library: str
    """Its name and version."""
    claim: Claim
    cases: int
    verdict: Verdict
    results: dict[str, Result]
    """Of the rules that apply, by id."""

    @property
    def broken(self) -> list[str]:
        return [rule for rule, it in self.results.items() if it.outcome is Outcome.FAILED]


def run_subject(subject: Subject, connection: RpcConnection, cases: int | None = None) -> Run:
    """With `cases` it is a short run: only that many generated cases, and no shrinking."""
    hello = connection.hello()
    [claim] = read_claims(hello)
    run = ProfileRun(connection, claim, Options(cases=cases, shrinks=cases is None))
    if cases is not None:
        run.scenarios = []
    rules = [run.rule_result(rule) for rule in claim.spec.rules.values()]
    verdict = verdict_of([*rules, *map(run.scenario_result, run.scenarios)])
    results = {it.id: it for it in rules if it.outcome is not Outcome.NOT_APPLICABLE}
    return Run(
        subject, f"{hello['name']} {hello['version']}", claim, run.generated, verdict, results
    )
