"""Two valid stores of reasons, and eight faulty ones."""

import json
import math
import sqlite3
from datetime import datetime, timezone

import ctxspec

_REGISTRY = frozenset(
    """
    current_task mandatory acceptance_criteria user_pinned agent_role_match task_type_match
    direct_file_match direct_test_match dependency_match workflow_relevant recently_modified
    recent_failure_link standard_applies governance_constraint risk_relevant
    prior_success_pattern compressed_summary_available large_raw_context available_on_request
    stable_context reusable_context cache_ordering_candidate low_task_match unrelated_domain
    stale_context duplicate_context excluded_by_budget excluded_by_policy
    """.split()  # noqa: SIM905
)


def _weight(reason):
    weight = reason.get("weight")
    return 1.0 if weight is None else weight


class Tables(ctxspec.Reasons):
    """SQLite. Refuses a repeated code, keeps foreign codes, and lists the items as added."""

    overlay = ["customer_escalation", "legal_hold"]  # noqa: RUF012
    lists_items = True
    receives = True
    _id_type = "TEXT"

    def __init__(self, directory):
        super().__init__(directory)
        self._known = _REGISTRY | set(self.overlay)
        self._db = sqlite3.connect(directory / "reasons.db", check_same_thread=False)
        self._db.executescript(
            f"""
            PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS items (place INTEGER PRIMARY KEY, id {self._id_type} UNIQUE);
            CREATE TABLE IF NOT EXISTS reasons (
                item {self._id_type}, code TEXT, weight REAL, at TEXT, PRIMARY KEY (item, code));
            """
        )

    def close(self):
        self._db.close()

    def add_item(self, item):
        with self._db:
            self._db.execute("INSERT OR IGNORE INTO items (id) VALUES (?)", [item])

    def has_item(self, item):
        return bool(self._db.execute("SELECT 1 FROM items WHERE id = ?", [item]).fetchall())

    def list_items(self):
        return [str(item) for (item,) in self._db.execute("SELECT id FROM items ORDER BY place")]

    def set_reasons(self, item, reasons):
        codes = [reason["code"] for reason in reasons]
        if len(set(codes)) < len(codes):
            raise ctxspec.Refused("a code is listed twice")
        if not self._known.issuperset(codes):
            raise ctxspec.Refused("a code is not in the catalogue")
        if not all(0 <= _weight(reason) <= 1 for reason in reasons):
            raise ctxspec.Refused("a weight is outside 0 to 1")
        self._replace(item, reasons)

    def receive(self, item, reasons):
        self._replace(item, reasons)

    def _replace(self, item, reasons):
        now = datetime.now(timezone.utc).isoformat()  # noqa: UP017
        rows = [(item, reason["code"], float(_weight(reason)), now) for reason in reasons]
        with self._db:
            self._db.execute("DELETE FROM reasons WHERE item = ?", [item])
            self._db.executemany("INSERT INTO reasons VALUES (?, ?, ?, ?)", rows)

    def get_reasons(self, item):
        rows = self._db.execute(
            "SELECT code, weight, at FROM reasons WHERE item = ? ORDER BY code", [item]
        )
        return [{"code": code, "weight": weight, "created_at": at} for code, weight, at in rows]


