"""Two valid gates on assumptions, and eight faulty ones."""

import unicodedata

import ctxspec

_USER = "user_stated"
_SOURCES = (_USER, "witnessed", "inferred", "stale", "unknown")


class Table(ctxspec.Assumptions):
    """A row for each key. Accepts any source, and refuses to overrule the user."""

    def __init__(self, directory):
        super().__init__(directory)
        self._rows = {}

    def _slot(self, key):
        return key

    def _is_users(self, key):
        return self._rows.get(self._slot(key), {}).get("source") == _USER

    def assume(self, key, text, source, confidence):
        if not 0 <= confidence <= 1:
            raise ValueError("a confidence is between 0 and 1")
        if source != _USER and self._is_users(key):
            raise ctxspec.Refused("the user stated this")
        row = {"key": key, "text": text, "source": source, "confidence": confidence}
        self._rows[self._slot(key)] = row

    def retract(self, key):
        self._rows.pop(self._slot(key), None)

    def _bars(self, thresholds):
        defaults = {"min_confidence": self.min_confidence, "min_inferred": self.min_inferred}
        return {**defaults, **(thresholds or {})}

    def _action(self, row, bars):
        if row["source"] in (_USER, "witnessed"):
            return "use" if row["confidence"] >= bars["min_confidence"] else "query"
        if row["source"] == "inferred":
            return "use" if row["confidence"] >= bars["min_inferred"] else "query"
        return "refresh" if row["source"] == "stale" else "query"

    def report(self, thresholds):
        bars = self._bars(thresholds)
        rows = [
            {"key": row["key"], "text": row["text"], "action": self._action(row, bars)}
            for row in self._rows.values()
        ]
        return {"assumptions": rows, "effect_safe": all(row["action"] == "use" for row in rows)}

    def _is_safe(self, thresholds):
        return self.report(thresholds)["effect_safe"]

    def effect(self, file, thresholds):
        if not self._is_safe(thresholds):
            raise ctxspec.Refused("an assumption is unresolved")
        (self.directory / file).touch()


class History(ctxspec.Assumptions):
    """Replays a list of claims. Refuses odd sources, and ignores attempts on the user's keys."""

    min_confidence = 0.5
    min_inferred = 0.9
    warns = ["stale-refreshes"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._claims = []

    def assume(self, key, text, source, confidence):
        if source not in _SOURCES or not 0 <= confidence <= 1:
            raise ctxspec.Refused("not a valid claim")
        self._claims.append((key, (text, source, confidence)))

    def retract(self, key):
        self._claims.append((key, None))

    def _winner(self, old, new):
        return old if old and new and old[1] == _USER and new[1] != _USER else new

    def _current(self):
        current = {}
        for key, claim in self._claims:
            current[key] = self._winner(current.get(key), claim)
        return sorted((key, *claim) for key, claim in current.items() if claim)

    def _needs(self, thresholds):
        given = thresholds or {}
        trusted = given.get("min_confidence", self.min_confidence)
        inferred = max(trusted, given.get("min_inferred", self.min_inferred))
        return {_USER: trusted, "witnessed": trusted, "inferred": inferred}

    def report(self, thresholds):
        needs, rows, doubts = self._needs(thresholds), [], 0
        for key, text, source, confidence in self._current():
            usable = source in needs and confidence >= needs[source]
            doubts += not usable
            other = "refresh" if source in ("stale", "witnessed") else "query"
            rows.append({"key": key, "text": text, "action": "use" if usable else other})
        return {"assumptions": rows, "effect_safe": not doubts}

    def effect(self, file, thresholds):
        if not self.report(thresholds)["effect_safe"]:
            raise ValueError("settle the doubts first")
        (self.directory / file).write_text("done\n")


class ClearanceOutlivesReplacement(Table):
    """A passed gate is remembered by keys and thresholds, so a replaced row is not assessed."""

    breaks = "effect-gated"
    _cleared = None

    def _is_safe(self, thresholds):
        stamp = (sorted(self._rows), self._bars(thresholds))
        if stamp != self._cleared and super()._is_safe(thresholds):
            self._cleared = stamp
        return stamp == self._cleared


class RefusedEffectKeepsThresholds(Table):
    """`effect` swaps its thresholds in, and has no `finally` to swap them out on a refusal."""

    breaks = "callers-thresholds"
    _override = None

    def _bars(self, thresholds):
        return super()._bars(thresholds or self._override)

    def effect(self, file, thresholds):
        self._override = thresholds
        super().effect(file, None)
        self._override = None


class LockSurvivesRetraction(Table):
    """The set of the user's keys is not cleared by `retract`, so other sources stay refused."""

    breaks = "one-action"
    _locked = frozenset()

    def _is_users(self, key):
        return key in self._locked

    def assume(self, key, text, source, confidence):
        super().assume(key, text, source, confidence)
        if source == _USER:
            self._locked |= {key}


class NormalisedKeys(Table):
    """Rows are indexed by the key's NFC form, so two different keys can share a row."""

    breaks = "one-action"

    def _slot(self, key):
        return unicodedata.normalize("NFC", key)


class CorroborationRaisesConfidence(History):
    """Another source that repeats the user's words raises the confidence of the user's claim."""

    breaks = "user-text-stands"

    def _winner(self, old, new):
        winner = super()._winner(old, new)
        if new and winner is old and new[0] == old[0]:
            return (old[0], old[1], max(old[2], new[2]))
        return winner


class StaleMarkIsDuplicate(History):
    """The test for a repeat omits the source, so marking an observation stale does nothing."""

    breaks = "never-used"

    def _winner(self, old, new):
        if old and new and new[1] != _USER and (old[0], old[2]) == (new[0], new[2]):
            return old
        return super()._winner(old, new)


class InferredInWholePercents(Table):
    """An inference is scored in whole percents, so one just under the threshold is used."""

    breaks = "inferred-threshold"

    def _action(self, row, bars):
        if row["source"] == "inferred":
            enough = round(row["confidence"] * 100) >= round(bars["min_inferred"] * 100)
            return "use" if enough else "query"
        return super()._action(row, bars)


class RestatingNeverLowers(History):
    """The same text from the same trusted source keeps its best confidence, despite doubt."""

    breaks = "trusted-threshold"

    def _winner(self, old, new):
        if old and new and old[:2] == new[:2] and new[1] in (_USER, "witnessed"):
            return max(old, new)
        return super()._winner(old, new)
