"""`ctxspec run`, as a user calls it."""

import json
import os
import re
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from ctxspec.catalog.spec import adapter_profile_names, profile_names, profile_spec
from mutants import freshness, reasons, window
from support import CTXSPEC, PLAIN_FITTER, ctxspec, run, stable, target_of, write, write_fitter

CUTS_ANYWHERE = """
    def fit(self, messages, budget):
        system = [message for message in messages if message["role"] == "system"]
        rest = messages[len(system):]
        while rest and self.measure(system + rest) > budget:
            rest = rest[1:]
        return system + rest
"""


@pytest.mark.parametrize(
    "options",
    [["--cases", 12], pytest.param([], marks=pytest.mark.slow)],
    ids=["sample", "default"],
)
def test_the_reference_passes_every_rule_and_scenario(snapshot, options):
    finished = run(*options)
    assert finished.code == 0
    rules = [rule for name in adapter_profile_names() for rule in profile_spec(name).rules.values()]
    for_other_dialects = {
        rule["id"] for rule in finished.report["rules"] if "dialect" in rule["message"]
    }
    assert len(for_other_dialects) == 4
    observable = {rule.id for rule in rules if rule.is_observable}
    assert finished.with_outcome("passed") == observable - for_other_dialects
    assert finished.with_outcome("attested") == {
        rule.id for rule in rules if not rule.is_observable
    }
    assert all(
        scenario["outcome"] == "passed" or for_other_dialects.issuperset(scenario["rules"])
        for scenario in finished.report["scenarios"]
    )
    counts = {rule["id"]: rule["exercised"] for rule in finished.report["rules"]}
    assert (finished.report["cases"], counts) == snapshot
    assert not Path(".ctxspec").exists()


def test_a_failing_run(snapshot):
    write_fitter(CUTS_ANYWHERE)
    finished = run("adapter.py", "--cases", 40)
    assert finished.code == 1
    assert finished.out == snapshot(name="terminal")
    assert stable(finished.report) == snapshot(name="report")


@pytest.mark.parametrize(
    "mutant",
    [
        window.PopsParallelCallIdsFromTheWrongEnd,
        window.MeasureSkipsArguments,
        window.CrashesOnNullContent,
        freshness.ClearsJustAfterIdle,
        reasons.DeletesWithLike,
    ],
    ids=lambda mutant: mutant.__name__,
)
def test_how_a_failure_reads(mutant, snapshot):
    source = Path(target_of(mutant).rpartition(":")[0])
    Path("adapter.py").write_bytes(source.read_bytes())
    finished = run(f"adapter.py:{mutant.__name__}", "-k", mutant.breaks)
    lines = [line for line in finished.out.splitlines() if str(Path.cwd()) not in line]
    assert re.sub(r'"created_at": ".*?"', '"created_at": ...', "\n".join(lines)) == snapshot


@pytest.mark.slow
def test_two_runs_give_the_same_report_and_another_seed_does_not():
    target = target_of(window.ListsDroppedTopicsInSetOrder)
    first, second, other = (
        stable(run(target, "--cases", 20, "--seed", seed, env=os.environ | env).report)
        for seed, env in [(0, {"PYTHONHASHSEED": "5"}), (0, {"PYTHONHASHSEED": "6"}), (1, {})]
    )
    assert first["verdict"] == "fail"
    assert first == second
    assert other["rules"] != first["rules"]


def test_a_failed_should_is_a_warning():
    finished = run(target_of(reasons.TimestampHasNoOffset), "--cases", 20)
    assert (finished.code, finished.report["verdict"]) == (0, "pass")
    assert finished.with_outcome("failed") == {"reasons.timestamped"}
    assert "WARNING reasons.timestamped (SHOULD)" in finished.out


def test_a_must_that_was_never_exercised_is_incomplete():
    write_fitter("def measure(self, messages): return 0")
    finished = run("adapter.py", "--cases", 20, "--junit", "junit.xml")
    assert (finished.code, finished.report["verdict"]) == (3, "incomplete")
    assert finished.rule("window.fits-budget")["outcome"] == "not-exercised"
    assert [case.get("name") for case in ET.parse("junit.xml").findall(".//failure/..")] == [
        "window.fits-budget"
    ]


def test_narrowing_settings_show_beside_the_verdict():
    write_fitter("""
        never_sees = {"tools", "system", "content-parts"}
        def fit(self, messages, budget):
            assert {message["role"] for message in messages} <= {"user", "assistant"}
            assert all(isinstance(message["content"], str) for message in messages)
            assert messages[-1]["role"] == "user"
            return super().fit(messages, budget)
    """)
    finished = run("adapter.py", "--cases", 60)
    assert finished.code == 0
    names = ["tool-pairs", "keeps-instructions", "no-promoted-results", "measure-counts-all"]
    names = [*names, "signed-blocks", "results-first", "keeps-images", "calls-follow-user"]
    names += ["measure-counts-unspaced", "measure-counts-images", "thinking-prefix"]
    assert finished.with_outcome("not-applicable") == {f"window.{name}" for name in names}
    changed_settings = {"never_sees": ["content-parts", "system", "tools"]}
    assert finished.report["profiles"][0]["narrowed"] == changed_settings
    assert json.dumps(changed_settings["never_sees"]) in finished.out.splitlines()[-1]


