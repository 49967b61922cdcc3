"""The generator of `assumptions` cases."""

import math
from collections.abc import Callable
from functools import partial

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.assumptions.builder import (
    ODD_SOURCES,
    OUT_OF_RANGE,
    SOURCES,
    AssumptionsPlanBuilder,
)
from ctxspec.profiles.assumptions.model import USABLE_SOURCES
from ctxspec.profiles.shared.generating.awkward import all_near
from ctxspec.profiles.shared.generating.builder import interleaved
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


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    theme(builder)
    return builder.plan


class _Builder(AssumptionsPlanBuilder):
    def report(self) -> None:
        self.add("report", thresholds=None)

    def both(self, thresholds: Record | None = None) -> None:
        self.add("effect", thresholds=thresholds)
        self.add("report", thresholds=thresholds)

    def mixed(self) -> None:
        for _ in range(self.rng.between(8, 16)):
            self.act(self.rng.weighted(_ACTIONS))

    def pattern(self, name: str) -> None:
        def put(key: str) -> None:
            self.assume(key, self.rng.pick(SOURCES), self.rng.pick([1, 1, 0.25]))

        entries = Entries(put, look=lambda keys: self.both(), remove=self.retract)
        add_pattern(self.rng, entries, name, "port")

    def near_keys(self, source: str, order: int) -> None:
        """One key goes at a time, while those that nearly collide with it stay."""
        keys = all_near("port")[::order]
        for key in keys:
            self.assume(key, source, 1, "It is open.")
        for key in keys:
            self.report()
            self.retract(key)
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

    def out_of_range(self) -> None:
        """A refused call leaves everything as it was, with or without an earlier assumption."""
        for source in self.rng.sample(SOURCES, len(SOURCES)):
            for confidence in self.rng.sample(OUT_OF_RANGE, 3):
                self.assume("port", source, confidence)
                self.both()
                self.assume("port", "witnessed", 1)
            self.retract("port")

    def reordered(self, has_one_text: bool) -> None:
        rng, text = self.rng, "It is open." if has_one_text else ""
        for number, source in enumerate(SOURCES * 2):
            self.assume(f"k{number}", source, 1 if number < 5 else rng.pick([0.1, 0.7]), text)
        steps = [*self.held.values()]
        for order in (steps[::-1], rng.sample(steps, len(steps)), steps[:0]):
            self.report()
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


_SPECIAL: list[Callable[[_Builder], None]] = [
    *(partial(_Builder.alone, source=source) for source in USABLE_SOURCES),
    lambda builder: builder.unusable("stale", "unknown"),
    lambda builder: builder.unusable(*ODD_SOURCES),
    *(partial(_Builder.contradicted, confidence=confidence) for confidence in (0, 1)),
    *(partial(_Builder.reordered, has_one_text=has) for has in (False, True)),
    *(partial(_Builder.pattern, name=name) for name in ("ask_again", "use_again", "bystanders")),
    _Builder.out_of_range,
    _Builder.near_texts,
    partial(_Builder.near_keys, source="user_stated", order=1),
    partial(_Builder.near_keys, source="witnessed", order=-1),
    *(partial(_Builder.one_among_many, count=count) for count in (40, 270)),
]
_MIXED = [_Builder.mixed] * len(_SPECIAL)
_THEMES = interleaved(_MIXED, _SPECIAL, _MIXED)
