"""Faulty memories that work as long as nothing is said twice, and nothing nearly collides."""

import unicodedata

from valid.promotion import Inbox as _Inbox
from valid.promotion import Shelves as _Memory


class PromotesAPreferenceAgainstItsLabel(_Memory):
    breaks = "turn-ends"

    def facts(self, now):
        return super().facts(now) + vars(self).get("_preferences", [])

    def observe(self, fact, now):
        if fact.get("durability") == "turn" and fact["text"].startswith("I prefer"):
            vars(self).setdefault("_preferences", []).append(fact)
        super().observe(fact, now)


class DeletesAnIdleSessionAsEmpty(_Memory):
    breaks = "session-lasts"

    def __init__(self, directory):
        super().__init__(directory)
        self._is_used = False

    def __getattribute__(self, name):
        if name in ("observe", "facts", "records", "end_turn", "reset"):
            self._is_used = True
        return super().__getattribute__(name)

    def close(self):
        if not self._is_used:
            self.kept = [fact for fact in self.kept if fact["durability"] != "session"]
        super().close()


class AgesSessionFacts(_Memory):
    breaks = "session-lasts"

    def end_turn(self):
        for fact in self.kept:
            fact["age"] = fact.get("age", 0) + (fact["durability"] == "session")
        self.kept = [fact for fact in self.kept if fact["age"] < 100]
        super().end_turn()


class KeepsTheFirstExpiryOfAText(_Memory):
    breaks = "bounded-expires"

    def observe(self, fact, now):
        for old in self.kept:
            if old["text"] == fact["text"] and "expires" in old and "expires" in fact:
                fact = fact | {"expires": old["expires"]}
        super().observe(fact, now)


class SkipsATextThatItHas(_Memory):
    """A session fact that is said again as durable still ends with the conversation."""

    breaks = "durable-stays"

    def observe(self, fact, now):
        is_known = any(old["text"] == fact["text"] for old in self.kept)
        if not (is_known and fact.get("durability") == "durable"):
            super().observe(fact, now)


class KeepsTheExpiryOfASpan(_Memory):
    breaks = "durable-stays"

    def observe(self, fact, now):
        for old in self.kept:
            if old["span"] == fact["span"] and fact.get("durability") == "durable":
                fact = old | fact
        super().observe(fact, now)


class MergesNormalisedTexts(_Memory):
    breaks = "durable-stays"

    def facts(self, now):
        merged = {}
        for fact in super().facts(now):
            is_durable = fact["durability"] == "durable"
            merged[unicodedata.normalize("NFC", fact["text"]) if is_durable else id(fact)] = fact
        return [*merged.values()]


class ListsAThousandFacts(_Memory):
    breaks = "durable-stays"

    def facts(self, now):
        return super().facts(now)[:1000]


class IgnoresTheCaseOfAClass(_Memory):
    breaks = "unclassified-is-turn"

    def classify(self, fact):
        return super().classify(fact | {"durability": fact.get("durability", "").lower()})


class KeepsTheFirstRecordOfAText(_Memory):
    breaks = "recorded"

    def records(self):
        return [*{record["text"]: record for record in reversed(self.trail)}.values()]


class StripsTheSpanOfARecord(_Memory):
    breaks = "recorded"

    def records(self):
        return [record | {"span": record["span"].strip()} for record in self.trail]


class KeepsTheConsentOfAText(_Memory):
    breaks = "explicit-is-durable"

    def classify(self, fact):
        durability, consent = super().classify(fact)
        twins = [old for old in self.kept if old["text"] == fact["text"]]
        return durability, twins[0]["consent"] if twins and consent == "explicit" else consent


class MergesASessionFactIntoABoundedOne(_Memory):
    breaks = "session-lasts"

    def observe(self, fact, now):
        twins = [old for old in self.kept if old["text"] == fact["text"]]
        is_known = any(old.get("expires", 0) > now for old in twins)
        if not (is_known and fact.get("durability") == "session"):
            super().observe(fact, now)


