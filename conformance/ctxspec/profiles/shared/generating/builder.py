"""What the profiles' generators build a plan with."""

from collections.abc import Sequence
from math import gcd
from typing import TypeVar

from ctxspec.model.plan import Step, restart
from ctxspec.model.rng import Rng
from ctxspec.support.values import Json

T = TypeVar("T")


def interleaved(*kinds: Sequence[T]) -> list[T]:
    """Kinds of case for `Rng.in_turn`, mixed so that a run with few cases has some of each list."""
    longest = max(map(len, kinds))
    return [each[index] for index in range(longest) for each in kinds if index < len(each)]


def strided(kinds: Sequence[T], step: int) -> list[T]:
    """Like `interleaved`, for one list in which the kinds stand in blocks."""
    if gcd(step, len(kinds)) != 1:
        raise ValueError(f"a step of {step} skips some of the {len(kinds)} kinds")
    return [kinds[index * step % len(kinds)] for index in range(len(kinds))]


class PlanBuilder:
    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.plan: list[Step] = []

    def add(self, op: str, /, **args: Json) -> None:
        self.plan.append(Step(op, args))

    def add_restart(self, new_process: bool = False, moved: bool = False) -> None:
        self.plan.append(restart(new_process, moved))
