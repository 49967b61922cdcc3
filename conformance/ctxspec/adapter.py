"""What every adapter has, whatever its profile."""

from abc import ABC
from collections.abc import Awaitable, Sequence
from pathlib import Path
from typing import ClassVar, TypeAlias, TypeVar

T = TypeVar("T")

# Any call may be a plain method or an `async` one.
Answer: TypeAlias = T | Awaitable[T]


class Refused(Exception):
    """Raised by an adapter to decline a call. The rules say when that is right."""


class Adapter(ABC):  # noqa: B024  (each profile's base class adds the abstract calls)
    """Base of the profiles' base classes. Subclass one of those, not this."""

    name: ClassVar[str] = ""
    """The implementation's name, for the report."""

    version: ClassVar[str] = ""
    """The implementation's version, for the report."""

    refusals: ClassVar[Sequence[type[Exception]]] = (Refused, ValueError)
    """Exceptions that decline a call. Any other is a crash."""

    def __init__(self, directory: Path) -> None:
        """Start on a directory that is empty for a new case, and kept over a restart."""
        self.directory = directory

    def close(self) -> Answer[None]:
        """End this instance."""
        return None
