"""What Anthropic, Gemini and Bedrock share: a message is a list of blocks, results included."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from ctxspec.dialects.adornment import Adornment, Features
from ctxspec.dialects.dialect import MISREAD, Dialect, Pairing, Unreadable, note_unreadable
from ctxspec.dialects.message import (
    RESULTS_FIRST,
    TOOL_PAIRS,
    WELL_FORMED,
    Call,
    Message,
    Reading,
    Thought,
    make,
)
from ctxspec.values import Json, Record, show

MAX_CACHE_POINTS = 2  # providers allow four, and a trimmer may add its own


class BlockReader(ABC):
    """A provider's message becomes one for each result, and one for all the rest."""

    roles: ClassVar[dict[str | None, str]]
    split_results_break: ClassVar[str] = TOOL_PAIRS
    wants_results_first: ClassVar[bool] = True

    def __init__(self, request: Record | None) -> None:
        self.request = request
        self.reading = Reading()
        self.role = ""
        self.index = 0
        self.texts: tuple[str, ...] = ()
        self.calls: tuple[Call, ...] = ()
        self.thoughts: tuple[Thought, ...] = ()
        self.others: tuple[str, ...] = ()
        self._has_results = False

    def read(self, raws: list[Json]) -> Reading:
        reading = self.reading
        for self.index, raw in enumerate(raws):
            self.texts = self.calls = self.thoughts = self.others = ()
            self._has_results = False
            try:
                role = self.role = self.roles.get(raw.get("role")) or self._wrong_role(raw)
                self.read_blocks(raw)
                texts, calls, thoughts, others = self.texts, self.calls, self.thoughts, self.others
                if self._has_results and not (texts or calls):
                    continue
                message = make(
                    Message, (role, texts, "\n".join(texts), calls, None, thoughts, others, ())
                )
            except MISREAD as error:
                message = note_unreadable(reading, raw, error)
            reading.messages.append(message)
            reading.sources.append(self.index)
        self.finish()
        return reading

    @abstractmethod
    def read_blocks(self, raw: Record) -> None: ...

    @abstractmethod
    def finish(self) -> None:
        """Add the faults that only the whole list shows."""

    def add_call(self, call_id: str, name: str, arguments: str) -> None:
        if self.role != "assistant":
            self.reading.fault(WELL_FORMED, f"the call {call_id} is in a {self.role} message")
        self.calls += (make(Call, (call_id, name, arguments)),)

    def add_thought(self, signature: str, text: str, tag: str) -> None:
        self.thoughts += (Thought(signature, text, tag, len(self.calls)),)

    def add_result(self, call_id: str, texts: tuple[str, ...], others: tuple[str, ...]) -> None:
        reading = self.reading
        if self.role != "user":
            reading.fault(TOOL_PAIRS, f"the result of {call_id} is not in a user message")
        elif self.texts and self.wants_results_first:
            reading.fault(RESULTS_FIRST, f"text comes before the result of {call_id}")
        elif not self._has_results and reading.messages and reading.messages[-1].role == "tool":
            problem = f"the result of {call_id} is in a later message than those of its turn"
            reading.fault(self.split_results_break, problem)
        self._has_results = True
        reading.messages.append(
            make(Message, ("tool", texts, "\n".join(texts), (), call_id, (), others, ()))
        )
        reading.sources.append(self.index)

    def add_text(self, text: str) -> None:
        if text == "":
            self.reading.fault(WELL_FORMED, "an empty text block")
        self.texts += (text,)

    def _wrong_role(self, raw: Record) -> str:
        known = " or ".join(dict.fromkeys(it for it in self.roles if it))
        raise Unreadable(f"the role is {show(raw['role'], 40)}, and has to be {known}")


class BlockDialect(Dialect):
    pairing = Pairing.AFTER_THE_RUN
    lists_instructions = False
    has_text_arguments = False
    reader: ClassVar[type[BlockReader]]
    blocks_key: ClassVar[str] = "content"
    assistant: ClassVar[str] = "assistant"
    joins_assistants: ClassVar[bool] = True

    def read(self, raws: list[Json], request: Record | None = None) -> Reading:
        return self.reader(request).read(raws)

    def write(self, history: list[Record], adornment: Adornment) -> list[Record]:
        written: list[Record] = []
        names: dict[str, str] = {}
        before, cache_points = None, 0
        for message in history:
            role, features = message["role"], Features(message, adornment)
            names |= {it["id"]: it["function"]["name"] for it in message.get("tool_calls") or ()}
            if role == "tool":
                blocks = [
                    self.result(message, names.get(message["tool_call_id"], "tool"), features)
                ]
            else:
                blocks = list(self.blocks(message, features))
            if role == "user" and features.has_extras and cache_points < MAX_CACHE_POINTS:
                cache_points += 1
                self.mark_for_cache(blocks)
            if role == before and (
                role == "tool" or (role == "assistant" and self.joins_assistants)
            ):
                written[-1][self.blocks_key] += blocks
            else:
                speaker = self.assistant if role == "assistant" else "user"
                written.append({"role": speaker, self.blocks_key: blocks})
            before = role
        return written

    @abstractmethod
    def blocks(self, message: Record, features: Features) -> Iterator[Record]: ...

    @abstractmethod
    def result(self, message: Record, name: str, features: Features) -> Record: ...

    @abstractmethod
    def mark_for_cache(self, blocks: list[Record]) -> None: ...
