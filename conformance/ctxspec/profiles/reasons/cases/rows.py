"""`reasons` cases that go through the forms that the rows of a write can have."""

from typing import Any

from ctxspec.profiles.reasons.cases.actions import (
    BAD_WEIGHTS,
    EDGE_WEIGHTS,
    FOREIGN_CODES,
    ReasonsPlanBuilder,
    unknown_codes,
)
from ctxspec.profiles.reasons.model import exclude_codes
from ctxspec.profiles.shared.generating.covering import mixes
from ctxspec.support.values import Json, Record

_WEIGHTS = [None, 0, 1, 0.30000000000000004]
_PLACES = ["first", "middle", "last"]
_REPEATS = [(0.7, 0.7), (0.9, 0.2), (0, 0.5), (0.5, 0), (None, None), (None, 0.5), (0.4, 0.4, 0.4)]

# A faulty row among others. A flaw is a weight that is out of range, or those of a repeated code.
_FLAWED = mixes(
    {
        "flaw": [*((weight,) for weight in BAD_WEIGHTS), *_REPEATS, (2, 0.5), (0.5, 2), (-1, 0.5)],
        "place": _PLACES,
        "others": [0, 3, 27],
        "is_exclude": [False, True],
        "other_weight": [None, 0.5],
        "is_stored": [False, True],
    }
)

# Each is a method of `RowBuilder`, with its arguments.
ROW_PROBES: list[tuple[Any, ...]] = [
    *(("every_code", weight) for weight in _WEIGHTS),
    *(("excluded", weight) for weight in _WEIGHTS[:3]),
    *(("flawed", _FLAWED[part::6]) for part in range(6)),
    *(("unknown", others) for others in (0, 2)),
    ("each_code_out_of_range",),
    ("edge_weights",),
    ("private",),
    *(("received", known) for known in (0, 1, 28)),
    *(("received_alone", weight) for weight in _WEIGHTS),
    *(("reweigh", part) for part in range(4)),
    *(("reweigh_by_hand", *args) for args in ((1, True), (2, False))),
]


def _row(code: str, weight: Json) -> Record:
    return {"code": code} if weight is None else {"code": code, "weight": weight}


