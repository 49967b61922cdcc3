"""Faulty gates. Each names in `breaks` the `assumptions` rule that it violates."""

from itertools import pairwise

import ctxspec
from valid.assumptions import Journal as _Gate


class RetractsOnlyWhatIsHeld(_Gate):
    breaks = "answers"

    def retract(self, key):
        self.held()[key]
        super().retract(key)


class HasAFourthAction(_Gate):
    breaks = "one-action"

    def action(self, source, confidence, thresholds):
        return "assume" if source == "unknown" else super().action(source, confidence, thresholds)


class FoldsTheCaseOfKeys(_Gate):
    breaks = "one-action"

    def assume(self, key, text, source, confidence):
        super().assume(key.lower(), text, source, confidence)


class HoldsThirtyTwo(_Gate):
    breaks = "one-action"

    def held(self):
        return dict(list(super().held().items())[:32])


class ReadsTheUsersZeroAsOne(_Gate):
    """As fak does."""

    breaks = "trusted-threshold"

    def action(self, source, confidence, thresholds):
        unset = source == "user_stated" and not confidence
        return super().action(source, 1 if unset else confidence, thresholds)


class RoundsConfidences(_Gate):
    breaks = "trusted-threshold"

    def action(self, source, confidence, thresholds):
        return super().action(source, round(confidence, 6), thresholds)


class FailsEquality(_Gate):
    breaks = "inferred-threshold"

    def action(self, source, confidence, thresholds):
        return super().action(source, confidence - 1e-12 * (source == "inferred"), thresholds)


class TrustsGuessesLikeWitnesses(_Gate):
    breaks = "inferred-threshold"

    def action(self, source, confidence, thresholds):
        return super().action(source.replace("inferred", "witnessed"), confidence, thresholds)


class ReadsAThresholdOfZeroAsUnset(_Gate):
    breaks = "callers-thresholds"

    def report(self, thresholds):
        return super().report({name: value for name, value in (thresholds or {}).items() if value})


class KeepsTheLastCallersThresholds(_Gate):
    breaks = "callers-thresholds"
    last = None

    def report(self, thresholds):
        self.last = thresholds or self.last
        return super().report(self.last)


class ReadsAStrangeSourceAsInferred(_Gate):
    breaks = "never-used"

    def action(self, source, confidence, thresholds):
        known = source in ctxspec.registry("assumption-sources").codes
        return super().action(source if known else "inferred", confidence, thresholds)


class IsSafeWithARefreshDue(_Gate):
    breaks = "effect-safe"

    def report(self, thresholds):
        rows = super().report(thresholds)["assumptions"]
        return {"assumptions": rows, "effect_safe": all(row["action"] != "query" for row in rows)}


class ActsAndThenRefuses(_Gate):
    breaks = "effect-gated"

    def effect(self, file, thresholds):
        (self.directory / file).touch()
        super().effect(file, thresholds)


class GatesOnTheLastReport(_Gate):
    breaks = "effect-gated"
    last = None

    def report(self, thresholds):
        self.last = super().report(thresholds)
        return self.last

    def effect(self, file, thresholds):
        if not (self.last or self.report(thresholds))["effect_safe"]:
            raise ctxspec.Refused
        (self.directory / file).touch()


class LetsAWitnessOverruleTheUser(_Gate):
    breaks = "user-text-stands"

    def assume(self, key, text, source, confidence):
        if source == "witnessed" and 0 <= confidence <= 1:
            self.retract(key)
        super().assume(key, text, source, confidence)


class TidiesTheUsersText(_Gate):
    breaks = "user-text-stands"

    def assume(self, key, text, source, confidence):
        super().assume(key, text.strip(), source, confidence)


class RefreshesWhatFollowsAStaleFact(_Gate):
    breaks = "order-free"

    def report(self, thresholds):
        report = super().report(thresholds)
        rows = report["assumptions"]
        for before, row in pairwise(rows):
            if before["action"] == "refresh" and row["action"] == "query":
                row["action"] = "refresh"
        return report


class AsksAboutStaleFacts(_Gate):
    breaks = "stale-refreshes"

    def action(self, source, confidence, thresholds):
        return super().action(source, confidence, thresholds).replace("refresh", "query")


class TakesANegativeConfidence(_Gate):
    breaks = "confidence-range"

    def assume(self, key, text, source, confidence):
        super().assume(key, text, source, max(confidence, 0))


class StripsKeys(_Gate):
    breaks = "one-action"

    def retract(self, key):
        super().retract(key.strip())


class HoldsTwoHundredFiftySix(_Gate):
    breaks = "one-action"

    def held(self):
        return dict([*super().held().items()][-256:])


