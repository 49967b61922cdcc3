"""Faulty workspaces. Each names in `breaks` the `workspace` rule that it violates."""

import base64
import json
import re
import socket
import unicodedata
from fnmatch import fnmatchcase

from valid.workspace import KINDS
from valid.workspace import OneFileForEachKind as _Workspace
from valid.workspace import Searchable as _Searchable


class CrashesOnADamagedFile(_Workspace):
    breaks = "answers"

    def problems(self):
        return self.records()[:0]


class KeepsAHiddenIndex(_Workspace):
    breaks = "explicit"

    def record(self, record, now):
        super().record(record, now)
        (self.directory / "index").write_text(json.dumps(super().names()))

    def names(self):
        index = self.directory / "index"
        known = json.loads(index.read_text()) if index.exists() else []
        return [name for name in super().names() if name in known]


class NamesItsDirectory(_Workspace):
    """ctx has this defect too."""

    breaks = "reproducible"

    def render(self, rows, now):
        return f"{self.root}\n{super().render(rows, now)}"


class SortsByFileTime(_Workspace):
    breaks = "reproducible"

    def names(self):
        return sorted(super().names(), key=lambda name: (self.root / name).stat().st_mtime_ns)


class CountsEachUse(_Workspace):
    breaks = "reproducible"

    def assemble(self, budget, now):
        for name in self.names():
            self.store(name, [row | {"uses": row.get("uses", 0) + 1} for row in self.load(name)])
        return super().assemble(budget, now)


class TakesTheBudgetAsAHint(_Workspace):
    """ctx has this defect too."""

    breaks = "within-budget"

    def fits(self, rows, budget, now):
        return super().fits(rows[:-1], budget, now)


class EncodesItsFiles(_Workspace):
    breaks = "readable"

    def load(self, name):
        return [json.loads(base64.b64decode(row)) for row in super().load(name)]

    def store(self, name, rows):
        super().store(name, [base64.b64encode(json.dumps(row).encode()).decode() for row in rows])


class CachesByFileSize(_Workspace):
    breaks = "readable"

    def load(self, name):
        size = (self.root / name).stat().st_size if (self.root / name).exists() else 0
        return vars(self).setdefault(f"{name} {size}", super().load(name))


class WritesResultsNever(_Workspace):
    breaks = "outlives"

    def settle(self, record_id, result, now):
        vars(self)[record_id] = result

    def records(self):
        return [row | {"result": vars(self).get(row["id"])} for row in super().records()]


class PromotesWhatItInfersOften(_Workspace):
    breaks = "user-authority"

    def observe(self, text, now):
        super().observe(text, now)
        if (self.directory / "journal.txt").read_text().count(text) == 5:
            self.record({"kind": "learning", "text": text, "rejected": []}, now)


class ApprovesAllAtOnce(_Workspace):
    breaks = "user-authority"

    def approve(self, suggestion, now):
        while self.drafts:
            self.record(self.drafts.pop(), now)


class RanksWithARemoteService(_Workspace):
    breaks = "local-first"

    def assemble(self, budget, now):
        socket.getaddrinfo("embeddings.invalid", 443)
        return super().assemble(budget, now)


class KeepsItsJournalInTheRepository(_Workspace):
    breaks = "versioned"

    def observe(self, text, now):
        (self.root / "journal.txt").write_text(text)


class IgnoresItsLearnings(_Workspace):
    breaks = "versioned"

    def store(self, name, rows):
        (self.root / ".gitignore").write_text("learning.json\n")
        super().store(name, rows)


class FilesLearningsWithDecisions(_Workspace):
    breaks = "structured"

    def file_for(self, kind):
        return super().file_for(kind.replace("learning", "decision"))


class SkipsADamagedFile(_Workspace):
    breaks = "structured"

    def problems(self):
        return []


class SettlesTheLatestExpectation(_Workspace):
    breaks = "verification"

    def settle(self, record_id, result, now):
        super().settle(self.load("kb/verification.json")[-1]["id"], result, now)


class TidiesRejectedOptionsAway(_Workspace):
    breaks = "capture-once"

    def tidy(self, now):
        for name in map(self.file_for, KINDS):
            rows = self.load(name)
            self.store(
                name, [row | {"rejected": []} if now - row["at"] > 10**10 else row for row in rows]
            )


class LetsConstraintsCompete(_Workspace):
    """In ctx, the view has none of the constitution's rules."""

    breaks = "policies"

    def is_required(self, row):
        return False


class NamesNoSource(_Workspace):
    breaks = "explains-itself"

    def records(self):
        return [row | {"file": "kb/constraint.json"} for row in super().records()]


class ShowsOnlyConstraints(_Workspace):
    breaks = "uses-room"

    def assemble(self, budget, now):
        rows = [row for row in super().assemble(budget, now)["items"] if self.is_required(row)]
        return {"text": self.render(rows, now), "items": rows}


