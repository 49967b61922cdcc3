"""The generator of `budget` cases."""

from collections.abc import Callable
from functools import partial

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.budget.builder import BudgetPlanBuilder
from ctxspec.profiles.shared.axes import AXES, CONTEXT, OUTPUT, QUERIES, TIME, TURNS
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.support.values import Record

_ACTIONS = {"spend": 10, "wait": 5, "warning": 6, "limit": 3, "reset": 6, "restart": 2}
_ACTIONS |= {"warn-again": 2, "costly-summary": 1}
# No axis runs out by the way, so an implementation that then refuses calls goes on to the end.
_ROOMY: Record = {TURNS: 1000, OUTPUT: 100_003, CONTEXT: 10_001, QUERIES: 500, TIME: 3_600_001}
_SUMMARY = {"billed": 7, "size": 5}


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    theme(builder)
    if new_process:
        builder.restart(new_process=True)
    builder.maybe_read(100)
    return builder.plan


class _Builder(BudgetPlanBuilder):
    def debit(self, axis: str, amount: int) -> None:
        if axis == TIME:
            self.add("wait", ms=amount)
        else:
            self.add("spend", axis=axis, amount=amount)

    def reach(self, axis: str, mark: str, offset: int = 0) -> None:
        self.add("reach", axis=axis, mark=mark, offset=offset)
        self.maybe_read(100)

    def interrupt(self, how: str) -> None:
        """Twice, with no call in between that could save the state again."""
        for _ in range(2):
            if how == "restart":
                self.add_restart()
            else:
                self.add("reset", summary=None)
        self.maybe_read(100)

    def mixed(self) -> None:
        rng = self.rng
        self.start_at_random()
        for _ in range(rng.between(5, 13)):
            action = rng.weighted(_ACTIONS)
            # Repeating an action finds bugs in the state that the first time left behind.
            for _ in range(rng.weighted({1: 14, 2: 4, 3: 1})):
                self.act(action)

    def each_stage(self, axis: str, how: str) -> None:
        """One axis goes from unused to overspent, and is interrupted at each stage."""
        self.start(_ROOMY, seed=3, now=0 if axis == TIME else None)
        self.interrupt(how)
        for mark, offset in (("warning", -1), ("warning", 0), ("warning", 1)):
            self.reach(axis, mark, offset)
            self.interrupt(how)
        for offset in (-1, 0, 1, 40):
            self.reach(axis, "limit", offset)
            self.interrupt(how)

    def odd_limit(self, axis: str, limit: str) -> None:
        """No limit and a limit of 0 must stay apart, and must outlast what is stored or copied."""
        limits = {**_ROOMY, axis: 0 if limit == "zero" else None}
        if limit == "none" and self.rng.chance(50):
            del limits[axis]
        self.start(limits, seed=0)
        self.maybe_read(100)
        large = 550_000 if axis == CONTEXT else 2**35  # Twice that is past any default limit.
        for how in self.rng.sample(["restart", "reset"], 2):
            self.interrupt(how)
            for _ in range(2):
                self.debit(axis, 1 if limit == "zero" else large)
            self.maybe_read(100)

    def warns_again(self) -> None:
        """However a context ends, the next one warns, also after a restart."""
        self.start(_ROOMY, seed=3)
        for ending in self.rng.sample(["reset", "summary", "restart", "limit", "jump"], 5):
            if ending != "jump":
                self.reach(CONTEXT, "warning")
            if ending in ("limit", "jump"):  # The implementation may then reset by itself.
                self.reach(CONTEXT, "limit", self.rng.pick([0, 9]))
                self.reach(CONTEXT, "warning")
            self.add("reset", summary=_SUMMARY if ending == "summary" else None)
            if ending == "restart":
                self.add_restart()
            self.reach(CONTEXT, "warning")
            self.add("reset", summary=None)

    def all_at_once(self, scale: int) -> None:
        """Every axis warns before the warnings are read, and then every axis runs out."""
        self.start({axis: 10 * (1 if axis == CONTEXT else scale) + 1 for axis in AXES}, seed=1)
        self.add("status")
        for mark in ("warning", "limit"):
            for axis in self.rng.sample(AXES, len(AXES)):
                self.add("reach", axis=axis, mark=mark)
            self.maybe_read(100)
        self.interrupt("restart")

    def large_seed(self, seed: int) -> None:
        self.start({**_ROOMY, CONTEXT: 1000}, seed)
        for _ in range(2):
            self.maybe_read(100)
            self.debit(CONTEXT, 1)
            self.maybe_read(100)
            self.add("reset", summary=None)

    def summaries(self, limit: int | None) -> None:
        """The same summary again, one that is too long to use, and one that costs too much."""
        self.start({**_ROOMY, OUTPUT: limit}, seed=3)
        for summary in (
            _SUMMARY,
            _SUMMARY,
            {"billed": 9, "size": 12_000},
            {"billed": 9000, "size": 1},
        ):
            self.debit(CONTEXT, 600)
            self.add("reset", summary=summary)
            if self.rng.chance(50):
                self.add("status")
            self.add_restart()
            self.add("status")

    def many(self, op: str, count: int) -> None:
        """More debits, reads or resets than a short log of them would hold."""
        self.start(_ROOMY, seed=3)
        for axis in AXES:
            self.debit(axis, 2)
        self.add("status")
        for _ in range(count):
            if op == "spend":
                self.debit(self.rng.pick([TURNS, OUTPUT, CONTEXT, QUERIES]), 1)
            elif op == "status":
                self.add("status")
            else:
                self.debit(CONTEXT, 50)
                self.add("reset", summary=_SUMMARY)
        self.add("status")
        self.interrupt("restart")


_SPECIAL: list[Callable[[_Builder], None]] = [
    *(
        partial(_Builder.each_stage, axis=axis, how=how)
        for how in ("restart", "reset")
        for axis in AXES
    ),
    *(
        partial(_Builder.odd_limit, axis=axis, limit=limit)
        for limit in ("zero", "none")
        for axis in AXES
    ),
    _Builder.warns_again,
    *(partial(_Builder.all_at_once, scale=scale) for scale in (1, 2**32)),
    *(partial(_Builder.large_seed, seed=seed) for seed in (995, 1000)),
    *(partial(_Builder.summaries, limit=limit) for limit in (None, 5000)),
    partial(_Builder.many, op="spend", count=270),
    partial(_Builder.many, op="status", count=35),
    partial(_Builder.many, op="reset", count=35),
]
_MIXED = [_Builder.mixed] * len(_SPECIAL)
_THEMES = interleaved(_MIXED, _SPECIAL, _MIXED)
