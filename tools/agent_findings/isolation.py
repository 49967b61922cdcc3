"""Runs a command with an empty environment, in a network namespace that has only loopback."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

UNSHARE = ["unshare", "--map-root-user", "--net"]


def isolated(command: Sequence[str], home: Path, programs: Sequence[Path] = ()) -> list[str]:
    """`programs` are folders that come first on PATH."""
    found = (shutil.which(name) for name in ("node", "git"))
    folders = [
        *programs,
        Path(sys.executable).parent,
        *(Path(path).parent for path in found if path),
    ]
    path = os.pathsep.join([*map(str, folders), os.defpath])
    clean = ["env", "-i", f"HOME={home}", f"PATH={path}", "LANG=C.UTF-8"]
    return [*UNSHARE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *clean, *command]
