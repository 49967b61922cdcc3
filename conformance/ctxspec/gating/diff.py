"""What changed from one report to another."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ctxspec.cases.scenarios import is_newer_scenario
from ctxspec.catalog.handshake import read_handshake
from ctxspec.catalog.spec import SPEC_VERSION, find_rule, profile_spec
from ctxspec.engine.coverage import Coverage, combined, coverage_of
from ctxspec.engine.results import Outcome
from ctxspec.gating.claims import compare_claims
from ctxspec.support.errors import UsageError
from ctxspec.support.values import Record, show

_TESTED = (Outcome.PASSED, Outcome.FAILED)


@dataclass
class Difference:
    broke: list[str] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    upgraded: list[str] = field(default_factory=list)
    """What a newer spec changed, and not the implementation."""
    notes: list[str] = field(default_factory=list)

    @property
    def regressions(self) -> int:
        return len(self.broke) + len(self.untested)


def difference(old: Record, new: Record) -> Difference:
    found = Difference()
    for key in ("spec", "seed", "selection"):
        if old[key] != new[key]:
            found.notes.append(f"{key}: {show(old[key])} -> {show(new[key])}")
    adapters = [Counter(entry["profile"] for entry in report["profiles"]) for report in (old, new)]
    for before, after in _pairs(old["profiles"], new["profiles"]):
        either = after or before or {}
        is_shared = any(count[either["profile"]] > 1 for count in adapters)
        suffix = f"@{either['adapter']}" if is_shared else ""
        name = either["profile"] + suffix
        if after is None:
            found.untested.append(f"{name}: the profile was dropped")
            continue
        if before is None:
            found.notes.append(f"{name}: the profile is new")
        else:
            _compare_setup(found, name, before, after)
        version = old["spec"] if old["spec"] < new["spec"] else SPEC_VERSION
        _compare_tests(
            found, suffix, tests_in_report(old, before), tests_in_report(new, after), version
        )
    return found


def _pairs(old: list[Record], new: list[Record]) -> Iterator[tuple[Record | None, Record | None]]:
    """By profile and adapter. If one is left on each side, the adapter was renamed."""
    for profile in dict.fromkeys(entry["profile"] for entry in [*old, *new]):
        before = {entry["adapter"]: entry for entry in old if entry["profile"] == profile}
        after = {entry["adapter"]: entry for entry in new if entry["profile"] == profile}
        for adapter in [name for name in before if name in after]:
            yield before.pop(adapter), after.pop(adapter)
        if len(before) == len(after) == 1:
            yield before.popitem()[1], after.popitem()[1]
        yield from ((entry, None) for entry in before.values())
        yield from ((None, entry) for entry in after.values())


def tests_in_report(report: Record, profile: Record | None) -> dict[str, Record]:
    return {
        test["id"]: test
        for test in [*report["rules"], *report["scenarios"]]
        if profile
        and test["adapter"] == profile["adapter"]
        and (test.get("rules") or [test["id"]])[0].startswith(f"{profile['profile']}.")
    }


def _compare_tests(
    found: Difference, suffix: str, old: dict[str, Record], new: dict[str, Record], version: int
) -> None:
    """`version` is the old report's spec version."""
    had_failure = any(test["outcome"] == Outcome.FAILED for test in old.values())
    for test in old | new:
        was, now = (side.get(test, {}).get("outcome", "absent") for side in (old, new))
        record = new.get(test) or old[test]
        name = f"{test}{suffix} ({record.get('level', 'scenario')})"
        if was == now == Outcome.FAILED:
            counts = [side[test].get("failures") for side in (old, new)]
            if counts[0] != counts[1]:
                found.notes.append(
                    f"{name} still fails, in {counts[1]} cases (before: {counts[0]})"
                )
            continue
        if now == Outcome.FAILED:
            is_regression = was == Outcome.PASSED or record.get("level") != "SHOULD"
            section = found.broke if is_regression else found.notes
            lead = "" if was == Outcome.PASSED else "newly tested, and fails: "
            line = f"{name}: {lead}{record['message']}"
        elif was in _TESTED and now not in _TESTED:
            section = found.untested
            line = f"{name}: {was} before, and is now {now.replace('-', ' ')}"
        elif was == Outcome.FAILED:
            section, line = found.fixed, name
        else:
            continue
        if now != "absent" and (reason := _upgrade_reason(record, was, version, had_failure)):
            section = found.upgraded
            line = f"{name}: {was} before, and is now {now.replace('-', ' ')}. {reason}"
        section.append(line)


def _upgrade_reason(test: Record, was: str, version: int, had_failure: bool) -> str:
    """For a scenario, the reason is that of any of its rules."""
    if version >= SPEC_VERSION:
        return ""
    if was == "absent" and "rules" in test and is_newer_scenario(test["id"], version):
        return f"The scenario is newer than spec version {version}."
    for rule_id in test.get("rules") or [test["id"]]:
        with suppress(UsageError):  # a later kit's rule
            reason = find_rule(rule_id).upgrade_reason(
                version, test["outcome"], had_failure, "blocked_by" in test
            )
            if reason:
                return reason
    return ""


def _compare_setup(found: Difference, name: str, before: Record, after: Record) -> None:
    if before["cases"] != after["cases"]:
        found.notes.append(f"{name}: {before['cases']} -> {after['cases']} generated cases")
    change = compare_claims(after["profile"], before, after)
    found.untested += [f"{name}: {line}" for line in change.smaller]
    found.notes += [f"{name}: {line}" for line in change.other]


def verdict_in(report: Record) -> str:
    """A report's verdict, with how much it covers."""
    coverage = combined(coverage_in_report(report, profile) for profile in report["profiles"])
    return f"{coverage.qualify(report['verdict'])}, {coverage}"


def coverage_in_report(report: Record, profile: Record) -> Coverage:
    if musts := profile.get("musts"):
        is_partial = profile.get("partial", False)
        return Coverage(musts["total"], musts["tested"], musts["attested"], is_partial)
    # The first reports have no counts, and do not say what the host offered.
    outcomes = {name: test["outcome"] for name, test in tests_in_report(report, profile).items()}
    spec = profile_spec(profile["profile"]).as_of(report["spec"])
    offers = {
        rule.needs: True
        for rule in spec.rules.values()
        if rule.needs and outcomes.get(rule.id) != Outcome.NOT_APPLICABLE
    }
    [declared] = read_handshake(offers | {"name": "", "profiles": [profile]})
    return coverage_of(replace(declared, spec=spec), outcomes)
