"""Serves Python adapter classes over the protocol."""

import inspect
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ctxspec.adapter import Adapter, Refused
from ctxspec.errors import UsageError
from ctxspec.introspection import describe, source_files
from ctxspec.loading import where_raised
from ctxspec.transport import protocol
from ctxspec.transport.offline import network_denied
from ctxspec.values import Json, Record, abridge

if TYPE_CHECKING:
    from asyncio import Runner

_CONTAINERS = frozenset([list, dict])


class Host:
    def __init__(self, load: Callable[[], Sequence[type[Adapter]]]) -> None:
        self._load = load
        self._adapters: dict[str, type[Adapter]] = {}
        self._instance: Adapter | None = None
        self._loop: Runner | None = None
        self._is_offline = False

    def handle(self, line: bytes) -> list[bytes]:
        """Answer one request with a response, which notifications may precede."""
        request = protocol.decode(line)
        method, params = request["method"], request["params"]
        if method == protocol.OPEN:
            self._is_offline = params.get("offline", False)
        attempts: list[str] = []
        try:
            with network_denied(attempts) if self._is_offline else nullcontext():
                outcome = {"result": self._dispatch(method, params)}
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # asyncio's CancelledError is no `Exception`
            outcome = {"error": self._error(method, error)}
        try:
            response = protocol.encode({"id": request["id"], **outcome})
        except (TypeError, ValueError, RecursionError) as error:
            problem = {"code": protocol.CRASHED, "message": f"answered what is not JSON: {error}"}
            response = protocol.encode({"id": request["id"], "error": problem})
        lines = [response]
        if attempts:
            lines.insert(0, protocol.encode({"method": protocol.DENIED}))
        if _changed(params, line):
            lines.insert(0, protocol.encode({"method": protocol.MUTATED}))
        return lines

    def stop(self) -> None:
        if self._loop:
            self._loop.close()
            self._loop = None

    def _dispatch(self, method: str, params: Record) -> Json:
        if method == protocol.HELLO:
            return self._hello()
        if method == protocol.OPEN:
            self._instance = self._adapters[params["adapter"]](Path(params["directory"]))
            return None
        answer = getattr(self._instance, method.removeprefix(protocol.PREFIX))(**params)
        if inspect.isawaitable(answer):
            answer = self._await(answer)
        if method == protocol.CLOSE:
            self._instance = None
            return None
        return answer

    def _hello(self) -> Record:
        adapters = self._load()
        self._adapters = {adapter.__name__: adapter for adapter in adapters}
        if len(self._adapters) < len(adapters):
            raise UsageError("two of the adapter classes have the same name")
        return {
            "protocol": protocol.VERSION,
            "name": _joined(adapters, "name") or ", ".join(self._adapters),
            "version": _joined(adapters, "version"),
            "reports_mutation": True,
            "denies_network": True,
            "python_sources": source_files(adapters),
            "profiles": [entry for adapter in adapters for entry in describe(adapter)],
        }

    def _await(self, awaitable: Awaitable[Json]) -> Json:
        import asyncio

        async def answer() -> Json:
            return await awaitable

        # One loop for all calls, since an adapter's connections and locks belong to a loop.
        self._loop = self._loop or asyncio.Runner()
        return self._loop.run(answer())

    def _error(self, method: str, error: BaseException) -> Record:
        if method == protocol.HELLO and isinstance(error, UsageError):
            return {"code": protocol.CRASHED, "message": str(error)}
        raised = abridge(f"raised {type(error).__name__}: {error}".removesuffix(": "), 1000)
        if not method.startswith(protocol.PREFIX) and self._is_refusal(error):
            return {"code": protocol.REFUSED, "message": raised}
        return {"code": protocol.CRASHED, "message": raised + where_raised(error)}

    def _is_refusal(self, error: BaseException) -> bool:
        # These two are ValueErrors, but nobody raises them to decline.
        if self._instance is None or isinstance(error, json.JSONDecodeError | UnicodeError):
            return False
        return isinstance(error, (Refused, *self._instance.refusals))


def _changed(params: Record, line: bytes) -> bool:
    can_change = not _CONTAINERS.isdisjoint(map(type, params.values()))
    return can_change and params != protocol.decode(line)["params"]


def _joined(adapters: Sequence[type[Adapter]], attribute: str) -> str:
    values = [getattr(adapter, attribute) for adapter in adapters]
    return ", ".join(dict.fromkeys(it for it in values if it and isinstance(it, str)))
