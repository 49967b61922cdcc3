"""`view` cases that go through every short order of some calls."""

from typing import Any

from ctxspec.profiles.shared.generating.covering import walks
from ctxspec.profiles.view.cases.actions import EMPTY_AREAS, ViewPlanBuilder, newest
from ctxspec.support.values import Record

_MARKS = ("pin", "unpin", "seal", "tombstone")
_BY_RECENCY = {"relevance": 0, "recency": 1, "durability": 0}

# The older of two spans is durable, and the newer has this word. So each option changes the view.
_INTENT = {"intents": ["quenthim"]}
_PLAIN_REQUESTS: dict[str, Record] = {
    "plan": {},
    "plan-with-intent": _INTENT,
    "query": {"query": True},
    "query-with-intent": {"query": True, **_INTENT},
}
_REQUESTS: dict[str, Record] = _PLAIN_REQUESTS | {
    "weights": {"weights": _BY_RECENCY, "horizon": 9},
    "pins": {"pins": [1]},
    "refused": {"weights": _BY_RECENCY, "pins": [1], "horizon": 5, "offset": -(10**6), **_INTENT},
    "wider": {"areas": newest("exact"), "room": 900},
}

_PINNED, _ELIDED, _OVERSIZED, _RECENT, _CURRENT = 1, 5, 6, 8, 9
# What comes between two page-ins. "first" and "second" are the spans that they ask for.
_CHANGES: list[list[tuple[str, int | str]]] = [
    [("seal", "first")],
    [("tombstone", "first")],
    [("tombstone", "second")],
    [("pin", "first"), ("unpin", "first")],
    [("pin", _ELIDED)],
    [("pin", _OVERSIZED)],
    [("unpin", _PINNED)],
    [("seal", _PINNED), ("tombstone", _CURRENT)],
    [("refer", _OVERSIZED), ("refer", _CURRENT)],
    [("restart", 0)],
    [("pin", "first")],
    [("refer", _PINNED)],
]
_BEFORE_PAGE_INS: list[Record] = [
    {"room": 9},
    {"room": 12, "pins": [_RECENT], "horizon": 3},
    {"room": 9, "areas": {"recent": [2, "pointer"], "deep": [2, "pointer"]}},
    {},
    {"room": 9, "areas": {"recent": [0, "planned"], "deep": [1, "planned"]}, "query": True},
]

# Each is a method of `OrderBuilder`, with its arguments.
ORDERS: list[tuple[Any, ...]] = [
    *(("requests", walk) for walk in walks([*_REQUESTS, "no-budget", "fetch", "restart"], 2, 3)),
    *(("pins", walk) for walk in walks(["pin", "unpin", "query", "restart"], 3, 3)),
    *(("roles", walk[::step]) for walk in walks(["system", "user"], 3, 1) for step in (1, -1)),
    *(("two_marks", restarts) for restarts in (False, True)),
    *(("page_ins", number) for number in range(len(_CHANGES))),
]


class OrderBuilder(ViewPlanBuilder):
    def requests(self, walk: list[str]) -> None:
        """The store stays the same, so no request may leave a trace in the next."""
        self.add("twins", keywords=["zorbulax", "quenthim"], durabilities=["durable", "turn"])
        self.span_count += 2
        self.add_spans(1, "user", words=4)
        areas = EMPTY_AREAS | {"current": [1, "exact"], "deep": [2, "planned"]}
        for action in ["no-budget", *_PLAIN_REQUESTS, *walk]:
            if action == "restart":
                self.add_restart()
            elif action == "fetch":
                self.add("recover", at=0, count=2)
            elif action == "no-budget":
                self.add("show", areas=areas)
            else:
                self.add("show", **{"areas": areas, "room": 75} | _REQUESTS[action])

    def pins(self, walk: list[str]) -> None:
        self.add_spans(2, words=4)
        is_pinned = False
        for action, following in zip(walk, [*walk[1:], None], strict=True):
            if action == "restart":
                self.add_restart()
            elif action == "query":
                self.add("show", areas=EMPTY_AREAS, room=0, pins=[0], intents=["build"])
            else:
                self.mark(action, 0)
                is_pinned = action == "pin"
            if following != "restart":  # A view may save the state, and so hide its loss.
                self.show_pins(rooms=(0,) if is_pinned else (0, 300))

    def roles(self, walk: list[str]) -> None:
        """A system span may come at any time, and the base area has to take it in."""
        for role in walk:
            self.add_spans(1, role, words=4)
            if role == "system":
                areas = EMPTY_AREAS | {"base": [4, "exact"], "current": [1, "planned"]}
                self.add("show", areas=areas, room=self.rng.pick([0, 300]), intents=["build"])

    def two_marks(self, restarts: bool) -> None:
        """Each of 16 spans gets another pair of calls. Then all are unpinned, and pinned."""
        self.add_spans(16, words=3)
        self.elide_all()
        for number, call in enumerate(_MARKS):
            self.mark(call, 4 * number, 4)
        self.restarts(restarts)
        for at in range(16):
            self.mark(_MARKS[at % 4], at)
        for last_call in (None, "unpin", "pin"):
            if last_call:
                self.mark(last_call, 0, 16)
            self.restarts(restarts)
            self.show_pins(rooms=(0,))
            self.add("show", areas=newest("exact" if last_call else "pointer"), room=900)
            self.add("recover", at=0, count=16)

    def page_ins(self, number: int) -> None:
        """Something changes between two page-ins, in a view with room for about two spans."""
        self.add_spans(1, "system", words=8)
        for count, words in ((5, 8), (1, 200), (3, 8)):
            self.add("add", count=count, words=words)
        self.span_count += 9
        self.mark("pin", _PINNED)
        for turn, spans in enumerate([{"first": 2, "second": 3}, {"first": 3, "second": 4}]):
            options = _BEFORE_PAGE_INS[(number + 2 * turn) % len(_BEFORE_PAGE_INS)]
            options = options | {"intents": ["build"]}
            self.add("show", **options)
            self.add("refer", at=spans["first"])
            for call, span in _CHANGES[number]:
                self.change(call, spans[span] if isinstance(span, str) else span, options)
            self.add("refer", at=spans["second"])
            self.add("refer", at=spans["first"])
            self.mark("unpin", _OVERSIZED)
        if number % 3 == 0:  # What page-ins change, they change for good and for both calls.
            self.add("show", **options)
            self.add("show", **options | {"query": True})
            self.add_restart()
            self.add("show", **options)
        self.show_pins()

    def change(self, call: str, at: int, options: Record) -> None:
        if call == "restart":
            self.add_restart()
            self.add("show", **options)
        elif call == "refer":
            self.add("refer", at=at)
        else:
            self.mark(call, at)
