"""Builds a request from a summary and the exchanges after it."""

from collections.abc import Sequence

from ctxspec_reference.conversation.log import Exchange, StoredSummary
from ctxspec_reference.support.errors import Overflow
from ctxspec_reference.support.messages import Message, texts_of
from ctxspec_reference.window.fit import MessageCounter, largest_fitting

_SUMMARY_HEADING = "Summary of the earlier conversation:"


class Projection:
    def __init__(self, instructions: str, budget: int, count: MessageCounter) -> None:
        self._system_messages = (
            [{"role": "system", "content": instructions}] if instructions else []
        )
        self._budget = budget
        self._count = count

    def request(self, summary: str | None, exchanges: Sequence[Exchange]) -> list[Message]:
        summary_messages = (
            [{"role": "user", "content": f"{_SUMMARY_HEADING}\n{summary}"}] if summary else []
        )
        return [
            *self._system_messages,
            *summary_messages,
            *(message for exchange in exchanges for message in self._messages_of(exchange)),
        ]

    def fits(self, request: list[Message], share: float = 1) -> bool:
        return self._count(request) <= share * self._budget

    def cut_point(self, exchanges: Sequence[Exchange]) -> int:
        """Return how many of the oldest exchanges to summarise.

        The rest must fit in half of the budget that the instructions leave. The exchanges that the
        model has not seen yet are never summarised.
        """
        limit = (self._budget + self._count(self._system_messages)) / 2

        def fits(kept: int) -> bool:
            return self._count(self.request(None, exchanges[len(exchanges) - kept :])) <= limit

        return min(len(exchanges) - largest_fitting(len(exchanges), fits), _first_unseen(exchanges))

    def trimmed(self, stored: StoredSummary | None, exchanges: Sequence[Exchange]) -> list[Message]:
        """Build one request that fits by leaving out the oldest exchanges. Nothing is stored."""
        unseen = _first_unseen(exchanges)

        def request(summary: str | None, older: int) -> list[Message]:
            kept = unanswered_requests(exchanges, unseen - older)
            return self.request(summary, [*kept, *exchanges[unseen - older :]])

        if not self.fits(request(None, 0)):
            raise Overflow(self._count(request(None, 0)), self._budget)
        summary = stored.text if stored and self.fits(request(stored.text, 0)) else None
        return request(
            summary, largest_fitting(unseen, lambda older: self.fits(request(summary, older)))
        )

    def _messages_of(self, exchange: Exchange) -> list[Message]:
        first, *results = exchange.messages
        if exchange.recalled and isinstance(first["content"], str):
            first = first | {"content": f"{first['content']}\n\n{exchange.recalled}"}
        elif exchange.recalled:
            first = first | {
                "content": [*first["content"], {"type": "text", "text": exchange.recalled}]
            }
        return [
            first,
            *(self._shortened(result, 1 / 2 / len(results), results) for result in results),
        ]

    def _shortened(self, result: Message, share: float, all_results: list[Message]) -> Message:
        """Cut the middle out of an oversized tool result. The history keeps the full text."""
        if self.fits([result], share) or self.fits(all_results, 1 / 2):
            return result
        text = "\n".join(texts_of(result))

        def with_ends(length: int) -> Message:
            gap = f"\n[{len(text) - 2 * length} characters left out]\n"
            return result | {"content": text[:length] + gap + text[len(text) - length :]}

        return with_ends(
            largest_fitting(
                len(text) // 2, lambda length: self.fits([with_ends(length)], share / 2)
            )
        )


def unanswered_requests(exchanges: Sequence[Exchange], cut: int) -> list[Exchange]:
    """Return the user's messages before the cut that have no answer yet.

    At most two count: the current request, and one that arrived while the agent worked on it.
    """
    last_answer = max(
        (index for index, exchange in enumerate(exchanges) if exchange.is_answer), default=-1
    )
    waiting = [
        index
        for index, exchange in enumerate(exchanges)
        if exchange.is_request and index > last_answer
    ]
    return [exchanges[index] for index in waiting[-2:] if index < cut]


def _first_unseen(exchanges: Sequence[Exchange]) -> int:
    """Return the index of the first exchange that the model has not seen yet.

    That is the last exchange, or the one before it if a user's message follows tool results.
    """
    last = len(exchanges) - 1
    follows_results = (
        last > 0 and exchanges[last].is_request and len(exchanges[last - 1].messages) > 1
    )
    return max(0, last - follows_results)
