"""Answers the calls of the profile `agent`, as an adapter does for the other profiles."""

import asyncio
import json
import logging
import os
import re
import threading
from collections import Counter
from collections.abc import Coroutine
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ctxspec.agents.recipe import Recipe
from ctxspec.agents.running.calibration import Calibration, calibrate
from ctxspec.agents.running.case import AgentCase
from ctxspec.agents.running.scratch import clean_root
from ctxspec.agents.running.session import Agent, Session, Setup
from ctxspec.agents.script.classifier import Classifier
from ctxspec.catalog.declared import KIT_HOST
from ctxspec.host import protocol
from ctxspec.model.trace import Event
from ctxspec.support.errors import UsageError
from ctxspec.support.values import Json, Record
from ctxspec.transport.connection import AdapterLost, Connection, LiveConnection
from ctxspec.transport.target import files_among

PROFILE = "agent"

_Result = TypeVar("_Result")
LOG_FORMAT = 1  # of the lines that `--requests` writes
_KEPT_OUTPUT = 4000  # characters


class _Runner:
    """Runs the sessions of all cases on one event loop, in a thread of its own."""

    def __init__(self) -> None:
        self.cases: set[AgentCase] = set()
        self.attempts: Counter[str] = Counter()
        """By case id. Shrinking runs a case again."""
        self._loop = asyncio.new_event_loop()
        # A killed agent breaks its pipes and sockets, which the libraries would log.
        self._loop.set_exception_handler(lambda loop, context: None)
        for library in ("acp", "mcp"):
            logging.getLogger(library).setLevel(logging.CRITICAL)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._lock = threading.Lock()
        self._is_closed = False
        self._tasks: set[asyncio.Task[Any]] = set()

    def run(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        with self._lock:
            if self._is_closed:
                work.close()
                raise CancelledError
            future = asyncio.run_coroutine_threadsafe(self._tracked(work), self._loop)
        return future.result()

    async def _tracked(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        task = asyncio.current_task()
        assert task
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return await work

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        ending = asyncio.run_coroutine_threadsafe(self._end_all(), self._loop)
        while not ending.done():
            with suppress(KeyboardInterrupt):  # a second Ctrl-C must not leave processes behind
                ending.result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _end_all(self) -> None:
        await asyncio.sleep(0)  # for the tasks that were just handed in
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(case.close() for case in self.cases), return_exceptions=True)


class _CaseConnection(Connection):
    """Runs one case at a time."""

    def __init__(self, runner: _Runner, agent: Agent, calibrations: dict[str, Calibration]) -> None:
        self._runner = runner
        self._agent = agent
        self._calibrations = calibrations
        self._case: AgentCase | None = None
        self._output = self._case_id = ""

    def sibling(self) -> Connection:
        return _CaseConnection(self._runner, self._agent, self._calibrations)

    def begin(self, case_id: str) -> None:
        self._output, self._case_id = "", case_id

    def request(self, method: str, params: Record) -> Event:
        return Event(method, params, self._runner.run(self._answer(method, params)))

    async def _answer(self, method: str, params: Record) -> Json:
        if method == protocol.OPEN:
            self._case = AgentCase(self._with_case_in_log(), self._calibrations)
            self._runner.cases.add(self._case)
            return None
        assert self._case
        if method == protocol.CLOSE:
            return await self._close(self._case)
        try:
            return await getattr(self._case, method)(**params)
        except AdapterLost:  # The kit makes no further call then, not even `close`.
            await self._close(self._case)
            raise

    def _with_case_in_log(self) -> Agent:
        if not (log := self._agent.log):
            return self._agent
        case = {"case": self._case_id, "attempt": self._runner.attempts[self._case_id]}
        self._runner.attempts[self._case_id] += 1
        return replace(self._agent, log=lambda record: log(case | {"format": LOG_FORMAT} | record))

    async def _close(self, case: AgentCase) -> None:
        self._output = case.output[-_KEPT_OUTPUT:]
        await case.close()
        self._runner.cases.discard(case)

    def take_output(self) -> str:
        output, self._output = self._output, ""
        return output

    def renew(self) -> bool:
        return False

    def next_directory(self, on_disk: bool) -> Path:
        return Path(os.devnull, "unused")  # The session makes its own.

    def move(self, directory: Path) -> Path:
        return directory


class AgentConnection(_CaseConnection, LiveConnection):
    def __init__(self, recipe: Recipe, timeout: float, overlap: int, log: Path | None) -> None:
        """`log` is a file for the requests of the cases."""
        self.overlap = overlap
        self._files = ExitStack()
        self._uncalibrated = Agent(recipe, clean_root(recipe), timeout)
        write = None
        if log:
            log.parent.mkdir(parents=True, exist_ok=True)
            file = self._files.enter_context(log.open("w", encoding="utf-8"))

            def write(record: Record) -> None:
                print(json.dumps(record), file=file)

        super().__init__(_Runner(), Agent(recipe, self._uncalibrated.root, timeout, write), {})

    def __exit__(self, *exception: object) -> None:
        with self._files:
            self._runner.close()

    def hello(self) -> Record:
        recipe = self._agent.recipe
        version, programs = self._runner.run(self._inspect())
        self._calibrations.update(self._runner.run(calibrate(self._uncalibrated)))
        settings = {"drives": recipe.drives, "tools": recipe.tools, "window": recipe.window}
        settings["compacts_at"] = recipe.fields.get("compacts_at")
        entry = {"profile": PROFILE, "settings": settings, "lacks": recipe.lacks}
        return {
            "name": recipe.name,
            "version": version,
            "profiles": [entry],
            "programs": programs,
            "distributions": [{"name": recipe.name, "version": version}],
            KIT_HOST: False,
        }

    async def _inspect(self) -> tuple[str, list[str]]:
        """The agent's version, and the programs and files that the recipe's commands name."""
        recipe, files = self._agent.recipe, []
        setup = Setup(recipe.drives[0], recipe.window, recipe.window, "0")
        async with Session(self._uncalibrated, setup, Classifier()) as session:
            launcher = session.launcher
            for key in (key for key in ("start", "resume", "acp") if key in recipe.fields):
                name, *arguments = recipe.words(key, {**launcher.values, "text": "", "session": ""})
                named = [path for path in files_among(arguments) if path.is_absolute()]
                own = [path for path in named if not session.scratch.contains(path)]
                files += [launcher.find_program(key, name), *own]
            version = await self._version(session) if "version" in recipe.fields else ""
        return version, [str(path) for path in dict.fromkeys(files)]

    async def _version(self, session: Session) -> str:
        recipe = self._agent.recipe
        program = await session.launcher.start("version")
        try:
            program.stdin.close()
            code = await asyncio.wait_for(program.wait(), self._agent.timeout)
        except TimeoutError:
            raise recipe.error("version", "the command did not exit in time (--timeout)") from None
        finally:
            program.kill()
        printed = session.launcher.output.take().strip()
        if code or not (version := re.search(r"\d+(\.\d+)+[\w.+-]*", printed)):
            problem = f"exited with code {code}" if code else "printed no version number"
            raise UsageError(
                f"{recipe.error('version', f'the command {problem}')}: {printed[-500:]}"
            )
        return version[0]
