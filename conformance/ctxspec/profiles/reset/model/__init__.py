"""Folds a `reset` trace into its calls, each with the context before and after it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.reset import digests
from ctxspec.profiles.reset.digests import Span
from ctxspec.profiles.reset.model.facts import FactTracker
from ctxspec.profiles.shared.axes import CONTEXT, QUERIES, REASONS, TIME, TURNS
from ctxspec.profiles.shared.measuring import ROUNDING, costs_in
from ctxspec.support.validation import Schema, schema, with_optional
from ctxspec.support.values import Json, Record

# What is left on each axis, or None for an axis without a limit.
Remainders = dict[str, float | None]


def is_same_remainder(reported: float | None, expected: float | None) -> bool:
    if reported is None or expected is None:
        return reported is expected
    return abs(max(0, reported) - expected) <= ROUNDING


@dataclass
class ContextSnapshot:
    """One answer of `context`, with the answer of the `transactions` call after it."""

    step: int
    trace: str
    spans: list[Span]
    reported_left: Record
    expected_left: Remainders
    trusted_axes: list[str]
    """The limited axes on which no earlier answer was wrong. Only those are judged."""
    records: list[Json] | None = None
    """None if the kit did not call `transactions`."""
    records_step: int = 0

    @property
    def wrong_axes(self) -> list[str]:
        return [
            axis
            for axis in self.trusted_axes
            if not is_same_remainder(self.reported_left[axis], self.expected_left[axis])
        ]

    def contains(self, text: str) -> bool:
        return any(text in span_text for _, span_text in self.spans)


@dataclass
class ContextChange:
    """A call, and what it did to the context."""

    step: int
    event: Event
    before: ContextSnapshot
    after: ContextSnapshot
    earlier_records: list[Json]
    objective: str | None
    pinned_texts: list[str]
    has_room: bool
    """Whether cost(system spans) + cost(objective) + cost(pins) < context limit / 2."""
    follows_fault: bool
    """Whether this call had a `fault`, or is a restart right after such a call."""
    record_schema: Schema
    kept_cost: float
    """cost(system spans) + cost(objective) + cost(pins)."""
    since_last_turn: list[Span]
    """The spans that were appended since the previous turn began."""
    refused_spans: list[Span]
    """Those of `since_last_turn` that are in the context although their `append` was refused."""
    summariser_fails: bool
    has_unread_appends: bool
    """Whether `before` was worked out, because the kit did not read the context in a batch."""
    summariser_inputs: list[str] = field(default_factory=list)
    request: list[Span] | None = None
    """What the model got, if a turn began and the adapter reports that."""
    request_step: int = 0

    @property
    def must_succeed(self) -> bool:
        has_fault = self.event.args.get("fault") or self.summariser_fails
        # A turn that begins without queries needs room like any other.
        ignored = {REASONS[QUERIES]} if _has_begun(self.event) else set()
        return self.has_room and not has_fault and ignored.issuperset(self.stopping_reasons)

    @property
    def is_declined(self) -> bool:
        return _is_declined(self.event)

    @property
    def has_reset(self) -> bool:
        return self.before.trace != self.after.trace

    @property
    def added(self) -> list[Span]:
        return self.offered if self.event.refused is None else []

    @property
    def offered(self) -> list[Span]:
        """The span of an `append`, even if the call was refused."""
        return _offered(self.event)

    def held(self, text: str) -> bool:
        """Whether the text was there to be kept. If not, an earlier call lost it."""
        return self.before.contains(text) or any(text in added for _, added in self.added)

    @property
    def new_records(self) -> list[Json]:
        return (self.after.records or [])[len(self.earlier_records) :]

    @property
    def record(self) -> Record | None:
        """The record of this reset, if there is exactly one and it is valid."""
        records = self.new_records
        is_one = self.has_reset and len(records) == 1 and not self.has_unread_appends
        return records[0] if is_one and self.record_schema.accepts(records[0]) else None

    @property
    def stopping_reasons(self) -> list[str]:
        """The reason of each axis, except the context, that was exhausted when the call came."""
        left = self.before.expected_left | {TIME: self.after.expected_left[TIME]}
        return [REASONS[axis] for axis in REASONS if axis != CONTEXT and left[axis] == 0]


def _offered(event: Event) -> list[Span]:
    if event.op != "append":
        return []
    return [(event.args["span"]["role"], event.args["span"]["text"])]


def _has_begun(event: Event) -> bool:
    return event.op == "turn" and event.refused is None and event.result is None


def _is_declined(event: Event) -> bool:
    """Whether the call was refused, or is a turn that did not begin for lack of room."""
    return event.refused is not None or (event.op == "turn" and event.result == REASONS[CONTEXT])


@dataclass
class ResetModel:
    cost_of_texts: Callable[[Iterable[str]], float]
    has_records: bool
    context_limit: int | None = None
    changes: list[ContextChange] = field(default_factory=list)
    snapshots: list[ContextSnapshot] = field(default_factory=list)
    appended_texts: set[str] = field(default_factory=set)
    span_digests: dict[Span, tuple[int, str]] = field(default_factory=dict)
    """The adapter's own digests, each after its step."""
    seed_digests: list[tuple[int, tuple[Span, ...], str]] = field(default_factory=list)
    facts: FactTracker = field(default_factory=FactTracker)

    def span_digest(self, span: Span) -> str:
        own = self.span_digests.get(span)
        return own[1] if own else digests.span_digest(span[1])

    def seed_digest(self, seed: list[Span]) -> str:
        own = (digest for _, spans, digest in self.seed_digests if spans == tuple(seed))
        return next(own, None) or digests.seed_digest(seed)

    def cost(self, spans: Iterable[Span]) -> float:
        return self.cost_of_texts(text for _, text in spans)

    def is_full(self, spans: Iterable[Span]) -> bool:
        return self.context_limit is not None and self.cost(spans) >= self.context_limit

    def fits_half(self, cost: float) -> bool:
        return self.context_limit is None or 2 * cost <= self.context_limit


