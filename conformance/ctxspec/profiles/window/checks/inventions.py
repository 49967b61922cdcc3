"""The clauses of `window.invents-nothing`.

A summary may quote anything, so each clause reports only what cannot be mistaken for a summary.
"""

from collections.abc import Iterator
from dataclasses import replace

from ctxspec.dialects.message import Message, ToolCall
from ctxspec.model.trace import Violation
from ctxspec.profiles.shared.texts import words_of
from ctxspec.profiles.window.model import MAX_QUOTED_WORDS, Fit


def repeated_messages(fit: Fit) -> Iterator[Violation]:
    seen: set[object] = set()
    for index, message in enumerate(fit.window):
        for identity in _identities(fit, message):
            if identity in seen:
                problem = f"this {message.role} message repeats an earlier message of the window"
                yield fit.window_violation(index, problem)
            seen.add(identity)


def repeated_excerpts(fit: Fit) -> Iterator[Violation]:
    """A reminder may quote a message that is kept whole, but not directly beside that message."""
    for index, source in fit.excerpts.items():
        if fit.sources[index] is None:
            continue
        copies = [
            other for other, old in enumerate(fit.sources) if old == source and other != index
        ]
        if any(abs(other - index) == 1 or other in fit.excerpts for other in copies):
            problem = f"this shortened {fit.window[index].role} message is in the window twice"
            yield fit.window_violation(index, problem)


def _identities(fit: Fit, message: Message) -> Iterator[object]:
    """Yield the values that the message would share with a second copy of itself."""
    for call in message.calls:
        if found := fit.original.find_call(call):
            yield found.call
    source = fit.original.find_by_start(message)
    if source is not None and fit.history[source].role == message.role:
        is_whole = fit.original.find_same_text(message) is not None
        yield source if is_whole else message.text


def changed_roles(fit: Fit) -> Iterator[Violation]:
    for index, message in enumerate(fit.window):
        if old_role := _old_role(fit, index, message):
            problem = f"this message's role changed from {old_role} to {message.role}"
            yield fit.window_violation(index, problem)
    # One such message could be a summary that starts with a quotation, but two cannot.
    changed = [index for index in range(1, len(fit.window)) if _has_new_role_in_place(fit, index)]
    if len(changed) > 1:
        problem = (
            f"{len(changed)} messages, starting with this one, are in their old places "
            "but have a different role"
        )
        yield fit.window_violation(changed[0], problem)


def _has_new_role_in_place(fit: Fit, index: int) -> bool:
    """Whether the message follows the same message as before, maybe shortened, with a new role."""
    message = fit.window[index]
    source = fit.original.find_by_start(message)
    if source is None or fit.history[source].role in (message.role, "user"):
        return False
    previous = (fit.origins[index - 1], fit.original.find_by_start(fit.window[index - 1]))
    kept_words = words_of(message.text).rstrip(". …")
    return source - 1 in previous and words_of(fit.history[source].text).startswith(kept_words)


def _old_role(fit: Fit, index: int, message: Message) -> str | None:
    """The role that the message had in the history, if that was certainly another role."""
    original = fit.original
    if message.role != "assistant" and any(map(original.find_call, message.calls)):
        return "assistant"
    if message.role != "tool" and message.answers in original.results:
        return "tool"
    source = original.find_by_start(message)
    if source is None or fit.history[source].role == message.role:
        return None
    old = fit.history[source]
    neighbours = fit.sources[max(index - 1, 0) : index + 2]
    if index in fit.excerpts and neighbours == [source - 1, None, source + 1]:
        return old.role
    word_count = len(old.text.split())
    # A long text has line breaks, so a quotation that is rebuilt from words never equals it.
    if message.texts != old.texts or word_count <= MAX_QUOTED_WORDS:
        return None
    is_in_place = index + 1 == len(fit.window) or fit.origins[index + 1] == source + 1
    is_too_long_for_a_summary = word_count > fit.reserve
    return old.role if is_in_place or is_too_long_for_a_summary else None


def changed_calls(fit: Fit) -> Iterator[Violation]:
    original = fit.original
    window_calls: dict[str | None, ToolCall] = {}
    for index, message in enumerate(fit.window):
        for call in message.calls:
            window_calls[call.id] = call
            if (found := original.find_call(call)) and found.call.name != call.name:
                problem = (
                    f"the name of the call {call.id} changed from {found.call.name} to {call.name}"
                )
                yield fit.window_violation(index, problem)
        if message.role != "tool" or message.answers not in window_calls:
            continue
        source = original.find_by_start(message)
        if source is None or fit.history[source].role != "tool":
            continue
        old_call = original.calls[str(fit.history[source].answers)].call
        if _is_other_call(fit, message, window_calls[message.answers], old_call):
            problem = f"the result of {old_call.id} now answers another call, {message.answers}"
            yield fit.window_violation(index, problem)


def _is_other_call(fit: Fit, result: Message, call: ToolCall, old_call: ToolCall) -> bool:
    if found := fit.original.find_call(call):
        return found.call != old_call
    # A call that is not in the history may be the old call with a new id, or may carry a summary.
    return call.name != old_call.name and fit.original.find_same_text(result) is not None


def text_from_other_histories(fit: Fit, earlier_fits: list[Fit]) -> Iterator[Violation]:
    for marker in sorted(fit.markers - fit.original.by_marker.keys()):
        if marker in fit.original.inner_markers:
            continue
        index = next(index for index, message in enumerate(fit.window) if marker in repr(message))
        problem = f"the text marked [{marker}] is not in this history: it comes from another one"
        is_from_this_case = any(
            marker in other.original.by_marker or marker in other.original.inner_markers
            for other in earlier_fits
        )
        yield replace(fit.window_violation(index, problem), is_self_contained=is_from_this_case)