class Journal(ctxspec.Reasons):
    """A log that is compacted now and then. Merges a repeated code, drops foreign codes,
    lists the latest write first, and keeps no times."""

    lacks = ["has_item"]  # noqa: RUF012
    warns = ["timestamped"]  # noqa: RUF012
    lists_items = True
    receives = True
    _slack = 32

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "reasons.jsonl"
        self._path.touch()
        self._items = {}
        self._logged = 0
        for line in self._lines(self._path.read_bytes().decode()):
            try:
                item, weights = json.loads(line)
            except json.JSONDecodeError:
                continue  # A blank line, or one that a crash tore.
            self._apply(item, weights)
            self._logged += 1

    def _lines(self, text):
        return text.split("\n")

    def _encoded(self, item, weights):
        return b"\n" + json.dumps([item, weights], ensure_ascii=False).encode()

    def _apply(self, item, weights):
        self._items.pop(item, None)
        self._items[item] = weights

    def _log(self, item, weights):
        with self._path.open("ab") as file:
            file.write(self._encoded(item, weights))
        self._logged += 1

    def _compact_if_due(self):
        if self._logged >= len(self._items) + self._slack:
            draft = self._path.with_suffix(".new")
            draft.write_bytes(b"".join(self._encoded(*pair) for pair in self._items.items()))
            draft.replace(self._path)
            self._logged = len(self._items)

    def _commit(self, item, weights):
        self._log(item, weights)
        self._apply(item, weights)
        self._compact_if_due()

    def _check(self, reasons):
        for reason in reasons:
            if reason["code"] not in _REGISTRY or not 0 <= _weight(reason) <= 1:
                raise ValueError(f"bad reason: {reason!r}")

    def _merged(self, reasons):
        return {reason["code"]: _weight(reason) for reason in reasons}

    def add_item(self, item):
        self._commit(item, {})

    def set_reasons(self, item, reasons):
        self._check(reasons)
        self._commit(item, self._merged(reasons))

    def receive(self, item, reasons):
        self._commit(item, self._merged(each for each in reasons if each["code"] in _REGISTRY))

    def get_reasons(self, item):
        weights = self._items.get(item, {})
        return [{"code": code, "weight": weights[code]} for code in sorted(weights)]

    def list_items(self):
        return list(reversed(self._items))


class NumericAffinity(Tables):
    """The id columns are declared STRING, which SQLite takes for NUMERIC. So ids that spell
    the same number, such as 1.1 and 1.10, share their reasons."""

    breaks = "items-independent"
    _id_type = "STRING"


class StaleRetryGuard(Tables):
    """Skips a write that repeats the item's last write, although an import came in between."""

    breaks = "replace-on-write"

    def __init__(self, directory):
        super().__init__(directory)
        self._last_write = {}

    def set_reasons(self, item, reasons):
        request = json.dumps(reasons, sort_keys=True)
        if self._last_write.get(item) != request:
            super().set_reasons(item, reasons)
            self._last_write[item] = request


class ForeignCodesLast(Tables):
    """Sorts by the place in its sorted catalogue, so codes of another overlay come last."""

    breaks = "sorted"

    def get_reasons(self, item):
        places = {code: place for place, code in enumerate(sorted(self._known))}
        rows = super().get_reasons(item)
        return sorted(rows, key=lambda row: places.get(row["code"], len(places)))


class SplitsAtLineSeparator(Journal):
    """Reads the log with splitlines, which also splits at U+2028 and U+2029. The records of
    an id that has one look torn, and are dropped at a restart."""

    breaks = "durable"

    def _lines(self, text):
        return text.splitlines()


class CompactsTooEarly(Journal):
    """Compacts before the new write is in memory. The write that sets off a compaction can be
    read back, but is no longer on the disk."""

    breaks = "durable"

    def _commit(self, item, weights):
        self._log(item, weights)
        self._compact_if_due()
        self._apply(item, weights)


class SkipsCloseWeights(Journal):
    """Detects a write that changes nothing with isclose, so a tiny correction is lost."""

    breaks = "exact-weights"

    def set_reasons(self, item, reasons):
        self._check(reasons)
        old, new = self._items.get(item, {}), self._merged(reasons)
        if old.keys() != new.keys() or not all(math.isclose(old[key], new[key]) for key in new):
            self._commit(item, new)


class LogsBeforeChecking(Journal):
    """Writes ahead to the log, and only then validates. A restart replays the refused write."""

    breaks = "refusal-changes-nothing"

    def set_reasons(self, item, reasons):
        weights = self._merged(reasons)
        self._log(item, weights)
        self._check(reasons)
        self._apply(item, weights)
        self._compact_if_due()


class IgnoresWhollyForeignImport(Journal):
    """Skips an import of which it knows no code, so the item keeps its earlier reasons."""

    breaks = "overlay-not-required"

    def receive(self, item, reasons):
        if reasons and _REGISTRY.isdisjoint(reason["code"] for reason in reasons):
            return
        super().receive(item, reasons)
