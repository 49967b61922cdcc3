"""The `conversation` checks on how the summariser is called and how its answers are used."""

from collections.abc import Iterator
from itertools import groupby

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.conversation.model.coverage import marker_of
from ctxspec.profiles.conversation.model.turns import ConversationModel, is_failed_summary
from ctxspec.profiles.shared.measuring import ROUNDING
from ctxspec.profiles.shared.profile import Checks

MAX_RETRIES = 30
MEASURED_COMPACTIONS = 5

check = Checks()


@check
def summariser_budget(model: ConversationModel) -> Iterator[Finding]:
    limit = model.settings["summariser_budget"]
    if limit is None:
        return
    if limit == "same":
        limit = model.budget
    for turn in model.turns:
        for position, event in enumerate(turn.player_events):
            if event["kind"] != "summary":
                continue
            cost = turn.event.seen["costs"][position]
            if cost > limit + ROUNDING:
                problem = f"the summariser's input costs {cost:g}, and its budget is only {limit}"
                yield Violation(turn.step, problem, ("events", position))
            else:
                yield PASSED


@check
def error_is_no_summary(model: ConversationModel) -> Iterator[Finding]:
    error_markers: set[str | None] = set()
    for turn in model.turns:
        error_markers |= {
            marker_of(summary["error"]) for summary in turn.summaries if "error" in summary
        }
        if not error_markers:
            continue
        for request in turn.requests:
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
                if any(message.has(output) for message in request.messages):
                    yield request.violation(
                        f"the request uses the summary [{marker_of(output)}] of {output_words} "
                        "words, which is larger than the text that it summarises",
                        marker_of(output),
                    )
                else:
                    yield PASSED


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
