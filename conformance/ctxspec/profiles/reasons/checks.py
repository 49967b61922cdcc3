"""The checks of `reasons`, one for each rule."""

import re
from collections.abc import Iterator
from datetime import date

from ctxspec.profile import Checks
from ctxspec.profiles.reasons.model import Cause, Presence, Read, Store, Write, exclude_codes
from ctxspec.trace import HELD, Finding, Violation
from ctxspec.values import Json, show

check = Checks()

_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d"
_RFC_3339 = re.compile(
    rf"(\d{{4}}-\d\d-\d\d)[Tt ]{_TIME}:(?:[0-5]\d|60)(?:\.\d+)?(?:[Zz]|[+-]{_TIME})", re.ASCII
)


@check
def answers(store: Store) -> Iterator[Finding]:
    for presence in store.presences:
        if presence.write is None and presence.cause is Cause.NOTHING and _vanished(presence):
            yield Violation(presence.step, f"{show(presence.item)} was added, and is not there")
    for read in store.reads:
        if read.rows is None and read.cause is not Cause.RESTART and not _excluded(read.write):
            yield Violation(read.step, "get_reasons was refused for an item that was added")


@check
def accepts_registry(store: Store) -> Iterator[Finding]:
    for write in (write for write in store.writes if write.is_valid and write.rows):
        problem = "a write of known codes, with weights from 0 to 1, was refused"
        yield Violation(write.step, problem) if write.refused else HELD


@check
def exact_weights(store: Store) -> Iterator[Finding]:
    for read, code, given, weight in _weights_written(store):
        if given is not None:
            problem = f"{code} was written with {given!r}, and came back with {show(weight)}"
            yield HELD if weight == given else Violation(read.step, problem)


@check
def default_weight(store: Store) -> Iterator[Finding]:
    accepted: set[str] = set()
    for write in (write for write in store.writes if write.is_valid and write.rows):
        if not write.refused:
            accepted.update(row["code"] for row in write.rows)
        elif all(row["code"] in accepted and "weight" not in row for row in write.rows):
            yield Violation(write.step, "a reason without a weight was refused")
    for read, code, given, weight in _weights_written(store):
        if given is None:
            problem = f"{code} was written without a weight, and came back with {show(weight)}"
            yield HELD if weight == 1 else Violation(read.step, problem)


@check
def weight_range(store: Store) -> Iterator[Finding]:
    for write in (write for write in store.writes if write.out_of_range):
        problem = f"the weight {write.out_of_range[0]['weight']!r} was accepted"
        yield HELD if write.refused else Violation(write.step, problem)


@check
def replace_on_write(store: Store) -> Iterator[Finding]:
    for write in store.writes:
        if write.refused and not write.rows:
            yield Violation(write.step, "a write of [] was refused")
    for read, write in _first_reads(store):
        codes, written = set(read.weights or ()), set(write.weights)
        # What becomes of an unknown code is for a SHOULD rule, so it may be dropped or mended.
        if codes != written and not (write.unknown and _has_the_known(store, read, write)):
            problem = f"the item has {show(sorted(codes))} after a write of {show(sorted(written))}"
            yield Violation(read.step, problem)
        elif read.before and read.before == write.weights and write.is_valid:
            yield from _unchanged(read, "the same write again")
        elif read.before:
            yield HELD
    for read in _later_reads(store, Cause.NOTHING):
        if read.weights != read.before:
            yield from _unchanged(read, "no write to it")
    for presence in store.presences:
        is_own = presence.write and presence.cause is Cause.NOTHING
        if is_own and _vanished(presence) and not _excluded(presence.write):
            yield Violation(presence.step, "has_item is not true after a write to the item")


def _has_the_known(store: Store, read: Read, write: Write) -> bool:
    known = write.weights.keys() & store.known
    codes = set(read.weights or ())
    return known <= codes and len(codes - known) <= len(write.unknown)


@check
def refusal_changes_nothing(store: Store) -> Iterator[Finding]:
    yield from _survives(store, Cause.REFUSAL, "a refused write")


@check
def one_row_per_code(store: Store) -> Iterator[Finding]:
    for write in store.writes:
        if write.repeated and write.refused and not write.out_of_range:
            yield HELD
    for read in store.reads:
        if len(read.rows or ()) > len(read.weights or ()):
            yield Violation(read.step, "one code has several rows")
        elif read.write and read.write.repeated and not read.write.out_of_range:
            merged = [(read.weights or {}).get(code) or 0 for code in read.write.repeated]
            problem = f"merging the rows gave a weight outside 0 to 1: {show(merged)}"
            yield HELD if all(0 <= it <= 1 for it in merged) else Violation(read.step, problem)


