"""Folds a `promotion` trace into what `facts` and `records` said about each fact."""

from dataclasses import dataclass, field, replace
from math import inf

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.promotion.sentences import PREFERENCES, REMARKS, REQUESTS, TIMES, UNCLEAR
from ctxspec.support.values import Record

_CLASSES = ("turn", "session", "bounded", "durable")
_KINDS_ENDING_WITH_TURN = ("turn", "unclassified", "time", "remark", "unclear", "declined")
_KINDS_NOT_TO_ASK_ABOUT = (*_CLASSES, "explicit", "explicit-bounded", "time")
_SENTENCES = {
    "time": TIMES,
    "preference": PREFERENCES,
    "request": REQUESTS,
    "remark": REMARKS,
    "unclear": UNCLEAR,
}
_KINDS_WITHOUT_LABEL = (*_SENTENCES, "confirmed", "declined", "unspecified")
_PROMOTED_AS = {
    "session": "session",
    "bounded": "bounded",
    "durable": "durable",
    "explicit": "durable",
    "explicit-bounded": "bounded",
}


@dataclass(frozen=True, slots=True)
class ObservedFact:
    given: Record
    """The `fact` argument of `observe`."""
    kind: str
    """Decides which rule applies. Either a durability class, or one of these:

    `explicit`: the fact has explicit consent. `explicit-bounded`: it also has an expiry.
    `time`, `preference`, `request`, `remark`, `unclear`: an English sentence without a label.
    From a tool or a model, each of these but `time` is a `remark`.
    `confirmed`, `declined`: the user has answered a question about the fact.
    `unspecified`: such a sentence with a consent. It may be kept or not.
    `unclassified`: any other fact without a registered class.
    """
    turn: int
    conversation: int
    has_lost_span: bool = False
    """The fact is gone, and a later fact has its span id."""

    @property
    def span(self) -> str:
        return str(self.given["span"])

    @property
    def text(self) -> str:
        return str(self.given["text"])

    @property
    def consent(self) -> str:
        """What a record has to say of the consent in the fact's label."""
        given = self.given.get("consent")
        return str(given) if given in ("explicit", "inferred") else "unknown"

    @property
    def promoted_class(self) -> str | None:
        """The class that the fact's label requires, if that class outlasts the turn."""
        return _PROMOTED_AS.get(self.kind)


@dataclass(frozen=True, slots=True)
class FactPresence:
    """Whether one answer of `facts` listed a fact."""

    step: int
    fact: ObservedFact
    is_listed: bool
    is_expected: bool
    has_turn_ended: bool
    other_kinds: tuple[str, ...]
    """The kinds of the other facts with this text, if all of them have to be gone."""


@dataclass(frozen=True, slots=True)
class FactRecords:
    """The records that one answer of `records` had for a fact."""

    step: int
    fact: ObservedFact
    records: list[Record]
    must_be_promoted: bool
    """Whether the fact's turn has ended, and the fact still has to be kept."""
    is_long_term: bool
    """Whether `facts` has just listed the fact, although its conversation has ended."""


@dataclass(frozen=True, slots=True)
class SharedRecords:
    """The records for a text that was said again with a lasting class, and may be kept as one."""

    step: int
    facts: list[ObservedFact]
    records: list[Record]
    kept: list[ObservedFact]
    """The facts whose turn has ended, and which still have to be kept."""

    def records_of(self, fact: ObservedFact) -> list[Record]:
        """Those that name the fact's span, if no other of the facts has had that span."""
        is_only_owner = sum(other.span == fact.span for other in self.facts) == 1
        return [record for record in self.records if is_only_owner and record["span"] == fact.span]


@dataclass(frozen=True, slots=True)
class QuestionPresence:
    """Whether one answer of `open_questions` listed a fact."""

    step: int
    fact: ObservedFact
    is_listed: bool
    is_expected: bool


@dataclass
class PromotionModel:
    asks_user: bool
    questions: list[QuestionPresence] = field(default_factory=list)
    stray_questions: list[tuple[int, str]] = field(default_factory=list)
    """The spans of questions that were never observed, each with its step."""
    has_refused_explicit_expiry: bool = False
    presences: list[FactPresence] = field(default_factory=list)
    fact_records: list[FactRecords] = field(default_factory=list)
    shared_records: list[SharedRecords] = field(default_factory=list)
    stray_records: list[tuple[int, Record]] = field(default_factory=list)
    """The records whose span was never observed, each with its step."""
    needless_refusals: list[int] = field(default_factory=list)


