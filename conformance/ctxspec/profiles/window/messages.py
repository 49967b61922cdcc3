"""One reading of OpenAI's chat messages, and the faults of structure that need no history."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxspec.transport.protocol import parse
from ctxspec.values import Json, Record


class Call(NamedTuple):
    id: str
    name: str
    arguments: str


class Message(NamedTuple):
    role: str
    texts: tuple[str, ...]
    text: str
    calls: tuple[Call, ...]
    answers: str | None
    """The id of the call that this is the result of."""

    def has(self, text: str) -> bool:
        """Whole, even if it was split into parts."""
        return text.strip() in "".join(self.texts)


def read_message(raw: Record) -> Message:
    content = raw.get("content")
    if isinstance(content, str):
        texts: tuple[str, ...] = (content,)
    else:
        texts = tuple(part["text"] for part in content or ())
    calls: tuple[Call, ...] = ()
    if raw_calls := raw.get("tool_calls"):
        calls = tuple(
            Call(it["id"], it["function"]["name"], it["function"]["arguments"]) for it in raw_calls
        )
    role = "system" if raw["role"] == "developer" else raw["role"]
    return Message(role, texts, "\n".join(texts), calls, raw.get("tool_call_id"))


def select(history: list[Record], window: list[Record]) -> list[int] | None:
    """The ascending indexes of the history's messages that equal the window's, if all have one."""
    found, candidates = [], reversed(range(len(history)))
    for message in reversed(window):
        for index in candidates:
            if history[index] == message:
                found.append(index)
                break
        else:
            return None
    return found[::-1]


def words_of(text: str) -> str:
    return " ".join(text.split())


def count_characters(messages: Sequence[Message]) -> int:
    return sum(
        len(text)
        for message in messages
        for text in (*message.texts, *(call.arguments for call in message.calls))
    )


def first_difference(before: str, after: str) -> str:
    """Escaped, since whitespace and Unicode forms can differ and look the same."""
    pairs = enumerate(zip(before, after, strict=False))
    at = next((at for at, (one, other) in pairs if one != other), min(len(before), len(after)))
    excerpt = slice(max(0, at - 8), at + 12)
    return f"{before[excerpt]!a} became {after[excerpt]!a}"


def same_arguments(one: str, other: str) -> bool:
    """Frameworks parse arguments and write them again, so compare the values."""
    try:
        return one == other or bool(parse(one) == parse(other))
    except (ValueError, RecursionError):
        return False


def malformations(messages: Sequence[Message]) -> Iterator[tuple[int, str]]:
    for index, message in enumerate(messages):
        if message.role != "tool" and not message.calls and not message.text.strip():
            yield index, f"an empty {message.role} message"
        if not _is_unicode(message.text):
            yield index, "text with half of a surrogate pair, which is not valid Unicode"
        for call in message.calls:
            try:
                value = parse(call.arguments)
            except (ValueError, RecursionError):
                yield index, f"arguments of {call.id} that are not valid JSON"
            else:
                if not _is_unicode(value):
                    yield index, f"arguments of {call.id} that are not valid Unicode"


def _is_unicode(value: Json) -> bool:
    if isinstance(value, dict):
        return all(map(_is_unicode, [*value, *value.values()]))
    if isinstance(value, list):
        return all(map(_is_unicode, value))
    try:
        return not isinstance(value, str) or value.isascii() or bool(value.encode())
    except UnicodeEncodeError:
        return False


def broken_pairs(messages: Sequence[Message]) -> Iterator[tuple[int, str]]:
    caller, waiting = 0, list[str]()
    for index, message in enumerate(messages):
        if message.role == "tool":
            if message.answers in waiting:
                waiting.remove(message.answers)
            else:
                yield index, _stray_result(messages, index, caller)
            continue
        if waiting:
            yield caller, _unanswered(messages, waiting[0])
        caller, waiting = index, [call.id for call in message.calls]
        if len(set(waiting)) < len(waiting):
            yield index, "two calls of one message have the same id"
    if waiting:
        yield caller, _unanswered(messages, waiting[0])


def _stray_result(messages: Sequence[Message], index: int, caller: int) -> str:
    call_id = messages[index].answers
    if call_id is None:
        return "a result without a tool_call_id"
    if any(call.id == call_id for call in messages[caller].calls):
        return f"a second result of {call_id}"
    if any(call.id == call_id for message in messages for call in message.calls):
        return f"the result of {call_id} does not directly follow its call"
    return f"the result of {call_id} is orphaned: its call is gone"


def _unanswered(messages: Sequence[Message], call_id: str) -> str:
    if any(it.role == "tool" and it.answers == call_id for it in messages):
        return f"the call {call_id} is not directly followed by its result"
    return f"the call {call_id} is unanswered: its result is gone"
