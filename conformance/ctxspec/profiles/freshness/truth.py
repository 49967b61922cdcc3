"""What the calls so far have made true, whatever the adapter answered."""

from dataclasses import dataclass, field
from typing import TypeAlias

from ctxspec.values import Record

Reading: TypeAlias = tuple[float, float] | None


@dataclass
class Truth:
    busy: bool = False
    conversation: int = 0
    clients: dict[str, None] = field(default_factory=dict)
    reading: Reading = None
    settled: bool = True
    """False after a store fault or a late report, while the MUST rules leave readings open."""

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
                self.settled = False
            case "report" if args["size"]:
                self.reading, self.settled = (args["used"], args["size"]), True
            case "reset" if not self.busy and args["fault"] != "provider":
                self.conversation += 1
                self.reading, self.settled = None, args["fault"] is None
