"""Faulty reason stores. Each names in `breaks` the `reasons` rule that it violates."""

import json
import math
import re
import sqlite3
import unicodedata
from datetime import UTC, datetime
from urllib.parse import unquote

import ctxspec

_EXCLUDE = frozenset(
    {
        "low_task_match",
        "unrelated_domain",
        "stale_context",
        "duplicate_context",
        "excluded_by_budget",
        "excluded_by_policy",
    }
)


class _Store(ctxspec.Reasons):
    """A correct store. Of a repeated code, the last row wins."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "reasons.json"
        self.codes = ctxspec.registry("reason-codes").codes
        self.items, self.rows = self.load()

    def load(self):
        return json.loads(self.path.read_text()) if self.path.exists() else ([], {})

    def dump(self):
        return self.items, self.rows

    def save(self):
        self.path.write_text(json.dumps(self.dump()))

    def key(self, item):
        return item

    def held(self, item):
        return self.rows.get(self.key(item), [])

    def weights(self, item):
        return {row["code"]: row["weight"] for row in self.held(item)}

    def add_item(self, item):
        self.items.append(item)
        self.save()

    def has_item(self, item):
        return item in self.items

    def set_reasons(self, item, reasons):
        rows = self.build(item, reasons)
        self.check_weights(rows)
        self.check_codes(rows)
        self.replace(item, self.order(self.merge(rows)))
        self.save()

    def build(self, item, reasons):
        return [
            {"code": reason["code"], "weight": self.weight(item, reason), "created_at": self.now()}
            for reason in reasons
        ]

    def weight(self, item, reason):
        return reason.get("weight", 1.0)

    def now(self):
        return datetime.now(UTC).isoformat()

    def check_weights(self, rows):
        if not all(self.in_range(row["weight"]) for row in rows):
            raise ctxspec.Refused("a weight is out of range")

    def in_range(self, weight):
        return 0 <= weight <= 1

    def check_codes(self, rows):
        if not all(self.is_known(row["code"]) for row in rows):
            raise ctxspec.Refused("a code is not in the registry")

    def is_known(self, code):
        return code in self.codes

    def merge(self, rows):
        return list({row["code"]: row for row in rows}.values())

    def order(self, rows):
        return sorted(rows, key=lambda row: row["code"])

    def replace(self, item, rows):
        self.rows[self.key(item)] = rows

    def get_reasons(self, item):
        return [dict(row) for row in self.held(item)] if item in self.items else []


def _like(pattern, text):
    """SQLite's LIKE: `%` and `_` are wildcards, and ASCII case is ignored."""
    # Atomic groups keep an id full of `%` from backtracking for ever.
    first, *rest = (re.escape(part).replace("_", ".") for part in pattern.split("%"))
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    last = f".*{rest[-1]}" if rest else ""
    return bool(re.fullmatch(first + middle + last, text, re.ASCII | re.IGNORECASE))


# answers


class HasItemReturnsCount(_Store):
    breaks = "answers"

    def has_item(self, item):
        return self.items.count(item)


class ClearedItemReturnsNone(_Store):
    breaks = "answers"

    def get_reasons(self, item):
        return None if self.rows.get(item) == [] else super().get_reasons(item)


class IdOutsideLatin1Crashes(_Store):
    """`UnicodeEncodeError` is a `ValueError`, yet no refusal."""

    breaks = "answers"

    def key(self, item):
        return item.encode("latin-1").hex()


class RepeatedCodeLeaksDatabaseError(_Store):
    breaks = "answers"

    def merge(self, rows):
        if len(super().merge(rows)) < len(rows):
            raise sqlite3.IntegrityError("UNIQUE constraint failed")
        return rows


# accepts-registry


class CatalogueLacksOneCode(_Store):
    breaks = "accepts-registry"

    def is_known(self, code):
        return code != "recent_failure_link" and super().is_known(code)


class ZeroWeightIsRefused(_Store):
    breaks = "accepts-registry"

    def in_range(self, weight):
        return 0 < weight <= 1


class ExampleWeightIsEnforcedForOneCode(_Store):
    breaks = "accepts-registry"

    def check_weights(self, rows):
        if any(row["code"] == "mandatory" and row["weight"] != 1 for row in rows):
            raise ctxspec.Refused("mandatory has the weight 1.0")
        super().check_weights(rows)


