"""The steps that all kinds of `conversation` case use."""

from ctxspec.model.plan import Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Json, Record

PARTS = ["user", "call", "result", "reply"]
_STYLE_WEIGHTS = {"prose": 6, "code": 2, "cjk": 1, "emoji": 1, "mixed": 2, "awkward": 3}


class ConversationPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng, is_second: bool) -> None:
        super().__init__(rng)
        self.is_second = is_second
        """A default run has some kinds of case twice: once with this set, and once without."""
        self.budget = 0
        self.open(rng.pick([600, 900, 1500]))

    def open(self, budget: int, **args: Json) -> None:
        """Start the plan again with this budget."""
        self.budget = budget
        self.plan = [Step("open", {"budget_words": budget, **args})]

    def turn_shape(self) -> Record:
        """Pick the size, style and tool calls of a turn. About six turns fill the budget."""
        rng = self.rng
        rounds, calls = rng.pick([0, 0, 0, 1, 1, 2]), rng.pick([1, 1, 2, 3])
        words = self.budget // (rng.pick([5, 6, 7]) * (2 + rounds * calls))
        return {"words": words, "style": self.style(), "rounds": rounds, "calls": calls}

    def style(self) -> str:
        return self.rng.weighted(_STYLE_WEIGHTS)

    def chat(self, **args: Json) -> None:
        self.add("chat", **self._shape_with(args))

    def fill(self, percent: int, **args: Json) -> None:
        self.add("fill", percent=percent, **self._shape_with(args))

    def fill_until_summary(self, **args: Json) -> None:
        self.fill(250, until_summary=True, **args)

    def restart_twice(self) -> None:
        """The instance between the two restarts is opened and left."""
        self.add_restart()
        self.add("idle")
        self.add_restart()

    def maybe_restart(self) -> None:
        if self.rng.chance(25):
            self.add_restart()
        elif self.rng.chance(25):
            self.restart_twice()

    def _shape_with(self, args: Record) -> Record:
        """More tool calls than were picked get shorter texts, so that the turn stays small."""
        small = {"words": self.budget // 30} if args.get("rounds") else {}
        return self.turn_shape() | small | args
