"""Two valid planners of views, and eight faulty ones."""

import hashlib
import json
import sqlite3
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

import ctxspec

_DURABILITY = {"turn": 0, "session": 1, "bounded": 2, "durable": 3}


def _bytes(text):
    return text.encode("utf-8", "surrogatepass")


@dataclass(eq=False)
class _Span:
    _place: int
    _id: str
    _role: str
    _text: str
    _durability: str
    _address: str
    _state: str = "live"  # Or "pinned", "sealed" or "tombstoned".

    @property
    def _withheld(self):
        return self._state in ("sealed", "tombstoned")


class Scored(ctxspec.View):
    """SQLite, and one weighted score for all areas. Withheld and base spans take up no places
    among the newest. Equal texts count each. Page-ins add up until the next view."""

    _page_size = 50
    _weights = {"relevance": 4, "recency": 0.5, "durability": 1}  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(
            directory / "spans.db", isolation_level=None, check_same_thread=False
        )
        self._db.executescript(
            """
            PRAGMA synchronous = OFF;
            PRAGMA journal_mode = WAL;
            CREATE TABLE IF NOT EXISTS spans (place INTEGER PRIMARY KEY, body TEXT, state TEXT);
            """
        )
        self._spans = {}
        for place, body, state in self._db.execute("SELECT * FROM spans ORDER BY place"):
            span = _Span(place, *json.loads(body), state)
            self._spans[span._id] = span
        self._request = None
        self._paged = []
        self._left_out = []

    def close(self):
        self._db.close()

    def append(self, span, role, text, durability):
        body = [span, role, text, durability, "sha256:" + hashlib.sha256(_bytes(text)).hexdigest()]
        place = len(self._spans)
        self._db.execute("INSERT INTO spans VALUES (?, ?, 'live')", [place, json.dumps(body)])
        self._spans[span] = _Span(place, *body)

    def _set(self, span, state):
        stored = self._spans[span]
        self._db.execute("UPDATE spans SET state = ? WHERE place = ?", [state, stored._place])
        stored._state = state

    def pin(self, span):
        if self._spans[span]._withheld:
            raise ctxspec.Refused("the span is withheld")
        self._set(span, "pinned")

    def unpin(self, span):
        if self._spans[span]._state == "pinned":
            self._set(span, "live")

    def seal(self, span):
        self._set(span, "sealed")

    def tombstone(self, span):
        self._set(span, "tombstoned")

    def fetch(self, address):
        for span in self._spans.values():
            if span._address == address and not span._withheld:
                return span._text
        return None

    def plan(self, budget, layout, intents):
        return self.query(budget, layout, intents, {})

    def query(self, budget, layout, intents, overrides):
        view = self._build(budget, layout, intents, overrides, [])
        self._request, self._paged = (view["budget"], layout, intents, overrides), []
        return view

    def page_in(self, span):
        if span not in self._spans or self._spans[span]._withheld or self._request is None:
            return {"outcome": "deny", "view": None}
        try:
            return {"outcome": "page_in", "view": self._bring(span)}
        except ctxspec.Refused:
            return {"outcome": "continue_with_pointer", "view": None}

    def _bring(self, span):
        view = self._build(*self._request, [*self._paged, span])
        self._paged.append(span)
        return view

    def elided(self, cursor):
        start = cursor or 0
        end = start + self._page_size
        return {"spans": self._left_out[start:end], "next": end if self._has_more(end) else None}

    def _has_more(self, end):
        return end < len(self._left_out)

    def _base(self, live, count):
        return [span for span in live if span._role == "system"][:count]

    def _areas(self, live, layout):
        areas = dict.fromkeys(self._base(live, layout["base"]["count"]), "base")
        current, recent = layout["current"]["count"], layout["recent"]["count"]
        for age, span in enumerate([span for span in reversed(live) if span not in areas]):
            is_deep = age >= current + recent
            areas[span] = "deep" if is_deep else "current" if age < current else "recent"
        return areas

    def _terms(self, intents):
        return {word for intent in intents for word in intent.split()}

    def _ranked(self, live, intents, weights):
        terms = self._terms(intents)
        weights = {key: Fraction(value) for key, value in (self._weights | weights).items()}

        def score(span):
            return span._place * weights["recency"] / len(self._spans) + (
                len(terms.intersection(span._text.split())) * weights["relevance"]
                + _DURABILITY[span._durability] * weights["durability"]
            )

        return sorted(reversed(live), key=score, reverse=True)  # noqa: C414

    def _needed(self, chosen, pins):
        return sum(self.measure(span._text) for span in chosen)

    def _pointer_charge(self, span, pointers):
        return self.measure(span._address)

    def _build(self, budget, layout, intents, overrides, paged):
        live = [span for span in self._spans.values() if not span._withheld]
        areas = self._areas(live, layout)
        pins = overrides.get("pins") or []
        chosen = {}
        for span in live:
            if span._state == "pinned" or span._id in pins:
                chosen[span] = ("it is pinned", "user_pinned")
            elif span._id in paged:
                chosen[span] = ("the model asked for it", "current_task")
            elif areas[span] != "deep" and layout[areas[span]]["precision"] == "exact":
                chosen[span] = (f"the {areas[span]} area is exact", "mandatory")
        needed = self._needed(chosen, pins)
        if budget is None:
            budget = needed + min(500 + 100 * len(intents), 4000)
        if needed > budget:
            raise ctxspec.Refused(f"the resident spans cost {needed}, and the budget is {budget}")

        room = budget - sum(self.measure(span._text) for span in chosen)
        places = {name: area["count"] for name, area in layout.items()}
        ranked = self._ranked(live, intents, overrides.get("weights") or {})
        cheap = {span for span in live if layout[areas[span]]["precision"] == "pointer"}
        for span in ranked:
            if span in chosen or span in cheap or not places[areas[span]]:
                continue
            if (cost := self.measure(span._text)) <= room:
                chosen[span] = (f"it scored well in the {areas[span]} area", "workflow_relevant")
                room -= cost
                places[areas[span]] -= 1
        pointers = []
        for span in ranked:
            if span in chosen or span not in cheap or not places[areas[span]]:
                continue
            if (cost := self._pointer_charge(span, pointers)) <= room:
                pointers.append({"span": span._id, "text": span._address})
                room -= cost
                places[areas[span]] -= 1

        selected, self._left_out = [], []
        for span in self._spans.values():
            if span in chosen:
                why, code = chosen[span]
                selected.append({"span": span._id, "text": span._text, "why": why, "codes": [code]})
            else:
                self._left_out.append(self._elision(span, span in cheap))
        view = {
            "budget": budget,
            "cost": sum(self.measure(each["text"]) for each in selected + pointers),
            "selected": selected,
            "pointers": pointers,
            "elided": len(self._left_out),
        }
        if "horizon" in overrides:
            view["horizon"] = overrides["horizon"]
        return view

    def _elision(self, span, is_pointer):
        if span._withheld:
            return {"span": span._id, "reason": span._state, "codes": ["excluded_by_policy"]}
        return {
            "span": span._id,
            "reason": "pointer" if is_pointer else "over_budget",
            "address": span._address,
            "codes": ["available_on_request" if is_pointer else "excluded_by_budget"],
        }