class WholeRegistryAtOnceIsRefused(_Store):
    breaks = "accepts-registry"

    def replace(self, item, rows):
        if len(rows) >= len(self.codes):
            raise ctxspec.Refused("too many reasons")
        super().replace(item, rows)


# exact-weights


class KeepsSixteenDigits(_Store):
    breaks = "exact-weights"

    def merge(self, rows):
        return [row | {"weight": float(f"{row['weight']:.16g}")} for row in super().merge(rows)]


class KeepsThirtyDecimalPlaces(_Store):
    """Only tiny weights suffer."""

    breaks = "exact-weights"

    def merge(self, rows):
        return [row | {"weight": round(row["weight"], 30)} for row in super().merge(rows)]


class ZeroWeightIsTakenForMissing(_Store):
    breaks = "exact-weights"

    def weight(self, item, reason):
        return reason.get("weight") or 1.0


class NearlyEqualWeightIsNotRewritten(_Store):
    breaks = "exact-weights"

    def replace(self, item, rows):
        old = self.weights(item)
        for row in rows:
            if math.isclose(row["weight"], old.get(row["code"], -1), abs_tol=1e-9):
                row["weight"] = old[row["code"]]
        super().replace(item, rows)


class SkipsWriteOfCloseWeights(_Store):
    breaks = "exact-weights"

    def replace(self, item, rows):
        held = self.weights(item)
        if list(held) != [row["code"] for row in rows] or not all(
            math.isclose(held[row["code"]], row["weight"]) for row in rows
        ):
            super().replace(item, rows)


class ComparesCodesAndWeightsApart(_Store):
    breaks = "exact-weights"

    def replace(self, item, rows):
        def digest(rows):
            return [sorted(row[key] for row in rows) for key in ("code", "weight")]

        if digest(rows) != digest(self.held(item)):
            super().replace(item, rows)


# default-weight


class MissingWeightKeepsStoredOne(_Store):
    breaks = "default-weight"

    def weight(self, item, reason):
        return reason.get("weight", self.weights(item).get(reason["code"], 1.0))


class MissingWeightCopiesPreviousRow(_Store):
    breaks = "default-weight"

    def build(self, item, reasons):
        self.previous = 1.0
        return super().build(item, reasons)

    def weight(self, item, reason):
        self.previous = reason.get("weight", self.previous)
        return self.previous


class ExcludeCodesDefaultToZero(_Store):
    breaks = "default-weight"

    def weight(self, item, reason):
        return reason.get("weight", 0.0 if reason["code"] in _EXCLUDE else 1.0)


# weight-range


class RangeHasToleranceAboveOne(_Store):
    breaks = "weight-range"

    def in_range(self, weight):
        return 0 <= weight <= 1 + 1e-12


class TinyNegativeWeightPasses(_Store):
    breaks = "weight-range"

    def in_range(self, weight):
        return abs(weight - 0.5) <= 0.5


class OnlyFirstEightWeightsAreChecked(_Store):
    breaks = "weight-range"

    def check_weights(self, rows):
        super().check_weights(rows[:8])


class WeightsAreCheckedAfterMerging(_Store):
    """A bad weight passes if its code comes again with a good one."""

    breaks = "weight-range"

    def check_weights(self, rows):
        super().check_weights(self.merge(rows))


class OverlayWeightsAreNotChecked(_Store):
    breaks = "weight-range"
    overlay = ("acme_private",)

    def is_known(self, code):
        return code in self.overlay or super().is_known(code)

    def check_weights(self, rows):
        super().check_weights([row for row in rows if row["code"] not in self.overlay])


class RetryOfRefusedWriteIsAcknowledged(_Store):
    breaks = "weight-range"
    last = None

    def set_reasons(self, item, reasons):
        if self.last != (item, reasons):
            self.last = (item, reasons)
            super().set_reasons(item, reasons)


# replace-on-write


class EmptyWriteIsIgnored(_Store):
    breaks = "replace-on-write"

    def replace(self, item, rows):
        if rows:
            super().replace(item, rows)


class SubsetLooksUnchanged(_Store):
    breaks = "replace-on-write"

    def replace(self, item, rows):
        old = self.weights(item)
        if not rows or any(old.get(row["code"]) != row["weight"] for row in rows):
            super().replace(item, rows)


