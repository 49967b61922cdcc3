"""An adapter says what it lacks. The kit leaves that out, and says that the claim is partial."""

import json
import sys
from pathlib import Path

import pytest

from certifying import FILE, certify, command, few_cases, members, refusal, repack  # noqa: F401
from ctxspec.adapters import reference
from ctxspec.catalog.spec import adapter_profile_names, profile_spec
from ctxspec.engine.coverage import coverage_in
from ctxspec.engine.results import verdict_of
from ctxspec.reporting.spec import core_rules
from support import blocks, ctxspec, designs, one_in, results_of, run, running, write, write_fitter

WITH_FEATURES = [name for name in adapter_profile_names() if profile_spec(name).may_lack]


def lacking(design, profile, *names):
    """The design without these features and those that need them. A call of one is an error."""
    features, lacks = profile_spec(profile).may_lack, set(names)
    for _ in features:
        lacks |= {name for name, feature in features.items() if lacks & set(feature.requires)}
    return type(design.__name__, (design,), {"lacks": lacks})


def reference_for(profile):
    return getattr(reference, f"Reference{profile.capitalize()}")


@pytest.mark.parametrize(
    ("profile", "name"),
    one_in(11, ((each, name) for each in WITH_FEATURES for name in profile_spec(each).may_lack)),
)
def test_any_one_feature_can_be_left_out(profile, name):
    adapter = lacking(reference_for(profile), profile, name)
    with running(adapter, cases=3, shrinks=False) as judged:
        results = [*map(judged.rule_result, judged.spec.rules.values())]
        scenarios = [*map(judged.scenario_result, judged.cases.scenarios)]
    assert [result.id for result in (*results, *scenarios) if result.failure] == []
    for result in results:
        is_waived = any(set(group) <= adapter.lacks for group in result.rule.requires)
        assert result.message.startswith("not claimed") == is_waived
    assert coverage_in(judged.declared, results).is_partial


