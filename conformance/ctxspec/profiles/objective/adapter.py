"""The base class of `objective` adapters."""

from abc import abstractmethod
from typing import Any

from ctxspec.host.adapter import Adapter, Answer


class Objective(Adapter):
    """Stores the user's objective as a pin, which is `{"id", "text", "digest"}`."""

    @abstractmethod
    def say(self, role: str, text: str, durable: bool | None) -> Answer[None]:
        """Add a message. `durable` says whether the message states a lasting goal.

        If `durable` is None, the implementation decides.
        """

    @abstractmethod
    def pin(self) -> Answer[dict[str, Any] | None]:
        """Return the current pin, or None if there is none."""

    @abstractmethod
    def digest(self, pin_id: str, text: str) -> Answer[str]:
        """Return the digest that a pin with this id and text has."""

    @abstractmethod
    def reset(self) -> Answer[None]:
        """Reset the context."""

    @abstractmethod
    def work(self) -> Answer[list[str]]:
        """Return the texts that the model would get in a turn, or refuse if work is stopped."""

    @abstractmethod
    def reconcile(self, carried: dict[str, Any] | None) -> Answer[str]:
        """Compare a pin from a handoff with the current pin, and return the outcome."""

    @abstractmethod
    def decide(self) -> Answer[None]:
        """The host decides to continue with the current pin."""

    @abstractmethod
    def replace(self, text: str) -> Answer[None]:
        """The user replaces the objective with `text`."""

    @abstractmethod
    def finish(self) -> Answer[None]:
        """The user declares the objective finished."""
