"""`reset` plans that plant facts, for the rules on summaries, withholding and memory."""

from typing import Any

from ctxspec.profiles.reset.cases.agent_loops import AgentLoopBuilder
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Record

_SUMMARY_ACTIONS = ["text", "error", "failed write", "blank", "restart", "spaces"]
_WITHHOLDINGS = mixes(
    {
        # What happens between planting and withholding.
        "before": [
            ["turn"],
            ["turn", "text"],
            ["fill"],
            ["failed write"],
            ["error", "text"],
            ["text", "error"],
        ],
        "span": ["user", "assistant", "tool", "long result", "pinned", "system"],
        "after": ["nothing", "restart", "again", "text", "failed write", "pin"],
        "how": ["seal", "tombstone"],
        "restarts_first": [False, True],
    }
)
# No list of ids that is joined into one text gives this one back.
_AWKWARD_ID = "Span 1,2;3|4:5/é\t%_\"'\n6"

# Each is a method of `FactPlanBuilder`, with its arguments. The first three exercise every rule.
FACTS: list[tuple[Any, ...]] = [
    ("summaries", ["text", "error", "text", "error"]),
    ("memory", "forget", False),
    *(("withheld", _WITHHOLDINGS[start::8]) for start in range(8)),
    *(("summaries", actions) for actions in walks(_SUMMARY_ACTIONS, 2, 4)),
    ("summaries", ["error", "blank"] * 3),
    *(("memory", how, True) for how in ("seal", "tombstone")),
    ("remembered_twice",),
    ("forgotten_at_once",),
    *(("withheld_while_kept", how) for how in ("seal", "tombstone")),
    *(("withheld_from_the_backlog", role) for role in ("assistant", "tool")),
    *(("withheld_after_summaries", count) for count in (2, 6)),
    ("long_backlog",),
    ("withheld_one_by_one",),
    ("remembered_again",),
    ("forgets_everything",),
]


