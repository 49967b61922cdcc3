"""The user's objective, pinned so that a change to it cannot go unnoticed."""

import hashlib
import json
import uuid
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from ctxspec_reference.checking import check_text, check_type
from ctxspec_reference.database import Location, Stored
from ctxspec_reference.errors import Undecided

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
        """The pin with the digest that belongs to this id and text."""
        return cls(id, text, hashlib.sha256(json.dumps([id, text]).encode()).hexdigest())


_stored_pin = lru_cache(maxsize=8)(Pin.of)  # a session asks for it at every step


class ObjectiveStore(Stored):
    def __init__(self, path: Location) -> None:
        super().__init__(path, _TABLES)

    @property
    def pin(self) -> Pin | None:
        rows = self._database.query("SELECT id, text FROM objectives WHERE is_present")
        return _stored_pin(*rows[0]) if rows else None

    def offer(self, text: str) -> bool:
        """Pin it if there is no objective, and say whether that was so. This decides nothing."""
        pin = Pin.of(uuid.uuid4().hex, text)
        with self._database.transaction() as connection:
            sql = "INSERT OR IGNORE INTO objectives VALUES (?, ?, 1)"
            return connection.execute(sql, (pin.id, pin.text)).rowcount > 0

    def replace(self, text: str) -> None:
        """The user states another objective. It gets a new id."""
        with self._database.transaction():
            self.finish()
            self.offer(text)

    def finish(self) -> None:
        with self._database.transaction():
            self._database.query("UPDATE objectives SET is_present = 0 WHERE is_present")
            self.decide()

    def reconcile(self, carried: Pin | None) -> Reconciliation:
        """Compare a pin from a handoff with the present one, which this never changes."""
        if carried is not None:
            check_type("carried", carried, Pin)
        with self._database.transaction():
            outcome = self._compare(carried)
            if outcome not in (Reconciliation.ESTABLISHED, Reconciliation.PRESERVED):
                self.decide()
                self._database.query("INSERT INTO undecided VALUES (?)", outcome)
        return outcome

    def decide(self) -> None:
        """The host goes on with the present pin."""
        self._database.query("DELETE FROM undecided")

    def require_decided(self) -> None:
        if rows := self._database.query("SELECT outcome FROM undecided"):
            raise Undecided(*rows[0])

    def _compare(self, carried: Pin | None) -> Reconciliation:
        present = self.pin
        if carried and carried != Pin.of(carried.id, carried.text):
            return Reconciliation.QUERY_USER
        if carried == present:
            return Reconciliation.PRESERVED
        if carried and present:
            return Reconciliation.DRIFTED if carried.id == present.id else Reconciliation.DROPPED
        if not carried or self._database.query("SELECT 1 FROM objectives WHERE id = ?", carried.id):
            return Reconciliation.DROPPED  # it is gone, or it was finished here
        self._database.query("INSERT INTO objectives VALUES (?, ?, 1)", carried.id, carried.text)
        return Reconciliation.ESTABLISHED
