"""Folds a `cache` trace into requests, beliefs and the answers of `govern`."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

from ctxspec.model.trace import Event, Trace
from ctxspec.support.values import Record

KEY_FORMAT = re.compile("[0-9a-fA-F]{32}")


@dataclass(frozen=True, slots=True)
class CacheRequest:
    step: int
    given: Record
    head: str
    """The model, instructions and tools that were given, with tools and fields in their order."""
    sent: Record
    position: tuple[int, int]
    """The numbers of messages and of restarts so far."""
    messages: list[str]
    """The messages that the request holds, each as often as it does."""
    hits: int
    """How often the provider had reported a read for the request's key."""
    report: tuple[bool, bool] | None
    """Whether the last report for that key had a read, and a write."""
    is_complete: bool
    """Whether the request holds the instructions and the latest message."""


@dataclass(frozen=True, slots=True)
class CacheBelief:
    step: int
    actual: str
    must_be_warm: bool
    reason: str


@dataclass
class CacheModel:
    lifetime_ms: int
    requests: list[CacheRequest] = field(default_factory=list)
    beliefs: list[CacheBelief] = field(default_factory=list)
    govern_calls: list[tuple[int, Event]] = field(default_factory=list)


@dataclass
class _KeyHistory:
    report: Record | None = None
    last_use: int = 0
    hits: int = 0
    may_be_forgotten: bool = False
    seemed_cold: bool = False
    """Whether `belief` has not answered `warm`, and nothing has used the key since."""
    was_cold_at_restart: bool = False

    def expected_warmth(self, now: int, lifetime_ms: int) -> tuple[bool, str] | None:
        """Return whether the key must be believed warm and why, or None if either is allowed."""
        if self.report is None:
            return False, "the provider has reported nothing for this key"
        if not self.report["read"] and not self.report["written"]:
            return False, "the provider last reported neither a read nor a write"
        if now - self.last_use > lifetime_ms:
            return False, f"the key has been unused for {now - self.last_use} ms, over lifetime_ms"
        if self.report["read"] and now - self.report["now"] < lifetime_ms:
            reason = "the provider reported a read less than lifetime_ms ago"
            if not self.may_be_forgotten:
                return True, reason
        if self.was_cold_at_restart:
            return False, "the key was not warm before the restart, and has not been used since"
        return None

    def note_possible_use(self) -> None:
        self.seemed_cold = self.was_cold_at_restart = False


def fold(trace: Trace) -> CacheModel:
    model = CacheModel(trace.settings["lifetime_ms"])
    conversation: list[str] = []
    restarts = 0
    histories: dict[str, _KeyHistory] = {}
    for step, event in trace.answered():
        args = event.args
        key = event.result.get("key", "") if event.op == "request" else args.get("key", "")
        history = histories.setdefault(key, _KeyHistory())
        match event.op:
            case "say":
                conversation.append(args["text"])
            case "request":
                history.last_use = args["now"]
                history.note_possible_use()
                has_messages = "say" not in trace.lacks
                model.requests.append(
                    _request(step, event, conversation, restarts, history, has_messages)
                )
            case "telemetry":
                histories[key] = _KeyHistory(args, args["now"], history.hits + bool(args["read"]))
            case "belief":
                if expected := history.expected_warmth(args["now"], model.lifetime_ms):
                    model.beliefs.append(CacheBelief(step, event.result, *expected))
                history.seemed_cold = event.result != "warm"
            case "restart":
                restarts += 1
                for known in histories.values():
                    known.may_be_forgotten = True
                    known.was_cold_at_restart |= known.seemed_cold
            case "govern":
                for warmed in histories.keys() & event.result["warm"]:
                    histories[warmed].note_possible_use()
                model.govern_calls.append((step, event))
    return model


def _request(
    step: int,
    event: Event,
    conversation: list[str],
    restarts: int,
    history: _KeyHistory,
    has_messages: bool,
) -> CacheRequest:
    args, sent = event.args, event.result
    head = json.dumps([args["model"], args["instructions"], args["tools"]])
    text = "\n".join(sent["messages"])
    messages = _in_order_of_occurrence(conversation, text)
    has_latest = conversation[-1] in messages if conversation else not has_messages
    is_complete = args["instructions"] in sent["instructions"] and has_latest
    position, last = (len(conversation), restarts), history.report
    report = (last["read"] > 0, last["written"] > 0) if last else None
    return CacheRequest(
        step, args, head, sent, position, messages, history.hits, report, is_complete
    )


def _in_order_of_occurrence(conversation: list[str], text: str) -> list[str]:
    found = []
    for message, count in Counter(conversation).items():
        offset = -1
        for _ in range(count):  # Any further copy may be a quotation.
            if (offset := text.find(message, offset + 1)) < 0:
                break
            found.append((offset, message))
    return [message for _, message in sorted(found)]
