"""The history as whole chat messages, and requests of it that fit a budget."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

from ctxspec_reference.budget.ledger import Ledger
from ctxspec_reference.conversation.projection import Projection
from ctxspec_reference.conversation.provider import ProviderFeedback, input_tokens
from ctxspec_reference.conversation.summarising import TextSummariser, TranscriptSummariser
from ctxspec_reference.history.history import Entry, History
from ctxspec_reference.recall.store import Recall
from ctxspec_reference.request.delivery import Delivery
from ctxspec_reference.request.rendering import stored_messages
from ctxspec_reference.reset.summaries import ChargedSummariser
from ctxspec_reference.store.branches import MAIN
from ctxspec_reference.store.chat import exchanges_of
from ctxspec_reference.store.costs import for_messages, for_text, settle_unit, text_counter
from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.store.pins import Holder
from ctxspec_reference.store.span import Span
from ctxspec_reference.support.arguments import as_folder, check_count, check_text
from ctxspec_reference.support.counting import MessageCounter
from ctxspec_reference.support.errors import InvalidInput, Overflow, SummaryFailed
from ctxspec_reference.support.messages import (
    INSTRUCTION_ROLES,
    Message,
    check_history,
    check_message,
    texts_of,
)
from ctxspec_reference.workspace.instructions import read_instructions

_MESSAGES = "origin = 'appended' AND role != 'system' AND withheld IS NULL"
_ABORTED = "The call was aborted. It may have done some of its work."


class Conversation(DatabaseBacked):
    def __init__(
        self,
        path: PathOrDatabase | History,
        budget: int,
        *,
        instructions: str = "",
        root: str | PathLike[str] | None = None,
        count: MessageCounter | None = None,
        summarise: TextSummariser | None = None,
        summariser_budget: int | None = None,
        recall: Recall | None = None,
        on_forget: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_forget` is called when messages that the model has seen leave its context."""
        check_count("budget", budget)
        if summariser_budget is not None:
            check_count("summariser_budget", summariser_budget)
        check_text("instructions", instructions, may_be_blank=True)
        if summarise is not None and not callable(summarise):
            raise InvalidInput("summarise", "must be a function")
        self._budget, self._instructions = budget, instructions.strip()
        self._root = None if root is None else as_folder("root", root)
        self._on_forget = on_forget
        self._branch = MAIN
        self._provider, self._tools, self._tools_cost = ProviderFeedback(), "[]", 0.0
        super().__init__(path.database if isinstance(path, History) else path, ())
        with self._closing_on_error(), self._database.transaction():
            self._history = path if isinstance(path, History) else self._own_history(count, recall)
        self._count = count or for_messages(self._history.count)
        self._summarise_text, self._summariser_budget = summarise, summariser_budget

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The definitions to send with each request."""
        return list(json.loads(self._tools))

    @property
    def handle(self) -> str | None:
        """The handle of the last reply, if the latest request extends what the server has."""
        return self._provider.handle

    @property
    def _summarise(self) -> ChargedSummariser | None:
        if self._summarise_text is None:
            return self._history.summarise
        budget = self._budget if self._summariser_budget is None else self._summariser_budget
        return TranscriptSummariser(self._summarise_text, budget, self._count, self._history)

    def append(self, *messages: Message) -> list[Span]:
        """Store all the messages or none. Pass tool calls together with their results."""
        _check_messages(messages)
        entries = [Entry(span, results) for span, *results in exchanges_of(messages)]
        return self._history.append(entries, self._branch, self._summarise)

    def request(self, *, complete: bool = False) -> list[Message]:
        """Charge one model call, and return the messages to send.

        Raise `Overflow` if the instructions, the pins and the user's request do not fit. With
        `complete`, raise `SummaryFailed` rather than leave out a message that no summary covers.
        """
        try:
            messages, cost = self._request(complete)
        except Overflow:
            self._provider.lift_limit()
            raise
        self._provider.note_request(messages, cost + self._tools_cost)
        return messages

    def report_reply(
        self, usage: Mapping[str, Any] | None = None, handle: str | None = None
    ) -> None:
        """Pass what came with the reply to the latest request.

        If the provider counts more input than `count` does, later requests are that much smaller.
        """
        if handle is not None:
            check_text("handle", handle)
        if usage is not None:
            self._provider.note_usage(input_tokens(usage))
        self._provider.handle = handle

    def report_error(self, error: BaseException | str) -> bool:
        """Return whether the provider found the latest request too long. The next is then smaller.

        Once no smaller request is possible, `request` raises `Overflow`.
        """
        return self._provider.note_error(error)

    def offer_tools(self, tools: Sequence[Mapping[str, Any]]) -> None:
        """Replace `tools`. Their definitions take room from each request."""
        if not isinstance(tools, list | tuple) or not all(isinstance(tool, dict) for tool in tools):
            raise InvalidInput("tools", "must be a list of definitions, each a dict")
        self._tools = text = _as_json("tools", tools)
        self._tools_cost = self._count([{"role": "system", "content": text}]) if tools else 0

    def switch_model(self, budget: int) -> None:
        """Go on with this budget, and forget what the old model's provider has reported."""
        check_count("budget", budget)
        self._budget, self._provider = budget, ProviderFeedback()
        self._history.invalidate_readings()

    def clear(self) -> None:
        """Start the current branch afresh. The earlier messages stay only in the history."""
        self._history.clear(self._branch)
        self._provider.handle = None
        self._on_forget()

    def abort(self, reply: Message, *results: Message) -> list[Span]:
        """Like `append`, for a reply whose tools were stopped. Each open call gets a result."""
        check_message("reply", reply)
        for index, result in enumerate(results):
            check_message(f"results[{index}]", result)
        open_calls = Counter(call["id"] for call in reply.get("tool_calls") or ())
        open_calls -= Counter(result.get("tool_call_id") for result in results)
        stopped = [
            {"role": "tool", "tool_call_id": call_id, "content": _ABORTED}
            for call_id in open_calls.elements()
        ]
        return self.append(reply, *results, *stopped)

    def history(self) -> list[Message]:
        """Return every message of the current branch as it was appended, unless it is withheld."""
        with self._database.transaction():
            spans = list(self._history.table.newest_first(self._branch, where=_MESSAGES))
        return list(stored_messages(spans[::-1]))

    def search(self, text: str, limit: int = 20) -> list[Span]:
        """Return the latest messages of the current branch that have exactly this text in them."""
        return self._history.search(text, limit, self._branch)

    def branch(self, name: str) -> None:
        """Start a branch at the end of the current one, and switch to it."""
        self._branch = self._history.fork(self._branch, name)

    def switch(self, branch: str) -> None:
        """Switch only this object. A newly opened conversation always starts on `main`."""
        self._branch = self._history.branches.get(branch)
        self._on_forget()

    def branches(self) -> list[str]:
        return self._history.branches.names()

    def _request(self, complete: bool) -> tuple[list[Message], float]:
        history, branch = self._history, self._branch
        history.sync()
        history.reset_if_due(self._summarise)
        limit = history.context_limit()
        budget = max(0, int(self._provider.room(self._budget) - self._tools_cost))
        budget = budget if limit is None else min(budget, limit)
        projection = Projection(self._system_prompt(), budget, self._count)
        summarise = self._summarise
        before: list[Span] = []
        while True:
            with self._database.transaction():
                history.require_turn()
                contents, last = history.contents(branch)
                if before and contents.request and before != contents.request:
                    history.pins.replace(Holder.INTERRUPTED, before, branch)
                before = contents.request
                if contents.reminders:
                    interrupted = history.pins.held(Holder.INTERRUPTED, branch)
                    contents = projection.with_task(contents, interrupted)
                trimmed = projection.trim(contents, last.start_for(budget))
                whole = (span for span in trimmed.spans if not span.is_excerpt)
                sent = history.table.last_id()
                delivery = Delivery.of(whole, sent, contents.seen, trimmed.start, budget)
                shown = {span.id for span in trimmed.spans}
                is_cut = (summarise or complete) and history.leaves_out_messages(
                    branch, delivery, shown
                )
                lacks_summary = any(span.id not in shown for span in contents.summary)
                if not (is_cut and summarise):
                    if complete and (is_cut or lacks_summary):
                        raise SummaryFailed("the conversation does not fit, and no summary does")
                    has_lost = history.notice_losses(branch, delivery)
                    history.charge_turn(branch, delivery, trimmed.cost)
                    break
            history.compact(branch, projection.room(), summarise, must_shrink=not complete)
            summarise = None  # The second round also sees what was appended in the meantime.
        if has_lost:
            self._on_forget()
        return projection.messages(trimmed.spans), trimmed.cost

    def _own_history(self, count: MessageCounter | None, recall: Recall | None) -> History:
        unit = settle_unit(self._database, count)
        counter = text_counter(unit, count and for_text(count))
        return History(self._database, counter, Ledger(self._database), recall=recall, learns=False)

    def _system_prompt(self) -> str:
        files = "" if self._root is None else read_instructions(self._root)
        return "\n\n".join(filter(None, [self._instructions, files]))


def _check_messages(messages: tuple[Message, ...]) -> None:
    check_history(messages)
    for index, message in enumerate(messages):
        field = f"messages[{index}]"
        if message["role"] in INSTRUCTION_ROLES:
            raise InvalidInput(
                f"{field}.role",
                "must not be system or developer. Pass that text as `instructions`.",
            )
        content = message.get("content")
        has_attachment = isinstance(content, list) and any(
            part.get("type") != "text" for part in content
        )
        is_blank = not (has_attachment or "".join(texts_of(message)).strip())
        if is_blank and message["role"] != "tool" and not message.get("tool_calls"):
            raise InvalidInput(
                f"{field}.content", "must not be empty, because providers reject that"
            )
        _as_json(field, message)


def _as_json(field: str, value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False).encode().decode()
    except (TypeError, ValueError) as error:
        raise InvalidInput(field, f"must be JSON with valid Unicode: {error}") from None
