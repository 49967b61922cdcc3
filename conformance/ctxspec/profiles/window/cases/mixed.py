"""Histories in which rare features meet, each fitted to the budgets that matter to the rules."""

from collections.abc import Sequence
from itertools import product

from ctxspec.model.plan import Plan, Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.covering import mixes
from ctxspec.support.values import Record

# In a shape, `a` is assistant text and `t` is a round of tool calls.
_OPTIONS: dict[str, Sequence[object]] = {
    "instructions": [0, 1, 2],
    "older_turns": [1, 2, 3, 4],
    "older_shape": ["ta", "ta", "tta", "t", "ata", "a", ""],
    "current_shape": ["", "t", "tt", "tat"],
    "request": [{"words": 4}, {"words": 45}, {"bare": "continue"}],
    "reply_words": [4, 45],
    "style": ["prose", "awkward", "code", "emoji", "cjk", "mixed", "unbroken"],
    "parts": [{}, {"parts": 2}],
    "calls": [{"calls": 1}, {"calls": 2}, {"calls": 3}, {"calls": 3, "reversed": True}],
    "result": [
        {"words": 6},
        {"words": 60},
        {"words": 90, "of_cap": 95},
        {"words": 240, "of_cap": 250},
    ],
    "bare": [
        *[{}] * 2,
        *({"bare": "", "bare_at": positions} for positions in ([0], [1], [0, 1, 2])),
        {"bare": "passed", "bare_at": [0, 1, 2]},
    ],
    "ids": [{}, {"ids": ["call_0", "call_1", "call_2"]}],
    "says": [{}, {"says": 5}],
    "argument_words": [0, 2, 2, 60],
    "adorn": [
        {},
        {"thinking": 3, "extras": True},
        {"thinking": 30},
        {"images": True, "extras": True},
        {"thinking": 12, "images": True, "image_count": 2},
    ],
}
MIXES = mixes(_OPTIONS)
"""Any two values of two options meet in one of these."""

SHORT_HISTORIES = [
    {"instructions": instructions, "older_turns": turns, "current_shape": shape}
    for instructions, turns, shape in product([0, 1, 2], [0, 1], ["", "t", "at"])
]
"""Code often takes a shortcut where there is little or nothing to drop."""

FIRST_TURNS = mixes(
    {"adorn": _OPTIONS["adorn"], "older_shape": ["a", "ta", "t"], "instructions": [0, 1, 2]}
)

# Code that declares a reserve may still use all of the budget, so its own limit is here.
_JUST_SHORT: Record = {"plus": -1, "no_reserve": True}


def mixed_case(rng: Rng, fixed: Record) -> Plan:
    """The options that are not `fixed` are random."""
    mix = _completed(rng, fixed)
    fits: list[Record] = [
        {"room_for": "history", **_JUST_SHORT},
        {"older": rng.between(1, 12), "plus": rng.pick([0, -1])},
        {"room_for": "history", "percent": 200},
        rng.pick([{"plus": 0}, {"plus": 0}, _JUST_SHORT, {"plus": rng.between(2, 40)}]),
        {"room_for": "last-two-turns", "percent": 200 if mix["older_turns"] > 2 else 100},
    ]
    return [*_history(rng, mix), *(Step("fit", args) for args in rng.sample(fits, len(fits)))]


def short_case(rng: Rng, fixed: Record) -> Plan:
    """The budgets are on both sides of each part that must be kept."""
    mix = _completed(rng, {"result": {"words": rng.pick([6, 60])}, "argument_words": 2} | fixed)
    fits: list[Record] = [
        {"budget": 0},
        {"room_for": "instructions", "no_reserve": True},
        _JUST_SHORT,
        {"plus": -1},
        {"plus": 0},
    ]
    if mix["current_shape"]:
        fits.append({"room_for": "request", **_JUST_SHORT})
        fits.append({"room_for": "request", "plus": rng.pick([0, 8]), "no_reserve": True})
    if mix["older_turns"]:
        fits.append({"room_for": "history", **_JUST_SHORT})
    return [*_history(rng, mix), *(Step("fit", args) for args in fits)]


def spare_room_case(rng: Rng, fixed: Record) -> Plan:
    """A turn that never fits leaves room of every size, for a summary or for the first turn."""
    small = {"older_turns": 1, "request": {"words": 4}, "reply_words": 4, "result": {"words": 6}}
    plan = _history(rng, _completed(rng, small | {"argument_words": 2} | fixed))
    start = max(index for index, step in enumerate(plan) if step.op == "user")
    recent = rng.below(2)
    plan[start:start] = [
        Step("user", {"words": 300}),
        Step("assistant"),
        *[Step("user"), Step("assistant")] * recent,
    ]
    least = rng.between(4, 7)
    rooms = [least * 7**power // 4**power for power in range(7)]
    return [*plan, *(Step("fit", {"older": 2 * recent, "plus": room}) for room in rooms)]


def history_with_a_large_turn(rng: Rng, fixed: Record) -> list[Step]:
    """The large turn is before the older one, or between that and the current turn."""
    small = {"older_turns": 1, "result": {"words": rng.pick([6, 60])}, "argument_words": 2}
    plan = _history(rng, _completed(rng, small | {"current_shape": rng.pick(["", "t"])} | fixed))
    start = rng.pick([index for index, step in enumerate(plan) if step.op == "user"])
    return [*plan[:start], Step("user", {"words": 300}), Step("assistant"), *plan[start:]]


def small_history(rng: Rng) -> list[Step]:
    """It is cheap, so a run has many, in which three or more features meet by chance."""
    small = {
        "older_turns": rng.pick([0, 1, 1, 2]),
        "older_shape": rng.pick(["a", "t", "ta"]),
        "current_shape": rng.pick(["", "", "t"]),
        "calls": {"calls": rng.between(1, 2)},
        "result": {"words": rng.pick([2, 2, 40])},
        "argument_words": rng.pick([0, 2]),
    }
    return _history(rng, _completed(rng, small))


def lone_turn(rng: Rng, shape: str) -> list[Step]:
    """Its call ids count from 0, so several such turns share them."""
    alone: Record = {"instructions": 0, "older_turns": 0, "adorn": {}, "current_shape": shape}
    return _history(rng, _completed(rng, alone | {"ids": _OPTIONS["ids"][-1]}))


def _completed(rng: Rng, fixed: Record) -> Record:
    return {name: rng.pick(values) for name, values in _OPTIONS.items()} | fixed


def _history(rng: Rng, mix: Record) -> list[Step]:
    look = {"style": mix["style"], **mix["parts"]}
    tools = look | {"argument_words": mix["argument_words"]}
    for option in ("calls", "result", "bare", "ids", "says"):
        tools |= mix[option]

    def turn(shape: str) -> list[Step]:
        steps = [Step("user", mix["request"] | ({} if "bare" in mix["request"] else look))]
        for letter in shape:
            if letter == "a":
                steps.append(Step("assistant", look | {"words": mix["reply_words"]}))
            else:  # The sizes differ, so that the cost of one result cannot pass for another's.
                steps.append(Step("tools", tools | {"words": tools["words"] + rng.below(9)}))
        return steps

    plan = [Step("adorn", mix["adorn"])] if mix["adorn"] else []
    plan += (
        Step("system", look | {"words": rng.pick([4, 4, 45])}) for _ in range(mix["instructions"])
    )
    turns = [turn(mix["older_shape"]) for _ in range(mix["older_turns"])]
    if turns:
        turns.insert(rng.below(min(2, len(turns))), [Step("filler")])
    return [*plan, *(step for each in turns for step in each), *turn(mix["current_shape"])]
