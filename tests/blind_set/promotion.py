"""Two valid memories, and eight faulty ones."""

import json
import re
import sqlite3

import ctxspec

_CLASSES = ("turn", "session", "bounded", "durable")
_REQUESTS = (
    r"(please )?(remember|don't forget) (that )?(i|my|our|the)\b[^?]*",
    r"(can|could) you (please )?remember (that )?(i|my|our)\b.*",
    r".+\. (please remember that\.|can you remember that\?)",
)
_PREFERENCE = r"i prefer (?!the\b)[\w ]+\.?"
_HEDGE = r"may change|may not last|not sure yet|for the time being"


def _is_request(fact):
    is_open = fact["role"] == "user" and "durability" not in fact
    return is_open and any(re.fullmatch(each, fact["text"], re.I) for each in _REQUESTS)


def _consent_of(fact):
    given = fact.get("consent")
    if (given == "explicit" and fact["role"] == "user") or _is_request(fact):
        return "explicit"
    return "inferred" if given == "inferred" else "unknown"


class Notebook(ctxspec.Promotion):
    """A JSON file. It promotes at once, never refuses, asks the user, and keeps every record."""

    asks_user = True
    explicit_expiry = True

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "notebook.json"
        self._book = {"facts": {}, "expiries": {}, "questions": {}, "records": []}
        if self._path.exists():
            self._book = json.loads(self._path.read_text())

    def observe(self, fact, now):
        span, text = fact["span"], fact["text"]
        kind, consent = self._classify(fact)
        self._vacate(span)
        if kind == "unclear":
            self._book["questions"][span] = text
        elif kind != "bounded":
            self._keep(span, text, kind, consent)
        elif now <= fact["expires"]:
            self._keep(span, text, kind, consent)
            self._book["expiries"][span] = fact["expires"]
        self._save()

    def end_turn(self):
        self._drop("turn")

    def reset(self):
        """The notebook is no part of the context."""

    def end_conversation(self):
        self._book["questions"].clear()
        self._drop("turn", "session")

    def facts(self, now):
        return [
            {"span": span, "text": entry["text"]}
            for span, entry in self._book["facts"].items()
            if now <= self._book["expiries"].get(span, now)
        ]

    def records(self):
        return [dict(record) for record in self._book["records"]]

    def open_questions(self):
        return [{"span": span} for span in self._book["questions"]]

    def answer_question(self, span, keep):
        text = self._book["questions"].pop(span, None)
        if keep and text is not None:
            self._keep(span, text, "durable", "explicit")
        self._save()

    def _classify(self, fact):
        consent = _consent_of(fact)
        if consent == "explicit":
            return "bounded" if "expires" in fact else "durable", consent
        if fact.get("durability") in _CLASSES:
            return fact["durability"], consent
        if fact["role"] == "user" and "durability" not in fact:
            if re.search(_HEDGE, fact["text"], re.I):
                return "unclear", consent
            if re.fullmatch(_PREFERENCE, fact["text"], re.I):
                return "durable", consent if "consent" in fact else "inferred"
        return "turn", consent

    def _vacate(self, span):
        for part in ("facts", "expiries", "questions"):
            self._book[part].pop(span, None)

    def _keep(self, span, text, kind, consent):
        self._book["facts"][span] = {"text": text, "kind": kind}
        if kind != "turn":
            self._book["records"].append({"span": span, "durability": kind, "consent": consent})

    def _drop(self, *kinds):
        held = self._book["facts"].items()
        self._book["facts"] = {span: entry for span, entry in held if entry["kind"] not in kinds}
        self._save()

    def _save(self):
        draft = self._path.with_suffix(".tmp")
        draft.write_text(json.dumps(self._book))
        draft.replace(self._path)


def _bindable(text):
    """SQLite takes no lone surrogate as text, so such a string goes in as bytes."""
    return text.encode(errors="surrogatepass") if re.search("[\ud800-\udfff]", text) else text


def _text_of(value):
    return value.decode(errors="surrogatepass") if isinstance(value, bytes) else str(value)


