"""The `freshness` profile, tested on `UsageMeter`."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import Named
from ctxspec.support.values import Record


class _FailingStore(library.UsageStore):
    is_failing = False

    def clear(self, conversation: int) -> None:
        if self.is_failing:
            raise library.StorageError("the disk is full")
        super().clear(conversation)


class ReferenceFreshness(Named, ctxspec.Freshness):
    refusals = (library.Busy,)

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._store = _FailingStore(directory / "context.db")
        self._log = BufferingHandler(capacity=10**6)
        logger = logging.Logger("meter", logging.ERROR)
        logger.addHandler(self._log)
        self._meter = library.UsageMeter(self._store, logger)
        self._screens: dict[str, library.MeterView] = {}
        self._unsubscribe: dict[str, Callable[[], None]] = {}
        self._state = self._meter.view().state
        self._transitions: list[Record] = []
        self._meter.subscribe(self._note_transition)

    def _note_transition(self, view: library.MeterView) -> None:
        if view.state is not self._state:
            self._state = view.state
            self._transitions.append({"state": view.state, "stored": self.stored()})

    def connect(self, client: str) -> None:
        if client in self._unsubscribe:
            self._unsubscribe[client]()
        show = partial(self._screens.__setitem__, client)
        self._unsubscribe[client] = self._meter.subscribe(show)

    def report(self, used: int, size: int, conversation: int) -> None:
        self._meter.report(used, size, conversation)

    def start_turn(self) -> None:
        self._meter.start_turn()

    def end_turn(self) -> None:
        self._meter.end_turn()

    def touch(self) -> None:
        self._meter.publish()

    def reset(self, client: str, fault: str | None) -> Record:
        def reset_provider() -> None:
            if fault == "provider":
                raise ConnectionError("the provider is down")

        self._store.is_failing = fault == "store"
        try:
            self._meter.reset(reset_provider)
        except library.ResetFailed:
            return {"ok": False}
        finally:
            self._store.is_failing = False
        return {"ok": True}

    def view(self, client: str) -> Record:
        view = self._screens[client]
        return {"reading": view.reading and asdict(view.reading), "can_reset": view.can_reset}

    def stored(self) -> Record | None:
        _, reading = self._store.load()
        return asdict(reading) if reading else None

    def transitions(self) -> list[Record]:
        taken, self._transitions = self._transitions, []
        return taken

    def errors(self) -> list[str]:
        taken, self._log.buffer = self._log.buffer, []
        return [record.getMessage() for record in taken]

    def close(self) -> None:
        self._store.close()
