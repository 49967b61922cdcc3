"""The generator of `promotion` cases."""

from collections.abc import Callable
from functools import partial

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.promotion.builder import (
    LIFETIMES,
    ODD_CLASSES,
    ODD_CONSENTS,
    PromotionPlanBuilder,
)
from ctxspec.profiles.promotion.sentences import PREFERENCES, REMARKS, REQUESTS, TIMES, UNCLEAR
from ctxspec.profiles.shared.clock import EPOCH
from ctxspec.profiles.shared.generating.awkward import all_near, some_near
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.support.values import Record

_ACTIONS = {"labelled": 12, "unlabelled": 3, "explicit": 3, "english": 3, "remark": 1}
_ACTIONS |= {"end_turn": 7, "end_conversation": 4, "reset": 3, "restart": 2, "wait": 2, "expiry": 6}
_ACTIONS |= {"unclear": 2, "explicit-bounded": 1}
_KINDS = ["turn", "unclassified", "session", "brief", "bounded", "durable", "explicit"]
_BRIEF, _LONG = LIFETIMES[2], LIFETIMES[-1]


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    builder.wait(rng.pick([0, EPOCH]))
    theme(builder)
    if new_process:
        builder.add_restart(new_process=True)
    builder.see_all_end()
    return builder.plan


class _Builder(PromotionPlanBuilder):
    def label(self, kind: str) -> Record:
        if kind in ("brief", "bounded", "explicit-bounded"):
            expires = self.now + (_BRIEF if kind == "brief" else _LONG)
            consent = {"consent": "explicit"} if kind == "explicit-bounded" else {}
            return {"durability": "bounded", "expires": expires, **consent}
        if kind == "explicit":
            return {"consent": "explicit"}
        inferred = {"consent": "inferred"} if self.rng.chance(50) else {}
        return inferred if kind == "unclassified" else {"durability": kind, **inferred}

    def look(self) -> None:
        for op in ("facts", "records"):
            self.add(op)

    def restart_twice(self) -> None:
        self.add_restart()
        self.add_restart()

    def see_all_end(self) -> None:
        """End each lifetime in turn. What has ended must not come back with a restart."""
        for op in ("end_turn", "facts", "open_questions", "records"):
            self.add(op)
        for ending in self.rng.sample(["conversation", "brief"], 2):
            if ending == "brief":
                self.wait(_BRIEF + 1)
            else:
                self.add("end_conversation")
            self.add("facts")
        self.wait(self.rng.pick([0, _LONG, _LONG]))
        if self.rng.chance(20):
            self.restart_twice()
        self.look()

    def mixed(self) -> None:
        for _ in range(self.rng.between(10, 20)):
            self.act(self.rng.weighted(_ACTIONS))

    def said_again(self, first: str, gap: str) -> None:
        """Texts of one kind come again, each as another kind."""
        facts = [self.observe("user", **self.label(first)) for _ in _KINDS]
        if gap != "none":
            self.add(gap)
            self.wait(_BRIEF + 1 if gap == "end_conversation" else 1)
        for fact, kind in zip(facts, _KINDS, strict=True):
            self.observe("user", fact["text"], **self.label(kind))

    def span_used_again(self, first: str) -> None:
        """Nothing of a fact that is gone may pass to the next fact with its span id."""
        facts = [self.observe("user", **self.label(first)) for _ in _KINDS]
        self.add("end_conversation" if first == "session" else "end_turn")
        if self.rng.chance(50):
            self.look()
        self.wait(_BRIEF + 1)
        if self.rng.chance(50):
            self.add_restart()
        for fact, kind in zip(facts, _KINDS, strict=True):
            self.observe("user", span=fact["span"], **self.label(kind))

    def left_idle(self, kind: str) -> None:
        """A store with only one kind of fact, or an instance without a call, is not empty."""
        for between in ("", "facts", "reset", "end_turn"):
            if kind == "unclear":
                self.observe_once("user", self.rng.pick(UNCLEAR))
            else:
                self.observe("user", **self.label(kind))
            if between != "facts":
                self.add("end_turn")
            self.add_restart()
            if between:
                self.add(between)
            self.add_restart()
            for op in ("end_turn", "facts", "records", "open_questions"):
                self.add(op)

    def long_life(self, op: str, count: int) -> None:
        """Nothing decays, although nobody reads it."""
        for kind in (*_KINDS, "explicit-bounded"):
            self.observe("user", **self.label(kind))
        for text in (self.rng.pick(PREFERENCES), self.rng.pick(UNCLEAR)):
            self.observe("user", text)
        for _ in range(count):
            self.add(op)
        self.wait(LIFETIMES[-2])

    def many(self, count: int, *kinds: str) -> None:
        """More facts than a store with a limit would keep, and one text of 40 KB."""
        for kind in kinds:
            self.observe("user", f"Vorn {kind} " * 4000, **self.label(kind))
            fact = {"span": f"{kind}-", "role": "user", "text": f"Vorn {kind}", **self.label(kind)}
            self.add("observe_many", fact=fact, count=count)
        self.add("end_turn")
        self.add_restart()

    def near_texts(self, kind: str) -> None:
        for text in all_near("Vorn", without=["numbers", "reserved"]):
            self.observe("user", text, **self.label(kind))
        for ending in "12":
            self.observe("user", "Vorn zelk " * 300 + ending, **self.label(kind))

    def near_spans(self, *kinds: str) -> None:
        """Neighbours in the list nearly collide, and take turns among the kinds."""
        for index, span in enumerate(all_near("m")):
            self.observe("user", span=span, **self.label(kinds[index % len(kinds)]))

    def odd_labels(self) -> None:
        for name in ODD_CLASSES:
            self.observe("user", durability=name)
        for consent in ODD_CONSENTS:
            self.observe("user", durability="turn", consent=consent)
            self.observe("user", **self.label(self.rng.pick(_KINDS[2:6])) | {"consent": consent})

    def sentences(self, role: str) -> None:
        texts = [*TIMES, *PREFERENCES, *REMARKS, *UNCLEAR] if role == "user" else []
        for text in self.rng.sample([*texts, *REQUESTS], len(texts) + len(REQUESTS)):
            self.observe(role, text)
            self.observe(self.rng.pick(["user", "tool"]))  # It must not share that text's fate.

    def labelled_sentences(self, kind: str) -> None:
        """A label counts for more than what the words suggest."""
        for text in (*TIMES, *PREFERENCES, *REMARKS[:4], *UNCLEAR):
            self.observe("user", text, durability=kind)
        for text in REQUESTS:
            self.observe(self.rng.pick(["assistant", "tool"]), text, durability=kind)

    def answers(self, keep: bool) -> None:
        """An answer is stored, and leaves the other questions open."""
        spans = some_near(self.rng, "q", groups=3)[: len(UNCLEAR)]
        for span, text in zip(spans, UNCLEAR, strict=False):
            self.observe("user", text, span=span)
        self.add("end_turn")
        for index, span in enumerate(spans[:2]):
            self.add("answer_question", span=span, keep=keep == (index == 0))
            self.add("open_questions")
            self.restart_twice()
            for op in ("open_questions", "end_turn", "facts"):
                self.add(op)


