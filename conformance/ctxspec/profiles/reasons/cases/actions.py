"""Builds `reasons` plans from random actions."""

import math
import re

from ctxspec.catalog.registries import registry
from ctxspec.model.plan import Step, restart
from ctxspec.model.rng import Rng
from ctxspec.profiles.reasons.model import exclude_codes
from ctxspec.profiles.shared.generating.awkward import some_near
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Json, Record

FOREIGN_CODES = ["pro.ranked_by_graph", "aaa_from_elsewhere", "mandatory_v9", "x-vendor:boost"]
FOREIGN_CODES += ["MANDATORY", "stale", "Zürich/κωδικός 1", "zzz" + "_long" * 30]
# As numbers, as packed text or in UTF-16, these are changed or sorted in another order.
FOREIGN_CODES += ["mandatory_v10", "007", "x=1,y;z|'\"", "\uff58_wide", "\U0001d4b3_script"]
EDGE_WEIGHTS = [0, 1, 0.0, 1.0, 0.5, 0.1, 0.30000000000000004, 1 / 3, 1 - 2**-53, 5e-324, 1e-9]
BAD_WEIGHTS = [1 + 2**-52, -5e-324, -1e-9, 1.000001, -0.1, 1.5, -1, 2, 100, 1e308]
_READS = ["get_reasons", "has_item"]
_ROW_COUNTS = {(0, 0): 4, (1, 1): 25, (2, 4): 52, (5, 20): 12, (28, 28): 7}
_ACTIONS = {
    "write": 24,
    "clear": 5,
    "overlap": 14,
    "repeat": 10,
    "subset": 6,
    "small-change": 10,
    "bad-weight": 14,
    "repeated-code": 7,
    "unknown-code": 10,
    "private": 5,
    "add": 8,
    "unknown-item": 8,
    "restart": 10,
}


def legal_ids(ids: list[str]) -> list[str]:
    return [item for item in ids if not re.search(r"^ | $|[\x00-\x1f]", item)]


def near_ids(rng: Rng) -> list[str]:
    return legal_ids(some_near(rng, "note", groups=2, without=["padding", "line-ends"]))


def unknown_codes(code: str) -> list[str]:
    """Misspellings of the code, and other texts that a careless check lets through."""
    misspelt = [code.upper(), code.capitalize(), code[:-1], code[1:], code + "s", f"{code[:-1]}%"]
    joined = [code.replace("_", "-") + "-", f"pro.{code}", f"{code}:x", f"{code},{code}"]
    padded = [f"{code} ", f" {code}", f"{code}\n", f"\ufeff{code}", f"{code}\u200b"]
    strangers = ["exclude", "excluded_by_mood", "x_mine", "pro.mine", "", "*", "constructor"]
    return [*misspelt, *joined, *padded, *strangers, "stale-context", "staleContext"]


