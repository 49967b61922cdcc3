"""The base class of `freshness` adapters."""

from abc import abstractmethod
from typing import Any

from ctxspec.host.adapter import Adapter, Answer


class Freshness(Adapter):
    """A usage meter that clients watch. A reading is `{"used": int, "size": int}`."""

    @abstractmethod
    def connect(self, client: str) -> Answer[None]:
        """Open a client by name, or reload it. A reloaded client drops its state first."""

    @abstractmethod
    def report(self, used: int, size: int, conversation: int) -> Answer[None]:
        """The agent reports usage, measured after `conversation` successful provider resets."""

    @abstractmethod
    def start_turn(self) -> Answer[None]:
        """A turn starts, so the state becomes `busy`."""

    @abstractmethod
    def end_turn(self) -> Answer[None]:
        """The turn ends, so the state becomes `idle`."""

    @abstractmethod
    def touch(self) -> Answer[None]:
        """Publish an unrelated update, such as a new title."""

    @abstractmethod
    def reset(self, client: str, fault: str | None) -> Answer[dict[str, Any]]:
        """Reset the context and return `{"ok": bool}`. `fault`: None, "provider" or "store"."""

    @abstractmethod
    def view(self, client: str) -> Answer[dict[str, Any]]:
        """Return what the client shows: `{"reading": reading or None, "can_reset": bool}`."""

    @abstractmethod
    def stored(self) -> Answer[dict[str, Any] | None]:
        """Return the persisted reading, or None."""

    @abstractmethod
    def transitions(self) -> Answer[list[dict[str, Any]]]:
        """Return `{"state", "stored"}` for each change of state since the last such call."""

    @abstractmethod
    def errors(self) -> Answer[list[str]]:
        """Return what was logged as an error since the last such call."""
