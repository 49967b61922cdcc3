"""`reset` plans for the rules on the context, its budget and the records."""

from itertools import combinations
from typing import Any

from ctxspec.profiles.shared.axes import CONTEXT, OUTPUT, QUERIES, TIME, TURNS
from ctxspec.profiles.shared.clock import EPOCH
from ctxspec.profiles.shared.generating.awkward import all_near
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Record

STYLES = {"prose": 8, "code": 2, "cjk": 1, "emoji": 1, "mixed": 4, "awkward": 5}
ALL_LIMITED = {TURNS: 100, OUTPUT: 10**12, QUERIES: 10**12, TIME: 10**12}
_ROLES = ["user", "assistant", "tool"]
_AXES = [TURNS, QUERIES, OUTPUT, TIME]
# What an implementation may call the spans that it writes itself.
_OWN_IDS = ["summary", "recap", "seed", "objective", "system", "note", "memory", "pins"]
_OWN_IDS += [f"{name}{glue}1" for name in _OWN_IDS[:3] for glue in "-:"]

# Each is a method of `ResetPlanBuilder`, with its arguments.
PROBES: list[tuple[Any, ...]] = [
    *((probe, axis) for probe in ("runs_out", "limit_of_zero") for axis in (TURNS, OUTPUT, TIME)),
    *(("faults", fault) for fault in ("record", "trace")),
    ("restarts",),
    *(("equal_texts", role) for role in ("user", "system")),
    *(("run_out_together", *axes) for axes in combinations(_AXES, 2)),
    *(("much_to_keep", words) for words in (150, 240, 390)),
    *(("odd_context_limit", limit) for limit in (None, 0)),
    ("edge_of_the_limit",),
    ("pinned_again",),
    ("near_pins",),
    ("near_texts",),
    ("long_texts",),
    ("late_objective",),
    ("many_pins",),
    ("many_spans",),
    ("many_resets",),
    ("limit_of_zero", QUERIES),
    ("small_limit",),
    ("kept_twice",),
    ("everyday_ids",),
]


