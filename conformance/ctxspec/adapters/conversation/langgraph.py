"""LangChain's `SummarizationMiddleware` with its defaults, on langgraph's SQLite checkpointer."""

import sqlite3
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import ctxspec
from ctxspec.adapters import _needs_extra
from ctxspec.adapters.faults import failing_writes
from ctxspec.support.values import Record

with _needs_extra("langgraph"):
    from langchain.agents import create_agent
    from langchain.agents.middleware import SummarizationMiddleware
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import (
        AIMessage,
        BaseMessage,
        convert_to_messages,
        convert_to_openai_messages,
    )
    from langchain_core.messages.utils import count_tokens_approximately
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langchain_core.runnables import RunnableConfig
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langsmith import tracing_context

_THREAD: RunnableConfig = {"configurable": {"thread_id": "main"}}


class ScriptedModel(BaseChatModel):
    answer: Callable[[list[Record]], BaseMessage]

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *unused: Any, **options: Any) -> ChatResult:
        reply = self.answer(convert_to_openai_messages(messages))
        return ChatResult(generations=[ChatGeneration(message=reply)])


class Summarising(ctxspec.Conversation):
    name = "langchain"
    version = version("langchain")
    budget_is = "trigger"
    summariser_budget = None
    instruction_files = ()

    _player: ctxspec.Player

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._path = directory / "checkpoints.db"
        self._saver = SqliteSaver(sqlite3.connect(self._path, check_same_thread=False))
        self._saver.setup()

    def open(self, instructions: str, budget: int) -> None:
        def lookup(key: str) -> str:
            """Look something up."""
            return self._player.result(key)

        model = ScriptedModel(
            answer=lambda request: convert_to_messages([self._player.reply(request)])[0]
        )
        summariser = ScriptedModel(
            answer=lambda request: AIMessage(self._player.summarise(request))
        )
        self._agent = create_agent(
            model,
            [lookup],
            system_prompt=instructions,
            middleware=[SummarizationMiddleware(summariser, trigger=("tokens", budget))],
            checkpointer=self._saver,
        )

    def turn(self, user: str, *args: Any, **script: Any) -> Record:
        self._player = ctxspec.Player(*args, **script)
        with failing_writes(self._path, script["fail_write"]), tracing_context(enabled=False):
            return self._player.run(
                lambda: self._agent.invoke(
                    {"messages": [{"role": "user", "content": user}]}, _THREAD
                ),
                append=lambda text: self._agent.update_state(
                    _THREAD, {"messages": [("user", text)]}
                ),
            )

    def measure(self, messages: list[Record]) -> int:
        return count_tokens_approximately(convert_to_messages(messages))

    def close(self) -> None:
        self._saver.conn.close()
