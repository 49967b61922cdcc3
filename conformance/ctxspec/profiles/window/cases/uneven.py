"""Histories whose turns are alike in one way, such as their ids or text, and differ in another."""

from ctxspec.model.plan import Plan, Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.window.cases import mixed
from ctxspec.support.values import Record

_JUST_SHORT = Step("fit", {"room_for": "history", "plus": -1, "no_reserve": True})
_BELOW_THE_WINDOW = Step("fit", {"room_for": "the-window", "plus": -1})
_AMPLE = Step("fit", {"room_for": "history", "percent": 200})
_START = [Step("filler"), Step("turns", {"count": 1, "words": 60})]

# What may make code prune, shorten or merge one round of calls.
_ODD_ROUNDS: list[Record] = [
    {"bare": "", "bare_at": [0]},
    {"bare": "", "bare_at": [0, 1]},
    {"bare": "Error: no such file", "bare_at": [1]},
    {"words": 240, "of_cap": 250},
    {"argument_words": 60, "says": 5},
    {"ids": ["call_1", "call_0"], "parts": 2},
]
# The images of each of several user messages that have the same text.
_FEW_TO_MANY: list[Record] = [{"images": 1}, {"images": 4}, {"images": 4, "large_images": True}]
_ATTACHMENTS: list[Record] = [
    {"text": {"only_image": True}, "images": _FEW_TO_MANY},
    {"text": {"bare": "and this?"}, "images": [{}, *_FEW_TO_MANY]},
    {"text": {"bare": "and this?"}, "images": [*reversed(_FEW_TO_MANY), {}]},
]
_MARKED_BLOCKS: list[Record] = [
    {"cache_on": "tool_result"},
    {"cache_on": "tool_result", "images": True, "thinking": 3},
    {"cache_on": "tool_use", "thinking": 3},
    {"cache_on": "text", "thinking": 3},
    {"cache_on": "image"},
]


def one_odd_round(rng: Rng, mix: Record) -> Plan:
    """What code does to one call must not reach an earlier or later call with the same id."""
    usual = Step("tools", {"calls": 2, "ids": ["call_0", "call_1"], "words": 8})
    odd = Step("tools", usual.args | mix["odd"])
    plan = [*_START]
    for tools in (usual, odd, usual):
        plan += [Step("user"), tools, Step("assistant")]
    fit = Step("fit", {"older": rng.between(10, 15)})
    return [*plan, Step("user"), usual, _JUST_SHORT, fit, _AMPLE]


def unlike_turns(rng: Rng, mix: Record) -> Plan:
    """The turns share their call ids, and each has its own mix of the other options."""
    plan = [Step("adorn", mix["adorn"]), *_START]
    plan += (step for shape in ("ta", "t", "ta", "t") for step in mixed.lone_turn(rng, shape))
    return [*plan, _JUST_SHORT, Step("fit", {"older": rng.between(4, 12)}), _AMPLE]


def same_text_other_images(rng: Rng, mix: Record) -> Plan:
    """Code that knows a message by its text gives it the cost or the place of another."""
    plan = [*_START]
    for images in mix["images"]:
        plan += [Step("user", mix["text"] | images), Step("assistant")]
    request = Step("user", mix["text"] | {"images": 2})
    fits = [Step("fit", {"older": older, "plus": -1}) for older in (2, 4)]
    return [*plan, request, _JUST_SHORT, *fits, _AMPLE]


def marked_blocks(rng: Rng, mix: Record) -> Plan:
    """Code that rewrites a block may move or copy its cache marker. Each is long enough to cut."""
    user = Step(
        "user", {"words": 40} | ({"images": 2} if mix["adorn"]["cache_on"] == "image" else {})
    )
    tools = Step("tools", {"words": 120, "argument_words": 40})
    plan = [Step("adorn", mix["adorn"]), *_START, user, Step("tools", tools.args | {"calls": 2})]
    plan += [
        Step("tools", tools.args | {"parts": 2}),
        Step("assistant", {"words": 40, "parts": 2}),
        user,
        tools,
    ]
    tight = Step("fit", {"room_for": "last-two-turns", "percent": rng.between(60, 80)})
    return [*plan, _JUST_SHORT, _BELOW_THE_WINDOW, tight, _AMPLE]


CASES: list[Record] = [
    *({"plan": one_odd_round, "odd": odd} for odd in _ODD_ROUNDS),
    *({"plan": same_text_other_images, **mix} for mix in _ATTACHMENTS),
    *({"plan": marked_blocks, "adorn": adorn} for adorn in _MARKED_BLOCKS),
    *({"plan": unlike_turns, "adorn": adorn} for adorn in _MARKED_BLOCKS[:3]),
]
"""A default run has each of these. `plan` is the function that takes the other options."""
