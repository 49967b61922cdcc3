"""The kit's own record of the stored spans, and of the area that each span is in."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice, product

from ctxspec.model.trace import Event
from ctxspec.support.values import Record

AREAS = ("base", "current", "recent", "deep")
_STAYS_OUT = ("continue_with_pointer", "query_user", "deny")

# Maps a span to its area. Spans of the deep area are left out.
Placement = dict[str, str]


@dataclass
class SpanStore:
    spans: dict[str, Record] = field(default_factory=dict)
    pins: frozenset[str] = frozenset()
    withheld: dict[str, frozenset[str]] = field(default_factory=dict)
    """For each withheld span: "sealed", "tombstoned" or both."""
    asked_for: frozenset[str] = frozenset()
    """Every span that `page_in` was called for, whatever the outcome."""
    paged_in: frozenset[str] = frozenset()
    """Those that were paged in. An implementation may keep these resident."""
    version: int = 0
    """Goes up with each change to the store."""
    base_is_pins: bool = False

    def apply(self, event: Event) -> None:
        if event.refused is not None:
            return
        span = event.args.get("span", "")
        match event.op:
            case "append":
                self.spans[span] = event.args
            case "pin":
                self.pins |= {span}
            case "unpin":
                self.pins -= {span}
            case "seal" | "tombstone":
                reason = "sealed" if event.op == "seal" else "tombstoned"
                self.withheld[span] = self.withheld.get(span, frozenset()) | {reason}
            case "page_in":
                self.asked_for |= {span}
                if event.result["outcome"] not in _STAYS_OUT:
                    self.paged_in |= {span}
            case _:
                return
        self.version += 1

    def copy(self) -> "SpanStore":
        return replace(self, spans=dict(self.spans), withheld=dict(self.withheld))

    def texts(self, spans: Collection[str]) -> list[str]:
        return [self.spans[span]["text"] for span in spans]

    def placements(self, layout: Record, pins: Collection[str]) -> list[Placement]:
        """The placements from which the driver works out a budget.

        The implementation decides whether withheld, pinned and base spans take up places among
        the newest spans, so each combination gives a placement.
        """
        placements: list[Placement] = []
        choices = product([self.withheld, ()], [pins, ()], [False, True])
        for skipped_withheld, skipped_pins, base_takes_places in choices:
            skipped = {*skipped_withheld, *skipped_pins}
            candidates = [span for span in self.spans if span not in skipped]
            placement = self._place(candidates, candidates, layout, base_takes_places)
            if placement not in placements:
                placements.append(placement)
        return placements

    def allowed_placements(self, layout: Record, pins: Collection[str]) -> list[Placement]:
        """Every placement that the spec allows, which are more than `placements` has.

        Sealed and tombstoned spans may be treated differently, and so may stored pins, a query's
        pins and paged-in spans. The base area may skip other spans than the newer areas do.
        """
        tombstoned = {span for span, reasons in self.withheld.items() if "tombstoned" in reasons}
        withheld = [set(self.withheld), set(), tombstoned]
        pinned = [set(pins), set(), set(self.pins)]
        pinned += [{*pins, *self.paged_in}, {*pins, *self.asked_for}]
        skips = dict.fromkeys(frozenset(some | more) for some, more in product(withheld, pinned))
        lists = [[span for span in self.spans if span not in skip] for skip in skips]
        bases = dict.fromkeys(tuple(self._base(spans, layout)) for spans in lists)
        placements: list[Placement] = []
        for spans, base, base_takes_places in product(lists, bases, [False, True]):
            if (placement := self._place(spans, base, layout, base_takes_places)) not in placements:
                placements.append(placement)
        return placements

    def required_spans(
        self, layout: Record, pins: Collection[str], placement: Placement
    ) -> set[str]:
        """The spans that have to be resident: the pins, and those in exact areas."""
        exact = (span for span, area in placement.items() if layout[area]["precision"] == "exact")
        return {*pins, *exact} - self.withheld.keys()

    def _base(self, spans: Iterable[str], layout: Record) -> Placement:
        system = (span for span in spans if self.spans[span]["role"] == "system")
        base_count = 0 if self.base_is_pins else layout["base"]["count"]  # Pins have own rules.
        return dict.fromkeys(islice(system, base_count), "base")

    def _place(
        self, spans: list[str], for_base: Iterable[str], layout: Record, base_takes_places: bool
    ) -> Placement:
        base = self._base(for_base, layout)
        newest_first = (span for span in reversed(spans) if base_takes_places or span not in base)
        # Both areas draw from one iterator, so `recent` starts where `current` stopped.
        newest = {
            span: area
            for area in ("current", "recent")
            for span in islice(newest_first, layout[area]["count"])
        }
        return {span: area for span, area in (newest | base).items() if span not in self.withheld}
