"""The kit against implementations whose verdict is known from the rules' text."""

import pytest

from ctxspec.adapters.reference import ReferenceFreshness
from ctxspec.catalog import find_rule, profile_names, profile_spec
from ctxspec.results import verdict_of
from support import design_id, designs, failed, profile_of, results_of, running

MUTANTS = designs("mutants")


def rule_of(mutant):
    return find_rule(f"{profile_of(mutant)}.{mutant.breaks}")


@pytest.mark.parametrize("profile", profile_names())
def test_each_rule_has_a_mutant_and_the_profile_has_other_designs(profile):
    rules = {rule.id for rule in profile_spec(profile).rules.values() if not rule.attested}
    assert {rule_of(mutant).id for mutant in designs("mutants", [profile])} == rules
    assert len(designs("valid", [profile])) >= 2
    assert len(designs("idle", [profile])) >= 2


@pytest.mark.parametrize("mutant", MUTANTS, ids=design_id)
def test_mutant_fails_its_rule(mutant):
    rule = rule_of(mutant)
    # The default run starts with the cases of a shorter one, which is usually enough.
    for cases in (30, None):
        with running(mutant, cases=cases) as run:
            result = run.rule_result(rule)
        if result.outcome == "failed":
            break
    assert result.outcome == "failed"
    assert result.failure.violation.step < len(result.failure.trace.events)


@pytest.mark.parametrize(
    "mutant", [mutant for mutant in MUTANTS if rule_of(mutant).level == "SHOULD"], ids=design_id
)
def test_mutant_of_a_should_still_passes(mutant):
    assert verdict_of(list(results_of(mutant, cases=100).values())) == "pass"


@pytest.mark.parametrize("design", designs("valid"), ids=design_id)
def test_valid_design_passes(design):
    with running(design) as run:
        results = {rule.name: run.rule_result(rule) for rule in run.spec.rules.values()}
        scenarios = [run.scenario_result(scenario) for scenario in run.scenarios]
    assert failed(results) == set(getattr(design, "warns", ()))
    assert verdict_of([*results.values(), *scenarios]) == "pass"


@pytest.mark.parametrize("adapter", designs("idle"), ids=design_id)
def test_idle_adapter_does_not_pass(adapter):
    assert verdict_of(list(results_of(adapter, cases=60).values())) in ("fail", "incomplete")


def test_a_meter_that_reports_no_transitions_is_incomplete():
    class Silent(ReferenceFreshness):
        def transitions(self):
            return []

    results = results_of(Silent, cases=30)
    assert results["clears-before-idle"].outcome == "not-exercised"
    assert verdict_of(list(results.values())) == "incomplete"
