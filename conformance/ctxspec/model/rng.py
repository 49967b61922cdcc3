"""The random choices that generators make."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")

_GOLDEN = 40503  # 2**16 / the golden ratio, whose multiples spread evenly


class Rng:
    """Uses only the generator's raw bits, since `random`'s helpers may differ between Pythons."""

    def __init__(self, random: Random, position: int | None = None) -> None:
        """`position` is the position of the case in its run, for `stratified`."""
        self._bits = random.getrandbits
        self._position = position

    def below(self, count: int) -> int:
        return self._bits(16 if count <= 1024 else 64) % count

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def chance(self, percent: int) -> bool:
        return self.below(100) >= 100 - percent

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def weighted(self, weights: Mapping[T, int]) -> T:
        return _choice_at(self.below(sum(weights.values())), weights)

    def stratified(self, weights: Mapping[T, int]) -> T:
        """For a case's first choice: every run gets each kind in proportion to its weight."""
        if self._position is None:
            return self.weighted(weights)
        return _choice_at((self._position * _GOLDEN % 2**16 * sum(weights.values())) >> 16, weights)

    def in_turn(self, choices: Sequence[T]) -> T:
        """For a case's first choice, where a run has so few cases that it needs one of each."""
        if self._position is None:
            return self.pick(choices)
        return choices[self._position % len(choices)]

    def size(self, ranges: Mapping[tuple[int, int], int]) -> int:
        """A number from one of several weighted ranges: mostly small, now and then huge."""
        return self.between(*self.weighted(ranges))

    def sample(self, choices: Sequence[T], count: int) -> list[T]:
        left = list(choices)
        return [left.pop(self.below(len(left))) for _ in range(min(count, len(left)))]


def _choice_at(offset: int, weights: Mapping[T, int]) -> T:
    for choice, weight in weights.items():
        if (offset := offset - weight) < 0:
            return choice
    raise AssertionError("the weights do not add up")
