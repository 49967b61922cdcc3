"""The kit's end of the protocol."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path

from ctxspec.catalog.declared import KIT_HOST
from ctxspec.catalog.handshake import check_live_handshake
from ctxspec.host import protocol
from ctxspec.model.trace import Event
from ctxspec.support.errors import UsageError
from ctxspec.support.validation import schema
from ctxspec.support.values import Json, Record, show
from ctxspec.transport.connection import AdapterLost, LiveConnection
from ctxspec.transport.scratch import Scratch

_STDOUT_ADVICE = "Write only the protocol's messages to stdout, each on one line, and log to stderr"


class RpcConnection(LiveConnection):
    is_kit_host = True
    """False for a program that implements the protocol itself."""

    def __init__(self) -> None:
        self._last_id = 0
        self._scratch = Scratch()

    def __exit__(self, *exception: object) -> None:
        try:
            self._close()
        finally:
            self._scratch.remove()

    def begin(self, case_id: str) -> None:
        self.take_output()

    def next_directory(self, on_disk: bool) -> Path:
        return self._scratch.next_directory(on_disk)

    def move(self, directory: Path) -> Path:
        return self._scratch.move(directory)

    def hello(self) -> Record:
        try:
            reply = self.request(protocol.HELLO, {"protocol": protocol.VERSION})
        except AdapterLost as lost:
            output = "".join(f"\n| {line}" for line in self.take_output().splitlines()[-20:])
            raise UsageError(f"while loading, the adapter {lost}{output}") from None
        if (error := reply.crashed or reply.refused) is not None:
            raise UsageError(error)
        hello: Record = reply.result
        if isinstance(hello, dict) and hello.get("protocol", protocol.VERSION) != protocol.VERSION:
            raise UsageError(
                f"the adapter speaks protocol version {show(hello['protocol'])}, and this kit "
                f'speaks {protocol.VERSION}. Answer {protocol.HELLO} with "protocol": '
                f"{protocol.VERSION}, or upgrade ctxspec"
            )
        if mismatch := schema("wire", "hello.answer").mismatch(hello):
            raise UsageError(f"the adapter's handshake is wrong: {mismatch}")
        check_live_handshake(hello)
        return hello | {KIT_HOST: self.is_kit_host}

    def request(self, method: str, params: Record) -> Event:
        self._last_id += 1
        request_id = self._last_id
        line = protocol.encode({"id": request_id, "method": method, "params": params})
        event = Event(method, params)
        try:
            response = _read_response(self._exchange(method, line), request_id, event)
        except BaseException:
            self._abandon()
            raise
        if "error" not in response:
            event.result = response["result"]
        elif response["error"]["code"] == protocol.MISDECLARED and self.is_kit_host:
            raise UsageError(response["error"]["message"])
        elif response["error"]["code"] == protocol.REFUSED:
            event.refused = response["error"]["message"]
        else:
            event.crashed = response["error"]["message"]
        return event

    @abstractmethod
    def _exchange(self, method: str, line: bytes) -> Iterator[bytes]:
        """Send a request, and yield the lines that come back."""

    @abstractmethod
    def _abandon(self) -> None:
        """Give up on an adapter that is in the middle of a call."""

    @abstractmethod
    def _close(self) -> None: ...


def _read_response(lines: Iterator[bytes], request_id: int, event: Event) -> Record:
    for line in lines:
        if not line or line.isspace():
            continue
        try:
            message: Record = protocol.decode_answer(line)
        except protocol.PastLimit as error:
            raise AdapterLost(f"sent {error}") from None
        except ValueError:
            raise AdapterLost(
                f"wrote {line[:80]!r} to stdout, which is not JSON. {_STDOUT_ADVICE}"
            ) from None
        if isinstance(message, dict) and message.get("method") == protocol.MUTATED:
            event.mutated = True
        elif isinstance(message, dict) and message.get("method") == protocol.DENIED:
            event.seen = {"network_denied": True}
        elif schema("wire", "response").accepts(message) and message["id"] == request_id:
            return message
        else:
            raise AdapterLost(
                f"wrote {show(message)} to stdout, which is not a valid response to request "
                f"{request_id}. {_advice(message, request_id)}"
            )
    raise AdapterLost("sent no response")


def _advice(message: Json, request_id: int) -> str:
    if not isinstance(message, dict) or not message.keys() & {"jsonrpc", "id"}:
        return _STDOUT_ADVICE
    if message.get("id") != request_id:
        return "Answer each request once, with its id"
    if ("result" in message) == ("error" in message):
        return 'Give either "error" or "result". Use "result": null for a call that returns nothing'
    return f"Fix this: {schema('wire', 'response').mismatch(message)}"
