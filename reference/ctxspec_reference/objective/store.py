"""The user's objective, pinned so that a change to it cannot go unnoticed."""

import hashlib
import json
import uuid
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.support.arguments import check_text, check_type
from ctxspec_reference.support.errors import Undecided

_TABLES = [
    """CREATE TABLE IF NOT EXISTS objectives (
        id TEXT PRIMARY KEY,
        text TEXT NOT NULL,
        is_present INTEGER NOT NULL
    )""",
    "CREATE UNIQUE INDEX IF NOT EXISTS one_objective ON objectives (is_present) WHERE is_present",
    "CREATE TABLE IF NOT EXISTS undecided (outcome TEXT NOT NULL)",
]


class Reconciliation(StrEnum):
    ESTABLISHED = "established"
    PRESERVED = "preserved"
    DRIFTED = "drifted"
    DROPPED = "dropped"
    QUERY_USER = "query_user"


@dataclass(frozen=True)
class Pin:
    id: str
    text: str
    digest: str

    def __post_init__(self) -> None:
        for field in ("id", "text", "digest"):
            check_text(field, getattr(self, field), may_be_blank=field == "digest")

    @classmethod
    def of(cls, id: str, text: str) -> "Pin":
        """Make a pin, and compute its digest from the id and the text."""
        return cls(id, text, hashlib.sha256(json.dumps([id, text]).encode()).hexdigest())


_stored_pin = lru_cache(maxsize=8)(Pin.of)  # A session reads the pin at every step.


class ObjectiveStore(DatabaseBacked):
    def __init__(self, path: PathOrDatabase) -> None:
        super().__init__(path, _TABLES)

    @property
    def pin(self) -> Pin | None:
        rows = self._database.query("SELECT id, text FROM objectives WHERE is_present")
        return _stored_pin(*rows[0]) if rows else None

    def offer(self, text: str) -> bool:
        """Pin the text if there is no objective yet, and return whether it was pinned.

        Unlike `replace`, this does not count as the host's decision after `reconcile`.
        """
        pin = Pin.of(uuid.uuid4().hex, text)
        with self._database.transaction() as connection:
            sql = "INSERT OR IGNORE INTO objectives VALUES (?, ?, 1)"
            return connection.execute(sql, (pin.id, pin.text)).rowcount > 0

    def replace(self, text: str) -> None:
        """Pin a new objective that the user has stated. It gets a new id."""
        with self._database.transaction():
            self.finish()
            self.offer(text)

    def finish(self) -> None:
        with self._database.transaction():
            self._database.query("UPDATE objectives SET is_present = 0 WHERE is_present")
            self.decide()

    def reconcile(self, carried: Pin | None) -> Reconciliation:
        """Compare a pin from a handoff with the current pin. An existing pin is never changed."""
        if carried is not None:
            check_type("carried", carried, Pin)
        with self._database.transaction():
            outcome = self._compare(carried)
            if outcome not in (Reconciliation.ESTABLISHED, Reconciliation.PRESERVED):
                self.decide()
                self._database.query("INSERT INTO undecided VALUES (?)", outcome)
        return outcome

    def decide(self) -> None:
        """Record the host's decision to continue with the current pin."""
        self._database.query("DELETE FROM undecided")

    def require_decided(self) -> None:
        if rows := self._database.query("SELECT outcome FROM undecided"):
            raise Undecided(*rows[0])

    def _compare(self, carried: Pin | None) -> Reconciliation:
        current = self.pin
        if carried and carried != Pin.of(carried.id, carried.text):
            return Reconciliation.QUERY_USER
        if carried == current:
            return Reconciliation.PRESERVED
        if carried and current:
            return Reconciliation.DRIFTED if carried.id == current.id else Reconciliation.DROPPED
        if not carried or self._database.query("SELECT 1 FROM objectives WHERE id = ?", carried.id):
            return Reconciliation.DROPPED  # The handoff lost the pin, or it was finished here.
        self._database.query("INSERT INTO objectives VALUES (?, ?, 1)", carried.id, carried.text)
        return Reconciliation.ESTABLISHED
