"""Faulty ledgers that work unless calls come in a rare order, or with a rare value."""

import ctxspec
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
