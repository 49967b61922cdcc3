"""Designs for the profile `evidence`: two valid ones, and eight with one fault each."""

import hashlib
import json
import os
import shutil
import sqlite3
import uuid
from collections import defaultdict

import ctxspec


def _bytes_of(file):
    """The file's content, or None if there is no such file."""
    try:
        return file.read_bytes()
    except OSError:
        return None


def _run_check(work, passes, during):
    if during is not None:
        (work / during["path"]).write_bytes(during["text"].encode())
    return passes


class _Context:
    """What one agent has seen, and what its model is sent."""

    def __init__(self):
        self._seen = {}
        self._held = {}
        self._entries = []


class SessionGuard(ctxspec.Evidence):
    """Keeps everything in memory, says "unchanged" when it can, and builds the requests.

    It replaces files by renaming, and never lets `write` create one. A check is void once any of
    its files differs or fails a later check. A compaction calls for new reads.
    """

    reports_requests = True
    _window = 24_000

    def __init__(self, directory):
        super().__init__(directory)
        self._work = directory / "work"
        self._agents = defaultdict(_Context)
        self._issued = []
        self._checks = []

    def _issue(self):
        self._issued.append(str(uuid.uuid4()))
        return self._issued[-1]

    def _digest(self, path):
        data = _bytes_of(self._work / path)
        return None if data is None else hashlib.sha256(data).digest()

    def read(self, agent, path):
        context = self._agents[agent]
        data = (self._work / path).read_bytes()
        digest = hashlib.sha256(data).digest()
        if path in context._held and context._seen.get(path) == digest:
            return {"receipt": self._issue(), "text": None}
        entry = context._held[path] = (path, data.decode())
        context._entries.append(entry)
        context._seen[path] = digest
        return {"receipt": self._issue(), "text": entry[1]}

    def write(self, agent, path, text):
        digest = self._digest(path)
        if digest is None or self._agents[agent]._seen.get(path) != digest:
            raise ctxspec.Refused("read the current version of the file first")
        return self._put(agent, path, text)

    def create(self, agent, path, text):
        if self._is_taken(self._work / path):
            raise ctxspec.Refused("the file exists")
        return self._put(agent, path, text)

    def _is_taken(self, file):
        return os.path.lexists(file)

    def _make_folder(self, folder):
        folder.mkdir(parents=True, exist_ok=True)

    def _put(self, agent, path, text):
        file, data = self._work / path, text.encode()
        draft = self.directory / f"draft-{uuid.uuid4().hex}"
        try:
            self._make_folder(file.parent)
            draft.write_bytes(data)
            if file.exists():
                shutil.copymode(file, draft)
            draft.replace(file)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise ctxspec.Refused(f"cannot write: {error.strerror}") from error
        context = self._agents[agent]
        context._seen[path] = hashlib.sha256(data).digest()
        context._held.pop(path, None)
        return self._issue()

    def verify(self, agent, paths, passes, during):
        before = {path: self._digest(path) for path in paths}
        if _run_check(self._work, passes, during):
            self._checks.append(before)
        else:
            self._checks = [check for check in self._checks if check.keys().isdisjoint(paths)]
        return self._issue()

    def is_verified(self, path):
        return any(
            all(self._digest(each) == digest for each, digest in check.items())
            for check in self._checks
            if path in check
        )

    def say(self, agent, text):
        self._agents[agent]._entries.append((None, text))

    def compact(self, agent, summary):
        self._agents[agent] = _Context()
        self.say(agent, summary)

    def receipts(self):
        return list(self._issued)

    def next_request(self, agent):
        context = self._agents[agent]
        size = sum(len(text) for _, text in context._entries)
        while size > self._window and len(context._entries) > 1:
            path, text = entry = context._entries.pop(0)
            size -= len(text)
            if context._held.get(path) is entry:
                del context._held[path]
        return [text for _, text in context._entries]


