"""The base class of `assumptions` adapters."""

from abc import abstractmethod
from typing import Any, ClassVar

from ctxspec.host.adapter import Adapter, Answer


class Assumptions(Adapter):
    """Holds assumptions, and lets an effect happen only when all of them can be used."""

    min_confidence: ClassVar[float] = 0.65
    """By default, the lowest confidence at which `user_stated` and `witnessed` are used."""

    min_inferred: ClassVar[float] = 0.8
    """By default, the lowest confidence at which `inferred` is used."""

    @abstractmethod
    def assume(self, key: str, text: str, source: str, confidence: float) -> Answer[None]:
        """Add or replace the assumption with that key. Only the user replaces the user's own."""

    @abstractmethod
    def retract(self, key: str) -> Answer[None]:
        """The user withdraws the assumption with that key."""

    @abstractmethod
    def report(self, thresholds: dict[str, float] | None) -> Answer[dict[str, Any]]:
        """Return `{"assumptions": [{"key", "text", "action"}], "effect_safe"}`."""

    @abstractmethod
    def effect(self, file: str, thresholds: dict[str, float] | None) -> Answer[None]:
        """Create that file in the directory if every assumption can be used. Otherwise refuse."""
