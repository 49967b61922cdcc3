"""A later kit verifies today's certificate, though the spec has grown or a check was corrected."""

import json
from dataclasses import replace

import pytest

from certifying import FILE, certify, command, few_cases, members, refusal, repack  # noqa: F401
from ctxspec.catalog.corrections import Correction
from ctxspec.catalog.spec import SPEC_VERSION, Level, profile_spec
from ctxspec.model.trace import Violation
from ctxspec.profiles.loading import load_profile
from ctxspec.support.validation import Schema
from support import PLAIN_FITTER, write_fitter

NEXT = SPEC_VERSION + 1
CORRECTED = [Correction(NEXT, "It now looks closer.")]
SAYS_SO = f"Its check was corrected in spec version {NEXT}: It now looks closer."


def always_fails(model):
    yield Violation(0, "seen now")


@pytest.fixture
def later_kit(monkeypatch):
    """Changes a rule of the installed spec, or adds one."""

    def change(rule_id, check=None, **fields):
        profile, name = rule_id.split(".")
        rules = profile_spec(profile).rules
        rule = rules.get(rule_id) or replace(rules[f"{profile}.answers"], id=rule_id)
        monkeypatch.setitem(rules, rule_id, replace(rule, **fields))
        if check:
            monkeypatch.setitem(load_profile(profile).checks, name, check)

    return change


def test_a_new_rule_does_not_judge_an_older_certificate(later_kit):
    certify()
    later_kit("window.newer", lambda model: 1 / 0, since=NEXT)
    assert command("verify", FILE, "--adapter", PLAIN_FITTER).code == 0


def test_a_rule_keeps_the_level_that_it_had(later_kit):
    adapter = write_fitter("""
        def fit(self, messages, budget):
            try:
                return super().fit(messages, budget)
            except ctxspec.Refused:
                return messages
    """)
    certify(adapter)
    later_kit("window.overflow-is-loud", level=Level.MUST)
    assert "warned: window.overflow-is-loud" in command("verify", FILE).out


def test_a_corrected_check_that_now_fails_accuses_nobody(later_kit):
    certify()
    later_kit("window.tool-pairs", always_fails, corrections=CORRECTED)
    message = refusal()
    assert message.startswith("corrected check: on the recorded answers, window.tool-pairs fails")
    assert SAYS_SO in message
    assert "edit" not in message


def test_a_correction_excuses_no_other_rule_and_no_later_certificate(later_kit):
    certify()
    later_kit("window.well-formed", always_fails, corrections=CORRECTED)
    later_kit("window.tool-pairs", always_fails, corrections=[Correction(SPEC_VERSION, "Earlier.")])
    assert refusal().startswith("edited verdict or answers: on the recorded answers, window.tool-")


@pytest.mark.parametrize(
    ("rule", "check", "fields", "outcome"),
    [
        ("leaves-input-alone", None, {"attested": "Unseen.", "needs": None}, "attested"),
        ("overflow-is-loud", always_fails, {}, "failed"),
        ("deterministic", lambda model: (), {}, "not-exercised"),
        # Its scenarios were recorded, and no longer run.
        ("keeps-instructions", lambda model: (), {"unless": [{"reserve": 0}]}, "not-applicable"),
    ],
)
def test_any_other_effect_of_a_correction_is_a_note(later_kit, rule, check, fields, outcome):
    certify()
    later_kit(f"window.{rule}", check, **fields)
    assert refusal().startswith(("edited", "missing"))
    later_kit(f"window.{rule}", corrections=CORRECTED)
    finished = command("verify", FILE)
    assert finished.code == 0, finished
    note = f"Note: window.{rule} is stated as passed, and is judged as {outcome}. {SAYS_SO}"
    assert note in finished.out


def test_a_scenario_that_a_correction_makes_applicable_needs_no_answers(later_kit):
    later_kit("window.keeps-instructions", unless=[{"reserve": 0}])
    certify()
    later_kit("window.keeps-instructions", unless=[], corrections=CORRECTED)
    assert "stated as not-applicable, and is judged as passed" in command("verify", FILE).out


def test_a_stricter_schema_is_blamed_on_answers_and_names_the_field(later_kit, monkeypatch):
    certify("reference", "--profile", "freshness")
    calls = profile_spec("freshness").calls
    stricter = Schema(calls["view"].answer.definition | {"required": ["newer"]})
    monkeypatch.setitem(calls, "view", replace(calls["view"], answer=stricter))
    later_kit("freshness.answers", corrections=CORRECTED)
    message = refusal()
    assert message.startswith("corrected check: on the recorded answers, freshness.answers fails")
    assert "'newer' is a required property" in message


def test_a_rejected_answer_cannot_hide_the_rest_of_its_case():
    certify()
    contents = members()
    name = "1-window/answers.jsonl"
    lines = [json.loads(line) for line in contents[name].splitlines()]
    next(line for line in lines if line.get("call") == "fit" and "result" in line)["result"] = 7
    contents[name] = "".join(json.dumps(line) + "\n" for line in lines).encode()
    repack(contents, lambda predicate: None)
    assert "window.answers fails" in refusal()


def test_seeded_cases_are_checked_as_long_as_the_generator_is_the_same(monkeypatch):
    certify(PLAIN_FITTER, "--seed", 7)
    assert "Seed: 7\n" in command("verify", FILE).out
    profile = load_profile("window")
    changed = replace(profile, generate=lambda *args: profile.generate(*args)[:-1])
    monkeypatch.setattr("ctxspec.cases.generated.load_profile", lambda name: changed)
    finished = command("verify", FILE)
    assert finished.code == 0
    assert "Seed: 7. The generator of window has changed" in finished.out
