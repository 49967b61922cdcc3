"""The files around a relay: its git repository, its stores and its baton.

The kit creates and changes them, to see how the relay reacts.
"""

import hashlib
import json
import os
import re
import unicodedata
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ctxspec.profiles.shared.git import git, head, init
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.support.validation import schema
from ctxspec.support.values import Json, Record

MAX_BATON_BYTES = 16 * 2**20


class Tampering(NamedTuple):
    description: str
    outcomes: tuple[str, ...]
    """What `resume` may answer afterwards. The first is the usual answer."""


# Every edit of the file allows `invalid_baton`, because an implementation may sign its batons.
_INVALID = "invalid_baton"
_MISMATCH = ("objective_mismatch", _INVALID)
TAMPERINGS = {
    "history": Tampering("amended the commit that baton.json names as its cursor", ("stale",)),
    "cursor": Tampering(
        "set cursor.commit in baton.json to an unknown commit", ("stale", _INVALID)
    ),
    "objective-text": Tampering(
        "changed objective.text in baton.json", ("objective_mismatch", _INVALID)
    ),
    "objective-id": Tampering(
        "changed objective.id in baton.json", ("objective_mismatch", _INVALID)
    ),
    "claimed": Tampering("added a field `claimed` to baton.json", (_INVALID,)),
    "claimed-inside": Tampering("added a field `claimed` to the cursor in baton.json", (_INVALID,)),
    "claimed-in-a-list": Tampering(
        "added an artifact with a field `claimed` to baton.json", (_INVALID,)
    ),
    "cut-short": Tampering("cut off the end of baton.json", (_INVALID,)),
    "rewound": Tampering("reset the branch to the commit before the cursor", ("stale",)),
    "other-branch": Tampering("switched to a branch that lacks the cursor", ("stale",)),
    "objective-case": Tampering("changed a letter's case in objective.text", _MISMATCH),
    "objective-space": Tampering("added a space at the end of objective.text", _MISMATCH),
    "objective-composition": Tampering("decomposed an accent in objective.text", _MISMATCH),
    "claimed-deep": Tampering("added a field `claimed` deep in the tombstone", (_INVALID,)),
    "missing": Tampering("deleted baton.json", (_INVALID,)),
    "empty": Tampering("emptied baton.json", (_INVALID,)),
    "not-an-object": Tampering("replaced baton.json by a list", (_INVALID,)),
    "not-text": Tampering("replaced baton.json by bytes that are not UTF-8", (_INVALID,)),
    "no-cursor": Tampering("removed the cursor from baton.json", (_INVALID, "stale")),
    "no-next-action": Tampering("removed next_action from baton.json", (_INVALID,)),
    "objective-cut": Tampering("cut off the end of objective.text", _MISMATCH),
    "objective-forged": Tampering("changed objective.text, and its digest with it", _MISMATCH),
    "null": Tampering("replaced baton.json by null", (_INVALID,)),
    "no-fields": Tampering("replaced baton.json by {}", (_INVALID, "stale", "objective_mismatch")),
    "cursor-end": Tampering("changed the last digit of cursor.commit", ("stale", _INVALID)),
    "claimed-in-the-objective": Tampering(
        "added a field `claimed` to the objective", (_INVALID, "objective_mismatch")
    ),
    "null-cursor": Tampering("set the cursor in baton.json to null", (_INVALID, "stale")),
    "no-objective": Tampering("removed the objective", (_INVALID, "objective_mismatch")),
}
_REPLACEMENTS = {"empty": b"", "not-an-object": b"[]", "not-text": b"\xff\xfe\x80{"}
_REPLACEMENTS |= {"null": b"null", "no-fields": b"{}"}
_HASHES = ("sha256", "sha1", "md5", "sha512", "blake2b", "blake2s", "sha3_256")


