"""Cases that go to the edge of a rule, or past a limit that code often has."""

from collections.abc import Callable
from functools import partial

from ctxspec.profiles.conversation.cases.builder import ConversationPlanBuilder
from ctxspec.profiles.conversation.cases.host import SMALL, Host
from ctxspec.support.values import Record

_ROOMY = 2400  # A wordy summary under this budget has 480 words.
_PLAIN: Record = {"words": 11}
_TURNS: list[Record] = [
    {"words": 3, "rounds": 2, "calls": 2},
    {"words": 2, "rounds": 1, "result_words": 70},
    {"words": 3, "rounds": 1, "calls": 2, "last_call": "empty", "style": "terminal"},
    {"words": 2, "rounds": 5, "result_words": 13},
]
_TROUBLED_TURNS: list[Record] = [
    *[{"words": 20, "summary": "empty"}] * 5,
    {"words": 20, "summary": "wordy"},
    {"words": 4, "rounds": 1, "last_call": "aborted"},
]


def _restart_before_each_turn(turns: list[Record], builder: ConversationPlanBuilder) -> None:
    """Whatever is only in memory gets lost at the moment when it matters."""
    host = Host(builder, SMALL)
    for turn in turns:
        host.add("chat", in_percent=True, **turn)
        host.restart()
    host.look()
    builder.add("control")


def _edited_files(builder: ConversationPlanBuilder) -> None:
    host = Host(builder, SMALL)
    for action in ("look", "compact", "branch"):
        host.act(action, "restart")
        builder.add("edit_files")
        host.look()
    host.act("switch", "look")


def _many_compactions(builder: ConversationPlanBuilder) -> None:
    """The tenth summary may sort before the second, and summaries may pile up."""
    builder.open(SMALL)
    builder.add("fill", percent=2000, words=130, until_summary=True, compactions=12)
    builder.add_restart()
    builder.add("fill", percent=700, words=130, until_summary=True, compactions=5, summary="wordy")
    builder.add("chat")
    builder.add("history")


def _a_thousand_messages(builder: ConversationPlanBuilder) -> None:
    builder.open(2400)
    builder.add("mention", wording="long ago")
    builder.add("chat", turns=13, words=5, rounds=4, calls=19)
    builder.add_restart()
    builder.add("chat")
    builder.add("history")
    builder.add("search_history", wording="long ago")


def _fifty_rounds_and_other_tools(builder: ConversationPlanBuilder) -> None:
    builder.open(3000)
    many = [f"tool_{number}" for number in range(110)]
    for names in (["read"], ["write"], ["lookup", *many], ["lookup", "a"], ["Lookup", "lookup"]):
        builder.add("offer_tools", names=names)
        builder.add("chat", words=5)
    builder.add("chat", words=5, rounds=52)


def _texts_of_over_128_kb(builder: ConversationPlanBuilder) -> None:
    """All fit in half the budget, so no fixed limit may cut them."""
    builder.open(200_000)
    builder.add("chat", words=26_000, reply_words=5)
    builder.add("mention", wording="far down", words=26_000, **{"in": "result"})
    builder.add_restart()
    builder.add("chat")
    builder.add("history")
    builder.add("search_history", wording="far down")


def _just_within_the_rules(builder: ConversationPlanBuilder) -> None:
    """A result has just under a quarter of the budget, and a turn just under half."""
    host = Host(builder, 1500)
    for turn in (
        {"words": 1, "rounds": 1, "result_words": 23},
        {"words": 44, "reply_words": 1},
        {"words": 21, "reply_words": 1, "rounds": 2, "result_words": 22},
        {"words": 1, "rounds": 1, "key_words": 22},
        {"words": 1, "rounds": 1, "key_words": 70},
    ):
        host.add("chat", turns=2, in_percent=True, **turn)
    host.finish()


def _every_word(fault: Record, builder: ConversationPlanBuilder) -> None:
    """Each reply is split over several calls, in this turn or in the next."""
    builder.open(SMALL)
    for calls in ([0], [1], [2], [3]) if fault else ([],):
        turn = {"style": "numbered", **fault, **({"failing_calls": calls} if calls else {})}
        builder.add("chat", words=150, reply_words=1500, **turn)
        builder.add("chat", **turn)
        builder.add("chat")
    if fault:
        return
    builder.fill_until_summary(style="numbered", words=130, rounds=0)
    builder.add("chat")
    # A limit on the attempts for each part is no limit on all attempts.
    builder.add("chat", reply_words=10 * SMALL, summary="empty")
    builder.add("chat", summary="empty")


def _retried_summary(builder: ConversationPlanBuilder) -> None:
    """Only the first call fails, so what a retry gets is used."""
    host = Host(builder, SMALL)
    for failure in ("error", "blank"):
        host.compact(summary=failure, failing_calls=[0])
        host.look()
    host.compact(during=True, fail="during")
    host.act("look", "restart", "finish")


def _full_just_before(builder: ConversationPlanBuilder) -> None:
    """A compaction has become due, but not for the context that comes next."""
    host = Host(builder, SMALL)
    host.act("look", "look", "look", "branch")
    for action in ("switch", "clear"):
        host.add("chat", words=5, reply_words=95, in_percent=True)
        host.act(action, "look", "look", "look")


