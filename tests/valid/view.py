"""Planners that are unlike the reference, and valid."""

import hashlib
import json

import ctxspec
from independent.view import DedupingGateway

CLASSES = ctxspec.registry("durability-classes").codes


class Ranked(ctxspec.View):
    """Ranks by each criterion in turn, lets every span take up a place, and shows no pointers."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "spans.json"
        saved = json.loads(self.path.read_text()) if self.path.exists() else ({}, [], {})
        self.spans, self.pins, self.withheld = saved

    def close(self):
        self.path.write_text(json.dumps([self.spans, self.pins, self.withheld]))

    def append(self, span, role, text, durability):
        self.spans[span] = {"role": role, "text": text, "durability": durability}

    def pin(self, span):
        self.pins.append(span)

    def unpin(self, span):
        self.pins = [pinned for pinned in self.pins if pinned != span]

    def seal(self, span):
        self.withheld.setdefault(span, "sealed")

    def tombstone(self, span):
        self.withheld.setdefault(span, "tombstoned")

    def cost(self, spans):
        return sum(self.measure(self.spans[span]["text"]) for span in spans)

    def merits(self, span, intents):
        words = set(self.spans[span]["text"].split())
        return {
            "relevance": len(words.intersection(" ".join(intents).split())),
            "durability": CLASSES.index(self.spans[span]["durability"]),
            "recency": list(self.spans).index(span),
        }

    def rank(self, span, intents, weights):
        return [score * weights.get(key, 1) for key, score in self.merits(span, intents).items()]

    def placed(self, pins):
        return list(self.spans)

    def areas(self, layout, pins):
        placed, current = self.placed(pins), layout["current"]["count"]
        near = placed[::-1][: current + layout["recent"]["count"]]
        base = [span for span in placed if self.spans[span]["role"] == "system"][
            : layout["base"]["count"]
        ]
        areas = {span: "current" if age < current else "recent" for age, span in enumerate(near)}
        return areas | dict.fromkeys(base, "base")

    def require_room(self, spans, budget):
        if self.cost(spans) > budget:
            raise ctxspec.Refused("pins over budget")

    def plan(self, budget, layout, intents):
        return self.query(budget, layout, intents, {})

    def query(self, budget, layout, intents, overrides):
        budget = 10**5 if budget is None else budget
        pins = {*self.pins, *overrides.get("pins", ())} - set(self.withheld)
        self.stored_pins = set(self.pins)
        self.members = areas = self.areas(layout, pins)
        others = [span for span in self.spans if span not in pins and span not in self.withheld]
        others.sort(
            key=lambda span: self.rank(span, intents, overrides.get("weights", {})), reverse=True
        )
        deep = [span for span in others if span not in areas][: layout["deep"]["count"]]
        precision = {
            span: layout[areas.get(span, "deep")]["precision"]
            for span in others
            if span in areas or span in deep
        }
        self.fixed = pins | {span for span in precision if precision[span] == "exact"}
        self.require_room(self.fixed, budget)
        self.chosen, left = set(self.fixed), budget - self.cost(self.fixed)
        for span in (span for span in precision if precision[span] == "planned"):
            if self.cost([span]) <= left:
                self.chosen.add(span)
                left -= self.cost([span])
        self.head = {"budget": budget, "horizon": overrides.get("horizon")}
        return self.view()

    def view(self):
        selected = [
            {"span": span, "text": row["text"], "why": "ranked", "codes": ["workflow_relevant"]}
            for span, row in self.spans.items()
            if span in self.chosen
        ]
        counts = {"cost": self.cost(self.chosen), "elided": len(self.spans) - len(selected)}
        return self.head | counts | {"selected": selected}

    def address(self, span):
        return hashlib.sha1(self.spans[span]["text"].encode()).hexdigest()

    def row(self, span):
        if span in self.withheld:
            return {"span": span, "reason": self.withheld[span], "address": None}
        codes = ["excluded_by_budget"]
        return {
            "span": span,
            "reason": "over_budget",
            "address": self.address(span),
            "codes": codes,
        }

    def elided(self, cursor):
        return {
            "spans": [self.row(span) for span in self.spans if span not in self.chosen],
            "next": None,
        }

    def page_in(self, span):
        """Changes the last view as little as it can, so a span that was unpinned since stays."""
        fixed = (self.fixed | (set(self.pins) - self.stored_pins) | {span}) - set(self.withheld)
        if span in self.withheld or self.cost(fixed) > self.head["budget"]:
            return {"outcome": "deny", "view": None}
        self.chosen = (self.chosen | fixed) - set(self.withheld)
        if self.cost(self.chosen) > self.head["budget"]:
            self.chosen = fixed
        return {"outcome": "page_in", "view": self.view()}

    def fetch(self, address):
        found = [
            span
            for span in self.spans
            if span not in self.withheld and self.address(span) == address
        ]
        return self.spans[found[0]]["text"] if found else None


class ByCharacters(Ranked):
    """Counts in fractions, gives no place to pinned or withheld spans, and pages by seven."""

    def measure(self, text):
        return len(text) / 4 + 3

    def placed(self, pins):
        return [span for span in self.spans if span not in pins and span not in self.withheld]

    def pin(self, span):
        if span in self.withheld:
            raise ctxspec.Refused
        super().pin(span)

    def elided(self, cursor):
        start, rows = cursor["skip"] if cursor else 0, super().elided(None)["spans"][::-1]
        return {
            "spans": rows[start : start + 7],
            "next": {"skip": start + 7} if rows[start:] else None,
        }


class OldestFirst(Ranked):
    """Never pages in, tags nothing, and ignores durability unless it is given weight."""

    warns = ("newer-wins", "durable-wins", "reason-codes")

    def rank(self, span, intents, weights):
        return super().rank(span, intents, weights or {"recency": -1, "durability": 0})

    def row(self, span):
        return super().row(span) | {"codes": []}

    def page_in(self, span):
        return {"outcome": "query_user", "view": None}


class QueriesWithItsOwnLayout(Ranked):
    """Its base area means the pins, and a query always keeps the newest span."""

    base_area = "pins"
    query_takes_layout = False

    def areas(self, layout, pins):
        return super().areas(layout | {"base": {"count": 0}}, pins)

    def plan(self, budget, layout, intents):
        counts = {"base": 0, "current": 1, "recent": 0, "deep": 10**6}
        own = {area: {"count": count, "precision": "planned"} for area, count in counts.items()}
        own["current"]["precision"] = "exact"
        return super().query(budget, layout or own, intents, vars(self).pop("overrides", {}))

    def query(self, budget, layout, intents, overrides):
        assert layout is None
        self.overrides = overrides
        return self.plan(budget, None, intents)


class BudgetsForWhatItHas(Ranked):
    """Its default budget is the cost of the history, which is 0 in an empty store."""

    def query(self, budget, layout, intents, overrides):
        default = self.cost(self.spans.keys() - self.withheld.keys()) + len(self.spans)
        return super().query(default if budget is None else budget, layout, intents, overrides)


class DescribesWhatItPointsTo(DedupingGateway):
    """Its pointers differ in their own words, and a span may have such a word too."""

    def pointer(self, span):
        count = len(self.spans[span]["text"].splitlines())
        size = "one line" if count == 1 else f"{count} rows"
        return f"{self.address(span)} ({self.spans[span]['role']}, {size})"
