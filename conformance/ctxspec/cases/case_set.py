"""All the cases that a run uses for one profile."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ctxspec.cases.generated import generated_cases
from ctxspec.cases.scenarios import Scenario, standard_scenarios
from ctxspec.catalog.spec import ProfileSpec
from ctxspec.model.plan import Case


@dataclass(frozen=True)
class CaseSet:
    scenarios: Sequence[Scenario]
    count: int
    """The number of generated cases."""
    generate: Callable[[], Iterable[Case]]
    """Gives the generated cases one at a time, since they may not all fit in memory."""

    def __iter__(self) -> Iterator[Case]:
        yield from (scenario.case for scenario in self.scenarios)
        yield from self.generate()


def cases_for(
    spec: ProfileSpec,
    count: int | None = None,
    seed: int = 0,
    user_scenarios: Iterable[Scenario] = (),
) -> CaseSet:
    """By default, the spec's scenarios and the generated cases of a default run."""
    own = [scenario for scenario in user_scenarios if scenario.profile == spec.name]
    total = spec.cases if count is None else count
    scenarios = [*standard_scenarios(spec.name), *own]
    return CaseSet(scenarios, total, lambda: generated_cases(spec, total, seed))
