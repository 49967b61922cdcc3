"""Keeps the pins that the history sets itself: the requests, the objective and the project."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ctxspec_reference.objective.store import ObjectiveStore
from ctxspec_reference.store.branches import Branch
from ctxspec_reference.store.pins import Holder, Pins
from ctxspec_reference.store.span import Origin, Role, Span, new_span
from ctxspec_reference.store.span_table import SpanTable
from ctxspec_reference.support.phrases import is_small_talk, may_be_greeting
from ctxspec_reference.support.terms import all_terms

_BRIEF = 3  # terms
_OPENING_REQUESTS = 3
_OPENING_SPANS = 32


class PinnedSpans:
    def __init__(
        self,
        table: SpanTable,
        pins: Pins,
        objective: ObjectiveStore,
        store: Callable[[Span, Iterable[int]], Span],
    ) -> None:
        """`store` stores a span with its sources, and charges its cost."""
        self._table, self._pins, self._objective, self._store = table, pins, objective, store

    def pin_request(self, span: Span, branch: Branch) -> None:
        """The request before stays open if it has no answer, or if this one only says "go on"."""
        where = "id < ? AND role != 'system' AND origin = 'appended'"
        last = next(self._table.newest_first(branch, 0, where, [span.id], page=1), None)
        still_open = []
        if (last and last.role is not Role.ASSISTANT) or _is_brief(span.text):
            holders = (Holder.OPEN_REQUEST, Holder.REQUEST)
            earlier = [found for holder in holders for found in self._pins.held(holder, branch)]
            earlier = [request for request in earlier if not is_small_talk(request.text)]
            # The latest may be brief too, and either a task or a "go on" in an unknown language.
            still_open = earlier[-1:]
            still_open += [request for request in earlier if not _is_brief(request.text)][-1:]
        self._pins.replace(Holder.OPEN_REQUEST, set(still_open), branch)
        self._pins.replace(Holder.REQUEST, [span], branch)
        self._pins.replace(Holder.INTERRUPTED, (), branch)

    def offer_objective(self, span: Span, is_certain: bool) -> None:
        """No list knows every greeting. After what may be one, the next requests are kept too."""
        if not span.text.strip() or (not is_certain and is_small_talk(span.text)):
            return
        if self._objective.offer(span.text):
            self._pins.replace(Holder.OBJECTIVE, [span])
            self._pins.replace(Holder.OPENING, [] if is_certain or len(span.text) > 80 else [span])
        elif self._may_be_the_task(span):
            self._pins.add(Holder.OPENING, span.id)

    def _may_be_the_task(self, request: Span) -> bool:
        """Whether it follows a short, guessed objective on which no work has begun."""
        for objective in self._pins.held(Holder.OPENING)[:1]:
            if request.id - objective.id <= _OPENING_SPANS:
                since = self._table.after(objective.id, request.id - objective.id)
                roles = [span.role for span in since if span.origin is Origin.APPENDED]
                is_early = Role.TOOL not in roles and roles.count(Role.USER) <= _OPENING_REQUESTS
                is_longer = len(request.text) > len(objective.text)
                return is_early and (is_longer or may_be_greeting(objective.text))
        return False

    def sync_objective(self) -> None:
        """Follow a change made through the `ObjectiveStore`, or by withholding the span."""
        pin, pinned = self._objective.pin, self._pins.held(Holder.OBJECTIVE)
        if [span.text for span in pinned] == ([pin.text] if pin else []):
            if not any(span.withheld for span in pinned):
                return
            self._objective.finish()
            pin = None
        for span in pinned:
            for holder in (Holder.OBJECTIVE, Holder.REQUEST, Holder.OPEN_REQUEST):
                self._pins.remove(holder, span.id)
        self._pins.replace(Holder.OPENING, ())
        if pin:
            span = replace(new_span(Role.USER, pin.text), origin=Origin.OBJECTIVE)
            originals = (original.id for original in self._table.with_address(span.address))
            self._pins.add(Holder.OBJECTIVE, self._store(span, originals).id)

    def sync_project(self, text: str) -> None:
        """Replace the project's system span if the project's files have changed."""
        pinned = self._pins.held(Holder.PROJECT)
        if [span.text for span in pinned] != ([text] if text else []):
            for span in pinned:
                self._table.withhold(span.id, "tombstoned")
            spans = [self._store(new_span(Role.SYSTEM, text), ())] if text else []
            self._pins.replace(Holder.PROJECT, spans)


def _is_brief(text: str) -> bool:
    return len(text) < 80 and (len(all_terms(text)) <= _BRIEF or is_small_talk(text))
