"""Starts the commands of a recipe, and keeps the end of what they print."""

import asyncio
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ctxspec.agents.recipe import Recipe, as_text
from ctxspec.agents.running.scratch import Scratch
from ctxspec.host.protocol import MAX_LINE
from ctxspec.support.values import Json
from ctxspec.transport.posix import ProcessGroup

_KEPT = 1 << 16  # bytes
_POLL = 0.02  # seconds


class Output:
    def __init__(self) -> None:
        self._end = b""

    def add(self, data: bytes) -> None:
        self._end = (self._end + data)[-_KEPT:]

    def take(self) -> str:
        end, self._end = self._end, b""
        return end.decode(errors="replace")


class RunningProgram:
    def __init__(self, group: ProcessGroup, stdin: asyncio.StreamWriter) -> None:
        self.stdin = stdin
        self.stdout = asyncio.StreamReader(limit=MAX_LINE)
        self._group = group
        self._pipes: list[asyncio.BaseTransport] = []

    async def read_output(self, output: Output, keeps_stdout: bool) -> None:
        """With `keeps_stdout`, the caller reads that from `stdout`."""
        loop, group = asyncio.get_running_loop(), self._group
        first = asyncio.StreamReaderProtocol(self.stdout) if keeps_stdout else _Collector(output)
        self._pipes.append((await loop.connect_read_pipe(lambda: first, group.stdout))[0])
        second = _Collector(output)
        self._pipes.append((await loop.connect_read_pipe(lambda: second, group.stderr))[0])

    @property
    def exit_code(self) -> int | None:
        return self._group.exit_code()

    async def wait(self) -> int:
        """A child of the program may keep its pipes open, so their end says nothing."""
        while (code := self.exit_code) is None:
            await asyncio.sleep(_POLL)
        await asyncio.sleep(0.001)  # for the last of its output
        return code

    def kill(self) -> None:
        self._group.kill()
        for pipe in (self.stdin.transport, *self._pipes):
            with suppress(OSError):
                pipe.close()


class _Collector(asyncio.Protocol):
    def __init__(self, output: Output) -> None:
        self._output = output

    def data_received(self, data: bytes) -> None:
        self._output.add(data)


class Launcher:
    def __init__(self, recipe: Recipe, scratch: Scratch, values: Mapping[str, Json]) -> None:
        self.recipe = recipe
        self.scratch = scratch
        self.values = values
        self.output = Output()
        own = recipe.render("env", values) or {}
        self._env = scratch.environment | {name: as_text(value) for name, value in own.items()}

    def find_program(self, key: str, name: str) -> Path:
        if found := shutil.which(name, path=self._env["PATH"]):
            return Path(found).absolute()
        where = "as a program" if "/" in name else "on PATH"
        how = self.recipe.fields.get("install")
        advice = f"To install it: {how}" if how else "Install it, or give its full path"
        raise self.recipe.error(key, f"cannot find {name} {where}. {advice}")

    async def start(self, key: str, keeps_stdout: bool = False, **more: Json) -> RunningProgram:
        name, *arguments = self.recipe.words(key, {**self.values, **more}) or [""]
        command = [str(self.find_program(key, name)), *arguments]
        try:
            group = ProcessGroup(command, self._env, self.scratch.project)
        except (OSError, ValueError) as error:
            raise self.recipe.error(key, f"cannot start {name}: {error}") from None
        try:
            loop = asyncio.get_running_loop()
            pipe, protocol = await loop.connect_write_pipe(
                lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), group.stdin
            )
            program = RunningProgram(group, asyncio.StreamWriter(pipe, protocol, None, loop))
            await program.read_output(self.output, keeps_stdout)
        except BaseException:
            group.kill()
            raise
        return program
