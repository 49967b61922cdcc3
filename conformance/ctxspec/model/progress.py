"""How a long run says what it is doing."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, status: str, cases: int = 0) -> None:
        """`cases` is the number of generated cases that have run since the last call."""


def no_progress(status: str, cases: int = 0) -> None:
    pass
