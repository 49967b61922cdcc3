"""Strands Agents' `SummarizingConversationManager` with its defaults, on `FileSessionManager`."""

import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from importlib.metadata import version
from typing import Any

import ctxspec
from ctxspec.adapters import _needs_extra
from ctxspec.support.values import Record

with _needs_extra("strands"):
    from strands import Agent, tool
    from strands.agent.conversation_manager import SummarizingConversationManager
    from strands.models import Model
    from strands.session import FileSessionManager
    from strands.types.exceptions import ContextWindowOverflowException

_SESSION = _AGENT = "main"


def to_messages(messages: Iterable[Any]) -> Iterator[Record]:
    """Convert Strands messages to chat messages. Each tool result becomes a message."""
    for message in messages:
        blocks = message["content"]
        for result in (block["toolResult"] for block in blocks if "toolResult" in block):
            content = _text_parts(result["content"])
            yield {"role": "tool", "tool_call_id": result["toolUseId"], "content": content}
        calls = [
            {"id": use["toolUseId"], "function": {"name": use["name"], "arguments": arguments}}
            for use in (block["toolUse"] for block in blocks if "toolUse" in block)
            for arguments in [json.dumps(use["input"])]
        ]
        if (parts := _text_parts(blocks)) or calls or not blocks:
            yield {"role": message["role"], "content": parts or None, "tool_calls": calls or None}


def _text_parts(blocks: Iterable[Any]) -> list[Record]:
    return [{"type": "text", "text": block["text"]} for block in blocks if "text" in block]


def to_events(reply: Record) -> Iterator[Any]:
    yield {"messageStart": {"role": "assistant"}}
    if text := reply["content"]:
        yield {"contentBlockDelta": {"delta": {"text": text}}}
        yield {"contentBlockStop": {}}
    for call in reply.get("tool_calls", ()):
        use = {"toolUseId": call["id"], "name": call["function"]["name"]}
        yield {"contentBlockStart": {"start": {"toolUse": use}}}
        yield {
            "contentBlockDelta": {"delta": {"toolUse": {"input": call["function"]["arguments"]}}}
        }
        yield {"contentBlockStop": {}}
    yield {"messageStop": {"stopReason": "tool_use" if "tool_calls" in reply else "end_turn"}}


class ScriptedModel(Model):
    def __init__(self, answer: Callable[[list[Record]], Record]) -> None:
        self._answer = answer

    async def stream(
        self,
        messages: Any,
        tool_specs: Any = None,
        system_prompt: str | None = None,
        **options: Any,
    ) -> AsyncIterator[Any]:
        request = [{"role": "system", "content": system_prompt}, *to_messages(messages)]
        for event in to_events(self._answer(request)):
            yield event

    def get_config(self) -> Record:
        return {}

    def update_config(self, **config: Any) -> None:
        raise NotImplementedError("the scripted model has no configuration")

    def structured_output(self, *args: Any, **options: Any) -> Any:
        raise NotImplementedError("the kit asks for no structured output")


class CheckedFiles(FileSessionManager):
    check_write: Callable[[str], None] = staticmethod(lambda data: None)

    def _write_file(self, path: str, data: Record) -> None:
        self.check_write(json.dumps(data))
        super()._write_file(path, data)


class Summarising(ctxspec.Conversation):
    """The manager acts when a provider rejects a request, so both scripted models have a limit."""

    name = "strands-agents"
    version = version("strands-agents")
    reserve = 2500  # The manager always keeps 10 messages, and cuts none below 2,000 characters.
    instruction_files = ()
    keeps_history = True
    lacks = ("concurrent-append",)

    _player: ctxspec.Player

    def open(self, instructions: str, budget: int) -> None:
        @tool
        async def lookup(key: str) -> str:
            """Look something up."""
            return self._player.result(key)

        def within_budget(request: list[Record]) -> list[Record]:
            if self.measure(request) > budget:
                raise ContextWindowOverflowException("scripted: the request is too long")
            return request

        def summarise(request: list[Record]) -> Record:
            return {"content": self._player.summarise(within_budget(request))}

        self._files = CheckedFiles(_SESSION, str(self.directory / "sessions"))
        self._agent = Agent(
            ScriptedModel(lambda request: self._player.reply(within_budget(request))),
            aux_model=ScriptedModel(summarise),
            agent_id=_AGENT,
            system_prompt=instructions,
            tools=[lookup],
            conversation_manager=SummarizingConversationManager(),
            session_manager=self._files,
            callback_handler=None,
        )

    async def turn(self, user: str, *args: Any, **script: Any) -> Record:
        self._player = ctxspec.Player(*args, **script)
        self._files.check_write = self._player.check_write
        return await self._player.run_async(lambda: self._agent.invoke_async(user))

    def history(self) -> list[Record]:
        stored = self._files.list_messages(_SESSION, _AGENT)
        return [*to_messages(entry.to_message() for entry in stored)]
