"""Ready-made adapters. Each only translates calls, and the library under test does the work."""

from collections.abc import Iterator
from contextlib import contextmanager

from ctxspec.support.errors import UsageError


@contextmanager
def _needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        command = f"pip install 'ctxspec[{extra}]'"
        raise UsageError(f"this adapter needs {error.name}. Install it with: {command}") from None
