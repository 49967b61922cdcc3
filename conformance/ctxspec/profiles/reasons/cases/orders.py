"""`reasons` cases that go through every short order of the calls on one item."""

from typing import Any

from ctxspec.profiles.reasons.cases.actions import BAD_WEIGHTS, FOREIGN_CODES, ReasonsPlanBuilder
from ctxspec.profiles.reasons.model import exclude_codes
from ctxspec.profiles.shared.generating.covering import walks
from ctxspec.support.values import Record

_LASTING = ["same", "clear", "restart"]
_MAIN = [*_LASTING, "other", "refused", "receive", "neighbour"]
_ALL = [*_MAIN, "nudged", "weightless", "excluded", "private", "twice", "foreign"]
_ALL += ["receive-foreign", "receive-known", "stranger"]

# Each is a method of `OrderBuilder`, with its arguments.
ORDERS: list[tuple[Any, ...]] = [
    *(("walk", walk) for walk in walks(_MAIN, 3, 14)),
    *(("walk", walk) for walk in walks(_ALL, 2, 11)),
    *(("walk", walk) for walk in walks(_LASTING, 4, 3)),
    *(("walk", [action, "restart", "same", action, "restart"]) for action in _ALL),
    *(("unread", flawed) for flawed in ("refused", "twice", "foreign")),
]


class OrderBuilder(ReasonsPlanBuilder):
    usual: list[Record]
    """The rows that "same" writes each time."""
    foreign: list[str]

    def begin(self) -> None:
        self.act("add")
        self.usual = self.plain_rows(2)
        self.foreign = self.rng.sample(FOREIGN_CODES, 2)

    def unread(self, flawed: str) -> None:
        """No read comes between a write and a flawed one, since it could commit the first."""
        self.begin()
        valid = ("same", "other", "clear", "weightless")
        for pair in [*((each, flawed) for each in valid), *((flawed, each) for each in valid)]:
            for action in pair:
                self.perform(action, self.items[0])
            self.add("look")
        self.act("restart")

    def walk(self, actions: list[str]) -> None:
        self.begin()
        for action, following in zip(actions, [*actions[1:], None], strict=True):
            self.perform(action, self.items[0])
            if following != "restart":  # A read may save the state, and so hide its loss.
                self.add("look")
        if "stranger" in actions:
            self.read("stranger")

    def perform(self, action: str, item: str) -> None:
        if action == "restart":
            self.add_restart()
        elif action == "neighbour":
            if len(self.items) == 1:
                self.add_item(self.unused.pop())
            self.write(self.items[1], self.rng.pick([self.usual, self.plain_rows(1), []]), False)
        elif action == "stranger":
            self.read("stranger")
        elif action == "private":
            self.add("set_private", item=item, reasons=self.usual[:1], weight=0.5)
        else:
            op = "receive" if action.startswith("receive") else "set_reasons"
            self.add(op, item=item, reasons=self.rows_of(action))

    def rows_of(self, action: str) -> list[Record]:
        rng, kept = self.rng, self.usual[0]["code"]
        fresh = [row for row in self.plain_rows(3) if row["code"] != kept][:2]
        foreign = [self.row(code) for code in self.foreign]
        excluded = [self.row(code) for code in rng.sample(sorted(exclude_codes()), 2)]
        rows: dict[str, list[Record]] = {
            "same": self.usual,
            "clear": [],
            "other": [fresh[0], self.row(kept)],
            "refused": [self.row(kept), fresh[0], fresh[1] | {"weight": rng.pick(BAD_WEIGHTS)}],
            "receive": rng.sample([*fresh, *foreign], 4),
            "nudged": self.slightly_changed(self.usual),
            "weightless": [{"code": row["code"]} for row in self.usual],
            "excluded": excluded,
            "twice": [self.row(kept), fresh[0], self.row(kept)],
            "foreign": [fresh[0], foreign[0]],
            "receive-foreign": foreign[:1],
            "receive-known": rng.pick([[], self.usual, excluded]),
        }
        return rows[action]
