"""Runs the pinned agents, confirms each finding from the raw requests, and writes the page."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from agent_findings import confirming
from agent_findings.page import PAGE, page
from agent_findings.runs import Run, runs_of
from agent_findings.subjects import SUBJECTS
from ctxspec.support.values import Record
from ctxspec.support.yaml_file import read_yaml


def problems(runs: list[Run], findings: list[Record]) -> Iterator[str]:
    races = {finding["rule"] for finding in findings if "race" in finding}
    outcomes = {rule: outcome for rule, outcome in runs[0].outcomes.items() if rule not in races}
    for rule, outcome in outcomes.items():
        if others := {run.outcomes[rule] for run in runs} - {outcome}:
            yield f"the runs disagree on {rule}: {outcome}, {', '.join(others)}"
    failed = {rule for rule in outcomes if outcomes[rule] == "failed"}
    described = {finding["rule"] for finding in findings} - races
    yield from (f"{rule} fails, and has no finding" for rule in failed - described)
    yield from (f"{rule} has a finding, and does not fail" for rule in described - failed)
    for finding in findings:
        [(check, arguments)] = finding["confirm"].items()
        for run in (run for run in runs if run.outcomes[finding["rule"]] == "failed"):
            requests = confirming.Requests.read(run.requests, f"agent/0/{finding['case']}")
            if not getattr(confirming, check)(requests, **arguments):
                yield f"{run.requests} does not confirm {finding['rule']} in case {finding['case']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Only check these, and write no page.")
    parser.add_argument("--folder", type=Path, required=True, help="Runs in it are used again.")
    parser.add_argument("--runs", type=int, default=3, help="The most for one agent.")
    options = parser.parse_args()
    findings = read_yaml(Path(__file__).with_name("findings.yaml")).value
    runs, is_confirmed = {}, True
    for name in options.names or SUBJECTS:
        subject = replace(SUBJECTS[name], runs=min(SUBJECTS[name].runs, options.runs))
        runs[name] = runs_of(subject, options.folder.absolute())
        found = [*problems(runs[name], findings.get(name, []))]
        print("\n  ".join([f"{name}: {runs[name][0].report['verdict']}", *found]), flush=True)
        is_confirmed &= not found
    if is_confirmed and not options.names:
        PAGE.write_text(page(runs, findings), encoding="utf-8")
    return int(not is_confirmed)


if __name__ == "__main__":
    sys.exit(main())
