"""Small cases, each for a kind of fault that a random history seldom shows."""

from collections.abc import Callable, Sequence
from itertools import product

from ctxspec.model.plan import Plan, Step, restart
from ctxspec.model.rng import Rng
from ctxspec.profiles.window.cases import mixed
from ctxspec.support.values import Record

_SAME_BUDGET = Step("fit", {"room_for": "the-same"})
_JUST_SHORT = Step("fit", {"room_for": "history", "plus": -1, "no_reserve": True})
_AMPLE = Step("fit", {"room_for": "history", "percent": 200})
# Code that prices some part of its window too low returns that window again.
_BELOW_THE_WINDOW = Step("fit", {"room_for": "the-window", "plus": -1})
_LARGE_TURN = Step("turns", {"count": 1, "words": 150})
_EXCHANGE = [Step("user"), Step("assistant")]
# Results that code may parse, take for an error or for nothing, or keep only once.
_RESULTS = [
    '{"ok": true,  "rows": {"a": 0}}',
    "0",
    "null",
    "Error: no such file",
    "\n\n  nothing to commit\n",
    "12 tests passed, and none was skipped.\n" * 12 + "Done.",
]
# Text that code may take for an attachment, or for something that it has added itself.
_MARKUP = (
    "<think>why</think> <system-reminder>note</system-reminder> <summary>so far</summary> "
    f"<!-- hidden --> [truncated] … data:image/png;base64,{'iVBORw0K' * 40} end"
)


def shrinking_budget(rng: Rng, mix: Record) -> Plan:
    """Each budget is 1 less than the last window costs."""
    plan = mixed.history_with_a_large_turn(rng, mix)
    first = Step("fit", {"older": 2, "plus": rng.between(100, 250)})
    return [*plan, first, *[_BELOW_THE_WINDOW] * 3]


def shrinking_budget_for_many(rng: Rng, mix: Record) -> Plan:
    """A notice may grow with the number of messages that it stands for."""
    turns = Step("turns", {"count": mix["count"], "words": 2, "tools": True})
    return [turns, Step("user"), Step("fit", {"older": 8, "plus": 20}), *[_BELOW_THE_WINDOW] * 2]


def revised_calls_and_parts(rng: Rng, mix: Record) -> Plan:
    """The key of a cached summary may leave out arguments, results or all but the first part."""
    tools = Step("tools", {"words": 200, "argument_words": 4, "parts": 2})
    plan = [Step("user", {"words": 16, "parts": 2}), tools, Step("assistant"), Step("user")]
    last_parts = [Step("revise", {"message": message, "keep": [1, 0]}) for message in (0, 2)]
    plan += [*last_parts, Step("fit", {"plus": rng.between(120, 190)})]
    for revision in (Step("revise", {"message": 1}), *last_parts):
        plan += [revision, _SAME_BUDGET]
    return plan


def markup(rng: Rng, mix: Record) -> Plan:
    text = {"text": _MARKUP}
    turn = [Step("user", text), Step("tools", text)]
    plan = [Step("system", text), *turn, Step("assistant", text), *turn]
    return [*plan, _JUST_SHORT, _AMPLE]


def same_ends(rng: Rng, mix: Record) -> Plan:
    """A cache may know a text by its start, by its ends, or by its place in the history."""
    sizes = {"words": 120}
    plan = [
        *[Step("user", sizes), Step("tools", sizes | {"of_cap": 250}), Step("assistant", sizes)],
        *[Step("user", sizes), Step("tools", sizes)],
    ]

    def revise_all(**more: int) -> Plan:
        return [
            Step("revise", {"message": message, "keep": mix["keep"], **more})
            for message in mix["messages"]
        ]

    return [
        *[*plan, *revise_all(), Step("fit", mix["fit"])],
        *[*revise_all(), _SAME_BUDGET],
        *[*revise_all(add_words=rng.between(150, 200)), _SAME_BUDGET],
    ]


def only_images(rng: Rng, mix: Record) -> Plan:
    image = Step("user", {"only_image": True})
    plan = [Step("adorn", {"thinking": 2, "cache_last": True})] if mix["is_adorned"] else []
    plan += [*_EXCHANGE, _LARGE_TURN, image, Step("assistant"), *_EXCHANGE]
    plan += [image if mix["is_request"] else Step("user"), *[Step("tools")] * mix["rounds"]]
    return [*plan, _JUST_SHORT, Step("fit", {"older": 4, "plus": 20}), Step("fit"), _AMPLE]


