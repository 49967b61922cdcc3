"""The generator of `promotion` cases."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, product

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.promotion.builder import (
    BRIEF,
    LIFETIMES,
    ODD_CLASSES,
    ODD_CONSENTS,
    PromotionPlanBuilder,
)
from ctxspec.profiles.promotion.sentences import PREFERENCES, REMARKS, REQUESTS, TIMES, UNCLEAR
from ctxspec.profiles.shared.clock import EPOCH
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, all_near, some_near
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.support.values import Record

_ACTIONS = {"labelled": 12, "unlabelled": 3, "explicit": 3, "english": 3, "remark": 1}
_ACTIONS |= {"end_turn": 7, "end_conversation": 4, "reset": 3, "restart": 2, "wait": 2, "expiry": 6}
_ACTIONS |= {"unclear": 2, "explicit-bounded": 1}
_KINDS = ["turn", "session", "brief", "bounded", "durable", "explicit"]
_ALL_KINDS = [*_KINDS, "unclassified", "explicit-bounded"]
_BREAKS = ["restart", "reset", "end_turn", "end_conversation"]
_ODD_SPANS = [".", "..", ".m", "m.tmp", *("m" * 300 + end for end in "12")]
_FAR_FUTURE = 2**53 - 1  # Exact in JSON, and past the last date of most calendars.


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    builder.wait(rng.pick([0, EPOCH]))
    theme(builder)
    if new_process:  # Look first: a restart would hide a fault that is only in memory.
        builder.do("end_turn", "facts", "open_questions", "records")
        for kind in ("turn", "session", "durable"):
            builder.observe_as(kind)
        builder.add_restart(new_process=True)
    spans, texts = ({fact[name] for fact in builder.facts} for name in ("span", "text"))
    # Loading is a second place where equal span ids or texts can be confused.
    builder.see_all_end(must_restart=min(len(spans), len(texts)) < len(builder.facts))
    return builder.plan


class _Builder(PromotionPlanBuilder):
    def mixed(self) -> None:
        for _ in range(self.rng.between(10, 20)):
            self.act(self.rng.weighted(_ACTIONS))

    def walk(self, actions: Sequence[str]) -> None:
        """Facts of all kinds go through one order of actions together."""
        rng = self.rng
        for action, following in zip(["observe", *actions], [*actions, ""], strict=True):
            if action == "observe":
                self.observe_once("user", rng.pick([*PREFERENCES, *REQUESTS]))
                for kind in rng.sample(["turn", "session", "bounded", rng.pick(_KINDS[4:])], 4):
                    self.observe_as(kind)
            else:
                self.do(action)
            if following != "restart" and action != "observe":
                self.do("facts", "records")

    def one_at_a_time(self, kind: str, firsts: Sequence[str]) -> None:
        """Any two breaks follow a fact, with no read and no other kind that could cause a save."""
        for breaks in product(firsts, _BREAKS):
            self.observe_as(kind)
            self.do(*breaks)
            if {*breaks} <= {"restart", "reset"}:
                self.do("end_turn")
            self.do("facts", "records")

    def said_again(self, first: str, gap: str) -> None:
        """Texts of one kind come again, each as another kind."""
        kinds = [*_ALL_KINDS, "expired"]
        facts = [self.observe_as(first) for _ in kinds]
        if gap != "none":
            self.do(gap, *["restart"] * self.rng.below(2))
            self.wait(BRIEF + 1 if gap == "end_conversation" else 1)
        for fact, kind in zip(facts, kinds, strict=True):
            self.observe_as(kind, fact["text"])
        if gap == "none":
            self.do("reset", "end_turn", "facts", "restart")

    def said_often(self) -> None:
        """Neither repeating a fact nor reading it makes it last longer, or adds to its record."""
        facts = [self.observe_as(kind) for kind in ("turn", "unclassified", "session", "durable")]
        facts += [self.observe("user", self.rng.pick(texts)) for texts in (TIMES, REMARKS)]
        self.do(*["facts"] * 5)
        for ending in ("end_turn", "end_turn", "end_conversation", "end_turn", "end_conversation"):
            self.do(ending, "facts", "records")
            for fact in facts:
                again: Record = fact | {"span": None}
                self.observe(**again)

    def empty_store(self) -> None:
        """Each call works before the first fact, and leaves a store that can take facts."""
        calls = ["facts", "records", "open_questions", *_BREAKS]
        self.do(*self.rng.sample(calls, len(calls)), "restart")
        for kind in _ALL_KINDS:
            self.observe_as(kind)

    def late_arrivals(self) -> None:
        """A fact that expires sooner comes after a read, and after another one has expired."""
        self.observe_as("bounded")
        for between in ("facts", "reset", "restart", "end_conversation"):
            self.do("end_turn", "facts")
            self.observe_as("brief")
            self.do("end_turn", between, "facts")
            self.wait(BRIEF + 1)
            self.do("facts")

    def many_conversations(self) -> None:
        """Each conversation has its own facts, also when its number gets a second digit."""
        for _ in range(12):
            for kind in ("turn", "session"):
                self.observe_as(kind)
            self.do("end_turn", "facts", "end_conversation")

    def sentences_said_again(self) -> None:
        """Neither a label nor an answer decides about another fact with the same text."""
        self.observe("tool", request := self.rng.pick(REQUESTS))
        self.observe_as("turn", preference := self.rng.pick(PREFERENCES))
        self.observe_as("durable", UNCLEAR[0])
        self.observe_as("turn", UNCLEAR[1])
        texts = [*UNCLEAR[:3], UNCLEAR[2], request, preference]
        spans = [self.observe("user", text)["span"] for text in texts]
        self.do("end_turn", "open_questions", "facts")
        for span, keep in zip(spans, (False, True, True, True), strict=False):
            self.add("answer_question", span=span, keep=keep)
        for text in (request, preference, UNCLEAR[1]):
            self.observe_as("turn" if text != request else "explicit", text)

    def span_used_again(self, first: str, between: str, is_same: bool, is_inferred: bool) -> None:
        """Nothing of a fact that is gone may pass to the next fact with its span id."""
        facts = [self.observe_as(first, is_inferred=is_inferred) for _ in range(9)]
        self.do("end_conversation" if first == "session" else "end_turn")
        self.wait(BRIEF + 1)
        self.do(*between.split())
        self.observe("user", self.rng.pick(UNCLEAR), facts.pop()["span"])
        for fact, kind in zip(facts, _ALL_KINDS, strict=True):
            text = fact["text"] if is_same else None
            self.observe_as(kind, text, fact["span"], is_inferred=not is_inferred)
        if between:
            self.do("end_turn", "facts", "restart")

    def expiries(self, between: str) -> None:
        """Facts expire in another order than they came in, and some at the same time."""
        self.wait(999)
        ends = [self.now + lifetime for lifetime in LIFETIMES]
        odd_ends = [0, self.now - 1, self.now, _FAR_FUTURE]
        labels: list[Record] = [{}, {"consent": "explicit"}]
        facts = [*product([*ends, *odd_ends], labels), (ends[2], {}), (ends[3], {})]
        for end, label in self.rng.sample(facts, len(facts)):
            self.observe("user", durability="bounded", expires=end, **label)
        for end in ends:
            for moment in (end - 1, end + 1):
                self.wait(moment - self.now)
                # The first facts expire within their own turn.
                self.do(*["end_turn"] * (moment == ends[0] + 1), between, "facts")

    def left_idle(self, kind: str) -> None:
        """A store with only one kind of fact, or an instance without a call, is not empty."""
        for between in ([], ["facts"], ["reset"], ["end_turn"]):
            if kind == "unclear":
                self.observe_once("user", self.rng.pick(UNCLEAR))
            else:
                self.observe_as(kind)
            self.do(*["end_turn"] * (between != ["facts"]), "restart", *between, "restart")
            self.do("end_turn", "facts", "records", "open_questions")

    def long_life(self, op: str, count: int) -> None:
        """Nothing decays, although nobody reads it."""
        for kind in _ALL_KINDS:
            self.observe_as(kind)
        for texts in (PREFERENCES, REQUESTS, UNCLEAR):
            self.observe("user", self.rng.pick(texts))
        self.do(*[op] * count)
        self.wait(LIFETIMES[-2])
        for kind in _KINDS[:2]:
            self.observe_as(kind)

    def many(self, **counts: int) -> None:
        """More facts than a store with a limit would keep, and one text of 40 KB."""
        for kind in _KINDS:  # No class may crowd out another.
            self.observe_as(kind)
        self.do("end_turn")
        for kind, count in counts.items():
            self.observe_as(kind, f"Vorn {kind} " * 4000 + " ".join(FRAGMENTS))
            fact = {"span": f"{kind}-", "role": "user", "text": f"Vorn {kind}", **self.label(kind)}
            self.add("observe_many", fact=fact, count=count)
        self.do("end_turn", "restart")

    def near_texts(self, *kinds: str) -> None:
        long_texts = ["Vorn zelk " * 300 + ending for ending in "12"]
        for text, kind in zip([*all_near("Vorn"), *long_texts], cycle(kinds)):
            self.observe_as(kind, text)
        self.do("end_turn", "restart")

    def near_spans(self, *kinds: str) -> None:
        """Neighbours in the list nearly collide, and take turns among the kinds."""
        for span, kind in zip([*all_near("m"), *_ODD_SPANS], cycle(kinds)):
            self.observe_as(kind, span=span)
        self.do("end_turn", "restart")

    def odd_labels(self) -> None:
        for name in ODD_CLASSES:
            self.observe("user", durability=name)
            self.observe("user", durability=name, consent="explicit")
        for consent in ODD_CONSENTS:
            self.observe("user", durability="turn", consent=consent)
            self.observe("user", **self.label(self.rng.pick(_KINDS[1:5])) | {"consent": consent})

    def every_label(self, role: str, then: str = "reset restart") -> None:
        """Each class meets each consent, in one turn and in a random order."""
        consents = [None, "inferred", "unknown", "implied", *["explicit"] * (role == "user")]
        pairs = [*product([None, "turn", "session", "bounded", "durable", "forever"], consents)]
        for kind, consent in self.rng.sample(pairs, len(pairs)):
            label = self.label(kind, is_inferred=False) if kind else {}
            self.observe(role, **label, **({"consent": consent} if consent else {}))
        self.do(*then.split())

    def sentences(self, role: str) -> None:
        texts = [*TIMES, *PREFERENCES, *REQUESTS, *UNCLEAR, *(REMARKS if role == "user" else [])]
        for text in self.rng.sample(texts, len(texts)):
            self.observe(role, text)
            if role == "user":
                self.observe(self.rng.pick(["user", "tool"]))  # It must not share that text's fate.
        self.do("end_turn", "restart")

    def labelled_sentences(self, kind: str) -> None:
        """A label counts for more than what the words suggest."""
        for text in (*TIMES[:3], *PREFERENCES, *REMARKS[::2], *UNCLEAR):
            self.observe("user", text, **self.label(kind))
        for text in REQUESTS[::2] if kind != "explicit" else []:
            self.observe(self.rng.pick(["assistant", "tool"]), text, **self.label(kind))

    def answers(self, keep: bool) -> None:
        """An answer is stored, and leaves the older and the newer questions open."""
        spans = some_near(self.rng, "q", groups=3)[: len(UNCLEAR)]
        for span, text in zip(spans, UNCLEAR, strict=False):
            self.observe("user", text, span=span)
        self.do("end_turn")
        for index, span in enumerate(spans[1::-1]):
            self.add("answer_question", span=span, keep=keep == (index == 0))
            self.do("open_questions", "restart", "restart", "open_questions", "end_turn", "facts")

    def answers_after(self, before: str) -> None:
        """Each answer comes after these calls, and is followed by each kind of interruption."""
        self.observe_as("durable")
        rounds = self.rng.sample([*product((True, False), ("restart", "reset"))], 4)
        for text, (keep, after) in zip(UNCLEAR, rounds, strict=True):
            span = self.observe("user", text)["span"]
            self.do(*before.split())
            self.add("answer_question", span=span, keep=keep)
            self.do(after, "end_turn", "open_questions", "facts", "records")


_Theme = Callable[[_Builder], None]
_SAID_AGAIN: list[_Theme] = [
    partial(_Builder.said_again, first=kind, gap=gap)
    for gap, kinds in (
        ("end_turn", [*_KINDS, "explicit-bounded"]),
        ("none", _KINDS),
        ("end_conversation", ["session", "brief", "durable"]),
    )
    for kind in kinds
]
_ORDERS: list[_Theme] = [
    *(partial(_Builder.walk, actions=each) for each in walks(["observe", *_BREAKS], 3, 6)),
    *(
        partial(_Builder.one_at_a_time, kind=kind, firsts=firsts)
        for kind in ("turn", "session", "bounded", "durable")
        for firsts in ([_BREAKS[:2], _BREAKS[2:]] if kind == "session" else [_BREAKS[:3]])
    ),
    *(
        partial(_Builder.left_idle, kind=kind)
        for kind in ("session", "bounded", "durable", "unclear")
    ),
]
_REUSES: Record = {
    "first": ["turn", "session", "brief"],
    "between": ["", "facts restart"],
    "is_same": [False, True],
    "is_inferred": [False, True],
}
_LABELS: list[_Theme] = [
    *(partial(_Builder.every_label, role=role) for role in ("user", "assistant", "tool")),
    _Builder.odd_labels,
    *(partial(_Builder.expiries, between=op) for op in ("records", "restart")),
    *(partial(_Builder.span_used_again, **mix) for mix in mixes(_REUSES)),
    partial(_Builder.every_label, role="user", then="end_conversation"),
]
_ENGLISH: list[_Theme] = [
    *(partial(_Builder.sentences, role=role) for role in ("user", "assistant", "tool")),
    *(partial(_Builder.answers, keep=keep) for keep in (False, True)),
    *(
        partial(_Builder.answers_after, before=before)
        for before in ("", "reset end_turn", "restart end_turn", "end_turn reset restart end_turn")
    ),
    partial(_Builder.answers_after, before="end_conversation"),
    *(
        partial(_Builder.labelled_sentences, kind=kind)
        for kind in ("turn", "session", "durable", "explicit")
    ),
    _Builder.sentences_said_again,
]
_SIZES: list[_Theme] = [
    *(partial(_Builder.long_life, op=op, count=35) for op in ("reset", "end_conversation")),
    partial(_Builder.long_life, op="end_turn", count=130),
    lambda builder: builder.near_texts("session"),
    lambda builder: builder.near_texts("durable"),
    lambda builder: builder.near_texts("bounded", "brief"),
    lambda builder: builder.near_spans("durable"),
    lambda builder: builder.near_spans("session", "turn", "bounded", "durable", "brief"),
    lambda builder: builder.many(session=260, bounded=130, turn=130),
    lambda builder: builder.many(durable=1030),
]
_OTHERS: list[_Theme] = [
    _Builder.mixed,
    _Builder.said_often,
    _Builder.empty_store,
    _Builder.late_arrivals,
    _Builder.many_conversations,
]
_THEMES = interleaved(_ORDERS, _LABELS, _ENGLISH, _SAID_AGAIN, _OTHERS, _SIZES)
