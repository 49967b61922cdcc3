"""What every adapter has, whatever its profile."""

from abc import ABC
from collections.abc import Awaitable, Collection, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, TypeAlias, TypeVar

T = TypeVar("T")

# Any call may be a plain method or an `async` one.
Answer: TypeAlias = T | Awaitable[T]


class Refused(Exception):
    """An adapter raises this to refuse a call. The rules say when a refusal is allowed."""


class Adapter(ABC):  # noqa: B024  (each profile's base class adds the abstract calls)
    """The common parent of `Window`, `Budget` and so on. Subclass one of those, not this class."""

    name: ClassVar[str] = ""
    """The implementation's name, for the report."""

    version: ClassVar[str] = ""
    """The implementation's version, for the report."""

    refusals: ClassVar[Sequence[type[Exception]]] = (Refused, ValueError)
    """The exceptions that count as a refusal of a call. Any other exception is a crash."""

    lacks: ClassVar[Collection[str] | Mapping[str, Collection[str]]] = ()
    """The calls and features of the profile that the implementation does not have.

    A class that serves several profiles maps each profile's name to such a list.
    """

    def __init_subclass__(cls, **options: object) -> None:
        """A call that the class lacks is no longer abstract, so that it can have instances."""
        super().__init_subclass__(**options)
        lists = cls.lacks.values() if isinstance(cls.lacks, Mapping) else [cls.lacks]
        for names in lists:
            for name in map(str, names if isinstance(names, Collection) else ()):
                if getattr(getattr(cls, name, None), "__isabstractmethod__", False):
                    setattr(cls, name, None)

    def __init__(self, directory: Path) -> None:
        """Keep all state in `directory`. It is empty for a new case, and survives a restart."""
        self.directory = directory

    def close(self) -> Answer[None]:
        """Release resources. The kit calls this before a restart and at the end of a case."""
        return None
