"""What a run found, rule by rule and scenario by scenario."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ctxspec.cases.scenarios import Scenario
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.spec import Level, Rule
from ctxspec.engine.shrink import Failure
from ctxspec.model.known_failure import KnownFailure


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_EXERCISED = "not-exercised"
    NOT_APPLICABLE = "not-applicable"
    ATTESTED = "attested"


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True)
class Result:
    declared: DeclaredProfile
    rule: Rule
    """For a scenario, the rule that it broke, or else the first that it names."""
    outcome: Outcome
    message: str = ""
    exercised: int = 0
    failed_in: Sequence[str] = ()
    """The ids of the cases that broke the rule."""
    known: KnownFailure | None = None
    """The baseline's entry, if the baseline accepts this result."""
    failure: Failure | None = None
    blocked_by: Rule | None = None
    """If it was not exercised: the rule whose failures kept it from being judged."""
    scenario: Scenario | None = None
    saved: Path | None = None
    not_saved: str | None = None

    @property
    def id(self) -> str:
        return self.scenario.id if self.scenario else self.rule.id

    @property
    def label(self) -> str:
        """The name of its test."""
        return self.id + self.declared.suffix

    @property
    def verdict(self) -> Verdict:
        """The best verdict that a run with this result can have."""
        if self.rule.level is Level.MUST:
            if self.outcome is Outcome.FAILED:
                return Verdict.FAIL
            if self.outcome is Outcome.NOT_EXERCISED and not self.scenario:
                return Verdict.INCOMPLETE
        return Verdict.PASS


def verdict_of(results: list[Result]) -> Verdict:
    verdicts = {result.verdict for result in results}
    return next(
        (verdict for verdict in (Verdict.FAIL, Verdict.INCOMPLETE) if verdict in verdicts),
        Verdict.PASS,
    )
