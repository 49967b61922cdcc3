"""All of the kit's code that depends on the operating system.

Any system can import this module and call its functions. Only `ProcessGroup` needs POSIX.
"""

import errno
import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ctxspec.support.errors import UsageError

IS_POSIX = hasattr(os, "killpg")

_RAM_DISK = "/dev/shm"
_MIN_FREE_BYTES = 1 << 30

# The kit never writes to the guard's stdin, so `read` returns only when the kit has died.
_GUARD = ["/bin/sh", "-c", 'read nothing; kill -s KILL -- "-$1"', "ctxspec-guard"]


def require_posix() -> None:
    if not IS_POSIX:
        raise UsageError(
            "this command runs the adapter in a child process, which needs a POSIX system: Linux, "
            "macOS, or WSL on Windows. Only Linux is tested. To test a Python adapter without "
            "one, put `test_context = ctxspec.conformance(MyAdapter)` in a file and run pytest."
        )


def treat_termination_as_interrupt() -> None:
    """Make SIGTERM and SIGHUP act like Ctrl-C, so that the kit cleans up before it exits."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if IS_POSIX and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # nohup ignores it
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def is_broken_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone. Windows reports that as an invalid argument."""
    if isinstance(error, BrokenPipeError):
        return True
    return not IS_POSIX and error.errno == errno.EINVAL and error.filename is None


def ram_disk() -> str | None:
    """A folder in memory, if there is one and the user has not chosen a folder with TMPDIR."""
    if not IS_POSIX or "TMPDIR" in os.environ or not os.access(_RAM_DISK, os.W_OK):
        return None
    return _RAM_DISK if shutil.disk_usage(_RAM_DISK).free >= _MIN_FREE_BYTES else None


class ProcessGroup:
    """A child process with non-blocking pipes, and every process that the child starts.

    A small guard process kills the group if the kit dies without cleaning up, as on SIGKILL.
    """

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], cwd: Path | None = None
    ) -> None:
        self._child = subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        self._guard = _start_guard(self._child.pid)
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self.stdin = self._child.stdin
        self.stdout = self._child.stdout
        self.stderr = self._child.stderr
        for pipe in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(pipe.fileno(), False)

    def exit_code(self) -> int | None:
        """None while the child runs. A negative code is the signal that ended the child."""
        return self._child.poll()

    def kill(self, wait_for_exit: Callable[[], object] | None = None) -> None:
        """Kill the child and its descendants. `wait_for_exit` lets the child exit first."""
        import psutil

        descendants = []
        try:
            # A descendant that has left the group can be found only while the child lives.
            with suppress(psutil.Error):
                if self.exit_code() is None:
                    descendants = psutil.Process(self._child.pid).children(recursive=True)
            if wait_for_exit:
                wait_for_exit()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            for descendant in descendants:
                with suppress(psutil.Error):
                    descendant.kill()
            if self._guard:
                self._guard.kill()
                self._guard.communicate()
            self._child.wait()


def kill_by_environment(values: Mapping[str, str]) -> None:
    """Kill each process that has one of these variables, such as a daemon that left its group."""
    import psutil

    is_done = False
    while not is_done:  # one may start another meanwhile
        is_done = True
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if not values.items().isdisjoint(process.environ().items()):
                    process.kill()
                    is_done = False


def _start_guard(group_id: int) -> "subprocess.Popen[bytes] | None":
    try:
        return subprocess.Popen(
            [*_GUARD, str(group_id)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except FileNotFoundError:  # Some container images have no shell. The run works without a guard.
        return None
