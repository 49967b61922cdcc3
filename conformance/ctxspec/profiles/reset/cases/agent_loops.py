"""`reset` plans in which turns alternate with what they append, for the rules on what is sent."""

from itertools import product
from typing import Any

from ctxspec.profiles.reset.cases.contexts import STYLES
from ctxspec.profiles.shared.axes import OUTPUT, QUERIES, TIME, TURNS
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.profiles.shared.generating.covering import mixes
from ctxspec.support.values import Record

_BATCHES = mixes(
    {
        # A number of parallel results, and the percentage of the limit for each.
        "results": [(1, 38), (3, 28), (1, 125), (2, 70), (5, 9), (3, 200)],
        "then": ["nothing", "user", "system", "tool", "pin", "restart", "failed turn"],
        "before": ["nothing", "call", "nearly full"],
        # A number is the length of the summary, as a percentage of the limit.
        "summary": [None, None, "error", 35, 70, 120],
    }
)
_PLAIN = [batch for batch in _BATCHES if not batch["summary"]]
_SUMMARISED = [batch for batch in _BATCHES if batch["summary"]]
_ROOMY_ACTIONS = ["user", "assistant", "tool", "system", "pin", "restart", "use", "nothing"]

# Each is a method of `AgentLoopBuilder`, with its arguments. The first two exercise every rule.
LOOPS: list[tuple[Any, ...]] = [
    ("results", _PLAIN[::2], 0),
    ("roomy", None),
    ("results", _PLAIN[1::2], 25),
    *(("results", _SUMMARISED[start::4], start % 2 * 25) for start in range(4)),
    *(("roomy", summary) for summary in ("none", "text", "error")),
    ("many_short_results",),
    *(("many_results", *sizes) for sizes in [(2500, 35, 90), (200, 70, 9)]),
    *(("pinned_result", restarts) for restarts in (0, 2)),
    ("uneven_results",),
    ("repeated_results",),
    ("results_after_a_fault",),
    *(("nearly_full", summary) for summary in ("text", "error")),
    ("short_results_before_a_long_one",),
]


