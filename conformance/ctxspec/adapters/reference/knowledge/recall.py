"""The `recall` profile, tested on a `Session` with a `Recall`."""

from functools import cache
from pathlib import Path

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import Named, library_id
from ctxspec.support.values import Record
from ctxspec_reference.store.database import Database


@cache
def _empty_history() -> Database:
    """Every request uses this one, since making it would take most of a request's time."""
    database = Database(":memory:")
    library.Session(database, count=library.count_words).close()
    return database


class ReferenceRecall(Named, ctxspec.Recall):
    forgets_users = True

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._scopes: dict[tuple[str, str | None], library.Recall] = {}

    def _recall(self, user: str, project: str | None) -> library.Recall:
        if (user, project) not in self._scopes:
            self._scopes[user, project] = library.Recall(self.directory / "facts.db", user, project)
        return self._scopes[user, project]

    def remember(self, user: str, project: str | None, fact: Record) -> None:
        stale_at = 0 if fact["stale"] else None
        self._recall(user, project).remember(
            library_id(fact["id"]), fact["text"], stale_at=stale_at
        )

    def forget(self, user: str, project: str | None, fact_id: str) -> None:
        self._recall(user, project).forget(library_id(fact_id))

    def forget_user(self, user: str) -> None:
        self._recall(user, None).forget_user()

    def request(self, user: str, project: str, instructions: str, text: str) -> list[Record]:
        recall, history = self._recall(user, project), _empty_history()
        with history.transaction() as connection:
            session = library.Session(history, count=library.count_words, recall=recall)
            session.append("system", instructions)
            session.append("user", text)
            messages = session.turn().messages()
            connection.rollback()  # The next request is a first turn too.
        return messages

    def close(self) -> None:
        for recall in self._scopes.values():
            recall.close()
