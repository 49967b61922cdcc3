"""What one user can recall in one project."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from ctxspec_reference.recall.block import is_quote_of, make_block, quotes_in, unchanged_part
from ctxspec_reference.recall.facts import TABLES, FactTable, fact_key
from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.support.arguments import check_count, check_id, check_text
from ctxspec_reference.support.clock import Clock, wall_clock
from ctxspec_reference.support.errors import InvalidInput
from ctxspec_reference.support.phrases import is_small_talk
from ctxspec_reference.support.terms import FILLER_TERMS, terms_of

MAX_FACT_LENGTH = 100_000  # characters
MAX_TERMS = 1024  # A word of Chinese, Japanese or Korean is several terms.
MAX_FACTS, MAX_CHARACTERS = 4, 2400  # of a block, by default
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
        self._scopes = [self._project_scope, self._global_scope]
        self._clock = clock
        super().__init__(path, TABLES)
        with self._closing_on_error():
            self._facts = FactTable(self._database)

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
        self._facts.put(self._scope(is_global), id, text, stale_at)

    def forget(self, id: str, *, is_global: bool = False) -> bool:
        """Delete the fact, and return whether it existed."""
        check_id("id", id)
        return self._facts.delete(self._scope(is_global), id)

    def forget_user(self) -> int:
        """Delete this user's global facts and those in every project. Return their number."""
        return self._facts.empty_scopes(self._global_scope.removesuffix("null]"))

    def search(self, text: str, limit: int = MAX_FACTS) -> list[Recalled]:
        """Return the best facts first. The text is read as plain words, never as query syntax."""
        check_text("text", text, may_be_blank=True)
        check_count("limit", limit)
        terms = [term for term in terms_of(text) if term not in FILLER_TERMS]
        if not terms or is_small_talk(text):
            return []
        # A long request tends to say what it wants at its start or its end.
        terms = [*terms[: MAX_TERMS // 2], *terms[-MAX_TERMS // 2 :]]
        now = self._clock()
        matches = self._facts.search(self._scopes, terms, limit, now)
        best = max((match.score for match in matches), default=0)
        found = []
        for match in matches:  # Newest first, so the newer fact wins a tie.
            is_global = match.scope == self._global_scope
            is_stale = match.stale_at is not None and match.stale_at <= now
            weight = (1 if is_global else PROJECT_BONUS) * (STALE_PENALTY if is_stale else 1)
            if match.score >= MIN_RELATIVE_SCORE * best:
                found.append(
                    Recalled(match.id, match.text, is_global, is_stale, match.score * weight)
                )
        return sorted(found, key=lambda fact: -fact.score)[:limit]

    def block(
        self, text: str, max_facts: int = MAX_FACTS, max_characters: int = MAX_CHARACTERS
    ) -> str:
        """Return the text to add after the user's text, or "" if no fact is found."""
        return self.block_with_sources(text, max_facts, max_characters)[0]

    def block_with_sources(
        self, text: str, max_facts: int = MAX_FACTS, max_characters: int = MAX_CHARACTERS
    ) -> tuple[str, list[str]]:
        """Return the block, and a key for each fact in it: a hash of its scope, id and text."""
        check_count("max_characters", max_characters)
        facts = self.search(text, max_facts)
        block, shown = make_block([(fact.text, fact.is_stale) for fact in facts], max_characters)
        keys = [fact_key(self._scope(fact.is_global), fact.id, fact.text) for fact in facts]
        return block, [keys[position] for position in shown]

    def missing(self, keys: Iterable[str]) -> set[str]:
        """Return the keys whose fact was forgotten or has another text, whatever its scope."""
        wanted = set(keys)
        return wanted - self._facts.existing(wanted)

    def removals(self) -> int:
        """Count the times that facts in the file were forgotten or got another text.

        No key goes missing while this number stays the same.
        """
        return self._facts.removals()

    def sources_of(self, block: str) -> list[str] | None:
        """Return the keys of the facts that a block quotes, or None if one of them is gone.

        This is for blocks that were stored without their keys. A quote that fits several of this
        user's and project's facts gives the keys of all of them.
        """
        keys: list[str] = []
        for quote in quotes_in(block):
            facts = self._facts.containing(self._scopes, unchanged_part(quote))
            if not (found := [key for key, text in facts if is_quote_of(quote, text)]):
                return None
            keys += found
        return list(dict.fromkeys(keys))

    def _scope(self, is_global: bool) -> str:
        return self._global_scope if is_global else self._project_scope
