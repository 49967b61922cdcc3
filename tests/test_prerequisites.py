"""A missing program skips its tests with advice, and fails them under CI."""

import os
import subprocess
import sys

import pytest

from support import ROOT, write


@pytest.mark.parametrize(("ci", "code", "summary"), [("", 0, "1 skipped"), ("true", 1, "1 failed")])
def test_a_test_whose_program_is_missing(ci, code, summary, tmp_path):
    write("test_go.py", "from prerequisites import needs\ndef test_go(): needs('go')")
    env = os.environ | {"CI": ci, "PATH": str(tmp_path), "PYTHONPATH": str(ROOT / "tests")}
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "test_go.py"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == code
    assert "install Go (on Debian: apt install golang-go)" in done.stdout
    assert summary in done.stdout.splitlines()[-1]
