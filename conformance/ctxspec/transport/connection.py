"""A case's only way to reach the adapter, and the directory in which the adapter works."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

from ctxspec.model.trace import Event
from ctxspec.support.values import Record

Seen = TypeVar("Seen")


class AdapterLost(Exception):
    """The adapter timed out, exited or broke the protocol."""


class Connection(ABC):
    """`certify` records all that passes through a connection, and `verify` plays that back."""

    overlap = 1
    """How many cases can run at once, each on a `sibling`."""

    @abstractmethod
    def begin(self, case_id: str) -> None: ...

    @abstractmethod
    def request(self, method: str, params: Record) -> Event: ...

    @abstractmethod
    def renew(self) -> bool:
        """Continue in a new process if the adapter has a process of its own. Return whether so."""

    @abstractmethod
    def take_output(self) -> str:
        """The end of what the adapter has printed since this method was last called."""

    @abstractmethod
    def next_directory(self, on_disk: bool) -> Path:
        """Make an empty directory, and delete the previous one. `on_disk` rules out a RAM disk."""

    @abstractmethod
    def move(self, directory: Path) -> Path:
        """Rename the directory, and return its new path."""

    def sibling(self) -> "Connection":
        """A connection for one case, which may run in another thread."""
        return self

    def rejoin(self, sibling: "Connection") -> None:
        """Called for each sibling after its case, in the order of the cases."""
        return

    def abandon_case(self) -> None:
        """The kit has rejected an answer. Its only further call in this case is `close`."""
        return

    def change_files(self, change: Callable[[], object]) -> None:
        """A driver makes every change to the directory through this method."""
        change()

    def observe(self, what: str, look: Callable[[], Seen]) -> Seen:
        """A driver reads the directory only through this method. `look` returns a JSON value."""
        return look()


class LiveConnection(Connection):
    """Reaches an implementation that really runs. Leaving the context ends its processes."""

    @property
    def printed(self) -> int:
        """How many bytes an adapter's processes have written to stderr."""
        return 0

    @abstractmethod
    def hello(self) -> Record: ...

    def __enter__(self) -> Self:
        return self

    @abstractmethod
    def __exit__(self, *exception: object) -> None: ...
