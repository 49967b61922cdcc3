"""Validates the generated histories with the providers' own SDKs."""

from collections.abc import Iterator
from contextlib import suppress

import pytest

import ctxspec
from support import running

pytestmark = pytest.mark.libraries


def histories(dialect):
    seen = []

    class Recording(ctxspec.Window):
        def fit(self, messages, budget):
            if messages not in seen[-1:]:
                seen.append(messages)
            raise ctxspec.Refused

    Recording.dialect = dialect
    with running(Recording, cases=60) as run:
        run.run_all()
    return seen


def with_lists(value):
    """The SDKs type lists as iterables, and pydantic validates those only when they are read."""
    if isinstance(value, dict):
        return {key: with_lists(item) for key, item in value.items()}
    return [*map(with_lists, value)] if isinstance(value, list | Iterator) else value


def validator_for_types(*choices):
    """Require that one of the types returns each message unchanged, so every field is known."""
    from pydantic import TypeAdapter, ValidationError

    adapters = [*map(TypeAdapter, choices)]

    def validate(messages):
        for message in messages:
            validated = []
            for adapter in adapters:
                with suppress(ValidationError):
                    validated.append(with_lists(adapter.validate_python(message)))
            assert message in validated

    return validate


def validator(dialect):
    if dialect == "openai-chat":
        from openai.types.chat import ChatCompletionMessageParam

        return validator_for_types(*ChatCompletionMessageParam.__args__)
    if dialect == "openai-responses":
        from openai.types.responses import ResponseInputItemParam

        return validator_for_types(*ResponseInputItemParam.__args__[:16])
    if dialect == "anthropic":
        from anthropic.types import MessageParam

        return validator_for_types(*MessageParam.__args__)
    if dialect == "gemini":
        from google.genai.types import Content

        def validate(messages):
            options = {"mode": "json", "by_alias": True, "exclude_unset": True}
            for message in messages:
                assert Content.model_validate(message).model_dump(**options) == message

        return validate
    from botocore.session import get_session
    from botocore.validate import validate_parameters

    shape = get_session().get_service_model("bedrock-runtime").shape_for("Messages")
    return lambda messages: validate_parameters(messages, shape)


EXPECTED_FIELDS = {
    "openai-chat": ["tool_calls"],
    "openai-responses": ["encrypted_content", "summary_text", "input_image", "phase"],
    "anthropic": ["signature", "redacted_thinking", "media_type", "cache_control", "caller"],
    "gemini": ["thoughtSignature", "thought", "inlineData", "partMetadata"],
    "bedrock-converse": ["signature", "redactedContent", "image", "cachePoint"],
}


@pytest.mark.parametrize("dialect", ctxspec.registry("dialects").codes)
def test_histories_are_of_the_providers_types(dialect):
    validate, seen = validator(dialect), histories(dialect)
    for messages in seen:
        validate(messages)
    assert [field for field in EXPECTED_FIELDS[dialect] if f"'{field}'" not in str(seen)] == []
    with pytest.raises(Exception, match=r"madeUp"):
        validate([seen[0][-1] | {"madeUp": 1}])
