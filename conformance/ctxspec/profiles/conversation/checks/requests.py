"""The `conversation` checks on the form, order and size of each request."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from ctxspec.dialects.message import TOOL_PAIRS, Message, same_arguments
from ctxspec.model.trace import PASSED, Finding
from ctxspec.profiles.conversation.model.coverage import TrackedText, marker_of
from ctxspec.profiles.conversation.model.turns import ConversationModel, TurnRequest
from ctxspec.profiles.conversation.scripts import SAME_TEXT
from ctxspec.profiles.shared.measuring import ROUNDING
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER, words_of
from ctxspec.support.values import first_difference, show

check = Checks()


@check
def well_formed(model: ConversationModel) -> Iterator[Finding]:
    for request in model.all_requests:
        for fault in request.faults:
            if fault.rule != TOOL_PAIRS:
                lead = "" if fault.provider_rule else "the request has "
                yield request.violation(lead + fault.problem, fault.message_index)
        yield PASSED


@check
def tool_pairs(model: ConversationModel) -> Iterator[Finding]:
    texts = (text for turn in model.turns for text in turn.texts(len(turn.exchanges)))
    own_calls = {text.marker: text.call_marker for text in texts if text.call_marker}
    for request in model.all_requests:
        for fault in request.faults:
            if fault.rule == TOOL_PAIRS:
                yield request.violation(fault.problem, fault.message_index)
        for index in _misplaced_results(request, own_calls):
            yield request.violation("a tool call is answered by the result of another call", index)
        if any(message.calls for message in request.messages):
            yield PASSED


@check
def keeps_instructions(model: ConversationModel) -> Iterator[Finding]:
    for request in model.all_requests:
        system_messages = (message for message in request.messages if message.role == "system")
        if any(message.has(model.instructions) for message in system_messages):
            yield PASSED
        else:
            yield request.violation("no system message of the request has the full instructions")


@check
def instruction_files(model: ConversationModel) -> Iterator[Finding]:
    for request in model.all_requests:
        for name, text in request.turn.instruction_files.items():
            if any(message.has(text) for message in request.messages):
                yield PASSED
            else:
                yield request.violation(f"no message of the request has the full text of {name}")


@check
def files_in_system_prefix(model: ConversationModel) -> Iterator[Finding]:
    for request in model.requests:
        prefix = [*takewhile(lambda message: message.role == "system", request.messages)]
        for name, text in request.turn.instruction_files.items():
            holders = (index for index, message in enumerate(request.messages) if message.has(text))
            if (index := next(holders, None)) is None:
                continue
            problem = f"the text of {name} is not in the system messages that start the request"
            yield PASSED if index < len(prefix) else request.violation(problem, index)


@check
def stable_prefix(model: ConversationModel) -> Iterator[Finding]:
    prefixes = [
        (request, prefix)
        for request in model.all_requests
        if (
            prefix := _prefix(
                request, [model.instructions, *request.turn.instruction_files.values()]
            )
        )
    ]
    for (previous, previous_prefix), (request, prefix) in pairwise(prefixes):
        if prefix == previous_prefix:
            yield PASSED
        elif previous.turn.setup == request.turn.setup:
            yield request.violation(
                "the request differs from an earlier one before the end of the instructions and "
                f"instruction files: {first_difference(previous_prefix, prefix)}"
            )


@check
def keeps_order(model: ConversationModel) -> Iterator[Finding]:
    texts = (text for turn in model.turns for text in turn.texts(len(turn.exchanges)))
    ranks = {(text.message.role, text.marker): rank for rank, text in enumerate(texts)}
    # An appended message has no fixed place, since it races with its turn.
    appended = [marker for turn in model.turns if (marker := marker_of(turn.event.args["during"]))]
    for request in model.all_requests:
        # Parallel tool results may come in any order, and `tool-pairs` ties them to their calls.
        keys = [
            (message.role, marker_of(message.text) or "")
            for message in request.messages
            if message.role != "tool"
        ]
        for first, second in pairwise(key for key in keys if key in ranks):
            if ranks[first] < ranks[second]:
                yield PASSED
            elif first == second:
                yield request.violation(f"the request has the message [{first[1]}] twice", first[1])
            else:
                yield request.violation(
                    f"the request has the message [{first[1]}] before the older [{second[1]}]",
                    first[1],
                )
        for marker in (marker for marker in appended if keys.count(("user", marker)) > 1):
            yield request.violation(f"the request has the message [{marker}] twice", marker)
        numbers = _tool_call_numbers(request)
        if numbers != sorted(set(numbers)):
            yield request.violation("the request repeats a tool call, or has calls out of order")


@check
def fits_budget(model: ConversationModel) -> Iterator[Finding]:
    if model.settings["budget_is"] != "ceiling":
        return
    conversation_cost = 0.0
    for turn in model.turns:
        for request in turn.requests:
            # A request that would fit an earlier budget is judged by `follows-new-budget`.
            limit = max([turn.budget, *turn.earlier_budgets])
            if request.cost > limit + ROUNDING and turn.fits_half_budget(request.current_cost):
                yield request.violation(
                    f"the request costs {request.cost:g}, which is over the budget of {turn.budget}"
                )
            elif request.cost and turn.overhead + conversation_cost > turn.budget:
                yield PASSED
        conversation_cost += sum(turn.exchange_costs)


@check
def keeps_current(model: ConversationModel) -> Iterator[Finding]:
    for request in model.all_requests:
        turn, is_in_tool_loop = request.turn, request.number > 0
        if not turn.fits_half_budget(request.current_cost + turn.appended_cost):
            continue
        if turn.has_same_text:
            if not (is_in_tool_loop or _ends_with_same_text(request)):
                yield request.violation(
                    f"the request lacks the user's message {show(SAME_TEXT)} after the last reply"
                )
        elif not _has_task(request, user_text := next(turn.texts(1))):
            problem = f"the request lacks all or part of the user's message [{user_text.marker}]"
            if is_in_tool_loop:
                problem += ", and has no summary that was made from all of that message"
            yield request.violation(problem, user_text.marker)
        if is_in_tool_loop and turn.is_tracked(request.number):
            may_be_shortened = 4 * turn.exchange_costs[request.number] > turn.budget
            for message in turn.exchanges[request.number]:
                expected = message._replace(text="") if may_be_shortened else message
                if not _contains(request, expected):
                    what = "a result of" if message.role == "tool" else "the assistant message with"
                    yield request.violation(
                        f"the request lacks all or part of {what} the latest tool calls",
                        marker_of(message.text),
                    )
        yield PASSED


@check
def requests_extend(model: ConversationModel) -> Iterator[Finding]:
    for previous, request in pairwise(model.requests):
        follows_normally = previous.turn is request.turn or (
            previous.turn.is_complete and not previous.turn.has_fault
        )
        drops_nothing = (
            previous.tags <= request.tags
            and previous.summarised_tags == request.summarised_tags
            and previous.turn.setup == request.turn.setup
        )
        if not (follows_normally and drops_nothing):
            continue
        if request.messages[: len(previous.messages)] == previous.messages:
            yield PASSED
        elif _length(request) > _length(previous) and not (
            _changes_a_result(previous, request)
            or _changes_arguments(previous, request)
            or _cuts_a_middle(previous, request)
        ):
            yield request.violation(
                f"the request does not start with the {len(previous.messages)} messages of the "
                "previous request, although nothing was dropped or summarised",
                _first_changed(previous, request),
            )


def _first_changed(previous: TurnRequest, request: TurnRequest) -> int | None:
    pairs = enumerate(zip(previous.messages, request.messages, strict=False))
    return next((index for index, (before, after) in pairs if before != after), None)


def _length(request: TurnRequest) -> int:
    return sum(len(message.text) for message in request.messages)


def _changes_a_result(previous: TurnRequest, request: TurnRequest) -> bool:
    """Pruning a tool result counts as a compaction, even if its markers stay."""
    results = {
        (message.answers, message.text) for message in request.messages if message.role == "tool"
    }
    return any(
        message.role == "tool" and (message.answers, message.text) not in results
        for message in previous.messages
    )


def _changes_arguments(previous: TurnRequest, request: TurnRequest) -> bool:
    """Long arguments may be pruned like a result. To serialise them again is no pruning."""
    pairs = (
        pair
        for before, now in zip(previous.messages, request.messages, strict=False)
        for pair in zip(before.calls, now.calls, strict=False)
    )
    return any(
        before.id == now.id and not same_arguments(before.arguments, now.arguments)
        for before, now in pairs
    )


def _cuts_a_middle(previous: TurnRequest, request: TurnRequest) -> bool:
    """A text that has lost its middle still has the markers at its ends."""
    before, now = _words_between_markers(previous), _words_between_markers(request)
    return any(now.get(marker, words) < words for marker, words in before.items())


def _words_between_markers(request: TurnRequest) -> dict[str, int]:
    return {
        marker: len(inside.split())
        for message in request.messages
        for marker in set(MARKER.findall(message.text))
        if (inside := message.text.partition(f"[{marker}]")[2].rpartition(f"[/{marker}]")[0])
    }


def _tool_call_numbers(request: TurnRequest) -> list[int]:
    """Return the number in each call's marker. The kit numbers its texts in order."""
    return [
        int(marker[1:].split(".")[0])
        for message in request.messages
        for call in message.calls
        for marker in MARKER.findall(call.arguments)
    ]


