"""Sends a summariser everything that its summary will replace, in as many calls as needed."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from ctxspec_reference.conversation.log import Exchange
from ctxspec_reference.support.messages import texts_of
from ctxspec_reference.window.fit import MessageCounter, largest_fitting

TextSummariser: TypeAlias = Callable[[str], str]

ATTEMPTS = 2


def summarise_all(
    summarise: TextSummariser,
    earlier: str | None,
    exchanges: Sequence[Exchange],
    budget: int,
    count: MessageCounter,
) -> str | None:
    """Each call gets the summary so far and the next lines. Return None if any call fails."""

    def cost(text: str) -> float:
        return count([{"role": "user", "content": text}])

    def fits(prefix: str, line_count: int) -> bool:
        return cost(prefix + "\n".join(lines[:line_count])) <= budget

    summary, lines = earlier, list(_transcript(exchanges))
    while lines:
        prefix = f"Summary so far: {summary}\n\n" if summary else ""
        if cost(prefix) > budget / 2:
            return _log_failure("the summary so far takes more than half of summariser_budget")
        line_count = largest_fitting(len(lines), partial(fits, prefix))
        if not line_count:
            halves = _halves(lines[0])
            if not all(halves):
                return _log_failure("summariser_budget is too small for any text")
            lines[:1] = halves
        elif (
            summary := _summarise_with_retry(summarise, prefix + "\n".join(lines[:line_count]))
        ) is None:
            return None
        del lines[:line_count]
    return summary


def _transcript(exchanges: Sequence[Exchange]) -> Iterator[str]:
    for message in (message for exchange in exchanges for message in exchange.messages):
        names = [call["function"].get("name", "") for call in message.get("tool_calls") or ()]
        calls = f" (calls {', '.join(names)})" if names else ""
        yield f"{message['role']}{calls}: {' '.join(texts_of(message))}"


def _halves(line: str) -> list[str]:
    """Split the line near its middle, at a space if possible."""
    middle = line.rfind(" ", len(line) // 4, len(line) // 2) + 1 or len(line) // 2
    return [line[:middle], line[middle:]]


def _summarise_with_retry(summarise: TextSummariser, text: str) -> str | None:
    problem = ""
    for _ in range(ATTEMPTS):
        try:
            summary = summarise(text)
            if summary.strip() and summary.encode():  # encode() raises on invalid Unicode.
                return summary.strip()
            problem = "it returned a blank summary"
        except Exception as error:
            problem = repr(error)
    return _log_failure(problem)


def _log_failure(problem: str) -> str | None:
    logging.getLogger("ctxspec_reference").error("the summariser failed: %s", problem)
    return None
