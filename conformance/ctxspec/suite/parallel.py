"""`-n`: pytest-xdist's workers run the generated cases, and the run reads them back in order."""

import io
import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.tally import JudgedCase
from ctxspec.model.progress import Progress
from ctxspec.suite.isolated import run_pytest
from ctxspec.suite.worker import JOB, Chunk, Job
from ctxspec.support.errors import UsageError
from ctxspec.transport.target import Target

CHUNKS_PER_WORKER = 8  # of each profile, so that the workers end at about the same time
MAX_CHUNK = 250  # cases


class Workers:
    def __init__(
        self, count: int, folder: Path, target: Target, env: Mapping[str, str], seed: int
    ) -> None:
        """`folder` is an empty one for the workers' files. `env` is the adapter's environment."""
        self._count = count
        self._folder = folder
        self._target = target
        self._env = dict(env)
        self._seed = seed
        self._chunks: dict[str, list[Chunk]] = {}

    def run_cases(self, runs: Sequence[ProfileRun], progress: Progress) -> None:
        for number, run in enumerate(runs):
            self._chunks[run.declared.label] = self._split(number, run)
        if chunks := [chunk for own in self._chunks.values() for chunk in own]:
            (self._folder / JOB).write_bytes(pickle.dumps(Job(self._target, self._env, chunks)))
            self._run_xdist(min(self._count, len(chunks)), _Watcher(chunks, progress))

    def judged_cases(self, declared: DeclaredProfile) -> Iterator[JudgedCase]:
        """Reads nothing until it is iterated, which has to be after `run_cases`."""
        # A chunk is cut short only by time-outs or exits that end the profile at that point.
        for chunk in self._chunks[declared.label]:
            yield from pickle.loads(chunk.file(self._folder).read_bytes())

    def _split(self, number: int, run: ProfileRun) -> list[Chunk]:
        size = min(MAX_CHUNK, 1 + run.cases.count // (self._count * CHUNKS_PER_WORKER))
        numbers = range(run.cases.count)
        return [
            Chunk(number, run.spec.name, run.declared.adapter, self._seed, part, run.known)
            for part in (numbers[start : start + size] for start in numbers[::size])
        ]

    def _run_xdist(self, workers: int, watcher: "_Watcher") -> None:
        os.environ["PYTHONSAFEPATH"] = "1"  # a file in the user's folder must not replace a module
        arguments = ["-p", "xdist.plugin", "-p", "ctxspec.suite.worker", "-n", str(workers)]
        arguments += ["--maxschedchunk=1", "--max-worker-restart=0", "--tb=short", "-q"]
        arguments += [f"--basetemp={self._folder / 'temp'}"]
        with redirect_stdout(io.StringIO()) as log:
            code = run_pytest(self._folder, arguments, watcher)
        if watcher.errors:
            raise UsageError(f"a worker of -n failed: {watcher.errors[0]}")
        if code == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if code != pytest.ExitCode.OK:
            raise UsageError(f"the workers of -n failed:\n{log.getvalue()[-2000:]}")


class _Watcher:
    def __init__(self, chunks: list[Chunk], progress: Progress) -> None:
        self.errors: list[str] = []
        self._sizes = {chunk.file(Path()).name: len(chunk.numbers) for chunk in chunks}
        self._progress = progress

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.errors.append(report.longreprtext)
        if report.when == "call":
            size = self._sizes[report.nodeid.rpartition("::")[2]]
            self._progress("the workers are running the cases", cases=size)
