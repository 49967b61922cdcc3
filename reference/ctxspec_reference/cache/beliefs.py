"""The cache key of a request's prefix, and whether the provider probably still caches it."""

import hashlib
import json
from collections.abc import Iterable
from enum import StrEnum

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.support.arguments import as_tuple, check_count, check_id, check_text
from ctxspec_reference.support.clock import Clock, wall_clock
from ctxspec_reference.support.errors import InvalidInput

_TABLES = [
    """CREATE TABLE IF NOT EXISTS warmth (
        key TEXT PRIMARY KEY,
        was_read INTEGER NOT NULL,
        seen INTEGER NOT NULL
    ) WITHOUT ROWID"""
]


class Belief(StrEnum):
    UNKNOWN = "unknown"
    WARM = "warm"
    COLD = "cold"


def cache_key(model: str, instructions: str, tools: Iterable[object] = ()) -> str:
    """Return 32 hex digits. The arguments are hashed as JSON, so they cannot run together."""
    check_text("model", model, may_be_blank=True)
    check_text("instructions", instructions, may_be_blank=True)
    prefix = [model, instructions, as_tuple("tools", tools)]
    try:
        encoded = json.dumps(prefix, sort_keys=True)
    except (TypeError, ValueError) as error:
        raise InvalidInput("tools", f"must be JSON values: {error}") from None
    return hashlib.sha256(encoded.encode()).hexdigest()[:32]


class CacheBeliefs(DatabaseBacked):
    """Only for estimates of cost and latency. No code that builds a request reads these."""

    def __init__(self, path: PathOrDatabase, clock: Clock = wall_clock) -> None:
        self._clock = clock
        super().__init__(path, _TABLES)

    def observe(self, key: str, cached_tokens: int) -> None:
        """Record how many tokens of a request the provider read from its cache."""
        check_id("key", key)
        check_count("cached_tokens", cached_tokens)
        sql = "INSERT OR REPLACE INTO warmth VALUES (?, ?, ?)"
        self._database.query(sql, key, cached_tokens > 0, self._clock())

    def belief(self, key: str, lifetime_ms: int = 300_000) -> Belief:
        check_id("key", key)
        check_count("lifetime_ms", lifetime_ms)
        rows = self._database.query("SELECT was_read, seen FROM warmth WHERE key = ?", key)
        if not rows:
            return Belief.UNKNOWN
        [(was_read, seen)] = rows
        return Belief.WARM if was_read and self._clock() - seen < lifetime_ms else Belief.COLD