def fold(trace: Trace) -> ResetModel:
    model = ResetModel(costs_in(trace), has_records="transactions" not in trace.lacks)
    builder = _ResetModelBuilder(model, trace.settings)
    is_context_known = True
    for step, event in trace.answered():
        model.facts.add_event(step, event)
        is_context_known &= not _may_change_context_freely(event)
        if is_context_known:
            builder.add_event(step, event)
    # A reset lacks its records only if the adapter crashed first. It cannot be judged then.
    model.changes = [
        change
        for change in model.changes
        if not (change.has_reset and model.has_records) or change.after.records is not None
    ]
    return model


def _may_change_context_freely(event: Event) -> bool:
    """The rules do not say what withholding or recalling does to the context and its budget."""
    is_recall = event.op == "append" and "memory" in event.args["span"]
    return is_recall or event.op in ("withhold_span", "end_session")


class _ResetModelBuilder:
    def __init__(self, model: ResetModel, settings: Record) -> None:
        axes = settings["limited_axes"]
        self.model = model
        self.reports_requests = settings["reports_requests"]
        self.trusted_axes = [axis for axis in REASONS if axis in axes]
        self.record_schema = with_optional(
            schema("reset-transaction"), frozenset(REASONS) - {*axes}
        )
        self.limits: Record = {}
        self.spent = dict.fromkeys(REASONS, 0.0)
        self.started = 0
        self.spans: dict[str, Record] = {}
        self.pinned_texts: dict[str, str] = {}
        """By the id of the span."""
        self.records: list[Json] = []
        self.pending_call: tuple[int, Event] | None = None
        """The call whose effect the next `context` will show."""
        self.follows_fault = False
        self.since_last_turn: list[Span] = []
        self.refused_spans: list[Span] = []
        self.unread_spans: list[Span] = []
        self.summariser_fails = False

    def add_event(self, step: int, event: Event) -> None:
        args, snapshots, changes = event.args, self.model.snapshots, self.model.changes
        match event.op:
            case "context":
                self.add_snapshot(step, event)
            case "transactions" if snapshots:
                snapshots[-1].records, snapshots[-1].records_step = event.result, step
                self.records = event.result
            case "digest_of_span":
                self.model.span_digests[args["role"], args["text"]] = step, event.result
            case "digest_of_seed":
                spans = tuple((span["role"], span["text"]) for span in args["spans"])
                self.model.seed_digests.append((step, spans, event.result))
            case "script_summariser":
                self.summariser_fails = not (args["text"] or "").strip()
            case "summariser_inputs" if changes:
                changes[-1].summariser_inputs = event.result
            case "last_request":
                changes[-1].request = [(span["role"], span["text"]) for span in event.result]
                changes[-1].request_step = step
            case "start":
                self.limits, self.started = args["limits"], args["now"]
                self.model.context_limit = self.limits.get(CONTEXT)
            case "append" | "pin" | "spend" | "turn" | "restart":
                if self.pending_call and self.pending_call[1].refused is None:
                    self.unread_spans += _offered(self.pending_call[1])
                self.pending_call = step, event
                self.model.appended_texts.update(text for _, text in _offered(event))
                if event.refused is None:
                    self.apply(event)

    def apply(self, event: Event) -> None:
        args = event.args
        match event.op:
            case "append":
                self.spans[args["span"]["id"]] = args["span"]
                self.since_last_turn.append((args["span"]["role"], args["span"]["text"]))
            case "pin" if span := self.spans.get(args["span"]):
                if self.model.snapshots[-1].contains(span["text"]):
                    self.pinned_texts[span["id"]] = span["text"]
            case "spend":
                self.spent[args["axis"]] += args["amount"]
            case "turn" if event.result is None:
                self.spent[TURNS] += 1

    def add_snapshot(self, step: int, event: Event) -> None:
        model, answer = self.model, event.result
        spans = [(span["role"], span["text"]) for span in answer["spans"]]
        self.spent |= {TIME: event.args["now"] - self.started, CONTEXT: model.cost(spans)}
        limits = {axis: self.limits.get(axis) for axis in REASONS}
        left = {
            axis: None if limit is None else max(0, limit - self.spent[axis])
            for axis, limit in limits.items()
        }
        trusted = self.trusted_axes
        snapshot = ContextSnapshot(step, answer["trace"], spans, answer["budget"], left, trusted)
        if model.snapshots:  # The first answer belongs to no change, so the second is judged.
            self.trusted_axes = [axis for axis in trusted if axis not in snapshot.wrong_axes]
            self.add_change(*(self.pending_call or (step, event)), snapshot)
        model.snapshots.append(snapshot)
        self.pending_call, self.unread_spans = None, []

    def add_change(self, step: int, event: Event, after: ContextSnapshot) -> None:
        objective = next((span["text"] for span in self.spans.values() if span["objective"]), None)
        self.follows_fault = bool(event.args.get("fault")) or (
            self.follows_fault and event.op == "restart"
        )
        kept = [
            span["text"]
            for span in self.spans.values()
            if span["role"] == "system" or span["objective"] or span["id"] in self.pinned_texts
        ]
        before = self.model.snapshots[-1]
        if event.refused is not None:
            stayed = [span for span in _offered(event) if span in after.spans]
            self.since_last_turn += stayed
            self.refused_spans += stayed
        change = ContextChange(
            step,
            event,
            before=replace(before, spans=before.spans + self.unread_spans),
            after=after,
            earlier_records=self.records,
            objective=objective,
            pinned_texts=[*self.pinned_texts.values()],
            has_room=self.has_room(event, [*kept]),
            follows_fault=self.follows_fault,
            record_schema=self.record_schema,
            kept_cost=self.model.cost_of_texts(kept),
            since_last_turn=[*self.since_last_turn],
            refused_spans=[*self.refused_spans],
            summariser_fails=self.summariser_fails,
            has_unread_appends=bool(self.unread_spans),
        )
        self.model.changes.append(change)
        if _has_begun(event):
            self.since_last_turn, self.refused_spans = [], []

    def has_room(self, event: Event, kept: list[str]) -> bool:
        """A span whose `append` or `pin` was refused counts as if a reset had to keep it.

        So do the new results, if the adapter has to show them and gives an error instead.
        """
        if self.reports_requests and _is_declined(event):
            kept += (text for role, text in self.since_last_turn if role == "tool")
        if event.refused is not None and event.op == "append":
            kept.append(event.args["span"]["text"])
        elif event.refused is not None and event.op == "pin" and event.args["span"] in self.spans:
            kept.append(self.spans[event.args["span"]]["text"])
        limit = self.model.context_limit
        return limit is None or 2 * self.model.cost_of_texts(kept) < limit