@pytest.mark.parametrize("profile", one_in(3, zip(WITH_FEATURES[::-1])))
def test_the_smallest_claim_still_exercises_every_must_that_is_left(profile):
    adapter = lacking(reference_for(profile), profile, *profile_spec(profile).may_lack)
    results = results_of(adapter, cases=profile_spec(profile).cases // 3, shrinks=False)
    assert verdict_of([*results.values()]) == "pass"
    assert {results[rule.name].outcome for rule in core_rules(profile_spec(profile))} == {"passed"}


@pytest.mark.slow
@pytest.mark.parametrize("profile", WITH_FEATURES)
def test_with_any_one_feature_left_out_valid_designs_pass(profile):
    for design in (reference_for(profile), designs("valid", [profile])[0]):
        for name in profile_spec(profile).may_lack:
            adapter = lacking(design, profile, name)
            results = results_of(adapter, shrinks=False).values()
            assert [
                (name, each.id, each.message) for each in results if each.verdict != "pass"
            ] == []


TURNS_ONLY = """
    import ctxspec

    class Mine(ctxspec.Budget):
        limited_axes = ["turns"]
        lacks = ["reset", "warnings", "restarts"]

        def start(self, limits, seed, now):
            [self.limit], self.spent = limits.values() or [None], 0

        def spend(self, axis, amount, now):
            self.spent += amount
            return self.status(now) | {"carried": None}

        def status(self, now):
            left = None if self.limit is None else self.limit - self.spent
            exhausted = ["BUDGET_TURNS_EXHAUSTED"] if left is not None and left <= 0 else []
            turns = {"limit": self.limit, "spent": self.spent, "left": left}
            return {"axes": {"turns": turns}, "exhausted": exhausted}
"""
ON_THE_REFERENCE = "from ctxspec.adapters import reference\nclass Mine(reference.ReferenceBudget): "
PARTIAL = "(partial): 6 of 13 MUSTs tested"


def test_every_report_says_partial_and_counts_the_musts():
    options = ["--markdown", "report.md", "--html", "report.html", "--junit", "report.xml"]
    finished = run(write("adapter.py", TURNS_ONLY), *options)
    assert finished.code == 0
    assert finished.out.splitlines()[-1].startswith(f"PASS {PARTIAL}")
    assert finished.report["partial"]
    assert finished.report["musts"] == {"total": 13, "tested": 6, "attested": 0}
    assert finished.rule("budget.warns-once")["outcome"] == "not-applicable"
    assert finished.rule("budget.warns-once")["message"].startswith("not claimed")
    for name in ("report.md", "report.html", "report.xml"):
        assert "partial" in Path(name).read_text()
        assert "6 of 13 MUSTs tested" in Path(name).read_text()
    assert "pass (partial), 6 of 13" in ctxspec("diff", "report.json", "report.json").out


@pytest.mark.slow
def test_a_default_setting_can_make_a_claim_partial_and_a_dialect_cannot():
    assert ctxspec("init", "conversation", "window").code == 0
    profiles = run("adapter.py", "--cases", 1).report["profiles"]
    assert [(entry["narrowed"], entry["partial"]) for entry in profiles] == [
        ({}, True),
        ({}, False),
    ]


def test_a_partial_certificate_cannot_pass_for_a_full_one():
    adapter = write_fitter("never_sees = ['system', 'tools']")
    assert "PASS (partial): 9 of 11" in certify(adapter).out
    assert json.loads(members()["statement.json"])["predicate"]["verdict"] == "partial-pass"
    assert "\nVERIFIED (partial): 9 of 11 MUSTs tested" in command("verify", FILE).out
    assert refusal("--full").startswith("partial claim: it is for window with never_sees")
    honest = members()
    for forged in (
        {"verdict": "pass"},
        {"partial": False},
        {"musts": {"total": 9, "tested": 9, "attested": 0}},
    ):
        repack(dict(honest), lambda predicate, forged=forged: predicate.update(forged))
        assert refusal().startswith("edited verdict")


def test_a_certificate_keeps_what_the_adapter_lacks():
    adapter = write("adapter.py", f"{ON_THE_REFERENCE}lacks = ['warnings', 'restarts']")
    assert certify(adapter).code == 0
    verified = command("verify", FILE, "--adapter", adapter).out
    assert "VERIFIED (partial): 11 of 13 MUSTs tested" in verified
    assert "condition: lacks restarts, warnings" in verified
    repack(members(), lambda predicate: predicate["profiles"][0].pop("lacks"))
    assert refusal().startswith(("edited", "missing"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"restarts"]',
            '"restart"]',
            "lists restart, which budget does not have. Did you mean restarts?",
        ),
        ('"warnings",', '"warning",', "`lacks` lists warning. Did you mean warnings?"),
        ('"restarts"]', '"restarts", "answers"]', "lists answers, which is in the core"),
        ('"restarts"]', '"restarts", "warns-once"]', "which is a rule. It depends on warnings"),
        (
            '"restarts"]',
            '"restarts", "spend"]',
            "`lacks` lists spend, but Mine defines that method",
        ),
        ('["reset", "warnings", "restarts"]', '"reset"', "it must be a list of names"),
        ('["turns"]', '["turn"]', "invalid setting limited_axes"),
        ('["turns"]', '["time_ms"]', "invalid setting limited_axes"),
        (
            '["turns"]',
            '["turns"]; warned_axes = ["turns"]',
            "needs warnings, which the adapter lacks",
        ),
        ("lacks =", "lack =", "unknown setting lack. Did you mean lacks?"),
    ],
)
def test_a_wrong_declaration_is_named(old, new, message):
    finished = ctxspec("run", write("adapter.py", TURNS_ONLY.replace(old, new)))
    assert finished.code == 2
    assert message in finished.err


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"profile": "budget", "lacks": ["spend"]}, "spend, which is in the core of budget"),
        ({"profile": "window", "lacks": ["fit"]}, "An adapter for window may lack: nothing"),
        ({"profile": "budget", "lack": ["reset"]}, "no field lack. Did you mean lacks?"),
        ({"profile": "budget", "summarises": False}, 'summarises belongs under "settings"'),
        ({"profile": "view", "lacks": ["pin"]}, "the call unpin needs pin"),
        ({"profile": "cache", "settings": {"governor": True}}, "needs the optional call govern"),
        ({"profile": "view", "lacks": ["measure"], "optional_calls": ["measure"]}, "offers that"),
    ],
)
def test_a_wrong_declaration_of_a_program_is_named(entry, message):
    hello = {"protocol": 1, "name": "mine", "version": "1", "profiles": [entry]}
    response = json.dumps({"jsonrpc": "2.0", "id": 1, "result": hello})
    write("program.py", f"input(); print({response!r}, flush=True)")
    finished = ctxspec("run", "--command", f"{sys.executable} program.py")
    assert finished.code == 2
    assert message in finished.err


@pytest.mark.slow
def test_a_smaller_claim_is_a_regression_and_a_larger_one_is_not():
    options = ["--cases", 20]
    run(
        write("adapter.py", f"{ON_THE_REFERENCE}lacks = ['warnings']"),
        *options,
        "--write-baseline",
        "b.json",
    )
    Path("report.json").rename("old.json")
    write("adapter.py", f"{ON_THE_REFERENCE}lacks = ['warnings', 'restarts']")
    smaller = run("adapter.py", *options, "--baseline", "b.json")
    assert smaller.code == 1
    assert "now lacks restarts; no longer tested: budget.restart-carries" in smaller.out
    compared = ctxspec("diff", "old.json", "report.json")
    assert (compared.code, "now lacks restarts" in compared.out) == (1, True)
    assert (
        run(write("adapter.py", f"{ON_THE_REFERENCE}pass"), *options, "--baseline", "b.json").code
        == 0
    )
    assert ctxspec("diff", "old.json", "report.json").code == 0


def test_a_class_with_a_partial_claim_can_be_used_without_the_kit(tmp_path):
    namespace = {}
    exec(blocks("docs/adapters.md", "python")[0], namespace)
    limit = namespace["MyTurnLimit"](tmp_path)
    limit.start({"turns": 2}, 0, 0)
    assert limit.status(0)["axes"]["turns"]["left"] == 2
