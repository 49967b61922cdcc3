"""Designs for the profile `recall`: two valid ones, and eight with one fault each."""

import hashlib
import html
import itertools
import json
import math
import re
import shutil
import sqlite3
import unicodedata
from collections import Counter, defaultdict

import ctxspec

_CJK = re.compile(
    "[\u1100-\u11ff\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3131-\u318e"
    "\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\ua960-\ua97f\uac00-\ud7ff\uf900-\ufaff"
    "\uff66-\uffdc\U0001aff0-\U0001b16f\U00020000-\U0003ffff]"
)
_PIECE = r"""[^\s/\\"'`<>()\[\]{},;:=|“”‘’«»「」（），。]+"""
_NAME = rf"{_PIECE}(?:['’]{_PIECE})*"
_HOME = re.compile(
    rf"(?i:(?<![a-z0-9])[a-z]:[\\/]+users[\\/]+)"
    rf"(?:{_NAME}(?: {_NAME}){{0,2}}(?=[\\/])|{_NAME}(?<!\.))"
    rf"|(?:/home/|/Users/|(?i:\\+users\\+)){_NAME}(?<!\.)"
)


def _kind(character):
    if _CJK.match(character):
        return "cjk"
    return "word" if unicodedata.category(character)[0] in "LNM" else None


def _terms(text):
    """The words of a text in order, and pairs of characters for CJK."""
    terms = []
    for kind, run in itertools.groupby(text.casefold(), _kind):
        if kind == "cjk":
            terms += map("".join, itertools.pairwise(run))
        elif kind == "word":
            word = "".join(itertools.dropwhile(lambda c: unicodedata.category(c)[0] == "M", run))
            if len(word) >= 3:
                terms.append(word)
    return terms


def _is_generic(text):
    return set(_terms(text)) <= {"continue", "继续"}


def _clip(text, room):
    return text if len(text) <= room else text[: room - 1] + "…"


def _share(texts, room):
    """Shorten the longest texts, so that all of them together fit."""
    fitted = list(texts)
    for done, index in enumerate(sorted(range(len(texts)), key=lambda i: len(texts[i]))):
        fitted[index] = _clip(texts[index], room // (len(texts) - done))
        room -= len(fitted[index])
    return fitted


def _hashed(name):
    return hashlib.sha256(ascii(name).encode()).hexdigest()


class ScopeFiles(ctxspec.Recall):
    """A JSON file for each scope, loaded on demand and saved on closing.

    Facts are compared by their rarest matching word, then by the next. A project's fact hides a
    global one with its id. The block is escaped markup at the end of the user's message.
    """

    forgets_users = True
    _opening = (
        "\n\n<recalled-facts>\nThese facts may be wrong. The user's request and the "
        "instructions take priority over them.\n"
    )
    _closing = "</recalled-facts>"

    def __init__(self, directory):
        super().__init__(directory)
        self._scopes = {}

    def _file(self, user, project):
        return self.directory / _hashed(user) / f"{_hashed(project)}.json"

    def _scope(self, user, project):
        if (user, project) not in self._scopes:
            file = self._file(user, project)
            self._scopes[user, project] = json.loads(file.read_text()) if file.exists() else {}
        return self._scopes[user, project]

    def _save(self, user, project, facts):
        file = self._file(user, project)
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(facts))

    def close(self):
        for (user, project), facts in self._scopes.items():
            self._save(user, project, facts)
        self._scopes = {}

    def remember(self, user, project, fact):
        entry = {"text": fact["text"], "stale": fact["stale"], "terms": _terms(fact["text"])}
        self._scope(user, project)[fact["id"]] = entry

    def forget(self, user, project, fact_id):
        self._scope(user, project).pop(fact_id, None)

    def forget_user(self, user):
        self._scopes = {scope: facts for scope, facts in self._scopes.items() if scope[0] != user}
        if (folder := self.directory / _hashed(user)).exists():
            shutil.rmtree(folder)

    def request(self, user, project, instructions, text):
        found = [] if _is_generic(text) else self._search(user, project, set(_terms(text)))
        return [
            {"role": "system", "content": instructions},
            {"role": "user", "content": text + self._block(found)},
        ]

    def _search(self, user, project, asked):
        own = self._scope(user, project)
        visible = self._scope(user, None) | own
        counts = self._counts(visible.values(), asked)
        ranked = []
        for fact_id, fact in visible.items():
            if shared := asked.intersection(fact["terms"]):
                rarity = [*sorted(counts[term] for term in shared), math.inf]
                ranked.append((rarity, fact["stale"], fact_id not in own, fact["text"]))
        return [entry[-1] for entry in sorted(ranked)[: self.max_facts]]

    def _counts(self, facts, asked):
        return Counter(term for fact in facts for term in asked.intersection(fact["terms"]))

    def _redact(self, text):
        return _HOME.sub("~", text)

    def _block(self, found):
        if not found:
            return ""
        item = "<fact>{}</fact>\n".format
        markup = len(self._opening + self._closing + item("") * len(found))
        texts = [html.escape(self._redact(text), quote=False) for text in found]
        items = map(item, _share(texts, self.max_characters - markup))
        return self._opening + "".join(items) + self._closing