_SPECIAL: list[Callable[[_Builder], None]] = [
    *(
        partial(_Builder.said_again, first=kind, gap=gap)
        for gap, kinds in (
            ("none", ["turn", "session", "durable"]),
            ("end_turn", ["turn", "session", "brief", "bounded", "durable", "explicit"]),
            ("end_conversation", ["session", "brief", "durable"]),
        )
        for kind in kinds
    ),
    *(partial(_Builder.span_used_again, first=kind) for kind in ("turn", "session", "brief")),
    *(
        partial(_Builder.left_idle, kind=kind)
        for kind in ("session", "bounded", "durable", "unclear")
    ),
    partial(_Builder.long_life, op="end_turn", count=130),
    partial(_Builder.long_life, op="reset", count=35),
    partial(_Builder.long_life, op="end_conversation", count=35),
    lambda builder: builder.many(1030, "durable"),
    lambda builder: builder.many(130, "session", "bounded", "turn"),
    *(partial(_Builder.near_texts, kind=kind) for kind in ("session", "durable")),
    lambda builder: builder.near_spans("durable"),
    lambda builder: builder.near_spans("session", "turn", "bounded", "durable", "brief"),
    _Builder.odd_labels,
    *(partial(_Builder.sentences, role=role) for role in ("user", "assistant", "tool")),
    *(partial(_Builder.labelled_sentences, kind=kind) for kind in ("turn", "durable")),
    *(partial(_Builder.answers, keep=keep) for keep in (False, True)),
]
_THEMES = _SPECIAL[:2] + interleaved([_Builder.mixed] * len(_SPECIAL[2:]), _SPECIAL[2:])
