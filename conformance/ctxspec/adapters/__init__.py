"""Ready adapters. Each only translates, and leaves all the work to the library under test."""

from collections.abc import Iterator
from contextlib import contextmanager

from ctxspec.errors import UsageError


@contextmanager
def _needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        command = f"pip install 'ctxspec[{extra}]'"
        raise UsageError(f"this adapter needs {error.name}. Install it: {command}") from None