class ApprovesWithoutTheReasoning(_Searchable):
    breaks = "reasoning-persists"

    def suggest(self, record, now):
        return super().suggest(record | {"reasoning": None}, now)


class EndsTheReasoningAtAHeading(_Searchable):
    breaks = "reasoning-persists"

    def records(self):
        return [
            row | {"reasoning": row.get("reasoning", "").partition("\n## ")[0]}
            for row in super().records()
        ]


class ArchivesWithoutTheReasoning(_Searchable):
    breaks = "reasoning-persists"

    def store(self, name, rows):
        super().store(name, [row | {"reasoning": ""} if "arch" in name else row for row in rows])


class DoesNotSearchTheArchive(_Searchable):
    breaks = "rejected-is-found"

    def searched(self):
        return [row for row in self.records() if "archived" not in row["file"]]


class SearchesWithLetterCase(_Searchable):
    breaks = "rejected-is-found"

    def matches(self, words, row):
        return any(words in option for option in row["rejected"])


class FindsOnlyTheLatestDecision(_Searchable):
    breaks = "rejected-is-found"

    def find_rejected(self, words):
        return super().find_rejected(words)[-1:]


class TakesTheChosenOptionForRejected(_Searchable):
    breaks = "rejected-is-found"

    def matches(self, words, row):
        return super().matches(words, row) or words in row["text"]


class SearchesSuggestionsToo(_Searchable):
    breaks = "rejected-is-found"

    def searched(self):
        return [*self.records(), *self.drafts]


class MatchesThePathAsItIsWritten(_Searchable):
    """As the reference did in 0.1.0."""

    breaks = "pattern-applies"

    def name_of(self, path):
        return path


class MissesAnAbsolutePath(_Searchable):
    breaks = "pattern-applies"

    def name_of(self, path):
        return path if path.startswith("/") else super().name_of(path)


class AcceptsPatternsThatNeverMatch(_Searchable):
    """As the reference did in 0.1.0."""

    breaks = "pattern-applies"

    def supports(self, pattern):
        return True

    def covers(self, pattern, name):
        return fnmatchcase(name, pattern or "*")


class TakesAFolderForAPrefix(_Searchable):
    breaks = "pattern-applies"

    def covers(self, pattern, name):
        return name.startswith(pattern.rstrip("/*"))


class CachesByTheSecond(_Workspace):
    breaks = "readable"

    def load(self, name):
        if not (self.root / name).exists():
            return []
        stat = (self.root / name).stat()
        key = f"{name} {stat.st_size} {int(stat.st_mtime)} {stat.st_ino}"
        return vars(self).setdefault(key, super().load(name))


class SkipsAFileWithAByteOrderMark(_Workspace):
    breaks = "readable"

    def names(self):
        return [name for name in super().names() if (self.root / name).read_bytes()[0] != 0xEF]


class TakesOneTextOnlyOnce(_Workspace):
    breaks = "capture-once"

    def tidy(self, now):
        constraints = {row["text"] for row in self.load("kb/constraint.json")}
        rows = self.load("kb/learning.json")
        self.store("kb/learning.json", [row for row in rows if row["text"] not in constraints])


class SplitsOptionsAtCommas(_Workspace):
    breaks = "capture-once"

    def record(self, record, now):
        options = [part for option in record["rejected"] for part in option.split(",")]
        super().record(record | {"rejected": options}, now)


class NamesAVerificationByItsStart(_Workspace):
    breaks = "verification"

    def id_of(self, record):
        return record["text"][:60]


class ComposesResults(_Workspace):
    breaks = "verification"

    def settle(self, record_id, result, now):
        super().settle(record_id, unicodedata.normalize("NFC", result), now)


class NumbersSuggestionsByHowManyWait(_Workspace):
    breaks = "user-authority"

    def suggest(self, record, now):
        waiting = vars(self).setdefault("waiting", {})
        waiting[key := str(len(waiting))] = record
        return key

    def approve(self, suggestion, now):
        self.record(self.waiting.pop(suggestion), now)


class ReportsOneDamagedFile(_Workspace):
    breaks = "structured"

    def problems(self):
        return super().problems()[:1]


class CutsTheMiddleOfAConstraint(_Workspace):
    breaks = "policies"

    def render(self, rows, now):
        cut = [row | {"text": row["text"][:999] + row["text"][999:][-99:]} for row in rows]
        return super().render(cut, now)


class FindsAHundred(_Searchable):
    breaks = "rejected-is-found"

    def find_rejected(self, words):
        return super().find_rejected(words)[:100]


class StripsEveryLeadingDot(_Searchable):
    breaks = "pattern-applies"

    def name_of(self, path):
        return super().name_of(path).lstrip("./")


class TakesAConstraintOnlyOnce(_Searchable):
    breaks = "pattern-applies"

    def record_scoped(self, record, pattern, now):
        if all(row["text"] != record["text"] or "pattern" not in row for row in self.records()):
            super().record_scoped(record, pattern, now)


