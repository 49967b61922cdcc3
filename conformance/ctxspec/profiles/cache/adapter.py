"""The base class of `cache` adapters."""

from abc import abstractmethod
from typing import Any, ClassVar

from ctxspec.host.adapter import Adapter, Answer


class Cache(Adapter):
    """Derives the cache key, and tracks whether it is cached (warm). `now` is in milliseconds."""

    lifetime_ms: ClassVar[int] = 300_000
    """How long the provider is assumed to keep an unused prefix."""

    governor: ClassVar[bool] = False
    """Whether the implementation classifies and warms prefixes. If so, it needs `govern`."""

    @abstractmethod
    def say(self, role: str, text: str) -> Answer[None]:
        """Add a message to the conversation."""

    @abstractmethod
    def request(
        self, model: str, instructions: str, tools: list[dict[str, Any]], now: int
    ) -> Answer[dict[str, Any]]:
        """Return what would be sent: `{"key", "instructions", "tools", "messages": [text]}`."""

    @abstractmethod
    def telemetry(self, key: str, read: int, written: int, now: int) -> Answer[None]:
        """The provider reports the tokens that it read from its cache and wrote to it."""

    @abstractmethod
    def belief(self, key: str, now: int) -> Answer[str]:
        """Return what is believed about that prefix: "unknown", "warm" or "cold"."""

    def govern(
        self, prefixes: list[dict[str, Any]], headroom: dict[str, int]
    ) -> Answer[dict[str, Any]]:
        """Return `{"classes": {id: class}, "defeated": bool, "warm": [id]}`."""
        raise NotImplementedError("an adapter that declares a governor needs this method")
