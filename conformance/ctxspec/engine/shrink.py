"""Making a failing case small, by deleting and simplifying steps."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TypeAlias

from ctxspec.cases.steps import step_schema
from ctxspec.catalog.spec import ProfileSpec
from ctxspec.model.plan import Case, Plan, Step, restart, starts_process
from ctxspec.model.trace import Trace, Violation
from ctxspec.profiles.loading import load_profile
from ctxspec.support.errors import PlanError
from ctxspec.support.values import Json, Record

# Effort is counted, not timed, so that the result is the same on every machine.
ATTEMPTS = 400

# A plan with more steps of one shape than this is likely about their number, such as a limit on
# size. Trying each of them would cost much and remove nothing.
_MANY = 12
_MANY_EVENTS = 50  # of one step
_Shape: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Failure:
    case: Case
    trace: Trace
    violation: Violation

    @property
    def steps_until_violation(self) -> Plan:
        last = self.violation.step
        return [Step(step.op, step.args) for first, step in self.trace.steps if first <= last]


class StopShrinking(Exception):
    """Keep the smallest failure so far."""


def can_shrink(failure: Failure) -> bool:
    """A scenario's expectations and named answers hold only for the plan as it was written."""
    return (
        not failure.trace.fatal
        and failure.violation.is_self_contained
        and all(failure.violation is not unmet for unmet, _ in failure.trace.unmet)
        and not any("as" in step.options for step in failure.case.plan)
    )


def shrink(
    spec: ProfileSpec, failure: Failure, attempt: Callable[[Case], Failure | None]
) -> Failure:
    """`attempt` runs a case, and returns its failure if it still breaks the rule."""
    shrinker = _Shrinker(spec, failure, attempt)
    with suppress(StopShrinking):
        shrinker.run()
    return shrinker.best


class _Shrinker:
    def __init__(
        self, spec: ProfileSpec, failure: Failure, attempt: Callable[[Case], Failure | None]
    ) -> None:
        self.spec = spec
        self.profile = load_profile(spec.name)
        self.attempt = attempt
        self.best = failure
        self.plan = [Step(step.op, step.args) for step in failure.case.plan]
        self.attempts_left = ATTEMPTS
        self.tried = {key_of(self.plan)}

    def run(self) -> None:
        if shortcuts := self.profile.shortcuts:
            while any(
                map(self.improves, shortcuts(self.plan, self.best.trace, self.best.violation))
            ):
                pass
            return
        self.improves(self.best.steps_until_violation)
        if starts_process(self.plan):
            self.improves([_in_this_process(step) for step in self.plan])
        self.lower_counts()
        self.thin_out()
        longest = len(self.plan)
        while True:
            before = self.plan
            self.delete_runs(min(longest, len(self.plan)))
            longest = 2 if self.common_shapes() else len(self.plan)
            self.simplify_arguments()
            while any(map(self.improves, self.profile.simplify(self.plan))):
                pass
            if self.plan is before and not self.delete_a_pair():
                return

    def lower_counts(self) -> None:
        """A step that makes many calls would slow every later attempt, so its numbers go first."""
        trace = self.best.trace
        starts = [*(first for first, _ in trace.steps), len(trace.events)]
        long = [
            Step(step.op, step.args)
            for (first, step), end in zip(trace.steps, starts[1:], strict=True)
            if end - first > _MANY_EVENTS
        ]
        for index in [at for at, step in enumerate(self.plan) if step in long]:
            while any(map(self.improves, self.simpler_at(index, _lower_numbers))):
                pass

    def thin_out(self) -> None:
        """Where many steps of several shapes take turns, the fault may need just one shape."""
        common = self.common_shapes()
        if len(common) < 2:
            return
        # A simpler setting, such as a lower limit, is often what makes the others needless.
        if sum(_shape(step) not in common for step in self.plan) <= _MANY:
            self.simplify_arguments()
        for shape in sorted(common):
            repeats = set([at for at, step in enumerate(self.plan) if _shape(step) == shape][1:])
            self.improves([step for at, step in enumerate(self.plan) if at not in repeats])

    def delete_runs(self, length: int) -> None:
        """Runs of half this length, then of a quarter, and so on."""
        while length > 1:
            length = (length + 1) // 2
            end, misses = len(self.plan), Counter[frozenset[_Shape]]()
            while end > 0:
                start = max(0, end - length)
                shapes = frozenset(map(_shape, self.plan[start:end]))
                misses[shapes] += 1
                # Among many like steps, only the first, second, fourth and so on are tried.
                is_due = misses[shapes].bit_count() == 1 or not shapes <= self.common_shapes()
                if is_due and self.improves(self.plan[:start] + self.plan[end:]):
                    misses.clear()
                end = start

    def common_shapes(self) -> set[_Shape]:
        counts = Counter(map(_shape, self.plan))
        return {shape for shape, count in counts.items() if count > _MANY}

    def delete_a_pair(self) -> bool:
        """Some steps can only go together, such as the start and the end of a turn."""
        return len(self.plan) <= 16 and any(
            self.improves([step for index, step in enumerate(self.plan) if index not in pair])
            for pair in combinations(range(len(self.plan)), 2)
        )

    def simplify_arguments(self) -> None:
        common = self.common_shapes()
        for index in [at for at, step in enumerate(self.plan) if _shape(step) not in common]:
            while any(map(self.improves, self.simpler_at(index, _simpler))):
                pass

    def simpler_at(self, index: int, simpler: Callable[[Json], Iterator[Json]]) -> Iterator[Plan]:
        for args in simpler(self.plan[index].args):
            step = Step(self.plan[index].op, args)
            if step_schema(self.spec, step).accepts(args):
                yield [*self.plan[:index], step, *self.plan[index + 1 :]]

    def improves(self, plan: Plan) -> bool:
        key = key_of(plan)
        if not plan or key in self.tried:
            return False
        self.tried.add(key)
        try:
            self.profile.check_plan(plan)
        except PlanError:
            return False
        self.attempts_left -= self.profile.shrink_cost(plan)
        if self.attempts_left < 0:
            raise StopShrinking
        failure = self.attempt(replace(self.best.case, plan=plan, rules=()))
        if failure is None:
            return False
        self.best, self.plan = failure, list(plan)
        return True


def key_of(plan: Plan) -> str:
    return json.dumps([step.to_json() for step in plan])


def _shape(step: Step) -> _Shape:
    return (step.op, *step.args)


def _in_this_process(step: Step) -> Step:
    return restart(False, step.args.get("moved", False)) if step.op == "restart" else step


def _lower_numbers(args: Record) -> Iterator[Record]:
    for key, value in args.items():
        if type(value) is int and value > _MANY:
            yield from (args | {key: lower} for lower in _simpler(value) if lower <= value // 2)


def _simpler(value: Json) -> Iterator[Json]:
    if isinstance(value, dict):
        if len(value) > 1:
            yield {}
        for key in value:
            yield {other: item for other, item in value.items() if other != key}
        for key, item in value.items():
            yield from (value | {key: simpler} for simpler in _simpler(item))
    elif isinstance(value, list):
        if len(value) > 3:
            yield from (value[: len(value) // 2], value[len(value) // 2 :])
        for index in range(len(value)):
            yield value[:index] + value[index + 1 :]
        for index, item in enumerate(value):
            yield from (
                [*value[:index], simpler, *value[index + 1 :]] for simpler in _simpler(item)
            )
    elif type(value) is int and value > 1:
        lower = [1, value // 16, value // 2, value * 7 // 8, value - 1 if value <= 64 else 0]
        yield from dict.fromkeys(number for number in lower if number > 0)
