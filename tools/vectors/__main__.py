"""Records vectors for the draft spec version, of all that earlier versions do not pin."""

import io
import json
import logging
import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from itertools import chain

from ctxspec.cases.case_set import cases_for
from ctxspec.cases.claimed import why_not_run
from ctxspec.cases.generated import generated_cases
from ctxspec.cases.scenarios import standard_scenarios
from ctxspec.cases.steps import read_plan
from ctxspec.cases.versions import load_version
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.catalog.spec import SPEC_VERSION, ProfileSpec, profile_names, profile_spec
from ctxspec.host.adapter import Adapter
from ctxspec.host.introspection import profiles_of
from ctxspec.host.loading import load_adapters
from ctxspec.model.plan import Case
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Record
from ctxspec.transport.connection import Connection
from support import connected, designs, run_until_caught
from vectors.features import (
    FOLDER,
    FORMAT,
    Feature,
    features_of,
    pinned_features,
    required_features,
)
from vectors.transcript import record

FEW_CASES = 12  # to choose from, for a design other than the reference
CASE_COST = 3000  # bytes; it makes a few cases better than many tiny ones
LARGE = 60_000  # bytes; a larger case is stored only for a required feature


def candidates(spec: ProfileSpec, pinned: set[Feature]) -> Iterator[Record]:
    if spec.takes_recipe:
        yield from agent_candidates(spec, pinned)
        return
    [reference] = [each for each in load_adapters("reference") if spec.name in profiles_of(each)]
    smallest_claim = type(reference.__name__, (reference,), {"lacks": [*spec.may_lack]})
    for design in [reference, smallest_claim, *designs("valid", [spec.name])]:
        with connected(design) as (connection, declared):
            count = spec.cases if design is reference else FEW_CASES
            yield from valid_runs(connection, declared, count)
    yield from failures(spec, pinned)


def failures(spec: ProfileSpec, pinned: set[Feature]) -> Iterator[Record]:
    """One for each rule that has none yet."""
    pinned = set(pinned)
    for mutant in designs("mutants", [spec.name]):
        if ("failed", f"{spec.name}.{mutant.breaks}") not in pinned:
            for vector in smallest_failure(mutant):
                pinned |= features_of(spec, vector)
                yield vector


def agent_candidates(spec: ProfileSpec, pinned: set[Feature]) -> Iterator[Record]:
    """Agents are slow, so these come from one valid design, and from the mutants."""
    with connected(designs("valid", [spec.name])[0]) as (connection, declared):
        vectors = [record(connection, declared, case) for case in cases_for(spec)]
    vectors += failures(spec, pinned)
    for vector in vectors:
        yield json.loads(re.sub(r"/[\w/.-]*ctxspec-0-\w+", "DIRECTORY", json.dumps(vector)))


def valid_runs(connection: Connection, declared: DeclaredProfile, count: int) -> Iterator[Record]:
    spec = declared.spec
    scenarios = (scenario.case for scenario in standard_scenarios(spec.name))
    for case in chain(scenarios, generated_cases(spec, count, seed=0)):
        if not (case.rules and why_not_run(declared, case)):
            yield (vector := record(connection, declared, case))
            with suppress(PlanError):
                yield record(connection, declared, calls_as_steps(spec, case, vector))


def calls_as_steps(spec: ProfileSpec, case: Case, vector: Record) -> Case:
    """A user's scenario may spell out the calls, which no generator does."""
    steps = [
        {entry["call"]: {key: value for key, value in entry["args"].items() if key != "now"}}
        for entry in vector["calls"]
        if entry.get("call") in spec.calls.keys() - {"measure"}
    ]
    steps = json.loads(json.dumps(steps).replace('"#', '"s'))  # only a driver's ids start with #
    return replace(case, id=f"{case.id}/calls", plan=read_plan(spec, steps), rules=())


def smallest_failure(mutant: type[Adapter]) -> Iterator[Record]:
    with connected(mutant) as (connection, declared):
        rule = declared.spec.rules[f"{declared.spec.name}.{mutant.breaks}"]  # type: ignore[attr-defined]
        run = run_until_caught(connection, declared, rule.id)
        if (failure := run.rule_result(rule).failure) and not failure.trace.fatal:
            yield record(connection, declared, replace(failure.case, id=f"{rule.id}/faulty"))


def choose(spec: ProfileSpec) -> list[Record]:
    """Greedily, by what a vector adds for its size."""
    pinned = pinned_features(spec, range(1, SPEC_VERSION))
    pool, required = [], required_features(spec)
    for vector in candidates(spec, pinned):
        features, size = features_of(spec, vector), len(json.dumps(vector))
        pool.append((features & required if size > LARGE else features, CASE_COST + size, vector))
    chosen = []
    while pool := [entry for entry in pool if entry[0] - pinned]:
        features, _, vector = max(pool, key=lambda entry: len(entry[0] - pinned) / entry[1])
        pinned |= features
        chosen.append(vector)
    if missing := required - pinned:
        sys.exit(f"no case of {spec.name} has {sorted(missing)}")
    return chosen


def as_text(profile: str, vectors: list[Record]) -> str:
    """One step or call on each line."""

    def field(key: str, value: object) -> str:
        if key in ("plan", "calls") and isinstance(value, list):
            return f'  "{key}": [\n' + ",\n".join(f"   {json.dumps(x)}" for x in value) + "\n  ]"
        return f'  "{key}": {json.dumps(value)}'

    cases = ",\n".join(
        " {\n" + ",\n".join(field(*item) for item in vector.items()) + "\n }" for vector in vectors
    )
    head = f'"format": {FORMAT}, "spec": {SPEC_VERSION}, "profile": "{profile}"'
    return f'{{{head}, "cases": [\n{cases}\n]}}\n'


def write_vectors(profile: str) -> str:
    path = FOLDER / str(SPEC_VERSION) / f"{profile}.json"
    with redirect_stdout(io.StringIO()):  # some designs print
        vectors = choose(profile_spec(profile))
    if vectors:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(as_text(profile, vectors))
    else:
        path.unlink(missing_ok=True)
    return f"{profile}: {len(vectors)} new cases"


if __name__ == "__main__":
    if not load_version(SPEC_VERSION).is_draft:
        sys.exit(f"Spec version {SPEC_VERSION} is frozen, and so are its vectors.")
    logging.disable()  # the reference logs each scripted fault
    with ProcessPoolExecutor(os.cpu_count()) as processes:
        for line in processes.map(write_vectors, sys.argv[1:] or profile_names()):
            print(line, flush=True)
