"""The generator of `workspace` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.profiles.workspace.cases.actions import random_plan
from ctxspec.profiles.workspace.cases.orders import ORDERS, OrderBuilder
from ctxspec.profiles.workspace.cases.probes import PROBES

_CASES = 40  # in a default run, which so has one of each probe and order
_IN_TURN = interleaved([()] * (_CASES - len(PROBES) - len(ORDERS)), ORDERS, PROBES)


def generate(rng: Rng, new_process: bool) -> Plan:
    if not (probe := rng.in_turn(_IN_TURN)):
        return random_plan(rng, new_process)
    builder = OrderBuilder(rng)
    getattr(builder, probe[0])(*probe[1:])
    if new_process:
        builder.add_new_process()
    return [*builder.plan, *builder.last_steps]
