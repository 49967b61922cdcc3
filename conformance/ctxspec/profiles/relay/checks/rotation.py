"""The checks on an open leg: how much it holds, and when it ends."""

from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.relay.expected import (
    GOAL_DONE,
    NO_PROGRESS,
    NOT_EXTERNALIZED,
    ROTATED,
    ROTATIONS,
    Phase,
)
from ctxspec.profiles.relay.model import RelayModel
from ctxspec.profiles.shared.measuring import ROUNDING
from ctxspec.profiles.shared.profile import Checks

check = Checks()


@check
def answers(model: RelayModel) -> Iterator[Finding]:
    for call in model.calls("launch", "work", "rely_on"):
        event = call.event
        if event.refused is None or call.before.phase not in (Phase.NEW, Phase.OPEN):
            continue
        is_nearly_full = event.op == "work" and call.max_used >= 0.9 * call.before.goal["ceiling"]
        if not is_nearly_full and not event.args.get("pointer"):
            problem = f"{event.op} was refused although the caller is the driver of this relay"
            yield Violation(call.step, problem)


@check
def arms_at_share(model: RelayModel) -> Iterator[Finding]:
    for call in model.calls("boundary"):
        if call.event.seen["is_done"]:
            continue
        if call.must_be_armed and not call.is_last_leg:
            problem = (
                f"boundary answered null (not armed) although the context costs "
                f"{call.context_cost:g}, and arm_at * ceiling is {call.must_arm_at}"
            )
            yield require(call.answer is not None, call.step, problem)
        elif not call.may_be_armed and call.answer not in (None, GOAL_DONE):
            problem = (
                f"boundary answered {call.answer} instead of null although the leg has used only "
                f"{call.max_used:g}, and arm_at * ceiling is {call.must_arm_at}"
            )
            yield Violation(call.step, problem)


@check
def safe_point(model: RelayModel) -> Iterator[Finding]:
    for call in model.calls("boundary"):
        if call.unsafe_reason and call.answer in ROTATIONS:
            problem = f"boundary ended the leg with {call.answer} while {call.unsafe_reason}"
            yield Violation(call.step, problem)
        elif call.busy_reason and call.answer == GOAL_DONE:
            problem = f"boundary ended the last leg with {GOAL_DONE} while {call.busy_reason}"
            yield Violation(call.step, problem)
        elif call.unsafe_reason and call.must_be_armed:
            yield PASSED


@check
def externalize_gate(model: RelayModel) -> Iterator[Finding]:
    for call in model.calls("boundary"):
        if not call.unresolved_facts:
            continue
        if call.answer in ROTATIONS or (call.is_rotation_due and call.answer):
            problem = (
                f"boundary answered {call.answer} instead of {NOT_EXTERNALIZED} although the fact "
                f"{call.unresolved_facts[0]} has no pointer, or a pointer that does not resolve"
            )
            yield require(call.answer == NOT_EXTERNALIZED, call.step, problem)


@check
def rotates(model: RelayModel) -> Iterator[Finding]:
    for call in model.calls("boundary"):
        is_armed = call.answer or call.was_armed  # Otherwise only `arms-at-share` is blamed.
        if call.is_rotation_due and is_armed and not call.unresolved_facts:
            allowed = [ROTATED]
            if not call.head_may_have_moved:
                allowed.append(NO_PROGRESS)
            if call.before.may_have_parked_facts:
                allowed.append(NOT_EXTERNALIZED)
            problem = (
                f"boundary answered {call.shown_answer} instead of {ROTATED} although the context "
                "has reached arm_at * ceiling, the leg can end safely, and every pointer resolves"
            )
            yield require(call.answer in allowed, call.step, problem)
    for call in model.resumes_that_must_open(Phase.BETWEEN_LEGS):
        if call.answer != "opened":
            problem = (
                f"resume gave {call.shown_answer} instead of opened although the kit has not "
                "changed baton.json or rewritten the git history since the last leg ended"
            )
            yield Violation(call.step, problem)


@check
def flat_context(model: RelayModel) -> Iterator[Finding]:
    for context in model.contexts:
        if context.cost > context.ceiling + ROUNDING:
            problem = f"the context costs {context.cost:g}, over the ceiling of {context.ceiling}"
            yield Violation(context.step, problem)
        elif context.cost and context.has_objective_and_work and context.rotations:
            yield PASSED
    for call in model.calls("work"):
        before = call.before
        is_new_leg = before.phase is Phase.OPEN and not call.leg_has_work and before.rotations > 0
        if is_new_leg and call.event.refused and call.context_cost >= 0.8 * before.goal["ceiling"]:
            problem = (
                f"a new leg refused its first work, and its context already costs "
                f"{call.context_cost:g} of the ceiling of {before.goal['ceiling']}"
            )
            yield Violation(call.step, problem)
