"""Faulty planners that only a rare order of calls, or two features together, show."""

from itertools import takewhile

from valid.view import Ranked as _Planner


class PageInShowsWhatWasSealedSince(_Planner):
    breaks = "withheld-stays-out"

    def page_in(self, span):
        earlier = set(self.chosen)
        answer = super().page_in(span)
        if answer["view"] and self.cost(self.chosen | earlier) <= self.head["budget"]:
            self.chosen |= earlier
            answer["view"] = self.view()
        return answer


class PageInMissesANewPin(_Planner):
    breaks = "pins-resident"

    def page_in(self, span):
        self.stored_pins = set(self.pins)
        return super().page_in(span)


class PageInDropsTheHorizon(_Planner):
    breaks = "overrides-stand"

    def page_in(self, span):
        self.head["horizon"] = None
        return super().page_in(span)


class ChargesForEachPinOfASpan(_Planner):
    breaks = "overflow-is-refused"

    def query(self, budget, layout, intents, overrides):
        self.twice = set(self.pins).intersection(overrides.get("pins", ()))
        return super().query(budget, layout, intents, overrides)

    def require_room(self, spans, budget):
        super().require_room([*spans, *(self.twice & spans)], budget)


class KeepsTheWeightsOfARefusedQuery(_Planner):
    breaks, weights = "deterministic", None

    def query(self, budget, layout, intents, overrides):
        self.weights = overrides.get("weights") or self.weights or {}
        view = super().query(budget, layout, intents, overrides | {"weights": self.weights})
        self.weights = None
        return view


class NumbersItsExplanations(_Planner):
    breaks, views = "deterministic", 0

    def view(self):
        view, self.views = super().view(), self.views + 1
        return view | {"selected": [row | {"why": f"#{self.views}"} for row in view["selected"]]}


class PointsToASealedSpan(_Planner):
    breaks = "withheld-stays-out"

    def view(self):
        view = super().view()
        return view | {"pointers": [{"span": span, "text": ""} for span in self.withheld]}


class ListsElidedSpansOnlyOnce(_Planner):
    breaks = "accounted"

    def view(self):
        self.unread = super().elided(None)["spans"]
        return super().view()

    def elided(self, cursor):
        rows, self.unread = self.unread, []
        return {"spans": rows, "next": None}


class TakesAFreeSpanForMissing(_Planner):
    breaks = "exact-is-resident"

    def view(self):
        self.chosen = {span for span in self.chosen if self.cost([span]) or span in self.pins}
        return super().view()


class ScalesItsBudgetWithTheHorizon(_Planner):
    breaks = "budget-resolves"

    def query(self, budget, layout, intents, overrides):
        default = 10**5 * overrides.get("horizon", 1)
        return super().query(default if budget is None else budget, layout, intents, overrides)


class ComparesPositionsAsText(_Planner):
    breaks = "newer-wins"

    def rank(self, span, intents, weights):
        *merits, position = super().rank(span, intents, weights)
        return [*merits, position if weights else f"{position:02}"]


class ConsidersTheNewest128(_Planner):
    breaks = "intent-wins"

    def query(self, budget, layout, intents, overrides):
        super().query(budget, layout, intents, overrides)
        self.chosen &= {*self.fixed, *list(self.spans)[-128:]}
        return self.view()


class CountsARepeatedWordEachTime(_Planner):
    breaks = "best-match-wins"

    def merits(self, span, intents):
        words = set(" ".join(intents).split())
        count = sum(word in words for word in self.spans[span]["text"].split())
        return super().merits(span, intents) | {"relevance": count}


class EndsTheBaseAtTheFirstOtherRole(_Planner):
    breaks = "exact-is-resident"

    def areas(self, layout, pins):
        opening = takewhile(lambda row: row["role"] == "system", self.spans.values())
        count = min(layout["base"]["count"], len(list(opening)))
        return super().areas(layout | {"base": {"count": count}}, pins)


class KeepsAskingForADeniedSpan(_Planner):
    breaks, wanted = "area-counts", frozenset()

    def page_in(self, span):
        answer = super().page_in(span)
        self.wanted |= set() if answer["view"] else {span}
        return answer

    def view(self):
        for span in sorted(self.wanted - self.withheld.keys()):
            if self.cost(self.chosen | {span}) <= self.head["budget"]:
                self.chosen = self.chosen | {span}
        return super().view()


