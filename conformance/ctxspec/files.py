"""Reading and writing users' files, within limits."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from typing import Self

from ctxspec.errors import UsageError
from ctxspec.values import Json

MIB = 1 << 20


@contextmanager
def must_be_readable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with must_be_readable(path), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise UsageError(f"{path} is larger than the limit of {limit // MIB} MiB")
    return data


def check_outputs(paths: Iterable[Path | None], reads: Iterable[Path | None]) -> None:
    """Better now than after a long run."""
    taken = {os.path.realpath(path) for path in reads if path}
    for path in filter(None, paths):
        nearest = next(it for it in (path, *path.absolute().parents) if os.path.exists(it))  # noqa: PTH110
        if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
            raise UsageError(f"cannot write {path}: {nearest} is not a writable folder or file")
        if os.path.realpath(path) in taken and (nearest != path or path.is_file()):
            raise UsageError(f"{path} is named twice, and one use would overwrite the other")
        taken.add(os.path.realpath(path))


class Draft:
    """A file that takes the path's place only when it is kept: all of it, or none of it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> Self:
        with self._named_errors():
            self._is_stream = self._path.exists() and not self._path.is_file()
            self._target = self._path.resolve()
            folder = Path(gettempdir()) if self._is_stream else self._target.parent
            folder.mkdir(parents=True, exist_ok=True)
            self._draft = folder / f".ctxspec-{os.urandom(8).hex()}"
            self.file = self._draft.open("x+b")
        return self

    def keep(self) -> None:
        self.file.seek(0)  # this flushes it
        if self._is_stream:  # a pipe or a device must not be replaced
            with self._path.open("wb") as stream:
                shutil.copyfileobj(self.file, stream)
        else:
            self._draft.replace(self._target)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._draft.unlink(missing_ok=True)
        with self._named_errors():
            self.file.close()
            if isinstance(error, OSError):
                raise error

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UsageError(f"cannot write {self._path}: {error.strerror}") from None


def write_whole(path: Path, data: bytes) -> None:
    with Draft(path) as draft:
        draft.file.write(data)
        draft.keep()


def write_json(path: Path, value: Json) -> None:
    write_whole(path, json.dumps(value, indent=2).encode() + b"\n")
