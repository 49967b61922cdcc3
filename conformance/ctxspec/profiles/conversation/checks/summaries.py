"""The `conversation` checks on how the summariser is called and how its answers are used."""

import math
from collections.abc import Iterator
from itertools import groupby

from ctxspec.model.trace import PASSED, Finding, require
from ctxspec.profiles.conversation.model.coverage import marker_of, tags_in
from ctxspec.profiles.conversation.model.turns import (
    ConversationModel,
    SummariserCall,
    TurnRequest,
    is_failed_summary,
)
from ctxspec.profiles.shared.measuring import ROUNDING
from ctxspec.profiles.shared.profile import Checks

MAX_RETRIES = 30
NEEDED_FROM = 0.4  # of the budget. This leaves a margin below a trigger at half the budget.
MEASURED_COMPACTIONS = 5

check = Checks()


@check
def summariser_budget(model: ConversationModel) -> Iterator[Finding]:
    for call in model.summariser_calls:
        if (limit := model.summariser_limit(call.turn)) is None:
            return
        cost = call.turn.cost_at(call.position)
        problem = f"the summariser's input costs {cost:g}, and its budget is only {limit}"
        yield call.turn.violation(call.position, problem) if cost > limit + ROUNDING else PASSED


@check
def compacts_when_needed(model: ConversationModel) -> Iterator[Finding]:
    for call in model.summariser_calls:
        turn = call.turn
        # A call that an earlier budget would have needed is judged by `follows-new-budget`.
        if problem := needless_call(model, call, min([turn.budget, *turn.earlier_budgets])):
            suspects = ("cached-counted-once",) if turn.provider.get("cached_percent") else ()
            yield turn.violation(call.position, problem, suspects=suspects)
        elif call.context_cost is not None:
            yield PASSED


def needless_call(model: ConversationModel, call: SummariserCall, budget: float) -> str | None:
    """Say why the call was not needed under this budget, if it was not."""
    limit = min(budget, model.summariser_limit(call.turn) or budget)
    if call.context_cost is None or call.context_cost >= NEEDED_FROM * limit:
        return None
    return (
        f"the summariser was called although the context cost at most {call.context_cost:g}, "
        f"which is under {NEEDED_FROM:.0%} of {limit:g}"
    )


@check
def compaction_progresses(model: ConversationModel) -> Iterator[Finding]:
    for (_, gap), calls in groupby(model.summariser_calls, key=_gap_of):
        answered = [
            call for call in calls if not is_failed_summary(call.turn.player_events[call.position])
        ]
        if answered:
            turn, idle = answered[0].turn, _calls_without_progress(model, answered)
            problem = (
                f"the summariser returned {len(answered)} summaries before the turn's request "
                f"{gap + 1}. At least {idle} of those calls got nothing new, and the limit is "
                f"{MAX_RETRIES}"
            )
            yield require(idle <= MAX_RETRIES, turn.step, problem)
    for turn in model.turns:
        if not (turn.summaries or turn.fits_half_budget(turn.exchange_costs[0])):
            yield PASSED  # It did not try where no summary could have helped.


def _gap_of(call: SummariserCall) -> tuple[int, int]:
    """The call's turn, and the number of that turn's requests before the call."""
    requests = call.turn.positions("request", "rejected")
    return call.turn.number, sum(position < call.position for position in requests)


def _calls_without_progress(model: ConversationModel, calls: list[SummariserCall]) -> int:
    """A lower bound, which allows for chunks and for calls that merge their summaries."""
    given: set[str] = set()
    with_news = 0
    for call in calls:
        tags = {tag for tag in call.tags if tag.lstrip("/-") not in model.summaries.inputs}
        with_news += not tags <= given
        given |= tags
    idle = len(calls) - max(0, 2 * with_news - 1)
    largest = max(call.turn.cost_at(call.position) for call in calls)
    if idle <= MAX_RETRIES or not largest:
        return idle
    # A chunk from the inside of a long text has no tag. So allow for as many as that text needs.
    split_cost = 0.0
    for turn in model.turns:
        for exchange, cost in zip(turn.exchanges, turn.exchange_costs, strict=True):
            texts = [tags for message in exchange if (tags := tags_in([message])) & given]
            if any(not any(tags <= call.tags for call in calls) for tags in texts):
                split_cost += cost
    return idle - math.ceil(4 * split_cost / largest)


@check
def error_is_no_summary(model: ConversationModel) -> Iterator[Finding]:
    error_markers: set[str | None] = set()
    for turn in model.turns:
        error_markers |= {
            marker_of(summary["error"]) for summary in turn.summaries if "error" in summary
        }
        if not error_markers:
            continue
        for request in (request for request in model.all_requests if request.turn is turn):
            if leaked := sorted(tag for tag in request.tags if tag in error_markers):
                yield request.violation(
                    f"the request has the text of the summariser's error [{leaked[0]}]", leaked[0]
                )
            else:
                yield PASSED


@check
def bounded_retries(model: ConversationModel) -> Iterator[Finding]:
    for turn in model.turns:
        events = (event for event in turn.player_events if event["kind"] != "append")
        for kind, run in groupby(events, key=lambda event: event["kind"]):
            if kind == "summary" and (failures := sum(map(is_failed_summary, run))):
                problem = (
                    f"{failures} summariser calls failed with no request to the model between "
                    f"them, and the limit is {MAX_RETRIES}"
                )
                yield require(failures <= MAX_RETRIES, turn.step, problem)


@check
def summary_shrinks(model: ConversationModel) -> Iterator[Finding]:
    for turn in model.turns:
        for summary in turn.summaries:
            output, source = summary.get("text", ""), str(summary["messages"])
            output_words = len(output.split())
            # Judge only a summary that is clearly larger, in both words and characters.
            if output_words <= len(source.split()) + 100 or len(output) <= len(source):
                continue
            for request in model.requests:
                if request.turn.number < turn.number:
                    continue
                is_used = any(message.has(output) for message in request.messages)
                # Several calls may have led to this summary, so their input counts too.
                if is_used and output_words > _summarised_words(model, request):
                    yield request.violation(
                        f"the request uses the summary [{marker_of(output)}] of {output_words} "
                        "words, which is larger than the text that it summarises",
                        marker_of(output),
                    )
                else:
                    yield PASSED


def _summarised_words(model: ConversationModel, request: TurnRequest) -> int:
    messages = (
        message for turn in model.turns for exchange in turn.exchanges for message in exchange
    )
    tags = request.summarised_tags
    return sum(message.words for message in messages if tags_in([message]) & tags)


def facts_kept(model: ConversationModel) -> Iterator[tuple[str, float]]:
    """Yield the share of the planted facts in the first request after each compaction."""
    if not model.planted_facts:
        return
    used_summaries: set[str] = set()
    compactions = 0
    for request in model.requests:
        new_summaries = (request.tags & model.summaries.inputs.keys()) - used_summaries
        if new_summaries and compactions < MEASURED_COMPACTIONS:
            used_summaries |= new_summaries
            compactions += 1
            text = "\n".join(message.text for message in request.messages)
            share = sum(fact in text for fact in model.planted_facts) / len(model.planted_facts)
            yield f"facts_after_compaction_{compactions}", share
