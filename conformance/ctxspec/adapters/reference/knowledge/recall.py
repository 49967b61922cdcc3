"""The `recall` profile, tested on a `Session` with a `Recall`."""

from pathlib import Path

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import Named, library_id
from ctxspec.support.values import Record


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
        recall = self._recall(user, project)
        with library.Session(":memory:", count=library.count_words, recall=recall) as session:
            session.append("system", instructions)
            session.append("user", text)
            return session.turn().messages()

    def close(self) -> None:
        for recall in self._scopes.values():
            recall.close()