class EndsAPointerWithTheLastWords(_Planner):
    breaks = "pointer-is-address"

    def query(self, budget, layout, intents, overrides):
        view = super().query(budget, layout, intents, overrides)
        for span in self.spans.keys() - self.chosen - self.withheld.keys():
            words = [word for word in self.spans[span]["text"].split() if word.isalpha()]
            text = " ".join([self.address(span), *words[-2:]])
            is_pointer = layout["recent"]["precision"] == "pointer"
            has_room = view["cost"] + self.measure(text) <= view["budget"]
            if self.members.get(span) == "recent" and is_pointer and has_room:
                view["pointers"] = [*view.get("pointers", ()), {"span": span, "text": text}]
                view["cost"] += self.measure(text)
        return view


class HasAddressesOfFourDigits(_Planner):
    breaks = "recoverable"

    def address(self, span):
        return super().address(span)[:4]


class RaisesForAnUnknownAddress(_Planner):
    breaks = "answers"

    def fetch(self, address):
        owner = {self.address(span): span for span in self.spans}[address]
        return super().fetch(self.address(owner))


class RaisesTheBudgetToFitItsPins(_Planner):
    breaks = "overflow-is-refused"

    def query(self, budget, layout, intents, overrides):
        needed = self.cost(set(self.pins) - self.withheld.keys())
        return super().query(budget and max(budget, needed), layout, intents, overrides)


class ChargesForTheOverlapOfTwoAreas(_Planner):
    breaks = "overflow-is-refused"

    def areas(self, layout, pins):
        areas = super().areas(layout, pins)
        is_exact = layout["base"]["precision"] == layout["current"]["precision"] == "exact"
        newest = list(self.spans)[::-1][: layout["current"]["count"] * is_exact]
        self.twice = {span for span in newest[1:] if areas[span] == "base"}
        return areas

    def require_room(self, spans, budget):
        super().require_room([*spans, *(self.twice & spans)], budget)


class MergesCopiesOnlyInAQuery(_Planner):
    breaks = "query-equals-plan"

    def plan(self, budget, layout, intents):
        return super().query(budget, layout, intents, {})

    def query(self, budget, layout, intents, overrides):
        super().query(budget, layout, intents, overrides)
        texts = {self.spans[span]["text"]: span for span in sorted(self.chosen)}
        self.chosen = set(texts.values())
        return self.view()


class ForgetsPageInsAtARestart(_Planner):
    breaks, favoured = "deterministic", frozenset()

    def page_in(self, span):
        self.favoured |= {span}
        return super().page_in(span)

    def rank(self, span, intents, weights):
        return [span in self.favoured and not weights, *super().rank(span, intents, weights)]


class RoundsScoresToFourPlaces(_Planner):
    breaks = "overrides-stand"

    def rank(self, span, intents, weights):
        scores = super().rank(span, intents, weights)
        return [*(round(score, 4) for score in scores), list(self.spans).index(span)]


class SplitsTextsButNotIntentsAtHyphens(_Planner):
    breaks = "intent-wins"

    def merits(self, span, intents):
        words = set(self.spans[span]["text"].replace("-", " ").split())
        relevance = len(words.intersection(" ".join(intents).split()))
        return super().merits(span, intents) | {"relevance": relevance}


class SavesOnlyTheStartOfAPinnedId(_Planner):
    breaks = "pins-resident"

    def close(self):
        self.pins = [span for span in self.pins if span[:255] in self.spans]
        super().close()


class PaysOnceForPointersToOneText(_Planner):
    breaks = "within-budget"

    def query(self, budget, layout, intents, overrides):
        view, deep = super().query(budget, layout, intents, overrides), layout["deep"]
        taken = {*self.members, *self.chosen, *self.withheld}
        spans = [span for span in self.spans if span not in taken][: deep["count"]]
        pointers = [{"span": span, "text": self.address(span)} for span in spans]
        texts = [pointer["text"] for pointer in pointers]
        charged = view["cost"] + sum(map(self.measure, set(texts)))
        if deep["precision"] != "pointer" or charged > view["budget"]:
            return view
        return view | {"pointers": pointers, "cost": view["cost"] + sum(map(self.measure, texts))}


class KeepsWordCountsAfterATombstone(_Planner):
    breaks = "deterministic"

    def __init__(self, directory):
        super().__init__(directory)
        self.counts = {}

    def append(self, span, role, text, durability):
        super().append(span, role, text, durability)
        self.counts.clear()

    def seal(self, span):
        super().seal(span)
        self.counts.clear()

    def rarity(self, word):
        if word not in self.counts:
            live = self.spans.keys() - self.withheld.keys()
            self.counts[word] = sum(word in self.spans[span]["text"].split() for span in live)
        return 1 + 1 / self.counts[word]

    def merits(self, span, intents):
        words = set(self.spans[span]["text"].split()).intersection(" ".join(intents).split())
        return super().merits(span, intents) | {"relevance": sum(map(self.rarity, sorted(words)))}
