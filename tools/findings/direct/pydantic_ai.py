"""Pydantic AI's `UsageLimits`, in whole runs of an agent."""

from contextlib import suppress

from pydantic_ai import (
    Agent,
    ModelMessage,
    ModelResponse,
    RequestUsage,
    ToolCallPart,
    UsageLimitExceeded,
    UsageLimits,
)
from pydantic_ai.models.function import AgentInfo, FunctionModel


def requests_made(limits: UsageLimits) -> int:
    """By a model that calls a tool forever, with 10 output tokens in each reply."""
    replies = []

    def reply(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        replies.append(ModelResponse([ToolCallPart("wait")], usage=RequestUsage(output_tokens=10)))
        return replies[-1]

    def wait() -> str:
        return "Not yet."

    with suppress(UsageLimitExceeded):
        Agent(FunctionModel(reply), tools=[wait]).run_sync("Go.", usage_limits=limits)
    return len(replies)


def sends_a_request_with_a_limit_of_0_tokens() -> None:
    assert requests_made(UsageLimits(output_tokens_limit=0)) == 1
    assert requests_made(UsageLimits(request_limit=0)) == 0


def sends_a_request_when_all_tokens_are_spent() -> None:
    assert requests_made(UsageLimits(output_tokens_limit=9)) == 1
    assert requests_made(UsageLimits(output_tokens_limit=10)) == 2


def stops_at_50_requests_by_default() -> None:
    assert requests_made(UsageLimits()) == 50
