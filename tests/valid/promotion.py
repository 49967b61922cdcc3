"""Memories that are unlike the reference, and valid."""

import json
import re

import ctxspec

CLASSES = ctxspec.registry("durability-classes").codes
REQUEST = re.compile(r"(?i)(^|\. )((please )?remember|don't forget) [^?]*$|can you remember that")


class Shelves(ctxspec.Promotion):
    """Promotes when the turn ends, and records only what outlasts the conversation."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "memory.json"
        saved = json.loads(self.path.read_text()) if self.path.exists() else ([], [], [])
        self.pending, self.kept, self.trail = saved

    def close(self):
        self.path.write_text(json.dumps([self.pending, self.kept, self.trail]))

    def guess(self, fact):
        if fact["role"] == "user" and REQUEST.search(fact["text"]):
            return "durable", "explicit"
        if fact["role"] == "user" and re.fullmatch(r"I prefer [\w ]+\.", fact["text"]):
            return "durable", "inferred"
        return "turn", "unknown"

    def classify(self, fact):
        if fact.get("consent") == "explicit":
            return "durable", "explicit"
        if fact.get("durability") not in CLASSES:
            return self.guess(fact)
        return fact["durability"], "inferred" if fact.get("consent") == "inferred" else "unknown"

    def observe(self, fact, now):
        durability, consent = self.classify(fact)
        self.pending.append(fact | {"durability": durability, "consent": consent})

    def end_turn(self):
        self.kept += [fact for fact in self.pending if fact["durability"] != "turn"]
        self.trail += [
            fact for fact in self.pending if fact["durability"] in ("bounded", "durable")
        ]
        self.pending = []

    def reset(self):
        self.pending = [fact for fact in self.pending if fact["durability"] != "turn"]

    def end_conversation(self):
        self.end_turn()
        self.kept = [fact for fact in self.kept if fact["durability"] != "session"]

    def facts(self, now):
        return [fact for fact in self.kept if now <= fact.get("expires", now)]

    def records(self):
        return self.trail


class RewordsAndPurges(Shelves):
    def facts(self, now):
        self.trail = [record for record in self.trail if now < record.get("expires", now + 1)]
        return [fact | {"text": f"Noted: {fact['text']}"} for fact in super().facts(now)]


class MergesEqualTexts(Shelves):
    """Keeps one fact and one record for each text, under the span of its first lasting copy."""

    def end_turn(self):
        super().end_turn()
        first, durable = {}, {}
        for fact in self.kept:
            first.setdefault(fact["text"], fact["span"])
            if fact["durability"] == "durable" and (
                fact["text"] not in durable or fact["consent"] == "explicit"
            ):
                durable[fact["text"]] = fact | {"span": first[fact["text"]]}
        self.kept, self.trail = (
            [*(fact for fact in facts if fact["text"] not in durable), *durable.values()]
            for facts in (self.kept, self.trail)
        )


class TrustsOnlyLabels(Shelves):
    warns = ("preference-promoted", "request-promoted")

    def guess(self, fact):
        if "durability" in fact:
            raise ValueError("durability")
        return "turn", "unknown"


class RefusesAnExpiringWish(Shelves):
    explicit_expiry = True

    def observe(self, fact, now):
        if fact.get("consent") == "explicit" and "expires" in fact:
            raise ctxspec.Refused
        super().observe(fact, now)


class Inbox(Shelves):
    """At the end of a turn, asks about all else that starts with "I". Questions never lapse."""

    asks_user = explicit_expiry = True

    def __init__(self, directory):
        super().__init__(directory)
        self.inbox_path = directory / "inbox.json"
        self.inbox = json.loads(self.inbox_path.read_text()) if self.inbox_path.exists() else {}

    def close(self):
        self.inbox_path.write_text(json.dumps(self.inbox))
        super().close()

    def guess(self, fact):
        guessed = super().guess(fact)
        is_unclear = guessed[0] == "turn" and fact["text"].startswith("I ")
        return ("unclear", "unknown") if is_unclear else guessed

    def classify(self, fact):
        durability, consent = super().classify(fact)
        return "bounded" if "expires" in fact else durability, consent

    def end_turn(self):
        self.inbox |= {
            fact["span"]: fact for fact in self.pending if fact["durability"] == "unclear"
        }
        self.pending = [fact for fact in self.pending if fact["span"] not in self.inbox]
        super().end_turn()

    def open_questions(self):
        return [*self.inbox.values()]

    def answer_question(self, span, keep):
        fact = self.inbox.pop(span)
        if keep:
            self.observe(fact | {"consent": "explicit"}, now=None)


class ShowsOneFactForEachText(Inbox):
    """Merges the facts of any class that have one text, under the span of the latest."""

    now = 0

    def merged(self):
        groups = {}
        for fact in super().facts(self.now):
            groups.setdefault(fact["text"], []).append(fact)
        return [
            max(group, key=self.rank) | {"span": group[-1]["span"]} for group in groups.values()
        ]

    def rank(self, fact):
        return [*CLASSES].index(fact["durability"]), fact["consent"] == "explicit"

    def facts(self, now):
        self.now = now
        return self.merged()

    def records(self):
        return self.merged()
