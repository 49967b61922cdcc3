"""Two planners of views, and eight faulty variants."""

import hashlib
import json
import sqlite3
from collections import namedtuple
from fractions import Fraction

import ctxspec

_CLASSES = ["turn", "session", "bounded", "durable"]
_Span = namedtuple("_Span", "seq id role text durability")


def _bytes(text):
    return text.encode("utf-8", "surrogatepass")


class Greedy(ctxspec.View):
    """An event log. Counts words, shows each text once, and ranks by one criterion at a time.

    Withheld and base spans take up no places. An exact deep area is filled like a planned one.
    """

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "events.jsonl"
        self._path.touch()
        self._spans, self._pins, self._withheld, self._blobs = {}, set(), {}, {}
        self._last, self._left_out = None, []
        for line in self._path.read_text().splitlines():
            self._apply(*json.loads(line))

    def _record(self, *event):
        with self._path.open("a") as log:
            log.write(json.dumps(event) + "\n")
        self._apply(*event)

    def _apply(self, kind, span, *fields):
        if kind == "append":
            new = self._spans[span] = _Span(len(self._spans), span, *fields)
            self._blobs.setdefault(self._address(new.text), []).append(new)
        elif kind == "pin":
            self._pins.add(span)
        elif kind == "unpin":
            self._pins.discard(span)
        else:
            self._withheld[span] = kind

    def append(self, span, role, text, durability):
        self._record("append", span, role, text, _CLASSES.index(durability))

    def pin(self, span):
        self._record("pin", span)

    def unpin(self, span):
        self._record("unpin", span)

    def seal(self, span):
        self._record("sealed", span)

    def tombstone(self, span):
        self._record("tombstoned", span)

    def _address(self, text):
        return "sha256:" + hashlib.sha256(_bytes(text)).hexdigest()

    def fetch(self, address):
        holders = self._blobs.get(address, [])
        return next((s.text for s in holders if s.id not in self._withheld), None)

    def _words(self, text):
        return set(text.split())

    def _newest(self, rest, current, recent):
        edge = max(0, len(rest) - current)
        return rest[edge:], rest[max(0, edge - recent) : edge]

    def _areas(self, live, layout):
        base = [s for s in live if s.role == "system"][: layout["base"]["count"]]
        areas = dict.fromkeys((s.id for s in base), "base")
        rest = [s for s in live if s.id not in areas]
        current, recent = self._newest(rest, layout["current"]["count"], layout["recent"]["count"])
        areas.update((s.id, "deep") for s in rest)
        areas.update((s.id, "recent") for s in recent)
        areas.update((s.id, "current") for s in current)
        return areas

    def _ranked(self, live, intents, weights):
        wanted = set(" ".join(intents).split())
        factors = {name: Fraction(weight) for name, weight in (weights or {}).items()}

        def key(span):
            hits = len(wanted & self._words(span.text)) if wanted else 0
            parts = {
                "relevance": Fraction(hits, len(wanted) or 1),
                "recency": Fraction(span.seq, len(self._spans)),
                "durability": Fraction(span.durability, 3),
            }
            score = sum(factor * parts[name] for name, factor in factors.items())
            return score, hits, span.durability, span.seq

        return sorted(live, key=key, reverse=True)

    def _showable(self, ids):
        return [self._spans[i] for i in ids if i in self._spans and i not in self._withheld]

    def _carried(self, extra):
        """The spans that the query pinned, or that were paged in since."""
        return self._showable(extra)

    def _view(self, budget, layout, intents, overrides, extra):
        live = self._showable(self._spans)
        areas = self._areas(live, layout)
        shown = {}
        for span in self._showable(sorted(self._pins)) + self._carried(extra):
            shown.setdefault(span.text, (span, "pinned or asked for", "user_pinned"))
        for span in live:
            if areas[span.id] != "deep" and layout[areas[span.id]]["precision"] == "exact":
                shown.setdefault(span.text, (span, f"{areas[span.id]} is exact", "mandatory"))
        cost = sum(map(self.measure, shown))
        if budget is None:
            budget = cost + 400
        if cost > budget:
            raise ctxspec.Refused(f"the resident spans cost {cost}, and the budget is {budget}")

        places = {name: area["count"] for name, area in layout.items()}
        ranked = self._ranked(live, intents, overrides.get("weights"))
        cheap = {s.id for s in live if layout[areas[s.id]]["precision"] == "pointer"}
        for span in ranked:
            area, price = areas[span.id], self.measure(span.text)
            if span.id in cheap or span.text in shown:
                continue
            if places[area] and cost + price <= budget:
                shown[span.text] = (span, f"ranked high in {area}", "workflow_relevant")
                places[area] -= 1
                cost += price
        pointers = []
        for span in ranked:
            if span.id in cheap and span.text not in shown and places[areas[span.id]]:
                address = self._address(span.text)
                if cost + self.measure(address) <= budget:
                    pointers.append({"span": span.id, "text": address})
                    places[areas[span.id]] -= 1
                    cost += self.measure(address)

        selected = [
            {"span": span.id, "text": span.text, "why": why, "codes": [code]}
            for span, why, code in sorted(shown.values())
        ]
        chosen = {row["span"] for row in selected}
        self._left_out = [
            self._elision(span, shown, cheap)
            for span in self._spans.values()
            if span.id not in chosen
        ]
        self._last = (budget, layout, intents, overrides, extra)
        view = {"budget": budget, "cost": cost, "selected": selected, "pointers": pointers}
        if "horizon" in overrides:
            view["horizon"] = overrides["horizon"]
        return {**view, "elided": len(self._left_out)}

    def _elision(self, span, shown, cheap):
        address = self._address(span.text)
        if span.id in self._withheld:
            reason, code, address = self._withheld[span.id], "excluded_by_policy", None
        elif span.text in shown:
            reason, code = "duplicate", "duplicate_context"
        elif span.id in cheap:
            reason, code = "pointer", "available_on_request"
        else:
            reason, code = "over_budget", "excluded_by_budget"
        return {"span": span.id, "reason": reason, "address": address, "codes": [code]}

    def plan(self, budget, layout, intents):
        return self.query(budget, layout, intents, {})

    def query(self, budget, layout, intents, overrides):
        extra = [span.id for span in self._showable(overrides.get("pins", []))]
        return self._view(budget, layout, intents, overrides, extra)

    def elided(self, cursor):
        start = cursor or 0
        end = start + 200
        more = end < len(self._left_out)
        return {"spans": self._left_out[start:end], "next": end if more else None}

    def page_in(self, span):
        if self._last is None or not self._showable([span]):
            return {"outcome": "deny", "view": None}
        *arguments, extra = self._last
        try:
            return {"outcome": "page_in", "view": self._view(*arguments, [*extra, span])}
        except ctxspec.Refused:
            return {"outcome": "continue_with_pointer", "view": None}


