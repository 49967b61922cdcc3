"""OpenAI's Responses."""

import json
import time
from collections.abc import Iterator

from ctxspec.dialects import RESPONSES
from ctxspec.provider.apis.api import Api, BadRequest, StreamEvent, listed, pieces_of
from ctxspec.provider.apis.chat import openai_error, openai_overflow
from ctxspec.provider.exchange import ModelRequest, Prompt, Reply, Usage
from ctxspec.support.values import Json, Record


class ResponsesApi(Api):
    """Stores its responses, so a prompt includes all that the request only refers to."""

    dialect = RESPONSES
    path = "(.*/)?responses"
    count_path = "(.*/)?responses/input_tokens"
    overflow_message = (
        "Your input exceeds the context window of this model. Please adjust your input and try "
        "again."
    )

    def __init__(self) -> None:
        self._histories: dict[str, list[Json]] = {}
        self._items: dict[str, Record] = {}

    def prompt(self, body: Record) -> Prompt:
        if isinstance(body["input"], str):
            items = [{"role": "user", "content": body["input"]}]
        else:
            items = [self._referred_to(item) for item in listed(body, "input")]
        if previous := body.get("previous_response_id"):
            if previous not in self._histories:
                raise BadRequest(f"Previous response with id '{previous}' not found.")
            items = [*self._histories[previous], *items]
        return Prompt(listed(body, "tools", is_required=False), body.get("instructions"), items)

    def _referred_to(self, item: Json) -> Json:
        if not (isinstance(item, dict) and item.get("type") == "item_reference"):
            return item
        if item["id"] not in self._items:
            raise BadRequest(f"Item with id '{item['id']}' not found.")
        return self._items[item["id"]]

    def tool_names(self, prompt: Prompt) -> Iterator[str]:
        for tool in prompt.tools:
            if tool["type"] == "namespace":
                yield from (f"{tool['name']}.{inner['name']}" for inner in tool["tools"])
            else:
                yield str(tool.get("name", tool["type"]))

    def wants_json(self, body: Record) -> bool:
        wanted = (body.get("text") or {}).get("format") or {}
        return wanted.get("type") in ("json_object", "json_schema")

    def error(self, status: int, message: str) -> Record:
        return openai_error(status, message)

    def overflow(self, message: str) -> Record:
        return openai_overflow(message, "input")

    def count(self, tokens: int) -> Record:
        return {"object": "response.input_tokens", "input_tokens": tokens}

    def whole(self, request: ModelRequest, reply: Reply, usage: Usage, number: int) -> Record:
        output, response_id = [*_output(reply, number)], f"resp_{number}"
        if request.body.get("store") is not False:
            self._histories[response_id] = [*request.prompt.messages, *output]
            self._items |= {item["id"]: item for item in output}
        return {
            "id": response_id,
            "object": "response",
            "created_at": int(time.time()),
            "status": "completed",
            "model": request.model,
            "output": output,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {
                "input_tokens": usage.input,
                "input_tokens_details": {"cached_tokens": usage.cached, "cache_write_tokens": 0},
                "output_tokens": usage.output,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": usage.input + usage.output,
            },
        }

    def stream(
        self, request: ModelRequest, reply: Reply, usage: Usage, number: int
    ) -> Iterator[StreamEvent]:
        events = _events(self.whole(request, reply, usage, number))
        for position, (name, fields) in enumerate(events):
            data = {"type": f"response.{name}", "sequence_number": position, **fields}
            yield StreamEvent(data, f"response.{name}", has_content=name.endswith(".delta"))


def _output(reply: Reply, number: int) -> Iterator[Record]:
    if reply.text or not reply.calls:
        yield {
            "type": "message",
            "id": f"msg_{number}",
            "status": "completed",
            "role": "assistant",
            "content": [{"type": "output_text", "text": reply.text, "annotations": []}],
        }
    for index, call in enumerate(reply.calls):
        yield {
            "type": "function_call",
            "id": f"fc_{number}_{index}",
            "status": "completed",
            "call_id": call.id,
            "name": call.name,
            "arguments": json.dumps(call.arguments),
            **({"namespace": call.namespace} if call.namespace else {}),
        }


def _events(response: Record) -> Iterator[tuple[str, Record]]:
    begun: Record = response | {"status": "in_progress", "output": [], "usage": None}
    yield "created", {"response": begun}
    for index, item in enumerate(response["output"]):
        is_message = item["type"] == "message"
        nothing: Record = {"content": []} if is_message else {"arguments": ""}
        started = item | nothing | {"status": "in_progress"}
        yield "output_item.added", {"output_index": index, "item": started}
        place = {"item_id": item["id"], "output_index": index}
        yield from (_text_events if is_message else _argument_events)(item, place)
        yield "output_item.done", {"output_index": index, "item": item}
    yield "completed", {"response": response}


def _text_events(item: Record, place: Record) -> Iterator[tuple[str, Record]]:
    part, place = item["content"][0], place | {"content_index": 0}
    yield "content_part.added", place | {"part": part | {"text": ""}}
    for piece in pieces_of(part["text"]):
        yield "output_text.delta", place | {"delta": piece, "logprobs": []}
    yield "output_text.done", place | {"text": part["text"], "logprobs": []}
    yield "content_part.done", place | {"part": part}


def _argument_events(item: Record, place: Record) -> Iterator[tuple[str, Record]]:
    for piece in pieces_of(item["arguments"]):
        yield "function_call_arguments.delta", place | {"delta": piece}
    done = {"name": item["name"], "arguments": item["arguments"]}
    yield "function_call_arguments.done", place | done
