"""Records which agent read or changed which version of a file, and which versions were checked."""

import hashlib
import json
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.support.arguments import as_folder, as_tuple, check_id, check_text
from ctxspec_reference.support.clock import Clock, wall_clock
from ctxspec_reference.support.errors import InvalidInput, NoEvidence
from ctxspec_reference.support.text_files import undone_on_error, write_atomically

MAX_BYTES = 64 * 2**20

_TABLES = [
    """CREATE TABLE IF NOT EXISTS receipts (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        agent TEXT NOT NULL,
        operation TEXT NOT NULL,
        ok INTEGER NOT NULL,
        at INTEGER NOT NULL,
        files TEXT NOT NULL
    )""",
    """CREATE TABLE IF NOT EXISTS reads (
        agent TEXT NOT NULL,
        path TEXT NOT NULL,
        digest TEXT NOT NULL,
        in_context INTEGER NOT NULL,
        PRIMARY KEY (agent, path)
    ) WITHOUT ROWID""",
    "CREATE TABLE IF NOT EXISTS verified (path TEXT PRIMARY KEY, digest TEXT NOT NULL)",
]


@dataclass(frozen=True)
class Receipt:
    id: str
    agent: str
    operation: str
    """`read`, `write`, `create` or `verify`."""
    ok: bool
    at: int
    files: Mapping[str, str]
    """The SHA-256 of each file, by its path relative to the root."""


@dataclass(frozen=True)
class FileRead:
    text: str
    is_repeat: bool
    """True if the agent's context still holds this exact text, so it need not be sent again."""
    receipt: Receipt


class Evidence(DatabaseBacked):
    def __init__(
        self,
        path: PathOrDatabase,
        root: str | PathLike[str],
        agent: str = "agent",
        clock: Clock = wall_clock,
    ) -> None:
        check_id("agent", agent)
        self._root = as_folder("root", root).resolve()
        self._agent, self._clock = agent, clock
        super().__init__(path, _TABLES)
        self._query = self._database.query

    def read(self, path: str) -> FileRead:
        name = self._canonical_name("path", path)
        with self._database.transaction():
            data = self._read_bytes("path", name)
            try:
                text = data.decode()
            except UnicodeDecodeError:
                raise InvalidInput("path", f"{name} is not UTF-8 text") from None
            digest = _digest(data)
            is_repeat = self._last_read(name) == (digest, True)
            self._record_read(name, digest, in_context=True)
            return FileRead(text, is_repeat, self._add_receipt("read", {name: digest}))

    def write(self, path: str, text: str) -> Receipt:
        """Raise `NoEvidence` unless this agent has read the file's current content."""
        name = self._canonical_name("path", path)
        check_text("text", text, may_be_blank=True)
        # The transaction also locks out other agents. If its commit fails, the change is undone.
        with ExitStack() as undo, self._database.transaction():
            if (last_read := self._last_read(name)) is None:
                raise NoEvidence(f"{name} has not been read. Read it before writing.")
            if last_read[0] != self._current_digest(name):
                raise NoEvidence(f"{name} has changed since it was read. Read it again.")
            undo.enter_context(undone_on_error(self._root / name))
            write_atomically(self._root / name, text)
            return self._record_change("write", name, text)

    def create(self, path: str, text: str) -> Receipt:
        """Raise `NoEvidence` if the file exists."""
        name = self._canonical_name("path", path)
        check_text("text", text, may_be_blank=True)
        with ExitStack() as undo:
            with self._database.transaction():
                try:
                    write_atomically(self._root / name, text, replace=False)
                except FileExistsError:
                    problem = f"{name} already exists. Read it, then call write()."
                    raise NoEvidence(problem) from None
                undo.callback((self._root / name).unlink)
                receipt = self._record_change("create", name, text)
            undo.pop_all()
        return receipt

    def verify(self, paths: Iterable[str], check: Callable[[], bool]) -> Receipt:
        """Run `check`, which covers these files. It counts as failed if one changes meanwhile."""
        names = [
            self._canonical_name(f"paths[{index}]", path)
            for index, path in enumerate(as_tuple("paths", paths))
        ]
        before = {name: _digest(self._read_bytes("paths", name)) for name in names}
        is_ok = False
        try:
            is_ok = check() is True
        finally:
            with self._database.transaction():
                is_ok &= all(self._current_digest(name) == before[name] for name in names)
                for name, digest in before.items():
                    self._query("DELETE FROM verified WHERE path = ?", name)
                    if is_ok:
                        self._query("INSERT INTO verified VALUES (?, ?)", name, digest)
                receipt = self._add_receipt("verify", before, is_ok)
        return receipt

    def is_verified(self, path: str) -> bool:
        """Whether the file's last check passed, and the file has not changed since."""
        name = self._canonical_name("path", path)
        rows = self._query("SELECT digest FROM verified WHERE path = ?", name)
        return rows == [(self._current_digest(name),)]

    def receipts(self) -> list[Receipt]:
        """Return the receipts of all agents, oldest first. A model's claims never add one."""
        rows = self._query(
            "SELECT id, agent, operation, ok, at, files FROM receipts ORDER BY number"
        )
        return [
            Receipt(receipt_id, agent, operation, bool(ok), at, json.loads(files))
            for receipt_id, agent, operation, ok, at, files in rows
        ]

    def evict(self) -> None:
        """Note that the files this agent read have left its context, as after a reset."""
        self._query("UPDATE reads SET in_context = 0 WHERE agent = ?", self._agent)

    def _canonical_name(self, field: str, path: str) -> str:
        """Return the same name for every spelling of a path, and for every symbolic link to it."""
        check_text(field, path)
        try:
            target = (self._root / path).resolve()
        except (OSError, RuntimeError, ValueError) as error:
            raise InvalidInput(field, str(error)) from None
        if not target.is_relative_to(self._root) or target == self._root:
            raise InvalidInput(field, f"{path} is not inside {self._root}")
        return target.relative_to(self._root).as_posix()

    def _read_bytes(self, field: str, name: str) -> bytes:
        path = self._root / name
        try:
            if not path.is_file():
                raise InvalidInput(field, f"there is no file {name}")
            if path.stat().st_size > MAX_BYTES:
                raise InvalidInput(field, f"{name} is larger than {MAX_BYTES // 2**20} MiB")
            return path.read_bytes()
        except OSError as error:
            raise InvalidInput(field, f"{name} cannot be read: {error.strerror}") from None

    def _current_digest(self, name: str) -> str | None:
        try:
            return _digest(self._read_bytes("path", name))
        except InvalidInput:
            return None

    def _last_read(self, name: str) -> tuple[str, bool] | None:
        sql = "SELECT digest, in_context FROM reads WHERE agent = ? AND path = ?"
        return next(iter(self._query(sql, self._agent, name)), None)

    def _record_read(self, name: str, digest: str, in_context: bool) -> None:
        sql = "INSERT OR REPLACE INTO reads VALUES (?, ?, ?, ?)"
        self._query(sql, self._agent, name, digest, in_context)

    def _record_change(self, operation: str, name: str, text: str) -> Receipt:
        digest = _digest(text.encode())
        self._record_read(name, digest, in_context=False)
        self._query("DELETE FROM verified WHERE path = ?", name)
        return self._add_receipt(operation, {name: digest})

    def _add_receipt(self, operation: str, files: dict[str, str], ok: bool = True) -> Receipt:
        row = (uuid.uuid4().hex, self._agent, operation, ok, self._clock())
        self._query("INSERT INTO receipts VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row, json.dumps(files))
        return Receipt(*row, files)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
