"""GIVEN, WHEN, THEN scenarios, from the spec or from a user's folder."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ctxspec.cases.steps import read_plan
from ctxspec.catalog.registries import SPEC
from ctxspec.catalog.spec import SPEC_VERSION, find_rule, profile_names, profile_spec
from ctxspec.model.plan import Case, salt_for
from ctxspec.support.errors import PlanError, UsageError
from ctxspec.support.validation import schema
from ctxspec.support.yaml_file import YamlFile, read_yaml

PARTS = ("given", "when", "then")


@dataclass(frozen=True)
class Scenario:
    profile: str
    case: Case
    description: tuple[str, ...]
    """The GIVEN, WHEN and THEN lines."""

    @property
    def id(self) -> str:
        return self.case.id

    @property
    def is_standard(self) -> bool:
        return self in standard_scenarios(self.profile)


@cache
def standard_scenarios(profile: str) -> list[Scenario]:
    return [scenario for _, scenario in _read(read_yaml(SPEC / profile / "scenarios.yaml"))]


@cache
def released_scenarios(version: int) -> dict[str, bytes]:
    """By id, each standard scenario of a frozen version, as `Case.to_line` wrote it."""
    lines = (SPEC / "versions" / f"{version}-scenarios.jsonl").read_bytes().splitlines(True)
    return {json.loads(line)["id"]: line for line in lines}


def is_newer_scenario(case_id: str, version: int) -> bool:
    """Whether this is a standard scenario that the spec added after that version."""
    profile = case_id.partition(".")[0]
    return (
        version < SPEC_VERSION
        and profile in profile_names()
        and any(scenario.id == case_id for scenario in standard_scenarios(profile))
        and case_id not in released_scenarios(version)
    )


def user_scenarios(folders: Iterable[Path]) -> list[Scenario]:
    found: dict[str, Scenario] = {}
    for path in dict.fromkeys(path for folder in folders for path in _yaml_files(folder)):
        file = read_yaml(path)
        for index, scenario in _read(file):
            standard = [other.id for other in standard_scenarios(scenario.profile)]
            if scenario.id in (*standard, *profile_spec(scenario.profile).rules):
                # A user's copy of a standard scenario runs as well as the original.
                scenario = replace(scenario, case=replace(scenario.case, id=f"{scenario.id}.own"))
            if scenario.id in found:
                raise file.error((index, "id"), f"another scenario has the id {scenario.id}")
            found[scenario.id] = scenario
    return list(found.values())


def _yaml_files(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise UsageError(f"the scenario folder {folder} does not exist")
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith(".")
    )
    if not paths:
        raise UsageError(f"the scenario folder {folder} holds no .yaml or .yml file")
    return paths


def _read(file: YamlFile) -> Iterator[tuple[int, Scenario]]:
    if not isinstance(file.value, list):
        raise file.error((), "a scenario file is a list: start each scenario with `- id:`")
    schema("scenarios").require(file)
    for index, data in enumerate(file.value):
        profile = _profile(file, index)
        parts = [part for part in PARTS if part in data]
        written = {
            (index, part, "steps", position): step
            for part in parts
            for position, step in enumerate(data[part].get("steps", ()))
        }
        if not written:
            raise file.error((index,), "the scenario has no steps")
        try:
            plan = read_plan(profile_spec(profile), list(written.values()))
        except PlanError as error:
            raise file.error((*list(written)[error.index], *error.path), str(error)) from None
        for pointer, step in zip(written, plan, strict=True):
            if step.options.get("rule", data["rules"][0]) not in data["rules"]:
                problem = f"{step.options['rule']} is not among the scenario's `rules`"
                raise file.error((*pointer, "rule"), problem)
        case = Case(data["id"], plan, salt_for(data["id"]), tuple(data["rules"]))
        description = tuple(f"{part.upper():5} {data[part]['text'].strip()}" for part in parts)
        yield index, Scenario(profile, case, description)


def _profile(file: YamlFile, index: int) -> str:
    profiles = []
    for position, rule_id in enumerate(file.value[index]["rules"]):
        try:
            profiles.append(find_rule(rule_id).profile)
        except UsageError as error:
            raise file.error((index, "rules", position), str(error)) from None
        if profiles[-1] != profiles[0]:
            raise file.error(
                (index, "rules", position),
                "all rules of a scenario must belong to the same profile",
            )
    return profiles[0]
