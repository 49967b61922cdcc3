"""The generator of `reset` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.reset.cases.agent_loops import LOOPS, AgentLoopBuilder
from ctxspec.profiles.reset.cases.contexts import PROBES, ResetPlanBuilder
from ctxspec.profiles.reset.cases.facts import FACTS, FactPlanBuilder
from ctxspec.profiles.reset.cases.walks import WALKS, WalkBuilder
from ctxspec.profiles.shared.generating.builder import interleaved

# A default run has each of these once.
_IN_TURN = interleaved(
    [(WalkBuilder, kind) for kind in WALKS],
    [(AgentLoopBuilder, kind) for kind in LOOPS],
    [(FactPlanBuilder, kind) for kind in FACTS],
    [(ResetPlanBuilder, kind) for kind in PROBES],
)


def generate(rng: Rng, new_process: bool) -> Plan:
    builder_class, (method, *args) = rng.in_turn(_IN_TURN)
    builder = builder_class(rng)
    getattr(builder, method)(*args)
    if new_process:
        builder.add_restart(new_process=True, moved=True)
        builder.add("fill", offset=0)
        builder.add("turn", fault=None)
    builder.add("look")
    return builder.plan
