"""The kit in a Python that lacks what Windows lacks."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import PLAIN_FITTER, ROOT, ctxspec, write

STORED = ROOT / "tests" / "stored"
REMOVES_POSIX = """
import os, select, signal, sys

for module, names in {
    os: "killpg setsid getpgid fork forkpty mkfifo sched_setaffinity",
    signal: "SIGHUP SIGKILL SIGPIPE SIGALRM SIGCHLD alarm setitimer",
    select: "poll epoll",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pty"]))
"""


@pytest.fixture(autouse=True)
def _no_posix(monkeypatch):
    write("site/sitecustomize.py", REMOVES_POSIX)
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()), prepend=os.pathsep)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["rules", "window.tool-pairs"], "MUST"),
        (["init", "window"], "Wrote adapter.py"),
        (["lint", "log.jsonl"], "PASS"),
        (["diff", *[STORED / "report-format-1.json"] * 2], "NO REGRESSION"),
        (["verify", STORED / "certificate-format-1.zip"], "VERIFIED"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_command_that_starts_no_adapter_works(arguments, expected):
    write("log.jsonl", '{"messages": [{"role": "user", "content": "hello"}]}')
    finished = ctxspec(*arguments)
    assert finished.code == 0, finished
    assert expected in finished.out


@pytest.mark.parametrize(
    "arguments",
    [["run"], ["run", "--command", "node adapter.mjs"], ["certify", "reference", "--out", "c"]],
    ids=" ".join,
)
def test_a_command_that_starts_an_adapter_says_what_it_needs(arguments):
    finished = ctxspec(*arguments)
    assert finished.code == 2
    assert "needs a POSIX system" in finished.err
    assert "ctxspec.conformance(MyAdapter)" in finished.err


def test_the_pytest_integration_works():
    test = "test_context = ctxspec.conformance(PlainFitter, cases=40)"
    write("test_mine.py", f"{PLAIN_FITTER.read_text()}\n{test}")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert " passed" in done.stdout
