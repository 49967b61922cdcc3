"""An adapter in any language: a program that implements the protocol itself."""

import shlex

from ctxspec.support.errors import UsageError
from ctxspec.transport.child import ProcessConnection
from ctxspec.transport.process import Process


def words_of(command: str) -> list[str]:
    """Split a command as a POSIX shell would. No shell runs the command."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"cannot read --command {command!r}: {error}") from None
    if not words:
        raise UsageError("--command is empty")
    return words


class Program(ProcessConnection):
    is_kit_host = False

    def __init__(self, command: str, timeout: float) -> None:
        super().__init__(timeout)
        self._words = words_of(command)

    def _launch(self, env: dict[str, str]) -> Process:
        try:
            return Process(self._words, env, is_users_program=True)
        except OSError as error:
            raise UsageError(
                f"cannot start {self._words[0]}: {error.strerror}. --command takes a program "
                "and its arguments. To use shell syntax, wrap the command in sh -c"
            ) from None
