"""Two valid budgets, and eight faulty ones."""

import json
import math

import ctxspec

_CONTEXT, _OUTPUT, _TIME = "context_tokens", "output_tokens", "time_ms"
_REASONS = {
    "turns": "BUDGET_TURNS_EXHAUSTED",
    _OUTPUT: "BUDGET_TOKENS_EXHAUSTED",
    _CONTEXT: "BUDGET_CONTEXT_EXHAUSTED",
    "queries": "BUDGET_QUERIES_EXHAUSTED",
    _TIME: "TIME_BUDGET_EXHAUSTED",
}


class Snapshot(ctxspec.Budget):
    """Counters in one JSON file. Never refuses, and resets only when told to."""

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "budget.json"
        self._state = json.loads(self._path.read_text()) if self._path.exists() else None

    def _dump(self):
        return self._state

    def _save(self):
        draft = self._path.with_suffix(".new")
        draft.write_text(json.dumps(self._dump()))
        draft.replace(self._path)

    def start(self, limits, seed, now):
        self._state = {
            "limits": {axis: limits.get(axis) for axis in _REASONS},
            "spent": {**dict.fromkeys(_REASONS, 0), _CONTEXT: seed},
            "seed": seed,
            "began": now,
            "warned": [],
            "queue": [],
        }
        self._save()

    def _tick(self, now):
        self._state["spent"][_TIME] = now - self._state["began"]

    def _check(self, axis):
        state = self._state
        limit = state["limits"][axis]
        if limit is None or axis in state["warned"]:
            return
        if state["spent"][axis] >= self.warn_at * limit:
            state["warned"].append(axis)
            state["queue"].append(axis)

    def _debit(self, axis, amount):
        self._state["spent"][axis] += amount
        self._check(axis)

    def _exhausted(self):
        limits, spent = self._state["limits"], self._state["spent"]
        return [_REASONS[a] for a, most in limits.items() if most is not None and spent[a] >= most]

    def spend(self, axis, amount, now):
        self._tick(now)
        self._debit(axis, amount)
        self._save()
        return {"exhausted": self._exhausted(), "carried": None}

    def _summarise(self, summary):
        """Pay for the summary, and return the size of what is kept of it."""
        self._debit(_OUTPUT, summary["billed"])
        return summary["size"] if self._fits(summary) else 0

    def _fits(self, summary):
        limit = self._state["limits"][_CONTEXT]
        return limit is None or self._state["seed"] + summary["size"] < limit

    def reset(self, summary, now):
        state = self._state
        self._tick(now)
        carried = state["seed"] + (self._summarise(summary) if summary else 0)
        state["spent"][_CONTEXT] = carried
        state["warned"] = [axis for axis in state["warned"] if axis != _CONTEXT]
        self._save()
        return {"carried": carried, "summarised": summary is not None}

    def status(self, now):
        self._tick(now)
        axes = {}
        for axis, limit in self._state["limits"].items():
            spent = self._state["spent"][axis]
            left = None if limit is None else limit - spent
            axes[axis] = {"limit": limit, "spent": spent, "left": left}
        return {"axes": axes, "exhausted": self._exhausted()}

    def _drain(self, now):
        self._tick(now)
        self._check(_TIME)
        due, self._state["queue"] = self._state["queue"], []
        return due

    def warnings(self, now):
        due = self._drain(now)
        self._save()
        return due


