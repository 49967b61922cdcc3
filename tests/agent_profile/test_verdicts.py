"""A fixed sample of agents whose verdict is known. `nox -s power -- agent` runs them all."""

import pytest

from agent_troubles import AsksInOtherWordsLater
from ctxspec.cases.case_set import CaseSet
from ctxspec.cases.generated import generated_case
from ctxspec.catalog.spec import profile_spec
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import verdict_of
from ctxspec.model.drawing import as_text
from ctxspec.profiles.loading import load_profile
from independent.agent import DropsLastPart
from mutants import agent as mutants
from support import connected, designs, failed, one_in, results_of
from valid import agent as valid

SPEC = profile_spec("agent")

# One mutant for each rule, with a case of the default run that shows its fault.
SAMPLE = {
    mutants.KeepsItsLockAfterAKill: 9,
    mutants.StoresAReplyThatNeverCame: 4,
    mutants.LeavesAKilledCallOpen: 9,
    mutants.SummarisesItsInstructions: 12,
    mutants.LoadsOnlyTheEndOfALongSession: 6,
    mutants.TakesHalfASummary: 3,
    mutants.ShowsTheErrorAsASummary: 0,
    mutants.RetriesAnEmptySummaryForEver: 2,
    mutants.GetsAShellInACompaction: 12,
    mutants.SummarisesOnlyTheUser: 12,
    mutants.ClearsResultsUnseen: 12,
    mutants.KeepsWhatItSummarised: 17,
    mutants.CountsCachedTokensTwice: 15,
    mutants.NeverLearnsFromAnOverflow: 19,
    mutants.PutsTheNewestSummaryFirst: 11,
    mutants.StartsWithARandomId: 6,
    mutants.ShowsTheLargestUsage: 3,
}


def results_in(design, *numbers, shrinks=False):
    cases = CaseSet([], len(numbers), lambda: (generated_case(SPEC, each, 0) for each in numbers))
    with connected(design) as (connection, declared):
        run = ProfileRun(connection, declared, cases, shrinks=shrinks)
        return {rule.name: run.rule_result(rule) for rule in SPEC.rules.values()}


def test_each_rule_has_a_mutant_in_the_sample():
    assert sorted(mutant.breaks for mutant in SAMPLE) == sorted(r.name for r in SPEC.rules.values())


@pytest.mark.parametrize("mutant", one_in(4, zip(SAMPLE)))
def test_a_mutant_fails_its_rule_and_no_other_must(mutant):
    results = results_in(mutant, SAMPLE[mutant])
    assert mutant.breaks in failed(results)
    assert {name for name in failed(results) if results[name].rule.level == "MUST"} <= {
        mutant.breaks
    }
    failure = results[mutant.breaks].failure
    assert "<- " in "".join(as_text(load_profile("agent").draw(failure.trace, failure.violation)))


@pytest.mark.parametrize(
    ("design", "numbers"),
    one_in(
        3,
        [
            (valid.ShortensResults, (17,)),
            (valid.UserMessagesBeforeTheSummary, (2,)),
            (valid.AttachesFilesAgain, (12,)),
            (valid.CompactsAfterTheReply, (13,)),
            (valid.RemindsAtTheEnd, (7,)),
            (valid.SummarisesInPlace, (2,)),
            (valid.KeepsEverySummary, (2,)),
            (valid.ConnectsToMcpLate, (0,)),
            (valid.HasASecondSummariser, (2,)),
            (valid.CountsWithItsOwnTokenizer, (17,)),
            (valid.GoesOnAfterABrokenReply, (4, 7)),
            (valid.MergesSummariesOfParts, (3,)),
            (valid.StripsThinkingAfterTheError, (17,)),
        ],
    ),
)
def test_a_valid_design_fails_nothing(design, numbers):
    results = results_in(design, *numbers)
    assert (failed(results), results["remembers"].outcome) == (set(), "passed")


@pytest.mark.parametrize(
    ("mutant", "number"),
    [(mutants.AddsANoteToEachMessage, 6), (mutants.TrustsItsSecondSummariser, 2)],
)
def test_a_fault_does_not_hide_behind_a_request_in_other_words(mutant, number):
    assert failed(results_in(mutant, number)) == {mutant.breaks}


@pytest.mark.parametrize(
    ("mutant", "number"),
    one_in(
        4,
        [
            (mutants.SkipsAPartThatFailed, 21),
            (mutants.TrimsIfItCannotRecover, 20),
            (mutants.ClosesCallsOnlyInTheLastMessage, 22),
            (mutants.RetriesForEverWhileTextArrives, 1),
        ],
    ),
)
def test_a_fault_shows_where_two_troubles_meet(mutant, number):
    assert mutant.breaks in failed(results_in(mutant, number))


def test_a_part_of_the_history_that_misses_the_summariser_is_a_lost_message():
    results = results_in(DropsLastPart, 23)
    assert {name for name in failed(results) if results[name].rule.level == "MUST"} == {"remembers"}


def test_a_request_that_the_stand_in_rejects_fails_only_the_rule_about_its_form():
    results = results_in(mutants.KeepsThinkingWhenItCompacts, 17)
    assert failed(results) == {"well-formed"}
    assert "anthropic.thinking-prefix" in results["well-formed"].message


@pytest.mark.slow
@pytest.mark.parametrize("design", designs("idle", ["agent"]))
def test_an_idle_agent_does_not_pass(design):
    assert verdict_of([*results_of(design, shrinks=False).values()]) != "pass"


def test_a_failure_is_shrunk_and_drawn_with_the_lost_message(snapshot):
    result = results_in(mutants.TakesAnEmptySummary, 2, shrinks=True)[
        "failed-summary-loses-nothing"
    ]
    failure = result.failure
    assert len(failure.case.plan) <= 4
    assert (
        "\n".join(as_text(load_profile("agent").draw(failure.trace, failure.violation))) == snapshot
    )


@pytest.mark.slow
def test_a_fault_late_in_a_long_case_is_shrunk_to_its_turn_and_the_next():
    result = results_in(mutants.StoresAnEmptyReply, 5, shrinks=True)["well-formed"]
    assert [step.args.get("fault") for step in result.failure.case.plan[1:]] == [
        None,
        "empty",
        None,
    ]


@pytest.mark.slow
def test_where_the_kit_cannot_tell_it_says_so_and_a_hint_settles_it():
    results = results_in(AsksInOtherWordsLater, 11)
    assert (failed(results) & {"remembers", "answers"}, results["remembers"].outcome) == (
        set(),
        "not-exercised",
    )
    assert "`summary_requests_have`" in results["remembers"].message

    class Hinted(AsksInOtherWordsLater):
        recipe = {"summary_requests_have": ["Boil it down"]}  # noqa: RUF012

    Hinted.__module__, Hinted.__name__ = "agent_troubles", "AsksInOtherWordsLater"
    assert results_in(Hinted, 11)["remembers"].outcome == "passed"
