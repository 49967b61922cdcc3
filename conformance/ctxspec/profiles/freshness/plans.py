"""Which `freshness` plans the rules allow, and the part of a plan that an adapter claims."""

from collections.abc import Iterator

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.model.plan import Plan, Step
from ctxspec.profiles.freshness.expected import ExpectedMeter
from ctxspec.profiles.shared.recorder import RESTARTS
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record


def check_plan(plan: Plan) -> None:
    expected = ExpectedMeter()
    for index, step in enumerate(plan):
        if problem := step_problem(expected, step):
            raise PlanError(index, problem)
        expected.apply(step.op, step.args)


def step_problem(expected: ExpectedMeter, step: Step) -> str | None:
    match step.op:
        case "view" | "reset" if step.args["client"] not in expected.clients:
            return f"the client {step.args['client']} must connect first, and again after a restart"
        case "start_turn" | "restart" if expected.busy:
            return f"{step.op} is not allowed during a turn"
        case "end_turn" if not expected.busy:
            return "end_turn is allowed only during a turn"
        case "report":
            return _report_problem(expected, step.args)
    return None


def _report_problem(expected: ExpectedMeter, report: Record) -> str | None:
    if not 0 <= expected.conversation_of(report) <= expected.conversation:
        return f"a report must be for one of the conversations so far, 0 to {expected.conversation}"
    if report["size"] == 0:
        return "size 0 is allowed only while there is no reading" if expected.reading else None
    return None if 0 < report["used"] <= report["size"] else "a report needs 0 < used <= size"


def simplify(plan: Plan) -> Iterator[Plan]:
    """Replace a `look` by a single call, or let the first client do what another did."""
    clients = list(dict.fromkeys(step.args["client"] for step in plan if step.op == "connect"))
    looks = [Step("stored"), *(Step("view", {"client": client}) for client in clients[-4:])]
    for index, step in enumerate(plan):
        if step.op == "look":
            yield from ([*plan[:index], look, *plan[index + 1 :]] for look in looks)
    for client in clients[1:4]:
        yield [
            Step(step.op, step.args | {"client": clients[0]})
            if step.args.get("client") == client
            else step
            for step in plan
        ]


def restrict(plan: Plan, declared: DeclaredProfile) -> Iterator[Step]:
    lacks, expected = declared.lacks, ExpectedMeter()
    for step in plan:
        fault = step.args.get("fault")
        if step.op in lacks or (step.op == "restart" and RESTARTS in lacks):
            continue
        if fault == "provider" and "provider-faults" in lacks:
            continue
        if fault == "store" and "store-faults" in lacks:
            step = step.with_args(fault=None)
        if "several-clients" in lacks and expected.clients:
            step = step.with_args(client=next(iter(expected.clients)))
        # Without the steps that were left out, the rules may no longer allow this one.
        if not (lacks and step_problem(expected, step)):
            expected.apply(step.op, step.args)
            yield step
