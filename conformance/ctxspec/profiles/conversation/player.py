"""Runs the scripts of one `conversation` turn, and records what the implementation does."""

import math
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ctxspec.profiles.shared.word_count import count_words

if TYPE_CHECKING:
    from asyncio import Future

Message = dict[str, Any]

_MAX_SUMMARIES = 200
# The wait for a concurrent append is short, because the append may itself wait for the summary.
_APPEND_WAIT_SECONDS = 0.2


def _copy(value: Any) -> Any:
    """Deep-copy a JSON value. This is several times faster than `copy.deepcopy`."""
    if isinstance(value, dict):
        return {key: item if type(item) is str else _copy(item) for key, item in value.items()}
    return [*map(_copy, value)] if isinstance(value, list | tuple) else value


class _TooManySummaries(BaseException):
    """This is not an `Exception`, so that it also ends a retry loop that catches all of those."""


class Player:
    """The scripted model, tool, summariser and disk of one turn.

    Create a new player for each turn, from all the arguments of `turn` except `user`.
    """

    class ProviderError(Exception):
        """The provider's answer with the status 400. It has a `message`, and may have a `code`."""

        def __init__(self, message: str, code: str | None) -> None:
            super().__init__(message, code)
            self.message, self.code = message, code

        def __str__(self) -> str:
            return self.message

    class Aborted(Exception):
        """The user has stopped the tool, so the call has no result."""

    def __init__(
        self,
        replies: list[Message],
        results: dict[str, str],
        summaries: list[dict[str, Any]],
        during: str | None = None,
        fail_write: str | None = None,
        provider: dict[str, Any] | None = None,
        abort: str | None = None,
    ) -> None:
        self._provider, self._abort = provider or {}, abort
        self._replies, self._results, self._summaries = replies, results, summaries
        self._during, self._fail_write = during, fail_write
        self._events: list[dict[str, Any]] = []
        self._append: Callable[[str], Any] | None = None
        self._thread: threading.Thread | None = None
        self._task: Future[None] | None = None

    @property
    def handle(self) -> str | None:
        """The id under which the server keeps this turn's context, like `previous_response_id`."""
        return self._provider.get("handle")

    def reply(
        self, request: list[Message], tools: Iterable[str] = (), handle: str | None = None
    ) -> Message:
        """Act as the model: record the request, and return the next scripted reply.

        Both are in OpenAI's chat format. The request must include the instructions.
        `tools` names the tools on offer. `handle` is an earlier `Player.handle`, if your code
        sends one. Pass the whole request even then.
        """
        if (number := self._count("request")) == len(self._replies):
            raise RuntimeError("the model was asked again after its last reply")
        event = {"kind": "request", "messages": _copy(request)}
        event |= {key: sent for key, sent in (("tools", [*tools]), ("handle", handle)) if sent}
        overflow = self._provider.get("overflow")
        if overflow and overflow["reply"] == number and self._count("rejected") < overflow["times"]:
            self._events.append(event | {"kind": "rejected"})
            raise self.ProviderError(overflow["message"], overflow["code"])
        self._events.append(event)
        return dict(_copy(self._replies[number]))

    def usage(self, measure: Callable[[list[Message]], float] = count_words) -> dict[str, Any]:
        """Return the usage of the latest reply, in OpenAI's chat format.

        Pass the adapter's `measure`. `prompt_tokens` includes the cached tokens.
        """
        requests = [event["messages"] for event in self._events if event["kind"] == "request"]
        if not requests:
            raise RuntimeError("there is no usage before the model's first reply")
        prompt = math.ceil(measure(requests[-1]))
        completion = math.ceil(measure([self._replies[len(requests) - 1]]))
        cached = prompt * self._provider.get("cached_percent", 0) // 100
        return {
            "prompt_tokens": prompt,
            "completion_tokens": completion,
            "total_tokens": prompt + completion,
            "prompt_tokens_details": {"cached_tokens": cached},
        }

    def result(self, key: str) -> str:
        """Act as the only tool, `lookup(key)`, and return its scripted result."""
        if key == self._abort:
            raise self.Aborted("scripted: the user stopped the tool")
        return self._results[key]

    def summarise(self, given: str | list[Message]) -> str:
        """Act as the summariser. Pass everything that your code would send to a real one.

        The script may make this raise an error or return a blank text.
        """
        event = self._begin_summary(given)
        if (append := self._append) and (text := self._take_during()):
            self._thread = threading.Thread(
                target=self._append_in_thread, args=(append, text), daemon=True
            )
            self._thread.start()
            self._thread.join(_APPEND_WAIT_SECONDS)
        return self._end_summary(event)

    async def summarise_async(self, given: str | list[Message]) -> str:
        """Like `summarise`, for use with `run_async`."""
        import asyncio

        event = self._begin_summary(given)
        if (append := self._append) and (text := self._take_during()):
            self._task = asyncio.ensure_future(self._append_in_task(append, text))
            await asyncio.wait([self._task], timeout=_APPEND_WAIT_SECONDS)
        return self._end_summary(event)

    def check_write(self, data: str | bytes) -> None:
        """Raise `OSError` if the script makes this write fail. Call this before each write."""
        marker = self._fail_write
        if marker and (marker.encode() in data if isinstance(data, bytes) else marker in data):
            raise OSError("scripted: the disk is full")

    def run(
        self, turn: Callable[[], object], append: Callable[[str], object] | None = None
    ) -> dict[str, Any]:
        """Call `turn`, and return the answer for the kit.

        `append` adds a user message from outside the turn, or raises an error to refuse it. The
        player calls `append` in a separate thread while the summariser runs.
        """
        self._append, error = append, None
        try:
            turn()
        except (Exception, _TooManySummaries) as raised:
            error = repr(raised)
        if self._thread:
            self._thread.join()
        return {"error": error, "events": self._events}

    async def run_async(
        self,
        turn: Callable[[], Awaitable[object]],
        append: Callable[[str], Awaitable[object]] | None = None,
    ) -> dict[str, Any]:
        """Like `run`, for coroutine functions. `append` runs in a separate task."""
        self._append, error = append, None
        try:
            await turn()
        except (Exception, _TooManySummaries) as raised:
            error = repr(raised)
        if self._task:
            await self._task
        return {"error": error, "events": self._events}

    def _count(self, kind: str) -> int:
        return sum(event["kind"] == kind for event in self._events)

    def _take_during(self) -> str | None:
        text, self._during = self._during, None
        return text

    def _begin_summary(self, given: str | list[Message]) -> dict[str, Any]:
        if (number := self._count("summary")) == _MAX_SUMMARIES:
            raise _TooManySummaries(f"the summariser was called {number} times")
        messages = [{"role": "user", "content": given}] if isinstance(given, str) else given
        script = self._summaries[min(number, len(self._summaries) - 1)]
        event = {"kind": "summary", "messages": _copy(messages)}
        if "error" in script:
            event["error"] = script["error"]
        else:
            echoed = (fact for fact in script.get("echo", ()) if fact in str(messages))
            event["text"] = " ".join([script["text"], *echoed])
        self._events.append(event)
        return event

    @staticmethod
    def _end_summary(event: dict[str, Any]) -> str:
        if "error" in event:
            raise RuntimeError(event["error"])
        return str(event["text"])

    def _append_in_thread(self, append: Callable[[str], object], text: str) -> None:
        with self._recording_append():
            append(text)

    async def _append_in_task(self, append: Callable[[str], Awaitable[object]], text: str) -> None:
        with self._recording_append():
            await append(text)

    @contextmanager
    def _recording_append(self) -> Iterator[None]:
        event = {"kind": "append"}
        try:
            yield
        except Exception as refusal:
            event["error"] = repr(refusal)
        self._events.append(event)