class IgnoresTheCaseOfASource(_Gate):
    breaks = "never-used"

    def action(self, source, confidence, thresholds):
        return super().action(source.lower(), confidence, thresholds)


class TakesTheConfidenceOfAContradiction(_Gate):
    breaks = "user-text-stands"

    def assume(self, key, text, source, confidence):
        old = self.held().get(key)
        if old and old[1] == "user_stated" != source:
            text, source = old[:2]
        super().assume(key, text, source, confidence)


class ChangesTheUsersLineEnds(_Gate):
    breaks = "user-text-stands"

    def assume(self, key, text, source, confidence):
        super().assume(key, text.replace("\r\n", "\n"), source, confidence)


class KeepsTheTextOfAGuess(_Gate):
    breaks = "one-action"

    def assume(self, key, text, source, confidence):
        old = self.held().get(key)
        is_revised = old and old[1] == source == "inferred"
        super().assume(key, old[0] if is_revised else text, source, confidence)


class KeepsTheBetterSourceOfAText(_Gate):
    breaks = "inferred-threshold"

    def assume(self, key, text, source, confidence):
        is_known = self.held().get(key, ())[:2] == (text, "witnessed") and source == "inferred"
        super().assume(key, text, "witnessed" if is_known else source, confidence)


class NeverTakesAGuessForCertain(_Gate):
    breaks = "inferred-threshold"

    def action(self, source, confidence, thresholds):
        ceiling = 0.999 if source == "inferred" else 1
        return super().action(source, min(confidence, ceiling), thresholds)


class KeepsTheThresholdsOfARefusedEffect(_Gate):
    breaks = "callers-thresholds"

    def effect(self, file, thresholds):
        vars(self).update(thresholds or {})
        super().effect(file, None)
        for name in thresholds or {}:
            delattr(self, name)


class CachesThresholdsByValue(_Gate):
    breaks = "callers-thresholds"

    def report(self, thresholds):
        cache = vars(self).setdefault("cache", {})
        return super().report(cache.setdefault((*(thresholds or {}).values(),), thresholds))


class LocksAKeyOnARefusedStatement(_Gate):
    breaks = "one-action"

    def assume(self, key, text, source, confidence):
        locked = vars(self).setdefault("locked", set())
        if source == "user_stated":
            locked.add(key)
        elif key in locked:
            raise ctxspec.Refused
        super().assume(key, text, source, confidence)

    def retract(self, key):
        vars(self).get("locked", set()).discard(key)
        super().retract(key)


class GatesByTheDefaults(_Gate):
    breaks = "callers-thresholds"

    def effect(self, file, thresholds):
        super().effect(file, None)


class NeverUsesAConfidenceOfZero(_Gate):
    breaks = "trusted-threshold"

    def action(self, source, confidence, thresholds):
        return super().action(source, confidence or -1, thresholds)


class GatesGuessesByOneThreshold(_Gate):
    """Its report also holds a guess to `min_confidence`."""

    breaks = "effect-gated"

    def effect(self, file, thresholds):
        bars = dict(thresholds or {})
        if all(source == "inferred" for _, source, _ in self.held().values()):
            bars["min_confidence"] = 0
        super().effect(file, bars)


class IgnoresTheUsersLessConfidentCorrection(_Gate):
    breaks = "one-action"

    def assume(self, key, text, source, confidence):
        old = self.held().get(key)
        is_weaker = old and old[1] == source == "user_stated" and 0 <= confidence < old[2]
        if not (is_weaker and text != old[0]):
            super().assume(key, text, source, confidence)


class DropsAContradictedStatement(_Gate):
    breaks = "user-text-stands"

    def assume(self, key, text, source, confidence):
        if source == "stale" and self.held().get(key, ())[1:2] == ("user_stated",):
            return self.retract(key)
        return super().assume(key, text, source, confidence)


class DoubtsTheUserALittle(_Gate):
    breaks = "user-text-stands"

    def assume(self, key, text, source, confidence):
        old = self.held().get(key)
        if old and old[1] == "user_stated" != source:
            text, source, confidence = old[0], old[1], old[2] * 0.999
        super().assume(key, text, source, confidence)


class CutsLongKeys(_Gate):
    breaks = "one-action"

    def assume(self, key, text, source, confidence):
        super().assume(key[:255], text, source, confidence)


class ComparesTheLowestConfidenceWithTheHighestThreshold(_Gate):
    breaks = "effect-safe"

    def report(self, thresholds):
        report, held = super().report(thresholds), self.held().values()
        if not thresholds and any(source == "inferred" for _, source, _ in held):
            report["effect_safe"] &= min(entry[2] for entry in held) >= self.min_inferred
        return report
