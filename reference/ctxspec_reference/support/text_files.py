"""Reading and writing the text files that people also edit."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctxspec_reference.support.errors import BrokenFile, StorageError

MAX_BYTES = 2**20


def read_text(path: Path) -> str:
    """Return the text with line feeds as line ends, and without a byte-order mark."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BrokenFile(path, 1, f"the file is larger than {MAX_BYTES // 2**20} MiB")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BrokenFile(path, line, "the file is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise BrokenFile(path, 1, f"the file cannot be read: {error.strerror}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BrokenFile(path, line, "the file is not UTF-8 text: it has a NUL character")
    return text


def write_atomically(path: Path, text: str, replace: bool = True) -> None:
    """A reader sees the old file or the new one, even if this process is killed while writing.

    With `replace=False`, an existing file is kept and `FileExistsError` is raised.
    """
    temporary = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            os.link(temporary, path)
            return
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        if isinstance(error, FileExistsError) and not replace and os.path.lexists(path):
            raise
        raise StorageError(f"{path} cannot be written: {error.strerror}") from error
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()


@contextmanager
def undone_on_error(path: Path) -> Iterator[None]:
    """The copy is made first and put back by a rename, so this also works on a full disk."""
    copy = path.with_name(f".{uuid.uuid4().hex}.old")
    try:
        shutil.copy2(path, copy)
    except OSError as error:
        copy.unlink(missing_ok=True)
        raise StorageError(f"{path} cannot be written: {error.strerror}") from error
    try:
        yield
    except BaseException:
        copy.replace(path)
        raise
    copy.unlink()
