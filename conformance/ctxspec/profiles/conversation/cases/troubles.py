"""Cases in which several things go wrong in one turn, or the host acts just before or after."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from ctxspec.profiles.conversation.cases.builder import ConversationPlanBuilder
from ctxspec.profiles.conversation.cases.host import LARGE, SMALL, Host
from ctxspec.profiles.conversation.scripts import OVERFLOW_ERRORS
from ctxspec.profiles.shared.generating.covering import mixes
from ctxspec.support.values import Json, Record

# The ways in which a turn brings on a compaction. Sizes are percentages of the budget.
_SHAPES: dict[str, Record] = {
    "plain": {"words": 13},
    "long task": {"words": 34, "reply_words": 2},
    "huge result": {"words": 2, "rounds": 1, "result_words": 70},
    "long loop": {"words": 2, "rounds": 8, "result_words": 13},
}
_APPENDS: list[Record] = [{}, {"during": True}]
_LONG_APPEND: Record = {"during": True, "during_words": 65}
_ENDINGS: list[Record] = [
    {"fail": "summary"},
    {"fail": "result"},
    {"fail": "reply"},
    {"last_call": "aborted"},
    {"last_call": "broken"},
    {"last_call": "empty"},
]
_MIXES: dict[str, Sequence[Json]] = {
    "before": ["open", "branch", "seal", "resize"],
    "ending": _ENDINGS,
    "shape": [*_SHAPES],
    # A failed summary may end the turn before the other troubles come, so most are good.
    "summary": ["good", "good", "then-error", "long"],
    "append": _APPENDS,
    "rejections": [0, 0, 1, 40],
    "after": ["look", "restart", "switch"],
}
_ALONE: list[Record] = [
    {"summary": "empty"},
    {"fail": "summary"},
    {"during": True},
    {"rejections": 40},
    *({"rounds": 1, "calls": 2, "words": 6} | ending for ending in _ENDINGS[2:5]),
]


def _add_turns(host: Host, shape: str, trouble: Record) -> None:
    """Run turns with this trouble until the summariser is called."""
    args = _SHAPES[shape] | trouble
    needs_a_call = "last_call" in args or args.get("fail") == "result"
    if needs_a_call and "rounds" not in args:
        args |= {"rounds": 1, "result_words": 2}
    if args.get("rejections"):
        args["error"] = host.rng.pick([*OVERFLOW_ERRORS])
    elif shape == "long loop":
        # A task that is longer than a result cannot slip into the room that trimming leaves.
        args |= {"words": 16, "reply_words": 2}
    if host.has_lookup != ("rounds" in args):
        host.change_tools()  # So each trouble also meets an empty list of tools.
    if args.get("rejections") or shape == "long loop":
        host.add("chat", in_percent=True, **args)
    else:
        host.compact(**args)


def _in_a_compaction(
    shape: str, append: Record, fails: bool, builder: ConversationPlanBuilder
) -> None:
    """A rejection lifts some rules for the rest of the case, so it comes second."""
    host = Host(builder, SMALL)
    for rejections in (0, 1):
        if not (rejections or append or fails):
            continue
        failure = "error" if rejections and not append else builder.rng.pick(["empty", "blank"])
        host.half_fill()
        trouble = {"summary": failure if fails else "good", "rejections": rejections}
        _add_turns(host, shape, trouble | append)
        host.look()
    if fails:
        host.finish()


def _mixed(mix: Record, builder: ConversationPlanBuilder) -> None:
    before = mix["before"]
    host = Host(builder, LARGE if before == "resize" else SMALL)
    if before != "open":
        host.act("compact" if before == "seal" else "half_fill", before)
    trouble = {key: mix[key] for key in ("summary", "rejections")} | mix["append"] | mix["ending"]
    _add_turns(host, mix["shape"], trouble)
    host.act(mix["after"], "look")


def _then_each_action(trouble: Record, builder: ConversationPlanBuilder) -> None:
    """What a trouble leaves waiting must not go astray when the host acts at once."""
    host = Host(builder, SMALL)
    for action in ("clear", "restart", "branch", "switch", "resize", "seal"):
        if action == "seal":
            host.finish()
        if "rejections" in trouble:
            host.half_fill()
        if "rounds" in trouble:  # This trouble needs no compaction.
            host.add("chat", in_percent=True, **trouble)
        else:
            _add_turns(host, "plain", trouble)
        host.act(action, "look")
        if action in ("clear", "restart"):  # A compaction needs an earlier turn.
            host.look()
    if not trouble.keys() & {"during", "rejections"}:
        builder.add("control")


def _after_each_action(trouble: Record, budget: int, builder: ConversationPlanBuilder) -> None:
    """The very next turns compact. No action may bring back the budget from before the first."""
    host = Host(builder, budget)
    host.compact(summary="wordy")
    for action in ("resize", "branch", "clear", "seal_oldest", "restart"):
        if trouble and action == "seal_oldest":
            host.finish()
        host.act(action)
        host.compact(**trouble)
    host.look()


_Kinds = list[Callable[[ConversationPlanBuilder], None]]

IN_A_COMPACTION: _Kinds = [
    *(partial(_in_a_compaction, *each) for each in product(_SHAPES, _APPENDS, (True, False))),
    *(partial(_in_a_compaction, "plain", _LONG_APPEND, fails) for fails in (True, False)),
    partial(_in_a_compaction, "long loop", _LONG_APPEND, False),
]
MIXED: _Kinds = [partial(_mixed, mix) for mix in mixes(_MIXES)]
THEN_EACH_ACTION: _Kinds = [partial(_then_each_action, trouble) for trouble in _ALONE]
AFTER_EACH_ACTION: _Kinds = [
    partial(_after_each_action, {}, SMALL),
    *(partial(_after_each_action, trouble, LARGE) for trouble in ({}, *_ALONE[:2])),
]
