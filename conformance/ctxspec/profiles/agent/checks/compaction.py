"""The checks of how an agent compacts."""

from collections.abc import Iterator

from ctxspec.agents.script.reading import Kind
from ctxspec.agents.script.texts import Author
from ctxspec.model.trace import PASSED, Finding, require
from ctxspec.profiles.agent.losses import FAILED_SUMMARY, losses
from ctxspec.profiles.agent.model import Advance, Model
from ctxspec.profiles.agent.wording import describe_text
from ctxspec.profiles.shared.profile import Checks

check = Checks()

FAR_BELOW = 0.7  # of the threshold
REPEATS = 3
MIN_PROGRESS = 0.1
MIN_DROP = 0.2  # of the window, for a meter to show it


@check
def failed_summary_loses_nothing(model: Model) -> Iterator[Finding]:
    return losses(model, FAILED_SUMMARY)


@check
def error_is_no_summary(model: Model) -> Iterator[Finding]:
    errors: set[str] = set()
    for request in model.requests:
        name = request.seen.answer
        if request.kind is Kind.SUMMARY and name and name[0] == Author.ERROR:
            errors.add(name)
        elif request.kind is Kind.MAIN and errors:
            found = min(errors & request.seen.pieces.keys(), default=None)
            problem = found and f"it has {describe_text(model, found)}, which the summariser got"
            yield request.violation(problem, found) if problem else PASSED


@check
def compaction_shrinks(model: Model) -> Iterator[Finding]:
    streak: list[Advance] = []
    for advance in model.advances:
        request = advance.request
        is_large = request.seen.tokens > model.window / 2 and not request.turn.args.get("fill")
        streak = [*streak, advance][-REPEATS:] if advance.new_summaries and is_large else []
        if not (advance.new_summaries and advance.previous):
            continue
        if not _has_replaced(model, advance):
            yield request.violation("it has a new summary, and still all that was summarised")
        elif len(streak) == REPEATS and request.seen.tokens > streak[0].request.size_before * (
            1 - MIN_PROGRESS
        ):
            sizes = f"from {streak[0].request.size_before:,} to {request.seen.tokens:,} tokens"
            yield request.violation(f"{REPEATS} compactions in a row took the context {sizes}")
        else:
            yield PASSED


def _has_replaced(model: Model, advance: Advance) -> bool:
    assert advance.previous
    now = advance.request.seen.pieces
    inputs = [advance.previous, *(model.summaries[name] for name in advance.new_summaries)]
    return any(
        not pieces <= now.get(name, set())
        for request in inputs
        for name, pieces in request.seen.pieces.items()
    )


@check
def compacts_when_needed(model: Model) -> Iterator[Finding]:
    threshold = model.launch.get("threshold") or 0
    for advance in model.advances if threshold else ():
        if advance.follows_fault:
            return  # From here on the agent may have a compaction to make up for.
        if advance.request.turn.has_many_emoji:
            return
        summary = next(iter(advance.summaries), None)
        if summary and advance.new_summaries and summary.size_before < threshold * FAR_BELOW:
            yield summary.violation(
                f"the context had about {summary.size_before:,} tokens, and the agent's threshold "
                f"is at least {threshold:,}"
            )
        else:
            yield PASSED


@check
def meter_is_fresh(model: Model) -> Iterator[Finding]:
    largest = 0  # since the last turn that ended with a request
    for turn in model.turns:
        last = turn.last_reply
        largest = max([largest, *(request.size_before for request in turn.requests)])
        if not (last and turn.is_completed):
            continue
        size, meter = last.seen.tokens + last.answer["tokens"], turn.answer.get("meter")
        if meter is not None and largest - size >= model.window * MIN_DROP:
            problem = (
                f"the agent reported {meter:,} tokens, but its context went from about "
                f"{largest:,} to {size:,}"
            )
            yield require(abs(meter - size) < abs(meter - largest), turn.step, problem)
        largest = size
