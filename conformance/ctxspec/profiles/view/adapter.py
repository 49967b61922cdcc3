"""The base class of `view` adapters."""

from abc import abstractmethod
from typing import Any, ClassVar

from ctxspec.host.adapter import Adapter, Answer


class View(Adapter):
    """Stores every span, and chooses which spans the model sees within a budget.

    That choice is a view:
    `{"budget", "cost", "selected": [{"span", "text", "why"}], "elided": count}`.
    """

    base_area: ClassVar[str] = "system"
    """What the `base` area holds: "system" for the earliest system spans, or "pins"."""

    query_takes_layout: ClassVar[bool] = True
    """If False, `query` gets None as its layout, and so does `plan` at times."""

    @abstractmethod
    def append(self, span: str, role: str, text: str, durability: str) -> Answer[None]:
        """Store a span. `span` is the id by which later calls refer to it."""

    @abstractmethod
    def pin(self, span: str) -> Answer[None]:
        """Pin the span, so that every view selects its whole text."""

    @abstractmethod
    def unpin(self, span: str) -> Answer[None]:
        """Remove the span's pin, if it has one."""

    @abstractmethod
    def seal(self, span: str) -> Answer[None]:
        """Mark the span as untrusted. It must stay out of every view."""

    @abstractmethod
    def tombstone(self, span: str) -> Answer[None]:
        """Mark the span as deleted. It must stay out of every view."""

    @abstractmethod
    def plan(
        self, budget: int | None, layout: dict[str, Any], intents: list[str]
    ) -> Answer[dict[str, Any]]:
        """Return the view for a turn."""

    @abstractmethod
    def query(
        self,
        budget: int | None,
        layout: dict[str, Any],
        intents: list[str],
        overrides: dict[str, Any],
    ) -> Answer[dict[str, Any]]:
        """Return a view on request. `overrides` may hold `horizon`, `pins` and `weights`."""

    @abstractmethod
    def elided(self, cursor: Any) -> Answer[dict[str, Any]]:
        """Return a page of the spans that the last view left out. The first cursor is None.

        A page is `{"spans": [{"span", "reason", "address"}], "next": cursor or None}`.
        """

    @abstractmethod
    def page_in(self, span: str) -> Answer[dict[str, Any]]:
        """Handle the model's request for a span after the last view.

        Return `{"outcome", "view"}`. `view` may be None if nothing was paged in.
        """

    @abstractmethod
    def fetch(self, address: str) -> Answer[str | None]:
        """Return the text that is stored under this content address."""

    def measure(self, text: str) -> Any:
        """Return the cost of a text as a number, in the unit of the budget."""
        return len(text.split())