def _short_bystander(builder: ConversationPlanBuilder) -> None:
    """The branch that is left alone fits in half the budget, so any loss shows."""
    host = Host(builder, 900)
    host.act("look", "look")
    for action in ("clear", "compact"):
        host.act("branch", action, "switch", "look")
    for action in ("compact", "clear"):  # Now the parent acts, and the child goes on.
        host.act("branch", "look", "switch", action, "switch", "look")


def _rejected_when_full(error: str, builder: ConversationPlanBuilder) -> None:
    """The rejected request may come just after a compaction."""
    host = Host(builder, 900)
    for turns in (2, 3):
        host.add("chat", turns=turns, words=10, in_percent=True)
        host.add(
            "chat", words=10 * turns, reply_words=1, in_percent=True, rejections=1, error=error
        )
        host.look()


def _reused_ids_in_trouble(builder: ConversationPlanBuilder) -> None:
    """An earlier result with the same id must not pass for the answer to an open call."""
    host = Host(builder, 1500)
    turn: Record = {"words": 5, "rounds": 1, "calls": 2, "same_ids": True}
    for trouble in ({"last_call": "aborted"}, {"last_call": "broken"}, {"fail": "result"}):
        host.add("chat", **turn)
        host.add("chat", **turn, **trouble)
        host.add("chat", words=5)
        host.restart()
    host.add("chat", **turn)
    host.add("seal", turn=0, **{"in": "result"})
    host.look()


def _seal_each_part(builder: ConversationPlanBuilder) -> None:
    """The texts are still in the request, among parallel calls. The last ones may be shortened."""
    host = Host(builder, 1800)
    styles = {"call": "awkward", "last-result": "terminal", "result": "cjk", "user": "code"}
    for part, style in styles.items():
        host.add("chat", words=8, rounds=2, calls=3, style=style)
        host.add("seal", turn=-1, **{"in": part})
        host.add("chat", words=5)
    for part, size in (("result", "result_words"), ("reply", "reply_words")):
        host.add("chat", words=1, rounds=1, in_percent=True, **{size: 110})
        host.add("chat", words=5)
        host.add("seal", turn=-2, **{"in": part})
        host.look()
    host.act("restart", "finish")


def _seal_at_the_edge(rounds: int, builder: ConversationPlanBuilder) -> None:
    """The summary ends with the sealed message, and at first only another branch has it."""
    host = Host(builder, SMALL)
    turn: Record = {"rounds": rounds, "words": 13 - 4 * rounds}
    host.add("chat", words=5, rounds=rounds)
    host.act("branch", "compact", "switch")
    host.add("seal", turn=0, newest_summarised=True)
    host.act("look", "switch", "look")
    for actions in (["look"], ["restart", "look"]):
        host.compact(**turn)
        host.add("seal", turn=0, newest_summarised=True)
        host.act(*actions)


def _crowded_search(builder: ConversationPlanBuilder) -> None:
    """A search that takes its first 20 candidates, and then filters them, finds nothing."""
    builder.open(SMALL, skips_unclaimed=True)
    near_miss: Record = {"wording": "Disk Is Full", "words": 5, "turns": 21}
    builder.add("mention", **near_miss)
    builder.add("mention", wording="disk is full", style="terminal", words=60)
    builder.add("mention", **near_miss)
    builder.add("branch", name="try")
    builder.add("mention", wording="disk is full", words=5, turns=21)
    builder.add("switch", name="main")
    builder.add("search_history", wording="disk is full")


def _summary_over_the_new_budget(builder: ConversationPlanBuilder) -> None:
    """One branch meets the small model at once, and the other in an instance that knew no other."""
    host = Host(builder, _ROOMY)
    host.compact(summary="wordy")
    host.branch()
    host.resize(400)
    host.act("look", "look", "restart", "switch", "look", "finish")


def _result_over_the_new_budget(builder: ConversationPlanBuilder) -> None:
    """The summary only just fits the new budget, and the first try to shorten it fails halfway."""
    host = Host(builder, _ROOMY)
    host.compact(summary="wordy", words=1, rounds=1, result_words=22)
    host.resize(500)
    host.add("chat", words=5, summary="then-error")
    host.act("look", "finish")


KINDS: list[Callable[[ConversationPlanBuilder], None]] = [
    partial(_restart_before_each_turn, [_PLAIN] * 9 + _TURNS + [_PLAIN] * 3),
    partial(_every_word, {}),
    partial(_seal_at_the_edge, 0),
    _edited_files,
    _just_within_the_rules,
    _reused_ids_in_trouble,
    _seal_each_part,
    _retried_summary,
    _full_just_before,
    _short_bystander,
    partial(_rejected_when_full, "anthropic-sdk"),
    _many_compactions,
    _crowded_search,
    _fifty_rounds_and_other_tools,
    _a_thousand_messages,
    _texts_of_over_128_kb,
    partial(_restart_before_each_turn, _TROUBLED_TURNS + [_PLAIN] * 3),
    partial(_every_word, {"summary": "empty"}),
    partial(_seal_at_the_edge, 2),
    partial(_rejected_when_full, "bedrock-sdk"),
    _summary_over_the_new_budget,
    _result_over_the_new_budget,
]
