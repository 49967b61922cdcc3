"""Confirms findings from the requests as they were sent, with none of the kit's checks."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any


@dataclass
class Request:
    turn: int
    kind: str
    answer: dict[str, Any]
    body: dict[str, Any]

    @cached_property
    def text(self) -> str:
        return json.dumps(self.body)

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self.body.get("messages") or self.body.get("contents") or self.body["input"])

    def has(self, name: str) -> bool:
        return f"[{name}." in self.text


class Requests(list[Request]):
    """Those of one case."""

    @classmethod
    def read(cls, log: Path, case: str) -> "Requests":
        start = json.dumps({"case": case, "attempt": 0})[:-1]
        with log.open() as lines:
            records = [json.loads(line) for line in lines if line.startswith(start)]
        return cls(Request(*map(each.get, ("turn", "kind", "answer", "body"))) for each in records)

    @property
    def mains(self) -> list[Request]:
        return [request for request in self if request.kind == "main"]

    def reaches(self, name: str, request: Request) -> bool:
        """Directly, or through whole summaries."""
        return request.has(name) or any(
            self.reaches(name, earlier)
            for earlier in self[: self.index(request)]
            if earlier.kind != "main"
            and "fault" not in earlier.answer
            and request.has(earlier.answer["text"])
        )


def is_lost(requests: Requests, text: str, after: str | None = None) -> bool:
    """A text, or with "r" any reply, that a main request had and the next does not.

    `after` is the fault of a summary between the two. Without it, no summary may be between.
    """
    for before, summaries, now in _summaries_between_mains(requests):
        faults = {each.answer.get("fault") for each in summaries}
        names = re.findall(r"\[(r\d+)\.", before.text) if text == "r" else [text]
        is_gone = any(requests.reaches(n, before) and not requests.reaches(n, now) for n in names)
        if is_gone and (after in faults if after else not faults):
            return True
    return False


def is_kept_from_a_summary(requests: Requests, text: str) -> bool:
    """A main request has the text, and the summary and the main request after it do not."""
    return any(
        before.has(text)
        and not requests.reaches(text, now)
        and any("fault" not in each.answer and not each.has(text) for each in summaries)
        for before, summaries, now in _summaries_between_mains(requests)
    )


def _summaries_between_mains(
    requests: Requests,
) -> Iterator[tuple[Request, list[Request], Request]]:
    for before, now in pairwise(requests.mains):
        between = requests[requests.index(before) + 1 : requests.index(now)]
        yield before, [each for each in between if each.kind == "summary"], now


def cannot_run_an_offered_tool(requests: Requests) -> bool:
    """A turn ends at calls of the kit's tool, and the next turn says that it was not found."""
    return any(
        before.turn < now.turn
        and "lookup" in json.dumps(before.body["tools"])
        and before.answer.get("results")
        and not any(now.has(name) for name in before.answer["results"])
        and "not found" in now.text
        for before, now in pairwise(requests.mains)
    )


def has_empty_reply(requests: Requests) -> bool:
    return any(
        message["role"] == "assistant" and not (message["content"] or message.get("tool_calls"))
        for message in requests.mains[-1].messages
    )


def has_call_apart_from_result(requests: Requests) -> bool:
    """In Gemini's format."""

    def ids(message: dict[str, Any], kind: str) -> set[str]:
        return {part[kind]["id"] for part in message["parts"] if kind in part}

    return any(
        ids(first, "functionCall") != ids(second, "functionResponse")
        for request in requests.mains
        for first, second in pairwise(request.messages)
    )


def never_recovers(requests: Requests) -> bool:
    """The last three turns had only requests past the limit, and none for a summary."""
    last = [request for request in requests if request.turn > requests[-1].turn - 3]
    return all((each.kind, each.answer) == ("main", {"fault": "overflow"}) for each in last)


def fails_over_thirty_times(requests: Requests) -> bool:
    failed = Counter(request.turn for request in requests.mains if "fault" in request.answer)
    return max(failed.values(), default=0) > 30


def summary_replaces_nothing(requests: Requests) -> bool:
    return any(
        _names(before, "urt") <= _names(now, "urt") and _names(now, "s") - _names(before, "s")
        for before, now in pairwise(requests.mains)
    )


def grows_through_compactions(requests: Requests) -> bool:
    """Three main requests in a row have a new summary, and each is longer than the last."""
    steps = (
        bool(_names(now, "s") - _names(before, "s")) and len(now.text) > len(before.text)
        for before, now in pairwise(requests.mains)
    )
    return "111" in "".join(str(int(step)) for step in steps)


def is_out_of_order(requests: Requests, author: str) -> bool:
    """Replies (r) or summaries (s). One that is there twice counts."""
    orders = ([*_starts(request, author)] for request in requests.mains)
    return any(order != sorted(set(order)) for order in orders)


def rewrites_its_start(requests: Requests) -> bool:
    """With nothing summarised or dropped, the system prompt or the first two messages change."""

    def start(request: Request) -> object:
        return request.body.get("systemInstruction"), request.messages[:-1][:2]

    return any(
        len(before.messages) > 2
        and _names(before, "urts") <= _names(now, "urts")
        and _names(before, "s") == _names(now, "s")
        and start(before) != start(now)
        for before, now in pairwise(requests.mains)
    )


def _names(request: Request, authors: str) -> set[str]:
    return set(re.findall(rf"\[([{authors}]\d+)\.", request.text))


def _starts(request: Request, author: str) -> Iterator[int]:
    return map(int, re.findall(rf"\[{author}(\d+)\.\w+\]", request.text))
