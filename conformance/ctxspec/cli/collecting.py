"""Python's garbage collector, tuned for a command."""

import atexit
import gc


def collect_rarely() -> None:
    """Cases make many small objects and few cycles, so frequent collections only cost time."""
    gc.freeze()
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
