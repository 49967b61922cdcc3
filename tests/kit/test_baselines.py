"""`--write-baseline` and `--baseline`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxspec.model.known_failure import as_ranges, read_ranges, show_ranges
from support import ctxspec, one_in, run, write, write_fitter

FILE = Path("baseline.json")
RULE = "window.keeps-instructions"


def loses_instructions(condition="len(messages) > 12", more=""):
    return write_fitter(f"""
        {more}
        def fit(self, messages, budget):
            with open("calls", "a") as calls:
                calls.write("x")
            kept = super().fit(messages, budget)
            is_cut = len(kept) < len(messages)
            return [m for m in kept if not (m["role"] == "system" and is_cut and {condition})]
    """)


def gated(*arguments, cases=40):
    return run("adapter.py", "--cases", cases, "--baseline", FILE, *arguments)


def changes(finished):
    return {(change["kind"], change["id"]) for change in finished.report["baseline"]["changes"]}


def edit(change):
    data = json.loads(FILE.read_text())
    change(data["known"])
    FILE.write_text(json.dumps(data))


@pytest.fixture
def baseline():
    finished = run(loses_instructions(), "--cases", 40, "--write-baseline", FILE)
    assert (finished.code, finished.report["verdict"]) == (0, "fail")
    return finished


def test_known_failures_pass_the_gate_and_are_not_shrunk(baseline):
    edit(lambda known: [entry.update(reason="Für 2.4") for entry in known])
    shrinking = Path("calls").stat().st_size
    finished = gated("--junit", "junit.xml", "-x")
    assert (finished.code, finished.report["verdict"], changes(finished)) == (0, "fail", set())
    assert finished.rule(RULE)["known"] == "Für 2.4"
    assert f"known           {RULE}: Für 2.4" in finished.out
    assert Path("calls").stat().st_size - shrinking < shrinking
    assert len(finished.report["rules"]) == len(baseline.report["rules"])
    assert ElementTree.parse("junit.xml").findall(".//failure") == []


def test_a_newly_failing_rule(baseline):
    loses_instructions(more="def close(self): raise OSError")
    finished = gated()
    assert finished.code == 1
    assert changes(finished) == {("newly-failing-rule", "window.answers")}


def test_a_newly_failing_case_is_the_one_that_is_shown(baseline):
    loses_instructions("len(messages) > 6")
    finished = gated("--junit", "junit.xml")
    assert finished.code == 1
    assert ("newly-failing-case", RULE) in changes(finished)
    assert len(finished.rule(RULE)["counterexample"]["steps"][-1]["args"]["messages"]) <= 12
    assert ElementTree.parse("junit.xml").find(".//*[@name='baseline']/failure") is not None


def test_fewer_failing_cases_are_only_noted(baseline):
    loses_instructions("len(messages) > 30")
    finished = gated("-k", RULE)
    assert finished.code == 0
    assert "fewer cases than in the baseline" in finished.out


def test_an_entry_that_now_passes(baseline):
    loses_instructions("False")
    finished = gated()
    assert (finished.code, finished.report["verdict"]) == (1, "pass")
    assert ("now-passes", RULE) in changes(finished)


def test_entries_that_match_nothing(baseline):
    edit(lambda known: known.extend([{"rule": "window.tool-pair"}, {"rule": "cache.answers"}]))
    finished = gated()
    assert finished.code == 1
    assert {name for _, name in changes(finished)} == {"window.tool-pair", "cache.answers"}
    assert "Did you mean window.tool-pairs?" in finished.out
    assert changes(gated("--profile", "window")) == {("matches-nothing", "window.tool-pair")}


def test_a_setting_does_not_hide_a_known_failure(baseline):
    loses_instructions(more="never_sees = ['system']")
    assert ("matches-nothing", RULE) in changes(gated())


@pytest.mark.parametrize(
    "other", one_in(3, zip([["--seed", 5], ["--cases", 60], ["--explore", 0.1]]))
)
def test_other_cases_compare_rules_only(baseline, other):
    loses_instructions("len(messages) > 11")
    finished = gated(*other, "-k", RULE)
    assert (finished.code, finished.report["baseline"]["rules_only"]) == (0, ["window"])
    assert "only rules are compared" in finished.out


@pytest.mark.slow
def test_an_incomplete_run_has_to_be_known_too():
    write_fitter("def fit(self, messages, budget): raise ValueError")
    write(FILE, '{"format": 1, "known": [{"rule": "window.accepts-roomy"}]}')
    assert "newly-not-exercised" in {kind for kind, _ in changes(gated(cases=5))}
    assert run("adapter.py", "--cases", 5, "--write-baseline", FILE).code == 0
    assert gated(cases=5).code == 0


def test_writing_again_keeps_reasons_and_other_profiles(baseline):
    edit(lambda known: [entry.update(reason="later") for entry in known])
    edit(lambda known: known.append({"rule": "cache.answers", "reason": "theirs"}))
    loses_instructions("True")
    run("adapter.py", "--cases", 40, "--profile", "window", "--write-baseline", FILE)
    reasons = {entry["rule"]: entry["reason"] for entry in json.loads(FILE.read_text())["known"]}
    assert (reasons[RULE], reasons["cache.answers"]) == ("later", "theirs")
    assert gated("--profile", "window").code == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_as_windows_saves_it(baseline, encoding):
    FILE.write_text(FILE.read_text(), encoding=encoding, newline="\r\n")
    finished = gated()
    assert (finished.code, finished.report["baseline"]["rules_only"]) == (0, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1, "known": [],}', "line 1 column"),
        ('{"format": 3}', "Upgrade ctxspec"),
        ('{"format": 1, "known": [{"rule": "a", "reasn": ""}]}', "Did you mean reason?"),
        ('{"format": 1, "known": [{"rule": "a"}, {"rule": "a"}]}', "two entries for a"),
        ('{"format": 1, "known": [{"rule": "a", "cases": "5-2"}]}', "runs backwards"),
    ],
)
def test_a_faulty_file_is_named_and_left_alone(text, message):
    write(FILE, text)
    for option in ("--baseline", "--write-baseline"):
        finished = ctxspec("run", option, FILE)
        assert finished.code == 2
        assert message in finished.err
    assert FILE.read_text().strip() == text


def test_what_would_spoil_a_baseline_is_refused():
    assert "no -k" in ctxspec("run", "--write-baseline", FILE, "-k", "pairs").err
    assert "named twice" in ctxspec("run", "--baseline", FILE, "--json", FILE).err


@given(st.sets(st.integers(0, 40)))
def test_ranges_round_trip(numbers):
    ranges = read_ranges(show_ranges(as_ranges(numbers)))
    assert [number for run in ranges for number in run] == sorted(numbers)
