"""The base class of `conversation` adapters."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from ctxspec.host.adapter import Adapter, Answer
from ctxspec.profiles.shared.word_count import count_words


class Conversation(Adapter):
    """Runs whole turns. Use a `ctxspec.Player` as the model, the tool and the summariser."""

    compacts: ClassVar[str] = "before-request"
    """When the implementation calls a summariser: "before-request", "after-turn" or "never"."""

    budget_is: ClassVar[str] = "ceiling"
    """Use "trigger" if the budget only says when to compact, and requests may exceed it."""

    summariser_budget: ClassVar[float | str | None] = "same"
    """The limit on the summariser's input: a cost, "same" for the budget, or None for no limit."""

    reserve: ClassVar[float] = 0
    """The cost that the implementation holds back or adds, for example for its own prompt.

    The kit uses larger budgets to allow for this cost.
    """

    instruction_files: ClassVar[Sequence[str]] = ("AGENTS.md",)
    """The files in the directory that the implementation adds to every request as instructions."""

    keeps_history: ClassVar[bool] = False
    """Whether the original messages are kept after a compaction. If so, implement `history`."""

    branches: ClassVar[bool] = False
    """Whether a conversation can have branches. If so, implement `branch` and `switch`."""

    searches_history: ClassVar[bool] = False
    """Whether the original messages can be searched. If so, implement `search_history`."""

    seals_messages: ClassVar[bool] = False
    """Whether a message can be kept from the model for good. If so, implement `seal_message`."""

    takes_broken_arguments: ClassVar[bool] = False
    """Whether the model's tool calls may have arguments that are not JSON."""

    reads_usage: ClassVar[bool] = False
    """Whether the implementation reads the provider's usage. Get it from `Player.usage`."""

    handles_overflow: ClassVar[bool] = False
    """Whether `Player.reply` may raise `Player.ProviderError`, for a request that is too long."""

    aborts_tools: ClassVar[bool] = False
    """Whether `Player.result` may raise `Player.Aborted`, as if the user had stopped the tool."""

    switches_models: ClassVar[bool] = False
    """Whether the budget can change in a conversation. If so, implement `switch_model`."""

    clears: ClassVar[bool] = False
    """Whether the user can clear the conversation. If so, implement `clear_conversation`."""

    offers_tools: ClassVar[bool] = False
    """Whether the host chooses the tools on offer. If so, implement `offer_tools`."""

    @abstractmethod
    def open(self, instructions: str, budget: int) -> Answer[None]:
        """Open the conversation. The kit calls this again after each restart."""

    @abstractmethod
    def turn(
        self,
        user: str,
        replies: list[dict[str, Any]],
        results: dict[str, str],
        summaries: list[dict[str, Any]],
        during: str | None,
        fail_write: str | None,
        provider: dict[str, Any] | None = None,
        abort: str | None = None,
    ) -> Answer[dict[str, Any]]:
        """Run one turn, and return the result of `Player.run`.

        `provider` and `abort` are passed only to an adapter whose settings ask for them.
        """

    def history(self) -> Answer[list[dict[str, Any]]]:
        """Return the original messages of the current branch."""
        raise NotImplementedError("an adapter that declares keeps_history needs this method")

    def branch(self, name: str) -> Answer[None]:
        """Start a new branch at the end of the current branch, and switch to the new one."""
        raise NotImplementedError("an adapter that declares branches needs this method")

    def switch(self, name: str) -> Answer[None]:
        """Switch to an existing branch. The first branch is called "main"."""
        raise NotImplementedError("an adapter that declares branches needs this method")

    def search_history(self, wording: str) -> Answer[list[str]]:
        """Return the whole texts of the messages that have this exact wording, best first."""
        raise NotImplementedError("an adapter that declares searches_history needs this method")

    def seal_message(self, text: str) -> Answer[None]:
        """Never send the message with this text again, nor anything that was made from it."""
        raise NotImplementedError("an adapter that declares seals_messages needs this method")

    def switch_model(self, budget: int) -> Answer[None]:
        """Go on with a model that has this budget, which may be smaller or larger."""
        raise NotImplementedError("an adapter that declares switches_models needs this method")

    def clear_conversation(self) -> Answer[None]:
        """Start the current branch afresh, with only the instructions and instruction files."""
        raise NotImplementedError("an adapter that declares clears needs this method")

    def offer_tools(self, names: list[str]) -> Answer[None]:
        """Offer the model exactly these tools from now on. Pass them to `Player.reply`."""
        raise NotImplementedError("an adapter that declares offers_tools needs this method")

    def measure(self, messages: list[dict[str, Any]]) -> Any:
        """Return the cost of the messages as a number, in the unit of the budget."""
        return count_words(messages)
