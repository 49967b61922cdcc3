"""The checks of `budget`, one for each rule."""

from collections.abc import Iterator

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.budget.model import AxisEvent, AxisStatus, BudgetModel, ExhaustionReport
from ctxspec.profiles.shared.axes import REASONS, TIME
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

check = Checks()

# The rule that an amount breaks if it is wrong after each kind of event.
_RULES = {
    AxisEvent.NOTHING: "limits-stand",
    AxisEvent.REFUSAL: "answers",
    AxisEvent.OTHER_DEBIT: "independent",
    AxisEvent.DEBIT: "exact-debit",
    AxisEvent.WAIT: "time-passes",
    AxisEvent.RESET: "reset-carries",
    AxisEvent.NEW_CONTEXT: "context-rearms",
    AxisEvent.SUMMARY: "summary-charged",
    AxisEvent.RESTART: "restart-carries",
}
_REBUILDS = frozenset([AxisEvent.RESET, AxisEvent.RESTART])  # These may copy a limit wrongly.


@check
def answers(model: BudgetModel) -> Iterator[Finding]:
    for step, unconfirmed in model.needless_refusals:
        problem = "the call was refused, although the budget it needs was not exhausted"
        causes = ("unset-is-unbounded", "own-reason", *_suspects(unconfirmed))
        yield Violation(step, problem, suspects=tuple(each for each in causes if each != "answers"))
    yield from _correct_after(model, AxisEvent.REFUSAL)


@check
def exact_debit(model: BudgetModel) -> Iterator[Finding]:
    yield from _correct_after(model, AxisEvent.DEBIT)


@check
def independent(model: BudgetModel) -> Iterator[Finding]:
    yield from _correct_after(model, AxisEvent.OTHER_DEBIT)


@check
def limits_stand(model: BudgetModel) -> Iterator[Finding]:
    yield from _correct_after(model, AxisEvent.NOTHING)
    for status in model.statuses:
        was_spent_on = status.after in (AxisEvent.DEBIT, AxisEvent.WAIT)
        if was_spent_on and status.limit and status.reported["limit"] != status.limit:
            yield _wrong_status(status)


@check
def time_passes(model: BudgetModel) -> Iterator[Finding]:
    yield from _correct_after(model, AxisEvent.WAIT)


@check
def unset_is_unbounded(model: BudgetModel) -> Iterator[Finding]:
    for status in model.statuses:
        if status.limit is None and status.misreads_limit:
            yield _misread_limit(model, status, _suspects(status.since_last_status & _REBUILDS))
    for report in model.exhaustion_reports:
        if report.limit is None and (report.spent or report.is_listed):
            yield _check_exhaustion(
                report, ("own-reason", *_suspects(report.unconfirmed & _REBUILDS))
            )


@check
def zero_allows_nothing(model: BudgetModel) -> Iterator[Finding]:
    for status in model.statuses:
        if status.limit == 0 and status.misreads_limit:
            yield _misread_limit(model, status, _suspects(status.since_last_status & _REBUILDS))
    for report in model.exhaustion_reports:
        if report.limit == 0:
            yield _check_exhaustion(report, _suspects(report.unconfirmed & _REBUILDS))


@check
def own_reason(model: BudgetModel) -> Iterator[Finding]:
    for report in model.exhaustion_reports:
        if report.limit and (report.is_listed or report.spent >= report.limit):
            yield _check_exhaustion(report, _suspects(report.unconfirmed))


@check
def warns_once(model: BudgetModel) -> Iterator[Finding]:
    for warnings in model.warning_counts:
        suspects = _suspects(warnings.unconfirmed)
        if warnings.count < warnings.minimum:
            problem = f"`{warnings.axis}` reached warn_at * limit, but its warning is missing"
            yield Violation(warnings.step, problem, suspects=suspects)
        elif warnings.count > warnings.maximum:
            problem = f"`{warnings.axis}` warned before it reached warn_at * limit, or warned twice"
            yield Violation(warnings.step, problem, suspects=suspects)
        elif warnings.minimum:
            yield PASSED


