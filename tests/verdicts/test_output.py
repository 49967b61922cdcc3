"""What a person in a hurry sees."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from ctxspec.cli.shared.progress import Progress
from support import CTXSPEC, ROOT, blocks, ctxspec, results_of, run, write
from valid.conversation import Slides

FEW = ["--cases", "20"]


@pytest.fixture
def adapter():
    return write("adapter.py", blocks("README.md", "python")[0])


def on_a_terminal(*arguments, **env):
    ours, theirs = pty.openpty()
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | env
    with subprocess.Popen([*CTXSPEC, *arguments], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_quiet_gives_one_line_for_each_failed_rule(adapter):
    finished = run(adapter, *FEW, "-q")
    *lines, verdict = finished.out.splitlines()
    failed = finished.report["profiles"][0]["failed"]
    assert [line.split()[1].removesuffix(":") for line in lines] == failed
    musts = [rule for rule in failed if finished.rule(rule)["level"] == "MUST"]
    assert f"Rules: {len(musts)} failed" in verdict
    assert finished.err == ""


def test_scenarios_are_listed_under_their_rule(adapter):
    lines = [line.split() for line in run(adapter, *FEW).out.splitlines()]
    below = lines[lines.index(["failed", "window.tool-pairs"]) + 1]
    assert below == ["scenario", "window.cut-inside-a-tool-exchange"]


def test_an_unchanged_run_never_says_fail(adapter):
    ctxspec("run", adapter, *FEW, "--write-baseline", "baseline.json")
    assert "FAIL" not in ctxspec("run", adapter, *FEW, "--baseline", "baseline.json").out


@pytest.mark.slow
def test_colour_is_only_for_a_terminal(adapter):
    assert "\x1b[31m\x1b[1mFAILED window.tool-pairs" in on_a_terminal("run", adapter, *FEW)
    assert "\x1b[" not in on_a_terminal("run", adapter, *FEW, NO_COLOR="1")
    assert "\x1b[" not in ctxspec("run", adapter, *FEW).out


def test_the_bar_shows_the_share_of_the_cases():
    progress = Progress()
    progress.expect(4)
    progress("window: case 1 of 4", cases=1)
    assert progress.line(has_bar=True) == f"[{'#' * 6}{'-' * 18}]  25% window: case 1 of 4"


def test_a_rule_that_was_not_exercised_says_what_never_happened():
    class ClaimsToCompact(Slides):
        compacts, summariser_budget = "before-request", "same"

    result = results_of(ClaimsToCompact, cases=0)["summariser-budget"]
    assert (result.outcome, result.message) == ("not-exercised", "the summariser was never called")


@pytest.mark.slow
def test_in_pytest_known_failures_are_xfails_and_any_change_fails(adapter):
    def pytest_run():
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-v"], capture_output=True, text=True
        )
        return done.returncode, done.stdout

    ctxspec("run", adapter, *FEW, "--write-baseline", "baseline.json")
    call = "ctxspec.conformance(adapter.MyWindow, cases=20, baseline='baseline.json')"
    write("test_mine.py", f"import adapter, ctxspec\ntest_it = {call}")
    code, out = pytest_run()
    assert code == 0, out
    assert "test_it[window.tool-pairs] XFAIL" in out
    fixed = (ROOT / "examples" / "plain_fitter.py").read_text()
    write("adapter.py", fixed.replace("PlainFitter", "MyWindow"))
    code, out = pytest_run()
    assert code == 1
    assert "test_it[baseline] FAILED" in out
