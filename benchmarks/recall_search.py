"""Compares the time of a `Recall` search among 100,000 facts and among 1,000."""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

from session_turns import WORDS, texts

from ctxspec_reference import Recall

SIZES = (1_000, 100_000)
ROUNDS = 7
QUERIES = 200
MAX_RATIO = 3


def queries(seed: int) -> list[str]:
    """Each has three of the 20 commonest words, and two found in about 1 of 300 to 8,000 facts."""
    random = Random(seed)
    return [
        " ".join([*random.sample(WORDS[:20], 3), *random.sample(WORDS[500:15_000], 2)])
        for _ in range(QUERIES)
    ]


def milliseconds_per_search(recall: Recall, seed: int) -> float:
    requests = queries(seed)
    started = time.perf_counter()
    blocks = [recall.block(query) for query in requests]
    elapsed = time.perf_counter() - started
    assert all(blocks)
    return elapsed / QUERIES * 1e3


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        stores = [stack.enter_context(Recall(Path(folder, f"{size}.db"), "ana")) for size in SIZES]
        for store, size in zip(stores, SIZES, strict=True):
            for number, text in zip(range(size), texts(0, 20), strict=False):
                store.remember(str(number), text)
        rounds = [
            [milliseconds_per_search(store, seed) for store in stores] for seed in range(ROUNDS)
        ]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    print(f"{small:.2f} ms -> {large:.2f} ms, {large / small:.2f} times (limit {MAX_RATIO})")
    return int(large / small > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
