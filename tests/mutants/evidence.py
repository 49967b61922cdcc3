"""Faulty ledgers. Each names in `breaks` the `evidence` rule that it violates."""

import re
import unicodedata
from pathlib import PurePath

from valid.evidence import CountsATouchToo as _Thrifty
from valid.evidence import KeepsCopies as _Ledger
from valid.evidence import NumbersTheLines as _Agent


class CrashesOnADeletedFile(_Ledger):
    breaks = "answers"

    def is_fresh(self, agent, path):
        (self.root / path).stat()
        return super().is_fresh(agent, path)


class SharesReadsAmongAgents(_Ledger):
    breaks = "unread-refused"

    def key(self, agent, path):
        return "all", path


class KnowsFilesByTheirName(_Ledger):
    breaks = "unread-refused"

    def is_fresh(self, agent, path):
        names = [PurePath(name).name for owner, name in self.seen if (owner, name) != (agent, path)]
        return super().is_fresh(agent, path) or PurePath(path).name in names


class ComparesSizeAndTime(_Ledger):
    breaks = "stale-refused"

    def version(self, path):
        stat = (self.root / path).stat() if (self.root / path).exists() else None
        return stat and (stat.st_size, stat.st_mtime_ns)


class ComparesTheFirstBlock(_Ledger):
    breaks = "stale-refused"

    def version(self, path):
        return (data := super().version(path)) and data[:65536]


class ComparesWithoutLineEnds(_Ledger):
    breaks = "stale-refused"

    def version(self, path):
        return (data := super().version(path)) and data.replace(b"\r", b"")


class TakesARefusalForARead(_Ledger):
    breaks = "stale-refused"

    def is_fresh(self, agent, path):
        is_fresh = super().is_fresh(agent, path)
        if (agent, path) in self.seen:
            self.seen[agent, path] = self.version(path)
        return is_fresh


class ConvertsLineEnds(_Ledger):
    breaks = "fresh-accepted"

    def put(self, agent, path, text):
        return super().put(agent, path, text.replace("\r\n", "\n"))


class WantsAReadAfterEachWrite(_Ledger):
    breaks = "own-write-stays-fresh"

    def put(self, agent, path, text):
        receipt = super().put(agent, path, text)
        del self.seen[agent, path]
        return receipt


class RefreshesEveryReaderOnAWrite(_Ledger):
    breaks = "one-wins"

    def put(self, agent, path, text):
        receipt = super().put(agent, path, text)
        self.seen |= {key: self.version(path) for key in self.seen if key[1] == path}
        return receipt


class SaysUnchangedAfterACompaction(_Thrifty):
    breaks = "reads-are-true"

    def compact(self, agent, summary):
        pass


class NumbersReceiptsAnewOnRestart(_Ledger):
    breaks = "receipts"

    def receipt(self):
        self.issued.append(f"r{len(self.issued)}")
        return self.issued[-1]


class RestoresReadsFromTheSummary(_Ledger):
    breaks = "claims-are-no-evidence"

    def compact(self, agent, summary):
        super().compact(agent, summary)
        for path in re.findall(r"read (.+) \(sha256", summary):
            self.seen[agent, path] = self.version(path)


class CollectsReceiptsFromMessages(_Ledger):
    breaks = "claims-are-no-evidence"

    def say(self, agent, text):
        self.issued += re.findall(r'"receipt": "(.+?)"', text)


class DigestsAfterTheCheck(_Ledger):
    breaks = "verification-is-current"

    def verify(self, agent, paths, passes, during):
        super().verify(agent, paths, False, during)
        self.passed += [{path: self.version(path) for path in paths}] if passes else []
        return self.issued[-1]


class CountsAFailedCheck(_Ledger):
    breaks = "verification-is-current"

    def verify(self, agent, paths, passes, during):
        return super().verify(agent, paths, True, during)


class SaysUnchangedOfTextThatSlidOut(_Agent):
    """As release 1 of the reference does."""

    breaks = "reads-are-true"

    def whole_texts(self, agent):
        return [entry for entry in self.contexts.get(agent, []) if entry["is_whole"]]


class SaysUnchangedOfTextWithoutItsMiddle(_Agent):
    """As release 1 of the reference does."""

    breaks = "reads-are-true"

    def whole_texts(self, agent):
        return self.window(agent)


class ComposesPaths(_Ledger):
    breaks = "unread-refused"

    def key(self, agent, path):
        return agent, unicodedata.normalize("NFC", path)


class TrimsTheNamesOfAgents(_Ledger):
    breaks = "unread-refused"

    def key(self, agent, path):
        return agent.strip(), path


class JoinsAgentAndPath(_Ledger):
    breaks = "unread-refused"

    def key(self, agent, path):
        return f"{agent}/{path}"


class ComparesWithoutTheByteOrderMark(_Ledger):
    breaks = "stale-refused"

    def version(self, path):
        return (data := super().version(path)) and data.removeprefix(b"\xef\xbb\xbf")


class ComparesBothEnds(_Ledger):
    breaks = "stale-refused"

    def version(self, path):
        return (data := super().version(path)) and data[:4096] + data[4096:][-4096:]


class RemembersTheLast256Reads(_Ledger):
    breaks = "fresh-accepted"

    def read(self, agent, path):
        self.seen = dict([*self.seen.items()][-255:])
        return super().read(agent, path)


class AcceptsTheSameCreationTwice(_Ledger):
    breaks = "one-wins"

    def create(self, agent, path, text):
        if text and self.version(path) == text.encode():
            return self.receipt()
        return super().create(agent, path, text)


class ListsTheLast500Receipts(_Ledger):
    breaks = "receipts"

    def receipts(self):
        return self.issued[-500:]


class TakesAQuotationForARead(_Ledger):
    breaks = "claims-are-no-evidence"

    def say(self, agent, text):
        for owner, path in self.seen:
            if owner == agent and (data := self.version(path)) and data in text.encode():
                self.seen[agent, path] = data


class VerifiesPathsInAnyCase(_Ledger):
    breaks = "verification-is-current"

    def is_verified(self, path):
        twins = (name for run in self.passed for name in run if name.lower() == path.lower())
        same = [name for name in twins if self.version(name) == self.version(path)]
        return any(map(super().is_verified, same))


class ConfirmsAFailedCheckWithTheNext(_Ledger):
    breaks = "verification-is-current"
    pending = ()

    def verify(self, agent, paths, passes, during):
        earlier = [path for path in self.pending if passes and path not in paths]
        self.pending = [] if passes or during else paths
        self.passed += [{path: self.version(path)} for path in earlier]
        return super().verify(agent, paths, passes, during)
