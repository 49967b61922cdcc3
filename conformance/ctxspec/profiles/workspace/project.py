"""Reads and changes the files and the git repository of a `workspace` project."""

import os
import re
import shutil
from codecs import BOM_UTF8
from contextlib import suppress
from fnmatch import translate
from pathlib import Path

from ctxspec.profiles.shared.git import git, head, init
from ctxspec.profiles.workspace.expected import TAG
from ctxspec.support.values import Record

_GARBAGE = b"\x00\xff\xfe<<<<<<< {[\x80" * 3


class Project:
    def __init__(self, directory: Path, settings: Record) -> None:
        self.directory = directory
        self._authoritative = _matcher(settings["authoritative"])
        self._working = _matcher(settings["working"])
        self._has_quick_edit = False

    @property
    def root(self) -> Path:
        return self.directory / "project"

    def create(self) -> None:
        init(self.root)

    def authoritative_files(self) -> dict[str, bytes]:
        root, declared, working = self.root, self._authoritative, self._working
        return {
            name: _read(f"{root}/{name}")
            for name in _file_names(root, skip=".git")
            if declared.match(name) and not working.match(name)
        }

    def edit(self, old: str, new: str, is_quick: bool) -> list[str]:
        """Replace a word in place, and return the names of the changed files.

        The modification time advances, even if the clock is coarse.
        """
        names = self._files_containing(old)
        for path in (self.root / name for name in names):
            before = path.stat()
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
            for added_ns in (2 * 10**6, 10**9) if is_quick else (10**9,):
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + added_ns))
                if path.stat().st_mtime_ns > before.st_mtime_ns:
                    break
        self._has_quick_edit |= is_quick
        return names

    def resave(self, how: str) -> None:
        """Give each file that holds a record CRLF line ends, or a byte-order mark."""
        for name, data in self.authoritative_files().items():
            if TAG.search(data.decode(errors="replace")):
                crlf = data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
                marked = BOM_UTF8 + data.removeprefix(BOM_UTF8)
                (self.root / name).write_bytes(crlf if how == "crlf" else marked)

    def commit(self) -> Record:
        git(self.root, "add", "--all")
        if self._has_quick_edit:  # Git may compare whole seconds too.
            git(self.root, "add", "--renormalize", ".")
        git(self.root, "commit", "--allow-empty", "-m", "Work")
        tracked = git(self.root, "ls-files", "-z").split("\0")
        log = git(self.root, "log", "--patch", "--format=", "--no-textconv")
        return {
            "commit": head(self.root),
            "untracked": sorted(self.authoritative_files().keys() - tracked),
            "log": sorted(set(TAG.findall(log))),
        }

    def check_out(self, branch: str, is_new: bool) -> None:
        git(self.root, "checkout", *(["-B"] if is_new else []), branch, "--")

    def damage_each(self, tags: list[str], keeps_size: bool) -> list[list[str]]:
        files = self.authoritative_files()
        groups = [[name for name, data in files.items() if tag.encode() in data] for tag in tags]
        for name in {name for names in groups for name in names}:
            (self.root / name).write_bytes(b"\xe9" * len(files[name]) if keeps_size else _GARBAGE)
        return groups

    def damage(self, tag: str) -> list[str]:
        """Overwrite the authoritative files that have the tag. An empty tag selects them all."""
        names = self._files_containing(tag)
        for name in names:
            (self.root / name).write_bytes(_GARBAGE)
        return names

    def recreate_files(self) -> None:
        folders = [path for path in self.directory.rglob("*") if path.is_dir()]
        names = _file_names(self.directory)
        self._replace_files({name: (self.directory / name).read_bytes() for name in names})
        for folder in folders:  # This restores the empty folders.
            folder.mkdir(parents=True, exist_ok=True)

    def keep_only_authoritative(self) -> None:
        files = self.authoritative_files()
        self._replace_files({f"project/{name}": data for name, data in files.items()})
        self.create()

    def replace_with_clone(self, commit: str) -> None:
        """Delete everything in the directory except for a fresh clone at that commit."""
        clone = self.directory / "clone-of-the-project"
        git(self.root, "clone", "--template=", "--no-hardlinks", "--no-checkout", ".", str(clone))
        git(clone, "checkout", "-B", "main", commit)
        git(clone, "remote", "remove", "origin")
        for path in self.directory.iterdir():
            if path != clone:
                _delete(path)
        clone.rename(self.root)

    def _files_containing(self, text: str) -> list[str]:
        return [name for name, data in self.authoritative_files().items() if text.encode() in data]

    def _replace_files(self, files: dict[str, bytes]) -> None:
        """Empty the directory, and write these files in another order and with other times."""
        for path in self.directory.iterdir():
            _delete(path)
        for number, name in enumerate(sorted(files, key=lambda name: name[::-1])):
            path = self.directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files[name])
            os.utime(path, (10**9 - number, 10**9 - number))


def _matcher(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()


def _file_names(root: Path | str, skip: str = "") -> list[str]:
    """List the files recursively. With pathlib, this would take most of the profile's time."""
    names = []
    with suppress(OSError), os.scandir(root) as entries:
        for entry in entries:
            if entry.is_file():
                names.append(entry.name)
            elif entry.is_dir(follow_symlinks=False) and entry.name != skip:
                names += [f"{entry.name}/{name}" for name in _file_names(entry.path, skip)]
    return sorted(names)


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.readall()
