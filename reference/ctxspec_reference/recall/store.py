"""What one user can recall in one project."""

import json
from dataclasses import dataclass

from ctxspec_reference.recall.block import make_block
from ctxspec_reference.recall.index import TABLES, FactIndex
from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.support.arguments import check_count, check_id, check_text
from ctxspec_reference.support.clock import Clock, wall_clock
from ctxspec_reference.support.errors import InvalidInput
from ctxspec_reference.support.phrases import FILLER_TERMS, is_small_talk
from ctxspec_reference.support.terms import terms_of

MAX_FACT_LENGTH = 100_000  # characters
MAX_TERMS = 256
PROJECT_BONUS = 1.2
STALE_PENALTY = 0.5
MIN_RELATIVE_SCORE = 0.2  # as a fraction of the best score


@dataclass(frozen=True)
class Recalled:
    id: str
    text: str
    is_global: bool
    is_stale: bool
    score: float


class Recall(DatabaseBacked):
    def __init__(
        self, path: PathOrDatabase, user: str, project: str | None = None, clock: Clock = wall_clock
    ) -> None:
        check_text("user", user)
        if project is not None:
            check_text("project", project)
        self._project_scope = json.dumps([user, project])
        self._global_scope = json.dumps([user, None])
        self._clock = clock
        super().__init__(path, TABLES)
        self._index = FactIndex(self._database)

    def remember(
        self, id: str, text: str, *, is_global: bool = False, stale_at: int | None = None
    ) -> None:
        """Add or replace the fact with this id. A global fact applies in every project."""
        check_id("id", id)
        check_text("text", text)
        if len(text) > MAX_FACT_LENGTH:
            raise InvalidInput("text", f"is longer than {MAX_FACT_LENGTH:,} characters")
        if stale_at is not None:
            check_count("stale_at", stale_at)
        scope = self._global_scope if is_global else self._project_scope
        self._index.put(scope, id, text, stale_at)

    def forget(self, id: str, *, is_global: bool = False) -> bool:
        """Delete the fact, and return whether it existed."""
        check_id("id", id)
        return self._index.delete(self._global_scope if is_global else self._project_scope, id)

    def search(self, text: str, limit: int = 4) -> list[Recalled]:
        """Return the best facts first. The text is read as plain words, never as query syntax."""
        check_text("text", text, may_be_blank=True)
        check_count("limit", limit)
        terms = [term for term in terms_of(text) if term not in FILLER_TERMS]
        if not terms or is_small_talk(text):
            return []
        # A long request tends to say what it wants at its start or its end.
        terms = [*terms[: MAX_TERMS // 2], *terms[-MAX_TERMS // 2 :]]
        matches = self._index.search([self._project_scope, self._global_scope], terms)
        best, now = max((match.score for match in matches), default=0), self._clock()
        found = []
        for match in sorted(matches, reverse=True):  # Newest first, so the newer fact wins a tie.
            is_global = match.scope == self._global_scope
            is_stale = match.stale_at is not None and match.stale_at <= now
            weight = (1 if is_global else PROJECT_BONUS) * (STALE_PENALTY if is_stale else 1)
            if match.score >= MIN_RELATIVE_SCORE * best:
                found.append(
                    Recalled(match.id, match.text, is_global, is_stale, match.score * weight)
                )
        return sorted(found, key=lambda fact: -fact.score)[:limit]

    def block(self, text: str, max_facts: int = 4, max_characters: int = 2400) -> str:
        """Return the text to add after the user's text, or "" if no fact is found."""
        check_count("max_characters", max_characters)
        facts = [(fact.text, fact.is_stale) for fact in self.search(text, max_facts)]
        return make_block(facts, max_characters)
