"""`ctxspec diff`."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from ctxspec.gating.diff import difference
from support import ctxspec, run, write, write_fitter


@pytest.fixture(scope="module")
def passing(tmp_path_factory):
    path = tmp_path_factory.mktemp("reports") / "old.json"
    profiles = ["--profile", "window", "--profile", "conversation"]
    assert ctxspec("run", *profiles, "--cases", 3, "--json", path).code == 0
    return json.loads(path.read_text())


def diff(old, new):
    return ctxspec("diff", write("old.json", json.dumps(old)), write("new.json", json.dumps(new)))


@pytest.mark.slow
def test_a_report_does_not_differ_from_itself(passing):
    finished = diff(passing, passing)
    assert finished.code == 0
    assert finished.out.startswith("NO REGRESSION: 0 broke, 0 no longer tested, 0 fixed")


def test_broken_fixed_and_dropped(passing):
    faulty = run(write_fitter("def fit(self, messages, budget): return messages"), "--cases", 3)
    worse = diff(passing, faulty.report)
    assert worse.code == 1
    assert "No longer tested\n  conversation: the profile was dropped" in worse.out
    assert "Broke\n  window.fits-budget (MUST): " in worse.out
    better = diff(faulty.report, passing)
    assert "Fixed\n  window.fits-budget (MUST)" in better.out
    assert better.code == 0


@pytest.mark.parametrize(
    ("was", "now", "section"),
    [
        ("passed", "not-exercised", "untested"),
        ("passed", "attested", "untested"),
        ("failed", "not-applicable", "untested"),
        ("not-applicable", "failed", "broke"),
        ("not-exercised", "passed", None),
        ("failed", "failed", None),
    ],
)
def test_outcomes(passing, was, now, section):
    old, new = deepcopy(passing), deepcopy(passing)
    old["rules"][0]["outcome"], new["rules"][0]["outcome"] = was, now
    found = vars(difference(old, new))
    assert [name for name, lines in found.items() if lines] == ([section] if section else [])


def test_tests_that_k_left_out_are_no_longer_tested(passing):
    chosen = run("--profile", "window", "--cases", 3, "-k", "tool-pairs").report
    assert (
        "window.fits-budget (MUST): passed before, and is now absent" in diff(passing, chosen).out
    )


@pytest.mark.parametrize(
    ("profile", "key", "wide", "narrow"),
    [
        ("window", "never_sees", ["system"], ["system", "tools"]),
        ("window", "budget_is", "ceiling", "target"),
        ("window", "reserve", 0, 200),
        ("window", "result_cap", None, 500),
        ("conversation", "summariser_budget", "same", 4000),
        ("conversation", "summariser_budget", 4000, None),
        ("conversation", "instruction_files", ["AGENTS.md"], []),
        ("conversation", "branches", True, False),
    ],
)
def test_a_setting_regresses_in_one_direction(passing, profile, key, wide, narrow):
    reports = [deepcopy(passing), deepcopy(passing)]
    for report, value in zip(reports, (wide, narrow), strict=True):
        next(entry for entry in report["profiles"] if entry["profile"] == profile)["settings"][
            key
        ] = value
    [line] = difference(*reports).untested
    assert line.startswith(f"{profile}: narrowed by {key}")
    assert difference(*reversed(reports)).regressions == 0


def test_what_is_no_report(passing):
    assert "new.json is not a report" in diff(passing, {"format": 1, "known": []}).err
    assert "Upgrade ctxspec" in diff(passing | {"format": 2}, passing).err
    assert ctxspec("diff", "old.json", Path("missing.json")).code == 2
