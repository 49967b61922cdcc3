"""`objective` plans that share out every order of three actions, and each way to begin."""

from itertools import cycle, pairwise
from typing import Any

from ctxspec.profiles.objective.cases.builder import WAYS_TO_PIN, ObjectivePlanBuilder
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Record

_ACTIONS = ["task", "bad handoff", "restart", "decide", "finish", "old handoff", "go back", "reset"]
_ACTIONS += ["good handoff", "replace"]
_WITHOUT_PIN = ["greeting", "other", "aside", "reset", "restart", "work", "decide", "finish"]
# A classifier would not take these for goals, so only their label makes them one.
_ODD_TASKS = ["Deploy", "0", "null", "continue", "修复", "/review", "Why?", "# - [ ] ship", "hello"]
_ODD_TASKS += ["007", '"Ship it"', "Objective: ship"]
_OPENINGS = mixes(
    {
        "action": _WITHOUT_PIN,
        "handoff": [None, "null", "forged-digest"],
        "way": [*WAYS_TO_PIN, "say"],
        "then": ["look", "reset", "restart"],
    }
)

# Each is a method of `WalkBuilder`, with its arguments.
WALKS: list[tuple[Any, ...]] = [
    ("walk", *parts)
    for parts in zip(
        _OPENINGS, walks(_ACTIONS, 3, len(_OPENINGS)), cycle([*_ODD_TASKS, *[None] * 13])
    )
]


class WalkBuilder(ObjectivePlanBuilder):
    def walk(self, opening: Record, actions: list[str], first_task: str | None) -> None:
        self.open(opening, first_task)
        for action, following in pairwise([*actions, "decide"]):
            self.act(action)
            if not following.endswith("handoff"):  # A handoff reads the pin itself.
                self.add("look")
            if following != "restart":  # A turn may save what the action forgot to.
                self.add("work")
        self.add("decide")

    def open(self, opening: Record, task: str | None) -> None:
        """What happens before there is a pin must not affect the first one."""
        for action in filter(None, [opening["handoff"], opening["action"]]):
            self.act(action)
        self.pin(opening["way"], task)
        self.act(opening["then"])
        self.look()
        self.add("decide")
