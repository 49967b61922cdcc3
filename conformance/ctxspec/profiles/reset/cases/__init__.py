"""The generator of `reset` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.reset.cases.agent_loops import LOOPS, AgentLoopBuilder
from ctxspec.profiles.reset.cases.contexts import PROBES, ResetPlanBuilder
from ctxspec.profiles.shared.generating.builder import interleaved

_CASES = 72  # in a default run, which so has one of each loop and each probe
_KINDS = [[("usual",)] * (_CASES - len(LOOPS) - len(PROBES)), LOOPS, PROBES]
_IN_TURN = interleaved(*_KINDS)


def generate(rng: Rng, new_process: bool) -> Plan:
    method, *args = kind = rng.in_turn(_IN_TURN)
    builder = AgentLoopBuilder(rng) if kind in LOOPS else ResetPlanBuilder(rng)
    getattr(builder, method)(*args)
    if new_process:
        builder.add_restart(new_process=True, moved=True)
        builder.add("fill", offset=0)
        builder.add("turn", fault=None)
    builder.add("look")
    return builder.plan
