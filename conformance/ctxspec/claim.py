"""What an adapter says in its handshake, checked against the spec."""

from collections.abc import Sequence
from dataclasses import dataclass

from ctxspec.catalog import ProfileSpec, Rule, profile_spec
from ctxspec.errors import UsageError, suggest
from ctxspec.values import Json, Record, show


@dataclass(frozen=True)
class Claim:
    """One adapter's claim to one profile."""

    spec: ProfileSpec
    adapter: str
    settings: Record
    optional_calls: frozenset[str]
    offers: frozenset[str]

    @property
    def narrowed(self) -> Record:
        defaults = self.spec.settings
        return {key: it for key, it in self.settings.items() if it != defaults[key].default}

    def excuse(self, rule: Rule) -> str | None:
        """Why the rule does not apply, if it does not."""
        if rule.needs and rule.needs not in self.offers:
            return f"the adapter's host does not offer {rule.needs}"
        for wanted in rule.unless:
            if all(_covers(self.settings[key], it) for key, it in wanted.items()):
                return ", ".join(f"{key} = {show(self.settings[key])}" for key in wanted)
        return None


def read_claims(hello: Record) -> list[Claim]:
    offers = frozenset(key for key, value in hello.items() if value is True)
    claims: list[Claim] = []
    for entry in hello["profiles"]:
        spec = profile_spec(entry["profile"])
        adapter = entry.get("adapter", hello["name"])
        settings = _settings(spec, adapter, entry.get("settings", {}))
        optional_calls = frozenset(entry.get("optional_calls", ()))
        known = [op for op, call in spec.calls.items() if call.optional]
        if unknown := optional_calls.difference(known):
            op = min(unknown)
            raise UsageError(
                f"{adapter}: {spec.name} has no optional call {op}. {suggest(op, known)}"
            )
        if any((it.spec, it.adapter) == (spec, adapter) for it in claims):
            raise UsageError(f'the handshake lists {spec.name} twice. Give each its own "adapter"')
        claims.append(Claim(spec, adapter, settings, optional_calls, offers))
    return claims


def chosen_claims(hello: Record, profiles: Sequence[str], target: str) -> list[Claim]:
    """Those for the profiles, or all if none is named."""
    claims = read_claims(hello)
    offered = list(dict.fromkeys(claim.spec.name for claim in claims))
    for name in profiles:
        if name not in offered:
            raise UsageError(f"{target} has no adapter for {name}, only for {', '.join(offered)}")
    return [claim for claim in claims if not profiles or claim.spec.name in profiles]


def _settings(spec: ProfileSpec, adapter: str, declared: Record) -> Record:
    settings = {key: setting.default for key, setting in spec.settings.items()}
    for key, value in declared.items():
        if key not in settings:
            raise UsageError(f"{adapter}: unknown setting {key}. {suggest(key, list(settings))}")
        if value is None and settings[key] == []:  # "none", for a list
            continue
        if mismatch := spec.settings[key].schema.mismatch(value):
            raise UsageError(f"{adapter}: wrong setting {key} = {show(value)}: {mismatch.problem}")
        settings[key] = value
    return settings


def _covers(value: Json, wanted: Json) -> bool:
    if wanted and isinstance(wanted, list):
        return all(item in value for item in wanted)
    return bool(value == wanted)
