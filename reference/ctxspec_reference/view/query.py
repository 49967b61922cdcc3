"""What a caller asks of the planner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum

from ctxspec_reference.support.arguments import (
    as_enum,
    as_tuple,
    check_count,
    check_text,
    check_type,
    is_number,
)
from ctxspec_reference.support.errors import InvalidInput


class Precision(StrEnum):
    EXACT = "exact"
    PLANNED = "planned"
    POINTER = "pointer"


@dataclass(frozen=True)
class Area:
    count: int
    precision: str = Precision.PLANNED

    def __post_init__(self) -> None:
        check_count("count", self.count)
        as_enum("precision", self.precision, Precision)


@dataclass(frozen=True)
class Layout:
    base: Area = Area(256, Precision.EXACT)
    """The earliest system spans."""
    current: Area = Area(1, Precision.EXACT)
    """The newest spans."""
    recent: Area = Area(32)
    """The spans just before the current ones."""
    deep: Area = Area(16)
    """The highest-scoring of all other spans."""

    def __post_init__(self) -> None:
        for field in fields(self):
            check_type(field.name, getattr(self, field.name), Area)


@dataclass(frozen=True)
class Weights:
    relevance: float = 1.0
    recency: float = 0.5
    durability: float = 0.25

    def __post_init__(self) -> None:
        for field in fields(self):
            weight = getattr(self, field.name)
            if not is_number(weight) or not 0 <= weight < math.inf:
                raise InvalidInput(
                    field.name, f"must be a finite number of 0 or more, not {weight!r}"
                )


@dataclass(frozen=True)
class Query:
    intents: Sequence[str] = ()
    """What the next turns will refer to."""
    budget: int | None = None
    layout: Layout | None = None
    horizon: int = 1
    """How many turns the intents are for. A longer horizon raises the default budget."""
    pins: Sequence[int] = ()
    """Spans to pin for this view alone."""
    weights: Weights = Weights()

    def __post_init__(self) -> None:
        object.__setattr__(self, "intents", as_tuple("intents", self.intents))
        object.__setattr__(self, "pins", as_tuple("pins", self.pins))
        for index, intent in enumerate(self.intents):
            check_text(f"intents[{index}]", intent, may_be_blank=True)
        for index, pin in enumerate(self.pins):
            check_count(f"pins[{index}]", pin)
        if self.budget is not None:
            check_count("budget", self.budget)
        if self.layout is not None:
            check_type("layout", self.layout, Layout)
        check_count("horizon", self.horizon)
        check_type("weights", self.weights, Weights)

    @property
    def resolved_budget(self) -> int:
        if self.budget is not None:
            return self.budget
        return min(8000 + 500 * len(self.intents) * self.horizon, 32_000)
