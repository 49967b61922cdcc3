"""What the profiles' generators build a plan with."""

from collections.abc import Sequence
from typing import TypeVar

from ctxspec.model.plan import Step, restart
from ctxspec.model.rng import Rng
from ctxspec.support.values import Json

T = TypeVar("T")


def interleaved(*kinds: Sequence[T]) -> list[T]:
    """Kinds of case for `Rng.in_turn`, mixed so that a run with few cases has some of each list."""
    longest = max(map(len, kinds))
    return [each[index] for index in range(longest) for each in kinds if index < len(each)]


class PlanBuilder:
    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.plan: list[Step] = []

    def add(self, op: str, /, **args: Json) -> None:
        self.plan.append(Step(op, args))

    def add_restart(self, new_process: bool = False, moved: bool = False) -> None:
        self.plan.append(restart(new_process, moved))
