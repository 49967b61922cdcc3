"""Cases that take the host's actions in every order, on one branch and across two."""

from collections.abc import Callable
from functools import partial

from ctxspec.profiles.conversation.cases.builder import ConversationPlanBuilder
from ctxspec.profiles.conversation.cases.host import LARGE, SMALL, Host
from ctxspec.profiles.shared.generating.covering import walks

_IN_THREES = ["restart", "branch", "switch", "clear", "seal", "compact"]
# A clear empties the context and a seal lifts some rules, so these two come last.
_IN_PAIRS = ["branch", "restart", "switch", "resize", "change_tools", "clear", "seal"]
_ACROSS_BRANCHES = ["resize", "change_tools", "clear", "seal_oldest"]


def _walk(actions: list[str], builder: ConversationPlanBuilder) -> None:
    host = Host(builder, SMALL)
    host.act("look", *([] if "compact" in actions[:2] else ["compact"]))
    for action, following in zip(actions, [*actions[1:], None], strict=True):
        host.act(action)
        # A turn may store what the action itself did not, and so hide its loss in a restart.
        if following != "restart" and action != "compact":
            host.look()
    if "restart" in actions:
        builder.add("control")


def _pairs(first: str, builder: ConversationPlanBuilder) -> None:
    """The action comes before any turn, and later just before each other action."""
    host = Host(builder, SMALL)
    host.act(first, "look", "look", "compact")
    for second in _IN_PAIRS:
        if second == "clear":
            host.finish()
        host.act(first, second, "look")
    if first not in _IN_THREES:  # The walks have compared the others with a run without restarts.
        builder.add("control")


def _on_one_branch(action: str, budget: int, builder: ConversationPlanBuilder) -> None:
    """Two branches share a summary. The action is on one, and the other must come out right."""
    host = Host(builder, budget)
    host.act("look", "compact", "branch", "look")
    if builder.is_second:
        host.switch()
    host.act(action, "switch", "look", "finish", "switch", "look")


def large_instructions_stay(builder: ConversationPlanBuilder) -> None:
    """Instructions and a file must stay whole when there is ever less room for the rest."""
    host = Host(builder, LARGE, instruction_words=170, file_words=170, style="awkward")
    for action in ("compact", "resize", "branch", "change_tools", "seal", "clear", "restart"):
        host.act(action, "look")
    host.compact(summary="empty")
    builder.add("resize", budget_words=400)  # They alone are now over most triggers.
    builder.add("chat", words=8)
    builder.add("chat", words=8, rejections=40)
    host.look()


_Kinds = list[Callable[[ConversationPlanBuilder], None]]

WALKS: _Kinds = [partial(_walk, actions) for actions in walks(_IN_THREES, 3, 15)]
PAIRS: _Kinds = [partial(_pairs, first) for first in _IN_PAIRS]
ON_ONE_BRANCH: _Kinds = [
    partial(_on_one_branch, "resize", LARGE),
    *(partial(_on_one_branch, action, SMALL) for action in _ACROSS_BRANCHES),
]
