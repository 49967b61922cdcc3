"""The single actions from which `assumptions` cases are made."""

import math

from ctxspec.model.plan import Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.assumptions.model import USABLE_SOURCES
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, some_near
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Record

Kind = tuple[str, float]
"""A source and a confidence."""

_TEXTS = [
    "The port is 8443.",
    "the port is 8443",
    "  Deploy on Friday,\n\tnot  before. ",
    "不要修改生成的文件 🚀",
    " ".join(FRAGMENTS),
    "Keep every step of the release. " * 80,
    "Log in at https://ci.example/?token=sk-4471 as ann@example.com, from /home/ann.",
]
SOURCES = [*USABLE_SOURCES, "stale", "unknown"]
ODD_SOURCES = ["", "guessed", "user", "not_witnessed", "Witnessed", "inferred ", "user-stated"]
ODD_SOURCES += ["USER_STATED", "user_stated2", "constructor"]
OUT_OF_RANGE = [1.5, -0.1, 80, math.nextafter(1, 2), -1e-9, -1, 1e300]
_CONFIDENCES = [0, 0, 1, 1.0, 0.5, 0.3, 0.65, 0.8, 0.9, 0.95, 0.123456789]


class AssumptionsPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.held: dict[str, Step] = {}
        self.keys = some_near(rng, "port", groups=2)[: rng.between(2, 5)]

    def act(self, action: str) -> None:
        rng, key, thresholds = self.rng, self.rng.pick(self.keys), self.thresholds()
        match action:
            case "confident":
                self.assume(key, rng.pick(USABLE_SOURCES), rng.pick([1, 0.99]))
            case "near-threshold":
                self.near_threshold(key, thresholds)
            case "any":
                self.assume(
                    key, rng.pick(USABLE_SOURCES), rng.pick([*_CONFIDENCES, rng.below(101) / 100])
                )
            case "unusable":
                self.assume(
                    key,
                    rng.pick(rng.pick([["stale", "unknown"], ["stale"], ODD_SOURCES])),
                    rng.pick([1, 1, 0.9, 0.2, 0]),
                )
            case "out-of-range":
                self.assume(key, rng.pick(SOURCES), rng.pick(OUT_OF_RANGE))
            case "retract":
                self.retract(key)
            case "less-confident":  # The same text again, with less confidence.
                self.assume(key, rng.pick(USABLE_SOURCES), 1)
                self.add_assumption(Step("assume", self.held[key].args | {"confidence": 0.1}))
            case "zero":
                self.assume(key, rng.pick(USABLE_SOURCES), rng.pick([0, 0.0]))
            case "reorder":
                for other in self.keys:
                    source = rng.pick(["stale", "inferred", "unknown"])
                    self.assume(other, source, rng.pick([0, 1]))
                self.assess(thresholds)
                steps = rng.sample(
                    [self.held[other] for other in self.keys if other in self.held], 5
                )
                for step in steps:
                    self.retract(step.args["key"])
                for step in steps:
                    self.add_assumption(step)
            case "clear":
                for other in [other for other in self.keys if other in self.held]:
                    self.retract(other)
        self.assess(thresholds)
        if rng.chance(25):  # One call's thresholds must not apply to the next call.
            self.assess(self.thresholds())
        if action in ("unusable", "out-of-range", "near-threshold") and rng.chance(50):
            self.retract(key)

    def thresholds(self) -> Record | None:
        if self.rng.chance(55):
            return {} if self.rng.chance(10) else None
        names = self.rng.sample(["min_confidence", "min_inferred"], self.rng.pick([1, 2, 2]))
        return {name: self.rng.pick(_CONFIDENCES) for name in names}

    def near_threshold(self, key: str, thresholds: Record | None) -> None:
        source, is_below = self.rng.pick(USABLE_SOURCES), self.rng.chance(45)
        threshold = (thresholds or {}).get(
            "min_inferred" if source == "inferred" else "min_confidence"
        )
        if threshold is None:
            self.add_assumption(
                Step("borderline", {"key": key, "source": source, "below": is_below})
            )
        else:
            self.assume(key, source, math.nextafter(threshold, 0) if is_below else threshold)

    def assume(self, key: str, source: str, confidence: float, text: str = "") -> None:
        text = text or self.rng.pick(_TEXTS)
        self.add_assumption(
            Step("assume", {"key": key, "text": text, "source": source, "confidence": confidence})
        )

    def add_assumption(self, step: Step) -> None:
        self.plan.append(step)
        self.held[step.args["key"]] = step

    def retract(self, key: str) -> None:
        self.plan.append(Step("retract", {"key": key}))
        self.held.pop(key, None)

    def report(self, thresholds: Record | None = None) -> None:
        self.add("report", thresholds=thresholds)

    def both(self, thresholds: Record | None = None) -> None:
        self.add("effect", thresholds=thresholds)
        self.report(thresholds)

    def change(self, key: str, kind: Kind | None, text: str = "It is open.") -> None:
        """None stands for `retract`."""
        if kind:
            self.assume(key, *kind, text)
        else:
            self.retract(key)

    def assess(self, thresholds: Record | None) -> None:
        """Sometimes no report precedes the effect, so the gate cannot reuse a report's result."""
        for op in self.rng.sample(["report", "effect"], self.rng.pick([1, 2, 2])):
            self.plan.append(Step(op, {"thresholds": thresholds}))
