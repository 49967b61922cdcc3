"""Checks of what a view holds, what it leaves out, and what it reports about both."""

from collections import Counter
from collections.abc import Iterator

from ctxspec.catalog.registries import registry
from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.shared.measuring import ROUNDING
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.profiles.view.model import ViewCall, ViewModel
from ctxspec.support.values import show

check = Checks()


@check
def answers(model: ViewModel) -> Iterator[Finding]:
    for step in model.needless_refusals:
        yield Violation(step, "`pin` was refused, although the span is not sealed or tombstoned")


@check
def within_budget(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        cost, budget = call.cost_of_texts(call.shown_texts), call.budget or 0
        if cost > budget + ROUNDING:
            yield Violation(call.step, f"the view costs {cost:g}, but the budget is {budget}")
        elif cost and call.cost_of(call.store.spans) > budget:
            yield PASSED


@check
def pins_resident(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        for span in sorted(call.pins - call.store.withheld.keys()):
            problem = f"span {span} is pinned, but its whole text is not in `selected`"
            yield require(call.is_resident(span), call.step, problem)


@check
def overflow_is_refused(model: ViewModel) -> Iterator[Finding]:
    for call in model.requests:
        if call.cannot_fit():
            problem = (
                f"the pinned spans and the `exact` areas cost {call.min_required_cost():g} and the "
                f"budget is {call.budget}, but `{call.op}` returned a view instead of refusing"
            )
            yield require(not call.view, call.step, problem)
        elif call.is_refused_needlessly() and not model.may_be_refused_for_intents(call):
            budget = "an unset budget" if call.budget is None else f"the budget of {call.budget}"
            yield Violation(
                call.step,
                f"`{call.op}` was refused, although the pinned spans and the `exact` areas cost "
                f"at most {call.max_required_cost():g}, which fits {budget}",
                suspects=call.suspects,
            )


@check
def accounted(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        if problem := next(_accounting_problems(call), None):
            yield Violation(call.step, problem)
        elif call.elided:
            yield PASSED


@check
def withheld_stays_out(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        yield from _withheld_spans_in_view(call)
    for page_in in model.page_ins:
        if page_in.is_withheld and page_in.outcome == "page_in":
            problem = f"span {page_in.span} is sealed or tombstoned, but was paged in"
            yield Violation(page_in.step, problem)
    for fetch in model.fetches:
        if fetch.is_withheld and fetch.returned_text == fetch.stored_text:
            problem = f"span {fetch.span} is sealed or tombstoned, but `fetch` returned its text"
            yield Violation(fetch.step, problem)


@check
def recoverable(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        for row in call.elided:
            if not row.get("address") and row["span"] not in call.store.withheld:
                yield Violation(call.step, f"`elided` lists span {row['span']} without an address")
        yield from _shared_addresses(call)
    for fetch in model.fetches:
        if not fetch.is_withheld:
            problem = (
                f"`fetch` was given the address of span {fetch.span}, but did not return that "
                f"span's exact text, {show(fetch.stored_text)}"
            )
            yield require(fetch.returned_text == fetch.stored_text, fetch.step, problem)


@check
def page_fault(model: ViewModel) -> Iterator[Finding]:
    outcomes = registry("page-fault-outcomes").codes
    for page_in in model.page_ins:
        if page_in.outcome not in outcomes:
            problem = f"the outcome {show(page_in.outcome)} is not one of {', '.join(outcomes)}"
            yield Violation(page_in.step, problem)
        elif page_in.outcome == "page_in" and not page_in.is_resident:
            yield Violation(
                page_in.step,
                f"the outcome is `page_in`, but the answer has no view with the text of span "
                f"{page_in.span} in `selected`",
            )
        elif page_in.was_elided:
            yield PASSED


@check
def explains(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        cost, reported = call.cost_of_texts(call.shown_texts), call.view["cost"]
        if abs(cost - reported) > ROUNDING:
            problem = f"the view reports a cost of {reported}, but its texts cost {cost:g}"
            yield Violation(call.step, problem)
        for row in call.view["selected"]:
            problem = f"span {row['span']} is selected, but its `why` is missing or blank"
            yield require(row.get("why", "").strip(), call.step, problem)


def _shared_addresses(call: ViewCall) -> Iterator[Finding]:
    """One address cannot bring back two texts, so this needs no `fetch` of each span."""
    spans, withheld_texts = call.store.spans, set(call.store.texts(call.store.withheld))
    owners: dict[str, str] = {}
    for row in call.elided:
        span = row["span"]
        if row.get("address") and span in spans and spans[span]["text"] not in withheld_texts:
            owner = owners.setdefault(row["address"], span)
            if spans[owner]["text"] != spans[span]["text"]:
                problem = f"spans {owner} and {span} have different texts, but the same address"
                yield Violation(call.step, problem)
                return


def _withheld_spans_in_view(call: ViewCall) -> Iterator[Finding]:
    store = call.store
    if not store.withheld:
        return
    # A marker proves nothing if a span that is not withheld has the same one.
    allowed_texts = store.texts(store.spans.keys() - store.withheld.keys())
    suspect_markers = _markers(call.shown_texts) - _markers(allowed_texts)
    for span, reasons in store.withheld.items():
        is_shown = span in call.shown_spans or suspect_markers & _markers(store.texts([span]))
        problem = f"span {span} is {min(reasons)}, but the view shows that span or a part of it"
        yield require(not is_shown, call.step, problem)


def _markers(texts: list[str]) -> set[str]:
    return set(MARKER.findall("".join(texts)))


def _accounting_problems(call: ViewCall) -> Iterator[str]:
    """Read only the first problem: the later tests assume that every listed span is stored."""
    spans = call.store.spans
    counts = Counter([*call.selected, *(row["span"] for row in call.elided)])
    for span in {**spans, **counts}:
        if span not in spans:
            yield f"span {span} is listed as selected or elided, but was never appended"
        elif counts[span] != 1:
            yield f"span {span} is listed {counts[span]} times as selected or elided, not once"
    if call.view["elided"] != len(call.elided):
        yield (
            f"the view counts {call.view['elided']} elided spans, but the `elided` call lists "
            f"{len(call.elided)}"
        )
    for row in call.view["selected"]:
        if row["text"] != spans[row["span"]]["text"]:
            yield f"span {row['span']} is selected, but its text differs from the appended text"
    yield from _false_reasons(call)


def _false_reasons(call: ViewCall) -> Iterator[str]:
    store, registered = call.store, registry("elision-reasons").codes
    copies = Counter(store.texts(store.spans))
    for row in call.elided:
        span, reason = row["span"], row["reason"]
        objection = None
        if reason in ("sealed", "tombstoned"):
            if reason not in store.withheld.get(span, ()):
                objection = f"the span was never {reason}"
        elif reason == "duplicate":
            if copies[store.spans[span]["text"]] == 1:
                objection = "no other span has the same text"
        elif reason not in registered:
            objection = f"the registered reasons are {', '.join(registered)}"
        if objection:
            yield f"span {span} is elided with the reason {show(reason)}, but {objection}"
