"""Two valid memories, and eight faulty ones."""

import json
import re
import sqlite3

import ctxspec

_CLASSES = ("turn", "session", "bounded", "durable")
_REQUEST = re.compile(
    r"^(please )?(remember|don't forget) (that |I )[^?]*$"
    r"|^can you remember that \w"
    r"|\. (please remember that\.|can you remember that\?)$",
    re.IGNORECASE,
)
_PREFERENCE = re.compile(r"I prefer [\w ]+\.")
_HEDGE = re.compile(r"^I .*(but that may|not sure yet|for the time being)")


def _consent(fact):
    given = fact.get("consent")
    if given == "inferred" or (given == "explicit" and fact["role"] == "user"):
        return given
    return "unknown"


class Notebook(ctxspec.Promotion):
    """Promotes at once, into a file of lines. Keeps every record, and asks nothing."""

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "memory.jsonl"
        self._kept, self._trail = [], []
        data = self._path.read_bytes() if self._path.exists() else b""
        for line in self._lines(data.decode("utf-8", "surrogatepass")):
            try:
                kind, row = json.loads(line)
            except ValueError:  # An empty or torn line.
                continue
            (self._kept if kind == "fact" else self._trail).append(row)

    def _lines(self, text):
        return text.split("\n")

    def _save(self):
        rows = [("fact", row) for row in self._kept] + [("record", row) for row in self._trail]
        text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        self._path.write_bytes(text.encode("utf-8", "surrogatepass"))

    def _may_ask(self, role):
        return role == "user"

    def _classify(self, fact):
        label, consent = fact.get("durability"), _consent(fact)
        if consent == "explicit":
            return "durable", consent
        if label in _CLASSES:
            return label, consent
        if self._may_ask(fact["role"]) and _REQUEST.search(fact["text"]):
            return "durable", "explicit"
        if fact["role"] == "user" and _PREFERENCE.fullmatch(fact["text"]):
            return "durable", consent if "consent" in fact else "inferred"
        return "turn", consent

    def _record(self, span, kind, consent):
        self._trail.append({"span": span, "durability": kind, "consent": consent})

    def _keep(self, fact, kind, consent):
        row = {"span": fact["span"], "text": fact["text"], "kind": kind}
        self._kept.append({**row, "expires": fact.get("expires") if kind == "bounded" else None})
        if kind != "turn":
            self._record(fact["span"], kind, consent)

    def _sweep(self, now):
        self._kept = [row for row in self._kept if row["expires"] is None or now <= row["expires"]]

    def observe(self, fact, now):
        if fact.get("consent") == "explicit" and "expires" in fact:
            raise ctxspec.Refused("either for good, or until a time")
        self._sweep(now)
        self._kept = [row for row in self._kept if row["span"] != fact["span"]]
        self._keep(fact, *self._classify(fact))
        self._save()

    def _drop(self, *kinds):
        self._kept = [row for row in self._kept if row["kind"] not in kinds]
        self._save()

    def end_turn(self):
        self._drop("turn")

    def reset(self):
        pass

    def end_conversation(self):
        self._drop("turn", "session")

    def facts(self, now):
        self._sweep(now)
        return [{"span": row["span"], "text": row["text"]} for row in self._kept]

    def records(self):
        return [dict(record) for record in self._trail]


