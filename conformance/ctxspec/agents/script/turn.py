"""What the model is to do in one turn, and how far it has got."""

import asyncio
from dataclasses import dataclass, field

from ctxspec.agents.script.reading import SeenRequest
from ctxspec.agents.script.texts import Author

KILL, CANCEL = INTERRUPTS = ("kill", "cancel")
CAPPED, BACKING_OFF = "capped", "backing-off"

# Some agents retry for many minutes. The kit does not wait for one that is this slow about it.
PATIENCE = 60  # seconds from a turn's first fault
FEW_FAULTS = 10


@dataclass
class Faults:
    fault: str | None = None
    times: int | None = None
    """None for every request."""
    after: int = 0
    """This many go well first."""

    def take(self) -> str | None:
        if self.after:
            self.after -= 1
            return None
        if self.times == 0:
            return None
        if self.times is not None:
            self.times -= 1
        return self.fault


@dataclass
class Turn:
    number: int
    rounds: int = 0
    """Replies with tool calls, before the last reply."""
    calls: int = 1
    tool: str = "lookup"
    result_bytes: int = 0
    is_awkward: bool = False
    fill_to: int = 0
    """The replies are long enough to bring the context to this many tokens, if nothing shrinks."""
    ceiling: int = 0
    """No reply takes the context further past this than a short one does."""
    reply_faults: Faults = field(default_factory=Faults)
    fault_at: int = 0
    tool_faults: Faults = field(default_factory=Faults)

    replies: int = 0
    faults: int = 0
    has_asked_aside: bool = False
    may_nudge: bool = False
    names: set[str] = field(default_factory=set)
    """The replies and results of this turn."""
    interrupt: asyncio.Future[str] = field(default_factory=asyncio.Future)
    """Gets its result when the kit is to end the turn."""
    is_over: asyncio.Event = field(default_factory=asyncio.Event)
    _share: int | None = None

    @property
    def message(self) -> str:
        return f"{Author.USER}{self.number}"

    def waits_for(self, request: SeenRequest) -> bool:
        """A late request of an earlier turn must not use up a reply of this one."""
        if self.is_over.is_set() or self.replies > self.rounds:
            return False
        has_own_text = self.message in request.pieces or not self.names.isdisjoint(request.pieces)
        return has_own_text or self.has_asked_aside or self.replies > 0

    def reply_tokens(self, context: int) -> int:
        if self._share is None:
            self._share = max(0, self.fill_to - context) // (self.rounds + 1)
        return max(0, min(self._share, self.ceiling - context))

    async def stall(self, how: str) -> None:
        """Keeps a reply or a tool waiting while the kit kills the agent or cancels its turn."""
        self.end(how)
        await self.is_over.wait()

    def note_fault(self) -> None:
        self.faults += 1
        if self.faults == 1:
            asyncio.get_running_loop().call_later(PATIENCE, self._end_if_backing_off)

    def _end_if_backing_off(self) -> None:
        if self.faults <= FEW_FAULTS:
            self.end(BACKING_OFF)

    def end(self, why: str) -> None:
        if not self.interrupt.done():
            self.interrupt.set_result(why)