class ResetPlanBuilder(PlanBuilder):
    def start(self, limits: Record, words: int, summariser: bool = False) -> None:
        self.add("wait", ms=self.rng.pick([0, EPOCH, EPOCH]))
        self.add("start", limits=limits, context_words=words, summariser=summariser, fresh_ids=True)

    def reset(self, fault: str | None = None) -> None:
        self.add("fill", role="assistant", offset=0, fault=fault)
        self.add("turn", fault=fault)

    def two_restarts(self) -> None:
        self.add_restart()
        self.add("reopen")

    def use(self, axis: str, amount: int) -> None:
        if axis == TIME:
            self.add("wait", ms=amount)
        elif axis != TURNS:
            self.add("spend", axis=axis, amount=amount)
        self.add("turn", fault=None)

    def runs_out(self, axis: str) -> None:
        """The last unit goes while the context is full. No reset or restart brings it back."""
        self.start({axis: 3}, 150)
        for _ in range(2):
            self.add("fill", offset=0)
            self.use(axis, 1)
        self.add("fill", offset=0)
        self.use(axis, 1)
        self.add("turn", fault=None)
        self.reset()
        self.two_restarts()
        self.use(axis, 2)

    def limit_of_zero(self, axis: str) -> None:
        self.start(dict.fromkeys(_AXES) | {axis: 0}, 150)
        self.add("turn", fault=None)
        self.add_restart()
        self.add("turn", fault=None)
        self.reset()

    def run_out_together(self, first: str, second: str) -> None:
        """One axis runs out and then another, while the context is small. Then it fills."""
        self.start(ALL_LIMITED | {first: 2, second: 2}, 150)
        self.add("add", words=5, objective=True)
        self.use(first, 0)
        self.use(first, 2)
        if first == QUERIES:  # The work may go on, and then it needs room.
            self.reset()
        self.use(second, self.rng.pick([2, 3, 1000]))
        self.add("spend", axis=OUTPUT, amount=1)
        self.add("add", words=3, pinned=True)
        self.add_restart()
        self.use(TIME, 1)
        self.reset()

    def odd_context_limit(self, limit: int | None) -> None:
        self.add("start", limits=ALL_LIMITED | {CONTEXT: limit}, fresh_ids=True)
        self.add("turn", fault=None)
        self.add_spans_to_keep()
        self.add("add", role="tool", words=3000)
        self.add_restart()
        self.spend_on_each_axis()

    def edge_of_the_limit(self) -> None:
        """The first span is too long. Later the context stops a word short, or at the limit."""
        self.start(ALL_LIMITED, 100)
        for role in _ROLES:
            for offset in (2000, -1, 0):
                self.add("fill", role=role, offset=offset)
                self.add("turn", fault=None)

    def much_to_keep(self, words: int) -> None:
        """From just under half the limit to past it. A reset may fail, but may not cut them."""
        self.start(ALL_LIMITED, 301)
        self.add("add", role="system", words=10)
        self.add("add", role="assistant", words=words // 2 - 10, pinned=True)
        self.add("add", words=words // 2, objective=True)
        self.add("turn", fault=None)
        for _ in range(2):
            self.add("add", role="tool", words=25, count=7)
            self.reset()
            self.add_restart()
        self.spend_on_each_axis()

    def small_limit(self) -> None:
        """There is no room for a fixed reserve, or for a line on each span that was dropped."""
        self.start({}, 48)
        self.add("add", words=3, forms=[" {}\n"], objective=True)
        self.reset()
        self.add("add", role="assistant", words=1, count=50)
        self.add("turn", fault=None)
        self.add("add", words=60, pinned=True)  # It alone is past the limit.
        self.add("turn", fault=None)

    def kept_twice(self) -> None:
        """A span needs room only once, although there are two reasons to keep it."""
        self.start({}, 600)
        self.add("add", role="system", words=135, pinned=True)
        self.add("add", words=135, objective=True, pinned=True)
        for _ in range(2):
            self.add("add", role="assistant", words=40, count=4)
            self.reset()

    def everyday_ids(self) -> None:
        """Spans with such ids are kept if they are pinned, and listed if they are dropped."""
        self.start({}, 600)
        self.add("add", words=2, ids=_OWN_IDS, pinned=True, batch=True)
        self.add("add", words=2, ids=[f"{name[:-1]}2" for name in _OWN_IDS[-6:]], batch=True)
        self.add("add", words=2, ids=["../up", "a/b", ".", "x" * 300], pinned=True, batch=True)
        for _ in range(2):
            self.reset()
            self.add_restart()
        self.add("digests")

    def pinned_again(self) -> None:
        """A span needs room only once, however often it is pinned or carried."""
        self.start({}, 300)
        self.add("add", role="assistant", words=100, ids=["rules"])
        for _ in range(4):
            self.add("pin", span="rules")
        for _ in range(3):
            self.reset()

    def equal_texts(self, first_role: str) -> None:
        """Spans share a text, or a part of one. They differ in role, or in being kept."""
        self.start({}, 600)
        for text, kept in enumerate([{"objective": True}, {"pinned": True}, {}]):
            self.add("add", role=first_role, words=6, text=text)
            self.add("add", words=6, text=text, **kept)
            for role in _ROLES:
                self.add("add", role=role, words=6, text=text)
        self.add("add", words=4, count=2, text=3, pinned=True)
        self.add("add", role="assistant", words=6, forms=["{} and more", "{}"], pinned=True)
        for how, role in zip(["part", "spaced", "part"], _ROLES, strict=True):
            self.add("echo", at=0, role=role, how=how)
        blank = {"id": "blank", "role": "tool", "text": "\t\r\n \t", "objective": False}
        self.add("append", span=blank, fault=None)  # It may cost nothing.
        self.reset()
        self.add_restart()
        self.add("add", role=first_role, words=6, text=2, pinned=True)
        self.add("add", role="tool", words=6, text=2)
        self.reset()

    def add_spans_to_keep(self) -> None:
        self.add("add", words=12, style="awkward", objective=True)
        self.add("add", role=self.rng.pick(_ROLES), words=12, style="awkward", pinned=True)

    def spend_on_each_axis(self) -> None:
        for axis in (OUTPUT, QUERIES):
            self.add("spend", axis=axis, amount=1)
        self.use(TIME, 2**31)

    def faults(self, fault: str) -> None:
        """A reset fails between two that work, and then fails again before each kind of restart."""
        self.start(ALL_LIMITED, 300)
        self.add_spans_to_keep()
        self.spend_on_each_axis()
        for each in (None, fault, fault, None, fault):
            self.reset(each)
        self.two_restarts()
        self.reset()
        for turn_fails in (False, True):  # The reset is still owed, although nothing is appended.
            self.add("fill", role="assistant", offset=3, fault=fault)
            if turn_fails:
                self.add("turn", fault=fault)
            self.add_restart()
            self.add("turn", fault=None)

    def restarts(self) -> None:
        """Each kind of state is the last thing to change before two restarts."""
        self.start(ALL_LIMITED, 300)
        changes = [self.add_spans_to_keep, self.spend_on_each_axis, self.reset, self.reset]
        for change in [*changes, self.spend_on_each_axis, self.reset]:
            self.two_restarts()
            change()

    def near_pins(self) -> None:
        self.start({}, 1500)
        self.add("add", words=2, ids=all_near("s"), pinned=True, batch=True)
        self.add_restart()
        self.reset()

    def near_texts(self) -> None:
        """Some are pinned and others dropped, and none stands for another."""
        self.start({}, 2500)
        near = all_near("x", without=["numbers", "reserved", "long", "wildcards", "separators"])
        forms = [f"{{}} {text} end" for text in near]
        self.add("add", words=1, forms=forms, pinned=True, batch=True)
        self.add("add", role="assistant", words=1, forms=forms, batch=True)
        self.add("keep", at=len(forms), count=1)
        for form in ("\ufeff{}", " {}\n", "{}\r\n"):
            self.add("add", words=3, forms=[form], pinned=True)
            self.add("add", words=3, forms=[form])
        self.reset()

    def long_texts(self) -> None:
        """The spans to keep use just under half the limit. Others differ only at their end."""
        self.start({}, 5000)
        self.add("add", words=1000, objective=True)
        self.add("add", role="tool", words=1000, pinned=True)
        self.add("add", role="assistant", words=900, forms=["{} a", "{} b"])
        self.reset()
        self.add_restart()
        self.reset()

    def late_objective(self) -> None:
        """It comes after a reset. It is pinned too, as is a system span, and each pin twice."""
        self.start({}, 300)
        self.add("add", role="system", words=4, pinned=True)
        self.reset()
        self.add("add", words=8, objective=True, pinned=True)
        self.add("add", role="system", words=4)
        self.add("keep", at=0, count=3)
        self.add("echo", at=1, role="assistant", how="same")
        self.reset()
        self.add("add", words=4, pinned=True)
        self.reset()

    def many_pins(self) -> None:
        self.start({}, 900)
        self.add("add", words=1, count=135, pinned=True, batch=True)
        self.add_restart()
        self.reset()

    def many_spans(self) -> None:
        self.start({}, 5000)
        self.add_spans_to_keep()
        self.add("add", role="assistant", words=1, count=1010, batch=True)
        self.add("turn", fault=None)
        self.reset()

    def many_resets(self) -> None:
        self.start({}, 150)
        self.add_spans_to_keep()
        for _ in range(130):
            self.reset()
        self.add_restart()
        self.reset()
