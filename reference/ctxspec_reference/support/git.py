"""Running git."""

import os
import subprocess
from pathlib import Path

from ctxspec_reference.support.errors import GitError

# Git sets these inside a hook. They would point every command at another repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def literal(path: str) -> str:
    """Git's option for all paths would also reach the user's hooks, and break their patterns."""
    return f":(literal){path}"


def git(folder: Path, *arguments: str, stdin: str = "", ok_codes: tuple[int, ...] = (0,)) -> str:
    try:
        process = subprocess.run(
            ["git", "-C", folder, *arguments],
            input=stdin.encode(),
            capture_output=True,
            env={key: value for key, value in os.environ.items() if _is_passed_on(key)},
        )
    except OSError as error:
        raise GitError(f"git cannot be started: {error}") from error
    if process.returncode not in ok_codes:
        raise GitError(f"git failed in {folder}: {os.fsdecode(process.stderr).strip()}")
    return os.fsdecode(process.stdout).removesuffix("\n")


def _is_passed_on(variable: str) -> bool:
    return variable not in _REPOSITORY_VARIABLES and not variable.endswith("_PATHSPECS")
