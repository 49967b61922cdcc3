"""`view` cases in which similar spans compete for one place."""

from itertools import combinations
from typing import Any

from ctxspec.profiles.shared.generating.covering import mixes
from ctxspec.profiles.view.cases.actions import EMPTY_AREAS, ViewPlanBuilder
from ctxspec.support.values import Record

# No pair is one word to a search that ignores case, accents or endings, since the rules allow that.
_KEYWORDS = [
    ["zorbulax", "quenthim"],
    ["Vornigle", "Phusdack"],
    ["щурбляк", "фемизод"],
    ["沃恩", "洛瑟"],
    ["猫", "犬"],
    ["ぬらめき", "ソヨヘロ"],
    ["뷁퉤", "쀍쳬"],
    ["สวัสดี", "ขอบคุณ"],
    ["किताब", "दुनिया"],
    ["Ξυλόφωνος", "Ψαροταβέρνα"],
    ["Blörß", "Blürß"],
    ["zo\u0308rbe\u0301", "qu\u0308nte\u0301"],
    ["\uff3a\uff51\uff56", "\uff2a\uff57\uff58"],
    ["40417", "90523"],
    ["zq", "xj"],
    ["zorb_ulax", "quen_thim"],
    ["zorbulax" * 6, "quenthim" * 6],
]
# Each of these is one word between spaces, which a tokenizer may split or drop.
_ODD_KEYWORDS = [
    ["zorb-ulax.vy", "quen/thim.wk"],
    ["q", "z"],
    ["𩸽𠀋", "𡈽𡌛"],
    ["İZMŞK'VU", "زقمطخ"],
]
_WEIGHTS = (1, 0.25, 0.01, 40, 1e-6, 1e6)
_CRITERIA = ("relevance", "recency", "durability")
_CLASSES = ("durable", "bounded", "session", "turn")

_BY_INTENT = [
    *((keywords, 12, {"last": at % 2 == 1}) for at, keywords in enumerate(_KEYWORDS)),
    *((_KEYWORDS[0], 2500, {place: True}) for place in ("last", "middle")),
    (_KEYWORDS[1], 900, {}),
    *((keywords, 12, {"middle": True}) for keywords in _ODD_KEYWORDS),
]
_BY_DURABILITY = [*combinations(_CLASSES, 2), ("turn", "durable"), ("turn", "session")]

# Where the two spans are, and what has happened to them.
_SETTINGS = mixes(
    {
        "area": ["deep", "recent", "one-place", "current", "base"],
        "before": ["restart", "nothing", "pin", "withhold"],
        "role": ["assistant", "user", "tool", "system"],
        "durability": _CLASSES[::-1],
        "older_count": [2, 8, 9],  # As text, the position 10 sorts before 9.
    }
)
_QUERIES: list[Record] = [{"query": True}, {"horizon": 1000}, {"pins": [0]}]
_PLAIN = {"area": "deep", "before": "nothing", "role": "assistant", "older_count": 0}

# Each is a method of `ContestBuilder`, with its arguments.
CONTESTS: list[tuple[Any, ...]] = [
    *(("by_intent", number, *contest) for number, contest in enumerate(_BY_INTENT)),
    *(("by_durability", 3 * number, [*pair]) for number, pair in enumerate(_BY_DURABILITY)),
    *(("buried", *counts) for counts in ((98, 140), (99, 2))),
    *(("haystack", *sizes) for sizes in ((3, 10, 1), (3, 4, 12), (8, 2, 2))),
]


def _only(criterion: str, weight: float = 1) -> Record:
    return {other: weight if other == criterion else 0 for other in _CRITERIA}


def _among_other_words(word: str, number: int) -> list[str]:
    """No span has the other words, or both of the two would match."""
    others = [f"gromph{each}" for each in range(140)]
    forms = [
        [*others, f"blick {word}"],
        [" ".join([*others, word])],
        [f"{word} blick", "gromph"],
        ["", '" ( *', word, word],
        [f"gromph, {word} blick?"],
        ["gromph", f"blick {word} blick", "blick"],
    ]
    return forms[number % len(forms)]


