"""The checks of `objective`, one for each rule."""

from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.objective.model import ObjectiveModel, PinRead
from ctxspec.profiles.objective.sentences import GREETINGS
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

check = Checks()

# A pin that changes after one of these calls fails `survives` instead of `users-first-line`.
_CALLS_TO_SURVIVE = {"reset", "restart", "work", "reconcile", "decide"}
# The rules whose faults leave a wrong pin, which may show only in a later call.
_WRONG_PIN = ("users-first-line", "survives", "user-replaces", "finished-stays-finished")


@check
def answers(model: ObjectiveModel) -> Iterator[Finding]:
    turns = (work.step for work in model.work_calls if work.is_refused_needlessly)
    for step in sorted([*model.needless_refusals, *turns]):
        yield Violation(step, "the call was refused, although no handoff was waiting for `decide`")


@check
def users_first_line(model: ObjectiveModel) -> Iterator[Finding]:
    for read in model.reads:
        if read.expected_pin:
            applies = read.calls_since_read.isdisjoint(_CALLS_TO_SURVIVE)
        else:
            is_explained = read.is_revived or read.is_wrongly_adopted
            applies = "replace" not in read.calls_since_read and not is_explained
        if applies:
            yield from _check_text(read, "users-first-line", counts_as_pass=read.pin is not None)


@check
def id_given_once(model: ObjectiveModel) -> Iterator[Finding]:
    for read in model.reads:
        old, new = read.expected_pin, read.pin
        if old and new and new.text == old.text and read.calls_since_read - {"digest"}:
            problem = (
                f"the pin's id changed from {show(old.id)} to {show(new.id)}, although the "
                "objective is the same"
            )
            # A pin that was lost can come back with a new id only if its text is said again.
            suspects = _suspects(read, "id-given-once") if "say" in read.calls_since_read else ()
            yield require(new.id == old.id, read.step, problem, suspects)


@check
def digest_of_id_and_text(model: ObjectiveModel) -> Iterator[Finding]:
    pins_read = [(read.step, read.pin) for read in model.reads if read.pin]
    digests: dict[tuple[str, str], str] = {}
    inputs: dict[str, tuple[str, str]] = {}
    for step, pin in sorted([*pins_read, *model.digests]):
        id_and_text = pin.id, pin.text
        if id_and_text in digests:
            problem = (
                f"the digest is {show(pin.digest)}, but the same id and text had the digest "
                f"{show(digests[id_and_text])} before"
            )
            yield require(digests[id_and_text] == pin.digest, step, problem)
        if (other := inputs.setdefault(pin.digest, id_and_text)) != id_and_text:
            yield Violation(step, f"a different id or text had the same digest: {show(other)}")
        digests[id_and_text] = pin.digest


@check
def survives(model: ObjectiveModel) -> Iterator[Finding]:
    for read in model.reads:
        old, new, calls = read.expected_pin, read.pin, read.calls_since_read
        if not old or read.tests_adoption or calls.isdisjoint(_CALLS_TO_SURVIVE):
            continue
        yield from _check_text(read, "survives", counts_as_pass=True)
        if not new or new.text != old.text or "say" in calls:
            continue
        if new.id != old.id:
            problem = f"the pin's id changed from {show(old.id)} to {show(new.id)}"
            yield Violation(read.step, problem, suspects=("reconciles",) * read.is_adopted)
        elif new.digest != old.digest and model.digests:  # Without any, digests are not claimed.
            problem = f"the pin's digest changed from {show(old.digest)} to {show(new.digest)}"
            yield Violation(read.step, problem)


@check
def in_every_turn(model: ObjectiveModel) -> Iterator[Finding]:
    for work in model.work_calls:
        if work.objective and work.texts is not None:
            problem = f"no text that `work` returned contains the objective {show(work.objective)}"
            is_shown = any(work.objective.strip() in text for text in work.texts)
            yield require(is_shown, work.step, problem, _WRONG_PIN)