def test_junit_has_a_test_for_each_rule_and_scenario():
    write_fitter(CUTS_ANYWHERE)
    finished = run("adapter.py", "--cases", 10, "--junit", "new/folder/junit.xml")
    tests = {case.get("name"): case for case in ET.parse("new/folder/junit.xml").iter("testcase")}
    assert list(tests) == [
        test["id"] for test in finished.report["rules"] + finished.report["scenarios"]
    ]
    assert "its call is gone" in tests["window.tool-pairs"].find("failure").text
    assert tests["window.opens-with-user"].find("failure") is None
    assert tests["window.fits-budget"].find("failure") is None


def test_profile_and_cases():
    report = run("--profile", "reasons", "--profile", "window", "--cases", 5).report
    assert {entry["profile"]: entry["cases"] for entry in report["profiles"]} == {
        "window": 5,
        "reasons": 5,
    }
    assert report["cases"] == 10


def test_k_chooses_tests_and_says_so():
    finished = run("-k", "second-tab")
    assert finished.code == 0
    assert [scenario["id"] for scenario in finished.report["scenarios"]] == ["freshness.second-tab"]
    assert (finished.report["rules"], finished.report["cases"]) == ([], 0)
    assert "only the tests that match 'second-tab'" in finished.out.splitlines()[-1]


def test_x_stops_at_the_first_failed_must():
    write_fitter(CUTS_ANYWHERE)
    finished = run("adapter.py", "-x", "--cases", 10)
    assert finished.code == 1
    assert finished.report["rules"][-1]["id"] == "window.tool-pairs"


def test_the_users_pytest_configuration_has_no_effect():
    write("conftest.py", "raise SystemExit('conftest was read')")
    write("pytest.ini", "[pytest]\naddopts = --no-such-option")
    write_fitter("assert os.environ['PYTEST_ADDOPTS'] == '--collect-only'")
    finished = run(
        "adapter.py", "--cases", 5, env=os.environ | {"PYTEST_ADDOPTS": "--collect-only"}
    )
    assert finished.code == 0
    assert len(finished.with_outcome("passed")) == 16


def test_explore_finds_a_fault_without_generated_cases_and_leaves_no_folder():
    """The first case after the scenarios fails, so the machine's speed does not matter."""
    scenarios = run(PLAIN_FITTER, "--cases", 0).report["scenarios"]
    count = sum(scenario["outcome"] != "not-applicable" for scenario in scenarios)
    write_fitter(f"""
        def fit(self, messages, budget):
            if int(self.directory.name.removeprefix("case-")) > {count}:
                raise KeyError
            return super().fit(messages, budget)
    """)
    finished = run("adapter.py", "--cases", 0, "--explore", 0.001)
    assert finished.report["cases"] == finished.report["profiles"][0]["explored"] == 1
    assert finished.rule("window.answers")["counterexample"]["case"].startswith("window/explored/")
    assert not Path(".hypothesis").exists()


@pytest.mark.slow
def test_explore_blames_no_valid_design():
    finished = run("--cases", 0, "--explore", 3)
    assert finished.with_outcome("failed") == set()
    assert all(profile["explored"] for profile in finished.report["profiles"])


def test_a_long_run_shows_progress():
    write_fitter("""
        def close(self):
            if not os.path.exists("slept"):
                open("slept", "w").close()
                time.sleep(4)
    """)
    assert "window: scenario" in run("adapter.py", "--cases", 0).err


def test_a_reader_that_leaves_early_is_no_failed_must():
    with subprocess.Popen([*CTXSPEC, "run", "-k", "polling"], stdout=subprocess.PIPE) as kit:
        kit.stdout.close()
    assert kit.returncode == 141


def test_the_report_can_go_to_a_pipe():
    finished = ctxspec("run", PLAIN_FITTER, "--cases", 0, "--json", "/dev/stdout")
    assert json.JSONDecoder().raw_decode(finished.out)[0]["format"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--profile", "windwo"], "Did you mean window?"),
        ([PLAIN_FITTER, "--profile", "reasons"], "no adapter for reasons, only for window"),
        (["--cases", "-1"], "--cases"),
        (["--timeout", "0"], "--timeout"),
        (["--explore", "nan"], "--explore"),
        (["-k", "nothing-like-it"], "no test matches"),
        (["--junit", "."], "is a directory"),
        (["--junit", PLAIN_FITTER / "junit.xml"], "cannot write"),
        (["--scenarios", "nowhere"], "nowhere does not exist"),
        (["--scenarios", "."], "holds no .yaml"),
    ],
)
def test_wrong_usage(arguments, message):
    finished = run(*arguments)
    assert (finished.code, finished.report) == (2, None)
    assert message in finished.err


def test_rules_lists_and_explains(snapshot):
    listing = ctxspec("rules").out
    assert all(rule in listing for name in profile_names() for rule in profile_spec(name).rules)
    assert ctxspec("rules", "window.tool-pairs").out == snapshot
    assert "never_sees = []" in ctxspec("rules", "window").out
    assert "excluded_by_policy" in ctxspec("rules", "reason-codes").out
    unknown = ctxspec("rules", "window.tool-pair")
    assert unknown.code == 2
    assert "Did you mean window.tool-pairs?" in unknown.err
