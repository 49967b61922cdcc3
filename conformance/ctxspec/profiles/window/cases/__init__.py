"""The generator of `window` cases."""

import re

from ctxspec.model.plan import Plan, Step, restart
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.awkward import all_near
from ctxspec.profiles.shared.generating.builder import strided
from ctxspec.profiles.window.cases import mixed, rare, uneven
from ctxspec.support.values import Record

_STYLES = {"prose": 10, "awkward": 3, "code": 3, "emoji": 3, "cjk": 1, "mixed": 2, "unbroken": 1}
# These map ranges of sizes to their weights.
_WORDS = {(1, 1): 60, (2, 9): 620, (10, 30): 140, (31, 50): 150, (51, 400): 15}
_RESULT_WORDS = {(1, 9): 450, (10, 30): 250, (31, 90): 250, (91, 700): 25}
_ARGUMENT_WORDS = {(0, 0): 8, (1, 5): 70, (6, 30): 20, (31, 200): 2}
_CALLS = {(1, 1): 60, (2, 3): 35, (4, 6): 4, (7, 20): 1}
_TURNS = {(0, 0): 8, (1, 2): 48, (3, 4): 36, (5, 12): 8}

# How many cases of each kind a default run has. The rest fit a history once.
_COUNTS = {
    "ordinary": 120,
    "small": 130,
    "huge-message": 13,
    "many-turns": 7,
    "many-turns-with-calls": 4,
    "long-loop": 4,
    "long-older-turn": 6,
    "empty-results": 4,
    "repeated-ids": 8,
    "near-ids": 3,
    "repeated-texts": 6,
    "near-requests": 1,
    "adorned-later": 5,
    "mixed-twice": 8,
    "probe": 1,
    "each-revised": 3,
    "cache-markers": 2,
}
_KINDS: list[tuple[str, Record]] = [
    *(("mixed", mix) for mix in mixed.MIXES),
    *(("short", mix) for mix in mixed.SHORT_HISTORIES),
    *(("spare-room", mix) for mix in mixed.FIRST_TURNS),
    *((kind, {}) for kind, count in _COUNTS.items() for _ in range(count)),
    *(("rare", mix) for mix in [*rare.CASES, *uneven.CASES]),
]
_KINDS = strided(_KINDS + [("one-fit", {})] * (500 - len(_KINDS)), 139)
# The ids that every provider takes.
_NEAR_IDS = [each for each in all_near("call") if re.fullmatch(r"[\w-]{1,40}", each, re.ASCII)]
_NEAR_IDS += [f"call_{'x' * 34}{end}" for end in "12"]

# What happens after the first fits of a history.
_FOLLOW_UPS = {
    "more-fits": 6,
    "again": 14,
    "growth": 20,
    "revision": 14,
    "lookalike": 10,
    "other-history": 6,
    "probe": 2,
}
_BUDGET_KINDS = {
    "older-messages": 32,
    "current-turn": 14,
    "part-of-history": 12,
    "whole-history": 9,
    "twice-the-history": 14,
    "twice-two-turns": 7,
    "too-small": 12,
}
_SAME_BUDGET = Step("fit", {"room_for": "the-same"})


def generate(rng: Rng, new_process: bool) -> Plan:
    kind, mix = rng.in_turn(_KINDS)
    match kind:
        case "mixed":
            plan = mixed.mixed_case(rng, mix)
        case "short":
            plan = mixed.short_case(rng, mix)
        case "spare-room":
            plan = mixed.spare_room_case(rng, mix)
        case "rare":
            plan = mix["plan"](rng, mix)
        case "mixed-twice":
            plan = _with_second_look(rng, mixed.mixed_case(rng, {}))
        case "each-revised":
            plan = _each_revised(rng)
        case "cache-markers":
            plan = _all_cache_markers(rng)
        case "small":
            plan = [*mixed.small_history(rng), *_fits(rng, 1)]
        case "probe":
            plan = [Step("probe", {"everywhere": True}), Step("probe-images", {"count": 6})]
        case _:
            plan = _adorned(rng, _history_and_fits(rng, kind), kind)
    if new_process:
        plan = [*plan, *_several_histories(rng), restart(True), Step("again")]
    return plan


