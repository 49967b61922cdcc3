"""Serves Python adapter classes over the protocol."""

import inspect
import json
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ctxspec.host import protocol
from ctxspec.host.adapter import Adapter, Refused
from ctxspec.host.introspection import (
    check_instance,
    describe,
    module_files,
    source_files,
)
from ctxspec.host.loading import where_raised
from ctxspec.host.offline import network_denied
from ctxspec.support.errors import UsageError
from ctxspec.support.values import Json, Record, abridge

if TYPE_CHECKING:
    from asyncio import Runner

_CONTAINERS = frozenset([list, dict])


class _Misdeclared(Exception):
    """Tells the kit's complaint about an instance apart from the adapter's own errors."""


class Host:
    def __init__(self, load: Callable[[], Sequence[type[Adapter]]]) -> None:
        self._load = load
        self._own_modules = frozenset(sys.modules)
        self._adapters: dict[str, type[Adapter]] = {}
        self._instance: Adapter | None = None
        self._loop: Runner | None = None
        self._is_offline = False

    def handle(self, line: bytes) -> list[bytes]:
        """Answer one request. The lines are any notifications, and then the response."""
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
        except BaseException as error:  # asyncio's CancelledError is not an `Exception`.
            outcome = {"error": self._error(method, error)}
        try:
            response = protocol.encode({"id": request["id"], **outcome})
        except (TypeError, ValueError, RecursionError) as error:
            message = f"returned a value that is not JSON: {error}"
            crash = {"code": protocol.CRASHED, "message": message}
            response = protocol.encode({"id": request["id"], "error": crash})
        lines = [response]
        if attempts:
            lines.insert(0, protocol.encode({"method": protocol.DENIED}))
        if _were_mutated(params, line):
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
            try:
                check_instance(self._instance)
            except UsageError as error:
                raise _Misdeclared(error) from None
            return None
        if method == protocol.MODULES:
            return {"path": [*map(str, sys.path)], "files": module_files(self._own_modules)}
        answer = getattr(self._instance, method.removeprefix(protocol.PREFIX))(**params)
        if inspect.isawaitable(answer):
            answer = self._await(answer)
        if method == protocol.CLOSE:
            self._instance = None
            return None
        return answer

    def _hello(self) -> Record:
        adapters = self._load()
        entries = [entry for adapter in adapters for entry in describe(adapter)]
        self._adapters = {adapter.__name__: adapter for adapter in adapters}
        if len(self._adapters) < len(adapters):
            raise UsageError("two of the adapter classes have the same name")
        return {
            "protocol": protocol.VERSION,
            "name": _join_distinct(adapters, "name") or ", ".join(self._adapters),
            "version": _join_distinct(adapters, "version"),
            "reports_mutation": True,
            "denies_network": True,
            "python_sources": source_files(adapters),
            "profiles": entries,
        }

    def _await(self, awaitable: Awaitable[Json]) -> Json:
        import asyncio

        async def answer() -> Json:
            return await awaitable

        # All calls share one loop, because an adapter's connections and locks belong to a loop.
        self._loop = self._loop or asyncio.Runner()
        return self._loop.run(answer())

    def _error(self, method: str, error: BaseException) -> Record:
        if isinstance(error, _Misdeclared):
            return {"code": protocol.MISDECLARED, "message": str(error)}
        if method == protocol.HELLO and isinstance(error, UsageError):
            return {"code": protocol.CRASHED, "message": str(error)}
        raised = abridge(f"raised {type(error).__name__}: {error}".removesuffix(": "), 1000)
        if not method.startswith(protocol.PREFIX) and self._is_refusal(error):
            return {"code": protocol.REFUSED, "message": raised}
        return {"code": protocol.CRASHED, "message": raised + where_raised(error)}

    def _is_refusal(self, error: BaseException) -> bool:
        # These two are ValueErrors, but nobody raises them to refuse a call.
        if self._instance is None or isinstance(error, json.JSONDecodeError | UnicodeError):
            return False
        return isinstance(error, (Refused, *self._instance.refusals))


def _were_mutated(params: Record, line: bytes) -> bool:
    """Whether the adapter changed its arguments, which were decoded from `line`."""
    has_mutable = not _CONTAINERS.isdisjoint(map(type, params.values()))
    return has_mutable and params != protocol.decode(line)["params"]


def _join_distinct(adapters: Sequence[type[Adapter]], attribute: str) -> str:
    values = [getattr(adapter, attribute) for adapter in adapters]
    return ", ".join(dict.fromkeys(value for value in values if value and isinstance(value, str)))
