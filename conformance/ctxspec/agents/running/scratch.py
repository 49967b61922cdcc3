"""The new HOME and the scratch project of one case."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from ctxspec.agents.recipe import Recipe, as_text
from ctxspec.support.errors import UsageError
from ctxspec.support.values import Json
from ctxspec.transport.posix import kill_by_environment

FILES_TO_READ = 40

# Agents look for instructions, settings and keys in every folder above the project.
_FOUND_BY_AGENTS = {
    *("agents.md", "agents.override.md", "agent.md", "claude.md", "claude.local.md", "gemini.md"),
    *("qwen.md", "reasonix.md", "context.md", "conventions.md", "opencode.json", "opencode.jsonc"),
    *(".agents", ".claude", ".codex", ".cursor", ".cursorrules", ".gemini", ".goosehints"),
    *(".opencode", ".pi", ".qwen", ".reasonix", ".env", ".mcp.json"),
}


def clean_root(recipe: Recipe) -> Path:
    """A folder for temporary files, above which an agent finds nothing of the user's."""
    names = _FOUND_BY_AGENTS | {Path(recipe.instruction_file or ".env").parts[0].lower()}
    found: list[Path] = []
    for root in (Path(name).resolve() for name in (gettempdir(), "/tmp", "/var/tmp", "/dev/shm")):
        if os.access(root, os.W_OK):
            own = [path for folder in (root, *root.parents) for path in _named(folder, names)]
            if not own:
                return root
            found += own
    raise UsageError(
        f"the agent would find {found[0] if found else 'no writable folder'} above its scratch "
        "project. Set TMPDIR to a folder that has no instruction file in it or above it"
    )


def _named(folder: Path, names: set[str]) -> list[Path]:
    if not os.access(folder, os.R_OK):
        return [folder / name for name in names if os.path.lexists(folder / name)]
    return [path for path in folder.iterdir() if path.name.lower() in names]


class Scratch:
    def __init__(self, root: Path) -> None:
        # The digit keeps the path out of a request's fingerprint.
        self._folder = Path(mkdtemp(prefix="ctxspec-0-", dir=root))
        self.home, self.project, self._temp = (
            self._folder / name for name in ("home", "project", "tmp")
        )
        self._files_read = 0
        for folder in (self.home, self.project / "notes", self._temp):
            folder.mkdir(parents=True)

    @property
    def environment(self) -> dict[str, str]:
        """PATH is the user's, since a program may need its interpreter."""
        return {"PATH": os.environ.get("PATH", os.defpath), **self._own_variables}

    @property
    def _own_variables(self) -> dict[str, str]:
        return {"HOME": str(self.home), "TMPDIR": str(self._temp)}

    def set_up(self, recipe: Recipe, values: Mapping[str, Json], instructions: str) -> None:
        """Makes all files now, because a listing of the project may be part of each prompt."""
        for name, content in (recipe.render("files", values) or {}).items():
            _write(recipe, "files", self.home, name, as_text(content))
        if recipe.instruction_file:
            _write(recipe, "instruction_file", self.project, recipe.instruction_file, instructions)
        for number in range(FILES_TO_READ):
            self._file(number).write_text("Nothing yet.\n")
        try:
            command = ["git", "init", "--quiet", "--template=", "--initial-branch=main"]
            subprocess.run(
                command, cwd=self.project, env=self.environment, check=True, capture_output=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise UsageError(f"the scratch project needs git 2.28 or later: {error}") from None

    def file_with(self, text: str) -> Path:
        path = self._file(self._files_read % FILES_TO_READ)
        self._files_read += 1
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n", encoding="utf-8")
        return path

    def _file(self, number: int) -> Path:
        return self.project / "notes" / f"note-{number:02}.txt"

    def contains(self, path: Path) -> bool:
        return path.is_relative_to(self._folder)

    def kill_processes(self) -> None:
        kill_by_environment(self._own_variables)

    def remove(self) -> None:
        self.kill_processes()
        shutil.rmtree(self._folder, ignore_errors=True)


def _write(recipe: Recipe, key: str, folder: Path, name: str, text: str) -> None:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder):
        raise recipe.error(key, f"{name!r} is outside {folder}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise recipe.error(key, f"cannot write {name!r}: {error.strerror}") from None
