"""Two valid gates on assumptions, and eight faulty ones."""

from array import array
from collections import namedtuple

import ctxspec

_USER = "user_stated"
_SOURCES = (_USER, "witnessed", "inferred", "stale", "unknown")
_Entry = namedtuple("_Entry", "key text source confidence")


class StrictTable(ctxspec.Assumptions):
    """A table by key. It refuses all that it may, and a guess has to reach both thresholds."""

    def __init__(self, directory):
        super().__init__(directory)
        self._table = {}

    def assume(self, key, text, source, confidence):
        if not 0 <= confidence <= 1:
            raise ValueError("a confidence lies between 0 and 1")
        if source not in _SOURCES:
            raise ValueError("the source is not registered")
        old = self._table.get(key)
        if old and old.source == _USER and source != _USER:
            raise ctxspec.Refused("only the user replaces what the user stated")
        self._store(_Entry(key, text, source, confidence))

    def retract(self, key):
        self._table.pop(key, None)

    def report(self, thresholds):
        rows = self._rows(thresholds)
        return {"assumptions": rows, "effect_safe": self._is_safe(rows)}

    def effect(self, file, thresholds):
        if blockers := self._blockers(thresholds):
            raise ctxspec.Refused(f"{len(blockers)} assumptions are unresolved")
        (self.directory / file).touch()

    def _store(self, entry):
        self._table[entry.key] = entry

    def _is_safe(self, rows):
        return all(row["action"] == "use" for row in rows)

    def _blockers(self, thresholds):
        return {row["key"] for row in self._rows(thresholds) if row["action"] != "use"}

    def _rows(self, thresholds):
        return [
            {"key": entry.key, "text": entry.text, "action": self._action(entry, thresholds or {})}
            for entry in self._table.values()
        ]

    def _action(self, entry, thresholds):
        if entry.source == "stale":
            return "refresh"
        if entry.source == "unknown":
            return "query"
        bar = thresholds.get("min_confidence", self.min_confidence)
        if entry.source == "inferred":
            bar = max(bar, thresholds.get("min_inferred", self.min_inferred))
        return "use" if entry.confidence >= bar else "query"


class LenientJournal(ctxspec.Assumptions):
    """Replays a journal, and never refuses an assumption. A guess has only its own threshold.

    It takes a confidence outside 0 to 1 but does not use it, and looks up a doubtful sighting.
    """

    min_confidence = 0.5
    min_inferred = 0.9
    warns = ["confidence-range", "stale-refreshes"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._journal = []

    def assume(self, key, text, source, confidence):
        self._journal.append(_Entry(key, text, source, confidence))

    def retract(self, key):
        self._journal = [entry for entry in self._journal if entry.key != key]

    def report(self, thresholds):
        entries = self._replay()
        usable = self._usable(entries, thresholds)
        rows = []
        for entry in sorted(entries, reverse=True):
            otherwise = "refresh" if entry.source in ("stale", "witnessed") else "query"
            action = "use" if entry.key in usable else otherwise
            rows.append({"key": entry.key, "text": entry.text, "action": action})
        return {"assumptions": rows, "effect_safe": len(usable) == len(rows)}

    def effect(self, file, thresholds):
        if not self.report(thresholds)["effect_safe"]:
            raise ctxspec.Refused("not yet")
        (self.directory / file).write_text("done\n")

    def _replay(self):
        stated = {entry.key: entry for entry in self._journal if entry.source == _USER}
        return list(({entry.key: entry for entry in self._journal} | stated).values())

    def _bars(self, thresholds):
        given = thresholds or {}
        trusted = given.get("min_confidence", self.min_confidence)
        inferred = given.get("min_inferred", self.min_inferred)
        return {_USER: trusted, "witnessed": trusted, "inferred": inferred}

    def _usable(self, entries, thresholds):
        bars = self._bars(thresholds)
        return {
            entry.key
            for entry in entries
            if entry.source in bars and bars[entry.source] <= entry.confidence <= 1
        }


class RetractTakesChildren(StrictTable):
    """Treats dotted keys as a tree, so retracting `db` also hides the current `db.host`."""

    breaks = "one-action"

    def retract(self, key):
        for each in list(self._table):
            if each == key or each.startswith(key + "."):
                del self._table[each]


class SinglePrecision(StrictTable):
    """Stores confidences as 32-bit floats, so exactly 0.65 falls just short of the threshold."""

    breaks = "trusted-threshold"

    def _store(self, entry):
        super()._store(entry._replace(confidence=array("f", [entry.confidence])[0]))


class RelabellingSkipped(StrictTable):
    """Skips a write with the same text and confidence, so a fact marked stale is still used."""

    breaks = "never-used"

    def _store(self, entry):
        old = self._table.get(entry.key)
        is_same = old and (old.text, old.confidence) == (entry.text, entry.confidence)
        if entry.source == _USER or not is_same:
            super()._store(entry)


class RetryChecksOldBlockers(StrictTable):
    """After a refusal, the next effect checks only what blocked it, and misses any new doubt."""

    breaks = "effect-gated"
    _waiting = frozenset()

    def _blockers(self, thresholds):
        found = super()._blockers(thresholds)
        self._waiting = found & self._waiting if self._waiting else found
        return self._waiting


class LastPageDecides(StrictTable):
    """Goes through the rows in pages of 50, and each page overwrites the flag of the one before."""

    breaks = "effect-safe"

    def _is_safe(self, rows):
        is_safe = True
        for first in range(0, len(rows), 50):
            is_safe = super()._is_safe(rows[first : first + 50])
        return is_safe


class SecondAttemptWins(LenientJournal):
    """Asks who wrote last, counting ignored writes, so a second attempt overrules the user."""

    breaks = "user-text-stands"

    def _replay(self):
        current, writer = {}, {}
        for entry in self._journal:
            if entry.source == _USER or writer.get(entry.key) != _USER:
                current[entry.key] = entry
            writer[entry.key] = entry.source
        return list(current.values())


class ThresholdsCachedByValue(LenientJournal):
    """Caches the thresholds by their values without their names.

    So `{"min_inferred": x}` gets the bars of an earlier call with `{"min_confidence": x}`.
    """

    breaks = "callers-thresholds"

    def __init__(self, directory):
        super().__init__(directory)
        self._known = {}

    def _bars(self, thresholds):
        tag = tuple(value for _, value in sorted((thresholds or {}).items()))
        if tag not in self._known:
            self._known[tag] = super()._bars(thresholds)
        return self._known[tag]


class FirstWordingDecides(LenientJournal):
    """Scores a text from one source only once, so the key that came first decides for the rest."""

    breaks = "order-free"

    def _usable(self, entries, thresholds):
        first = {}
        for entry in entries:
            first.setdefault((entry.text, entry.source), entry)
        usable = super()._usable(first.values(), thresholds)
        return {entry.key for entry in entries if first[entry.text, entry.source].key in usable}
