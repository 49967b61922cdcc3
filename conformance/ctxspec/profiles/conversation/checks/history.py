"""The `conversation` checks that no message is lost in a compaction, fault, restart or branch."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ctxspec.dialects.formats.chat import read_message
from ctxspec.dialects.message import Message, same_arguments
from ctxspec.model.trace import PASSED, Event, Finding, Violation, require
from ctxspec.profiles.conversation.model.coverage import LossCause, TrackedText, marker_of, tags_in
from ctxspec.profiles.conversation.model.turns import ConversationModel, HistoryAnswer, Turn
from ctxspec.profiles.conversation.scripts import SAME_TEXT
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.support.values import show

check = Checks()


@check
def turn_completes(model: ConversationModel) -> Iterator[Finding]:
    for turn in model.turns:
        if turn.has_fault or turn.has_long_summary:
            continue
        if turn.fits_half_budget(sum(turn.exchange_costs) + turn.appended_cost):
            reason = turn.event.result["error"] or (
                f"the model was asked for only {len(turn.requests)} of its "
                f"{len(turn.exchanges) - 1} scripted replies"
            )
            problem = f"the turn failed although the kit injected no fault in it: {reason}"
            yield require(turn.is_complete, turn.step, problem)


@check
def remembers(model: ConversationModel) -> Iterator[Finding]:
    yield from _losses(model, "remembers")
    for request in (request for request in model.requests if request.should_cover_history):
        count = _count_same_text(request.messages)
        if count < request.same_texts and not (request.summarised_tags or request.earlier_faults):
            yield request.violation(
                f"{request.same_texts} completed turns began with {show(SAME_TEXT)}, but the "
                f"request has only {count} of those messages"
            )
        else:
            yield PASSED


@check
def summarised_first(model: ConversationModel) -> Iterator[Finding]:
    yield from _losses(model, LossCause.NO_FAULT)
    yield from (PASSED for request in model.requests if request.summarised_tags)


@check
def failed_summary_loses_nothing(model: ConversationModel) -> Iterator[Finding]:
    yield from _losses(model, LossCause.FAILED_SUMMARY)
    for request in model.requests:
        if LossCause.FAILED_SUMMARY in request.earlier_faults and request.summarised_tags:
            yield PASSED


@check
def append_reaches(model: ConversationModel) -> Iterator[Finding]:
    for turn in model.turns:
        appends = [event for event in turn.player_events if event["kind"] == "append"]
        yield from (PASSED for append in appends if "error" in append)  # Refusing is allowed.
        if all("error" in append for append in appends):
            continue
        marker = marker_of(turn.event.args["during"])
        if marker == marker_of(turn.event.args["fail_write"]):
            continue  # The message may have waited in a queue, and then failed to be stored.
        later_turns = [
            later
            for later in model.turns[turn.number + 1 :]
            if (later.branch, later.clears, later.seals) == (turn.branch, turn.clears, turn.seals)
        ]
        if any(marker in _tags_sent(sender) for sender in model.turns[turn.number :]):
            yield PASSED
        elif completed := next((later for later in later_turns if later.is_complete), None):
            yield completed.requests[-1].violation(
                f"the message [{marker}] was appended without an error in turn {turn.number + 1}, "
                "but was never sent to the model or to the summariser",
                marker,
            )


@check
def failed_write(model: ConversationModel) -> Iterator[Finding]:
    yield from _losses(model, LossCause.FAILED_WRITE)
    for turn in model.turns:
        marker = marker_of(turn.event.args["fail_write"])
        if not marker:
            continue
        if not _has_tried_to_write(turn, marker):
            continue
        failure = f"every write of [{marker}] failed in turn {turn.number + 1}"
        for request in model.all_requests:
            if request.turn.number > turn.number:
                problem = f"{failure}, but a request of a later turn has that text"
                yield request.violation(problem, marker) if marker in request.tags else PASSED
        for call in model.summariser_calls:
            if call.turn.number > turn.number and marker in call.tags:
                problem = f"{failure}, but the summariser gets that text in a later turn"
                yield call.turn.violation(call.position, problem, marker)
        for history in model.histories:
            if history.turns_before > turn.number and marker in tags_in(history.messages):
                yield Violation(
                    history.step, f"{failure}, but the history has that text", culprit=marker
                )


@check
def same_after_restart(model: ConversationModel) -> Iterator[Finding]:
    if any(turn.event.args["during"] for turn in model.turns):
        return  # A concurrent append is a race, so two runs may differ.
    if any(turn.positions("rejected") for turn in model.turns):
        return  # What an implementation learns from an overflow error need not be stored.
    for turn, control_turn in zip(model.turns, model.control_turns, strict=False):
        actual, expected = _request_outlines(turn.event), _request_outlines(control_turn)
        if actual == expected:
            if turn.number in model.restarts and turn.number > 0 and turn.requests:
                yield PASSED
            continue
        if not any(turns_before <= turn.number for turns_before in model.restarts):
            return  # The two runs differ before any restart, so they cannot be compared.
        if turn.event.args["fail_write"]:
            return  # A store that writes in the background may fail before or after a request.
        pairs = enumerate(zip(actual, expected, strict=False))
        index = next((index for index, (left, right) in pairs if left != right), 0)
        problem = (
            "the requests of this turn differ from those of a run without the restart. In that "
            f"run, request {index + 1} was {show(expected[index : index + 1], 600)}"
        )
        # What was kept in memory although its write failed is gone after a restart.
        has_failed_write = any(each.event.args["fail_write"] for each in model.turns[: turn.number])
        suspects = ("failed-write",) if has_failed_write else ()
        if turn.requests:
            yield replace(turn.requests[index].violation(problem), suspects=suspects)
        else:
            yield Violation(turn.step, problem, suspects=suspects)


@check
def history_complete(model: ConversationModel) -> Iterator[Finding]:
    never_compacts = model.settings["compacts"] == "never"
    for history in model.histories:
        if missing := _first_missing(history):
            yield Violation(
                history.step,
                f"the message [{missing.marker}] is missing from the history, or is changed or "
                "out of order",
                culprit=missing.marker,
            )
        elif marker := _call_without_its_empty_result(model, history):
            problem = f"the history has the tool call [{marker}], but not its empty result"
            yield Violation(history.step, problem, culprit=marker)
        elif (count := _count_same_text(history.messages)) < history.same_texts:
            yield Violation(
                history.step,
                f"{history.same_texts} completed turns began with {show(SAME_TEXT)}, but the "
                f"history has only {count} of those messages",
            )
        elif history.expected and (history.is_after_summary or never_compacts):
            yield PASSED


@check
def branches_apart(model: ConversationModel) -> Iterator[Finding]:
    used_branches: set[str] = set()
    for request in model.all_requests:
        branch = request.turn.branch
        used_branches.add(branch)
        if request.foreign_tags:
            yield request.violation(
                f"a request on the branch {show(branch)} has another branch's message "
                f"[{min(request.foreign_tags)}], or a summary of that message",
                min(request.foreign_tags),
            )
        elif len(used_branches) > 1 and branch == "main":
            yield PASSED
    for history in model.histories:
        if history.foreign_tags:
            problem = f"the history has another branch's message [{min(history.foreign_tags)}]"
            yield Violation(history.step, problem, culprit=min(history.foreign_tags))
    yield from _wiped_by_another_branch(model)


def _wiped_by_another_branch(model: ConversationModel) -> Iterator[Finding]:
    """Only a loss of the branch's very last turn counts, which no ordinary trimming explains."""
    latest: dict[str, Turn] = {}
    has_remembered = False
    for turn in model.turns:
        before, latest[turn.branch] = latest.get(turn.branch), turn
        if not turn.requests:
            continue
        request = turn.requests[0]
        has_remembered |= request.should_cover_history and not request.lost
        if not before or not has_remembered or request.earlier_faults:
            continue
        between = model.turns[before.number + 1 : turn.number]
        has_restarted = any(before.number < count <= turn.number for count in model.restarts)
        if has_restarted or turn.budget != before.budget:
            continue
        if turn.all_clears > before.all_clears or any(other.summaries for other in between):
            for text in (loss.text for loss in request.lost if loss.text.turn == before.number):
                yield request.violation(
                    f"the branch {show(turn.branch)} has lost its message [{text.marker}] after "
                    "another branch was compacted or cleared",
                    text.marker,
                )


