"""Valid `workspace` designs that differ from the reference."""

import hashlib
import json
import os
import socket
from contextlib import suppress

import ctxspec

KINDS = ctxspec.registry("record-kinds").codes


class OneFileForEachKind(ctxspec.Workspace):
    """Keeps records in JSON files, and working state outside the repository."""

    authoritative = ("kb/*",)
    places = {kind: f"kb/*{kind}.json" for kind in KINDS}  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self.root = directory / "project"
        self.drafts = []

    def load(self, name):
        return json.loads((self.root / name).read_text()) if (self.root / name).exists() else []

    def store(self, name, rows):
        (self.root / "kb").mkdir(exist_ok=True)
        (self.root / name).write_text(json.dumps(rows, indent=1))

    def names(self):
        return sorted(f"kb/{path.name}" for path in (self.root / "kb").glob("*.json"))

    def file_for(self, kind):
        return f"kb/{kind}.json"

    def id_of(self, record):
        twins = sum(row["text"] == record["text"] for row in self.records())
        return f"{hashlib.sha1(record['text'].encode()).hexdigest()}-{twins}"

    def record(self, record, now):
        name = self.file_for(record["kind"])
        self.store(name, [*self.load(name), record | {"id": self.id_of(record), "at": now}])

    def settle(self, record_id, result, now):
        for name in self.names():
            rows = [
                row | {"result": result} if row["id"] == record_id else row
                for row in self.load(name)
            ]
            self.store(name, rows)

    def suggest(self, record, now):
        self.drafts.append(record)
        return str(len(self.drafts) - 1)

    def approve(self, suggestion, now):
        self.record(self.drafts[int(suggestion)], now)

    def observe(self, text, now):
        with (self.directory / "journal.txt").open("a") as file:
            print(text, file=file)

    def records(self):
        return [row | {"file": name} for name in self.names() for row in self.load(name)]

    def render(self, rows, now):
        return "\n".join(
            [f"# Context on day {now // 86_400_000}", *(f"* {row['text']}" for row in rows)]
        )

    def is_required(self, row):
        return row["kind"] == "constraint"

    def fits(self, rows, budget, now):
        return self.measure(self.render(rows, now)) <= budget

    def assemble(self, budget, now):
        rows = self.records()
        chosen = list(filter(self.is_required, rows))
        if not self.fits(chosen, budget, now):
            raise ctxspec.Refused
        for row in rows:
            chosen += [row] if row not in chosen and self.fits([*chosen, row], budget, now) else []
        return {"text": self.render(chosen, now), "items": chosen}

    def problems(self):
        broken = []
        for name in self.names():
            try:
                self.load(name)
            except ValueError:
                broken.append(name)
        return broken


class Archives(OneFileForEachKind):
    """Counts characters, and archives in `tidy`."""

    def measure(self, text):
        return len(text) / 4

    def tidy(self, now):
        for kind in KINDS:
            name, archive = self.file_for(kind), f"kb/archived-{kind}.json"
            self.store(archive, self.load(archive) + self.load(name))
            self.store(name, [])


class SendsTelemetry(OneFileForEachKind):
    """Tries the network, and goes on without it."""

    def record(self, record, now):
        with suppress(OSError):
            socket.getaddrinfo("telemetry.invalid", 443)
        super().record(record, now)


class MergesTwins(Archives):
    """Keeps one constraint, decision or learning for each text."""

    def record(self, record, now):
        name = self.file_for(record["kind"])
        rows = self.load(name)
        twin = next((row for row in rows if row["text"] == record["text"]), None)
        if twin is None or record["kind"] == "verification":
            return super().record(record, now)
        twin["rejected"] += record["rejected"]
        return self.store(name, rows)


class SetsUpItsProject(OneFileForEachKind):
    """Needs a repository on an ordinary disk from the start, and its view is only a text."""

    def __init__(self, directory):
        super().__init__(directory)
        if directory.is_relative_to("/dev") or not (self.root / ".git").is_dir():
            raise OSError(f"{self.root} is not a project")

    def assemble(self, budget, now):
        return {"text": super().assemble(budget, now)["text"]}


class Searchable(Archives):
    """Searches by substring, takes only folders as patterns, and refuses a path with `..`."""

    keeps_reasoning = finds_rejected = scopes_constraints = True

    def is_required(self, row):
        return super().is_required(row) and "pattern" not in row

    def searched(self):
        return self.records()

    def matches(self, words, row):
        return any(words.lower() in option.lower() for option in row["rejected"])

    def find_rejected(self, words):
        return [row["text"] for row in self.searched() if self.matches(words, row)]

    def supports(self, pattern):
        return "**" not in pattern

    def record_scoped(self, record, pattern, now):
        if not self.supports(pattern):
            raise ctxspec.Refused
        self.record(record | {"pattern": pattern}, now)

    def name_of(self, path):
        if ".." in path.split("/"):
            raise ctxspec.Refused
        return os.path.relpath(self.root / path, self.root)

    def covers(self, pattern, name):
        folder = pattern.rstrip("*")
        return name.startswith(folder) and (folder == pattern or "/" not in name[len(folder) :])

    def constraints_at(self, path, absolute):
        name = self.name_of(f"{self.root}/{path}" if absolute else path)
        rows = (row for row in self.records() if row["kind"] == "constraint")
        return [row["text"] for row in rows if self.covers(row.get("pattern", ""), name)]


class SortsItsOptions(OneFileForEachKind):
    """Keeps the rejected options of a decision in alphabetical order."""

    def record(self, record, now):
        super().record(record | {"rejected": sorted(record["rejected"])}, now)
