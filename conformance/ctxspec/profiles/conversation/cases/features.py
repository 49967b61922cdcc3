"""Cases and steps for what an adapter may claim with a setting."""

from collections.abc import Sequence
from itertools import cycle

from ctxspec.model.plan import Step
from ctxspec.profiles.conversation.cases.builder import PARTS, ConversationPlanBuilder
from ctxspec.profiles.conversation.scripts import OVERFLOW_ERRORS
from ctxspec.profiles.shared.generating.awkward import Kind, all_near, some_near
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern
from ctxspec.support.values import Record

_BROKEN_ARGUMENTS = ['{"a', '{"key": "', "", "{'key': 1}", '{"a": 1}{"a": 2}', '{"a": NaN}']
# A lenient parser reads these, and they may then be sent on as they came.
_NEARLY_JSON = [" ", '{"a": "b\nc"}', '{"a": 1,}', '```json\n{"a": 1}\n```']
# Each wording has near misses. They match it by its words, as a pattern, or by its start.
_WORDINGS = {
    "cannot open socket 7": ["socket 7 cannot open", "cannot open socket 8"],
    "rate_limit at 100% now": ["rate-limit at 1000 now", "now at 100% rate_limit"],
    'KeyError("a.b") in f(*x) OR [y': ['KeyError("a-b") in g(*x) OR [y'],
    "C:\\new\\it's -- gone": ["C:/old/it's -- gone"],
    "端口 已被占用 无法启动": ["无法启动 端口 已被占用"],
    "é=7": ["é=8", "7=é"],
    "港": ["湾"],
    "?!": ["!?"],
}
_NOT_IN_NAMES: list[Kind] = ["padding", "spacing", "line-ends", "invisible"]
_OTHER_TOOLS = ["Lookup", "lookup_2", "read-file", "write_file"]


def branches(builder: ConversationPlanBuilder) -> None:
    rng = builder.rng
    builder.fill(rng.pick([15, 80, 130]))
    names = ["main"]
    for name in some_near(rng, "try", without=_NOT_IN_NAMES)[:2]:
        builder.add("branch", name=name)
        names.append(name)
        builder.fill(rng.pick([10, 110]) if len(names) > 2 else 110)
        builder.maybe_restart()
    builder.fill_until_summary(during=True)
    for name in [*names, names[1]]:
        builder.add("switch", name=name)
        builder.fill(100 if name == "main" else 5)
        builder.add("history")


def near_names(builder: ConversationPlanBuilder) -> None:
    builder.add("chat", words=5)
    names = [name for name in all_near("main", _NOT_IN_NAMES) if name != "main"]
    builder.add("fan_out", names=["Main", *names, *("枝" * 199 + end for end in "12")])
    # A branch without a turn of its own must be stored too, and must not see its parent go on.
    builder.add("branch", name="unused")
    builder.add("switch", name="main")
    builder.add("chat", words=5)
    builder.restart_twice()
    for name in ("unused", "Main"):
        builder.add("switch", name=name)
        builder.add("chat", words=5)
        builder.add("history")
    builder.add("switch", name="main")


def near_wordings(builder: ConversationPlanBuilder) -> None:
    parts = cycle(["user", "reply", "user", "reply", "result"])

    def put(name: str) -> None:
        builder.add("mention", wording=f"at {name} now", words=5, **{"in": next(parts)})

    def look(names: Sequence[str]) -> None:
        for name in names:
            builder.add("search_history", wording=f"at {name} now")

    builder.open(400)
    builder.add("chat")
    entries = Entries(put, look, restart=builder.add_restart, can_replace=False)
    add_pattern(builder.rng, entries, "ask_again", "disk")
    for name in (names := all_near("port", ["padding"])):
        put(name)
    builder.restart_twice()
    look(names)


