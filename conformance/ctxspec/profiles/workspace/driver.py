"""Makes the calls of a `workspace` plan, changes the project with git, and reads its files."""

import math
import posixpath
from functools import lru_cache
from itertools import cycle, islice
from typing import TypeVar

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.clock import TimedDriver
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS
from ctxspec.profiles.shared.git import blaming_adapter
from ctxspec.profiles.shared.measuring import CostMeter
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.profiles.workspace.differences import alike
from ctxspec.profiles.workspace.expected import (
    TAG,
    ExpectedWorkspace,
    is_open,
    last_word_of,
    tag_of,
    texts_of,
)
from ctxspec.profiles.workspace.project import Project
from ctxspec.support.values import Json, Record

T = TypeVar("T")

AMPLE_ROOM = 300  # From this `room` on, the budget is large enough for all records.

# This phrase follows each tag. A file that has both stores the record as plain text.
_PLAIN_PHRASE = "keeps the parser small"
_FILLERS = {
    "plain": "and every release is tested before it ships",
    "markdown": "see:\n## Result\n- one\n---\n`a|b` <!-- # [x] *z*",
    "mixed": '配置文件 café 🚀 "quoted" a\\b key: it\'s',
    "awkward": " ".join(FRAGMENTS),
    "listed": 'a, b; c|d\n- e: "f" café 配置 [g]',
    "fields": "see:\nid: 1\nkind: learning\nresult: no\nRejected: it\n\n## Rejected\n- it\n"
    "## Reasoning\n<<<<<<< ours\n=======\n>>>>>>> theirs\n+++\n\\## Result\nC:\\new\\\n",
}
_PREFIX_BY_FORM = {"plain": "", "dot": "./", "detour": "src/../", "absolute": ""}
_PREFIX_BY_FORM |= {"through": "db/../", "outside": "../project/", "absolute-detour": "src/../"}
_PREFIX_BY_FORM |= {"long-detour": "./src/x/../../"}


