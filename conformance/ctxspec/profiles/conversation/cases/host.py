"""What the host can do between two turns, as single actions that are legal in any order."""

from ctxspec.profiles.conversation.cases.builder import PARTS, ConversationPlanBuilder
from ctxspec.support.values import Json

SMALL, LARGE = 600, 1800  # Compacting at the small budget is too early for the large one.
_NOTE = "noted at"


class Host:
    """Sizes are percentages, because an adapter that cannot switch models keeps its budget."""

    def __init__(self, builder: ConversationPlanBuilder, budget: int, **args: Json) -> None:
        builder.open(budget, skips_unclaimed=True, **args)
        self.builder, self.rng, self.add = builder, builder.rng, builder.add
        self.current = self.previous = "main"
        self.branches = self.notes = 0
        self.has_lookup = False
        self.change_tools()

    def act(self, *actions: str) -> None:
        for action in actions:
            getattr(self, action)()

    def restart(self) -> None:
        if self.builder.plan[-1].op == "restart":
            self.add("idle")
        self.builder.add_restart()

    def branch(self) -> None:
        self.branches += 1
        self.previous, self.current = self.current, f"try{self.branches}"
        self.add("branch", name=self.current)

    def switch(self) -> None:
        """Go back to the branch before."""
        self.previous, self.current = self.current, self.previous
        self.add("switch", name=self.current)

    def clear(self) -> None:
        self.add("clear_conversation")

    def seal(self) -> None:
        """Mostly an old message, which a summary has replaced."""
        self.add("seal", turn=self.rng.pick([0, 0, 1, -1]), **{"in": self.rng.pick(PARTS)})

    def seal_oldest(self) -> None:
        self.add("seal", turn=0, **{"in": self.rng.pick(PARTS)})

    def resize(self, budget: int | None = None) -> None:
        self.builder.budget = budget or (SMALL if self.builder.budget > SMALL else LARGE)
        self.add("resize", budget_words=self.builder.budget)

    def change_tools(self) -> None:
        self.has_lookup = not self.has_lookup
        self.add("offer_tools", names=["lookup", "read-file"] if self.has_lookup else [])

    def compact(self, **args: Json) -> None:
        turn = {"words": 13, "in_percent": True, "style": self.builder.style()} | args
        self.add("fill", percent=130, until_summary=True, **turn)

    def half_fill(self) -> None:
        """Enough to shrink after a rejection, and too little for any trigger."""
        self.add("chat", turns=2, words=9, in_percent=True)

    def look(self) -> None:
        """Read the history, run a short turn, and search for that turn and for earlier ones."""
        self.notes += 1
        parts = ["user", "reply", "user", "reply", *(PARTS if self.has_lookup else ())]
        wording = f"{_NOTE} {self.notes} sharp"
        self.add("history")
        self.add("search_history", wording=_NOTE)
        self.add("mention", wording=wording, words=8, **{"in": self.rng.pick(parts)})
        self.add("search_history", wording=f"{_NOTE} {self.rng.between(1, self.notes)} sharp")

    def finish(self) -> None:
        """A message that was lost on the way shows once a later summary skips it."""
        self.act("compact", "look")
