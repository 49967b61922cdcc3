"""Draws a new sample of mutants, and stores it in sample.txt.

Run it as `PYTHONPATH=tools python -m mutation.sampling --seed 1`. The new mutants have new ids, so
survivors.yaml must then be written again.
"""

import argparse
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutation.places import PACKAGE, Place, Position, SourceFile, usable_operators

SAMPLE = Path(__file__).with_name("sample.txt")

_HEADER = """\
# The mutants that `nox -s mutation` tries, drawn with seed {seed}. sampling.py draws a new sample.
# Columns: id, file, enclosing function or class, operator, and the place's number (from 1) among
# that operator's places in that scope. Correct a line when you rename or move its file or scope,
# or when you add or remove an earlier place of its operator in that scope. Keep the id.
"""


class SampleError(Exception):
    """The stored sample cannot be read, or does not match the reference."""


@dataclass(frozen=True)
class Mutant:
    id: str
    place: Place


def load_sample(path: Path = SAMPLE) -> list[Mutant]:
    """Raise `SampleError`, which lists every line whose place cannot be found."""
    mutants, problems = [], []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                mutants.append(_read_mutant(line))
            except SampleError as error:
                problems.append(f"{path}:{number}: {error}")
    if problems:
        advice = "Correct these lines if the code moved, or delete them if it was removed."
        raise SampleError("\n".join([*problems, advice]))
    return mutants


def store_sample(mutants: Iterable[Mutant], seed: int, path: Path = SAMPLE) -> None:
    lines = []
    for mutant in sorted(mutants, key=lambda mutant: (mutant.place.file, mutant.place.position)):
        place = mutant.place
        lines.append(f"{mutant.id} {place.file} {place.scope} {place.operator} {place.ordinal}\n")
    path.write_text(_HEADER.format(seed=seed) + "".join(lines))


def draw_sample(size: int, seed: int) -> list[Mutant]:
    """Every position in the source is equally likely, however many operators apply to it."""
    files = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))
    mutants = [mutant for file in files for mutant in _one_for_each_position(file, seed)]
    return sorted(mutants, key=lambda mutant: mutant.id)[:size]


def _one_for_each_position(file: str, seed: int) -> Iterator[Mutant]:
    source = SourceFile(file)
    choices_at: dict[Position, list[Place]] = {}
    for operator in usable_operators():
        for place in source.places(operator):
            choices_at.setdefault(place.position, []).append(place)
    for position, choices in choices_at.items():
        digest = hashlib.sha256(f"{seed} {file} {position}".encode()).hexdigest()
        yield Mutant(digest[:8], choices[int(digest[8:16], 16) % len(choices)])


_parsed = cache(SourceFile)


def _read_mutant(line: str) -> Mutant:
    columns = line.split()
    if len(columns) != 5 or not columns[4].isdecimal():
        raise SampleError("expected an id, a file, a scope, an operator and a number")
    mutant_id, file, scope, operator, ordinal = columns
    if not (PACKAGE / file).is_file():
        raise SampleError(f"mutant {mutant_id} is in {file}, but that file does not exist")
    if operator not in usable_operators():
        raise SampleError(f"mutant {mutant_id} uses {operator}, which cosmic-ray does not offer")
    places = [place for place in _parsed(file).places(operator) if place.scope == scope]
    if not 1 <= int(ordinal) <= len(places):
        raise SampleError(
            f"mutant {mutant_id} is place {ordinal} of {operator} in {scope} of {file}, "
            f"but the operator now has {len(places)} places there"
        )
    return Mutant(mutant_id, places[int(ordinal) - 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--size", type=int, default=400)
    parser.add_argument("--output", type=Path, default=SAMPLE)
    options = parser.parse_args()
    store_sample(draw_sample(options.size, options.seed), options.seed, options.output)


if __name__ == "__main__":
    main()
