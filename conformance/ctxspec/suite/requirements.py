"""Each rule and each scenario as one pytest test, named by its id."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import pytest

from ctxspec.cases.scenarios import Scenario
from ctxspec.catalog.spec import Rule
from ctxspec.engine.finished_run import Comparison
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Outcome, Result, Verdict
from ctxspec.engine.saved import path_for, save_case
from ctxspec.gating.gate import Gate
from ctxspec.reporting.summary import comparison_sections, status_of
from ctxspec.reporting.text import failure_text, not_exercised_text
from ctxspec.support.errors import UsageError
from ctxspec.support.escaping import one_line


@dataclass(frozen=True)
class Requirement:
    run: ProfileRun
    subject: Rule | Scenario
    label: str
    target: str | None

    def evaluate(self) -> Result:
        if isinstance(self.subject, Rule):
            result = self.run.rule_result(self.subject)
        else:
            result = self.run.scenario_result(self.subject)
        if result.failure and not result.known:
            path = path_for(self.label)
            try:
                save_case(path, result.rule, result.declared.adapter, result.failure)
            except UsageError as error:  # in a read-only folder, still report the failure
                return replace(result, not_saved=str(error))
            return replace(result, saved=path)
        return result

    def explain(self, result: Result) -> str:
        return failure_text(result, self.target)

    def cause_of(self, result: Result) -> "Requirement | None":
        """The failed rule that took cases away from this one, and so has to be reported too."""
        run, cause = self.run, result.blocked_by
        is_counted = result.outcome is Outcome.PASSED and not result.scenario
        if not cause and is_counted and run.has_crashed:
            cause = run.answers_rule
        if cause is None:
            return None
        return replace(self, subject=cause, label=cause.id + run.declared.suffix)

    def report_to_pytest(
        self, result: Result, selected: Collection[str], gate: Gate | None
    ) -> None:
        """End the running test as the result says. `selected` has the labels of the session."""
        cause = self.cause_of(result)
        if cause and cause.label not in selected and not (failed := cause.evaluate()).known:
            lead = f"{self.label} has not passed, because cases that test it fail another rule."
            pytest.fail(f"{lead}\n\n{cause.explain(failed)}", pytrace=False)
        if result.known:
            pytest.xfail(one_line(f"known: {result.known.reason or result.message}"))
        if result.verdict is not Verdict.PASS and gate and (why := gate.upgrade_reason(result)):
            pytest.xfail(one_line(f"{result.message.rstrip('.')}. {why}"))
        if result.verdict is Verdict.FAIL:
            pytest.fail(self.explain(result), pytrace=False)
        if result.verdict is Verdict.INCOMPLETE and not cause:
            pytest.fail(not_exercised_text(result), pytrace=False)
        if result.outcome is Outcome.FAILED:
            pytest.xfail(self.explain(result))
        if result.outcome is not Outcome.PASSED:
            pytest.skip(one_line(f"{status_of(result)}: {result.message}"))


def report_comparison(comparison: Comparison) -> None:
    """End the running test, which stands for the baseline as a whole."""
    sections = comparison_sections(comparison)
    text = "\n".join("\n  ".join([title, *map(one_line, lines)]) for title, lines in sections)
    if comparison.changes:
        pytest.fail(text, pytrace=False)
    if comparison.upgrades:
        pytest.xfail(text)


def requirements(
    runs: Sequence[ProfileRun], target_of: Callable[[str], str | None]
) -> list[Requirement]:
    found = []
    for run in runs:
        target = target_of(run.declared.adapter)
        subjects: list[Rule | Scenario] = [*run.spec.rules.values(), *run.cases.scenarios]
        found += [
            Requirement(run, subject, subject.id + run.declared.suffix, target)
            for subject in subjects
        ]
    return found
