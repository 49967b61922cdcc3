"""The `budget` profile, tested on `Session`. A span's text is its cost in tokens, such as "40"."""

from pathlib import Path

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import OnSession
from ctxspec.support.values import Record


class ReferenceBudget(OnSession, ctxspec.Budget):
    refusals = (library.InvalidInput, library.Overflow)

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._limits: library.Limits | None = None
        self._warnings: list[str] = []
        self._replies: list[library.Summary] = []

    def _open(self) -> library.Session:
        return library.Session(
            self._path,
            self._limits,
            count=int,
            summarise=lambda spans: self._replies.pop() if self._replies else None,
            warn_at=self.warn_at,
            on_warning=lambda account: self._warnings.append(account.axis),
            clock=lambda: self._now,
        )

    def start(self, limits: dict[str, int | None], seed: int, now: int) -> None:
        self._limits = library.Limits(**limits)
        session = self._at(now)
        if seed:
            session.append("system", str(seed))

    def spend(self, axis: str, amount: int, now: int) -> Record:
        session = self._at(now)
        trace = session.trace
        if axis == library.Axis.CONTEXT_TOKENS:
            session.append("assistant", str(amount))
        else:
            session.budget.spend(axis, amount)
        if session.trace == trace:
            return {"exhausted": self.status(now)["exhausted"], "carried": None}
        return {"exhausted": [session.transactions()[-1]["reason"]], "carried": self._carried()}

    def reset(self, summary: dict[str, int] | None, now: int) -> Record:
        self._replies = (
            [library.Summary(str(summary["size"]), summary["billed"])] if summary else []
        )
        try:
            self._at(now).reset()
            return {"carried": self._carried(), "summarised": bool(summary) and not self._replies}
        finally:
            self._replies = []

    def status(self, now: int) -> Record:
        accounts = self._at(now).budget.status().values()
        return {
            "axes": {
                account.axis: {"limit": account.limit, "spent": account.spent, "left": account.left}
                for account in accounts
            },
            "exhausted": [account.exhausted for account in accounts if account.exhausted],
        }

    def warnings(self, now: int) -> list[str]:
        self._at(now).budget.status()
        warnings, self._warnings = self._warnings, []
        return warnings

    def _carried(self) -> int:
        return sum(int(span.text) for span in self._session.context())
