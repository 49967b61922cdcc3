"""The base class of `budget` adapters."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from ctxspec.host.adapter import Adapter, Answer
from ctxspec.profiles.shared.axes import AXES


class Budget(Adapter):
    """Tracks spending against a limit for each axis. `now` is in milliseconds."""

    warn_at: ClassVar[float] = 0.8
    """An axis warns when its spending reaches warn_at * limit."""

    summarises: ClassVar[bool] = True
    """Whether a reset calls a summariser."""

    limited_axes: ClassVar[Sequence[str]] = AXES
    """The axes that the implementation can limit. The kit uses no others."""

    warned_axes: ClassVar[Sequence[str]] = AXES
    """The axes that warn before they are exhausted."""

    counts_downtime: ClassVar[bool] = True
    """Whether time counts while no instance is open."""

    @abstractmethod
    def start(self, limits: dict[str, int | None], seed: int, now: int) -> Answer[None]:
        """Start the session. `seed` is the size in tokens of the text that every reset keeps."""

    @abstractmethod
    def spend(self, axis: str, amount: int, now: int) -> Answer[dict[str, Any]]:
        """Charge `amount` to an axis. Return `{"exhausted": [reason], "carried": None}`.

        If this call reset the context, `carried` is the cost of the new context.
        """

    @abstractmethod
    def reset(self, summary: dict[str, int] | None, now: int) -> Answer[dict[str, Any]]:
        """Reset the context. Return `{"carried": int, "summarised": bool}`.

        `summary` is the reply that the summariser would give: the provider bills `billed` output
        tokens, and the text takes `size` context tokens.
        """

    @abstractmethod
    def status(self, now: int) -> Answer[dict[str, Any]]:
        """Return `{"axes": {axis: {"limit", "spent", "left"}}, "exhausted": [reason]}`."""

    @abstractmethod
    def warnings(self, now: int) -> Answer[list[str]]:
        """Return the axis of each warning since the last call of `warnings`."""