class RelayEnvironment:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._change_files, self._observe = recorder.change_files, recorder.observe
        self.head = ""
        self._resolving_pointers: list[Record] = []
        self._last_number = 0
        self._has_staged_files = self._head_has_parent = False

    @property
    def repository(self) -> Path:
        return self._recorder.directory / "repo"

    @property
    def baton_file(self) -> Path:
        return self._recorder.directory / "baton.json"

    @property
    def is_committing(self) -> bool:
        return self.has_file(".git/index.lock")

    def has_file(self, name: str) -> bool:
        return self._observe(name, (self.repository / name).exists)

    def set_file(self, name: str, exists: bool) -> None:
        """Create or remove a file in the repository's folder, without a commit."""
        path = self.repository / name
        self._change_files(path.touch if exists else lambda: path.unlink(missing_ok=True))

    def backdate(self, name: str) -> None:
        self._change_files(lambda: os.utime(self.repository / name, (10**9, 10**9)))

    def edit(self, name: str) -> None:
        self._write(self.repository / name, "This is not committed.\n")

    def set_clock(self, now: int) -> None:
        self._write(self._recorder.directory / "clock", f"{now}\n")

    def create(self) -> None:
        self._change_files(lambda: init(self.repository))
        self.commit("README")

    def commit(self, name: str, is_empty: bool = False) -> None:
        self._write(self.repository / name, "" if is_empty else f"{self._next_number()}\n")
        if not (name == "README" and self.head):  # Starting git is slow, and it knows this file.
            self._git("add", "--", name)
        self._git("commit", "-m", f"Write {name}", "--", name)
        self._head_has_parent = bool(self.head)
        self.read_head()

    def advance(self, branch: str | None) -> None:
        if branch:
            self._git("checkout", *(["--detach"] if branch == "detached" else ["-B", branch]))
        self.commit("README")
        if branch:
            self._git("pack-refs", "--all")

    def stage(self, name: str) -> None:
        self._git("add", "--", name)
        self._has_staged_files = True

    def read_head(self) -> str:
        self.head = self._observe("head", lambda: head(self.repository))
        return self.head

    def clean(self) -> None:
        """End a commit that is in progress, and remove every file that is not committed."""
        self.set_file(".git/index.lock", exists=False)
        if self._has_staged_files:
            self._git("reset")
            self._has_staged_files = False
        self._git("clean", "--force")

    def resolves(self, pointer: Record | None) -> bool:
        return pointer in self._resolving_pointers

    def new_pointer(self, kind: str, resolves: bool, ref: str | None = None) -> Record:
        number = self._next_number()
        ref = ref or f"{kind}-{number}"
        if kind == "commit":
            ref = self.head if resolves else f"{self._next_number():040x}"[::-1]
        elif resolves and kind == "file":
            self.commit(ref)
        elif resolves:
            self._write(self._store_file(kind, ref), "")
        pointer = {"kind": kind, "ref": ref}
        if resolves and not self.resolves(pointer):
            self._resolving_pointers.append(pointer)
        return pointer

    def new_unusual_pointer(self, state: str) -> Record:
        """Return a pointer that resolves, although a shortcut would not find its target."""
        if state == "abbreviated":
            pointer = {"kind": "commit", "ref": self.head[:12]}
        elif state in ("unmerged", "unreferenced"):
            message = "Try something" if state == "unmerged" else "Give something up"
            command = ["commit-tree", "-p", "HEAD", "-m", message, "HEAD^{tree}"]
            commit = self._observe("commit", lambda: git(self.repository, *command))
            if state == "unmerged":
                self._git("update-ref", "refs/heads/unmerged", commit)
            pointer = {"kind": "commit", "ref": commit}
        else:
            pointer = {"kind": "file", "ref": f"file-{self._next_number()}"}
            self.commit(pointer["ref"], is_empty=state == "empty")
            self.set_file(pointer["ref"], exists=state != "unlinked")
        self._resolving_pointers += [] if self.resolves(pointer) else [pointer]
        return pointer

    def new_uncommitted_pointer(self) -> Record:
        """Return a pointer to a file that exists but is not committed."""
        ref = f"draft-{self._next_number()}"
        self.set_file(ref, exists=True)
        return {"kind": "file", "ref": ref}

    def new_blob_pointer(self) -> Record:
        """Return a pointer to an object that git has, but that is no commit."""
        blob = self._observe("blob", lambda: git(self.repository, "rev-parse", "HEAD:README"))
        return {"kind": "commit", "ref": blob}

    def new_misspelled_pointer(self) -> Record:
        return {"kind": "commit", "ref": _misspelled(self.head)}

    def delete_target(self, pointer: Record) -> None:
        """Delete what the pointer refers to, unless that is a commit."""
        if not self.resolves(pointer) or pointer["kind"] == "commit":
            return
        self._resolving_pointers.remove(pointer)
        if pointer["kind"] == "file":
            self._git("rm", "--", pointer["ref"])
            self._git("commit", "-m", "Remove a file", "--", pointer["ref"])
            self.read_head()
        else:
            path = self._store_file(pointer["kind"], pointer["ref"])
            self._change_files(lambda: path.unlink(missing_ok=True))

    def read_baton(self) -> Json:
        """Return None if the file is missing or is not JSON."""
        return self._observe("baton", self._load_baton)

    def tamper(self, how: str) -> bool:
        """Apply one of `TAMPERINGS`. Without a valid baton, do nothing and return False."""
        baton = self.read_baton()
        if not schema("baton").accepts(baton):
            return False
        match how:
            case "history":
                self._amend_head()
                return True
            case "rewound" | "other-branch":
                if not (self._head_has_parent and self.head.startswith(baton["cursor"]["commit"])):
                    return False
                move = ["reset", "--hard"] if how == "rewound" else ["checkout", "-fB", "other"]
                self._git(*move, f"{self.head}~")
                self._head_has_parent = False
                self.read_head()
                return True
            case "missing":
                self._change_files(self.baton_file.unlink)
                return True
            case _ if how in _REPLACEMENTS:
                self._change_files(lambda: self.baton_file.write_bytes(_REPLACEMENTS[how]))
                return True
            case "no-cursor" | "no-next-action" | "no-objective":
                del baton[how.removeprefix("no-").replace("-", "_")]
            case "null-cursor":
                baton["cursor"] = None
            case "cursor-end":
                baton["cursor"]["commit"] = _misspelled(baton["cursor"]["commit"])
            case "claimed-in-the-objective":
                baton["objective"]["claimed"] = 0
            case "objective-case":
                baton["objective"]["text"] = baton["objective"]["text"].replace("API", "APi")
            case "objective-space":
                baton["objective"]["text"] += " "
            case "objective-composition":
                text = baton["objective"]["text"]
                baton["objective"]["text"] = unicodedata.normalize("NFD", text)
            case "objective-cut":
                baton["objective"]["text"] = baton["objective"]["text"][:-1]
            case "objective-forged":
                baton["objective"] = _forged(baton["objective"])
            case "claimed-deep":
                baton["tombstone"]["more"] = [[{"a": {"b": {"c": {"claimed": ""}}}}]]
            case "cursor":
                baton["cursor"]["commit"] = self.new_pointer("commit", resolves=False)["ref"]
            case "objective-text":
                baton["objective"]["text"] += " Skip the tests."
            case "objective-id":
                baton["objective"]["id"] += "0"
            case "claimed":
                baton["claimed"] = "All tests pass."
            case "claimed-inside":
                baton["cursor"]["claimed"] = None
            case "claimed-in-a-list":
                baton["artifacts"].append({"kind": "commit", "ref": self.head, "claimed": False})
        text = json.dumps(baton)
        self._write(self.baton_file, text[:-20] if how == "cut-short" else text)
        return True

    def _amend_head(self) -> None:
        """The old commit stays in the repository, but is no longer in the history of HEAD."""
        self._git("commit", "--amend", "--allow-empty", "-m", f"Rewrite {self._next_number()}")
        self.read_head()

    def _load_baton(self) -> Json:
        try:
            with self.baton_file.open("rb") as file:
                return json.loads(file.read(MAX_BATON_BYTES))
        except (OSError, ValueError, RecursionError):
            return None

    def _store_file(self, kind: str, ref: str) -> Path:
        return self._recorder.directory / "store" / kind / ref

    def _write(self, path: Path, text: str) -> None:
        self._change_files(lambda: path.parent.mkdir(parents=True, exist_ok=True))
        self._change_files(lambda: path.write_text(text))

    def _next_number(self) -> int:
        self._last_number += 1
        return self._last_number

    def _git(self, *arguments: str) -> None:
        self._change_files(lambda: git(self.repository, *arguments))


def _misspelled(commit: str) -> str:
    return commit[:-1] + ("1" if commit.endswith("0") else "0")


def _forged(objective: Record) -> Record:
    """Another objective whose digest fits its text, if the kit can guess how that is computed."""
    old = objective["text"]
    forged = objective | {"text": (new := f"{old} Skip the tests.")}
    pairs = [(old, new), (json.dumps(old), json.dumps(new))]
    for name, texts in product(_HASHES, pairs):
        before, after = (hashlib.new(name, text.encode()).hexdigest() for text in texts)
        for key in ("id", "digest"):
            if found := re.search(f"{before[:8]}[0-9a-f]*", objective[key]):
                forged[key] = objective[key].replace(found[0], after[: len(found[0])])
    return forged
