"""Accounts that are unlike the reference, and valid."""

import json

import ctxspec

AXES = ctxspec.registry("budget-axes").codes
REASONS = dict(zip(AXES, ctxspec.registry("budget-reasons").codes, strict=True))


class Counters(ctxspec.Budget):
    """Goes below 0, never resets by itself, and charges no turn for a summary."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "budget.json"
        self.unread = []
        if self.path.exists():
            vars(self).update(json.loads(self.path.read_text()))

    def close(self):
        kept = {key: value for key, value in vars(self).items() if key not in ("path", "directory")}
        self.path.write_text(json.dumps(kept | {"unread": []}))

    def start(self, limits, seed, now):
        self.limits = {axis: limits.get(axis) for axis in AXES}
        self.spent = dict.fromkeys(AXES, 0) | {"context_tokens": seed}
        self.seed, self.started, self.warned = seed, now, []

    def is_out(self, axis):
        return self.limits[axis] is not None and self.spent[axis] >= self.limits[axis]

    def is_due(self, axis):
        limit = self.limits[axis]
        return limit and self.spent[axis] >= self.warn_at * limit and not self.is_out(axis)

    def settle(self, now):
        self.spent["time_ms"] = now - self.started
        for axis in AXES:
            if axis not in self.warned and self.is_due(axis):
                self.warned.append(axis)
                self.unread.append(axis)
        return [REASONS[axis] for axis in AXES if self.is_out(axis)]

    def spend(self, axis, amount, now):
        self.spent[axis] += amount
        return {"exhausted": self.settle(now), "carried": None}

    def reset(self, summary, now):
        carried = self.seed + (summary["size"] if summary else 0)
        self.spent["output_tokens"] += summary["billed"] if summary else 0
        self.spent["context_tokens"] = carried
        self.warned = [axis for axis in self.warned if axis != "context_tokens"]
        self.settle(now)
        return {"carried": carried, "summarised": bool(summary)}

    def status(self, now):
        exhausted = self.settle(now)
        axes = {
            axis: {
                "limit": limit,
                "spent": self.spent[axis],
                "left": None if limit is None else limit - self.spent[axis],
            }
            for axis, limit in self.limits.items()
        }
        return {"axes": axes, "exhausted": exhausted}

    def warnings(self, now):
        self.settle(now)
        unread, self.unread = self.unread, []
        return unread


class StopsWhenSpent(Counters):
    """Refuses everything once an axis has run out, and rounds its mark down."""

    warn_at = 0.7

    def is_due(self, axis):
        limit = self.limits[axis]
        return limit and self.spent[axis] >= int(self.warn_at * limit)

    def spend(self, axis, amount, now):
        if self.settle(now):
            raise ctxspec.Refused
        return super().spend(axis, amount, now)

    def reset(self, summary, now):
        if set(self.settle(now)) - {"BUDGET_CONTEXT_EXHAUSTED"}:
            raise ctxspec.Refused
        self.spent["turns"] += bool(summary)
        return super().reset(summary, now)


class ResetsByItself(Counters):
    summarises = False
    warn_at = 0.55

    def spend(self, axis, amount, now):
        answer = super().spend(axis, amount, now)
        if self.is_out("context_tokens"):
            answer["carried"] = self.reset(None, now)["carried"]
        return answer


class CountsOnlyWhatIsLimited(Counters):
    """Limits three axes, warns on one, and its clock stands still while it is closed."""

    limited_axes = ("turns", "context_tokens", "time_ms")
    warned_axes = ("context_tokens",)
    counts_downtime = False
    was_closed = False

    def close(self):
        self.was_closed = hasattr(self, "limits")
        super().close()

    def is_due(self, axis):
        return axis in self.warned_axes and super().is_due(axis)

    def settle(self, now):
        if self.was_closed:
            self.started, self.was_closed = now - self.spent["time_ms"], False
        return super().settle(now)

    def status(self, now):
        answer = super().status(now)
        unlimited = dict.fromkeys(["limit", "spent", "left"])
        axes = {axis: answer["axes"][axis] for axis in self.limited_axes}
        shown = {axis: unlimited if row["limit"] is None else row for axis, row in axes.items()}
        return answer | {"axes": shown}
