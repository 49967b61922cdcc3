"""The generator of `relay` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.relay.cases.actions import random_plan
from ctxspec.profiles.relay.cases.orders import ORDERS, TAMPERED, OrderBuilder
from ctxspec.profiles.relay.cases.probes import PROBES
from ctxspec.profiles.shared.generating.builder import interleaved

_CASES = 98  # in a default run, which so has one of each probe, order and tampering
_PLANNED = [PROBES, TAMPERED, ORDERS[::2], ORDERS[1::2]]
_IN_TURN = interleaved(*_PLANNED, [("random",)] * (_CASES - sum(map(len, _PLANNED))))


def generate(rng: Rng, new_process: bool) -> Plan:
    method, *args = rng.in_turn(_IN_TURN)
    if method == "random":
        return random_plan(rng, new_process)
    builder = OrderBuilder(rng, new_process)
    getattr(builder, method)(*args)
    return builder.plan