class WorkspaceDriver(TimedDriver):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        self.meter = CostMeter(recorder)
        self.expected = ExpectedWorkspace()
        self.project = Project(recorder.directory, recorder.settings)
        recorder.change_files(self.project.create)
        self.files: dict[str, bytes] | None = None
        """As the latest call left them, or None after a restart or a change by the kit."""
        self.events_applied = 0
        self.text_count = 0
        self.options: list[str] = []
        """Every rejected option so far, also those that are not authoritative."""
        self.latest_text = ""
        """That of the latest record, suggestion or memory, without its opening."""
        self.replaced_word = ""

    def perform(self, step: Step) -> Event | None:
        self._catch_up()
        if step.op == "wait":
            return super().perform(step)
        with blaming_adapter(self.recorder, step):
            self._perform_call_step(step.op, step.args)
            self._perform_search_step(step.op, step.args)
            self._perform_file_step(step.op, step.args)
        return None

    def call(self, op: str, /, **args: Json) -> Event:
        self._catch_up()
        if self.files is None:
            self.recorder.change_files(self._read_files)
        event = super().call(op, **args)
        self.recorder.annotate(event, self.recorder.observe("files", lambda: self._files_after(op)))
        return event

    def _read_files(self) -> dict[str, bytes]:
        self.files = self.project.authoritative_files()
        return self.files

    def _files_after(self, op: str) -> Record:
        before, after = self.files or {}, self._read_files()
        changed = sorted(name for name in {*before, *after} if before.get(name) != after.get(name))
        if op not in ("record", "approve", "records", "assemble"):
            return {"changed": changed}
        found = {name: _tags_in(data) for name, data in after.items()}
        tags_by_file = {name: [*tags] for name, (tags, _) in found.items()}
        plain_tags = [tag for _, plain in found.values() for tag in plain]
        return {"changed": changed, "files": tags_by_file, "plain": plain_tags}

    def _catch_up(self) -> None:
        events = self.recorder.events
        for event in events[self.events_applied :]:
            self.expected.apply(event)
            if event.op not in self.recorder.declared.spec.calls:
                self.files = None
        self.events_applied = len(events)
        self.project.directory = self.recorder.directory  # A restart may have moved the directory.

    def _perform_call_step(self, op: str, args: Record) -> None:
        match op:
            case "add" | "propose":
                for _ in range(args.get("count", 1)):
                    self.call("record" if op == "add" else "suggest", record=self._new_record(args))
            case "pair":
                text = self._new_text(5, "plain")
                for kind in args["kinds"]:
                    self.call("record", record={"kind": kind, "text": text, "rejected": []})
            case "accept" if ids := list(self.expected.suggestions):
                self.call("approve", suggestion=_pick(ids, args))
            case "infer":
                text = self._own_text({"words": 8} | args)
                for _ in range(args.get("count", 1)):  # Repetition must not make it authoritative.
                    self.call("observe", text=text)
            case "conclude":
                self._conclude(args)
            case "look":
                self.call("records")
                if "problems" not in self.recorder.lacks:
                    self.call("problems")
            case "show":
                self._show(args["room"], args.get("offset", 0), args.get("at_least", 0))
            case "squeeze":
                self._squeeze(args.get("times", 8), args.get("room", AMPLE_ROOM))
            case "tidy" if "tidy" in self.recorder.declared.optional_calls:
                self.call("tidy")

    def _perform_search_step(self, op: str, args: Record) -> None:
        match op:
            case "reject":
                record = self._new_record({"kind": "decision", "rejected": int(not self.options)})
                self.call("record", record=record | {"rejected": [_pick(self.options, args)]})
            case "find" if "word" in args:
                self.call("find_rejected", words=args["word"])
            case "find" if args.get("replaced"):
                if self.replaced_word:
                    self.call("find_rejected", words=self.replaced_word)
            case "find":
                chosen = [record["text"] for record in self.expected.records]
                if texts := chosen if args.get("chosen") else self.options:
                    text = _pick(texts[::-1] if args.get("newest") else texts, args)
                    word = last_word_of(text).lower() if args.get("last_word") else tag_of(text)
                    word = "parser" if args.get("common") else word
                    self.call("find_rejected", words=word.upper() if args.get("capitals") else word)
            case "scope":
                record = self._new_record({"kind": "constraint"} | args)
                self.call("record_scoped", record=record, pattern=args["pattern"])
            case "locate":
                form = args.get("form", "plain")
                path = _written_as(form, args["file"])
                self.call("constraints_at", path=path, absolute=form.startswith("absolute"))

    def _perform_file_step(self, op: str, args: Record) -> None:
        project, recorder = self.project, self.recorder
        tags = [*dict.fromkeys(record["tag"] for record in self.expected.records)]
        match op:
            case "edit":
                self._edit(args)
            case "resave" if tags:
                recorder.change_files(lambda: project.resave(args["how"]))
                recorder.note(op, args)
                if not self.call("problems").result:
                    self.call("records")
                    self._show(AMPLE_ROOM)
            case "commit":
                self._commit()
            case "checkout" if args["branch"] != self.expected.branch:
                self._commit()
                is_new = args["branch"] not in self.expected.branches
                recorder.change_files(lambda: project.check_out(args["branch"], is_new))
                recorder.note(op, args)
            case "move" | "transplant":
                recorder.close()
                recorder.change_files(
                    project.recreate_files if op == "move" else project.keep_only_authoritative
                )
                recorder.note(op, {})
                recorder.restart(moved=op == "move")
            case "clone" if commits := self.expected.commits:
                commit, _ = commits[-1 - args.get("back", 0) % len(commits)]
                recorder.close()
                recorder.change_files(lambda: project.replace_with_clone(commit))
                recorder.note(op, {"commit": commit})
                recorder.restart()
                self.call("records")
            case "damage" if tags and args.get("each"):
                keeps_size = args.get("keeps_size", False)
                groups = recorder.observe("damaged", lambda: project.damage_each(tags, keeps_size))
                for names in filter(None, groups):
                    recorder.note(op, {"files": names})
                self.call("problems")
            case "damage" if tags:
                self._damage("" if args.get("all") else _pick(tags, args))

    def _edit(self, args: Record) -> None:
        part = args.get("part", "text")
        candidates = [
            (record["tag"], text)
            for record in self.expected.records
            for text in (record["rejected"][:1] if part == "rejected" else [record.get(part, "")])
            if TAG.search(text)
        ]
        if not candidates:
            return
        (tag, text), is_quick = _pick(candidates, args), args.get("quick", False)
        old = self.replaced_word = last_word_of(text)
        new = f"{old[:-1]}{(int(old[-1]) + 1) % 10}" + "0" * args.get("longer", False)
        edited = self.recorder.observe("edited", lambda: self.project.edit(old, new, is_quick))
        self.recorder.note("edit", {"tag": tag, "old": old, "new": new}, {"files": edited})
        self.options = [option.replace(old, new) for option in self.options]

    def _new_option(self, is_listed: bool) -> str:
        if is_listed:
            return self._new_text(8, "listed").replace("edition", "Edition")
        return self._new_text(2, "plain")

    def _new_text(self, words: int, style: str) -> str:
        """Return a text that starts with a new tag. An `edit` step changes its last word."""
        self.text_count += 1
        tag = f"w{self.text_count}q{self.recorder.salt}"
        filler = " ".join(islice(cycle(_FILLERS[style].split(" ")), words))
        return f"{tag} {_PLAIN_PHRASE} {filler} edition{self.text_count}v0"

    def _own_text(self, args: Record) -> str:
        """The text of a record or a memory, which may be that of the one before."""
        if not (args.get("same_text") and self.latest_text):
            self.latest_text = self._new_text(args.get("words", 5), args.get("style", "plain"))
        return self.latest_text

    def _new_record(self, args: Record) -> Record:
        closing = args.get("closing", "")
        text = self._own_text(args) + closing
        text = f"{args['opening']} {text}" if "opening" in args else text
        is_listed = args.get("listed", False)
        rejected = [self._new_option(is_listed) for _ in range(args.get("rejected", 0))]
        self.options += rejected
        record = {
            "kind": args["kind"],
            "text": text,
            "rejected": rejected + args.get("options", []),
        }
        if args.get("reasoning"):
            reasoning = self._new_text(args.get("words", 5), args.get("style", "plain"))
            record["reasoning"] = reasoning + closing
        return record

    def _conclude(self, args: Record) -> None:
        if not (tags := [record["tag"] for record in self.expected.records if is_open(record)]):
            return
        tag = _pick(tags, args)
        rows = [row for row in self.call("records").result if tag in row["text"]]
        if sum(record["tag"] == tag for record in self.expected.records) > 1:
            rows = [*filter(is_open, alike(self.expected.first_open(tag), rows))]
        if rows:
            words, style = 45 if "style" in args else 3, args.get("style", "plain")
            result = args.get("outcome") or self._new_text(words, style)
            event = self.call("settle", record_id=rows[0]["id"], result=result)
            self.recorder.annotate(event, {"tag": tag})

    def _show(self, room: int, offset: int = 0, at_least: int = 0) -> Event:
        budget = max(at_least, self._budget(room) + offset)
        return self._assemble(budget, is_ample=room >= AMPLE_ROOM and offset >= 0)

    def _assemble(self, budget: int, is_ample: bool) -> Event:
        event = self.call("assemble", budget=budget)
        self.recorder.annotate(event, {"is_ample": is_ample})
        if event.refused is None:
            self.recorder.annotate(event, {"cost": self.meter.cost(event.result["text"])})
        return event

    def _squeeze(self, times: int, room: int) -> None:
        """Whatever a view has left out of its sum takes the same view over the next budget."""
        view = self._show(room)
        for _ in range(times):
            if not 0 < (cost := view.seen.get("cost", 0)) <= view.args["budget"]:
                break
            view = self._assemble(math.ceil(cost) - 1, is_ample=False)

    def _budget(self, room: int) -> int:
        """Return the cost of the constraints, plus `room` percent of the cost of all the rest."""
        records = self.expected.records
        constraints_cost = self.meter.total(
            record["text"] for record in records if record["kind"] == "constraint"
        )
        total_cost = self.meter.total(text for record in records for text in texts_of(record))
        word_cost = self.meter.per_word()
        budget = constraints_cost + (total_cost - constraints_cost) * room / 100
        if room >= AMPLE_ROOM:  # Also allow for headings and other formatting.
            budget = budget + (500 + 30 * len(records)) * word_cost + constraints_cost
        return math.ceil(budget)

    def _commit(self) -> None:
        self.recorder.note("commit", {}, self.recorder.observe("commit", self.project.commit))
        self._catch_up()

    def _damage(self, tag: str) -> None:
        if names := self.recorder.observe("damaged", lambda: self.project.damage(tag)):
            self.recorder.note("damage", {"files": names})
            self.call("problems")


@lru_cache(maxsize=256)
def _tags_in(data: bytes) -> tuple[list[str], list[str]]:
    """The tags in a file, and those of them whose text is plain."""
    text = " ".join(data.decode(errors="replace").split())
    tags = TAG.findall(text)
    return tags, [tag for tag in tags if f"{tag} {_PLAIN_PHRASE}" in text]


def _written_as(form: str, file: str) -> str:
    if form == "inner":
        return posixpath.join(posixpath.dirname(file), "x/..", posixpath.basename(file))
    return _PREFIX_BY_FORM[form] + file


def _pick(choices: list[T], args: Record) -> T:
    """Return the choice that the step's `at` selects."""
    index: int = args.get("at", 0)
    return choices[index % len(choices)]
