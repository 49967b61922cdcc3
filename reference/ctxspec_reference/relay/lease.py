"""A file lock that lets only one `Relay` object run a relay at a time.

The operating system releases the lock when its holder dies, so the lease needs no expiry.
"""

import os
from pathlib import Path
from typing import BinaryIO
from weakref import WeakSet

from ctxspec_reference.support.errors import LeaseHeld


class Lease:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: BinaryIO | None = None

    @property
    def is_held(self) -> bool:
        return self._file is not None

    def take(self) -> None:
        import fcntl  # Imported here, so that the rest of the library works without POSIX.

        if self._file:
            return
        file = self._path.open("ab")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise LeaseHeld(
                f"another Relay object or process holds the lease {self._path}"
            ) from None
        self._file = file
        _taken.add(self)

    def release(self) -> None:
        if self._file:
            import fcntl

            # Closing is not enough, since a process that was just forked shares the lock.
            fcntl.flock(self._file, fcntl.LOCK_UN)
        self.close()

    def close(self) -> None:
        """Give up this process's share of the lock."""
        if self._file:
            self._file.close()
            self._file = None


_taken: WeakSet[Lease] = WeakSet()


def _close_in_worker() -> None:
    """A forked worker must neither release its parent's lease nor keep it from others."""
    for lease in _taken:
        lease.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_in_worker)
