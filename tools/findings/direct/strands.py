"""Strands Agents' `SummarizingConversationManager` and `FileSessionManager`."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any

from strands import Agent
from strands.agent.conversation_manager import SummarizingConversationManager
from strands.models import Model
from strands.session import FileSessionManager
from strands.types.exceptions import ContextWindowOverflowException, EventLoopException

LIMIT = 8000  # characters


class Provider(Model):
    """It gives one answer, keeps the requests that it accepts, and rejects those over the limit."""

    def __init__(self, answer: str) -> None:
        self.answer = answer
        self.requests: list[list[str]] = []

    async def stream(self, messages: Any, *args: Any, **options: Any) -> AsyncIterator[Any]:
        blocks = (block for message in messages for block in message["content"])
        texts = [block["text"] if "text" in block else json.dumps(block) for block in blocks]
        if len("".join(texts)) > LIMIT:
            raise ContextWindowOverflowException("too long")
        self.requests.append(texts)
        yield {"messageStart": {"role": "assistant"}}
        yield {"contentBlockDelta": {"delta": {"text": self.answer}}}
        yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "end_turn"}}

    def get_config(self) -> Any:
        return {}

    def update_config(self, **config: Any) -> None:
        raise NotImplementedError

    def structured_output(self, *args: Any, **options: Any) -> Any:
        raise NotImplementedError


def talk(texts: list[str], summary: str) -> tuple[Provider, Provider]:
    model, summariser = Provider("Done."), Provider(summary)
    manager = SummarizingConversationManager()
    agent = Agent(model, aux_model=summariser, conversation_manager=manager, callback_handler=None)
    for text in texts:
        agent(text)
    return model, summariser


TURNS = [f"Turn {number}. ".ljust(1000, "x") for number in range(9)]


def sends_a_blank_message() -> None:
    model, _ = talk(TURNS, " \n")
    assert model.requests[-1][0] == " \n"


def takes_a_blank_summary() -> None:
    model, _ = talk(TURNS, " \n")
    assert TURNS[0] not in model.requests[-1]


def summarises_a_text_that_it_has_cut() -> None:
    first = f"{'x' * 3000} The middle. {'x' * 3000}"
    model, summariser = talk([first, *TURNS], "In short.")
    assert model.requests[-1][0] == "In short."
    assert "The middle." not in str([model.requests[-1], summariser.requests])


def cuts_the_current_message() -> None:
    current = f"{'x' * 1700} The middle. {'x' * 1700}"
    model, _ = talk([*(turn * 2 for turn in TURNS[:3]), current], "In short.")
    assert len(current) < LIMIT / 2
    assert model.requests[-1][-1].startswith("xxx")
    assert "The middle." not in str(model.requests[-1])


def fails_after_long_tool_arguments() -> None:
    messages: Any = []
    for call_id in "ab":
        use = {"toolUseId": call_id, "name": "write", "input": {"text": "x" * (LIMIT // 2)}}
        result = {"toolUseId": call_id, "status": "success", "content": [{"text": "Written."}]}
        messages += [
            {"role": "user", "content": [{"text": "Write it."}]},
            {"role": "assistant", "content": [{"toolUse": use}]},
            {"role": "user", "content": [{"toolResult": result}]},
            {"role": "assistant", "content": [{"text": "Done."}]},
        ]
    model, manager = Provider("Done."), SummarizingConversationManager()
    agent = Agent(model, messages, conversation_manager=manager, callback_handler=None)
    with suppress(ContextWindowOverflowException):
        agent("Thanks.")
        raise AssertionError("the turn did not fail")
    assert not model.requests


def undoes_a_cut_at_a_restart() -> None:
    def agent_in(folder: str) -> Agent:
        return Agent(
            Provider("Done."),
            conversation_manager=SummarizingConversationManager(),
            session_manager=FileSessionManager("main", folder),
            callback_handler=None,
        )

    with TemporaryDirectory() as folder:
        agent = agent_in(folder)
        for text in (f"{'x' * 3000} The middle. {'x' * 3000}", *TURNS[:3]):
            agent(text)
        assert "The middle." not in str(agent.messages)
        assert "The middle." in str(agent_in(folder).messages)


def keeps_a_reply_that_it_could_not_store() -> None:
    class FullDisk(FileSessionManager):
        def _write_file(self, path: str, data: dict[str, Any]) -> None:
            if "Not stored." in json.dumps(data):
                raise OSError("the disk is full")
            super()._write_file(path, data)

    with TemporaryDirectory() as folder:
        model = Provider("Not stored.")
        agent = Agent(model, session_manager=FullDisk("main", folder), callback_handler=None)
        with suppress(EventLoopException):
            agent("First.")
            raise AssertionError("the turn did not fail")
        model.answer = "Done."
        agent("Second.")
    assert model.requests[-1] == ["First.", "Not stored.", "Second."]
