"""The base class of `window` adapters."""

from abc import abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar

from ctxspec.host.adapter import Adapter, Answer
from ctxspec.profiles.shared.word_count import count_words


class Window(Adapter):
    """Fits a conversation into a budget. The messages are in a provider's own format."""

    dialect: ClassVar[str] = "openai-chat"
    """One of `openai-chat`, `openai-responses`, `anthropic`, `gemini`, `bedrock-converse`."""

    model: ClassVar[str | None] = None
    """The name of the model that gets the window. It selects the providers' rules."""

    drop_block: ClassVar[bool] = False
    """Whether the caller asks the provider to drop thinking blocks that a trim made invalid."""

    budget_is: ClassVar[str] = "ceiling"
    """With `"target"`, the window may exceed the budget.

    The limit is then budget + cost(instructions + the most expensive turn).
    """

    reserve: ClassVar[float] = 0
    """The part of the budget that the implementation sets aside, for example for a summary."""

    result_cap: ClassVar[float | None] = None
    """Tool results that cost more than this may always be shortened."""

    never_sees: ClassVar[Collection[str]] = ()
    """Features to leave out of the generated histories.

    Any of `system`, `second-system`, `content-parts`, `parallel-calls`, `tools`, `empty-results`
    and `repeated-ids`.
    """

    counts_tokens: ClassVar[bool] = False
    """Whether `measure` and the budget are meant as a model's tokens, exact or estimated."""

    sees_images: ClassVar[bool] = False
    """Whether user messages may have images in `openai-chat`. Other dialects always have them."""

    @abstractmethod
    def fit(self, messages: list[dict[str, Any]], budget: int) -> Answer[list[dict[str, Any]]]:
        """Return the window: the messages to send to the model."""

    def measure(self, messages: list[dict[str, Any]]) -> Any:
        """Return the cost of the messages as a number, in the unit of the budget."""
        if self.sees_images and self.dialect == "openai-chat":
            messages = [*map(_without_images, messages)]
        return count_words(messages, self.dialect)


def _without_images(message: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(parts := message.get("content"), list):
        return message
    return message | {"content": [part for part in parts if part["type"] == "text"]}