class Tiered(ctxspec.View):
    """An event log, and a ranking by one criterion after the other, in which rare words count
    for more. Every span takes up a place. Equal texts are shown once. A page-in replaces the
    one before. It counts bytes, and gives no codes."""

    base_area = "pins"
    query_takes_layout = False
    lacks = ["pointers", "default-budget"]  # noqa: RUF012
    warns = ["reason-codes"]  # noqa: RUF012
    _own_layout = {  # noqa: RUF012
        "base": {"count": 0, "precision": "exact"},
        "current": {"count": 2, "precision": "planned"},
        "recent": {"count": 30, "precision": "planned"},
        "deep": {"count": 200, "precision": "planned"},
    }

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "events.jsonl"
        self._path.touch()
        self._texts, self._grades, self._words, self._hidden = {}, {}, {}, {}
        self._addresses = {}
        self._pins = set()
        self._last = None
        self._listing = []
        for line in self._path.read_bytes().splitlines():
            self._apply(*json.loads(line))

    def measure(self, text):
        return 2 + (len(_bytes(text)) + 3) // 4

    def _apply(self, kind, span, text=None, durability=None):
        if kind == "append":
            self._texts[span], self._grades[span] = text, _DURABILITY[durability]
            self._words[span] = frozenset(text.split())
            self._addresses[span] = hashlib.blake2b(_bytes(text), digest_size=16).hexdigest()
        elif kind == "pin":
            self._pins.add(span)
        elif kind == "unpin":
            self._pins.discard(span)
        else:
            self._hidden.setdefault(span, kind)

    def _record(self, *event):
        with self._path.open("ab") as file:
            file.write(json.dumps(event).encode() + b"\n")
        self._apply(*event)

    def append(self, span, role, text, durability):
        self._record("append", span, text, durability)

    def pin(self, span):
        self._record("pin", span)

    def unpin(self, span):
        self._record("unpin", span)

    def seal(self, span):
        self._record("sealed", span)

    def tombstone(self, span):
        self._record("tombstoned", span)

    def fetch(self, address):
        holders = [span for span, own in self._addresses.items() if own == address]
        if any(span in self._hidden for span in holders):
            raise ctxspec.Refused("that text is withheld")
        return self._texts[holders[0]] if holders else None

    def plan(self, budget, layout, intents):
        return self._choose(budget, layout, intents, {})

    def query(self, budget, layout, intents, overrides):
        if any(span in self._hidden for span in overrides.get("pins") or ()):
            raise ValueError("the query pins a withheld span")
        return self._choose(budget, layout, intents, overrides)

    def page_in(self, span):
        if span in self._hidden:
            return {"outcome": "deny", "view": None}
        if span in self._texts and self._last:
            try:
                return {"outcome": "page_in", "view": self._choose(*self._last, [span])}
            except ctxspec.Refused:
                pass
        return {"outcome": "query_user", "view": None}

    def elided(self, cursor):
        page = 0 if cursor is None else cursor["page"]
        rest = self._listing[page * 200 :]
        return {"spans": rest[:200], "next": {"page": page + 1} if rest[200:] else None}

    def _frequency(self, word):
        return sum(word in words for span, words in self._words.items() if span not in self._hidden)

    def _order(self, intents, weights):
        terms = set(" ".join(intents).split())
        worth = {word: Fraction(1, 1 + self._frequency(word)) for word in terms}
        weights = weights or {"relevance": 3, "durability": 2, "recency": 1}
        criteria = sorted((key for key in weights if weights[key]), key=lambda k: (-weights[k], k))
        keys = {}
        for place, span in enumerate(self._texts):
            if span not in self._hidden:
                values = {
                    "relevance": sum(worth[word] for word in terms & self._words[span]),
                    "durability": self._grades[span],
                    "recency": place,
                }
                keys[span] = [*(values[key] for key in criteria), place]
        return sorted(keys, key=keys.get, reverse=True)

    def _choose(self, budget, layout, intents, overrides, asked=()):
        areas = layout or self._own_layout
        current, recent = areas["current"]["count"], areas["recent"]["count"]
        home = {
            span: "current" if age < current else "recent" if age < current + recent else "deep"
            for age, span in enumerate(reversed(self._texts))
        }
        order = self._order(intents, overrides.get("weights"))
        forced = self._pins.union(overrides.get("pins") or (), asked)
        places = Counter({name: area["count"] for name, area in areas.items()})
        shown = {}  # From a text to its span and the reason.
        for span in order:
            if span in forced:
                shown.setdefault(self._texts[span], (span, "requested"))
        spent = sum(map(self.measure, shown))
        for precision in ("exact", "planned"):
            for span in order:
                text, name = self._texts[span], home[span]
                if areas[name]["precision"] != precision or text in shown or not places[name]:
                    continue
                if precision == "exact" or spent + self.measure(text) <= budget:
                    shown[text] = (span, f"{name}/{precision}")
                    spent += self.measure(text)
                    places[name] -= 1
            if spent > budget:
                raise ctxspec.Refused(f"{spent} > {budget}")

        self._last = (budget, layout, intents, overrides)
        self._listing = []
        for span, text in reversed(self._texts.items()):
            if span in self._hidden:
                self._listing.append({"span": span, "reason": self._hidden[span], "address": None})
            elif text not in shown or shown[text][0] != span:
                reason = "over_budget" if places[home[span]] else "released"
                reason = "duplicate" if text in shown else reason
                address = self._addresses[span]
                self._listing.append({"span": span, "reason": reason, "address": address})
        return {
            "budget": budget,
            "cost": spent,
            "horizon": overrides.get("horizon"),
            "selected": [{"span": s, "text": text, "why": why} for text, (s, why) in shown.items()],
            "elided": len(self._listing),
        }


