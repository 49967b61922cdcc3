"""Two valid designs of the `evidence` profile, and eight faulty ones."""

import hashlib
import json
import os
import sqlite3
import uuid

import ctxspec


def _bytes_of(file):
    try:
        return file.read_bytes()
    except OSError:
        return None


def _make(file, text):
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.write(text.encode())
    except OSError as error:
        raise ctxspec.Refused("The file cannot be created.") from error


class SessionGuard(ctxspec.Evidence):
    """Keeps whole copies in memory, writes in place, and sends a sliding window of context."""

    reports_requests = True

    def __init__(self, directory):
        super().__init__(directory)
        self._work = directory / "work"
        self._seen, self._passed, self._contexts, self._issued = {}, {}, {}, []

    def _receipt(self):
        self._issued.append(uuid.uuid4().hex)
        return self._issued[-1]

    def _context(self, agent):
        """Pairs of a path, or None for a statement, and a text."""
        return self._contexts.setdefault(agent, [])

    def read(self, agent, path):
        data = (self._work / path).read_bytes()
        text, context = data.decode(), self._context(agent)
        is_held = self._seen.get((agent, path)) == data and dict(context).get(path) == text
        self._seen[agent, path] = data
        if not is_held:
            context.append((path, text))
        return {"receipt": self._receipt(), "text": None if is_held else text}

    def _may_write(self, agent, path, text):
        data = _bytes_of(self._work / path)
        return data is not None and self._seen.get((agent, path)) == data

    def _wrote(self, agent, path, text):
        self._seen[agent, path] = text.encode()
        self._contexts[agent] = [entry for entry in self._context(agent) if entry[0] != path]
        return self._receipt()

    def write(self, agent, path, text):
        if not self._may_write(agent, path, text):
            raise ctxspec.Refused("Read the file first.")
        (self._work / path).write_bytes(text.encode())
        return self._wrote(agent, path, text)

    def create(self, agent, path, text):
        _make(self._work / path, text)
        return self._wrote(agent, path, text)

    def verify(self, agent, paths, passes, during):
        before = {path: _bytes_of(self._work / path) for path in paths}
        if during:
            (self._work / during["path"]).write_bytes(during["text"].encode())
        if passes:
            self._passed.update(before)
        return self._receipt()

    def is_verified(self, path):
        data = _bytes_of(self._work / path)
        return data is not None and self._passed.get(path) == data

    def say(self, agent, text):
        self._context(agent).append((None, text))

    def compact(self, agent, summary):
        self._contexts[agent] = [(None, summary)]

    def receipts(self):
        return list(self._issued)

    def next_request(self, agent):
        context = self._context(agent)
        del context[:-12]
        return [text for _, text in context]


class LedgerGuard(ctxspec.Evidence):
    """Keeps digests and numbered receipts in SQLite, renames drafts, and always returns text."""

    def __init__(self, directory):
        super().__init__(directory)
        self._work = directory / "work"
        self._db = sqlite3.connect(directory / "ledger.db", check_same_thread=False)
        self._db.executescript(
            "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;"
            "CREATE TABLE IF NOT EXISTS seen (agent, path, digest, PRIMARY KEY (agent, path));"
            "CREATE TABLE IF NOT EXISTS passed (path PRIMARY KEY, digest);"
            "CREATE TABLE IF NOT EXISTS receipt (number INTEGER PRIMARY KEY, kind);"
        )

    def _digest(self, path):
        data = _bytes_of(self._work / path)
        return None if data is None else hashlib.sha256(data).hexdigest()

    def _save(self, kind):
        self._db.commit()

    def _receipt(self, kind):
        number = self._db.execute("INSERT INTO receipt (kind) VALUES (?)", [kind]).lastrowid
        self._save(kind)
        return f"op-{number}"

    def _saw(self, agent, path):
        row = [json.dumps(agent), path, self._digest(path)]
        self._db.execute("REPLACE INTO seen VALUES (?, ?, ?)", row)

    def read(self, agent, path):
        text = (self._work / path).read_bytes().decode()
        self._saw(agent, path)
        return {"receipt": self._receipt("read"), "text": text}

    def _draft(self, file):
        return self.directory / "draft"

    def write(self, agent, path, text):
        query = "SELECT 1 FROM seen WHERE agent = ? AND path = ? AND digest = ?"
        if not self._db.execute(query, [json.dumps(agent), path, self._digest(path)]).fetchall():
            raise ValueError(f"{path} is unread, or has changed")
        file = self._work / path
        try:
            draft = self._draft(file)
            draft.write_bytes(text.encode())
            draft.chmod(file.stat().st_mode)
            os.replace(draft, file)  # noqa: PTH105
        except OSError as error:
            raise ValueError(f"{path} cannot be written") from error
        self._saw(agent, path)
        return self._receipt("write")

    def create(self, agent, path, text):
        _make(self._work / path, text)
        self._saw(agent, path)
        return self._receipt("create")

    def verify(self, agent, paths, passes, during):
        rows = [(path, self._digest(path) if passes else None) for path in paths]
        if during:
            (self._work / during["path"]).write_bytes(during["text"].encode())
        self._db.executemany("REPLACE INTO passed VALUES (?, ?)", rows)
        return self._receipt("verify")

    def is_verified(self, path):
        query = "SELECT 1 FROM passed WHERE path = ? AND digest = ?"
        return bool(self._db.execute(query, [path, self._digest(path)]).fetchall())

    def say(self, agent, text):
        return None

    def compact(self, agent, summary):
        self._db.execute("DELETE FROM seen WHERE agent = ?", [json.dumps(agent)])
        self._db.commit()

    def receipts(self):
        return [f"op-{number}" for (number,) in self._db.execute("SELECT number FROM receipt")]

    def close(self):
        self._db.close()


