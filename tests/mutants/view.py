"""Faulty planners. Each names in `breaks` the `view` rule that it violates."""

import unicodedata

import ctxspec
from valid.view import Ranked as _Planner


class RaisesOnAPageFault(_Planner):
    breaks = "answers"

    def page_in(self, span):
        if span in self.withheld:
            raise ctxspec.Refused
        return super().page_in(span)


class LetsPinsOverrun(_Planner):
    """As fak does."""

    breaks = "within-budget"

    def require_room(self, spans, budget):
        super().require_room(spans - set(self.pins), budget)


class LetsAPageInOverrun(_Planner):
    """As fak does."""

    breaks = "within-budget"

    def page_in(self, span):
        if span in self.withheld:
            return super().page_in(span)
        self.chosen.add(span)
        return {"outcome": "page_in", "view": self.view()}


class LosesTheNinthPin(_Planner):
    """As fak does."""

    breaks = "pins-resident"

    def pin(self, span):
        self.pins = [*self.pins, span][:8]


class EvictsPinsForAPageIn(_Planner):
    breaks = "pins-resident"

    def page_in(self, span):
        self.fixed -= set(self.pins)
        return super().page_in(span)


class RefusesAnExactFit(_Planner):
    breaks = "overflow-is-refused"

    def require_room(self, spans, budget):
        super().require_room(spans, budget - bool(spans))


class ListsTheFirstHundred(_Planner):
    breaks = "accounted"

    def elided(self, cursor):
        return {"spans": super().elided(cursor)["spans"][:100], "next": None}


class ClipsLongSpans(_Planner):
    breaks = "accounted"

    def view(self):
        view = super().view()
        return view | {"selected": [row | {"text": row["text"][:999]} for row in view["selected"]]}


class LetsAQueryPinASealedSpan(_Planner):
    breaks = "withheld-stays-out"

    def query(self, budget, layout, intents, overrides):
        for span in overrides.get("pins", ()):
            self.withheld.pop(span, None)
        return super().query(budget, layout, intents, overrides)


class FetchesWhatIsWithheld(_Planner):
    breaks = "withheld-stays-out"

    def fetch(self, address):
        return next(
            self.spans[span]["text"] for span in self.spans if self.address(span) == address
        )


class TrimsWhatItFetches(_Planner):
    breaks = "recoverable"

    def fetch(self, address):
        return (super().fetch(address) or "").strip()


class HasAddressesOfOneInstance(_Planner):
    breaks = "recoverable"

    def __init__(self, directory):
        super().__init__(directory)
        self.prefix = len(self.spans)

    def address(self, span):
        return f"{self.prefix}-{super().address(span)}"


class ClaimsAPageInThatDidNotFit(_Planner):
    breaks = "page-fault"

    def page_in(self, span):
        answer = super().page_in(span)
        return answer if span in self.withheld else {"outcome": "page_in", "view": self.view()}


class ReadsADeepCountOfZeroAsUnset(_Planner):
    breaks = "area-counts"

    def query(self, budget, layout, intents, overrides):
        deep = layout["deep"] if layout["deep"]["count"] else {"count": 4, "precision": "planned"}
        return super().query(budget, layout | {"deep": deep}, intents, overrides)


class PlansTheBase(_Planner):
    breaks = "exact-is-resident"

    def query(self, budget, layout, intents, overrides):
        base = layout["base"] | {
            "precision": layout["base"]["precision"].replace("exact", "planned")
        }
        return super().query(budget, layout | {"base": base}, intents, overrides)


class ShowsPointersWhole(_Planner):
    breaks = "pointer-is-address"

    def query(self, budget, layout, intents, overrides):
        if layout["deep"]["precision"] == "pointer":
            layout = layout | {"deep": layout["deep"] | {"precision": "planned"}}
        return super().query(budget, layout, intents, overrides)


class PlansTurnsWithoutIntents(_Planner):
    breaks = "query-equals-plan"

    def plan(self, budget, layout, intents):
        return super().plan(budget, layout, [])


class KeepsAQuerysPins(_Planner):
    breaks = "deterministic"

    def query(self, budget, layout, intents, overrides):
        self.pins += overrides.get("pins", ())
        return super().query(budget, layout, intents, overrides)


class NeedsAnIntent(_Planner):
    breaks = "empty-intents-plan"

    def query(self, budget, layout, intents, overrides):
        if not intents:
            raise ValueError("intents")
        return super().query(budget, layout, intents, overrides)


