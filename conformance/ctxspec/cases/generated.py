"""The generated cases of a run, which are the same on every machine and every day."""

from collections.abc import Iterator
from random import Random

from ctxspec.catalog.spec import ProfileSpec
from ctxspec.model.plan import Case, salt_for
from ctxspec.model.rng import Rng
from ctxspec.profiles.loading import load_profile

# Cases of a default run that restart in a new process. Each pays the adapter's whole start-up.
NEW_PROCESSES = 3


def generated_cases(spec: ProfileSpec, count: int, seed: int) -> Iterator[Case]:
    """Each case has its own seed, so a longer run starts with the cases of a shorter one."""
    return (generated_case(spec, number, seed) for number in range(count))


def generated_case(spec: ProfileSpec, number: int, seed: int) -> Case:
    name = f"{spec.name}/{seed}/{number}"
    rng = Rng(Random(name), position=number + 1009 * seed)
    period = -(-spec.cases // NEW_PROCESSES)
    return Case(name, load_profile(spec.name).generate(rng, number % period == 1), salt_for(name))
