"""Amazon Bedrock's Converse."""

from collections.abc import Iterator
from typing import ClassVar

from ctxspec.dialects.dialect import (
    UnreadableMessage,
    arguments_of,
    require_list,
    require_string,
    strings_in,
    texts_of,
    to_json,
)
from ctxspec.dialects.formats.blocks import BlockDialect, BlockReader
from ctxspec.dialects.message import PAIRS, StructuralFault
from ctxspec.dialects.provider_fields import MessageFields, ProviderFields
from ctxspec.support.values import Json, Record, show


class _BedrockReader(BlockReader):
    roles: ClassVar = {"user": "user", "assistant": "assistant", "system": "system"}

    def __init__(self, request: Record | None) -> None:
        super().__init__(request)
        self.server_calls: dict[str, int] = {}  # the message index of each open server call

    @staticmethod
    def only_text(raw: Record) -> Json:
        blocks: Json = raw.get("content")
        is_single = type(blocks) is list and len(blocks) == 1 and type(blocks[0]) is dict
        return blocks[0].get("text") if is_single and len(blocks[0]) == 1 else None

    def read_blocks(self, raw: Record) -> None:
        for given in require_list(raw["content"]):
            block = given if len(given) == 1 else _without_nulls(given)
            if "text" in block:
                self.add_text(block["text"])
            elif "toolUse" in block:
                self._read_call(block["toolUse"])
            elif "toolResult" in block:
                self._read_result(block["toolResult"])
            elif "reasoningContent" in block:
                self._read_reasoning(block["reasoningContent"])
            elif "cachePoint" in block:
                self.note("cache", block)
            else:
                self._read_other(block)
        if self.role == "system":
            self.note("system", raw)

    def _read_other(self, block: Record) -> None:
        [(kind, value)] = block.items()
        self.others += (kind,)
        self.note("other", {"type": kind})
        if kind == "document":
            self.note("document", {"name": require_string(value["name"])})

    def _read_call(self, call: Record) -> None:
        call_id = require_string(call["toolUseId"])
        if call.get("type") == "server_tool_use":
            self.server_calls[call_id] = len(self.parsed.messages)
            self.others += ("server_tool_use",)
        else:
            self.add_call(call_id, require_string(call["name"]), to_json(call["input"]))
            if type(call["input"]) is not dict:
                problem = f"the input of {call_id} is {show(call['input'], 40)}, not an object"
                self.parsed.add_fault("not-an-object", problem)

    def _read_result(self, result: Record) -> None:
        call_id, content = require_string(result["toolUseId"]), require_list(result["content"])
        if self.server_calls.pop(call_id, None) is not None:
            self.others += ("server_tool_result",)
            return
        texts, others = [], []
        for block in content:
            [(kind, value)] = (block if len(block) == 1 else _without_nulls(block)).items()
            if kind == "text":
                texts.append(require_string(value))
            elif kind == "cachePoint":
                problem = "a cache point is inside a result's content, not after the result"
                self.parsed.add_fault("marker-in-result", problem)
            elif kind != "json":
                others.append(kind)
            else:
                texts += strings_in(value)
                if type(value) is not dict:
                    problem = f"the json of {call_id}'s result is {show(value, 40)}, not an object"
                    self.parsed.add_fault("not-an-object", problem)
        if result.get("status") == "error" and not content:
            problem = f"the result of {call_id} is an error, but has no content"
            self.parsed.add_fault("empty-error", problem)
        self.add_result(call_id, tuple(texts), tuple(others))

    def _read_reasoning(self, content: Record) -> None:
        if self.role != "assistant":
            self.note("other", {"type": "reasoningContent"})
        if content.get("redactedContent") is not None:
            self.add_thought(require_string(content["redactedContent"]), "", "redactedContent")
        else:
            reasoning = content["reasoningText"]
            signature = require_string(reasoning.get("signature") or "")
            self.add_thought(signature, require_string(reasoning["text"]), "reasoningText")

    def check_whole_list(self) -> None:
        faults = self.parsed.faults
        for call_id, index in self.server_calls.items():
            problem = f"the call {call_id} is unanswered: its result is gone"
            faults.append(StructuralFault(PAIRS, index, problem))


def _without_nulls(block: Record) -> Record:
    """Some SDKs dump every member of a union."""
    kept = {key: value for key, value in block.items() if value is not None}
    if len(kept) != 1:
        raise UnreadableMessage(f"a block must have exactly one key: {show(block, 80)}")
    return kept


def _image(png: str) -> Record:
    return {"image": {"format": "png", "source": {"bytes": png}}}


class Bedrock(BlockDialect):
    name = "bedrock-converse"
    reader = _BedrockReader

    def instructions(self, request: Record) -> Json:
        return request.get("system")

    def write(self, history: list[Record], provider_fields: ProviderFields) -> list[Record]:
        """Make the roles alternate, because some Bedrock models require that."""
        written: list[Record] = []
        for message in super().write(history, provider_fields):
            if written and written[-1]["role"] == message["role"]:
                written.append({"role": "assistant", "content": [{"text": "Noted."}]})
            written.append(message)
        return written

    def write_blocks(self, message: Record, fields: MessageFields) -> Iterator[Record]:
        for thinking, signature in fields.thinking_blocks:
            if thinking is None:
                yield {"reasoningContent": {"redactedContent": signature}}
            else:
                reasoning = {"text": thinking, "signature": signature}
                yield {"reasoningContent": {"reasoningText": reasoning}}
        yield from map(_image, fields.images)
        yield from ({"text": text} for text in texts_of(message))
        for call in message.get("tool_calls") or ():
            use = {"toolUseId": call["id"], "name": call["function"]["name"]}
            yield {"toolUse": use | {"input": arguments_of(call)}}

    def write_result(self, message: Record, tool_name: str, fields: MessageFields) -> Record:
        content: list[Record] = [{"text": text} for text in texts_of(message)]
        content += map(_image, fields.images)
        result = {"toolUseId": message["tool_call_id"], "content": content}
        return {"toolResult": result | ({"status": "success"} if fields.has_extras else {})}

    def mark_for_cache(self, blocks: list[Record]) -> None:
        blocks.append({"cachePoint": {"type": "default"}})
