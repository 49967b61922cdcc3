"""Generates the prefixes for `govern`, and works out the answers that the rules allow."""

import math
import statistics
from collections.abc import Sequence

from ctxspec.support.values import Record

HOUR_MS = 3_600_000
EXPONENT_TOLERANCE = 0.1  # This close to an exponent of 1, `defeated` may be true or false.
_ROUNDING = 1e-6


def generate_prefixes(
    lifetime_ms: int,
    count: int,
    exponent: int,
    arrivals: int,
    saving: int,
    quiet: int = 0,
    peak: int = 1,
    knee: int | None = None,
    tail: int = 0,
    varied: bool = False,
    ids: Sequence[str] = (),
) -> list[Record]:
    highest_rate = arrivals / 100 * HOUR_MS / lifetime_ms
    rates = [
        float(f"{highest_rate / rank ** (exponent / 100):.8g}") for rank in range(1, count + 1)
    ]
    for rank in range(knee + 1, count + 1) if knee else ():
        rates[rank - 1] = float(f"{rates[rank - 2] * (1 - 1 / rank) ** (tail / 100):.8g}")
    rates[0] *= peak
    idle = [lifetime_ms + 1, lifetime_ms - 1, lifetime_ms * 9]
    prefixes: list[Record] = [
        {
            "id": f"p{index}",
            "per_hour": rate,
            "idle_ms": idle[(index - count) % 3],
            "tokens": 1000 * (1 + index % 3),
            "saving": saving,
            "rewrite_cost": 1.25 + index % 2,
        }
        for index, rate in enumerate([*rates, *[0] * quiet])
    ]
    for index, prefix in enumerate(prefixes if varied else ()):
        if index % 3 and (requests := prefix["per_hour"] * lifetime_ms / HOUR_MS):
            worth = 1.01 if index % 3 == 1 else 0.99  # just above or below what warming costs
            prefix["saving"] = float(f"{worth * prefix['rewrite_cost'] / requests:.6g}")
        prefix["tokens"] = (1001, 0, 1, 2500, 499)[index % 5]
    for prefix, name in zip(prefixes, ids, strict=False):
        prefix["id"] = name
    return prefixes[1::2] + prefixes[::2][::-1]  # The adapter must sort them itself.


def in_real_time(prefix: Record, lifetime_ms: int) -> Record:
    """A prefix of a `traffic` step, as `govern` takes it."""
    idle_ms = prefix.get("idle_lifetimes", 0) * lifetime_ms + prefix.get("idle_ms", 0)
    return {
        "id": prefix["id"],
        "per_hour": float(f"{prefix['arrivals'] * HOUR_MS / lifetime_ms:.8g}"),
        "idle_ms": max(0, idle_ms),
        **{name: prefix[name] for name in ("tokens", "saving", "rewrite_cost")},
    }


def allowed_classes(prefix: Record, lifetime_ms: int) -> list[str]:
    """Return two classes if the prefix is exactly on the boundary between them."""
    if not prefix["per_hour"] and prefix["idle_ms"] >= lifetime_ms:
        return ["evict"] if prefix["idle_ms"] > lifetime_ms else ["evict", "lazy-rebuild"]
    arrivals = prefix["per_hour"] * lifetime_ms / HOUR_MS
    classes = (_class_at(arrivals * (1 + error), prefix) for error in (-_ROUNDING, _ROUNDING))
    return sorted(set(classes))


def _class_at(arrivals: float, prefix: Record) -> str:
    if arrivals >= 1:
        return "ride-natural"
    return "pin" if arrivals * prefix["saving"] > prefix["rewrite_cost"] else "lazy-rebuild"


def zipf_exponent(prefixes: list[Record]) -> float | None:
    rates = sorted((prefix["per_hour"] for prefix in prefixes if prefix["per_hour"]), reverse=True)
    if len(rates) < 3:
        return None
    ranks = [math.log(rank) for rank in range(1, len(rates) + 1)]
    return -statistics.linear_regression(ranks, list(map(math.log, rates))).slope
