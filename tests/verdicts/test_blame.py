"""One fault fails one rule. `nox -s power` measures this on all mutants."""

from pathlib import Path

import pytest

from ctxspec.cases.case_set import cases_for
from ctxspec.cases.scenarios import user_scenarios
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.shrink import Failure
from ctxspec.engine.tally import JudgedCase, Tally
from ctxspec.model.drawing import as_text
from ctxspec.model.plan import Case
from ctxspec.model.trace import Trace, Violation
from ctxspec.reporting.failure import view_of
from ctxspec.support.errors import UsageError
from mutants import assumptions, budget, objective, reasons, recall, relay, reset, workspace
from support import connected, design_id, failed, one_in, results_of, run, write, write_fitter
from valid.conversation import Rewrites
from valid.reset import AtTheNextTurn


@pytest.mark.parametrize(
    "mutant",
    one_in(
        3,
        zip(
            [
                assumptions.FoldsTheCaseOfKeys,
                budget.ReadsZeroAsUnset,
                budget.SummarisesForFree,
                budget.DropsTheLimitsOnReset,
                objective.FollowsTheLatestTask,
                reasons.DeletesBeforeCheckingWeights,
                recall.DeletesByPrefix,
                relay.ClaimsItsProgress,
                reset.DropsTheLimits,
                reset.KeepsTheRecordOfAFailedReset,
                workspace.KeepsAHiddenIndex,
            ]
        ),
    ),
    ids=design_id,
)
def test_only_the_mutants_own_rule_fails(mutant):
    assert failed(results_of(mutant, shrinks=False)) == {mutant.breaks}


def test_a_result_without_a_marker_has_no_place_in_the_order_if_its_id_is_repeated():
    scenario = """
        - id: mine.repeated-ids
          rules: [window.keeps-order]
          when:
            text: two turns use the same ids, and each second result is empty
            steps:
              - user: {}
              - tools: {calls: 2, ids: [a, b], parts: 2, words: 6, bare: "", bare_at: [1]}
              - user: {}
              - tools: {calls: 2, ids: [a, b], parts: 2, words: 6, bare: "", bare_at: [1]}
              - fit: {room_for: history, plus: -1}
          then: {text: the order is kept though the old calls get the new results}
    """
    write("own/scenarios.yaml", scenario)
    body = """
        def fit(self, messages, budget):
            if len(messages) == 8 and messages[-1].get("tool_call_id") == "b":
                return messages[:2] + messages[-2:]
            return super().fit(messages, budget)
    """
    finished = run(write_fitter(body), "--scenarios", "own", "--cases", 0, "-k", "keeps-order")
    assert finished.rule("window.keeps-order")["outcome"] == "passed"


def test_a_rule_that_another_failure_hides_has_not_passed():
    result = results_of(relay.ClaimsItsProgress, cases=0, shrinks=False)["rotates"]
    assert (result.outcome, result.blocked_by.name) == ("not-exercised", "baton-pointers-only")
    assert "Fix that first" in result.message


def test_two_faults_fail_two_rules():
    class Both(budget.ReadsZeroAsUnset, budget.RegainsQuestionsOnReset):
        pass

    assert failed(results_of(Both, shrinks=False)) == {"zero-allows-nothing", "reset-carries"}


@pytest.mark.parametrize(
    ("mutant", "kind"),
    [(objective.AdoptsAFinishedPin, "finished"), (objective.AdoptsAForgeryOnADecision, "forged")],
)
def test_a_wrong_adoption_says_what_was_wrong_with_the_pin(mutant, kind):
    assert results_of(mutant, shrinks=False)["reconciles"].message.startswith(f"a {kind} pin")


def tally_of(*cases):
    """Each case maps the names of the rules that it fails to their step and their suspects."""
    tally = Tally({})
    for number, rules in enumerate(cases):
        case = Case(str(number), [], "")
        broken = {
            f"cache.{name}": Violation(step, "", suspects=tuple(suspects))
            for name, (step, suspects) in rules.items()
        }
        failures = {rule: Failure(case, Trace({}), violation) for rule, violation in broken.items()}
        tally.add(JudgedCase(case.id, broken, broken, {}, failures, [], False, False, {}, None))
    return tally