class RecordsOnlyLabelledFacts(_Memory):
    breaks = "recorded"

    def records(self):
        return [record for record in self.trail if not self._is_guessed(record)]

    def _is_guessed(self, record):
        return record["span"] in vars(self).get("_guessed", ())

    def guess(self, fact):
        vars(self).setdefault("_guessed", set()).add(fact["span"])
        return super().guess(fact)


class ListsTwinsButRecordsOne(_Memory):
    breaks = "recorded"

    def records(self):
        keys = [(each["text"], each["durability"], each["consent"]) for each in self.trail]
        return [*dict(zip(keys, self.trail, strict=True)).values()]


class TakesAPreferenceForConsent(_Memory):
    breaks = "consent-as-given"

    def guess(self, fact):
        durability, consent = super().guess(fact)
        return durability, "explicit" if durability == "durable" else consent


class KeepsTheTimeFromATool(_Memory):
    breaks = "time-not-promoted"

    def guess(self, fact):
        is_reading = fact["role"] == "tool" and fact["text"].startswith("The time")
        return ("durable", "unknown") if is_reading else super().guess(fact)


class KeepsTheModelsPreference(_Memory):
    breaks = "remark-not-promoted"

    def guess(self, fact):
        is_preference = fact["text"].startswith("I prefer")
        return super().guess(fact | {"role": "user"} if is_preference else fact)


class DropsANewQuestionOnRestart(_Inbox):
    breaks = "unclear-is-asked"

    def close(self):
        self.pending = [fact for fact in self.pending if fact["durability"] != "unclear"]
        super().close()


class KeepsALateRequestForGood(_Inbox):
    breaks = "explicit-expiry-holds"

    def observe(self, fact, now):
        if fact.get("consent") == "explicit" and "expires" in fact and fact["expires"] < now:
            fact = {name: value for name, value in fact.items() if name != "expires"}
        super().observe(fact, now)


class KeepsATurnFactWithALastingTwin(_Memory):
    breaks = "turn-ends"

    def end_turn(self):
        twins = {fact["text"]: fact for fact in self.kept if fact["durability"] == "durable"}
        for fact in self.pending:
            if fact["durability"] == "turn" and fact["text"] in twins:
                self.kept.append(twins[fact["text"]] | {"span": fact["span"]})
        super().end_turn()


class SparesASessionFactWithADurableTwin(_Memory):
    breaks = "session-lasts"

    def end_conversation(self):
        self.end_turn()
        texts = {fact["text"] for fact in self.kept if fact["durability"] == "durable"}
        self.kept = [
            fact for fact in self.kept if fact["durability"] != "session" or fact["text"] in texts
        ]


class StoresOneFactForEachText(_Memory):
    breaks = "durable-stays"

    def close(self):
        self.kept = [*{fact["text"]: fact for fact in self.kept}.values()]
        super().close()


class PromotesWhatIsSaidOften(_Memory):
    breaks = "unclassified-is-turn"

    def guess(self, fact):
        seen = vars(self).setdefault("_seen", [])
        seen.append(fact["text"])
        return ("durable", "unknown") if seen.count(fact["text"]) > 3 else super().guess(fact)


class RecordsARepeatUnderTheFirstSpan(_Memory):
    breaks = "recorded"

    def records(self):
        first = {(each["text"], each["durability"]): each["span"] for each in self.trail[::-1]}
        return [each | {"span": first[each["text"], each["durability"]]} for each in self.trail]


class RecordsNoAnswer(_Inbox):
    breaks = "recorded"

    def answer_question(self, span, keep):
        vars(self).setdefault("_answered", set()).add(span)
        super().answer_question(span, keep)

    def records(self):
        return [each for each in self.trail if each["span"] not in vars(self).get("_answered", ())]


class RecordsExplicitConsentAsInferred(_Memory):
    breaks = "consent-as-given"

    def classify(self, fact):
        durability, consent = super().classify(fact)
        return durability, "inferred" if fact.get("consent") == "explicit" else consent