class Ledger(ctxspec.Budget):
    """A journal of events. Resets by itself, refuses more work, and bills a summary's turn."""

    warn_at = 0.75
    warned_axes = ["output_tokens", "context_tokens", "time_ms"]  # noqa: RUF012
    _LONGEST = 24
    _owed = ()

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "ledger.jsonl"
        lines = self._path.read_text().splitlines() if self._path.exists() else []
        self._events = [json.loads(line) for line in lines]

    def _log(self, *event):
        if len(self._events) >= self._LONGEST:
            self._compact()
        self._events.append(list(event))
        with self._path.open("a") as file:
            file.write(json.dumps(event) + "\n")

    def _balance(self, axis):
        return self._total(axis)

    def _compact(self):
        totals = [["debit", axis, self._balance(axis)] for axis in _REASONS if axis != _TIME]
        told = [["told", axis, 0] for axis in self.warned_axes if self._told(axis)]
        self._events = [self._events[0], *totals, *told]
        self._path.write_text("".join(json.dumps(event) + "\n" for event in self._events))

    def _total(self, axis):
        total = 0
        for kind, name, amount in self._events[1:]:
            if name == axis and kind != "told":
                total = amount if kind == "fresh" else total + amount
        return total

    def _told(self, axis):
        marks = [kind for kind, name, _ in self._events[1:] if name == axis and kind != "debit"]
        return marks[-1:] == ["told"]

    def _limit(self, axis):
        return self._events[0][1].get(axis)

    def _spent(self, axis, now):
        return now - self._events[0][3] if axis == _TIME else self._total(axis)

    def _out(self, axis, now):
        return self._limit(axis) is not None and self._spent(axis, now) >= self._limit(axis)

    def _due(self, axis, now):
        limit = self._limit(axis)
        if axis not in self.warned_axes or not limit or self._told(axis):
            return False
        return self._spent(axis, now) >= math.ceil(limit * self.warn_at)

    def _fresh(self, carried, now):
        if self._due(_CONTEXT, now):
            self._owed = (*self._owed, _CONTEXT)
        self._log("fresh", _CONTEXT, carried)
        return carried

    def start(self, limits, seed, now):
        if limits.get(_CONTEXT) is not None and seed >= limits[_CONTEXT]:
            raise ctxspec.Refused("the seed fills the context")
        self._log("start", dict(limits), seed, now)
        self._log("fresh", _CONTEXT, seed)

    def spend(self, axis, amount, now):
        if axis == "queries" and amount and self._out(axis, now):
            raise ctxspec.Refused("no questions are left")
        self._log("debit", axis, amount)
        out = self._out(axis, now)
        carried = self._fresh(self._events[0][2], now) if out and axis == _CONTEXT else None
        return {"exhausted": [_REASONS[axis]] * out, "carried": carried}

    def _admit_summary(self, now):
        if self._out(_OUTPUT, now):
            raise ctxspec.Refused("no tokens are left for a summary")
        self._log("debit", "turns", 1)

    def reset(self, summary, now):
        carried = self._events[0][2]
        if summary:
            self._admit_summary(now)
            self._log("debit", _OUTPUT, summary["billed"])
            carried += summary["size"]
        return {"carried": self._fresh(carried, now), "summarised": bool(summary)}

    def status(self, now):
        axes = {}
        for axis in _REASONS:
            limit, spent = self._limit(axis), self._spent(axis, now)
            axes[axis] = dict.fromkeys(("limit", "spent", "left"))
            if limit is not None:
                axes[axis] = {"limit": limit, "spent": spent, "left": limit - spent}
        return {"axes": axes, "exhausted": sorted(_REASONS[a] for a in axes if self._out(a, now))}

    def warnings(self, now):
        due = [axis for axis in self.warned_axes if self._due(axis, now)]
        for axis in due:
            self._log("told", axis, 0)
        owed, self._owed = self._owed, ()
        return [*owed, *due]


class DiscardedSummaryIsFree(Snapshot):
    """A summary that is too large for the new context is thrown away before it is billed."""

    breaks = "summary-charged"

    def _summarise(self, summary):
        return super()._summarise(summary) if self._fits(summary) else 0


class DeliveryNotSaved(Snapshot):
    """`warnings` counts as a read and saves nothing, so a restart right after it warns again."""

    breaks = "warns-once"

    def warnings(self, now):
        return self._drain(now)


class ZeroLimitOmitted(Snapshot):
    """The file writes empty limits as null, so a limit of 0 is unlimited after a restart."""

    breaks = "restart-carries"

    def _dump(self):
        limits = {axis: limit or None for axis, limit in self._state["limits"].items()}
        return {**self._state, "limits": limits}


class ClockStopsWhenExhausted(Snapshot):
    """The session counts as over once any axis is exhausted, so its clock stops."""

    breaks = "time-passes"

    def _tick(self, now):
        if not self._exhausted():
            super()._tick(now)


class OldSummaryIsFloor(Ledger):
    """A reopened ledger takes the seed from the last new context, which may hold a summary.

    It uses that for the counter only, so a later reset leaves less than limit - carried.
    """

    breaks = "context-rearms"

    def __init__(self, directory):
        super().__init__(directory)
        self._floor = ([0] + [event[2] for event in self._events if event[0] == "fresh"])[-1]

    def _fresh(self, carried, now):
        super()._fresh(max(carried, self._floor), now)
        return carried


class EmptyDebitShortcut(Ledger):
    """A debit of 0 skips the journal, and so does not report that its axis is exhausted."""

    breaks = "own-reason"

    def spend(self, axis, amount, now):
        if amount == 0:
            return {"exhausted": [], "carried": None}
        return super().spend(axis, amount, now)


class RefusedResetCostsTurn(Ledger):
    """The summariser's turn is booked before the check that refuses the reset."""

    breaks = "answers"

    def _admit_summary(self, now):
        self._log("debit", "turns", 1)
        if self._out(_OUTPUT, now):
            raise ctxspec.Refused("no tokens are left for a summary")


class CompactionForgivesOvershoot(Ledger):
    """Compacting a long journal caps each total at its limit, which loses any overshoot."""

    breaks = "exact-debit"

    def _balance(self, axis):
        limit = self._limit(axis)
        return self._total(axis) if limit is None else min(limit, self._total(axis))