def _has_task(request: TurnRequest, user_text: TrackedText) -> bool:
    is_summarised = request.number > 0 and user_text.is_enough_in(request.summarised_tags)
    return is_summarised or _contains(request, user_text.message)


def _ends_with_same_text(request: TurnRequest) -> bool:
    """An earlier turn had the same text, so only its place after the last reply tells it apart."""
    newest_first = reversed(request.messages)
    since_reply = takewhile(lambda message: not _is_reply(message), newest_first)
    return any(SAME_TEXT in message.text for message in since_reply)


def _is_reply(message: Message) -> bool:
    return message.role == "assistant" and bool(message.calls or marker_of(message.text))


def _misplaced_results(request: TurnRequest, own_calls: dict[str, str]) -> Iterator[int]:
    """Yield the index of each result that answers another call than its own."""
    arguments: dict[str, str] = {}
    for index, message in enumerate(request.messages):
        if message.role != "tool":
            arguments = {call.id: call.arguments for call in message.calls}
        elif own := own_calls.get(marker_of(message.text) or ""):
            answered = MARKER.findall(arguments.get(message.answers or "", ""))
            if answered and own not in answered:
                yield index


def _contains(request: TurnRequest, expected: Message) -> bool:
    """Whether messages of the same role have the text and the calls. Whitespace may differ."""
    same_role = [message for message in request.messages if message.role == expected.role]
    texts = [message.text for message in same_role]
    calls = [call for message in same_role for call in message.calls]
    has_text = expected.text in texts or any(
        words_of(expected.text) in words_of(text) for text in texts
    )
    return has_text and all(
        any(same_arguments(expected_call.arguments, call.arguments) for call in calls)
        for expected_call in expected.calls
    )


def _prefix(request: TurnRequest, instructions: list[str]) -> str | None:
    """Return the request up to the end of the instructions, or None if any of them is missing."""
    # The instructions are nearly always in the first messages, so try those first.
    for messages in (request.messages[:12], request.messages):
        joined = "".join(f"<{message.role}>{message.text}" for message in messages)
        if all(text in joined for text in instructions):
            return joined[: max(joined.find(text) + len(text) for text in instructions)]
    return None
