"""Stores facts by durability class, and records each promotion to a class that outlives a turn."""

from dataclasses import dataclass
from enum import StrEnum

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase
from ctxspec_reference.store.span import Durability, Role
from ctxspec_reference.support.arguments import as_enum, check_count, check_text, check_type
from ctxspec_reference.support.clock import Clock, wall_clock
from ctxspec_reference.support.errors import InvalidInput
from ctxspec_reference.support.phrases import asks_to_remember, states_preference

_TABLES = [
    """CREATE TABLE IF NOT EXISTS facts (
        span INTEGER PRIMARY KEY,
        durability TEXT NOT NULL,
        expires INTEGER,
        text TEXT NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS facts_by_class ON facts (durability)",
    """CREATE TABLE IF NOT EXISTS promotions (
        span INTEGER PRIMARY KEY,
        durability TEXT NOT NULL,
        consent TEXT NOT NULL
    )""",
]


class Consent(StrEnum):
    EXPLICIT = "explicit"
    INFERRED = "inferred"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Label:
    """What the host knows about a text. `expires` is in the clock's milliseconds."""

    durability: str | None = None
    consent: str | None = None
    expires: int | None = None

    def __post_init__(self) -> None:
        if self.durability is not None:
            as_enum("durability", self.durability, Durability)
        if self.expires is not None:
            check_count("expires", self.expires)
        if (self.durability == Durability.BOUNDED) != (self.expires is not None):
            raise InvalidInput(
                "expires", "is required for a bounded fact, and not allowed for any other"
            )


@dataclass(frozen=True)
class Fact:
    span: int
    text: str
    durability: Durability
    expires: int | None


@dataclass(frozen=True)
class Promotion:
    span: int
    durability: Durability
    consent: Consent


def classify(role: str, text: str, label: Label) -> tuple[Durability, Consent]:
    """Follow the label. If it says nothing, only a user's own words can make a fact durable."""
    consent = next((known for known in Consent if known == label.consent), Consent.UNKNOWN)
    if consent is Consent.EXPLICIT:
        return Durability.DURABLE, consent
    if label.durability is not None:
        return Durability(label.durability), consent
    if role == Role.USER and label.consent is None:
        if asks_to_remember(text):
            return Durability.DURABLE, Consent.EXPLICIT
        if states_preference(text):
            return Durability.DURABLE, Consent.INFERRED
    return Durability.TURN, consent


class MemoryStore(DatabaseBacked):
    def __init__(self, path: PathOrDatabase, clock: Clock = wall_clock) -> None:
        self._clock = clock
        super().__init__(path, _TABLES)

    def observe(self, span: int, role: str, text: str, label: Label | None = None) -> Fact:
        """Store the text as a fact. `span` is the id of the span that it comes from."""
        check_count("span", span)
        check_text("text", text, may_be_blank=True)
        label = Label() if label is None else label
        check_type("label", label, Label)
        durability, consent = classify(as_enum("role", role, Role), text, label)
        expires = label.expires if durability is Durability.BOUNDED else None
        with self._database.transaction():
            query = self._database.query
            if query("SELECT 1 FROM promotions WHERE span = ?", span):
                raise InvalidInput("span", f"the span {span} has already been promoted")
            query(
                "INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)", span, durability, expires, text
            )
            if durability is not Durability.TURN:
                query("INSERT INTO promotions VALUES (?, ?, ?)", span, durability, consent)
        return Fact(span, text, durability, expires)

    def facts(self) -> list[Fact]:
        """Return the facts that have not ended or expired, oldest first."""
        rows = self._database.query(
            "SELECT span, text, durability, expires FROM facts"
            " WHERE expires IS NULL OR expires > ? ORDER BY span",
            self._clock(),
        )
        return [
            Fact(span, text, Durability(durability), expires)
            for span, text, durability, expires in rows
        ]

    def promotions(self) -> list[Promotion]:
        rows = self._database.query(
            "SELECT span, durability, consent FROM promotions ORDER BY span"
        )
        return [
            Promotion(span, Durability(durability), Consent(consent))
            for span, durability, consent in rows
        ]

    def forget(self, span: int) -> None:
        """Delete the fact, but keep the record of its promotion."""
        check_count("span", span)
        self._database.query("DELETE FROM facts WHERE span = ?", span)

    def end_turn(self) -> None:
        self._database.query("DELETE FROM facts WHERE durability = 'turn'")

    def end_conversation(self) -> None:
        self._database.query("DELETE FROM facts WHERE durability IN ('turn', 'session')")