def seals(builder: ConversationPlanBuilder) -> None:
    """A seal outlives restarts, and reaches an earlier search and each branch with the message."""
    builder.open(600)
    wordings, parts = ["the key is 7", "the key is 8"], builder.rng.sample(PARTS, 2)
    for wording, part in zip(wordings, parts, strict=True):
        builder.add("mention", wording=wording, **{"in": part})

    def look(wording: str) -> None:
        builder.add("search_history", wording=wording)
        builder.add("chat")

    builder.fill(700, words=builder.budget // 12, until_summary=True, compactions=2)
    for turn, (wording, part) in enumerate(zip(wordings, parts, strict=True)):
        if turn:
            builder.add("branch", name="try")
            builder.fill_until_summary()
        builder.add("chat")
        builder.add("search_history", wording=wording)
        builder.add("seal", turn=turn, **{"in": part})
        look(wording)
        builder.restart_twice()
        look(wording)
        builder.fill_until_summary()
    builder.add("switch", name="main")
    look(wordings[1])


def overflows(builder: ConversationPlanBuilder) -> None:
    """Each way in which a rejection can end is followed by another rejection."""
    rng = builder.rng
    builder.open(900)
    builder.fill(20)
    endings: list[Record] = [
        {"rounds": 1},
        {"times": 40, "summary": "empty"},
        {"times": 40},
        {"times": 2},
        {},
    ]
    for ending in endings:
        builder.add("overflow", error=rng.pick([*OVERFLOW_ERRORS]), **ending)
        builder.add("chat", words=8)


def model_switches(builder: ConversationPlanBuilder) -> None:
    """The budget rises, falls below what the conversation has, and then falls below the first."""
    builder.open(900)
    builder.fill(20)
    for budget, percent in ((4000, 45), (900, 50), (500, 130)):
        builder.budget = budget
        builder.add("resize", budget_words=budget)
        builder.fill(percent, words=budget // 16, calls=1)
    builder.add_restart()
    builder.fill(80)


def clearing(builder: ConversationPlanBuilder) -> None:
    """What waits for the next turn is cleared too, and each clear must outlive restarts."""
    builder.open(600)
    builder.fill_until_summary(during=True)
    builder.add("clear_conversation")
    builder.chat()
    builder.fill_until_summary(summary="empty")
    builder.add("clear_conversation")
    builder.restart_twice()
    builder.fill_until_summary()
    builder.add_restart()
    builder.add("clear_conversation")  # This instance has run no turn yet.
    builder.add("chat", words=10)
    builder.add_restart()
    builder.add("chat", words=10)
    # A clear leaves the other branch alone.
    cleared, other = ("main", "try") if builder.is_second else ("try", "main")
    builder.add("branch", name="try")
    builder.add("switch", name=cleared)
    builder.add("clear_conversation")
    builder.add("branch", name="after")
    for name in ("after", cleared, other):
        builder.add("switch", name=name)
        builder.add("chat", words=10)


def usage(builder: ConversationPlanBuilder) -> None:
    """The cached share is first reported after a compaction, or in a tool loop."""
    builder.open(600)
    if builder.is_second:
        builder.fill_until_summary(words=40, calls=1)
    builder.fill(170, words=25, rounds=2, calls=1, cached_percent=builder.rng.pick([80, 100]))
    builder.add("uncached")


def broken_calls(builder: ConversationPlanBuilder) -> None:
    """Each kind of call without a result is sent again after a restart, and is then summarised."""
    builder.open(900)
    for number, arguments in enumerate(_BROKEN_ARGUMENTS):
        builder.add("garble", arguments=arguments, calls=1 + number % 2)
    for number, arguments in enumerate(_NEARLY_JSON):
        builder.add("garble", arguments=arguments, calls=3, call=number % 2)
    for call in (1, 0):
        builder.add("abort", calls=3, call=call)
    builder.add_restart()
    builder.fill_until_summary()


def awkward_wordings(builder: ConversationPlanBuilder) -> None:
    """Each wording has near misses before and after it."""
    builder.open(600)
    for (wording, near_misses), part in zip(_WORDINGS.items(), cycle(builder.rng.sample(PARTS, 4))):
        builder.add("mention", wording=near_misses[0], words=5)
        builder.add("mention", wording=wording, **{"in": part})
        builder.add("mention", wording=near_misses[-1], words=5)
    builder.add("mention", wording="deep inside", words=900, **{"in": "result"})
    builder.maybe_restart()
    for wording in (*_WORDINGS, "deep inside"):
        builder.add("search_history", wording=wording)


def usage_between_changes(builder: ConversationPlanBuilder) -> None:
    """Only part of the input is cached, and the host acts while the latest usage still stands."""
    builder.open(900, skips_unclaimed=True)
    turn = {"words": 6, "in_percent": True, "cached_percent": 60}
    builder.add("fill", percent=40, **turn)
    builder.add("branch", name="try")
    builder.add("resize", budget_words=600)
    builder.add("fill", percent=70, **turn)
    builder.add("switch", name="main")
    builder.add("fill", percent=70, **turn)
    builder.add("uncached")


def insert_broken_call(builder: ConversationPlanBuilder) -> None:
    rng = builder.rng
    args = {"arguments": rng.pick(_BROKEN_ARGUMENTS), "calls": rng.pick([1, 1, 2])}
    builder.plan.insert(rng.pick([1, 2]), Step("garble", args))


def insert_abort(builder: ConversationPlanBuilder) -> None:
    """Just before a restart if there is one, since a repair may be only in memory."""
    rng, plan = builder.rng, builder.plan
    args = {"rounds": rng.pick([1, 2]), "calls": rng.pick([1, 2, 3]), "call": rng.below(3)}
    before_restart = (index for index, step in enumerate(plan) if step.op == "restart")
    plan.insert(next(before_restart, 2), Step("abort", args))


def insert_search(builder: ConversationPlanBuilder) -> None:
    rng = builder.rng
    wording, part = rng.pick(list(_WORDINGS)), rng.pick(PARTS)
    is_huge = part == "result" and rng.chance(50)  # Then no request has the wording.
    mention = {"wording": wording, "in": part, "words": builder.budget if is_huge else 20}
    near_misses = [Step("mention", {"wording": other}) for other in _WORDINGS[wording]]
    builder.plan[1:1] = [near_misses[0], Step("mention", mention), *near_misses]
    builder.add("search_history", wording=wording)


def insert_tools(builder: ConversationPlanBuilder) -> None:
    """Every case has tools on offer, so that every path to a request is tried with them."""
    rng, plan = builder.rng, builder.plan
    for index in (rng.between(2, len(plan) - 1), 1):
        names = ["lookup", *rng.sample(_OTHER_TOOLS, rng.below(3))]
        plan.insert(index, Step("offer_tools", {"names": names}))


def add_seal(builder: ConversationPlanBuilder) -> None:
    """Seal an old message, which a summary has replaced, or one that is still sent whole."""
    rng = builder.rng
    builder.add("seal", turn=rng.pick([0, 1, 2, -1, -2]), **{"in": rng.pick(PARTS)})
    builder.maybe_restart()
    builder.chat()
    builder.fill_until_summary()
