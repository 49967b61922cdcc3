"""Two stores of reason codes, and eight faulty variants."""

import json
import math
import sqlite3
from datetime import UTC, datetime

import ctxspec

_REGISTRY = frozenset(
    [
        "current_task",
        "mandatory",
        "acceptance_criteria",
        "user_pinned",
        "agent_role_match",
        "task_type_match",
        "direct_file_match",
        "direct_test_match",
        "dependency_match",
        "workflow_relevant",
        "recently_modified",
        "recent_failure_link",
        "standard_applies",
        "governance_constraint",
        "risk_relevant",
        "prior_success_pattern",
        "compressed_summary_available",
        "large_raw_context",
        "available_on_request",
        "stable_context",
        "reusable_context",
        "cache_ordering_candidate",
        "low_task_match",
        "unrelated_domain",
        "stale_context",
        "duplicate_context",
        "excluded_by_budget",
        "excluded_by_policy",
    ]
)


def _check_weights(weights):
    for weight in weights:
        if not 0 <= weight <= 1:
            raise ctxspec.Refused(f"the weight {weight!r} is not from 0 to 1")


class Tables(ctxspec.Reasons):
    """SQLite. Refuses repeated and unknown codes, and keeps the foreign codes that it receives."""

    overlay = ["acme_oncall", "team_favourite"]  # noqa: RUF012
    lists_items = True
    receives = True
    _key_type = "BLOB"

    def __init__(self, directory):
        super().__init__(directory)
        self._known = _REGISTRY | set(self.overlay)
        self._db = sqlite3.connect(directory / "reasons.db", isolation_level=None)
        self._db.executescript(
            f"""PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS items (key {self._key_type} UNIQUE, name TEXT);
            CREATE TABLE IF NOT EXISTS reasons (
                key {self._key_type}, code TEXT, weight TEXT, at TEXT, UNIQUE (key, code));"""
        )

    def close(self):
        self._db.close()

    def _key(self, item):
        return item.encode("utf-8", "surrogatepass")

    def add_item(self, item):
        row = (self._key(item), json.dumps(item))
        self._db.execute("INSERT OR IGNORE INTO items VALUES (?, ?)", row)

    def has_item(self, item):
        found = self._db.execute("SELECT 1 FROM items WHERE key = ?", (self._key(item),))
        return bool(found.fetchall())

    def list_items(self):
        names = self._db.execute("SELECT name FROM items ORDER BY rowid")
        return [json.loads(name) for (name,) in names]

    def set_reasons(self, item, reasons):
        _check_weights(row.get("weight", 1.0) for row in reasons)
        if unknown := {row["code"] for row in reasons} - self._known:
            raise ctxspec.Refused(f"unknown codes: {sorted(unknown)!r}")
        self._replace(self._key(item), reasons)

    def receive(self, item, reasons):
        self._replace(self._key(item), reasons)

    def _replace(self, key, reasons):
        now = datetime.now(UTC).isoformat()
        self._db.execute("BEGIN")
        try:
            self._clear(key)
            for row in reasons:
                values = (key, row["code"], float(row.get("weight", 1.0)).hex(), now)
                self._db.execute("INSERT OR ABORT INTO reasons VALUES (?, ?, ?, ?)", values)
        except sqlite3.IntegrityError:
            self._undo()
            raise ctxspec.Refused("a code is listed twice") from None
        self._db.commit()

    def _undo(self):
        self._db.rollback()

    def _clear(self, key):
        self._db.execute("DELETE FROM reasons WHERE key = ?", (key,))

    def get_reasons(self, item):
        rows = self._db.execute(
            "SELECT code, weight, at FROM reasons WHERE key = ? ORDER BY code", (self._key(item),)
        )
        return [{"code": c, "weight": float.fromhex(w), "created_at": at} for c, w, at in rows]


class Journal(ctxspec.Reasons):
    """A log of JSON lines. Takes any code, merges repeats by their maximum, and has no clock."""

    warns = ["closed-catalogue", "timestamped"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "reasons.jsonl"
        self._path.touch()
        self._items = {}
        for line in self._lines(self._path.read_bytes().decode("utf-8", "surrogatepass")):
            try:
                item, weights = json.loads(line)
            except json.JSONDecodeError:
                continue  # A torn write.
            self._items[item] = weights

    def _lines(self, text):
        return text.split("\n")

    def _put(self, item, weights):
        line = json.dumps([item, weights], ensure_ascii=False) + "\n"
        with self._path.open("ab") as log:
            log.write(line.encode("utf-8", "surrogatepass"))
        self._items[item] = weights

    def add_item(self, item):
        self._put(item, {})

    def has_item(self, item):
        return item in self._items

    def _validate(self, reasons, merged):
        _check_weights(row.get("weight", 1.0) for row in reasons)

    def _is_unchanged(self, old, new):
        return repr(old) == repr(new)

    def set_reasons(self, item, reasons):
        merged = {}
        for row in reasons:
            weight = row.get("weight", 1.0)
            merged[row["code"]] = max(weight, merged.get(row["code"], weight))
        self._validate(reasons, merged)
        if not self._is_unchanged(self._items.get(item, {}), merged):
            self._put(item, merged)

    def get_reasons(self, item):
        return [{"code": c, "weight": w} for c, w in sorted(self._items.get(item, {}).items())]


class NumericAffinity(Tables):
    """The key's type is STRING, to which SQLite gives numeric affinity: 1.10 and 1.1 collide."""

    breaks = "items-independent"
    _key_type = "STRING"

    def _key(self, item):
        return item.encode("utf-8", "backslashreplace").decode()


class ForeignRowsLinger(Tables):
    """A write deletes only the codes of its own catalogue, so received private codes stay."""

    breaks = "replace-on-write"

    def _clear(self, key):
        pairs = [(key, code) for code in self._known]
        self._db.executemany("DELETE FROM reasons WHERE key = ? AND code = ?", pairs)


class AbortIsNotRollback(Tables):
    """Takes OR ABORT to undo the transaction. A write with a repeated code is half applied."""

    breaks = "refusal-changes-nothing"

    def _undo(self):
        self._db.commit()


class PrivateCodesLast(Tables):
    """Lists the registry's codes in order, and only then the private ones."""

    breaks = "sorted"

    def get_reasons(self, item):
        return sorted(super().get_reasons(item), key=lambda row: row["code"] not in _REGISTRY)


class RemembersMisses(Tables):
    """Caches `has_item`. Only `set_reasons` invalidates, so a miss outlives `add_item`."""

    breaks = "answers"

    def __init__(self, directory):
        super().__init__(directory)
        self._exists = {}

    def has_item(self, item):
        if item not in self._exists:
            self._exists[item] = super().has_item(item)
        return self._exists[item]

    def set_reasons(self, item, reasons):
        super().set_reasons(item, reasons)
        self._exists.pop(item, None)


class SplitsAtLineSeparators(Journal):
    """Replays with `splitlines`, which tears the record of an id that has U+2028 or U+2029."""

    breaks = "durable"

    def _lines(self, text):
        return text.splitlines()


class ValidatesAfterMerging(Journal):
    """Checks the merged weights, so a valid row of the same code hides a negative weight."""

    breaks = "weight-range"

    def _validate(self, reasons, merged):
        _check_weights(merged.values())


class SkipsNearlyEqualWrites(Journal):
    """Detects an idle write with `isclose`, so a tiny correction of a weight is dropped."""

    breaks = "exact-weights"

    def _is_unchanged(self, old, new):
        return old.keys() == new.keys() and all(math.isclose(old[c], new[c]) for c in new)
