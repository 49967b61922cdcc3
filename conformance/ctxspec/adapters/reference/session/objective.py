"""The `objective` profile, tested on `Session`."""

from dataclasses import asdict

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import OnSession
from ctxspec.support.values import Record


class ReferenceObjective(OnSession, ctxspec.Objective):
    refusals = (library.InvalidInput, library.Undecided)

    def say(self, role: str, text: str, durable: bool | None) -> None:
        self._session.append(role, text, request=durable)

    def pin(self) -> Record | None:
        pin = self._session.objective.pin
        return asdict(pin) if pin else None

    def digest(self, pin_id: str, text: str) -> str:
        return library.Pin.of(pin_id, text).digest

    def reset(self) -> None:
        self._session.reset()

    def work(self) -> list[str]:
        return [
            message["content"] for message in self._session.turn().messages() if message["content"]
        ]

    def reconcile(self, carried: Record | None) -> str:
        return self._session.objective.reconcile(library.Pin(**carried) if carried else None)

    def decide(self) -> None:
        self._session.objective.decide()

    def replace(self, text: str) -> None:
        self._session.objective.replace(text)

    def finish(self) -> None:
        self._session.objective.finish()
