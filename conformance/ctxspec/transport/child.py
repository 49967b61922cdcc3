"""An adapter in a child process, so that a hang or a crash cannot take the run down."""

import os
import sys
from abc import abstractmethod
from collections.abc import Iterator

from ctxspec.host import protocol
from ctxspec.support.errors import UsageError
from ctxspec.transport.connection import AdapterLost
from ctxspec.transport.posix import require_posix
from ctxspec.transport.process import Process
from ctxspec.transport.rpc import RpcConnection


class ProcessConnection(RpcConnection):
    """Starts the adapter's process on the first request, and again after the process ends."""

    def __init__(self, timeout: float) -> None:
        require_posix()
        super().__init__()
        self._timeout = timeout
        self.env = dict(os.environ)
        self._launches = 0
        self._process: Process | None = None
        # These two are about the processes that have ended.
        self._earlier_output = b""
        self._earlier_printed = 0

    @property
    def printed(self) -> int:
        return self._earlier_printed + (self._process.printed if self._process else 0)

    def _exchange(self, method: str, line: bytes) -> Iterator[bytes]:
        if self._process is None and method != protocol.HELLO:
            try:
                self.hello()
            except UsageError as error:
                raise AdapterLost(f"could not start again: {error}") from None
        if self._process is None:
            self._process = self._start()
        if method == protocol.HELLO:
            return self._process.exchange(line, protocol.START_TIMEOUT, "the limit for start-up")
        return self._process.exchange(line, self._timeout, "--timeout")

    def _start(self) -> Process:
        # Each process gets another hash seed, and every run uses the same sequence of seeds.
        self._launches += 1
        return self._launch(self.env | {"PYTHONHASHSEED": str(self._launches)})

    @abstractmethod
    def _launch(self, env: dict[str, str]) -> Process: ...

    def _end(self, orderly: bool) -> None:
        process, self._process = self._process, None
        if process:
            process.end(orderly)
            self._earlier_output += process.output
            self._earlier_printed += process.printed

    def _abandon(self) -> None:
        self._end(orderly=False)

    def renew(self) -> bool:
        self._end(orderly=True)
        return True

    def take_output(self) -> str:
        output, self._earlier_output = self._earlier_output, b""
        if self._process:
            output += self._process.output
            self._process.output = b""
        return output.decode(errors="replace")

    def _close(self) -> None:
        self._end(orderly=True)


class Child(ProcessConnection):
    """Python adapter classes, served by `python -m ctxspec.host`."""

    def __init__(self, target: str, timeout: float = protocol.CALL_TIMEOUT) -> None:
        super().__init__(timeout)
        self._target = target
        self._spare: Process | None = None

    def _start(self) -> Process:
        """Also start a spare interpreter, so that the next restart does not wait for one.

        The spare imports none of the user's code until it gets its first request.
        """
        process = self._spare or super()._start()
        self._spare = super()._start()
        return process

    def _close(self) -> None:
        try:
            if self._spare:
                self._spare.end(orderly=False)
        finally:
            super()._close()

    def _launch(self, env: dict[str, str]) -> Process:
        env["PYTHONIOENCODING"] = "utf-8:backslashreplace"  # Printing any text must be harmless.
        return Process([sys.executable, "-P", "-u", "-m", "ctxspec.host", self._target], env)
