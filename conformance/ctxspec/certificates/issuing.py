"""Writing a certificate while its run goes on."""

import json
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from itertools import chain

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from ctxspec.cases.case_set import cases_for
from ctxspec.cases.versions import Version, case_count, seeded_cases
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.certificates import statement
from ctxspec.certificates.archive import Writer
from ctxspec.certificates.distributions import LoadedCode
from ctxspec.certificates.recording import Recording
from ctxspec.certificates.signing import envelope_of
from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.model.plan import Case
from ctxspec.model.progress import Progress
from ctxspec.support.errors import UsageError
from ctxspec.support.values import Record
from ctxspec.transport.connection import Connection


class Issuer:
    def __init__(self, writer: Writer, version: Version, seed: int | None) -> None:
        self._writer = writer
        self._version = version
        self._seed = seed

    def case_count(self, declared: DeclaredProfile) -> int:
        return case_count(self._version.profiles[declared.spec.name], self._seed)

    def record_run(
        self,
        index: int,
        connection: Connection,
        declared: DeclaredProfile,
        loaded: LoadedCode,
        progress: Progress,
    ) -> ProfileRun:
        """Runs one profile's cases. Shrinking comes later, so that it is not recorded."""
        writer, spec = self._writer, declared.spec
        entry = self._version.profiles[spec.name]
        plans, seeded_plans, answers = (
            statement.member_name(index, spec.name, part)
            for part in (statement.PLANS, statement.SEEDED_PLANS, statement.ANSWERS)
        )
        standard = cases_for(spec, entry["cases"])
        self._write_plans(plans, standard)
        if writer.digests[plans] != entry["plans"]:
            raise UsageError(
                f"the cases of {spec.name} are not those of spec version {self._version.number}. "
                "This installation of ctxspec was changed"
            )
        self._write_plans(seeded_plans, seeded_cases(spec, entry, self._seed))
        cases = replace(
            standard,
            count=self.case_count(declared),
            generate=lambda: chain(standard.generate(), seeded_cases(spec, entry, self._seed)),
        )
        with (
            writer.member(answers) as write,
            closing(Recording(connection, write, loaded.collect)) as recording,
        ):
            run = ProfileRun(recording, declared, cases, progress=progress)
            run.run_all()
        writer.check_size()
        return run

    def finish(
        self,
        finished: FinishedRun,
        subjects: list[Record],
        distributions: list[Record],
        key: Ed25519PrivateKey | None,
    ) -> None:
        """Adds the statement, signed if there is a key, and closes the archive."""
        writer = self._writer
        document = statement.build_statement(
            finished, subjects, distributions, self._version, self._seed, writer.digests
        )
        payload = json.dumps(document, indent=2).encode() + b"\n"
        with writer.member(statement.ENVELOPE if key else statement.STATEMENT) as write:
            write(json.dumps(envelope_of(payload, key)).encode() if key else payload)
        writer.close()
        writer.check_size()

    def _write_plans(self, name: str, cases: Iterable[Case]) -> None:
        with self._writer.member(name) as write:
            for case in cases:
                write(case.to_line())
