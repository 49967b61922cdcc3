"""`spec/`, `schemas/` and the code agree."""

import hashlib
import inspect
import json
import re
from graphlib import TopologicalSorter

import jsonschema
import pytest
import yaml

import ctxspec
from ctxspec.adapters import reference
from ctxspec.cases.generated import generated_cases
from ctxspec.cases.scenarios import standard_scenarios
from ctxspec.cases.steps import read_plan
from ctxspec.catalog.registries import registry_names
from ctxspec.catalog.spec import (
    SPEC_VERSION,
    adapter_profile_names,
    find_rule,
    profile_names,
    profile_spec,
)
from ctxspec.engine.case import run_case
from ctxspec.engine.judge import judge
from ctxspec.profiles.loading import load_profile
from ctxspec.reporting.spec import core_rules
from ctxspec.support.validation import schema
from ctxspec.support.yaml_file import read_yaml
from support import ROOT, connected, designs, one_in, running
from valid.agent import Plain

each_profile = pytest.mark.parametrize("profile", profile_names())
each_adapter_profile = pytest.mark.parametrize("profile", adapter_profile_names())


def reference_for(profile):
    if profile_spec(profile).takes_recipe:
        return Plain
    return getattr(reference, f"Reference{profile.capitalize()}")


@pytest.mark.parametrize("path", sorted(ROOT.glob("schemas/**/*.json")), ids=lambda path: path.stem)
def test_schema_is_valid(path):
    document = json.loads(path.read_text())
    jsonschema.Draft202012Validator.check_schema(document)
    assert document["$schema"] == "https://json-schema.org/draft/2020-12/schema"


@each_profile
def test_rules_match_their_schema(profile):
    data = read_yaml(ROOT / "spec" / profile / "rules.yaml").value
    assert schema("rules").mismatch(data) is None
    spec = profile_spec(profile)
    assert data["profile"] == profile
    assert len(spec.rules) == len(data["rules"])
    assert {rule.profile for rule in spec.rules.values()} == {profile}
    assert all(rule.since <= SPEC_VERSION for rule in spec.rules.values())
    assert all(
        condition.keys() <= spec.settings.keys()
        for rule in spec.rules.values()
        for condition in rule.unless
    )


@pytest.mark.parametrize("name", registry_names())
def test_registry_matches_its_schema(name):
    data = read_yaml(ROOT / "spec" / "registries" / f"{name}.yaml").value
    assert schema("registry").mismatch(data) is None
    found = ctxspec.registry(name)
    assert data["registry"] == name
    assert len(set(found.codes)) == len(found.entries)
    assert {entry.category for entry in found.entries} == (set(found.categories) or {None})


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("spec/**/*.yaml")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_any_yaml_parser_reads_the_spec_as_the_kit_does(path):
    plain = yaml.safe_load(path.read_bytes())
    assert json.dumps(plain) == json.dumps(read_yaml(path).value)


def nested(value):
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, dict | list):
            yield from nested(item)


@pytest.mark.parametrize("path", sorted(ROOT.glob("schemas/**/*.json")), ids=lambda path: path.stem)
def test_an_enum_that_names_a_registry_has_its_codes(path):
    for part in (node for node in nested(json.loads(path.read_text())) if "x-registry" in node):
        codes = [code for code in part["enum"] if code is not None]
        assert codes == list(ctxspec.registry(part["x-registry"]).codes)


def test_rule_ids_and_registry_codes(snapshot):
    """A released one is never removed, so this snapshot may only grow."""
    rules = [rule for name in profile_names() for rule in profile_spec(name).rules.values()]
    assert [f"{rule.id} {rule.level}" for rule in rules] == snapshot(name="rules")
    assert {name: ctxspec.registry(name).codes for name in registry_names()} == snapshot(
        name="codes"
    )


@each_profile
def test_rules_and_checks_pair_up(profile):
    observable = {rule.name for rule in profile_spec(profile).rules.values() if rule.is_observable}
    assert {*load_profile(profile).checks, "answers"} == observable


@each_adapter_profile
def test_base_class_agrees_with_the_spec(profile):
    spec, base = profile_spec(profile), getattr(ctxspec, profile.capitalize())
    members = {name: value for name, value in vars(base).items() if not name.startswith("_")}
    methods = {name: value for name, value in members.items() if callable(value)}
    assert {
        name: list(inspect.signature(method).parameters)[1:] for name, method in methods.items()
    } == {name: call.parameters for name, call in spec.calls.items()}
    assert base.__abstractmethods__ == {
        name for name, call in spec.calls.items() if not call.optional
    }
    defaults = {name: value for name, value in members.items() if name not in methods}
    assert json.loads(json.dumps(defaults)) == {
        name: setting.default for name, setting in spec.settings.items()
    }


