"""The implementation under test, as the command line names it."""

import os
import shlex
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from ctxspec.host.loading import load_adapters, split_target
from ctxspec.support.values import Record
from ctxspec.transport.child import Child, ProcessConnection
from ctxspec.transport.connection import LiveConnection
from ctxspec.transport.in_process import InProcess
from ctxspec.transport.program import Program, words_of


@dataclass(frozen=True)
class Target(ABC):
    name: str
    timeout: float

    @abstractmethod
    def __str__(self) -> str:
        """The target as command-line arguments, quoted for a shell."""

    @abstractmethod
    def connect(self) -> LiveConnection: ...

    def connect_for_debugging(self) -> LiveConnection:
        """In this process if that is possible, so that breakpoints work."""
        return self.connect()

    @abstractmethod
    def named_files(self) -> list[Path]:
        """The files that the command line names, which no output may overwrite."""

    @abstractmethod
    def source_files(self, hello: Record) -> list[Path]:
        """The files whose digests a certificate holds."""


class AdapterTarget(Target):
    """Python classes."""

    def __str__(self) -> str:
        # Forward slashes work on Windows too, and need no quotes in any shell.
        return shlex.quote(self.name.replace(os.sep, "/"))

    def connect(self) -> ProcessConnection:
        return Child(self.name, self.timeout)

    def connect_for_debugging(self) -> LiveConnection:
        return InProcess(lambda: load_adapters(self.name))

    def named_files(self) -> list[Path]:
        return files_among([split_target(self.name)[0]])

    def source_files(self, hello: Record) -> list[Path]:
        return [Path(name) for name in hello["python_sources"]]


class CommandTarget(Target):
    """A program that speaks the protocol."""

    def __str__(self) -> str:
        return shlex.join(["--command", self.name])

    def connect(self) -> ProcessConnection:
        return Program(self.name, self.timeout)

    def named_files(self) -> list[Path]:
        return files_among(words_of(self.name)[1:])

    def source_files(self, hello: Record) -> list[Path]:
        """Only the kit's own Python host is trusted to list its source files."""
        program = words_of(self.name)[0]
        return self.named_files() or [Path(shutil.which(program) or program)]


def files_among(words: list[str]) -> list[Path]:
    # Path.is_file would raise an error for an argument that is too long to be a file name.
    return [Path(word) for word in words if os.path.isfile(word)]  # noqa: PTH113
