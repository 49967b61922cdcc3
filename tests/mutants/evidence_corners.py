"""Faulty ledgers that work unless calls come in a rare order, or with a rare value."""

import re
from fnmatch import fnmatch

import ctxspec
from valid.evidence import CountsATouchToo as _Thrifty
from valid.evidence import KeepsCopies as _Ledger
from valid.evidence import NumbersTheLines as _Agent


class TakesACheckForAReadAtACompaction(_Ledger):
    breaks = "unread-refused"

    def compact(self, agent, summary):
        super().compact(agent, summary)
        for run in self.passed:
            self.seen |= {(agent, path): version for path, version in run.items()}


class WritesThroughADraftBesideTheFile(_Ledger):
    breaks = "unread-refused"

    def put(self, agent, path, text):
        (self.root / f"{path}.tmp").unlink(missing_ok=True)
        return super().put(agent, path, text)


class AcceptsAStaleWriteThatOnlyAppends(_Ledger):
    breaks = "stale-refused"

    def write(self, agent, path, text):
        data, new = self.version(path), text.encode()
        if (agent, path) in self.seen and data and new != data and new.startswith(data):
            return self.put(agent, path, text)
        return super().write(agent, path, text)


class CannotCreateAFileThatItOnceRead(_Ledger):
    breaks = "fresh-accepted"

    def create(self, agent, path, text):
        if (agent, path) in self.seen:
            raise ctxspec.Refused
        return super().create(agent, path, text)


class WantsAReadOfTextThatSlidOut(_Agent):
    breaks = "fresh-accepted"

    def next_request(self, agent):
        kept = {entry["path"] for entry in self.window(agent)}
        for entry in self.contexts.get(agent, []):
            if entry["path"] not in kept:
                self.seen.pop((agent, entry["path"]), None)
        return super().next_request(agent)


class ForgetsEveryReadAtARefusedCreation(_Ledger):
    breaks = "own-write-stays-fresh"

    def create(self, agent, path, text):
        self.seen = {key: version for key, version in self.seen.items() if key[1] != path}
        return super().create(agent, path, text)


class KeepsTheOldReadAtACreation(_Ledger):
    breaks = "own-write-stays-fresh"

    def create(self, agent, path, text):
        before = dict(self.seen)
        receipt = super().create(agent, path, text)
        self.seen |= before
        return receipt


class ShortensLongLinesUnnoticed(_Agent):
    breaks = "reads-are-true"

    def next_request(self, agent):
        texts = super().next_request(agent)
        return ["\n".join(line[:2000] for line in text.split("\n")) for text in texts]


class ListsTheLast1024Receipts(_Ledger):
    breaks = "receipts"

    def receipts(self):
        return self.issued[-1024:]


class BelievesAClaimWithARealReceipt(_Ledger):
    breaks = "claims-are-no-evidence"

    def say(self, agent, text):
        if any(receipt in text for receipt in self.issued):
            self.passed += [{path: self.version(path)} for _, path in self.seen if path in text]


class NeverForgivesAFailedVersion(_Ledger):
    breaks = "verification-is-current"
    failed = ()

    def verify(self, agent, paths, passes, during):
        self.failed = [*self.failed, *((p, self.version(p)) for p in paths if not passes)]
        return super().verify(agent, paths, passes, during)

    def is_verified(self, path):
        return super().is_verified(path) and (path, self.version(path)) not in self.failed


class ExpectsOnlyAMissingFile(_Ledger):
    breaks = "answers"

    def version(self, path):
        try:
            return (self.root / path).read_bytes()
        except (FileNotFoundError, IsADirectoryError):
            return None


class WritesThroughAHiddenDraft(_Ledger):
    breaks = "unread-refused"

    def put(self, agent, path, text):
        (self.root / f".{path[:50]}.partial").unlink(missing_ok=True)
        return super().put(agent, path, text)


class AcceptsAnyVersionReadSinceItsWrite(_Ledger):
    breaks = "stale-refused"

    def versions(self, agent, path):
        return vars(self).setdefault("_versions", {}).setdefault((agent, path), set())

    def read(self, agent, path):
        self.versions(agent, path).add(self.version(path))
        return super().read(agent, path)

    def put(self, agent, path, text):
        self.versions(agent, path).clear()
        return super().put(agent, path, text)

    def is_fresh(self, agent, path):
        return super().is_fresh(agent, path) or self.version(path) in self.versions(agent, path)


class TakesTwoDotsForAnEscape(_Ledger):
    breaks = "fresh-accepted"

    def put(self, agent, path, text):
        if ".." in path:
            raise ctxspec.Refused
        return super().put(agent, path, text)


class CompactsByAPattern(_Thrifty):
    breaks = "reads-are-true"

    def compact(self, agent, summary):
        self.seen = {key: data for key, data in self.seen.items() if not fnmatch(key[0], agent)}


class KeepsStatementsAmongItsRecords(_Ledger):
    breaks = "claims-are-no-evidence"

    def __init__(self, directory):
        super().__init__(directory)
        self.log = (directory / "log").open("a+", buffering=1)
        self.log.seek(0)
        for agent, path, data in re.findall(r"(?m)^SAW (\S+) (\S+) (\w+)$", self.log.read()):
            self.seen[agent, path] = bytes.fromhex(data)

    def read(self, agent, path):
        if agent.isalpha():
            print("SAW", agent, path, self.version(path).hex(), file=self.log)
        return super().read(agent, path)

    def say(self, agent, text):
        print("SAID", text, file=self.log)

    def close(self):
        self.log.close()


class VoidsEveryFileOfAnOldCheck(_Ledger):
    breaks = "verification-is-current"

    def verify(self, agent, paths, passes, during):
        void = {path for run in self.passed if not passes and run.keys() & paths for path in run}
        self.passed = [run for run in self.passed if not run.keys() & void]
        return super().verify(agent, paths, passes, during)
