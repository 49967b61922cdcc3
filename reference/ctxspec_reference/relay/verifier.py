"""Checks pointers and batons against the repository, instead of trusting what a leg says."""

from collections.abc import Callable, Iterable, Mapping

from ctxspec_reference.objective.store import Pin
from ctxspec_reference.relay.baton import Baton, Pointer
from ctxspec_reference.relay.repository import Repository
from ctxspec_reference.relay.state import Goal, Phase, Progress
from ctxspec_reference.relay.vocabulary import LegOutcome, PointerKind

Rejection = tuple[LegOutcome, str]  # the outcome, and the explanation for the log


class Verifier:
    def __init__(self, repository: Repository, resolves: Callable[[Pointer], bool]) -> None:
        self._repository = repository
        self._resolves = resolves

    def dangling(self, pointers: Iterable[Pointer]) -> list[Pointer]:
        """Return the pointers whose targets do not exist."""
        in_git, elsewhere = list[Pointer](), list[Pointer]()
        for pointer in pointers:
            is_in_git = pointer.kind in (PointerKind.COMMIT, PointerKind.FILE)
            (in_git if is_in_git else elsewhere).append(pointer)
        return self._repository.missing(in_git) + [
            pointer for pointer in elsewhere if not self._resolves(pointer)
        ]

    def unexternalized(self, facts: Mapping[str, Pointer | None]) -> list[str]:
        """Return the names of the facts that have no pointer, or a dangling one."""
        dangling = self.dangling(pointer for pointer in facts.values() if pointer)
        return [name for name, pointer in facts.items() if not pointer or pointer in dangling]

    def rejection(
        self, baton: Baton, pin: Pin | None, goal: Goal, progress: Progress
    ) -> Rejection | None:
        """Return why the relay cannot continue from this baton, or None if it can."""
        if baton.objective != pin or baton.done_when != goal.done_when:
            return (
                LegOutcome.OBJECTIVE_MISMATCH,
                "the baton's objective or done_when differs from the relay's",
            )
        is_handoff = progress.phase == Phase.BETWEEN_LEGS
        if baton.leg not in ((progress.leg,) if is_handoff else (progress.leg - 1, progress.leg)):
            return (
                LegOutcome.STALE,
                f"the baton is from leg {baton.leg}, but the relay is at leg {progress.leg}",
            )
        if not self._repository.has_reached(baton.cursor):
            return (
                LegOutcome.STALE,
                f"the baton's cursor {baton.cursor} is not in the history of HEAD",
            )
        if is_handoff and (dangling := self.dangling(baton.artifacts)):
            return (
                LegOutcome.STALE,
                f"the baton's {dangling[0].kind} {dangling[0].ref} no longer exists",
            )
        return None
