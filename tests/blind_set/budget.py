"""Two valid budgets, and eight faulty ones."""

import json
import math
import sqlite3
from datetime import timedelta
from fractions import Fraction

import ctxspec

_TURNS, _OUTPUT, _CONTEXT, _TIME = "turns", "output_tokens", "context_tokens", "time_ms"
_REASONS = {
    _TURNS: "BUDGET_TURNS_EXHAUSTED",
    _OUTPUT: "BUDGET_TOKENS_EXHAUSTED",
    _CONTEXT: "BUDGET_CONTEXT_EXHAUSTED",
    "queries": "BUDGET_QUERIES_EXHAUSTED",
    _TIME: "TIME_BUDGET_EXHAUSTED",
}


class Counters(ctxspec.Budget):
    """Counters in a JSON file. It never refuses, warns late, and lets `left` go negative."""

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "budget.json"
        self._state = json.loads(self._path.read_text()) if self._path.exists() else None

    def start(self, limits, seed, now):
        self._state = {
            "limits": {axis: limits.get(axis) for axis in _REASONS},
            "spent": {axis: 0 for axis in _REASONS if axis != _TIME} | {_CONTEXT: seed},
            "seed": seed,
            "began": now,
            "warned": [],
            "outbox": [],
        }
        self._save()

    def spend(self, axis, amount, now):
        self._debit(axis, amount)
        self._save()
        return {"exhausted": self.status(now)["exhausted"], "carried": None}

    def reset(self, summary, now):
        state = self._state
        carried = state["seed"]
        if summary is not None:
            self._bill(summary["billed"])
            carried += summary["size"]
        state["spent"][_CONTEXT] = carried
        state["warned"] = [axis for axis in state["warned"] if axis != _CONTEXT]
        self._save()
        return {"carried": carried, "summarised": summary is not None}

    def status(self, now):
        spent = self._state["spent"] | {_TIME: self._elapsed(now)}
        axes, exhausted = {}, []
        for axis, limit in self._state["limits"].items():
            left = None if limit is None else limit - spent[axis]
            axes[axis] = {"limit": limit, "spent": spent[axis], "left": left}
            if left is not None and left <= 0:
                exhausted.append(_REASONS[axis])
        return {"axes": axes, "exhausted": exhausted}

    def warnings(self, now):
        self._watch(_TIME, self._elapsed(now))
        due, self._state["outbox"] = self._state["outbox"], []
        if due:
            self._save()
        return due

    def _elapsed(self, now):
        return now - self._state["began"]

    def _bill(self, billed):
        self._debit(_OUTPUT, billed)

    def _debit(self, axis, amount):
        self._state["spent"][axis] += amount
        self._watch(axis, self._state["spent"][axis])

    def _watch(self, axis, spent):
        limit = self._state["limits"][axis]
        if limit is None or limit == 0 or axis in self._state["warned"]:
            return
        if spent >= Fraction(str(self.warn_at)) * limit:
            self._state["warned"].append(axis)
            self._state["outbox"].append(axis)

    def _save(self):
        draft = self._path.with_suffix(".tmp")
        draft.write_text(json.dumps(self._state))
        draft.replace(self._path)


