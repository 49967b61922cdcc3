"""A vendor, a release manager and a certifier follow the manual with the installed command."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml

from prerequisites import needs
from support import blocks, one_in, write

pytestmark = pytest.mark.packaging


def follow(page, installed):
    """Runs each line of the page's shell blocks, and returns what they printed."""
    env = {"PATH": f"{installed.parent}:{os.environ['PATH']}", "HOME": str(Path.cwd())}
    outputs = []
    for line in "".join(blocks(page, "sh")).splitlines():
        done = subprocess.run(line, shell=True, env=env, capture_output=True, text=True)
        stated = re.search(r"# exits with (\d)", line)
        assert done.returncode == (int(stated[1]) if stated else 0), done
        outputs += [done.stdout] * line.startswith("ctxspec")
    return outputs


def test_a_vendor_whose_code_is_not_python(installed):
    needs("node", "go")
    _, javascript, _, go = follow("docs/protocol.md", installed)
    assert "500 generated cases" in javascript
    assert "\nPASS: 10 of 11 MUSTs tested, 1 attested" in javascript
    assert go.splitlines()[-1] == javascript.splitlines()[-1]


def test_a_release_manager(installed):
    write("adapter.py", blocks("README.md", "python")[0])
    written, gated, _, _, better, worse, spread = follow("docs/ci.md", installed)
    assert "FAILED window.tool-pairs" in written
    assert "FAILED" not in gated
    assert gated.splitlines()[-1].startswith("UNCHANGED against the baseline baseline.json: ")
    assert spread == gated
    assert "Fixed\n" in better
    assert "Broke\n" in worse
    known = [entry["rule"] for entry in json.loads(Path("baseline.json").read_text())["known"]]
    assert "window.tool-pairs" in known
    for report in ("summary.md", "report.html"):
        assert all(rule in Path(report).read_text() for rule in known)


@pytest.mark.slow
def test_a_certifier(installed):
    needs("openssl")
    _, certified, verified, refused = follow("docs/certification.md", installed)
    assert certified.endswith("Wrote the signed certificate window.cert\n")
    assert "window on MyWindow, 11 of 11 MUSTs tested, in 5500 generated cases" in verified
    assert "Seed: 4711" in verified
    assert "VERIFIED: 11 of 11 MUSTs tested. The recorded answers pass, and so does a" in verified
    assert refused.startswith("REFUSED: another artifact")


@pytest.mark.parametrize("origin", one_in(2, zip(["wheel", "git URL"])))
def test_the_commands_of_the_ci_job_run_on_a_clean_machine(origin, installed, source, install):
    """The job's `pip` gets a new environment. It runs in the folder where `init` ran."""
    url = "https://ctxspec.invalid/kit.git"  # Git fetches it from the test's own repository.
    redirect = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_VALUE_0": url}
    redirect["GIT_CONFIG_KEY_0"] = f"url.{source.as_uri()}.insteadOf"
    with patch.dict(os.environ, redirect):
        kit = install(f"git+{url}") if origin == "git URL" else installed
        told = subprocess.check_output([kit, "init", "window", "--dir", "my tests"], text=True)
        commands = told.partition("and commit it:")[2].strip().splitlines()
        assert len(commands) == (origin == "wheel")
        steps = yaml.safe_load(Path("my tests/ctxspec-ci.yml").read_text())["jobs"]["conformance"]
        commands += [step["run"] for step in steps["steps"] if "run" in step]
        subprocess.run([sys.executable, "-m", "venv", "runner"], check=True)
        path = f"{Path('runner/bin').resolve()}:{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "summary.md"}
        for command in commands:
            subprocess.run(["bash", "-e", "-c", command], env=env, check=True)
    assert Path("runner/bin/ctxspec").exists()
    assert json.loads(Path("ctxspec.json").read_text())["verdict"] == "pass"
    assert "PASS" in Path("summary.md").read_text()
