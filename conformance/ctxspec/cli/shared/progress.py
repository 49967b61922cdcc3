"""A line on stderr that says what a long run is doing, with a bar on a terminal."""

import shutil
import sys
import threading
from typing import Self

import click

from ctxspec.support.escaping import one_line

TERMINAL_PERIOD = 0.3  # seconds
LOG_PERIOD = 3.0
BAR_WIDTH = 24


class Progress:
    """Prints from a thread, so that it keeps updating during a slow call."""

    def __init__(self, status: str = "starting", is_quiet: bool = False) -> None:
        self._status = status
        self._is_quiet = is_quiet
        self._cases = self._total = 0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)

    def expect(self, cases: int) -> None:
        self._total += cases

    def __call__(self, status: str, cases: int = 0) -> None:
        self._status = status
        self._cases += cases

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()

    def line(self, has_bar: bool) -> str:
        if not self._total:
            return one_line(self._status)
        share = min(1, self._cases / self._total)
        bar = f"[{'#' * round(share * BAR_WIDTH):-<{BAR_WIDTH}}] " if has_bar else ""
        return f"{bar}{share:4.0%} {one_line(self._status)}"

    def _show(self) -> None:
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            while not self._done.wait(TERMINAL_PERIOD):
                click.echo(f"\r{self.line(has_bar=True)[:width]:{width}}", err=True, nl=False)
            click.echo(f"\r{'':{width}}\r", err=True, nl=False)
            return
        shown = None
        while not self._is_quiet and not self._done.wait(LOG_PERIOD):
            if shown != (line := self.line(has_bar=False)):
                click.echo(shown := line, err=True)
