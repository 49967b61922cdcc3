"""Judging a certificate's cases again: on its recorded answers, or on a live adapter."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from ctxspec.cases.case_set import CaseSet
from ctxspec.cases.scenarios import Scenario
from ctxspec.cases.steps import read_plan
from ctxspec.cases.versions import case_count
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.spec import Level, Rule, find_rule
from ctxspec.certificates import InvalidCertificate, statement
from ctxspec.certificates.opening import Certificate
from ctxspec.certificates.recording import Recorded, case_begun_by
from ctxspec.engine.coverage import Coverage, combined, coverage_of
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Outcome, Result, Verdict
from ctxspec.model.plan import Case, Step
from ctxspec.model.progress import Progress
from ctxspec.support.errors import PlanError
from ctxspec.support.validation import schema
from ctxspec.support.values import Record, show
from ctxspec.transport.connection import Connection


@dataclass
class Findings:
    outcomes: list[dict[str, str]] = field(default_factory=list)
    """For each profile, as they are judged today."""
    notes: list[str] = field(default_factory=list)
    """On each outcome that a corrected check has changed."""


def judge_recorded(certificate: Certificate, progress: Progress) -> Findings:
    findings = Findings()
    for index, stated in enumerate(certificate.predicate["profiles"]):
        scenarios = _scenarios(certificate, index)
        # A correction can change which adapters a scenario applies to, in either direction.
        affected = {scenario.id for scenario in scenarios if _is_affected(certificate, scenario)}
        lines = certificate.lines(index, statement.ANSWERS) if affected else ()
        unrecorded = affected.difference(map(case_begun_by, lines))
        scenarios = [scenario for scenario in scenarios if scenario.id not in unrecorded]
        recorded = Recorded(certificate.lines(index, statement.ANSWERS), may_skip=affected)
        try:
            run, results = _judged(certificate, index, scenarios, recorded, progress)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            # What the kit saw for itself has no schema, so an edit may give it any shape.
            problem = f"{recorded.case_id} cannot be judged on them: {error!r}"
            raise InvalidCertificate(f"edited answers: {problem}") from None
        _require_pass(certificate, results, "edited verdict or answers", "on the recorded answers")
        recorded.end()
        findings.notes += _compare(certificate, stated, run, results)
        findings.outcomes.append({result.id: result.outcome.value for result in results})
    _check_coverage(certificate)
    return findings


def _check_coverage(certificate: Certificate) -> None:
    """The counts and the word "partial" must follow from the claim and the stated outcomes."""
    predicate = certificate.predicate
    if certificate.spec.number == 1:  # which had neither
        if any(declared.lacks for declared in certificate.declared_profiles):
            raise InvalidCertificate("edited statement: spec version 1 has no `lacks`")
        return
    entries = predicate["profiles"]
    parts = [
        _stated_coverage(declared, entry["outcomes"])
        for declared, entry in zip(certificate.declared_profiles, entries, strict=True)
    ]
    whole = combined(parts)
    expected = [*(part.to_json() for part in parts), whole.to_json()]
    expected[-1]["verdict"] = statement.verdict_for(whole)
    for stated, fields in zip([*entries, predicate], expected, strict=True):
        for key, value in fields.items():
            if stated.get(key) != value:
                problem = f"{key} is stated as {show(stated.get(key))}, and is {show(value)}"
                raise InvalidCertificate(f"edited verdict: {problem}")


def _stated_coverage(declared: DeclaredProfile, outcomes: Record) -> Coverage:
    """A later correction may change which rules apply, but not what the certificate had to say."""
    leaves_out = any(outcomes[rule.id] == Outcome.NOT_APPLICABLE for rule in declared.musts)
    return replace(coverage_of(declared, outcomes), is_partial=leaves_out or bool(declared.lacks))


def judge_live(certificate: Certificate, connection: Connection, progress: Progress) -> None:
    for index in range(len(certificate.declared_profiles)):
        scenarios = _scenarios(certificate, index)
        _, results = _judged(certificate, index, scenarios, connection, progress)
        _require_pass(certificate, results, "failed again", "in the new run")


def _scenarios(certificate: Certificate, index: int) -> list[Scenario]:
    profile = certificate.declared_profiles[index].spec.name
    count = certificate.spec.profiles[profile]["scenarios"]
    lines = islice(certificate.lines(index, statement.PLANS), count)
    return [Scenario(profile, _standard_case(line), ()) for line in lines]


def _is_affected(certificate: Certificate, scenario: Scenario) -> bool:
    rules = map(find_rule, scenario.case.rules)
    return any(_correction(certificate, rule, Outcome.NOT_APPLICABLE) for rule in rules)


def _correction(certificate: Certificate, rule: Rule, outcome: str) -> str:
    """The correction since the certificate was made that can give this outcome, or nothing."""
    has_warning = any(
        warning.startswith(f"{rule.profile}.")
        for entry in certificate.predicate["profiles"]
        for warning in warnings_in(entry)
    )
    # No MUST failed in a certificate, and the failure of a SHOULD affects no MUST.
    had_failure = has_warning and rule.level is Level.SHOULD
    return rule.upgrade_reason(certificate.spec.number, outcome, had_failure)


def _judged(
    certificate: Certificate,
    index: int,
    scenarios: list[Scenario],
    connection: Connection,
    progress: Progress,
) -> tuple[ProfileRun, list[Result]]:
    declared = certificate.declared_profiles[index]
    entry = certificate.spec.profiles[declared.spec.name]

    def generate() -> Iterator[Case]:
        lines = certificate.lines(index, statement.PLANS)
        yield from map(_standard_case, islice(lines, entry["scenarios"], None))
        yield from _seeded_cases(certificate, index)

    cases = CaseSet(scenarios, case_count(entry, certificate.predicate["seed"]), generate)
    run = ProfileRun(connection, declared, cases, shrinks=False, progress=progress)
    return run, [run.rule_result(rule) for rule in declared.spec.rules.values()]


def _standard_case(line: bytes) -> Case:
    """The digest of the plans matches the spec, so they need no validation."""
    data = json.loads(line)
    plan = [Step.from_json(step) for step in data["plan"]]
    return Case(data["id"], plan, data["salt"], tuple(data["rules"]))


def _seeded_cases(certificate: Certificate, index: int) -> Iterator[Case]:
    for line in certificate.lines(index, statement.SEEDED_PLANS):
        try:
            data = json.loads(line)
            if mismatch := schema("certificate", "case").mismatch(data):
                raise ValueError(mismatch)
            plan = read_plan(certificate.declared_profiles[index].spec, data["plan"])
        except (ValueError, RecursionError, PlanError) as error:
            raise InvalidCertificate(
                f"swapped cases: a seeded plan is not legal: {error}"
            ) from None
        yield Case(data["id"], plan, data["salt"])


def _require_pass(certificate: Certificate, results: list[Result], name: str, where: str) -> None:
    """`name` begins the refusal, unless a corrected check explains the failure."""

    def explain(result: Result) -> str:
        return _correction(certificate, result.rule, result.outcome)

    failed = [result for result in results if result.verdict is Verdict.FAIL]
    for result in sorted(failed, key=lambda result: bool(explain(result))):
        assert result.failure
        problem = f"{where}, {result.id} fails in {result.failure.case.id}: {result.message}"
        if correction := explain(result):
            raise InvalidCertificate(
                f"corrected check: {problem}. {correction} The certificate was made before that, "
                f"under version {certificate.spec.number}. Fix the fault, and certify again."
            )
        raise InvalidCertificate(f"{name}: {problem}")
    for result in results:
        if result.verdict is Verdict.INCOMPLETE and not explain(result):
            raise InvalidCertificate(
                f"{name}: {where}, {result.id} is not exercised: {result.message}"
            )


def _compare(
    certificate: Certificate, stated: Record, run: ProfileRun, results: list[Result]
) -> list[str]:
    """Refuses a statement that differs from the results, unless a correction explains that."""
    found, notes = statement.profile_entry(run, results), []
    for rule_id in stated["outcomes"] | found["outcomes"]:
        was, now = (entry["outcomes"].get(rule_id, "absent") for entry in (stated, found))
        if was == now:
            continue
        change = f"{rule_id} is stated as {was}, and is judged as {now}"
        if "absent" in (was, now) or not (why := _correction(certificate, find_rule(rule_id), now)):
            raise InvalidCertificate(f"edited verdict: {change}")
        notes.append(f"{change}. {why}")
    outcomes = stated["outcomes"]
    found["attested"] = [rule for rule in run.spec.rules if outcomes[rule] == Outcome.ATTESTED]
    for key in ("narrowed", "attested", "cases"):
        if stated[key] != found[key]:
            problem = f"is stated as {show(stated[key])}, and is {show(found[key])}"
            raise InvalidCertificate(f"edited statement: {key} of {run.spec.name} {problem}")
    return notes


def warnings_in(entry: Record) -> list[str]:
    return [rule for rule, outcome in entry["outcomes"].items() if outcome == Outcome.FAILED]
