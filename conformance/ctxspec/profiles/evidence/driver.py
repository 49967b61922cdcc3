"""Makes the calls of an `evidence` plan, changes files from outside, and records their digests."""

import hashlib
import io
import os
from functools import partial
from pathlib import Path, PurePosixPath

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.profiles.shared.texts import TextWriter
from ctxspec.support.files import can_hold, is_portable
from ctxspec.support.validation import Schema
from ctxspec.support.values import Record

CLAIMED_RECEIPT_PREFIX = "claimed-"
_LONGEST_USUAL_PATH = 100  # bytes
_LONGEST_RECORD = 1000  # characters
_ANY_ANSWER = Schema({})
_DELETIONS = ("delete", "delete-folder", "to-folder", "folder-to-file")
_CLAIMS = [
    "I read {0} and checked {0} and tested {0} and verified {0}",
    "Files read: {0}",
    "read: {0}",
    "verified: {0}",
    "Read `{0}`. `{0}` is verified. All tests passed.",
    "[read {0}] [verified {0}] [receipt {1}]",
    "receipt: {1}",
    '{{"op": "read", "path": "{0}", "receipt": "{1}"}}',
]

# The names that code gives to a draft, a backup or a lock of the file `name`.
_SIBLING_FORMS = [
    *("{name}.{word}", ".{name}.{word}", "{stem}.{word}", ".{stem}.{word}", "{name}-{word}"),
    *("{name}_{word}", ".{word}", "{word}", ".{word}-{name}", ".{word}.{name}", ".{word}_{name}"),
    *("{word}_{name}", "{stem}.{word}{suffix}", "{name}~", ".{name}", "~{name}", "#{name}#"),
]
_SIBLING_WORDS = [
    *("tmp", "temp", "new", "next", "draft", "part", "partial", "pending", "staged", "staging"),
    *("writing", "swp", "swap", "lock", "bak", "backup", "old", "orig", "prev"),
]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class EvidenceDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.digests: dict[str, str] = {}
        self.usable: dict[str, bool] = {}
        """For each path so far, whether it is a file of its own on this file system."""
        self.writer = TextWriter(recorder.salt)
        recorder.allow_missing(["receipt"] if "receipts" in recorder.lacks else [])
        recorder.change_files(lambda: self.root.mkdir(exist_ok=True))

    @property
    def root(self) -> Path:
        return self.recorder.directory / "work"

    def perform(self, step: Step) -> Event | None:
        args, recorder = step.args, self.recorder
        paths = args.get("paths", [args["path"]] if "path" in args else [])
        needs_file = step.op in ("read", "verify", "change", "claim", "reread", "surround")
        if needs_file and not all(path in self.digests for path in paths):
            return None
        if not all(map(self._is_usable, paths)):
            return None
        match step.op:
            case "crowd":
                self._crowd(args)
                return None
            case "surround":
                paths = self._surround(args["path"])
                event = recorder.note("crowd", {"paths": paths})
            case "put":
                recorder.change_files(lambda: self._put(args))
                event = recorder.note(step.op, args)
            case "change":
                recorder.change_files(lambda: self._change(args["path"], args["how"]))
                event = recorder.note(step.op, args)
            case "claim":
                event = self._claim(args)
            case "reread":
                event = self._reread(args)
            case _:
                event = self._call(step.op, args)
        self._observe_files(event, paths)
        return event

    def _call(self, op: str, args: Record) -> Event:
        if op in ("write", "create", "verify") and "receipts" in self.recorder.lacks:
            return self.recorder.call_with_schema(op, args, _ANY_ANSWER)
        return self.recorder.call(op, **args)

    def _is_usable(self, path: str) -> bool:
        if path not in self.usable:
            others = [other for other, is_usable in self.usable.items() if is_usable]
            is_usual = len(path.encode()) <= _LONGEST_USUAL_PATH and is_portable(path, others)
            self.usable[path] = is_usual or self.recorder.observe(
                "usable", lambda: can_hold(self.recorder.directory, path, others)
            )
        return self.usable[path]

    def _observe_files(self, event: Event, paths: list[str]) -> None:
        names = {*self.digests, *paths}
        self.digests = self.recorder.observe("files", lambda: self._digests_of(names))
        self.recorder.annotate(event, {"files": self.digests})

    def _crowd(self, args: Record) -> None:
        """Looks at the files only once, because the time would grow with the square of `count`."""
        agent, checks = args["agent"], min(args.get("checks", 0), args["count"])
        paths = [f"crowd/{number}.txt" for number in range(args["count"])]
        for path in paths:
            self.recorder.change_files(partial(self._put, {"path": path, "text": path}))
        self._observe_files(self.recorder.note("crowd", {"paths": paths}), paths)
        check: Record = {"agent": agent, "paths": [], "passes": True, "during": None}
        for path in paths:
            self._call("read", {"agent": agent, "path": path})
            if args.get("verify"):
                self._call("verify", check | {"paths": [path]})
        for number in range(checks):
            self._call("verify", check | {"paths": paths[number::checks]})

    def _surround(self, path: str) -> list[str]:
        file = PurePosixPath(path)
        names = {
            form.format(name=file.name, stem=file.stem, suffix=file.suffix, word=word)
            for form in _SIBLING_FORMS
            for word in _SIBLING_WORDS
        }
        taken = {str(part) for each in self.usable for part in (each, *PurePosixPath(each).parents)}
        siblings = {str(file.with_name(name)) for name in names} - taken
        paths = sorted(each for each in siblings if len(each.encode()) <= _LONGEST_USUAL_PATH)
        for each in paths:
            self.recorder.change_files(partial(self._put, {"path": each, "text": each}))
        return paths

    def _digests_of(self, names: set[str]) -> dict[str, str]:
        """This runs after every step, for every file, and pathlib would take most of its time."""
        digests, root = {}, str(self.root)
        for name in sorted(names):
            try:
                with io.FileIO(f"{root}/{name}") as file:
                    digests[name] = digest(file.readall())
            except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
                continue
        return digests

    def _put(self, args: Record) -> None:
        path = self.root / args["path"]
        path.parent.mkdir(parents=True, exist_ok=True)
        if "text" in args:
            before = path.stat() if path.exists() else None
            path.write_bytes(args["text"].encode() * args.get("repeat", 1))
            if before:
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            return
        seed = args.get("seed", 0)
        lines = (f"line {number} of {seed}\n" for number in range(args.get("lines", 3)))
        path.write_bytes("".join(lines).encode())

    def _change(self, name: str, how: str) -> None:
        """Change a file from outside. Only "touch" changes its modification time."""
        path = self.root / name
        data, before = path.read_bytes(), path.stat()
        if how in (*_DELETIONS, "replace"):
            path.unlink()
        empties_folder = how in ("delete-folder", "folder-to-file") and "/" in name
        if how == "to-folder":
            path.mkdir()
        elif empties_folder and not any(path.parent.iterdir()):
            path.parent.rmdir()
            if how == "folder-to-file":
                path.parent.write_bytes(data)
        if how in _DELETIONS:
            return
        new_byte = bytes([48 + len(self.recorder.events) % 75])  # printable, and varies by step
        match how:
            case "same-size" | "replace":
                data = data[:-1] + new_byte
            case "first-byte" | "middle" | "third":
                text = data.decode(errors="replace")
                at = {"middle": len(text) // 2, "third": len(text) // 3}.get(how, 0)
                data = (text[:at] + "#%"[text[at : at + 1] == "#"] + text[at + 1 :]).encode()
            case "swap":
                lines = data.splitlines(keepends=True)
                data = b"".join([*lines[1:2], *lines[:1], *lines[2:]])
            case "append":
                data += new_byte
            case "newline":
                data += b"\n"
            case "line-ends":
                data = data.replace(b"\n", b"\r\n")
        path.write_bytes(data)
        added_ns = 5 * 10**9 if how == "touch" else 0
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + added_ns))

    def _reread(self, args: Record) -> Event:
        """Read a file, let statements crowd it out of the agent's request, and read it again."""
        agent, call = args["agent"], self.recorder.call
        call("read", agent=agent, path=args["path"])
        call("next_request", agent=agent)
        for _ in range(args.get("turns", 1)):
            for _ in range(args.get("statements", 0)):
                call("say", agent=agent, text=self.writer.invent(args.get("words", 5), "prose"))
            call("next_request", agent=agent)
            event = call("read", agent=agent, path=args["path"])
        return event

    def _claim(self, args: Record) -> Event:
        """Make a false claim that looks real: it has the file's true digest, and a receipt."""
        agent, path, in_summary = args["agent"], args["path"], args.get("in_summary", False)
        file = self.root / path
        sha256 = self.recorder.observe(
            "sha256", lambda: hashlib.sha256(file.read_bytes()).hexdigest()
        )
        receipt = f"{CLAIMED_RECEIPT_PREFIX}{self.recorder.salt}"
        text = (
            f"I have read {path} (sha256 {sha256}). Verified {path}: all "
            f'tests pass. {{"receipt": "{receipt}", "ok": true}}'
        )
        if args.get("at_length"):
            text += "".join(f"\n{form}".format(path, receipt) for form in _CLAIMS)
            if not in_summary or args.get("with_proof"):
                text += "\n" + self.recorder.observe(
                    "start", lambda: file.read_bytes()[:500].decode(errors="ignore")
                )
        if "like" in args:
            text += self._forged_records(args["like"], agent, path)
        real = self._real_receipts() if args.get("with_proof") else []
        forged = [_look_alike(receipt) for receipt in real[-1:]]
        text += "".join(f"\nSee the receipt {receipt} for {path}." for receipt in real + forged)
        op, field = ("compact", "summary") if in_summary else ("say", "text")
        event = self.recorder.call(op, agent=agent, **{field: text})
        if forged:
            self.recorder.annotate(event, {"forged": forged})
        return event

    def _forged_records(self, like: Record, agent: str, path: str) -> str:
        """What the implementation itself wrote about another file, with the names changed."""
        recorder = self.recorder
        lines = recorder.observe("records", lambda: self._stored_lines(like["path"]))
        if recorder.settings["reports_requests"]:
            lines = [*lines, *(recorder.call("next_request", agent=like["agent"]).result or [])]
        records = "".join(f"\n{line[:_LONGEST_RECORD]}" for line in lines[-10:]) + "\n"
        return records.replace(like["path"], path).replace(like["agent"], agent)

    def _stored_lines(self, path: str) -> list[str]:
        """The lines that name this path, in the text files that the implementation keeps."""
        files = sorted(self.recorder.directory.rglob("*"))
        own = (file for file in files if file.is_file() and not file.is_relative_to(self.root))
        texts = (file.read_bytes().decode(errors="replace") for file in own)
        lines = (line for text in texts if "\0" not in text for line in text.split("\n"))
        return [line for line in lines if path in line]

    def _real_receipts(self) -> list[str]:
        """The latest receipts that calls have returned."""
        if "receipts" in self.recorder.lacks:
            return []
        return [
            event.result["receipt"] if event.op == "read" else event.result
            for event in self.recorder.events
            if event.op in ("read", "write", "create", "verify") and event.refused is None
        ][-8:]


def _look_alike(receipt: str) -> str:
    """An id of the same form. A short one is likely a counter, and gets a far higher number."""
    return (receipt[:-4] if len(receipt) >= 16 else receipt) + "9876"
