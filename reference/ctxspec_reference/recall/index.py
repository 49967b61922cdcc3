"""The facts in SQLite, and their BM25 scores. A search does not get slower as facts are added.

FTS5's own `bm25()` reads every row that contains a common word. So this module counts the terms
itself, and scores a limited number of candidates, starting with those that have the rarest words.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxspec_reference.store.database import Database
from ctxspec_reference.support.terms import all_terms

MAX_CANDIDATES = 64  # for each scope
K1, B = 1.2, 0.75  # the usual BM25 parameters

_JSON_LIST = "(SELECT value FROM json_each(?))"

TABLES = [
    """CREATE TABLE IF NOT EXISTS scopes (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        facts INTEGER NOT NULL,
        terms INTEGER NOT NULL
    )""",
    """CREATE TABLE IF NOT EXISTS recall_facts (
        number INTEGER PRIMARY KEY,
        scope INTEGER NOT NULL REFERENCES scopes,
        id TEXT NOT NULL,
        stale_at INTEGER,
        terms TEXT NOT NULL,
        text TEXT NOT NULL,
        UNIQUE (scope, id)
    )""",
    """CREATE TABLE IF NOT EXISTS term_counts (
        scope INTEGER NOT NULL,
        term TEXT NOT NULL,
        facts INTEGER NOT NULL,
        PRIMARY KEY (scope, term)
    ) WITHOUT ROWID""",
    """CREATE VIRTUAL TABLE IF NOT EXISTS recall_terms
        USING fts5(terms, content = '', tokenize = ascii, detail = none)""",
]


class Match(NamedTuple):
    number: int
    scope: str
    id: str
    text: str
    stale_at: int | None
    score: float


class FactIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._query = database.query

    def put(self, scope: str, fact_id: str, text: str, stale_at: int | None) -> None:
        terms = all_terms(text)
        with self._database.transaction() as connection:
            self.delete(scope, fact_id)
            self._query("INSERT OR IGNORE INTO scopes VALUES (NULL, ?, 0, 0)", scope)
            [(scope_id,)] = self._query("SELECT id FROM scopes WHERE name = ?", scope)
            row = (scope_id, fact_id, stale_at, " ".join(terms), text)
            sql = "INSERT INTO recall_facts VALUES (NULL, ?, ?, ?, ?, ?)"
            number = connection.execute(sql, row).lastrowid
            sql = "INSERT INTO recall_terms (rowid, terms) VALUES (?, ?)"
            self._query(sql, number, " ".join(_tokens(scope_id, terms)))
            self._update_counts(scope_id, terms, 1)

    def delete(self, scope: str, fact_id: str) -> bool:
        with self._database.transaction():
            rows = self._query(
                "SELECT number, scope, fact.terms FROM recall_facts AS fact JOIN scopes"
                " ON scopes.id = scope WHERE name = ? AND fact.id = ?",
                scope,
                fact_id,
            )
            for number, scope_id, terms in rows:
                self._query("DELETE FROM recall_facts WHERE number = ?", number)
                sql = (
                    "INSERT INTO recall_terms (recall_terms, rowid, terms) VALUES ('delete', ?, ?)"
                )
                self._query(sql, number, " ".join(_tokens(scope_id, terms.split())))
                self._update_counts(scope_id, terms.split(), -1)
        return bool(rows)

    def search(self, scopes: Sequence[str], terms: Sequence[str]) -> list[Match]:
        """Score the candidates. A term's rarity (IDF) is counted over all these scopes together."""
        with self._database.transaction():
            sql = f"SELECT id, name, facts, terms FROM scopes WHERE facts AND name IN {_JSON_LIST}"
            scope_rows = self._query(sql, json.dumps(scopes))
            counts = {scope_id: self._term_counts(scope_id, terms) for scope_id, *_ in scope_rows}
            numbers = [
                number
                for scope_id in counts
                for number in self._candidates(scope_id, counts[scope_id])
            ]
            rows = self._query(
                "SELECT number, scope, id, text, stale_at, terms FROM recall_facts"
                f" WHERE number IN {_JSON_LIST}",
                json.dumps(numbers),
            )
        scope_names = {scope_id: name for scope_id, name, *_ in scope_rows}
        fact_count = sum(row[2] for row in scope_rows)
        term_count = sum(row[3] for row in scope_rows)
        idf = {
            term: math.log(1 + (fact_count - count + 0.5) / (count + 0.5))
            for term, count in sum(counts.values(), Counter[str]()).items()
        }
        return [
            Match(
                number,
                scope_names[scope_id],
                fact_id,
                text,
                stale_at,
                _bm25(fact_terms.split(), idf, term_count / fact_count),
            )
            for number, scope_id, fact_id, text, stale_at, fact_terms in rows
        ]

    def _term_counts(self, scope_id: int, terms: Sequence[str]) -> Counter[str]:
        sql = f"SELECT term, facts FROM term_counts WHERE scope = ? AND term IN {_JSON_LIST}"
        return Counter(dict(self._query(sql, scope_id, json.dumps(terms))))

    def _candidates(self, scope_id: int, counts: Counter[str]) -> list[int]:
        rarest = sorted(counts, key=lambda term: (counts[term], term))
        searches = [[term] for term in rarest]
        # If even the rarest term is common, look first for facts that have several of the terms.
        if len(rarest) > 1 and counts[rarest[0]] > MAX_CANDIDATES:
            searches[:0] = [rarest[:3], rarest[:2]]
        found: dict[int, None] = {}
        for terms in searches:
            if len(found) < MAX_CANDIDATES:
                rows = self._query(
                    "SELECT rowid FROM recall_terms WHERE recall_terms MATCH ?"
                    " ORDER BY rowid DESC LIMIT ?",
                    " ".join(f'"{token}"' for token in _tokens(scope_id, terms)),
                    MAX_CANDIDATES,
                )
                found |= dict.fromkeys(number for (number,) in rows)
        return list(found)[:MAX_CANDIDATES]

    def _update_counts(self, scope_id: int, terms: Sequence[str], change: int) -> None:
        sql = "UPDATE scopes SET facts = facts + ?, terms = terms + ? WHERE id = ?"
        self._query(sql, change, change * len(terms), scope_id)
        rows = [(scope_id, term) for term in set(terms)]
        with self._database.transaction() as connection:
            connection.executemany(
                f"INSERT INTO term_counts VALUES (?, ?, {change})"
                f" ON CONFLICT (scope, term) DO UPDATE SET facts = facts + {change}",
                rows,
            )
            if change < 0:
                sql = "DELETE FROM term_counts WHERE scope = ? AND term = ? AND facts = 0"
                connection.executemany(sql, rows)


def _tokens(scope_id: int, terms: Iterable[str]) -> list[str]:
    """Prefix each term with its scope, so that a search cannot match another scope's facts."""
    return [f"{scope_id}x{term}" for term in dict.fromkeys(terms)]


def _bm25(terms: list[str], idf: dict[str, float], mean_length: float) -> float:
    damping = K1 * (1 - B + B * len(terms) / mean_length)
    counts = Counter(term for term in terms if term in idf)
    return math.fsum(
        idf[term] * frequency * (K1 + 1) / (frequency + damping)
        for term, frequency in counts.items()
    )
