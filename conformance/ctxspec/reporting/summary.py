"""What a run comes to: each profile's rules, the verdict, and the changes against a baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ctxspec.catalog.spec import Level
from ctxspec.engine.finished_run import Comparison, FinishedRun
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Outcome, Result, Verdict
from ctxspec.reporting.text import Paint, plain
from ctxspec.support.escaping import one_line

_STATUSES = (
    "failed",
    "warned",
    "not judged",
    "not exercised",
    "known",
    "passed",
    "not applicable",
    "attested",
)


def status_of(result: Result) -> str:
    if result.known:
        return "known"
    if result.outcome is Outcome.FAILED and result.rule.level is Level.SHOULD:
        return "warned"
    return "not judged" if result.blocked_by else result.outcome.replace("-", " ")


def counts_of(results: Iterable[Result]) -> str:
    """Counts rules. A scenario counts for itself only if -k left its rule out."""
    results = list(results)
    rules = {result.label: result for result in results if not result.scenario}
    alone = [
        result
        for result in results
        if result.scenario and (result.failure or not rules) and _rule_label(result) not in rules
    ]
    parts = []
    for kind, group in (("Rules", rules.values()), ("Scenarios", alone)):
        counts = Counter(map(status_of, group))
        if words := [f"{counts[word]} {word}" for word in _STATUSES if counts[word]]:
            parts.append(f"{kind}: {', '.join(words)}")
    return ". ".join(parts)


def _rule_label(result: Result) -> str:
    return result.rule.id + result.declared.suffix


def summary(finished: FinishedRun, paint: Paint = plain) -> Iterator[str]:
    for run in finished.runs:
        results, coverage = finished.results_of(run), finished.coverage_of(run)
        name = one_line(coverage.qualify(f"{run.spec.name} on {run.declared.adapter}"))
        yield f"{paint(name, 'heading')}: {coverage}, in {_cases_run(run, results)}"
        yield f"  {counts_of(results)}"
        for status, text in [*_failed(finished.failures_of(run)), *_untested(results)]:
            yield f"    {paint(f'{status:15}', status)} {one_line(text)}"
        if run.tally.metrics:
            yield paint(f"  {measurements(run)}", "quiet")
        yield ""


def measurements(run: ProfileRun) -> str:
    figures = (" ".join(figure(name, value)) for name, value in run.tally.metrics.items())
    return f"Measured, with no rule about it: {', '.join(figures)}"


def figure(name: str, value: float) -> tuple[str, str]:
    """A metric's name in words, and its value."""
    words = name.removesuffix("_tokens").replace("_", " ").replace(" acp", " ACP")
    return words, f"{value:,.0f} tokens" if name.endswith("_tokens") else f"{value:.0%}"


def _cases_run(run: ProfileRun, results: list[Result]) -> str:
    explored = f" ({run.explored} explored)" if run.explored else ""
    scenarios = sum(
        bool(result.scenario) and result.outcome is not Outcome.NOT_APPLICABLE for result in results
    )
    return f"{run.generated} generated cases{explored} and {scenarios} scenarios"


def _failed(failures: list[Result]) -> Iterator[tuple[str, str]]:
    """Each failed rule, with its failed scenarios under it."""
    rules = {result.id for result in failures if not result.scenario}
    for result in failures:
        if not (result.scenario and result.rule.id in rules):
            reason = f": {result.known.reason}" if result.known and result.known.reason else ""
            yield status_of(result), result.id + reason
        elif not result.known:
            yield "", f"  scenario {result.id}"


def _untested(results: list[Result]) -> Iterator[tuple[str, str]]:
    """One line for all the rules that have the same reason."""
    groups = defaultdict(list)
    for result in results:
        if not result.scenario and result.outcome not in (Outcome.PASSED, Outcome.FAILED):
            reason = result.known.reason if result.known else ""
            groups[status_of(result), reason or result.message].append(result.id)
    for (status, reason), ids in sorted(
        groups.items(), key=lambda item: _STATUSES.index(item[0][0])
    ):
        yield status, f"{', '.join(ids)}: {reason}"


def conditions(finished: FinishedRun) -> list[str]:
    limits = [
        f"{run.declared.label} {', '.join(run.declared.conditions)}"
        for run in finished.all_runs
        if run.declared.conditions
    ]
    if finished.selection:
        limits.append(f"only the tests that match {finished.selection!r}")
    return limits


def headline(finished: FinishedRun) -> str:
    """The verdict. With a baseline, what counts is whether anything changed."""
    comparison = finished.comparison
    if not comparison:
        return finished.coverage.qualify(finished.verdict.upper())
    return finished.coverage.qualify("CHANGED" if comparison.changes else "UNCHANGED")


def verdict_line(finished: FinishedRun) -> str:
    against = ""
    if comparison := finished.comparison:
        against = f" against the baseline {comparison.file}"
    parts = [f"{headline(finished)}{against}: {finished.coverage}", counts_of(finished.results)]
    if comparison and comparison.changes:
        parts.insert(1, f"Changes: {len(comparison.changes)}")
    if finished.verdict is Verdict.INCOMPLETE and not comparison:
        parts.append("A MUST that was never exercised has not passed")
    if limits := conditions(finished):
        parts.append(f"Conditions: {'; '.join(limits)}")
    return one_line(". ".join(parts))


def comparison_sections(comparison: Comparison) -> Iterator[tuple[str, list[str]]]:
    """Each part of a comparison that has something to say, with its title."""
    sections = {
        "Notes on the baseline": comparison.notes,
        "Changed by the upgrade of ctxspec, and not counted": [*map(str, comparison.upgrades)],
        "To bring the baseline up to date": [comparison.rewrite] if comparison.rewrite else [],
        "Changed against the baseline": [*map(str, comparison.changes)],
    }
    return ((title, lines) for title, lines in sections.items() if lines)
