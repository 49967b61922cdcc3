"""Opens legs, and closes each one at a safe point with a baton for the next."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from os import PathLike
from pathlib import Path

from ctxspec_reference.budget.ledger import MODEL_AXES, Account, Axis, Limits
from ctxspec_reference.relay.baton import Baton, Pointer, Tombstone, is_one_line, read_baton
from ctxspec_reference.relay.lease import Lease
from ctxspec_reference.relay.repository import Repository
from ctxspec_reference.relay.state import TABLES, Goal, Phase, Progress, RelayState
from ctxspec_reference.relay.verifier import Rejection, Verifier
from ctxspec_reference.relay.vocabulary import LegOutcome, RelayReason
from ctxspec_reference.session.session import Session
from ctxspec_reference.store.costs import CostCounter, text_counter
from ctxspec_reference.store.database import DatabaseBacked
from ctxspec_reference.store.span import Role, Span, ToolCall
from ctxspec_reference.support.arguments import (
    as_tuple,
    check_count,
    check_fraction,
    check_id,
    check_text,
    check_type,
)
from ctxspec_reference.support.clock import Clock, wall_clock
from ctxspec_reference.support.counting import TextCounter
from ctxspec_reference.support.errors import Exhausted, InvalidInput, RelayError
from ctxspec_reference.support.text_files import write_atomically
from ctxspec_reference.view.query import Query
from ctxspec_reference.view.view import View

_DEFAULT_NEXT_ACTION = "Look at the work tree, and go on."
_TOMBSTONE_NOTES = {
    RelayReason.ROTATED: "The leg reached its share of the ceiling.",
    RelayReason.GOAL_DONE: "done_when holds.",
    RelayReason.NO_PROGRESS: "The last legs left neither a commit nor an artifact.",
    RelayReason.IDLE_PARKED: "Parked at a safe point.",
    RelayReason.PARKED_UNSAFE: "Parked away from a safe point.",
}


class Relay(DatabaseBacked):
    def __init__(
        self,
        folder: str | PathLike[str],
        repository: str | PathLike[str],
        *,
        is_done: Callable[[str], bool],
        tree_passes: Callable[[], bool],
        resolves: Callable[[Pointer], bool] = lambda pointer: False,
        limits: Limits | None = None,
        count: TextCounter | None = None,
        arm_at: float = 0.7,
        patience: int = 3,
        warn_at: float = 0.8,
        on_warning: Callable[[Account], object] | None = None,
        clock: Clock = wall_clock,
    ) -> None:
        """`is_done` is called with the goal's `done_when`.

        `resolves` says whether the target of an `issue`, `memory` or `ledger` pointer exists.
        """
        check_fraction("arm_at", arm_at)
        check_count("patience", patience)
        if limits is not None:
            check_type("limits", limits, Limits)
        self._is_done, self._tree_passes = is_done, tree_passes
        self._arm_at, self._patience = Fraction(str(arm_at)), patience
        self._repository = Repository(repository)
        self._verifier = Verifier(self._repository, resolves)
        folder = Path(folder).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        self._baton_file = folder / "baton.json"
        self._lease = Lease(folder / "lease")
        self._is_open = False
        self._running_tools = 0
        super().__init__(folder / "relay.db", TABLES)
        self._state = RelayState(self._database)
        with self._closing_on_error(), self._database.transaction():
            if limits is not None:
                self._state.set_context_limit(limits.context_tokens)
                # The session would reset a full context at once, and not at a safe point.
                limits = replace(limits, context_tokens=None)
            self.session = Session(
                self._database,
                limits,
                count=count,
                warn_at=warn_at,
                on_warning=on_warning,
                clock=clock,
            )
            self._costs = CostCounter(text_counter(self.session.unit, count))

    def launch(self, goal: Goal, instructions: str | None = None) -> None:
        """Take the lease and open the first leg."""
        check_type("goal", goal, Goal)
        if goal.max_legs == 0:
            raise InvalidInput("max_legs", "must be at least 1, or None for no limit")
        with self._taking_lease(), self._database.transaction():
            if self._state.is_launched:
                raise RelayError("the relay has already been launched. Call resume() instead.")
            self._state.launch(goal, Progress(Phase.IN_LEG, 1, self._repository.head()))
            if instructions is not None:
                self.session.append(Role.SYSTEM, instructions)
            self.session.append(Role.USER, goal.objective, request=True)
            self.session.append(Role.USER, f"Done when: {goal.done_when}", request=False)
            self.view()  # This raises `Overflow` if the goal does not fit the ceiling.
        self._is_open = True

    def resume(self, trust: bool = False) -> LegOutcome:
        """Verify the baton, then open the next leg, or continue a leg that was left open.

        With `trust`, skip the verification, and use the last baton as the database has it.
        """
        with self._taking_lease(), self._database.transaction():
            outcome = self._open_leg(trust)
        self._is_open = outcome is LegOutcome.OPENED
        if not self._is_open:
            self._lease.release()
        return outcome

    def run(self, step: Callable[["Relay"], str]) -> RelayReason | LegOutcome:
        """Call `step` until the relay halts. `step` does some work and returns the next action.

        When the budget runs out, the leg is parked, so that it can go on under higher limits.
        """
        self._require_open()
        next_action = _DEFAULT_NEXT_ACTION
        while self._can_call_model():
            try:
                next_action = step(self)
            except Exhausted as error:
                if error.reason not in self.exhausted():  # It is about some other budget.
                    raise
                break
            reason = self.boundary(next_action)
            if reason is RelayReason.GOAL_DONE or reason is RelayReason.NO_PROGRESS:
                return reason
            if reason is RelayReason.ROTATED and (result := self.resume()) is not LegOutcome.OPENED:
                return result
        is_done = self._is_done(self._state.load()[0].done_when)
        if is_done and self.boundary(next_action) is RelayReason.GOAL_DONE:
            return RelayReason.GOAL_DONE
        self.park(next_action)
        return LegOutcome.EXHAUSTED

    def status(self) -> dict[Axis, Account]:
        """Return each axis's account. The context's is for this leg, and the others for all."""
        status = self.session.budget.status()
        context = replace(status[Axis.CONTEXT_TOKENS], limit=self._state.ceiling())
        return status | {Axis.CONTEXT_TOKENS: context}

    def exhausted(self) -> list[str]:
        """Return the reason code of each axis that has run out, and that no new leg renews."""
        return [
            reason
            for axis, account in self.session.budget.status().items()
            if axis is not Axis.CONTEXT_TOKENS and (reason := account.exhausted)
        ]

    def append(self, role: str, text: str, call: ToolCall | None = None) -> Span:
        """Add a span to the leg. Raise `Overflow` if the next turn could not show the span."""
        self._require_open()
        with self._database.transaction():
            span = self.session.append(role, text, call=call, request=False)
            self.session.plan(replace(self._query(), pins=[span.id]))
        return span

    def view(self) -> View:
        return self.session.plan(self._query())

    def turn(self) -> View:
        self._require_open()
        return self.session.turn(self._query())

    @contextmanager
    def tool(self) -> Iterator[None]:
        """Mark a tool as running. The leg cannot end inside this block."""
        self._require_open()
        self._running_tools += 1
        try:
            yield
        finally:
            self._running_tools -= 1

    def rely_on(self, fact: str, pointer: Pointer | None = None) -> None:
        """Name a fact that the work depends on. It blocks rotation until its pointer resolves."""
        self._require_open()
        check_id("fact", fact)
        if pointer is not None:
            check_type("pointer", pointer, Pointer)
        self._state.set_fact(fact, pointer)

    def unexternalized(self) -> list[str]:
        """Return the facts that block a rotation, because their pointers do not resolve."""
        return self._verifier.unexternalized(self._state.facts())

    def set_aside(self) -> None:
        """Let this leg end even if `tree_passes` returns False."""
        self._require_open()
        self._state.save(replace(self._state.load()[1], set_aside=True))

    def boundary(self, next_action: str, questions: Iterable[str] = ()) -> RelayReason | None:
        """Offer a point at which the leg may end. Return None if the leg need not end yet."""
        self._require_open()
        check_text("next_action", next_action, may_be_blank=True)
        questions = as_tuple("questions", questions)
        goal, progress = self._state.load()
        is_done = self._is_done(goal.done_when)
        spent = self.session.budget.status()[Axis.CONTEXT_TOKENS].spent
        if not is_done and spent < self._arm_at * self._state.ceiling():
            return None
        if is_done and self._is_nothing_running():
            reason, progress = RelayReason.GOAL_DONE, replace(progress, phase=Phase.DONE)
        elif not self._is_safe_point(progress, next_action):
            return RelayReason.ARMED
        elif self.unexternalized():
            return RelayReason.NOT_EXTERNALIZED
        else:
            is_idle = self._repository.head() == progress.opened_at and not self._state.facts()
            idle_legs = progress.idle_legs + 1 if is_idle else 0
            reason = RelayReason.NO_PROGRESS if idle_legs > self._patience else RelayReason.ROTATED
            progress = replace(progress, phase=Phase.BETWEEN_LEGS, idle_legs=idle_legs)
        self._close_leg(reason, progress, next_action, questions)
        if reason is not RelayReason.ROTATED:
            self._lease.release()
        return reason

    def park(self, next_action: str = _DEFAULT_NEXT_ACTION) -> RelayReason:
        """Write a baton and release the lease. `resume` continues the same leg."""
        check_text("next_action", next_action, may_be_blank=True)
        self._lease.take()
        reason = RelayReason.IDLE_PARKED
        if self._is_open:
            progress = self._state.load()[1]
            if not self._is_safe_point(progress, next_action) or self.unexternalized():
                reason = RelayReason.PARKED_UNSAFE
            self._close_leg(reason, progress, next_action, ())
        self._lease.release()
        return reason

    def stop(self) -> None:
        """End the relay permanently."""
        with self._taking_lease():
            progress = self._state.load()[1]
        if progress.phase != Phase.DONE:
            self._state.save(replace(progress, phase=Phase.STOPPED))
        self.park()

    def batons(self) -> list[Baton]:
        """Return the last baton of each leg. Each lists only the artifacts of its own leg."""
        return self._state.batons()

    def close(self) -> None:
        self._is_open = False
        self._lease.release()
        super().close()

    @contextmanager
    def _taking_lease(self) -> Iterator[None]:
        """Take the lease. If the block raises, release it again unless it was already held."""
        had_lease = self._lease.is_held
        self._lease.take()
        try:
            yield
        except BaseException:
            if not had_lease:
                self._lease.release()
            raise

    def _require_open(self) -> None:
        if not self._is_open:
            raise RelayError("this Relay object has no open leg. Call launch() or resume() first.")

    def _query(self) -> Query:
        """A blank intent matches nothing, so no view shows the transcript of an earlier leg."""
        return Query([""], budget=self._state.ceiling())

    def _can_call_model(self) -> bool:
        status = self.session.budget.status()
        return not any(status[axis].exhausted for axis in MODEL_AXES)

    def _is_nothing_running(self) -> bool:
        return not self._running_tools and not self._repository.is_mid_operation()

    def _is_safe_point(self, progress: Progress, next_action: str) -> bool:
        is_ready = self._is_nothing_running() and is_one_line(next_action)
        return is_ready and (progress.set_aside or self._tree_passes())

    def _close_leg(
        self, reason: RelayReason, progress: Progress, next_action: str, questions: tuple[str, ...]
    ) -> None:
        goal, head = self._state.load()[0], self._repository.head()
        if (pin := self.session.objective.pin) is None:
            raise RelayError("the objective was finished, so there is none to put in the baton")
        baton = Baton(
            progress.leg,
            pin,
            goal.done_when,
            head,
            next_action if is_one_line(next_action) else _DEFAULT_NEXT_ACTION,
            questions,
            tuple(dict.fromkeys(pointer for pointer in self._state.facts().values() if pointer)),
            Tombstone(reason, head, " ".join([_TOMBSTONE_NOTES[reason], *self.exhausted()])),
        )
        # Write the file first. If the process dies before the database is updated, the leg is
        # still open, and the baton is still valid for it.
        write_atomically(self._baton_file, baton.to_json())
        with self._database.transaction():
            self._state.save_baton(baton)
            self._state.save(progress)
        self._is_open = False

    def _open_leg(self, trust: bool) -> LegOutcome:
        goal, progress = self._state.load()
        if progress.phase in (Phase.DONE, Phase.STOPPED):
            return LegOutcome(progress.phase)
        is_between_legs = progress.phase == Phase.BETWEEN_LEGS
        if not self._can_call_model() or (is_between_legs and progress.leg == goal.max_legs):
            return LegOutcome.EXHAUSTED
        stored_batons = self._state.batons(last=1)
        if stored_batons and not trust and (rejection := self._check_baton(goal, progress)):
            logging.getLogger("ctxspec_reference").error("%s: %s", self._baton_file, rejection[1])
            return rejection[0]
        if is_between_legs:
            self._begin_next_leg(
                stored_batons[0] if trust else read_baton(self._baton_file), progress
            )
        if self._state.ceiling() < goal.ceiling:
            self.view()  # This raises `Overflow` if the limit was lowered too far.
        return LegOutcome.OPENED

    def _check_baton(self, goal: Goal, progress: Progress) -> Rejection | None:
        try:
            baton = read_baton(self._baton_file)
        except InvalidInput as error:
            return LegOutcome.INVALID_BATON, str(error)
        return self._verifier.rejection(baton, self.session.objective.pin, goal, progress)

    def _begin_next_leg(self, baton: Baton, last: Progress) -> None:
        self.session.reset()
        self._state.clear_facts()
        head = self._repository.head()
        self._state.save(Progress(Phase.IN_LEG, last.leg + 1, head, last.idle_legs))
        lines = [f"Done when: {baton.done_when}", f"Work so far: commit {baton.cursor}"]
        details = [f"Open question: {question}" for question in baton.open_questions]
        details += (f"See {artifact.kind} {artifact.ref}" for artifact in baton.artifacts)
        lines += self._leaving_room(details)
        self.session.append(Role.USER, "\n".join(lines), request=False)
        action = f"Next: {baton.next_action}"
        if self._costs.of_text(action) > self._state.ceiling() / 2:
            action = f"Next: see next_action in {self._baton_file.name}."
        self.session.append(Role.USER, action, request=True)

    def _leaving_room(self, lines: list[str]) -> list[str]:
        """Return the first lines, so that a large baton does not fill the new leg."""
        room = self._arm_at * self._state.ceiling() / 2
        totals = accumulate(self._costs.of_text(f"{line}\n") for line in lines)
        shown = sum(total <= room for total in totals)
        rest = f"{len(lines) - shown} more questions and pointers are in {self._baton_file.name}."
        return lines if shown == len(lines) else [*lines[:shown], rest]
