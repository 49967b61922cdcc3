"""`workspace` cases that share out every short order of actions, and every pair of twins."""

from itertools import pairwise, permutations, product
from typing import Any

from ctxspec.profiles.shared.generating.covering import walks
from ctxspec.profiles.workspace.cases.actions import DAY_MS
from ctxspec.profiles.workspace.cases.probes import KINDS, ProbeBuilder
from ctxspec.profiles.workspace.expected import COVERS
from ctxspec.support.values import Record

_ACTIONS = ["add", "conclude", "scope", "propose", "accept", "tidy", "edit", "restart"]
_WALKS = walks(_ACTIONS, 2, 12)
# Git is slow, and these meet all that came before them. So a case has one, and ends with another.
_IN_GIT = [*permutations(["switch", "transplant", "clone"], 2)]
_ENDINGS: list[tuple[str, Record]] = [
    ("damage", {"each": True}),
    ("resave", {"how": "crlf"}),
    ("damage", {"at": 1}),
    ("resave", {"how": "bom"}),
    ("damage", {"each": True, "keeps_size": True}),
]
_FORMS = [*KINDS, "scoped", "suggested", "inferred"]
_TWINS = [
    pair
    for pair in product(_FORMS, repeat=2)
    if "inferred" not in pair or {"constraint", "suggested"} & {*pair}
]
_FIXED_BUDGET = 1_000_000  # A view that is cached by its budget then gets asked for again.

# Each is a method of `OrderBuilder`, with its arguments.
ORDERS: list[tuple[Any, ...]] = [
    *(("any_two", number) for number in range(len(_IN_GIT))),
    *(("any_three", walk) for walk in walks(["expect", "conclude", "tidy", "restart"], 3, 3)),
    ("approvals", *walks(["propose", "oldest", "newest", "restart"], 3, 1)),
    *(("twins", _TWINS[part::3]) for part in range(3)),
    ("first_calls",),
    ("one_kind",),
]


