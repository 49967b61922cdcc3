"""The kit against implementations whose verdict is known from the rules' text."""

from dataclasses import replace

import pytest

from ctxspec.adapters.reference import ReferenceFreshness
from ctxspec.cases.case_set import cases_for
from ctxspec.catalog.spec import adapter_profile_names, find_rule, profile_spec
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import verdict_of
from ctxspec.profiles.loading import load_profile
from support import (
    connected,
    design_id,
    designs,
    failed,
    one_in,
    profile_of,
    results_of,
    run_until_caught,
    running,
)


def rule_of(mutant):
    return find_rule(f"{profile_of(mutant)}.{mutant.breaks}")


def sampled(mutants):
    """The default run has one mutant for every twelfth rule."""
    seen = set()
    for mutant in mutants:
        rule = rule_of(mutant)
        marks = [pytest.mark.slow] * (rule.id in seen or len(seen) % 12 > 0)
        yield pytest.param(mutant, id=design_id(mutant), marks=marks)
        seen.add(rule.id)


MUTANTS = [*sampled(designs("mutants"))]


@pytest.mark.parametrize("profile", adapter_profile_names())
def test_each_rule_has_a_mutant_and_the_profile_has_other_designs(profile):
    rules = {rule.id for rule in profile_spec(profile).rules.values() if rule.is_observable}
    assert {rule_of(mutant).id for mutant in designs("mutants", [profile])} == rules
    assert len(designs("valid", [profile])) >= 2
    assert len(designs("idle", [profile])) >= 2


@pytest.mark.parametrize("mutant", MUTANTS)
def test_mutant_fails_its_rule(mutant):
    """In a default run, which this cuts short at the first failure."""
    rule = rule_of(mutant)
    with connected(mutant) as (connection, declared):
        failure = run_until_caught(connection, declared, rule.id).tally.simplest(rule.id)
    assert failure
    assert load_profile(rule.profile).draw(failure.trace, failure.violation)


@pytest.mark.parametrize("profile", one_in(5, zip(adapter_profile_names())))
def test_a_failure_is_shrunk_to_a_few_steps(profile):
    mutant = next(mutant for mutant in designs("mutants", [profile]) if mutant.breaks != "answers")
    with running(mutant, cases=30) as run:
        assert len(run.rule_result(rule_of(mutant)).failure.case.plan) <= 6


@pytest.mark.parametrize(
    "mutant", [each for each in MUTANTS if rule_of(*each.values).level == "SHOULD"]
)
def test_mutant_of_a_should_still_passes(mutant):
    cases = min(100, profile_spec(profile_of(mutant)).cases // 3)
    assert verdict_of(list(results_of(mutant, cases=cases, shrinks=False).values())) == "pass"


@pytest.mark.parametrize("design", one_in(20, zip(designs("valid"))), ids=design_id)
def test_valid_design_passes(design):
    """With a third of the cases. `nox -s power` runs them all."""
    spec = profile_spec(profile_of(design))
    # In `budget`, the limit of 0 on one claimed axis may come late in the run.
    cases = spec.cases if spec.name == "budget" else spec.cases // 3
    with running(design, cases=cases, shrinks=False) as run:
        results = {rule.name: run.rule_result(rule) for rule in run.spec.rules.values()}
        scenarios = [run.scenario_result(scenario) for scenario in run.cases.scenarios]
    assert failed(results) <= set(getattr(design, "warns", ()))
    assert verdict_of([*results.values(), *scenarios]) == "pass"


@pytest.mark.parametrize("adapter", designs("idle"), ids=design_id)
def test_idle_adapter_does_not_pass(adapter):
    assert verdict_of(list(results_of(adapter, cases=30, shrinks=False).values())) in (
        "fail",
        "incomplete",
    )


def test_local_first_is_attested_by_a_host_that_cannot_deny_the_network():
    with connected(designs("valid", ["workspace"])[0]) as (connection, declared):
        run = ProfileRun(
            connection, replace(declared, offers=frozenset()), cases_for(declared.spec, 0)
        )
        assert run.rule_result(find_rule("workspace.local-first")).outcome == "attested"


def test_a_meter_that_reports_no_transitions_is_incomplete():
    class Silent(ReferenceFreshness):
        def transitions(self):
            return []

    results = results_of(Silent, cases=30)
    assert results["clears-before-idle"].outcome == "not-exercised"
    assert verdict_of(list(results.values())) == "incomplete"
