"""Checks that depend on which area of the layout each span is in.

The spec allows several placements of the spans into areas. A view fails a check only if it fails
under every one of them.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from ctxspec.catalog.registries import registry
from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.profiles.view.model import ViewCall, ViewModel
from ctxspec.profiles.view.store import AREAS, Placement
from ctxspec.support.values import show

check = Checks()

# Yields a message for each problem, and None for each test that could have failed but passed.
PlacementTest = Callable[[ViewCall, Placement], Iterator[str | None]]


@check
def area_counts(model: ViewModel) -> Iterator[Finding]:
    yield from _test_all_placements(model, _overfull_areas)


@check
def exact_is_resident(model: ViewModel) -> Iterator[Finding]:
    yield from _test_all_placements(model, _missing_exact_spans)


@check
def pointer_is_address(model: ViewModel) -> Iterator[Finding]:
    yield from _test_all_placements(model, _selected_pointer_spans)
    # Words that every pointer has are its wording, even if a span happens to have them too.
    pairs = [_word_pairs(pointer["text"]) for call in model.answered for pointer in call.pointers]
    wording = set.intersection(*pairs) if pairs else set()
    for call in model.answered:
        addresses = {row["span"]: row.get("address") or "" for row in call.elided}
        for pointer in call.pointers:
            span, text = pointer["span"], pointer["text"]
            subject, address = f"the pointer to span {span}", addresses.get(span, "")
            extra = _word_pairs(text) - wording - _word_pairs(address) - _word_pairs(span)
            if MARKER.search(text) or _quotes(extra, call, span):
                problem = f"{subject} shows a span's text instead of only an address: {show(text)}"
                yield Violation(call.step, problem)
            elif address not in text:
                problem = f"{subject} is {show(text)}, which lacks the address {show(address)}"
                yield Violation(call.step, problem)


@check
def reason_codes(model: ViewModel) -> Iterator[Finding]:
    registered = set(registry("reason-codes").codes)
    for call in model.answered:
        elided_with_codes = [row for row in call.elided if row.get("codes")]
        for row in (*call.view["selected"], *elided_with_codes):
            problem = f"span {row['span']} has no registered reason code in its `codes`"
            yield require(not registered.isdisjoint(row.get("codes", ())), call.step, problem)
    yield from _test_all_placements(model, _elided_without_codes)


def _word_pairs(text: str) -> set[tuple[str, str]]:
    """A single word or a number could be in a pointer and in its span by chance."""
    return set(pairwise(word for word in re.findall(r"\w+", text) if not word.isdigit()))


def _quotes(pairs: set[tuple[str, str]], call: ViewCall, span: str) -> bool:
    if not pairs or span not in call.store.spans:
        return False
    return not pairs.isdisjoint(_word_pairs(call.store.spans[span]["text"]))


def _test_all_placements(model: ViewModel, test: PlacementTest) -> Iterator[Finding]:
    for call in model.answered:
        results = [list(test(call, placement)) for placement in call.placements]
        if all(any(problems) for problems in results):
            problem = next(problem for problem in results[0] if problem)
            yield Violation(call.step, problem, suspects=call.suspects)
        elif any(results):
            yield PASSED


def _overfull_areas(call: ViewCall, placement: Placement) -> Iterator[str | None]:
    # A page-in that fails may still leave a pointer to its span.
    shown = call.shown_spans - call.exempt - call.store.asked_for.difference(call.selected)
    counts = Counter(placement.get(span, "deep") for span in shown)
    for area in AREAS:
        if counts[area] > (allowed := call.layout[area]["count"]):
            yield (
                f"the layout gives the `{area}` area a count of {allowed}, but the view shows "
                f"{counts[area]} of that area's spans"
            )
    deep_candidates = len(call.store.spans) - len(placement)
    if shown and deep_candidates > call.layout["deep"]["count"]:
        yield None


def _missing_exact_spans(call: ViewCall, placement: Placement) -> Iterator[str | None]:
    for span, area in placement.items():
        if call.layout[area]["precision"] != "exact":
            continue
        if call.is_resident(span):
            yield None
        else:
            yield (
                f"span {span} is in the `{area}` area, whose precision is `exact`, but the span's "
                "whole text is not in `selected`"
            )


def _selected_pointer_spans(call: ViewCall, placement: Placement) -> Iterator[str | None]:
    for span in call.store.spans.keys() - call.exempt:
        area = placement.get(span, "deep")
        if call.layout[area]["precision"] != "pointer" or not call.layout[area]["count"]:
            continue
        if span in call.selected:
            yield (
                f"span {span} is in the `{area}` area, whose precision is `pointer`, but the span "
                "is in `selected`"
            )
        else:
            yield None


def _elided_without_codes(call: ViewCall, placement: Placement) -> Iterator[str | None]:
    """Every planner has to consider the spans that are in an area because of their position."""
    for row in call.elided:
        if (area := placement.get(row["span"])) and not row.get("codes"):
            yield f"span {row['span']} of the `{area}` area is elided without any reason `codes`"
