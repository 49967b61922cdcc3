"""Gates on assumptions that are unlike the reference, and valid."""

from decimal import Decimal

import ctxspec


class Journal(ctxspec.Assumptions):
    """Replays a journal for each question, and ignores what would overrule the user."""

    def __init__(self, directory):
        super().__init__(directory)
        self.journal = []

    def assume(self, key, text, source, confidence):
        if not 0 <= confidence <= 1:
            raise ValueError("confidence")
        self.journal.append((key, (text, source, confidence)))

    def retract(self, key):
        self.journal.append((key, None))

    def held(self):
        held = {}
        for key, entry in self.journal:
            if entry is None:
                held.pop(key, None)
            elif entry[1] == "user_stated" or key not in held or held[key][1] != "user_stated":
                held[key] = entry
        return held

    def action(self, source, confidence, thresholds):
        bars = {"min_confidence": self.min_confidence, "min_inferred": self.min_inferred}
        bars |= thresholds or {}
        trusted = bars["min_confidence"]
        needed = {"user_stated": trusted, "witnessed": trusted, "inferred": max(bars.values())}
        if source in needed and Decimal(confidence) >= Decimal(needed[source]):
            return "use"
        return "refresh" if source == "stale" else "query"

    def report(self, thresholds):
        rows = [
            {"key": key, "text": text, "action": self.action(*basis, thresholds), "basis": basis}
            for key, (text, *basis) in reversed(self.held().items())
        ]
        return {"assumptions": rows, "effect_safe": all(row["action"] == "use" for row in rows)}

    def effect(self, file, thresholds):
        if not self.report(thresholds)["effect_safe"]:
            raise ctxspec.Refused
        (self.directory / file).write_text("done")


class Strict(Journal):
    min_confidence = 0.9
    min_inferred = 1

    def assume(self, key, text, source, confidence):
        if source not in ctxspec.registry("assumption-sources").codes:
            raise ValueError("source")
        super().assume(key, text, source, confidence)


class ClampsAndRefreshes(Journal):
    warns = ("confidence-range", "stale-refreshes")

    def assume(self, key, text, source, confidence):
        super().assume(key, text, source, min(1, max(0, confidence)))

    def action(self, source, confidence, thresholds):
        return "use" if super().action(source, confidence, thresholds) == "use" else "refresh"