class FactPlanBuilder(AgentLoopBuilder):
    fact_count = 0

    def plant(self, role: str | None = None, **options: int | str) -> int:
        self.add("plant", role=role or self.rng.pick(["user", "assistant", "tool"]), **options)
        self.fact_count += 1
        return self.fact_count - 1

    def withhold(self, fact: int, how: str, restarts: int | None = None) -> None:
        self.add("withhold", at=fact, how=how)
        self.turn(restarts)

    def ask(self, fact: int) -> None:
        self.add("ask", at=fact, again=True)  # An answer may be cached by the question.
        self.turn()

    def act(self, action: str) -> None:
        """An answer of the summariser stands for a reset in which it gives that answer."""
        match action:
            case "turn":
                self.turn(0)
            case "restart":
                self.add_restart()
            case "pin":
                self.add("keep", at=-1)
            case "fill":
                self.add("fill", role="tool", offset=self.limit)
            case "failed write":
                self.overflow(0, fault=self.rng.pick(["record", "trace"]))
            case "text":
                self.overflow(0)
            case "error" | "blank" | "spaces":
                self.add("summariser", answers=action)
                self.overflow(0)
                self.add("summariser", answers="text")

    def summaries(self, actions: list[str]) -> None:
        self.start(summariser=True, limit=400)
        for action in [*actions, "text", "text"]:
            if action != "restart":
                self.plant(self.rng.pick(["user", "assistant", "assistant", "tool"]))
            self.act(action)

    def withheld(self, withholdings: list[Record]) -> None:
        """One span at a time, because a summary goes with the first of its sources."""
        self.start(summariser=True, limit=400)
        for each in withholdings:
            if each["span"] == "long result":
                fact = self.plant("tool", words=self.limit + 50)
            else:
                fact = self.plant(None if each["span"] == "pinned" else each["span"])
            pins = ["pin"] * (each["span"] == "pinned")
            for action in [*pins, *each["before"], *["restart"] * each["restarts_first"]]:
                self.act(action)
            self.add("withhold", at=fact, how=each["how"])
            if each["after"] == "again":
                self.add("withhold", at=fact, how=self.rng.pick(["seal", "tombstone"]), again=True)
            self.act(each["after"])
            self.turn(0)
        self.overflow()

    def withheld_while_kept(self, how: str) -> None:
        """Of each kind of span that a reset keeps, which an implementation may store twice."""
        self.start(summariser=how == "seal", objective=False)
        facts = [self.plant("system"), self.plant("user", objective=True), self.plant("user")]
        self.add("keep", at=-1)
        self.turn(0)
        if how == "seal":
            self.overflow()
        facts.append(self.plant("tool"))  # The model has not seen this result.
        self.add("fill", role="tool", offset=1)
        for fact in facts:
            self.add("withhold", at=fact, how=how)
        self.turn(0)
        self.overflow(2)
        self.overflow()

    def withheld_from_the_backlog(self, role: str) -> None:
        """The text of a failed call must not come back in a later one."""
        self.start(summariser=True)
        facts = [self.plant("user")]
        self.overflow()
        facts.append(self.plant(role))
        self.turn()
        self.act("error")
        if role == "tool":
            self.add_restart()
        for fact in facts:
            self.add("withhold", at=fact, how=self.rng.pick(["seal", "tombstone"]))
        self.overflow()

    def withheld_after_summaries(self, count: int) -> None:
        self.start(summariser=True, limit=400)
        fact = self.plant("user", id=_AWKWARD_ID if count == 2 else "007")
        for _ in range(count):
            self.plant()
            self.overflow()
        self.add_restart()
        self.withhold(fact, self.rng.pick(["seal", "tombstone"]))
        self.overflow()

    def long_backlog(self) -> None:
        """A failed call has facts of each role, and many spans between them."""
        self.start(summariser=True, limit=1000)
        for role in ("system", "user", "tool"):
            self.plant(role, id=f"{_AWKWARD_ID} {role}")
        self.add("add", role="assistant", words=1, count=130, batch=True)
        self.plant("assistant", awkward=True)
        self.turn(0)
        self.act("error")
        self.add_restart()
        for _ in range(2):
            self.plant("assistant")
            self.overflow(0)

    def withheld_one_by_one(self) -> None:
        """The sources of one summary, which may be made again each time. Its last goes first."""
        self.add("start", limits={}, context_words=400, summariser=True, fresh_ids=True)
        self.limit = 400
        first, second = self.plant("assistant"), self.plant("user", awkward=True)
        last = self.plant("assistant", words=self.limit)
        self.turn(0)
        for fact in (last, first, second):
            self.withhold(fact, "seal", 0)
            self.overflow(0)

    def memory(self, how: str, has_summariser: bool) -> None:
        rng = self.rng
        self.start(has_summariser)
        facts = [self.plant("user", remember=True, awkward=how == "tombstone") for _ in range(3)]
        first = ["overflow", "ask", "ask"]
        for fact, actions in zip(rng.sample(facts, 2), [first, ["ask", "overflow"]], strict=True):
            for action in actions:
                self.ask(fact) if action == "ask" else self.overflow()
            self.withhold(fact, how, 0 if actions is first else 2)
            self.ask(fact)
        for _ in range(2):
            self.add("new_session")
            for fact in facts:
                self.ask(fact)

    def remembered_twice(self) -> None:
        """In one session, and in two."""
        self.start(summariser=False)
        facts = [self.plant("user", remember=True) for _ in range(3)]
        for fact in facts[:2]:
            self.add("plant", remember=True, repeats=fact)
            self.add("withhold", at=fact, how="forget")
            self.add("new_session")
        for fact in facts:
            self.ask(fact)

    def remembered_again(self) -> None:
        """The older of two adjacent copies goes. Then a fact that an older session has recalled."""
        self.start(summariser=False)
        twice = self.plant("user", remember=True)
        self.add("plant", remember=True, repeats=twice)
        recalled, kept = (self.plant("user", remember=True) for _ in range(2))
        self.add("withhold", at=twice, how="forget", first=True)
        self.add("new_session")
        self.ask(recalled)
        self.add("plant", remember=True, repeats=recalled)
        self.withhold(recalled, "forget", 0)
        for fact in (twice, recalled, kept):
            self.ask(fact)

    def forgets_everything(self) -> None:
        """A memory that has become empty has to be stored too."""
        self.start(summariser=False)
        fact = self.plant("user", remember=True, awkward=True, id=_AWKWARD_ID)
        self.ask(fact)
        self.add_restart()
        self.withhold(fact, "forget", 1)
        self.ask(fact)
        self.add("new_session")
        self.ask(fact)

    def forgotten_at_once(self) -> None:
        """Before any request: a pinned fact, one that was just recalled, and one never recalled."""
        self.start(summariser=False)
        pinned = self.plant("user", remember=True)
        self.add("keep", at=-1)
        recalled, unused, kept = (self.plant("user", remember=True) for _ in range(3))
        self.add_restart()
        for fact in (pinned, kept, recalled):
            self.add("ask", at=fact)
        self.add("withhold", at=pinned, how="forget")
        self.withhold(recalled, "forget", 0)
        self.add("withhold", at=recalled, how="forget", again=True)
        self.overflow()
        self.add("withhold", at=unused, how="forget")
        self.add_restart()
        self.add("new_session")
        self.add_restart()
        for fact in (unused, pinned, recalled, kept):
            self.ask(fact)
