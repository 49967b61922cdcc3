"""Which `freshness` plans the rules allow, and how they get simpler."""

from collections.abc import Iterator

from ctxspec.errors import PlanError
from ctxspec.plan import Plan, Step
from ctxspec.profiles.freshness.truth import Truth
from ctxspec.values import Record


def check_plan(plan: Plan) -> None:
    truth = Truth()
    for index, step in enumerate(plan):
        if problem := step_problem(truth, step):
            raise PlanError(index, problem)
        truth.apply(step.op, step.args)


def step_problem(truth: Truth, step: Step) -> str | None:
    match step.op:
        case "view" | "reset" if step.args["client"] not in truth.clients:
            return f"the client {step.args['client']} has to connect first, also after a restart"
        case "start_turn" | "restart" if truth.busy:
            return f"{step.op} comes only while idle"
        case "end_turn" if not truth.busy:
            return "end_turn comes only while busy"
        case "report":
            return _report_problem(truth, step.args)
    return None


def _report_problem(truth: Truth, report: Record) -> str | None:
    if not 0 <= truth.conversation_of(report) <= truth.conversation:
        return f"the conversations so far are 0 to {truth.conversation}"
    if report["size"] == 0:
        is_hidden = truth.settled and truth.reading is None
        return None if is_hidden else "a report of size 0 comes only while nothing shows"
    return None if 0 < report["used"] <= report["size"] else "a report has 0 < used <= size"


def simplify(plan: Plan) -> Iterator[Plan]:
    """Look at one thing instead of all, and let one client do what several did."""
    clients = list(dict.fromkeys(step.args["client"] for step in plan if step.op == "connect"))
    looks = [Step("stored"), *(Step("view", {"client": client}) for client in clients[-4:])]
    for index, step in enumerate(plan):
        if step.op == "look":
            yield from ([*plan[:index], look, *plan[index + 1 :]] for look in looks)
    for client in clients[1:4]:
        yield [
            Step(it.op, it.args | {"client": clients[0]}) if it.args.get("client") == client else it
            for it in plan
        ]