def _with_second_look(rng: Rng, plan: Plan) -> Plan:
    """Nothing that one fit worked out may reach a later one, of this history or a revised one."""
    fit = Step("fit", {"older": rng.between(1, 12)})
    plan = [*plan[:-3], Step("again"), fit]
    for message in rng.sample(range(-8, 8), 2):
        plan += [Step("revise", {"message": message}), _SAME_BUDGET]
    return plan


def _each_revised(rng: Rng) -> Plan:
    """Long turns are dropped, with room left to quote them. Each message then changes in turn."""
    plan = [Step("turns", {"count": 3, "words": 200}), Step("user")]
    plan.append(Step("fit", {"plus": rng.between(80, 190)}))
    for message in range(7):
        plan += [Step("revise", {"message": message}), _SAME_BUDGET]
    return plan


def _all_cache_markers(rng: Rng) -> Plan:
    """What is kept has as many markers as a request may have, so adding one is too many."""
    return [
        Step("adorn", {"cache_last": True}),
        Step("turns", {"count": 1, "words": 300}),
        Step("turns", {"count": 3}),
        *_turn(rng, "t"),
        *(Step("fit", {"older": 6, "plus": room}) for room in (0, 80)),
        Step("fit", {"room_for": "history", "percent": 200}),
    ]


def _adorned(rng: Rng, plan: Plan, kind: str) -> Plan:
    wanted = {
        "thinking": rng.size({(0, 0): 4, (1, 6): 4, (7, 60): 2}),
        "images": rng.chance(35),
        "extras": rng.chance(35),
    }
    if kind == "adorned-later":
        # This catches a cache whose key has only the text.
        return [*plan, Step("adorn", {"thinking": 2, "images": True}), _SAME_BUDGET]
    if wanted["images"] and rng.chance(30):
        wanted["image_count"] = rng.pick([2, 2, 3, 6])
    provider_fields = {key: value for key, value in wanted.items() if value}
    return [Step("adorn", provider_fields), *plan] if provider_fields else plan


def _history_and_fits(rng: Rng, kind: str) -> Plan:
    plan = _history(rng)
    match kind:
        case "long-loop":
            return _long_current_turn(rng, plan)
        case "huge-message" | "many-turns":
            return [*_enlarged(rng, plan, kind), *rng.sample(_large_history_fits(rng), 3)]
        case "many-turns-with-calls":
            return _cuts_among_calls(rng, plan)
        case "long-older-turn":
            return _long_older_turn(rng, plan)
        case "empty-results" | "repeated-ids" | "repeated-texts":
            return [*_instructions(rng), *_similar_turns(rng, kind), *_fits_of_each_size(rng)]
        case "near-ids":
            return [*_near_ids(rng), *_fits_of_each_size(rng)]
        case "near-requests":
            return _near_requests(rng)
        case "one-fit":
            return [*plan, *_fits(rng, 1)]
        case "adorned-later":
            return [*plan, Step("fit", {"room_for": "history", "percent": rng.pick([90, 5000])})]
    return _with_follow_up(rng, plan)


def _with_follow_up(rng: Rng, plan: Plan) -> Plan:
    fits = _fits(rng, rng.between(1, 2))
    match rng.weighted(_FOLLOW_UPS):
        case "more-fits":
            fits += _fits(rng, 2)
        case "again":
            for _ in range(rng.weighted({1: 4, 2: 1})):
                fits += [restart(False), Step("again")] if rng.chance(30) else [Step("again")]
        case "growth":
            fits += _growth(rng, fits.pop())
        case "revision":  # This catches a cache whose key leaves out one of the messages.
            for message in rng.sample([0, 1, -1, -2, rng.below(40)], 2):
                fits += [Step("revise", {"message": message}), _SAME_BUDGET]
        case "lookalike":  # This catches a cache whose key has only the shape, costs or call ids.
            turns = [step for step in plan if step.op != "system"]
            if rng.chance(50):
                fits += [Step("forget", {"keep_instructions": True}), *turns, _SAME_BUDGET]
            else:
                fits += [Step("forget"), *plan, _SAME_BUDGET]
        case "other-history":
            fits += [Step("forget"), *_history(rng), *_fits(rng, 1), Step("again")]
        case "probe":
            fits += [Step("probe"), Step("probe-images")]
    return [*plan, *fits]


