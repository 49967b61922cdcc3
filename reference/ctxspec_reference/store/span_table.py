"""The spans in SQLite. The queries of a turn do not get slower as the history grows."""

import json
from collections.abc import Iterable
from dataclasses import replace

from ctxspec_reference.store.database import Database
from ctxspec_reference.store.span import Durability, Role, Span, ToolCall
from ctxspec_reference.support.arguments import check_count
from ctxspec_reference.support.errors import InvalidInput
from ctxspec_reference.support.terms import terms_of

# The holders of pins. Each holder pins and unpins spans independently of the others.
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
_ROLES = {role.value: role for role in Role}
_DURABILITIES = {durability.value: durability for durability in Durability}


class SpanTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def insert(self, span: Span) -> Span:
        """Store the span under the next free id, and return it with that id."""
        call_fields = (span.call.name, span.call.arguments) if span.call else ()
        terms = " ".join(terms_of(" ".join([span.text, *call_fields])))
        row = (
            span.role,
            span.address,
            span.durability,
            *(call_fields or (None, None)),
            span.follows,
        )
        with self._database.transaction() as connection:
            sql = "INSERT INTO spans VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?, ?)"
            span_id = connection.execute(sql, (*row, span.text)).lastrowid or 0
            sql = "INSERT INTO span_terms (rowid, terms) VALUES (?, ?)"
            connection.execute(sql, (span_id, terms))
        return replace(span, id=span_id)

    def withhold(self, span_id: int, reason: str) -> None:
        self._database.query(
            "UPDATE spans SET withheld = ? WHERE id = ?", reason, self.get(span_id).id
        )

    def pin(self, holder: str, span_id: int) -> None:
        self._database.query(
            "INSERT OR IGNORE INTO pins VALUES (?, ?)", holder, self.get(span_id).id
        )

    def unpin(self, holder: str, span_id: int) -> None:
        sql = "DELETE FROM pins WHERE holder = ? AND span = ?"
        self._database.query(sql, holder, self.get(span_id).id)

    def pin_only(self, holder: str, span_id: int) -> None:
        """Pin this span, and remove the holder's other pins."""
        self._database.query("DELETE FROM pins WHERE holder = ?", holder)
        self.pin(holder, span_id)

    def pins(self) -> list[tuple[str, int]]:
        return self._database.query("SELECT holder, span FROM pins")

    def pinned_by(self, holder: str) -> list[Span]:
        return self._select("JOIN pins ON span = id WHERE holder = ? ORDER BY span", holder)

    def last_id(self) -> int:
        """No span is ever deleted, so this is also the number of spans."""
        [(last,)] = self._database.query("SELECT max(id) FROM spans")
        return last or 0

    def get(self, span_id: int, field: str = "span") -> Span:
        check_count(field, span_id)
        if not (found := self._select("WHERE id = ?", span_id)):
            raise InvalidInput(field, f"there is no span with the id {span_id}")
        return found[0]

    def get_many(self, ids: Iterable[int]) -> list[Span]:
        clauses = "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
        return self._select(clauses, json.dumps(wanted)) if (wanted := list(ids)) else []

    def by_address(self, address: str) -> Span | None:
        """Return the latest span with this address that is not withheld."""
        clauses = "WHERE address = ? AND withheld IS NULL ORDER BY id DESC LIMIT 1"
        return next(iter(self._select(clauses, address)), None)

    def after(self, span_id: int, limit: int = -1) -> list[Span]:
        return self._select("WHERE id > ? ORDER BY id LIMIT ?", span_id, limit)

    def instructions(self, limit: int = -1) -> list[Span]:
        return self._select("WHERE role = 'system' AND withheld IS NULL ORDER BY id LIMIT ?", limit)

    def latest(self, limit: int, first_id: int) -> list[Span]:
        clauses = "WHERE id >= ? AND withheld IS NULL ORDER BY id DESC LIMIT ?"
        return self._select(clauses, first_id, limit)

    def lasting(self, limit: int) -> list[Span]:
        """Return the latest `limit` spans of each durability class that outlives a turn."""
        clauses = "WHERE durability != 'turn' AND withheld IS NULL AND durability = ?"
        return [
            span
            for durability in (Durability.DURABLE, Durability.BOUNDED, Durability.SESSION)
            for span in self._select(f"{clauses} ORDER BY id DESC LIMIT ?", durability, limit)
        ]

    def matching(self, terms: Iterable[str], limit: int) -> list[int]:
        """Return the ids of the latest spans that have all the terms.

        They are not ranked, because BM25 would have to read every match.
        """
        rows = self._database.query(
            "SELECT rowid FROM span_terms WHERE span_terms MATCH ? ORDER BY rowid DESC LIMIT ?",
            " ".join(f'"{term}"' for term in terms),
            limit,
        )
        return [span_id for (span_id,) in rows]

    def _select(self, clauses: str, *parameters: object) -> list[Span]:
        rows = self._database.query(f"SELECT {_COLUMNS} FROM spans {clauses}", *parameters)
        return [
            Span(
                span_id,
                _ROLES[role],
                text,
                address,
                _DURABILITIES[durability],
                withheld,
                ToolCall(tool, args) if tool else None,
                follows,
            )
            for span_id, role, text, address, durability, withheld, tool, args, follows in rows
        ]
