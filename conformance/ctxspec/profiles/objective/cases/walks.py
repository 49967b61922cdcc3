"""`objective` plans that share out every order of three actions, and each way to begin."""

from itertools import pairwise
from typing import Any

from ctxspec.profiles.objective.cases.builder import ODD_TASKS, WAYS_TO_PIN, ObjectivePlanBuilder
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Record

_ACTIONS = ["task", "bad handoff", "restart", "decide", "finish", "old handoff", "go back", "reset"]
_ACTIONS += ["good handoff", "replace"]
_WITHOUT_PIN = ["greeting", "other", "aside", "reset", "restart", "work", "decide", "finish"]
_OPENINGS = mixes(
    {
        "action": _WITHOUT_PIN,
        "handoff": [None, "null", "forged-digest"],
        "way": [*WAYS_TO_PIN, "say"],
        "then": ["look", "reset", "restart"],
    }
)
# Only a case's first objective has to come from a message, so each of these needs its own case.
_unsaid_tasks = iter(ODD_TASKS)

# Each is a method of `WalkBuilder`, with its arguments.
WALKS: list[tuple[Any, ...]] = [
    ("walk", opening, actions, next(_unsaid_tasks, None) if opening["way"] == "say" else None)
    for opening, actions in zip(_OPENINGS, walks(_ACTIONS, 3, len(_OPENINGS)), strict=True)
]
WALKS += [("open_with", task) for task in _unsaid_tasks]


class WalkBuilder(ObjectivePlanBuilder):
    def walk(self, opening: Record, actions: list[str], first_task: str | None) -> None:
        self.open(opening, first_task)
        for action, following in pairwise([*actions, "decide"]):
            self.act(action)
            if not following.endswith("handoff"):  # A handoff reads the pin itself.
                self.add("look")
            if following != "restart":  # A turn may save what the action forgot to.
                self.add("work")
            if following == "task":  # Or a pin that the message changes is blamed on the turn.
                self.add("pin")
        self.add("decide")

    def open_with(self, task: str) -> None:
        self.pin("say", task)
        self.look()
        self.add("reset")
        self.add_restart()

    def open(self, opening: Record, task: str | None) -> None:
        """What happens before there is a pin must not affect the first one."""
        for action in filter(None, [opening["handoff"], opening["action"]]):
            self.act(action)
        self.pin(opening["way"], task)
        self.act(opening["then"])
        self.look()
        self.add("decide")
