"""Checks of repeated requests, and of requests that leave an argument empty."""

import json
from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.view.model import ViewCall, ViewModel
from ctxspec.support.values import show

check = Checks()

# Budgets from here up are what code commonly uses to mean "no limit".
_INFINITE_BUDGET = 2**31 - 1


@check
def query_equals_plan(model: ViewModel) -> Iterator[Finding]:
    for earlier, later in _repeated_requests(model):
        if earlier.op != later.op and earlier.budget == later.budget:
            yield _require_same_view(earlier, later)


@check
def deterministic(model: ViewModel) -> Iterator[Finding]:
    for earlier, later in _repeated_requests(model):
        if earlier.op == later.op:
            yield _require_same_view(earlier, later)
            if earlier.view and later.view and earlier.selected == later.selected:
                problem = "an earlier call with the same store and arguments had another `why`, "
                problem += "other `codes` or another `horizon`"
                yield require(_remarks(earlier) == _remarks(later), later.step, problem)


@check
def empty_intents_plan(model: ViewModel) -> Iterator[Finding]:
    for call in model.requests:
        if call.args["intents"]:
            continue
        if call.is_refused_needlessly() and model.may_be_refused_for_intents(call):
            yield Violation(
                call.step,
                f"`{call.op}` with empty intents was refused, although the pinned spans and the "
                "`exact` areas fit the budget",
                suspects=("overflow-is-refused", *call.suspects),
            )
        elif call.view and 2 * call.cost_of(call.store.spans) <= (call.budget or 0):
            if _has_planned_span(call):
                problem = (
                    "with empty intents no span was selected, although the whole history uses at "
                    f"most half the budget of {call.budget}"
                )
                yield require(call.selected, call.step, problem)
        elif call.view and call.selected:
            yield PASSED


@check
def budget_resolves(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        if call.args["budget"] is None:
            budget = call.view["budget"]
            is_finite = budget is not None and 0 < budget < _INFINITE_BUDGET
            problem = (
                f"no budget was given, and the view reports a budget of {show(budget)}; "
                f"expected a number above 0 and below {_INFINITE_BUDGET}"
            )
            if budget != 0 or _has_spans_to_show(call):
                yield require(is_finite, call.step, problem)


def _has_spans_to_show(call: ViewCall) -> bool:
    has_places = any(area["count"] for area in call.layout.values())
    return has_places and len(call.store.spans) > len(call.store.withheld)


def _remarks(call: ViewCall) -> list[object]:
    rows = [(row.get("why"), set(row.get("codes", ()))) for row in call.view["selected"]]
    return [call.view.get("horizon"), *rows]


def _has_planned_span(call: ViewCall) -> bool:
    """Whether every allowed placement puts some span into a `planned` area."""
    planned = {area for area, spec in call.layout.items() if spec["precision"] == "planned"}
    return all(planned.intersection(placement.values()) for placement in call.placements)


def _repeated_requests(model: ViewModel) -> Iterator[tuple[ViewCall, ViewCall]]:
    """Each pair of requests with the same store and arguments, the earlier one first."""
    calls_by_input: dict[str, list[ViewCall]] = {}
    for call in model.requests:
        if not call.view and (call.cannot_fit() or call.is_refused_needlessly()):
            continue  # Other rules judge this refusal, and any view in its place.
        args = call.args | {"overrides": call.overrides}
        key = json.dumps([call.store.version, args], sort_keys=True)
        for earlier in calls_by_input.setdefault(key, []):
            if earlier.view or call.view:
                yield earlier, call
        calls_by_input[key].append(call)


def _require_same_view(earlier: ViewCall, later: ViewCall) -> Finding:
    if not earlier.view:
        difference = "was refused, but this one returned a view"
    elif not later.view:
        difference = "returned a view, but this one was refused"
    elif earlier.selected != later.selected:
        difference = f"selected {show(earlier.selected)}, but this one {show(later.selected)}"
    elif earlier.budget != later.budget:
        difference = f"had the budget {show(earlier.budget)}, but this one {show(later.budget)}"
    elif earlier.shown_texts != later.shown_texts:
        difference = "selected the same spans, but showed other texts or pointers"
    else:
        return PASSED
    return Violation(
        later.step, f"an earlier `{earlier.op}` call with the same store and arguments {difference}"
    )
