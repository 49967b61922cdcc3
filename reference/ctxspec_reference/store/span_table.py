"""The spans in SQLite. The queries of a turn do not get slower as the history grows."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ctxspec_reference.store.branches import MAIN, Branch
from ctxspec_reference.store.database import Database
from ctxspec_reference.store.search.index import TermIndex
from ctxspec_reference.store.sources import SOURCES_TABLE, Sources, runs_of
from ctxspec_reference.store.span import Durability, Origin, Role, Span, ToolCall
from ctxspec_reference.support.arguments import check_count
from ctxspec_reference.support.errors import InvalidInput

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
        text TEXT NOT NULL,
        origin TEXT NOT NULL DEFAULT 'appended',
        branch INTEGER NOT NULL DEFAULT 0,
        parent INTEGER,
        extra TEXT
    )""",
    "CREATE INDEX IF NOT EXISTS spans_by_address ON spans (address)",
    "CREATE INDEX IF NOT EXISTS spans_by_branch ON spans (branch, id)",
    "CREATE INDEX IF NOT EXISTS spans_by_parent ON spans (parent) WHERE parent IS NOT NULL",
    """CREATE INDEX IF NOT EXISTS instructions ON spans (id)
        WHERE role = 'system' AND withheld IS NULL""",
    """CREATE INDEX IF NOT EXISTS lasting_spans ON spans (durability, id)
        WHERE durability != 'turn' AND withheld IS NULL""",
    SOURCES_TABLE,
]
_COLUMNS = (
    "id, role, text, address, durability, withheld, tool, arguments, follows,"
    " origin, branch, parent, extra"
)
_ROLES = {role.value: role for role in Role}
_DURABILITIES = {durability.value: durability for durability in Durability}
_ORIGINS = {origin.value: origin for origin in Origin}


