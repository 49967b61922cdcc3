"""Orders of actions and mixes of options that a run covers for certain, and not by chance.

A fault often needs two features to meet, or three calls in a rare order. These lists depend on no
seed, so the cases of a run can share one out among them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any, TypeVar

T = TypeVar("T")


def walks(actions: Sequence[T], length: int, count: int) -> list[list[T]]:
    """`count` lists, in which every sequence of `length` actions occurs, repeats included.

    Together they have about `len(actions) ** length` actions.
    """
    cycle = [actions[index] for word in _lyndon_words(len(actions), length) for index in word]
    starts = [len(cycle) * part // count for part in range(count + 1)]
    return [(cycle * length)[starts[part] : starts[part + 1] + length - 1] for part in range(count)]


def mixes(options: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """A few choices of one value for each option, in which any two values of two options meet."""
    sizes = [*map(len, options.values())]
    unmet = {
        ((first, one), (second, other)): None
        for first, second in combinations(range(len(sizes)), 2)
        for one, other in product(range(sizes[first]), range(sizes[second]))
    }
    rows: list[dict[str, Any]] = []
    while unmet:
        row = dict(next(iter(unmet)))
        for option in (each for each in range(len(sizes)) if each not in row):
            gains = [
                sum(_pair(chosen, (option, value)) in unmet for chosen in row.items())
                for value in range(sizes[option])
            ]
            # Ties go round, so that no option stays at its first value.
            best = [value for value, gain in enumerate(gains) if gain == max(gains)]
            row[option] = best[len(rows) % len(best)]
        for pair in combinations(sorted(row.items()), 2):
            unmet.pop(pair, None)
        rows.append({name: options[name][row[index]] for index, name in enumerate(options)})
    return rows


_Choice = tuple[int, int]


def _pair(one: _Choice, other: _Choice) -> tuple[_Choice, _Choice]:
    return min(one, other), max(one, other)


def _lyndon_words(letters: int, length: int) -> Iterator[list[int]]:
    """Those whose length divides `length`. In this order they join into a de Bruijn sequence."""
    word = [0]
    while word:
        if length % len(word) == 0:
            yield word
        word = (word * length)[:length]
        while word and word[-1] == letters - 1:
            word.pop()
        if word:
            word[-1] += 1
