"""The spans in SQLite. What a turn asks of them takes no longer as they grow in number."""

import json
from collections.abc import Iterable
from dataclasses import replace

from ctxspec_reference.checking import check_count
from ctxspec_reference.database import Database
from ctxspec_reference.errors import InvalidInput
from ctxspec_reference.span import Durability, Role, Span, ToolCall
from ctxspec_reference.terms import terms_of

# Who holds a pin.
USER, OBJECTIVE, REQUEST, PROJECT = "user", "objective", "request", "project"

TABLES = [
    """CREATE TABLE IF NOT EXISTS spans (
        id INTEGER PRIMARY KEY,
        role TEXT NOT NULL,
        address TEXT NOT NULL,
        durability TEXT NOT NULL,
        withheld TEXT,
        tool TEXT,
        arguments TEXT,
        follows INTEGER,
        text TEXT NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS spans_by_address ON spans (address)",
    """CREATE INDEX IF NOT EXISTS instructions ON spans (id)
        WHERE role = 'system' AND withheld IS NULL""",
    """CREATE INDEX IF NOT EXISTS lasting_spans ON spans (durability, id)
        WHERE durability != 'turn' AND withheld IS NULL""",
    """CREATE TABLE IF NOT EXISTS pins (
        holder TEXT NOT NULL,
        span INTEGER NOT NULL REFERENCES spans,
        PRIMARY KEY (holder, span)
    ) WITHOUT ROWID""",
    """CREATE VIRTUAL TABLE IF NOT EXISTS span_terms
        USING fts5(terms, content = '', tokenize = ascii, detail = none)""",
]
_COLUMNS = "id, role, text, address, durability, withheld, tool, arguments, follows"
_ROLES = {it.value: it for it in Role}
_DURABILITIES = {it.value: it for it in Durability}


class SpanTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def insert(self, span: Span) -> Span:
        """Store it under the next id, whichever it has."""
        called = (span.call.name, span.call.arguments) if span.call else ()
        terms = " ".join(terms_of(" ".join([span.text, *called])))
        row = (span.role, span.address, span.durability, *(called or (None, None)), span.follows)
        with self._database.transaction() as connection:
            sql = "INSERT INTO spans VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?, ?)"
            number = connection.execute(sql, (*row, span.text)).lastrowid or 0
            sql = "INSERT INTO span_terms (rowid, terms) VALUES (?, ?)"
            connection.execute(sql, (number, terms))
        return replace(span, id=number)

    def withhold(self, span: int, how: str) -> None:
        self._database.query("UPDATE spans SET withheld = ? WHERE id = ?", how, self.get(span).id)

    def hold(self, holder: str, span: int) -> None:
        self._database.query("INSERT OR IGNORE INTO pins VALUES (?, ?)", holder, self.get(span).id)

    def release(self, holder: str, span: int) -> None:
        sql = "DELETE FROM pins WHERE holder = ? AND span = ?"
        self._database.query(sql, holder, self.get(span).id)

    def hold_only(self, holder: str, span: int) -> None:
        self._database.query("DELETE FROM pins WHERE holder = ?", holder)
        self.hold(holder, span)

    def pins(self) -> list[tuple[str, int]]:
        return self._database.query("SELECT holder, span FROM pins")

    def held_by(self, holder: str) -> list[Span]:
        return self._select("JOIN pins ON span = id WHERE holder = ? ORDER BY span", holder)

    def last_id(self) -> int:
        """No span is ever deleted, so this is also their number."""
        [(last,)] = self._database.query("SELECT max(id) FROM spans")
        return last or 0

    def get(self, span: int, field: str = "span") -> Span:
        check_count(field, span)
        if not (found := self._select("WHERE id = ?", span)):
            raise InvalidInput(field, f"there is no span {span}")
        return found[0]

    def many(self, ids: Iterable[int]) -> list[Span]:
        clauses = "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
        return self._select(clauses, json.dumps(wanted)) if (wanted := list(ids)) else []

    def at(self, address: str) -> Span | None:
        """Of the spans with that text, the latest that is not withheld."""
        clauses = "WHERE address = ? AND withheld IS NULL ORDER BY id DESC LIMIT 1"
        return next(iter(self._select(clauses, address)), None)

    def after(self, span: int, limit: int = -1) -> list[Span]:
        return self._select("WHERE id > ? ORDER BY id LIMIT ?", span, limit)

    def instructions(self, limit: int = -1) -> list[Span]:
        return self._select("WHERE role = 'system' AND withheld IS NULL ORDER BY id LIMIT ?", limit)

    def latest(self, limit: int, first: int) -> list[Span]:
        clauses = "WHERE id >= ? AND withheld IS NULL ORDER BY id DESC LIMIT ?"
        return self._select(clauses, first, limit)

    def lasting(self, limit: int) -> list[Span]:
        """The latest of each class that outlives a turn."""
        clauses = "WHERE durability != 'turn' AND withheld IS NULL AND durability = ?"
        return [
            span
            for durability in (Durability.DURABLE, Durability.BOUNDED, Durability.SESSION)
            for span in self._select(f"{clauses} ORDER BY id DESC LIMIT ?", durability, limit)
        ]

    def matching(self, terms: Iterable[str], limit: int) -> list[int]:
        """The latest with all the terms. Ranking by BM25 would read every match."""
        rows = self._database.query(
            "SELECT rowid FROM span_terms WHERE span_terms MATCH ? ORDER BY rowid DESC LIMIT ?",
            " ".join(f'"{term}"' for term in terms),
            limit,
        )
        return [span for (span,) in rows]

    def _select(self, clauses: str, *parameters: object) -> list[Span]:
        rows = self._database.query(f"SELECT {_COLUMNS} FROM spans {clauses}", *parameters)
        return [
            Span(
                span,
                _ROLES[role],
                text,
                address,
                _DURABILITIES[durability],
                withheld,
                ToolCall(tool, arguments) if tool else None,
                follows,
            )
            for span, role, text, address, durability, withheld, tool, arguments, follows in rows
        ]