class SpanTable:
    def __init__(self, database: Database) -> None:
        database.create(TABLES)
        self.sources = Sources(database)
        self.index = TermIndex(database, "span")
        """The spans that a view may bring back: those that were appended to the main branch."""
        self._database = database

    def insert(self, span: Span, sources: Iterable[int] = ()) -> Span:
        """Store the span under the next free id, and return it with that id."""
        call = (span.call.name, span.call.arguments) if span.call else (None, None)
        row = (span.role, span.text, span.address, span.durability, *call, span.follows)
        links = (span.origin, span.branch, span.parent, span.extra)
        with self._database.transaction() as connection:
            sql = f"INSERT INTO spans ({_COLUMNS}) VALUES (NULL, ?, ?, ?, ?, NULL{', ?' * 7})"
            span = replace(span, id=connection.execute(sql, row + links).lastrowid or 0)
            self.sources.record(span.id, runs_of(sources))
            self.add_to_index(span)
        return span

    def add_to_index(self, span: Span) -> None:
        if text := _indexed_text(span):
            self.index.add(span.id, text)

    def withhold(self, span_id: int, reason: str) -> list[Span]:
        """Withhold the span and all that was made from it. Return those that were not withheld."""
        with self._database.transaction():
            span = self.get(span_id)
            # Nothing is made from instructions: no summariser gets them.
            ids = [span.id] if span.role is Role.SYSTEM else self.sources.with_derived(span.id)
            spans = [found for found in self.get_many(ids) if not found.withheld]
            for found in spans:
                if text := _indexed_text(found):
                    self.index.remove(found.id, text)
            for found_id in {span.id, *(found.id for found in spans)}:
                self._database.query("UPDATE spans SET withheld = ? WHERE id = ?", reason, found_id)
        return spans

    def set_durability(self, span_id: int, durability: Durability) -> None:
        self._database.query("UPDATE spans SET durability = ? WHERE id = ?", durability, span_id)

    def last_id(self) -> int:
        """No span is ever deleted, so this is also the number of spans."""
        [(last,)] = self._database.query("SELECT max(id) FROM spans")
        return last or 0

    def get(self, span_id: int, field: str = "span") -> Span:
        check_count(field, span_id)
        if not (found := self.select("WHERE id = ?", span_id)):
            raise InvalidInput(field, f"there is no span with the id {span_id}")
        return found[0]

    def get_many(self, ids: Iterable[int]) -> list[Span]:
        clauses = "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
        return self.select(clauses, json.dumps(wanted)) if (wanted := list(ids)) else []

    def ids_where(self, ids: Iterable[int], condition: str) -> set[int]:
        sql = f"SELECT id FROM spans WHERE id IN (SELECT value FROM json_each(?)) AND {condition}"
        return {span_id for (span_id,) in self._database.query(sql, json.dumps(list(ids)))}

    def with_address(self, address: str, limit: int = -1) -> list[Span]:
        """Return the spans with this address that are not withheld, newest first."""
        clauses = "WHERE address = ? AND withheld IS NULL ORDER BY id DESC LIMIT ?"
        return self.select(clauses, address, limit)

    def after(self, span_id: int, limit: int = -1) -> list[Span]:
        return self.select("WHERE id > ? ORDER BY id LIMIT ?", span_id, limit)

    def instructions(self, limit: int = -1) -> list[Span]:
        return self.select("WHERE role = 'system' AND withheld IS NULL ORDER BY id LIMIT ?", limit)

    def newest_first(
        self,
        branch: Branch,
        first_id: int = 0,
        where: str = "1",
        parameters: Sequence[object] = (),
        page: int = 64,
    ) -> Iterator[Span]:
        """Yield the branch's spans from `first_id` on, except summaries. They are read lazily."""
        clauses = (
            "INDEXED BY spans_by_branch WHERE branch = ? AND id BETWEEN ? AND ?"
            f" AND origin != 'summary' AND ({where}) ORDER BY id DESC LIMIT {page}"
        )
        for branch_id, last_id in branch.lineage:
            while spans := self.select(clauses, branch_id, first_id, last_id, *parameters):
                yield from spans
                if len(spans) < page:
                    break
                last_id = spans[-1].id - 1

    def lasting(self, limit: int) -> list[Span]:
        """Return the latest `limit` spans of each durability class that outlives a turn."""
        # With a parameter for the class, SQLite would plan the query again for each call.
        clauses = "WHERE durability != 'turn' AND withheld IS NULL AND durability = '{}'"
        return [
            span
            for durability in (Durability.DURABLE, Durability.BOUNDED, Durability.SESSION)
            for span in self.select(f"{clauses.format(durability)} ORDER BY id DESC LIMIT {limit}")
        ]

    def containing(self, text: str, branch: Branch) -> Iterator[Span]:
        """Yield the appended spans that have exactly this text in them, newest first."""
        # As bytes, since SQLite's functions on text stop at a NUL.
        in_text, in_call, in_field = (
            f"instr(CAST({column} AS BLOB), ?)" for column in ("text", "arguments", "value")
        )
        fields = "SELECT 1 FROM json_each(extra) WHERE type = 'text' AND key != 'tool_call_id'"
        places = [in_text, f"EXISTS ({fields} AND {in_field})", *[in_call] * 3]
        where = f"origin = 'appended' AND withheld IS NULL AND ({' OR '.join(places)})"
        escaped = (json.dumps(text, ensure_ascii=only_ascii)[1:-1] for only_ascii in (True, False))
        return self.newest_first(
            branch, 0, where, [form.encode() for form in (text, text, text, *escaped)]
        )

    def select(self, clauses: str, *parameters: object) -> list[Span]:
        rows = self._database.query(f"SELECT {_COLUMNS} FROM spans {clauses}", *parameters)
        return [
            Span(
                span_id,
                _ROLES[role],
                text,
                address,
                _DURABILITIES[durability],
                withheld,
                ToolCall(tool, arguments) if tool else None,
                follows,
                _ORIGINS[origin],
                *links,
            )
            for (
                span_id,
                role,
                text,
                address,
                durability,
                withheld,
                tool,
                arguments,
                follows,
                origin,
                *links,
            ) in rows
        ]


def _indexed_text(span: Span) -> str:
    if span.origin is not Origin.APPENDED or span.branch != MAIN.id or span.withheld:
        return ""
    return f"{span.text} {span.call.name} {span.call.arguments}" if span.call else span.text
