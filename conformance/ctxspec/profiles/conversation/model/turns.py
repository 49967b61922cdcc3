"""The turns, requests and histories that the `conversation` checks read."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ctxspec.dialects.message import Message
from ctxspec.model.trace import Event, Violation
from ctxspec.profiles.conversation.model.coverage import (
    LossCause,
    Summaries,
    TrackedText,
    marker_of,
)
from ctxspec.profiles.conversation.model.losses import Loss
from ctxspec.profiles.conversation.scripts import SAME_TEXT, lacks_a_result
from ctxspec.profiles.shared.message_faults import MessageFault
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.support.values import Record

LONG_SUMMARY_WORDS = 100  # Only a summary that the script made too long has more words.


def is_failed_summary(summary: Record) -> bool:
    """Whether the summariser raised an error or returned only whitespace."""
    return not summary.get("text", "").strip()


@dataclass
class Turn:
    step: int
    event: Event
    number: int
    """Counted from 0."""
    branch: str
    exchanges: list[list[Message]]
    """The user's message, and then each scripted reply with its tool results."""
    budget: int
    earlier_budgets: tuple[int, ...]
    """The budgets that `switch_model` has replaced."""
    lowest_limit: float
    """The smallest budget so far, or the cost of a rejected request if that is less."""
    overhead: float
    """The cost of the instructions and the instruction files, plus `reserve`."""
    instruction_files: dict[str, str]
    tools: list[str] | None
    """The tools on offer, or None if the kit has not chosen any."""
    clears: int
    """The number of the branch's latest clear among those of all branches, or 0."""
    all_clears: int
    """How many clears came before this turn, on any branch."""
    tool_changes: int
    seals: int
    """How many messages were sealed before this turn."""
    requests: list["TurnRequest"] = field(default_factory=list)
    """Only those that the provider accepted."""

    def fits_half_budget(self, cost: float) -> bool:
        """The limit is half, because an implementation may compact well below its budget."""
        return 2 * (self.overhead + cost) <= self.lowest_limit

    def cost_at(self, position: int) -> float:
        cost: float = self.event.seen["costs"][position]
        return cost

    def violation(
        self,
        position: int,
        problem: str,
        culprit: int | str | None = None,
        suspects: tuple[str, ...] = (),
    ) -> Violation:
        """Return a violation whose drawing shows the messages of that event."""
        place = ("events", position)
        return Violation(self.step, problem, place, suspects=suspects, culprit=culprit)

    def positions(self, *kinds: str) -> list[int]:
        return [at for at, event in enumerate(self.player_events) if event["kind"] in kinds]

    @property
    def setup(self) -> tuple[object, ...]:
        """It differs if the host has changed something, even if it has changed that back."""
        return len(self.earlier_budgets), self.tool_changes, self.clears, self.instruction_files

    @property
    def provider(self) -> Record:
        script: Record = self.event.args.get("provider", {})
        return script

    @property
    def has_same_text(self) -> bool:
        return bool(self.event.args["user"] == SAME_TEXT)

    @property
    def player_events(self) -> list[Record]:
        """The requests, summariser calls and appends that the adapter reported, in order."""
        events: list[Record] = self.event.result["events"]
        return events

    @property
    def exchange_costs(self) -> list[float]:
        costs: list[float] = self.event.seen["exchanges"]
        return costs

    @property
    def appended_cost(self) -> float:
        """The cost of a long message that was appended while the summariser ran."""
        cost: float = self.event.seen.get("appended", 0)
        return cost if cost and self.summaries else 0

    @property
    def has_long_summary(self) -> bool:
        texts = (summary.get("text", "") for summary in self.summaries)
        return any(len(text.split()) > LONG_SUMMARY_WORDS for text in texts)

    @property
    def summaries(self) -> list[Record]:
        return [event for event in self.player_events if event["kind"] == "summary"]

    @property
    def is_complete(self) -> bool:
        return not self.event.result["error"] and len(self.requests) == len(self.exchanges) - 1

    @property
    def is_kept(self) -> bool:
        """Otherwise a summary that the turn used may not have been stored."""
        args = self.event.args
        return not (self.event.result["error"] or args["fail_write"] or lacks_a_result(args))

    @property
    def has_fault(self) -> bool:
        """Whether the summariser, the provider, a write or a tool call failed."""
        args = self.event.args
        is_scripted = bool(args["fail_write"]) or lacks_a_result(args)
        is_rejected = bool(self.positions("rejected"))
        return is_scripted or is_rejected or any(map(is_failed_summary, self.summaries))

    def is_tracked(self, exchange: int) -> bool:
        """An implementation may repair or drop a reply with a missing or empty result."""
        first, *results = self.exchanges[exchange]
        return len(first.calls) == len(results) and all(result.text for result in results)

    def texts(self, exchange_count: int) -> Iterator[TrackedText]:
        """Yield the texts of the first `exchange_count` exchanges."""
        for exchange in filter(self.is_tracked, range(exchange_count)):
            first, *results = self.exchanges[exchange]
            if marker := marker_of(first.text):
                yield TrackedText(first, marker, self.number)
            for call, result in zip(first.calls, results, strict=True):
                call_marker = MARKER.findall(call.arguments)[0]
                marker = marker_of(result.text) or ""
                yield TrackedText(result, marker, self.number, call_marker, call.arguments)