class AgentLoopBuilder(PlanBuilder):
    limit = 0

    def start(self, summariser: bool, limit: int | None = None, objective: bool = True) -> None:
        self.limit = limit or self.rng.pick([400, 600, 1000])
        limits = {QUERIES: 100, TIME: 10**9} | ({} if summariser else {TURNS: 500, OUTPUT: 500})
        limits = limits if self.rng.chance(50) or not objective else {}
        self.add(
            "start", limits=limits, context_words=self.limit, summariser=summariser, fresh_ids=True
        )
        self.add("add", role="system", words=6)
        self.add("add", words=8, objective=objective)

    def turn(self, restarts: int | None = None, fault: str | None = None) -> None:
        restarts = self.rng.weighted({0: 13, 1: 4, 2: 3}) if restarts is None else restarts
        if restarts:
            self.add_restart()
        if restarts == 2:
            self.add("reopen")
        self.add("turn", fault=fault)

    def overflow(self, restarts: int | None = None, fault: str | None = None) -> None:
        """Fill the context with enough newer spans that a reset carries none of the older ones."""
        count = self.rng.pick([1, 1, 2, 4])
        self.add(
            "add", role="assistant", words=self.limit * 2 // 3 // count, count=count, fault=fault
        )
        self.add("fill", role="assistant", offset=1, fault=fault)
        self.turn(restarts, fault)

    def interject(self, action: str) -> None:
        match action:
            case "user" | "assistant" | "tool" | "system":
                self.add("add", role=action, words=self.rng.pick([3, 8]))
            case "pin":
                self.add("add", words=3, pinned=True)
            case "restart":
                self.add_restart()
            case "use":
                self.add("wait", ms=90_000_000)  # past a day, for a request that has the date
                for axis in (QUERIES, OUTPUT):
                    self.add("spend", axis=axis, amount=1)
            case "failed turn":
                self.turn(0, self.rng.pick(["record", "trace"]))

    def results(self, batches: list[Record], pinned_percent: int) -> None:
        self.start(summariser=bool(batches[0]["summary"]), limit=1600 if pinned_percent else 600)
        if pinned_percent:
            self.add("add", role="assistant", words=self.limit * pinned_percent // 100, pinned=True)
        for batch in batches:
            if batch["summary"] == "error":
                self.add("summariser", answers="error")
            elif batch["summary"]:
                self.add("summariser", answers="text", words=self.limit * batch["summary"] // 100)
            if batch["before"] == "call":
                self.interject("assistant")
            elif batch["before"] == "nearly full":
                self.add("fill", role="assistant", offset=-self.limit // 8)
            (count, percent), style = batch["results"], self.rng.weighted(STYLES)
            self.add(
                "add", role="tool", words=self.limit * percent // 100, count=count, style=style
            )
            self.interject(batch["then"])
            self.turn(0)

    def many_results(self, limit: int, count: int, words: int) -> None:
        self.start(summariser=False, limit=limit)
        self.add("add", role="tool", words=words, count=count)
        self.turn()

    def pinned_result(self, restarts: int) -> None:
        """It stays whole, although the other unseen results have to be shortened."""
        self.start(summariser=False, limit=2000 if restarts else 400)
        percent = 20 if restarts else 40
        self.add("add", role="tool", words=self.limit * percent // 100, pinned=True)
        self.add("add", role="tool", words=self.limit * 3 // 10, count=6)
        self.turn(restarts)
        self.overflow()

    def uneven_results(self) -> None:
        """Short and long ones together, text without spaces, and a long message after results."""
        self.start(summariser=False, limit=600)
        for sizes in ([1, 900, 4], [700, 2, 200]):
            for words in sizes:
                self.add("add", role="tool", words=words)
            self.turn()
        self.add("add", role="tool", words=1500, style="unbroken")
        self.turn()
        self.add("add", role="tool", words=700, one_line=True)
        self.add("add", role="tool", words=400, forms=["\n\n  {}\n\n"])
        blank = {"id": "blank", "role": "tool", "text": " \n", "objective": False}
        self.add("append", span=blank, fault=None)
        self.turn()
        for percent in (30, 90):
            self.add("add", role="tool", words=self.limit * 4 // 5)
            self.add("add", words=self.limit * percent // 100)
            self.turn()

    def short_results_before_a_long_one(self) -> None:
        self.start(summariser=False, limit=600)
        self.add("add", role="tool", words=1, count=110, batch=True)
        self.add("add", role="tool", words=700)
        self.turn()

    def nearly_full(self, summary: str) -> None:
        """Whatever a request adds to the context has to fit, wherever the next reset is due."""
        self.start(summariser=True, limit=600)
        self.add("add", role="system", words=130)
        self.add("add", role="assistant", words=100, pinned=True)
        self.add("summariser", answers=summary, words=210)
        self.overflow(0)
        self.add("summariser", answers="text", words=5)
        for short_by in (250, 185, 155, 125, 95, 65, 35, 2):
            self.add("fill", role="assistant", offset=-short_by)
            self.turn(0)
        self.add("summariser", answers="text", words=170)
        self.add("add", role="tool", words=500)
        self.turn(0)

    def repeated_results(self) -> None:
        """A tool gives the same answer again, so that equal contexts are reset at the same time."""
        self.start(summariser=False, limit=400)
        for count in (1, 1, 1, 2):
            self.add("add", role="tool", words=500, count=count, text=0)
            self.turn(0)
        for _ in range(2):
            self.add("add", role="tool", words=20, text=1)
            self.add("fill", role="tool", offset=50)
            self.turn(0)

    def results_after_a_fault(self) -> None:
        """A turn that did not begin has shown nothing."""
        self.start(summariser=False)
        for fault, restarts in product(["record", "trace"], [0, 1]):
            self.add("add", role="tool", words=self.limit // 5)
            self.add("fill", role="tool", offset=5, fault=fault)
            self.add("turn", fault=fault)
            self.turn(restarts)

    def roomy(self, summary: str | None) -> None:
        """Each action comes between two requests. With `summary`, a reset has come before."""
        self.start(summary in ("text", "error"), limit=1000, objective=bool(summary))
        if summary:
            self.overflow(0)
        if summary == "error":
            self.add("summariser", answers="error")
            self.overflow(0)
        self.turn(0)
        for action in self.rng.sample(_ROOMY_ACTIONS, len(_ROOMY_ACTIONS)):
            self.interject(action)
            self.turn(0)
        for role in ("user", "tool", "assistant"):
            self.add("add", role=role, words=2, count=2, text=0)
            self.turn(0)
        if not summary:
            self.add("add", words=6, style="awkward", objective=True)
            self.add("add", role="tool", words=300)
            self.turn(0)
            self.add("keep", at=2)
        self.turn(0)
        self.turn(2)
        for short_by in (2, 0):  # up to half the limit
            self.add("fill", role="assistant", offset=-self.limit // 2 - short_by)
            self.turn(0)

    def many_short_results(self) -> None:
        self.start(summariser=False, limit=4000)
        for count in (1, 130, 2):
            self.add("add", role="user", words=6, style="awkward")
            self.add("add", role="tool", words=3, count=count, batch=True)
            self.interject("assistant")
            self.turn(count % 3)
        for _ in range(22):
            self.interject("user")
            self.turn(0)
