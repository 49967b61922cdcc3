"""The clauses of `window.invents-nothing`.

A summary may quote anything, so each clause convicts only on what no summary would look like.
"""

from collections.abc import Iterator
from dataclasses import replace

from ctxspec.dialects.message import Call, Message
from ctxspec.profiles.texts import words_of
from ctxspec.profiles.window.model import LONGEST_QUOTATION, Fit
from ctxspec.trace import Violation


def repeats(fit: Fit) -> Iterator[Violation]:
    said: set[object] = set()
    for index, message in enumerate(fit.window):
        identities: list[object] = [
            found[1] for call in message.calls if (found := fit.original.call_for(call))
        ]
        opening = fit.original.opening(message)
        if opening is not None and fit.history[opening].role == message.role:
            is_whole = fit.original.copied(message) is not None
            identities.append(opening if is_whole else message.text)
        for identity in identities:
            if identity in said:
                yield fit.window_fault(index, f"this {message.role} message is repeated")
            said.add(identity)


def changed_roles(fit: Fit) -> Iterator[Violation]:
    for index, message in enumerate(fit.window):
        if was := _earlier_role(fit, index, message):
            problem = f"a message's role changed from {was} to {message.role}"
            yield fit.window_fault(index, problem)
    # One such message could be a summary that opens with a quotation. Two cannot.
    recast = [index for index in range(1, len(fit.window)) if _is_recast_in_place(fit, index)]
    if len(recast) > 1:
        yield fit.window_fault(recast[0], "shortened messages stand in place under another role")


def _is_recast_in_place(fit: Fit, index: int) -> bool:
    message = fit.window[index]
    source = fit.original.opening(message)
    if source is None or fit.history[source].role in (message.role, "user"):
        return False
    before = (fit.origins[index - 1], fit.original.opening(fit.window[index - 1]))
    start = words_of(message.text).rstrip(". …")
    return source - 1 in before and words_of(fit.history[source].text).startswith(start)


def _earlier_role(fit: Fit, index: int, message: Message) -> str | None:
    original = fit.original
    if message.role != "assistant" and any(map(original.call_for, message.calls)):
        return "assistant"
    if message.role != "tool" and message.answers in original.results:
        return "tool"
    source = original.opening(message)
    if source is None or (was := fit.history[source]).role == message.role:
        return None
    # Long texts hold line breaks, so one that was cut by words is never exact by chance.
    if message.texts != was.texts or (words := len(was.text.split())) <= LONGEST_QUOTATION:
        return None
    in_place = fit.origins[index + 1 : index + 2] in ([source + 1], [])
    return was.role if in_place or words > fit.reserve else None


def changed_calls(fit: Fit) -> Iterator[Violation]:
    original = fit.original
    calls: dict[str | None, Call] = {}
    for index, message in enumerate(fit.window):
        for call in message.calls:
            calls[call.id] = call
            if (found := original.call_for(call)) and found[1].name != call.name:
                problem = f"the call {call.id} changed its name from {found[1].name} to {call.name}"
                yield fit.window_fault(index, problem)
        source = original.opening(message) if message.role == "tool" else None
        if source is None or fit.history[source].role != "tool" or message.answers not in calls:
            continue
        _, own_call = original.calls[str(fit.history[source].answers)]
        if _is_other_call(fit, message, calls[message.answers], own_call):
            problem = f"the result of {own_call.id} now answers {message.answers}"
            yield fit.window_fault(index, problem)


def _is_other_call(fit: Fit, result: Message, call: Call, own_call: Call) -> bool:
    if found := fit.original.call_for(call):
        return found[1] != own_call
    # A call that the history lacks is the old one with a new id, or it carries a summary.
    return call.name != own_call.name and fit.original.copied(result) is not None


def foreign_text(fit: Fit, earlier: list[Fit]) -> Iterator[Violation]:
    for marker in sorted(fit.markers - fit.original.owners.keys()):
        index = next(index for index, it in enumerate(fit.window) if marker in repr(it))
        violation = fit.window_fault(index, f"the text [{marker}] comes from another history")
        if any(marker in other.original.owners for other in earlier):
            yield violation
        else:
            yield replace(violation, self_contained=False)
