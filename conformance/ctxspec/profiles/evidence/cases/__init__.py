"""The generator of `evidence` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.evidence.cases.contexts import CONTEXTS, ContextBuilder
from ctxspec.profiles.evidence.cases.corners import CORNERS, CornerBuilder
from ctxspec.profiles.evidence.cases.orders import ORDERS, OrderBuilder
from ctxspec.profiles.evidence.cases.probes import PROBES
from ctxspec.profiles.evidence.cases.usual import random_actions
from ctxspec.profiles.shared.generating.builder import interleaved

_CASES = 72  # in a default run, which so has one of each probe
_USUAL = [("usual",)] * (_CASES - sum(map(len, (PROBES, ORDERS, CONTEXTS, CORNERS))))
_CASE_KINDS = interleaved([*_USUAL, *CORNERS], PROBES, ORDERS, CONTEXTS)


class _Builder(OrderBuilder, ContextBuilder, CornerBuilder):
    pass


def generate(rng: Rng, new_process: bool) -> Plan:
    kind, *args = rng.in_turn(_CASE_KINDS)
    if kind == "usual":
        return random_actions(rng, new_process)
    builder = _Builder(rng)
    getattr(builder, kind)(*args)
    if new_process:
        builder.add_restart(new_process=True, moved=True)
        builder.stays_stale()
    return builder.plan