class OrderBuilder(ProbeBuilder):
    waiting = 0
    """The number of suggestions that can be approved."""

    def act(self, action: str) -> None:
        rng = self.rng
        match action:
            case "add":
                self.record("constraint")
                self.record(rng.pick(KINDS[1:]))
            case "expect":
                self.record("decision")
                self.record("verification")
            case "conclude":
                self.add("conclude", at=rng.pick([0, 0, 1, 5]))
            case "scope":
                self.add("scope", pattern=rng.pick([*COVERS]), reasoning=True)
            case "propose":
                self.record(rng.pick(KINDS[:2]), "propose")
                self.add("infer")
                self.waiting += 1
            case "accept":
                if not self.waiting:
                    self.act("propose")
                self.add("accept", at=rng.below(self.waiting))
                self.waiting -= 1
            case "tidy":
                self.age()
            case "edit":
                part = rng.pick(["text", "text", "rejected", "result"])
                self.add("edit", at=rng.below(3), part=part, longer=rng.chance(30))
            case "restart":
                self.add_restart()
            case "switch":
                self.add("checkout", branch="other")
                self.add("look")
                for change in ("add", "conclude", "scope", "accept", "edit"):
                    self.act(change)
                    self.add("look")
                self.observe()
                self.add("checkout", branch="main")
            case "transplant":
                self.add("commit")  # The history that goes must not hold any working state.
                self.add("transplant")
            case "clone":
                self.add("commit")
                self.add("clone")
        if action in ("tidy", "restart", "transplant", "clone"):
            self.waiting = 0

    def observe(self) -> None:
        self.add("look")
        self.add("show", room=400, at_least=_FIXED_BUDGET)
        self.add("find", common=True)
        self.add("locate", file="db/a.sql")

    def any_two(self, number: int) -> None:
        middle, last = _IN_GIT[number]
        actions = [*_WALKS[2 * number], middle, *_WALKS[2 * number + 1], last]
        self.one_of_each()
        self.record("verification", count=2)
        self.add("conclude")
        self.add("scope", pattern="db/")
        self.observe()
        for action, following in pairwise([*actions, ""]):
            self.act(action)
            if following != "restart":  # A read may write the state again, and so hide its loss.
                self.observe()
        self.add("locate", file="docs/a.txt")
        self.add("squeeze", times=3)
        op, args = _ENDINGS[number % len(_ENDINGS)]
        self.end_with(op, **args)

    def any_three(self, actions: list[str]) -> None:
        self.record("verification", count=2)
        for action, following in pairwise([*actions, ""]):
            self.act(action)
            if following not in ("restart", "conclude"):  # `conclude` looks first.
                self.add("look")
        self.add("find", common=True)

    def approvals(self, actions: list[str]) -> None:
        """An id may come up again after an approval or a restart."""
        for action in (*actions, "propose", "newest"):
            if action == "propose":
                self.add("propose", kind=self.rng.pick(KINDS), words=1)
                self.waiting += 1
            elif action == "restart":
                self.act(action)
            elif self.waiting:
                self.waiting -= 1
                self.add("accept", at=self.waiting * (action == "newest"))
                self.add("look")
        self.add("commit")

    def twins(self, pairs: list[tuple[str, str]]) -> None:
        """One text arrives twice. No copy may take the place of the other."""
        for first, second in pairs:
            suggested_kind = "decision" if "constraint" in (first, second) else "constraint"
            self.arrive(first, "learning" if second == "scoped" else suggested_kind, False)
            if second in ("suggested", "inferred"):
                self.add("look")
            is_taken = first in ("suggested", "scoped")
            self.arrive(second, "learning" if is_taken else suggested_kind, True)
            if {first, second} & {"suggested", "inferred"}:
                self.add("look")
            for _ in range((first, second).count("suggested")):
                self.add("accept")
                self.add("look")
        for patterns in (("db/", "db/**/*.sql"), ("db/**/*.sql", "db/*")):
            for number, pattern in enumerate(patterns):
                self.add("scope", pattern=pattern, same_text=bool(number))
        self.add("pair", kinds=["learning", "constraint"])
        self.add("look")
        self.add("propose", kind="constraint")
        self.add("propose", kind="constraint", same_text=True, count=3)
        self.observe()
        self.add("squeeze", times=2)
        for room in (0, 10, 30):
            self.add("show", room=room)
        self.age()
        self.observe()
        for file in ("db/a.py", "db/x/a.sql", "docs/a.txt"):
            self.add("locate", file=file)
        self.add_restart()
        self.add("look")

    def arrive(self, form: str, suggested_kind: str, same_text: bool) -> None:
        if form == "scoped":
            self.add("scope", pattern="db/" if same_text else "db/*", same_text=same_text)
        elif form == "inferred":
            self.add("infer", same_text=same_text)
        elif form == "suggested":
            self.record(suggested_kind, "propose", same_text=same_text)
        else:
            self.record(form, same_text=same_text)
        if form == "verification":
            self.add("conclude")

    def first_calls(self) -> None:
        """Each call meets a project in which no other call has made a folder."""
        calls: list[tuple[str, Record]] = [
            ("tidy", {}),
            ("squeeze", {}),
            ("find", {"word": "parser"}),
            ("locate", {"file": "db/a.sql"}),
            ("infer", {}),
            ("propose", {"kind": "decision"}),
        ]
        for op, args in calls:
            self.add(op, **args)
            self.add("look")
            self.add("show", room=0)
            if op in ("infer", "propose"):
                self.add("commit")
            self.add("transplant")
        self.act("accept")
        self.observe()

    def one_kind(self) -> None:
        """Git leaves no folder for a kind without records, on a branch or in a clone."""
        for kind in KINDS[:3]:
            self.add("checkout", branch=kind)
            self.record(kind)
            self.add("wait", ms=4000 * DAY_MS)
            self.observe()
            self.act("propose")
            self.add("checkout", branch="main")
            self.observe()
        self.add("checkout", branch=self.rng.pick(KINDS[:3]))
        self.act("clone")
        self.observe()
        self.one_of_each()
        self.observe()
