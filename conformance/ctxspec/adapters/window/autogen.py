"""AutoGen's model contexts. They never see the system prompt, which AutoGen's agents add later."""

import math
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any, cast

import ctxspec
from ctxspec.adapters import _needs_extra
from ctxspec.support.values import Record

with _needs_extra("autogen"):
    from autogen_core import FunctionCall
    from autogen_core.model_context import (
        BufferedChatCompletionContext,
        TokenLimitedChatCompletionContext,
    )
    from autogen_core.models import (
        AssistantMessage,
        FunctionExecutionResult,
        FunctionExecutionResultMessage,
        LLMMessage,
        UserMessage,
    )


def to_autogen(messages: Iterable[Record]) -> list[LLMMessage]:
    """Consecutive tool results become one message, as they do in AutoGen's agents."""
    converted: list[LLMMessage] = []
    names: dict[str, str] = {}
    for message in messages:
        text = _text(message)
        if message["role"] == "tool":
            call_id = message["tool_call_id"]
            result = FunctionExecutionResult(
                content=text, call_id=call_id, name=names.get(call_id, "")
            )
            if converted and isinstance(last := converted[-1], FunctionExecutionResultMessage):
                last.content.append(result)
            else:
                converted.append(FunctionExecutionResultMessage(content=[result]))
        elif message.get("tool_calls"):
            calls = [
                FunctionCall(call["id"], call["function"]["arguments"], call["function"]["name"])
                for call in message["tool_calls"]
            ]
            names |= {call.id: call.name for call in calls}
            converted.append(AssistantMessage(content=calls, thought=text or None, source="agent"))
        elif message["role"] == "assistant":
            converted.append(AssistantMessage(content=text, source="agent"))
        else:
            converted.append(UserMessage(content=text, source="user"))
    return converted


def _text(message: Record) -> str:
    """Join the parts into one text, because AutoGen allows parts only in a user's message."""
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content)


def from_autogen(messages: Iterable[LLMMessage]) -> Iterator[Record]:
    for message in messages:
        match message:
            case FunctionExecutionResultMessage(content=results):
                for result in results:
                    yield {
                        "role": "tool",
                        "tool_call_id": result.call_id,
                        "content": result.content,
                    }
            case AssistantMessage(content=list(calls)):
                tool_calls = [
                    {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
                    for call in calls
                ]
                yield {"role": "assistant", "content": message.thought, "tool_calls": tool_calls}
            case AssistantMessage():
                yield {"role": "assistant", "content": message.content}
            case _:
                yield {"role": "user", "content": message.content}


def count_tokens(messages: Sequence[LLMMessage], **options: Any) -> int:
    """The scripted model's tokenizer: one token per four characters of a message, rounded up."""
    return sum(math.ceil(_characters(message) / 4) for message in messages)


def _characters(message: LLMMessage) -> int:
    match message:
        case FunctionExecutionResultMessage(content=results):
            return sum(len(result.content) for result in results)
        case AssistantMessage(content=list(calls)):
            return len(message.thought or "") + sum(len(call.arguments) for call in calls)
        case _:
            return len(message.content)


class TokenLimited(ctxspec.Window):
    """The context uses the model's client only to count tokens, so a stub replaces the client."""

    name = "autogen-core"
    version = version("autogen-core")
    never_sees = ("system",)

    async def fit(self, messages: list[Record], budget: int) -> list[Record]:
        client = cast(Any, SimpleNamespace(count_tokens=count_tokens))
        context = TokenLimitedChatCompletionContext(
            client, token_limit=budget, initial_messages=to_autogen(messages)
        )
        return list(from_autogen(await context.get_messages()))

    def measure(self, messages: list[Record]) -> int:
        return count_tokens(to_autogen(messages))


class Buffered(ctxspec.Window):
    """The budget is a number of AutoGen's messages."""

    name = "autogen-core"
    version = version("autogen-core")
    never_sees = ("system",)

    async def fit(self, messages: list[Record], budget: int) -> list[Record]:
        context = BufferedChatCompletionContext(budget, initial_messages=to_autogen(messages))
        return list(from_autogen(await context.get_messages()))

    def measure(self, messages: list[Record]) -> int:
        return len(to_autogen(messages))
