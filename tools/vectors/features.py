"""What a vector pins, and what a profile's vectors have to pin together."""

import json
from collections.abc import Iterator

from ctxspec.catalog.registries import SPEC
from ctxspec.catalog.spec import ProfileSpec, find_rule
from ctxspec.support.values import Record
from vectors.transcript import replay

FORMAT = 1
FOLDER = SPEC / "vectors"

Feature = tuple[str, ...]


def stored_vectors(profile: str, version: int) -> list[Record]:
    path = FOLDER / str(version) / f"{profile}.json"
    vectors: list[Record] = json.loads(path.read_bytes())["cases"] if path.exists() else []
    return vectors


def unexplained_changes(vector: Record, replayed: Record, version: int) -> dict[str, str]:
    """The findings that differ, although no correction since that version can give them."""
    before, now = vector["findings"], replayed["findings"]
    outcomes = {rule: now.get(rule, "not-exercised") for rule in before | now}
    had_failure = "failed" in before.values()
    return {
        rule: outcome
        for rule, outcome in outcomes.items()
        if before.get(rule) != now.get(rule)
        and not find_rule(rule).upgrade_reason(
            version, outcome, had_failure, is_blocked=before.get(rule) == "failed"
        )
    }


def pinned_features(spec: ProfileSpec, versions: range) -> set[Feature]:
    """A finding that a correction has changed no longer pins anything."""
    pinned = set()
    for version in versions:
        for vector in stored_vectors(spec.name, version):
            pinned |= features_of(spec, vector) & features_of(spec, replay(vector, version))
    return pinned


def required_features(spec: ProfileSpec) -> set[Feature]:
    rules = [rule.id for rule in spec.rules.values() if rule.is_observable]
    return {
        *(("step", op) for op in spec.steps),
        *(("call", op) for op in spec.calls),
        *((outcome, rule) for outcome in ("passed", "failed") for rule in rules),
    }


def features_of(spec: ProfileSpec, vector: Record) -> set[Feature]:
    return {
        *(feature for step in vector["plan"] for feature in _step_features(spec, step)),
        *(("call", entry["call"]) for entry in vector["calls"] if "call" in entry),
        *(("refused", entry["call"]) for entry in vector["calls"] if "refused" in entry),
        *(("kit", entry["kit"]) for entry in vector["calls"] if "kit" in entry),
        *(("saw", entry["saw"]) for entry in vector["calls"] if "saw" in entry),
        *((outcome, rule) for rule, outcome in vector["findings"].items()),
        *(("lacks", name) for name in vector["adapter"].get("lacks", ())),
        *(
            ("setting", key, value if isinstance(value, str) else "")
            for key, value in vector["adapter"]["settings"].items()
            if value != spec.settings[key].default
        ),
    }


def _step_features(spec: ProfileSpec, step: Record) -> Iterator[Feature]:
    """The step, each of its arguments, and the value of each that is a choice among a few."""
    (op, args), *options = step.items()
    yield "step", op
    yield from (("option", name) for name, _ in options)
    properties = spec.steps[op].definition.get("properties", {}) if op in spec.steps else {}
    for name, value in args.items():
        is_choice = "enum" in properties.get(name, {}) or value is True
        yield "argument", op, name, json.dumps(value) if is_choice else ""
