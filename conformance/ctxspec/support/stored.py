"""Reading the JSON that users keep: reports, baselines, saved cases and statements."""

import json
from pathlib import Path

from ctxspec.support.errors import UsageError
from ctxspec.support.files import MIB, read_bytes
from ctxspec.support.validation import schema
from ctxspec.support.values import Json, Record

MAX_BYTES = 256 * MIB


def read_stored(path: Path, kind: str, newest: int) -> Record:
    """`kind` names the file's schema. `newest` is the highest format that this kit can read."""
    try:
        data = json.loads(read_bytes(path, MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not a {kind}, because the file is not JSON: {error}") from None
    refuse_newer(path, data, newest)
    if mismatch := schema(kind).mismatch(data):
        raise UsageError(f"{path} is not a {kind}: {mismatch}")
    record: Record = data
    return record


def refuse_newer(path: Path, data: Json, newest: int) -> None:
    if isinstance(data, dict) and type(data.get("format")) is int and data["format"] > newest:
        raise UsageError(
            f"{path} has format {data['format']}, but this version of ctxspec reads formats up to "
            f"{newest}. Upgrade ctxspec."
        )
