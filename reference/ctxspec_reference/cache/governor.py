"""Decides which cached prefixes are worth keeping warm. It runs separately from requests."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ctxspec_reference.support.arguments import (
    as_tuple,
    check_count,
    check_id,
    check_type,
    is_number,
)
from ctxspec_reference.support.errors import InvalidInput

_HOUR_MS = 3_600_000


class PrefixClass(StrEnum):
    PIN = "pin"
    LAZY_REBUILD = "lazy-rebuild"
    RIDE_NATURAL = "ride-natural"
    EVICT = "evict"


@dataclass(frozen=True)
class Prefix:
    id: str
    per_hour: float
    """How many requests per hour start with this prefix."""
    idle_ms: int
    tokens: int
    saving: float
    """The value of the latency that one cache hit saves, in the unit of `rewrite_cost`."""
    rewrite_cost: float

    def __post_init__(self) -> None:
        check_id("id", self.id)
        check_count("idle_ms", self.idle_ms)
        check_count("tokens", self.tokens)
        for field in ("per_hour", "saving", "rewrite_cost"):
            value = getattr(self, field)
            if not is_number(value) or not 0 <= value < math.inf:
                raise InvalidInput(field, f"must be a finite number of 0 or more, not {value!r}")


@dataclass(frozen=True)
class WarmingPlan:
    classes: Mapping[str, PrefixClass]
    exponent: float | None
    """The workload's Zipf exponent, or None if fewer than two prefixes have requests."""
    defeated: bool
    """True if requests are spread so evenly over the prefixes that warming is not worth it."""
    warm: Sequence[str]
    """The ids of the prefixes to warm, highest gain first."""


def govern(
    prefixes: Iterable[Prefix], requests: int, tokens: int, lifetime_ms: int = 300_000
) -> WarmingPlan:
    """`requests` and `tokens` are what the rate limit still allows. Each warm-up is one request."""
    for field, value in (("requests", requests), ("tokens", tokens), ("lifetime_ms", lifetime_ms)):
        check_count(field, value)
    prefixes = as_tuple("prefixes", prefixes)
    classes: dict[str, PrefixClass] = {}
    for index, prefix in enumerate(prefixes):
        check_type(f"prefixes[{index}]", prefix, Prefix)
        if prefix.id in classes:
            raise InvalidInput(f"prefixes[{index}].id", f"{prefix.id!r} is given twice")
        classes[prefix.id] = _class_of(prefix, lifetime_ms)
    exponent = _zipf_exponent([prefix.per_hour for prefix in prefixes if prefix.per_hour])
    defeated = exponent is not None and round(exponent, 9) <= 1
    warm: list[str] = []
    pinned = [
        prefix for prefix in prefixes if classes[prefix.id] is PrefixClass.PIN and not defeated
    ]
    for prefix in sorted(pinned, key=lambda prefix: (-_gain(prefix, lifetime_ms), prefix.id)):
        if len(warm) < requests and prefix.tokens <= tokens:
            warm.append(prefix.id)
            tokens -= prefix.tokens
    return WarmingPlan(classes, exponent, defeated, warm)


def _requests_per_lifetime(prefix: Prefix, lifetime_ms: int) -> float:
    return prefix.per_hour * lifetime_ms / _HOUR_MS


def _gain(prefix: Prefix, lifetime_ms: int) -> float:
    return _requests_per_lifetime(prefix, lifetime_ms) * prefix.saving - prefix.rewrite_cost


def _class_of(prefix: Prefix, lifetime_ms: int) -> PrefixClass:
    if not prefix.per_hour and prefix.idle_ms > lifetime_ms:
        return PrefixClass.EVICT
    if _requests_per_lifetime(prefix, lifetime_ms) >= 1:
        return PrefixClass.RIDE_NATURAL
    return PrefixClass.PIN if _gain(prefix, lifetime_ms) > 0 else PrefixClass.LAZY_REBUILD


def _zipf_exponent(weights: list[float]) -> float | None:
    if len(weights) < 2:
        return None
    log_ranks = [math.log(rank) for rank in range(1, len(weights) + 1)]
    log_weights = [math.log(weight) for weight in sorted(weights, reverse=True)]
    return -statistics.linear_regression(log_ranks, log_weights).slope