class Ledger(ctxspec.Budget):
    """Sums the rows of an SQLite ledger, and resets a full context by itself.

    It warns early, stops `left` at 0, charges a turn for a summary, drops a summary that does not
    fit, and refuses a reset that it cannot pay for.
    """

    warn_at = 0.625
    warned_axes = [_OUTPUT, _CONTEXT, _TIME]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "ledger.db")
        self._db.executescript("""
            PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS terms (name TEXT PRIMARY KEY, value INTEGER);
            CREATE TABLE IF NOT EXISTS debits (axis TEXT, amount INTEGER, at INTEGER, era INTEGER);
            CREATE TABLE IF NOT EXISTS alerts (
                axis TEXT, era INTEGER, sent INTEGER, PRIMARY KEY (axis, era));
        """)

    def close(self):
        self._db.close()

    def start(self, limits, seed, now):
        room = limits.get(_CONTEXT)
        if room is not None and seed > room:
            raise ctxspec.Refused("the seed is larger than the context")
        with self._db:
            terms = {**limits, "seed": seed, "began": now, "era": 0}
            self._db.executemany("REPLACE INTO terms VALUES (?, ?)", terms.items())
            self._open_context(seed, now)

    def spend(self, axis, amount, now):
        with self._db:
            self._post(axis, amount, now)
            is_out, carried = self._is_out(axis, now), None
            if is_out and axis == _CONTEXT and self._term("seed") < self._term(_CONTEXT):
                carried = self._term("seed")
                self._open_context(carried, now)
        return {"exhausted": [_REASONS[axis]] if is_out else [], "carried": carried}

    def reset(self, summary, now):
        if summary is not None and self._is_out(_OUTPUT, now):
            raise ctxspec.Refused("no output tokens are left for a summary")
        carried, room = self._term("seed"), self._term(_CONTEXT)
        with self._db:
            if summary is not None:
                self._post(_OUTPUT, summary["billed"], now)
                self._post(_TURNS, 1, now)
                if room is None or carried + summary["size"] < room:
                    carried += summary["size"]
            self._open_context(carried, now)
        return {"carried": carried, "summarised": summary is not None}

    def status(self, now):
        axes = {axis: dict.fromkeys(("limit", "spent", "left")) for axis in _REASONS}
        for axis in axes:
            if (limit := self._term(axis)) is not None:
                spent = self._spent(axis, now)
                axes[axis] = {"limit": limit, "spent": spent, "left": max(0, limit - spent)}
        exhausted = sorted(_REASONS[axis] for axis in axes if axes[axis]["left"] == 0)
        return {"axes": axes, "exhausted": exhausted}

    def warnings(self, now):
        with self._db:
            for axis in self.warned_axes:
                self._alert(axis, now)
            due = self._db.execute("SELECT axis FROM alerts WHERE NOT sent").fetchall()
            self._db.execute("UPDATE alerts SET sent = 1 WHERE NOT sent")
        return [axis for (axis,) in due]

    def _one(self, query, *values):
        row = self._db.execute(query, values).fetchone()
        return None if row is None else row[0]

    def _term(self, name):
        return self._one("SELECT value FROM terms WHERE name = ?", name)

    def _era(self, axis):
        return self._term("era") if axis == _CONTEXT else 0

    def _spent(self, axis, now):
        if axis == _TIME:
            return now - self._term("began")
        query = "SELECT SUM(amount) FROM debits WHERE axis = ? AND era = ?"
        return self._one(query, axis, self._era(axis)) or 0

    def _is_out(self, axis, now):
        limit = self._term(axis)
        return limit is not None and self._spent(axis, now) >= limit

    def _open_context(self, carried, now):
        self._db.execute("UPDATE terms SET value = value + 1 WHERE name = 'era'")
        self._post(_CONTEXT, carried, now)

    def _post(self, axis, amount, now):
        row = (axis, amount, now, self._era(axis))
        self._db.execute("INSERT INTO debits VALUES (?, ?, ?, ?)", row)
        self._alert(axis, now)

    def _alert(self, axis, now):
        limit = self._term(axis)
        if limit is None or axis not in self.warned_axes:
            return
        if self._spent(axis, now) >= math.floor(Fraction(str(self.warn_at)) * limit):
            row = (axis, self._era(axis))
            self._db.execute("INSERT OR IGNORE INTO alerts VALUES (?, ?, 0)", row)


class SilentSummary(Counters):
    """A summary's bill skips the threshold check, so no warning comes when it crosses the mark."""

    breaks = "warns-once"

    def _bill(self, billed):
        self._state["spent"][_OUTPUT] += billed


class BillCappedAtRemainder(Counters):
    """Charges a summary no more than what was left, as if the provider had stopped there."""

    breaks = "summary-charged"

    def _bill(self, billed):
        limit = self._state["limits"][_OUTPUT]
        if limit is not None:
            billed = min(billed, max(0, limit - self._state["spent"][_OUTPUT]))
        super()._bill(billed)


class ClockDropsDays(Counters):
    """Reads `timedelta.seconds` and forgets `days`, so the time starts again after 24 hours."""

    breaks = "time-passes"

    def _elapsed(self, now):
        gone = timedelta(milliseconds=super()._elapsed(now))
        return gone.seconds * 1000 + gone.microseconds // 1000


class OutputCappedByWindow(Counters):
    """Lowers the session's output limit to the context limit, as if it were for one reply."""

    breaks = "limits-stand"

    def start(self, limits, seed, now):
        if limits.get(_OUTPUT) and limits.get(_CONTEXT):
            limits = limits | {_OUTPUT: min(limits[_OUTPUT], limits[_CONTEXT])}
        super().start(limits, seed, now)


class EmptyDebitSaysNothing(Ledger):
    """Returns early for an amount of 0, and so lists no reason for an axis that is exhausted."""

    breaks = "own-reason"

    def spend(self, axis, amount, now):
        if not amount:
            return {"exhausted": [], "carried": None}
        return super().spend(axis, amount, now)


class TwinDebitsCollapse(Ledger):
    """Takes a second debit of the same amount in the same millisecond for a retry, and drops it."""

    breaks = "exact-debit"

    def _post(self, axis, amount, now):
        query = "SELECT 1 FROM debits WHERE axis = ? AND amount = ? AND at = ? AND era = ?"
        if not self._one(query, axis, amount, now, self._era(axis)):
            super()._post(axis, amount, now)


class ContextCutByTimestamp(Ledger):
    """Finds the context's rows by time, so old debits from the reset's millisecond still count."""

    breaks = "context-rearms"

    def _spent(self, axis, now):
        if axis != _CONTEXT:
            return super()._spent(axis, now)
        since = self._one("SELECT MIN(at) FROM debits WHERE era = ?", self._era(axis))
        return self._one("SELECT SUM(amount) FROM debits WHERE axis = ? AND at >= ?", axis, since)


class TidyingRefunds(Ledger):
    """On closing, it prunes all but the last three eras, forgetting that lasting debits have era 0.

    So a restart after two or more resets refunds the turns, the output and the queries.
    """

    breaks = "restart-carries"

    def close(self):
        with self._db:
            self._db.execute("DELETE FROM debits WHERE era <= ? - 3", (self._term("era"),))
        super().close()
