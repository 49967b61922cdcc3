"""Exchanges lines with a child process, within limits of time and size."""

import os
import selectors
import signal
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from ctxspec.host.protocol import MAX_LINE
from ctxspec.transport.connection import AdapterLost
from ctxspec.transport.posix import ProcessGroup

KEPT_OUTPUT = 4000  # bytes at the end of stderr that are shown with a failure
FLOOD = 4 << 20  # bytes on stderr, above which the kit advises logging less
MAX_PRINTED = 64 << 20  # bytes on stderr in one call to a --command program
LOG_LESS = "Make the adapter log less, or log to a file"

_READ_SIZE = 1 << 16
_EXIT_TIMEOUT = 2.0  # seconds for the process to exit by itself
_LIVENESS_INTERVAL = 0.25  # seconds between checks that a silent process still runs


class Process:
    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], is_users_program: bool = False
    ) -> None:
        """A user's program implements the protocol itself, so its errors get advice about that."""
        self._is_users_program = is_users_program
        self._group = group = ProcessGroup(command, env)
        self._stdin = group.stdin.fileno()
        self._stdout = group.stdout.fileno()
        self._stderr = group.stderr.fileno()
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._stdout, selectors.EVENT_READ)
        self._selector.register(self._stderr, selectors.EVENT_READ)
        self._partial_line = bytearray()
        self.output = b""  # the end of stderr
        self.printed = 0  # bytes written to stderr

    def exchange(self, line: bytes, timeout: float, limit_name: str) -> Iterator[bytes]:
        """Send a line, and yield the lines that come back until the caller has its response."""
        deadline = time.monotonic() + timeout
        printed_before = self.printed
        unsent = self._send(memoryview(line))
        if unsent:
            self._selector.register(self._stdin, selectors.EVENT_WRITE)
        while (time_left := deadline - time.monotonic()) > 0:
            events = self._selector.select(min(time_left, _LIVENESS_INTERVAL))
            ready = [key.fd for key, _ in events]
            if self._stderr in ready:
                self._read_stderr()
                if self._is_users_program and self.printed - printed_before > MAX_PRINTED:
                    limit = f"the limit of {MAX_PRINTED >> 20} MiB"
                    raise AdapterLost(f"flooded stderr past {limit} in one call. {LOG_LESS}")
            if self._stdin in ready and not (unsent := self._send(unsent)):
                self._selector.unregister(self._stdin)
            if self._stdout in ready:
                yield from self._read_lines()
            elif not ready and self._group.exit_code() is not None:
                raise self._exit_error()  # The process has exited, but a fork keeps stdout open.
        advice = self._timeout_advice(self.printed - printed_before)
        raise AdapterLost(f"gave no answer within {timeout:g} s ({limit_name}){advice}")

    def end(self, orderly: bool) -> None:
        """Kill the process and its descendants. An orderly end first lets it exit by itself."""
        try:
            self._group.kill(self._ask_to_exit if orderly else None)
        finally:
            self._read_stderr()
            self._selector.close()
            for pipe in (self._group.stdin, self._group.stdout, self._group.stderr):
                pipe.close()

    def _send(self, data: memoryview) -> memoryview:
        """Write as much as the pipe takes, and return the rest."""
        try:
            return data[os.write(self._stdin, data) :]
        except BlockingIOError:
            return data
        except BrokenPipeError:
            raise self._exit_error() from None

    def _read_lines(self) -> list[bytes]:
        if not (chunk := os.read(self._stdout, _READ_SIZE)):
            raise self._exit_error()
        *lines, rest = chunk.split(b"\n")
        if len(self._partial_line) + len(lines[0] if lines else rest) > MAX_LINE:
            raise AdapterLost(
                f"sent a line longer than the limit of {MAX_LINE >> 20} MiB. "
                "Send less, and end each message with \\n"
            )
        if lines:
            lines[0] = bytes(self._partial_line) + lines[0]
            self._partial_line.clear()
        self._partial_line += rest
        return lines

    def _read_stderr(self) -> None:
        with suppress(BlockingIOError):
            if chunk := os.read(self._stderr, _READ_SIZE):
                self.output = (self.output + chunk)[-KEPT_OUTPUT:]
                self.printed += len(chunk)
            elif self._stderr in self._selector.get_map():
                self._selector.unregister(self._stderr)

    def _ask_to_exit(self) -> None:
        self._group.stdin.close()
        self._wait_for_exit()

    def _wait_for_exit(self) -> int | None:
        deadline = time.monotonic() + _EXIT_TIMEOUT
        while self._group.exit_code() is None and time.monotonic() < deadline:
            self._read_stderr()  # A full pipe would keep the process from exiting.
            time.sleep(0.001)
        return self._group.exit_code()

    def _timeout_advice(self, printed: int) -> str:
        if printed > FLOOD:
            return f", and flooded stderr meanwhile. {LOG_LESS}"
        if self._partial_line:
            start = bytes(self._partial_line[:80])
            return f". The adapter wrote {start!r} to stdout: end each line with \\n"
        if self._is_users_program:
            return ". If the program did answer, make it flush stdout after each line"
        return ""

    def _exit_error(self) -> AdapterLost:
        code = self._wait_for_exit()
        if code is not None and code < 0:
            return AdapterLost(f"was ended by signal {-code} ({signal.strsignal(-code)})")
        problem = "closed its stdin or stdout" if code is None else f"exited with code {code}"
        if self._is_users_program:
            problem += ". The program has to answer each line of stdin until stdin closes"
        return AdapterLost(problem)
