"""Running git."""

import os
import subprocess
from pathlib import Path

from ctxspec_reference.support.errors import GitError

# Git sets these inside a hook. They would point every command at another repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def git(folder: Path, *arguments: str, stdin: str = "", ok_codes: tuple[int, ...] = (0,)) -> str:
    try:
        process = subprocess.run(
            ["git", "--literal-pathspecs", "-C", folder, *arguments],
            input=stdin.encode(),
            capture_output=True,
            env={
                key: value for key, value in os.environ.items() if key not in _REPOSITORY_VARIABLES
            },
        )
    except OSError as error:
        raise GitError(f"git cannot be started: {error}") from error
    if process.returncode not in ok_codes:
        raise GitError(f"git failed in {folder}: {os.fsdecode(process.stderr).strip()}")
    return os.fsdecode(process.stdout).removesuffix("\n")