def several_thinking_blocks(rng: Rng, mix: Record) -> Plan:
    turn = [Step("user"), Step("tools", {"calls": rng.between(1, 2)}), Step("assistant")]
    plan = [Step("adorn", {"thinking": 3, "thinking_blocks": mix["blocks"]}), *turn, _LARGE_TURN]
    plan += [*turn, Step("user"), Step("tools", {"says": 2}), Step("tools")]
    return [*plan, _JUST_SHORT, Step("fit", {"older": 4, "plus": 60}), _BELOW_THE_WINDOW, _AMPLE]


def echoed_notice(rng: Rng, mix: Record) -> Plan:
    """Code may take a user's message for a notice of its own, and drop it."""
    fit = Step("fit", {"older": 2, "plus": rng.between(80, 140)})
    plan = [Step("filler"), _LARGE_TURN, *_EXCHANGE, Step("user"), fit, Step("echo"), fit]
    return [*plan, Step("assistant"), Step("user"), fit, _AMPLE]


def special_results(rng: Rng, mix: Record) -> Plan:
    tools = Step("tools", {"bare": mix["result"], "calls": 2, "bare_at": rng.pick([[0], [0, 1]])})
    plan = [_LARGE_TURN, Step("user"), tools, Step("assistant"), Step("user"), tools]
    last = Step("tools", {"bare": mix["result"]})
    return [*plan, last, _JUST_SHORT, _BELOW_THE_WINDOW, _AMPLE]


def results_at_the_cap(rng: Rng, mix: Record) -> Plan:
    tools = Step("tools", {"at_cap": True, "style": mix["style"]})
    return [*_EXCHANGE, Step("user"), tools, Step("fit"), Step("assistant"), Step("user"), _AMPLE]


def same_requests(rng: Rng, mix: Record) -> Plan:
    """Code that finds a message by its value moves the later copies to the first one."""
    again = [Step("user", {"bare": mix["text"]}), Step("assistant")]
    plan = [*again * mix["early"], _LARGE_TURN, *again, *_EXCHANGE, *again, *again]
    plan.append(rng.pick([again[0], Step("user")]))
    return [*plan, Step("fit", {"older": 8, "plus": 40}), _JUST_SHORT]


def other_order_of_budgets(rng: Rng, mix: Record) -> Plan:
    """What a new instance works out first must not differ from what the old one had cached."""
    fits = [Step("fit", {"older": 2, "plus": room}) for room in mix["rooms"]]
    plan = [*_EXCHANGE, _LARGE_TURN, Step("user"), Step("tools", {"words": 90}), Step("user")]
    return [*plan, *fits, restart(False), Step("again")]


def _each(**options: Sequence[object]) -> list[Record]:
    return [dict(zip(options, row, strict=True)) for row in product(*options.values())]


_ALL, _OLDER = [0, 2, 3, 4, 6], [0, 2, 3]
_SAME_ENDS: list[Record] = [
    {"keep": [24, 0], "messages": _ALL, "fit": {"room_for": "history", "percent": 85}},
    {"keep": [50, 24], "messages": _ALL, "fit": {"room_for": "history", "percent": 200}},
    {"keep": [1, 1], "messages": _OLDER, "fit": {"plus": 110}},
    {"keep": [8, 8], "messages": [2], "fit": {"room_for": "history", "plus": -1}},
    {"keep": [50, 0], "messages": _OLDER, "fit": {"room_for": "history"}},
]
_MIXES: dict[Callable[[Rng, Record], Plan], list[Record]] = {
    shrinking_budget: mixed.FIRST_TURNS,
    shrinking_budget_for_many: _each(count=[6, 30]),
    revised_calls_and_parts: [{}],
    markup: [{}],
    same_ends: _SAME_ENDS,
    only_images: [
        *_each(is_request=[True], rounds=[0, 2], is_adorned=[False]),
        *_each(is_request=[False, True], rounds=[1], is_adorned=[True]),
    ],
    results_at_the_cap: _each(style=["prose", "mixed"]),
    several_thinking_blocks: _each(blocks=[2, 3]),
    echoed_notice: [{}],
    special_results: _each(result=_RESULTS),
    same_requests: [{"early": 0, "text": "go on"}, {"early": 1, "text": "\n\n  go on\n"}],
    other_order_of_budgets: _each(rooms=[(15, 140), (140, 40)]),
}
CASES: list[Record] = [{"plan": plan, **mix} for plan, each in _MIXES.items() for mix in each]
"""A default run has each of these. `plan` is the function that takes the other options."""
