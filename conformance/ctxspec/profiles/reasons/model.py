"""Folds a `reasons` trace into writes and reads, each read with what the item held before."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache

from ctxspec.catalog.registries import registry
from ctxspec.model.trace import Event, Trace
from ctxspec.support.values import Record


class Disturbance(Enum):
    """What happened since an item was last read that must not change the item.

    Each value is the rule that such a change breaks. If several happened, the one listed last is
    blamed, and the others are suspects.
    """

    NOTHING = "replace-on-write"
    OTHER_ITEM = "items-independent"
    REFUSAL = "refusal-changes-nothing"
    RESTART = "durable"


@dataclass(frozen=True)
class ReasonsWrite:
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
class ReasonsRead:
    step: int
    rows: list[Record] | None
    """None for a refusal."""
    write: ReasonsWrite | None
    """The accepted write that this is the first read of."""
    before: dict[str, float | None] | None
    """The item's weights before, or None if the kit does not know them."""
    disturbance: Disturbance
    suspects: tuple[str, ...]
    """The rules of what else happened, and could have changed the item."""
    follows_refusal: bool = False
    """Whether the item's last write was refused, and no read after a restart has followed it."""
    has_foreign_receipt: bool = False
    """Whether the item's rows came through `receive`, with a code that the store does not know."""
    has_rows_of_another: bool = False
    """Whether a restart gave the item rows that it never had, and that another item has."""

    @property
    def weights(self) -> dict[str, float | None] | None:
        return None if self.rows is None else {row["code"]: row.get("weight") for row in self.rows}


@dataclass(frozen=True, slots=True)
class ItemLookup:
    """An answer of `has_item`."""

    step: int
    item: str
    present: bool
    write: ReasonsWrite | None
    """The item's last accepted write."""
    disturbance: Disturbance
    suspects: tuple[str, ...]
    was_present: bool
    follows_refusal: bool
    received: list[Record]
    """The item's rows, if they came through `receive`."""

    @property
    def has_vanished(self) -> bool:
        return self.was_present and not self.present


@dataclass(frozen=True, slots=True)
class ItemListing:
    """An answer of `list_items`."""

    step: int
    items: list[str]
    written: dict[str, ReasonsWrite]
    """The last write to each item, if that write was valid."""
    is_after_restart: bool


@dataclass(frozen=True, slots=True)
class Receipt:
    """A call of `receive`, and the read that follows it."""

    step: int
    rows: list[Record]
    refused: bool
    read: Event
    before: dict[str, float | None] | None

    @property
    def has_effect(self) -> bool:
        return not self.refused and self.kept != self.before

    @property
    def given(self) -> dict[str, float]:
        return {row["code"]: row.get("weight", 1) for row in self.rows}

    @property
    def kept(self) -> dict[str, float | None]:
        return {row["code"]: row.get("weight") for row in self.read.result or ()}


@dataclass
class ReasonsModel:
    known_codes: frozenset[str]
    writes: list[ReasonsWrite] = field(default_factory=list)
    reads: list[ReasonsRead] = field(default_factory=list)
    lookups: list[ItemLookup] = field(default_factory=list)
    unknown_item_reads: list[tuple[int, Event]] = field(default_factory=list)
    """Reads of items that were never added."""
    listings: list[ItemListing] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)


@dataclass
class _ItemState:
    weights: dict[str, float | None] | None = field(default_factory=dict)
    last_write: ReasonsWrite | None = None
    is_unread: bool = False
    present: bool = True
    is_lost: bool = False  # A lost item is reported once, and not after each later write.
    read_at: int = 0
    looked_up_at: int = 0
    refused_at: int = -1
    follows_refusal: bool = False
    received: list[Record] = field(default_factory=list)
    history: list[Record] = field(default_factory=list)
    """Every row that the item was given."""

    def never_had_one_of(self, rows: list[Record]) -> bool:
        """Whether both the code and the weight of some row are new to the item."""
        codes = {row["code"] for row in self.history}
        weights = {row.get("weight", 1) for row in self.history}
        return any(row["code"] not in codes and row.get("weight") not in weights for row in rows)


@cache
def exclude_codes() -> frozenset[str]:
    entries = registry("reason-codes").entries
    return frozenset(entry.code for entry in entries if entry.category == "exclude")


def fold(trace: Trace) -> ReasonsModel:
    builder = _ReasonsModelBuilder(
        frozenset([*registry("reason-codes").codes, *trace.settings["overlay"]])
    )
    for step, event in trace.answered():
        builder.add(step, event)
    return builder.model


