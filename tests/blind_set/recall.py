"""Two valid designs of the `recall` profile, and eight faulty ones."""

import json
import math
import re
import sqlite3
import unicodedata
from collections import Counter
from itertools import groupby

import ctxspec

_BASIC_CJK = (
    "\u1100-\u11ff\u3005-\u3007\u3040-\u31ff\u3400-\u9fff\uac00-\ud7ff\uf900-\ufaff\uff66-\uffdc"
)
_CJK = re.compile(f"[{_BASIC_CJK}\U0001b000-\U0001b16f\U00020000-\U0003ffff]")
_LETTER = r"""[^\s\\/"'`<>()\[\]{},;:=|.]"""
_NAME = rf"{_LETTER}+(?:['.]+{_LETTER}+)*"
_HOME = (
    rf"(?i)[a-z]:[\\/]+users[\\/]+(?:{_NAME}\.?(?: {_NAME}\.?){{0,2}}(?=[\\/])|{_NAME})"
    rf"|/(?:home|users)/{_NAME}"
)
_OPENING = (
    "\n\n<background>\nThese saved notes may be wrong. The user's request and the "
    "instructions take priority over them.\n"
)
_CLOSING = "</background>"


def _split(text, cjk=_CJK):
    """Whole words, and pairs of CJK characters, without case."""

    def kind(character):
        if unicodedata.category(character)[0] not in "LMN":
            return None
        return "pairs" if cjk.match(character) else "word"

    terms = []
    for which, run in groupby(text.upper().casefold(), kind):
        run = "".join(run)
        if which == "pairs":
            terms += [run[at : at + 2] for at in range(len(run) - 1)]
        elif which and len(run) >= 3:
            terms.append(run)
    return terms


class RarestFirst(ctxspec.Recall):
    """Replays a journal into memory, and ranks facts by their rarest matching words."""

    forgets_users = True

    def __init__(self, directory):
        super().__init__(directory)
        self._scopes = {}
        self._journal = directory / "ledger-v1.jsonl"
        if self._journal.exists():
            self._replay([json.loads(line) for line in self._lines()])

    def _lines(self):
        return self._journal.read_bytes().splitlines()

    def _encode(self, entry):
        return json.dumps(entry).encode()

    def _terms(self, text):
        return Counter(_split(text))

    def _replay(self, entries):
        for entry in entries:
            self._apply(*entry)

    def _apply(self, action, user, project, value):
        if action == "erase":
            self._scopes = {key: facts for key, facts in self._scopes.items() if key[0] != user}
        elif action == "drop":
            self._scopes.get((user, project), {}).pop(value, None)
        else:
            fact = {**value, "terms": self._terms(value["text"]), "global": project is None}
            self._scopes.setdefault((user, project), {})[value["id"]] = fact

    def _commit(self, *entry):
        with self._journal.open("ab") as journal:
            journal.write(self._encode(entry) + b"\n")
        self._apply(*entry)

    def remember(self, user, project, fact):
        self._commit("put", user, project, fact)

    def forget(self, user, project, fact_id):
        self._commit("drop", user, project, fact_id)

    def forget_user(self, user):
        self._commit("erase", user, None, None)

    def _frequencies(self, facts):
        return Counter(term for fact in facts for term in fact["terms"])

    def _search(self, user, project, text):
        if text.strip().rstrip(".。").casefold() in ("continue", "ok", "继续"):
            return []
        scopes = [self._scopes.get((user, each), {}) for each in (project, None)]
        facts = [fact for scope in scopes for fact in scope.values()]
        wanted, frequency = set(self._terms(text)), self._frequencies(facts)

        def rank(fact):
            rarity = sorted(frequency[term] for term in wanted.intersection(fact["terms"]))
            return [*rarity, math.inf], fact["global"], fact["stale"]

        matches = [fact for fact in facts if not wanted.isdisjoint(fact["terms"])]
        return sorted(matches, key=rank)[: self.max_facts]

    def _redact(self, text):
        return re.sub(_HOME, "~", text)

    def _line(self, fact, room):
        text = self._redact(fact["text"]).replace("<", "‹").replace(">", "›")
        return f"- {text}"[: room - 1] + "\n"

    def request(self, user, project, instructions, text):
        if facts := self._search(user, project, text):
            room = (self.max_characters - len(_OPENING) - len(_CLOSING)) // len(facts)
            text += _OPENING + "".join(self._line(fact, room) for fact in facts) + _CLOSING
        return [{"role": "system", "content": instructions}, {"role": "user", "content": text}]


