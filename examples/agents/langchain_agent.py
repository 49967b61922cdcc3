"""A small agent on LangChain, with its summarisation middleware and a SQLite checkpointer.

Usage: langchain_agent.py SESSION < message
"""

import os
import sys
from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver


def read_file(path: str) -> str:
    """Read a file of the project."""
    return Path(path).read_text(encoding="utf-8")


model = ChatOpenAI(
    model=os.environ["MODEL"], profile={"max_input_tokens": int(os.environ["WINDOW"])}
)
with SqliteSaver.from_conn_string(str(Path.home() / "sessions.db")) as checkpointer:
    agent = create_agent(
        model,
        tools=[read_file],
        system_prompt=Path("AGENTS.md").read_text(encoding="utf-8"),
        middleware=[
            SummarizationMiddleware(model, trigger=("fraction", 0.8), keep=("fraction", 0.2))
        ],
        checkpointer=checkpointer,
    )
    state = agent.invoke(
        {"messages": [{"role": "user", "content": sys.stdin.read()}]},
        {"configurable": {"thread_id": sys.argv[1]}},
    )
print(state["messages"][-1].text)
