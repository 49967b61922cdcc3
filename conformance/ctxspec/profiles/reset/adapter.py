"""The base class of `reset` adapters."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from ctxspec.host.adapter import Adapter, Answer
from ctxspec.profiles.reset import digests
from ctxspec.profiles.shared.axes import AXES


class Reset(Adapter):
    """Resets a full context without being asked, and records which spans the reset dropped.

    A trace is one context, from one reset to the next. `fault` asks the adapter to simulate a
    failed write during that call: of the reset's record ("record"), or of the new trace ("trace").
    `now` is in milliseconds.
    """

    limited_axes: ClassVar[Sequence[str]] = AXES
    """The axes that the implementation can limit. The kit uses no others."""

    counts_downtime: ClassVar[bool] = True
    """Whether time counts while no instance is open."""

    @abstractmethod
    def start(self, limits: dict[str, int | None], now: int) -> Answer[None]:
        """Start the session with its first trace."""

    @abstractmethod
    def append(self, span: dict[str, Any], fault: str | None, now: int) -> Answer[None]:
        """Add `{"id", "role", "text", "objective"}` to the context."""

    @abstractmethod
    def pin(self, span: str) -> Answer[None]:
        """Pin the span with this id, so that every reset keeps its text."""

    @abstractmethod
    def spend(self, axis: str, amount: int, now: int) -> Answer[None]:
        """Charge `amount` to the output tokens or the queries."""

    @abstractmethod
    def turn(self, fault: str | None, now: int) -> Answer[str | None]:
        """Begin a turn, charge it and return None. Or return the reason why work has to stop."""

    @abstractmethod
    def context(self, now: int) -> Answer[dict[str, Any]]:
        """Return `{"trace", "spans": [{"role", "text"}], "budget": {axis: left}}`."""

    @abstractmethod
    def transactions(self) -> Answer[list[Any]]:
        """Return the record of every reset, oldest first."""

    def digest_of_span(self, role: str, text: str) -> Answer[str]:
        """Return the digest that a record's `omitted` would give for this span."""
        return digests.span_digest(text)

    def digest_of_seed(self, spans: list[dict[str, str]]) -> Answer[str]:
        """Return the `seed_digest` of a seed with these `{"role", "text"}`."""
        return digests.seed_digest((span["role"], span["text"]) for span in spans)

    def measure(self, text: str) -> Any:
        """Return the cost of a text as a number, in the unit of the budget."""
        return len(text.split())
