"""The generator of `conversation` cases."""

from collections.abc import Callable

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.conversation.cases import faults, features, limits, orders, shapes, troubles
from ctxspec.profiles.conversation.cases.builder import ConversationPlanBuilder
from ctxspec.profiles.shared.generating.builder import interleaved

_Kind = Callable[[ConversationPlanBuilder], None]

_TWICE: list[_Kind] = [
    faults.empty_summaries,
    shapes.restarts,
    shapes.huge_messages,
    faults.early_failed_writes,
    features.usage,
]
_ONCE: list[_Kind] = [
    shapes.tool_loop,
    faults.failed_writes,
    shapes.repeats,
    faults.concurrent_append,
    faults.summariser_errors,
    faults.long_summaries,
    features.model_switches,
    shapes.large_instructions,
    faults.backlog,
    shapes.many_messages,
    features.branches,
    shapes.large_budget,
    features.overflows,
    features.clearing,
    shapes.planted_facts,
    features.near_names,
    faults.failure_in_the_middle,
    features.near_wordings,
    features.seals,
    shapes.small_steps,
    features.broken_calls,
    features.awkward_wordings,
]
# These plans are complete as they are, and a further step would break up their order.
_EXACT: list[_Kind] = [
    *interleaved(
        troubles.IN_A_COMPACTION,
        orders.WALKS,
        troubles.MIXED,
        orders.PAIRS,
        troubles.THEN_EACH_ACTION,
        troubles.AFTER_EACH_ACTION,
    ),
    orders.large_instructions_stay,
    features.usage_between_changes,
]

# Each kind with its `is_second`, or None for either. A default run has all, whatever its seed.
KINDS: list[tuple[_Kind, bool | None]] = interleaved(
    [(kind, is_second) for is_second in (False, True) for kind in _TWICE],
    [(kind, None) for kind in _ONCE],
    [(kind, None) for kind in _EXACT],
    [(kind, is_second) for is_second in (False, True) for kind in orders.ON_ONE_BRANCH],
) + [(kind, None) for kind in limits.KINDS]
_WITH_A_SECOND_RUN = (shapes.restarts, features.usage)
_WITH_SEALS = (faults.summariser_errors, faults.long_summaries, shapes.tool_loop)
_WITH_SEARCHES = (
    *_WITH_SEALS,
    faults.empty_summaries,
    faults.concurrent_append,
    faults.failed_writes,
    faults.backlog,
    features.branches,
)


def generate(rng: Rng, new_process: bool) -> Plan:
    kind, is_second = rng.in_turn(KINDS)
    builder = ConversationPlanBuilder(rng, rng.chance(50) if is_second is None else is_second)
    kind(builder)
    if kind in _TWICE or kind in _ONCE:
        _add_extras(builder, kind)
    if new_process:
        shapes.add_new_process(builder)
    return builder.plan


def _add_extras(builder: ConversationPlanBuilder, kind: _Kind) -> None:
    rng = builder.rng
    if kind not in _WITH_A_SECOND_RUN:
        builder.chat()
        builder.add("history")
    # These steps are left out for an adapter that does not declare them, and the rest is the same.
    if rng.chance(25):
        features.insert_broken_call(builder)
    if rng.chance(25):
        features.insert_abort(builder)
    if kind in _WITH_SEARCHES and rng.chance(40):
        features.insert_search(builder)
    if kind in _WITH_SEALS and rng.chance(50):
        features.add_seal(builder)
    features.insert_tools(builder)
