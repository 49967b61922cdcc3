"""A Python adapter in a child process, so that a hang or a crash cannot take the run down."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from ctxspec.errors import UsageError
from ctxspec.transport import protocol
from ctxspec.transport.connection import Connection, Lost
from ctxspec.transport.process import Process

CALL_TIMEOUT = 10.0
START_TIMEOUT = 120.0


class Child(Connection):
    def __init__(self, target: str, timeout: float = CALL_TIMEOUT) -> None:
        super().__init__()
        self._target = target
        self._timeout = timeout
        self._env = dict(os.environ)
        self._lifeline = os.pipe()
        self._launches = 0
        self._process: Process | None = None
        self._is_fresh = True
        self._last_output = b""

    def _exchange(self, method: str, line: bytes) -> Iterator[bytes]:
        if self._process is None and method != protocol.HELLO:
            try:
                self.hello()
            except UsageError as error:
                raise Lost(f"could not start again: {error}") from None
        self._process = self._process or self._launch()
        # Libraries often import and warm up lazily, so the first instance belongs to start-up.
        if method == protocol.HELLO or (method == protocol.OPEN and self._is_fresh):
            self._is_fresh = method == protocol.HELLO
            return self._process.exchange(line, START_TIMEOUT, "the limit for start-up")
        return self._process.exchange(line, self._timeout, "--timeout")

    def _launch(self) -> Process:
        # Each process hashes differently, and each run alike.
        self._launches += 1
        env = self._env | {"PYTHONHASHSEED": str(self._launches)}
        lifeline = self._lifeline[0]
        serve = [sys.executable, "-P", "-u", "-m", "ctxspec.transport.serve"]
        return Process([*serve, self._target, str(lifeline)], env, keep_open=lifeline)

    def _end(self, orderly: bool) -> None:
        process, self._process = self._process, None
        if process:
            process.end(orderly)
            self._last_output += process.output

    def _abandon(self) -> None:
        self._end(orderly=False)

    def renew(self) -> bool:
        self._end(orderly=True)
        return True

    def take_output(self) -> str:
        output, self._last_output = self._last_output, b""
        if self._process:
            output += self._process.output
            self._process.output = b""
        return output.decode(errors="replace")

    def close(self) -> None:
        try:
            self._end(orderly=True)
        finally:
            for descriptor in self._lifeline:
                with suppress(OSError):
                    os.close(descriptor)
