"""Tells whether an adapter claims less than it did. Testing less is a regression."""

import math
from dataclasses import dataclass, field

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.spec import profile_names, profile_spec
from ctxspec.support.values import Json, Record, show


@dataclass
class ClaimChange:
    smaller: list[str] = field(default_factory=list)
    other: list[str] = field(default_factory=list)


def claim_of(declared: DeclaredProfile) -> Record:
    """As a baseline stores it."""
    return {
        "settings": declared.changed_settings,
        "lacks": sorted(declared.lacks),
        "optional_calls": sorted(declared.optional_calls),
        "untested": [
            rule.id
            for rule in declared.spec.rules.values()
            if declared.why_not_applicable(rule) or declared.why_attested(rule)
        ],
    }


def compare_claims(profile: str, before: Record, after: Record) -> ClaimChange:
    """Each side is a baseline's claim, or a profile of a report."""
    change = ClaimChange()
    was, now = (set(side.get("lacks", ())) for side in (before, after))
    change.smaller += [f"now lacks {name}" for name in sorted(now - was)]
    change.other += [f"no longer lacks {name}" for name in sorted(was - now)]
    if "optional_calls" in before and "optional_calls" in after:
        dropped = set(before["optional_calls"]).difference(after["optional_calls"])
        change.smaller += [f"no longer offers the call {op}" for op in sorted(dropped)]
    settings = profile_spec(profile).settings if profile in profile_names() else {}
    for key in before["settings"] | after["settings"]:
        setting = settings.get(key)
        old, new = (
            side["settings"].get(key, setting and setting.default) for side in (before, after)
        )
        if old == new:
            continue
        text = f"{key}: {show(old)} -> {show(new)}"
        is_legal = setting and setting.schema.accepts(old) and setting.schema.accepts(new)
        if setting and is_legal and _narrows(setting.narrows, old, new):
            change.smaller.append(f"narrowed by {text}")
        else:
            change.other.append(text)
    return change


def _narrows(how: Json, was: Json, now: Json) -> bool:
    match how:
        case "higher":
            return _amount(now) > _amount(was)
        case "lower":
            return _amount(now) < _amount(was)
        case "more":
            return any(item not in was for item in now)
        case "fewer":
            return any(item not in now for item in was)
    return bool(how) and now in how and was not in how


def _amount(value: Json) -> float:
    """Null means no limit, and a string means the strictest limit."""
    return math.inf if value is None else -math.inf if isinstance(value, str) else value
