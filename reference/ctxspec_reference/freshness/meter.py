"""A meter of context usage that never shows a reading from before a reset."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from ctxspec_reference.freshness.usage_store import Reading, UsageStore
from ctxspec_reference.support.arguments import check_count
from ctxspec_reference.support.errors import Busy, ResetFailed, StorageError


class MeterState(StrEnum):
    IDLE = "idle"
    BUSY = "busy"
    RESETTING = "resetting"


@dataclass(frozen=True)
class MeterView:
    """Everything that a client shows. Each update is complete, so no part can go stale."""

    state: MeterState
    reading: Reading | None

    @property
    def can_reset(self) -> bool:
        return self.state is MeterState.IDLE


class UsageMeter:
    def __init__(self, store: UsageStore, logger: logging.Logger | None = None) -> None:
        self._store = store
        self._logger = logger or logging.getLogger("ctxspec_reference")
        self._lock = threading.RLock()
        self._state = MeterState.IDLE
        self._subscribers: dict[object, Callable[[MeterView], object]] = {}
        # The latest conversation that this meter knows. After a failed clear, the store is behind.
        self._conversation, self._reading = store.load()

    @property
    def conversation(self) -> int:
        """The number of resets so far. Read it when a request starts, and pass it to `report`."""
        with self._lock:
            self._synchronise()
            return self._conversation

    def view(self) -> MeterView:
        with self._lock:
            self._synchronise()
            return MeterView(self._state, self._reading)

    def subscribe(self, subscriber: Callable[[MeterView], object]) -> Callable[[], None]:
        """Call `subscriber` now and on each change, until the returned function is called."""
        key = object()

        def unsubscribe() -> None:
            with self._lock:
                self._subscribers.pop(key, None)

        with self._lock:
            subscriber(self.view())
            self._subscribers[key] = subscriber
        return unsubscribe

    def report(self, used: int, size: int, conversation: int | None = None) -> bool:
        """Record a reading. Return False, and ignore it, if its size is 0 or it predates a reset.

        A later conversation than the meter knows is accepted, because a failing store can lose
        resets.
        """
        check_count("used", used)
        check_count("size", size)
        with self._lock:
            conversation = self.conversation if conversation is None else conversation
            check_count("conversation", conversation)
            if size == 0 or conversation < self._conversation:
                return False
            if not self._store.save(conversation, Reading(used, size)):
                return False
            self._conversation, self._reading = conversation, Reading(used, size)
            self.publish()
            return True

    def start_turn(self) -> None:
        self._leave_idle(MeterState.BUSY)

    def end_turn(self) -> None:
        with self._lock:
            if self._state is MeterState.BUSY:
                self._enter(MeterState.IDLE)

    def reset(self, reset_provider: Callable[[], object]) -> None:
        """Call `reset_provider` to reset the provider's conversation, then clear the reading.

        Raise `Busy` unless the meter is idle, and `ResetFailed` if the function raises. The
        provider's reset cannot be undone, so a failure of the store is only logged, and the clear
        is retried later.
        """
        self._leave_idle(MeterState.RESETTING)
        try:
            try:
                reset_provider()
            except Exception as error:
                raise ResetFailed(f"the provider did not reset: {error}") from error
            self._clear_reading()
        finally:
            self._enter(MeterState.IDLE)

    def publish(self) -> None:
        """Send the current view to every subscriber, for example after another process wrote."""
        with self._lock:
            self._synchronise()
            for key, subscriber in list(self._subscribers.items()):
                # An earlier subscriber may have called the meter, so read the state again.
                if key in self._subscribers:
                    try:
                        subscriber(MeterView(self._state, self._reading))
                    except Exception:
                        self._logger.exception("a subscriber of the usage meter failed")

    def _leave_idle(self, state: MeterState) -> None:
        with self._lock:
            if self._state is not MeterState.IDLE:
                raise Busy(f"the conversation is {self._state}, not idle")
            self._enter(state)

    def _enter(self, state: MeterState) -> None:
        with self._lock:
            self._state = state
            self.publish()

    def _clear_reading(self) -> None:
        with self._lock:
            self._conversation, self._reading = self.conversation + 1, None
            try:
                self._store.clear(self._conversation)
            except StorageError as error:
                self._logger.error("the stored usage reading could not be cleared: %s", error)

    def _synchronise(self) -> None:
        """Catch up with the store, or retry a failed clear. If the store fails, change nothing."""
        with suppress(StorageError):
            conversation, reading = self._store.load()
            if conversation >= self._conversation:
                self._conversation, self._reading = conversation, reading
            else:
                self._store.clear(self._conversation)
