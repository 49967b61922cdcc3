"""The single actions from which `promotion` cases are made."""

from ctxspec.model.rng import Rng
from ctxspec.profiles.promotion.sentences import PREFERENCES, REMARKS, REQUESTS, TIMES, UNCLEAR
from ctxspec.profiles.shared.generating.awkward import awkward_text
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Json, Record

_DAY = 86_400_000
LIFETIMES = [2, 1000, 60_000, _DAY, 400 * _DAY, 30 * 365 * _DAY]
BRIEF, _LONG = LIFETIMES[2], LIFETIMES[-1]
ODD_CONSENTS = ["unknown", "", "implied", "yes", "non-explicit", "Explicit", "explicit ", "infer"]
ODD_CLASSES = ["", "forever", "non-durable", "Durable", "durable ", "sess", "*", "constructor"]
ODD_CONSENTS += ["Inferred", "inferred ", "explicit\n", "true"]
ODD_CLASSES += ["permanent", "durable\n", "SESSION", "Bounded", "session,durable"]
_ROLES = ["user", "user", "assistant", "tool"]
_NONSENSE = ["Vorn zelk", "qua'th mirrob", "卡兹 沃恩", "glip 🚀 «drax»", "snerb\n\tfolp " * 60]


class PromotionPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.facts: list[Record] = []
        self.now = 0

    def wait(self, ms: int) -> None:
        self.now += ms
        self.add("wait", ms=ms)

    def observe(
        self, role: str, text: str | None = None, span: str | None = None, **label: Json
    ) -> Record:
        name = f"s{len(self.facts) + 1}"
        if not text:
            text = f"{self.rng.pick(_NONSENSE)} <{name}>."
            text = awkward_text(self.rng, text) if self.rng.chance(25) else text
        self.facts.append({"span": span or name, "role": role, "text": text, **label})
        self.add("observe", fact=self.facts[-1])
        return self.facts[-1]

    def do(self, *ops: str) -> None:
        for op in ops:
            if op == "restart":
                self.add_restart()
            else:
                self.add(op)

    def label(self, kind: str, is_inferred: bool | None = None) -> Record:
        """`kind` is a class, or a name for one kind of label."""
        if kind == "explicit":
            return {"consent": "explicit"}
        if kind == "explicit-bounded":
            return self.label(self.rng.pick(["brief", "bounded"])) | {"consent": "explicit"}
        is_inferred = self.rng.chance(50) if is_inferred is None else is_inferred
        label: Record = {"consent": "inferred"} if is_inferred else {}
        if lifetime := {"expired": -1, "brief": BRIEF, "bounded": _LONG}.get(kind):
            return {"durability": "bounded", "expires": max(0, self.now + lifetime), **label}
        return label if kind == "unclassified" else {"durability": kind, **label}

    def observe_as(
        self,
        kind: str,
        text: str | None = None,
        span: str | None = None,
        is_inferred: bool | None = None,
    ) -> Record:
        role = "user" if "explicit" in kind else self.rng.pick(_ROLES)
        return self.observe(role, text, span, **self.label(kind, is_inferred))

    def see_all_end(self, must_restart: bool) -> None:
        """End each lifetime in turn. What has ended must not come back with a restart.

        A "brief" fact expires before the conversation ends, and a "bounded" one after that.
        """
        self.do("end_turn", "facts", "open_questions", "records")
        self.wait(BRIEF + 1)
        self.do("facts", "end_conversation", "facts", "records")
        self.wait(_LONG)
        if must_restart:
            self.do("facts", "restart", "facts", "records")
        else:
            self.do(*["restart"] * self.rng.chance(15), "facts")

    def observe_once(self, role: str, text: str, **label: Json) -> None:
        if all(fact["text"] != text for fact in self.facts):
            self.observe(role, text, **label)

    def ask_and_answer(self) -> None:
        """Open some questions, let them wait, and answer one of them."""
        rng = self.rng
        for text in rng.sample(UNCLEAR, rng.between(1, 2)):
            self.observe_once("user", text)
        for action in rng.sample(["end_turn", "end_turn", "reset", "restart"], rng.below(4)):
            self.act(action)
        spans = [fact["span"] for fact in self.facts if fact["text"] in UNCLEAR]
        self.add("answer_question", span=rng.pick(spans), keep=rng.chance(50))
        self.act(rng.pick(["restart", "end_turn"]))
        self.add("open_questions")

    def act(self, action: str) -> None:
        rng = self.rng
        role = rng.pick(_ROLES)
        label: Record = {}
        if rng.chance(65):
            label["consent"] = "inferred" if rng.chance(45) else rng.pick(ODD_CONSENTS)
        match action:
            case "labelled":
                label["durability"] = rng.pick(["turn", "session", "bounded", "durable"])
                if label["durability"] == "bounded":
                    label["expires"] = self.now + rng.pick(LIFETIMES) if rng.chance(85) else 0
                self.observe(role, **label)
            case "unlabelled":
                unregistered = {"durability": rng.pick(ODD_CLASSES)}
                self.observe(role, **label, **(unregistered if rng.chance(35) else {}))
            case "explicit":
                classes = ["turn", "turn", "session", "session", "durable", "forever"]
                label = {"durability": rng.pick(classes)} if rng.chance(65) else {}
                self.observe("user", consent="explicit", **label)
            case "english":
                text = rng.pick([*TIMES, *PREFERENCES, *REQUESTS])
                self.observe_once(role if text in REQUESTS else "user", text)
            case "remark":
                self.observe_once("user", rng.pick(REMARKS))
            case "unclear":
                self.ask_and_answer()
            case "explicit-bounded":
                expires = self.now + rng.pick(LIFETIMES)
                self.observe("user", durability="bounded", consent="explicit", expires=expires)
            case "end_turn" | "end_conversation" | "reset":
                self.add(action)
            case "restart":
                for _ in range(rng.pick([1, 2])):
                    self.add_restart()
            case "wait":
                self.wait(rng.pick([1, *LIFETIMES]))
            case "expiry" if ends := [fact["expires"] for fact in self.facts if "expires" in fact]:
                self.act(rng.pick(["restart", "end_turn", "end_conversation"]))
                for moment in (end := rng.pick(ends)) - 1, end + 1:
                    self.wait(max(0, moment - self.now))
                    self.add("facts")
        for op, percent in (("facts", 55), ("records", 25)):
            if rng.chance(percent):
                self.add(op)