class BareTable(ctxspec.Recall):
    """A bare store in SQLite. It searches by substring, and returns each fact as a message."""

    bare_store = True
    max_facts = 7
    lacks = ["stale-facts"]  # noqa: RUF012
    _name_type = "BLOB"

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(
            directory / "store.sqlite3", isolation_level=None, check_same_thread=False
        )
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS fact (user {self._name_type}, project {self._name_type},"
            " id BLOB, body TEXT, PRIMARY KEY (user, project, id))"
        )

    def _names(self, *names):
        return [(name or "").encode("utf-8", "surrogatepass") for name in names]

    def remember(self, user, project, fact):
        row = [*self._names(user, project, fact["id"]), json.dumps(fact["text"])]
        self._db.execute("REPLACE INTO fact VALUES (?, ?, ?, ?)", row)

    def forget(self, user, project, fact_id):
        names = self._names(user, project, fact_id)
        self._db.execute("DELETE FROM fact WHERE user = ? AND project = ? AND id = ?", names)

    def request(self, user, project, instructions, text):
        query = "SELECT body FROM fact WHERE user = ? AND project IN (?, ?) ORDER BY rowid DESC"
        rows = self._db.execute(query, self._names(user, project, None))
        texts = [json.loads(body) for (body,) in rows]
        folded, scores = [each.upper().casefold() for each in texts], Counter()
        for term in sorted(set(_split(text))):
            hits = [at for at, each in enumerate(folded) if term in each]
            scores.update({at: 1 / len(hits) for at in hits})
        found = [texts[at] for at, _ in scores.most_common(self.max_facts)]
        turns = [{"role": "user", "content": each} for each in (text, *found)]
        return [{"role": "system", "content": instructions}, *turns]

    def close(self):
        self._db.close()


class NumericNames(BareTable):
    """Declares names as STRING, which SQLite takes as numeric: "1.10" and "1.1" are one name."""

    breaks = "isolated"
    _name_type = "STRING"

    def _names(self, *names):
        return [name or "" for name in names]


class JournalSplitsLines(RarestFirst):
    """Reads raw UTF-8 with `splitlines`, so U+2028 or U+0085 in a fact crashes the next start."""

    breaks = "answers"

    def _encode(self, entry):
        return json.dumps(entry, ensure_ascii=False).encode("utf-8", "surrogatepass")

    def _lines(self):
        return self._journal.read_text("utf-8", "surrogatepass").splitlines()


class ReplayMergesScopes(RarestFirst):
    """Replays only the last entry of each user and id, though an id is unique only in a scope."""

    breaks = "deleted-is-gone"

    def _replay(self, entries):
        latest = {}
        for entry in entries:
            action, user, _, value = entry
            key = (user, value["id"] if action == "put" else value)
            latest.pop(key, None)
            latest[key] = entry
        super()._replay(latest.values())


class ErasureOutlivesReturn(RarestFirst):
    """Replays erasures last, so a restart drops what a forgotten user has stored since."""

    breaks = "user-forgotten"

    def _replay(self, entries):
        super()._replay(sorted(entries, key=lambda entry: entry[0] == "erase"))


class BasicPlaneOnly(RarestFirst):
    """Knows no Han characters above U+FFFF, so it cannot find words such as 𠮷田."""

    breaks = "finds-distinctive"

    def _terms(self, text):
        return Counter(_split(text, re.compile(f"[{_BASIC_CJK}]")))


class CountsOccurrences(RarestFirst):
    """Counts a word's occurrences, not its facts, so a rare word that one fact repeats sinks."""

    breaks = "rare-words-first"

    def _frequencies(self, facts):
        return Counter(term for fact in facts for term in fact["terms"].elements())


class MarksStaleAfterFitting(RarestFirst):
    """Adds a label to a stale fact after the fact was cut to fit."""

    breaks = "size-limit"

    def _line(self, fact, room):
        line = super()._line(fact, room)
        return line[:-1] + " (may be outdated)\n" if fact["stale"] else line


class FlagsAsCount(RarestFirst):
    """Passes a flag as the `count` of `re.sub`, so only two homes in a fact are replaced."""

    breaks = "homes-redacted"

    def _redact(self, text):
        return re.sub(_HOME, "~", text, re.IGNORECASE)  # noqa: B034
