"""Chooses what a reset carries into the next trace."""

from collections.abc import Collection, Mapping, Sequence

from ctxspec_reference.store.span import CostCounter, Role, Span
from ctxspec_reference.store.traces import Carryover
from ctxspec_reference.support.errors import Overflow


class Seed:
    """The spans that start the next trace.

    The required spans come first. Optional spans may fill half of the room that then remains under
    the cap.
    """

    def __init__(
        self, costs: CostCounter, cap: int | None, required: Mapping[str, Sequence[Span]]
    ) -> None:
        self.cost = 0
        self._costs = costs
        self._cap = cap
        self._spans: dict[int, Span] = {}
        self._contributors: dict[str, None] = {}
        for contributor, spans in required.items():
            for span in spans:
                self._take(contributor, span, None)
        if cap is not None and self.cost >= cap:
            raise Overflow(self.cost + 1, cap)  # A trace needs room for one more token.

    @property
    def half_full(self) -> int | None:
        """The cost at which half of the remaining room is used, or None if there is no cap."""
        return None if self._cap is None else (self._cap + self.cost) // 2

    def add_newest(self, span: Span) -> None:
        """The model has not seen the newest span yet, so it may use all the remaining room."""
        self._take("recent", span, self._cap and self._cap - 1)

    def add(self, contributor: str, spans: Sequence[Span], max_cost: int | None) -> None:
        """Add the spans in order, until one would take the seed's cost past `max_cost`."""
        for span in spans:
            if not self._take(contributor, span, max_cost):
                break

    def has_room(self, span: Span, max_cost: int | None) -> bool:
        return max_cost is None or self.cost + self._costs.of_span(span) <= max_cost

    def not_included(self, spans: Sequence[Span]) -> list[Span]:
        return [span for span in spans if span.id not in self._spans]

    def carryover(self, context: Sequence[Span], summarised: Collection[int]) -> Carryover:
        seed = sorted(
            self._spans.values(), key=lambda span: (span.role is not Role.SYSTEM, span.sort_key)
        )
        omitted = [
            (span, _omission_reason(span, summarised)) for span in self.not_included(context)
        ]
        return Carryover(seed, list(self._contributors), omitted)

    def _take(self, contributor: str, span: Span, max_cost: int | None) -> bool:
        """Add the span unless it is withheld or included. Return False only if it does not fit."""
        if span.withheld or span.id in self._spans:
            return True
        if not self.has_room(span, max_cost):
            return False
        self.cost += self._costs.of_span(span)
        self._spans[span.id] = span
        self._contributors[contributor] = None
        return True


def _omission_reason(span: Span, summarised: Collection[int]) -> str:
    if span.withheld:
        return "withheld"
    if span.id in summarised:
        return "summarized_or_clipped"
    return "tool_result_turn_scoped" if span.role is Role.TOOL else "ephemeral_or_turn_scoped"
