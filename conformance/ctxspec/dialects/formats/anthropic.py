"""Anthropic's Messages."""

from collections.abc import Iterator
from typing import ClassVar

from ctxspec.dialects.dialect import (
    UnreadableMessage,
    arguments_of,
    arguments_to_json,
    require_list,
    require_string,
    texts_of,
)
from ctxspec.dialects.formats.blocks import MAX_CACHE_POINTS, BlockDialect, BlockReader
from ctxspec.dialects.message import PAIRS
from ctxspec.dialects.provider_fields import MessageFields, ProviderFields
from ctxspec.support.values import Json, Record


def continues_thread(request: Record | None) -> bool:
    """Whether the server holds the earlier messages, the system prompt and the tools."""
    thread = request.get("thread") if request else None
    return isinstance(thread, dict) and thread.get("type") == "continue"


class _AnthropicReader(BlockReader):
    roles: ClassVar = {"user": "user", "assistant": "assistant", "system": "system"}

    def __init__(self, request: Record | None) -> None:
        super().__init__(request)
        self.is_continued = continues_thread(request)
        self.running: set[str] = set()  # the ids of calls that may get more results
        self.server_calls: set[str] = set()
        self.seen_in_thread: set[str] = set()  # the ids of calls and results in this request

    @staticmethod
    def only_text(raw: Record) -> Json:
        content = raw.get("content")
        return content if type(content) is str else None

    def read_blocks(self, raw: Record) -> None:
        if self.role == "system":
            self.note("system", raw)
            content = raw.get("content") or []  # It may only set the effort.
        else:
            content = raw["content"]
            if len(raw) > 2:
                self.note("more-fields", raw)
        if type(content) is str:
            self.texts = (content,)
            return
        for block in require_list(content):
            kind = block["type"]
            if kind == "text":
                self.add_text(block["text"])
            elif kind == "tool_use":
                self._read_call(block)
            elif kind == "tool_result":
                self._read_result(block)
            elif kind in ("thinking", "redacted_thinking"):
                self._read_thinking(kind, block)
            else:
                self._read_other(require_string(kind), block)
            if block.get("cache_control"):
                self.note("cache", block)

    def _read_call(self, block: Record) -> None:
        call_id, name = require_string(block["id"]), require_string(block["name"])
        self.add_call(call_id, name, arguments_to_json(block["input"]))
        if self.is_continued:
            self.seen_in_thread.add(call_id)
        if len(block) > 4:
            if block.get("toolset_name"):
                self.note("toolset-call", block)
            if (block.get("caller") or {}).get("tool_id"):
                self.note("call-from-code", block)

    def _read_thinking(self, kind: str, block: Record) -> None:
        if kind == "thinking":
            signature = require_string(block.get("signature") or "")
            self.add_thought(signature, require_string(block["thinking"]), kind)
        else:
            self.add_thought(require_string(block["data"]), "", kind)
        if self.role != "assistant":
            self.note("other", block)
        elif len(self.thoughts) > 1:
            self.note("second-thinking", block)

    def _read_result(self, block: Record) -> None:
        call_id, content = require_string(block["tool_use_id"]), block.get("content") or ""
        texts, others = ((content,), ()) if type(content) is str else self._read_parts(block)
        is_late = call_id in self.running
        if is_late:
            self.running.remove(call_id)
        if status := block.get("status"):
            self.note("status", block)
            if status == "running":
                self.running.add(call_id)
        if status == "failed" or block.get("is_error"):
            self.note("error", block)
        if self.is_continued and call_id not in self.seen_in_thread:
            self._read_result_of_stored_call(call_id)
        elif is_late or call_id in self.server_calls:
            self.others += ("tool_result",)
        else:
            self.add_result(call_id, texts, others)

    def _read_parts(self, result: Record) -> tuple[tuple[str, ...], tuple[str, ...]]:
        texts, others = [], []
        for part in require_list(result["content"]):
            if part["type"] == "text":
                texts.append(require_string(part["text"]))
            else:
                others.append(require_string(part["type"]))
            if part.get("cache_control"):
                problem = "a cache marker is inside a result's content, not on the result itself"
                self.parsed.add_fault("marker-in-result", problem)
        if others:
            self.note("rich-result", result)
        if "tool_reference" in others:
            for part in result["content"]:
                self._note_reference(part)
        return tuple(texts), tuple(others)

    def _read_result_of_stored_call(self, call_id: str) -> None:
        self.seen_in_thread.add(call_id)
        self.others += ("tool_result",)
        if self.texts:
            problem = f"text comes before the result of {call_id} in the same message"
            self.parsed.add_fault("text-before-result", problem)

    def _read_other(self, kind: str, block: Record) -> None:
        self.others += (kind,)
        self.note("other", block)
        if kind.endswith("_tool_use"):
            self.server_calls.add(require_string(block["id"]))
            self.note("server-call", block)
        elif kind.endswith("_tool_result"):
            self._read_server_result(block)
        elif kind == "compaction":
            self.note("compaction", block)
            for change in block.get("tool_changes") or ():
                self._note_tool_change(change)
        elif kind in ("tool_addition", "tool_removal"):
            self._note_tool_change(block)
        elif kind in ("image", "document") and type(block["source"]) is not dict:
            raise UnreadableMessage(f"the source of the {kind} block is not an object")

    def _read_server_result(self, block: Record) -> None:
        call_id = require_string(block["tool_use_id"])
        self.note("server-result", block)
        if call_id not in self.server_calls and not self.is_continued:
            self.parsed.add_fault(PAIRS, f"the result of {call_id} is orphaned: its call is gone")
        if block["type"] == "tool_search_tool_result":
            for reference in block["content"].get("tool_references") or ():
                self._note_reference(reference)

    def _note_reference(self, part: Record) -> None:
        if part["type"] == "tool_reference":
            self.note("tool-reference", {"name": require_string(part["tool_name"])})

    def _note_tool_change(self, change: Record) -> None:
        tool = change["tool"]
        if tool["type"] == "tool_reference":
            self.note("tool-reference", {"name": require_string(tool["name"])})
        elif tool["type"] == "tool_definition":
            self.note("tool-definition", tool["definition"])


