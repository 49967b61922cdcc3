"""Reading and writing users' files, within limits."""

import json
import os
from pathlib import Path

from ctxspec.errors import UsageError
from ctxspec.values import Json

MIB = 1 << 20


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise UsageError(f"{path} is larger than the limit of {limit // MIB} MiB")
    return data


def write_whole(path: Path, data: bytes) -> None:
    """Write all of a file or none of it."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def write_json(path: Path, value: Json) -> None:
    write_whole(path, json.dumps(value, indent=2).encode() + b"\n")
