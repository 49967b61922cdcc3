"""GIVEN, WHEN, THEN scenarios, from the spec or from a user's folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ctxspec.catalog import find_rule, profile_spec
from ctxspec.errors import PlanError, UsageError
from ctxspec.plan import Case, salt_for
from ctxspec.registries import SPEC
from ctxspec.steps import read_plan
from ctxspec.validation import schema
from ctxspec.yamlfile import YamlFile, read_yaml

PARTS = ("given", "when", "then")


@dataclass(frozen=True)
class Scenario:
    profile: str
    case: Case
    story: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.case.id

    @property
    def is_standard(self) -> bool:
        return self in standard_scenarios(self.profile)


@cache
def standard_scenarios(profile: str) -> list[Scenario]:
    return [scenario for _, scenario in _read(read_yaml(SPEC / profile / "scenarios.yaml"))]


def user_scenarios(folders: Iterable[Path]) -> list[Scenario]:
    found: dict[str, Scenario] = {}
    for path in dict.fromkeys(path for folder in folders for path in _yaml_files(folder)):
        file = read_yaml(path)
        for index, scenario in _read(file):
            standard = [other.id for other in standard_scenarios(scenario.profile)]
            if scenario.id in (*standard, *profile_spec(scenario.profile).rules):
                # A copy of one of the spec's runs beside it, and cannot take its place.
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
        case = Case(data["id"], plan, salt_for(data["id"]), tuple(data["rules"]))
        story = tuple(f"{part.upper():5} {data[part]['text'].strip()}" for part in parts)
        yield index, Scenario(profile, case, story)


def _profile(file: YamlFile, index: int) -> str:
    profiles = []
    for position, rule_id in enumerate(file.value[index]["rules"]):
        try:
            profiles.append(find_rule(rule_id).profile)
        except UsageError as error:
            raise file.error((index, "rules", position), str(error)) from None
        if profiles[-1] != profiles[0]:
            raise file.error((index, "rules", position), "a scenario's rules are of one profile")
    return profiles[0]