def _image(png: str) -> Record:
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": png}}


class Anthropic(BlockDialect):
    name = "anthropic"
    reader = _AnthropicReader
    joined_roles = ("tool",)

    def instructions(self, request: Record) -> Json:
        return request.get("system")

    def write(self, history: list[Record], provider_fields: ProviderFields) -> list[Record]:
        """Content that was a plain text stays so, unless it got other blocks or fields."""
        written = super().write(history, provider_fields)
        if provider_fields.cache_on:
            self._move_markers(written, provider_fields.cache_on)
        contents = [message.get("content") for message in history]
        strings = {content for content in contents if isinstance(content, str)}
        for message in written:
            match message["content"]:
                case [{"type": "text", "text": text, **more}] if not more and text in strings:
                    message["content"] = text
        return written

    def _move_markers(self, written: list[Record], kind: str) -> None:
        blocks = [block for message in written for block in message["content"]]
        for block in blocks:
            block.pop("cache_control", None)
        # An empty block cannot be cached.
        fitting = [
            block for block in blocks if block["type"] == kind and block.get("content") != ""
        ]
        for block in fitting[-MAX_CACHE_POINTS:]:
            self.mark_for_cache([block])

    def write_blocks(self, message: Record, fields: MessageFields) -> Iterator[Record]:
        for thinking, signature in fields.thinking_blocks:
            if thinking is None:
                yield {"type": "redacted_thinking", "data": signature}
            else:
                yield {"type": "thinking", "thinking": thinking, "signature": signature}
        yield from map(_image, fields.images)
        yield from ({"type": "text", "text": text} for text in texts_of(message))
        extras = {"caller": {"type": "direct"}} if fields.has_extras else {}
        for call in message.get("tool_calls") or ():
            block = {"type": "tool_use", "id": call["id"], "name": call["function"]["name"]}
            yield block | {"input": arguments_of(call)} | extras

    def write_result(self, message: Record, tool_name: str, fields: MessageFields) -> Record:
        content: Json = message.get("content") or ""
        if fields.images or not isinstance(content, str):
            content = [{"type": "text", "text": text} for text in texts_of(message)]
            content += map(_image, fields.images)
        block = {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": content}
        return block | ({"is_error": False} if fields.has_extras else {})

    def mark_for_cache(self, blocks: list[Record]) -> None:
        blocks[-1]["cache_control"] = {"type": "ephemeral"}
