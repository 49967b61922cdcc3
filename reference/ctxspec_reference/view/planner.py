"""Plans a view of the stored spans that fits a budget."""

from dataclasses import replace

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.store.span import CostCounter, Span, TextCounter, word_count
from ctxspec_reference.store.span_table import TABLES, SpanTable
from ctxspec_reference.store.traces import Trace
from ctxspec_reference.support.arguments import check_count, check_text, check_type
from ctxspec_reference.support.errors import Overflow
from ctxspec_reference.view.candidates import gather
from ctxspec_reference.view.query import Layout, Query
from ctxspec_reference.view.selection import Selection
from ctxspec_reference.view.view import Choice, Elision, PageFault, PageFaultOutcome, View


class Planner(DatabaseBacked):
    def __init__(self, path: PathOrDatabase, count: TextCounter = word_count) -> None:
        self._costs = CostCounter(count)
        super().__init__(path, TABLES)
        self._table = SpanTable(self._database)

    def plan(self, query: Query, trace: Trace | None = None) -> View:
        """With a trace, the current and recent areas hold only its spans."""
        check_type("query", query, Query)
        layout, budget = query.layout or Layout(), query.resolved_budget
        with self._database.transaction():
            candidates = gather(self._table, query, layout, trace)
            stored = self._table.last_id()
        selection = Selection(self._costs, layout, budget)
        selection.fill(candidates)
        candidates.sort(key=lambda candidate: (candidate.area != "base", candidate.span.sort_key))
        considered = {
            candidate.span.id: selection.choices[candidate.span.id] for candidate in candidates
        }
        return View(query, budget, selection.cost, considered, stored, trace)

    def page_in(self, view: View, reference: int | str) -> PageFault:
        """Plan the view again, with a pin on the span that has this id or address."""
        check_type("view", view, View)
        span = self._find(reference)
        if span is None:
            return PageFault(PageFaultOutcome.QUERY_USER, view)
        if span.withheld:
            return PageFault(PageFaultOutcome.DENY, view)
        query = replace(view.query, pins=(*view.query.pins, span.id))
        try:
            return PageFault(PageFaultOutcome.PAGE_IN, self.plan(query, view._trace))
        except Overflow:
            return PageFault(PageFaultOutcome.CONTINUE_WITH_POINTER, view)

    def elided(self, view: View, after: int = 0, limit: int = 100) -> list[Choice]:
        """Return one page of the spans that the view left out, in order of id.

        To get the next page, pass the last span's id as `after`.
        """
        check_type("view", view, View)
        check_count("after", after)
        check_count("limit", limit)
        spans = self._table.after(after, min(limit + len(view.considered), view.stored))
        choices = (view.considered.get(span.id) or _unconsidered(span) for span in spans)
        elided = [choice for choice in choices if choice.elision and choice.span.id <= view.stored]
        return elided[:limit]

    def _find(self, reference: int | str) -> Span | None:
        if isinstance(reference, str):
            check_text("reference", reference)
            return self._table.by_address(reference)
        check_count("reference", reference)
        return next(iter(self._table.get_many([reference])), None)


def _unconsidered(span: Span) -> Choice:
    if span.withheld:
        return Choice(span, None, Elision(span.withheld), "it is withheld", ())
    return Choice(span, None, Elision.RELEASED, "no area reaches it", ())
