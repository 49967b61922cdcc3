"""Folds a `freshness` trace into the readings that were shown, each with the expected one."""

from dataclasses import dataclass, field
from enum import Enum, auto

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.freshness.expected import ExpectedMeter, UsageReading
from ctxspec.support.values import Record


class ActionKind(Enum):
    """Decides which rule judges the readings that follow an action."""

    OTHER = auto()
    RESET = auto()
    PROVIDER_FAULT = auto()
    STORE_FAULT = auto()
    BUSY_RESET = auto()
    LATE_REPORT = auto()


_RESET_KINDS = {
    None: ActionKind.RESET,
    "provider": ActionKind.PROVIDER_FAULT,
    "store": ActionKind.STORE_FAULT,
}
_SUCCESSFUL_RESETS = (ActionKind.RESET, ActionKind.STORE_FAULT)


@dataclass(frozen=True, slots=True)
class MeterAction:
    """A restart, or a call that does more than read."""

    step: int
    event: Event
    kind: ActionKind
    had_reading: bool
    is_usable_report: bool = False

    @property
    def ok(self) -> bool:
        return self.event.refused is None and bool(self.event.result["ok"])


@dataclass(frozen=True, slots=True)
class ShownReading:
    """What one client showed, or what the store held if `client` is None."""

    step: int
    client: str | None
    actual: UsageReading
    expected: UsageReading
    after: ActionKind
    """The kind of the last action."""
    is_requester: bool
    """After a reset: whether this client requested it."""
    is_required: bool
    """Whether the MUST rules require `expected`."""
    recommended_after: ActionKind | None
    """The store fault or late report, if any, whose SHOULD rule asks for `expected`."""
    had_reading: bool
    """Whether there was a reading before the last successful reset or usable report."""
    follows_turn_with_reset: bool
    """Whether the last action ended a turn, during which a reset was requested."""
    misses_report_after_busy_reset: bool
    """Whether the first usable report after a reset during a turn has had no effect."""
    earlier_kinds: frozenset[ActionKind]
    """The kinds of the actions before the last one, since the reading was set or cleared."""
    had_busy_reset: bool
    """Whether a reset was requested during any turn so far."""


@dataclass(frozen=True, slots=True)
class ResetButton:
    """The `can_reset` of one view."""

    step: int
    can_reset: bool
    busy: bool
    after: ActionKind
    actions: int
    """The number of actions so far."""


@dataclass(frozen=True, slots=True)
class MeterLog:
    """An answer of `transitions` or `errors`, with the actions since the previous such call."""

    step: int
    entries: list[Record]
    actions: list[MeterAction]

    def covers_only(self, kind: ActionKind) -> bool:
        return [action.kind for action in self.actions] == [kind]


@dataclass
class FreshnessModel:
    actions: list[MeterAction] = field(default_factory=list)
    readings: list[ShownReading] = field(default_factory=list)
    buttons: list[ResetButton] = field(default_factory=list)
    transitions: list[MeterLog] = field(default_factory=list)
    errors: list[MeterLog] = field(default_factory=list)

    def actions_of(self, kind: ActionKind) -> list[MeterAction]:
        return [action for action in self.actions if action.kind is kind]

    def readings_after(self, kind: ActionKind) -> list[ShownReading]:
        return [shown for shown in self.readings if shown.after is kind]

    def required_after(self, kind: ActionKind) -> list[ShownReading]:
        return [shown for shown in self.readings_after(kind) if shown.is_required]


def fold(trace: Trace) -> FreshnessModel:
    builder = _FreshnessModelBuilder()
    for step, event in trace.answered():
        if not builder.add(step, event):
            break
    return builder.model


def reading_of(raw: Record | None) -> UsageReading:
    return None if raw is None else (raw["used"], raw["size"])


