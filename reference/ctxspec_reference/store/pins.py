"""Which spans are pinned, and by whom. Each holder pins and unpins independently."""

from collections.abc import Iterable
from enum import StrEnum

from ctxspec_reference.store.branches import MAIN, Branch
from ctxspec_reference.store.database import Database
from ctxspec_reference.store.span import Role, Span
from ctxspec_reference.store.span_table import SpanTable

_TABLE = """CREATE TABLE IF NOT EXISTS pins (
    holder TEXT NOT NULL,
    span INTEGER NOT NULL REFERENCES spans,
    PRIMARY KEY (holder, span)
) WITHOUT ROWID"""


class Holder(StrEnum):
    OBJECTIVE = "objective"
    REQUEST = "request"
    PROJECT = "project"
    USER = "user"
    OPEN_REQUEST = "open request"
    """An earlier request that may still be the task. It stays only while there is room."""
    INTERRUPTED = "interrupted"
    """The request during whose summary the latest one came. It is still the task."""
    OPENING = "opening"
    """The first requests, if the objective may be a greeting. They stay while there is room."""
    CLEARED = "cleared"
    """The last span before a clear. No pin up to it holds any more, except on instructions."""


REQUIRED = (Holder.OBJECTIVE, Holder.REQUEST, Holder.PROJECT, Holder.USER)
PREFERRED = (Holder.OPEN_REQUEST, Holder.OPENING)
_OF_EACH_BRANCH = (Holder.REQUEST, Holder.OPEN_REQUEST, Holder.INTERRUPTED, Holder.CLEARED)
_LAST_CLEARED = "SELECT coalesce(max(span), 0) FROM pins WHERE holder = ?"


class Pins:
    def __init__(self, database: Database, table: SpanTable) -> None:
        database.create([_TABLE])
        self._query = database.query
        self._table = table

    def add(self, holder: Holder, span_id: int, branch: Branch = MAIN) -> None:
        span_id = self._table.get(span_id).id
        self._query("INSERT OR IGNORE INTO pins VALUES (?, ?)", _name(holder, branch), span_id)

    def remove(self, holder: Holder, span_id: int) -> None:
        span_id = self._table.get(span_id).id
        self._query("DELETE FROM pins WHERE holder = ? AND span = ?", holder, span_id)

    def replace(self, holder: Holder, spans: Iterable[Span], branch: Branch = MAIN) -> None:
        name = _name(holder, branch)
        self._query("DELETE FROM pins WHERE holder = ?", name)
        for span in spans:
            self._query("INSERT INTO pins VALUES (?, ?)", name, span.id)

    def held(self, holder: Holder, branch: Branch = MAIN) -> list[Span]:
        """Return the holder's spans that the branch sees, even those that are withheld."""
        holds = f"holder = ? AND (role = 'system' OR +span > ({_LAST_CLEARED}))"
        names = _name(holder, branch), _name(Holder.CLEARED, branch)
        spans = self._table.select(f"JOIN pins ON span = id WHERE {holds} ORDER BY span", *names)
        return [span for span in spans if branch.sees(span)]

    def of_user(self, branch: Branch = MAIN) -> list[Span]:
        """A message with calls cannot be sent without their results, so those count too."""
        spans = self.held(Holder.USER, branch)
        for caller in [span for span in spans if span.role is Role.ASSISTANT and span.extra]:
            spans += self._table.select("WHERE parent = ?", caller.id)
        return list(dict.fromkeys(spans))

    def fork(self, parent: Branch, branch: Branch) -> None:
        for holder in _OF_EACH_BRANCH:
            sql = "INSERT INTO pins SELECT ?, span FROM pins WHERE holder = ?"
            self._query(sql, _name(holder, branch), _name(holder, parent))

    def clear(self, branch: Branch) -> None:
        self.replace(Holder.CLEARED, self._table.get_many([self._table.last_id()]), branch)

    def last_cleared(self, branch: Branch) -> int:
        """Return the id of the last span before the branch's latest clear, or 0."""
        [(span_id,)] = self._query(_LAST_CLEARED, _name(Holder.CLEARED, branch))
        return int(span_id)


def _name(holder: Holder, branch: Branch) -> str:
    return f"{holder}@{branch.id}" if branch.id and holder in _OF_EACH_BRANCH else holder
