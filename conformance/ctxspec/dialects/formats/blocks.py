"""What Anthropic, Gemini and Bedrock share: a message is a list of blocks, even a tool result."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from ctxspec.dialects.dialect import (
    READ_ERRORS,
    Pairing,
    UnreadableMessage,
    WritableDialect,
    record_unreadable,
)
from ctxspec.dialects.message import (
    PAIRS,
    SHAPE,
    ParsedMessages,
    Thought,
    ToolCall,
    new_call,
    new_message,
)
from ctxspec.dialects.provider_fields import MessageFields, ProviderFields
from ctxspec.support.values import Json, Record, show

_USUAL_CACHE_POINTS, MAX_CACHE_POINTS = 2, 4


def field_of(value: Json, name: str) -> Json:
    """For the parts of a request that no reader has checked, which may have any shape."""
    return value.get(name) if isinstance(value, dict) else None


def list_in(value: Json, name: str) -> list[Json]:
    found = field_of(value, name)
    return found if isinstance(found, list) else []


class BlockReader(ABC):
    """Splits a provider's message into one `Message` for each tool result, and one for the rest."""

    roles: ClassVar[dict[str | None, str]]
    """The chat format's role for each of the provider's roles."""
    assistant_role: ClassVar[str] = "assistant"

    def __init__(self, request: Record | None) -> None:
        self.request = request
        self.parsed = ParsedMessages()
        # The other fields describe the message that is being read.
        self.role = ""
        self.raw_index = 0
        self.texts: tuple[str, ...] = ()
        self.calls: tuple[ToolCall, ...] = ()
        self.thoughts: tuple[Thought, ...] = ()
        self.others: tuple[str, ...] = ()
        self._has_results = False

    def read(self, raw_messages: list[Json]) -> ParsedMessages:
        parsed, roles, plain_roles = self.parsed, self.roles, ("user", self.assistant_role)
        messages, raw_indexes, only_text = parsed.messages, parsed.raw_indexes, self.only_text
        for raw_index, raw in enumerate(raw_messages):
            # Most messages are only a role and one text, and logs have millions of them.
            if type(raw) is dict and len(raw) == 2 and (text := only_text(raw)):
                role = raw.get("role")
                if type(text) is str and role in plain_roles and not text.isspace():
                    messages.append(new_message((roles[role], (text,), text, (), None, (), (), ())))
                    raw_indexes.append(raw_index)
                    continue
            self.raw_index = raw_index
            self.texts = self.calls = self.thoughts = self.others = ()
            self._has_results = False
            try:
                self.role = self.roles.get(raw.get("role")) or self._reject_role(raw)
                self.read_blocks(raw)
                if self._has_results and not (self.texts or self.calls):
                    continue
                text = "\n".join(self.texts)
                if text.isspace() or not (text or self.calls):
                    self._add_blank_fault(text, is_last=raw_index == len(raw_messages) - 1)
                message = new_message(
                    (self.role, self.texts, text, self.calls, None, self.thoughts, self.others, ())
                )
            except READ_ERRORS as error:
                message = record_unreadable(parsed, raw, error)
            messages.append(message)
            raw_indexes.append(raw_index)
        if not parsed.can_check_pairs:
            parsed.noted.clear()  # Checks rely on the shape of the messages around a noted block.
        self.check_whole_list()
        return parsed

    @staticmethod
    @abstractmethod
    def only_text(raw: Record) -> Json:
        """The message's text, if it has no other content."""

    @abstractmethod
    def read_blocks(self, raw: Record) -> None:
        """Pass each block of one message to the matching `add_` method."""

    def check_whole_list(self) -> None:  # noqa: B027
        """Add the faults that can be found only after all messages are read."""

    def note(self, kind: str, block: Record) -> None:
        self.parsed.noted.setdefault(kind, []).append((self.raw_index, block))

    def add_call(self, call_id: str, name: str, arguments: str) -> None:
        if self.role != "assistant":
            problem = f"the call {call_id} is in a {self.role} message, not an assistant message"
            self.parsed.add_fault(SHAPE, problem)
        self.calls += (new_call((call_id, name, arguments)),)

    def add_thought(self, signature: str, text: str, tag: str) -> None:
        if not signature:
            self.parsed.add_fault("unsigned-thought", "a reasoning block has no signature")
        self.thoughts += (Thought(signature, text, tag, calls_before=len(self.calls)),)

    def add_result(self, call_id: str, texts: tuple[str, ...], others: tuple[str, ...]) -> None:
        parsed = self.parsed
        if self.role != "user":
            parsed.add_fault(PAIRS, f"the result of {call_id} is not in a user message")
        elif self.texts:
            problem = f"text comes before the result of {call_id} in the same message"
            parsed.add_fault("text-before-result", problem)
        if (
            self.role == "user"
            and not self._has_results
            and parsed.messages
            and parsed.messages[-1].role == "tool"
        ):
            problem = (
                f"the result of {call_id} is in a later message than the results before it, "
                "but they belong in one message"
            )
            parsed.add_fault("split-results", problem)
        self._has_results = True
        result = new_message(("tool", texts, "\n".join(texts), (), call_id, (), others, ()))
        parsed.messages.append(result)
        parsed.raw_indexes.append(self.raw_index)

    def add_text(self, text: str) -> None:
        if text == "":
            self.parsed.add_fault("empty-text-block", "the message has an empty text block")
        self.texts += (text,)

    def _add_blank_fault(self, text: str, is_last: bool) -> None:
        problem = f"an empty {self.role} message"
        if self.calls or self.thoughts or self.others:
            if text:
                self.parsed.add_fault("blank-text", "the message's only text is white space")
        elif text:
            self.parsed.add_fault("blank-text", problem)
        elif self.role == "user":
            self.parsed.add_fault("empty-user-message", problem)
        elif self.role == "assistant" and not is_last:
            self.parsed.add_fault("empty-earlier-reply", problem)

    def _reject_role(self, raw: Record) -> str:
        allowed = " or ".join(role for role in self.roles if role)
        raise UnreadableMessage(f"the role is {show(raw['role'], 40)}, but must be {allowed}")


