"""The state that the meter should be in after the calls so far, whatever they answered."""

from dataclasses import dataclass, field
from typing import TypeAlias

from ctxspec.support.values import Record

UsageReading: TypeAlias = tuple[float, float] | None


@dataclass
class ExpectedMeter:
    busy: bool = False
    conversation: int = 0
    clients: dict[str, None] = field(default_factory=dict)
    reading: UsageReading = None
    is_required: bool = True
    """Whether the MUST rules require `reading`. False after a store fault or a late report."""

    def conversation_of(self, report: Record) -> int:
        return int(report.get("conversation", self.conversation - report.get("late", 0)))

    def apply(self, op: str, args: Record) -> None:
        match op:
            case "connect":
                self.clients[args["client"]] = None
            case "restart":
                self.clients.clear()
            case "start_turn" | "end_turn":
                self.busy = op == "start_turn"
            case "report" if self.conversation_of(args) < self.conversation:
                self.is_required = False
            case "report" if args["size"]:
                self.reading, self.is_required = (args["used"], args["size"]), True
            case "reset" if not self.busy and args["fault"] != "provider":
                self.conversation += 1
                self.reading, self.is_required = None, args["fault"] is None
