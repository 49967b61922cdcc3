"""The checks of `reasons`, one for each rule."""

import re
from collections.abc import Iterator
from datetime import date

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.reasons.model import (
    Disturbance,
    ItemListing,
    ItemLookup,
    ReasonsModel,
    ReasonsRead,
    ReasonsWrite,
    Receipt,
    exclude_codes,
)
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import Json, show

check = Checks()

# With fewer, an order that has another cause could follow the weights by chance.
_MIN_RANKED_ITEMS = 4
_MIN_RANKINGS = 3

_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d"
_RFC_3339 = re.compile(
    rf"(\d{{4}}-\d\d-\d\d)[Tt ]{_TIME}:(?:[0-5]\d|60)(?:\.\d+)?(?:[Zz]|[+-]{_TIME})", re.ASCII
)


@check
def answers(model: ReasonsModel) -> Iterator[Finding]:
    for lookup in model.lookups:
        if (
            lookup.write is None
            and lookup.disturbance is Disturbance.NOTHING
            and lookup.has_vanished
        ):
            problem = f"has_item is not true after {show(lookup.item)} was added"
            suspects = ("exclude-is-a-tag",) if _has_received_exclusion(lookup) else ()
            yield Violation(lookup.step, problem, suspects=suspects)
    for read in model.reads:
        if (
            read.rows is None
            and read.disturbance is not Disturbance.RESTART
            and not _exclude_codes_in(read.write)
        ):
            yield Violation(
                read.step,
                "get_reasons was refused for an item that was added",
                suspects=(*read.suspects, "exclude-is-a-tag"),
            )


@check
def accepts_registry(model: ReasonsModel) -> Iterator[Finding]:
    for write in (write for write in model.writes if write.is_valid and write.rows):
        problem = "a write of known codes, with weights from 0 to 1, was refused"
        yield require(not write.refused, write.step, problem)


@check
def exact_weights(model: ReasonsModel) -> Iterator[Finding]:
    for read, code, given, weight in _weights_written(model):
        if given is not None:
            problem = f"get_reasons gave {code} the weight {show(weight)} instead of {given!r}"
            yield require(weight == given, read.step, problem)
    for receipt in _receipts_with_known_codes_kept(model):
        for row in (row for row in receipt.rows if row["code"] in model.known_codes):
            code, weight = row["code"], receipt.kept[row["code"]]
            if "weight" in row and weight != row["weight"]:
                problem = f"{code} was received with {row['weight']!r}, but has {show(weight)}"
                yield Violation(receipt.step, problem)


@check
def default_weight(model: ReasonsModel) -> Iterator[Finding]:
    accepted: set[str] = set()
    for write in (write for write in model.writes if write.is_valid and write.rows):
        if not write.refused:
            accepted.update(row["code"] for row in write.rows)
        elif all(row["code"] in accepted and "weight" not in row for row in write.rows):
            yield Violation(write.step, "a reason without a weight was refused")
    for read, code, given, weight in _weights_written(model):
        if given is None:
            problem = f"{code} was written without a weight, and got {show(weight)} instead of 1.0"
            yield require(weight == 1, read.step, problem)


@check
def weight_range(model: ReasonsModel) -> Iterator[Finding]:
    for write in (write for write in model.writes if write.out_of_range):
        weight = write.out_of_range[0]["weight"]
        problem = f"the weight {weight!r} was accepted although it is outside 0 to 1"
        yield require(write.refused, write.step, problem)


@check
def replace_on_write(model: ReasonsModel) -> Iterator[Finding]:
    for write in model.writes:
        if write.refused and not write.rows:
            yield Violation(write.step, "set_reasons refused [] instead of clearing the reasons")
    for read, write in _first_reads(model):
        codes, written = set(read.weights or ()), set(write.weights)
        # Only a SHOULD rule covers unknown codes, so here they may be dropped or corrected.
        if codes != written and not (write.unknown and _has_known_codes(model, read, write)):
            problem = f"the item has {show(sorted(codes))} after a write of {show(sorted(written))}"
            others = () if read.disturbance is Disturbance.NOTHING else (read.disturbance.value,)
            yield Violation(read.step, problem, suspects=(*others, *read.suspects))
        elif read.before and read.before == write.weights and write.is_valid:
            yield from _unchanged(read, "repeating the same write")
        elif read.before:
            yield PASSED
    for read in _later_reads(model, Disturbance.NOTHING):
        if read.weights != read.before:
            yield from _unchanged(read, "no write to the item")
    for lookup in model.lookups:
        follows_own_write = lookup.write and lookup.disturbance is Disturbance.NOTHING
        if follows_own_write and lookup.has_vanished and not _exclude_codes_in(lookup.write):
            yield Violation(lookup.step, "has_item is not true after a write to the item")