@pytest.mark.parametrize("profile", one_in(4, zip([*sorted(adapter_profile_names()), "agent"])))
def test_every_rule_has_a_scenario_that_exercises_it(profile):
    spec, exercised = profile_spec(profile), set()
    others = [
        design
        for design in designs("valid", [profile])
        if "WholeTurns" in design.__name__ and hasattr(design, "dialect")
    ]
    for scenario in standard_scenarios(profile):
        for adapter in [reference_for(profile), *others]:
            with connected(adapter) as (connection, declared):
                found = judge(spec, scenario.case, run_case(connection, declared, scenario.case))
            exercised.update(found.exercised.intersection(scenario.case.rules))
            if found.exercised.issuperset(scenario.case.rules):
                break
        assert exercised.issuperset(scenario.case.rules), scenario.id
    assert exercised == {rule.id for rule in spec.rules.values() if rule.is_observable}
    ids = [*spec.rules, *(scenario.id for scenario in standard_scenarios(profile))]
    assert len(set(ids)) == len(ids)


def test_kandevs_six_scenarios_are_there():
    scenarios = read_yaml(ROOT / "spec" / "freshness" / "scenarios.yaml").value
    origins = [scenario["origin"] for scenario in scenarios if "origin" in scenario]
    assert origins == [f"Kandev, scenario {number}" for number in range(1, 7)]


@pytest.mark.slow
@each_profile
def test_every_plan_of_a_certificate_is_legal(profile):
    spec = profile_spec(profile)
    for case in generated_cases(spec, spec.certificate_cases + spec.cases, seed=0):
        assert read_plan(spec, [step.to_json() for step in case.plan]) == case.plan


@each_profile
def test_generated_plans_are_legal_and_so_are_their_calls(profile):
    spec = profile_spec(profile)
    cases = list(generated_cases(spec, 30, seed=7))
    for case in cases:
        assert read_plan(spec, [step.to_json() for step in case.plan]) == case.plan
    with connected(reference_for(profile)) as (connection, declared):
        for case in cases[: 2 if profile == "agent" else 12]:
            events = run_case(connection, declared, case).events
            assert (
                schema("trace").mismatch({"steps": [event.to_json() for event in events]}) is None
            )
            for event in (event for event in events if event.op in spec.calls):
                assert spec.calls[event.op].args.mismatch(event.args) is None


def test_digest_of_the_default_histories(snapshot):
    digest = hashlib.sha256()

    class Digesting(ctxspec.Window):
        def fit(self, messages, budget):
            digest.update(json.dumps([messages, budget]).encode())
            raise ctxspec.Refused

    with running(Digesting) as run:
        run.rule_result(run.spec.rules["window.answers"])
    assert digest.hexdigest() == snapshot


@each_profile
def test_each_expectation_names_its_rule(profile):
    steps = [step for scenario in standard_scenarios(profile) for step in scenario.case.plan]
    expecting = [step for step in steps if step.options.keys() & {"expect", "refused"}]
    assert [step for step in expecting if "rule" not in step.options] == []


@each_profile
def test_each_rule_says_what_never_happened_if_it_is_not_exercised(profile):
    rules = [rule for rule in profile_spec(profile).rules.values() if rule.is_observable]
    assert [rule.name for rule in rules if not rule.never] == ["answers"]


@each_profile
def test_what_a_rule_requires_can_be_lacking_and_a_core_is_left(profile):
    spec = profile_spec(profile)
    named = {name for rule in spec.rules.values() for group in rule.requires for name in group}
    named.update(*(feature.requires for feature in spec.may_lack.values()))
    assert named <= spec.may_lack.keys()
    steps = {step for feature in spec.may_lack.values() for step in feature.steps}
    assert steps <= {*spec.steps, *spec.calls, "restart"}
    assert len(core_rules(spec)) > 1


@each_profile
def test_a_must_depends_only_on_musts_and_no_rule_on_itself(profile):
    rules = profile_spec(profile).rules
    causes = {rule.id: rule.depends_on for rule in rules.values()}
    TopologicalSorter(causes).prepare()  # It raises an error on a cycle.
    musts = {rule.id for rule in rules.values() if rule.level == "MUST"}
    assert {cause for must in musts for cause in causes[must]} <= musts
    assert not causes[f"{profile}.answers"]


def test_the_changelog_names_each_corrected_check():
    entries = read_yaml(ROOT / "spec" / "corrections.yaml").value
    assert schema("corrections").mismatch(entries) is None
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text().split())
    for entry in entries:
        row = re.search(rf"\| {re.escape(entry['change'])} \|(.*?)\|", changelog)
        assert row, entry["change"]
        for rule in map(find_rule, entry.get("rules", ())):
            assert f"`{rule.id}`" in row[1] or f"Every rule of `{rule.profile}`" in row[1]
