"""Real git, for the profiles that work on a repository."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ctxspec.model.plan import Step
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.support.errors import UsageError

# The same commits on every machine, whatever its configuration.
_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{
        f"GIT_{who}_{what}": value
        for who in ("AUTHOR", "COMMITTER")
        for what, value in (("NAME", "ctxspec"), ("EMAIL", ""), ("DATE", "1790000000 +0000"))
    },
}
_SETTINGS = ["maintenance.auto=false", "gc.auto=0", f"core.excludesFile={os.devnull}"]


class RepositoryBroken(Exception):
    """Git failed, because the adapter damaged the repository."""


def init(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    try:
        git(folder, "init", "--template=", "--initial-branch=main")
    except RepositoryBroken as error:
        raise UsageError(f"this profile needs git 2.32 or later. {error}") from None


def head(folder: Path) -> str:
    """Reads the branch's file in the simple case, because starting git slows `relay` by a sixth."""
    with suppress(OSError):
        if (folder / ".git/HEAD").read_bytes() == b"ref: refs/heads/main\n":
            commit = (folder / ".git/refs/heads/main").read_bytes().strip()
            if commit.isalnum():
                return commit.decode()
    return git(folder, "rev-parse", "HEAD")


def git(folder: Path, *arguments: str) -> str:
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    ceiling = {"GIT_CEILING_DIRECTORIES": str(folder.parent)}  # never a repository further up
    options = [part for setting in _SETTINGS for part in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "-C", folder, *options, *arguments],
            env=inherited | _ENVIRONMENT | ceiling,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise UsageError(f"this profile needs git, which does not start: {error}") from None
    if done.returncode:
        raise RepositoryBroken(f"git {arguments[0]}: {done.stderr.strip()}")
    return done.stdout.strip()


@contextmanager
def blaming_adapter(recorder: Recorder, step: Step) -> Iterator[None]:
    try:
        yield
    except RepositoryBroken as error:
        crashed = f"could not go on, since the adapter broke the repository: {error}"
        recorder.blame_adapter(step.op, step.args, crashed)
