"""A trace is the context between two resets. This stores each trace, and a record of each reset."""

import hashlib
import json
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.store.span import Span

RECORD_FORMAT = 1

_TABLES = [
    """CREATE TABLE IF NOT EXISTS traces (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        first_span INTEGER NOT NULL,
        seed TEXT NOT NULL
    )""",
    "CREATE TABLE IF NOT EXISTS resets (number INTEGER PRIMARY KEY, record TEXT NOT NULL)",
]


@dataclass(frozen=True)
class Trace:
    """The spans that a reset carried over (`seed`), and all spans from `first_span` on."""

    id: str
    first_span: int
    seed: tuple[int, ...]


@dataclass(frozen=True)
class Carryover:
    """What a reset carries into the next trace, and what it leaves out."""

    seed: list[Span]
    contributors: list[str]
    omitted: list[tuple[Span, str]]
    """Each span that was left out, with the reason code."""


def seed_digest(seed: Iterable[Span]) -> str:
    lines = "".join(f"{span.role} {span.address}\n" for span in seed)
    return hashlib.sha256(lines.encode()).hexdigest()


class TraceLog(DatabaseBacked):
    def __init__(self, path: PathOrDatabase) -> None:
        super().__init__(path, _TABLES)
        if not self._database.query("SELECT 1 FROM traces LIMIT 1"):
            self._database.query("INSERT OR IGNORE INTO traces VALUES (1, ?, 1, '[]')", _new_id())

    def current(self) -> Trace:
        sql = "SELECT id, first_span, seed FROM traces ORDER BY number DESC LIMIT 1"
        [(trace, first_span, seed)] = self._database.query(sql)
        return Trace(trace, first_span, tuple(json.loads(seed)))

    def begin(
        self,
        carryover: Carryover,
        first_span: int,
        reason: str | None,
        budget: Mapping[str, int | None],
    ) -> None:
        """Start the next trace, and store the record of the reset."""
        with self._database.transaction():
            record = {
                "format": RECORD_FORMAT,
                "old_trace": self.current().id,
                "new_trace": _new_id(),
                "reason": reason,
                "budget": dict(budget),
                "seed_digest": seed_digest(carryover.seed),
                "contributors": carryover.contributors,
                "omitted": [
                    {"role": span.role.value, "digest": span.address, "reason": why}
                    for span, why in carryover.omitted
                ],
            }
            seed = json.dumps([span.id for span in carryover.seed])
            sql = "INSERT INTO traces VALUES (NULL, ?, ?, ?)"
            self._database.query(sql, record["new_trace"], first_span, seed)
            self._database.query("INSERT INTO resets VALUES (NULL, ?)", json.dumps(record))

    def records(self, start: int) -> list[dict[str, Any]]:
        sql = "SELECT record FROM resets WHERE number > ? ORDER BY number"
        return [json.loads(record) for (record,) in self._database.query(sql, start)]


def _new_id() -> str:
    return uuid.uuid4().hex
