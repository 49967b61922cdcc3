"""Adds up the judged cases of one profile."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.engine.case import run_case
from ctxspec.engine.judge import judge
from ctxspec.engine.shrink import Failure, can_shrink
from ctxspec.model.drawing import Plot
from ctxspec.model.known_failure import KnownFailure
from ctxspec.model.plan import Case
from ctxspec.model.trace import Violation
from ctxspec.profiles.loading import load_profile
from ctxspec.transport.connection import Connection

MAX_FATAL_CASES = 3
MAX_PLOTS = 40
MAX_CUT_SHARE = 0.1  # If crashes cut more of the cases short, the rest are not a fair sample.
ENDED_EARLY = (
    f"the profile was stopped after the adapter timed out or exited {MAX_FATAL_CASES} times"
)

_LOOK_AHEAD = 32  # cases that may start while an earlier one still runs


@dataclass(frozen=True)
class JudgedCase:
    case_id: str
    exercised: Collection[str]
    broken: Mapping[str, Violation]
    blocked: Mapping[str, str]
    failures: Mapping[str, Failure]
    """By rule id. A worker leaves a failure out if it has already sent a simpler one."""
    metrics: list[tuple[str, float]]
    fatal: bool
    is_cut_short: bool
    undecided: Mapping[str, str]
    plot: Plot | None


def run_and_judge(connection: Connection, declared: DeclaredProfile, case: Case) -> JudgedCase:
    trace = run_case(connection, declared, case)
    judgement = judge(declared.spec, case, trace)
    failures = {
        rule: Failure(case, trace, violation) for rule, violation in judgement.violations.items()
    }
    return JudgedCase(
        case.id,
        judgement.exercised,
        judgement.violations,
        judgement.blocked,
        failures,
        judgement.metrics,
        trace.fatal,
        trace.is_cut_short,
        judgement.undecided,
        load_profile(declared.spec.name).plot(trace),
    )


def judge_in_order(
    connection: Connection, declared: DeclaredProfile, cases: Iterable[Case]
) -> Generator[JudgedCase, None, None]:
    """Runs as many cases at once as the connection allows."""
    if connection.overlap == 1:
        yield from (run_and_judge(connection, declared, case) for case in cases)
        return
    pool = ThreadPoolExecutor(connection.overlap)
    running: deque[tuple[Connection, Future[JudgedCase]]] = deque()

    def oldest() -> JudgedCase:
        sibling, future = running.popleft()
        judged = future.result()
        connection.rejoin(sibling)
        return judged

    try:
        for case in cases:
            sibling = connection.sibling()
            running.append((sibling, pool.submit(run_and_judge, sibling, declared, case)))
            if len(running) > _LOOK_AHEAD:
                yield oldest()
        while running:
            yield oldest()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Tally:
    def __init__(self, known: Mapping[str, KnownFailure]) -> None:
        self.cases = 0
        self.cut_short = 0
        self.fatal_cases = 0
        self.exercised: Counter[str] = Counter()
        self.undecided: dict[str, str] = {}
        """By rule id, the first case in which the kit could not tell, and why."""
        self.plots: dict[str, Plot] = {}
        self._known = known
        self._failed_cases: list[JudgedCase] = []
        self._simplest: defaultdict[str, dict[tuple[str, ...], Failure]] = defaultdict(dict)
        """By rule id, and then by the violation's suspects."""
        self._failed_rules: set[str] | None = None
        self._samples: defaultdict[str, list[float]] = defaultdict(list)

    @property
    def ended_early(self) -> bool:
        return self.fatal_cases >= MAX_FATAL_CASES

    @property
    def has_too_few_whole_cases(self) -> bool:
        return self.cut_short > self.cases * MAX_CUT_SHARE

    @property
    def metrics(self) -> dict[str, float]:
        return {
            name: round(math.fsum(samples) / len(samples), 3)
            for name, samples in self._samples.items()
        }

    def add(self, judged: JudgedCase) -> None:
        self.cases += 1
        self.cut_short += judged.is_cut_short
        self.fatal_cases += judged.fatal
        # The steps that did not run might have failed any rule, so such a case shows no pass.
        self.exercised.update([*(judged.broken if judged.is_cut_short else judged.exercised)])
        for name, sample in judged.metrics:
            self._samples[name].append(sample)
        for rule_id, why in judged.undecided.items():
            self.undecided.setdefault(rule_id, f"in {judged.case_id}, {why}")
        if judged.plot and len(self.plots) < MAX_PLOTS:
            self.plots[judged.case_id] = judged.plot
        if judged.broken:
            self._failed_cases.append(replace(judged, exercised=(), failures={}, metrics=[]))
        for rule_id, failure in judged.failures.items():
            simplest, suspects = self._simplest[rule_id], failure.violation.suspects
            if suspects not in simplest:
                self._failed_rules = None
            best = simplest.setdefault(suspects, failure)
            if self._rank(rule_id, failure) < self._rank(rule_id, best):
                simplest[suspects] = failure

    def keeps(self, rule_id: str, failure: Failure) -> bool:
        """Whether this failure may still become the rule's counterexample."""
        return self._simplest[rule_id][failure.violation.suspects] is failure

    def simplest(self, rule_id: str) -> Failure | None:
        """The rule's counterexample, or None if the rule has not failed."""
        failures = self._simplest.get(rule_id, {}).values()
        own = (each for each in failures if not self.other_cause(rule_id, each.violation))
        return min(own, key=lambda failure: self._rank(rule_id, failure), default=None)

    def has_certainly_failed(self, rule_id: str) -> bool:
        """Whether the rule has a failure that no later case can blame on another rule."""
        return () in self._simplest.get(rule_id, {})

    def other_cause(self, rule_id: str, violation: Violation) -> str | None:
        """A rule that has failed, and whose fault would explain this violation too."""
        if self._failed_rules is None:
            self._failed_rules = _guilty(self._simplest)
        suspects = _rule_ids(rule_id, violation.suspects)
        return next((suspect for suspect in suspects if suspect in self._failed_rules), None)

    def failed_in(self, rule_id: str) -> list[str]:
        return [judged.case_id for judged, _ in self._own_violations(rule_id)]

    def blockers(self, rule_id: str) -> Counter[str]:
        """The rules whose failures kept this one from being judged, with the number of cases."""
        causes = (
            self.other_cause(rule_id, judged.broken[rule_id])
            if rule_id in judged.broken
            else judged.blocked.get(rule_id)
            for judged in self._failed_cases
        )
        return Counter(filter(None, causes))

    def causes_first(self, rule_ids: Sequence[str]) -> list[str]:
        """These rules, with the likeliest cause first: the one that most often fails first."""
        steps: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for rule_id in rule_ids:
            for judged, violation in self._own_violations(rule_id):
                steps[judged.case_id][rule_id] = violation.step
        firsts = Counter(
            rule_id
            for by_rule in steps.values()
            for rule_id, step in by_rule.items()
            if step == min(by_rule.values())
        )
        # If a crash fails another rule too, that rule says more about it.
        return sorted(
            rule_ids, key=lambda rule_id: (-firsts[rule_id], rule_id.endswith(".answers"))
        )

    def _own_violations(self, rule_id: str) -> Iterator[tuple[JudgedCase, Violation]]:
        own = {
            suspects
            for suspects, failure in self._simplest.get(rule_id, {}).items()
            if not self.other_cause(rule_id, failure.violation)
        }
        for judged in self._failed_cases if own else ():
            if (violation := judged.broken.get(rule_id)) and violation.suspects in own:
                yield judged, violation

    def _rank(self, rule_id: str, failure: Failure) -> tuple[int, ...]:
        plan = failure.case.plan
        return (
            rule_id in self._known and self._known[rule_id].covers(failure.case.id),
            not failure.violation.is_self_contained,
            not can_shrink(failure),
            load_profile(rule_id.partition(".")[0]).shrink_cost(plan),
            len(plan),
        )


def _guilty(suspects_by_rule: Mapping[str, Collection[tuple[str, ...]]]) -> set[str]:
    """The rules that have a violation for which no suspect is guilty itself."""
    undecided = {
        rule_id: [set(_rule_ids(rule_id, suspects)) for suspects in violations]
        for rule_id, violations in sorted(suspects_by_rule.items())
    }
    guilty: set[str] = set()
    while undecided := {
        rule_id: unexplained
        for rule_id, violations in undecided.items()
        if rule_id not in guilty
        and (unexplained := [each for each in violations if not each & guilty])
    }:
        alone = {
            rule_id
            for rule_id, violations in undecided.items()
            if any(each.isdisjoint(undecided) for each in violations)
        }
        # Where rules only suspect each other, one of them has to fail.
        guilty |= alone or {next(iter(undecided))}
    return guilty


def _rule_ids(rule_id: str, names: tuple[str, ...]) -> list[str]:
    return [f"{rule_id.partition('.')[0]}.{name}" for name in names]