class PayloadSeenBeforeIsSkipped(_Store):
    """Writing A, B and A again leaves B."""

    breaks = "replace-on-write"
    seen = frozenset()

    def replace(self, item, rows):
        payload = (item, *((row["code"], row["weight"]) for row in rows))
        if not rows or payload not in self.seen:
            super().replace(item, rows)
        self.seen |= {payload}


class PolicyCodeOutlivesRewrite(_Store):
    breaks = "replace-on-write"

    def replace(self, item, rows):
        kept = [row for row in self.held(item) if row["code"] == "excluded_by_policy"]
        super().replace(item, self.order(self.merge(kept + rows)))


# refusal-changes-nothing


class DeletesBeforeCheckingWeights(_Store):
    breaks = "refusal-changes-nothing"

    def set_reasons(self, item, reasons):
        self.check_codes(reasons)
        self.replace(item, [])
        super().set_reasons(item, reasons)


class DeletesBeforeCheckingCodes(_Store):
    breaks = "refusal-changes-nothing"

    def set_reasons(self, item, reasons):
        self.check_weights(self.build(item, reasons))
        self.replace(item, [])
        super().set_reasons(item, reasons)


class UpdatesWeightsUpToTheBadRow(_Store):
    """A refused write keeps the codes, but may have changed their weights."""

    breaks = "refusal-changes-nothing"

    def set_reasons(self, item, reasons):
        old = {row["code"]: row for row in self.held(item)}
        for row in self.build(item, reasons):
            self.check_weights([row])
            old.get(row["code"], {}).update(row)
        super().set_reasons(item, reasons)


class SecondRefusalRollsBackTooFar(_Store):
    breaks = "refusal-changes-nothing"
    failed = None

    def set_reasons(self, item, reasons):
        previous, self.failed = self.failed, None
        try:
            super().set_reasons(item, reasons)
        except ctxspec.Refused:
            if previous == item:
                self.replace(item, [])
            self.failed = item
            raise


# one-row-per-code


class MergesOnlyNeighbours(_Store):
    breaks = "one-row-per-code"

    def merge(self, rows):
        following = [row["code"] for row in rows[1:]] + [None]
        return [row for row, code in zip(rows, following, strict=False) if row["code"] != code]


class MergesOnlyEqualWeights(_Store):
    breaks = "one-row-per-code"

    def merge(self, rows):
        return list({(row["code"], row["weight"]): row for row in rows}.values())


class MergesInPairs(_Store):
    """Three rows of one code become two."""

    breaks = "one-row-per-code"

    def merge(self, rows):
        merged, single = [], {}
        for row in rows:
            if single.pop(row["code"], None):
                merged.append(row)
            else:
                single[row["code"]] = row
        return merged + list(single.values())


class AddsUpRepeatedWeights(_Store):
    breaks = "one-row-per-code"

    def merge(self, rows):
        return [
            row | {"weight": sum(same["weight"] for same in rows if same["code"] == row["code"])}
            for row in super().merge(rows)
        ]


# sorted


class SortsByFirstEightLetters(_Store):
    breaks = "sorted"

    def order(self, rows):
        return sorted(rows, key=lambda row: row["code"][:8])


class UnderscoreSortsAfterLetters(_Store):
    """Upper case puts `recently_modified` before `recent_failure_link`."""

    breaks = "sorted"

    def order(self, rows):
        return sorted(rows, key=lambda row: row["code"].upper())


class SurvivingRowsComeFirst(_Store):
    breaks = "sorted"

    def replace(self, item, rows):
        old = self.weights(item)
        super().replace(item, sorted(rows, key=lambda row: row["code"] not in old))


class LoadsInOrderOfWeight(_Store):
    breaks = "sorted"

    def load(self):
        items, rows = super().load()
        for held in rows.values():
            held.sort(key=lambda row: -row["weight"])
        return items, rows


# unknown-item


class UnknownItemIsRefused(_Store):
    breaks = "unknown-item"

    def get_reasons(self, item):
        if item not in self.items:
            raise ctxspec.Refused("no such item")
        return super().get_reasons(item)


class ReadingCreatesTheItem(_Store):
    breaks = "unknown-item"

    def get_reasons(self, item):
        if item not in self.items:
            self.items.append(item)
        return super().get_reasons(item)


class HasItemMatchesPrefix(_Store):
    breaks = "unknown-item"

    def has_item(self, item):
        return any(known.startswith(item) for known in self.items)


class UnknownItemFallsBackOnOtherCase(_Store):
    breaks = "unknown-item"

    def get_reasons(self, item):
        if item not in self.items:
            item = next((known for known in self.items if known.lower() == item.lower()), item)
        return super().get_reasons(item)