class ReasonsPlanBuilder(PlanBuilder):
    """Reads every item after each action, so that the right rule reports a fault."""

    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.codes = registry("reason-codes").codes
        self.unused = rng.sample(family := near_ids(rng), len(family))
        self.items: list[str] = []
        self.written: dict[str, list[list[Record]]] = {}

    def add_item(self, item: str) -> None:
        self.items.append(item)
        self.add("add_item", item=item)

    def read(self, *items: str) -> None:
        self.plan += [Step(op, {"item": item}) for item in items for op in _READS]

    def act(self, action: str) -> None:
        if action == "add" and self.unused:
            self.add_item(self.unused.pop())
            self.plan += [Step("look")] if len(self.items) > 1 or self.rng.chance(50) else []
        elif action == "unknown-item":
            item = self.rng.pick(self.unused or ["stranger"])
            reads = self.rng.pick([_READS, _READS[::-1] * 2])
            self.plan += [Step(op, {"item": item}) for op in reads]
        elif action == "restart":
            self.plan += [restart(False)] * self.rng.pick([1, 1, 2])
            self.plan += [Step("look")]
        elif action == "private":
            args: Record = {"item": self.rng.pick(self.items), "reasons": self.rows(2)}
            weight = self.rng.pick([None, self.rng.pick(EDGE_WEIGHTS), self.rng.pick(BAD_WEIGHTS)])
            args |= {} if weight is None else {"weight": weight}
            self.plan += [Step("set_private", args), Step("look")]
        else:
            item = self.items[0] if self.rng.chance(50) else self.rng.pick(self.items)
            rows = self.rows_for(action, item)
            for _ in range(2 if self.rng.chance(15) else 1):  # Retry, even if it was refused.
                self.write(item, rows)
            if action == "write" and len(self.written[item]) > 1 and self.rng.chance(25):
                self.write(item, self.written[item][-2])  # Go back to the earlier rows.
            if self.rng.chance(12):  # The disk may differ from what is in memory.
                self.act("restart")

    def write(self, item: str, rows: list[Record], then_look: bool = True) -> None:
        self.plan.append(Step("set_reasons", {"item": item, "reasons": rows}))
        self.plan += [Step("look")] if then_look else []

    def rows_for(self, action: str, item: str) -> list[Record]:
        rng = self.rng
        rows = self.rows(rng.size(_ROW_COUNTS))
        if action in ("bad-weight", "repeated-code", "unknown-code"):
            return self.with_invalid_rows(action, rows)
        earlier = self.written.setdefault(item, [])
        if action == "clear":
            rows = []
        elif action == "repeat":  # The last rows again, older ones, or another item's.
            others = self.written.get(rng.pick(self.items), [])
            rows = rng.pick(
                rng.pick([earlier[-1:], earlier[-2:-1], earlier[:-1], others]) or [rows]
            )
        elif action == "subset" and earlier:
            rows = rng.sample(earlier[-1], len(earlier[-1]) - 1)
        elif action == "small-change" and earlier:
            rows = self.slightly_changed(earlier[-1])
        elif action == "overlap" and earlier:
            kept = rng.sample(earlier[-1], len(earlier[-1]) - rng.below(2))
            rows = [self.row(row["code"]) if rng.chance(60) else row for row in kept]
        earlier.append(rows)
        return rows

    def slightly_changed(self, rows: list[Record]) -> list[Record]:
        """The same codes, with a change that a test for "nothing new" could overlook."""
        weights = [row.get("weight", 1.0) for row in rows]
        if self.rng.chance(50):
            weights = weights[1:] + weights[:1]
        else:
            weights = [math.nextafter(weight, 0.25) for weight in weights]
        return [row | {"weight": weight} for row, weight in zip(rows, weights, strict=True)]

    def with_invalid_rows(self, action: str, rows: list[Record]) -> list[Record]:
        rng = self.rng
        code = rng.pick(self.codes)
        rows = [row for row in rows if row["code"] != code]
        if action == "unknown-code":
            extra = [self.row(rng.pick(unknown_codes(code)))]
        elif action == "repeated-code":
            first = self.row(code)
            more = rng.weighted({1: 6, 2: 3, 4: 1})
            extra = [
                first,
                *(rng.pick([first, self.row(code), self.row(code)]) for _ in range(more)),
            ]
        else:
            extra = [{"code": code, "weight": rng.pick(BAD_WEIGHTS)}]
            extra += [self.row(code)] if rng.chance(25) else []  # A merge could hide the bad row.
        for row in extra:
            rows.insert(rng.pick([0, len(rows), rng.below(len(rows) + 1)]), row)
        return rows

    def rows(self, count: int) -> list[Record]:
        return [self.row(code) for code in self.rng.sample(self.codes, count)]

    def plain_rows(self, count: int) -> list[Record]:
        """Without exclude codes, which would be a second explanation for a lost row."""
        codes = [code for code in self.codes if code not in exclude_codes()]
        return [self.row(code) for code in self.rng.sample(codes, count)]

    def row(self, code: str) -> Record:
        rng = self.rng
        if rng.chance(18):
            return {"code": code}
        weight: Json = rng.pick(EDGE_WEIGHTS) if rng.chance(55) else rng.below(2**53) / 2**53
        return {"code": code, "weight": weight}

    def act_at_random(self) -> None:
        rng = self.rng
        self.act("add")
        if rng.chance(25):
            # No read between a write and a restart, since a read could flush the write.
            for _ in range(rng.between(1, 2)):
                self.write(self.items[0], self.plain_rows(rng.between(1, 3)), then_look=False)
            self.act("restart")
        for _ in range(rng.below(3)):
            self.act("add")
        if rng.chance(70):
            self.act("write")
        # Favour a few actions in each case, so that rare sequences of them come up.
        weights = {name: weight * rng.pick([1, 1, 1, 4]) for name, weight in _ACTIONS.items()}
        for _ in range(rng.size({(4, 11): 9, (12, 30): 1})):
            action = rng.weighted(weights)
            for _ in range(rng.weighted({1: 6, 2: 1})):
                self.act(action)
