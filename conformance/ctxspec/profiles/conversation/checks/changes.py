"""The `conversation` checks on what the host changes: the budget, the tools, or a fresh start."""

from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding
from ctxspec.profiles.conversation.checks.summaries import needless_call
from ctxspec.profiles.conversation.model.overruns import overruns
from ctxspec.profiles.conversation.model.turns import ConversationModel
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

check = Checks()


@check
def follows_new_budget(model: ConversationModel) -> Iterator[Finding]:
    switched = [turn for turn in model.turns if turn.earlier_budgets and turn.requests]
    if not switched:
        return
    for request in overruns(model):
        if max(request.turn.earlier_budgets, default=0) > request.turn.budget:
            yield request.violation(
                f"the request costs {request.cost:g}, although the budget has been lowered to "
                f"{request.turn.budget}",
                suspects=("fits-budget",),
            )
    for call in model.summariser_calls:
        turn = call.turn
        is_raised = min(turn.earlier_budgets, default=turn.budget) < turn.budget
        # The first turn may still run a compaction that was due before the switch.
        is_settled = (
            turn.number and model.turns[turn.number - 1].earlier_budgets == turn.earlier_budgets
        )
        if is_raised and is_settled and (problem := needless_call(model, call, turn.budget)):
            problem = f"the budget has been raised, but {problem}"
            yield turn.violation(call.position, problem, suspects=("compacts-when-needed",))
    yield PASSED


@check
def cleared_stays_out(model: ConversationModel) -> Iterator[Finding]:
    for sent in model.after_clears:
        event = sent.turn.player_events[sent.position]
        receiver = "the summariser's input" if event["kind"] == "summary" else "the request"
        lead = f"the conversation was cleared, but {receiver} has"
        if tag := min(sent.old_tags, key=lambda tag: (len(tag), tag), default=None):
            problem = f"{lead} [{tag}], which is an earlier message or a summary of one"
            yield sent.turn.violation(sent.position, problem, tag)
        elif sent.has_old_handle:
            problem = f"{lead} the server's handle {event['handle']} to the old conversation"
            yield sent.turn.violation(sent.position, problem)
        else:
            yield PASSED


@check
def keeps_tools(model: ConversationModel) -> Iterator[Finding]:
    for turn in model.turns:
        if turn.tools is None:
            continue
        for position in turn.positions("request", "rejected"):
            offered = turn.player_events[position].get("tools") or []
            if sorted(offered) == sorted(turn.tools):
                yield PASSED
            else:
                problem = f"the request offers the tools {show(offered)}, not {show(turn.tools)}"
                yield turn.violation(position, problem)