class UnpinLiftsSeal(Scored):
    """Pins and seals share one column, which unpin resets. That brings a withheld span back."""

    breaks = "withheld-stays-out"

    def unpin(self, span):
        self._set(span, "live")


class PageInDropsPin(Scored):
    """Pages in by pinning the span for one plan. It then unpins it, even if the user had
    pinned it, so later views may leave it out."""

    breaks = "pins-resident"

    def _bring(self, span):
        self.pin(span)
        try:
            return super()._bring(span)
        finally:
            self.unpin(span)


class PointerChargedOnce(Scored):
    """Charges the budget once for each address, but shows a pointer for each span. Spans with
    the same text take the view over its budget."""

    breaks = "within-budget"

    def _pointer_charge(self, span, pointers):
        is_paid = any(pointer["text"] == span._address for pointer in pointers)
        return 0 if is_paid else super()._pointer_charge(span, pointers)


class PinCountedTwice(Scored):
    """Adds the cost of a query's pins to that of the stored pins. A span that is in both
    counts twice, and a query that fits is refused."""

    breaks = "overflow-is-refused"

    def _needed(self, chosen, pins):
        stored = [span for span in chosen if span._state == "pinned"]
        queried = [span for span in chosen if span._id in pins]
        others = [span for span in chosen if span._state != "pinned" and span._id not in pins]
        return super()._needed(stored + queried + others, pins)


class LoneLastEntryLost(Scored):
    """Takes the end of a page for the index of its last entry. A last page that would hold
    just one span is never offered."""

    breaks = "accounted"

    def _has_more(self, end):
        return end < len(self._left_out) - 1


class LeadingSystemOnly(Scored):
    """Looks for the base only at the start of the history. A system span that comes after
    another role is missing from an exact base that has a place for it."""

    breaks = "exact-is-resident"

    def _base(self, live, count):
        return list(takewhile(lambda span: span._role == "system", live))[:count]


class ShortWordsIgnored(Scored):
    """Takes every word of one or two characters for a stop word, and so most Chinese words."""

    breaks = "intent-wins"

    def _terms(self, intents):
        return {word for word in super()._terms(intents) if len(word) > 2}


class StaleWordCounts(Tiered):
    """Caches how common each word is. An append clears the cache, but a seal or a tombstone
    does not, so the same store gives another view after a restart."""

    breaks = "deterministic"

    def __init__(self, directory):
        super().__init__(directory)
        self._counts = {}

    def append(self, span, role, text, durability):
        super().append(span, role, text, durability)
        self._counts.clear()

    def _frequency(self, word):
        if word not in self._counts:
            self._counts[word] = super()._frequency(word)
        return self._counts[word]