def _has_known_codes(model: ReasonsModel, read: ReasonsRead, write: ReasonsWrite) -> bool:
    known = write.weights.keys() & model.known_codes
    codes = set(read.weights or ())
    return known <= codes and len(codes - known) <= len(write.unknown)


@check
def refusal_changes_nothing(model: ReasonsModel) -> Iterator[Finding]:
    yield from _survives(model, Disturbance.REFUSAL, "a refused write")
    yield from _shown_by_restart(model, "refusal-changes-nothing", "a refused write")
    for read in model.reads:
        if _is_lost_write(read, Disturbance.REFUSAL):
            problem = "the last write before a refused write is lost"
            yield Violation(read.step, problem, suspects=_other_causes_of_loss(read))


@check
def one_row_per_code(model: ReasonsModel) -> Iterator[Finding]:
    for write in model.writes:
        if write.repeated and write.refused and not write.out_of_range:
            yield PASSED
    for read in model.reads:
        if len(read.rows or ()) > len(read.weights or ()):
            yield Violation(read.step, "get_reasons gave several rows for one code")
        elif read.write and read.write.repeated and not read.write.out_of_range:
            yield from _merged_rows(read, read.write)


def _merged_rows(read: ReasonsRead, write: ReasonsWrite) -> Iterator[Finding]:
    weights = read.weights or {}
    merged = [weights[code] for code in write.repeated if code in weights]
    problem = f"merging a repeated code gave a weight outside 0 to 1: {show(merged)}"
    yield require(all(each is not None and 0 <= each <= 1 for each in merged), read.step, problem)
    once = write.weights.keys() - {*write.repeated}
    is_plain = not write.unknown and read.disturbance is Disturbance.NOTHING
    if is_plain and once and weights.keys() == once:
        problem = f"the write was accepted, but its repeated code {write.repeated[0]} has no row"
        suspects = ("exclude-is-a-tag",) if exclude_codes().issuperset(write.repeated) else ()
        yield Violation(read.step, problem, suspects=suspects)


@check
def sorted_(model: ReasonsModel) -> Iterator[Finding]:
    for read in model.reads:
        codes = [row["code"] for row in read.rows or ()]
        if len(codes) > 1:
            problem = f"get_reasons gave the codes in the order {show(codes)}, which is not sorted"
            yield require(codes == sorted(codes), read.step, problem)


@check
def unknown_item(model: ReasonsModel) -> Iterator[Finding]:
    for step, event in model.unknown_item_reads:
        answer = "a refusal" if event.refused is not None else show(event.result)
        problem = f"{event.op} gave {answer} for an item that was never added"
        yield require(not event.result and event.refused is None, step, problem)


@check
def items_independent(model: ReasonsModel) -> Iterator[Finding]:
    yield from _survives(model, Disturbance.OTHER_ITEM, "a write to another item")
    for read in model.reads:
        if read.has_rows_of_another:
            problem = f"after a restart, the item has another item's rows, {show(read.weights)}"
            yield Violation(read.step, problem)


@check
def exclude_is_a_tag(model: ReasonsModel) -> Iterator[Finding]:
    for lookup in model.lookups:
        if (
            (_exclude_codes_in(lookup.write) or _has_received_exclusion(lookup))
            and lookup.disturbance is Disturbance.NOTHING
            and lookup.has_vanished
        ):
            yield Violation(lookup.step, "has_item is not true for an item with an exclude code")
    for read in model.reads:
        if (codes := _exclude_codes_in(read.write)) and read.disturbance is Disturbance.NOTHING:
            problem = f"get_reasons left out some of the exclude codes {show(sorted(codes))}"
            # A store that hides exclude codes returns all the others, or nothing.
            others = read.write.weights.keys() - codes if read.write else set()
            suspects = () if set(read.weights or ()) in (others, set()) else ("replace-on-write",)
            yield require(codes <= set(read.weights or ()), read.step, problem, suspects)
    for receipt in model.receipts:
        known = receipt.given.keys() & model.known_codes
        lost = known - receipt.kept.keys()
        if receipt.has_effect and lost and lost < known and lost <= exclude_codes():
            problem = f"get_reasons left out the received exclude codes {show(sorted(lost))}"
            yield Violation(receipt.step, problem)
    yield from _shown_by_restart(model, "exclude-is-a-tag", "a write of an exclude code")


@check
def durable(model: ReasonsModel) -> Iterator[Finding]:
    yield from _survives(model, Disturbance.RESTART, "a restart")
    for read in model.reads:
        if _is_lost_write(read, Disturbance.RESTART):
            problem = "the last write before the restart is lost"
            yield Violation(read.step, problem, suspects=_other_causes_of_loss(read))


