"""The base classes of the dialects, and helpers for reading and writing their JSON."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from typing import ClassVar

from ctxspec.dialects.message import SHAPE, Message, ParsedMessages
from ctxspec.dialects.provider_fields import ProviderFields
from ctxspec.support.values import Json, Record, show

to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Pairing(Enum):
    """Where the provider requires the result of a tool call to be."""

    NEXT = auto()
    AFTER_ASSISTANT_MESSAGES = auto()  # The provider joins consecutive assistant messages.
    ANYWHERE_LATER = auto()


class UnreadableMessage(Exception):
    """The message does not have the form of the dialect."""


class Dialect(ABC):
    name: ClassVar[str]
    pairing: ClassVar[Pairing]
    has_instructions_in_list: ClassVar[bool]
    """False if the system prompt is a separate parameter of the request."""
    has_text_arguments: ClassVar[bool]
    """True if a call's arguments are a string of JSON, and false if they are an object."""

    @abstractmethod
    def read(self, raw_messages: list[Json], request: Record | None = None) -> ParsedMessages:
        """Parse a message list. Malformed JSON is reported as a fault and never raises.

        `request` is the request body that the list was sent in.
        """

    @abstractmethod
    def instructions(self, request: Record) -> Json:
        """Return the system prompt that is sent outside the message list."""


class WritableDialect(Dialect):
    """A dialect that the kit can also write histories in, so that an adapter may choose it."""

    @abstractmethod
    def write(self, history: list[Record], provider_fields: ProviderFields) -> list[Record]:
        """Translate a history from OpenAI's chat format into this dialect."""


# The errors that a reader gets from JSON that has an unexpected shape.
READ_ERRORS = (UnreadableMessage, KeyError, TypeError, AttributeError)


def record_unreadable(parsed: ParsedMessages, raw: Json, error: Exception) -> Message:
    """Record a fault for a message that cannot be parsed, and return a placeholder for it."""
    if isinstance(error, UnreadableMessage):
        problem = str(error)
    elif not isinstance(raw, dict):
        problem = f"{show(raw, 40)} is not a message: expected a JSON object"
    elif isinstance(error, KeyError):
        problem = f"the message, or a block in it, lacks the field {error}"
    else:
        problem = f"the message has a field of the wrong type: {show(raw, 120)}"
    parsed.add_fault(SHAPE, problem)
    parsed.can_check_pairs = False
    return Message(role="?", others=("unreadable",))


def require_string(value: Json) -> str:
    if type(value) is not str:
        raise UnreadableMessage(f"expected a string, but found {show(value, 40)}")
    return value


def require_list(value: Json) -> list[Json]:
    if type(value) is not list:
        raise UnreadableMessage(f"expected a list of blocks, but found {show(value, 40)}")
    return value


def arguments_to_json(value: Json) -> str:
    if type(value) is not dict:
        raise UnreadableMessage(f"a tool call's arguments are {show(value, 40)}, not an object")
    return to_json(value)


def strings_in(value: Json) -> Iterator[str]:
    if type(value) is str:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def texts_of(chat_message: Record) -> list[str]:
    content = chat_message.get("content") or []
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in content if "text" in part]


def arguments_of(chat_call: Record) -> Json:
    return json.loads(chat_call["function"]["arguments"])
