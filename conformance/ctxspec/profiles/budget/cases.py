"""The generator of `budget` cases."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.budget.builder import SUMMARY, BudgetPlanBuilder
from ctxspec.profiles.shared.axes import AXES, CONTEXT, OUTPUT, QUERIES, TIME, TURNS
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Record

_ACTIONS = {"spend": 10, "wait": 5, "warning": 6, "limit": 3, "reset": 6, "restart": 2}
_ACTIONS |= {"warn-again": 2, "costly-summary": 1}
# No axis runs out by the way, so an implementation that then refuses calls goes on to the end.
_ROOMY: Record = {TURNS: 1000, OUTPUT: 100_003, CONTEXT: 10_001, QUERIES: 500, TIME: 3_600_001}
_SMALL: Record = {TURNS: 3, OUTPUT: 11, CONTEXT: 50, QUERIES: 1, TIME: 999}
_LARGE: Record = {TURNS: 70_000, OUTPUT: 2**40 + 1, CONTEXT: 2_000_003, QUERIES: 300, TIME: 2**33}
_HUGE = 2**52 + 1  # It has 16 digits, and its sum with any time is still exact in JSON.


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    theme(builder)
    if new_process:
        builder.restart(new_process=True)
    builder.maybe_read(100)
    return builder.plan


class _Builder(BudgetPlanBuilder):
    def mixed(self) -> None:
        rng = self.rng
        self.start_at_random()
        for _ in range(rng.between(5, 13)):
            action = rng.weighted(_ACTIONS)
            # Repeating an action finds bugs in the state that the first time left behind.
            for _ in range(rng.weighted({1: 14, 2: 4, 3: 1})):
                self.act(action)

    def walk(self, actions: Sequence[str]) -> None:
        """One order of actions, with a `status` after each unless a restart follows."""
        self.start(_ROOMY, seed=3)
        self.debit_each(2)
        for action, following in zip(actions, [*actions[1:], ""], strict=True):
            self.do(action)
            # A wait is no call. Without a read, the next action is the first to see the new time.
            if following != "restart" and action not in ("wait", "warnings", "status"):
                self.do("status")

    def unwatched(self, pairs: Sequence[tuple[str, str]]) -> None:
        """No read comes between two actions, so none can load, save or refresh the state."""
        self.start(_ROOMY, seed=3)
        self.debit_each(2)
        for pair in pairs:
            self.do("status", *pair)

    def clock_runs_on(self) -> None:
        """The same wait passes alone, and then just before or after a reset or a restart."""
        self.start({**_ROOMY, TIME: _LARGE[TIME]}, seed=3)
        for how, ms in product(("reset", "restart"), (1001, 90_000_001)):
            for before, after in (([], [how]), ([how], [])):
                self.debit(TIME, ms)
                self.do("status", *before)
                self.debit(TIME, ms)
                self.do(*after, "status")

    def huge_limits(self) -> None:
        self.start(dict.fromkeys(AXES, _HUGE), seed=3)
        self.do("status", "debits", "status", "wait", "warnings", "status")
        for axis in (TURNS, OUTPUT, QUERIES):
            self.debit(axis, _HUGE // 2)
            self.do("status")
        self.do("summary", "status", "restart", "status", "debits", "status")
        self.reach(OUTPUT, "limit", -1)

    def limits_meet(self, mix: Record) -> None:
        """No limit depends on another, or on which call comes first."""
        sizes = {"small": _SMALL, "large": _LARGE, "zero": dict.fromkeys(AXES, 0)}
        given = [axis for axis in self.rng.sample(AXES, len(AXES)) if mix[axis] != "absent"]
        limits = {axis: sizes.get(mix[axis], {}).get(axis) for axis in given}
        self.start(limits, seed=7 if mix.get("seed") == "some" else 0)
        self.do(mix["first"], "status")
        for axis in self.rng.sample(AXES, len(AXES)):  # Past each small limit, and no large one.
            self.debit(axis, 90_000_001 if axis == TIME else 60)
            self.do("status")
        self.do("warnings")
        self.do(self.rng.pick(["restart", "reset", "summary"]), "status")

    def one_is_out(self, out: str) -> None:
        """An exhausted axis changes nothing about the others, and a refused call debits nothing."""
        self.start(_ROOMY, seed=3)
        self.debit_each(2)
        self.reach(out, "limit")
        for amount in (0, 3):
            self.debit(out, amount)
            self.do("status")
        others = self.rng.sample([axis for axis in AXES if axis != out], 4)
        for axis in others:
            self.debit(axis, 3)
            self.do("status")
        for how in ("restart", "summary", "reset"):
            self.do(how, "status")
        if out == CONTEXT:
            self.reach(CONTEXT, "limit", 5)
        for mark in ("warning", "limit"):
            for axis in others:
                self.add("reach", axis=axis, mark=mark)
            self.maybe_read(100)
        self.do("summary", "status", "reset", "status")

    def unread(self, how: str) -> None:
        """Warnings wait until they are read, whatever happens in between."""
        self.start(_ROOMY, seed=3)
        for axis in self.rng.sample(AXES, len(AXES)):
            self.add("reach", axis=axis, mark="warning")
        self.do("status", how, "warning", "warnings", how, "status", "warnings")
        self.do("restart", "debits", "warnings")

    def read_late(self) -> None:
        """A warning stays due although more contexts follow, or although its axis runs out."""
        self.start(_ROOMY, seed=3)
        axes = self.rng.sample([TURNS, OUTPUT, QUERIES], 3)
        for axis in axes:
            self.add("reach", axis=axis, mark="warning")
        self.do(*["warning", "reset"] * 11)
        for axis in axes:
            self.add("reach", axis=axis, mark="limit")
        self.do("warnings")

    def warn_together(self) -> None:
        """One call takes several axes past their thresholds."""
        self.start(_ROOMY, seed=3)
        for axis in (TURNS, OUTPUT):
            self.add("reach", axis=axis, mark="warning", offset=-1)
        self.add("reach", axis=TIME, mark="warning")
        self.add("reset", summary={"billed": 3, "size": _ROOMY[CONTEXT] - 50})
        self.do("status", "warnings", CONTEXT, "warnings")

    def exact_thresholds(self, last_step: Sequence[str]) -> None:
        """Each threshold is a whole number. Nothing saves the state after its warning is read."""
        self.start({axis: limit // 100 * 100 for axis, limit in _ROOMY.items()}, seed=2000)
        for axis in self.rng.sample(AXES, len(AXES)):
            self.add("reach", axis=axis, mark="warning", offset=-1)
            self.do("warnings")
            for action in last_step:
                if action == "reach":
                    self.add("reach", axis=axis, mark="warning")
                else:
                    self.do(action)
            self.do("warnings", "restart", "warnings")
            self.debit(axis, 0)
            self.debit(axis, 1)
            self.do("warnings")

    def same_debits(self) -> None:
        """Equal debits at the same time are no retries, and 0 is a debit too."""
        self.start(_ROOMY, seed=3)
        for axis in (TURNS, OUTPUT, CONTEXT, QUERIES):
            for amount in (1, 1, 0):
                self.debit(axis, amount)
            self.do("status")
        for between in ("status", "restart", "reset"):
            self.do("debits", between, "status", "debits", "status")

    def summary_reaches(self, axis: str) -> None:
        """A summary, and no `spend`, takes an axis to its threshold, to its limit and past it."""
        self.start(_ROOMY, seed=3)
        for mark, offset in (("warning", -1), ("limit", -1), ("limit", 0), ("limit", 5)):
            if axis == CONTEXT:
                size = _ROOMY[CONTEXT] - 3 + (offset if mark == "limit" else -50)
                self.debit(CONTEXT, 600)
                self.add("reset", summary={"billed": 0, "size": size})
                self.do("status")
                self.debit(CONTEXT, 1)
            else:
                self.reach(axis, mark, offset)
                for _ in range(2 if mark == "warning" else 1):  # The threshold may be rounded.
                    self.debit(CONTEXT, 600)
                    self.add("reset", summary={"billed": 1, "size": 5})
                    self.do("status")
            self.do("warnings", "status")

    def each_stage(self, axis: str, how: str) -> None:
        """One axis goes from unused to overspent, and is interrupted at each stage."""
        self.start(_ROOMY, seed=3, now=0 if axis == TIME else None)
        self.interrupt(how)
        for mark, offset in (*product(("warning", "limit"), (-1, 0, 1)), ("limit", 40)):
            self.reach(axis, mark, offset)
            self.do(*[how] * (2 if offset in (0, 40) else 1))
            self.maybe_read(100)

    def odd_limit(self, axis: str, limit: str) -> None:
        """No limit and a limit of 0 must stay apart, and must outlast what is stored or copied."""
        limits = {**_ROOMY, axis: 0 if limit == "zero" else None}
        if limit == "none" and self.rng.chance(50):
            del limits[axis]
        self.start(limits, seed=0)
        self.maybe_read(100)
        large = 550_000 if axis == CONTEXT else 2**40  # Twice that is past any default limit.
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
            self.add("reset", summary=SUMMARY if ending == "summary" else None)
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
                self.add("status")  # Axes with equal limits must not share an account.
            self.add("warnings")
        self.interrupt("restart")
        self.interrupt("reset")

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
            SUMMARY,
            SUMMARY,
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
        """More debits, reads, resets or restarts than a short log of them would hold."""
        self.start(_ROOMY, seed=3)
        self.debit_each(2)
        self.reach(OUTPUT, "warning")
        for number in range(count):
            if op == "spend":
                self.debit((TURNS, OUTPUT, CONTEXT, QUERIES)[number % 4], 1)
            elif op == "status":
                self.do("status", "warnings")
            else:
                self.debit(CONTEXT, 50)
                self.do(op)
        self.do("status", "warnings")
        if op == "spend":  # What folds a long log must also keep what is past a limit.
            self.reach(OUTPUT, "limit", 40)
            for _ in range(135):
                self.debit(OUTPUT, 1)
            self.add("status")
        self.interrupt("restart")
        self.do("reset", "status")

    def many_waits(self) -> None:
        """Errors of rounding add up, if the time is summed from one call to the next."""
        self.start(_ROOMY, seed=3)
        for _ in range(20):
            self.debit(TIME, self.rng.between(1, 3000))
            self.do(self.rng.pick(["warnings", TURNS, "status"]))


_Theme = Callable[[_Builder], None]
_BOOKKEEPING = ["debits", "wait", "reset", "summary", "restart"]
_CONTEXT_LIFE = ["warning", "limit", "reset", "restart", "warnings"]
_SINGLE = [TURNS, OUTPUT, CONTEXT, QUERIES, "wait", "status"]
_UNWATCHED = [OUTPUT, CONTEXT, "reset", "summary", "restart"]
_ORDERS: list[_Theme] = [
    *(partial(_Builder.walk, actions=each) for each in walks(_BOOKKEEPING, 3, 6)),
    *(partial(_Builder.walk, actions=each) for each in walks(_CONTEXT_LIFE, 3, 4)),
    *(partial(_Builder.unread, how=how) for how in ("reset", "summary", "limit", "debits")),
    _Builder.warns_again,
    *(
        partial(_Builder.exact_thresholds, last_step=step)
        for step in (["reach"], ["restart", "reach"], ["reach", "reset"])
    ),
    _Builder.same_debits,
    partial(_Builder.many, op="spend", count=390),
    *(partial(_Builder.many, op=op, count=35) for op in ("status", "summary")),
    partial(_Builder.many, op="restart", count=11),
]
_STAGES: list[_Theme] = [
    *(partial(_Builder.one_is_out, out=axis) for axis in AXES),
    *(
        partial(_Builder.each_stage, axis=axis, how=how)
        for how in ("restart", "reset")
        for axis in AXES
    ),
    *(partial(_Builder.all_at_once, scale=scale) for scale in (1, 2**32)),
]
_SIZES: list[_Theme] = [
    *(partial(_Builder.summary_reaches, axis=axis) for axis in (OUTPUT, CONTEXT, TURNS)),
    *(partial(_Builder.summaries, limit=limit) for limit in (None, 5000)),
    *(partial(_Builder.large_seed, seed=seed) for seed in (995, 999, 1000)),
    *(
        partial(_Builder.odd_limit, axis=axis, limit=limit)
        for limit in ("zero", "none")
        for axis in AXES
    ),
]
_CORNERS: list[_Theme] = [
    partial(_Builder.walk, actions=walks(_SINGLE, 2, 1)[0]),
    partial(_Builder.unwatched, pairs=[*product(_UNWATCHED, _UNWATCHED)]),
    _Builder.clock_runs_on,
    _Builder.read_late,
    _Builder.warn_together,
    _Builder.huge_limits,
    partial(_Builder.large_seed, seed=1200),
    _Builder.many_waits,
]
_STARTS = {axis: ["absent", "null", "small", "large"] for axis in AXES}
_STARTS |= {"seed": ["none", "some"], "first": ["status", "restart", "reset", "summary"]}
_MIXES: list[_Theme] = [
    *(partial(_Builder.limits_meet, mix=mix) for mix in mixes(_STARTS)),
    *(
        partial(_Builder.limits_meet, mix=dict.fromkeys(AXES, kind) | {"first": "status"})
        for kind in ("absent", "zero")
    ),
]
_THEMES = interleaved(_ORDERS, _STAGES, _SIZES, _MIXES, [*_CORNERS, _Builder.mixed, _Builder.mixed])
