"""Writes spans as a conversation's request, and measures them as such."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from ctxspec_reference.request.contents import Contents
from ctxspec_reference.request.rendering import request_messages
from ctxspec_reference.request.trimming import Trimmed, Trimmer, in_order
from ctxspec_reference.reset.carryover import Room
from ctxspec_reference.store.chat import with_text_added
from ctxspec_reference.store.span import Origin, Role, Span
from ctxspec_reference.support.counting import MessageCounter
from ctxspec_reference.support.errors import Overflow
from ctxspec_reference.support.messages import Message

_SUMMARY_HEADING = "Summary of the earlier conversation:"


class Projection:
    def __init__(self, instructions: str, budget: int, count: MessageCounter) -> None:
        """`instructions` come before those that the history has."""
        self.budget = budget
        self._instructions, self._count = instructions, count

    def messages(self, spans: Sequence[Span]) -> list[Message]:
        """All instructions are one message, and recalled facts are part of their request."""
        texts = [self._instructions, *(span.text for span in spans if span.role is Role.SYSTEM)]
        system = "\n\n".join(filter(None, texts))
        blocks = {span.parent: span.text for span in spans if span.origin is Origin.RECALLED}
        others = [
            _as_sent(span, blocks.get(span.id))
            for span in spans
            if span.role is not Role.SYSTEM and span.origin is not Origin.RECALLED
        ]
        head = [{"role": "system", "content": system}] if system else []
        return head + request_messages(others)

    def with_task(self, contents: Contents, interrupted: Sequence[Span]) -> Contents:
        """A request that a newer one has interrupted is still the task, and stays if it fits."""
        ids = {span.id for span in interrupted}
        if not (task := [span for span in contents.reminders if span.id in ids]):
            return contents
        request = [*task, *contents.request]
        needed = chain(contents.instructions, request, contents.pins, *contents.unseen)
        cost = self._cost(in_order({span.id: span for span in needed}.values()))
        # The last quarter is left for the summary and the objective.
        return replace(contents, request=request) if cost <= self.budget * 3 / 4 else contents

    def trim(self, contents: Contents, start: int | None) -> Trimmed:
        """The objective is shortened if it must be, since nothing has refused it as too large."""
        trimmer = Trimmer(self._cost, self.budget)
        required = [*contents.instructions, *contents.request, *contents.pins]
        objective = contents.objective
        is_small = self._cost([*contents.instructions, *objective]) <= self.budget / 2
        if is_small and not contents.is_objective_dropped:
            with suppress(Overflow):
                return trimmer.trim([*required, *objective], contents.summary, contents, start)
        whole = objective if is_small or not contents.is_objective_dropped else []
        short = [span for share in (1 / 8, 1 / 64) for span in trimmer.shortened(objective, share)]
        return trimmer.trim(required, [*contents.summary, *whole, *short], contents, start)

    def room(self) -> Room:
        base = self._cost([])
        return Room(self.budget - base, lambda spans: self._cost(spans) - base)

    def _cost(self, spans: Sequence[Span]) -> float:
        return self._count(self.messages(spans))


def _as_sent(span: Span, block: str | None) -> Span:
    if span.origin is Origin.SUMMARY:
        return replace(span, role=Role.USER, text=f"{_SUMMARY_HEADING}\n{span.text}")
    return with_text_added(span, block) if block else span
