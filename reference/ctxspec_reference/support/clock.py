"""The clock that all parts use, in milliseconds."""

import time
from collections.abc import Callable
from typing import TypeAlias

Clock: TypeAlias = Callable[[], int]


def wall_clock() -> int:
    """Milliseconds since 1970. Times are stored, so a monotonic clock would not work."""
    return time.time_ns() // 1_000_000