class Scored(ctxspec.View):
    """SQLite. Counts bytes and overhead, has its pins as the base, and ranks by a weighted sum.

    Every span takes up a place, and copies count each. An exact deep area has its newest spans.
    """

    base_area = "pins"
    lacks = ["pointers", "default-budget"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "spans.db", isolation_level=None)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(
            """PRAGMA synchronous = OFF;
            PRAGMA journal_mode = MEMORY;
            CREATE TABLE IF NOT EXISTS spans (
                seq INTEGER PRIMARY KEY, id TEXT UNIQUE, body BLOB, address TEXT,
                durability INTEGER, pinned INTEGER DEFAULT 0, withheld TEXT);"""
        )
        self._defaults = {"relevance": 16, "durability": 2, "recency": 1}
        self._request, self._omitted = None, []

    def close(self):
        self._db.close()

    def measure(self, text):
        return 3 + (len(_bytes(text)) + 3) // 4

    def append(self, span, role, text, durability):
        address = hashlib.blake2b(_bytes(text), digest_size=20).hexdigest()
        self._db.execute(
            "INSERT INTO spans (id, body, address, durability) VALUES (?, ?, ?, ?)",
            (json.dumps(span), _bytes(text), address, _CLASSES.index(durability)),
        )

    def _set(self, span, column, value):
        self._db.execute(f"UPDATE spans SET {column} = ? WHERE id = ?", (value, json.dumps(span)))

    def _is_withheld(self, span):
        sql = "SELECT 1 FROM spans WHERE id = ? AND withheld IS NOT NULL"
        return bool(self._db.execute(sql, (json.dumps(span),)).fetchall())

    def pin(self, span):
        if self._is_withheld(span):
            raise ctxspec.Refused("a withheld span cannot be pinned")
        self._set(span, "pinned", 1)

    def unpin(self, span):
        self._set(span, "pinned", 0)

    def seal(self, span):
        self._set(span, "withheld", "sealed")

    def tombstone(self, span):
        self._set(span, "withheld", "tombstoned")

    def fetch(self, address):
        sql = "SELECT body, withheld FROM spans WHERE address = ?"
        rows = self._db.execute(sql, (address,)).fetchall()
        if not rows or any(row["withheld"] for row in rows):
            raise ctxspec.Refused("the address is unknown, or its text is withheld")
        return rows[0]["body"].decode("utf-8", "surrogatepass")

    def _load(self, layout):
        current, recent = layout["current"]["count"], layout["recent"]["count"]
        spans = {}
        for age, row in enumerate(self._db.execute("SELECT * FROM spans ORDER BY seq DESC")):
            text = row["body"].decode("utf-8", "surrogatepass")
            area = "current" if age < current else "recent" if age < current + recent else "deep"
            name = json.loads(row["id"])
            spans[name] = dict(row, id=name, text=text, area=area, cost=self.measure(text))
        return spans

    def _weights(self, overrides):
        return {**self._defaults, **overrides.get("weights", {})}

    def _pinned(self, live, overrides):
        return [i for i, s in live.items() if s["pinned"] or i in overrides.get("pins", [])]

    def _solve(self, budget, layout, intents, overrides, asked=None):
        spans = self._load(layout)
        live = {i: s for i, s in spans.items() if not s["withheld"]}
        needed = self._pinned(live, overrides)
        why = dict.fromkeys(needed, "mandatory")
        places = {name: area["count"] for name, area in layout.items()}
        for i, span in live.items():
            area = span["area"]
            if i not in why and layout[area]["precision"] == "exact" and places[area]:
                places[area] -= 1
                needed.append(i)
                why[i] = "mandatory"
        if asked is not None and asked not in why:
            needed.append(asked)
            why[asked] = "current_task"
        if (floor := sum(live[i]["cost"] for i in needed)) > budget:
            raise ValueError(f"{floor} tokens have to be resident, but only {budget} fit")

        weights = self._weights(overrides)
        top = max(weights.values()) or 1
        terms = {word for intent in intents for word in intent.split()}

        def score(span):
            total = weights["relevance"] / top * len(terms.intersection(span["text"].split()))
            total += weights["durability"] / top * span["durability"]
            return total + weights["recency"] / top * span["seq"] / len(spans), span["seq"]

        cost = sum(live[i]["cost"] for i in why)
        for span in sorted(live.values(), key=score, reverse=True):
            if span["id"] not in why and places[span["area"]] and cost + span["cost"] <= budget:
                why[span["id"]] = "task_type_match"
                places[span["area"]] -= 1
                cost += span["cost"]

        self._request = (budget, layout, intents, overrides)
        self._omitted = [s for i, s in spans.items() if i not in why]
        selected = [
            {"span": i, "text": s["text"], "why": why[i].replace("_", " "), "codes": [why[i]]}
            for i, s in reversed(spans.items())
            if i in why
        ]
        return {
            "budget": budget,
            "cost": cost,
            "horizon": overrides.get("horizon"),
            "selected": selected,
            "elided": len(self._omitted),
        }

    def plan(self, budget, layout, intents):
        return self._solve(budget, layout, intents, {})

    def query(self, budget, layout, intents, overrides):
        if any(map(self._is_withheld, overrides.get("pins", []))):
            raise ctxspec.Refused("the query pins a withheld span")
        return self._solve(budget, layout, intents, overrides)

    def _position(self, span):
        return f"{span['address']}/{span['seq']:012}"

    def elided(self, cursor):
        rest = [s for s in self._omitted if self._position(s) > (cursor or "")]
        page = sorted(rest, key=self._position)[:50]
        rows = [
            {
                "span": s["id"],
                "reason": s["withheld"] or "over_budget",
                "address": None if s["withheld"] else s["address"],
                "codes": ["excluded_by_policy" if s["withheld"] else "excluded_by_budget"],
            }
            for s in page
        ]
        return {"spans": rows, "next": self._position(page[-1]) if len(rest) > 50 else None}

    def _replan(self, span):
        return self._solve(*self._request, asked=span)

    def page_in(self, span):
        known = self._db.execute("SELECT 1 FROM spans WHERE id = ?", (json.dumps(span),))
        if not known.fetchall() or self._request is None:
            return {"outcome": "query_user", "view": None}
        if self._is_withheld(span):
            return {"outcome": "deny", "view": None}
        try:
            return {"outcome": "page_in", "view": self._replan(span)}
        except ValueError:
            return {"outcome": "deny", "view": None}