# items-independent


class KeyIsNormalisedUnicode(_Store):
    breaks = "items-independent"

    def key(self, item):
        return unicodedata.normalize("NFC", item)


class KeyIsCutAt255Characters(_Store):
    breaks = "items-independent"

    def key(self, item):
        return item[:255]


class KeyIsSafeFileName(_Store):
    breaks = "items-independent"

    def key(self, item):
        return re.sub(r"[/\\:]", "-", item)


class DeletesWithLike(_Store):
    breaks = "items-independent"

    def replace(self, item, rows):
        self.rows = {key: held for key, held in self.rows.items() if not _like(item, key)}
        super().replace(item, rows)


class KeyIsPercentDecoded(_Store):
    breaks = "items-independent"

    def key(self, item):
        return unquote(item)


# exclude-is-a-tag


class PolicyCodeHidesItem(_Store):
    breaks = "exclude-is-a-tag"

    def has_item(self, item):
        return super().has_item(item) and "excluded_by_policy" not in self.weights(item)


class NothingButExcludeCodesHidesItem(_Store):
    breaks = "exclude-is-a-tag"

    def has_item(self, item):
        codes = self.weights(item).keys()
        return super().has_item(item) and not (codes and codes <= _EXCLUDE)


class FullWeightExcludeHidesItem(_Store):
    breaks = "exclude-is-a-tag"

    def has_item(self, item):
        weights = self.weights(item)
        return super().has_item(item) and all(weights.get(code) != 1 for code in _EXCLUDE)


class ExcludedItemsRowsAreWithheld(_Store):
    breaks = "exclude-is-a-tag"

    def get_reasons(self, item):
        if "duplicate_context" in self.weights(item):
            raise ctxspec.Refused("the item is a duplicate")
        return super().get_reasons(item)


# durable


class ItemWithoutReasonsIsNotSaved(_Store):
    breaks = "durable"

    def dump(self):
        return [item for item in self.items if self.held(item)], self.rows


class ClearIsNotSaved(_Store):
    breaks = "durable"

    def dump(self):
        _, saved = self.load()
        return self.items, saved | {key: held for key, held in self.rows.items() if held}


class KeyDependsOnHashSeed(_Store):
    """Only a new process loses the rows."""

    breaks = "durable"
    needs_new_process = True

    def key(self, item):
        return str(hash(item))


class SavesOnlyWhatThisInstanceWrote(_Store):
    """Rows survive one restart, but not another with a write in between."""

    breaks = "durable"
    written = frozenset()

    def replace(self, item, rows):
        self.written |= {item}
        super().replace(item, rows)

    def dump(self):
        return self.items, {item: self.rows[item] for item in self.written}


# closed-catalogue


class AnySnakeCaseCodePasses(_Store):
    breaks = "closed-catalogue"

    def is_known(self, code):
        return bool(re.fullmatch(r"[a-z][a-z0-9_]*", code))


class CatalogueIgnoresCase(_Store):
    breaks = "closed-catalogue"

    def is_known(self, code):
        return super().is_known(code.lower())


class PartOfACodePasses(_Store):
    breaks = "closed-catalogue"

    def is_known(self, code):
        return code in " ".join(self.codes)


class OneKnownCodeVouchesForAll(_Store):
    breaks = "closed-catalogue"

    def check_codes(self, rows):
        if not any(self.is_known(row["code"]) for row in rows):
            super().check_codes(rows)


# timestamped


class TimestampHasNoOffset(_Store):
    breaks = "timestamped"

    def now(self):
        return super().now().removesuffix("+00:00")


class OffsetHasNoColon(_Store):
    """Good ISO 8601, and Python parses it, but not RFC 3339."""

    breaks = "timestamped"

    def now(self):
        return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S%z")


class DayAndMonthAreSwapped(_Store):
    """The clock is fixed so that the month is always out of range."""

    breaks = "timestamped"

    def now(self):
        return datetime(2026, 7, 31, tzinfo=UTC).strftime("%Y-%d-%mT%H:%M:%SZ")


class RewrittenRowLosesTimestamp(_Store):
    breaks = "timestamped"

    def replace(self, item, rows):
        old = self.weights(item)
        for row in rows:
            if row["code"] in old:
                del row["created_at"]
        super().replace(item, rows)
