"""A case's answers as lines: written from a live adapter, and read back in place of one.

{"case": ID}                          begins a case
{"call": METHOD, "result": ...}       or "refused" or "crashed", and sometimes "mutated", "seen"
{"saw": WHAT, "value": ...}           what the kit found in the directory
"""

import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast

from ctxspec.certificates import InvalidCertificate
from ctxspec.host import protocol
from ctxspec.model.trace import Event
from ctxspec.support.validation import schema
from ctxspec.support.values import Record, show
from ctxspec.transport.connection import Connection, Seen

_encode = json.JSONEncoder(separators=(",", ":")).encode


def case_begun_by(line: bytes) -> str | None:
    """The id of the case, if this line begins one."""
    with suppress(ValueError, RecursionError, LookupError):
        if line.startswith(b'{"case"'):
            return str(json.loads(line)["case"])
    return None


class Recording(Connection):
    def __init__(
        self,
        live: Connection,
        write: Callable[[bytes], None],
        before_renewal: Callable[[], None] = lambda: None,
    ) -> None:
        self._live = live
        self._before_renewal = before_renewal
        self._write = write
        self._is_closed = False
        self._held: dict[Connection, tuple[Connection, list[bytes]]] = {}
        self.overlap = live.overlap

    def sibling(self) -> Connection:
        """Holds the lines of its case back, so that the cases are written in their order."""
        live = self._live.sibling()
        lines: list[bytes] = []
        sibling = Recording(live, lines.append, self._before_renewal)
        self._held[sibling] = live, lines
        return sibling

    def rejoin(self, sibling: Connection) -> None:
        live, lines = self._held.pop(sibling)
        self._live.rejoin(live)
        if not self._is_closed:
            self._write(b"".join(lines))

    def close(self) -> None:
        """Later calls still reach the adapter, and are not recorded."""
        self._is_closed = True

    def _record(self, record: Record) -> None:
        if not self._is_closed:
            self._write(_encode(record).encode() + b"\n")

    def begin(self, case_id: str) -> None:
        self._live.begin(case_id)
        self._record({"case": case_id})

    def request(self, method: str, params: Record) -> Event:
        event = self._live.request(method, params)
        answer = {key: value for key, value in event.to_json().items() if key not in ("op", "args")}
        self._record({"call": method, **answer})
        return event

    def abandon_case(self) -> None:
        self._live.abandon_case()

    def change_files(self, change: Callable[[], object]) -> None:
        self._live.change_files(change)

    def observe(self, what: str, look: Callable[[], Seen]) -> Seen:
        seen = self._live.observe(what, look)
        self._record({"saw": what, "value": seen})
        return seen

    def renew(self) -> bool:
        self._before_renewal()
        return self._live.renew()

    def take_output(self) -> str:
        return self._live.take_output()

    def next_directory(self, on_disk: bool) -> Path:
        return self._live.next_directory(on_disk)

    def move(self, directory: Path) -> Path:
        return self._live.move(directory)


class Recorded(Connection):
    """Starts nothing, and touches no directory."""

    def __init__(self, lines: Iterator[bytes], may_skip: Collection[str] = ()) -> None:
        """`may_skip` has the ids of recorded cases that today's kit may leave out."""
        self.case_id = ""
        self._lines = lines
        self._unread: bytes | None = None
        self._may_skip = may_skip
        self._is_abandoned = False
        self._schema = schema("certificate", "answer")

    def _next(self, kind: str, name: str) -> Record:
        wanted = f"{self.case_id} needs the {kind} {name}"
        line, self._unread = self._unread or next(self._lines, None), None
        if line is None:
            raise InvalidCertificate(f"missing answers: {wanted}, and the answers end")
        try:
            is_answer = kind == "call"  # only those were read as the protocol reads numbers
            record: Record = protocol.decode_answer(line) if is_answer else protocol.decode(line)
        except (ValueError, RecursionError):
            raise InvalidCertificate(
                f"edited answers: {wanted}, and the next line is not JSON"
            ) from None
        if not self._schema.accepts(record):
            raise InvalidCertificate(
                f"edited answers: {wanted}, and the next line is {show(record, 80)}"
            )
        if record.get(kind) != name:
            raise InvalidCertificate(
                f"missing answers: {wanted}, and the next line is {show(record, 80)}"
            )
        return record

    def begin(self, case_id: str) -> None:
        self._skip_unused(case_id)
        self.case_id = case_id
        self._next("case", case_id)

    def abandon_case(self) -> None:
        self._is_abandoned = True

    def _skip_unused(self, wanted: str | None) -> None:
        """Skips the rest of an abandoned case, and the cases that may be left out."""
        is_unused, self._is_abandoned = self._is_abandoned, False
        for line in self._lines:
            if (begins := case_begun_by(line)) is not None:
                is_unused = begins != wanted and begins in self._may_skip
            if not is_unused:
                self._unread = line
                return

    def end(self) -> None:
        self._skip_unused(None)
        if self._unread:
            raise InvalidCertificate(
                f"edited answers: there are extra answers after the last case, {self.case_id}"
            )

    def request(self, method: str, params: Record) -> Event:
        if self._is_abandoned:
            return Event(method, params)
        record = self._next("call", method)
        del record["call"]
        return Event(method, params, **record)

    def change_files(self, change: Callable[[], object]) -> None:
        pass

    def observe(self, what: str, look: Callable[[], Seen]) -> Seen:
        return cast(Seen, self._next("saw", what)["value"])

    def renew(self) -> bool:
        return True

    def take_output(self) -> str:
        return ""

    def next_directory(self, on_disk: bool) -> Path:
        return Path(os.devnull, "recorded")  # no file can be created there

    def move(self, directory: Path) -> Path:
        return directory
