"""Which `agent` plans the rules allow, the part that an agent claims, and how to shrink them."""

from collections.abc import Iterator

from ctxspec.agents.script.turn import CANCEL, INTERRUPTS, KILL
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.model.trace import Trace, Violation
from ctxspec.support.errors import PlanError

_ABOUT_TOOLS = ("rounds", "calls", "tool", "result_bytes", "tool_fault", "tool_fault_at")
_SLOW_FAULTS = ("500", "429", "reset")

# A real agent takes seconds for a turn, so shrinking gets about 15 turns for a failure.
_TURN_COST = 26
_BACK_OFF_COST = 150
_FEW_TURNS = 4


def check_plan(plan: Plan) -> None:
    has_session = False
    for index, step in enumerate(plan):
        if (step.op == "launch") != (index == 0):
            raise PlanError(index, "a plan starts with `launch`, and has only one")
        if step.op == "restart":
            raise PlanError(index, "an agent has no `restart`. Use `resume`")
        has_fault = step.args.keys() & {"fault", "tool_fault"} or step.args.get("message")
        if step.op in ("say", "resume") and not has_session and (has_fault or step.op != "say"):
            raise PlanError(index, "a session must start with a short message and no fault")
        if step.op == "say" and step.args.get("lasting") and step.args.get("fault") in INTERRUPTS:
            raise PlanError(index, "a kill or a cancel cannot be `lasting`")
        has_session = step.op == "say" or (has_session and step.op != "new_session")


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    cannot_resume = "resume" in declared.lacks
    for step in plan:
        if "tools" in declared.lacks and step.op == "say":
            step = step.without(*_ABOUT_TOOLS)
        if cannot_resume:
            step = step.with_args(**{key: CANCEL for key in step.args if step.args[key] == KILL})
        yield step


def shrink_cost(plan: Plan) -> int:
    backs_off = any(
        step.args.get("fault") in _SLOW_FAULTS
        and (step.args.get("lasting") or (step.op == "summariser" and "times" not in step.args))
        for step in plan
    )
    turns = sum(step.op == "say" for step in plan)
    # The cheapest failing case is shown, and one with an honest window convinces more.
    has_lower_limit = int(plan[0].args.get("limit", 100)) < 100
    return _TURN_COST * (turns + 2 * has_lower_limit) + _BACK_OFF_COST * backs_off


def shortcuts(plan: Plan, trace: Trace, violation: Violation) -> Iterator[Plan]:
    """First all that comes after the failure and all decoration, and then one step at a time."""
    turns = sum(event.op == "say" for event in trace.events[: violation.step + 1])
    ends = [index for index, step in enumerate(plan, 1) if step.op == "say"]
    short = [*plan[: ends[turns - 1]]] if turns else [*plan]
    plain = [step.without("awkward", "calls", "cache", "instruction_lines") for step in short]
    if turns > _FEW_TURNS:  # What goes wrong in one turn mostly shows in the next.
        yield [plain[0], Step("say", {}), *plain[ends[turns - 2] - 1 :]]
    yield from (smaller for smaller in (plain, short) if smaller != [*plan])
    idle_first = sorted(range(len(plan) - 1, 0, -1), key=lambda index: bool(plan[index].args))
    for index in idle_first:
        if index < len(plan) - 1:
            yield [*plan[:index], *plan[index + 1 :]]
    for index, step in enumerate(plan):
        simpler = [step.without("rounds", "tool", "result_bytes"), step.without("window")]
        simpler.append(step.with_args(rounds=step.args.get("rounds", 0) * 3 // 4))
        for other in (other for other in simpler if other != step):
            yield [*plan[:index], other, *plan[index + 1 :]]