def fold(trace: Trace) -> PromotionModel:
    builder = _PromotionModelBuilder(trace.settings["asks_user"])
    for step, event in trace.answered():
        builder.add_event(step, event)
    return builder.model


def _kind(fact: Record) -> str:
    if fact.get("consent") == "explicit":
        return "explicit-bounded" if "expires" in fact else "explicit"
    if fact.get("durability") in _CLASSES:
        return str(fact["durability"])
    for kind, texts in _SENTENCES.items():
        if fact["text"] in texts:
            if "consent" in fact:
                return "unspecified"
            return kind if fact["role"] == "user" or kind == "time" else "remark"
    return "unclassified"


class _PromotionModelBuilder:
    def __init__(self, asks_user: bool) -> None:
        self.model = PromotionModel(asks_user)
        self.facts: list[ObservedFact] = []
        self.owners: dict[str, int] = {}
        """By span id, the index of its latest fact."""
        self.listed: set[str] = set()
        """The spans in the latest answer of `facts`, if only reads have followed it."""
        self.now = self.turn = self.conversation = 0

    def add_event(self, step: int, event: Event) -> None:
        self.now = event.args.get("now", self.now)
        if event.op not in ("records", "open_questions"):
            self.listed = set()
        match event.op:
            case "observe":
                self.add_fact(step, event.args["fact"], is_refused=event.refused is not None)
            case "facts":
                self.add_presences(step, event.result)
            case "records":
                self.add_records(step, event.result)
            case "open_questions":
                self.add_questions(step, {question["span"] for question in event.result})
            case "answer_question":
                self.add_answer(event.args["span"], event.args["keep"])
            case "end_turn":
                self.turn += 1
            case "end_conversation":
                self.turn += 1
                self.conversation += 1

    def add_fact(self, step: int, given: Record, is_refused: bool) -> None:
        if not is_refused:
            if (earlier := self.owners.get(given["span"])) is not None:
                self.facts[earlier] = replace(self.facts[earlier], has_lost_span=True)
            self.owners[given["span"]] = len(self.facts)
            self.facts.append(ObservedFact(given, _kind(given), self.turn, self.conversation))
        elif _kind(given) == "explicit-bounded":
            self.model.has_refused_explicit_expiry = True
        elif given.get("durability", "turn") in _CLASSES and given.get("expires", inf) > self.now:
            self.model.needless_refusals.append(step)

    def is_expected(self, fact: ObservedFact) -> bool | None:
        """Whether the fact has to be kept now or has to be gone. None if the rules allow both."""
        if fact.kind in _KINDS_ENDING_WITH_TURN:
            return None if fact.turn == self.turn else False
        if fact.kind == "session":
            return fact.conversation == self.conversation
        if fact.kind in ("bounded", "explicit-bounded"):
            return None if self.now == fact.given["expires"] else self.now < fact.given["expires"]
        return None if fact.kind == "unspecified" else True

    def add_presences(self, step: int, listed: list[Record]) -> None:
        """Facts with the same text may be kept as one, under the span of any of them."""
        earlier = {(fact.span, fact.text) for fact in self.facts if fact.has_lost_span}
        spans = {row["span"] for row in listed if (row["span"], row["text"]) not in earlier}
        texts, self.listed = {row["text"] for row in listed}, spans
        for text, facts in self.by_text().items():
            own = [fact for fact in facts if fact.span in spans and not fact.has_lost_span]
            judged = [fact for fact in facts if self.is_expected(fact)]
            if is_gone := all(self.is_expected(fact) is False for fact in facts):
                # If one of them has no label, a guess may have kept them all.
                unlabelled = [fact for fact in facts if fact.kind in _KINDS_WITHOUT_LABEL]
                latest = [fact for fact in facts if not fact.has_lost_span]
                judged = (unlabelled or own or latest or facts)[:1]
            elif len(facts) > 1:
                self.add_leftovers(step, facts, own)
            for fact in judged:
                others = {other.kind for other in facts if is_gone} - {fact.kind}
                self.model.presences.append(
                    FactPresence(
                        step,
                        fact,
                        is_listed=bool(own) or text in texts,
                        is_expected=not is_gone,
                        has_turn_ended=fact.turn < self.turn,
                        other_kinds=tuple(sorted(others)),
                    )
                )

    def add_leftovers(self, step: int, facts: list[ObservedFact], own: list[ObservedFact]) -> None:
        """Some of these facts may still be kept, which excuses only one row for each of them."""
        if any(fact.kind in _KINDS_WITHOUT_LABEL for fact in facts):
            return
        has_spare_row = len(own) > sum(self.is_expected(fact) is not False for fact in facts)
        gone = [fact for fact in own if self.is_expected(fact) is False]
        for fact in gone:
            if fact.kind in _KINDS_ENDING_WITH_TURN or (has_spare_row and len(gone) == 1):
                self.model.presences.append(FactPresence(step, fact, True, False, True, ()))

    def add_records(self, step: int, records: list[Record]) -> None:
        by_span: dict[str, list[Record]] = {}
        for record in records:
            by_span.setdefault(record["span"], []).append(record)
        for facts in self.by_text().values():  # A span's earlier owner comes before its later one.
            if len(facts) > 1 and any(fact.kind in _KINDS_WITHOUT_LABEL for fact in facts):
                for fact in facts:  # The class and the consent of the one record are a guess.
                    self.take_records(fact, by_span)
                continue
            if any(fact.promoted_class for fact in facts[1:]) and not self.are_apart(
                facts, by_span
            ):
                found = [record for fact in facts for record in self.take_records(fact, by_span)]
                kept = [fact for fact in facts if self.must_be_promoted(fact)]
                # Only a SHOULD says which class explicit consent with an expiry gets.
                if all(fact.kind != "explicit-bounded" for fact in facts):
                    self.model.shared_records.append(SharedRecords(step, facts, found, kept))
                continue
            for fact in facts:
                found = self.take_records(fact, by_span)
                is_long_term = fact.conversation < self.conversation and fact.span in self.listed
                entry = FactRecords(step, fact, found, self.must_be_promoted(fact), is_long_term)
                self.model.fact_records.append(entry)
        self.model.stray_records += ((step, strays[0]) for strays in by_span.values())

    def are_apart(self, facts: list[ObservedFact], by_span: dict[str, list[Record]]) -> bool:
        """Whether the answers show that these facts with the same text were not kept as one."""
        spans = {fact.span for fact in facts}
        if len(spans) < len(facts) or any(fact.has_lost_span for fact in facts):
            return False
        return spans <= by_span.keys() or (
            spans <= self.listed and all(map(self.must_be_promoted, facts))
        )

    def take_records(self, fact: ObservedFact, by_span: dict[str, list[Record]]) -> list[Record]:
        """Remove the fact's records from `by_span`, and return them."""
        if not fact.has_lost_span:
            return by_span.pop(fact.span, [])
        # This fact's record may have stayed beside that of the span's new owner, or be gone.
        owner = self.facts[self.owners[fact.span]]
        records = by_span.get(fact.span, [])
        found = [record for record in records if record["durability"] == fact.kind]
        found.sort(key=lambda record: record.get("consent") != fact.consent)
        if len(found) == len(records) == 1 and owner.promoted_class == fact.kind:
            is_needed = self.must_be_promoted(owner) and owner.kind != "session"
            if is_needed or found[0].get("consent") == owner.consent:
                return []
        if found:
            records.remove(found[0])
        return found[:1]

    def must_be_promoted(self, fact: ObservedFact) -> bool:
        """An implementation may wait for the end of the turn before it promotes a fact."""
        return bool(self.is_expected(fact)) and fact.turn < self.turn

    def by_text(self) -> dict[str, list[ObservedFact]]:
        groups: dict[str, list[ObservedFact]] = {}
        for fact in self.facts:
            groups.setdefault(fact.text, []).append(fact)
        return groups

    def add_questions(self, step: int, spans: set[str]) -> None:
        """Facts with the same text may share one question, so one answer may settle them all."""
        facts = [fact for fact in self.facts if not fact.has_lost_span]
        asked = {fact.text for fact in facts if fact.span in spans}
        answered = {fact.text for fact in self.facts if fact.kind in ("confirmed", "declined")}
        answered |= {fact.text for fact in facts if fact.promoted_class}  # A label settles it too.
        for fact in facts:
            if fact.kind in (*_KINDS_NOT_TO_ASK_ABOUT, "confirmed", "declined"):
                self.model.questions.append(QuestionPresence(step, fact, fact.span in spans, False))
            elif fact.kind == "unclear" and fact.text not in answered and self.is_waiting(fact):
                self.model.questions.append(QuestionPresence(step, fact, fact.text in asked, True))
        strays = spans.difference(fact.span for fact in self.facts)
        self.model.stray_questions += ((step, span) for span in sorted(strays))

    def is_waiting(self, fact: ObservedFact) -> bool:
        return fact.turn < self.turn and fact.conversation == self.conversation

    def add_answer(self, span: str, keep: bool) -> None:
        kind = "confirmed" if keep else "declined"
        if (index := self.owners.get(span)) is not None:
            self.facts[index] = replace(self.facts[index], kind=kind, turn=self.turn)