@pytest.mark.parametrize(
    ("suspects", "guilty"),
    [
        ({"a": "b"}, "a"),
        ({"a": "b", "b": ""}, "b"),
        ({"a": "b", "b": "c", "c": ""}, "ac"),
        ({"a": "b", "b": "a"}, "a"),
    ],
)
def test_a_violation_counts_unless_a_suspect_has_failed(suspects, guilty):
    tally = tally_of(*({name: (0, others)} for name, others in suspects.items()))
    assert "".join(name for name in suspects if tally.simplest(f"cache.{name}")) == guilty


def test_the_earliest_cause_comes_first():
    tally = tally_of({"a": (5, ""), "b": (2, "")}, {"a": (9, ""), "b": (8, "")})
    assert tally.causes_first(["cache.a", "cache.b"]) == ["cache.b", "cache.a"]


SCENARIO = """
    - id: mine.a-budget
      rules: [reset.answers, reset.payload-free, reset.budget-rearmed]
      when:
        text: a session starts
        steps:
          - start: {limits: {turns: 3}, context_words: 200}
          - context:
            expect: {budget: {turns: 4}}
            RULE
      then: {text: it has more turns than it was given}
"""


@pytest.mark.parametrize(
    ("rule", "blamed"),
    [("rule: reset.budget-rearmed", {"budget-rearmed"}), ("", {"budget-rearmed", "payload-free"})],
)
def test_an_expectation_fails_the_rule_that_it_names_and_never_answers(rule, blamed):
    own = user_scenarios([write("mine.yaml", SCENARIO.replace("RULE", rule))])
    with connected(AtTheNextTurn) as (connection, declared):
        run = ProfileRun(connection, declared, cases_for(declared.spec, 0, 0, own))
        run.run_all()
    assert {rule.name for rule in run.failed_rules()} == blamed


def test_an_expectation_must_name_a_rule_of_its_scenario():
    write("mine.yaml", SCENARIO.replace("RULE", "rule: reset.atomic"))
    with pytest.raises(UsageError, match=r"reset\.atomic is not among the scenario's `rules`"):
        user_scenarios([Path("mine.yaml")])


class CutsOldMessages(Rewrites):
    """Long before a summary, it cuts the end off each user message of an earlier turn."""

    def say(self, text):
        cut = [m | {"content": m["content"][:40]} if m["role"] == "user" else m for m in self.live]
        self.save(live=cut)
        super().say(text)


class TakesABlankSummary(Rewrites):
    def summary_of(self, old):
        return self.player.summarise(old)

    def compact(self):
        if cut := self.cut():
            self.save(
                live=[
                    {"role": "user", "content": self.summary_of(self.live[:cut])},
                    *self.live[cut:],
                ]
            )


def test_a_text_that_was_cut_earlier_is_not_blamed_on_a_later_fault():
    results = results_of(CutsOldMessages, cases=8, shrinks=False)
    assert failed(results).isdisjoint({"failed-summary-loses-nothing", "failed-write"})
    assert "It was cut short in turn" in results["summarised-first"].message


def test_a_blank_summary_is_blamed_as_one_and_the_drawing_marks_the_messages():
    results = results_of(TakesABlankSummary, cases=12, shrinks=False)
    assert "summarised-first" not in failed(results)
    lost = results["failed-summary-loses-nothing"]
    assert "got it whole in a call that failed" in lost.message
    [missing] = [line for line in as_text(view_of(lost, None).drawing) if "<- missing" in line]
    assert lost.failure.violation.culprit in missing
    drawing = "\n".join(as_text(view_of(results["well-formed"], None).drawing))
    [marked] = [line for line in drawing.splitlines() if line.endswith("<- here")]
    shown = marked.removesuffix("<- here").strip().removeprefix("user").strip()
    assert shown in ('""', '" \\n"')
    assert f"the summariser returns {shown}" in drawing
