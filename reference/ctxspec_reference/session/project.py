"""A session's project folder, and the conversation that `Session.conversation` returns."""

from collections.abc import Callable
from os import PathLike

from ctxspec_reference.budget.ledger import Axis, Ledger
from ctxspec_reference.conversation.conversation import Conversation
from ctxspec_reference.conversation.instructions import read_instructions
from ctxspec_reference.conversation.summarising import TextSummariser
from ctxspec_reference.evidence.receipts import Evidence
from ctxspec_reference.reset.resetter import MODEL_AXES
from ctxspec_reference.store.database import Database
from ctxspec_reference.store.span import CostCounter, TextCounter
from ctxspec_reference.support.arguments import as_folder
from ctxspec_reference.support.clock import Clock
from ctxspec_reference.support.messages import Message
from ctxspec_reference.workspace.store import Workspace

DEFAULT_BUDGET = 8000


class Project:
    def __init__(
        self, database: Database, root: str | PathLike[str], count: TextCounter, clock: Clock
    ) -> None:
        self.workspace = Workspace(root, count, clock)
        self.evidence = Evidence(database, root, clock=clock)
        self._root = as_folder("root", root)

    def system_text(self, budget: int | None) -> str:
        """Return the instruction files, then the notes that fit in a quarter of the budget."""
        notes_budget = (DEFAULT_BUDGET if budget is None else budget) // 4
        knowledge = self.workspace.assemble(notes_budget).text
        return "\n\n".join(filter(None, [read_instructions(self._root), knowledge]))


class SessionConversation(Conversation):
    """Takes its system prompt from a session, and spends that session's budget."""

    ledger: Ledger
    read_system_prompt: Callable[[], str]

    def request(self) -> list[Message]:
        self.ledger.require(MODEL_AXES)
        request = super().request()
        self.ledger.spend(Axis.TURNS, 1)
        return request

    def _system_prompt(self) -> str:
        return self.read_system_prompt()


def charged_summariser(
    summarise: TextSummariser, ledger: Ledger, costs: CostCounter
) -> TextSummariser:
    """Wrap the summariser, so that each call costs one turn and the summary's tokens."""

    def call(text: str) -> str:
        ledger.require(MODEL_AXES)
        ledger.spend(Axis.TURNS, 1)
        summary = summarise(text)
        ledger.spend(Axis.OUTPUT_TOKENS, costs.of_text(summary))
        return summary

    return call
