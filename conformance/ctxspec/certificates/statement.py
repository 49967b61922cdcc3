"""The in-toto statement: what a certificate claims."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version

from ctxspec.cases.versions import Version
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.handshake import handshake_entry, read_handshake
from ctxspec.engine.coverage import Coverage, coverage_in
from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Outcome, Result
from ctxspec.support.values import Record

FORMAT = 1
PASS, PARTIAL_PASS = "pass", "partial-pass"
STATEMENT, ENVELOPE = "statement.json", "envelope.json"
PLANS, SEEDED_PLANS, ANSWERS = "plans.jsonl", "seeded-plans.jsonl", "answers.jsonl"


def member_name(index: int, profile: str, part: str) -> str:
    """By number, since several adapters may serve one profile."""
    return f"{index + 1}-{profile}/{part}"


def build_statement(
    finished: FinishedRun,
    subjects: list[Record],
    distributions: list[Record],
    spec: Version,
    seed: int | None,
    members: Mapping[str, str],
) -> Record:
    hello, runs = finished.hello, finished.runs
    return {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": subjects,
        "predicateType": f"urn:ctxspec:certificate:{FORMAT}",
        "predicate": {
            "format": FORMAT,
            "verdict": verdict_for(finished.coverage),
            **finished.coverage.to_json(),
            "implementation": {"name": hello["name"], "version": hello["version"]},
            "distributions": distributions,
            "spec": {"version": spec.number, "digest": spec.digest},
            "kit": version("ctxspec"),
            "seed": seed,
            "offers": sorted(runs[0].declared.offers),
            "profiles": [profile_entry(run, finished.results_of(run)) for run in runs],
            "members": dict(members),
        },
    }


def profile_entry(run: ProfileRun, results: Sequence[Result]) -> Record:
    rules = [result for result in results if not result.scenario]
    return {
        **handshake_entry(run.declared),
        "narrowed": run.declared.changed_settings,
        **coverage_in(run.declared, results).to_json(),
        "cases": run.generated,
        "attested": [result.id for result in rules if result.outcome is Outcome.ATTESTED],
        "outcomes": {result.id: result.outcome.value for result in rules},
    }


def verdict_for(coverage: Coverage) -> str:
    """A policy that asks for "pass" must not accept a partial claim by accident."""
    return PARTIAL_PASS if coverage.is_partial else PASS


def declared_in(predicate: Record) -> list[DeclaredProfile]:
    offers = dict.fromkeys(predicate["offers"], True)
    return read_handshake(offers | {"name": "", "profiles": predicate["profiles"]})
