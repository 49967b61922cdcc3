"""Puts each implementation whose verdict is known through default runs, with several seeds.

Prints each profile's matrix of mutants by rules. Fails on a rule without a mutant of its own,
on a mutant that escapes more than one run in twenty, on a valid design that is ever blamed, and if
too few mutants have their own rule printed first.
"""

import argparse
import io
import logging
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import repeat
from statistics import fmean

from ctxspec.cases.case_set import cases_for
from ctxspec.catalog.spec import Level, ProfileSpec, Rule, adapter_profile_names, profile_spec
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Verdict
from support import connected, designs, run_until_caught

MIN_OWN_RULE_FIRST = 0.95


@dataclass
class Trial:
    name: str
    breaks: str | None
    is_independent: bool = False
    """It was written from the manual alone."""
    wrong: dict[int, str] = field(default_factory=dict)
    """By seed."""
    failed: list[Rule] = field(default_factory=list)
    """In the run with the first seed, in the order in which they are printed."""
    by_scenario: bool = False

    @property
    def is_own_rule_first(self) -> bool:
        return [rule.name for rule in self.failed[:1]] == [self.breaks]

    @property
    def other_musts(self) -> int:
        return sum(rule.level is Level.MUST and rule.name != self.breaks for rule in self.failed)


def try_mutant(profile: str, index: int, seeds: range) -> Trial:
    """The first run is whole. The others end once no other rule can take the blame."""
    mutant = designs("mutants", [profile])[index]
    trial = Trial(mutant.__name__, mutant.breaks, mutant.__module__.startswith("independent"))
    rule = f"{profile}.{mutant.breaks}"
    with connected(mutant) as (connection, declared):
        for seed in seeds:
            if seed == seeds[0]:
                run = ProfileRun(connection, declared, cases_for(declared.spec, seed=seed))
                for scenario in run.cases.scenarios:
                    run.scenario_result(scenario)
                trial.by_scenario = run.tally.has_certainly_failed(rule)
                run.run_all()
                trial.failed = run.failed_rules()
            else:
                run = run_until_caught(connection, declared, rule, seed)
            if not run.tally.simplest(rule):
                trial.wrong[seed] = "survives"
            if trial.by_scenario:  # Scenarios have no seed, so their catch holds for all.
                break
    return trial


def try_valid(profile: str, index: int, seeds: range) -> Trial:
    design = designs("valid", [profile])[index]
    trial, warns = Trial(design.__name__, None), getattr(design, "warns", ())
    with connected(design) as (connection, declared):
        for seed in seeds:
            run = ProfileRun(
                connection, declared, cases_for(declared.spec, seed=seed), shrinks=False
            )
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
            ("X" if rule in trial.failed else "!")
            if rule.name == trial.breaks
            else ("1" if rule in trial.failed[:1] else "x" if rule in trial.failed else ".")
            for rule in rules
        ]
        how = "scenario" if trial.by_scenario else f"{runs - len(trial.wrong)} of {runs}"
        yield f"{' '.join(marks)}  {how:9} {trial.name}"


def problems(spec: ProfileSpec, trials: list[Trial], runs: int) -> Iterator[str]:
    own = {mutant.breaks for mutant in designs("mutants", [spec.name])}
    for rule in spec.rules.values():
        if rule.is_observable and rule.name not in own:
            yield f"{rule.id} has no mutant of its own"
    for trial in trials:
        if trial.breaks is None:
            yield from (
                f"{trial.name} is blamed with seed {seed}: {why}"
                for seed, why in trial.wrong.items()
            )
        elif len(trial.wrong) > runs // 20:
            yield f"{trial.name} survives {trial.breaks} with the seeds {[*trial.wrong]}"


def blame(trials: list[Trial]) -> str:
    first = sum(trial.is_own_rule_first for trial in trials)
    others = [trial.other_musts for trial in trials]
    return (
        f"Own rule first for {first} of {len(trials)} ({first / len(trials):.1%}). Other MUSTs "
        f"that fail beside it: {fmean(others):.2f} on average, none for {others.count(0)}, and at "
        f"most {max(others)}."
    )


def _matching(kind: str, profile: str, pattern: str) -> list[int]:
    names = (f"{design.__module__}.{design.__name__}" for design in designs(kind, [profile]))
    return [index for index, name in enumerate(names) if re.search(pattern, name)]


def _prepare_worker() -> None:
    logging.disable()  # designs on the reference log each scripted fault
    sys.stdout = io.StringIO()  # and some designs print


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    about = "By default, all but `agent`, whose runs are much slower."
    parser.add_argument("profiles", nargs="*", default=adapter_profile_names(), help=about)
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", choices=["mutants", "valid"])
    parser.add_argument("--match", default="", help="a regular expression for `module.Class`")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    seeds, found = range(options.first_seed, options.first_seed + options.seeds), []
    all_mutants: list[Trial] = []
    print("X fails its own rule, and ! does not. x is another rule, and 1 one that comes first.\n")
    with ProcessPoolExecutor(options.workers, initializer=_prepare_worker) as pool:
        pending = {
            (profile, kind): pool.map(
                attempt, repeat(profile), _matching(kind, profile, options.match), repeat(seeds)
            )
            for profile in options.profiles
            for kind, attempt in (("mutants", try_mutant), ("valid", try_valid))
            if options.only in (None, kind)
        }
        for spec in map(profile_spec, options.profiles):
            mutants, valid = (
                [*pending.get((spec.name, kind), ())] for kind in ("mutants", "valid")
            )
            own = [*problems(spec, [*mutants, *valid], len(seeds))]
            caught = sum(len(seeds) - len(trial.wrong) for trial in mutants)
            by_scenario = sum(trial.by_scenario for trial in mutants)
            total = (
                f"{spec.name}: {len(mutants)} mutants, {by_scenario} by "
                f"a scenario, caught in {caught} of {len(mutants) * len(seeds)} runs. {len(valid)} "
                f"valid designs, blamed in {sum(len(trial.wrong) for trial in valid)} runs.\n"
                + (f"{blame(mutants)}\n" if mutants else "")
            )
            print(*matrix(spec, mutants, len(seeds)), *own, total, sep="\n", flush=True)
            found += own
            all_mutants += mutants
    if all_mutants:
        print(f"All mutants. {blame(all_mutants)}")
        if independent := [trial for trial in all_mutants if trial.is_independent]:
            print(f"Those in tests/independent/. {blame(independent)}")
        if fmean(trial.is_own_rule_first for trial in all_mutants) < MIN_OWN_RULE_FIRST:
            found.append(f"the own rule comes first for fewer than {MIN_OWN_RULE_FIRST:.0%}")
            print(found[-1])
    print(f"{len(found)} problems")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
