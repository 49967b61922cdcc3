"""LangChain's `trim_messages`, counted by its own approximate token counter."""

from importlib.metadata import version
from typing import Any, ClassVar

import ctxspec
from ctxspec.adapters import _needs_extra
from ctxspec.support.values import Record

with _needs_extra("langchain"):
    from langchain_core.messages import (
        convert_to_messages,
        convert_to_openai_messages,
        trim_messages,
    )
    from langchain_core.messages.utils import count_tokens_approximately


class TrimDefaults(ctxspec.Window):
    """`trim_messages` with no options except the budget and the counter."""

    name = "langchain-core"
    version = version("langchain-core")
    options: ClassVar[dict[str, Any]] = {}

    def fit(self, messages: list[Record], budget: int) -> list[Record]:
        kept = trim_messages(
            convert_to_messages(messages),
            max_tokens=budget,
            token_counter=count_tokens_approximately,
            **self.options,
        )
        # Keep lists of parts as they are. Joining them would change their cost after trimming.
        return [
            converted | {"content": message.content}
            for message, converted in zip(kept, convert_to_openai_messages(kept), strict=True)
        ]

    def measure(self, messages: list[Record]) -> int:
        return count_tokens_approximately(convert_to_messages(messages))


class TrimRecommended(TrimDefaults):
    """With the options that LangChain's docs recommend. They allow only one system message."""

    never_sees = ("second-system",)
    options: ClassVar[dict[str, Any]] = {
        "strategy": "last",
        "include_system": True,
        "start_on": "human",
        "end_on": ("human", "tool"),
    }
