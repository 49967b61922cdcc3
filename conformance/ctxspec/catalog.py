"""The profiles as `spec/` and `schemas/` state them: rules, settings, calls and plan steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from ctxspec.errors import UsageError, suggest
from ctxspec.registries import SPEC, registry
from ctxspec.validation import Schema, schema, schema_file
from ctxspec.values import Json, Record
from ctxspec.yamlfile import read_yaml

SPEC_VERSION = 1


class Level(StrEnum):
    MUST = "MUST"
    SHOULD = "SHOULD"


@dataclass(frozen=True)
class Rule:
    id: str
    level: Level
    statement: str
    why: str
    mend: str
    since: int
    origin: str
    detail: str = ""
    unless: Sequence[Record] = ()
    """Any one of these rules it out."""
    providers: Sequence[Record] = ()
    needs: str | None = None
    attested: str | None = None

    @property
    def profile(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_observable(self) -> bool:
        """With `needs`, it is attested only for a host that lacks that."""
        return not self.attested or self.needs is not None

    @property
    def provider_notes(self) -> list[str]:
        return ["`{dialect}`: {requires} ({source}, {read})".format(**it) for it in self.providers]

    @cached_property
    def name(self) -> str:
        return self.id.partition(".")[2]


@dataclass(frozen=True)
class Setting:
    default: Json
    meaning: str
    schema: Schema
    narrows: Json = None
    """Which changes of it leave less tested."""


@dataclass(frozen=True)
class Call:
    args: Schema
    answer: Schema
    refusable: bool
    optional: bool

    @property
    def parameters(self) -> list[str]:
        return list(self.args.definition.get("properties", ()))


@dataclass(frozen=True)
class ProfileSpec:
    name: str
    title: str
    about: str
    cases: int
    offline: bool
    rules: Mapping[str, Rule]
    settings: Mapping[str, Setting]
    calls: Mapping[str, Call]
    steps: Mapping[str, Schema]
    """Compact plan steps, which the profile's driver turns into calls."""


@cache
def profile_names() -> list[str]:
    return sorted(path.parent.name for path in SPEC.glob("*/rules.yaml"))


@cache
def profile_spec(name: str) -> ProfileSpec:
    if name not in profile_names():
        raise UsageError(f"there is no profile {name!r}. {suggest(name, profile_names())}")
    data = read_yaml(SPEC / name / "rules.yaml").value
    rules = [_rule(record) for record in data["rules"]]
    settings = {
        key: Setting(
            value["default"],
            value["meaning"],
            Schema(_with_codes(value["schema"])),
            value.get("narrows"),
        )
        for key, value in data.get("settings", {}).items()
    }
    file = f"calls/{name}"
    return ProfileSpec(
        name=name,
        title=data["title"],
        about=data["about"],
        cases=data["cases"],
        offline=data.get("offline", False),
        rules={rule.id: rule for rule in rules},
        settings=settings,
        calls={op: _call(file, op) for op in _defined(file, ".args")},
        steps={op: schema(file, f"{op}.step") for op in _defined(file, ".step")},
    )


def find_rule(rule_id: str) -> Rule:
    profile = rule_id.partition(".")[0]
    names = [profile] if profile in profile_names() else profile_names()
    rules = {key: rule for name in names for key, rule in profile_spec(name).rules.items()}
    if rule_id not in rules:
        raise UsageError(f"there is no rule {rule_id!r}. {suggest(rule_id, list(rules))}")
    return rules[rule_id]


def _rule(record: Record) -> Rule:
    unless = record.get("unless", [])
    unless = unless if isinstance(unless, list) else [unless]
    fields: Record = {**record, "level": Level(record["level"]), "unless": unless}
    return Rule(**fields)


def _defined(file: str, suffix: str) -> list[str]:
    return [key.removesuffix(suffix) for key in schema_file(file)["$defs"] if key.endswith(suffix)]


def _call(file: str, op: str) -> Call:
    args = schema(file, f"{op}.args")
    return Call(
        args,
        answer=schema(file, f"{op}.answer"),
        refusable=args.definition.get("x-refusable", False),
        optional=args.definition.get("x-optional", False),
    )


def _with_codes(definition: Json) -> Json:
    if not isinstance(definition, dict):
        return definition
    if "registry" in definition:
        return {"enum": list(registry(definition["registry"]).codes)}
    return {key: _with_codes(value) for key, value in definition.items()}
