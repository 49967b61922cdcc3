"""`reset` plans that share out every order of three actions on a context that keeps filling."""

from typing import Any

from ctxspec.profiles.reset.cases.contexts import ALL_LIMITED, STYLES, ResetPlanBuilder
from ctxspec.profiles.shared.axes import OUTPUT, QUERIES, TIME
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Record

_ACTIONS = ["fill", "turn", "failed fill", "restart", "pin", "failed reset", "use"]
_ROLES = {"user": 3, "assistant": 3, "tool": 3, "system": 1}
_OPENINGS = mixes(
    {
        "objective": ["first", "second", "none", "fills", "record", "trace"],
        "session": ["limited", "summarising", "plain"],
        "has_system": [True, False],
    }
)

# Each is a method of `WalkBuilder`, with its arguments.
WALKS: list[tuple[Any, ...]] = [
    ("walk", *parts) for parts in zip(_OPENINGS, walks(_ACTIONS, 3, len(_OPENINGS)), strict=True)
]


class WalkBuilder(ResetPlanBuilder):
    has_summariser = False

    def walk(self, opening: Record, actions: list[str]) -> None:
        self.open(opening)
        for index, action in enumerate(actions):
            if action.startswith(("fill", "failed")) and "pin" in actions[index : index + 3]:
                self.add_short_span()  # so that there is something new to pin
            self.act(action)
        self.reset()

    def open(self, opening: Record) -> None:
        rng, objective = self.rng, opening["objective"]
        self.has_summariser = opening["session"] == "summarising"
        limits = {
            "limited": ALL_LIMITED,
            "summarising": {axis: ALL_LIMITED[axis] for axis in (QUERIES, TIME)},
            "plain": {TIME: ALL_LIMITED[TIME]} if opening["has_system"] else {},
        }
        self.start(limits[opening["session"]], rng.pick([300, 500]), self.has_summariser)
        if opening["has_system"]:
            self.add("add", role="system", words=rng.pick([3, 10]))
        if objective == "second":  # There is no reset yet that these faults could hit.
            self.add("turn", fault="trace")
            self.add("add", words=2, fault="record")
        elif objective in ("fills", "record", "trace"):
            self.add("fill", role="tool", offset=-5)
        if objective != "none":
            fault = objective if objective in ("record", "trace") else None
            self.add("add", words=14, style=rng.weighted(STYLES), objective=True, fault=fault)

    def act(self, action: str) -> None:
        rng = self.rng
        match action:
            case "fill":
                self.fill(None)
            case "failed fill" | "failed reset":
                self.fill(fault := rng.pick(["record", "trace"]))
                if action == "failed reset":
                    self.add("turn", fault=fault)
            case "turn":
                self.add("turn", fault=None)
            case "restart":
                self.add_restart(moved=rng.chance(20))
                if rng.chance(15):
                    self.add("reopen")
            case "pin":
                self.add("keep", at=rng.pick([-1, -1, -2]))
            case "use":
                self.add("wait", ms=rng.pick([1, 700, 2**31]))
                if rng.chance(70):
                    amount = rng.pick([0, 1, 3, 2**31 + 1])
                    self.add("spend", axis=rng.pick([OUTPUT, QUERIES]), amount=amount)
                if rng.chance(30):
                    self.add_short_span()

    def add_short_span(self) -> None:
        words, role = self.rng.pick([1, 3, 9]), self.rng.weighted(_ROLES)
        self.add("add", role=role, words=words, style=self.rng.weighted(STYLES))

    def fill(self, fault: str | None) -> None:
        rng = self.rng
        if self.has_summariser:
            self.add("summariser", answers=rng.pick(["text", "text", "error", "blank"]))
        # Large results are rare here, because a turn that has to show them may refuse.
        role = rng.weighted({"assistant": 7, "tool": 2, "user": 1})
        self.add("fill", role=role, offset=rng.pick([0, 0, 0, 1, 50, 600]), fault=fault)