class Inbox(ctxspec.Promotion):
    """An SQLite inbox, promoted when the turn ends. It shows facts with the same text as one.

    It refuses what it may, guesses no preferences, and has no record of a session or a gone fact.
    """

    warns = ["preference-promoted"]  # noqa: RUF012
    _span_type = "TEXT"

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "memory.db")
        self._db.executescript(f"""
            PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS inbox (fact TEXT);
            CREATE TABLE IF NOT EXISTS memory (
                span {self._span_type}, text TEXT, kind TEXT, consent TEXT, expires INTEGER);
        """)

    def close(self):
        self._db.close()

    def observe(self, fact, now):
        if _consent_of(fact) == "explicit":
            if "expires" in fact:
                raise ctxspec.Refused("what the user wants kept cannot expire")
            fact = fact | {"durability": "durable", "consent": "explicit"}
        kind = fact.get("durability", "turn")
        if kind not in _CLASSES:
            raise ValueError("the class is not registered")
        if fact.get("expires", now) < now:
            raise ValueError("the fact has already expired")
        if kind != "turn":
            with self._db:
                self._db.execute("INSERT INTO inbox VALUES (?)", (json.dumps(fact),))

    def end_turn(self):
        with self._db:
            for fact in self._waiting():
                span, text = _bindable(fact["span"]), _bindable(fact["text"])
                row = (span, text, fact["durability"], _consent_of(fact), fact.get("expires"))
                self._db.execute("INSERT INTO memory VALUES (?, ?, ?, ?, ?)", row)
            self._db.execute("DELETE FROM inbox")

    def reset(self):
        """No turn fact was stored, so there is nothing to drop."""

    def end_conversation(self):
        self.end_turn()
        self._forget_session()

    def facts(self, now):
        self._sweep(now)
        return [{"span": span, "text": text} for span, text, _, _ in self._merged()]

    def records(self):
        return [
            {"span": span, "durability": kind, "consent": consent}
            for span, _, kind, consent in self._merged()
            if kind != "session"
        ]

    def _waiting(self):
        return [json.loads(row) for (row,) in self._db.execute("SELECT * FROM inbox ORDER BY oid")]

    def _forget_session(self):
        with self._db:
            self._db.execute("DELETE FROM memory WHERE kind = 'session'")

    def _sweep(self, now):
        with self._db:
            self._db.execute("DELETE FROM memory WHERE expires <= ?", (now,))

    def _merged(self):
        best = {}
        for span, text, kind, consent in self._db.execute("""
            SELECT span, text, kind, consent FROM memory
            ORDER BY consent = 'explicit' DESC, kind = 'durable' DESC, expires DESC, oid
        """):
            best.setdefault(text, (_text_of(span), _text_of(text), kind, consent))
        return list(best.values())


class ExpiryOutlivesItsFact(Notebook):
    """Leaves a span's old expiry behind, which hides a durable fact that reuses the span id."""

    breaks = "durable-stays"

    def _vacate(self, span):
        for part in ("facts", "questions"):
            self._book[part].pop(span, None)


class QuietTurnSkipsCleanup(Notebook):
    """Skips the cleanup if this instance saw no fact, so a restart carries turn facts onward."""

    breaks = "turn-ends"
    _is_dirty = False

    def observe(self, fact, now):
        self._is_dirty = True
        super().observe(fact, now)

    def end_turn(self):
        if self._is_dirty:
            super().end_turn()
        self._is_dirty = False


class AlreadyKnownIsNotUpgraded(Notebook):
    """Takes a request to keep a text as met if it is promoted already, even just for a session."""

    breaks = "explicit-is-durable"

    def observe(self, fact, now):
        known = {"text": fact["text"], "kind": "session"}, {"text": fact["text"], "kind": "durable"}
        is_known = any(entry in known for entry in self._book["facts"].values())
        if not (is_known and _consent_of(fact) == "explicit"):
            super().observe(fact, now)


class DismissalNotSaved(Notebook):
    """Saves an answer only if it keeps the fact, so a restart just after a "no" asks again."""

    breaks = "answer-decides"

    def answer_question(self, span, keep):
        if keep:
            super().answer_question(span, keep)
        else:
            self._book["questions"].pop(span, None)


class LastTurnLeaks(Inbox):
    """Clears the session before it empties the inbox, so an unended turn's session facts leak."""

    breaks = "session-lasts"

    def end_conversation(self):
        self._forget_session()
        self.end_turn()


class NumericSpanColumn(Inbox):
    """Declares the span column STRING, which SQLite reads as numeric: span 007 is recorded as 7."""

    breaks = "recorded"
    _span_type = "STRING"


class SweepsOncePerSecond(Inbox):
    """Throttles its sweep, so a read within a second of the last sweep lists an expired fact."""

    breaks = "bounded-expires"
    _next_sweep = 0

    def _sweep(self, now):
        if now >= self._next_sweep:
            super()._sweep(now)
            self._next_sweep = now + 1000


class ConsentBleedsOver(Inbox):
    """Shares one dict of defaults over a turn, so a fact without consent gets its neighbour's."""

    breaks = "consent-as-given"

    def _waiting(self):
        defaults, filled = {"consent": "unknown"}, []
        for fact in super()._waiting():
            defaults["consent"] = fact.get("consent", defaults["consent"])
            filled.append(fact | defaults)
        return filled
