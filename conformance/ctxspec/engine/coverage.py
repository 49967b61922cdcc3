"""How much of a profile a verdict covers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.engine.results import Outcome, Result
from ctxspec.support.values import Record


@dataclass(frozen=True)
class Coverage:
    total: int
    """The MUSTs of a full claim."""
    tested: int
    attested: int
    is_partial: bool
    """The adapter lacks something, or a setting switches a MUST off."""

    def __str__(self) -> str:
        attested = f", {self.attested} attested" if self.attested else ""
        return f"{self.tested} of {self.total} MUSTs tested{attested}"

    def qualify(self, verdict: str) -> str:
        return f"{verdict} (partial)" if self.is_partial else verdict

    def to_json(self) -> Record:
        musts = {"total": self.total, "tested": self.tested, "attested": self.attested}
        return {"partial": self.is_partial, "musts": musts}


def coverage_of(declared: DeclaredProfile, outcomes: Mapping[str, str]) -> Coverage:
    """`outcomes` is by rule id. It may leave out rules that were not selected."""
    found = [outcomes.get(rule.id) for rule in declared.musts]
    tested = found.count(Outcome.PASSED) + found.count(Outcome.FAILED)
    return Coverage(len(found), tested, found.count(Outcome.ATTESTED), declared.is_partial)


def coverage_in(declared: DeclaredProfile, results: Iterable[Result]) -> Coverage:
    own = (result for result in results if result.declared is declared and not result.scenario)
    return coverage_of(declared, {result.id: result.outcome for result in own})


def combined(parts: Iterable[Coverage]) -> Coverage:
    parts = list(parts)
    return Coverage(
        sum(part.total for part in parts),
        sum(part.tested for part in parts),
        sum(part.attested for part in parts),
        any(part.is_partial for part in parts),
    )
