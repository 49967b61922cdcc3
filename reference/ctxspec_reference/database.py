"""The SQLite file. Several parts, threads and processes can share one."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from os import PathLike
from typing import Any, Self, TypeAlias

from ctxspec_reference.errors import StorageError

APPLICATION_ID = 0x63747873  # "ctxs"
FORMAT = 1
LOCK_WAIT = 30.0  # seconds


class _Joined:
    """A transaction inside another. Most are, so it does next to nothing."""

    def __init__(self, connection: sqlite3.Connection, path: str | PathLike[str]) -> None:
        self._connection, self._path = connection, path

    def __enter__(self) -> sqlite3.Connection:
        return self._connection

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, sqlite3.Error):
            raise _named(error, self._path) from error


def _named(error: sqlite3.Error, path: str | PathLike[str]) -> StorageError:
    return StorageError(f"{path}: {error}")


class Database:
    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._owner: int | None = None  # the thread that is in a transaction
        self._after_commit: list[Callable[[], object]] = []
        self._created: set[str] = set()  # parts share tables, and need not each create them
        with self._guarded():
            self._connection = sqlite3.connect(
                path, timeout=LOCK_WAIT, isolation_level=None, check_same_thread=False
            )
        self._joined = _Joined(self._connection, path)
        try:
            self._prepare()
        except BaseException:
            self._connection.close()
            raise

    def _prepare(self) -> None:
        self._check_format()  # before anything is written to a file that may not be ours
        self.query("PRAGMA foreign_keys = ON")
        # With a write-ahead log this loses nothing to a killed process, and stays consistent
        # through a power cut, without waiting for the disk on each write.
        self.query("PRAGMA synchronous = NORMAL")
        self._use_write_ahead_log()

    def create(self, tables: Sequence[str]) -> None:
        """Run a part's `CREATE ... IF NOT EXISTS` statements."""
        with self.transaction() as connection:
            if not self._created and self.query("PRAGMA user_version") != [(FORMAT,)]:
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {FORMAT}")
            for statement in tables:
                if statement not in self._created:
                    connection.execute(statement)
                    self._created.add(statement)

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
        with self._lock:
            try:
                return self._connection.execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                raise _named(error, self._path) from error

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """Inside another, this joins it: the outermost one commits all or undoes all."""
        return self._joined if self._owner == threading.get_ident() else self._outermost()

    @contextmanager
    def _outermost(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._joined as connection:
            self._owner, self._after_commit = threading.get_ident(), []
            committed = self._after_commit
            try:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
                if connection.in_transaction:
                    connection.execute("COMMIT")  # unlike commit(), this is compiled only once
            except BaseException:
                self._created.clear()
                connection.rollback()
                raise
            finally:
                self._owner = None
        for callback in committed:
            callback()

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Call it once the present transaction has committed and let go of its lock."""
        self._after_commit.append(callback)

    def close(self) -> None:
        with self._guarded():
            self._connection.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                raise _named(error, self._path) from error


Location: TypeAlias = str | PathLike[str] | Database


class Stored:
    """A part that keeps its state in a database. It is a context manager."""

    def __init__(self, path: Location, tables: Sequence[str]) -> None:
        self._is_borrowed = isinstance(path, Database)
        self._database = path if isinstance(path, Database) else Database(path)
        with self._closing_on_error():
            self._database.create(tables)

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if not self._is_borrowed:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