@check
def reset_carries(model: BudgetModel) -> Iterator[Finding]:
    yield from _correct_after(model, AxisEvent.RESET)
    for status in model.statuses:
        is_new_context = status.after is AxisEvent.NEW_CONTEXT
        if is_new_context and status.limit and status.reported["limit"] != status.limit:
            yield _wrong_status(status, _suspects(status.since_last_status - {status.after}))


@check
def restart_carries(model: BudgetModel) -> Iterator[Finding]:
    yield from _correct_after(model, AxisEvent.RESTART)


@check
def context_rearms(model: BudgetModel) -> Iterator[Finding]:
    for reset in model.resets:
        if reset.carried < reset.seed:
            yield Violation(
                reset.step,
                f"`carried` is {reset.carried}, but every reset has to carry at least the "
                f"{reset.seed} tokens of the `seed` that `start` was given",
            )
    has_dropped_text = any(reset.carried < reset.cost_before for reset in model.resets)
    for finding in _correct_after(model, AxisEvent.NEW_CONTEXT):
        if finding is not PASSED or has_dropped_text:
            yield finding


@check
def summary_charged(model: BudgetModel) -> Iterator[Finding]:
    yield from _correct_after(model, AxisEvent.SUMMARY)


def _correct_after(model: BudgetModel, happened: AxisEvent) -> Iterator[Finding]:
    # For most rules, a correct 0 proves nothing: there was no spending to lose or to miscount.
    zero_counts = happened in (AxisEvent.NOTHING, AxisEvent.NEW_CONTEXT)
    for status in model.statuses:
        if status.after is not happened:
            continue
        if status.misreads_limit:
            if happened in _REBUILDS:
                misreading = "unset-is-unbounded" if status.limit is None else "zero-allows-nothing"
                yield _misread_limit(model, status, (misreading,))
        elif not status.is_correct:
            yield _wrong_status(status, _suspects(status.since_last_status - {happened}))
        elif status.reported["spent"] or zero_counts:
            yield PASSED


def _misread_limit(model: BudgetModel, status: AxisStatus, suspects: tuple[str, ...]) -> Violation:
    """If a reset or a restart loses only a limit of 0 or null, neither rule explains the other."""
    was_right = any(each.axis == status.axis and each.step < status.step for each in model.statuses)
    others = (each for each in model.statuses if each.step == status.step and each.limit)
    has_one_rebuild = len(status.since_last_status & _REBUILDS) == 1
    keeps_others = {each.reported["limit"] == each.limit for each in others} == {True}
    return _wrong_status(status, () if was_right and has_one_rebuild and keeps_others else suspects)


def _suspects(events: frozenset[AxisEvent]) -> tuple[str, ...]:
    return tuple(_RULES[event] for event in sorted(events))


def _wrong_status(status: AxisStatus, suspects: tuple[str, ...] = ()) -> Violation:
    return Violation(
        status.step,
        f"`status` reports {show(status.reported)} for `{status.axis}`, but {_expected(status)}",
        suspects=suspects,
    )


def _check_exhaustion(report: ExhaustionReport, suspects: tuple[str, ...] = ()) -> Finding:
    is_exhausted = report.limit is not None and report.spent >= report.limit
    verb = "lists" if report.is_listed else "does not list"
    problem = f"`exhausted` {verb} {REASONS[report.axis]}, although {_expected(report)}"
    return require(report.is_listed == is_exhausted, report.step, problem, suspects)


def _expected(row: AxisStatus | ExhaustionReport) -> str:
    spent = f"{row.spent} ms have passed" if row.axis == TIME else f"the total spent is {row.spent}"
    limit = "there is no limit" if row.limit is None else f"the limit is {row.limit}"
    return f"{spent} and {limit}"
