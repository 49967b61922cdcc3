"""Hands a call over to the adapter's process on the same core.

The two processes take turns, and on a virtual machine waking an idle core can take longer than
the call itself. Each is tied to the core only while it sleeps, so adapters have all the cores.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

if sys.platform == "linux":
    _ALL = os.sched_getaffinity(0)

    @cache
    def _current_core() -> Callable[[], int]:
        import ctypes

        return ctypes.CDLL(None).sched_getcpu

    def share_core(pid: int) -> None:
        with suppress(OSError):
            core = [_current_core()()]
            os.sched_setaffinity(0, core)
            os.sched_setaffinity(pid, core)

    def use_all_cores() -> None:
        with suppress(OSError):
            os.sched_setaffinity(0, _ALL)

else:

    def share_core(pid: int) -> None:
        pass

    def use_all_cores() -> None:
        pass
