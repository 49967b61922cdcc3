"""A finished run, as every kind of report needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ctxspec.engine.coverage import Coverage, combined, coverage_in
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Result, Verdict, verdict_of
from ctxspec.support.values import Record


class ChangeKind(StrEnum):
    NEW_RULE = "newly-failing-rule"
    NEW_CASE = "newly-failing-case"
    NOT_EXERCISED = "newly-not-exercised"
    PASSES = "now-passes"
    STALE = "matches-nothing"
    SMALLER_CLAIM = "smaller-claim"


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    id: str
    message: str

    def __str__(self) -> str:
        return f"{self.kind.replace('-', ' ')}: {self.id}: {self.message}"


@dataclass(frozen=True)
class Comparison:
    """How a run differs from a baseline."""

    file: str
    changes: list[Change]
    rules_only: list[str]
    """The profiles whose cases differ from the baseline's."""
    notes: list[str]
    upgrades: list[Change]
    """What a newer spec changed. The implementation is not to blame, so these fail nothing."""
    rewrite: str | None
    """The command that writes the baseline again, if the baseline is older than the kit."""

    @property
    def verdict(self) -> Verdict:
        kinds = {change.kind for change in self.changes}
        if not kinds:
            return Verdict.PASS
        return Verdict.INCOMPLETE if kinds == {ChangeKind.NOT_EXERCISED} else Verdict.FAIL


@dataclass(frozen=True)
class FinishedRun:
    hello: Record
    all_runs: Sequence[ProfileRun]
    results: list[Result]
    target: str
    seconds: float
    seed: int = 0
    selection: str | None = None
    comparison: Comparison | None = None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.results)

    @property
    def runs(self) -> list[ProfileRun]:
        """The runs that have at least one result."""
        return [run for run in self.all_runs if self.results_of(run)]

    def results_of(self, run: ProfileRun) -> list[Result]:
        return [result for result in self.results if result.declared is run.declared]

    def coverage_of(self, run: ProfileRun) -> Coverage:
        return coverage_in(run.declared, self.results)

    @property
    def coverage(self) -> Coverage:
        return combined(map(self.coverage_of, self.runs))

    @property
    def failures(self) -> list[Result]:
        """The failed results to show in full: MUSTs first, causes before their consequences."""
        drawn = {result.label for result in self.results if not result.scenario}
        failed = [
            result
            for run in self.runs
            for result in self.failures_of(run)
            # A standard scenario adds nothing to its rule's smaller counterexample.
            if not (
                result.scenario
                and result.scenario.is_standard
                and result.rule.id + result.declared.suffix in drawn
            )
        ]
        return sorted(
            failed, key=lambda result: (bool(result.known), result.verdict is not Verdict.FAIL)
        )

    def failures_of(self, run: ProfileRun) -> list[Result]:
        """Each failed rule and then its scenarios, with the likeliest cause first."""
        order = [rule.id for rule in run.failed_rules()]
        failed = [result for result in self.results_of(run) if result.failure]
        return sorted(
            failed, key=lambda result: (order.index(result.rule.id), bool(result.scenario))
        )
