"""The checks of `freshness`, one for each rule."""

from collections.abc import Iterable, Iterator

from ctxspec.profile import Checks
from ctxspec.profiles.freshness.model import Action, Cause, Control, Meter, Sighting, reading_of
from ctxspec.profiles.freshness.truth import Reading
from ctxspec.trace import HELD, Finding, Violation
from ctxspec.values import show

check = Checks()


@check
def reset_hides(meter: Meter) -> Iterator[Finding]:
    for reset in _actions(meter, Cause.RESET):
        if not reset.ok:
            yield Violation(reset.step, "a reset without a fault, while idle, was not ok")
    for log in meter.errors:
        if log.entries and log.covers_only(Cause.RESET):
            yield Violation(log.step, f"a reset without a fault logged {show(log.entries)}")
    yield from _cleared(it for it in _after(meter, Cause.RESET) if it.is_asker)


@check
def all_clients(meter: Meter) -> Iterator[Finding]:
    yield from _cleared(it for it in _after(meter, Cause.RESET) if it.client and not it.is_asker)


@check
def clears_before_idle(meter: Meter) -> Iterator[Finding]:
    for sighting in _after(meter, Cause.RESET):
        if sighting.client is None and sighting.shown is not None:
            yield _wrong(sighting)
    shows_turns = any(
        any(action.event.op == "start_turn" for action in log.covers)
        and any(entry["state"] == "busy" for entry in log.entries)
        for log in meter.transitions
    )
    for log in meter.transitions:
        if not log.covers_only(Cause.RESET):
            continue
        for entry in log.entries:
            if entry["state"] == "idle" and entry["stored"] is not None:
                stored = _words(reading_of(entry["stored"]))
                yield Violation(log.step, f"the state was idle again with {stored} still stored")
        if shows_turns and log.covers[0].had_reading:
            yield HELD


@check
def stays_hidden(meter: Meter) -> Iterator[Finding]:
    later = (it for it in _after(meter, Cause.OTHER) if it.is_binding and it.expected is None)
    yield from _cleared(later)


@check
def new_reading(meter: Meter) -> Iterator[Finding]:
    for action in meter.actions:
        if action.is_usable_report and action.event.refused is not None:
            yield Violation(action.step, "a usable report of the current conversation was refused")
    yield from _as_expected(
        it for it in _after(meter, Cause.OTHER) if it.is_binding and it.expected
    )


@check
def failed_reset_keeps(meter: Meter) -> Iterator[Finding]:
    for reset in _actions(meter, Cause.PROVIDER_FAULT):
        if reset.event.refused is not None:
            yield Violation(reset.step, 'the provider failed, and the answer was not {"ok": false}')
        elif reset.ok:
            yield Violation(reset.step, "the provider failed, and the reset was ok")
    for control in meter.controls:
        if control.after is Cause.PROVIDER_FAULT and not control.can_reset:
            yield Violation(control.step, "can_reset is false, so the state is not idle again")
    for log in meter.transitions:
        is_alone = log.covers_only(Cause.PROVIDER_FAULT)
        if is_alone and log.entries and (state := log.entries[-1]["state"]) != "idle":
            yield Violation(log.step, f"the failed reset left the state {state}")
    yield from _as_expected(it for it in _after(meter, Cause.PROVIDER_FAULT) if it.is_binding)


@check
def store_fault_succeeds(meter: Meter) -> Iterator[Finding]:
    for reset in _actions(meter, Cause.STORE_FAULT):
        if not reset.ok:
            yield Violation(reset.step, "the provider had reset, and the reset was not ok")
    for log in meter.errors:
        owed = any(it.cause is Cause.STORE_FAULT and it.had_reading for it in log.covers)
        if owed and not log.entries and all(it.event.op != "restart" for it in log.covers):
            yield Violation(log.step, "the store's failure was not logged as an error")
    yield from _cleared(it for it in _after(meter, Cause.STORE_FAULT) if it.is_asker)


@check
def idle_only(meter: Meter) -> Iterator[Finding]:
    yield from map(_wrong_control, (it for it in meter.controls if it.can_reset == it.busy))
    for reset in _actions(meter, Cause.BUSY_RESET):
        yield Violation(reset.step, "a reset while busy was ok") if reset.ok else HELD
    for log in meter.transitions:
        is_alone = log.covers_only(Cause.BUSY_RESET)
        if is_alone and any(entry["state"] != "busy" for entry in log.entries):
            yield Violation(log.step, "a reset while busy changed the state")
    yield from _as_expected(it for it in _after(meter, Cause.BUSY_RESET) if it.is_binding)
    for it in meter.sightings:
        if it.ends_declined_turn and it.is_binding and it.expected and it.shown is None:
            yield Violation(it.step, "the reset was put off until the turn ended, not declined")


@check
def store_fault_heals(meter: Meter) -> Iterator[Finding]:
    yield from _cleared(
        it
        for it in meter.sightings
        if it.doubt is Cause.STORE_FAULT and not (it.after is Cause.STORE_FAULT and it.is_asker)
    )


@check
def late_report_ignored(meter: Meter) -> Iterator[Finding]:
    yield from _as_expected(it for it in meter.sightings if it.doubt is Cause.LATE_REPORT)


def _actions(meter: Meter, cause: Cause) -> Iterator[Action]:
    return (action for action in meter.actions if action.cause is cause)


def _after(meter: Meter, cause: Cause) -> Iterator[Sighting]:
    return (sighting for sighting in meter.sightings if sighting.after is cause)


def _as_expected(sightings: Iterable[Sighting]) -> Iterator[Finding]:
    return (HELD if it.shown == it.expected else _wrong(it) for it in sightings)


def _cleared(sightings: Iterable[Sighting]) -> Iterator[Finding]:
    """Showing nothing proves little unless there was a reading to get rid of."""
    return _as_expected(it for it in sightings if it.had_reading or it.shown is not None)


def _wrong(sighting: Sighting) -> Violation:
    who = f"the client {show(sighting.client)} shows" if sighting.client else "the store holds"
    problem = f"{who} {_words(sighting.shown)} instead of {_words(sighting.expected)}"
    return Violation(sighting.step, problem)


def _wrong_control(control: Control) -> Violation:
    state = "busy" if control.busy else "idle"
    return Violation(control.step, f"can_reset is {show(control.can_reset)} while {state}")


def _words(reading: Reading) -> str:
    return "no reading" if reading is None else f"the reading {reading[0]} of {reading[1]}"
