"""Keeps two pinned spans up to date: the objective, and the text of the project's files."""

from ctxspec_reference.budget.ledger import Axis, Ledger
from ctxspec_reference.objective.store import ObjectiveStore
from ctxspec_reference.session.project import Project
from ctxspec_reference.store.database import Database
from ctxspec_reference.store.span import CostCounter, Role, Span, new_span
from ctxspec_reference.store.span_table import OBJECTIVE, PROJECT, REQUEST, SpanTable


class PinnedSpans:
    def __init__(
        self,
        database: Database,
        costs: CostCounter,
        ledger: Ledger,
        objective: ObjectiveStore,
        project: Project | None,
    ) -> None:
        self._database = database
        self._table = SpanTable(database)
        self._costs = costs
        self._ledger = ledger
        self._objective = objective
        self._project = project

    def store(self, span: Span) -> Span:
        """Store the span, and charge its cost to the context axis."""
        self._ledger.spend(Axis.CONTEXT_TOKENS, self._costs.of_span(span))
        return self._table.insert(span)

    def instructions(self) -> str:
        self.sync_project()
        return "\n\n".join(span.text for span in self._table.instructions())

    def sync_project(self) -> None:
        """Replace the project's system span if the project's files have changed."""
        if self._project is None:
            return
        with self._database.transaction():
            text = self._project.system_text(self._ledger.status()[Axis.CONTEXT_TOKENS].limit)
            pinned = self._table.pinned_by(PROJECT)
            if [span.text for span in pinned] != ([text] if text else []):
                for span in pinned:
                    self._table.withhold(span.id, "tombstoned")
                    self._table.unpin(PROJECT, span.id)
                if text:
                    self._table.pin(PROJECT, self.store(new_span(Role.SYSTEM, text)).id)

    def sync_objective(self) -> None:
        """Replace the objective's span if the objective was changed through `Session.objective`."""
        with self._database.transaction():
            pin, pinned = self._objective.pin, self._table.pinned_by(OBJECTIVE)
            if [span.text for span in pinned] == ([pin.text] if pin else []):
                return
            for span in pinned:
                self._table.unpin(OBJECTIVE, span.id)
                self._table.unpin(REQUEST, span.id)
            if pin:
                self._table.pin(OBJECTIVE, self.store(new_span(Role.USER, pin.text)).id)
