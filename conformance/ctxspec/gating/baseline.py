"""The file of known failures, and of what the adapter claimed when they were found."""

import hashlib
import json
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ctxspec.cases.case_set import CaseSet
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.spec import SPEC_VERSION
from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.results import Outcome, Result, Verdict
from ctxspec.gating.claims import claim_of
from ctxspec.model.known_failure import (
    KnownFailure,
    as_ranges,
    case_number,
    read_ranges,
    show_ranges,
)
from ctxspec.support.errors import UsageError
from ctxspec.support.files import write_whole
from ctxspec.support.stored import read_stored
from ctxspec.support.values import Json, Record

FORMAT = 2


@dataclass(frozen=True)
class Baseline:
    known: dict[str, KnownFailure] = field(default_factory=dict)
    """By the test's name, which is the rule's id, plus `@Adapter` if several serve a profile."""
    digests: dict[str, str] = field(default_factory=dict)
    """By profile, the digest of the cases that ran."""
    claims: dict[str, Record] = field(default_factory=dict)
    """By profile. Format 1 has none."""
    spec: int = SPEC_VERSION
    specs: dict[str, int] = field(default_factory=dict)
    """The spec version of each profile that was kept from an older file."""

    def spec_of(self, label: str) -> int:
        return self.specs.get(label, self.spec)

    def __or__(self, other: "Baseline") -> "Baseline":
        specs = {label: side.spec_of(label) for side in (self, other) for label in side.digests}
        return Baseline(
            self.known | other.known,
            self.digests | other.digests,
            self.claims | other.claims,
            specs=specs,
        )


def load_baseline(path: Path) -> Baseline:
    data = read_stored(path, "baseline", FORMAT)
    known: dict[str, KnownFailure] = {}
    for entry in data["known"]:
        if entry["rule"] in known:
            raise UsageError(f"{path} has two entries for {entry['rule']}. Keep one")
        names_cases = "cases" in entry or "scenarios" in entry
        cases = read_ranges(entry.get("cases", "")) if names_cases else None
        if not all(cases or ()):
            raise UsageError(f"{path}: a range of cases under {entry['rule']} runs backwards")
        outcome, reason = entry.get("outcome", Outcome.FAILED), entry.get("reason", "")
        known[entry["rule"]] = KnownFailure(outcome, reason, cases, entry.get("scenarios", ()))
    spec = int(data.get("spec", 1 if data["format"] == 1 else SPEC_VERSION))
    specs = {label: int(version) for label, version in data.get("older_specs", {}).items()}
    return Baseline(known, data.get("cases", {}), data.get("claims", {}), spec, specs)


def save_baseline(path: Path, baseline: Baseline) -> None:
    record = {
        "format": FORMAT,
        "spec": SPEC_VERSION,
        "known": [_entry(*item) for item in sorted(baseline.known.items())],
        "claims": dict(sorted(baseline.claims.items())),
        "cases": dict(sorted(baseline.digests.items())),
    }
    versions = {label: baseline.spec_of(label) for label in sorted(baseline.digests)}
    if older := {label: version for label, version in versions.items() if version < SPEC_VERSION}:
        record["older_specs"] = older
    text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"  # reasons stay readable
    write_whole(path, text.encode(errors="backslashreplace"))


def updated(old: Baseline, finished: FinishedRun, covers: Callable[[str], bool]) -> Baseline:
    """Keeps each entry's reason, and all entries of the profiles that did not run."""
    known = {name: entry for name, entry in old.known.items() if not covers(name)}
    for result in finished.results:
        if not result.scenario and (entry := _known(result)):
            name = result.label
            known[name] = replace(entry, reason=old.known.get(name, entry).reason)
    digests = {name: digest for name, digest in old.digests.items() if not covers(name)}
    claims = {name: claim for name, claim in old.claims.items() if not covers(name)}
    specs = {name: old.spec_of(name) for name in digests}
    for run in finished.runs:
        digests[run.declared.label] = digest_of(run.declared, run.cases)
        claims[run.declared.label] = claim_of(run.declared)
    return Baseline(known, digests, claims, specs=specs)


def rewrite_command(
    path: Path,
    target: str,
    profiles: Iterable[str],
    cases: int | None,
    seed: int,
    scenario_folders: Iterable[Path],
) -> str:
    """The command that writes this baseline again. `target` is already quoted for a shell."""
    options = [
        *(("--profile", name) for name in dict.fromkeys(profiles)),
        *([("--cases", cases)] if cases is not None else []),
        *([("--seed", seed)] if seed else []),
        *(("--scenarios", folder) for folder in scenario_folders),
        ("--write-baseline", path),
    ]
    return f"ctxspec run {target} {shlex.join(str(word) for pair in options for word in pair)}"


def digest_of(declared: DeclaredProfile, cases: CaseSet) -> str:
    """The claim counts, since it changes what a plan turns into."""
    setup = [declared.changed_settings, sorted(declared.optional_calls), sorted(declared.lacks)]
    return digest_of_lines(setup, (case.to_line() for case in cases))


def digest_of_lines(setup: Json, lines: Iterable[bytes]) -> str:
    digest = hashlib.sha256(json.dumps(setup, sort_keys=True).encode())
    for line in lines:
        digest.update(line)
    return digest.hexdigest()[:16]


def _known(result: Result) -> KnownFailure | None:
    if result.outcome is Outcome.FAILED:
        numbers = {name: case_number(name) for name in result.failed_in}
        return KnownFailure(
            result.outcome,
            cases=as_ranges(number for number in numbers.values() if number is not None),
            scenarios=[name for name, number in numbers.items() if number is None],
        )
    return KnownFailure(result.outcome) if result.verdict is Verdict.INCOMPLETE else None


def _entry(name: str, known: KnownFailure) -> Record:
    entry: Record = {"rule": name, "reason": known.reason, "outcome": known.outcome}
    if known.cases is not None:
        entry |= {"cases": show_ranges(known.cases), "scenarios": list(known.scenarios)}
    return entry
