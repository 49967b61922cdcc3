"""The relay's read-only queries of a git repository."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from ctxspec_reference.relay.baton import Pointer
from ctxspec_reference.relay.vocabulary import PointerKind
from ctxspec_reference.support.errors import RelayError
from ctxspec_reference.support.git import git

_OPERATION_FILES = ("index.lock", "MERGE_HEAD", "rebase-merge", "rebase-apply", "sequencer")
_OPERATION_REFS = ("CHERRY_PICK_HEAD", "REVERT_HEAD")  # files too, but not in a reftable


class Repository:
    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = Path(path).absolute()
        self._git_directory = self._path / ".git"
        if not self._head_from_files():
            self._git_directory = Path(git(self._path, "rev-parse", "--absolute-git-dir"))

    def _head_from_files(self) -> str | None:
        """Read HEAD's commit from two small files, which is much faster than starting git.

        Return None if that does not work, as when git has packed the branch.
        """
        try:
            branch = (self._git_directory / "HEAD").read_bytes().removeprefix(b"ref: ").strip()
            commit = (self._git_directory / os.fsdecode(branch)).read_bytes().strip()
        except (OSError, ValueError):
            return None
        return commit.decode() if commit.isalnum() else None

    def head(self) -> str:
        if not (commit := self._head_from_files() or self._resolve("HEAD")):
            raise RelayError(f"{self._path} has no commit yet")
        return commit

    def is_mid_operation(self) -> bool:
        """Whether a commit, merge, cherry-pick, revert or rebase is in progress."""
        folder = self._git_directory
        if any((folder / name).exists() for name in (*_OPERATION_FILES, *_OPERATION_REFS)):
            return True
        return (folder / "reftable").is_dir() and any(map(self._resolve, _OPERATION_REFS))

    def _resolve(self, ref: str) -> str:
        return git(self._path, "rev-parse", "--verify", "--quiet", ref, ok_codes=(0, 1))

    def has_reached(self, commit: str) -> bool:
        """Whether the commit is in the history of HEAD."""
        if commit == self._head_from_files():
            return True
        if self.missing([Pointer(PointerKind.COMMIT, commit)]):
            return False
        return not git(self._path, "rev-list", "--max-count=1", commit, "--not", "HEAD", "--")

    def missing(self, pointers: Sequence[Pointer]) -> list[Pointer]:
        """Return the pointers to commits and files that git lacks. A file must be in HEAD."""
        names = "".join(
            f"{pointer.ref}^{{commit}}\n"
            if pointer.kind == PointerKind.COMMIT
            else f"HEAD:{pointer.ref}\n"
            for pointer in pointers
        )
        kinds = (
            git(self._path, "cat-file", "--batch-check=%(objecttype)", stdin=names) if names else ""
        )
        found = zip(pointers, kinds.split("\n"), strict=False)
        return [pointer for pointer, kind in found if kind not in ("commit", "blob", "tree")]