def draw_history(rng: Rng) -> list[Step]:
    plan = _history(rng)
    kind = rng.weighted({"huge-message": 4, "many-turns": 4, "long-loop": 2})
    return _enlarged(rng, plan, kind) if rng.chance(9) else plan


def _instructions(rng: Rng) -> list[Step]:
    return [_message(rng, "system") for _ in range(rng.weighted({0: 2, 1: 5, 2: 3}))]


def _history(rng: Rng) -> list[Step]:
    plan = _instructions(rng)
    turns = [_older_turn(rng) for _ in range(rng.size(_TURNS))]
    if rng.chance(70):
        turns.insert(rng.below(len(turns) + 1), [Step("filler")])
    return plan + [step for turn in turns for step in turn] + _current_turn(rng)


def _enlarged(rng: Rng, plan: list[Step], kind: str) -> list[Step]:
    """Add hundreds of messages or a long tool loop, or make one message huge."""
    if kind == "many-turns":
        args = {"count": rng.size({(11, 40): 3, (51, 110): 6, (130, 280): 1})}
        if args["count"] <= 40:
            args["tools"] = True
        return _before_a_turn(rng, plan, Step("turns", args))
    if kind == "long-loop":
        loop = {"times": rng.size({(9, 24): 3, (25, 70): 1}), "calls": rng.between(1, 2)}
        return [*plan, Step("tools", loop)]
    texts = [index for index, step in enumerate(plan) if step.op != "filler"]
    index = rng.pick([texts[0], texts[-1], rng.pick(texts)])
    huge = Step(plan[index].op, {"words": rng.size({(700, 3000): 3, (3001, 9000): 1})})
    return [*plan[:index], huge, *plan[index + 1 :]]


def _before_a_turn(rng: Rng, plan: list[Step], step: Step) -> list[Step]:
    index = rng.pick([index for index, step in enumerate(plan) if step.op == "user"])
    return [*plan[:index], step, *plan[index:]]


def _cuts_among_calls(rng: Rng, plan: list[Step]) -> Plan:
    """Over 128 messages, most of them calls and results, so that a fixed limit splits a pair."""
    calls = rng.between(6, 14)
    count = 150 // (calls + 3) + 2
    turns = Step("turns", {"count": count, "tools": True, "calls": calls, "words": 1})
    return [
        *_before_a_turn(rng, plan, turns),
        Step("fit", {"older": rng.between(10, 128)}),
        Step("fit", {"older": rng.between(145, 150)}),
        Step("fit", {"room_for": "history", "percent": 200}),
    ]


def _long_older_turn(rng: Rng, plan: list[Step]) -> Plan:
    """The turn before the current one has over 20 messages, and the budget ends in or near it."""
    calls, times = rng.between(1, 3), rng.size({(11, 16): 3, (17, 30): 1})
    loop = Step("tools", {"times": times, "calls": calls, "words": rng.between(2, 6)})
    start = max(index for index, step in enumerate(plan) if step.op == "user")
    return [
        *plan[:start],
        Step("turns", {"count": 1, "words": 400}),  # so that twice the two turns is not enough
        *[_message(rng, "user"), loop, _message(rng, "assistant")],
        *plan[start:],
        Step("fit", {"older": rng.between(1, 20)}),
        Step("fit", {"room_for": "last-two-turns", "plus": rng.pick([-1, -1, 0])}),
        Step("fit", {"room_for": "last-two-turns", "percent": 200}),
    ]


