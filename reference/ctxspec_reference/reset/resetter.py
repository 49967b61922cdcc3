"""Performs a session's resets. Each one happens completely or not at all."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from ctxspec_reference.budget.ledger import Axis, Ledger
from ctxspec_reference.freshness.meter import UsageMeter
from ctxspec_reference.freshness.usage_store import UsageStore
from ctxspec_reference.promotion.memory import MemoryStore
from ctxspec_reference.reset.carryover import Seed
from ctxspec_reference.store.database import Database
from ctxspec_reference.store.span import CostCounter, Durability, Role, Span, new_span
from ctxspec_reference.store.span_table import OBJECTIVE, REQUEST, USER, SpanTable
from ctxspec_reference.store.traces import TraceLog
from ctxspec_reference.support.arguments import check_count, check_text, check_type
from ctxspec_reference.support.errors import Exhausted

# When one of these axes runs out, the model may not be called. A full context is reset instead,
# and the limit on queries stops only questions to the user.
MODEL_AXES = (Axis.TURNS, Axis.OUTPUT_TOKENS, Axis.TIME_MS)


@dataclass(frozen=True)
class Summary:
    text: str
    output_tokens: int
    """The output tokens that the provider billed for the summary."""

    def __post_init__(self) -> None:
        check_text("text", self.text, may_be_blank=True)
        check_count("output_tokens", self.output_tokens)


Summariser: TypeAlias = Callable[[Sequence[Span]], Summary | None]


class Resetter:
    def __init__(
        self,
        database: Database,
        costs: CostCounter,
        ledger: Ledger,
        memory: MemoryStore,
        summarise: Summariser | None,
        on_reset: Callable[[], object],
    ) -> None:
        self.log = TraceLog(database)
        self._usage = UsageStore(database)
        self.meter = UsageMeter(self._usage)
        self._database = database
        self._table = SpanTable(database)
        self._costs = costs
        self._ledger = ledger
        self._memory = memory
        self._summarise = summarise
        self._on_reset = on_reset

    def context(self) -> list[Span]:
        with self._database.transaction():
            trace = self.log.current()
            seed = {span.id: span for span in self._table.get_many(trace.seed)}
            return [
                *(seed[span_id] for span_id in trace.seed),
                *self._table.after(trace.first_span - 1),
            ]

    def required_seed(self, with_request: bool = True) -> Seed:
        """Return what every reset must carry. Raise `Overflow` if that alone fills the context."""
        required = {
            "instructions": self._table.instructions(),
            "objective": self._table.pinned_by(OBJECTIVE),
            "pins": self._table.pinned_by(USER),
            "request": self._table.pinned_by(REQUEST) if with_request else [],
        }
        return Seed(self._costs, self._ledger.status()[Axis.CONTEXT_TOKENS].limit, required)

    def reset(self, reason: str | None, trace: str) -> None:
        """End the trace with this id, unless another process has already ended it.

        `reason` is None for a reset on demand. Otherwise the reset interrupts work in progress, so
        the current request and the latest spans are carried too.
        """
        summary, summarised = self._make_summary(reason)
        with self._database.transaction():
            if self.log.current().id != trace:
                return
            context = self.context()
            seed, max_cost = self._start_seed(context, reason)
            # A span that was withheld while the summariser ran must not return in the summary.
            is_clean = not any(span.withheld for span in context if span.id in summarised)
            if summary and is_clean and seed.has_room(summary, max_cost):
                seed.add("summary", [self._table.insert(summary)], max_cost)
            else:
                summarised = set()
            if reason:
                seed.add("recent", context[::-1], max_cost)
            else:
                for span in self._table.pinned_by(REQUEST):
                    self._table.unpin(REQUEST, span.id)
            self._ledger.rearm(seed.cost)
            left = {axis.value: account.left for axis, account in self._ledger.status().items()}
            self.invalidate_readings()
            carryover = seed.carryover(context, summarised)
            self.log.begin(carryover, self._table.last_id() + 1, reason, left)

    def invalidate_readings(self) -> None:
        """Clear what described the old context: the usage reading, and which files were in it."""
        with self._database.transaction():
            self._usage.clear(self._usage.load()[0] + 1)
            self._database.after_commit(self.meter.publish)
            self._on_reset()

    def _start_seed(self, context: list[Span], reason: str | None) -> tuple[Seed, int | None]:
        seed = self.required_seed(with_request=reason is not None)
        max_cost = seed.half_full
        if reason and context:
            seed.add_newest(context[-1])
        facts = [
            fact.span for fact in self._memory.facts() if fact.durability is not Durability.TURN
        ]
        for span in self._table.get_many(facts)[::-1]:
            seed.add("memory", [span], max_cost)
        return seed, max_cost

    def _make_summary(self, reason: str | None) -> tuple[Span | None, set[int]]:
        """Return the summary, if there is one, and the ids of the spans that it covers.

        The summariser is called outside any transaction, so other writers need not wait for it.
        """
        if self._summarise is None:
            return None, set()
        with self._database.transaction():
            try:
                self._ledger.require(MODEL_AXES)
            except Exhausted:
                return None, set()
            context = self.context()
            seed, _ = self._start_seed(context, reason)
            spans = [span for span in seed.not_included(context) if not span.withheld]
        summary = self._call_and_charge(self._summarise, spans) if spans else None
        if summary is None or not summary.text.strip():
            return None, set()
        # The summary sorts before the spans that are carried in full.
        summary_span = replace(new_span(Role.ASSISTANT, summary.text), follows=spans[0].sort_key[0])
        return summary_span, {span.id for span in spans}

    def _call_and_charge(self, summarise: Summariser, spans: list[Span]) -> Summary | None:
        try:
            summary = summarise(spans)
            if summary is None:
                return None
            check_type("the summariser's answer", summary, Summary)
        except Exception:  # The store still has every span, so the reset can continue.
            logging.getLogger("ctxspec_reference").exception("the summariser failed")
            summary = Summary("", 0)
        with self._database.transaction():
            self._ledger.spend(Axis.TURNS, 1)
            self._ledger.spend(Axis.OUTPUT_TOKENS, summary.output_tokens)
        return summary
