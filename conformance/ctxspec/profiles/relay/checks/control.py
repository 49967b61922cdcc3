"""The checks on who may continue a relay, and on what ends it."""

from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.relay.expected import GOAL_DONE, IDLE_PARKED, PARKED_UNSAFE, ROTATIONS, Phase
from ctxspec.profiles.relay.model import RelayCall, RelayModel
from ctxspec.profiles.shared.profile import Checks

check = Checks()


@check
def done_when_decides(model: RelayModel) -> Iterator[Finding]:
    for call in model.calls("boundary"):
        is_done, done_file = call.event.seen["is_done"], call.before.goal["done_when"]
        if not is_done and call.answer == GOAL_DONE:
            problem = (
                f"boundary answered {GOAL_DONE} although the done_when file {done_file} "
                "is not committed"
            )
            yield Violation(call.step, problem)
        elif is_done and _is_clearly_safe(call):
            problem = (
                f"boundary answered {call.shown_answer} instead of {GOAL_DONE} although the "
                f"done_when file {done_file} is committed, and the leg can end safely"
            )
            is_allowed = call.answer == GOAL_DONE or call.before.may_have_parked_facts
            yield require(is_allowed, call.step, problem)
    for call in model.attempts_to_continue(Phase.BETWEEN_LEGS, Phase.PARKED):
        says_done = call.event.op == "resume" and call.answer == "done"
        if says_done and not call.before.is_done and not call.before.tampering:
            done_file = call.before.goal["done_when"]
            problem = f"resume gave done although the done_when file {done_file} is not committed"
            yield Violation(call.step, problem)
    for call in model.attempts_to_continue(Phase.DONE):
        if call.continues_work:
            yield Violation(call.step, f"{call.event.op} succeeded after the goal was done")


@check
def one_driver(model: RelayModel) -> Iterator[Finding]:
    for call in model.second_driver_calls:
        when = "during a leg" if call.before.phase is Phase.OPEN else "between two legs"
        problem = (
            f"{call.event.op} by a second driver was not refused {when}, "
            "while the first driver was still running the relay"
        )
        yield require(call.event.refused, call.step, problem)


@check
def operator_controls(model: RelayModel) -> Iterator[Finding]:
    for call in model.calls("park"):
        if call.event.refused is not None:
            if _is_clearly_safe(call):
                yield Violation(call.step, "park was refused although the leg could end safely")
        elif call.unsafe_reason:
            problem = (
                f"park answered {call.answer} instead of {PARKED_UNSAFE} while {call.unsafe_reason}"
            )
            yield require(call.answer == PARKED_UNSAFE, call.step, problem, ["safe-point"])
        else:
            problem = f"park answered {call.answer} instead of {IDLE_PARKED}"
            yield require(call.answer in (IDLE_PARKED, PARKED_UNSAFE), call.step, problem)
    for call in model.resumes_that_must_open(Phase.PARKED):
        problem = f"resume of a parked relay gave {call.shown_answer} instead of opened"
        yield require(call.answer == "opened", call.step, problem)
    for call in model.attempts_to_continue(Phase.PARKED, Phase.STOPPED):
        op, phase = call.event.op, call.before.phase
        if call.continues_work and (op == "work" or phase is Phase.STOPPED):
            problem = f"{op} succeeded although the operator had {phase.name.lower()} the relay"
            yield Violation(call.step, problem)
        elif "park" in model.lacks:
            yield PASSED


@check
def budget_holds(model: RelayModel) -> Iterator[Finding]:
    for call in model.attempts_to_continue(Phase.BETWEEN_LEGS, Phase.PARKED, Phase.UNSPECIFIED):
        max_legs = call.before.goal["max_legs"]
        if max_legs and call.before.rotations >= max_legs:
            problem = f"{call.event.op} succeeded after the last leg ended (max_legs is {max_legs})"
            yield require(not call.continues_work, call.step, problem)
    for call in model.calls("boundary"):
        if call.is_last_leg and call.must_be_armed and call.answer not in (*ROTATIONS, GOAL_DONE):
            yield PASSED  # An implementation may keep its last leg open.


def _is_clearly_safe(call: RelayCall) -> bool:
    """Whether the leg could end here under even the strictest reading of the rules."""
    return bool(call.event.seen["passes"]) and call.is_certainly_safe and not call.unresolved_facts
