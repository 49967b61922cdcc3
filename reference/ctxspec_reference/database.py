"""The SQLite file. Several parts, threads and processes can share one."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Self

from ctxspec_reference.errors import StorageError

APPLICATION_ID = 0x63747873  # "ctxs"
FORMAT = 1
LOCK_WAIT = 30.0  # seconds


class Database:
    def __init__(self, path: str | PathLike[str], tables: Sequence[str]) -> None:
        """`tables` are the `CREATE ... IF NOT EXISTS` statements of the part that opens it."""
        self._path = path
        self._lock = threading.RLock()
        with self._guarded():
            self._connection = sqlite3.connect(
                path, timeout=LOCK_WAIT, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare(tables)
        except BaseException:
            self._connection.close()
            raise

    def _prepare(self, tables: Sequence[str]) -> None:
        self._check_format()  # before anything is written to a file that may not be ours
        self.query("PRAGMA foreign_keys = ON")
        # With a write-ahead log this loses nothing to a killed process, and stays consistent
        # through a power cut, without waiting for the disk on each write.
        self.query("PRAGMA synchronous = NORMAL")
        self._use_write_ahead_log()
        with self.transaction() as connection:
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
            for statement in tables:
                connection.execute(statement)

    def _check_format(self) -> None:
        [(application, version, tables)] = self.query(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if application != APPLICATION_ID and (application or version or tables):
            raise StorageError(f"{self._path} is another program's database")
        if version > FORMAT:
            raise StorageError(
                f"{self._path} has format {version}, and this version reads up to {FORMAT}. "
                "Upgrade ctxspec."
            )

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for a lock here, as it does everywhere else."""
        deadline = time.monotonic() + LOCK_WAIT
        with self._guarded():
            while True:
                try:
                    self._connection.execute("PRAGMA journal_mode = WAL")
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.005)
                else:
                    return

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guarded(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def close(self) -> None:
        with self._guarded():
            self._connection.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                raise StorageError(f"{self._path}: {error}") from error


class Stored:
    """A part that keeps its state in a database. It is a context manager."""

    _database: Database

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
