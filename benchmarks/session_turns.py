"""Compares the time and memory of a `Session` turn with 100,000 stored spans and with 1,000."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

from ctxspec_reference import Limits, Query, Session

SIZES = (1_000, 100_000)
ROUNDS = 5
TURNS = 60
MAX_RATIO = 2
WORDS = [f"w{rank}" for rank in range(1, 20_001)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def texts(seed: int, words: int) -> Iterator[str]:
    random = Random(seed)
    while True:
        yield " ".join(random.choices(WORDS, cum_weights=ZIPF, k=words))


def fill(path: Path, size: int) -> None:
    """Put all spans in one trace, so that no reset makes the planner's job easier."""
    with Session(path, Limits()) as session:
        session.append("system", "Be brief.")
        for number, text in zip(range(size - 1), texts(0, 30), strict=False):
            session.append(["user", "assistant", "tool"][number % 3], text)


def measure(path: str, seed: int) -> dict[str, float]:
    """Each turn stores a request, plans a view for it, and reads one page of elided spans."""
    requests = texts(seed, 12)
    with Session(path) as session:

        def turn() -> float:
            request = next(requests)
            started = time.perf_counter()
            session.append("user", request)
            view = session.turn(Query([request], budget=2000))
            assert view.messages() and session.elided(view)
            return time.perf_counter() - started

        seconds = statistics.mean(turn() for _ in range(TURNS))
        resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        tracemalloc.start()
        for _ in range(10):
            turn()
        allocated = tracemalloc.get_traced_memory()[1]
    return {"ms": seconds * 1e3, "process MB": resident / 1e6, "allocated kB": allocated / 1e3}


def run_in_child(*arguments: object) -> bytes:
    """Filling also runs in a child, because a child inherits its parent's peak memory."""
    return subprocess.check_output([sys.executable, __file__, *map(str, arguments)])


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{size}.db") for size in SIZES]
        for path, size in zip(paths, SIZES, strict=True):
            run_in_child("fill", path, size)
        # Alternate the two sizes, so that other load on the machine slows both.
        rounds = [
            [json.loads(run_in_child("measure", path, seed + 1)) for path in paths]
            for seed in range(ROUNDS)
        ]
    ratios = []
    for unit in rounds[0][0]:
        small, large = (
            statistics.median(measured[index][unit] for measured in rounds) for index in (0, 1)
        )
        ratios.append(large / small)
        print(f"{unit:13} {small:7.1f} -> {large:7.1f}, {ratios[-1]:.2f} times (limit {MAX_RATIO})")
    return int(max(ratios) > MAX_RATIO)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["fill", path, size]:
            fill(Path(path), int(size))
        case ["measure", path, seed]:
            print(json.dumps(measure(path, int(seed))))
        case _:
            sys.exit(main())
