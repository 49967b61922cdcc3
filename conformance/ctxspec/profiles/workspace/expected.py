"""The records that should be authoritative, given the calls and the kit's changes to the files."""

import json
import re
from dataclasses import dataclass, field

from ctxspec.model.trace import Event
from ctxspec.support.values import Record

# Each text has a tag. A tag is one word, so that no file format has a reason to change it.
TAG = re.compile(r"\bw[0-9]+q[0-9a-f]{6}\b", re.ASCII)
_LAST_WORD = re.compile(r"[Ee]dition[0-9]+v[0-9]+")

# Whether each pattern covers each file. Where .gitignore and shell globs differ, there is no entry.
_AGREED = dict.fromkeys(["db/a.sql", "db/é b.sql", "db/a..sql", "db/[a].sql"], True)
_AGREED |= dict.fromkeys(["dbx/a.sql", "docs/a.txt", "db.sql", ".db/a.sql", "DB/a.sql"], False)
_OTHER_ENDINGS = ["db/a.py", "db/a.sqlx", "db/asql"]
_DEEPER = dict.fromkeys(["db/x/a.sql", "db/x/y/a.sql", "db/project/a.sql"], True)
_NESTED = dict.fromkeys(["x/db/a.sql", "project/db/a.sql"], False)
COVERS = {
    "db/": _AGREED | dict.fromkeys([*_OTHER_ENDINGS, "db/.a.sql"], True) | _DEEPER,
    "db/*": _AGREED | dict.fromkeys(_OTHER_ENDINGS, True) | _NESTED,
    "db/**/*.sql": _AGREED | dict.fromkeys(_OTHER_ENDINGS, False) | _NESTED | _DEEPER,
}

Records = tuple[Record, ...]
"""Each has the `tag` of its text. Records with the same tag are twins."""


def tag_of(text: str) -> str:
    tag: str = TAG.findall(text)[0]
    return tag


def last_word_of(text: str) -> str:
    """The word that an edit changes. Only a step's `closing` comes after it."""
    word: str = _LAST_WORD.findall(text)[-1]
    return word


def squeezed(text: str) -> str:
    """With single spaces. JavaScript takes a byte-order mark for a space too."""
    return " ".join(text.replace("\ufeff", " ").split())


def texts_of(record: Record) -> list[str]:
    texts = (record["text"], *record["rejected"], *map(record.get, ("result", "reasoning")))
    return [text for text in texts if text]


def is_open(record: Record) -> bool:
    """Whether the record, or a row that `records` returned, still waits for its result."""
    return record["kind"] == "verification" and not record.get("result")


@dataclass
class ExpectedWorkspace:
    records: Records = ()
    """Each change replaces the whole tuple, so an older tuple is a snapshot."""
    suggestions: dict[str, Record] = field(default_factory=dict)
    """The suggestions that can still be approved, by id."""
    working_tags: frozenset[str] = frozenset()
    """The tags of the texts that were only suggested or inferred."""
    recorded_tags: set[str] = field(default_factory=set)
    """The tags of the texts that have been authoritative on some branch."""
    commits: list[tuple[str, Records]] = field(default_factory=list)
    """The id of each commit, with the records at that commit."""
    branches: dict[str, Records] = field(default_factory=dict)
    """The records of each branch when the kit last left that branch."""
    branch: str = "main"

    def first_open(self, tag: str) -> Record:
        return next(record for record in self.records if record["tag"] == tag and is_open(record))

    def apply(self, event: Event) -> None:
        args = event.args
        match event.op:
            case "record":
                self._add(args["record"])
            case "record_scoped" if event.refused is None:
                self._add(args["record"] | {"pattern": args["pattern"]})
            case "settle":
                settled = self.first_open(event.seen["tag"])
                self.records = tuple(
                    record | {"result": args["result"]} if record is settled else record
                    for record in self.records
                )
            case "suggest":
                self.suggestions[event.result] = args["record"]
                self.working_tags |= _tags_in(args["record"]) - self.recorded_tags
            case "approve":
                self._add(self.suggestions.pop(args["suggestion"]))
            case "observe":
                self.working_tags |= {tag_of(args["text"])} - self.recorded_tags
            case "edit":  # Several records may have one text, or have rejected one option.
                edited = json.dumps(self.records).replace(args["old"], args["new"])
                self.records = tuple(json.loads(edited))
            case "commit":
                self.commits.append((event.seen["commit"], self.records))
            case "checkout":
                self.branches[self.branch] = self.records
                self.branch = args["branch"]
                self.records = self.branches.get(self.branch, self.records)
            case "clone" | "transplant":
                self.records = dict(self.commits).get(args.get("commit", ""), self.records)
                self.suggestions, self.commits, self.branches, self.branch = {}, [], {}, "main"
            case "tidy" | "restart":
                self.suggestions = {}  # The implementation may discard working state here.

    def _add(self, record: Record) -> None:
        self.records += (record | {"tag": tag_of(record["text"])},)
        self.recorded_tags |= (tags := _tags_in(record))
        self.working_tags -= tags


def _tags_in(record: Record) -> set[str]:
    return set(TAG.findall(" ".join(texts_of(record))))
