"""The checks of `assumptions`, one for each rule."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ctxspec.catalog.registries import registry
from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.assumptions.model import (
    USABLE_SOURCES,
    AssumptionsModel,
    Effect,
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
    yield from map(_wrong_effect, _effects_with_wrong_thresholds(model))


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
    yield from map(_wrong_effect, _effects_with_wrong_thresholds(model))
    for effect in model.effects:
        if effect.is_correct is False:
            yield replace(_wrong_effect(effect), suspects=_deciding_rules(effect))
        elif effect.blockers:
            yield PASSED


@check
def user_text_stands(model: AssumptionsModel) -> Iterator[Finding]:
    for report in model.reports:
        listed = {row["key"] for row in report.event.result["assumptions"]}
        lost = [key for key in report.assumptions if key not in listed]
        if lost and all(report.assumptions[key].was_contradicted for key in lost):
            problem = f"the user's {show(lost[0])} is gone after another source tried to replace it"
            yield Violation(report.step, problem)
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
    if row.text == held.text or held.was_contradicted or row.text not in held.earlier_texts:
        return False
    return _letters(row.text) != _letters(held.text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _follow_threshold(model: AssumptionsModel, rule: str) -> Iterator[Finding]:
    """A wrong action fails the rule for its source, or `callers-thresholds`, or rarely both."""
    rows = [row for row in model.rows if row.is_correct is not None]
    is_about_source = _is_about_one_source(rows, model.defaults)
    for row in _rows_against_both(rows, model.defaults):
        if rule in ("callers-thresholds", _threshold_rule(row.assumption.source)):
            yield _wrong_action(row, f"although {row.threshold_name} is {row.threshold}")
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


def _rows_against_both(rows: list[ReportRow], defaults: Record) -> list[ReportRow]:
    """Wrong rows in a report that visibly applied the caller's threshold to another row.

    The defaults must work even at the threshold, so that the fault needs a caller's value.
    """
    wrong = [row for row in rows if not row.is_correct]
    if not wrong or not all(row.report.event.args["thresholds"] for row in wrong):
        return []
    works_by_default = {
        row.assumption.source
        for row in rows
        if not row.report.event.args["thresholds"] and row.assumption.confidence == row.threshold
    }
    applied = {
        (row.report.step, row.threshold_name)
        for row in rows
        if row.is_correct
        and (row.assumption.confidence >= defaults[row.threshold_name]) != (row.action == "use")
    }
    return [
        row
        for row in wrong
        if row.assumption.source in works_by_default
        and (row.report.step, row.threshold_name) in applied
    ]


def _effects_with_wrong_thresholds(model: AssumptionsModel) -> list[Effect]:
    """Wrong effects that only thresholds explain: the gate worked until a caller passed some."""
    wrong = [effect for effect in model.effects if effect.is_correct is False]
    if not wrong or any(row.is_correct is False for row in model.rows):
        return []
    outcomes = {effect.happened for effect in model.effects if not effect.call.passed_thresholds}
    is_explained = all(
        effect.call.passed_thresholds
        and len(effect.usable) == 1
        and all(held.source in USABLE_SOURCES for held in effect.call.assumptions.values())
        for effect in wrong
    )
    return wrong if is_explained and outcomes == {False, True} else []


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


def _deciding_rules(effect: Effect) -> tuple[str, ...]:
    """The rules by which the implementation should have assessed what decides this effect."""
    rules = {"one-action", "effect-safe"}
    for assumption in (effect.call.assumptions[key] for key in effect.blockers or effect.usable):
        rules.add(_threshold_rule(assumption.source))
        if assumption.was_contradicted:
            rules.add("user-text-stands")
    if effect.call.passed_thresholds:
        rules.add("callers-thresholds")
    return tuple(sorted(rules))


def _wrong_effect(effect: Effect) -> Violation:
    if effect.blockers:
        outcome = "created its file" if effect.happened else "did not refuse"
        reason = f"the assumption {show(effect.blockers[0])} cannot be used"
    else:
        outcome = "refused" if effect.was_refused else "did not create its file"
        reason = "every assumption can be used"
    return Violation(effect.call.step, f"effect {outcome} although {reason}")


def _wrong_action(row: ReportRow, remark: str) -> Violation:
    problem = (
        f"the assumption {show(row.key)} (source {show(row.assumption.source)}, confidence "
        f"{row.assumption.confidence}) got the action {show(row.action)} {remark}"
    )
    return Violation(row.report.step, problem)


def _wrong_text(row: ReportRow) -> Violation:
    problem = f"the user stated {show(row.assumption.text)}, but report gave {show(row.text)}"
    return Violation(row.report.step, problem)
