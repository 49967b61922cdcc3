"""`relay` cases that share out the orders of obstacles and of endings, and what meets them."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle, pairwise
from typing import Any

from ctxspec.model.plan import Step
from ctxspec.profiles.relay.cases.probes import NOTABLE_LINES, ODD_FILE, ProbeBuilder
from ctxspec.profiles.relay.environment import TAMPERINGS
from ctxspec.profiles.relay.expected import FIRST_DRIVER
from ctxspec.profiles.shared.axes import OUTPUT, QUERIES, TIME, TURNS
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Json, Record

_OBSTACLES = ["tool", "commit", "tree", "line", "no pointer", "no target"]
_ENDINGS = ["rotate", "park", "rotate restart", "park restart"]
# Four of the large ones do not fit in 31 bits.
_AMOUNTS = {TURNS: 1, OUTPUT: 600_000_001, QUERIES: 1, TIME: 601_200_000}
_TARGET: Record = {"kind": "memory", "ref": "note"}
_IN_GIT = ["history", "rewound", "other-branch", "cursor", "cursor-end"]


def _tamperings() -> Iterator[tuple[str, Record]]:
    """Each tampering once, and each group of them in each state of the relay."""
    groups = [_IN_GIT]
    for word in ("objective", "claimed"):
        groups.append([how for how in TAMPERINGS if how.startswith(word)])
    groups += [[how for how in TAMPERINGS if not any(how in group for group in groups)]]
    rows = mixes(
        {
            "group": groups,
            "earlier": ["", "rotate", "park", "rotate advance", "rotate restart"],
            "ending": ["rotate", "park", "unsafe park"],
            "restart": ["never", "before", "after", "between tries"],
        }
    )
    for group in groups:
        own = [row for row in rows if row["group"] is group]
        for number in range(max(len(group), len(own))):
            yield group[number % len(group)], own[number % len(own)]


_FINISHES = mixes(
    {
        "name": ["DONE", ODD_FILE, "out/[v1] done.md"],
        "then": ["", "advance", "park", "park restart"],
        "is_armed": [False, True],
        "is_last_leg": [False, True],
        "earlier": ["", "rotate", "rotate restart"],
    }
)
_STOPS = ["", "begin_tool", "rotate", "park", "rotate restart", "park restart", "park resume arm"]

# Each is a method of `OrderBuilder`, with its arguments.
ORDERS: list[tuple[Any, ...]] = [
    *(("one_obstacle_left", walk) for walk in walks(_OBSTACLES, 2, 3)),
    *(("legs", walk) for walk in walks(_ENDINGS, 2, 4)),
    *(("last_leg", walk) for walk in ([], *walks(_ENDINGS[::-1], 2, 4))),
    ("last_leg", ["rotate restart", "rotate", "rotate restart"]),  # No pause blurs its count.
    *(("finish", mix, number) for number, mix in enumerate(_FINISHES)),
    *(("stop", before, number) for number, before in enumerate(_STOPS)),
    *(("spend", axis, last) for last in ("at once", "hand off") for axis in _AMOUNTS),
    ("spend", OUTPUT, "past the limit"),
    ("spend", TIME, "past the limit"),
    *(("limit_context", *row) for row in ((40, ""), (80, "rotate"), (90, "rotate restart"))),
]
TAMPERED: list[tuple[Any, ...]] = [("tamper", *row) for row in _tamperings()]


class OrderBuilder(ProbeBuilder):
    def steps(self, ops: str) -> None:
        for op in ops.split():
            self.restarts(1) if op == "restart" else self.add(op)

    def end_leg(self, ending: str, **resume: Json) -> None:
        self.steps(ending)
        self.add("resume", **resume)

    def one_obstacle_left(self, obstacles: list[str]) -> None:
        """Each takes over from each other one, so no boundary can reuse what the last one found."""
        self.launch()
        self.add("fact", name="stored", **_TARGET)
        for obstacle in dict.fromkeys(obstacles):  # It does not arm the leg.
            self.set_obstacle(obstacle, True)
            self.add("boundary", **({"next_action": ""} if obstacle == "line" else {}))
            self.set_obstacle(obstacle, False)
        for previous, obstacle in pairwise(["", *obstacles]):
            self.set_obstacle(previous, False)
            self.set_obstacle(obstacle, True)
            if previous == obstacle:
                self.add("intrude", call=self.rng.pick(["launch", "resume"]))
            line = {"next_action": "Run it.\nFix it."} if obstacle == "line" else {}
            self.add("rotate", questions=self.rng.below(3), **line)
            if obstacle == "tool":  # Without tools, the leg has ended.
                self.add("resume")
                self.add("fact", name="stored", at_once=True, **_TARGET)
        self.set_obstacle(obstacles[-1], False)
        self.add("advance")
        self.add("fact", kind="ledger")
        self.next_leg(questions=1)

    def set_obstacle(self, obstacle: str, is_there: bool) -> None:
        match obstacle:
            case "tool":
                self.add("begin_tool" if is_there else "end_tool")
            case "commit":
                self.add("committing", under_way=is_there)
            case "tree":
                self.add("tree", passes=not is_there)
            case "no pointer":
                pointer = "none" if is_there else "resolves"
                self.add("fact", name="loose", kind="issue", pointer=pointer, at_once=True)
            case "no target":
                self.add("target", **_TARGET, exists=not is_there)

    def legs(self, endings: list[str]) -> None:
        """However the last leg ended, the next one has its own count, facts and `set_aside`."""
        self.launch(self.rng.pick([300, 333]))
        driver, names = FIRST_DRIVER, cycle(["third", FIRST_DRIVER])
        for number, ending in enumerate([*endings, "rotate"]):
            self.add("fact", name="finding", kind="issue", ref=f"note-{number}")
            self.add("arm", below=True)
            self.add("intrude", call="work")
            self.add("boundary")
            self.add("resume")  # A parked leg may have kept its count, and ended here.
            if "rotate" in ending:
                self.add("tree", passes=False)
                self.add("rotate")
                self.add("resume")
                self.add("tree", passes=True)
            self.add("set_aside")
            self.add("advance")
            self.steps(ending)
            self.add("intrude", call="resume")
            earlier, driver = driver, next(names) if "restart" in ending else driver
            self.add("resume", name=driver)
            self.add("intrude", call="resume", **({"name": earlier} if earlier != driver else {}))
            if "rotate" in ending:  # The next leg does not rely on it.
                self.add("target", kind="issue", ref=f"note-{number}", exists=False)

    def last_leg(self, endings: list[str]) -> None:
        """No ending gives a leg back."""
        self.launch(max_legs=1 + sum("rotate" in ending for ending in endings))
        for ending in endings:
            self.add("advance")
            self.steps(ending)
            self.add("intrude", call="resume")
            self.add("resume")
        self.add("boundary")
        self.add("advance")
        self.add("rotate", next_action="")  # The last leg has the same gates as any other.
        self.add("fact", name="loose", pointer="none")
        self.add("boundary")
        self.add("fact", name="loose")
        self.add("rotate")
        self.restarts(self.rng.below(3))
        self.try_to_go_on()
        self.add("rotate")
        self.restarts(1)
        self.try_to_go_on()

    def finish(self, mix: Record, number: int) -> None:
        limit = {"max_legs": 1 + bool(mix["earlier"])} if mix["is_last_leg"] else {}
        self.launch(done_when=mix["name"], **limit)
        if number % 4 == 2:  # A pattern or a search for the name would match it.
            lookalike = "out/v done.md" if "[" in mix["name"] else f"not {mix['name']}"
            self.add("target", kind="file", ref=lookalike, exists=True)
        self.add("boundary")
        if mix["earlier"]:
            self.end_leg(mix["earlier"])
        if mix["is_armed"]:
            self.steps("begin_tool rotate end_tool resume")
        self.add("work", percent=1, says=NOTABLE_LINES)
        self.add("finish", empty=number % 3 == 1, edited=number % 3 == 2)
        self.end_leg(mix["then"])
        if number % 4 == 1:  # If the goal ends here, its baton must still be valid.
            self.add("fact", name="loose", pointer="none")
            self.add("boundary", next_action="" if number % 8 == 1 else "Done.\nBye.")
            self.add("fact", name="loose")
        self.add("boundary")
        self.add("rotate")
        self.restarts(number % 2)
        self.try_to_go_on()

    def stop(self, before: str, number: int) -> None:
        self.launch()
        self.steps(before)
        if before in ("", "park resume arm"):  # Nothing holds up a stop.
            self.add("fact", pointer="none")
            self.add("tree", passes=False)
            self.add("committing", under_way=bool(before))
        self.add("stop")
        for restarts in (number % 2, 1, 2):
            self.restarts(restarts)
            if restarts == 2:
                self.add("resume", name="third")
            self.try_to_go_on()
            self.add("stop")  # It makes no call now, and a restart may follow it.

    def spend(self, axis: str, last: str) -> None:
        """What a leg spent just before it ended counts, however it ended."""
        spent, start = Counter[str](), len(self.plan)
        for ending in self.rng.sample(_ENDINGS, len(_ENDINGS)):
            for other in (self.rng.pick([*_AMOUNTS]), axis):
                self.add("spend", axis=other, amount=_AMOUNTS[other])
                spent[other] += _AMOUNTS[other]
                spent[TURNS] += other in (OUTPUT, TIME)  # The kit takes a turn for those.
            self.add("wait", ms=1500)
            spent[TIME] += 1500
            for call in ("launch", "resume"):  # The lease does not run out.
                self.add("intrude", call=call)
            self.add("fact", kind="issue", at_once=True)
            self.end_leg(ending)
        limits = {other: spent[other] + 9 for other in self.rng.sample([*_AMOUNTS], 2)}
        limits[axis] = spent[axis] + 2
        if last == "past the limit":
            self.add("spend", axis=axis, amount=_AMOUNTS[axis])
        else:
            self.add("spend", axis=axis, hand_off=last == "hand off")
        self.plan.insert(start, Step("launch", {"limits": limits}))

    def limit_context(self, percent: int, ending: str) -> None:
        self.launch(context_percent=percent)
        self.end_leg(ending)
        if ending:
            self.next_leg(questions_percent=100)
        self.add("overfill")

    def tamper(self, how: str, mix: Record) -> None:
        """An earlier baton has been found intact, and may have had the same cursor."""
        self.launch(objective=" And so on." * 30 if how == "objective-text" else "")
        if how in ("rewound", "other-branch"):
            self.add("advance")
        first, _, then = mix["earlier"].partition(" ")
        self.end_leg(first if then == "advance" else mix["earlier"])
        if then == "advance":
            self.add("advance")
        self.add("work", percent=5)
        if mix["ending"] != "rotate":
            self.add("tree", passes=mix["ending"] == "park")
            self.add("park")
            self.add("tree", passes=True)
        self.add("rotate")  # `park` may have been refused.
        self.restarts(mix["restart"] == "before")
        self.add("tamper", how=how)
        if mix["restart"] == "between tries":
            self.add("resume")
        self.restarts(mix["restart"] in ("after", "between tries"))
        self.try_to_go_on()