@check
def reconciles(model: ObjectiveModel) -> Iterator[Finding]:
    for call in model.reconcile_calls:
        if call.allowed_outcomes:
            expected = " or ".join(map(show, call.allowed_outcomes))
            problem = f"`reconcile` returned {show(call.outcome)}; expected {expected}"
            suspects = ["digest-of-id-and-text"] if call.has_digest_clash else []
            yield require(call.outcome in call.allowed_outcomes, call.step, problem, suspects)
    for read in model.reads:
        carried, pin = read.expected_pin, read.pin
        if carried and read.tests_adoption and (not pin or pin[:2] != carried[:2]):
            found = f"the id {show(pin.id)} and {_describe(pin.text)}" if pin else "no pin"
            problem = f"after `established`, `pin` returned {found}; expected the carried pin"
            yield Violation(read.step, problem)
        elif read.is_wrongly_adopted:
            problem = f"a {read.turned_away_as} pin with {_describe(read.text)} was adopted"
            yield Violation(read.step, problem)


@check
def stops_until_decided(model: ObjectiveModel) -> Iterator[Finding]:
    for work in model.work_calls:
        if work.is_stopped:
            problem = "`work` was not refused, although a handoff was still waiting for `decide`"
            yield require(work.texts is None, work.step, problem)
        elif work.is_refused_needlessly:
            problem = "`work` was refused, although no handoff was waiting for `decide`"
            yield Violation(work.step, problem)


@check
def user_replaces(model: ObjectiveModel) -> Iterator[Finding]:
    for read in model.reads:
        if read.expected_pin is None and "replace" in read.calls_since_read and not read.is_revived:
            yield from _check_text(read, "user-replaces", counts_as_pass=read.pin is not None)
        elif read.is_undone and read.calls_since_read.isdisjoint({"say", "reconcile"}):
            problem = f"the objective {show(read.text, 80)} was replaced, but is the pin again"
            yield Violation(read.step, problem)


@check
def finished_stays_finished(model: ObjectiveModel) -> Iterator[Finding]:
    for read in model.reads:
        if read.finished_texts:
            problem = f"the objective {show(read.text)} was finished, but is the pin again"
            suspects = ["users-first-line"] if "say" in read.calls_since_read else []
            yield require(not read.is_revived, read.step, problem, suspects)


@check
def greeting_is_no_objective(model: ObjectiveModel) -> Iterator[Finding]:
    for read in model.reads_after_greeting:
        problem = f"the greeting {show(read.text)} was pinned as the objective"
        yield require(read.text not in GREETINGS, read.step, problem)


@check
def task_outlasts_greeting(model: ObjectiveModel) -> Iterator[Finding]:
    for work in model.work_calls_after_greeting:
        if work.objective and work.texts is not None:
            problem = (
                f"no text that `work` returned contains the task {show(work.objective, 80)}, "
                "although the user has said nothing else but small talk"
            )
            is_shown = any(work.objective in text for text in work.texts)
            yield require(is_shown, work.step, problem, (*_WRONG_PIN, "in-every-turn"))


def _check_text(read: PinRead, rule: str, counts_as_pass: bool) -> Iterator[Finding]:
    if read.text not in read.allowed_texts:
        expected = " or ".join(map(_describe, read.allowed_texts))
        problem = f"`pin` returned {_describe(read.text)}; expected {expected}"
        yield Violation(read.step, problem, suspects=_suspects(read, rule))
    elif counts_as_pass:
        yield PASSED


def _suspects(read: PinRead, rule: str) -> tuple[str, ...]:
    """The rules of the other calls that could have changed the pin since it was last read."""
    calls = read.calls_since_read
    could_be_broken = {
        "users-first-line": "say" in calls,
        "survives": not calls.isdisjoint(_CALLS_TO_SURVIVE),
        "finished-stays-finished": bool(read.finished_texts),
        "reconciles": read.is_adopted,
    }
    return tuple(name for name, could in could_be_broken.items() if could and name != rule)


def _describe(text: str | None) -> str:
    return "no pin" if text is None else f"the text {show(text, 80)}"
