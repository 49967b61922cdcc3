"""Changes to checks, after which the same answers can get another outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ctxspec.catalog.registries import SPEC
from ctxspec.support.values import Record
from ctxspec.support.yaml_file import read_plain_yaml


@dataclass(frozen=True)
class Correction:
    version: int
    change: str
    outcomes: Sequence[str] | None = None
    """The outcomes that a rule can newly get. None means any."""
    only_after_failure: bool = False
    """Nothing changes for an implementation that failed no rule of the profile."""
    is_general: bool = False
    """It changes how cases add up for all rules, and no check."""

    def explains(self, outcome: str, had_failure: bool) -> bool:
        """Whether an unchanged implementation can get this outcome instead of its earlier one."""
        if self.only_after_failure and not had_failure:
            return False
        return self.outcomes is None or outcome in self.outcomes


def corrections_of(rule_id: str) -> list[Correction]:
    return [
        Correction(
            entry["version"],
            entry["change"],
            entry.get("outcomes"),
            entry.get("only_after_failure", False),
            is_general="rules" not in entry,
        )
        for entry in _entries()
        if rule_id in entry.get("rules", [rule_id])
    ]


@cache
def _entries() -> list[Record]:
    entries: list[Record] = read_plain_yaml(SPEC / "corrections.yaml")
    return entries