class BlockDialect(WritableDialect):
    pairing = Pairing.AFTER_ASSISTANT_MESSAGES
    has_instructions_in_list = False
    has_text_arguments = False
    reader: ClassVar[type[BlockReader]]
    blocks_key: ClassVar[str] = "content"
    joined_roles: ClassVar[tuple[str, ...]] = ("tool", "assistant")
    """Consecutive messages with one of these roles are written as one message."""

    def read(self, raw_messages: list[Json], request: Record | None = None) -> ParsedMessages:
        return self.reader(request).read(raw_messages)

    def write(self, history: list[Record], provider_fields: ProviderFields) -> list[Record]:
        written: list[Record] = []
        tool_names: dict[str, str] = {}  # by call id
        previous_role, cache_points = None, 0
        users_left = sum(message["role"] == "user" for message in history)
        for message in history:
            role, fields = message["role"], MessageFields(message, provider_fields)
            for call in message.get("tool_calls") or ():
                tool_names[call["id"]] = call["function"]["name"]
            if role == "tool":
                tool_name = tool_names.get(message["tool_call_id"], "tool")
                blocks = [self.write_result(message, tool_name, fields)]
            else:
                blocks = list(self.write_blocks(message, fields))
            users_left -= role == "user"
            if provider_fields.cache_last:
                is_marked = users_left < MAX_CACHE_POINTS
            else:
                is_marked = fields.has_extras and cache_points < _USUAL_CACHE_POINTS
            if role == "user" and is_marked:
                cache_points += 1
                self.mark_for_cache(blocks)
            if role == previous_role and role in self.joined_roles:
                written[-1][self.blocks_key] += blocks
            else:
                provider_role = self.reader.assistant_role if role == "assistant" else "user"
                written.append({"role": provider_role, self.blocks_key: blocks})
            previous_role = role
        return written

    @abstractmethod
    def write_blocks(self, message: Record, fields: MessageFields) -> Iterator[Record]: ...

    @abstractmethod
    def write_result(self, message: Record, tool_name: str, fields: MessageFields) -> Record: ...

    @abstractmethod
    def mark_for_cache(self, blocks: list[Record]) -> None: ...