class ReadsUnsetAsUnbounded(_Planner):
    breaks = "budget-resolves"

    def query(self, budget, layout, intents, overrides):
        return super().query(2**63 - 1 if budget is None else budget, layout, intents, overrides)


class ReadsABudgetOfZeroAsUnset(_Planner):
    breaks = "overrides-stand"

    def query(self, budget, layout, intents, overrides):
        return super().query(budget or None, layout, intents, overrides)


class ReadsAWeightOfZeroAsUnset(_Planner):
    breaks = "overrides-stand"

    def rank(self, span, intents, weights):
        return super().rank(
            span, intents, {key: weight for key, weight in weights.items() if weight}
        )


class MatchesOnlyAscii(_Planner):
    breaks = "intent-wins"

    def merits(self, span, intents):
        return super().merits(span, [intent for intent in intents if intent.isascii()])


class PrefersTheOlder(_Planner):
    breaks = "newer-wins"

    def rank(self, span, intents, weights):
        return super().rank(span, intents, weights or {"recency": -1})


class IgnoresDurability(_Planner):
    breaks = "durable-wins"

    def rank(self, span, intents, weights):
        return super().rank(span, intents, weights or {"durability": 0})


class ReportsPinsAsFree(_Planner):
    breaks = "explains"

    def view(self):
        return super().view() | {"cost": self.cost(self.chosen - set(self.pins))}


class TagsOnlyWhatItSelects(_Planner):
    breaks = "reason-codes"

    def row(self, span):
        return super().row(span) | {"codes": []}


class RanksTheNewestFewForEachWord(_Planner):
    """As release 1 of the reference does."""

    breaks = "best-match-wins"

    def query(self, budget, layout, intents, overrides):
        self.candidates = {
            span
            for word in " ".join(intents).split()
            for span in [span for span, row in self.spans.items() if word in row["text"]][-49:]
        }
        return super().query(budget, layout, intents, overrides)

    def merits(self, span, intents):
        return super().merits(span, intents if span in self.candidates else [])


class CountsAnyMatchAlike(_Planner):
    breaks = "best-match-wins"

    def merits(self, span, intents):
        merits = super().merits(span, intents)
        return merits | {"relevance": min(1, merits["relevance"])}


class UnpinsIdsInAnyCase(_Planner):
    breaks = "pins-resident"

    def unpin(self, span):
        self.pins = [pinned for pinned in self.pins if pinned.lower() != span.lower()]


class KeepsTheLast256Pins(_Planner):
    breaks = "pins-resident"

    def pin(self, span):
        self.pins = [*self.pins, span][-256:]


class DoesNotSaveAnEmptyListOfPins(_Planner):
    breaks = "area-counts"

    def __init__(self, directory):
        super().__init__(directory)
        self.loaded = [*self.pins]

    def close(self):
        self.pins = self.pins or self.loaded
        super().close()


class LosesSealsInAnIdleSession(_Planner):
    breaks = "withheld-stays-out"

    def close(self):
        if not hasattr(self, "head"):
            self.withheld = {}
        super().close()


class ComposesTextsForTheirAddress(_Planner):
    breaks = "recoverable"

    def address(self, span):
        return unicodedata.normalize("NFC", self.spans[span]["text"]).encode().hex()


class KeepsThePinsOfARefusedQuery(_Planner):
    breaks = "deterministic"

    def query(self, budget, layout, intents, overrides):
        saved, self.pins = self.pins, [*self.pins, *overrides.get("pins", ())]
        view = super().query(budget, layout, intents, overrides)
        self.pins = saved
        return view


class ListsAThousand(_Planner):
    breaks = "accounted"

    def elided(self, cursor):
        return {"spans": super().elided(cursor)["spans"][:1000], "next": None}


class IgnoresKana(_Planner):
    breaks = "intent-wins"

    def merits(self, span, intents):
        return super().merits(span, [text for text in intents if not "ぁ" <= text[:1] <= "ヿ"])


class RoundsTheWeights(_Planner):
    breaks = "overrides-stand"

    def rank(self, span, intents, weights):
        return super().rank(span, intents, {key: int(weight) for key, weight in weights.items()})


class HasNoRecentAreaUntilItIsFull(_Planner):
    breaks = "exact-is-resident"

    def areas(self, layout, pins):
        current, recent = (layout[area]["count"] for area in ("current", "recent"))
        if 0 < current < len(self.spans) < current + recent <= 5:
            layout = layout | {"recent": layout["recent"] | {"count": 0}}
        return super().areas(layout, pins)
