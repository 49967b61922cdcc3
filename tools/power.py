"""Puts each implementation whose verdict is known through default runs, with several seeds.

Prints each profile's matrix of mutants by rules. Fails on a rule without a mutant of its own,
on a mutant that escapes more than one run in twenty, and on a valid design that is ever blamed.
"""

import argparse
import logging
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import repeat

from ctxspec.cases import generated_cases
from ctxspec.catalog import ProfileSpec, profile_names, profile_spec
from ctxspec.cli.collecting import collect_rarely
from ctxspec.results import Verdict
from ctxspec.runner import Options, ProfileRun
from ctxspec.tally import play_and_judge
from support import connected, designs


@dataclass
class Trial:
    name: str
    breaks: str | None
    wrong: dict[int, str] = field(default_factory=dict)
    """By seed."""
    broken: set[str] = field(default_factory=set)
    by_scenario: bool = False


def try_mutant(profile: str, index: int, seeds: range) -> Trial:
    """A run ends at the first catch. Scenarios have no seed, so their catch holds for all."""
    mutant = designs("mutants", [profile])[index]
    trial, rule = Trial(mutant.__name__, mutant.breaks), f"{profile}.{mutant.breaks}"
    with connected(mutant) as (connection, claim):
        run = ProfileRun(connection, claim, Options())
        for scenario in run.scenarios:
            run.scenario_result(scenario)
        trial.broken.update(run.tally.failed_in)
        trial.by_scenario = rule in trial.broken
        for seed in () if trial.by_scenario else seeds:
            for case in generated_cases(claim.spec, claim.spec.cases, seed):
                trial.broken.update(broken := play_and_judge(connection, claim, case).broken)
                if rule in broken:
                    break
            else:
                trial.wrong[seed] = "survives"
    return trial


def try_valid(profile: str, index: int, seeds: range) -> Trial:
    design = designs("valid", [profile])[index]
    trial, warns = Trial(design.__name__, None), getattr(design, "warns", ())
    with connected(design) as (connection, claim):
        for seed in seeds:
            run = ProfileRun(connection, claim, Options(seed=seed, shrinks=False))
            for result in map(run.rule_result, run.spec.rules.values()):
                is_unexpected = result.failure and result.rule.name not in warns
                if is_unexpected or result.verdict is not Verdict.PASS:
                    trial.wrong[seed] = f"{result.id} {result.failed_in[:3]}: {result.message}"
    return trial


def matrix(spec: ProfileSpec, trials: list[Trial], runs: int) -> Iterator[str]:
    rules = [rule for rule in spec.rules.values() if rule.is_observable]
    yield from (f"{'| ' * column}{rule.id}" for column, rule in enumerate(rules))
    for trial in trials:
        marks = [
            ("X" if rule.id in trial.broken else "!")
            if rule.name == trial.breaks
            else ("x" if rule.id in trial.broken else ".")
            for rule in rules
        ]
        how = "scenario" if trial.by_scenario else f"{runs - len(trial.wrong)} of {runs}"
        yield f"{' '.join(marks)}  {how:9} {trial.name}"


def problems(spec: ProfileSpec, trials: list[Trial], runs: int) -> Iterator[str]:
    own = {trial.breaks for trial in trials}
    for rule in spec.rules.values() if own - {None} else ():
        if rule.is_observable and rule.name not in own:
            yield f"{rule.id} has no mutant of its own"
    for trial in trials:
        if trial.breaks is None:
            yield from (
                f"{trial.name} is blamed with seed {it}: {why}" for it, why in trial.wrong.items()
            )
        elif len(trial.wrong) > runs // 20:
            yield f"{trial.name} survives {trial.breaks} with the seeds {[*trial.wrong]}"


def _prepare_worker() -> None:
    logging.disable()  # designs on the reference log each scripted fault
    collect_rarely()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", nargs="*", default=profile_names())
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", choices=["mutants", "valid"])
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    seeds, found = range(options.first_seed, options.first_seed + options.seeds), []
    print("X fails its own rule, and ! does not. x is another rule that failed up to then.\n")
    with ProcessPoolExecutor(options.workers, initializer=_prepare_worker) as pool:
        pending = {
            (profile, kind): pool.map(
                attempt, repeat(profile), range(len(designs(kind, [profile]))), repeat(seeds)
            )
            for profile in options.profiles
            for kind, attempt in (("mutants", try_mutant), ("valid", try_valid))
            if options.only in (None, kind)
        }
        for spec in map(profile_spec, options.profiles):
            mutants, valid = ([*pending.get((spec.name, it), ())] for it in ("mutants", "valid"))
            own = [*problems(spec, [*mutants, *valid], len(seeds))]
            caught = sum(len(seeds) - len(trial.wrong) for trial in mutants)
            total = (
                f"{spec.name}: {len(mutants)} mutants, {sum(it.by_scenario for it in mutants)} by "
                f"a scenario, caught in {caught} of {len(mutants) * len(seeds)} runs. {len(valid)} "
                f"valid designs, blamed in {sum(len(it.wrong) for it in valid)} runs.\n"
            )
            print(*matrix(spec, mutants, len(seeds)), *own, total, sep="\n", flush=True)
            found += own
    print(f"{len(found)} problems")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
