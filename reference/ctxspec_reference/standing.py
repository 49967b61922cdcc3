"""The spans that follow something else: the objective's pin, and the project's files."""

from ctxspec_reference.budget import Axis, Ledger
from ctxspec_reference.database import Database
from ctxspec_reference.objective import ObjectiveStore
from ctxspec_reference.project import Project
from ctxspec_reference.span import Costs, Role, Span, new_span
from ctxspec_reference.span_table import OBJECTIVE, PROJECT, REQUEST, SpanTable


class Standing:
    def __init__(
        self,
        database: Database,
        costs: Costs,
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
        """Debit its tokens too."""
        self._ledger.spend(Axis.CONTEXT_TOKENS, self._costs.of(span))
        return self._table.insert(span)

    def instructions(self) -> str:
        self.follow_project()
        return "\n\n".join(span.text for span in self._table.instructions())

    def follow_project(self) -> None:
        """One system span follows the project's files. It stays as long as they do."""
        if self._project is None:
            return
        with self._database.transaction():
            text = self._project.standing(self._ledger.status()[Axis.CONTEXT_TOKENS].limit)
            held = self._table.held_by(PROJECT)
            if [it.text for it in held] != ([text] if text else []):
                for span in held:
                    self._table.withhold(span.id, "tombstoned")
                    self._table.release(PROJECT, span.id)
                if text:
                    self._table.hold(PROJECT, self.store(new_span(Role.SYSTEM, text)).id)

    def follow_objective(self) -> None:
        """Its span follows the pin, which the user can change through the session's `objective`."""
        with self._database.transaction():
            pin, held = self._objective.pin, self._table.held_by(OBJECTIVE)
            if [it.text for it in held] == ([pin.text] if pin else []):
                return
            for span in held:
                self._table.release(OBJECTIVE, span.id)
                self._table.release(REQUEST, span.id)
            if pin:
                self._table.hold(OBJECTIVE, self.store(new_span(Role.USER, pin.text)).id)