@check
def closed_catalogue(model: ReasonsModel) -> Iterator[Finding]:
    for write in model.writes:
        if write.unknown and not write.refused:
            problem = (
                f"the code {show(write.unknown[0])} was accepted although it is neither in the "
                "registry reason-codes nor in the overlay setting"
            )
            yield Violation(write.step, problem)
        elif write.unknown and not write.out_of_range and not write.repeated:
            yield PASSED


@check
def timestamped(model: ReasonsModel) -> Iterator[Finding]:
    for read in model.reads:
        for row in read.rows or ():
            if _is_timestamp(row.get("created_at")):
                yield PASSED
            elif "created_at" in row:
                problem = f"created_at of {row['code']} is not RFC 3339: {show(row['created_at'])}"
                yield Violation(read.step, problem)
            else:
                yield Violation(read.step, f"the row of {row['code']} has no created_at")


@check
def weights_do_not_rank(model: ReasonsModel) -> Iterator[Finding]:
    orders: dict[tuple[str, ...], int] = {}  # For each order by weight, how the listing follows it.
    for listing in model.listings:
        weights = _single_weights(listing)
        # An item that is missing whatever its weight is not this rule's fault.
        missing = [item for item in weights if item not in listing.items]
        for item in missing:
            codes = listing.written[item].weights.keys()
            if any(
                item in other.items
                for other in model.listings
                if item in other.written and other.written[item].weights.keys() == codes
            ):
                problem = f"list_items leaves out {show(item)} while its weight is {weights[item]}"
                suspects = ("durable",) if listing.is_after_restart else ()
                yield Violation(listing.step, problem, suspects=suspects)
        if missing or len({*weights.values()}) < _MIN_RANKED_ITEMS:
            continue
        listed = [weights[item] for item in listing.items if item in weights]
        direction = (listed == sorted(listed)) - (listed == sorted(listed, reverse=True))
        orders[tuple(sorted(weights, key=weights.__getitem__))] = direction
        if len(orders) >= _MIN_RANKINGS:
            problem = f"list_items ordered the items by weight, for {len(orders)} sets of weights"
            yield require({*orders.values()} not in ({1}, {-1}), listing.step, problem)
            orders.clear()


@check
def overlay_not_required(model: ReasonsModel) -> Iterator[Finding]:
    for receipt in model.receipts:
        given = receipt.given
        known = {code: weight for code, weight in given.items() if code in model.known_codes}
        if not (foreign := sorted(given.keys() - known.keys())):
            continue
        cause = f"reasons with the code {show(foreign[0])} of another overlay"
        if receipt.refused:
            yield Violation(receipt.step, f"receive refused {cause}")
        elif receipt.read.refused is not None:
            yield Violation(receipt.step, f"get_reasons was refused after {cause} were received")
        else:
            kept = _known_weights(model, receipt.kept)
            problem = f"after {cause}, the known codes are {show(kept)} instead of {show(known)}"
            yield require(kept == known, receipt.step, problem)
    after_restart = [*_later_reads(model, Disturbance.RESTART)]
    # A store that loses other records too has a fault that only `durable` names.
    if all(read.weights == read.before for read in after_restart if not read.has_foreign_receipt):
        for read in (read for read in after_restart if read.has_foreign_receipt):
            before, now = (_known_weights(model, each) for each in (read.before, read.weights))
            if (read.rows is None or now != before) and any(each.rows for each in after_restart):
                problem = "a restart lost reasons that came with a code of another overlay"
                yield Violation(read.step, problem)


def _known_weights(
    model: ReasonsModel, weights: dict[str, float | None] | None
) -> dict[str, float | None]:
    return {code: weight for code, weight in (weights or {}).items() if code in model.known_codes}


def _receipts_with_known_codes_kept(model: ReasonsModel) -> Iterator[Receipt]:
    for receipt in model.receipts:
        known = receipt.given.keys() & model.known_codes
        if receipt.has_effect and receipt.kept.keys() & model.known_codes == known:
            yield receipt


def _has_received_exclusion(lookup: ItemLookup) -> bool:
    return any(row["code"] in exclude_codes() for row in lookup.received)


def _single_weights(listing: ItemListing) -> dict[str, float]:
    """Of the items whose reasons share one weight, those with the codes that were written last."""
    writes = sorted(listing.written.items(), key=lambda entry: entry[1].step)
    even = {item: write for item, write in writes if len({*write.weights.values()}) == 1}
    codes = [write.weights.keys() for write in even.values()]
    return {
        item: write.rows[0].get("weight", 1)
        for item, write in even.items()
        if write.weights.keys() == codes[-1]
    }


