"""`view` cases in which many spans share a text or a word."""

from typing import Any

from ctxspec.profiles.view.cases.actions import EMPTY_AREAS, ViewPlanBuilder, newest
from ctxspec.profiles.view.store import AREAS
from ctxspec.support.values import Record

# A pointer costs so little that a share of the history pays for all of them. Whatever the unit of
# `measure`, one of these amounts pays for some of a dozen pointers or short texts, but not for all.
_SPARE_COSTS = (1, 5, 25, 125)
_WORD_PAIRS = [("zorbulax", "quenthim"), ("vornigle", "phusdack"), ("wemblort", "drazmuk")]
_BY_RELEVANCE = {"relevance": 1, "recency": 0, "durability": 0}
_RARE, _COMMON = 3, 8  # How many spans have each word at first.

# Each is a method of `CrowdBuilder`, with its arguments.
CROWDS: list[tuple[Any, ...]] = [
    *(("scarce_budget", has_copies) for has_copies in (True, False)),
    ("word_counts", ["seal", "append", "pin"]),
    ("word_counts", ["tombstone", "query", "unpin"]),
]


class CrowdBuilder(ViewPlanBuilder):
    def scarce_budget(self, has_copies: bool) -> None:
        """The budget runs out among pointers or short texts, each of which has to be paid for."""
        for role, count in (("system", 3), ("tool", 12)):
            if has_copies:
                self.add("add", role=role, forms=["{}"] * count, words=2)
            else:
                self.add("add", role=role, count=count, words=2)
            self.span_count += count
        pointers = {area: [4, "pointer"] for area in AREAS}
        # In the last two layouts, a copy of each span is resident before the span is considered.
        layouts = [
            pointers,
            EMPTY_AREAS | {"deep": [500, "pointer"]},
            newest("planned"),
            pointers | {"current": [1, "exact"], "recent": [2, "planned"], "deep": [9, "pointer"]},
            EMPTY_AREAS | {"current": [1, "exact"], "deep": [500, "planned"]},
        ]
        options: Record = {"room": 0, "intents": ["build"]}
        for areas in layouts:
            for spare in _SPARE_COSTS:
                self.add("show", **options, areas=areas, offset=spare)
        self.mark("pin", 3)
        for at, spare in enumerate(_SPARE_COSTS, start=4):
            self.add("show", **options, areas=pointers, offset=spare, pins=[14])
            self.add("refer", at=at)
            self.add("show", **options, areas=newest("planned"), offset=spare)
            self.add("refer", at=at + 4)

    def word_counts(self, changes: list[str]) -> None:
        """Each change swaps which word of the intent is rarer, and so which span may rank first.

        No rule says which span wins. But what was counted or ranked before the change is gone
        after a restart, so the view then differs if it was out of date.
        """
        self.add_spans(6, "user", words=3)
        for change, (rare, common) in zip(changes, _WORD_PAIRS, strict=True):
            first = self.span_count
            self.add_with_word(rare, _RARE)
            self.add_with_word(common, _COMMON)
            most = range(first + _RARE, self.span_count - 1)  # All but one with the common word.
            options: Record = {"intents": [f"{rare} {common}"], "room_of": first}
            if change == "unpin":
                self.mark("pin", most.start, len(most))
            if change == "query":
                self.add("show", **options, room=150, pins=[*most])
            else:
                self.show_best(options)
                if change == "append":
                    self.add_with_word(rare, _COMMON)
                else:
                    self.mark(change, most.start, len(most))
            self.show_best(options)
            self.add_restart()
            self.show_best(options)

    def add_with_word(self, word: str, count: int) -> None:
        forms = [f"{{}} {word} n{number}" for number in range(count)]
        self.add("add", role="tool", forms=forms, words=2)
        self.span_count += count

    def show_best(self, options: Record) -> None:
        """First the count leaves room for one span, and then the budget does."""
        self.add("show", **options, areas=EMPTY_AREAS | {"deep": [1, "planned"]}, room=900)
        self.add("show", **options, areas=newest("planned"), room=150, weights=_BY_RELEVANCE)
