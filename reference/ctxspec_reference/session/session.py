"""One conversation in one SQLite file. `Session` connects the parts, which do the work."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from typing import Any, TypeVar

from ctxspec_reference.assumptions.store import AssumptionStore, Thresholds
from ctxspec_reference.budget.ledger import Account, Axis, Ledger, Limits
from ctxspec_reference.cache.beliefs import CacheBeliefs, cache_key
from ctxspec_reference.conversation.conversation import Conversation
from ctxspec_reference.conversation.summarising import TextSummariser
from ctxspec_reference.evidence.receipts import Evidence
from ctxspec_reference.objective.store import ObjectiveStore
from ctxspec_reference.promotion.memory import Label, MemoryStore, classify
from ctxspec_reference.reasons.store import Reason, ReasonStore
from ctxspec_reference.recall.store import MAX_FACT_LENGTH, Recall
from ctxspec_reference.reset.resetter import MODEL_AXES, Resetter, Summariser
from ctxspec_reference.session.pinned_spans import PinnedSpans
from ctxspec_reference.session.project import Project, SessionConversation, charged_summariser
from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.store.span import (
    CostCounter,
    Durability,
    Role,
    Span,
    TextCounter,
    ToolCall,
    new_span,
    word_count,
)
from ctxspec_reference.store.span_store import SpanStore
from ctxspec_reference.store.span_table import OBJECTIVE, REQUEST, SpanTable
from ctxspec_reference.support.arguments import check_count, check_type
from ctxspec_reference.support.clock import Clock, wall_clock
from ctxspec_reference.support.errors import Exhausted, InvalidInput, Overflow, StorageError
from ctxspec_reference.support.phrases import is_small_talk
from ctxspec_reference.view.planner import Planner
from ctxspec_reference.view.query import Query
from ctxspec_reference.view.view import Choice, PageFault, View
from ctxspec_reference.window.fit import message_counter
from ctxspec_reference.workspace.store import Workspace

T = TypeVar("T")

_MAX_CACHED_COSTS = 1024  # Each request counts mostly the same texts again.


class Session(DatabaseBacked):
    def __init__(
        self,
        path: PathOrDatabase,
        limits: Limits | None = None,
        *,
        count: TextCounter = word_count,
        summarise: Summariser | None = None,
        warn_at: float = 0.8,
        on_warning: Callable[[Account], object] | None = None,
        clock: Clock = wall_clock,
        root: str | PathLike[str] | None = None,
        recall: Recall | None = None,
    ) -> None:
        if recall is not None:
            check_type("recall", recall, Recall)
        self._recall = recall
        self._costs = CostCounter(count)
        callbacks = {"summarise": summarise, "on_warning": on_warning, "clock": clock}
        for field, value in callbacks.items():
            if value is not None and not callable(value):
                raise InvalidInput(field, "must be a function")
        super().__init__(path, ())
        database = self._database
        with self._closing_on_error(), database.transaction():
            self.budget = Ledger(
                database, limits, warn_at=warn_at, on_warning=on_warning, clock=clock
            )
            self.objective = ObjectiveStore(database)
            self.assumptions = AssumptionStore(database)
            self.memory = MemoryStore(database, clock)
            self.cache = CacheBeliefs(database, clock)
            self.reasons = ReasonStore(database)
            self._spans = SpanStore(database)
            self._table = SpanTable(database)
            self._planner = Planner(database, count)
            self._project = None if root is None else Project(database, root, count, clock)
            self._pinned_spans = PinnedSpans(
                database, self._costs, self.budget, self.objective, self._project
            )
            evict = self._project.evidence.evict if self._project else lambda: None
            self._resetter = Resetter(
                database, self._costs, self.budget, self.memory, summarise, evict
            )
            self.meter = self._resetter.meter

    @property
    def workspace(self) -> Workspace:
        return self._require_project().workspace

    @property
    def evidence(self) -> Evidence:
        return self._require_project().evidence

    def conversation(self, budget: int, summarise: TextSummariser | None = None) -> Conversation:
        """Return a conversation to use instead of `append` and `turn`, for whole chat messages."""
        conversation = SessionConversation(
            self._database,
            budget,
            count=message_counter(lru_cache(_MAX_CACHED_COSTS)(self._costs.of_text)),
            summarise=summarise and charged_summariser(summarise, self.budget, self._costs),
            recall=self._recall,
            on_forget=self._resetter.invalidate_readings,
        )
        conversation.ledger = self.budget
        conversation.read_system_prompt = self._pinned_spans.instructions
        return conversation

    def append(
        self,
        role: str,
        text: str,
        *,
        call: ToolCall | None = None,
        label: Label | None = None,
        request: bool | None = None,
    ) -> Span:
        """Store a span, charge its cost, and reset the context if it is now full.

        `request` says whether a user's text asks for something, and by default it does. The latest
        request stays in every view. The first request becomes the objective, but small talk does so
        only with `request=True`.
        """
        span = new_span(role, text, call=call)
        label = Label() if label is None else label
        check_type("label", label, Label)
        span = replace(span, durability=classify(role, text, label)[0])
        is_request = span.role is Role.USER and request is not False
        recalled = self._recall.block(text) if self._recall and is_request else ""
        with self._database.transaction():
            self._pinned_spans.sync_objective()
            span = self._pinned_spans.store(span)
            if recalled:
                self._pinned_spans.store(new_span(Role.USER, recalled))
            if is_request:
                self.memory.end_turn()
                self._table.pin_only(REQUEST, span.id)
                if (request or not is_small_talk(text)) and self.objective.offer(text):
                    self._table.pin_only(OBJECTIVE, span.id)
            if span.role is Role.USER or label != Label():
                self.memory.observe(span.id, role, text, label)
            if is_request or span.role is Role.SYSTEM:
                self._resetter.required_seed()  # This raises if no reset could carry the span.
            is_full = self.budget.status()[Axis.CONTEXT_TOKENS].exhausted
        if self._recall and span.durability is Durability.DURABLE and len(text) <= MAX_FACT_LENGTH:
            self._recall.remember(span.address, text)
        try:
            if is_full:
                self._reset_if_due()
        except StorageError as error:  # The span is stored, and the next turn retries the reset.
            logging.getLogger("ctxspec_reference").error("the reset failed: %s", error)
        return span

    def turn(self, query: Query | None = None) -> View:
        """Charge one model call and return its view. Raise if the work must stop."""
        self._reset_if_due()
        with self._database.transaction():
            self.objective.require_decided()
            self.budget.require(MODEL_AXES)
            self._require_room()
            view = self.plan(query)
            self.budget.spend(Axis.TURNS, 1)
        return view

    def plan(self, query: Query | None = None) -> View:
        """Return the view that a turn would get. The default intent is the latest request."""
        query = Query() if query is None else query
        check_type("query", query, Query)
        with self._database.transaction():
            self._pinned_spans.sync_objective()
            self._pinned_spans.sync_project()
            if query.budget is None:
                query = replace(query, budget=self.budget.status()[Axis.CONTEXT_TOKENS].limit)
            if not query.intents:
                requests = [
                    span.text for span in self._table.pinned_by(REQUEST) if not span.withheld
                ]
                query = replace(query, intents=requests)
            return self._record_reasons(self._planner.plan(query, self._resetter.log.current()))

    def page_in(self, view: View, reference: int | str) -> PageFault:
        """Bring the span with that id or address into the view, or say why not."""
        with self._database.transaction():
            fault = self._planner.page_in(view, reference)
            self._record_reasons(fault.view)
        return fault

    def elided(self, view: View, after: int = 0, limit: int = 100) -> list[Choice]:
        return self._planner.elided(view, after, limit)

    def fetch(self, address: str) -> str | None:
        return self._spans.fetch(address)

    def pin(self, span: int) -> None:
        with self._database.transaction():
            self._spans.pin(span)
            self._resetter.required_seed()  # This raises if no reset could carry the span.

    def unpin(self, span: int) -> None:
        self._spans.unpin(span)

    def seal(self, span: int) -> None:
        self._withhold(span, self._spans.seal)

    def tombstone(self, span: int) -> None:
        self._withhold(span, self._spans.tombstone)

    def ask(self) -> None:
        """Charge one question to the user against the budget, or raise `Exhausted`."""
        with self._database.transaction():
            self.budget.require([Axis.QUERIES])
            self.budget.spend(Axis.QUERIES, 1)

    def effect(self, perform: Callable[[], T], thresholds: Thresholds | None = None) -> T:
        """Call `perform` only if every assumption is usable and the objective needs no decision."""
        self.objective.require_decided()
        self.assumptions.require_safe(thresholds)
        return perform()

    def cache_key(self, model: str, tools: Iterable[object] = ()) -> str:
        return cache_key(model, self._pinned_spans.instructions(), tools)

    @property
    def trace(self) -> str:
        return self._resetter.log.current().id

    def context(self) -> list[Span]:
        """Return the current trace's spans: those carried over, then those appended since."""
        return self._resetter.context()

    def reset(self) -> None:
        """Begin a new trace with the instructions, the objective, the pins and the memories."""
        self._pinned_spans.sync_objective()
        self._resetter.reset(None, self.trace)

    def transactions(self, start: int = 0) -> list[dict[str, Any]]:
        """Return the record of each reset, skipping the first `start` records."""
        check_count("start", start)
        return self._resetter.log.records(start)

    def _require_project(self) -> Project:
        if self._project is None:
            raise InvalidInput("root", "must be passed to Session to use its workspace or evidence")
        return self._project

    def _reset_if_due(self) -> None:
        with self._database.transaction():
            self._pinned_spans.sync_objective()
            reason = self.budget.status()[Axis.CONTEXT_TOKENS].exhausted
            trace = self.trace
        if reason:
            with suppress(Overflow):  # No reset can make room, so the axis stays exhausted.
                self._resetter.reset(reason, trace)

    def _require_room(self) -> None:
        """Raise `Exhausted` if the spans that every reset must carry fill the context."""
        if reason := self.budget.status()[Axis.CONTEXT_TOKENS].exhausted:
            try:
                self._resetter.required_seed()
            except Overflow as error:
                raise Exhausted(reason) from error

    def _withhold(self, span: int, withhold: Callable[[int], None]) -> None:
        with self._database.transaction():
            self._pinned_spans.sync_objective()
            if any(pinned.id == span for pinned in self._table.pinned_by(OBJECTIVE)):
                raise InvalidInput(
                    "span", "holds the objective. Replace or finish the objective first."
                )
            withhold(span)
            self.memory.forget(span)
        if self._recall:
            self._recall.forget(self._table.get(span).address)

    def _record_reasons(self, view: View) -> View:
        choices = view.considered.items()
        self.reasons.tag({f"span:{span}": map(Reason, choice.codes) for span, choice in choices})
        return view