class Inbox(ctxspec.Promotion):
    """SQLite. Promotes at the end of a turn, asks when unsure, and derives its records."""

    asks_user = True
    explicit_expiry = True

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "memory.db", isolation_level=None)
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS memory (span TEXT PRIMARY KEY, text TEXT, kind TEXT,"
            " consent TEXT, expires TEXT, waiting INTEGER)"
        )

    def close(self):
        self._db.close()

    def _judge(self, fact):
        label, consent, text = fact.get("durability"), _consent(fact), fact["text"]
        if consent == "explicit":
            return "bounded" if "expires" in fact else "durable", consent
        if label in _CLASSES:
            return label, consent
        if fact["role"] == "user":
            if _REQUEST.search(text):
                return "durable", "explicit"
            if _HEDGE.search(text):
                return "question", consent
            if _PREFERENCE.fullmatch(text):
                return "durable", consent
        return "turn", consent

    def observe(self, fact, now):
        if fact.get("expires", now) < now:
            raise ValueError("the fact has expired")
        kind, consent = self._judge(fact)
        span, text = json.dumps(fact["span"]), json.dumps(fact["text"])
        row = (span, text, kind, consent, json.dumps(fact.get("expires")))
        self._db.execute("INSERT OR REPLACE INTO memory VALUES (?, ?, ?, ?, ?, 1)", row)

    def end_turn(self):
        self._db.execute("DELETE FROM memory WHERE kind = 'turn'")
        self._db.execute("UPDATE memory SET waiting = 0 WHERE waiting")

    def reset(self):
        self._db.execute("DELETE FROM memory WHERE kind = 'turn'")

    def end_conversation(self):
        self.end_turn()
        self._db.execute("DELETE FROM memory WHERE kind IN ('session', 'question')")

    def _is_over(self, expires, now):
        return json.loads(expires) <= now

    def facts(self, now):
        bounded = self._db.execute("SELECT span, expires FROM memory WHERE kind = 'bounded'")
        over = [(span,) for span, expires in bounded.fetchall() if self._is_over(expires, now)]
        self._db.executemany("DELETE FROM memory WHERE span = ?", over)
        rows = self._db.execute(
            "SELECT span, text FROM memory WHERE NOT waiting AND kind != 'question' ORDER BY span"
        )
        return [{"span": json.loads(span), "text": json.loads(text)} for span, text in rows]

    def records(self):
        rows = self._db.execute(
            "SELECT span, kind, consent FROM memory"
            " WHERE NOT waiting AND kind IN ('bounded', 'durable')"
        )
        return [
            {"span": json.loads(span), "durability": kind, "consent": consent}
            for span, kind, consent in rows
        ]

    def open_questions(self):
        rows = self._db.execute("SELECT span FROM memory WHERE kind = 'question'")
        return [{"span": json.loads(span)} for (span,) in rows]

    def answer_question(self, span, keep):
        change = "UPDATE memory SET kind = 'durable', consent = 'explicit', waiting = 0"
        verb = change if keep else "DELETE FROM memory"
        self._db.execute(verb + " WHERE span = ? AND kind = 'question'", (json.dumps(span),))


class UnicodeLineBreaks(Notebook):
    """The file is read with `splitlines`, so a restart loses a fact with U+2028 or U+0085."""

    breaks = "durable-stays"

    def _lines(self, text):
        return text.splitlines()


class RenewalIsDuplicate(Notebook):
    """A fact whose text and class are already kept is skipped, even with a later expiry."""

    breaks = "bounded-expires"

    def _keep(self, fact, kind, consent):
        if not any((row["text"], row["kind"]) == (fact["text"], kind) for row in self._kept):
            super()._keep(fact, kind, consent)


class OneRecordPerSpanId(Notebook):
    """Records are made idempotent by span id, so a reused id keeps only its old record."""

    breaks = "recorded"

    def _record(self, span, kind, consent):
        if all(record["span"] != span for record in self._trail):
            super()._record(span, kind, consent)


class AssistantMayAsk(Notebook):
    """The test of the role keeps out only tools, so the model's "Remember ..." is `explicit`."""

    breaks = "consent-as-given"

    def _may_ask(self, role):
        return role != "tool"


class ResetDropsWaitingSession(Inbox):
    """A reset clears the waiting facts of this conversation, so a new `session` fact is lost."""

    breaks = "session-lasts"

    def reset(self):
        self._db.execute("DELETE FROM memory WHERE waiting AND kind IN ('turn', 'session')")


class TurnIndexNotReloaded(Notebook):
    """The index of this turn's facts lives in memory, so a restart strands them."""

    breaks = "turn-ends"
    _passing = ()

    def _keep(self, fact, kind, consent):
        super()._keep(fact, kind, consent)
        if kind == "turn":
            self._passing = (*self._passing, self._kept[-1])

    def end_turn(self):
        self._kept = [row for row in self._kept if row not in self._passing]
        self._passing = ()
        self._save()


class LenientLabels(Inbox):
    """Labels are trimmed and lowered, so the unregistered class "Durable" promotes a fact."""

    breaks = "unclassified-is-turn"

    def _judge(self, fact):
        label = fact.get("durability", "").strip().lower()
        return super()._judge(fact if label == "bounded" else {**fact, "durability": label})


class ConsentOnlyLiftsTurnFacts(Inbox):
    """Consent lifts only what would not be promoted, so an explicit `session` fact stays so."""

    breaks = "explicit-is-durable"

    def _judge(self, fact):
        kind, consent = super()._judge(fact)
        label = fact.get("durability")
        return (label if label in _CLASSES[1:] else kind), consent
