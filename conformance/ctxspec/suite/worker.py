"""The pytest plugin in each worker of `-n`. A test is a chunk of cases, and leaves a file."""

import os
import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pytest

from ctxspec.cases.generated import generated_case
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.handshake import read_handshake
from ctxspec.engine.tally import MAX_FATAL_CASES, JudgedCase, Tally, run_and_judge
from ctxspec.model.known_failure import KnownFailure
from ctxspec.support.errors import UsageError
from ctxspec.transport.target import Target

JOB = "job.pickle"


@dataclass(frozen=True)
class Chunk:
    run: int
    profile: str
    adapter: str
    seed: int
    numbers: range
    known: Mapping[str, KnownFailure]

    def file(self, root: Path) -> Path:
        return root / f"judged-{self.run}-{self.numbers.start}"


@dataclass(frozen=True)
class Job:
    target: Target
    env: dict[str, str]
    """The adapter's environment, which must be the same as in a serial run."""
    chunks: list[Chunk]


class _Worker:
    def __init__(self, root: Path, job: Job) -> None:
        os.environ.clear()
        os.environ.update(job.env)
        self.connection = job.target.connect()
        self._root = root
        self._declared_profiles: list[DeclaredProfile] = []

    def work(self, chunk: Chunk) -> None:
        chunk.file(self._root).write_bytes(pickle.dumps(list(self._run(chunk))))

    def _run(self, chunk: Chunk) -> Iterator[JudgedCase]:
        self._declared_profiles = self._declared_profiles or read_handshake(self.connection.hello())
        wanted = (chunk.profile, chunk.adapter)
        declared = next(
            (
                entry
                for entry in self._declared_profiles
                if (entry.spec.name, entry.adapter) == wanted
            ),
            None,
        )
        if declared is None:
            raise UsageError("the adapter's handshake differs from one process to the next")
        # Any worker's time-outs and exits in earlier cases end the profile, as in a serial run.
        fatal = self._root / f"fatal-{chunk.run}"
        fatal.mkdir(exist_ok=True)
        tally = Tally(chunk.known)
        tally.fatal_cases = sum(int(path.name) < chunk.numbers.start for path in fatal.iterdir())
        for number in chunk.numbers:
            if tally.fatal_cases >= MAX_FATAL_CASES:
                return
            case = generated_case(declared.spec, number, chunk.seed)
            tally.add(judged := run_and_judge(self.connection, declared, case))
            if judged.fatal:
                (fatal / str(number)).touch()
            simpler = {
                rule: failure
                for rule, failure in judged.failures.items()
                if tally.keeps(rule, failure)
            }
            yield replace(judged, failures=simpler)


class _ChunkTest(pytest.Item):
    worker: _Worker
    chunk: Chunk

    def runtest(self) -> None:
        try:
            self.worker.work(self.chunk)
        except UsageError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None


def pytest_collection_modifyitems(session: pytest.Session, items: list[Any]) -> None:
    root = session.config.rootpath
    job: Job = pickle.loads((root / JOB).read_bytes())
    worker = _Worker(root, job)
    session.config.add_cleanup(worker.connection.__exit__)
    for chunk in job.chunks:
        test = _ChunkTest.from_parent(session, name=chunk.file(root).name)
        test.worker, test.chunk = worker, chunk
        items.append(test)
