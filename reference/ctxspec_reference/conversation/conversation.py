"""A conversation that keeps every message, and builds requests that fit a budget."""

import json
import logging
from collections.abc import Callable
from os import PathLike

from ctxspec_reference.conversation.instructions import read_instructions
from ctxspec_reference.conversation.log import (
    MAIN,
    TABLES,
    ConversationLog,
    Exchange,
    StoredSummary,
)
from ctxspec_reference.conversation.projection import Projection, unanswered_requests
from ctxspec_reference.conversation.summarising import TextSummariser, summarise_all
from ctxspec_reference.recall.store import Recall
from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.support.arguments import as_folder, check_count, check_id, check_text
from ctxspec_reference.support.errors import InvalidInput, StorageError
from ctxspec_reference.support.messages import INSTRUCTION_ROLES, Message, check_history, texts_of
from ctxspec_reference.window.fit import MessageCounter, count_words


class Conversation(DatabaseBacked):
    def __init__(
        self,
        path: PathOrDatabase,
        budget: int,
        *,
        instructions: str = "",
        root: str | PathLike[str] | None = None,
        count: MessageCounter = count_words,
        summarise: TextSummariser | None = None,
        summariser_budget: int | None = None,
        recall: Recall | None = None,
        on_forget: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_forget` is called when messages that the model has seen leave its context."""
        check_count("budget", budget)
        check_text("instructions", instructions, may_be_blank=True)
        self._summariser_budget = budget if summariser_budget is None else summariser_budget
        check_count("summariser_budget", self._summariser_budget)
        self._budget, self._instructions = budget, instructions.strip()
        self._root = None if root is None else as_folder("root", root)
        self._count, self._summarise, self._recall = count, summarise, recall
        self._on_forget = on_forget
        self._branch = MAIN
        super().__init__(path, TABLES)
        self._log = ConversationLog(self._database)

    def append(self, *messages: Message) -> None:
        """Store all the messages or none. Pass tool calls together with their results."""
        _check_messages(messages)
        exchanges: list[list[Message]] = []
        for message in messages:
            if message["role"] != "tool":
                exchanges.append([])
            exchanges[-1].append(message)
        blocks = [self._recall_block_for(exchange[0]) for exchange in exchanges]
        with self._database.transaction():
            for exchange, block in zip(exchanges, blocks, strict=True):
                self._log.add(self._branch, exchange, block)

    def request(self) -> list[Message]:
        """Return the messages to send now.

        Raise `Overflow` if the instructions, the unanswered request and the latest exchange do not
        fit.
        """
        projection = Projection(self._system_prompt(), self._budget, self._count)
        summary, exchanges = self._load()
        request = projection.request(summary.text if summary else None, exchanges)
        if projection.fits(request):
            return request
        if self._summarise:
            self._compact(self._summarise, projection, summary, exchanges)
            summary, exchanges = self._load()  # This includes messages appended in the meantime.
        self._on_forget()
        return projection.trimmed(summary, exchanges)

    def history(self) -> list[Message]:
        """Return every message of the current branch, as it was appended."""
        with self._database.transaction():
            return [
                message
                for exchange in self._log.exchanges(self._branch)
                for message in exchange.messages
            ]

    def branch(self, name: str) -> None:
        """Start a branch at the end of the current one, and switch to it."""
        check_id("name", name)
        with self._database.transaction():
            if name in self._log.branches():
                raise InvalidInput("name", f"a branch named {name!r} already exists")
            self._log.fork(self._branch, name)
        self._branch = name

    def switch(self, branch: str) -> None:
        """Switch only this object. A newly opened conversation always starts on `main`."""
        check_id("branch", branch)
        self._log.ancestry(branch)  # This raises if the branch does not exist.
        self._branch = branch
        self._on_forget()

    def branches(self) -> list[str]:
        return self._log.branches()

    def _system_prompt(self) -> str:
        files = "" if self._root is None else read_instructions(self._root)
        return "\n\n".join(filter(None, [self._instructions, files]))

    def _recall_block_for(self, message: Message) -> str:
        """The block is stored with the message, so that later requests keep the same prefix."""
        if self._recall is None or message["role"] != "user":
            return ""
        return self._recall.block("\n".join(texts_of(message)))

    def _load(self) -> tuple[StoredSummary | None, list[Exchange]]:
        with self._database.transaction():
            summary = self._log.latest_summary(self._branch)
            later = self._log.exchanges(self._branch, summary.last_exchange if summary else 0)
        return summary, [*(summary.kept if summary else ()), *later]

    def _compact(
        self,
        summarise: TextSummariser,
        projection: Projection,
        summary: StoredSummary | None,
        exchanges: list[Exchange],
    ) -> None:
        """Summarise the oldest exchanges.

        The summariser runs outside any transaction, and its result only adds a row. So messages
        that are appended in the meantime are not lost.
        """
        cut, earlier = projection.cut_point(exchanges), summary.text if summary else None
        if not cut or exchanges[cut - 1].id <= (summary.last_exchange if summary else 0):
            return
        text = summarise_all(
            summarise, earlier, exchanges[:cut], self._summariser_budget, self._count
        )
        kept = unanswered_requests(exchanges, cut)
        if text is None:
            return
        logger = logging.getLogger("ctxspec_reference")
        if not projection.fits(projection.request(text, [*kept, *exchanges[cut:]])):
            logger.error("the summary was discarded, because the request would not fit with it")
            return
        try:
            self._log.add_summary(self._branch, StoredSummary(text, exchanges[cut - 1].id, kept))
        except StorageError as error:
            logger.error("the summary could not be stored: %s", error)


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
        is_blank = not (content.strip() if isinstance(content, str) else content)
        if is_blank and message["role"] != "tool" and not message.get("tool_calls"):
            raise InvalidInput(
                f"{field}.content", "must not be empty, because providers reject that"
            )
        try:
            json.dumps(message, ensure_ascii=False, allow_nan=False).encode()
        except (TypeError, ValueError) as error:
            raise InvalidInput(field, f"must be JSON with valid Unicode: {error}") from None
