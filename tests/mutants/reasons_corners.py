"""Faulty reason stores that only rare ids, sizes, lists or received codes show."""

import html
import unicodedata

import ctxspec
from mutants.reasons import _Store


class KeyDropsInvisibleCharacters(_Store):
    breaks = "items-independent"

    def key(self, item):
        return "".join(char for char in item if unicodedata.category(char) != "Cf")


class KeyIsUnescaped(_Store):
    breaks = "items-independent"

    def key(self, item):
        return html.unescape(item)


class KeyIsCutAt1024Characters(_Store):
    breaks = "items-independent"

    def key(self, item):
        return item[:1024]


class StarMatchesEveryItem(_Store):
    breaks = "unknown-item"

    def has_item(self, item):
        return super().has_item(item) or (item == "*" and bool(self.items))


class CodeMayEndInALineBreak(_Store):
    """As with a regular expression that ends in `$`."""

    breaks = "closed-catalogue"

    def is_known(self, code):
        return super().is_known(code.removesuffix("\n"))


class CompactionKeepsOnlyTheBusyItem(_Store):
    breaks, writes = "items-independent", None

    def replace(self, item, rows):
        self.writes = [*(self.writes or []), item]
        if self.writes.count(item) == 128:
            self.rows = {}
        super().replace(item, rows)


class ListsTheHeaviestFirst(_Store):
    breaks, lists_items = "weights-do-not-rank", True

    def list_items(self):
        return sorted(self.items, key=lambda item: -sum(self.weights(item).values()))


class ListsNoWeightlessItem(ListsTheHeaviestFirst):
    def list_items(self):
        return [item for item in self.items if [*self.weights(item).values()] != [0]]


class RefusesAnImportWithAForeignCode(_Store):
    breaks, receives = "overlay-not-required", True

    def receive(self, item, reasons):
        self.set_reasons(item, reasons)


class CannotReadAForeignCode(RefusesAnImportWithAForeignCode):
    def receive(self, item, reasons):
        self.replace(item, self.order(self.build(item, reasons)))
        self.save()

    def get_reasons(self, item):
        if not all(map(self.is_known, self.weights(item))):
            raise ctxspec.Refused("the overlay is missing")
        return super().get_reasons(item)


class IgnoresAnImportOfOnlyForeignCodes(RefusesAnImportWithAForeignCode):
    def receive(self, item, reasons):
        if known := [reason for reason in reasons if self.is_known(reason["code"])]:
            self.set_reasons(item, known)


class _Importing(_Store):
    receives = True

    def receive(self, item, reasons):
        self.replace(item, self.order(self.build(item, reasons)))
        self.save()


class SkipsARepeatedWriteAfterAnImport(_Importing):
    breaks, last = "replace-on-write", None

    def set_reasons(self, item, reasons):
        if self.last != (item, reasons):
            super().set_reasons(item, reasons)
            self.last = item, reasons


class AcceptsCodesThatItImported(_Importing):
    breaks = "closed-catalogue"

    def is_known(self, code):
        return super().is_known(code) or any(code in self.weights(item) for item in self.items)


class ListsForeignCodesLast(_Importing):
    breaks = "sorted"

    def get_reasons(self, item):
        return sorted(super().get_reasons(item), key=lambda row: not self.is_known(row["code"]))


class HasNoRoomForItsOverlay(_Store):
    breaks, overlay = "accepts-registry", ("legal_hold",)

    def check_codes(self, rows):
        if len(rows) > len(self.codes):
            raise ctxspec.Refused("too many rows")
        super().check_codes([row for row in rows if row["code"] not in self.overlay])


class ClearsTheFileBeforeChecking(_Store):
    breaks = "refusal-changes-nothing"

    def set_reasons(self, item, reasons):
        held = self.rows.pop(item, [])
        self.save()
        self.rows[item] = held
        super().set_reasons(item, reasons)


class SavesNoItemThatIsOnlyExcluded(_Store):
    breaks = "exclude-is-a-tag"

    def dump(self):
        gone = [item for item in self.items if [*self.weights(item)] == ["excluded_by_policy"]]
        return [item for item in self.items if item not in gone], self.rows


class SavesIdsInLowerCase(_Store):
    breaks = "items-independent"

    def load(self):
        items, rows = super().load()
        merged = {item.lower(): held for item, held in rows.items()}
        return items, {item: merged.get(item.lower(), []) for item in items}


class RollsBackAWriteThatWasNotRead(_Store):
    """Only a read or `close` commits."""

    breaks, committed = "refusal-changes-nothing", None

    def set_reasons(self, item, reasons):
        self.committed = dict(self.rows) if self.committed is None else self.committed
        try:
            super().set_reasons(item, reasons)
        except ctxspec.Refused:
            self.rows = dict(self.committed)
            raise

    def get_reasons(self, item):
        self.committed = None
        return super().get_reasons(item)


class DropsEveryRowOfARepeatedCode(_Store):
    breaks = "one-row-per-code"

    def merge(self, rows):
        codes = [row["code"] for row in rows]
        return [row for row in rows if codes.count(row["code"]) == 1]


class RoundsImportedWeights(_Importing):
    breaks = "exact-weights"

    def receive(self, item, reasons):
        super().receive(item, [row | {"weight": round(row.get("weight", 1), 9)} for row in reasons])


class ImportsNoExcludeCodes(_Importing):
    breaks = "exclude-is-a-tag"

    def receive(self, item, reasons):
        super().receive(item, [row for row in reasons if row["code"] != "excluded_by_policy"])


class SortsInUtf16(_Importing):
    breaks = "sorted"

    def order(self, rows):
        return sorted(rows, key=lambda row: row["code"].encode("utf-16-be"))


class KeyHasOnlyTheEndsOfAnId(_Store):
    breaks = "items-independent"

    def key(self, item):
        return item[:2048] + item[2048:][-2048:]


class ListsByTheWeightOfAUsersPin(ListsTheHeaviestFirst):
    def list_items(self):
        return sorted(self.items, key=lambda item: -self.weights(item).get("user_pinned", 0))


class KeyIsStrippedOfUnicodeSpaces(_Store):
    breaks = "items-independent"

    def key(self, item):
        return item.strip()