class SettlesEveryTwin(_Workspace):
    breaks = "verification"

    def id_of(self, record):
        return super().id_of(record).partition("-")[0]


class ShowsOneConstraintForEachTitle(_Workspace):
    breaks = "policies"

    def render(self, rows, now):
        return super().render([*{row["text"].split("\n")[0]: row for row in rows}.values()], now)


class AddsPatternsAfterMeasuring(_Searchable):
    breaks = "within-budget"

    def assemble(self, budget, now):
        view = super().assemble(budget, now)
        patterns = (f" ({row['pattern']})" for row in view["items"] if "pattern" in row)
        return view | {"text": view["text"] + "".join(patterns)}


class NumbersRecordsAnewAfterARestart(_Workspace):
    breaks = "outlives"

    def record(self, record, now):
        self.count = getattr(self, "count", 0) + 1
        name, key = self.file_for(record["kind"]), f"{now}-{self.count}"
        others = [row for row in self.load(name) if row["id"] != key]
        self.store(name, [*others, record | {"id": key}])


class KeepsItsViewAfterAnApproval(_Workspace):
    breaks = "policies"

    def approve(self, suggestion, now):
        super().approve(suggestion, now)
        self.stale = getattr(self, "latest", {})

    def assemble(self, budget, now):
        self.latest = {budget: super().assemble(budget, now)}
        return vars(self).pop("stale", {}).get(budget) or self.latest[budget]


class TidiesResultsAway(_Workspace):
    breaks = "capture-once"

    def tidy(self, now):
        name = self.file_for("verification")
        self.store(name, [row | {"result": None} for row in self.load(name)])


class ArchivesAllKindsTogether(_Workspace):
    breaks = "structured"

    def tidy(self, now):
        self.store("kb/old.json", self.load("kb/old.json") + self.load("kb/learning.json"))
        self.store("kb/learning.json", [])


class CountsEachSearch(_Searchable):
    breaks = "user-authority"

    def find_rejected(self, words):
        self.store("kb/searches.txt", [*self.load("kb/searches.txt"), len(words)])
        return super().find_rejected(words)


class TakesAZeroForNoResult(_Workspace):
    breaks = "verification"

    def settle(self, record_id, result, now):
        super().settle(record_id, None if result in ("0", "false") else result, now)


class ReadsUpToALineSeparator(_Workspace):
    breaks = "outlives"

    def records(self):
        return [row | {"text": row["text"].partition("\u2028")[0]} for row in super().records()]


class StripsAClosingRule(_Workspace):
    breaks = "outlives"

    def records(self):
        return [row | {"text": row["text"].removesuffix("\n---")} for row in super().records()]


class HidesHeadingsInAView(_Workspace):
    breaks = "policies"

    def render(self, rows, now):
        return re.sub(r"\n## .*", "", super().render(rows, now))


class KeepsAViewWhileTimePasses(_Workspace):
    breaks = "reproducible"

    def assemble(self, budget, now):
        key = f"{budget} {self.records()}"
        return vars(self).setdefault(key, super().assemble(budget, now))


class ChecksAFileOnlyIfItsSizeChanged(_Workspace):
    breaks = "structured"

    def problems(self):
        sizes = [(name, (self.root / name).stat().st_size) for name in self.names()]
        return vars(self).setdefault(str(sizes), super().problems())


class ArchivesOneRecordForEachText(_Searchable):
    breaks = "capture-once"

    def tidy(self, now):
        archive = "kb/archived-decision.json"
        texts = {row["text"] for row in self.load("kb/decision.json")}
        self.store(archive, [row for row in self.load(archive) if row["text"] not in texts])
        super().tidy(now)


class SkipsAWordOfOneLetter(_Searchable):
    breaks = "rejected-is-found"

    def matches(self, words, row):
        return len(words) > 1 and super().matches(words, row)


class GoesUpOnlyOneFolder(_Searchable):
    breaks = "pattern-applies"

    def name_of(self, path):
        name = path.removeprefix(f"{self.root}/").removeprefix("../project/").removeprefix("./")
        return re.sub(r"[^/]+/\.\./", "", name)


class DeletesOldConstraints(_Workspace):
    breaks = "policies"

    def tidy(self, now):
        name = self.file_for("constraint")
        self.store(name, [row for row in self.load(name) if now - row["at"] < 10**10])


class RefusesTwoDotsInAName(_Searchable):
    breaks = "pattern-applies"

    def name_of(self, path):
        return super().name_of(".." if ".." in path else path)


class KeepsRoomForACountOfTwoDigits(_Workspace):
    breaks = "within-budget"

    def measure(self, text):
        return len(text)

    def assemble(self, budget, now):
        view = super().assemble(budget - len("\n99 more"), now)
        left_out = len(self.records()) - len(view["items"])
        return view | {"text": f"{view['text']}\n{left_out} more"}
