"""The generator of `freshness` cases."""

from collections.abc import Sequence
from itertools import pairwise, product

from ctxspec.model.plan import Plan, Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.freshness.cases.orders import ORDERS
from ctxspec.profiles.freshness.cases.values import NEAR_READINGS, ODD_NAMES
from ctxspec.profiles.freshness.expected import ExpectedMeter
from ctxspec.profiles.freshness.plans import step_problem
from ctxspec.profiles.shared.generating.awkward import all_near, some_near
from ctxspec.profiles.shared.generating.builder import PlanBuilder, strided
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern, nth_fails
from ctxspec.support.values import Json, Record

_SIZES = [200_000, 200_000, 200_000, 128_000, 1_048_576, 8191, 100, 1, 2**31 + 11, 2**40 + 1]
_ACTIONS = {
    "report": 22,
    "repeat": 3,
    "reset": 15,
    "provider-fault": 7,
    "store-fault": 7,
    "turn": 10,
    "touch": 7,
    "connect": 10,
    "restart": 6,
    "late": 7,
    "unusable": 8,
}
# These actions bring no new reading, which would hide that an old one survived the reset.
_AFTER_RESET = {"reset": 2, "provider-fault": 4, "store-fault": 3, "turn": 3, "restart": 4}
_AFTER_RESET |= {"late": 2, "unusable": 2, "connect": 1}
_FAULTS = {"reset": None, "provider-fault": "provider", "store-fault": "store"}
# The ways in which a request to reset can end.
_ENDINGS = [*_FAULTS, "busy-reset"]
_REPEATED = ["report", "turn", "connect", "restart", *_FAULTS]
_PATTERNS = ["ask_again", "undo", "idle_restarts", "use_again"]
_NEAR_NAMES = all_near("tab")
# A default run has each kind of case: its name, and what it is about.
_KINDS: list[tuple[str, ...]] = [
    *(("two-resets", *pair) for pair in product(_ENDINGS, repeat=2)),
    *(("many-times", action) for action in _REPEATED),
    *(("pattern", pattern) for pattern in _PATTERNS * 2),
    *[("nth-fails", "provider-fault"), ("nth-fails", "store-fault")] * 2,
    *[("late-after-restarts", ending) for ending in _FAULTS] * 2,
    *[("near-clients",), ("many-clients",)],
    *(("requesters", *_NEAR_NAMES[start : start + 13]) for start in range(0, len(_NEAR_NAMES), 10)),
    *(("order", *order) for order in ORDERS),
    *(("odd-names", *ODD_NAMES[start : start + 2]) for start in range(0, len(ODD_NAMES), 2)),
    *[("near-readings",), ("long-life",)],
]
_KINDS = strided(_KINDS + [("actions",)] * (200 - len(_KINDS)), 77)


def generate(rng: Rng, new_process: bool) -> Plan:
    kind, *about = rng.in_turn(_KINDS)
    has_names = kind in ("requesters", "odd-names")
    builder = FreshnessPlanBuilder(rng, about if has_names else _client_names(rng, kind))
    connects_all = has_names or kind.endswith("-clients")
    connected = len(builder.names) - (0 if connects_all else rng.below(3))
    for name in builder.names[: max(1, connected)]:
        builder.add("connect", client=name)
    builder.maybe_look(30)
    match kind:
        case "actions":
            builder.act_at_random()
        case "order":
            builder.follow_order(about)
        case "requesters":
            builder.reset_by_each()
        case "odd-names":
            builder.reset_and_restart_by_each()
        case "near-readings":
            builder.report_near_readings()
        case "long-life":
            builder.live_long()
        case "two-resets":
            builder.reset_in_turn(about * 2)
        case "nth-fails":
            builder.reset_in_turn([about[0] if fails else "reset" for fails in nth_fails(rng, 4)])
        case "many-times":
            builder.repeat_many_times(about[0])
        case "pattern":
            builder.follow_pattern(about[0])
        case "late-after-restarts":
            builder.report_late_after_restarts(about[0])
        case _:
            builder.reset_in_turn(["reset", rng.pick(["provider-fault", "store-fault"])], False)
    if new_process:
        builder.restart_in_new_process()
    builder.maybe_look(100)
    return builder.plan


