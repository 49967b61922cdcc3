"""Two valid designs of the profile `reset`, and eight faulty ones."""

import hashlib
import json
import re
import sqlite3
import uuid

import ctxspec

_FULL = "BUDGET_CONTEXT_EXHAUSTED"
_STOPS = {
    "turns": "BUDGET_TURNS_EXHAUSTED",
    "output_tokens": "BUDGET_TOKENS_EXHAUSTED",
    "time_ms": "TIME_BUDGET_EXHAUSTED",
}
_AXES = ("turns", "output_tokens", "context_tokens", "queries", "time_ms")


def _sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(spans):
    return [{"role": span["role"], "text": span["text"]} for span in spans]


def _write(what, fault):
    if fault == what:
        raise OSError(f"cannot write the {what}")


class Snapshot(ctxspec.Reset):
    """One JSON file, replaced whole. Resets only as a turn begins, and has every feature.

    Each span has `sources`, the digests of the texts that it was made from.
    """

    reports_requests = True
    takes_summariser = True
    withholds_spans = True
    recalls_facts = True

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "session.json"
        self._script = None
        self._inputs = []

    def _load(self):
        if not self._path.exists():
            return {"facts": [], "banned": []}
        return json.loads(self._path.read_bytes())

    def _save(self, state):
        draft = self._path.with_suffix(".new")
        draft.write_bytes(json.dumps(state).encode())
        draft.replace(self._path)

    def _cost(self, spans):
        return sum(self.measure(span["text"]) for span in spans)

    def _allowed(self, state, spans):
        banned = set(state["banned"])
        return [span for span in spans if banned.isdisjoint(span["sources"])]

    def _left(self, state, now):
        spent = dict(state["spent"], time_ms=now - state["began"])
        spent["context_tokens"] = self._cost(state["spans"])
        limits = state["limits"]
        return {a: None if limits.get(a) is None else limits[a] - spent[a] for a in _AXES}

    def start(self, limits, now):
        state = self._load()
        state.update(limits=limits, began=now, trace=uuid.uuid4().hex, records=[], summary=[])
        state.update(spans=[], known={}, keep=[], unseen=[], waiting=[])
        state["spent"] = {"turns": 0, "output_tokens": 0, "queries": 0}
        self._save(state)

    def end_session(self):
        state = self._load()
        self._save({"facts": state["facts"], "banned": state["banned"]})

    def append(self, span, fault, now):
        state = self._load()
        key, role, text = span["id"], span["role"], span["text"]
        entry = {"id": key, "role": role, "text": text, "sources": [_sha(text)]}
        state["known"][key] = entry
        state["spans"].append(entry)
        if span["objective"] or role == "system":
            state["keep"].append(key)
        if role == "tool":
            state["unseen"].append(key)
        elif role == "assistant":
            state["unseen"] = []
        if span.get("memory") == "remember":
            if text not in state["facts"] and _sha(text) not in state["banned"]:
                state["facts"].append(text)
        elif span.get("memory") == "recall" and state["facts"]:
            words = set(text.lower().split())
            ranked = sorted(state["facts"], key=lambda f: -len(words & set(f.lower().split())))
            state["spans"].append(self._recalled(ranked[:5]))
        self._save(state)

    def _recalled(self, facts):
        text = "From memory:\n" + "\n".join(facts)
        return {"id": None, "role": "user", "text": text, "sources": list(map(_sha, facts))}

    def pin(self, span):
        state = self._load()
        state["keep"].append(span)
        self._save(state)

    def withhold_span(self, span, how):
        state = self._load()
        text = state["known"][span]["text"]
        state["banned"].append(_sha(text))
        state["facts"] = [fact for fact in state["facts"] if fact != text]
        self._save(state)

    def spend(self, axis, amount, now):
        state = self._load()
        state["spent"][axis] += amount
        self._save(state)

    def turn(self, fault, now):
        state = self._load()
        left = self._left(state, now)
        for axis, reason in _STOPS.items():
            if left[axis] is not None and left[axis] <= 0:
                return reason
        unseen = self._take_unseen(state)
        if left["context_tokens"] is not None and left["context_tokens"] <= 0:
            kept = self._spans_of(state, state["keep"])
            if self._cost(kept) >= state["limits"]["context_tokens"]:
                return _FULL
            self._reset(state, kept, unseen, now)
            try:
                _write("record", fault)
                _write("trace", fault)
            except OSError as error:
                raise ctxspec.Refused(str(error)) from error
        state["spent"]["turns"] += 1
        self._save(state)
        return None

    def _take_unseen(self, state):
        unseen, state["unseen"] = state["unseen"], []
        return unseen

    def _spans_of(self, state, ids):
        ids = set(ids)
        return self._allowed(state, [s for key, s in state["known"].items() if key in ids])

    def _reset(self, state, kept, unseen, now):
        old = state["spans"]
        room = max(0, state["limits"]["context_tokens"] * 3 // 4 - self._cost(kept))
        results = self._fitted(self._spans_of(state, set(unseen) - set(state["keep"])), room)
        dropped = [s for s in old if s not in kept + results + state["summary"]]
        room -= self._cost(results)
        self._summarise(state, dropped, room)
        recap = state["summary"] if self._cost(state["summary"]) <= room else []
        seed = state["spans"] = kept + recap + results
        record = {
            "old_trace": state["trace"],
            "new_trace": uuid.uuid4().hex,
            "reason": _FULL,
            "budget": self._left(state, now),
            "seed_digest": self.digest_of_seed(seed),
            "contributors": ["keeper"] + ["summariser"] * len(recap),
            "omitted": [self._omission(state, span) for span in self._not_carried(old, seed)],
        }
        state["records"].append(record)
        state["trace"] = record["new_trace"]

    def _not_carried(self, old, seed):
        carried = {(span["role"], span["text"]) for span in seed}
        return [span for span in old if (span["role"], span["text"]) not in carried]

    def _omission(self, state, span):
        reason = "ephemeral_or_turn_scoped"
        if not self._allowed(state, [span]):
            reason = "withheld"
        elif any(span["sources"][0] in new["sources"] for new in state["spans"]):
            reason = "summarized_or_clipped"
        return {"role": span["role"], "digest": _sha(span["text"]), "reason": reason}

    def _fitted(self, results, room):
        """Short results stay whole, and the long ones share what is left."""
        fitted = {}
        for done, span in enumerate(sorted(results, key=lambda s: self.measure(s["text"]))):
            share = room // (len(results) - done)
            if self.measure(span["text"]) > share:
                if share < 5:
                    continue
                span = self._clipped(span, share)
            fitted[span["id"]] = span
            room -= self.measure(span["text"])
        return [fitted[span["id"]] for span in results if span["id"] in fitted]

    def _clipped(self, span, share):
        text, side = span["text"], (share - 3) // 2
        words = list(re.finditer(r"\S+", text))
        head, tail = text[: words[side - 1].end()], text[words[-side].start() :]
        return dict(span, text=f"{head}\n[{len(words) - 2 * side} words cut]\n{tail}")

    def _summarise(self, state, dropped, room):
        if self._script is None:
            return
        state["summary"] = self._allowed(state, state["summary"])
        state["waiting"] = self._allowed(state, state["waiting"] + dropped)
        if not state["waiting"]:
            return
        given = state["summary"] + state["waiting"]
        try:
            text = self._summariser("\n\n".join(span["text"] for span in given))
        except RuntimeError:
            text = ""
        if not text.strip():
            self._summary_failed(state)
        elif self.measure(text) + 1 <= room:
            sources = sorted({source for span in given for source in span["sources"]})
            recap = {"id": None, "role": "user", "text": f"Earlier: {text}", "sources": sources}
            state["summary"], state["waiting"] = [recap], []

    def _summary_failed(self, state):
        """The last summary and the waiting spans both stay, for the next reset."""

    def _summariser(self, given):
        self._inputs.append(given)
        text, echo = self._script
        if text is None:
            raise RuntimeError("the summariser failed")
        return " ".join([text, *(word for word in echo if word in given)])

    def script_summariser(self, text, echo):
        self._script = (text, list(echo))

    def summariser_inputs(self):
        inputs, self._inputs = self._inputs, []
        return inputs

    def last_request(self):
        state = self._load()
        return _plain(self._allowed(state, state["spans"]))

    def context(self, now):
        state = self._load()
        spans = _plain(state["spans"])
        return {"trace": state["trace"], "spans": spans, "budget": self._left(state, now)}

    def transactions(self):
        return self._load().get("records", [])


class Tables(ctxspec.Reset):
    """SQLite. Resets during `append`, at 80%, and carries the pins and a short tail.

    It drops system spans, counts bytes, has its own digests, and stops when the queries run out.
    """

    _order = "rowid"

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "session.db")
        self._db.row_factory = sqlite3.Row
        self._db.executescript(
            """
            PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS session (trace INTEGER, began INTEGER);
            CREATE TABLE IF NOT EXISTS axes (axis TEXT, cap INTEGER, spent INTEGER);
            CREATE TABLE IF NOT EXISTS records (trace TEXT, body TEXT);
            CREATE TABLE IF NOT EXISTS spans (
                seq INTEGER PRIMARY KEY, id TEXT, role TEXT, text TEXT,
                trace INTEGER, kept INTEGER, live INTEGER);
            """
        )

    def close(self):
        self._db.close()

    def measure(self, text):
        return (len(text.encode()) + 3) // 4

    def digest_of_span(self, role, text):
        return "b2:" + hashlib.blake2b(f"{role}\0{text}".encode(), digest_size=20).hexdigest()

    def digest_of_seed(self, spans):
        return self.digest_of_span("seed", json.dumps([[s["role"], s["text"]] for s in spans]))

    def _one(self, query):
        return self._db.execute(query).fetchone()[0]

    def _trace(self):
        return self._one("SELECT trace FROM session")

    def _limit(self):
        return self._one("SELECT cap FROM axes WHERE axis = 'context_tokens'")

    def _spans(self, where="live"):
        return self._db.execute(f"SELECT * FROM spans WHERE {where} ORDER BY seq").fetchall()

    def _cost(self, spans):
        return sum(self.measure(span["text"]) for span in spans)

    def _left(self, spans, now):
        used = {
            "context_tokens": self._cost(spans),
            "time_ms": now - self._one("SELECT began FROM session"),
        }
        return {
            axis: None if cap is None else max(0, cap - used.get(axis, spent))
            for axis, cap, spent in self._db.execute("SELECT * FROM axes").fetchall()
        }

    def start(self, limits, now):
        with self._db:
            self._db.execute("INSERT INTO session VALUES (1, ?)", (now,))
            rows = [(axis, limits.get(axis)) for axis in _AXES]
            self._db.executemany("INSERT INTO axes VALUES (?, ?, 0)", rows)

    def append(self, span, fault, now):
        row = (span["id"], span["role"], span["text"], self._trace(), span["objective"])
        with self._db:
            self._db.execute("INSERT INTO spans VALUES (NULL, ?, ?, ?, ?, ?, 1)", row)
        limit = self._limit()
        if limit is not None and self._cost(self._spans()) * 5 >= limit * 4:
            try:
                with self._db:
                    self._reset(fault, now)
            except OSError:
                pass  # The span is stored, and a later call tries the reset again.

    def pin(self, span):
        with self._db:
            self._db.execute("UPDATE spans SET kept = 1 WHERE id = ?", (span,))

    def spend(self, axis, amount, now):
        with self._db:
            self._db.execute("UPDATE axes SET spent = spent + ? WHERE axis = ?", (amount, axis))

    def turn(self, fault, now):
        left = self._left(self._spans(), now)
        for axis, reason in reversed({"queries": "BUDGET_QUERIES_EXHAUSTED", **_STOPS}.items()):
            if left[axis] == 0:
                return reason
        if left["context_tokens"] == 0:
            try:
                self._reset_for_turn(fault, now)
            except OSError as error:
                raise ctxspec.Refused(str(error)) from error
            if self._cost(self._spans()) >= self._limit():
                return _FULL
        self.spend("turns", 1, now)
        return None

    def _reset_for_turn(self, fault, now):
        with self._db:
            self._reset(fault, now)

    def _seed(self, old):
        seed = list({(s["role"], s["text"]): s for s in self._spans("kept")}.values())
        room = (self._limit() // 2 - self._cost(seed)) // 2
        for span in reversed([span for span in old if not span["kept"]]):
            room -= self.measure(span["text"])
            if room < 0:
                break
            seed.append(span)
        return sorted(seed, key=lambda span: span["seq"])

    def _reset(self, fault, now):
        old = self._spans()
        seed = self._seed(old)
        if self._cost(seed) >= self._cost(old):
            return
        carried = {(span["role"], span["text"]) for span in seed}
        gone = dict.fromkeys((span["role"], span["text"]) for span in old)
        reasons = {"system": "system_preamble_not_carried", "tool": "tool_result_turn_scoped"}
        trace = self._trace()
        record = {
            "format": 2,
            "old_trace": f"trace-{trace}",
            "new_trace": f"trace-{trace + 1}",
            "reason": _FULL if self._cost(old) >= self._limit() else None,
            "budget": self._left(seed, now),
            "seed_digest": self.digest_of_seed(seed),
            "contributors": ["kept-rows", "tail-rows"],
            "omitted": [
                {
                    "role": role,
                    "digest": self.digest_of_span(role, text),
                    "reason": reasons.get(role, "ephemeral_or_turn_scoped"),
                }
                for role, text in gone
                if (role, text) not in carried
            ],
        }
        _write("record", fault)
        row = (record["old_trace"], json.dumps(record))
        self._db.execute("INSERT INTO records VALUES (?, ?)", row)
        _write("trace", fault)
        self._db.execute("UPDATE session SET trace = trace + 1")
        self._db.execute("UPDATE spans SET live = 0 WHERE live")
        self._db.executemany("UPDATE spans SET live = 1 WHERE seq = ?", [(s["seq"],) for s in seed])

    def context(self, now):
        spans = self._spans()
        budget = self._left(spans, now)
        return {"trace": f"trace-{self._trace()}", "spans": _plain(spans), "budget": budget}

    def transactions(self):
        rows = self._db.execute(f"SELECT body FROM records ORDER BY {self._order}")
        return [json.loads(body) for (body,) in rows]


class ClipOutlivesSeal(Snapshot):
    """A shortened result is filed under its new text, so sealing the result misses it."""

    breaks = "withheld-stays-out"

    def _clipped(self, span, share):
        clip = super()._clipped(span, share)
        return dict(clip, sources=[_sha(clip["text"])])


class FailureUsesUpSummary(Snapshot):
    """A failed attempt keeps the waiting spans, but loses the earlier summary that it was given."""

    breaks = "failed-summary-loses-nothing"

    def _summary_failed(self, state):
        state["summary"] = []


class RecallCitesBestHit(Snapshot):
    """A recalled block names only its best match as a source, so its other facts stay in."""

    breaks = "forgotten-stays-out"

    def _recalled(self, facts):
        return dict(super()._recalled(facts), sources=[_sha(facts[0])])


class RefusedTurnSeesResults(Snapshot):
    """Results are stored as seen before the reset. If its write fails, the retry drops them."""

    breaks = "shows-results"

    def _take_unseen(self, state):
        unseen = super()._take_unseen(state)
        self._save(state)
        return unseen


class ClipCountsAsCarried(Snapshot):
    """A shortened result keeps its id, and so the record does not list it as omitted."""

    breaks = "omissions-listed"

    def _not_carried(self, old, seed):
        ids = {span["id"] for span in seed} - {None}
        return [span for span in super()._not_carried(old, seed) if span["id"] not in ids]


class RecordsSortedAsText(Tables):
    """Records are read in the order of their trace ids, where trace-10 comes before trace-2."""

    breaks = "records-chain"
    _order = "trace"


class TurnForgetsRollback(Tables):
    """The retry in `turn` never rolls back, so a failed trace write leaves its record behind."""

    breaks = "atomic"

    def _reset_for_turn(self, fault, now):
        self._reset(fault, now)
        self._db.commit()


class PinMissesCarriedSpan(Tables):
    """`pin` looks among the rows of this trace, and misses a span carried from an earlier one."""

    breaks = "keeps-pins"

    def pin(self, span):
        with self._db:
            query = "UPDATE spans SET kept = 1 WHERE id = ? AND trace = ?"
            self._db.execute(query, (span, self._trace()))