class RowBuilder(ReasonsPlanBuilder):
    def begin(self) -> str:
        self.act("add")
        return self.items[0]

    def write_private(self, rows: list[Record], weight: Json, **args: Json) -> None:
        args |= {} if weight is None else {"weight": weight}
        self.add("set_private", item=self.items[0], reasons=rows, **args)
        self.add("look")

    def every_code(self, weight: Json) -> None:
        """Any two codes meet at one weight, also those of the overlay."""
        item, rows = self.begin(), [_row(code, weight) for code in self.codes]
        self.write(item, [row for row in rows if row["code"] not in exclude_codes()])
        self.act("restart")
        self.write(item, self.rng.sample(rows, len(rows)))
        self.write_private(rows, weight)
        self.act("restart")
        self.write_private([], weight)
        self.act("restart")
        for row in rows[_WEIGHTS.index(weight) :: len(_WEIGHTS)]:
            self.write(item, [row])

    def excluded(self, weight: Json) -> None:
        """Each exclude code alone, with all the others, and beside an ordinary code."""
        rows = [_row(code, weight) for code in sorted(exclude_codes())]
        records = [*([row] for row in rows), rows, [*rows, *self.plain_rows(1)]]
        for number, reasons in enumerate(records):
            self.add_item(item := f"item-{number}")
            self.write(item, reasons, then_look=False)
            self.read(item)
        self.add("look")
        self.act("restart")
        self.write(self.items[0], self.plain_rows(1))

    def flawed(self, forms: list[Record]) -> None:
        rng, item = self.rng, self.begin()
        for form in forms:
            is_exclude = form["is_exclude"]
            code = rng.pick(
                [code for code in self.codes if (code in exclude_codes()) == is_exclude]
            )
            flaw = [_row(code, weight) for weight in form["flaw"]]
            codes = rng.sample([other for other in self.codes if other != code], form["others"])
            rows = [_row(other, form["other_weight"]) for other in codes]
            self.write(item, [_row(code, 0.25)] if form["is_stored"] else self.plain_rows(1))
            at = _PLACES.index(form["place"]) * len(rows) // 2
            self.write(item, [*rows[:at], flaw[0], *rows[at:], *flaw[1:]])
        self.act("restart")

    def unknown(self, others: int) -> None:
        item = self.begin()
        self.write(item, self.plain_rows(2))
        for number, code in enumerate(unknown_codes(self.rng.pick(self.codes))):
            rows = self.rows(others)
            rows.insert(number % (others + 1), _row(code, self.rng.pick(_WEIGHTS)))
            self.write(item, rows)
        # A store that skips an unknown code must not skip the check of its weight.
        self.write(item, [*self.rows(others), _row("x_mine", 2)])
        self.write(item, [_row("x_mine", 0.5), _row(self.rng.pick(self.codes), -1)])
        self.write(item, [_row("x_mine", 0.5), *self.rows(others), _row("x_mine", 0.25)])

    def each_code_out_of_range(self) -> None:
        item = self.begin()
        for code in self.codes:
            for weight in (-0.5, 1.5):
                self.write(item, [_row(code, weight)], then_look=False)

    def edge_weights(self) -> None:
        """Each one twice in a write, then over another, and then read only after a restart."""
        item = self.begin()
        weights = [*EDGE_WEIGHTS, 1e-5, 2**-1022, 0.1 + 2**-56] * 2
        for shift in range(3):
            shifted = weights[shift:] + weights[:shift]
            self.write(item, [*map(_row, self.codes, shifted)], then_look=shift < 2)
            self.act("restart")

    def private(self) -> None:
        self.begin()
        for weight in (-0.1, 0, 1.5, None, 1 + 2**-52):
            self.write_private(self.rows(self.rng.below(2)), weight)
        self.write_private(self.rows(1), 0.7, twice=True)
        for ending in ("_v9", " "):
            self.write_private([], 0.5, ending=ending)

    def received(self, known: int) -> None:
        """No write may use a foreign code afterwards, not even to another item."""
        rng, item = self.rng, self.begin()
        self.act("add")
        for number, code in enumerate(FOREIGN_CODES):
            self.write(item, self.plain_rows(2), then_look=False)
            rows = self.rows(known)
            rows.insert(number % 3 * known // 2, _row(code, rng.pick(_WEIGHTS)))
            self.add("receive", item=item, reasons=rows)
            self.act("restart") if number % 3 == 0 else self.add("look")
            self.write(self.items[number % 2], [self.row(code)])
        self.add("receive", item=item, reasons=[*map(self.row, FOREIGN_CODES), *self.rows(known)])
        self.act("restart")

    def received_alone(self, weight: Json) -> None:
        """`receive` has to keep each exclude code and each edge weight, as a write does."""
        item, foreign = self.begin(), _row(self.rng.pick(FOREIGN_CODES), weight)
        self.act("add")
        self.write(self.items[1], self.plain_rows(1))
        records = [[_row(code, weight)] for code in sorted(exclude_codes())]
        for number, rows in enumerate([*records, [*map(_row, self.codes, EDGE_WEIGHTS)]]):
            self.add("receive", item=item, reasons=[*rows, foreign] if number % 2 else rows)
            self.add("look")
        self.act("restart")
        self.add("receive", item=item, reasons=[foreign, *map(_row, self.codes, EDGE_WEIGHTS)])
        self.act("restart")

    def reweigh(self, part: int) -> None:
        """A store may rank by the weight of just one code, so each code is in one part."""
        for number in range(5):
            self.add_item(f"item-{number}")
        for code in self.codes[part::4]:
            self.add("reweigh", code=code)
        self.add("look")

    def reweigh_by_hand(self, code_count: int, restarts: bool) -> None:
        """With several reasons for each item, or with a restart before each list."""
        codes = [row["code"] for row in self.plain_rows(code_count)]
        for number in range(5):
            self.add_item(f"item-{number}")
        for weights in ((2, 0, 4, 1, 3), (4, 3, 0, 2, 1), (1, 4, 2, 3, 0)):
            for item, weight in zip(self.items, weights, strict=True):
                self.write(item, [_row(code, weight / 4) for code in codes], then_look=False)
            if restarts:
                self.add_restart()
            self.add("list_items")
