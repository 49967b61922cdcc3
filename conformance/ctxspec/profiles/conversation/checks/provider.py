"""The `conversation` checks on what the provider reports: usage, and overflow errors."""

import math
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from ctxspec.dialects.formats.chat import read_message
from ctxspec.dialects.message import Message
from ctxspec.model.trace import PASSED, Event, Finding
from ctxspec.profiles.conversation.model.coverage import marker_of, tags_in
from ctxspec.profiles.conversation.model.overruns import overruns
from ctxspec.profiles.conversation.model.turns import ConversationModel, Turn, is_failed_summary
from ctxspec.profiles.shared.profile import Checks

MAX_REPEATS = 10

check = Checks()


@check
def cached_counted_once(model: ConversationModel) -> Iterator[Finding]:
    """Only the first difference between the two runs is judged, because the rest follows."""
    if not model.uncached_turns or any(turn.event.args["during"] for turn in model.turns):
        return
    for turn, uncached in zip(model.turns, model.uncached_turns, strict=False):
        pairs = enumerate(zip_longest(_tags_kept(turn.event), _tags_kept(uncached)))
        for position, (ours, theirs) in pairs:
            if ours == theirs:
                continue
            if ours is not None and (theirs is None or ours < theirs):
                yield turn.violation(
                    position,
                    "the conversation is compacted here, but not in the same run with no tokens "
                    "reported as cached",
                )
            for request in overruns(model):
                if request.turn.number >= turn.number:
                    yield request.violation(
                        f"the request costs {request.cost:g}, which is over the budget of "
                        f"{turn.budget}. With no tokens reported as cached, the same conversation "
                        f"was compacted in turn {turn.number + 1}"
                    )
            yield PASSED
            return
    if any(turn.provider.get("cached_percent") and turn.requests for turn in model.turns):
        yield PASSED


@check
def shrinks_after_overflow(model: ConversationModel) -> Iterator[Finding]:
    sent = [(turn, at) for turn in model.turns for at in turn.positions("request", "rejected")]
    for (turn, position), (next_turn, next_position) in pairwise(sent):
        if turn.positions("rejected")[:1] != [position]:
            continue
        if next_turn is turn:
            is_smaller = turn.cost_at(next_position) < turn.cost_at(position)
        else:
            is_smaller = _lacks_earlier_text(turn, position, _messages(next_turn, next_position))
        if is_smaller:
            yield PASSED
        elif _had_to_shrink(model, turn, position, next_turn):
            yield next_turn.violation(
                next_position,
                f"the provider rejected a request of cost {turn.cost_at(position):g} as too long, "
                f"and the next request costs {next_turn.cost_at(next_position):g}",
            )
    for turn in model.turns:
        if len(repeats := [*_repeats(turn)]) > MAX_REPEATS:
            yield turn.violation(
                repeats[-1],
                f"{len(repeats)} requests of this turn were no smaller than one that the provider "
                f"had rejected as too long, and the limit is {MAX_REPEATS}",
            )


def _tags_kept(turn: Event) -> list[set[str]]:
    """The tags of each request. A summariser call stands for a request that keeps nothing."""
    return [
        tags_in(map(read_message, event["messages"])) if event["kind"] == "request" else set()
        for event in turn.result["events"]
    ]


def _messages(turn: Turn, position: int) -> list[Message]:
    return [*map(read_message, turn.player_events[position]["messages"])]


def _lacks_earlier_text(turn: Turn, position: int, request: list[Message]) -> bool:
    """A failed turn may be dropped anyway, so only what came before that turn counts."""
    own_tags = tags_in(message for exchange in turn.exchanges for message in exchange)
    text = "\n".join(message.text for message in request)
    return any(
        (tags := tags_in([message])) and tags.isdisjoint(own_tags) and message.text not in text
        for message in _messages(turn, position)
    )


def _had_to_shrink(model: ConversationModel, turn: Turn, position: int, next_turn: Turn) -> bool:
    earlier_cost = turn.cost_at(position) - turn.overhead - sum(turn.exchange_costs)
    is_interrupted = (turn.branch, turn.budget) != (next_turn.branch, next_turn.budget) or any(
        turn.number < turns_before <= next_turn.number for turns_before in model.restarts
    )
    is_excused = is_interrupted or _hinders_shrinking(turn) or _hinders_shrinking(next_turn)
    return 4 * earlier_cost >= turn.budget and not is_excused


def _hinders_shrinking(turn: Turn) -> bool:
    """Whether a summary could not be used or stored, or a message came while it was made."""
    if not turn.summaries:
        return False
    is_unusable = turn.has_long_summary or any(map(is_failed_summary, turn.summaries))
    is_unstored = any(
        marker_of(summary.get("text")) == marker_of(turn.event.args["fail_write"])
        for summary in turn.summaries
    )
    return is_unusable or is_unstored or bool(turn.event.args["during"])


def _repeats(turn: Turn) -> Iterator[int]:
    """Yield the position of each rejected request that is no smaller than an earlier one."""
    smallest = math.inf
    for position in turn.positions("rejected"):
        if turn.cost_at(position) >= smallest:
            yield position
        smallest = min(smallest, turn.cost_at(position))
