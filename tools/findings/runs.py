"""One library put to the kit."""

from dataclasses import dataclass, replace

from ctxspec.cases.case_set import cases_for
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.handshake import read_handshake
from ctxspec.engine.coverage import Coverage, coverage_in
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Outcome, Result, Verdict, verdict_of
from ctxspec.transport.connection import LiveConnection
from findings.subjects import Subject


@dataclass(frozen=True)
class Run:
    subject: Subject
    library: str
    """Its name and version."""
    declared: DeclaredProfile
    cases: int
    verdict: Verdict
    results: dict[str, Result]
    """Of the rules that apply, by id."""

    @property
    def coverage(self) -> Coverage:
        return coverage_in(self.declared, self.results.values())

    @property
    def headline(self) -> str:
        return self.coverage.qualify(self.verdict)

    @property
    def broken(self) -> list[str]:
        return [rule for rule, result in self.results.items() if result.outcome is Outcome.FAILED]


def run_subject(subject: Subject, connection: LiveConnection, cases: int | None = None) -> Run:
    """With `cases` it is a short run: only that many generated cases, and no shrinking."""
    hello = connection.hello()
    [declared] = read_handshake(hello)
    case_set = cases_for(declared.spec, cases)
    if cases is not None:
        case_set = replace(case_set, scenarios=[])
    run = ProfileRun(connection, declared, case_set, shrinks=cases is None)
    rules = [run.rule_result(rule) for rule in declared.spec.rules.values()]
    verdict = verdict_of([*rules, *map(run.scenario_result, run.cases.scenarios)])
    results = {rule.id: rule for rule in rules if rule.outcome is not Outcome.NOT_APPLICABLE}
    return Run(
        subject, f"{hello['name']} {hello['version']}", declared, run.generated, verdict, results
    )