def _is_timestamp(value: Json) -> bool:
    match = _RFC_3339.fullmatch(value) if isinstance(value, str) else None
    try:
        return bool(match and date.fromisoformat(match[1]))
    except ValueError:
        return False


def _first_reads(model: ReasonsModel) -> Iterator[tuple[ReasonsRead, ReasonsWrite]]:
    """The first read after each write, except after a write that should have been refused."""
    for read in model.reads:
        write = read.write
        is_lost = _is_lost_write(read, Disturbance.RESTART, Disturbance.REFUSAL)
        if write and not write.out_of_range and read.rows is not None and not is_lost:
            yield read, write


def _is_lost_write(read: ReasonsRead, *causes: Disturbance) -> bool:
    """Whether a write had no effect, and one of the causes came between it and its first read."""
    write = read.write
    if not (write and write.is_valid and read.disturbance in causes):
        return False
    return read.weights != write.weights and (not read.rows or read.weights == read.before)


def _other_causes_of_loss(read: ReasonsRead) -> tuple[str, ...]:
    """A write also seems lost if only its weights were new, and the store got those wrong."""
    has_codes = read.write and (read.weights or {}).keys() == read.write.weights.keys()
    on_weights = ("exact-weights", "default-weight") if has_codes else ()
    return ("replace-on-write", *on_weights, *read.suspects)


def _weights_written(
    model: ReasonsModel,
) -> Iterator[tuple[ReasonsRead, str, float | None, float | None]]:
    for read, write in _first_reads(model):
        weights = read.weights or {}
        for row in write.rows if weights.keys() == write.weights.keys() else ():
            if row["code"] not in write.repeated:
                yield read, row["code"], row.get("weight"), weights[row["code"]]


def _later_reads(model: ReasonsModel, disturbance: Disturbance) -> Iterator[ReasonsRead]:
    return (
        read
        for read in model.reads
        if read.disturbance is disturbance and not read.write and read.before is not None
    )


def _survives(model: ReasonsModel, disturbance: Disturbance, action: str) -> Iterator[Finding]:
    for lookup in model.lookups:
        if lookup.disturbance is disturbance and lookup.has_vanished and not _other_cause(lookup):
            yield Violation(
                lookup.step, f"the item is gone after {action}", suspects=lookup.suspects
            )
    for read in _later_reads(model, disturbance):
        if (read.before or read.weights != {}) and not _other_cause(read):
            yield from _unchanged(read, action)


def _shown_by_restart(model: ReasonsModel, rule: str, action: str) -> Iterator[Finding]:
    """If restarts lose other records too, `durable` explains these as well."""
    suspects = tuple(other for other in ("durable", "exclude-is-a-tag") if other != rule)
    for lookup in model.lookups:
        if _other_cause(lookup) == rule:
            problem = f"the item is gone after {action} and a restart"
            yield Violation(lookup.step, problem, suspects=suspects)
    for read in model.reads:
        if _other_cause(read) == rule:
            problem = (
                f"after {action} and a restart, get_reasons gave {show(read.weights)} instead of "
                f"{show(read.before)}"
            )
            yield Violation(read.step, problem, suspects=suspects)


def _other_cause(seen: ReasonsRead | ItemLookup) -> str | None:
    """If a restart changed the item, the rule whose fault it may only have brought to light."""
    if seen.disturbance is not Disturbance.RESTART:
        return None
    if isinstance(seen, ItemLookup):
        has_changed, hides_exclusion = seen.has_vanished, bool(_exclude_codes_in(seen.write))
    else:
        has_changed = not seen.write and seen.before not in (None, seen.weights)
        lost = (seen.before or {}).keys() - (seen.weights or {}).keys()
        hides_exclusion = bool(lost & exclude_codes()) and (
            lost <= exclude_codes() or not seen.weights
        )
    if not has_changed:
        return None
    if seen.follows_refusal:
        return "refusal-changes-nothing"
    return "exclude-is-a-tag" if hides_exclusion else None


def _unchanged(read: ReasonsRead, action: str) -> Iterator[Finding]:
    if read.weights == read.before:
        yield PASSED
    else:
        now = "a refusal" if read.rows is None else show(read.weights)
        problem = f"after {action}, get_reasons gave {now} instead of {show(read.before)}"
        yield Violation(read.step, problem, suspects=read.suspects)


def _exclude_codes_in(write: ReasonsWrite | None) -> set[str]:
    return write.weights.keys() & exclude_codes() if write and not write.out_of_range else set()
