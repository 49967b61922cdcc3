"""The `view` profile, tested on `Session`."""

from pathlib import Path

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import OnSession, SpanIds
from ctxspec.support.values import Record

_PAGE_SIZE = 100


class ReferenceView(OnSession, ctxspec.View):
    refusals = (library.InvalidInput, library.Overflow)

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._ids = SpanIds(directory)
        self._view: library.View

    def _open(self) -> library.Session:
        return library.Session(self._path, count=self.measure, clock=lambda: self._now)

    def append(self, span: str, role: str, text: str, durability: str) -> None:
        label = library.Label(durability, expires=1 if durability == "bounded" else None)
        self._ids.add(span, self._session.append(role, text, label=label, request=False))

    def pin(self, span: str) -> None:
        self._session.pin(self._ids.numbers[span])

    def unpin(self, span: str) -> None:
        self._session.unpin(self._ids.numbers[span])

    def seal(self, span: str) -> None:
        self._session.seal(self._ids.numbers[span])

    def tombstone(self, span: str) -> None:
        self._session.tombstone(self._ids.numbers[span])

    def plan(self, budget: int | None, layout: Record, intents: list[str]) -> Record:
        return self._answer(self._session.turn(self._query(budget, layout, intents, {})))

    def query(
        self, budget: int | None, layout: Record, intents: list[str], overrides: Record
    ) -> Record:
        return self._answer(self._session.plan(self._query(budget, layout, intents, overrides)))

    def elided(self, cursor: int | None) -> Record:
        page = self._session.elided(self._view, after=cursor or 0, limit=_PAGE_SIZE)
        rows = [
            self._row(choice, reason=choice.elision, address=choice.span.address) for choice in page
        ]
        return {"spans": rows, "next": page[-1].span.id if len(page) == _PAGE_SIZE else None}

    def page_in(self, span: str) -> Record:
        fault = self._session.page_in(self._view, self._ids.numbers[span])
        view = self._answer(fault.view) if fault.outcome == "page_in" else None
        return {"outcome": fault.outcome, "view": view}

    def fetch(self, address: str) -> str | None:
        return self._session.fetch(address)

    def _query(
        self, budget: int | None, layout: Record, intents: list[str], overrides: Record
    ) -> library.Query:
        return library.Query(
            intents,
            budget,
            library.Layout(**{area: library.Area(**options) for area, options in layout.items()}),
            overrides.get("horizon", 1),
            [self._ids.numbers[span] for span in overrides.get("pins", ())],
            library.Weights(**overrides.get("weights", {})),
        )

    def _answer(self, view: library.View) -> Record:
        self._view = view
        shown = [choice for choice in view.considered.values() if choice.shown is not None]
        return {
            "budget": view.budget,
            "horizon": view.query.horizon,
            "cost": view.cost,
            "selected": [
                self._row(choice, text=choice.shown) for choice in shown if not choice.elision
            ],
            "pointers": [
                self._row(choice, text=choice.shown) for choice in shown if choice.elision
            ],
            "elided": view.elided_count,
        }

    def _row(self, choice: library.Choice, **fields: object) -> Record:
        span = self._ids.names[choice.span.id]
        return {"span": span, "why": choice.why, "codes": choice.codes, **fields}
