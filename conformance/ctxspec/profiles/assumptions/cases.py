"""The generator of `assumptions` cases."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, cycle, product

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.assumptions.builder import (
    ODD_SOURCES,
    OUT_OF_RANGE,
    SOURCES,
    AssumptionsPlanBuilder,
    Kind,
)
from ctxspec.profiles.assumptions.model import USABLE_SOURCES
from ctxspec.profiles.shared.generating.awkward import all_near
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.profiles.shared.generating.covering import walks
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern
from ctxspec.support.values import Record

_ACTIONS = {
    "confident": 6,
    "near-threshold": 8,
    "any": 4,
    "unusable": 4,
    "out-of-range": 1,
    "retract": 2,
    "less-confident": 2,
    "zero": 3,
    "reorder": 2,
    "clear": 3,
}
_GOOD, _DOUBTFUL, _STALE = ("witnessed", 1), ("inferred", 0.1), ("stale", 1)
_USER, _DOUBTFUL_USER = ("user_stated", 1), ("user_stated", 0.1)
# By default, 0.7 is enough for the user or a witness, and not for a guess.
_KINDS: list[Kind] = [*product(USABLE_SOURCES, (1, 0.7, 0)), _STALE, ("unknown", 1), ("guessed", 1)]
_NAMES = ("min_confidence", "min_inferred")
# A guess with the confidence 0.7 may then be used or not.
_LENIENT_TO_GUESSES = {"min_confidence": 0.9, "min_inferred": 0.5}
# Special as a file name, as a path, in a query, or among the fields of a report.
_ODD_KEYS = [".", "..", ".port", "_port", "-port", "#port", "port/", "port.tmp", "0", "effect_safe"]
_ODD_KEYS += ["min_confidence", *("port" * 300 + end for end in "12")]


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    theme(builder)
    return builder.plan


class _Builder(AssumptionsPlanBuilder):
    def mixed(self) -> None:
        for _ in range(self.rng.between(8, 16)):
            self.act(self.rng.weighted(_ACTIONS))

    def walk(self, kinds: Sequence[Kind | None]) -> None:
        """One key goes through one order of changes, and decides each effect alone."""
        for number, kind in enumerate(kinds):
            self.change("port", kind, f"It is {number}.")
            self.both()

    def replacements(self, first: Kind) -> None:
        """Each kind follows this one, with the same text and with another text."""
        for number in range(len(_KINDS)):
            self.change(f"k{number}", first)
        self.report()
        for number, kind in enumerate(_KINDS):
            self.change(f"k{number}", kind)
        self.report()
        for number, kind in enumerate(_KINDS):
            self.change(f"n{number}", first)
            self.change(f"n{number}", kind, "It is shut.")
        self.report()

    def owners(self, first: Kind) -> None:
        """Any two changes follow this one, and leave the key either to the user or to anyone."""
        changes = [_USER, _DOUBTFUL_USER, ("user_stated", 2), _GOOD, None]
        for number, kinds in enumerate(product(changes, repeat=2)):
            for turn, kind in enumerate((first, *kinds)):
                self.change(f"k{number}", kind, f"It is {turn}.")
        self.report()
        for number in range(len(changes) ** 2):
            self.change(f"k{number}", _STALE, "It was shut.")
        self.report()

    def gate(self, changes: Sequence[tuple[str, Kind | None]], thresholds: Record | None) -> None:
        """Two keys change, and no report tells the gate about it."""
        for key, kind in changes:
            self.change(key, kind)
            self.add("effect", thresholds=thresholds)
        self.report(thresholds)

    def callers(self, kind: Kind, bar: float) -> None:
        """Each call follows each other call. The threshold `bar` changes the outcome."""
        for each in (_GOOD, _DOUBTFUL, _GOOD, kind):  # The gate works without thresholds.
            self.change("port", each)
            self.add("effect", thresholds=None)
        choices = [None, *({name: bar} for name in _NAMES), dict.fromkeys(_NAMES, bar)]
        [calls] = walks([*product(("report", "effect"), choices)], 2, 1)
        for op, thresholds in calls:
            self.add(op, thresholds=thresholds)

    def all_thresholds(self) -> None:
        """Each value of one threshold meets each of the other, for all sources at once."""
        bars = (0, 0.3, 0.97, 1)
        for number, kind in enumerate([*product(SOURCES[:4], bars), ("unknown", 1), ("", 1)]):
            self.change(f"k{number}", kind)
        for source, below in product(USABLE_SOURCES, (False, True)):
            self.add("borderline", key=f"{source}-{below:d}", source=source, below=below)
        for values in product((None, *bars), repeat=2):
            pairs = self.rng.sample([*zip(_NAMES, values, strict=True)], 2)
            self.report({name: bar for name, bar in pairs if bar is not None})
        self.report()

    def near_sources(self) -> None:
        """A source that nearly is a registered one is not used, and does not replace the user."""
        forms = [str.upper, str.title, "{} ".format, " {}".format, "{}:tool".format, "un{}".format]
        sources = [form(source) for form in forms for source in SOURCES[:4]]
        sources += [f"{source}\n" for source in USABLE_SOURCES]
        sources += ["%", "*", "confidence", "observed", "verified", "tool", "witnessed,stale"]
        for number, source in enumerate([*sources, *(source[:-2] for source in SOURCES)]):
            if "user" in source.lower():
                self.change(f"u{number}", _DOUBTFUL_USER, "It is shut.")
                self.change(f"u{number}", (source, 1))
            self.change(f"k{number}", (source, 1))
        self.report()

    def either_order(self, pairs: Sequence[tuple[Kind, Kind]]) -> None:
        """Two assumptions with one text are alone, first in one order and then in the other."""
        for first, second in pairs:
            for order in ([("a", first), ("b", second)], [("b", second), ("a", first)]):
                for key, kind in order:
                    self.change(key, kind)
                self.both()
                if ("inferred", 0.7) in (first, second):
                    self.both(_LENIENT_TO_GUESSES)
                for key, _ in order:
                    self.retract(key)

    def pattern(self, name: str) -> None:
        def put(key: str) -> None:
            self.assume(key, self.rng.pick(SOURCES), self.rng.pick([1, 1, 0.25]))

        entries = Entries(put, look=lambda keys: self.both(), remove=self.retract)
        add_pattern(self.rng, entries, name, "port")

    def near_keys(self, order: int) -> None:
        """One key goes at a time. Those that nearly collide with it stay, and may be the user's."""
        keys = [*zip(all_near("port"), cycle([_USER, _GOOD]))][::order]
        for key, kind in keys:
            self.change(key, kind)
        for key, _ in keys:
            self.report()
            self.retract(key)
        self.both()

    def odd_keys(self) -> None:
        """Each key blocks the effect alone, even after a usable neighbour has been stated again."""
        keys = [*_ODD_KEYS, "Port", "port", "port ", "port.host", "caf\u00e9", "cafe\u0301"]
        for key, neighbour in zip(keys, [*keys[1:], keys[-2]], strict=True):
            self.change(key, _DOUBTFUL)
            self.change(neighbour, _GOOD)
            self.both()
            self.change(key, _GOOD)
        self.both()

    def near_texts(self) -> None:
        """The user corrects a text only slightly, and states one of 40 KB."""
        for text in (*all_near("Port", without=["long"]), "Keep every step. " * 2400):
            self.assume("port", "user_stated", 1, text)
            self.report()

    def alone(self, source: str) -> None:
        """One assumption decides, at and just below each threshold, with changing thresholds."""
        self.both()
        for below in (False, True, False):
            self.add("borderline", key="port", source=source, below=below)
            self.both()
            self.both({})
        name = "min_inferred" if source == "inferred" else "min_confidence"
        for bar in (0, 1e-9, 0.3, 0.7, 0.97, 1):
            for confidence in (bar, math.nextafter(bar, 0)):
                self.assume("port", source, confidence, "It is open.")
                self.both({"min_confidence": bar, "min_inferred": bar})
                self.both(self.rng.pick([None, {name: bar}, {name: 1 - bar}]))

    def unusable(self, *sources: str) -> None:
        """Only the source changes, and no thresholds make up for it."""
        for source in sources:
            for each in (self.rng.pick(USABLE_SOURCES[1:]), source):
                self.assume("port", each, 1, "It is open.")
                self.both()
            self.both({"min_confidence": 0, "min_inferred": 0})

    def contradicted(self, confidence: float) -> None:
        """The user's word stands against each source, also if that repeats the user's text."""
        self.assume("port", self.rng.pick(SOURCES[1:]), 1 - confidence, "It is open.")
        for source in (*SOURCES[1:], "USER_STATED", "user"):
            self.assume("port", "user_stated", confidence, "It is open.")
            for text in ("It is open.", "It is shut."):
                self.assume("port", source, self.rng.pick([1, 1 - confidence]), text)
                self.both()
        self.retract("port")
        for source in SOURCES[1:]:
            self.assume("port", source, 1)
            self.both()

    def barely_stated(self) -> None:
        """No number of attempts moves the user's confidence by even the least amount."""
        for below, text in product((False, True), ("It is close.", "It is shut.")):
            key = f"port-{len(self.plan)}"
            self.add("borderline", key=key, source="user_stated", below=below)
            for source in (*SOURCES[1:], "witnessed", "witnessed"):
                self.assume(key, source, 1 if below or source == "witnessed" else 0, text)
                self.report()

    def out_of_range(self) -> None:
        """A refused call leaves everything as it was, with or without an earlier assumption."""
        for source in self.rng.sample(SOURCES, len(SOURCES)):
            for confidence in self.rng.sample(OUT_OF_RANGE, 3):
                self.assume("port", source, confidence)
                self.both()
                self.assume("port", "witnessed", 1)
            self.retract("port")
            self.assume("host", "user_stated", 1)
            self.assume("host", source, self.rng.pick(OUT_OF_RANGE))
        for source, confidence in zip(cycle([*USABLE_SOURCES, "guessed"]), OUT_OF_RANGE * 2):
            for each in (1, confidence):  # Neither a repeat nor an odd source skips the test.
                self.assume(source, source, each, "It is open.")
        self.report()

    def reordered(self, has_one_text: bool) -> None:
        rng, text = self.rng, "It is open." if has_one_text else ""
        for number, source in enumerate(SOURCES * (2 if has_one_text else 4)):
            self.assume(f"k{number}", source, 1 if number < 5 else rng.pick([0.1, 0.7]), text)
        steps = [*self.held.values()]
        for order in (steps[::-1], rng.sample(steps, len(steps)), steps[:0]):
            self.report()
            self.report(_LENIENT_TO_GUESSES)
            for step in steps:
                self.retract(step.args["key"])
            for step in order:
                self.add_assumption(step)

    def one_among_many(self, count: int) -> None:
        """One unusable assumption must be found, wherever it is among the usable ones."""
        keys = [f"k{number:03}" for number in range(count)]
        for key in keys:
            self.assume(key, self.rng.pick(USABLE_SOURCES[1:]), 1, "It is open.")
        for key in (keys[0], keys[count // 2], keys[-1]):
            for source, confidence in (("inferred", 0.1), ("stale", 1), ("witnessed", 1)):
                self.assume(key, source, confidence)
                self.both()

    def very_many(self) -> None:
        """What came first outlasts any page, cache or log: a lock, a retraction and a doubt."""
        self.change("a-stated", _USER)
        self.change("a-retracted", _STALE)
        self.retract("a-retracted")
        self.change("a-doubted", _DOUBTFUL)
        for number in range(1030):
            self.change(f"k{number:04}", _GOOD)
        self.change("a-stated", _GOOD, "It is shut.")
        self.both()
        self.change("a-doubted", _GOOD)
        self.both()
        self.change("z-doubted", _DOUBTFUL)
        self.both()


_Theme = Callable[[_Builder], None]
_GATE = [*product(("port", "host"), (_GOOD, _DOUBTFUL, None))]
_PAIRS = [*combinations([_GOOD, ("witnessed", 0.7), ("witnessed", 0), _DOUBTFUL, _STALE], 2)]
_PAIRS += [(("inferred", 0.7), other) for other in (("inferred", 1), _USER, ("witnessed", 0.7))]
_PAIRS += [(("unknown", 1), other) for other in (_GOOD, _STALE)] + [(_USER, _DOUBTFUL_USER)]
_PAIRS += [(("inferred", 1), (source, 0.7)) for source in ("user_stated", "witnessed")]
_CHANGES: list[_Theme] = [
    *(
        partial(_Builder.walk, kinds=kinds)
        for kinds in walks([_GOOD, _DOUBTFUL, _STALE, ("inferred", 2), None], 3, 5)
    ),
    *(partial(_Builder.replacements, first=kind) for kind in _KINDS),
]
_CALLS: list[_Theme] = [
    *(partial(_Builder.alone, source=source) for source in USABLE_SOURCES),
    _Builder.all_thresholds,
    *(
        partial(_Builder.callers, kind=(source, confidence), bar=bar)
        for source in ("witnessed", "inferred")
        for confidence, bar in ((0.99, 1), (0.1, 0.05))
    ),
    *(
        partial(_Builder.gate, changes=walks(_GATE, 2, 1)[0], thresholds=thresholds)
        for thresholds in (None, {"min_inferred": 0.9})
    ),
    *(partial(_Builder.either_order, pairs=_PAIRS[start::2]) for start in (0, 1)),
    *(partial(_Builder.reordered, has_one_text=has) for has in (False, True)),
]
_VALUES: list[_Theme] = [
    lambda builder: builder.unusable("stale", "unknown"),
    *(partial(_Builder.contradicted, confidence=confidence) for confidence in (0, 1)),
    *(partial(_Builder.owners, first=kind) for kind in (_DOUBTFUL_USER, _DOUBTFUL)),
    _Builder.out_of_range,
    lambda builder: builder.unusable(*ODD_SOURCES),
    _Builder.near_sources,
    *(partial(_Builder.pattern, name=name) for name in ("ask_again", "use_again")),
    _Builder.odd_keys,
    _Builder.near_texts,
    *(partial(_Builder.near_keys, order=order) for order in (1, -1)),
    partial(_Builder.one_among_many, count=40),
    _Builder.very_many,
    _Builder.barely_stated,
]
_THEMES = interleaved(_CHANGES, _CALLS, [_Builder.mixed] * 4, _VALUES)
