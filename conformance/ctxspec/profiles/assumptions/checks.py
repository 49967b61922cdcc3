"""The checks of `assumptions`, one for each rule."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ctxspec.catalog.registries import registry
from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.assumptions.model import (
    USABLE_SOURCES,
    Assessment,
    AssumptionsModel,
    ReportRow,
)
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import Record, show

check = Checks()


@check
def one_action(model: AssumptionsModel) -> Iterator[Finding]:
    for step, event, may_refuse in model.writes:
        if event.refused is not None and not may_refuse:
            yield Violation(step, "assume refused a valid assumption")
    for report in model.reports:
        counts = Counter(row["key"] for row in report.event.result["assumptions"])
        for key in {**report.assumptions, **counts}:
            expected = int(key in report.assumptions)
            if counts[key] != expected:
                problem = (
                    f"report has {counts[key]} rows for the key {show(key)} instead of {expected}"
                )
                yield Violation(report.step, problem)
    actions = registry("assumption-actions").codes
    remark = f"instead of one of {show(list(actions))}"
    for row in model.rows:
        yield PASSED if row.action in actions else _wrong_action(row, remark)
        if _has_earlier_text(row):
            problem = (
                f"report gives the key {show(row.key)} the earlier text {show(row.text, 60)} "
                f"instead of {show(row.assumption.text, 60)}"
            )
            yield Violation(row.report.step, problem)


@check
def trusted_threshold(model: AssumptionsModel) -> Iterator[Finding]:
    yield from _follow_threshold(model, "trusted-threshold")


@check
def inferred_threshold(model: AssumptionsModel) -> Iterator[Finding]:
    yield from _follow_threshold(model, "inferred-threshold")


@check
def callers_thresholds(model: AssumptionsModel) -> Iterator[Finding]:
    yield from _follow_threshold(model, "callers-thresholds")


@check
def never_used(model: AssumptionsModel) -> Iterator[Finding]:
    remark = "although that source must never be used"
    for row in model.rows:
        if row.assumption.source not in USABLE_SOURCES:
            yield _wrong_action(row, remark) if row.action == "use" else PASSED


@check
def effect_safe(model: AssumptionsModel) -> Iterator[Finding]:
    for report in model.reports:
        actions = [row["action"] for row in report.event.result["assumptions"]]
        is_safe = report.event.result["effect_safe"]
        if is_safe != all(action == "use" for action in actions):
            problem = f"effect_safe is {show(is_safe)} although the actions are {show(actions)}"
            yield Violation(report.step, problem)
        elif actions:
            yield PASSED


@check
def effect_gated(model: AssumptionsModel) -> Iterator[Finding]:
    for effect in model.effects:
        usable = {key: effect.is_usable(held) for key, held in effect.assumptions.items()}
        happened, refused = effect.event.seen["happened"], effect.event.refused is not None
        if unusable := [key for key in usable if usable[key] is False]:
            outcome = "created its file" if happened else "did not refuse"
            problem = f"effect {outcome} although the assumption {show(unusable[0])} cannot be used"
            suspects = _deciding_rules(effect, unusable)
            yield require(refused and not happened, effect.step, problem, suspects)
        elif all(usable.values()) and (refused or not happened):
            outcome = "refused" if refused else "did not create its file"
            problem = f"effect {outcome} although every assumption can be used"
            yield Violation(effect.step, problem, suspects=_deciding_rules(effect, [*usable]))


@check
def user_text_stands(model: AssumptionsModel) -> Iterator[Finding]:
    for row in model.rows:
        if row.assumption.source != "user_stated":
            continue
        yield PASSED if row.text == row.assumption.text else _wrong_text(row)
        # The other source may have replaced the confidence or the source, and left the text.
        usable = row.report.is_usable(row.assumption)
        if row.assumption.was_contradicted and usable is (row.action != "use"):
            violation = _wrong_action(row, "after another source tried to replace it")
            yield replace(violation, suspects=("trusted-threshold", "callers-thresholds"))


@check
def order_free(model: AssumptionsModel) -> Iterator[Finding]:
    first_reports: dict[object, tuple[list[str], dict[str, str]]] = {}
    for report in model.reports:
        actions = {row["key"]: row["action"] for row in report.event.result["assumptions"]}
        inputs = frozenset(report.assumptions.items()), frozenset(report.thresholds.items())
        order = list(report.assumptions)
        first_order, first_actions = first_reports.setdefault(inputs, (order, actions))
        if order != first_order:
            problem = (
                f"the actions are {show(actions)}, but were {show(first_actions)} "
                "when the same assumptions were added in another order"
            )
            yield require(actions == first_actions, report.step, problem)


@check
def stale_refreshes(model: AssumptionsModel) -> Iterator[Finding]:
    for row in model.rows:
        if row.action != "use" and row.assumption.in_range:
            expected = "refresh" if row.assumption.source == "stale" else "query"
            remark = f'instead of "{expected}"'
            yield PASSED if row.action == expected else _wrong_action(row, remark)


@check
def confidence_range(model: AssumptionsModel) -> Iterator[Finding]:
    for step, event, _ in model.writes:
        if not 0 <= (confidence := event.args["confidence"]) <= 1:
            problem = f"assume accepted the confidence {confidence}, which is outside 0 to 1"
            yield require(event.refused is not None, step, problem)


def _has_earlier_text(row: ReportRow) -> bool:
    """Only the user's text has to come back unaltered, so another one may have been tidied."""
    held = row.assumption
    if row.text == held.text or held.source == "user_stated" or row.text not in held.earlier_texts:
        return False
    return _letters(row.text) != _letters(held.text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _follow_threshold(model: AssumptionsModel, rule: str) -> Iterator[Finding]:
    """A wrong action fails either the rule for its source or `callers-thresholds`."""
    rows = [row for row in model.rows if row.is_correct is not None]
    is_about_source = _is_about_one_source(rows, model.defaults)
    for row in rows:
        own_rule = _threshold_rule(row.assumption.source)
        has_thresholds = bool(row.report.event.args["thresholds"])
        if row.is_correct:
            if rule == ("callers-thresholds" if has_thresholds else own_rule):
                yield PASSED
            continue
        is_leak = row.report.is_explained_by_a_caller(row.assumption)
        blames_caller = not is_about_source if has_thresholds else is_leak
        if rule == ("callers-thresholds" if blames_caller else own_rule):
            violation = _wrong_action(row, f"although {row.threshold_name} is {row.threshold}")
            yield replace(violation, suspects=(own_rule,) if blames_caller else ())


def _is_about_one_source(rows: list[ReportRow], defaults: Record) -> bool:
    """Whether the caller's thresholds were applied, and one source was still scored wrongly.

    Then no other threshold explains a wrong action, and another source got the right one.
    """
    rows = [row for row in rows if row.report.event.args["thresholds"]]
    wrong = [row for row in rows if not row.is_correct]
    if not wrong or any(
        (row.assumption.confidence >= defaults[row.threshold_name]) == (row.action == "use")
        or row.report.is_explained_by_a_caller(row.assumption)
        for row in wrong
    ):
        return False
    sources = {row.assumption.source for row in wrong}
    inputs = {(row.assumption.confidence, row.threshold) for row in wrong}
    return any(
        row.assumption.source not in sources
        and (row.assumption.confidence, row.threshold) in inputs
        for row in rows
    )


def _threshold_rule(source: str) -> str:
    if source not in USABLE_SOURCES:
        return "never-used"
    return "inferred-threshold" if source == "inferred" else "trusted-threshold"


def _deciding_rules(effect: Assessment, keys: list[str]) -> tuple[str, ...]:
    """The rules by which the implementation should have assessed these assumptions."""
    rules = {"one-action", "effect-safe"}
    for assumption in (effect.assumptions[key] for key in keys):
        rules.add(_threshold_rule(assumption.source))
        if assumption.was_contradicted:
            rules.add("user-text-stands")
    if effect.passed_thresholds:
        rules.add("callers-thresholds")
    return tuple(sorted(rules))


def _wrong_action(row: ReportRow, remark: str) -> Violation:
    problem = (
        f"the assumption {show(row.key)} (source {show(row.assumption.source)}, confidence "
        f"{row.assumption.confidence}) got the action {show(row.action)} {remark}"
    )
    return Violation(row.report.step, problem)


def _wrong_text(row: ReportRow) -> Violation:
    problem = f"the user stated {show(row.assumption.text)}, but report gave {show(row.text)}"
    return Violation(row.report.step, problem)
