"""The state that a relay should be in, given the calls so far and their answers."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from ctxspec.model.trace import Event
from ctxspec.profiles.shared.axes import CONTEXT, OUTPUT, QUERIES, TIME, TURNS
from ctxspec.support.values import Record

FIRST_DRIVER, SECOND_DRIVER = "first", "second"

ARMED = "RELAY_ARMED"
ROTATED = "RELAY_ROTATED"
GOAL_DONE = "RELAY_GOAL_DONE"
NOT_EXTERNALIZED = "RELAY_NOT_EXTERNALIZED"
NO_PROGRESS = "RELAY_NO_PROGRESS"
IDLE_PARKED = "RELAY_IDLE_PARKED"
PARKED_UNSAFE = "RELAY_PARKED_UNSAFE"

# The answers that end a leg although the goal is not done.
ROTATIONS = (ROTATED, NO_PROGRESS)

AXES_BY_CALL = {"take_turn": (TURNS, OUTPUT, TIME), "ask_user": (QUERIES,)}


class Phase(Enum):
    NEW = auto()
    OPEN = auto()
    BETWEEN_LEGS = auto()
    PARKED = auto()
    UNSPECIFIED = auto()
    """No leg is open, and the rules do not say whether one can be opened."""
    STOPPED = auto()
    DONE = auto()


_PHASE_AFTER = {
    ROTATED: Phase.BETWEEN_LEGS,
    GOAL_DONE: Phase.DONE,
    NO_PROGRESS: Phase.UNSPECIFIED,
    IDLE_PARKED: Phase.PARKED,
    PARKED_UNSAFE: Phase.PARKED,
}


@dataclass
class ExpectedRelay:
    phase: Phase = Phase.NEW
    driver: str = FIRST_DRIVER
    """The name of the driver that runs the relay. It may change at a restart."""
    goal: Record = field(default_factory=dict)
    is_done: bool = False
    """Whether `done_when` holds."""
    rotations: int = 0
    legs_opened: int = 0
    running_tools: int = 0
    facts: dict[str, Record | None] = field(default_factory=dict)
    """The pointer of each fact that the open leg relies on."""
    may_have_parked_facts: bool = False
    """An implementation may keep the facts of a parked leg, or start a new leg without them."""
    is_set_aside: bool | None = False
    """None means either: `set_aside` came before parking, or before the work tree last changed."""
    has_lease: bool = False
    tampering: str | None = None
    """How the kit has changed the baton or the git history since the last leg ended."""
    spent: Counter[str] = field(default_factory=Counter)
    """By axis, over all legs. Each change replaces the mapping, so a copy is a snapshot."""

    @property
    def limits(self) -> dict[str, int]:
        return dict(self.goal.get("limits", {}))

    @property
    def exhausted_axes(self) -> list[str]:
        return [axis for axis, limit in self.limits.items() if self.spent[axis] >= limit]

    @property
    def is_held_by_budget(self) -> bool:
        """Whether a limit may end the leg or refuse work, where the other rules allow neither."""
        return bool(self.exhausted_axes) or CONTEXT in self.limits

    def apply(self, event: Event) -> None:
        args = event.args
        if event.op == "resume" and args["driver"] == self.driver:
            self._resume(event.result)
        if event.refused is not None or args.get("driver", self.driver) != self.driver:
            return
        match event.op:
            case "launch":
                self.phase, self.goal = Phase.OPEN, args["goal"]
                self.has_lease, self.legs_opened = True, 1
            case "rely_on":
                self.facts[args["fact"]] = args["pointer"]
            case "begin_tool":
                self.running_tools += 1
            case "end_tool":
                self.running_tools -= 1
            case "set_aside":
                self.is_set_aside = True
            case "tree" if self.is_set_aside:
                self.is_set_aside = None
            case "boundary" | "park" if event.result in _PHASE_AFTER:
                self._end_leg(event.result)
            case "stop":
                self.phase, self.has_lease = Phase.STOPPED, False
            case "take_turn" if event.result is None:
                self._spend({TURNS: 1, OUTPUT: args["output_tokens"]})
            case "ask_user" if event.result is None:
                self._spend({QUERIES: 1})
            case "wait":
                self._spend({TIME: args["ms"]})
            case "finish":
                self.is_done = True
            case "take_over":
                self.driver = args["name"]
            case "tamper":
                self.tampering = args["how"]
            case "restart":
                self.has_lease, self.running_tools = False, 0

    def _spend(self, amounts: dict[str, int]) -> None:
        self.spent = self.spent + Counter(amounts)

    def _end_leg(self, reason: str) -> None:
        self.phase, self.has_lease = _PHASE_AFTER[reason], reason == ROTATED
        if reason in ROTATIONS:
            self.rotations += 1
        if self.phase is Phase.PARKED:
            self.may_have_parked_facts |= bool(self.facts)
            if self.is_set_aside:
                self.is_set_aside = None
        else:
            self.may_have_parked_facts = self.is_set_aside = False
        self.facts = {}

    def _resume(self, outcome: str | None) -> None:
        self.has_lease = outcome == "opened"
        if outcome == "opened":
            self.phase, self.tampering = Phase.OPEN, None
            self.legs_opened += 1
        elif self.phase in (Phase.BETWEEN_LEGS, Phase.PARKED):
            self.phase = Phase.UNSPECIFIED