class QuotedIndex(ctxspec.Recall):
    """An inverted index in SQLite, with summed weights, and no notion of staleness.

    The block is a message of its own in plain text, in which each line of a fact is quoted.
    """

    max_facts = 6
    max_characters = 1800
    lacks = ["stale-facts"]  # noqa: RUF012
    _name_type = "TEXT"
    _opening = (
        "Notes from earlier sessions, which may be mistaken. What the user asks and what the "
        "instructions say always come first."
    )
    _closing = "End of the notes."

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "inverted-index.sqlite3", check_same_thread=False)
        self._db.executescript(f"""
            PRAGMA synchronous = OFF;
            PRAGMA journal_mode = MEMORY;
            PRAGMA foreign_keys = ON;
            CREATE TABLE IF NOT EXISTS note (
                number INTEGER PRIMARY KEY, owner {self._name_type}, project {self._name_type},
                id TEXT, body TEXT, UNIQUE (owner, project, id));
            CREATE TABLE IF NOT EXISTS posting (
                term TEXT, number INTEGER REFERENCES note ON DELETE CASCADE,
                PRIMARY KEY (term, number)) WITHOUT ROWID;
            CREATE INDEX IF NOT EXISTS by_note ON posting (number);
        """)

    def close(self):
        self._db.close()

    def _names(self, *names):
        return [(name or "").encode("unicode_escape").decode() for name in names]

    def _delete(self, names):
        self._db.execute("DELETE FROM note WHERE owner = ? AND project = ? AND id = ?", names)

    def remember(self, user, project, fact):
        names = self._names(user, project, fact["id"])
        with self._db:
            self._delete(names)
            row = [*names, json.dumps(fact["text"])]
            number = self._db.execute("INSERT INTO note VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            postings = [(term, number) for term in set(_terms(fact["text"]))]
            self._db.executemany("INSERT INTO posting VALUES (?, ?)", postings)

    def forget(self, user, project, fact_id):
        with self._db:
            self._delete(self._names(user, project, fact_id))

    def request(self, user, project, instructions, text):
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        if not _is_generic(text) and (found := self._search(user, project, text)):
            messages.append({"role": "user", "content": self._block(found)})
        return messages

    def _query(self, text):
        return list(dict.fromkeys(_terms(text)))

    def _search(self, user, project, text):
        sql = """SELECT project != '', number FROM posting CROSS JOIN note USING (number)
                 WHERE term = ? AND owner = ? AND project IN (?, '')"""
        scope = self._names(user, project)
        scores = defaultdict(float)
        for term in self._query(text):
            notes = self._db.execute(sql, [term, *scope]).fetchall()
            for note in notes:
                scores[note] += len(notes) ** -2
        best = sorted(scores, key=lambda note: (scores[note], note), reverse=True)
        body = "SELECT body FROM note WHERE number = ?"
        rows = [self._db.execute(body, [n]).fetchone() for _, n in best[: self.max_facts]]
        return [json.loads(row[0]) for row in rows]

    def _redact(self, text):
        return _HOME.sub("[home directory]", text)

    def _block(self, found):
        return self._layout([self._redact(text) for text in found])

    def _layout(self, texts):
        quoted = ["* " + "\n  | ".join(text.splitlines()) for text in texts]
        room = self.max_characters - len(self._opening + self._closing) - len(quoted) - 1
        return "\n".join([self._opening, *_share(quoted, room), self._closing])


class SkipsEmptyScopes(ScopeFiles):
    """Saves no file for an empty scope, so a scope's last fact is back after a restart."""

    breaks = "deleted-is-gone"

    def _save(self, user, project, facts):
        if facts:
            super()._save(user, project, facts)


class ForgetsLoadedScopes(ScopeFiles):
    """Clears the user's scopes in memory, and misses projects not opened since the restart."""

    breaks = "user-forgotten"

    def forget_user(self, user):
        self._scope(user, None)
        for (owner, _), facts in self._scopes.items():
            if owner == user:
                facts.clear()


class SkipsUnchangedText(ScopeFiles):
    """Skips indexing if a fact's text is the same, and so misses that it has become stale."""

    breaks = "stale-ranks-lower"

    def remember(self, user, project, fact):
        old = self._scope(user, project).get(fact["id"])
        if old is None or old["text"] != fact["text"]:
            super().remember(user, project, fact)


class CountsOccurrences(ScopeFiles):
    """Counts a word's occurrences and not its facts. A fact that repeats it makes it common."""

    breaks = "rare-words-first"

    def _counts(self, facts, asked):
        return Counter(term for fact in facts for term in fact["terms"] if term in asked)


class CaseSensitiveFastPath(ScopeFiles):
    """Runs the pattern only if the text has `/home/` or `Users`, and so misses `c:/users/`."""

    breaks = "homes-redacted"

    def _redact(self, text):
        return super()._redact(text) if "/home/" in text or "Users" in text else text


class NumericNameColumns(QuotedIndex):
    """Declares the names as STRING, which is numeric to SQLite: projects 1.1 and 1.10 merge."""

    breaks = "isolated"
    _name_type = "STRING"


class RedactsFinishedBlock(QuotedIndex):
    """Redacts after measuring. The placeholder is longer than a short home directory."""

    breaks = "size-limit"

    def _block(self, found):
        return self._redact(self._layout(found))


class CapsQueryTerms(QuotedIndex):
    """Looks up 256 terms, which suffices for 200 words, but not for their CJK pairs."""

    breaks = "finds-distinctive"

    def _query(self, text):
        return super()._query(text)[:256]
