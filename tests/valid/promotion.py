"""Memories that are unlike the reference, and valid."""

import json

import ctxspec

CLASSES = ctxspec.registry("durability-classes").codes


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
        if fact["role"] == "user" and "remember that" in fact["text"].lower():
            return "durable", "explicit"
        if fact["role"] == "user" and "prefer" in fact["text"]:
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


class TrustsOnlyLabels(Shelves):
    warns = ("preference-promoted", "request-promoted")

    def guess(self, fact):
        if "durability" in fact:
            raise ValueError("durability")
        return "turn", "unknown"
