"""The JSON report of a run."""

import shlex
from dataclasses import asdict
from importlib.metadata import version

from ctxspec.catalog.spec import SPEC_VERSION
from ctxspec.engine.finished_run import Comparison, FinishedRun
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Result
from ctxspec.engine.shrink import Failure
from ctxspec.profiles.loading import load_profile
from ctxspec.support.values import Record

FORMAT = 1


def build_report(finished: FinishedRun) -> Record:
    hello, runs, results = finished.hello, finished.runs, finished.results
    comparison = finished.comparison
    return {
        "format": FORMAT,
        "verdict": finished.verdict.value,
        **finished.coverage.to_json(),
        "cases": sum(run.generated for run in runs),
        "seed": finished.seed,
        "selection": finished.selection,
        "kit": version("ctxspec"),
        "spec": SPEC_VERSION,
        "seconds": round(finished.seconds, 2),
        "implementation": {"name": hello["name"], "version": hello["version"]},
        "target": shlex.split(finished.target),
        **({"baseline": _baseline(comparison)} if comparison else {}),
        "profiles": [_profile(finished, run) for run in runs],
        "rules": [_rule(result) for result in results if not result.scenario],
        "scenarios": [_scenario(result) for result in results if result.scenario],
    }


def _baseline(comparison: Comparison) -> Record:
    return {
        "file": comparison.file,
        "rules_only": comparison.rules_only,
        "changes": [asdict(change) for change in comparison.changes],
        "upgrades": [asdict(change) for change in comparison.upgrades],
    }


def _profile(finished: FinishedRun, run: ProfileRun) -> Record:
    return {
        "profile": run.spec.name,
        "adapter": run.declared.adapter,
        "settings": run.declared.settings,
        "narrowed": run.declared.changed_settings,
        "lacks": sorted(run.declared.lacks),
        "optional_calls": sorted(run.declared.optional_calls),
        **finished.coverage_of(run).to_json(),
        "failed": [result.id for result in finished.failures_of(run) if not result.scenario],
        "cases": run.generated,
        "cut_short": run.tally.cut_short,
        "explored": run.explored,
        "ended_early": run.tally.ended_early,
        "metrics": run.tally.metrics,
    }


def _rule(result: Result) -> Record:
    record: Record = {
        "id": result.id,
        "adapter": result.declared.adapter,
        "level": result.rule.level.value,
        "outcome": result.outcome.value,
        "exercised": result.exercised,
        "failures": len(result.failed_in),
        "message": result.message,
        **_blocker(result),
    }
    if result.known:
        record["known"] = result.known.reason
    if result.failure:
        record["counterexample"] = _counterexample(result.rule.profile, result.failure)
        if result.saved:
            record["counterexample"]["file"] = str(result.saved)
    return record


def _counterexample(profile: str, failure: Failure) -> Record:
    *before, last = failure.trace.events[: failure.violation.step + 1]
    supporting = load_profile(profile).supporting_calls
    events = [*(event for event in before if event.op not in supporting), last]
    return {
        "case": failure.case.id,
        "plan": [step.to_json() for step in failure.case.plan],
        "steps": [event.to_json() for event in events],
        "output": failure.trace.output,
    }


def _scenario(result: Result) -> Record:
    assert result.scenario
    return {
        "id": result.id,
        "adapter": result.declared.adapter,
        "rules": list(result.scenario.case.rules),
        "outcome": result.outcome.value,
        "message": result.message,
        **_blocker(result),
    }


def _blocker(result: Result) -> Record:
    return {"blocked_by": result.blocked_by.id} if result.blocked_by else {}