def _has_tried_to_write(turn: Turn, marker: str) -> bool:
    """Whether the turn may have come to the text whose write would fail."""
    if marker == marker_of(turn.event.args["during"]):
        # A message that was accepted may wait in a queue until writes work again.
        return any("error" in turn.player_events[at] for at in turn.positions("append"))
    return bool(turn.event.result["error"]) or marker in _tags_sent(turn) | _tags_received(turn)


def _call_without_its_empty_result(model: ConversationModel, history: HistoryAnswer) -> str | None:
    """An empty result has no marker, and a note may stand in for it."""
    turns = (model.turns[number] for number in {text.turn for text in history.expected})
    markers: set[str] = {
        marker
        for turn in turns
        for reply, *results in turn.exchanges
        if len(reply.calls) == len(results) and not all(result.text for result in results)
        for marker in MARKER.findall(reply.calls[-1].arguments)
    }
    for index, message in enumerate(history.messages if markers else ()):
        if message.calls and (found := markers & tags_in([message])):
            answered = [later.answers for later in history.messages[index + 1 :]]
            if any(call.id not in answered for call in message.calls):
                return min(found)
    return None


def _losses(model: ConversationModel, rule: str) -> Iterator[Finding]:
    for request in model.requests:
        if lost := [loss for loss in request.lost if loss.rule == rule]:
            loss = min(lost, key=lambda loss: (bool(loss.suspects), loss.text.turn))
            marker, others = loss.text.marker, len(lost) - 1
            what = f"the message [{marker}]" + (f" (and {others} more)" if others else "")
            problem = f"the request has lost {what}. {loss.reason}"
            suspects = loss.suspects
            # Code that tells calls apart by their ids alone loses some, and splits pairs too.
            if rule == "remembers" and all(_has_reused_id(model, each.text) for each in lost):
                suspects += ("tool-pairs",)
            yield request.violation(problem, marker, suspects)


