"""The files that a certificate is about."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from ctxspec.errors import UsageError
from ctxspec.files import must_be_readable
from ctxspec.target import Target
from ctxspec.transport.program import words_of
from ctxspec.values import Record

ADAPTER, ARTIFACT = "adapter", "artifact"


def adapter_subjects(target: Target, hello: Record) -> list[Record]:
    """A command's handshake is its own word, so only the kit's Python host is asked."""
    if target.is_command:
        program = words_of(target.name)[0]
        files = target.named_files() or [Path(shutil.which(program) or program)]
    else:
        files = [Path(name) for name in hello["python_sources"]]
    if not files:
        raise UsageError(f"the classes of {target.name} have no source file to take a digest of")
    return subjects_of(files, ADAPTER)


def subjects_of(files: Iterable[Path], role: str) -> list[Record]:
    return [
        {"name": path.name, "digest": {"sha256": _digest(path)}, "annotations": {"role": role}}
        for path in dict.fromkeys(files)
    ]


def digests_in(subjects: Iterable[Record], role: str) -> set[str]:
    return {it["digest"]["sha256"] for it in subjects if it["annotations"]["role"] == role}


def _digest(path: Path) -> str:
    with must_be_readable(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
