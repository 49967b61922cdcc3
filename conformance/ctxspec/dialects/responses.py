"""OpenAI's Responses: a list of items, in which calls and outputs pair by `call_id`."""

from collections.abc import Iterator

from ctxspec.dialects.adornment import PNG, Adornment, Features
from ctxspec.dialects.chat import ROLES
from ctxspec.dialects.dialect import (
    MISREAD,
    Dialect,
    Pairing,
    Unreadable,
    listed,
    note_unreadable,
    string,
    texts_of,
)
from ctxspec.dialects.message import (
    IMAGE,
    SIGNED_BLOCKS,
    Call,
    Fault,
    Message,
    Reading,
    Thought,
    make,
)
from ctxspec.values import Json, Record, show

# The program answers these. The server runs the others, whose outputs need not be sent back.
_CLIENT_CALLS = {
    "function_call",
    "custom_tool_call",
    "computer_call",
    "local_shell_call",
    "apply_patch_call",
    "tool_search_call",
}
_OUTPUTS = {f"{kind}_output" for kind in _CLIENT_CALLS} | {"tool_search_output"}
_TEXTS = ("input_text", "output_text")


class Responses(Dialect):
    name = "openai-responses"
    pairing = Pairing.LATER
    lists_instructions = True
    has_text_arguments = True

    def read(self, raws: list[Json], request: Record | None = None) -> Reading:
        keys = ("previous_response_id", "conversation")
        return _Reader(on_server=any(map((request or {}).get, keys))).read(raws)

    def write(self, history: list[Record], adornment: Adornment) -> list[Record]:
        return [item for it in history for item in _items(it, Features(it, adornment))]

    def instructions(self, request: Record) -> Json:
        return request.get("instructions")

    def accepts_blank(self, reading: Reading, index: int) -> bool:
        return True


class _Reader:
    """A reasoning item, the message after it and the calls after those make one message."""

    def __init__(self, on_server: bool) -> None:
        self.reading = Reading()
        self.on_server = on_server
        self.has_references = False
        self.calls: dict[str, bool] = {}  # whether the program has yet to answer

    def read(self, raws: list[Json]) -> Reading:
        reading = self.reading
        for index, raw in enumerate(raws):
            try:
                message = self._item(raw)
            except MISREAD as error:
                message = note_unreadable(reading, raw, error)
            if message:
                reading.messages.append(message)
                reading.sources.append(index)
        if self.has_references:  # any of them may be a call or an output
            reading.is_whole = False
        else:
            reading.faults += self._lone_reasoning()
        return reading

    def _item(self, raw: Record) -> Message | None:
        kind = raw.get("type") or ("message" if "role" in raw or "id" not in raw else "reference")
        if kind == "message":
            return self._message(raw)
        if kind == "reasoning":
            parts = [*listed(raw["summary"]), *(raw.get("content") or ())]
            text, item_id = "\n".join([it["text"] for it in parts]), string(raw.get("id") or "")
            thought = Thought(string(raw.get("encrypted_content") or item_id), text, item_id, 0)
            return self._joined(Message("assistant", (), "", thoughts=(thought,)))
        if kind in _OUTPUTS:
            return self._output(raw)
        item_ids = (string(raw.get("id") or ""),)
        is_function = kind == "function_call"
        call_id = raw["call_id"] if is_function else raw.get("call_id")
        if call_id is not None:
            is_own = kind in _CLIENT_CALLS and raw.get("execution") != "server"
            self.calls[string(call_id)] = is_own
            if is_own:
                name, arguments = (raw["name"], raw["arguments"]) if is_function else (kind, "{}")
                calls = (make(Call, (call_id, string(name), string(arguments))),)
                return self._joined(
                    make(Message, ("assistant", (), "", calls, None, (), (), item_ids))
                )
        self.has_references |= kind in ("reference", "item_reference")
        self.on_server |= kind == "compaction"
        role = ROLES.get(raw.get("role", ""), "assistant")
        return self._joined(Message(role, (), "", others=(string(kind),), item_ids=item_ids))

    def _message(self, raw: Record) -> Message | None:
        role = ROLES.get(raw["role"])
        if role is None or role == "tool":
            raise Unreadable(f"the role {show(raw['role'], 40)} is not one of Responses'")
        texts, text, others = _content(raw["content"])
        if role != "assistant":
            return make(Message, (role, texts, text, (), None, (), others, ()))
        item_ids = (string(raw.get("id") or ""),)
        return self._joined(make(Message, (role, texts, text, (), None, (), others, item_ids)))

    def _output(self, raw: Record) -> Message:
        call_id = raw.get("call_id") or (raw["type"] == "local_shell_call_output" and raw["id"])
        output = raw["output"] if raw["type"] == "function_call_output" else ""
        texts, text, others = _content(output)
        is_orphan = call_id not in self.calls and not self.on_server
        if call_id and raw.get("execution") != "server" and (self.calls.get(call_id) or is_orphan):
            self.calls[call_id] = False
            return make(Message, ("tool", texts, text, (), string(call_id), (), others, ()))
        return Message("output", texts, text, others=("output",))

    def _joined(self, message: Message) -> Message | None:
        """Returns it, unless it has become part of the one before."""
        messages = self.reading.messages
        if (
            not messages
            or (last := messages[-1]).role != "assistant"
            or message.role != "assistant"
        ):
            return message
        if last.item_ids and (message.texts or message.thoughts):
            return message
        messages[-1] = Message(
            "assistant",
            last.texts + message.texts,
            last.text + message.text,
            last.calls + message.calls,
            None,
            last.thoughts + message.thoughts,
            last.others + message.others,
            last.item_ids + message.item_ids,
        )
        return None

    def _lone_reasoning(self) -> Iterator[Fault]:
        for index, message in enumerate(self.reading.messages):
            if message.thoughts and not message.item_ids and (name := message.thoughts[-1].tag):
                problem = f"the reasoning item {name} lacks the item that came after it"
                yield Fault(SIGNED_BLOCKS, index, problem)


