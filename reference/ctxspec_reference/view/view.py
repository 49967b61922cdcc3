"""The planner's results."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ctxspec_reference.store.span import Role, Span, ToolCall
from ctxspec_reference.store.traces import Trace
from ctxspec_reference.support.messages import Message
from ctxspec_reference.view.query import Query


class Elision(StrEnum):
    OVER_BUDGET = "over_budget"
    SEALED = "sealed"
    TOMBSTONED = "tombstoned"
    DUPLICATE = "duplicate"
    POINTER = "pointer"
    RELEASED = "released"


class PageFaultOutcome(StrEnum):
    PAGE_IN = "page_in"
    CONTINUE_WITH_POINTER = "continue_with_pointer"
    QUERY_USER = "query_user"
    DENY = "deny"


@dataclass(frozen=True, slots=True)
class Choice:
    """What the planner decided about one span."""

    span: Span
    shown: str | None
    """What the model gets: the text, a pointer, or nothing."""
    elision: Elision | None
    why: str
    codes: tuple[str, ...]
    """Codes from `REASON_CODES`. A span that was not considered has none."""


@dataclass(frozen=True)
class View:
    query: Query
    budget: int
    cost: int
    considered: Mapping[int, Choice]
    """The choice for each considered span, by span id, in the order of the conversation."""
    stored: int
    """The number of spans in the store."""
    _trace: Trace | None = field(repr=False)

    @property
    def selected(self) -> list[Span]:
        return [choice.span for choice in self.considered.values() if choice.elision is None]

    @property
    def elided_count(self) -> int:
        return self.stored - len(self.selected)

    def messages(self) -> list[Message]:
        """Return the view in OpenAI's chat format."""
        return [message for choice in self.considered.values() for message in _messages(choice)]


@dataclass(frozen=True)
class PageFault:
    outcome: PageFaultOutcome
    view: View
    """The view to continue with. It has changed only if the outcome is `page_in`."""


def _messages(choice: Choice) -> Iterator[Message]:
    span = choice.span
    if choice.shown is None:
        return
    if span.role is not Role.TOOL:
        yield {"role": span.role.value, "content": choice.shown}
        return
    call = span.call if span.call and not choice.elision else ToolCall("tool")
    function = {"name": call.name, "arguments": call.arguments}
    calls = [{"id": f"call_{span.id}", "type": "function", "function": function}]
    yield {"role": "assistant", "content": None, "tool_calls": calls}
    yield {"role": "tool", "tool_call_id": f"call_{span.id}", "content": choice.shown}
