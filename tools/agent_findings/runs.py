"""Default runs of one agent. A run whose report is already in the folder is not made again."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from agent_findings.isolation import isolated
from agent_findings.subjects import Subject
from ctxspec.support.values import Record


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def report(self) -> Record:
        report: Record = json.loads((self.folder / "report.json").read_bytes())
        return report

    @property
    def requests(self) -> Path:
        return self.folder / "requests.jsonl"

    @property
    def outcomes(self) -> dict[str, str]:
        return {rule["id"].partition(".")[2]: rule["outcome"] for rule in self.report["rules"]}


def runs_of(subject: Subject, folder: Path) -> list[Run]:
    runs = [Run(folder / subject.name / f"run-{number}") for number in range(1, subject.runs + 1)]
    if missing := [run for run in runs if not (run.folder / "report.json").exists()]:
        recipe, programs = subject.install(folder / subject.name / "installed")
    for run in missing:
        run.folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "ctxspec", "run", "--agent", recipe]
        command += ["--json", "report.json", "--html", "report.html"]
        command += ["--requests", run.requests.name]
        with (run.folder / "output.txt").open("w") as output:
            subprocess.run(isolated(command, run.folder, [programs]), cwd=run.folder, stdout=output)
        if not (run.folder / "report.json").exists():
            sys.exit(f"{subject.name} got no verdict")
    return runs