class _FreshnessModelBuilder:
    def __init__(self) -> None:
        self.model = FreshnessModel()
        self.expected = ExpectedMeter()
        self.last_action: MeterAction | None = None
        self.recommended_after: ActionKind | None = None
        self.last_change: MeterAction | None = None  # The report or reset that set the reading.
        self.replaced_reading: UsageReading = None
        self.earlier_kinds: frozenset[ActionKind] = frozenset()
        self.had_busy_reset = self.turn_had_reset = False
        self.change_follows_busy_reset = False
        # A store fault may also keep the conversation's number from being stored.
        self.number_may_be_lost = False
        self.actions_logged = {"transitions": 0, "errors": 0}
        # After one wrong reading, later actions are not blamed for the same reading.
        self.saw_wrong_reading = self.skips_readings = False

    def add(self, step: int, event: Event) -> bool:
        """Return False once the adapter and the kit may number the conversations differently."""
        if event.op == "view":
            self.add_reading(step, event.args["client"], event.result["reading"])
            can_reset, count = event.result["can_reset"], len(self.model.actions)
            button = ResetButton(step, can_reset, self.expected.busy, self.after, count)
            self.model.buttons.append(button)
        elif event.op == "stored":
            self.add_reading(step, None, event.result)
        elif event.op in self.actions_logged:
            actions = self.model.actions[self.actions_logged[event.op] :]
            self.actions_logged[event.op] = len(self.model.actions)
            logs = self.model.errors if event.op == "errors" else self.model.transitions
            logs.append(MeterLog(step, event.result, actions))
        else:
            action = self.add_action(step, event)
            return event.op != "reset" or action.ok == (action.kind in _SUCCESSFUL_RESETS)
        return True

    @property
    def after(self) -> ActionKind:
        return self.last_action.kind if self.last_action else ActionKind.OTHER

    def add_action(self, step: int, event: Event) -> MeterAction:
        expected, kind = self.expected, ActionKind.OTHER
        if event.op == "reset":
            kind = ActionKind.BUSY_RESET if expected.busy else _RESET_KINDS[event.args["fault"]]
        elif event.op == "report" and event.args["conversation"] < expected.conversation:
            kind = ActionKind.LATE_REPORT
        is_usable = event.op == "report" and kind is ActionKind.OTHER and event.args["size"] > 0
        had_reading = (
            expected.reading is not None and expected.is_required and not self.saw_wrong_reading
        )
        self.earlier_kinds |= {self.after}
        self.last_action = action = MeterAction(step, event, kind, had_reading, is_usable)
        self.model.actions.append(action)
        self.skips_readings = self.saw_wrong_reading
        if kind is ActionKind.BUSY_RESET:
            self.had_busy_reset = self.turn_had_reset = True
        elif event.op == "start_turn":
            self.turn_had_reset = False
        self.follow_number(action)
        if is_usable or kind in _SUCCESSFUL_RESETS:
            self.change_follows_busy_reset = ActionKind.BUSY_RESET in self.earlier_kinds
            self.recommended_after = kind if kind is ActionKind.STORE_FAULT else None
            self.last_change, self.replaced_reading = action, expected.reading
            self.saw_wrong_reading = self.skips_readings = False
            self.earlier_kinds = frozenset()
        elif event.op == "restart" and self.store_is_stale:
            # The clear could not be stored, so a restart may bring the old reading back.
            self.saw_wrong_reading = self.skips_readings = True
        elif kind is ActionKind.LATE_REPORT:
            self.recommended_after = None if self.number_may_be_lost else kind
        expected.apply(event.op, event.args)
        return action

    def follow_number(self, action: MeterAction) -> None:
        if action.is_usable_report:
            self.number_may_be_lost = False
        elif action.event.op == "restart":
            self.number_may_be_lost |= self.store_is_stale

    @property
    def store_is_stale(self) -> bool:
        return self.last_change is not None and self.last_change.kind is ActionKind.STORE_FAULT

    @property
    def follows_turn_with_reset(self) -> bool:
        return self.turn_had_reset and self.model.actions[-1].event.op == "end_turn"

    def add_reading(self, step: int, client: str | None, raw: Record | None) -> None:
        if self.skips_readings or (client is None and self.store_is_stale):
            return
        actual, expected, action = reading_of(raw), self.expected.reading, self.last_action
        if client is None and actual and actual[1] == 0 and self.after is not ActionKind.RESET:
            actual = None  # An unusable report may be stored, as long as no client shows it.
        self.saw_wrong_reading |= actual != expected
        recommended_after = self.recommended_after
        is_leftover = self.store_is_stale and actual == self.replaced_reading
        if is_leftover and self.after is not ActionKind.LATE_REPORT:
            recommended_after = ActionKind.STORE_FAULT
        self.model.readings.append(
            ShownReading(
                step,
                client,
                actual,
                expected,
                self.after,
                is_requester=action is not None and action.event.args.get("client") == client,
                is_required=self.expected.is_required,
                recommended_after=recommended_after,
                had_reading=self.last_change is not None and self.last_change.had_reading,
                follows_turn_with_reset=self.follows_turn_with_reset,
                misses_report_after_busy_reset=(
                    self.change_follows_busy_reset
                    and action is not None
                    and action.is_usable_report
                    and expected != actual == self.replaced_reading
                ),
                earlier_kinds=self.earlier_kinds,
                had_busy_reset=self.had_busy_reset,
            )
        )
