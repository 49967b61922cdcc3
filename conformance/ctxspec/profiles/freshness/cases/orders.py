"""The orders of actions that every default run of `freshness` has."""

from collections.abc import Sequence

from ctxspec.profiles.shared.generating.covering import mixes, walks

Order = tuple[str, ...]

_CHANGES = ["report", "reset", "provider-fault", "store-fault", "restart"]
_WHILE_IDLE = [*_CHANGES, "repeat", "whole-turn", "updates", "late", "unusable"]
_DURING_A_TURN = ["nothing", "report", "repeat", "late", "unusable", "updates", "declined-reset"]
_BEFORE_A_TURN: list[Order] = [
    ("report",),
    ("report", "restart"),
    ("report", "whole-turn"),
    *(("report", ending) for ending in ("reset", "provider-fault", "store-fault")),
]
_TURNS_IN_A_CASE = 3


def _around_turns() -> list[Order]:
    options: dict[str, Sequence[object]] = {
        "before": _BEFORE_A_TURN,
        "first": _DURING_A_TURN,
        "second": _DURING_A_TURN,
        "after": [*_CHANGES, "whole-turn", "updates"],
    }
    turns = [
        (*mix["before"], "turn", mix["first"], mix["second"], "turn", mix["after"])
        for mix in mixes(options)
    ]
    return [
        tuple(action for turn in turns[start : start + _TURNS_IN_A_CASE] for action in turn)
        for start in range(0, len(turns), _TURNS_IN_A_CASE)
    ]


# A report can only be late after a reset.
ORDERS: list[Order] = [
    *(("reset", *walk) for walk in walks(_WHILE_IDLE, 3, 45)),
    *((*walk, "updates") for walk in walks(_CHANGES, 4, 35)),
    *(("reset", *order) for order in _around_turns()),
    # Each of these is the first action of a meter that has stored nothing.
    *(
        (action, "updates", "restart", "late", "report", "restart", "reset")
        for action in _WHILE_IDLE
        if action not in ("repeat", "late")
    ),
]
