"""The OpenAI Agents SDK's compaction session over `SQLiteSession`, through `Runner`."""

from collections.abc import AsyncIterator, Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import ctxspec
from ctxspec.adapters import _needs_extra
from ctxspec.adapters.faults import failing_writes
from ctxspec.support.values import Record

with _needs_extra("openai-agents"):
    from agents import (
        Agent,
        Model,
        ModelResponse,
        OpenAIResponsesCompactionSession,
        RunConfig,
        Runner,
        SQLiteSession,
        Usage,
        function_tool,
    )
    from openai.types.responses import (
        ResponseFunctionToolCall,
        ResponseOutputItem,
        ResponseOutputMessage,
        ResponseOutputText,
    )


def to_messages(items: Iterable[Any]) -> list[Record]:
    """Convert Responses items to chat messages. Consecutive tool calls become one message."""
    messages: list[Record] = []
    for item in items:
        match item.get("type"):
            case "function_call":
                if not messages or "tool_calls" not in messages[-1]:
                    messages.append({"role": "assistant", "content": None, "tool_calls": []})
                function = {"name": item["name"], "arguments": item["arguments"]}
                messages[-1]["tool_calls"].append({"id": item["call_id"], "function": function})
            case "function_call_output":
                output = _content(item["output"])
                messages.append(
                    {"role": "tool", "tool_call_id": item["call_id"], "content": output}
                )
            case "compaction":
                messages.append({"role": "assistant", "content": item["encrypted_content"]})
            case _:
                messages.append({"role": item["role"], "content": _content(item["content"])})
    return messages


def _content(content: str | list[Record]) -> str | list[Record]:
    """Keep several parts as a list, because joining them would run their words together."""
    if isinstance(content, str):
        return content
    parts = [{"type": "text", "text": part["text"]} for part in content]
    return parts[0]["text"] if len(parts) == 1 else parts


def to_items(reply: Record) -> list[ResponseOutputItem]:
    items: list[ResponseOutputItem] = []
    if text := reply["content"]:
        content: list[Any] = [ResponseOutputText(type="output_text", text=text, annotations=[])]
        name = f"msg_{text.split()[0]}"
        items.append(
            ResponseOutputMessage(
                id=name, type="message", role="assistant", status="completed", content=content
            )
        )
    for call in reply.get("tool_calls", ()):
        items.append(
            ResponseFunctionToolCall(type="function_call", call_id=call["id"], **call["function"])
        )
    return items


class ScriptedModel(Model):
    def __init__(self, answer: Callable[[list[Record]], Record]) -> None:
        self._answer = answer

    async def get_response(
        self, system_instructions: str | None, input: Any, *args: Any, **options: Any
    ) -> ModelResponse:
        reply = self._answer(
            [{"role": "system", "content": system_instructions}, *to_messages(input)]
        )
        return ModelResponse(output=to_items(reply), usage=Usage(), response_id="resp_scripted")

    def stream_response(self, *args: Any, **options: Any) -> AsyncIterator[Any]:
        raise NotImplementedError("the kit does not stream")


class Compacting(ctxspec.Conversation):
    """The scripted compaction service returns one item with the summary, or none if it is blank."""

    name = "openai-agents"
    version = version("openai-agents")
    compacts = "after-turn"
    budget_is = "trigger"
    summariser_budget = None
    instruction_files = ()

    _player: ctxspec.Player

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._path = directory / "session.db"
        self._store = SQLiteSession("main", self._path)

    def open(self, instructions: str, budget: int) -> None:
        @function_tool
        async def lookup(key: str) -> str:
            """Look something up."""
            return self._player.result(key)

        model = ScriptedModel(lambda request: self._player.reply(request))
        self._agent = Agent(name="agent", instructions=instructions, model=model, tools=[lookup])
        self._session = OpenAIResponsesCompactionSession(
            "main",
            self._store,
            client=cast(Any, SimpleNamespace(responses=SimpleNamespace(compact=self._compact))),
            compaction_mode="input",
            should_trigger_compaction=lambda context: (
                self.measure(to_messages(context["session_items"])) >= budget
            ),
        )

    async def _compact(self, input: list[Any], **options: Any) -> SimpleNamespace:
        text = await self._player.summarise_async(to_messages(input))
        item = {"type": "compaction", "id": "cmp_scripted", "encrypted_content": text}
        return SimpleNamespace(output=[item] if text.strip() else [], usage=None)

    async def turn(self, user: str, *args: Any, **script: Any) -> Record:
        self._player = ctxspec.Player(*args, **script)
        config = RunConfig(tracing_disabled=True)
        with failing_writes(self._path, script["fail_write"]):
            return await self._player.run_async(
                lambda: Runner.run(
                    self._agent, user, session=self._session, max_turns=250, run_config=config
                ),
                append=lambda text: self._session.add_items([{"role": "user", "content": text}]),
            )

    def close(self) -> None:
        self._store.close()
