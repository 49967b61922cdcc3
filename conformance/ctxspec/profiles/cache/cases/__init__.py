"""The generator of `cache` cases."""

from collections.abc import Sequence
from itertools import pairwise

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.cache.cases import traffic
from ctxspec.profiles.cache.cases.heads import (
    LONG_TEXT,
    MODELS,
    NEAR_HEADS,
    many_tools,
    tool,
    twin_heads,
    unlike_heads,
)
from ctxspec.profiles.shared.clock import EPOCH
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, all_near, awkward_text
from ctxspec.profiles.shared.generating.builder import PlanBuilder, strided
from ctxspec.profiles.shared.generating.covering import walks
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern
from ctxspec.support.values import Json, Record

_INSTRUCTIONS = [
    "Be brief.",
    "Use  tabs.\nNever push.",
    "请用中文回答 🚀",
    " ".join(FRAGMENTS),
    "Keep to the guide. " * 500,
]
_TOOLS = ["read", "write", "run", "find", "move", "ask"]
_ACTIONS = {
    "say": 5,
    "same-request": 3,
    "other-requests": 5,
    "telemetry": 8,
    "two-keys": 3,
    "wait": 2,
    "restart": 2,
    "workload": 7,
}
_PATTERNS = ["ask_again", "undo", "idle_restarts", "use_again"]
_ON_A_KEY = ["hit", "miss", "age", "restart", "write", "request", "other-key"]
_MESSAGES = ["user", "assistant", "same-user", "same-assistant"]
_MANY_REQUESTS = ["many", "many-messages", "key-order", "head-order", "sibling-keys", "twin-heads"]
_SINGLE_KINDS = [
    *NEAR_HEADS,
    *_PATTERNS,
    *["many", "many-messages", "near-prefixes", "uneven-workloads", "tight-headroom"],
    *["renewal", "long-silence", "report-after-restart", "bystander-calls", "long-runs"],
    *["classes", "headrooms", "successions", "slopes"],
]
# A default run has one case of each kind: its name, and what it is about.
_KINDS: list[tuple[str, ...]] = [
    *((kind,) for kind in _SINGLE_KINDS),
    *(("key-order", *walk) for walk in walks(_ON_A_KEY, 3, 9) + walks(_ON_A_KEY[:4], 4, 7)),
    *(("head-order", *walk) for walk in walks([*"0123", "restart"], 3, 2)),
    ("head-order", *walks("0456", 2, 1)[0]),
    *(("talk-order", *walk) for walk in walks(_MESSAGES, 2, 4)),
    *(("request-order", *walk) for walk in walks(["hit", "miss", "write", "expire"], 3, 2)),
    *((kind,) for kind in ("edges", "sibling-keys", "many-keys", "twin-heads", "many-tools")),
]
_KINDS = strided(_KINDS + [("actions",)] * (60 - len(_KINDS)), 7)
# In hundredths. They avoid 1, where the rules allow either answer.
_EXPONENTS = [0, 50, 60, 85, 88, 112, 115, 140, 200]
_HIT, _MISS = {"read": 2048, "written": 0}, {"read": 0, "written": 0}
# Runs of each kind, in an order that has no period.
_EVERY_REPORT = ["write", *["hit"] * 3, *["miss"] * 3, "hit", "write", "miss", "hit"]
_REPORTS = {
    "hit": [(2048, 0), (2048, 0), (1, 0), (1024, 9000), (1, 200_000), (2**31, 1)],
    "write": [(0, 2048), (0, 1), (0, 200_000)],
    "miss": [(0, 0)],
}


def generate(rng: Rng, new_process: bool) -> Plan:
    kind, *about = rng.in_turn(_KINDS)
    # Their many requests should be small.
    is_plain = kind in (*NEAR_HEADS, *_MANY_REQUESTS)
    tools = 6 if new_process else rng.below(2 if is_plain else 5)
    builder = CachePlanBuilder(rng, tools, _INSTRUCTIONS[: 3 if is_plain else None])
    builder.add("wait", ms=rng.pick([0, EPOCH]))
    if kind != "talk-order":
        builder.act("say")
    builder.act("same-request")
    if kind == "key-order":
        builder.act_on_key(about)
    elif kind == "head-order":
        builder.switch_heads(about)
    elif kind == "talk-order":
        builder.talk(about)
    elif kind == "request-order":
        builder.request_after_each(about)
    elif kind == "actions":
        for _ in range(rng.between(4, 8)):
            builder.act(rng.weighted(_ACTIONS))
    elif kind in NEAR_HEADS:
        builder.request_each(NEAR_HEADS[kind](builder.head))
    elif kind in (*_PATTERNS, "many"):
        builder.follow_pattern(kind)
    else:
        builder.act(kind)
    if new_process:
        builder.switch_heads("056")
        builder.add_restart(new_process=True, moved=True)
        builder.switch_heads("650")
    builder.act("same-request")
    return builder.plan


class CachePlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng, tools: int, instructions: list[str]) -> None:
        super().__init__(rng)
        self.head: Record = {
            "model": rng.pick(MODELS),
            "instructions": rng.pick(instructions),
            "tools": [tool(name) for name in _TOOLS[:tools]],
        }

    def act(self, action: str) -> None:
        rng = self.rng
        match action:
            case "say":
                for role in ["user", "assistant", "user"][rng.pick([0, 2]) :]:
                    text = f"Message <{len(self.plan)}> of the talk."
                    self.add(
                        "say", role=role, text=awkward_text(rng, text) if rng.chance(15) else text
                    )
            case "many-messages":
                self.add("say", role="assistant", text=LONG_TEXT)
                self.add("say", role="user", text="Go on.")
                for report in ("write", "hit", "miss"):
                    self.report(report)
                    self.act("same-request")
                for _ in range(70):
                    self.act("say")
                self.every_report()
            case "same-request":
                self.add("request", **self.head)
            case "other-requests":
                near = NEAR_HEADS[rng.pick([name for name in NEAR_HEADS if name != "large"])]
                changes = near(self.head)
                for change in changes[(start := rng.below(len(changes) - 2)) : start + 3]:
                    self.add("request", **self.head | change)
                self.add("ask")
            case "telemetry":
                self.telemetry()
            case "two-keys":
                self.two_keys()
            case "renewal":  # The second read starts a new lifetime, which ends like the first.
                for _ in range(2):
                    self.add("report", **_HIT)
                    self.add("age", percent=60)
                    self.add("ask")
                self.add("age", percent=60)
                self.add("ask")
                self.add("report", read=1, written=0)
                self.add("ask")
            case "long-runs":  # A count of earlier reports must not outweigh the last one.
                for run, last in (("hit", "miss"), ("miss", "hit"), ("write", "miss")):
                    for report in [*[run] * 20, last]:
                        self.report(report)
                    self.add("ask")
                    self.act("same-request")
            case "long-silence":  # A clock that wraps around would find the report recent.
                for silence in (86_400_000, 2**32):
                    self.add("report", **_HIT)
                    self.add("wait", ms=silence)
                    self.add("age", percent=10)
                    self.add("ask")
            case "report-after-restart":  # The new instance has not made this key itself.
                for report in ("hit", "miss", "hit"):
                    self.add_restart()
                    self.report(report)
                    self.add("ask")
                self.add("age", offset=1)
                self.add_restart()
                self.add("ask")
            case "wait":
                self.add("wait", ms=rng.pick([1, 1000, 61_000, 90_000_000]))
            case "restart":
                for _ in range(rng.pick([1, 1, 2])):
                    self.add_restart(moved=rng.chance(50))
            case "bystander-calls":
                self.bystander_calls()
            case "edges":
                self.edges_of_a_lifetime()
            case "sibling-keys":
                self.sibling_keys()
            case "many-keys":
                self.many_keys()
            case "twin-heads":  # After the restart, the other one of each pair comes first.
                heads = [head for pair in twin_heads() for head in pair]
                for order in (heads, heads[::-1]):
                    self.add_restart()
                    for head in order:
                        self.add("request", **self.head | head)
            case "many-tools":
                self.talk_about_tools()
            case "classes":
                self.plan += traffic.classes()
            case "headrooms":
                self.plan += traffic.headrooms()
            case "successions":
                self.plan += traffic.successions()
            case "slopes":
                self.plan += traffic.slopes(rng)
            case "workload":
                self.workload()
            case "near-prefixes":
                ids = all_near("p", without=["padding", "spacing", "line-ends"])
                for exponent in (140, 50):
                    self.workload(ids=rng.sample(ids, len(ids)), count=len(ids), exponent=exponent)
            case "uneven-workloads":
                self.uneven_workloads()
            case "tight-headroom":  # One limit binds at a time, and much is worth warming.
                limits = [(count, 10**6) for count in (0, 1, 3)]
                for requests, tokens in limits + [(100, most) for most in (0, 999, 2999, 5999)]:
                    headroom = {"requests": requests, "tokens": tokens}
                    for varied in (False, True):
                        self.workload(
                            count=12, exponent=140, saving=100, headroom=headroom, varied=varied
                        )

    def report(self, kind: str, **which: Json) -> None:
        read, written = self.rng.pick(_REPORTS[kind])
        self.add("report", read=read, written=written, **which)

    def act_on_key(self, actions: Sequence[str]) -> None:
        """A belief is read after each action, unless that could save what a restart would lose."""
        self.add("request", **self.head | {"model": "model-b"})
        self.act("same-request")
        other = 1
        for action, following in pairwise([*actions, ""]):
            if action == "age":
                self.add("age", percent=60)
            elif action == "restart":
                self.add_restart()
            elif action == "request":
                self.act("same-request")
                other += 1
            elif action == "other-key":
                self.report(self.rng.pick([*_REPORTS]), back=other)
                self.add("ask", back=other)
            else:
                self.report(action)
            # After a write, only the earlier answer shows that a restart has made the key warm.
            if following != "restart" or action == "write":
                self.add("ask")

    def switch_heads(self, actions: Sequence[str]) -> None:
        """Each action is a restart, or the number of a head."""
        heads = unlike_heads(self.head)
        for action in actions:
            if action == "restart":
                self.add_restart()
                continue
            self.add("request", **self.head | heads[int(action)])
            if self.rng.chance(30):
                self.report(self.rng.pick([*_REPORTS]))

    def talk(self, messages: Sequence[str]) -> None:
        """The conversation starts empty. Any role may come last, and a text may come again."""
        rng = self.rng
        for message in ["", *messages]:
            if message.startswith("same-"):
                self.add("say", role=message.removeprefix("same-"), text="Go on, as <agreed>.")
            elif message:
                text = f"Message <{len(self.plan)}> of the talk."
                texts = [text, awkward_text(rng, text), f"{text} {LONG_TEXT[:5000]} end"]
                self.add("say", role=message, text=rng.pick(texts))
            for report in rng.sample(["hit", "miss"], 2):
                self.report(report)
                self.act("same-request")
        self.every_report()

    def request_after_each(self, actions: Sequence[str]) -> None:
        """The head and the conversation are large enough to be worth shortening."""
        self.head |= unlike_heads(self.head)[-1]
        self.add("say", role="assistant", text=LONG_TEXT[:5000])
        for _ in range(4):
            self.act("say")
        for action in actions:
            if action == "expire":
                self.add("age", offset=1)
            else:
                self.report(action)
            if self.rng.chance(30):
                self.add("ask")
            self.act("same-request")

    def bystander_calls(self) -> None:
        """Messages, beliefs and the governor do not affect each other."""
        roomy = {"requests": 100, "tokens": 10**6}
        for report in ("", "hit", "miss", "write", "hit"):
            if report:
                self.report(report)
            self.act("say")
            self.add("ask")
            for arrivals, saving in ((60, 100), (60, 0), (400, 100)):
                args = {"arrivals": arrivals, "saving": saving, "peak": 1, "headroom": roomy}
                self.workload(count=6, exponent=140, keyed=True, **args)
                self.add("ask")
            self.act("same-request")
            self.workload(count=6, exponent=0)
            self.add("ask")
            self.act("same-request")
        for _ in range(2):
            self.add("age", percent=60)
            self.act("say")
            self.add("ask")
        for offset in (-1, 1):
            self.report("hit")
            self.add("age", offset=offset)
            self.add("ask")

    def edges_of_a_lifetime(self) -> None:
        """A lifetime counts from the last report, to the millisecond, wherever a second begins."""
        for gap, last in ((1, "hit"), (499, "hit"), (501, "write"), (998, "hit"), (7, "miss")):
            self.report("hit")
            self.add("wait", ms=gap)
            self.report(last)
            self.add("age", offset=-1)
            self.add("ask")
            self.add("wait", ms=2)
            self.add("ask")
        for kind in ("hit", "write"):
            self.add("wait", ms=333)
            self.report(kind)
            self.add_restart()
            self.add("age", offset=1)
            self.add("ask")

    def sibling_keys(self) -> None:
        """A key that shares two parts of its head with another neither ends nor renews that one."""
        tools = [*self.head["tools"], tool("extra")]
        for change in ({"instructions": "Be thorough."}, {"tools": tools}, {"model": "model-b"}):
            self.act("same-request")
            for _ in range(2):  # A sweep may still have the first report's time of expiry.
                self.report("hit")
                self.add("age", percent=60)
            self.add("request", **self.head | change)
            self.add("ask")
            for report in ("write", "miss", "hit"):
                self.report(report)
                self.add("ask", back=1)
            self.add("age", percent=60)
            self.add("ask", back=1)
            self.add("ask")

    def many_keys(self) -> None:
        """A key stays warm beside many others, and one without a report does not become warm."""
        self.report("hit")
        for number in range(1030):
            self.add("telemetry", key=f"{number:032x}", **_HIT)
        self.add("ask")
        for key in (f"{'0' * 28}ffff", f"f{'0' * 31}", f"{'0' * 15}f{'0' * 16}"):
            self.add("belief", key=key)

    def talk_about_tools(self) -> None:
        """With many tools, code may choose or order them by what was said or reported."""
        self.head |= {"instructions": "Be brief.", "tools": many_tools()}
        self.act("same-request")
        for name, report in (("tool_139", "hit"), ("tool_070", "miss")):
            self.add("say", role="user", text=f"Please call {name} now.")
            self.act("same-request")
            self.report(report)
            self.act("same-request")

    def request_each(self, changes: list[Record]) -> None:
        """Some come again after a restart, when the heads before them can no longer interfere."""
        for change in changes:
            self.add("request", **self.head | change)
        self.add("wait", ms=90_000_000)
        self.add_restart()
        for change in changes[::-1][self.rng.below(6) :: 6]:
            self.add("request", **self.head | change)

    def follow_pattern(self, pattern: str) -> None:
        """An entry is the belief about the key of one model. A miss removes it."""
        models = [self.head["model"]]  # of the requests so far

        def request(model: str) -> None:
            models.append(model)
            self.add("request", **self.head | {"model": model})

        def report(model: str, tokens: Record) -> None:
            request(model)
            self.add("report", **tokens)

        def look(names: Sequence[str]) -> None:
            for model in names:
                if model not in models:
                    request(model)
                self.add("ask", back=models[::-1].index(model))

        entries = Entries(
            put=lambda model: report(model, _HIT),
            look=look,
            remove=lambda model: report(model, _MISS),
            restart=self.add_restart,
        )
        add_pattern(self.rng, entries, pattern, "model-b")

    def two_keys(self) -> None:
        """What happens to one key must neither renew nor end the warmth of another."""
        self.act("same-request")
        self.add("report", **_HIT)
        self.add("age", percent=60)
        self.add("request", **self.head | {"instructions": "Be thorough."})
        self.add("report", **self.rng.pick([_HIT, _MISS, {"read": 0, "written": 2048}]))
        self.add("ask", back=1)
        self.add("age", percent=60)
        self.add("ask", back=1)
        self.add("ask")

    def every_report(self) -> None:
        self.act("same-request")
        for report in _EVERY_REPORT:
            self.report(report)
            self.act("same-request")

    def telemetry(self) -> None:
        rng = self.rng
        self.act("same-request")
        for _ in range(rng.between(1, 3)):
            read, written = rng.pick(
                [(2048, 0), (2048, 0), (1024, 9000), (0, 2048), (0, 0), (0, 0)]
            )
            self.add("report", read=read, written=written)
            if rng.chance(35):
                self.add("age", offset=rng.pick([-1, 1]))
            elif rng.chance(30):  # A call of `belief` must not renew the lifetime.
                for op in ("age", "ask", "age"):
                    self.add(op, **({"percent": 60} if op == "age" else {}))
            self.add("ask")
            if rng.chance(70):
                self.act("same-request")

    def uneven_workloads(self) -> None:
        """Few prefixes, and rates whose head and tail have different slopes."""
        self.add("govern", prefixes=[], headroom={"requests": 1, "tokens": 1000})
        for count in (1, 2):
            self.workload(count=count)
        self.workload(count=40, exponent=200, knee=3, tail=0, peak=1)
        self.workload(count=40, exponent=50, knee=10, tail=300, peak=1)
        self.workload(count=270, exponent=70, knee=128, tail=500, peak=1)
        # More prefixes are worth warming than either limit allows.
        for requests, tokens in ((130, 10**6), (1000, 150_000)):
            headroom = {"requests": requests, "tokens": tokens}
            self.workload(count=140, exponent=120, saving=10**4, headroom=headroom, varied=True)
        # Only the prefixes after the first 1,024 make this workload steep.
        self.workload(count=1150, exponent=80, knee=1024, tail=9000, peak=1, varied=False)

    def workload(self, **fixed: Json) -> None:
        rng = self.rng
        args = {
            "count": rng.pick([3, 6, 12, 40, 40]),
            "exponent": rng.pick(_EXPONENTS),
            "arrivals": rng.pick([60, 90, 99, 101, 150, 400]),
            "saving": rng.pick([0, 1, 3, 3, 10, 10, 100, 100]),
            "quiet": rng.below(4),
            "peak": rng.pick([1, 1, 10]),
            "varied": rng.chance(40),
            "headroom": {
                "requests": rng.pick([0, 1, 2, 3, 100]),
                "tokens": rng.pick([0, 999, 2999, 4000, 10**6, 10**6]),
            },
        }
        self.add("workload", **args | fixed)
