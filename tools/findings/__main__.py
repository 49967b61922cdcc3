"""Runs each library as `ctxspec run` does, confirms what it finds, and writes the page."""

import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from ctxspec.host.protocol import CALL_TIMEOUT
from ctxspec.transport.target import AdapterTarget, CommandTarget, Target
from findings.confirming import confirm
from findings.node import install_examples
from findings.page import PAGE, page
from findings.runs import Run, run_subject
from findings.subjects import Subject, subjects


def confirmed_run(subject: Subject, node_folder: Path) -> Run:
    command = shlex.join(["node", str(node_folder / subject.name)])
    target: Target = AdapterTarget(subject.name, CALL_TIMEOUT)
    if subject.is_example:
        target = CommandTarget(command, CALL_TIMEOUT)
    with target.connect() as connection:
        run = run_subject(subject, connection)
    confirm(subject, run.broken, node_folder)
    print(f"{subject.name}: {run.verdict}, {len(run.broken)} confirmed", flush=True)
    return run


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        install_examples(folder := Path(scratch) / "node")
        runs = [confirmed_run(subject, folder) for subject in subjects()]
    PAGE.write_text(page(runs), encoding="utf-8")