def _long_current_turn(rng: Rng, plan: list[Step]) -> Plan:
    """The current turn has over 40 messages, and an early turn is larger still."""
    calls, times = rng.between(1, 2), rng.size({(21, 26): 3, (52, 70): 1})
    start = max(index for index, step in enumerate(plan) if step.op == "user")
    return [
        *plan[:start],
        Step("turns", {"count": 1, "words": min(2000, 30 * times * calls)}),
        Step("turns", {"count": 1}),
        *plan[start:],
        Step("tools", {"times": times, "calls": calls}),
        Step("fit", {"room_for": "last-two-turns", "percent": 200}),
        Step("fit", {"room_for": "history", "percent": 200}),
        Step("fit", rng.pick([{"older": rng.below(3)}, {"plus": -1}, {"percent": 70}])),
    ]


def _similar_turns(rng: Rng, kind: str) -> list[Step]:
    """Turns that have the same call ids, the same texts, or empty results."""
    plan = [Step("filler")]
    for turns_left in reversed(range(rng.between(2, 4))):
        is_repeated = kind == "repeated-texts" and rng.chance(85)
        plan.append(Step("user", {"bare": "continue"}) if is_repeated else _message(rng, "user"))
        if turns_left or rng.chance(60):
            args = _content(rng, rng.between(1, 60)) | {"calls": rng.between(1, 2)}
            if kind == "repeated-ids":
                args["ids"] = ["call_0", "call_1"]  # Some servers count from 0 in each response.
            else:
                args["bare"] = "" if kind == "empty-results" else "passed"
            plan.append(Step("tools", args))
        if turns_left:
            plan.append(_message(rng, "assistant"))
    return plan


def _near_ids(rng: Rng) -> list[Step]:
    """The ids are in parallel calls, where two that an implementation merges break a pair."""
    ids = rng.sample(_NEAR_IDS, len(_NEAR_IDS))
    tools = Step("tools", {"calls": len(ids), "ids": ids})
    return [Step("user"), Step("assistant"), Step("user"), tools, *_current_turn(rng)]


def _near_requests(rng: Rng) -> Plan:
    """This catches a cache whose key normalises the text, and text that is tidied."""
    plan = [Step("user"), Step("assistant"), Step("user")]
    fit = Step("fit", {"plus": rng.between(2, 8)})
    texts = all_near("go", without=["padding", "numbers", "wildcards"])
    for index, text in enumerate(text for text in texts if text != "*"):  # A request needs a word.
        plan += [Step("reword", {"text": text}), fit if index == 0 else _SAME_BUDGET]
    return plan


def _fits_of_each_size(rng: Rng) -> list[Step]:
    two_turns = Step("fit", {"room_for": "last-two-turns", "percent": 200})
    return [
        rng.pick([two_turns, *[Step("fit", {"older": rng.below(7)})] * 2]),
        Step("fit", {"room_for": "history", "plus": -1}),
        Step("fit", {"room_for": "history", "percent": 200}),
    ]


def _older_turn(rng: Rng) -> list[Step]:
    shape = rng.weighted({"a": 40, "ta": 30, "tta": 8, "t": 8, "": 6, "aa": 4, "ata": 4})
    return _turn(rng, shape)


def _current_turn(rng: Rng) -> list[Step]:
    return _turn(rng, rng.weighted({"": 48, "t": 24, "tt": 14, "ttt": 5, "at": 4, "tat": 5}))


def _turn(rng: Rng, shape: str) -> list[Step]:
    """`shape` is what follows the user message: `a` for assistant text, `t` for tool calls."""
    steps = [_message(rng, "user")]
    for letter in shape:
        steps.append(_tools(rng) if letter == "t" else _message(rng, "assistant"))
    return steps


def _message(rng: Rng, role: str) -> Step:
    return Step(role, _content(rng, rng.size(_WORDS)))


