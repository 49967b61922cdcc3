"""A meter of context usage that never shows a reading from before a reset."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from ctxspec_reference.checking import check_count
from ctxspec_reference.errors import Busy, ResetFailed, StorageError
from ctxspec_reference.usage_store import Reading, UsageStore


class MeterState(StrEnum):
    IDLE = "idle"
    BUSY = "busy"
    RESETTING = "resetting"


@dataclass(frozen=True)
class MeterView:
    """All that a client shows. Each update is whole, so no client can keep a stale part."""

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
        # The latest conversation known here. The store lags behind it after a failed clear.
        self._conversation, self._reading = store.load()

    @property
    def conversation(self) -> int:
        """How many resets there have been. Note it when a request starts, for its report."""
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
        """Take a reading, and say whether it counts: not with size 0, nor from before a reset.

        A later conversation than the meter knows is adopted, since a failing store can lose resets.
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
        """Reset the provider's conversation through that function, then void the reading.

        Raises `Busy` unless idle, and `ResetFailed` if the function raises. Once the provider has
        reset there is no way back, so a failure of the store is logged and the clear is retried.
        """
        self._leave_idle(MeterState.RESETTING)
        try:
            try:
                reset_provider()
            except Exception as error:
                raise ResetFailed(f"the provider did not reset: {error}") from error
            self._void_reading()
        finally:
            self._enter(MeterState.IDLE)

    def publish(self) -> None:
        """Send every subscriber the present view, as after a change by another process."""
        with self._lock:
            self._synchronise()
            for key, subscriber in list(self._subscribers.items()):
                # Checked and read anew for each, since a subscriber may call the meter.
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

    def _void_reading(self) -> None:
        with self._lock:
            self._conversation, self._reading = self.conversation + 1, None
            try:
                self._store.clear(self._conversation)
            except StorageError as error:
                self._logger.error("the stored usage reading could not be cleared: %s", error)

    def _synchronise(self) -> None:
        """While the store fails, what is known here stands."""
        with suppress(StorageError):
            conversation, reading = self._store.load()
            if conversation >= self._conversation:
                self._conversation, self._reading = conversation, reading
            else:
                self._store.clear(self._conversation)
