"""The `reset` checks on the context, and on the record of each reset."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.reset.digests import Span, possible_seeds
from ctxspec.profiles.reset.model import (
    ContextChange,
    ContextSnapshot,
    Remainders,
    ResetModel,
    is_same_remainder,
)
from ctxspec.profiles.shared.axes import CONTEXT, QUERIES, REASONS, TURNS
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.support.values import Json, Record, show

check = Checks()


@check
def answers(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        if change.event.refused is not None and change.must_succeed:
            yield Violation(
                change.step,
                f"`{change.event.op}` was refused, although the call had no `fault`, no other "
                "axis was exhausted, and the spans to keep use less than half the context limit",
            )
        elif change.event.refused is not None and (axis := _debited_axis(change)):
            problem = f"`{change.event.op}` was refused, but was charged to `{axis}`"
            yield Violation(change.after.step, problem)


@check
def automatic(model: ResetModel) -> Iterator[Finding]:
    for change in (change for change in model.changes if change.must_succeed):
        if change.event.op == "turn" and model.is_full(change.after.spans):
            yield Violation(
                change.step,
                "after `turn` the context is still full: it costs "
                f"{model.cost(change.after.spans):g}, and the limit is {model.context_limit}",
            )
        elif change.event.op == "turn" and change.event.result == REASONS[CONTEXT]:
            problem = f"`turn` returned {REASONS[CONTEXT]} instead of resetting the context"
            yield Violation(change.step, problem)
        elif change.has_reset and model.is_full([*change.before.spans, *change.added]):
            yield PASSED


@check
def other_axes_stop(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        event, reasons = change.event, change.stopping_reasons
        if change.has_reset and not model.is_full(2 * [*change.before.spans, *change.added]):
            yield Violation(change.step, "the context was reset while it was less than half full")
        if event.op != "turn" or event.refused is not None or event.result == REASONS[CONTEXT]:
            continue
        if event.result is not None or set(reasons) - {REASONS[QUERIES]}:
            expected = " or ".join(reasons) or "null, because no axis that stops work is exhausted"
            problem = f"`turn` returned {show(event.result)}; expected {expected}"
            yield require(event.result in reasons, change.step, problem)


@check
def record_valid(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        step = change.after.records_step
        if change.has_reset and not change.new_records:
            problem = "the trace id changed, but `transactions` has no new record"
            has_lost_some = change.after.records != change.earlier_records
            yield Violation(step, problem, suspects=("records-chain",) * has_lost_some)
        for old, now in zip(change.earlier_records, change.after.records or [], strict=False):
            if now != old and (mismatch := change.record_schema.mismatch(now)):
                yield Violation(step, f"an earlier record no longer matches its schema: {mismatch}")
        for record in change.new_records:
            if mismatch := change.record_schema.mismatch(record):
                yield Violation(step, f"the reset's record does not match its schema: {mismatch}")
            else:
                is_seed_empty = change.after.spans in ([], change.added)
                problem = "the new context has a seed, but the record's `contributors` is empty"
                yield require(record["contributors"] or is_seed_empty, step, problem)


@check
def omissions_listed(model: ResetModel) -> Iterator[Finding]:
    texts: dict[str, str] = {}
    for (_, text), (step, digest) in model.span_digests.items():
        if (other := texts.setdefault(digest, text)) != text:
            yield Violation(step, f"another text has the same digest: {show(other, 80)}")
    for change in model.changes:
        before, after = Counter([*change.before.spans, *change.added]), Counter(change.after.spans)
        if not change.has_reset and not change.follows_fault and (lost := before - after):
            problem = f"{_describe(next(iter(lost)))} left the context without a reset"
            # A reset that keeps the trace id looks the same.
            yield Violation(change.after.step, problem, suspects=("records-chain",))
        if record := change.record:
            if wrong_entry := next(_wrong_omissions(model, before, after, record), None):
                yield Violation(change.after.records_step, wrong_entry)
            elif record["omitted"]:
                yield PASSED


@check
def seed_digest(model: ResetModel) -> Iterator[Finding]:
    seeds: dict[str, list[str]] = {}
    for step, spans, digest in model.seed_digests:
        texts = [text for _, text in spans]
        if seeds.setdefault(digest, texts) != texts:
            yield Violation(step, "a seed with other texts has the same digest")
    for change in model.changes:
        if record := change.record:
            expected = [model.seed_digest(seed) for seed in _possible_seeds(change)]
            problem = (
                f"the record's `seed_digest` is {record['seed_digest']}, but the spans of the new "
                f"context give {expected[0]}"
            )
            yield require(record["seed_digest"] in expected, change.after.records_step, problem)


@check
def records_chain(model: ResetModel) -> Iterator[Finding]:
    valid: list[Json] = []  # Validating all records after each reset would be slow.
    trace_ids = [snapshot.trace for snapshot in model.snapshots[:1]]
    for change in model.changes:
        after = change.after
        if change.has_reset and after.trace in trace_ids:
            yield Violation(after.step, f"the new trace id {show(after.trace)} was used before")
        trace_ids.append(after.trace)
        if (records := after.records) is None or (change.follows_fault and not change.has_reset):
            continue
        if records[: len(change.earlier_records)] != change.earlier_records:
            problem = "a record that `transactions` returned earlier has changed or is missing"
            yield Violation(after.records_step, problem)
        known = len(valid) if records[: len(valid)] == valid else 0
        if records and all(map(change.record_schema.accepts, records[known:])):
            valid = records
            yield _require_chain(records, trace_ids[0], after)


@check
def budget_rearmed(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        before, after, limit = change.before, change.after, model.context_limit
        if not change.follows_fault or change.has_reset:
            yield from _wrong_context_budget(after)
        if record := change.record:
            turns_left = {before.expected_left[TURNS], after.expected_left[TURNS]}
            context_left = {
                None if limit is None else max(0, limit - model.cost(seed))
                for seed in _possible_seeds(change)
            }
            allowed = [
                after.expected_left | {TURNS: turns, CONTEXT: tokens}
                for turns in turns_left
                for tokens in context_left
            ]
            yield from _wrong_record_budget(after, record["budget"], allowed)
        if change.record or (change.has_reset and not model.has_records):
            yield PASSED


@check
def keeps_objective(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        if change.has_reset and change.objective and change.held(change.objective):
            problem = f"the reset did not keep the whole objective, {show(change.objective, 80)}"
            yield require(change.after.contains(change.objective), change.after.step, problem)


@check
def keeps_pins(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        for text in filter(change.held, change.pinned_texts) if change.has_reset else ():
            problem = f"the reset did not keep the whole text of the pinned span {show(text, 80)}"
            yield require(change.after.contains(text), change.after.step, problem)


@check
def atomic(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        before, after = change.before, change.after
        if not change.follows_fault or after.records is None:
            continue
        if change.has_reset:
            if problem := _half_done_reset(model, change):
                yield Violation(after.records_step, f"after a failed write {problem}")
            continue
        same_trace = "after a failed write the trace id is the same as before"
        if after.records != change.earlier_records:
            yield Violation(after.records_step, f"{same_trace}, but the records have changed")
        if after.spans not in (before.spans + change.added, before.spans + change.offered):
            yield Violation(after.step, f"{same_trace}, but the context's spans have changed")
        yield from _wrong_context_budget(after)
        if model.is_full([*before.spans, *change.offered]):
            yield PASSED
    yield from _records_of_failed_resets(model)


def _debited_axis(change: ContextChange) -> str | None:
    """The axis that this call would charge, if it was right before and has less left now."""
    before, after, event = change.before, change.after, change.event
    axis: str | None = TURNS if event.op == "turn" else event.args.get("axis")
    if axis not in after.wrong_axes or axis in before.wrong_axes:
        return None
    old, new = before.reported_left[axis], after.reported_left[axis]
    return axis if None not in (old, new) and new < old else None


def _half_done_reset(model: ResetModel, change: ContextChange) -> str | None:
    """What is wrong with a reset that shows during or right after a call with a `fault`."""
    if not change.new_records:
        return "there is a new trace, but no record of the reset"
    if change.event.op == "restart":
        return "the context was unchanged, but a restart has replaced it"
    old, offered = change.before.spans, change.offered
    if (record := change.record) and change.after.spans in (old, old + offered):
        seeds = map(model.seed_digest, _possible_seeds(change))
        if record["omitted"] and record["seed_digest"] not in seeds:
            return "there is a new trace and a record, but the context has its old spans"
    return None


def _records_of_failed_resets(model: ResetModel) -> Iterator[Violation]:
    """A write that was not rolled back may show only when a later call commits it."""
    has_failed = False
    for change in model.changes:
        ends = [each.get("old_trace") for each in change.new_records if isinstance(each, dict)]
        if has_failed and ends.count(change.before.trace) > change.has_reset:
            problem = "`transactions` now has the record of a reset that could not be stored"
            yield Violation(change.after.records_step, problem)
        has_failed = not change.has_reset and (has_failed or change.follows_fault)


def _possible_seeds(change: ContextChange) -> list[list[Span]]:
    return possible_seeds(change.after.spans, change.added)


def _require_chain(records: list[Record], first_trace: str, current: ContextSnapshot) -> Finding:
    reached = [first_trace, *(record["new_trace"] for record in records)]
    continued_from = [*(record["old_trace"] for record in records), current.trace]
    is_chain = reached == continued_from and all(old != new for old, new in pairwise(reached))
    last_links = [(record["old_trace"], record["new_trace"]) for record in records[-3:]]
    problem = (
        f"the records do not form a chain from the first trace {show(first_trace)} to the current "
        f"trace {show(current.trace)}; the last [old_trace, new_trace] pairs are {show(last_links)}"
    )
    return require(is_chain, current.records_step, problem)


def _wrong_omissions(
    model: ResetModel, before: Counter[Span], after: Counter[Span], record: Record
) -> Iterator[str]:
    """If several equal spans were dropped, one entry in `omitted` is enough for all of them."""
    listed = Counter((entry["role"], entry["digest"]) for entry in record["omitted"])
    for span, count in before.items():
        times_listed = listed.pop((span[0], model.span_digest(span)), 0)
        if not times_listed and not after[span] and not _is_quoted(span[1], before, after):
            yield f"{_describe(span)} was dropped, but `omitted` does not list its role and digest"
        elif times_listed > max(0, count - after[span]) and not (
            times_listed <= count and _may_be_made_again(model, span[1], before)
        ):
            yield f"`omitted` lists {_describe(span)} more often than the reset dropped it"
    for role, digest in listed:
        yield f"`omitted` lists the digest {digest}, but no {role} span of the old context has it"


def _may_be_made_again(model: ResetModel, text: str, before: Iterable[Span]) -> bool:
    """A reset may drop its excerpt of a result, and cut an equal one from the repeated result."""
    marker = MARKER.search(text)
    if not marker or text in model.appended_texts:
        return False
    return any(marker[0] in other and other in model.appended_texts for _, other in before)


def _is_quoted(text: str, before: Iterable[Span], after: Iterable[Span]) -> bool:
    """Whether a span that the reset wrote holds the text, and not only as part of a longer one."""
    old_texts = {old for _, old in before}
    written = "\0".join(new for _, new in after if new not in old_texts)
    for longer in old_texts - {text}:
        if text in longer:
            written = written.replace(longer, "\0")
    return text in written and (text.isspace() or MARKER.search(text) is not None)


def _describe(span: Span) -> str:
    role, text = span
    return f"the {role} span {show(text, 80)}"


def _wrong_context_budget(snapshot: ContextSnapshot) -> Iterator[Finding]:
    for axis in snapshot.wrong_axes:
        reported, expected = snapshot.reported_left[axis], snapshot.expected_left[axis]
        yield _wrong_remainder(snapshot.step, "`context`", axis, reported, expected)


def _wrong_record_budget(
    after: ContextSnapshot, reported: Record, allowed: list[Remainders]
) -> Iterator[Finding]:
    for axis in filter(reported.__contains__, after.trusted_axes):
        if not any(is_same_remainder(reported[axis], left[axis]) for left in allowed):
            step = after.records_step
            yield _wrong_remainder(step, "the record", axis, reported[axis], allowed[0][axis])


def _wrong_remainder(
    step: int, source: str, axis: str, reported: float | None, expected: float | None
) -> Violation:
    problem = f"{source} reports {show(reported)} left on `{axis}`"
    return Violation(step, f"{problem}; expected {show(expected).removesuffix('.0')}")
