"""The suite inside a user's own pytest run, and the strategies for their own tests."""

import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from hypothesis import given

import ctxspec
from ctxspec import strategies
from ctxspec.adapters.reference import ReferenceReasons
from ctxspec.cases.scenarios import standard_scenarios
from ctxspec.cases.steps import read_plan
from ctxspec.catalog.spec import adapter_profile_names, profile_spec
from ctxspec_reference import fit_window
from support import ROOT, write, write_fitter

TESTS = len(profile_spec("window").rules) + len(standard_scenarios("window"))
TEST_FILE = """
    import ctxspec
    from adapter import Mine
    test_context = ctxspec.conformance(Mine, cases=30)
"""


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-W", "error", "--strict-markers", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout


def test_three_lines_run_the_suite_in_the_process():
    write_fitter("""
        async def fit(self, messages, budget):
            assert "PYTEST_CURRENT_TEST" in os.environ and "_pytest" in sys.modules
            return super().fit(messages, budget)
    """)
    write("test_mine.py", TEST_FILE)
    code, out = run_pytest("-v", "-p", "no:xdist")
    assert code == 0, out
    assert "test_context[window.tool-pairs] PASSED" in out
    assert f"{TESTS - 10} passed, 10 skipped" in out  # those are for other dialects or for tokens


def test_a_must_fails_and_a_should_is_an_expected_failure():
    write_fitter("def fit(self, messages, budget): return messages")
    write("test_mine.py", TEST_FILE)
    code, out = run_pytest("-k", "fits-budget or overflow-is-loud")
    assert code == 1
    assert f"1 failed, {TESTS - 2} deselected, 1 xfailed" in out
    assert "ctxspec replay .ctxspec/window.fits-budget.json adapter.py:Mine" in out


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def measure(self, messages): return 0", "window.fits-budget was never exercised"),
        ("def fit(self, messages, budget): sys.exit(3)", "fit exited with code 3"),
        ("reserve = -1", "invalid setting reserve"),
    ],
)
def test_what_does_not_pass_on_the_command_line_does_not_pass_here(body, message):
    write_fitter(body)
    write("test_mine.py", TEST_FILE)
    code, out = run_pytest()
    assert code in (1, 2)
    assert message in out


@pytest.mark.slow
def test_xdist_runs_each_case_once_when_grouped():
    write_fitter("""
        def close(self):
            with open("closed", "a") as file:
                print(file=file)
    """)
    write("test_mine.py", TEST_FILE)
    assert run_pytest()[0] == 0
    serial = Path("closed").read_text()
    Path("closed").unlink()
    assert run_pytest("-n", "2", "--dist", "loadgroup")[0] == 0
    assert Path("closed").read_text() == serial


def test_conformance_refuses_what_would_test_nothing():
    with pytest.raises(ctxspec.UsageError, match="0 or more"):
        ctxspec.conformance(ReferenceReasons, cases=-1)
    with pytest.raises(ctxspec.UsageError, match="no scenario"):
        ctxspec.conformance(ReferenceReasons, scenarios=ROOT / "examples" / "scenarios")
    with pytest.raises(ctxspec.UsageError, match="takes classes"):
        ctxspec.conformance(object)


def test_the_kit_is_no_pytest_plugin():
    assert "pytest11" not in distribution("ctxspec").entry_points.groups
    write("test_other.py", "import sys\ndef test(): assert 'ctxspec' not in sys.modules")
    assert run_pytest()[0] == 0


def test_importing_the_kit_is_light():
    heavy = "{'pytest', 'yaml', 'click', 'hypothesis', 'jsonschema', 'jsonschema_rs', 'asyncio'}"
    code = f"import sys, ctxspec.host.__main__; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_public_names(snapshot):
    assert all(hasattr(ctxspec, name) for name in ctxspec.__all__)
    assert (ctxspec.__all__, strategies.__all__) == snapshot


@given(strategies.histories())
def test_histories_are_conversations_that_a_provider_takes(history):
    assert history[-1]["role"] in ("user", "tool")
    assert fit_window(history, float("inf")) == history


@pytest.mark.parametrize("profile", adapter_profile_names())
def test_plans_are_legal(profile):
    @given(strategies.plans(profile))
    def check(plan):
        assert [step.to_json() for step in read_plan(profile_spec(profile), plan)] == plan

    check()
