"""Fits the contents of a request into its budget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeAlias

from ctxspec_reference.request.contents import Contents, Exchange
from ctxspec_reference.request.excerpts import excerpts, longest, placeholder
from ctxspec_reference.store.span import Origin, Role, Span
from ctxspec_reference.support.arguments import MAX_INTEGER
from ctxspec_reference.support.errors import Overflow

SpansCost: TypeAlias = Callable[[Sequence[Span]], float]
_Kept: TypeAlias = dict[int, Span]

# Once the context outgrows the budget, it is cut back to this share of its room. The next requests
# can then extend this one, so that the provider's prompt cache still serves them.
REFILL = 0.75
_LATEST = 8  # exchanges
_FEW = 128  # exchanges
_SHORT_EXCERPT = 40  # characters at each end


@dataclass(frozen=True)
class Trimmed:
    spans: list[Span]
    """In the order of the conversation. Some may be excerpts, which have the original's id."""
    cost: float
    start: int | None
    """None if the whole context is there. Otherwise the id of its oldest exchange that is, or 0."""

    def plus(self, spans: Iterable[Span], cost: float) -> "Trimmed":
        return Trimmed(in_order([*self.spans, *spans]), self.cost + cost, self.start)


class Trimmer:
    def __init__(self, cost: SpansCost, budget: int) -> None:
        """`cost` is always given a whole request, so it need not be additive."""
        self._cost, self._budget = cost, budget
        self._base = cost([])

    def trim(
        self,
        required: Sequence[Span],
        preferred: Sequence[Span],
        contents: Contents,
        start: int | None,
    ) -> Trimmed:
        """Raise `Overflow` if the required spans and a mark for what is unseen do not fit.

        Then come the preferred spans, the reminders, and the rest of the context from its end.
        If it still fits, the request begins at `start`, as the last one did.
        """
        kept = {span.id: span for span in required}
        if (needed := self._cost_of(kept)) > self._budget:
            raise Overflow(needed, self._budget)
        newest = contents.unseen or list(islice(contents.earlier, 1))
        unseen = list(chain(*newest))
        latest = list(chain(*islice(contents.earlier, _LATEST))) if contents.reminders else []
        kept = self._with_each(kept, preferred, unseen, [])
        kept = self._with_each(kept, contents.reminders, unseen, latest)
        kept = self._with_unseen(kept, newest)
        kept, start = self._with_earlier(kept, contents.earlier, start)
        if start is None:
            kept = self._with_earlier(kept, contents.left_over, None)[0]
        return Trimmed(_in_order(kept), self._cost_of(kept), start)

    def shortened(self, spans: Sequence[Span], share: float) -> list[Span]:
        """Return the longest excerpts that alone cost at most this share of the budget."""
        limit = self._base + share * (self._budget - self._base)
        if self._cost(spans) <= limit:
            return list(spans)
        return self._longest_excerpts(spans, lambda short: self._cost(short) <= limit)

    def _with_each(
        self, kept: _Kept, spans: Sequence[Span], unseen: list[Span], latest: list[Span]
    ) -> _Kept:
        """Add each span that leaves room for `unseen` and `latest`, or else half of the room."""
        ids = {span.id for span in unseen}
        # An unseen span gets its excerpt later, when the room for it is known.
        if not (spans := [span for span in spans if not (span.is_excerpt and span.id in ids)]):
            return kept
        needed = self._cost_of(kept)
        room = self._budget - needed
        marks = self._cost_of(_with(kept, excerpts(unseen, 0))) - needed
        limit = self._budget - (marks if room / 2 < marks <= room else room / 2)
        for span in spans:
            if span.id not in kept:
                wider = _with(kept, [span])
                has_room = self._cost_of(wider) <= limit
                if has_room or self._cost_of(_with(wider, [*unseen, *latest])) <= self._budget:
                    kept = wider
        return kept

    def _with_unseen(self, kept: _Kept, unseen: list[Exchange]) -> _Kept:
        def fits(spans: Iterable[Span]) -> bool:
            return self._cost_of(_with(kept, spans)) <= self._budget

        if fits(spans := list(chain(*unseen))):
            return _with(kept, spans)
        if len(unseen) == 1 and fits(halved := self.shortened(spans, 1 / 2)):
            return _with(kept, halved)  # Later requests will show the same excerpts.
        if fits(excerpts(spans, 0)):
            return _with(kept, self._longest_excerpts(spans, fits))
        return self._with_newest(kept, spans)

    def _with_newest(self, kept: _Kept, unseen: list[Span]) -> _Kept:
        """Not even a mark for each fits. So show the newest, and one mark for all the others."""
        spans = [
            span
            for span in sorted(unseen, key=lambda span: -span.id)
            if span.id not in kept
            and span.role is not Role.ASSISTANT
            and span.origin is Origin.APPENDED
        ]

        def newest(count: int) -> _Kept:
            mark = [placeholder(spans[count], len(spans) - count)] if spans[count:] else []
            return _with(kept, [*excerpts(spans[:count], _SHORT_EXCERPT), *mark])

        if (needed := self._cost_of(newest(0))) > self._budget:
            raise Overflow(needed, self._budget)
        return newest(
            largest_fitting(len(spans), lambda count: self._cost_of(newest(count)) <= self._budget)
        )

    def _with_earlier(
        self, kept: _Kept, earlier: Iterable[Exchange], start: int | None
    ) -> tuple[_Kept, int | None]:
        # A short context usually fits whole, and one count shows that.
        if len(few := list(islice(earlier, _FEW + 1))) <= _FEW:
            whole = _with(kept, chain(*few))
            if not few or self._cost_of(whole) <= self._budget:
                return whole, None
        # One huge exchange must not hide all that came before it.
        source = (self.shortened(exchange, 1 / 2) or exchange for exchange in earlier)
        read: list[Exchange] = []

        def newest(count: int) -> _Kept:
            return _with(kept, chain(*read[:count]))

        def fits(count: int, limit: float = self._budget) -> bool:
            read.extend(islice(source, max(0, count - len(read))))
            return count <= len(read) and self._cost_of(newest(count)) <= limit

        count = largest_fitting(MAX_INTEGER, fits)
        if count == len(read):
            whole = _with(kept, chain(*earlier))
            return (whole if self._cost_of(whole) <= self._budget else newest(count)), None
        if start in (starts := [exchange[0].id for exchange in read[:count]]):
            return newest(starts.index(start) + 1), start
        limit = REFILL * self._budget + (1 - REFILL) * self._cost_of(kept)
        count = max(min(count, 1), largest_fitting(count, lambda fewer: fits(fewer, limit)))
        return newest(count), starts[count - 1] if count else 0

    def _longest_excerpts(
        self, spans: Sequence[Span], fits: Callable[[list[Span]], bool]
    ) -> list[Span]:
        length = largest_fitting(longest(spans), lambda length: fits(excerpts(spans, length)))
        return excerpts(spans, length)

    def _cost_of(self, kept: _Kept) -> float:
        return self._cost(_in_order(kept))


def largest_fitting(limit: int, fits: Callable[[int], bool]) -> int:
    """Return the largest number up to `limit` for which `fits` is true. 0 is assumed to fit.

    The search doubles and then bisects, so the counter never gets much more text than fits.
    """
    fitting, too_many = 0, 1
    while too_many <= limit and fits(too_many):
        fitting, too_many = too_many, too_many * 2
    too_many = min(too_many, limit + 1)
    while too_many - fitting > 1:
        middle = (fitting + too_many) // 2
        fitting, too_many = (middle, too_many) if fits(middle) else (fitting, middle)
    return fitting


def _with(kept: _Kept, spans: Iterable[Span]) -> _Kept:
    """A span that is already kept stays as it is."""
    return {span.id: span for span in spans} | kept


def _in_order(kept: _Kept) -> list[Span]:
    return in_order(kept.values())


def in_order(spans: Iterable[Span]) -> list[Span]:
    """The instructions come first."""
    return sorted(
        spans, key=lambda span: (span.role is not Role.SYSTEM, span.follows or span.id, span.id)
    )
