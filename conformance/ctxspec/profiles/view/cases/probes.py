"""`view` cases that each go through the forms of one kind of fault."""

from collections.abc import Sequence
from typing import Any

from ctxspec.profiles.shared.generating.awkward import all_near
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern
from ctxspec.profiles.view.cases.actions import EMPTY_AREAS, ViewPlanBuilder, newest
from ctxspec.profiles.view.store import AREAS
from ctxspec.support.values import Record

_WITHHOLDINGS = ("seal", "tombstone")
# Some cost nothing, and some are false or a number to a careless store.
_SHORT_TEXTS = [" ", "\n", "0", "007", "7", "1e3", "null", "x", "[]"]
# Pairs that a file name, a number or a shortened key cannot tell apart, or cannot hold.
_ODD_IDS = [".", "..", "a/", "a", "1.1", "1.10", "007", "7", " ", "\n", "a\0b", "a\0c", "-1", "a#1"]
_ODD_IDS += [f"{'path/' * 110}{middle}{'/path' * 110}" for middle in "ab"]

# Each is a method of `ProbeBuilder`, with its arguments.
PROBES: list[tuple[Any, ...]] = [
    *(("pin_pattern", name) for name in ("undo", "idle_restarts", "use_again")),
    ("unpinning",),
    *((probe, call) for probe in ("withholding", "copies") for call in _WITHHOLDINGS),
    *(("ask_again", is_query) for is_query in (False, True)),
    ("one_argument_differs",),
    ("refused_query",),
    ("ties_across_restart",),
    *(("near_ids", call) for call in ("pin", *_WITHHOLDINGS)),
    *(("one_span", *kind) for kind in (("user", "seal"), ("system", "tombstone"))),
    ("odd_ids",),
    ("extreme_arguments",),
    ("short_texts",),
    ("many_copies",),
    ("near_texts",),
    ("long_texts",),
    ("page_sizes",),
    ("page_ins",),
    ("many_pins",),
    ("wide_areas",),
    ("many_spans",),
]


