"""The `reset` profile, tested on `Session`. A fault is an SQLite trigger that rejects an insert."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import OnSession, SpanIds
from ctxspec.support.values import Record

_TABLES = {"record": "resets", "trace": "traces"}


class ReferenceReset(OnSession, ctxspec.Reset):
    refusals = (library.InvalidInput, library.Overflow, library.StorageError)

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._ids = SpanIds(directory)
        self._limits: library.Limits | None = None

    def _open(self) -> library.Session:
        return library.Session(
            self._path, self._limits, count=self.measure, clock=lambda: self._now
        )

    def start(self, limits: dict[str, int | None], now: int) -> None:
        self._limits = library.Limits(**limits)
        self._at(now)

    def append(self, span: Record, fault: str | None, now: int) -> None:
        session = self._at(now)
        with self._failing(fault):
            stored = session.append(span["role"], span["text"], request=span["objective"])
        self._ids.add(span["id"], stored)

    def pin(self, span: str) -> None:
        self._session.pin(self._ids.numbers[span])

    def spend(self, axis: str, amount: int, now: int) -> None:
        self._at(now).budget.spend(axis, amount)

    def turn(self, fault: str | None, now: int) -> str | None:
        session = self._at(now)
        try:
            with self._failing(fault):
                session.turn()
        except library.Exhausted as stop:
            return stop.reason
        return None

    def context(self, now: int) -> Record:
        session = self._at(now)
        return {
            "trace": session.trace,
            "spans": [{"role": span.role, "text": span.text} for span in session.context()],
            "budget": {axis: account.left for axis, account in session.budget.status().items()},
        }

    def transactions(self) -> list[Record]:
        return self._session.transactions()

    @contextmanager
    def _failing(self, fault: str | None) -> Iterator[None]:
        if fault is None:
            yield
            return
        with closing(sqlite3.connect(self._path, isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(
                f"CREATE TRIGGER fault BEFORE INSERT ON {_TABLES[fault]}"
                " BEGIN SELECT RAISE(ABORT, 'the disk is full'); END"
            )
            try:
                yield
            finally:
                connection.execute("DROP TRIGGER fault")
