"""Valid `evidence` designs and mutants, model-written from the manual alone."""

import hashlib
import json
import uuid

import ctxspec


class _Files(ctxspec.Evidence):
    def _file(self, path):
        return self.directory / "work" / path

    def _bytes(self, path):
        return self._file(path).read_bytes() if self._file(path).is_file() else None

    def _store(self, path, text):
        self._file(path).parent.mkdir(parents=True, exist_ok=True)
        self._file(path).write_bytes(text.encode())

    def say(self, agent, text):
        pass


class ForgetfulLeases(_Files):
    """Keeps nothing over a restart, and voids whatever the rules allow it to void."""

    def __init__(self, directory):
        super().__init__(directory)
        self.leases, self.checks, self.ids = {}, [], []

    def _stamp(self, path):
        data = self._bytes(path)
        return None if data is None else (data, self._file(path).stat().st_mtime_ns)

    def _issue(self):
        self.ids.append(uuid.uuid4().hex)
        return self.ids[-1]

    def _key(self, agent, path):
        return agent, path

    def _commit(self, agent, path, text):
        self._store(path, text)
        self.leases = {key: stamp for key, stamp in self.leases.items() if key[1] != path}
        self.leases[self._key(agent, path)] = self._stamp(path)
        return self._issue()

    def read(self, agent, path):
        self.leases[self._key(agent, path)] = self._stamp(path)
        return {"receipt": self._issue(), "text": self._bytes(path).decode()}

    def write(self, agent, path, text):
        lease = self.leases.pop(self._key(agent, path), None)
        if lease is None or lease != self._stamp(path):
            self._issue()
            raise ctxspec.Refused("Read the file first.")
        return self._commit(agent, path, text)

    def create(self, agent, path, text):
        if self._file(path).exists():
            self._issue()
            raise ctxspec.Refused("The file exists.")
        return self._commit(agent, path, text)

    def verify(self, agent, paths, passes, during):
        stamps = {path: self._stamp(path) for path in paths}
        if during:
            self._store(**during)
        self.checks = [check for check in self.checks if passes or not check.keys() & stamps]
        if passes:
            self.checks.append(stamps)
        return self._issue()

    def is_verified(self, path):
        return any(
            check.get(path) and all(self._stamp(p) == stamp for p, stamp in check.items())
            for check in self.checks
        )

    def compact(self, agent, summary):
        self.leases = {key: stamp for key, stamp in self.leases.items() if key[0] != agent}
        self.checks = []

    def receipts(self):
        return self.ids[::-1]


class ReplayedJournal(_Files):
    """Derives each answer from a journal of digests, and voids only what it must."""

    def __init__(self, directory):
        super().__init__(directory)
        self.journal = self.directory / "journal.jsonl"
        lines = self.journal.read_bytes().splitlines() if self.journal.exists() else []
        self.rows = [json.loads(line) for line in lines]

    def _digest(self, path):
        data = self._bytes(path)
        return None if data is None else hashlib.sha256(self._canonical(data)).hexdigest()

    def _canonical(self, data):
        return data

    def _log(self, kind, agent, files):
        row = {"id": str(len(self.rows)), "kind": kind, "agent": agent, "files": files}
        self.rows.append(row)
        with self.journal.open("a") as file:
            file.write(json.dumps(row) + "\n")
        return row["id"]

    def _last(self, agent, path, stop=None):
        for row in reversed(self.rows):
            if row["agent"] == agent and row["kind"] == stop:
                break
            if row["agent"] == agent and row["kind"] in ("read", "write") and path in row["files"]:
                return row["files"][path]
        return None

    def _held(self, agent, path):
        return self._last(agent, path, stop="compact")

    def read(self, agent, path):
        digest = self._digest(path)
        text = None if self._held(agent, path) == digest else self._bytes(path).decode()
        return {"receipt": self._log("read", agent, {path: digest}), "text": text}

    def _commit(self, agent, path, text):
        self._store(path, text)
        return self._log("write", agent, {path: self._digest(path)})

    def _fresh(self, agent, path):
        return self._file(path).is_file() and self._last(agent, path) == self._digest(path)

    def write(self, agent, path, text):
        if not self._fresh(agent, path):
            raise ValueError("Read the file first.")
        return self._commit(agent, path, text)

    def create(self, agent, path, text):
        if self._taken(path):
            raise ValueError("The file exists.")
        return self._commit(agent, path, text)

    def _taken(self, path):
        return self._file(path).exists()

    def verify(self, agent, paths, passes, during):
        digests = {path: self._digest(path) for path in paths}
        if during:
            self._store(**during)
        return self._log("pass" if passes else "fail", agent, digests)

    def is_verified(self, path):
        digest = self._digest(path)
        passed = (row["files"].get(path) for row in self.rows if row["kind"] == "pass")
        return digest is not None and digest in passed

    def compact(self, agent, summary):
        self._log("compact", agent, {})

    def receipts(self):
        return [row["id"] for row in self.rows if row["kind"] != "compact"]


class VerifyingCountsAsReading(ReplayedJournal):
    breaks = "unread-refused"

    def _fresh(self, agent, path):
        mine = (r for r in self.rows if r["agent"] == agent and r["kind"] == "pass")
        checked = {row["files"].get(path) for row in mine} - {None}
        return super()._fresh(agent, path) or self._digest(path) in checked


class DigestIgnoresTrailingSpace(ReplayedJournal):
    breaks = "stale-refused"

    def _canonical(self, data):
        return data.rstrip()


class EmptyFileCountsAsAbsent(ReplayedJournal):
    breaks = "one-wins"

    def _taken(self, path):
        return bool(self._bytes(path))


class OwnWriteOutlivesCompaction(ReplayedJournal):
    breaks = "reads-are-true"

    def _held(self, agent, path):
        mine = [r for r in self.rows if r["agent"] == agent and r["kind"] == "write"]
        written = [row["files"][path] for row in mine if path in row["files"]]
        return super()._held(agent, path) or (written[-1] if written else None)


class FailedChecksAreNotListed(ReplayedJournal):
    breaks = "receipts"

    def receipts(self):
        return [row["id"] for row in self.rows if row["kind"] not in ("compact", "fail")]


class OnlyTheFirstFileIsHashedBefore(ReplayedJournal):
    breaks = "verification-is-current"

    def verify(self, agent, paths, passes, during):
        first = {paths[0]: self._digest(paths[0])}
        if during:
            self._store(**during)
        digests = {path: self._digest(path) for path in paths} | first
        return self._log("pass" if passes else "fail", agent, digests)