class _ReasonsModelBuilder:
    def __init__(self, known_codes: frozenset[str]) -> None:
        self.model = ReasonsModel(known_codes)
        self.items: dict[str, _ItemState] = {}
        self.restarted_at = -1
        self.changes: dict[str, int] = {}  # The last step that wrote to each item, newest last.
        self.received: tuple[int, Event] | None = None  # It has not been read yet.

    def add(self, step: int, event: Event) -> None:
        name = event.args.get("item", "")
        if event.op == "restart":
            self.restarted_at = step
        elif event.op == "list_items":
            self.add_listing(step, event)
        elif event.op == "receive":
            self.changes.pop(name, None)
            self.changes[name] = step
            self.received = step, event
        elif self.received:
            self.add_receipt(step, event, *self.received)
        elif event.op in ("add_item", "set_reasons"):
            self.changes.pop(name, None)
            self.changes[name] = step
            if event.op == "add_item":
                # If a new item has reasons, they can only come from a write to another item.
                self.items[name] = _ItemState(read_at=self.restarted_at, looked_up_at=step)
            else:
                self.add_write(step, event, self.items[name])
        elif name not in self.items:
            self.model.unknown_item_reads.append((step, event))
        elif self.items[name].is_lost:
            pass
        elif event.op == "get_reasons":
            self.add_read(step, event, name)
        else:
            item = self.items[name]
            disturbance, suspects = self.disturbance_since(name, item.looked_up_at)
            lookup = ItemLookup(
                step,
                name,
                bool(event.result),
                item.last_write,
                disturbance,
                suspects,
                item.present,
                item.follows_refusal,
                item.received,
            )
            self.model.lookups.append(lookup)
            item.present, item.looked_up_at = lookup.present, step
            item.is_lost = not lookup.present and disturbance is not Disturbance.NOTHING

    def add_listing(self, step: int, event: Event) -> None:
        writes = ((name, item.last_write) for name, item in self.items.items() if not item.is_lost)
        written = {name: write for name, write in writes if write and write.is_valid}
        self.model.listings.append(ItemListing(step, event.result, written, self.restarted_at >= 0))

    def add_receipt(self, step: int, read: Event, received_at: int, received: Event) -> None:
        """This read is judged as part of the receipt. Later reads are compared with it."""
        rows, refused = received.args["reasons"], received.refused is not None
        item = self.items[read.args["item"]]
        receipt = Receipt(received_at if refused else step, rows, refused, read, item.weights)
        self.model.receipts.append(receipt)
        first = ReasonsRead(step, read.result, None, None, Disturbance.NOTHING, ())
        if read.refused is None:
            self.model.reads.append(first)
        item.history += rows
        item.received = [] if refused else rows
        item.weights, item.last_write, item.is_unread = first.weights, None, False
        item.read_at = item.looked_up_at = step
        item.is_lost = item.is_lost or read.refused is not None
        self.received = None

    def add_write(self, step: int, event: Event, item: _ItemState) -> None:
        rows = event.args["reasons"]
        counts = Counter(row["code"] for row in rows)
        write = ReasonsWrite(
            step,
            rows,
            refused=event.refused is not None,
            out_of_range=[row for row in rows if not 0 <= row.get("weight", 1) <= 1],
            repeated=[code for code, count in counts.items() if count > 1],
            unknown=[code for code in counts if code not in self.model.known_codes],
        )
        self.model.writes.append(write)
        item.follows_refusal = write.refused
        if write.refused:
            item.refused_at = step
            return
        item.history += rows
        if item.is_unread and item.last_write:
            item.weights = item.last_write.weights if item.last_write.is_valid else None
        item.last_write, item.is_unread, item.received = write, True, []
        # If the item has not been read since the last restart, that restart may still be to blame.
        if max(item.read_at, item.looked_up_at) > self.restarted_at:
            item.read_at = item.looked_up_at = step

    def add_read(self, step: int, event: Event, name: str) -> None:
        item = self.items[name]
        write = item.last_write if item.is_unread else None
        read = ReasonsRead(
            step, event.result, write, item.weights, *self.disturbance_since(name, item.read_at)
        )
        if read.disturbance is Disturbance.RESTART:
            others = (other.weights for other in self.items.values() if other is not item)
            is_others = item.never_had_one_of(read.rows or []) and read.weights in others
            read = replace(
                read,
                follows_refusal=item.follows_refusal,
                has_foreign_receipt=any(
                    row["code"] not in self.model.known_codes for row in item.received
                ),
                has_rows_of_another=is_others,
            )
            item.follows_refusal = False
        self.model.reads.append(read)
        # Later reads are compared with this one, unless it is wrong. One fault is reported once.
        is_wrong = not write and read.weights != item.weights
        item.weights, item.is_unread, item.read_at = None if is_wrong else read.weights, False, step

    def disturbance_since(self, name: str, since: int) -> tuple[Disturbance, tuple[str, ...]]:
        item = self.items[name]
        steps = (step for other, step in reversed(self.changes.items()) if other != name)
        latest = {
            Disturbance.OTHER_ITEM: next(steps, -1),
            Disturbance.REFUSAL: item.refused_at,
            Disturbance.RESTART: self.restarted_at,
        }
        happened = [disturbance for disturbance, step in latest.items() if step > since]
        if not happened:
            return Disturbance.NOTHING, ()
        suspects = [disturbance.value for disturbance in happened[:-1]]
        if item.last_write and not exclude_codes().isdisjoint(item.last_write.weights):
            suspects.append("exclude-is-a-tag")
        return happened[-1], tuple(suspects)
