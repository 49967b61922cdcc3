"""Shrinking is counted in attempts, on failures whose smallest plan is known."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from ctxspec.cases.case_set import cases_for
from ctxspec.catalog.spec import profile_spec
from ctxspec.engine import profile_run
from ctxspec.engine.shrink import Failure, key_of, shrink
from ctxspec.model.plan import Case, Step
from ctxspec.model.trace import Trace, Violation
from mutants.promotion import KeepsTheLatestTwenty
from support import connected, running

LOOK = Step("facts")


def facts(count):
    return [
        Step("observe", {"fact": {"span": f"s{number}", "role": "user", "text": "Vorn."}})
        for number in range(count)
    ]


def shrunk(plan, fails):
    """The smallest plan, and the length of each attempt. `fails` gets the steps before a look."""
    lengths = []

    def failure_of(case):
        trace = Trace({}, steps=[*enumerate(case.plan)])
        for index, step in enumerate(case.plan):
            if step == LOOK and fails(case.plan[:index]):
                return Failure(case, trace, Violation(index, "wrong"))
        return None

    def attempt(case):
        lengths.append(len(case.plan))
        return failure_of(case)

    first = failure_of(Case("case", plan, "salt"))
    return shrink(profile_spec("promotion"), first, attempt).case.plan, lengths


def test_the_steps_after_the_violation_go_at_once():
    first, *others = facts(200)
    assert shrunk([first, LOOK, *others], lambda steps: first in steps) == (
        [first, LOOK],
        [2, 1, 1],
    )


@pytest.mark.parametrize("limit", [20, 100, 128, 256])
def test_a_limit_on_size_is_found_exactly_without_trying_each_step(limit):
    plan, lengths = shrunk([*facts(300), LOOK], lambda steps: len(steps) > limit)
    assert len(plan) == limit + 2
    assert len(lengths) < 90


@pytest.mark.parametrize("needed", [(0, 69), (33, 34), (67, 68, 69), (5, 20, 35, 50, 65)])
def test_a_few_steps_are_found_among_many_like_them(needed):
    steps = facts(70)
    wanted = [steps[index] for index in needed]
    plan, _ = shrunk([*steps, LOOK], lambda before: all(step in before for step in wanted))
    assert plan == [*wanted, LOOK]


def test_of_two_kinds_of_step_that_take_turns_the_needless_one_goes_at_once():
    end = Step("end_conversation")
    steps = [step for fact in facts(130) for step in (fact, end)]
    plan, lengths = shrunk([*steps, LOOK], lambda before: before.count(end) > 128)
    assert plan == [*[end] * 129, LOOK]
    assert max(lengths) == 132


def test_a_step_of_many_calls_is_made_small_before_the_others_are_tried():
    fact = {"span": "many-", "role": "user", "text": "Vorn", "durability": "durable"}
    many = Step("observe_many", {"fact": fact, "count": 1000})
    case = Case("case", [*facts(12), many, Step("end_conversation"), LOOK], "salt")
    with connected(KeepsTheLatestTwenty) as (connection, declared):
        cases = replace(cases_for(declared.spec, 1), scenarios=[], generate=lambda: [case])
        run = profile_run.ProfileRun(connection, declared, cases)
        with patch.object(profile_run, "run_case", wraps=profile_run.run_case) as run_case:
            plan = run.rule_result(run.spec.rules["promotion.durable-stays"]).failure.case.plan
    assert plan[0].args["count"] == 21
    tried = [case.plan for (_, _, case), _ in run_case.call_args_list]
    assert max(step.args.get("count", 0) for plan in tried for step in plan) < 100


@pytest.mark.slow
def test_rules_that_fail_in_one_case_share_their_attempts():
    with running(KeepsTheLatestTwenty) as run:
        run.run_all()
        rules = run.failed_rules()
        assert len({run.tally.simplest(rule.id).case.id for rule in rules}) < len(rules)
        with patch.object(profile_run, "run_case", wraps=profile_run.run_case) as run_case:
            assert all(run.rule_result(rule).failure for rule in rules)
    tried = [(case.id, key_of(case.plan)) for (_, _, case), _ in run_case.call_args_list]
    assert len(tried) == len(set(tried)) > 0