class TrustsCarriedPins(Greedy):
    """Screens query pins and page-ins only on entry. One sealed since returns on a page-in."""

    breaks = "withheld-stays-out"

    def _carried(self, extra):
        return [self._spans[i] for i in extra]


class AddressOfTrimmedText(Greedy):
    """Hashes the stripped text, so spans that differ in outer whitespace fetch the same text."""

    breaks = "recoverable"

    def _address(self, text):
        return super()._address(text.strip())


class ShortHistoryWraps(Greedy):
    """If the history ends inside `recent`, the slice starts below 0 and loses that area's spans."""

    breaks = "exact-is-resident"

    def _newest(self, rest, current, recent):
        edge = max(0, len(rest) - current)
        return rest[edge:], rest[edge - recent : edge]


class IndexesOnlyTheHead(Greedy):
    """Matches intents against only the first 256 words of a span, to bound the work."""

    breaks = "intent-wins"

    def _words(self, text):
        return set(text.split()[:256])


class PageInForgetsQueryPins(Scored):
    """A page-in puts its span in place of the last query's pins, instead of adding to them."""

    breaks = "pins-resident"

    def _replan(self, span):
        *arguments, overrides = self._request
        return self._solve(*arguments, {**overrides, "pins": []}, asked=span)


class ChargesPinTwice(Scored):
    """A span pinned both in the store and by the query counts twice in the check for overflow."""

    breaks = "overflow-is-refused"

    def _pinned(self, live, overrides):
        return super()._pinned(live, {}) + [i for i in overrides.get("pins", []) if i in live]


class WeightsStick(Scored):
    """Merges a query's weights into the shared defaults, so later plans use them too."""

    breaks = "deterministic"

    def _weights(self, overrides):
        self._defaults.update(overrides.get("weights", {}))
        return self._defaults


class CursorIsAnAddress(Scored):
    """Pages by address alone, so copies of one text that straddle a page's end are skipped."""

    breaks = "accounted"

    def _position(self, span):
        return span["address"]
