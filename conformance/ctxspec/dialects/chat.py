"""OpenAI's Chat Completions."""

from ctxspec.dialects.adornment import Adornment
from ctxspec.dialects.dialect import (
    MISREAD,
    Dialect,
    Pairing,
    Unreadable,
    as_text,
    listed,
    note_unreadable,
    string,
)
from ctxspec.dialects.message import IMAGE, Call, Message, Reading, make
from ctxspec.values import Json, Record, show

ROLES = {"developer": "system"} | {it: it for it in ("system", "user", "assistant", "tool")}
_OLD_ROLES = {"function": "function"}
_INSTEAD_OF_CONTENT = ("function_call", "audio", "refusal")


def read_message(raw: Record) -> Message:
    role, content = ROLES.get(raw["role"]) or _old_role(raw["role"]), raw.get("content")
    others: tuple[str, ...] = ()
    if type(content) is str:
        texts, text = (content,), content
        if len(raw) == 2 and role != "function":
            return make(Message, (role, texts, text, (), None, (), (), ()))
    else:
        parts = [] if content is None else listed(content)
        texts = tuple([part["text"] for part in parts if part["type"] == "text"])
        text = "\n".join(texts)
        if len(texts) < len(parts):
            kinds = (string(part["type"]) for part in parts)
            others = tuple(IMAGE if it == "image_url" else it for it in kinds if it != "text")
    calls = tuple(map(_call, listed(raw["tool_calls"]))) if raw.get("tool_calls") else ()
    if not (text or calls):
        others += tuple(key for key in _INSTEAD_OF_CONTENT if raw.get(key))
        others += ("result",) * (role == "function")
    if (answers := raw.get("tool_call_id")) is not None:
        string(answers)
    return make(Message, (role, texts, text, calls, answers, (), others, ()))


def _old_role(role: Json) -> str:
    if role not in _OLD_ROLES:
        raise Unreadable(f"the role {show(role, 40)} is not one of OpenAI's")
    return _OLD_ROLES[role]


def _call(raw: Record) -> Call:
    if raw.get("type") == "custom":  # its input is free text
        name, arguments = raw["custom"]["name"], as_text(raw["custom"]["input"])
    else:
        name, arguments = raw["function"]["name"], raw["function"]["arguments"]
    return make(Call, (string(raw["id"]), string(name), string(arguments)))


class Chat(Dialect):
    name = "openai-chat"
    pairing = Pairing.NEXT
    lists_instructions = True
    has_text_arguments = True

    def read(self, raws: list[Json], request: Record | None = None) -> Reading:
        reading = Reading(sources=list(range(len(raws))))
        add = reading.messages.append
        for raw in raws:
            try:
                add(read_message(raw))
            except MISREAD as error:
                add(note_unreadable(reading, raw, error))
        return reading

    def write(self, history: list[Record], adornment: Adornment) -> list[Record]:
        return history

    def instructions(self, request: Record) -> Json:
        return None