class ContestBuilder(ViewPlanBuilder):
    older = 0
    """The position of the older of the two spans."""
    newer_count = 0

    def add_twins(self, setting: Record, newer_count: int | None = None, **args: Any) -> Record:
        """Returns the options of a view with room for one of them."""
        area, self.older = setting["area"], setting["older_count"]
        withholds = setting["before"] == "withhold"
        if self.older:
            self.add("add", count=self.older - withholds, words=1)
        if withholds:  # Taking this span out of an index must leave its words to the others.
            self.add("add", forms=[" ".join(["{}", *args["keywords"]])], words=1)
        self.add("twins", role="system" if area == "base" else setting["role"], **args)
        self.span_count += self.older + 2
        if area != "current":
            self.newer_count = newer_count or self.rng.pick([1, 3])
            self.add_spans(self.newer_count, "assistant", words=4)
        if setting["before"] == "restart":
            self.add_restart()
        elif withholds:
            self.mark(self.rng.pick(["seal", "tombstone"]), self.older - 1)
        elif setting["before"] == "pin":
            self.mark("pin", at := self.older + self.rng.below(2))
            self.mark("unpin", at)
        return self.room_for_one(area)

    def room_for_one(self, area: str) -> Record:
        """In the area "one-place", the count leaves room for one span. In others, the budget."""
        areas = EMPTY_AREAS | {"current": [self.newer_count, "exact"]}
        if area == "one-place":
            return {"areas": areas | {"deep": [1, "planned"]}, "room": 300}
        return {"areas": areas | {area: [2, "planned"]}, "room": 160, "room_of": self.older}

    def by_intent(self, number: int, keywords: list[str], words: int, place: Record) -> None:
        rng, (older, newer), setting = self.rng, keywords, _SETTINGS[number % len(_SETTINGS)]
        self.add("show", intents=[older], room=100)  # An index that is built now must keep up.
        durabilities = [setting["durability"]] * 2
        options = self.add_twins(
            setting, keywords=keywords, durabilities=durabilities, words=words, **place
        )
        for intents in ([older], [newer], [["gromph"], [], []][number % 3]):
            self.add("show", **options, intents=intents)
        self.restarts(rng.below(2))
        options = self.room_for_one(rng.pick(["deep", "recent", "one-place"]))
        options["intents"] = _among_other_words(older, number)
        self.add("show", **options)
        self.add("show", **options, **rng.pick(_QUERIES))
        self.weigh(options, [_CRITERIA[number % 2]], number // 2)
        self.page_in(options | ({"weights": _only("recency")} if number % 4 > 1 else {}))

    def by_durability(self, number: int, durabilities: list[str]) -> None:
        rng, setting = self.rng, _SETTINGS[number % len(_SETTINGS)]
        keywords = rng.pick(_KEYWORDS[:4])
        options = self.add_twins(setting, keywords=keywords, durabilities=durabilities, words=30)
        self.add("show", **options, intents=["gromph"])
        options = self.room_for_one(rng.pick(["deep", "recent", "one-place"]))
        self.add("show", **options)
        self.add_restart()
        self.add("show", **options)
        less_durable = keywords[durabilities.index(max(durabilities, key=_CLASSES.index))]
        options["intents"] = [less_durable]
        self.add("show", **options)
        self.weigh(options, rng.sample(_CRITERIA, 3), number // 3)
        weights = {"weights": _only("durability")}
        no_intents: Record = options | {"intents": []}
        if number % 2:
            self.add("show", **no_intents, **weights)
        self.page_in(no_intents if number % 2 else options | weights)

    def weigh(self, options: Record, criteria: list[str], number: int) -> None:
        """The weights decide these views, and have no effect on the next."""
        weight = _WEIGHTS[number % len(_WEIGHTS)]
        for criterion in criteria:
            self.add("show", **options, weights=_only(criterion, weight))
        self.add("show", **options)

    def page_in(self, options: Record) -> None:
        """The span is so small that there is still room for one of the two."""
        self.add("show", **options)
        self.add("refer", at=0)

    def buried(self, older_count: int, newer_count: int) -> None:
        """The positions get a third digit, and a list of recent candidates may not reach them."""
        keywords, setting = _KEYWORDS[0], _PLAIN | {"older_count": older_count}
        options = self.add_twins(setting, newer_count, keywords=keywords, durabilities=["turn"] * 2)
        self.add("show", **options, intents=keywords[:1])
        for intents in (keywords[:1], [], keywords):
            self.add("show", **self.room_for_one("one-place"), intents=intents)
        for intents in (keywords[:1], []):
            self.add("show", **options, intents=intents, weights=_only("recency"))

    def haystack(self, word_count: int, count: int, repeats: int) -> None:
        """Bury the best match under partial matches, which may repeat their word."""
        rng = self.rng
        keywords = [word for pair in rng.sample(_KEYWORDS[:4], 4) for word in pair][:word_count]
        self.add_haystack(keywords, count, repeats)
        areas = EMPTY_AREAS | {"current": [1, "exact"], "deep": [rng.pick([1, 4]), "planned"]}
        self.add("show", areas=areas, room=100, intents=[" ".join(keywords)])
        self.add("show", areas=areas, room=100, intents=keywords, weights=_only("relevance"))
        self.add_restart()
        areas = areas | {"deep": [500, "planned"]}
        intents = [" ".join(keywords[:0:-1]), *keywords[:1] * 3]
        self.add("show", areas=areas, room=150, room_of=0, intents=intents)