class ProbeBuilder(ViewPlanBuilder):
    def pin_pattern(self, name: str) -> None:
        ids: list[str] = []

        def mark(call: str, span: str) -> None:
            if span not in ids:
                ids.append(span)
                self.add_named([span])
            self.mark(call, ids.index(span))

        entries = Entries(
            put=lambda span: mark("pin", span),
            look=lambda _: self.show_pins(),
            remove=lambda span: mark("unpin", span),
            restart=self.add_restart,
        )
        add_pattern(self.rng, entries, name, "s")

    def unpinning(self) -> None:
        """The last pin goes too, because an empty list may not get saved."""
        self.add_spans(3, words=4)
        self.mark("pin", 0, 2)
        for at in (0, 1):
            self.add_restart()
            self.mark("unpin", at)
            self.mark("unpin", 2)
            for times in (0, 1, 2):
                self.restarts(times)
                self.show_pins()
        self.add_spans(2, words=4)
        self.add("show", areas=newest("exact", 2), room=0)

    def withholding(self, call: str) -> None:
        """Of a span that was paged in, a pinned one, a system span and the newest. None returns."""
        self.add_spans(2, "system", words=6)
        self.add_spans(5, "tool", words=6)
        self.elide_all()
        self.add("recover", at=0, count=7)
        self.add("show", areas=EMPTY_AREAS, room=300)
        self.add("refer", at=2)
        self.mark("pin", 3)
        self.add_restart()
        self.add("recover", at=0, count=7)
        for at in (2, 3, 0, 6):
            self.mark(call, at)
        self.mark("pin", 0)
        self.mark("unpin", 0)
        for times in (0, 1, 2):
            self.restarts(times)
            self.add("recover", at=0, count=7)
            self.add("show", room=300, intents=["build"])
            self.add("refer", at=2 + times % 2)
            self.add("recover", at=2, count=2)
        self.add("recover", at=0, count=2, unknown=True)
        self.add("show", room=300, pins=[6])
        self.add("show", areas={area: [3, "pointer"] for area in AREAS}, room=300)

    def copies(self, call: str) -> None:
        """Spans with one text are still pinned and withheld one by one."""
        self.add_spans(1, "user", words=8)
        self.add("copy", at=0)
        self.elide_all()
        self.add("recover", at=0, count=2)
        self.mark("pin", 0, 2)
        self.mark("unpin", 1)
        self.show_pins()
        self.mark(call, 1)
        self.show_pins()
        self.mark(self.rng.pick(_WITHHOLDINGS), 0)
        self.add("recover", at=0, count=2)
        self.add("copy", at=0)
        self.span_count += 2
        for times in (0, 1):
            self.restarts(times)
            self.add("show", areas=newest("exact"), room=300)
            self.elide_all()

    def ask_again(self, is_query: bool) -> None:
        """The arguments stay the same, and the store changes."""
        self.add_spans(6, words=4)
        self.add("show", room=400)
        options = {"areas": newest("exact", 2), "same_budget": True, "query": is_query, "room": 0}
        for call, at in [("pin", 0), ("unpin", 0), ("seal", 5), ("tombstone", 4), ("add", 0)]:
            self.add("show", **options)
            self.add_spans(1, words=4) if call == "add" else self.mark(call, at)
        self.add("show", **options)
        self.mark("pin", 1)
        self.add("show", **options)
        self.mark("unpin", 1)  # There are as many pins as before.
        self.mark("pin", 2)
        self.add("show", **options)

    def one_argument_differs(self) -> None:
        """A view that is cached under too few arguments is then returned for the wrong ones."""
        self.add_spans(8, words=4)
        usual = {"areas": newest("exact", 3), "room": 300}
        others: Sequence[Record] = [
            {"areas": newest("exact", 5)},
            {"areas": newest("exact", 1)},
            {"areas": newest("pointer", 3)},
            {"pins": [0]},
            {"pins": [1]},
            {"horizon": 3},
            {"horizon": 4},
        ]
        self.add("show", **usual, query=True)
        for other in others:
            self.add("show", **usual | other, same_budget=True)
        self.add("show", **usual, query=True)
        self.add("show", **usual | {"room": 0})

    def refused_query(self) -> None:
        """A query's overrides also end with the query when it is refused."""
        self.add_spans(8, "user", words=4)
        options = {"areas": EMPTY_AREAS | {"deep": [2, "planned"]}, "room": 60}
        self.mark("pin", 3)
        self.add("show", **options)
        weights = {"relevance": 1, "recency": 0, "durability": 0}
        self.add("show", pins=[0, 1], weights=weights, room=0, offset=-1)
        self.add("show", **options)
        self.add("show", pins=[3], room=60)  # The span's own pin has to outlast this one.
        self.add_restart()
        self.add("show", **options)

    def near_ids(self, call: str) -> None:
        ids = all_near("s")
        self.add_named(ids if call != "tombstone" else ids[::-1])
        for at in range(self.rng.below(2), len(ids), 2):
            self.mark(call, at)
        self.show_pins()
        self.add_restart()
        if call == "pin":
            self.mark("pin", 0, len(ids))
            for at in range(0, len(ids), 2):
                self.mark("unpin", at)
            self.show_pins()
        else:
            self.add("show", areas=newest("exact"), room=0)

    def odd_ids(self) -> None:
        """Each call that takes an id gets one of each pair, and has to leave the other alone."""
        self.add_named(_ODD_IDS)
        first, second = range(0, len(_ODD_IDS), 2), range(1, len(_ODD_IDS), 2)
        self.elide_all()
        self.add("show", areas=EMPTY_AREAS, room=300, pins=[*first], intents=["build"])
        for at in second:
            self.add("refer", at=at)
        for at in first:
            self.mark("pin", at)
        self.add_restart()
        self.add("recover", at=0, count=len(_ODD_IDS))
        self.show_pins()
        for at in second:
            self.mark(self.rng.pick(_WITHHOLDINGS), at)
        self.add_restart()
        self.show_pins()

    def one_span(self, role: str, withholding: str) -> None:
        """From an empty store to one span, and back to a store with nothing to show."""
        for is_withheld in (False, True):
            self.add("show")
            self.add("show", room=0, horizon=2, intents=["build"])
            self.add_restart()
            self.add("show", room=0, offset=50, query=True)
            self.add("add", role=role, words=6)
            self.span_count += 1
            for area in AREAS[:3]:
                areas = EMPTY_AREAS | {area: [1 + is_withheld, "planned"]}
                self.add("show", areas=areas, room=200, query=is_withheld)
            self.mark("pin", at := self.span_count - 1)
            for offset in (0, -1):
                self.add("show", room=0, offset=offset, pins=[at, at], intents=["build"])
            self.mark(withholding, at)

    def extreme_arguments(self) -> None:
        """A default budget needs an upper limit, and the caller's budget has none."""
        self.add_spans(4, "user", words=6)
        wide = EMPTY_AREAS | {"recent": [10**8, "planned"], "deep": [10**9, "planned"]}
        ties = dict.fromkeys(("relevance", "recency", "durability"), 0)
        others: Sequence[Record] = [
            {"areas": wide},
            {"areas": wide, "query": True, "intents": ["build"]},
            {"horizon": 10**9, "intents": ["build"]},
            {"room": 0, "offset": 3 * 10**9, "horizon": 1},
            {"room": 0, "offset": -(10**6), "areas": newest("planned"), "horizon": 10**9},
            {"room": 50, "weights": ties, "intents": ["build", "build"]},
            {"room": 50, "weights": dict.fromkeys(ties, 1e9), "intents": [""]},
        ]
        for options in others:
            self.add("show", **options)
            self.add("refer", at=0)

    def short_texts(self) -> None:
        for number, text in enumerate(_SHORT_TEXTS):
            self.add("append", span=str(number), role="tool", text=text, durability="turn")
        self.span_count += len(_SHORT_TEXTS)
        self.elide_all()
        self.add_restart()
        self.add("recover", at=0, count=len(_SHORT_TEXTS))
        for precision in ("exact", "planned", "pointer"):
            self.add("show", areas=newest(precision), room=900, intents=["x"])
        self.add("refer", at=1)
        self.mark("pin", 0)
        self.show_pins()

    def many_copies(self) -> None:
        """One text on both sides of every page's edge, and then a whole page of withheld spans."""
        self.add_spans(2, "user", words=4)
        self.add("add", forms=["{}"] * 103, words=3)
        self.span_count += 103
        self.elide_all()
        self.add("elided", cursor=None)  # A listing that is given up must not affect the next.
        self.add("relist")
        self.add("show", areas=newest("planned"), room=200)
        self.mark(self.rng.pick(_WITHHOLDINGS), 2, 103)
        self.add("show", areas=newest("planned"), room=200)
        self.add("relist")
        self.add("recover", at=0, count=3)

    def near_texts(self) -> None:
        """None is a duplicate of another, and each has an address of its own."""
        forms = all_near("{}", without=["numbers", "reserved"])
        self.add("add", forms=forms, words=3)
        self.span_count += len(forms)
        self.elide_all()
        self.add_restart()
        self.add("recover", at=0, count=len(forms))
        for precision in ("planned", "exact"):
            self.add("show", areas=newest(precision), room=300)

    def long_texts(self) -> None:
        """Fetch long spans that differ only at the end or in the middle. One is then withheld."""
        self.add("add", forms=["{}", "{} ", "{}\r\n", "{}\0"], words=900, style="awkward")
        self.add("add", role="tool", words=12_000, style="mixed")
        self.add("add", forms=["{} ab {}", "{} ba {}"], words=900)
        self.span_count += 7
        self.elide_all()
        self.add("recover", at=0, count=7)
        self.add("show", areas=EMPTY_AREAS, room=300)
        self.add("refer", at=4)
        for precision in ("exact", "planned"):  # It may cost more than a default budget.
            self.add("show", areas=newest(precision, 3), intents=["build"])
            self.add("refer", at=4)
        self.mark(self.rng.pick(_WITHHOLDINGS), 4)
        self.add("recover", at=0, count=7)

    def page_sizes(self) -> None:
        """For each usual page size, elide exactly that many spans, and then one more."""
        for size in (8, 10, 16, 20, 25, 32, 50, 64, 100):
            for count in (size - self.span_count, 1):
                self.add_spans(count, words=2)
                self.elide_all()

    def page_ins(self) -> None:
        """More of them than there is room for, and each span a second time."""
        self.add_spans(12, "user", words=5)
        self.mark("pin", 0)
        areas = EMPTY_AREAS | {"current": [1, "exact"], "recent": [3, "pointer"]}
        for _ in range(2):
            self.add("show", areas=areas, room=40, pins=[1])
            for at in (2, 3, 4, 5, 9, 10, 2):
                self.add("refer", at=at)
        self.add("show", areas=areas, room=0)

    def many_pins(self) -> None:
        self.add_spans(270, words=2)
        self.add("show", areas=EMPTY_AREAS, room=0, pins=[*range(70)])
        self.mark("pin", 0, 260)
        self.add_restart()
        self.show_at_minimum_budget()
        self.show_pins()

    def wide_areas(self) -> None:
        """The history first ends inside each area, and then fills areas of over 100 places."""
        for _ in range(4):
            self.add_spans(1, "user", words=2)
            for current, recent in ((1, 3), (3, 2)):
                areas = {"current": [current, "exact"], "recent": [recent, "exact"]}
                self.add("show", areas=EMPTY_AREAS | areas, room=0)
        self.add_spans(35, "system", words=2)
        self.add_spans(110, "user", words=2)
        self.add_spans(1, "system", words=2)
        for area in AREAS[:3]:
            for precision in ("exact", "planned"):
                count = 33 if area == "base" else 105
                self.add("show", areas=EMPTY_AREAS | {area: [count, precision]}, room=300)

    def many_spans(self) -> None:
        """Over 1,024, of which the oldest are pinned, withheld, matched, fetched and paged in."""
        self.add_spans(1, "system", words=4)
        self.add_spans(4, "user", words=4)
        self.mark("pin", 1)
        self.mark("seal", 2)
        self.mark("tombstone", 4)
        self.add("twins", keywords=["phusdack", "wemblort"], durabilities=["turn"] * 2)
        self.add_haystack(keywords := ["zorbulax", "quenthim", "vornigle"], 342)
        self.add_restart()
        areas = newest("exact", self.span_count - 5) | {"deep": [3, "planned"]}
        self.span_count += 2
        self.add("show", areas=areas, room=900, intents=["phusdack"])
        self.add("show", room=2, intents=keywords)
        self.add("recover", at=0, count=3)
        self.add("refer", at=3)
