"""The checks of `conversation` that judge the form of each request."""

from collections.abc import Iterator
from itertools import pairwise

from ctxspec.dialects.message import Message
from ctxspec.dialects.structure import broken_pairs, malformations
from ctxspec.profile import Checks
from ctxspec.profiles.conversation.lineage import TAG, marker_of
from ctxspec.profiles.conversation.model import Model, Request
from ctxspec.profiles.measuring import ROUNDING
from ctxspec.profiles.texts import MARKER, words_of
from ctxspec.profiles.window.comparing import same_arguments
from ctxspec.trace import HELD, Finding, Violation
from ctxspec.values import first_difference

check = Checks()


def fault(request: Request, problem: str) -> Violation:
    return Violation(request.turn.step, problem, ("events", request.position))


@check
def well_formed(model: Model) -> Iterator[Finding]:
    for it in model.requests:
        yield next((fault(it, f"it has {what}") for _, what in malformations(it.messages)), HELD)


@check
def tool_pairs(model: Model) -> Iterator[Finding]:
    for it in model.requests:
        yield from (fault(it, problem) for _, problem in broken_pairs(it.messages))
        if any(message.calls for message in it.messages):
            yield HELD


@check
def keeps_instructions(model: Model) -> Iterator[Finding]:
    for it in model.requests:
        is_there = any(one.role == "system" and one.has(model.instructions) for one in it.messages)
        yield HELD if is_there else fault(it, "the instructions are not whole in a system message")


@check
def instruction_files(model: Model) -> Iterator[Finding]:
    for it in model.requests:
        for name, text in model.files.items():
            is_there = any(one.has(text) for one in it.messages)
            yield HELD if is_there else fault(it, f"the text of {name} is not there, whole")


@check
def stable_prefix(model: Model) -> Iterator[Finding]:
    standing = [model.instructions, *model.files.values()]
    prefixes = [(it, prefix) for it in model.requests if (prefix := _prefix(it, standing))]
    for (_, before), (it, prefix) in pairwise(prefixes):
        problem = f"up to the end of the standing texts, {first_difference(before, prefix)}"
        yield HELD if prefix == before else fault(it, problem)


@check
def keeps_order(model: Model) -> Iterator[Finding]:
    items = (it for turn in model.turns for it in turn.items(len(turn.exchanges)))
    ranks = {(it.message.role, it.marker): rank for rank, it in enumerate(items)}
    for it in model.requests:
        keys = [(one.role, marker_of(one.text) or "") for one in it.messages]
        order = [(ranks[key], key[1]) for key in keys if key in ranks and not _is_result(key)]
        for (before, earlier), (after, later) in pairwise(order):
            yield HELD if before < after else fault(it, f"[{earlier}] comes before [{later}]")
        calls = [call.arguments for one in it.messages for call in one.calls]
        numbers = [int(name[1:].split(".")[0]) for text in calls for name in MARKER.findall(text)]
        if numbers != sorted(set(numbers)):
            yield fault(it, "its tool calls are out of order, or repeated")


@check
def fits_budget(model: Model) -> Iterator[Finding]:
    spent = model.overhead
    for turn in model.turns if model.settings["budget_is"] == "ceiling" else ():
        costs = turn.event.seen["exchanges"]
        for it in turn.requests:
            floor = costs[0] + (costs[it.number] if it.number else 0)
            if it.cost > model.budget + ROUNDING and model.has_room(floor):
                yield fault(it, f"it costs {it.cost:g}, and the budget is {model.budget}")
            elif it.cost and spent > model.budget:
                yield HELD
        spent += sum(costs)


@check
def keeps_current(model: Model) -> Iterator[Finding]:
    given: set[str] = set()
    for it in model.requests:
        turn, costs = it.turn, it.turn.event.seen["exchanges"]
        if not model.has_room(costs[0] + (costs[it.number] if it.number else 0)):
            continue
        given = it.given | _given_before(it)
        request = next(turn.items(1))
        if not _holds(it, request.message) and not (it.number and request.was_given(given)):
            yield fault(it, "the current request is not there, and the summariser did not get it")
        is_oversized = 4 * costs[it.number] > model.budget
        for message in turn.exchanges[it.number] if it.number else ():
            if not _holds(it, message._replace(text="") if is_oversized else message):
                yield fault(it, f"the latest exchange lacks its {message.role} message, or a part")
        yield HELD


@check
def requests_extend(model: Model) -> Iterator[Finding]:
    for before, it in pairwise(model.requests):
        is_plain = before.turn is it.turn or (
            before.turn.is_complete and not before.turn.has_trouble
        )
        if is_plain and before.shown <= it.shown and before.given == it.given:
            lengths = (
                [len(one.text) for one in before.messages],
                [len(one.text) for one in it.messages],
            )
            if it.messages[: len(before.messages)] == before.messages:
                yield HELD
            elif sum(lengths[1]) > sum(lengths[0]) and not _has_pruned(before, it):
                yield fault(
                    it, "it drops nothing of the request before, and does not begin with it"
                )


def _has_pruned(before: Request, it: Request) -> bool:
    results = {one.answers: one.text for one in it.messages if one.role == "tool"}
    return any(
        one.role == "tool" and results.get(one.answers) != one.text for one in before.messages
    )


def _is_result(key: tuple[str, str]) -> bool:
    """Parallel results may come in any order, and `tool-pairs` ties them to their calls."""
    return key[0] == "tool"


def _given_before(it: Request) -> set[str]:
    """What the summariser got in this turn, whatever it answered."""
    events = it.turn.event.result["events"][: it.position]
    text = str([event["messages"] for event in events if event["kind"] == "summary"])
    return set(TAG.findall(text))


def _holds(it: Request, wanted: Message) -> bool:
    same_role = [one for one in it.messages if one.role == wanted.role]
    calls = [call for one in same_role for call in one.calls]
    texts = [one.text for one in same_role]
    has_text = wanted.text in texts or any(words_of(wanted.text) in words_of(one) for one in texts)
    return has_text and all(
        any(same_arguments(call.arguments, other.arguments) for other in calls)
        for call in wanted.calls
    )


def _prefix(it: Request, standing: list[str]) -> str | None:
    whole = "".join(f"<{one.role}>{one.text}" for one in it.messages[:12])
    if not all(text in whole for text in standing):
        whole = "".join(f"<{one.role}>{one.text}" for one in it.messages)
    ends = [whole.find(text) + len(text) for text in standing if text in whole]
    return whole[: max(ends)] if len(ends) == len(standing) else None