@check
def sorted_(store: Store) -> Iterator[Finding]:
    for read in store.reads:
        codes = [row["code"] for row in read.rows or () if row["code"] in store.known]
        if len(codes) > 1:
            problem = f"the codes came in the order {show(codes)}"
            yield HELD if codes == sorted(codes) else Violation(read.step, problem)


@check
def unknown_item(store: Store) -> Iterator[Finding]:
    for step, event in store.strangers:
        answer = "a refusal" if event.refused is not None else show(event.result)
        problem = f"{event.op} gave {answer} for an item that was never added"
        yield Violation(step, problem) if event.result or event.refused is not None else HELD


@check
def items_independent(store: Store) -> Iterator[Finding]:
    yield from _survives(store, Cause.OTHER_ITEM, "a write to another item")


@check
def exclude_is_a_tag(store: Store) -> Iterator[Finding]:
    for presence in store.presences:
        if _excluded(presence.write) and presence.cause is Cause.NOTHING and _vanished(presence):
            yield Violation(presence.step, "has_item is not true for an item with an exclude code")
    for read in store.reads:
        if (codes := _excluded(read.write)) and read.cause is Cause.NOTHING:
            problem = f"the reasons of an item with {min(codes)} cannot be read"
            yield HELD if codes <= set(read.weights or ()) else Violation(read.step, problem)


@check
def durable(store: Store) -> Iterator[Finding]:
    yield from _survives(store, Cause.RESTART, "a restart")
    for read in store.reads:
        if _is_lost_write(read):
            yield Violation(read.step, "the last write before the restart is lost")


@check
def closed_catalogue(store: Store) -> Iterator[Finding]:
    for write in store.writes:
        if write.unknown and not write.refused:
            yield Violation(write.step, f"the code {show(write.unknown[0])} was accepted")
        elif write.unknown and not write.out_of_range and not write.repeated:
            yield HELD


@check
def timestamped(store: Store) -> Iterator[Finding]:
    for read in store.reads:
        for row in read.rows or ():
            if _is_timestamp(row.get("created_at")):
                yield HELD
            else:
                has = (
                    f"created_at {show(row['created_at'])}"
                    if "created_at" in row
                    else "no created_at"
                )
                yield Violation(read.step, f"the row of {row['code']} has {has}")


def _is_timestamp(value: Json) -> bool:
    match = _RFC_3339.fullmatch(value) if isinstance(value, str) else None
    try:
        return bool(match and date.fromisoformat(match[1]))
    except ValueError:
        return False


def _first_reads(store: Store) -> Iterator[tuple[Read, Write]]:
    """Reads that show what a write did. One that should have been refused has no right outcome."""
    for read in store.reads:
        write = read.write
        if write and not write.out_of_range and read.rows is not None and not _is_lost_write(read):
            yield read, write


def _is_lost_write(read: Read) -> bool:
    """With a restart before its first read, a write that left no trace counts as not durable."""
    write = read.write
    if not (write and write.is_valid and read.cause is Cause.RESTART):
        return False
    return read.weights != write.weights and (not read.rows or read.weights == read.before)


def _weights_written(store: Store) -> Iterator[tuple[Read, str, float | None, float | None]]:
    for read, write in _first_reads(store):
        weights = read.weights or {}
        for row in write.rows if weights.keys() == write.weights.keys() else ():
            if row["code"] not in write.repeated:
                yield read, row["code"], row.get("weight"), weights[row["code"]]


def _later_reads(store: Store, cause: Cause) -> Iterator[Read]:
    return (
        it for it in store.reads if it.cause is cause and not it.write and it.before is not None
    )


def _survives(store: Store, cause: Cause, what: str) -> Iterator[Finding]:
    for presence in store.presences:
        if presence.cause is cause and _vanished(presence):
            yield Violation(presence.step, f"the item is gone after {what}")
    for read in _later_reads(store, cause):
        if read.before or read.weights != {}:
            yield from _unchanged(read, what)


def _unchanged(read: Read, what: str) -> Iterator[Finding]:
    if read.weights == read.before:
        yield HELD
    else:
        now = "a refusal" if read.rows is None else show(read.weights)
        yield Violation(read.step, f"after {what}, {show(read.before)} became {now}")


def _vanished(presence: Presence) -> bool:
    return presence.was_present and not presence.present


def _excluded(write: Write | None) -> set[str]:
    return write.weights.keys() & exclude_codes() if write and not write.out_of_range else set()
