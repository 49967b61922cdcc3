"""The `reset` checks on what the model gets in a turn."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.reset.digests import Span
from ctxspec.profiles.reset.model import ContextChange, ResetModel
from ctxspec.profiles.shared.measuring import ROUNDING
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER, words_of
from ctxspec.support.values import show

EXCERPT_WORDS = 30  # A shortened result may need this many words.

check = Checks()


@check
def shows_results(model: ResetModel) -> Iterator[Finding]:
    has_reset = False
    for change in model.changes:
        has_reset |= change.has_reset
        unseen = _unseen(change)
        owed = (span for span in unseen if span not in change.refused_spans)
        results = [text for role, text in owed if role == "tool"]
        if change.request is None:
            if change.is_declined and results and model.is_full([*change.before.spans, *unseen]):
                yield PASSED
            continue
        if results and model.fits_half(change.kept_cost + _excerpts_cost(model, change)):
            texts = [text for _, text in change.request]
            for result in results:
                if problem := _why_not_shown(result, texts):
                    subject = f"the model has not seen the tool result {show(result, 60)}"
                    yield Violation(change.request_step, f"{subject}, and the request {problem}")
                elif has_reset:
                    yield PASSED
        has_reset = False


@check
def request_fits(model: ResetModel) -> Iterator[Finding]:
    has_reset, limit = False, model.context_limit
    for change in model.changes:
        has_reset |= change.has_reset
        if change.request is None or limit is None or not change.must_succeed:
            continue
        if (cost := model.cost(change.request)) > limit + ROUNDING:
            problem = f"the request costs {cost:g}, and the context limit is {limit}"
            yield Violation(change.request_step, problem)
        elif has_reset and cost:
            yield PASSED


@check
def sends_what_fits(model: ResetModel) -> Iterator[Finding]:
    for change in model.changes:
        if change.request is None or not _all_fits(model, change):
            continue
        sent = words_of(" ".join(text for _, text in change.request))
        for _, text in change.after.spans:
            if not MARKER.search(text) and not _has_an_end(sent, text):
                problem = (
                    f"the request lacks the span {show(text, 60)}, although the whole context uses "
                    "at most half the limit"
                )
                yield Violation(change.request_step, problem)
        if markers := _markers(change.after.spans):
            # Equal spans share a marker, and each of them has to be sent.
            held = Counter(name for span in change.after.spans for name in _markers([span]))
            missing = held - Counter(MARKER.findall(sent))
            first = next((marker for marker in markers if marker in missing), "")
            others = f" (and {len(missing) - 1} more)" if len(missing) > 1 else ""
            problem = (
                f"the request lacks the span [{first}]{others}, although the whole context uses "
                "at most half the limit"
            )
            yield require(not missing, change.request_step, problem)


@check
def requests_extend(model: ResetModel) -> Iterator[Finding]:
    previous: list[Span] = []
    for change in model.changes:
        if change.has_reset or _changes_spans_to_keep(change):
            previous = []
        if (request := change.request) is None:
            continue
        if previous and _all_fits(model, change):
            problem = (
                f"the request does not start with the {len(previous)} spans of the previous "
                "request, although no reset happened and the context uses at most half the limit"
            )
            yield require(request[: len(previous)] == previous, change.request_step, problem)
        # A text from outside the context, such as a shortened result, may be for one turn only.
        is_from_context = _markers(request).keys() <= _markers(change.after.spans).keys()
        previous = request if is_from_context and _all_fits(model, change) else []


def _unseen(change: ContextChange) -> list[Span]:
    """The spans from the first unseen result on. A reply shows that the model saw all before it."""
    newest_first = takewhile(lambda span: span[0] != "assistant", change.since_last_turn[::-1])
    return [*dropwhile(lambda span: span[0] != "tool", [*newest_first][::-1])]


def _excerpts_cost(model: ResetModel, change: ContextChange) -> float:
    """The cost of an excerpt of each new span. Those after a result may be needed whole."""
    whole = {span for span in _unseen(change) if span[0] != "tool"}
    return sum(
        model.cost([span])
        * (1 if span in whole else min(1, EXCERPT_WORDS / (len(span[1].split()) or 1)))
        for span in change.since_last_turn
    )


def _all_fits(model: ResetModel, change: ContextChange) -> bool:
    """New spans that a reset has dropped may need room in the request too."""
    spans = change.after.spans
    dropped = [span for span in change.since_last_turn if span not in spans]
    return model.fits_half(model.cost([*spans, *dropped]))


def _has_an_end(sent: str, text: str) -> bool:
    """For a span without a marker, such as a recap: whether its first or last word was sent."""
    words = text.split()
    return not words or words[0] in sent or words[-1] in sent


def _why_not_shown(result: str, texts: list[str]) -> str | None:
    markers = MARKER.findall(result)
    if not markers or any(result.strip() in text for text in texts):
        return None
    excerpts = [text for text in texts if markers[0] in text]
    if not excerpts:
        return "has neither its start nor its end"
    if not any(_adds_a_mark(excerpt, result) for excerpt in excerpts):
        return "has only a part of it, with nothing that marks the cut"
    return None


def _adds_a_mark(excerpt: str, result: str) -> bool:
    """Whether the excerpt has more than a start of the result and an end of it."""
    pairs = enumerate(zip(excerpt, result, strict=False))
    cut = next((index for index, (shown, own) in pairs if shown != own), len(excerpt))
    return excerpt.strip() not in result and excerpt[cut:].strip() not in result


def _changes_spans_to_keep(change: ContextChange) -> bool:
    """An implementation may put such spans first."""
    span = change.event.args["span"] if change.event.op == "append" else {}
    return change.event.op == "pin" or span.get("role") == "system" or bool(span.get("objective"))


def _markers(spans: Iterable[Span]) -> dict[str, None]:
    return dict.fromkeys(marker for _, text in spans for marker in MARKER.findall(text))
