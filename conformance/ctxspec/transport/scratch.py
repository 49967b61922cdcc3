"""An empty directory with a new name for each case."""

import shutil
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ctxspec.support.errors import UsageError
from ctxspec.transport.posix import ram_disk


class Scratch:
    def __init__(self) -> None:
        self._roots: dict[bool, TemporaryDirectory[str]] = {}
        self._current: Path | None = None
        self._numbers = count(1)

    def next_directory(self, on_disk: bool) -> Path:
        """Make a new directory, and delete the previous one."""
        # A store that syncs to disk at each commit runs several times faster on a RAM disk.
        if on_disk not in self._roots:
            self._roots[on_disk] = TemporaryDirectory(
                prefix="ctxspec-", dir=None if on_disk else ram_disk(), ignore_cleanup_errors=True
            )
        if self._current:
            shutil.rmtree(self._current, ignore_errors=True)
        self._current = Path(self._roots[on_disk].name, f"case-{next(self._numbers)}")
        self._current.mkdir()
        return self._current

    def move(self, directory: Path) -> Path:
        """Rename the current case's directory, and return the new path."""
        try:
            self._current = directory.rename(directory.with_name(f"moved-{next(self._numbers)}"))
        except PermissionError as error:
            raise UsageError(
                f"cannot rename {directory} for a restart: {error.strerror}. On Windows, the "
                "adapter's close() must close every file that the adapter opened there"
            ) from None
        return self._current

    def remove(self) -> None:
        while self._roots:
            self._roots.popitem()[1].cleanup()
        self._current = None
