"""Replaces a full context by a smaller one. Each reset happens completely or not at all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from ctxspec_reference.budget.ledger import Axis, Ledger
from ctxspec_reference.request.contents import Contents, ContentsReader, exchanges_in
from ctxspec_reference.request.delivery import Deliveries
from ctxspec_reference.request.trimming import in_order
from ctxspec_reference.reset.backlog import backlog_of, in_batches, summarisable
from ctxspec_reference.reset.carryover import Room, Seed
from ctxspec_reference.reset.summaries import ChargedSummariser, Draft
from ctxspec_reference.store.branches import MAIN, Branch
from ctxspec_reference.store.costs import CostCounter
from ctxspec_reference.store.database import Database
from ctxspec_reference.store.pins import Holder, Pins
from ctxspec_reference.store.sources import Runs, merged, runs_of
from ctxspec_reference.store.span import Span
from ctxspec_reference.store.span_table import SpanTable
from ctxspec_reference.store.traces import Carryover, Trace, TraceLog, new_trace_id
from ctxspec_reference.support.phrases import may_be_greeting


@dataclass(frozen=True)
class Reset:
    """One reset that is wanted."""

    trace: Trace
    """The trace to end. If another process has ended it by then, nothing happens."""
    room: Room
    reason: str | None
    """None for a reset on demand. Any other interrupts work, so it carries the latest spans too."""
    summarise: ChargedSummariser | None
    branch: Branch = MAIN
    is_compaction: bool = False
    """A compaction can wait, since a request can be trimmed. So it happens only with a summary."""
    must_shrink: bool = False
    """A summary that is larger than what it replaces would only bring the next one nearer."""


class Resetter:
    def __init__(
        self,
        database: Database,
        costs: CostCounter,
        ledger: Ledger,
        reader: ContentsReader,
        memories: Callable[[], Sequence[int]],
        on_reset: Callable[[], object],
    ) -> None:
        """`memories` returns the ids of the spans whose facts outlive a turn."""
        self.log = TraceLog(database)
        self._database = database
        self._table = SpanTable(database)
        self._pins = Pins(database, self._table)
        self._deliveries = Deliveries(database, self._table)
        self._costs, self._ledger, self._reader = costs, ledger, reader
        self._memories, self._on_reset = memories, on_reset

    def context(self, branch: Branch = MAIN) -> list[Span]:
        with self._database.transaction():
            trace = self.log.current(branch)
            seed = {span.id: span for span in self._table.get_many(trace.seed)}
            later = list(self._table.newest_first(branch, trace.first_span))
            return [*(seed[span_id] for span_id in trace.seed), *reversed(later)]

    def room(self) -> Room:
        return Room(self._ledger.status()[Axis.CONTEXT_TOKENS].limit, self._costs.of_spans)

    def require_room(self) -> None:
        """Raise `Overflow` if the spans that every reset must carry fill the context."""
        if (room := self.room()).cap is not None:
            pinned = [*self._pins.held(Holder.OBJECTIVE), *self._pins.held(Holder.REQUEST)]
            pinned += self._pins.of_user()
            Seed(room, {"": list(dict.fromkeys([*self._table.instructions(), *pinned]))})

    def reset(self, reset: Reset) -> None:
        """The summariser is called outside any transaction, so other writers need not wait."""
        draft = self._summarise(reset, reset.summarise) if reset.summarise else None
        with self._database.transaction():
            if self.log.current(reset.branch).id != reset.trace.id:
                return
            context = self.context(reset.branch)
            # What was withheld while the summariser ran must not return in the summary.
            if draft and any(span.withheld for span in self._table.get_many(draft.sources)):
                draft = Draft(None, has_failed=True)
            if reset.is_compaction and (not draft or draft.has_failed or not draft.sources):
                return
            self._begin_trace(reset, context, draft or Draft(None))

    def clear(self, branch: Branch) -> None:
        """Begin a trace that has only the instructions, and owes no summary."""
        with self._database.transaction():
            old, context = self.log.current(branch), self.context(branch)
            seed = Seed(self.room(), {"instructions": self._table.instructions()})
            carryover = seed.carryover(context, ())
            ids = tuple(span.id for span in carryover.seed)
            trace = Trace(new_trace_id(), self._table.last_id() + 1, ids)
            self.log.put(branch, trace)
            self._pins.clear(branch)
            self._finish(Reset(old, self.room(), None, None, branch), trace, carryover)

    def _summarise(self, reset: Reset, summarise: ChargedSummariser) -> Draft:
        with self._database.transaction():
            context, contents = self.context(reset.branch), self._contents(reset)
            seed = self._required(reset, contents)
            self._add_optional(seed, reset, contents, context, share=1 / 4)
            backlog = backlog_of(self._table, reset.branch, reset.trace)
            others = (
                span.id for span in seed.not_included(context) if span not in contents.summary
            )
            given = dropped = summarisable(self._table, reset.branch, others)
            if reset.is_compaction and dropped:
                # An older span that stays may be trimmed later, so the summary covers it too.
                cut = max(dropped)
                older = (span for span in context if span.id < cut and span not in contents.summary)
                given = summarisable(self._table, reset.branch, [cut, *(each.id for each in older)])
        draft = Draft(next(iter(contents.summary), None))
        # A batch that fails again must not keep the newer spans out of the summary.
        for ids in (backlog, given):
            if not (draft.has_failed and reset.is_compaction):
                for batch in in_batches(self._table, ids, reset.room):
                    if not draft.take_in(batch, summarise, reset.room, seed.spare(1 / 2)):
                        break
        if reset.must_shrink and draft.span and draft.sources and not backlog:
            replaced = reset.room.cost([*contents.summary, *self._table.get_many(dropped)])
            draft.has_failed |= reset.room.cost([draft.span]) > replaced
        return draft

    def _begin_trace(self, reset: Reset, context: list[Span], draft: Draft) -> None:
        contents = self._contents(reset)
        seed = self._required(reset, contents)
        summarised = self._add_summary(seed, reset, contents, draft)
        self._add_optional(seed, reset, contents, context, share=0 if summarised else 1 / 2)
        if summarised and reset.reason:
            uncovered = (span for span in context if span.id not in summarised)
            seed.add_in_order("recent", exchanges_in(in_order(uncovered)[::-1]), 1)
        carryover = seed.carryover(context, summarised)
        unseen = list(chain(*contents.unseen)) if reset.reason else []
        trace = Trace(
            new_trace_id(),
            self._table.last_id() + 1,
            tuple(span.id for span in carryover.seed),
            min((span.id for span in unseen), default=None),
            self._unsummarised(reset, draft, carryover, summarised),
        )
        self.log.put(reset.branch, trace)
        if not reset.reason:
            for holder in (Holder.REQUEST, Holder.OPEN_REQUEST):
                self._pins.replace(holder, ())
            carried = (span for span in self._pins.held(Holder.OPENING) if span.id in trace.seed)
            self._pins.replace(Holder.OPENING, list(carried))
        self._finish(reset, trace, carryover)

    def _finish(self, reset: Reset, trace: Trace, carryover: Carryover) -> None:
        if reset.branch == MAIN:
            self._ledger.rearm(self._costs.of_spans(carryover.seed))
            left = {axis.value: account.left for axis, account in self._ledger.status().items()}
            self.log.record(reset.trace, trace, carryover, reset.reason, left)
        self._on_reset()

    def _unsummarised(
        self, reset: Reset, draft: Draft, carryover: Carryover, summarised: set[int]
    ) -> Runs:
        """Even without a summariser this is kept, since the next to open the file may have one."""
        if not (reset.reason or reset.summarise):
            return ()
        omitted = set() if draft.has_declined else {span.id for span, _ in carryover.omitted}
        if not summarised:  # This takes no longer as the backlog grows.
            return merged([*reset.trace.unsummarised, *runs_of(omitted)])
        ids = (backlog_of(self._table, reset.branch, reset.trace) | omitted) - summarised
        return runs_of(summarisable(self._table, reset.branch, ids))

    def _contents(self, reset: Reset) -> Contents:
        return self._reader.read(reset.branch, reset.trace, self._deliveries.last(reset.branch))

    def _required(self, reset: Reset, contents: Contents) -> Seed:
        required = {
            "instructions": contents.instructions,
            "objective": contents.objective,
            "pins": contents.pins,
            "request": contents.request if reset.reason else [],
        }
        if reset.is_compaction and reset.room.cap is not None:
            # Nothing refused an objective that is too large for this budget. It is summarised.
            lasting = reset.room.cost([*contents.instructions, *contents.objective])
            everything = reset.room.cost(in_order(set(chain(*required.values()))))
            if lasting > reset.room.cap / 2 or everything > reset.room.cap * 3 / 4:
                del required["objective"]
        return Seed(reset.room, required)

    def _add_summary(self, seed: Seed, reset: Reset, contents: Contents, draft: Draft) -> set[int]:
        """Return the ids of the spans that a new summary covers."""
        if draft.span and not draft.span.id:
            summary = replace(draft.span, branch=reset.branch.id)
            limit = seed.spare(1)
            if limit is None or reset.room.cost([summary]) < limit:
                seed.add("summary", [self._table.insert(summary, draft.sources)])
                return draft.sources
        if reset.reason or reset.summarise:
            seed.add("summary", contents.summary, 1 / 2)
        return set()

    def _add_optional(
        self, seed: Seed, reset: Reset, contents: Contents, context: list[Span], share: float
    ) -> None:
        """The latest spans fill up to `share` of the room."""
        latest = list(exchanges_in(in_order(context)[::-1])) if reset.reason else []
        # The model has yet to see these, so they may use all the room.
        in_context = {span.id for span in context}
        if latest:
            unseen = [*latest[0], *chain(*contents.unseen)]
            can_carry_all = all(span.id in in_context for span in unseen)
            if not (can_carry_all and seed.add("recent", dict.fromkeys(unseen))):
                seed.add("recent", latest[0])
            request_ids = [span.id for span in contents.request]
            seed.add("request", (span for span in context if span.parent in request_ids), 1 / 2)
        if not (reset.reason or any(may_be_greeting(span.text) for span in contents.objective)):
            requests = []
        else:
            requests = self._pins.held(Holder.OPENING, reset.branch)
        requests += self._pins.held(Holder.OPEN_REQUEST, reset.branch) if reset.reason else []
        for span in requests:
            seed.add("request", [span], 1 / 2)
        cleared = self._pins.last_cleared(reset.branch)
        memories = self._table.get_many(span for span in self._memories() if span > cleared)
        for span in filter(reset.branch.sees, memories[::-1]):
            seed.add("memory", [span], 1 / 2)
        seed.add_in_order("recent", latest, share)
