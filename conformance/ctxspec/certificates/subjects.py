"""The files that a certificate is about."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from ctxspec.support.errors import UsageError
from ctxspec.support.files import must_be_readable
from ctxspec.support.values import Record
from ctxspec.transport.target import Target

ADAPTER, ARTIFACT = "adapter", "artifact"


def adapter_subjects(target: Target, hello: Record) -> list[Record]:
    if not (files := target.source_files(hello)):
        raise UsageError(f"the classes of {target.name} have no source file to take a digest of")
    return subjects_of(files, ADAPTER)


def subjects_of(files: Iterable[Path], role: str) -> list[Record]:
    return [
        {"name": path.name, "digest": {"sha256": _digest(path)}, "annotations": {"role": role}}
        for path in dict.fromkeys(files)
    ]


def digests_in(subjects: Iterable[Record], role: str) -> set[str]:
    return {
        subject["digest"]["sha256"]
        for subject in subjects
        if subject["annotations"]["role"] == role
    }


def _digest(path: Path) -> str:
    with must_be_readable(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
