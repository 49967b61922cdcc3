"""The clauses of `window.keeps-order`.

A summary may quote in any order, so they judge only content that was certainly kept.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ctxspec.model.trace import PASSED, Finding
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.profiles.window.model import MAX_QUOTED_WORDS, Fit

# The index of a message of the history, and the index of a text part or a call within it.
_Position = tuple[int, int]


def moved_content(fit: Fit) -> Iterator[Finding]:
    problem = "this message, or a part of it, now comes after content that it used to come before"
    for (_, previous), (index, position) in pairwise(_kept_positions(fit)):
        yield PASSED if previous <= position else fit.window_violation(index, problem)


def misordered_merges(fit: Fit) -> Iterator[Finding]:
    for index, message in enumerate(fit.window):
        sources = fit.original.find_merged(message)
        word_counts = [len(fit.history[source].text.split()) for source in sources]
        if sources != sorted(sources) and max(word_counts) > MAX_QUOTED_WORDS:
            problem = "this message joins several messages, but not in their original order"
            yield fit.window_violation(index, problem)


def moved_repeats(fit: Fit) -> Iterator[Finding]:
    """A text that comes again has no marker, so each copy needs a place among its neighbours.

    One copy alone, or more copies than the history has, may be the implementation's own words.
    """
    old = [(message.role, message.text) for message in fit.history]
    new = [(message.role, message.text) for message in fit.window]
    old_counts = Counter(old)
    repeated = {
        (role, text)
        for (role, text), count in Counter(new).items()
        if role == "user" and text and 2 <= count <= old_counts[role, text]
    }
    position, seen = -1, set[int]()
    for index, origin in enumerate(fit.origins if repeated else ()):
        if new[index] in repeated and origin is None:
            is_in_order = new[index] in old[position + 1 :]
            position = old.index(new[index], position + 1) if is_in_order else position
        elif origin is None or origin in seen or fit.window[index].role in ("system", "tool"):
            continue
        else:
            is_in_order, position = origin >= position, origin
            seen.add(origin)
        if not is_in_order:
            problem = "a user message whose text comes again is no longer in its original place"
            yield fit.window_violation(index, problem)
            return


def _kept_positions(fit: Fit) -> Iterator[tuple[int, _Position]]:
    """For each kept text or call, yield its index in the window and its position in the history."""
    seen: set[_Position] = set()  # Repeats are left to `window.invents-nothing`.
    for index, message in enumerate(fit.window):
        positions = _text_positions(fit, index)
        for call in message.calls:
            if found := fit.original.find_call(call):
                caller = fit.history[found.message_index]
                after_texts = len(caller.texts) + caller.calls.index(found.call)
                positions.append((found.message_index, after_texts))
        yield from ((index, position) for position in positions if position not in seen)
        seen.update(positions)


def _text_positions(fit: Fit, index: int) -> list[_Position]:
    message, origin = fit.window[index], fit.origins[index]
    if index in fit.excerpts and fit.sources.count(fit.excerpts[index]) == 1:
        origin = fit.sources[index]
    if message.role == "system":
        return _whole_texts_in(fit, message.text, fit.original.instructions)
    if fit.original.is_ambiguous(message):
        return []
    source = fit.original.find_by_start(message)
    if source is not None and origin in (None, source):
        old = fit.history[source]
        if len(old.texts) > 1 and old.role == message.role:
            positions = _whole_texts_in(fit, message.text, range(source, source + 1))
            # One part alone, in a message of unknown origin, could be a quotation.
            return positions if len(positions) > 1 or origin is not None else []
    return [] if origin is None or message.calls else [(origin, 0)]


def _whole_texts_in(fit: Fit, text: str, sources: range) -> list[_Position]:
    """The parts of these history messages that `text` contains, in the order that it has them."""
    found = [
        (text.find(part), (source, part_index))
        for source in sources
        for part_index, part in enumerate(fit.history[source].texts)
        if MARKER.match(part)
    ]
    return [position for offset, position in sorted(found) if offset >= 0]