def _client_names(rng: Rng, kind: str) -> list[str]:
    if kind == "near-clients":
        return _NEAR_NAMES
    if kind == "long-life":
        return ["tab"]
    if kind == "many-clients":
        return [f"c{number}" for number in range(140)]
    sizes = {(1, 1): 10, (2, 3): 66, (4, 8): 19, (11, 20): 5} if kind == "actions" else {(2, 3): 1}
    names = some_near(rng, "tab", groups=2)
    return [*names, *(f"c{number}" for number in range(20))][: rng.size(sizes)]


def _with_related_actions(rng: Rng, action: str) -> list[str]:
    if action not in _FAULTS:
        return [action]
    actions = ["report", action] if rng.chance(75) else [action]
    if rng.chance(20):  # Report the same reading again: the store may still hold it.
        actions += ["repeat", rng.pick(["restart", "restart", "connect", "touch"])]
    elif rng.chance(60):
        actions += [rng.weighted(_AFTER_RESET) for _ in range(rng.weighted({1: 3, 2: 1}))]
        actions += rng.sample(["touch", "connect", "turn", "turn"], rng.between(2, 4))
        actions += ["repeat"] if rng.chance(30) else []
    return actions


class FreshnessPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng, names: list[str]) -> None:
        super().__init__(rng)
        self.expected = ExpectedMeter()
        self.reports: list[Record] = []
        self.names = names

    def add(self, op: str, /, **args: Json) -> None:
        """Add the step, unless the rules do not allow it now."""
        step = Step(op, args)
        if step_problem(self.expected, step) is None:
            self.plan.append(step)
            self.expected.apply(op, args)

    def maybe_look(self, percent: int) -> None:
        """Reading the meter can itself load or flush state, so do not read it after every step."""
        if self.rng.chance(percent) and self.plan[-1].op != "look":
            self.add("look")

    def act(self, action: str, may_look: bool = True) -> None:
        rng = self.rng
        match action:
            case "report":
                self.add("report", **self.reading())
            case "repeat" if self.reports:
                self.add("report", **self.reports[-1])
            case _ if action in _FAULTS:
                self.reset(_FAULTS[action])
            case "turn":
                self.add("end_turn" if self.expected.busy else "start_turn")
            case "touch":
                self.add("touch")
            case "connect":
                self.add("connect", client=rng.pick(self.names))
            case "restart":
                self.restart(new_process=False)
            case "late" if self.expected.conversation:
                self.report_late(
                    1 if rng.chance(60) else rng.between(1, self.expected.conversation)
                )
            case "unusable":
                self.add("report", used=rng.pick([0, 0, 1, 1234]), size=0)
        self.maybe_look(70 if may_look else 0)

    def act_at_random(self) -> None:
        rng = self.rng
        if len(self.names) > 3:
            self.act("report")
            self.act("reset")
        # Favour a few actions in each case, so that rare sequences of them come up.
        weights = {name: weight * rng.pick([1, 1, 1, 4]) for name, weight in _ACTIONS.items()}
        length = {(3, 7): 12, (8, 14): 3, (15, 40): 1} if len(self.names) < 9 else {(2, 5): 1}
        for _ in range(rng.size(length)):
            actions = _with_related_actions(rng, rng.weighted(weights))
            # A repetition reveals state that the first round left behind.
            for action in actions * rng.weighted({1: 16, 2: 3, 3: 1}):
                self.act(action)

    def follow_order(self, actions: Sequence[str]) -> None:
        """A look follows each action, unless it could save what a restart would lose."""
        for action, following in pairwise([*actions, ""]):
            steps_before = len(self.plan)
            self.act_alone(action)
            if len(self.plan) == steps_before or following == "restart":
                continue
            # Some actions come before any client has connected again.
            if self.expected.clients or self.rng.chance(60):
                self.ensure_clients()
                self.maybe_look(100)
        self.ensure_clients()

    def act_alone(self, action: str) -> None:
        """Unlike `act`, this adds no other action that could hide the effect of the order."""
        rng = self.rng
        match action:
            case "restart":
                self.restart_idly()
            case "whole-turn":
                self.add("start_turn")
                self.maybe_look(30)
                if rng.chance(30):
                    self.act("report", may_look=False)
                self.add("end_turn")
            case "updates":
                first, second = rng.sample(["touch", "connect"], 2)
                self.act(first)
                self.act(second, may_look=False)
            case "declined-reset":
                self.reset_with_logs(rng.pick([None, None, "provider", "store"]))
            case _ if action in _FAULTS:
                self.reset_with_logs(_FAULTS[action])
            case _:
                self.act(action, may_look=False)

    def ensure_clients(self) -> None:
        if not self.expected.clients:
            for name in self.rng.sample(self.names, 2):
                self.add("connect", client=name)

    def reset_with_logs(self, fault: str | None, client: str | None = None) -> None:
        """Read the logs before and after, so that their entries are of this reset alone."""
        self.ensure_clients()
        logs = ["errors"] if fault == "store" else ["transitions"]
        logs += ["errors"] if fault is None else []
        for op in logs:
            self.add(op)
        self.add("reset", client=client or self.rng.pick(list(self.expected.clients)), fault=fault)
        for op in logs:
            self.add(op)

    def reset_by_each(self) -> None:
        """Each name requests each kind of reset, while the names that are near it watch."""
        for name in self.names[:10]:
            self.act("report", may_look=False)
            self.add("reset", client=name, fault="store")
            self.add("view", client=name)
            self.act("report", may_look=False)
            self.add("reset", client=name, fault="provider")
            self.add("reset", client=name, fault=None)
            self.add("look")

    def reset_and_restart_by_each(self) -> None:
        """A name that was stored with a reset must not damage what a restart reads."""
        for name, action in zip(self.names, ("whole-turn", "updates"), strict=True):
            for fault in ("provider", "store", None):
                self.act("report", may_look=False)
                self.reset_with_logs(fault, name)
                self.add("look")
            self.restart_and_look()
            self.act_alone(action)  # It must not bring back what start-up has loaded.
            self.maybe_look(100)
        self.act("report", may_look=False)
        self.restart_and_look()

    def restart_and_look(self) -> None:
        self.restart_idly()
        for name in self.names:
            self.add("connect", client=name)
        self.add("look")

    def report_near_readings(self) -> None:
        for number, (used, size) in enumerate(NEAR_READINGS):
            self.add("report", used=used, size=size)
            self.add("look")
            if size > 2**32 or number % 4 == 3:
                self.restart_and_look()
        self.reset_with_logs(None)
        # A late report of size 0 must not turn the number of the conversation back.
        self.add("report", used=0, size=0, late=1)
        self.report_late(1)

    def live_long(self) -> None:
        """A journal is rotated or compacted at some length, whichever entry comes last then."""
        for number in range(130):
            for _ in range(1 + number % 3 // 2):
                self.act("report", may_look=False)
                self.add("view", client=self.names[0])
            self.add("reset", client=self.names[0], fault=None)
            self.add("view", client=self.names[0])
        self.restart_and_look()
        self.report_late(1)
        for ending in ("provider", None):
            self.act("report")
            self.reset_with_logs(ending)
            self.restart_and_look()

    def reset_in_turn(self, endings: list[str], with_updates: bool = True) -> None:
        """What one reset leaves behind must not reach the next, or the updates after it."""
        for number, ending in enumerate(endings):
            if number != 1 or not with_updates:
                self.act("report")
            if ending == "busy-reset":
                self.add("start_turn")
                self.maybe_look(100)
                self.add("reset", client=self.names[0], fault=None)
                self.maybe_look(100)
                self.add("end_turn")
            else:
                self.act(ending)
            self.maybe_look(100)
            if with_updates and number % 2:
                for action in ("touch", "turn", "turn", "connect"):
                    self.act(action)

    def repeat_many_times(self, action: str) -> None:
        """Repeat an action often enough to overflow a throttle, a queue or a small counter."""
        self.act("report")
        if action == "report":
            self.add("start_turn")
        for number in range(40 if action == "restart" else 140):
            if action in _FAULTS:
                self.add("reset", client=self.names[0], fault=_FAULTS[action])
            elif action == "report":
                self.add("report", **self.reading())
            elif action == "restart":
                self.restart_idly()
            else:
                self.act(action, may_look=False)
            if number in (11, 34) and self.expected.clients:
                self.maybe_look(100)
        self.add("connect", client=self.names[0])
        self.maybe_look(100)
        self.add("end_turn")
        self.reset_in_turn(["provider-fault", "reset", "store-fault"], with_updates=False)
        self.act("report")
        # As text, 9 and 99 come after 100.
        for conversation in (0, 9, 99):
            if conversation < self.expected.conversation:
                self.report_late(self.expected.conversation - conversation)
        self.reset_with_logs(None)
        self.restart_and_look()  # Start-up may compact what has piled up.
        self.act("report")
        self.restart_and_look()

    def follow_pattern(self, pattern: str) -> None:
        """The names are clients. They all show the one reading, and a reset removes it."""

        def connect(names: Sequence[str]) -> None:
            for name in names:
                if name not in self.expected.clients:
                    self.add("connect", client=name)

        def look(names: Sequence[str]) -> None:
            connect(names)
            self.maybe_look(100)

        def remove(name: str) -> None:
            connect([name])
            self.add("reset", client=name, fault=None)

        entries = Entries(
            lambda _: self.add("report", **self.reading()), look, remove, self.restart_idly
        )
        add_pattern(self.rng, entries, pattern, "window")

    def report_late_after_restarts(self, ending: str) -> None:
        """The number of the conversation must outlive an instance that does nothing."""
        for action in ("report", "reset", "report", ending):
            self.act(action)
        if ending == "store-fault" or self.rng.chance(30):
            self.act("report")
        self.restart_idly()
        self.restart(new_process=False)
        self.report_late(1)
        self.act("report")

    def report_late(self, conversations: int) -> None:
        self.maybe_look(100)
        self.add("report", **self.reading(), late=conversations)
        self.maybe_look(100)

    def reading(self) -> Record:
        rng = self.rng
        if self.reports and rng.chance(25):
            reading = rng.pick(self.reports[-3:])
            if rng.chance(40):  # Change only one of the two numbers.
                reading = reading | {"size": reading["size"] + rng.pick([1, 100_000])}
            elif rng.chance(40):
                reading = reading | {"used": min(reading["used"] + 1, reading["size"])}
        else:
            size = rng.pick(_SIZES)
            edge = rng.pick([1, size, max(1, size - 1)])
            reading = {"used": edge if rng.chance(30) else rng.between(1, size), "size": size}
        self.reports.append(reading)
        return reading

    def reset(self, fault: str | None) -> None:
        rng = self.rng
        if self.expected.busy and rng.chance(55):
            self.add("end_turn")
        # Read the meter before and after a reset that must change nothing, so that a wrong
        # reading is blamed on the step that caused it.
        must_change_nothing = self.expected.busy or fault == "provider"
        logs = ["transitions", "errors"] if rng.chance(75) else []
        if logs and not self.expected.busy and rng.chance(40):
            for op in ("transitions", "start_turn", "end_turn"):
                self.add(op)
        self.maybe_look(100 if must_change_nothing else 40)
        for op in logs:
            self.add(op)
        self.add("reset", client=rng.pick(list(self.expected.clients)), fault=fault)
        for op in rng.sample([*logs, "look"], 3):
            if op != "look" or must_change_nothing or rng.chance(85):
                self.add(op)
        if self.expected.busy and rng.chance(50):  # A declined reset must not have been queued.
            self.add("end_turn")

    def restart_idly(self, new_process: bool = False) -> None:
        self.add("end_turn")
        self.add_restart(new_process)
        self.expected.apply("restart", {})

    def restart(self, new_process: bool) -> None:
        self.restart_idly(new_process)
        if not new_process and self.rng.chance(20):
            self.restart_idly()
        if not new_process and self.rng.chance(25):  # Act before any client has connected.
            self.act(self.rng.pick(["report", "touch", "unusable"]))
        for name in self.rng.sample(self.names, self.rng.between(1, 3)):
            self.add("connect", client=name)

    def restart_in_new_process(self) -> None:
        """Test that both the reading and the conversation number are on disk."""
        self.add("end_turn")
        self.reset(None)
        self.add("report", **self.reading())
        self.restart(new_process=True)
        self.act("late")
        self.act("report")