class CreateFillsEmptyFiles(SessionGuard):
    """`create` tests for content, not existence, and so replaces an unread empty file."""

    breaks = "unread-refused"

    def create(self, agent, path, text):
        if _bytes_of(self._work / path) == b"":
            (self._work / path).unlink()
        return super().create(agent, path, text)


class PassingCheckRefreshes(SessionGuard):
    """A passing check brings the agent's old reads up to the version that it tested."""

    breaks = "stale-refused"

    def verify(self, agent, paths, passes, during):
        receipt = super().verify(agent, paths, passes, during)
        for path in paths:
            if passes and (agent, path) in self._seen:
                self._seen[agent, path] = self._passed[path]
        return receipt


class DraftNameTooLong(LedgerGuard):
    """Names its draft after the file, so it refuses to write a file whose name is long."""

    breaks = "fresh-accepted"

    def _draft(self, file):
        return file.with_name(f".{file.name}.{uuid.uuid4()}.tmp")


class RetryLooksLikeRival(SessionGuard):
    """Takes a write that equals the file's last write for a retry, whichever agent sends it."""

    breaks = "one-wins"
    _last = None

    def _wrote(self, agent, path, text):
        self._last = (path, text)
        return super()._wrote(agent, path, text)

    def _may_write(self, agent, path, text):
        is_retry = self._last == (path, text) and _bytes_of(self._work / path) == text.encode()
        return (is_retry and (agent, path) in self._seen) or super()._may_write(agent, path, text)


class RequestClipsLongLines(SessionGuard):
    """Clips very long lines in the request, but still answers that the file is unchanged."""

    breaks = "reads-are-true"

    def next_request(self, agent):
        texts = super().next_request(agent)
        return ["\n".join(line[:2000] for line in text.split("\n")) for text in texts]


class ReadsAreNotCommitted(LedgerGuard):
    """A read waits for the next commit, so a restart right after it issues its id again."""

    breaks = "receipts"

    def _save(self, kind):
        if kind != "read":
            self._db.commit()


class SummaryCarriesReads(LedgerGuard):
    """Keeps the reads of files that the summary names, but at their version on disk."""

    breaks = "claims-are-no-evidence"

    def compact(self, agent, summary):
        query = "SELECT path FROM seen WHERE agent = ?"
        paths = [path for (path,) in self._db.execute(query, [json.dumps(agent)])]
        super().compact(agent, summary)
        for path in paths:
            if path in summary:
                self._saw(agent, path)
        self._db.commit()


class FailedCheckStaysPending(SessionGuard):
    """Leaves a failed check's snapshot pending, so the agent's next passing check confirms it."""

    breaks = "verification-is-current"

    def verify(self, agent, paths, passes, during):
        pending = vars(self).setdefault("_pending", {}).setdefault(agent, {})
        pending.update({path: _bytes_of(self._work / path) for path in paths})
        receipt = super().verify(agent, paths, passes, during)
        if passes:
            self._passed.update(self._pending.pop(agent))
        return receipt
