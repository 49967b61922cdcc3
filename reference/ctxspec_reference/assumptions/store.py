"""Stores what a plan assumes, and blocks effects while an assumption is too uncertain."""

from dataclasses import dataclass
from enum import StrEnum

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.support.arguments import check_fraction, check_id, check_text, check_type
from ctxspec_reference.support.errors import InvalidInput, Unsafe

_TABLES = [
    """CREATE TABLE IF NOT EXISTS assumptions (
        key TEXT PRIMARY KEY,
        text TEXT NOT NULL,
        source TEXT NOT NULL,
        confidence REAL NOT NULL
    )"""
]


class Action(StrEnum):
    USE = "use"
    QUERY = "query"
    REFRESH = "refresh"


@dataclass(frozen=True)
class Thresholds:
    min_confidence: float = 0.65
    """Applies to the sources `user_stated` and `witnessed`."""
    min_inferred: float = 0.8

    def __post_init__(self) -> None:
        check_fraction("min_confidence", self.min_confidence)
        check_fraction("min_inferred", self.min_inferred)

    def action(self, source: str, confidence: float) -> Action:
        match source:
            case "user_stated" | "witnessed" if confidence >= self.min_confidence:
                return Action.USE
            case "inferred" if confidence >= self.min_inferred:
                return Action.USE
            case "stale":
                return Action.REFRESH
        return Action.QUERY


@dataclass(frozen=True)
class Assumption:
    key: str
    text: str
    source: str
    confidence: float
    action: Action


@dataclass(frozen=True)
class AssumptionReport:
    assumptions: list[Assumption]

    @property
    def unsettled(self) -> tuple[str, ...]:
        return tuple(
            assumption.key for assumption in self.assumptions if assumption.action is not Action.USE
        )

    @property
    def effect_safe(self) -> bool:
        return not self.unsettled


class AssumptionStore(DatabaseBacked):
    def __init__(self, path: PathOrDatabase) -> None:
        super().__init__(path, _TABLES)

    def assume(self, key: str, text: str, source: str, confidence: float) -> None:
        """Add or replace the assumption with this key. An unknown source makes it unusable."""
        check_id("key", key)
        check_text("text", text)
        check_text("source", source, may_be_blank=True)
        check_fraction("confidence", confidence)
        with self._database.transaction():
            existing = self._database.query("SELECT source FROM assumptions WHERE key = ?", key)
            if existing == [("user_stated",)] and source != "user_stated":
                raise InvalidInput(
                    "source", f"must be user_stated, because the user stated {key!r}"
                )
            sql = "INSERT OR REPLACE INTO assumptions VALUES (?, ?, ?, ?)"
            self._database.query(sql, key, text, source, confidence)

    def retract(self, key: str) -> None:
        check_id("key", key)
        self._database.query("DELETE FROM assumptions WHERE key = ?", key)

    def report(self, thresholds: Thresholds | None = None) -> AssumptionReport:
        thresholds = Thresholds() if thresholds is None else thresholds
        check_type("thresholds", thresholds, Thresholds)
        sql = "SELECT key, text, source, confidence FROM assumptions ORDER BY key"
        assumptions = [
            Assumption(key, text, source, confidence, thresholds.action(source, confidence))
            for key, text, source, confidence in self._database.query(sql)
        ]
        return AssumptionReport(assumptions)

    def require_safe(self, thresholds: Thresholds | None = None) -> None:
        """Raise `Unsafe` unless every assumption has the action `use`."""
        if keys := self.report(thresholds).unsettled:
            raise Unsafe(keys)
