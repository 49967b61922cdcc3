"""Builds `view` plans from random actions."""

from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, some_near
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.profiles.view.store import AREAS
from ctxspec.support.values import Record

EMPTY_AREAS = {area: [0, "planned"] for area in AREAS}

_STYLES = {"prose": 8, "code": 2, "cjk": 1, "emoji": 1, "mixed": 2, "unbroken": 1, "awkward": 4}
_DURABILITIES = ["turn"] * 5 + ["session", "bounded", "durable"]
_INTENTS: list[list[str]] = [[], [], ["failing build"], ["parser", "release"], ['"; * ('], ["构建"]]
_INTENTS += [[], FRAGMENTS, ["", " ", "NOT", "build OR"]]
_ACTIONS = {"add": 4, "copy": 2, "pin": 4, "unpin": 1, "withhold": 4, "show": 5, "again": 4}
_ACTIONS |= {"pin-twice": 1, "squeeze": 2, "restart": 2}


def newest(precision: str, count: int = 500) -> Record:
    """A layout whose only area holds the newest spans."""
    return EMPTY_AREAS | {"recent": [count, precision]}


class ViewPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.span_count = 0
        self.picked_spans: list[int] = []

    def add_spans(self, count: int, role: str | None = None, words: int | None = None) -> None:
        rng = self.rng
        self.span_count += count
        self.add(
            "add",
            role=role or rng.pick(["user", "assistant", "tool"] * 3 + ["system"]),
            words=words or rng.size({(1, 6): 4, (7, 40): 12, (200, 900): count < 3}),
            style=rng.weighted(_STYLES),
            durability=rng.pick(_DURABILITIES),
            count=count,
        )

    def add_history(self) -> None:
        rng = self.rng
        if rng.chance(70):
            self.add_spans(rng.pick([1, 1, 2, 3]), "system")
        for _ in range(rng.between(1, 6)):
            self.add_spans(rng.pick([1, 1, 2, 4]))
        if rng.chance(30):
            self.add_named(some_near(rng, "s", groups=2))

    def add_named(self, ids: list[str]) -> None:
        self.add("add", ids=ids, words=3)
        self.span_count += len(ids)

    def mark(self, call: str, at: int, count: int = 1) -> None:
        self.add("mark", call=call, at=at, count=count)

    def restarts(self, times: int) -> None:
        for _ in range(times):
            self.add_restart()

    def elide_all(self) -> None:
        self.add("show", areas=EMPTY_AREAS, room=0)

    def show_pins(self, rooms: tuple[int, ...] = (0, 300)) -> None:
        """A pin too many shows twice: as a refusal, and as a span in no area."""
        for room in rooms:
            self.add("show", areas=EMPTY_AREAS, room=room, intents=["build"])

    def usual(self) -> None:
        self.add_history()
        for _ in range(self.rng.between(2, 6)):
            self.act(self.rng.weighted(_ACTIONS))
        self.act("show")

    def show_at_minimum_budget(self) -> None:
        """Ask for a view whose budget just fits the required spans, and for one with 1 less."""
        options = self.view_options() | self.overrides()
        options["intents"] = options["intents"] or ["build"]  # or a refusal has two explanations
        for offset in (0, -1):
            self.add("show", **options | {"room": 0, "offset": offset})

    def pick_span(self) -> int:
        """Often picks a span again, since a pin, a seal and a tombstone can conflict."""
        is_repeat = self.picked_spans and self.rng.chance(45)
        self.picked_spans.append(
            self.rng.pick(self.picked_spans) if is_repeat else self.rng.below(self.span_count)
        )
        return self.picked_spans[-1]

    def act(self, action: str) -> None:
        rng = self.rng
        match action:
            case "add":
                self.add_spans(rng.pick([1, 1, 3]))
            case "copy":
                at = self.pick_span()
                if rng.chance(35):  # The copy then differs only at the end of a long text.
                    self.add_spans(1, words=900)
                    at = self.span_count - 1
                self.add("copy", at=at, ending=rng.pick(["", "", " ", "\r\n", "\n", "\0"]))
                self.span_count += 1
                if rng.chance(60):  # With no span resident, both get an address.
                    self.add("show", areas=EMPTY_AREAS, room=0)
                    self.add("recover", at=0, count=30)
            case "pin" | "unpin":
                self.add("mark", call=action, at=self.pick_span())
            case "withhold":
                self.add("mark", call=rng.pick(["seal", "tombstone"]), at=self.pick_span())
            case "show":
                self.add("show", **self.view_options(), **self.overrides())
                self.refer_and_recover()
            case "pin-twice":
                at = self.pick_span()
                for call in ("pin", "pin", "unpin"):
                    self.add("mark", call=call, at=at)
                self.show_at_minimum_budget()
            case "squeeze":
                self.act("pin")
                self.show_at_minimum_budget()
            case "again":
                self.repeat_view()
            case "restart":
                self.restart_between_views()

    def add_haystack(self, keywords: list[str], count: int, repeats: int = 1) -> None:
        self.add("haystack", keywords=keywords, count=count, repeats=repeats)
        self.span_count += 1 + len(keywords) * (1 + count)

    def view_options(self) -> Record:
        rng = self.rng
        layout = {
            area: [rng.pick(counts), rng.weighted(precisions)]
            for area, counts, precisions in [
                ("base", [0, 1, 2, 8], {"exact": 6, "planned": 2, "pointer": 1}),
                ("current", [0, 1, 1, 2], {"exact": 6, "planned": 2, "pointer": 1}),
                ("recent", [0, 1, 3, 6, 500], {"exact": 1, "planned": 6, "pointer": 2}),
                ("deep", [0, 1, 2, 5, 500], {"exact": 1, "planned": 9, "pointer": 3}),
            ]
        }
        options: Record = {"areas": layout, "intents": rng.pick(_INTENTS)}
        if rng.chance(88):
            options["room"] = rng.pick([0, 0, 0, 10, 30, 30, 60, 100, 300])
            offsets = [0, 0, -1, 1]
            if options["room"] == 0:
                offsets.append(-(10**6))  # This takes the budget down to 0.
            options["offset"] = rng.pick(offsets)
        return options

    def overrides(self) -> Record:
        if self.rng.chance(55):
            return {}
        overrides: Record = {"query": True}
        if self.rng.chance(60):
            overrides["pins"] = [self.pick_span() for _ in range(self.rng.pick([1, 1, 3]))]
        if self.rng.chance(50):
            overrides["horizon"] = self.rng.pick([1, 2, 7, 1000])
        return overrides

    def refer_and_recover(self) -> None:
        rng = self.rng
        for _ in range(rng.pick([0, 1, 1, 2, 4])):
            if rng.chance(25):
                self.add("refer", at=self.pick_span())
            else:
                self.add("refer", at=rng.below(50), elided=True, seal=rng.chance(12))
        if rng.chance(60):
            self.add("recover", at=rng.below(50), count=rng.pick([3, 3, 12]))

    def repeat_view(self) -> None:
        options = self.view_options() | ({"room": 10, "offset": 0} if self.rng.chance(50) else {})
        self.add("show", **options, query=self.rng.chance(25))
        if self.rng.chance(65):  # A query's overrides must not affect the next view.
            other = self.rng.pick([options, self.view_options()])
            pins = [self.rng.below(self.span_count) for _ in range(3)]
            self.add("show", **other, query=True, pins=pins)
        self.add("show", **options, query=self.rng.chance(40))

    def ties_across_restart(self, new_process: bool = False) -> None:
        """The order of a set, or of ids as text, may decide a tie in one instance only."""
        first = self.span_count
        self.add("add", count=12, words=8)
        self.span_count += 12
        for at in (9, 2, 10, 5):
            self.mark("pin", first + at)
        areas = EMPTY_AREAS | {"recent": [3, "pointer"], "deep": [3, "planned"]}
        options = {"areas": areas, "intents": ["build tests release parser"], "room": 100}
        overrides = {
            "pins": [first + at for at in (6, 0, 3)],
            "weights": {"relevance": 0, "recency": 0, "durability": 1},
        }
        for has_restarted in (False, True):
            self.add("show", **options)
            self.add("show", **options, **overrides)
            self.add("show", areas=newest("planned"), room=300)
            if not has_restarted:
                self.add_restart(new_process, moved=self.rng.chance(30))
                self.add("recover", at=first, count=6)

    def restart_between_views(self) -> None:
        if self.rng.chance(60):  # Pins, seals and tombstones have to survive the restart.
            self.act(self.rng.pick(["pin", "withhold", "withhold"]))
        options = self.view_options() | {"room": 30, "offset": 0}
        self.add("show", **options)
        self.add_restart(moved=self.rng.chance(30))
        self.add("recover", at=self.rng.below(50), count=6)
        self.add("show", **options)
        self.add("show", areas=newest("planned"), room=300)
