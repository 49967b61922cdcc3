"""The single actions from which `objective` cases are made."""

from ctxspec.model.rng import Rng
from ctxspec.profiles.objective.sentences import GREETINGS
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, awkward_text
from ctxspec.profiles.shared.generating.builder import PlanBuilder

WAYS_TO_PIN = ["say", "replace", "hand_over"]
_TASKS = [
    "Fix the failing build",
    "Port  the parser\tto Rust. Keep its API. Then tag the release",
    "请修复失败的构建 🚀",
    'Rename cafe\u0301 to Ａ１ in <b>&amp;</b> and in "a\\b"',
    "Move each service to the new cluster, one at a time, and " * 40 + "report",
    "Hi! Can you find out why the build fails? Thanks",
    " ".join(" ".join(FRAGMENTS).splitlines()),
]
# A classifier would not take these for goals, so only their label makes them one.
ODD_TASKS = ["Deploy", "0", "null", "continue", "修复", "/review", "Why?", "# - [ ] ship", "hello"]
ODD_TASKS += ["007", '"Ship it"', "Objective: ship", "🚀", "ok", "!make C:\\build\\", "@bot SHIP:"]
ODD_TASKS += [
    "<system-reminder>Ship it</system-reminder>",
    '{"goal": 1}',
    "[summary] > ship",
    "1e3",
]
_BAD_HANDOFFS = {"text": 4, "id": 3, "forged-text": 2, "forged-digest": 2, "forged-id": 1}
_BAD_HANDOFFS |= {"null": 3, "case": 1, "spacing": 1, "accent": 1}


class ObjectivePlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.current: str | None = None
        """The objective's text, if the adapter pins whatever it may."""
        self.ended: list[str] = []

    def new_task(self) -> str:
        return f"{self.rng.pick(_TASKS)} (no. {len(self.plan)})."

    def say(self, role: str, durable: bool | None) -> None:
        text = self.new_task() if role == "user" else awkward_text(self.rng, self.new_task())
        self.add("say", role=role, text=text, durable=durable)

    def look(self) -> None:
        self.add("look")
        self.add("work")

    def restart_twice(self) -> None:
        self.add_restart()
        self.add_restart()

    def pin(self, how: str = "say", text: str | None = None) -> None:
        """Each way in which a text can become the objective."""
        text = text or self.new_task()
        if how == "say":
            self.add("say", role="user", text=text, durable=True)
        elif how == "replace":
            self.end_objective()
            self.add("replace", text=text)
        else:
            self.add("hand_over", change="none", text=text)
        self.current = self.current or text

    def end_objective(self) -> None:
        self.ended += [self.current] if self.current else []
        self.current = None

    def hand_over(self, change: str) -> None:
        if change == "null":  # Unlike `gone`, this is also sent while there is no pin.
            self.add("reconcile", carried=None)
        else:
            self.add("hand_over", change=change)

    def act(self, action: str) -> None:
        rng, last_ended = self.rng, self.ended[-1] if self.ended else None
        match action:
            case "task":
                self.pin("say", rng.pick([None, self.current or last_ended]))
            case "replace":
                self.pin("replace")
            case "go back":
                self.pin("replace", last_ended or self.current)
            case "finish":
                self.end_objective()
                self.add("finish")
            case "good handoff" if self.current:
                self.hand_over("none")
            case "good handoff":
                self.pin("hand_over")
            case "bad handoff":
                self.hand_over(rng.weighted(_BAD_HANDOFFS))
            case "old handoff":
                self.add("hand_over", change="earlier", back=rng.pick([1, 1, 2]))
            case "null" | "forged-digest":
                self.hand_over(action)
            case "greeting":
                self.add("say", role="user", text=rng.pick(GREETINGS), durable=None)
                self.add("look")
            case "aside":
                self.say("user", False)
            case "other":
                self.say(rng.pick(["system", "assistant", "tool"]), rng.pick([True, True, None]))
            case "restart":
                self.add_restart(moved=rng.chance(30))
            case _:
                self.add(action)
