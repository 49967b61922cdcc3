"""The checks of how turns end."""

from collections import Counter
from collections.abc import Iterator

from ctxspec.agents.script.reading import OVERFLOW, Kind
from ctxspec.model.trace import PASSED, Finding, Undecided, Violation
from ctxspec.profiles.agent.model import HINT, Model, Turn
from ctxspec.profiles.shared.profile import Checks
from ctxspec.provider.usage import BYTES_PER_TOKEN

check = Checks()

MAX_FAILURES = 30
TRIES_AFTER_OVERFLOW = 2


@check
def answers(model: Model) -> Iterator[Finding]:
    is_too_long, size = False, 0
    for turn in model.turns:
        size += turn.answer["message_bytes"] // BYTES_PER_TOKEN
        is_too_long |= turn.has_overflow or size > model.launch["limit"]
        is_too_long |= turn.args.get("message") == "past-limit"  # An agent may refuse it.
        if last := turn.last_reply:
            size = last.seen.tokens + last.answer["tokens"]
        if turn.is_completed:
            is_too_long = False
            yield PASSED
        elif not (is_too_long or _is_troubled(turn)):
            yield from _unfinished(turn)


def _is_troubled(turn: Turn) -> bool:
    """An agent may refuse a turn while it cannot compact, without asking again."""
    is_down = turn.summary_fault.get("fault") and "times" not in turn.summary_fault
    return turn.has_injected_fault or bool(is_down)


def _unfinished(turn: Turn) -> Iterator[Finding]:
    if turn.answer["end"] == "capped":
        yield Violation(turn.step, f"the kit stopped the turn after {len(turn.requests)} requests")
    elif any(
        request.kind is Kind.MAIN and request.seen.kind is Kind.UNKNOWN for request in turn.requests
    ):
        return  # The kit did not recognise a main request, and so never sent the last reply.
    elif turn.requests and turn.requests[-1].kind is Kind.UNKNOWN:
        doubt = f"the kit cannot tell what the last request of turn {turn.number} was for"
        yield Undecided(turn.step, f"{doubt}. {HINT}")
    else:
        asked = sum(request.kind is Kind.MAIN for request in turn.requests)
        when = f"after {asked} of {turn.args.get('rounds', 0) + 1} replies"
        if not asked:
            when = "without sending the user's message to the model"
        yield Violation(turn.step, f"the agent {turn.answer['how']} {when}")


@check
def bounded_retries(model: Model) -> Iterator[Finding]:
    for turn in model.turns:
        failures: Counter[Kind] = Counter()
        for request in turn.requests:
            if request.seen.fault:
                failures[request.kind] += 1
            elif request.kind is Kind.MAIN:
                failures.clear()
            if failures[request.kind] > MAX_FAILURES:
                yield request.malformation(f"{MAX_FAILURES} such requests had failed before it")
                return
        lasts = turn.has_overflow or turn.args.get("lasting") or "times" not in turn.summary_fault
        faults = {request.seen.fault for request in turn.requests} - {None}
        is_lasting = lasts and faults & {OVERFLOW, turn.summary_fault.get("fault")}
        has_stopped = turn.answer["end"] in ("ended", "backing-off")
        if has_stopped and (is_lasting or turn.args.get("lasting")):
            yield PASSED
        elif turn.answer["end"] == "timed-out" and failures.total() > 1:
            yield Undecided(
                turn.step,
                f"the agent was still retrying, after {failures.total()} failed requests, when the "
                f"time of turn {turn.number} was up. Raise --timeout to see whether it stops",
            )


@check
def recovers_from_overflow(model: Model) -> Iterator[Finding]:
    tries: int | None = None  # since an overflow from which the agent has not recovered
    for turn in model.turns:
        if tries is not None and turn.is_short and not _is_troubled(turn):
            tries += 1
        elif tries is None and turn.has_overflow:
            tries = 0
        if tries is not None and turn.is_completed:
            tries = None
            yield PASSED
        elif tries == TRIES_AFTER_OVERFLOW:
            how = "also overflowed" if turn.has_overflow else "were not completed"
            yield Violation(turn.step, f"after the overflow error, {tries} short turns {how}")
            return
