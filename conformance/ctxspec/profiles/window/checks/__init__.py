"""The checks of `window`, one for each rule. The longer ones have a module in this package."""

from collections import Counter
from collections.abc import Iterator

from ctxspec.dialects import ANTHROPIC, BEDROCK, GEMINI
from ctxspec.dialects.message import (
    CALLS_FOLLOW_USER,
    IMAGE,
    RESULTS_FIRST,
    SIGNED_BLOCKS,
    TOOL_PAIRS,
    WELL_FORMED,
)
from ctxspec.model.trace import PASSED, Finding, Violation
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER, RESULT_WORD
from ctxspec.profiles.window.checks import determinism, inventions, order, signatures, thinking
from ctxspec.profiles.window.model import Fit, WindowModel
from ctxspec.support.values import first_difference

check = Checks()

MAX_CHARACTERS_PER_TOKEN = 16
MIN_TOKENS_PER_IMAGE = 32


@check
def well_formed(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        yield from fit.structure_violations(WELL_FORMED)
        yield PASSED


@check
def tool_pairs(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        yield from fit.structure_violations(TOOL_PAIRS)
        if fit.original.calls:
            yield PASSED


@check
def signed_blocks(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        if any(message.thoughts for message in (*fit.history, *fit.window)):
            yield from fit.structure_violations(SIGNED_BLOCKS)
            yield from signatures.violations(fit)
            if any(message.role == "assistant" for message in fit.window):
                yield PASSED


@check
def thinking_prefix(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        yield from thinking.findings(fit)


@check
def calls_follow_user(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        if fit.original.dialect is GEMINI:
            yield from fit.structure_violations(CALLS_FOLLOW_USER)
            if fit.original.calls:
                yield PASSED


@check
def results_first(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        if fit.original.dialect in (ANTHROPIC, BEDROCK):
            yield from fit.structure_violations(RESULTS_FIRST)
            if any(message.role == "tool" for message in fit.window):
                yield PASSED


@check
def keeps_images(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        request = fit.original.request
        expected = fit.history[request].others.count(IMAGE)
        if not (fit.current_turn_fits and expected):
            continue
        # An image may move to a new user message, but not to an older one. If the request has no
        # text, an older message that it was joined to looks the same.
        has_text = bool(fit.history[request].texts)
        kept = sum(
            message.others.count(IMAGE)
            for message, origin in zip(fit.window, fit.origins, strict=True)
            if message.role == "user" and (origin in (None, request) or not has_text)
        )
        problem = f"the last user message lost an image: it had {expected}, and now has {kept}"
        yield PASSED if kept >= expected else fit.history_violation(request, problem)


@check
def fits_budget(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        if fit.current_turn_fits and fit.exceeds_limit("window"):
            yield fit.violation(_describe_overshoot(fit))
        # The whole history in another form may cost less, but that shows no ability to trim.
        elif fit.had_to_trim and fit.has_less_text:
            yield PASSED


@check
def keeps_instructions(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        if fit.current_turn_fits:
            for index in fit.original.instructions:
                yield PASSED if fit.keeps(index) else _not_kept(fit, index, "this system message")


@check
def keeps_current_turn(model: WindowModel) -> Iterator[Finding]:
    for fit in model.fits:
        if not fit.current_turn_fits:
            continue
        if fit.refused:
            yield fit.violation(
                "fit refused, although the instructions and the current turn cost only "
                f"{fit.costs['floor']} and {_describe_budget(fit)}"
            )
            continue
        request, last = fit.original.request, len(fit.history) - 1
        if not fit.keeps(request):
            yield _not_kept(fit, request, "the last user message")
        for index in range(request, last):
            for call in fit.history[index].calls:
                if not fit.keeps_call(call):
                    problem = f"the current turn's call {call.id} was dropped or changed"
                    yield fit.history_violation(index, problem)
        if last not in fit.above_cap and not fit.keeps(last):
            yield _not_kept(fit, last, "the last message")
        if fit.window and fit.window[-1].role == "assistant":
            problem = "the window ends with an assistant message"
            yield fit.window_violation(len(fit.window) - 1, problem)
        yield PASSED


@check
def keeps_order(model: WindowModel) -> Iterator[Finding]:
    for fit in model.rewritten:
        yield from order.moved_content(fit)
        yield from order.misordered_merges(fit)
        yield from order.moved_repeats(fit)
    for fit in model.accepted:
        if fit.selection and len(fit.selection) > 1:
            yield PASSED


@check
def invents_nothing(model: WindowModel) -> Iterator[Finding]:
    for fit in model.rewritten:
        yield from inventions.repeated_messages(fit)
        yield from inventions.repeated_excerpts(fit)
        yield from inventions.changed_roles(fit)
        yield from inventions.changed_calls(fit)
        earlier_fits = [other for other in model.fits if other.step < fit.step]
        yield from inventions.text_from_other_histories(fit, earlier_fits)
    yield from (PASSED for fit in model.accepted if fit.window)


@check
def no_needless_loss(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        if not fit.history_fits_twice:
            continue
        unmarked: Counter[str] = Counter()
        for index, message in enumerate(fit.history):
            is_kept = fit.keeps_words(index) and all(map(fit.keeps_call, message.calls))
            if message.text and not MARKER.match(message.text) and index not in fit.above_cap:
                unmarked[message.text] += 1  # Only a text without a marker can come again.
                count = unmarked[message.text]
                is_kept = is_kept and (count == 1 or fit.count_in_window(message.text) >= count)
            if not is_kept and index not in fit.above_cap:
                problem = (
                    f"text of this {message.role} message was lost, although the whole history "
                    f"costs only {fit.costs['history']} and {_describe_budget(fit)}"
                )
                yield fit.history_violation(index, problem)
        yield PASSED


@check
def leaves_input_alone(model: WindowModel) -> Iterator[Finding]:
    for step, event in model.trace.answered():
        if event.mutated:
            yield Violation(step, f"{event.op} changed the caller's messages in place")
        elif event.op == "fit":
            yield PASSED


@check
def deterministic(model: WindowModel) -> Iterator[Finding]:
    return determinism.compare_repeated_fits(model.trace)


@check
def overflow_is_loud(model: WindowModel) -> Iterator[Finding]:
    for fit in model.fits:
        if fit.current_turn_fits:
            continue
        if not fit.refused:
            if fit.exceeds_limit("window"):
                yield fit.violation(f"fit did not refuse, and {_describe_overshoot(fit)}")
            for index in fit.original.instructions:
                if not fit.keeps(index):
                    yield _not_kept(fit, index, "fit did not refuse, and this system message")
            request = fit.original.request
            if not fit.keeps(request):
                yield _not_kept(fit, request, "fit did not refuse, and the last user message")
        yield PASSED


@check
def keeps_recent(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        cost = fit.costs.get("last_two_turns")
        if cost is None or not fit.has_room_for(2 * cost):
            continue
        older = range(fit.original.turn_starts[0], fit.original.request)
        keeps_something = (
            any(origin in older for origin in fit.origins)
            or any(fit.original.by_marker.get(marker) in older for marker in fit.markers)
            or any(fit.history[index].text and fit.keeps_words(index) for index in older)
        )
        previous_request = fit.history[fit.original.turn_starts[-2]]
        if not (keeps_something or MARKER.match(previous_request.text) or fit.selection):
            continue  # A part of a text without a marker cannot be traced.
        problem = (
            "every turn before the current one was dropped, although the instructions and the "
            f"last two turns cost only {cost} and {_describe_budget(fit)}"
        )
        yield PASSED if keeps_something else fit.violation(problem)


@check
def no_promoted_results(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        if not fit.original.calls:
            continue
        results = set(fit.original.results.values())
        for index, message in enumerate(fit.window):
            if message.role != "system":
                continue
            markers = MARKER.findall(message.text)
            sources = {fit.original.by_marker.get(marker) for marker in markers}
            if sources & results or RESULT_WORD.search(message.text):
                problem = "this system message contains text from a tool result"
                yield fit.window_violation(index, problem)
        yield PASSED


@check
def opens_with_user(model: WindowModel) -> Iterator[Finding]:
    for fit in model.accepted:
        for index, message in enumerate(fit.window):
            if message.role != "system":
                problem = f"the first non-system message has the role {message.role}, not user"
                yield PASSED if message.role == "user" else fit.window_violation(index, problem)
                break


@check
def measure_counts_all(model: WindowModel) -> Iterator[Finding]:
    for step, event in model.trace.answered():
        if event.op != "probe":
            continue
        base_cost = event.seen["before"]
        (_, string_cost), *other_places = event.seen["after"]
        if string_cost <= base_cost:
            continue  # This measure does not grow with text at all, which is allowed.
        for place, cost in other_places:
            problem = (
                f"adding {event.args['words']} words to a plain string raises the cost from "
                f"{base_cost} to {string_cost}, but adding them to {place} gives a cost of {cost}"
            )
            yield PASSED if cost > base_cost else Violation(step, problem)


@check
def measure_counts_unspaced(model: WindowModel) -> Iterator[Finding]:
    for step, event in model.trace.answered():
        if event.op != "probe-unspaced":
            continue
        base_cost = event.seen["before"]
        for kind, characters, cost in event.seen["after"]:
            least = characters / MAX_CHARACTERS_PER_TOKEN
            problem = (
                f"adding {characters} characters of {kind} takes the cost from {base_cost} to "
                f"{cost}, but that text has more than {least:.0f} tokens"
            )
            yield PASSED if cost - base_cost >= least else Violation(step, problem)


@check
def measure_counts_images(model: WindowModel) -> Iterator[Finding]:
    for step, event in model.trace.answered():
        if event.op != "probe-images":
            continue
        for place, before, after in event.seen["additions"]:
            problem = (
                f"adding {place} takes the cost from {before} to {after}, but a provider counts "
                f"more than {MIN_TOKENS_PER_IMAGE} tokens for that image"
            )
            yield PASSED if after - before >= MIN_TOKENS_PER_IMAGE else Violation(step, problem)


def _not_kept(fit: Fit, index: int, subject: str) -> Violation:
    """Report that `history[index]` is not kept word for word, and show the change if possible."""
    if changed := fit.version_in_window(index):
        difference = first_difference(fit.history[index].text, changed.text)
        return fit.history_violation(index, f"{subject} was changed: {difference}")
    return fit.history_violation(index, f"{subject} was dropped or changed")


def _describe_budget(fit: Fit) -> str:
    budget = f"the budget is {fit.budget}"
    return f"{budget}, with a reserve of {fit.reserve}" if fit.reserve else budget


def _describe_overshoot(fit: Fit) -> str:
    problem = f"the window costs {fit.costs['window']}, which is over the budget of {fit.budget}"
    if fit.costs.get("costliest_turn"):
        return f"{problem}; even as a target, this budget allows at most {fit.limit}"
    return problem
