"""The `traffic` steps that a default run has: prefixes whose fields are chosen one by one."""

import math
import statistics
from collections.abc import Iterator, Sequence
from itertools import product

from ctxspec.model.plan import Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Record

_ROOMY = {"requests": 1000, "tokens": 10**9}
_NO_ROOM = {"requests": 0, "tokens": 0}
_TOKEN_SIZES = [
    [0] * 6,
    [1] * 6,
    [1000] * 6,
    [700, 0, 1300, 0, 1, 499],
    [200_000, 10, 20, 30, 40, 50],
    [10, 20, 30, 40, 50, 200_000],
]
# What each prefix is worth, as a multiple of its `rewrite_cost`. Above 1, its class is `pin`.
_WORTHS: list[list[float]] = [[9.0] * 6, [9, 0.9] * 3, [0.9] * 5 + [9], [2, 3, 5, 9, 20, 50]]
# Rates before they are bent to an exponent. No two ways to fit a slope agree on all of them.
_SHAPES = [
    [3, 2, 1],
    [2, 2, 1],
    [2, 1, 1],
    [9, 9, 9, 1, 1, 1],
    [9, *[1] * 11],
    [*[9] * 11, 1],
    [27, 27, *[9] * 3, *[3] * 12, *[1] * 4],
    [*range(20, 0, -1)],
    [2**-rank for rank in range(12)],
]


def classes() -> Iterator[Step]:
    """Each side of each boundary between classes, with extreme values in the other fields."""
    options: dict[str, Sequence[object]] = {
        "arrivals": [1e-9, 1e-4, 0.004, 0.5, 0.999, 1.001, 2, 10**6],
        "worth": [0, 0.5, 0.999, 1.001, 1000],
        "idle": [(0, 0), (1, -1), (1, 1), (10**5, 0)],
        "tokens": [0, 1, 1023, 10**6],
        "cost": [1e-6, 0.5, 1, 10**6],
    }
    rows = mixes(options)
    rows += [row | {"arrivals": 0} for row in mixes({**options, "arrivals": [0]})]
    prefixes = [
        _prefix(index, row["arrivals"], row["worth"], row["tokens"], row["cost"])
        | dict(zip(("idle_lifetimes", "idle_ms"), row["idle"], strict=True))
        for index, row in enumerate(rows)
    ]
    # A class depends neither on the other prefixes, nor on the headroom, nor on an earlier call.
    yield _traffic(prefixes, _ROOMY)
    yield _traffic([each for each in prefixes if not each["arrivals"]], _ROOMY)
    for index, prefix in enumerate(prefixes):
        yield _traffic([prefix | {"id": "p0"}], {"requests": index % 2, "tokens": 1000})


def headrooms() -> Iterator[Step]:
    """A limit is at, or just below, what some of the prefixes take."""
    options: dict[str, Sequence[object]] = {
        "sizes": _TOKEN_SIZES,
        "worths": _WORTHS,
        "count": [1, 2, 6, 6],
        "peak": [0.9, 0.9, 3],
        "requests": [0, 1, 2, 5, 1000, 1000],
        "tokens_of": [0, 1, 2, 3, 6, 6],
        "spare": [-1, -1, 0, 10**9],
    }
    for mix in mixes(options):
        tokens = max(0, sum(mix["sizes"][: min(mix["count"], mix["tokens_of"])]) + mix["spare"])
        prefixes = _zipf(1.6, mix["sizes"], mix["worths"], mix["peak"])[: mix["count"]]
        yield _traffic(prefixes, {"requests": mix["requests"], "tokens": tokens})


def successions() -> Iterator[Step]:
    """Each of these calls follows each other one, with the same ids. None may affect the next."""
    sizes, worths = [1000] * 6, _WORTHS[0]
    steep, few_tokens = _zipf(1.6, sizes, worths), {"requests": 1000, "tokens": 2999}
    calls = [
        _traffic(steep, _ROOMY),
        _traffic(steep, few_tokens),
        _traffic(steep, {"requests": 2, "tokens": 10**9}),
        _traffic(_zipf(1.6, [1500] * 6, worths), few_tokens),
        _traffic(_zipf(1.6, sizes, worths[:1] + [0.95] * 5), few_tokens),
        _traffic(
            [each | {"id": f"p{5 - rank}"} for rank, each in enumerate(steep[:4])], few_tokens
        ),
        *(_traffic(_zipf(exponent, sizes, worths), _ROOMY) for exponent in (0.3, 0.89, 1.11)),
        _traffic([each | {"arrivals": 0, "idle_lifetimes": 2} for each in steep], few_tokens),
    ]
    yield from walks(calls, 2, 1)[0]


def slopes(rng: Rng) -> Iterator[Step]:
    """Uneven rates of any magnitude, whose exponent is just outside the tolerance."""
    for shape, exponent, peak in product(_SHAPES, (0.89, 1.11), (1e-7, 0.9, 10**7)):
        logs = [math.log(rate / shape[0]) for rate in shape]
        ranks = [math.log(rank + 1) for rank in range(len(shape))]
        bend = -exponent / statistics.linear_regression(ranks, logs).slope
        prefixes = [
            _prefix(index, peak * math.exp(bend * log), rng.pick([0.5, 9]), rng.pick([0, 50, 9000]))
            | {"idle_lifetimes": rng.pick([0, 0, 2])}
            for index, log in enumerate(logs)
        ]
        prefixes += [_prefix(len(shape) + index, 0, 9, 50) for index in range(rng.pick([0, 0, 4]))]
        yield _traffic(rng.sample(prefixes, len(prefixes)), rng.pick([_ROOMY, _ROOMY, _NO_ROOM]))


def _zipf(
    exponent: float, sizes: Sequence[int], worths: Sequence[float], peak: float = 0.9
) -> list[Record]:
    return [
        _prefix(index, peak / (index + 1) ** exponent, worth, tokens)
        for index, (tokens, worth) in enumerate(zip(sizes, worths, strict=True))
    ]


def _prefix(index: int, arrivals: float, worth: float, tokens: int, cost: float = 2) -> Record:
    return {
        "id": f"p{index}",
        "arrivals": _rounded(arrivals),
        "tokens": tokens,
        "saving": _rounded(worth * cost / (arrivals or 1)),
        "rewrite_cost": cost,
    }


def _rounded(number: float) -> float:
    """The last digits of a power differ between machines, and a plan must not."""
    rounded = float(f"{number:.6g}")
    return int(rounded) if rounded.is_integer() and rounded < 2**53 else rounded


def _traffic(prefixes: list[Record], headroom: Record) -> Step:
    return Step("traffic", {"prefixes": prefixes, "headroom": headroom})
