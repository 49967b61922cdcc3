"""How a profile's driver talks to an adapter. Only the recorder writes the trace."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NoReturn

from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.host import protocol
from ctxspec.model.trace import Event, Trace
from ctxspec.support.validation import Schema, with_optional
from ctxspec.support.values import Json, Record, show
from ctxspec.transport.connection import AdapterLost, Connection

RESTARTS = "restarts"  # In any profile, an adapter that keeps its state in memory may lack these.


class CaseOver(Exception):
    """Ends a case early, because no further call would mean anything."""


class Recorder:
    def __init__(
        self, connection: Connection, declared: DeclaredProfile, salt: str, trace: Trace
    ) -> None:
        self.declared = declared
        self.settings = declared.settings
        self.directory = connection.next_directory(declared.spec.on_disk)
        self.lacks = declared.lacks
        self.salt = salt
        self.change_files, self.observe = connection.change_files, connection.observe
        self._trace = trace
        self._connection = connection
        self._is_open = False
        self._optional_fields: frozenset[str] = frozenset()

    @property
    def events(self) -> Sequence[Event]:
        """The trace so far, for reading."""
        return self._trace.events

    def call(self, op: str, /, **args: Json) -> Event:
        """Make a call. The result is a valid answer, or a refusal for a rule to judge."""
        answer = with_optional(self.declared.spec.calls[op].answer, self._optional_fields)
        return self.call_with_schema(op, args, answer)

    def allow_missing(self, fields: Iterable[str]) -> None:
        """Answers may leave out these fields, which are about something that is not claimed."""
        self._optional_fields = frozenset(fields)

    def call_with_schema(self, op: str, args: Record, answer: Schema) -> Event:
        """Make a call whose answer's schema depends on a setting."""
        self._trace.events.append(event := self._valid_answer(op, args, answer))
        return event

    def ask(self, op: str, /, **args: Json) -> Json:
        """Make a call that only informs the driver. The trace gets it only if it fails."""
        return self._valid_answer(op, args, self.declared.spec.calls[op].answer).result

    def note(self, op: str, args: Record, seen: Record | None = None, result: Json = None) -> Event:
        """Record something that the kit did or saw itself."""
        self._trace.events.append(event := Event(op, args, result, seen=seen or {}))
        return event

    def annotate(self, event: Event, facts: Mapping[str, Json]) -> None:
        """Add what the kit measured or saw to a recorded call. The checks find it in `seen`."""
        event.seen = {**event.seen, **facts}

    def blame_adapter(self, op: str, args: Record, problem: str) -> NoReturn:
        """End the case as a crash would, because the adapter broke what the step needs."""
        self._fail(Event(op, args, crashed=problem))

    def open(self) -> None:
        spec = self.declared.spec
        params = {
            "profile": spec.name,
            "adapter": self.declared.adapter,
            "directory": str(self.directory),
            **({"offline": True} if spec.offline else {}),
        }
        self._open_or_close(protocol.OPEN, params)
        self._is_open = True

    def restart(self, process: bool = False, moved: bool = False) -> None:
        """A driver may call `close` first, to change the directory while no instance is open."""
        assert RESTARTS not in self.lacks, "the driver restarts an adapter that does not claim that"
        self.close()
        if moved:
            self.directory = self._connection.move(self.directory)
        done = {"process": process and self._connection.renew(), "moved": moved}
        self.note("restart", {key: True for key in done if done[key]})
        self.open()

    def start_over(self) -> None:
        """Go on with a new instance in an empty directory."""
        self.close()
        self.directory = self._connection.next_directory(self.declared.spec.on_disk)
        self.note("start_over", {})
        self.open()

    def close(self) -> None:
        was_open, self._is_open = self._is_open, False
        if was_open and not self._trace.fatal:
            self._open_or_close(protocol.CLOSE, {})

    def _valid_answer(self, op: str, args: Record, answer: Schema) -> Event:
        assert op not in self.lacks, f"the driver calls {op}, which the adapter does not claim"
        event = self._request(op, args)
        if event.crashed is not None:
            self._fail(event)
        if event.refused is not None:
            if not self.declared.spec.calls[op].refusable:
                self._trace.wrongly_refused = len(self._trace.events)
                self._fail(event)
        elif mismatch := answer.mismatch(event.result):
            event.crashed = (
                f"answered {show(event.result)}, which is outside its schema: {mismatch}"
            )
            self._fail(event)
        return event

    def _open_or_close(self, method: str, params: Record) -> None:
        reply = self._request(method, params)
        if reply.crashed is not None or reply.refused is not None:
            op = method.removeprefix(protocol.PREFIX)
            self._fail(Event(op, {}, crashed=reply.crashed or reply.refused, seen=reply.seen))

    def _fail(self, event: Event) -> NoReturn:
        self._trace.events.append(event)
        self._trace.is_cut_short |= event.op != "close"
        self._connection.abandon_case()
        raise CaseOver

    def _request(self, method: str, params: Record) -> Event:
        try:
            return self._connection.request(method, params)
        except AdapterLost as loss:
            self._trace.fatal = True
            return Event(method, params, crashed=str(loss))