def _content(content: Json) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
    if type(content) is str:
        return (content,), content, ()
    texts = tuple([part["text"] for part in listed(content) if part["type"] in _TEXTS])
    if len(texts) == len(content):
        return texts, "\n".join(texts), ()
    kinds = [string(part["type"]) for part in content if part["type"] not in _TEXTS]
    return texts, "\n".join(texts), tuple(IMAGE if it == "input_image" else it for it in kinds)


def _items(message: Record, features: Features) -> Iterator[Record]:
    if message["role"] == "assistant":
        yield from _assistant_items(message, features)
        return
    content: Json = message.get("content") or ""
    if features.has_image or not isinstance(content, str):
        content = [{"type": "input_text", "text": text} for text in texts_of(message)]
    if features.has_image:
        url = f"data:image/png;base64,{PNG}"
        content.append({"type": "input_image", "image_url": url, "detail": "auto"})
    if message["role"] == "tool":
        output = {"type": "function_call_output", "call_id": message["tool_call_id"]}
        yield (
            output | {"output": content} | ({"status": "completed"} if features.has_extras else {})
        )
    else:
        extras = {"type": "message"} if features.has_extras else {}
        yield extras | {"role": message["role"], "content": content}


def _assistant_items(message: Record, features: Features) -> Iterator[Record]:
    """Items have ids only after reasoning, since an id makes the provider ask for that."""
    serial, texts = features.digest[:24], texts_of(message)
    if features.thinks:
        summary = [{"type": "summary_text", "text": features.thought}]
        yield {
            "type": "reasoning",
            "id": f"rs_{serial}",
            "summary": [] if features.hides_thought else summary,
            "encrypted_content": features.signature,
        }
    extras = {"phase": "commentary"} if features.has_extras else {}
    if texts and features.thinks:
        parts = [{"type": "output_text", "text": text, "annotations": []} for text in texts]
        item = {"type": "message", "id": f"msg_{serial}", "status": "completed"}
        yield item | {"role": "assistant", "content": parts} | extras
    else:  # without an id, an assistant's message cannot have parts
        yield from ({"role": "assistant", "content": text} | extras for text in texts)
    for number, call in enumerate(message.get("tool_calls") or ()):
        item = {"type": "function_call", "call_id": call["id"], **call["function"]}
        yield item | ({"id": f"fc_{serial}{number}"} if features.thinks else {})