def _has_reused_id(model: ConversationModel, text: TrackedText) -> bool:
    calls = (call for turn in model.turns for reply, *_ in turn.exchanges for call in reply.calls)
    return bool(text.call_marker) and sum(call.id == text.message.answers for call in calls) > 1


def _count_same_text(messages: list[Message]) -> int:
    return sum(message.text.count(SAME_TEXT) for message in messages)


def _first_missing(history: HistoryAnswer) -> TrackedText | None:
    """The results of parallel calls may come in any order, after their calls."""
    places: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index, message in enumerate(history.messages):
        places[message.role, message.text].append(index)
        for tag in tags_in([message]) if message.calls else ():
            places["call", tag].append(index)

    def first_place(role: str, text: str, start: int) -> int | None:
        return next((index for index in places[role, text] if index >= start), None)

    latest = latest_call = -1
    for text in history.expected:
        role, start = text.message.role, latest + 1
        if text.call_marker:
            if (call := first_place("call", text.call_marker, latest_call)) is None:
                return text
            stored = history.messages[call].calls
            if not any(same_arguments(text.call_arguments, each.arguments) for each in stored):
                return text
            latest_call, start = call, call + 1
        if (place := first_place(role, text.message.text, start)) is None:
            return text
        latest = max(latest, place)
        if role == "user":
            latest_call = place
    return None


def _tags_sent(turn: Turn) -> set[str]:
    """Return the tags that the turn sent to the model or to the summariser."""
    return tags_in(
        read_message(message)
        for event in turn.player_events
        for message in event.get("messages", ())
    )


def _tags_received(turn: Turn) -> set[str | None]:
    """Return the tags of the user's message, and of the replies and summaries that the turn got."""
    tags = tags_in(exchange[0] for exchange in turn.exchanges[: len(turn.requests) + 1])
    return {*tags, *(marker_of(summary.get("text")) for summary in turn.summaries)}


def _request_outlines(turn: Event) -> list[str]:
    """Reduce each request to roles and markers, because times and ids may differ between runs."""
    outlines = []
    for event in turn.result["events"]:
        if event["kind"] == "request":
            parts = []
            for message in event["messages"]:
                tags = tags_in([read_message(message)])
                parts.append(" ".join([message["role"], *sorted(tags)]))
            outlines.append(", ".join(parts))
    return outlines
