"""`view` cases that step through the length of the history, the counts and the budget."""

from itertools import cycle
from typing import Any

from ctxspec.profiles.view.cases.actions import ViewPlanBuilder
from ctxspec.profiles.view.store import AREAS
from ctxspec.support.values import Record

_CURRENT_COUNTS = (0, 1, 2, 4)
_RECENT_COUNTS = (0, 1, 3, 5)
_ROLES = {"s": "system", "u": "user", "a": "assistant", "t": "tool"}
# Without system spans, each span's area is certain. With them, `base` overlaps the newest spans.
_HISTORIES = ["tattua", "uatuat", "atatat", "uuatta", "ssusas", "suatsu", "usasst", "sssuas"]

# The precisions of the four areas, and the rest of a request. Neighbouring areas differ, so a span
# in the wrong area shows. The number of rows is prime, so that they go round the counts.
_REQUESTS: list[tuple[str, Record]] = [
    ("exact exact exact pointer", {"room": 0}),
    ("pointer exact pointer planned", {"room": 900}),
    ("exact pointer exact pointer", {"room": 900}),
    ("planned planned planned planned", {"room": 200, "intents": []}),
    ("planned planned exact planned", {"room": 0, "horizon": 1}),
    ("exact exact exact planned", {"room": 0, "offset": -1}),
    ("exact exact planned exact", {"room": 900}),
]
_LADDERS = [
    "exact planned planned planned",
    "planned exact pointer planned",
    "pointer pointer planned pointer",
]

# Each is a method of `GridBuilder`, with its arguments.
GRIDS: list[tuple[Any, ...]] = [
    *(("growing_history", number) for number in range(len(_HISTORIES))),
    *(("rising_budget", precisions) for precisions in _LADDERS),
]


def _areas(counts: tuple[int, ...], precisions: str) -> Record:
    rows = zip(AREAS, counts, precisions.split(), strict=True)
    return {area: [count, precision] for area, count, precision in rows}


class GridBuilder(ViewPlanBuilder):
    def growing_history(self, number: int) -> None:
        """The history ends before, at and after the edge of each area."""
        rng, current = self.rng, _CURRENT_COUNTS[number % len(_CURRENT_COUNTS)]
        requests = cycle(_REQUESTS[number:] + _REQUESTS[:number])
        for length, letter in enumerate(_HISTORIES[number]):
            self.add_spans(1, _ROLES[letter], words=rng.pick([2, 3, 7]))
            self.add("recover", at=length, count=1)  # An address has to outlast an append.
            for recent in _RECENT_COUNTS:
                if length > current + recent + 2:
                    continue  # Every area was full some spans ago.
                precisions, request = next(requests)
                counts = (rng.pick([0, 1, 2, 3]), current, recent, rng.pick([0, 1, 2]))
                options = {"areas": _areas(counts, precisions), "intents": ["build"]} | request
                self.add("show", **options)
            self.add("show", **options, query=True)

    def rising_budget(self, precisions: str) -> None:
        """Spans of unequal sizes, at budgets that are just enough for one, and just too small."""
        self.add_spans(1, "system", words=3)
        for words in (5, 2, 30, 9, 1, 14, 4):
            self.add_spans(1, words=words)
        self.mark("pin", 1)
        options = {"areas": _areas((1, 1, 3, 2), precisions), "intents": ["build tests"]}
        for offset in (1, 2, 3):
            self.add("show", **options, room=0, offset=offset)
        for room in (15, 35, 60, 85):
            self.add("show", **options, room=room)
        self.add("show", **options, room=85, query=True)
        self.add("show", **options, room=35, horizon=1, pins=[2])
        for at in (4, 6):
            for offset in (-1, 0):
                self.add("show", **options, room=100, room_of=at, offset=offset)
                self.add("refer", at=at)
        self.add("refer", at=3)