class Ledger(ctxspec.Evidence):
    """Keeps reads, checks and numbered receipts in SQLite, through restarts and compactions.

    It always returns a file's text, writes in place, and lets `write` create a file that the
    agent has never seen. Each version of each file that passed a check stays verified.
    """

    lacks = ["say"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._work = directory / "work"
        self._db = sqlite3.connect(
            directory / "ledger.sqlite3", isolation_level=None, check_same_thread=False
        )
        self._db.executescript("""
            PRAGMA synchronous = OFF;
            PRAGMA journal_mode = MEMORY;
            CREATE TABLE IF NOT EXISTS seen (reader TEXT PRIMARY KEY, version TEXT);
            CREATE TABLE IF NOT EXISTS checked (subject TEXT PRIMARY KEY, passed INTEGER);
            CREATE TABLE IF NOT EXISTS receipt (id TEXT);
        """)
        self._serial = self._last_serial()

    def close(self):
        self._db.close()

    def _one(self, sql, *values):
        row = self._db.execute(sql, values).fetchone()
        return row[0] if row else None

    def _last_serial(self):
        return self._one("SELECT count(*) FROM receipt")

    def _issue(self):
        self._serial += 1
        self._one("INSERT INTO receipt VALUES (?)", f"r{self._serial}")
        return f"r{self._serial}"

    def _version(self, data):
        return None if data is None else hashlib.blake2b(data).hexdigest()

    def _seen(self, agent, path):
        return self._one("SELECT version FROM seen WHERE reader = ?", json.dumps([agent, path]))

    def _note(self, agent, path, data):
        self._one("REPLACE INTO seen VALUES (?, ?)", json.dumps([agent, path]), self._version(data))

    def _note_new(self, agent, path, data):
        self._note(agent, path, data)

    def read(self, agent, path):
        data = (self._work / path).read_bytes()
        self._note(agent, path, data)
        return {"receipt": self._issue(), "text": data.decode()}

    def write(self, agent, path, text):
        seen, data = self._seen(agent, path), text.encode()
        if seen is None:
            return self.create(agent, path, text)
        current = self._version(_bytes_of(self._work / path))
        if current is None:
            self._refuse_deleted(agent, path)
        if current != seen:
            self._refuse("The file has changed. Read it again.")
        (self._work / path).write_bytes(data)
        self._note(agent, path, data)
        return self._issue()

    def _refuse(self, reason):
        raise ValueError(f"{reason} (receipt {self._issue()})")

    def _refuse_deleted(self, agent, path):
        self._refuse("The file was deleted.")

    def create(self, agent, path, text):
        file, data = self._work / path, text.encode()
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("xb") as stream:
                stream.write(data)
        except OSError:
            self._refuse("Something is in the way. Look at it first.")
        self._note_new(agent, path, data)
        return self._issue()

    def _subject(self, path):
        return json.dumps([path, self._version(_bytes_of(self._work / path))])

    def verify(self, agent, paths, passes, during):
        subjects = [self._subject(path) for path in paths]
        passed = _run_check(self._work, passes, during)
        for subject in subjects:
            self._record_check(subject, passed)
        return self._issue()

    def _record_check(self, subject, passed):
        verb = "REPLACE" if passed else "INSERT OR IGNORE"
        self._one(f"{verb} INTO checked VALUES (?, ?)", subject, passed)

    def is_verified(self, path):
        return bool(self._one("SELECT passed FROM checked WHERE subject = ?", self._subject(path)))

    def compact(self, agent, summary):
        """Nothing in the ledger depends on the agent's context."""

    def receipts(self):
        return [row[0] for row in self._db.execute("SELECT id FROM receipt ORDER BY rowid DESC")]


class EmptyFileCountsAsFree(SessionGuard):
    """Tests whether a name is taken by the truth of the content, so an empty file is replaced."""

    breaks = "unread-refused"

    def _is_taken(self, file):
        return bool(_bytes_of(file))


class RemembersMadeFolders(SessionGuard):
    """Makes each folder only once, so it cannot create a file after that folder was deleted."""

    breaks = "fresh-accepted"
    _made = frozenset()

    def _make_folder(self, folder):
        if folder not in self._made:
            super()._make_folder(folder)
            self._made |= {folder}


class ClipsLongLines(SessionGuard):
    """Cuts lines at 2,000 characters in a request, yet says that the context has the file."""

    breaks = "reads-are-true"

    def next_request(self, agent):
        texts = super().next_request(agent)
        return ["\n".join(line[:2000] for line in text.split("\n")) for text in texts]


class SummaryRenewsReads(SessionGuard):
    """Carries over the reads of files that the summary names, with digests taken from disk."""

    breaks = "claims-are-no-evidence"

    def compact(self, agent, summary):
        named = [path for path in self._agents[agent]._seen if path in summary]
        super().compact(agent, summary)
        self._agents[agent]._seen = {path: self._digest(path) for path in named}


class TidiesUpDeletedFiles(Ledger):
    """Drops the read of a deleted file as it refuses, so a retry brings the file back."""

    breaks = "stale-refused"

    def _refuse_deleted(self, agent, path):
        self._one("DELETE FROM seen WHERE reader = ?", json.dumps([agent, path]))
        super()._refuse_deleted(agent, path)


class CreationKeepsOldRead(Ledger):
    """Assumes that a new file has no row yet. A file that is created again keeps the old one."""

    breaks = "own-write-stays-fresh"

    def _note_new(self, agent, path, data):
        row = json.dumps([agent, path]), self._version(data)
        self._one("INSERT OR IGNORE INTO seen VALUES (?, ?)", *row)


class ResumesAtTextMaximum(Ledger):
    """Resumes after the greatest id as text. "r9" is above "r10", so a restart repeats ids."""

    breaks = "receipts"

    def _last_serial(self):
        return int((self._one("SELECT max(id) FROM receipt") or "r0")[1:])


class FirstVerdictSticks(Ledger):
    """Keeps the first verdict on each version, so a pass after a failed check does not count."""

    breaks = "verification-is-current"

    def _record_check(self, subject, passed):
        self._one("INSERT OR IGNORE INTO checked VALUES (?, ?)", subject, passed)
