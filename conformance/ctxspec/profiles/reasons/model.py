"""A `reasons` trace folded into writes and reads, each read beside what it should have given."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from ctxspec.registries import registry
from ctxspec.trace import Event, Trace
from ctxspec.values import Record


class Cause(Enum):
    """What happened to an item since it was last read. A later member outweighs an earlier."""

    NOTHING = auto()
    OTHER_ITEM = auto()
    REFUSAL = auto()
    RESTART = auto()


@dataclass(frozen=True)
class Write:
    step: int
    rows: list[Record]
    refused: bool
    out_of_range: list[Record]
    repeated: list[str]
    unknown: list[str]

    @property
    def is_valid(self) -> bool:
        return not (self.out_of_range or self.repeated or self.unknown)

    @property
    def weights(self) -> dict[str, float | None]:
        return {row["code"]: row.get("weight", 1) for row in self.rows}


@dataclass(frozen=True, slots=True)
class Read:
    step: int
    rows: list[Record] | None
    """None for a refusal."""
    write: Write | None
    """The accepted write that this is the first read of."""
    before: dict[str, float | None] | None
    """What the item held before, unless that is not known."""
    cause: Cause

    @property
    def weights(self) -> dict[str, float | None] | None:
        return None if self.rows is None else {row["code"]: row.get("weight") for row in self.rows}


@dataclass(frozen=True, slots=True)
class Presence:
    step: int
    item: str
    present: bool
    write: Write | None
    """The item's last accepted write."""
    cause: Cause
    was_present: bool


@dataclass
class Store:
    known: frozenset[str]
    writes: list[Write] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    presences: list[Presence] = field(default_factory=list)
    strangers: list[tuple[int, Event]] = field(default_factory=list)
    """Reads of items that were never added."""


@dataclass
class _Item:
    held: dict[str, float | None] | None = field(default_factory=dict)
    last_write: Write | None = None
    is_unread: bool = False
    present: bool = True
    is_lost: bool = False  # blamed once, and not again for each later write to it
    read_at: int = 0
    found_at: int = 0
    refused_at: int = -1


@cache
def exclude_codes() -> frozenset[str]:
    return frozenset(it.code for it in registry("reason-codes").entries if it.category == "exclude")


def fold(trace: Trace) -> Store:
    folder = _Folder(frozenset([*registry("reason-codes").codes, *trace.settings["overlay"]]))
    for step, event in trace.answered():
        folder.take(step, event)
    return folder.store


class _Folder:
    def __init__(self, known: frozenset[str]) -> None:
        self.store = Store(known)
        self.items: dict[str, _Item] = {}
        self.restarted_at = -1
        self.changes: dict[str, int] = {}  # the last step that wrote to each item, newest last

    def take(self, step: int, event: Event) -> None:
        name = event.args.get("item", "")
        if event.op == "restart":
            self.restarted_at = step
        elif event.op in ("add_item", "set_reasons"):
            self.changes.pop(name, None)
            self.changes[name] = step
            if event.op == "add_item":
                # Reasons that a new item shows can only come from a write to another.
                self.items[name] = _Item(read_at=self.restarted_at, found_at=step)
            else:
                self.write(step, event, self.items[name])
        elif name not in self.items:
            self.store.strangers.append((step, event))
        elif self.items[name].is_lost:
            pass
        elif event.op == "get_reasons":
            self.read(step, event, name)
        else:
            item = self.items[name]
            cause = self.cause(name, item.found_at)
            presence = Presence(
                step, name, bool(event.result), item.last_write, cause, item.present
            )
            self.store.presences.append(presence)
            item.present, item.found_at = presence.present, step
            item.is_lost = not presence.present and cause is not Cause.NOTHING

    def write(self, step: int, event: Event, item: _Item) -> None:
        rows = event.args["reasons"]
        counts = Counter(row["code"] for row in rows)
        write = Write(
            step,
            rows,
            refused=event.refused is not None,
            out_of_range=[row for row in rows if not 0 <= row.get("weight", 1) <= 1],
            repeated=[code for code, count in counts.items() if count > 1],
            unknown=[code for code in counts if code not in self.store.known],
        )
        self.store.writes.append(write)
        if write.refused:
            item.refused_at = step
            return
        if item.is_unread and item.last_write:
            item.held = item.last_write.weights if item.last_write.is_valid else None
        item.last_write, item.is_unread = write, True
        if max(item.read_at, item.found_at) > self.restarted_at:  # or the restart is a suspect
            item.read_at = item.found_at = step

    def read(self, step: int, event: Event, name: str) -> None:
        item = self.items[name]
        write = item.last_write if item.is_unread else None
        read = Read(step, event.result, write, item.held, self.cause(name, item.read_at))
        self.store.reads.append(read)
        # From here on the item is held to what it showed, so that one fault is blamed once.
        item.held, item.is_unread, item.read_at = read.weights, False, step

    def cause(self, name: str, since: int) -> Cause:
        if self.restarted_at > since:
            return Cause.RESTART
        if self.items[name].refused_at > since:
            return Cause.REFUSAL
        other = next((step for it, step in reversed(self.changes.items()) if it != name), -1)
        return Cause.OTHER_ITEM if other > since else Cause.NOTHING
