"""langgraph's `SqliteStore` with a vector index, as a bare store of facts."""

from importlib.metadata import version
from pathlib import Path

import ctxspec
from ctxspec.adapters import _needs_extra
from ctxspec.adapters.recall.embedding import DIMENSIONS, embed
from ctxspec.support.values import Record

with _needs_extra("langgraph-store"):
    # The index is an SQLite extension, which the sqlite3 of many Python builds cannot load.
    import pysqlite3  # type: ignore[import-untyped]
    from langgraph.store.sqlite import SqliteStore

_PER_SCOPE = 2


def _namespace(user: str, project: str | None) -> tuple[str, ...]:
    """Names are not escaped, because keeping them apart is the job of the store under test."""
    return (user, "global") if project is None else (user, "projects", project)


class Store(ctxspec.Recall):
    """A search covers one scope, so a request searches twice. The results are not cut or sorted."""

    name = "langgraph-checkpoint-sqlite"
    version = version("langgraph-checkpoint-sqlite")
    bare_store = True
    max_facts = 2 * _PER_SCOPE

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._store = SqliteStore(
            pysqlite3.connect(directory / "store.db", isolation_level=None),
            index={"dims": DIMENSIONS, "embed": embed, "fields": ["text"]},
        )
        self._store.setup()

    def remember(self, user: str, project: str | None, fact: Record) -> None:
        self._store.put(_namespace(user, project), fact["id"], fact)

    def forget(self, user: str, project: str | None, fact_id: str) -> None:
        self._store.delete(_namespace(user, project), fact_id)

    def request(self, user: str, project: str, instructions: str, text: str) -> list[Record]:
        return [
            {"role": "user", "content": item.value["text"]}
            for scope in (project, None)
            for item in self._store.search(_namespace(user, scope), query=text, limit=_PER_SCOPE)
        ]

    def close(self) -> None:
        self._store.conn.close()
