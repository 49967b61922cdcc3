"""The generator of `reasons` cases."""

from typing import Any

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.reasons.cases.actions import ReasonsPlanBuilder
from ctxspec.profiles.reasons.cases.ids import ID_PROBES, IdBuilder
from ctxspec.profiles.reasons.cases.orders import ORDERS, OrderBuilder
from ctxspec.profiles.reasons.cases.rows import ROW_PROBES, RowBuilder
from ctxspec.profiles.shared.generating.builder import interleaved

_CASES = 200  # in a default run, which so has each of the fixed kinds once
_FIXED: list[list[tuple[Any, ...]]] = [
    [(IdBuilder, *probe) for probe in ID_PROBES],
    [(RowBuilder, *probe) for probe in ROW_PROBES],
    [(OrderBuilder, *order) for order in ORDERS],
]
_RANDOM = [(ReasonsPlanBuilder, "act_at_random")] * (_CASES - sum(map(len, _FIXED)))
_IN_TURN = interleaved(_RANDOM, *_FIXED)


def generate(rng: Rng, new_process: bool) -> Plan:
    builder_class, method, *args = rng.in_turn(_IN_TURN)
    builder: ReasonsPlanBuilder = builder_class(rng)
    getattr(builder, method)(*args)
    if new_process:
        builder.act("write")
        builder.add_restart(new_process=True)
        builder.add("look")
        builder.act("write")
    return builder.plan
