"""One conversation on one SQLite file: a thin front that joins the parts."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from typing import Any, TypeVar

from ctxspec_reference.assumptions import AssumptionStore, Thresholds
from ctxspec_reference.budget import Account, Axis, Ledger, Limits
from ctxspec_reference.cache import CacheBeliefs, cache_key
from ctxspec_reference.checking import check_count, check_type
from ctxspec_reference.clock import Clock, wall_clock
from ctxspec_reference.conversation.front import Conversation
from ctxspec_reference.conversation.summarising import TextSummariser
from ctxspec_reference.database import Location, Stored
from ctxspec_reference.errors import Exhausted, InvalidInput, Overflow, StorageError
from ctxspec_reference.evidence import Evidence
from ctxspec_reference.memory import Label, MemoryStore, classify
from ctxspec_reference.objective import ObjectiveStore
from ctxspec_reference.phrases import is_small_talk
from ctxspec_reference.planner import Planner
from ctxspec_reference.project import Project, SessionConversation, charged
from ctxspec_reference.query import Query
from ctxspec_reference.reasons import Reason, ReasonStore
from ctxspec_reference.recall.store import MAX_FACT, Recall
from ctxspec_reference.resetting import MODEL_AXES, Resetter, Summariser
from ctxspec_reference.span import (
    Costs,
    Durability,
    Role,
    Span,
    TextCounter,
    ToolCall,
    new_span,
    word_count,
)
from ctxspec_reference.span_table import OBJECTIVE, REQUEST, SpanTable
from ctxspec_reference.spans import SpanStore
from ctxspec_reference.standing import Standing
from ctxspec_reference.view import Choice, PageFault, View
from ctxspec_reference.window import message_counter
from ctxspec_reference.workspace.store import Workspace

T = TypeVar("T")

_COUNTED_TEXTS = 1024  # each request counts the same ones again


class Session(Stored):
    def __init__(
        self,
        path: Location,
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
        self._costs = Costs(count)
        for field, value in {
            "summarise": summarise,
            "on_warning": on_warning,
            "clock": clock,
        }.items():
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
            self._standing = Standing(
                database, self._costs, self.budget, self.objective, self._project
            )
            evict = self._project.evidence.evict if self._project else lambda: None
            self._resetter = Resetter(
                database, self._costs, self.budget, self.memory, summarise, evict
            )
            self.meter = self._resetter.meter

    @property
    def workspace(self) -> Workspace:
        return self._in_project().workspace

    @property
    def evidence(self) -> Evidence:
        return self._in_project().evidence

    def conversation(self, budget: int, summarise: TextSummariser | None = None) -> Conversation:
        """For an agent that keeps its messages as they are, in place of `append` and `turn`."""
        conversation = SessionConversation(
            self._database,
            budget,
            count=message_counter(lru_cache(_COUNTED_TEXTS)(self._costs.of_text)),
            summarise=summarise and charged(summarise, self.budget, self._costs),
            recall=self._recall,
            on_forget=self._resetter.void_readings,
        )
        conversation.ledger, conversation.standing = self.budget, self._standing.instructions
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
        """Store a span, debit its tokens, and reset if that exhausts the context.

        `request` says whether a user's text asks for something. The first that does becomes the
        objective, and the latest stays resident. By default only small talk is no objective.
        """
        span = new_span(role, text, call=call)
        label = Label() if label is None else label
        check_type("label", label, Label)
        span = replace(span, durability=classify(role, text, label)[0])
        is_request = span.role is Role.USER and request is not False
        recalled = self._recall.block(text) if self._recall and is_request else ""
        with self._database.transaction():
            self._standing.follow_objective()
            span = self._standing.store(span)
            if recalled:
                self._standing.store(new_span(Role.USER, recalled))
            if is_request:
                self.memory.end_turn()
                self._table.hold_only(REQUEST, span.id)
                if (request or not is_small_talk(text)) and self.objective.offer(text):
                    self._table.hold_only(OBJECTIVE, span.id)
            if span.role is Role.USER or label != Label():
                self.memory.observe(span.id, role, text, label)
            if is_request or span.role is Role.SYSTEM:
                self._resetter.least_seed()
            is_full = self.budget.status()[Axis.CONTEXT_TOKENS].exhausted
        if self._recall and span.durability is Durability.DURABLE and len(text) <= MAX_FACT:
            self._recall.remember(span.address, text)
        try:
            if is_full:
                self._reset_if_due()
        except StorageError as error:  # the span is stored, and the next turn tries again
            logging.getLogger("ctxspec_reference").error("the reset failed: %s", error)
        return span

    def turn(self, query: Query | None = None) -> View:
        """Debit one call of the model and plan its view, or raise what stops the work."""
        self._reset_if_due()
        with self._database.transaction():
            self.objective.require_decided()
            self.budget.require(MODEL_AXES)
            self._require_room()
            view = self.plan(query)
            self.budget.spend(Axis.TURNS, 1)
        return view

    def plan(self, query: Query | None = None) -> View:
        """The view that a turn would get. By default its intent is the latest request."""
        query = Query() if query is None else query
        check_type("query", query, Query)
        with self._database.transaction():
            self._standing.follow_objective()
            self._standing.follow_project()
            if query.budget is None:
                query = replace(query, budget=self.budget.status()[Axis.CONTEXT_TOKENS].limit)
            if not query.intents:
                requests = [it.text for it in self._table.held_by(REQUEST) if not it.withheld]
                query = replace(query, intents=requests)
            return self._tagged(self._planner.plan(query, self._resetter.log.present()))

    def page_in(self, view: View, reference: int | str) -> PageFault:
        """Bring the span with that id or address into the view, or say why not."""
        with self._database.transaction():
            fault = self._planner.page_in(view, reference)
            self._tagged(fault.view)
        return fault

    def elided(self, view: View, after: int = 0, limit: int = 100) -> list[Choice]:
        return self._planner.elided(view, after, limit)

    def fetch(self, address: str) -> str | None:
        return self._spans.fetch(address)

    def pin(self, span: int) -> None:
        with self._database.transaction():
            self._spans.pin(span)
            self._resetter.least_seed()

    def unpin(self, span: int) -> None:
        self._spans.unpin(span)

    def seal(self, span: int) -> None:
        self._withhold(span, self._spans.seal)

    def tombstone(self, span: int) -> None:
        self._withhold(span, self._spans.tombstone)

    def ask(self) -> None:
        """Debit one question to the user, or raise `Exhausted`."""
        with self._database.transaction():
            self.budget.require([Axis.QUERIES])
            self.budget.spend(Axis.QUERIES, 1)

    def effect(self, perform: Callable[[], T], thresholds: Thresholds | None = None) -> T:
        """Call it only if every assumption can be used and the objective is settled."""
        self.objective.require_decided()
        self.assumptions.require_safe(thresholds)
        return perform()

    def cache_key(self, model: str, tools: Iterable[object] = ()) -> str:
        return cache_key(model, self._standing.instructions(), tools)

    @property
    def trace(self) -> str:
        return self._resetter.log.present().id

    def context(self) -> list[Span]:
        """The spans of the present trace: its seed, then what was appended."""
        return self._resetter.context()

    def reset(self) -> None:
        """Begin a new trace with the instructions, the objective, the pins and the memories."""
        self._standing.follow_objective()
        self._resetter.reset(None, self.trace)

    def transactions(self, start: int = 0) -> list[dict[str, Any]]:
        """The record of each reset, without the first `start` of them."""
        check_count("start", start)
        return self._resetter.log.records(start)

    def _in_project(self) -> Project:
        if self._project is None:
            raise InvalidInput("root", "the session was opened without one")
        return self._project

    def _reset_if_due(self) -> None:
        with self._database.transaction():
            self._standing.follow_objective()
            reason = self.budget.status()[Axis.CONTEXT_TOKENS].exhausted
            trace = self.trace
        if reason:
            with suppress(Overflow):  # no reset can help, so the axis stays exhausted
                self._resetter.reset(reason, trace)

    def _require_room(self) -> None:
        """An exhausted context stops the work only if it is full of what every reset carries."""
        if reason := self.budget.status()[Axis.CONTEXT_TOKENS].exhausted:
            try:
                self._resetter.least_seed()
            except Overflow as error:
                raise Exhausted(reason) from error

    def _withhold(self, span: int, withhold: Callable[[int], None]) -> None:
        with self._database.transaction():
            self._standing.follow_objective()
            if any(it.id == span for it in self._table.held_by(OBJECTIVE)):
                raise InvalidInput("span", "it holds the objective. Replace or finish that first")
            withhold(span)
            self.memory.forget(span)
        if self._recall:
            self._recall.forget(self._table.get(span).address)

    def _tagged(self, view: View) -> View:
        choices = view.considered.items()
        self.reasons.tag({f"span:{span}": map(Reason, it.codes) for span, it in choices})
        return view
