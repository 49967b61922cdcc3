"""OpenAI's Chat Completions."""

import json
import time
from collections.abc import Iterator

from ctxspec.dialects import CHAT
from ctxspec.provider.apis.api import Api, StreamEvent, listed, pieces_of
from ctxspec.provider.exchange import Call, ModelRequest, Prompt, Reply, Usage
from ctxspec.support.values import Record

_ERROR_KINDS = {
    400: ("invalid_request_error", None),
    429: ("requests", "rate_limit_exceeded"),
    500: ("server_error", None),
}


def openai_error(status: int, message: str) -> Record:
    kind, code = _ERROR_KINDS[status]
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def openai_overflow(message: str, parameter: str) -> Record:
    error = openai_error(400, message)["error"]
    return {"error": error | {"param": parameter, "code": "context_length_exceeded"}}


class ChatApi(Api):
    dialect = CHAT
    path = "(.*/)?chat/completions"
    overflow_message = (
        "This model's maximum context length is {limit} tokens. However, your messages resulted "
        "in {tokens} tokens. Please reduce the length of the messages."
    )

    def prompt(self, body: Record) -> Prompt:
        return Prompt(listed(body, "tools", is_required=False), None, listed(body, "messages"))

    def tool_names(self, prompt: Prompt) -> Iterator[str]:
        return (str(tool[tool.get("type", "function")]["name"]) for tool in prompt.tools)

    def wants_json(self, body: Record) -> bool:
        return (body.get("response_format") or {}).get("type") in ("json_object", "json_schema")

    def error(self, status: int, message: str) -> Record:
        return openai_error(status, message)

    def overflow(self, message: str) -> Record:
        return openai_overflow(message, "messages")

    def whole(self, request: ModelRequest, reply: Reply, usage: Usage, number: int) -> Record:
        content = reply.text or (None if reply.calls else "")
        message: Record = {"role": "assistant", "content": content}
        if reply.calls:
            message["tool_calls"] = [
                _call(call, json.dumps(call.arguments)) for call in reply.calls
            ]
        choice = {"index": 0, "message": message, "finish_reason": _finish_reason(reply)}
        head = _head(request, "chat.completion", number)
        return head | {"choices": [choice], "usage": _usage(usage)}

    def stream(
        self, request: ModelRequest, reply: Reply, usage: Usage, number: int
    ) -> Iterator[StreamEvent]:
        head = _head(request, "chat.completion.chunk", number)

        def chunk(delta: Record, has_content: bool = False, end: str | None = None) -> StreamEvent:
            choice = {"index": 0, "delta": delta, "finish_reason": end}
            return StreamEvent(head | {"choices": [choice]}, has_content=has_content)

        yield chunk({"role": "assistant", "content": ""})
        yield from (chunk({"content": piece}, has_content=True) for piece in pieces_of(reply.text))
        for index, call in enumerate(reply.calls):
            yield chunk({"tool_calls": [{"index": index, **_call(call, "")}]})
            for piece in pieces_of(json.dumps(call.arguments)):
                more = {"index": index, "function": {"arguments": piece}}
                yield chunk({"tool_calls": [more]}, has_content=True)
        yield chunk({}, end=_finish_reason(reply))
        # OpenAI sends this only on request, but many compatible servers always do, and agents
        # that are written for those rely on it.
        yield StreamEvent(head | {"choices": [], "usage": _usage(usage)})
        yield StreamEvent("[DONE]")


def _head(request: ModelRequest, kind: str, number: int) -> Record:
    created = int(time.time())
    return {"id": f"chatcmpl-{number}", "object": kind, "created": created, "model": request.model}


def _call(call: Call, arguments: str) -> Record:
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


def _finish_reason(reply: Reply) -> str:
    return "tool_calls" if reply.calls else "stop"


def _usage(usage: Usage) -> Record:
    return {
        "prompt_tokens": usage.input,
        "completion_tokens": usage.output,
        "total_tokens": usage.input + usage.output,
        "prompt_tokens_details": {"cached_tokens": usage.cached},
    }
