"""The measure that adapters have by default."""

from typing import Any


def count_words(messages: list[dict[str, Any]], dialect: str = "openai-chat") -> int:
    """The default measure: whitespace-separated words in all text, reasoning and arguments."""
    if dialect != "openai-chat":
        from ctxspec.dialects import DIALECTS

        return sum(message.words for message in DIALECTS[dialect].read(messages).messages)
    words = 0
    for message in messages:
        content = message.get("content")
        if isinstance(content, str):
            words += len(content.split())
        elif content:
            words += sum(len(part["text"].split()) for part in content)
        for call in message.get("tool_calls") or ():
            words += len(call["function"]["arguments"].split())
    return words
