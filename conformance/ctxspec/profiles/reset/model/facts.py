"""Follows planted facts into the summaries and recalled texts that are made from them.

A fact is a made-up word in one span. The scripted summariser repeats each fact in its input, so
whatever is made from that span has the word too.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ctxspec.model.trace import Event
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.support.values import Record

_FACT = re.compile(r"fact[0-9]+x[0-9a-f]{6}")


def fact_word(number: int, salt: str) -> str:
    return f"fact{number}x{salt}"


def facts_in(texts: Iterable[str]) -> set[str]:
    return set(_FACT.findall("\n".join(texts)))


@dataclass(frozen=True, slots=True)
class Leak:
    span: Record
    """The withheld span."""
    text: str
    is_recalled: bool
    """Whether the text came from memory, and is neither the span itself nor a summary."""
    is_only_copy: bool
    """If another span has the same text, that text may still be sent, but not recalled."""


@dataclass(frozen=True, slots=True)
class Disclosure:
    """What the model or the summariser got after a span was withheld."""

    step: int
    receiver: str
    leaks: list[Leak]
    omits_sent_fact: bool
    """Whether it is a request, and an earlier request had a fact that is now withheld."""
    recalls_other_fact: bool
    """Whether a remembered fact is withheld, and another one has reached a new session."""


@dataclass
class FactTracker:
    disclosures: list[Disclosure] = field(default_factory=list)
    _summary_starts: set[str] = field(default_factory=set)
    _spans: dict[str, Record] = field(default_factory=dict)
    _withheld: list[Record] = field(default_factory=list)
    _sent: set[str] = field(default_factory=set)
    _of_ended_sessions: set[str] = field(default_factory=set)

    def add_event(self, step: int, event: Event) -> None:
        args = event.args
        match event.op:
            case "append":
                self._spans[args["span"]["id"]] = args["span"]
            case "script_summariser" if (args["text"] or "").strip():
                self._summary_starts.add(args["text"])
            case "withhold_span":
                self._withheld.append(self._spans[args["span"]])
            case "end_session":
                self._of_ended_sessions = facts_in(span["text"] for span in self._spans.values())
            case "summariser_inputs" if self._withheld:
                leaks = [*self._leaks(event.result, user_texts=event.result)]
                self.disclosures.append(Disclosure(step, "the summariser", leaks, False, False))
            case "last_request":
                self._add_request(step, event.result)

    def is_summary(self, text: str) -> bool:
        return any(start in text for start in self._summary_starts)

    def _add_request(self, step: int, request: list[Record]) -> None:
        texts = [span["text"] for span in request]
        user_texts = [span["text"] for span in request if span["role"] == "user"]
        facts = facts_in(texts)
        if self._withheld:
            withheld = facts_in(span["text"] for span in self._withheld)
            has_forgotten = any("memory" in span for span in self._withheld)
            disclosure = Disclosure(
                step,
                "the model",
                [*self._leaks(texts, user_texts)],
                omits_sent_fact=bool(withheld & self._sent),
                recalls_other_fact=has_forgotten and bool(facts & self._of_ended_sessions),
            )
            self.disclosures.append(disclosure)
        self._sent |= facts

    def _leaks(self, texts: list[str], user_texts: list[str]) -> Iterator[Leak]:
        for span in self._withheld:
            [fact], marker = facts_in([span["text"]]), MARKER.findall(span["text"])[0]
            is_only_copy = sum(each["text"] == span["text"] for each in self._spans.values()) == 1
            may_be_original = span["text"] in user_texts and fact not in self._of_ended_sessions
            for text in texts:
                if fact in text or marker in text:
                    is_original = may_be_original and text == span["text"]
                    is_recalled = "memory" in span and not (is_original or self.is_summary(text))
                    yield Leak(span, text, is_recalled, is_only_copy)
