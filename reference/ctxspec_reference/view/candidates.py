"""Finds and scores the spans that a plan considers. Their number does not grow with the store."""

import math
from collections import defaultdict
from dataclasses import dataclass

from ctxspec_reference.store.span import Durability, Span
from ctxspec_reference.store.span_table import USER, SpanTable
from ctxspec_reference.store.traces import Trace
from ctxspec_reference.support.arguments import MAX_INTEGER
from ctxspec_reference.support.terms import terms_of
from ctxspec_reference.view.query import Layout, Query

MAX_TERMS = 32
HALF_SCORE_AGE = 32  # spans

_DURABILITY_SCORES = {durability: rank / 3 for rank, durability in enumerate(Durability)}


@dataclass(frozen=True, slots=True)
class Candidate:
    span: Span
    area: str
    holder: str | None
    """Who pinned the span, or None if it is not pinned."""
    relevance: float
    score: float


def gather(table: SpanTable, query: Query, layout: Layout, trace: Trace | None) -> list[Candidate]:
    """Return the candidates, highest score first."""
    holders = {span_id: holder for holder, span_id in table.pins()}
    holders |= {table.get(pin, f"pins[{index}]").id: USER for index, pin in enumerate(query.pins)}
    base = table.instructions(layout.base.count)
    areas = {span.id: "base" for span in base}
    near_count = layout.current.count + layout.recent.count
    limit = min(near_count + layout.deep.count + len(base) + len(holders), MAX_INTEGER)
    timeline = [span for span in _timeline(table, trace, limit) if span.id not in areas]
    for position, span in enumerate(timeline[:near_count]):
        areas[span.id] = "current" if position < layout.current.count else "recent"
    relevance = _relevance(table, query, limit)
    spans = {span.id: span for span in (*base, *timeline, *table.lasting(limit))}
    matches = sorted(
        relevance.keys() - spans.keys(), key=lambda span_id: (relevance[span_id], span_id)
    )
    wanted = {*matches[::-1][:limit], *holders} - spans.keys()
    spans |= {span.id: span for span in table.get_many(wanted)}
    newest, weights = table.last_id(), query.weights

    def candidate(span: Span) -> Candidate:
        match = relevance.get(span.id, 0.0)
        score = (
            weights.relevance * match
            + weights.recency / (1 + (newest - span.id) / HALF_SCORE_AGE)
            + weights.durability * _DURABILITY_SCORES[span.durability]
        )
        return Candidate(span, areas.get(span.id, "deep"), holders.get(span.id), match, score)

    return sorted(
        map(candidate, spans.values()), key=lambda scored: (-scored.score, -scored.span.id)
    )


def _timeline(table: SpanTable, trace: Trace | None, limit: int) -> list[Span]:
    """Return the spans of the current trace, newest first."""
    spans = table.latest(limit, trace.first_span if trace else 0)
    if trace and len(spans) < limit:
        seed = (span for span in table.get_many(trace.seed) if not span.withheld)
        spans += sorted(seed, key=lambda span: span.sort_key, reverse=True)
    return spans[:limit]


def _relevance(table: SpanTable, query: Query, limit: int) -> dict[int, float]:
    """Map span ids to the fraction of the intents' terms that they have. Rare terms weigh more."""
    terms = terms_of(" ".join(query.intents))
    # If there are too many terms, keep the longest, which are probably the rarest.
    terms = sorted(terms, key=len, reverse=True)[:MAX_TERMS]
    found = {term: ids for term in terms if (ids := table.matching([term], limit))}
    total = math.fsum(1 / len(ids) for ids in found.values())
    relevance = defaultdict[int, float](float)
    for ids in found.values():
        for span_id in ids:
            relevance[span_id] += 1 / len(ids) / total
    return dict(relevance)
