"""The certificate's container: a ZIP file that is written and read as streams, within limits."""

import hashlib
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ctxspec.certificates import InvalidCertificate
from ctxspec.host.protocol import MAX_LINE
from ctxspec.support.errors import UsageError
from ctxspec.support.files import MIB, must_be_readable

MAX_BYTES = 256 * MIB
MAX_EXPANDED = 4096 * MIB
MAX_STATEMENT = 16 * MIB

# What zipfile raises on a damaged, encrypted or foreign archive.
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, OSError, RuntimeError, OverflowError)


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self.digests: dict[str, str] = {}
        self._file = file
        self._zip = ZipFile(file, "w")

    @contextmanager
    def member(self, name: str) -> Iterator[Callable[[bytes], None]]:
        digest = hashlib.sha256()
        info = ZipInfo(name)  # without a date, so that the same run gives the same file
        info.compress_type, info.external_attr = ZIP_DEFLATED, 0o644 << 16
        with self._zip.open(info, "w", force_zip64=True) as stream:

            def write(line: bytes) -> None:
                if len(line) > MAX_LINE:
                    raise UsageError(f"an answer is larger than the limit of {MAX_LINE // MIB} MiB")
                digest.update(line)
                stream.write(line)

            yield write
        self.digests[name] = digest.hexdigest()

    def check_size(self) -> None:
        if excess := _excess(self._file.tell(), self._zip):
            raise UsageError(
                f"the certificate is too large: {excess}. Certify one --profile at a time"
            )

    def close(self) -> None:
        self._zip.close()


class Reader:
    def __init__(self, archive: ZipFile) -> None:
        self._zip = archive
        self.names = archive.namelist()

    def read(self, name: str) -> bytes:
        if self._zip.getinfo(name).file_size > MAX_STATEMENT:
            raise InvalidCertificate(
                f"archive past its limit: {name} has over {MAX_STATEMENT // MIB} MiB"
            )
        with _reporting_damage(), self._zip.open(name) as stream:
            return stream.read(MAX_STATEMENT)

    def digest(self, name: str) -> str:
        digest = hashlib.sha256()
        with _reporting_damage(), self._zip.open(name) as stream:
            while chunk := stream.read(MIB):
                digest.update(chunk)
        return digest.hexdigest()

    def lines(self, name: str) -> Iterator[bytes]:
        with _reporting_damage(), io.BufferedReader(self._zip.open(name), MIB) as stream:  # type: ignore[type-var]
            while line := stream.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    limit = f"{MAX_LINE // MIB} MiB"
                    raise InvalidCertificate(
                        f"archive past its limit: a line of {name} has over {limit}"
                    )
                yield line


class _LimitedReads(io.FileIO):
    """zipfile takes the index in one read, and makes an object of each entry."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_STATEMENT:
            raise InvalidCertificate(
                f"archive past its limit: its index has over {MAX_STATEMENT // MIB} MiB"
            )
        return super().read(size)


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    with must_be_readable(path):
        file = _LimitedReads(path)
    with file:
        if path.stat().st_size > MAX_BYTES:
            raise InvalidCertificate(
                f"archive past its limit: the file has over {MAX_BYTES // MIB} MiB"
            )
        with _reporting_damage():
            archive = ZipFile(file)
        if excess := _excess(0, archive):
            raise InvalidCertificate(f"archive past its limit: {excess}")
        if len(archive.namelist()) > len(set(archive.namelist())):
            raise InvalidCertificate("damaged archive: two members have the same name")
        if any(info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for info in archive.infolist()):
            raise InvalidCertificate("damaged archive: a member is neither stored nor deflated")
        yield Reader(archive)


def _excess(size: int, archive: ZipFile) -> str | None:
    """zipfile never expands a member past the size that it declares."""
    if size > MAX_BYTES:
        return f"the file has over {MAX_BYTES // MIB} MiB"
    if sum(info.file_size for info in archive.infolist()) > MAX_EXPANDED:
        return f"it expands to over {MAX_EXPANDED // MIB} MiB"
    return None


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InvalidCertificate(f"damaged archive: {error or 'it ends early'}") from None
