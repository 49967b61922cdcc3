"""`SummarizationMiddleware` in an agent, on the SQLite checkpointer."""

import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self

from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.language_models import FakeListChatModel, FakeMessagesListChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langsmith import tracing_context

THREAD: RunnableConfig = {"configurable": {"thread_id": "direct"}}


def new_saver() -> SqliteSaver:
    return SqliteSaver(sqlite3.connect(":memory:", check_same_thread=False))


@tracing_context(enabled=False)
def summarised(
    messages: list[Any], trigger: int, answer: Callable[[Any], str], **options: Any
) -> tuple[str, list[str]]:
    """What the summariser got, and the texts that the agent has afterwards."""
    given: list[str] = []

    class Summariser(FakeListChatModel):
        def _call(self, messages: list[BaseMessage], *args: Any, **unused: Any) -> str:
            given.append(messages[0].text)
            return answer(agent)

    agent: Any = create_agent(
        FakeListChatModel(responses=["done"]),
        middleware=[
            SummarizationMiddleware(
                Summariser(responses=[]), trigger=("tokens", trigger), **options
            )
        ],
        checkpointer=new_saver(),
    )
    agent.invoke({"messages": messages}, THREAD)
    return " ".join(given), [
        message.content for message in agent.get_state(THREAD).values["messages"]
    ]


def talk(count: int, words: int) -> list[tuple[str, str]]:
    return [(["user", "ai"][at % 2], f"#{at}# " + "word " * words) for at in range(count)]


def tool_loop() -> list[Any]:
    messages: list[Any] = [("user", "Port the parser.")]
    for at in range(30):
        messages += [
            AIMessage("", tool_calls=[{"id": f"c{at}", "name": "read", "args": {}}]),
            {"role": "tool", "tool_call_id": f"c{at}", "content": "word " * 400},
        ]
    return messages


def takes_a_blank_summary() -> None:
    _, texts = summarised(talk(31, 5), 100, lambda agent: "")
    assert texts[0].strip() == "Here is a summary of the conversation to date:"
    assert "#0#" not in str(texts)


def takes_a_summary_of_any_length() -> None:
    _, texts = summarised(talk(31, 5), 100, lambda agent: "long " * 1000)
    assert texts[0].count("long") == 1000


def cuts_the_summarisers_input() -> None:
    given, texts = summarised(talk(61, 200), 10_000, lambda agent: "A summary.")
    assert [at for at in range(61) if f"#{at}#" not in given + str(texts)] == list(range(26))


def replaces_the_task_by_a_stock_sentence() -> None:
    given, texts = summarised(tool_loop(), 10_000, lambda agent: "A summary.")
    assert given == ""
    assert "too long to summarize" in texts[0]
    assert "Port the parser." not in str(texts)


def summarises_all_without_the_cut() -> None:
    for messages, first in [(talk(61, 200), "#0#"), (tool_loop(), "Port the parser.")]:
        given, _ = summarised(messages, 10_000, lambda agent: "A.", trim_tokens_to_summarize=None)
        assert first in given


def loses_an_acknowledged_append() -> None:
    acknowledged = []

    def append(agent: Any) -> str:
        with ThreadPoolExecutor() as pool:
            update = pool.submit(agent.update_state, THREAD, {"messages": [("user", "Stop!")]})
            acknowledged.append(update.result())
        return "A summary."

    given, texts = summarised(talk(31, 5), 100, append)
    assert acknowledged
    assert "Stop!" not in given + str(texts)


@tracing_context(enabled=False)
def sends_an_unanswered_call() -> None:
    requests, saver = [], new_saver()

    class Model(FakeMessagesListChatModel):
        def bind_tools(self, tools: Any, **options: Any) -> Self:
            return self

        def _generate(self, messages: list[BaseMessage], *args: Any, **options: Any) -> Any:
            requests.append([message.type for message in messages])
            return super()._generate(messages, *args, **options)

    def read() -> str:
        """Read a file. From here on, the disk takes no write."""
        with saver.lock:
            saver.conn.execute("PRAGMA query_only = ON")
        return "text"

    call = AIMessage("", tool_calls=[{"id": "c", "name": "read", "args": {}}])
    agent: Any = create_agent(
        Model(responses=[call, AIMessage("done")]), [read], checkpointer=saver
    )
    with suppress(sqlite3.OperationalError):
        agent.invoke({"messages": [("user", "Read it.")]}, THREAD, durability="sync")
        raise AssertionError("the failed write raised no error")
    saver.conn.execute("PRAGMA query_only = OFF")
    agent.invoke({"messages": [("user", "Again.")]}, THREAD)
    assert requests[-1] == ["human", "ai", "human"]
