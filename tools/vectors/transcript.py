"""One case as a vector: run on a live adapter, or replayed on a vector's own answers."""

import json
from dataclasses import replace
from pathlib import Path

from ctxspec.cases.steps import read_plan
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.handshake import handshake_entry, read_handshake
from ctxspec.certificates.recording import Recorded, Recording
from ctxspec.engine.tally import run_and_judge
from ctxspec.model.plan import Case
from ctxspec.model.trace import Event
from ctxspec.support.values import Record
from ctxspec.transport.connection import Connection


class Transcript(Recording):
    """What a certificate records, and also each call's arguments and each kind of restart."""

    def __init__(self, live: Connection) -> None:
        super().__init__(live, self._add)
        self.entries: list[Record] = []
        self._directories: list[Path] = []

    def _add(self, line: bytes) -> None:
        for number, directory in [*enumerate(self._directories, 1)][::-1]:
            line = line.replace(bytes(directory), b"DIRECTORY-%d" % number)
        self.entries.append(json.loads(line))

    def request(self, method: str, params: Record) -> Event:
        args = json.loads(json.dumps(params))
        event = super().request(method, params)
        if method == "ctxspec.open":
            args["directory"] = "DIRECTORY"
        self.entries[-1] = {"call": method, "args": args} | self.entries[-1]
        if event.crashed:  # without the traceback, which has this machine's paths
            self.entries[-1]["crashed"] = self.entries[-1]["crashed"].partition("\n")[0]
        return event

    def renew(self) -> bool:
        self.entries.append({"kit": "new-process"})
        return super().renew()

    def next_directory(self, on_disk: bool) -> Path:
        self.entries.append({"kit": "new-directory"})
        self._directories.append(super().next_directory(on_disk))
        return self._directories[-1]

    def move(self, directory: Path) -> Path:
        self.entries.append({"kit": "move-directory"})
        self._directories.append(super().move(directory))
        return self._directories[-1]


def record(connection: Connection, declared: DeclaredProfile, case: Case) -> Record:
    transcript = Transcript(connection)
    judged = run_and_judge(transcript, declared, case)
    return {
        "id": case.id,
        "salt": case.salt,
        "rules": list(case.rules),
        "adapter": handshake_entry(declared),
        "offers": sorted(declared.offers),
        "plan": [step.to_json() for step in case.plan],
        "calls": transcript.entries[1:],  # the first only names the case
        "findings": {
            rule: "failed" if rule in judged.broken else "passed"
            for rule in sorted(judged.exercised)
        },
    }


def replay(vector: Record, version: int) -> Record:
    """What today's kit makes of the same plan and answers, by that version's rules."""
    offers = dict.fromkeys(vector["offers"], True)
    [declared] = read_handshake(offers | {"name": "", "profiles": [vector["adapter"]]})
    declared = replace(declared, spec=declared.spec.as_of(version))
    plan = read_plan(declared.spec, vector["plan"])
    answers = [
        {key: value for key, value in entry.items() if key != "args"}
        for entry in [{"case": vector["id"]}, *vector["calls"]]
        if "kit" not in entry
    ]
    recorded = Recorded(json.dumps(answer).encode() for answer in answers)
    return record(
        recorded, declared, Case(vector["id"], plan, vector["salt"], tuple(vector["rules"]))
    )