def _content(rng: Rng, words: int) -> Record:
    args: Record = {"words": words}
    if (style := rng.weighted(_STYLES)) != "prose":
        args["style"] = style
    if rng.chance(18):
        args["parts"] = rng.weighted({1: 2, 2: 5, 3: 2, 6: 1})
    return args


def _tools(rng: Rng) -> Step:
    args = _content(rng, rng.size(_RESULT_WORDS))
    args |= {"calls": rng.size(_CALLS), "argument_words": rng.size(_ARGUMENT_WORDS)}
    if rng.chance(30):
        args["says"] = rng.size(_WORDS)
    if args["calls"] > 1 and rng.chance(25):
        args["reversed"] = True
    if rng.chance(6):
        args["over_cap"] = rng.weighted({0: 3, 1: 2, -1: 1, 60: 2})
    if args["argument_words"] == 0 and rng.chance(50):
        args["times"] = 2
    return Step("tools", args)


def _fits(rng: Rng, count: int) -> list[Step]:
    return [Step("fit", _budget(rng)) for _ in range(count)]


def _large_history_fits(rng: Rng) -> list[Step]:
    """Budgets that keep a few messages, most of the history, or all of it, and a random one."""
    return [
        Step("fit", {"older": rng.below(8), "plus": rng.below(2)}),
        Step("fit", {"room_for": "history", "percent": rng.between(60, 99)}),
        Step("fit", {"room_for": "history", "percent": 200}),
        Step("fit", _budget(rng)),
    ]


def _budget(rng: Rng) -> Record:
    """Draw a budget at or near a boundary: a threshold of a rule, or a cut between messages."""
    offset = rng.weighted({0: 4, -1: 2, 1: 1, rng.between(2, 40): 3})
    match rng.weighted(_BUDGET_KINDS):
        case "older-messages":
            return {"older": rng.size({(1, 4): 6, (5, 12): 3, (13, 60): 1}), "plus": offset}
        case "current-turn":
            return {"plus": offset}
        case "part-of-history":
            return {"room_for": "history", "percent": rng.between(30, 99)}
        case "whole-history":
            return {"room_for": "history", "plus": offset}
        case "twice-the-history":
            return {"room_for": "history", "percent": rng.weighted({200: 3, 201: 1, 5000: 1})}
        case "twice-two-turns":
            return {"room_for": "last-two-turns", "percent": 200}
    return _small_budget(rng, offset)


def _small_budget(rng: Rng, offset: int) -> Record:
    """Draw a budget that is usually too small for the instructions and the current turn."""
    if rng.chance(20):
        return {"budget": rng.below(2)}
    below: Record = {"no_reserve": True} if rng.chance(50) else {}
    if rng.chance(30):
        return {"percent": rng.between(40, 99), **below}
    part = rng.pick(["nothing", "instructions", "request", "request"])
    return {"room_for": part, "plus": offset, **below}


def _growth(rng: Rng, fit: Step) -> list[Step]:
    """Continue the conversation, and fit it after each step, mostly to the same budget."""
    plan = [Step("fit", {"older": rng.below(8), "plus": rng.between(40, 400)})]
    for _ in range(rng.size({(1, 2): 5, (3, 6): 1})):
        if rng.chance(50):
            plan.append(_tools(rng))
        else:
            plan += [_message(rng, "assistant"), *_current_turn(rng)]
        plan.append(_SAME_BUDGET if rng.chance(70) else fit)
    return plan + rng.pick([[], [], [Step("again")], [restart(False), Step("again")]])


def _several_histories(rng: Rng) -> list[Step]:
    """Starting a process is slow, so give each new process many fits to repeat."""
    plan: list[Step] = []
    for _ in range(2):
        plan += [Step("forget"), *_history(rng), *_fits(rng, 3)]
    rich = {"older_turns": 4, "older_shape": "ta", "calls": {"calls": 3}, "argument_words": 2}
    return [*plan, Step("forget"), *mixed.mixed_case(rng, rich)]