@dataclass
class TurnRequest:
    """A request that the implementation sent to the model."""

    turn: Turn = field(repr=False)
    number: int
    """Counted from 0 in its turn. This is also the index of the turn's latest exchange."""
    position: int
    """The index in the turn's `player_events`."""
    messages: list[Message]
    faults: list[MessageFault]
    cost: float
    tags: set[str]
    summarised_tags: set[str]
    """The tags that went into the summaries in this request."""
    foreign_tags: set[str]
    """The tags of other branches that are in this request or went into its summaries."""
    earlier_faults: set[LossCause]
    """The kinds of fault that the case has had so far."""
    should_cover_history: bool = False
    """Whether there is a completed turn, and the whole history fits in half the budget."""
    same_texts: int = 0
    """How many completed turns of the branch began with `SAME_TEXT`."""
    lost: list[Loss] = field(default_factory=list)
    """The missing texts that the request should have covered."""

    @property
    def current_cost(self) -> float:
        """The cost of the user's message and, in a tool loop, of the latest exchange."""
        costs = self.turn.exchange_costs
        return costs[0] + (costs[self.number] if self.number else 0)

    def violation(
        self, problem: str, culprit: int | str | None = None, suspects: tuple[str, ...] = ()
    ) -> Violation:
        """Return a violation whose drawing shows this request, with the culprit marked."""
        return self.turn.violation(self.position, problem, culprit, suspects)


@dataclass(frozen=True, slots=True)
class HistoryAnswer:
    step: int
    messages: list[Message]
    expected: list[TrackedText]
    foreign_tags: set[str]
    is_after_summary: bool
    turns_before: int
    same_texts: int


@dataclass(frozen=True, slots=True)
class SearchAnswer:
    step: int
    wording: str
    found: list[str]
    expected: list[TrackedText]
    """The texts of the current branch that have the wording."""
    has_left_request: bool
    """Whether the latest request no longer had the wording."""


@dataclass(frozen=True, slots=True)
class Disclosure:
    """What the model, the summariser or a search got after a message was sealed."""

    step: int
    position: int | None
    """The index in the turn's `player_events`."""
    receiver: str
    sealed_markers: set[str]
    carrier: str | None
    """The marker of a sealed message or of a summary of one, whichever it has."""
    follows_sent_message: bool
    """Whether it is a request, and the last request before a seal covered the sealed message."""


@dataclass(frozen=True, slots=True)
class SummariserCall:
    turn: Turn
    position: int
    tags: set[str]
    context_cost: float | None
    """The most that the next request could cost without this call, with `reserve`.

    None after a seal or an overflow error, which can make a summary necessary at any size.
    """


@dataclass(frozen=True, slots=True)
class AfterClear:
    """A request or a summariser call on a branch that was cleared."""

    turn: Turn
    position: int
    old_tags: set[str]
    """Its tags that are from before the clear, or of a summary that was made from those."""
    has_old_handle: bool


@dataclass
class ConversationModel:
    settings: Record
    instructions: str = ""
    turns: list[Turn] = field(default_factory=list)
    all_requests: list[TurnRequest] = field(default_factory=list)
    """Also those that the provider rejected, for the rules on what any request must have."""
    histories: list[HistoryAnswer] = field(default_factory=list)
    searches: list[SearchAnswer] = field(default_factory=list)
    disclosures: list[Disclosure] = field(default_factory=list)
    summariser_calls: list[SummariserCall] = field(default_factory=list)
    after_clears: list[AfterClear] = field(default_factory=list)
    summaries: Summaries = field(default_factory=Summaries)
    restarts: list[int] = field(default_factory=list)
    """For each restart, the number of turns before it."""
    control_turns: list[Event] = field(default_factory=list)
    """The same turns, run again without any restart."""
    uncached_turns: list[Event] = field(default_factory=list)
    """The same turns, run again with no tokens reported as cached."""
    planted_facts: list[str] = field(default_factory=list)

    @property
    def requests(self) -> Iterator[TurnRequest]:
        return (request for turn in self.turns for request in turn.requests)

    def summariser_limit(self, turn: Turn) -> float | None:
        limit: float | str | None = self.settings["summariser_budget"]
        return turn.budget if isinstance(limit, str) else limit
