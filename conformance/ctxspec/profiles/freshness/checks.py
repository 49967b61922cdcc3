"""The checks of `freshness`, one for each rule."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.freshness.expected import UsageReading
from ctxspec.profiles.freshness.model import ActionKind, FreshnessModel, ShownReading, reading_of
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

check = Checks()

# A reading that one of these actions left wrong may be seen only after a later action.
_RULES = {
    ActionKind.RESET: ["reset-hides", "all-clients", "clears-before-idle"],
    ActionKind.PROVIDER_FAULT: ["failed-reset-keeps"],
    ActionKind.BUSY_RESET: ["idle-only"],
}


@check
def reset_hides(model: FreshnessModel) -> Iterator[Finding]:
    for reset in model.actions_of(ActionKind.RESET):
        if not reset.ok:
            problem = 'reset did not answer {"ok": true} although no turn ran and nothing failed'
            yield Violation(reset.step, problem)
    for log in model.errors:
        if log.entries and log.covers_only(ActionKind.RESET):
            problem = f"reset logged the errors {show(log.entries)} although nothing failed"
            yield Violation(log.step, problem)
    readings = model.readings_after(ActionKind.RESET)
    yield from _cleared(shown for shown in readings if shown.is_requester)


@check
def all_clients(model: FreshnessModel) -> Iterator[Finding]:
    readings = model.readings_after(ActionKind.RESET)
    yield from _cleared(shown for shown in readings if shown.client and not shown.is_requester)


@check
def clears_before_idle(model: FreshnessModel) -> Iterator[Finding]:
    for shown in model.readings_after(ActionKind.RESET):
        if shown.client is None and shown.actual is not None:
            yield _wrong_reading(shown)
    logs_turns = any(
        any(action.event.op == "start_turn" for action in log.actions)
        and any(entry["state"] == "busy" for entry in log.entries)
        for log in model.transitions
    )
    for log in model.transitions:
        if not log.covers_only(ActionKind.RESET):
            continue
        for entry in log.entries:
            if entry["state"] == "idle" and entry["stored"] is not None:
                stored = _describe(reading_of(entry["stored"]))
                problem = f"reset made the state idle while the store still held {stored}"
                yield Violation(log.step, problem)
        if logs_turns and log.actions[0].had_reading:
            yield PASSED


@check
def stays_hidden(model: FreshnessModel) -> Iterator[Finding]:
    readings = model.required_after(ActionKind.OTHER)
    yield from _cleared(shown for shown in readings if shown.expected is None)


@check
def new_reading(model: FreshnessModel) -> Iterator[Finding]:
    for action in model.actions:
        if action.is_usable_report and action.event.refused is not None:
            problem = "a report for the current conversation, with 0 < used <= size, was refused"
            yield Violation(action.step, problem)
    readings = model.required_after(ActionKind.OTHER)
    yield from _as_expected(shown for shown in readings if shown.expected)


@check
def failed_reset_keeps(model: FreshnessModel) -> Iterator[Finding]:
    for reset in model.actions_of(ActionKind.PROVIDER_FAULT):
        if reset.event.refused is not None:
            problem = 'the provider failed, and reset refused instead of answering {"ok": false}'
            yield Violation(reset.step, problem)
        elif reset.ok:
            yield Violation(reset.step, 'reset answered {"ok": true} although the provider failed')
    for button in model.buttons:
        if button.after is ActionKind.PROVIDER_FAULT and not button.can_reset:
            problem = "can_reset is false after a failed reset, so the state is not idle again"
            yield Violation(button.step, problem)
    for log in model.transitions:
        is_only_action = log.covers_only(ActionKind.PROVIDER_FAULT)
        if is_only_action and log.entries and (state := log.entries[-1]["state"]) != "idle":
            yield Violation(log.step, f"the state after a failed reset is {state} instead of idle")
    yield from _as_expected(model.required_after(ActionKind.PROVIDER_FAULT))


@check
def store_fault_succeeds(model: FreshnessModel) -> Iterator[Finding]:
    for reset in model.actions_of(ActionKind.STORE_FAULT):
        if not reset.ok:
            problem = (
                'reset did not answer {"ok": true} although the provider had reset, '
                "and only clearing the stored reading failed"
            )
            yield Violation(reset.step, problem)
    for log in model.errors:
        needs_error = any(
            action.kind is ActionKind.STORE_FAULT and action.had_reading for action in log.actions
        )
        has_restart = any(action.event.op == "restart" for action in log.actions)
        if needs_error and not log.entries and not has_restart:
            problem = "no error was logged although clearing the stored reading failed"
            yield Violation(log.step, problem)
    readings = model.readings_after(ActionKind.STORE_FAULT)
    yield from _cleared(shown for shown in readings if shown.is_requester)


@check
def idle_only(model: FreshnessModel) -> Iterator[Finding]:
    for button in model.buttons:
        if button.can_reset == button.busy:
            state = "a turn is running" if button.busy else "no turn is running"
            yield Violation(button.step, f"can_reset is {show(button.can_reset)} while {state}")
    for reset in model.actions_of(ActionKind.BUSY_RESET):
        yield require(not reset.ok, reset.step, 'reset answered {"ok": true} during a turn')
    for log in model.transitions:
        is_only_action = log.covers_only(ActionKind.BUSY_RESET)
        if is_only_action and any(entry["state"] != "busy" for entry in log.entries):
            yield Violation(log.step, "a reset during a turn changed the state, which was busy")
    yield from _as_expected(model.required_after(ActionKind.BUSY_RESET))
    for shown in model.readings:
        is_missing = shown.is_required and shown.expected and shown.actual is None
        if shown.follows_turn_with_reset and is_missing:
            problem = (
                "the reading disappeared when the turn ended, so the reset during that turn "
                "was queued instead of declined"
            )
            yield Violation(shown.step, problem, suspects=("new-reading",))
        elif shown.misses_report_after_busy_reset:
            problem = "the reset during a turn changed something: the next report has no effect"
            yield Violation(shown.step, problem, suspects=("new-reading",))
        elif is_missing and ActionKind.BUSY_RESET in shown.earlier_kinds:
            problem = "the reading disappeared some time after a reset during a turn"
            yield Violation(shown.step, problem, suspects=("new-reading", "failed-reset-keeps"))


@check
def store_fault_heals(model: FreshnessModel) -> Iterator[Finding]:
    yield from _cleared(
        shown
        for shown in model.readings
        if shown.recommended_after is ActionKind.STORE_FAULT
        and not (shown.after is ActionKind.STORE_FAULT and shown.is_requester)
    )


@check
def late_report_ignored(model: FreshnessModel) -> Iterator[Finding]:
    yield from _as_expected(
        shown for shown in model.readings if shown.recommended_after is ActionKind.LATE_REPORT
    )
    for earlier, button in pairwise(model.buttons):
        was_right = earlier.can_reset != earlier.busy and earlier.actions == button.actions - 1
        if button.after is ActionKind.LATE_REPORT and was_right and button.can_reset == button.busy:
            problem = f"a late report changed can_reset to {show(button.can_reset)}"
            yield Violation(button.step, problem)


def _as_expected(readings: Iterable[ShownReading]) -> Iterator[Finding]:
    for shown in readings:
        yield PASSED if shown.actual == shown.expected else _wrong_reading(shown)


def _cleared(readings: Iterable[ShownReading]) -> Iterator[Finding]:
    """An empty meter counts as a pass only if there was a reading to clear."""
    return _as_expected(
        shown for shown in readings if shown.had_reading or shown.actual is not None
    )


def _wrong_reading(shown: ShownReading) -> Violation:
    subject = f"the client {show(shown.client)} shows" if shown.client else "the store holds"
    problem = f"{subject} {_describe(shown.actual)} instead of {_describe(shown.expected)}"
    kinds = set(shown.earlier_kinds)
    if shown.had_busy_reset and shown.expected and shown.after is ActionKind.OTHER:
        kinds.add(ActionKind.BUSY_RESET)  # If it counted as a reset, all later reports seem late.
    suspects = (rule for kind in _RULES if kind in kinds - {shown.after} for rule in _RULES[kind])
    return Violation(shown.step, problem, suspects=tuple(suspects))


def _describe(reading: UsageReading) -> str:
    return "no reading" if reading is None else f"the reading {reading[0]} of {reading[1]}"
