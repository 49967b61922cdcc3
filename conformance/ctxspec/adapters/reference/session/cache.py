"""The `cache` profile, tested on `Session` and `govern`."""

from dataclasses import asdict

import ctxspec
import ctxspec_reference as library
from ctxspec.adapters.reference.base import OnSession
from ctxspec.support.values import Record


class ReferenceCache(OnSession, ctxspec.Cache):
    governor = True

    def say(self, role: str, text: str) -> None:
        self._session.append(role, text)

    def request(self, model: str, instructions: str, tools: list[Record], now: int) -> Record:
        session = self._at(now)
        system_spans = [
            span for span in session.context() if span.role == "system" and not span.withheld
        ]
        if [span.text for span in system_spans] != [instructions]:
            for span in system_spans:
                session.tombstone(span.id)
            session.append("system", instructions)
        system_prompt, *messages = (message["content"] for message in session.turn().messages())
        key = session.cache_key(model, tools)
        return {"key": key, "instructions": system_prompt, "tools": tools, "messages": messages}

    def telemetry(self, key: str, read: int, written: int, now: int) -> None:
        self._at(now).cache.observe(key, read)

    def belief(self, key: str, now: int) -> str:
        return self._at(now).cache.belief(key, self.lifetime_ms)

    def govern(self, prefixes: list[Record], headroom: dict[str, int]) -> Record:
        workload = [library.Prefix(**prefix) for prefix in prefixes]
        return asdict(library.govern(workload, **headroom, lifetime_ms=self.lifetime_ms))
