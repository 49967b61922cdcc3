"""The generator of `view` cases."""

from typing import Any

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.profiles.view.cases.actions import ViewPlanBuilder
from ctxspec.profiles.view.cases.contests import CONTESTS, ContestBuilder
from ctxspec.profiles.view.cases.crowds import CROWDS, CrowdBuilder
from ctxspec.profiles.view.cases.grids import GRIDS, GridBuilder
from ctxspec.profiles.view.cases.mixes import MIXES, MixBuilder
from ctxspec.profiles.view.cases.orders import ORDERS, OrderBuilder
from ctxspec.profiles.view.cases.probes import PROBES, ProbeBuilder

_RANDOM_CASES = 4  # A default run has these, and each of the fixed kinds once.
_FIXED: list[list[tuple[Any, ...]]] = [
    [(ContestBuilder, *contest) for contest in CONTESTS],
    [(ProbeBuilder, *probe) for probe in PROBES],
    [(MixBuilder, "around_one_span", mix) for mix in MIXES],
    [(OrderBuilder, *order) for order in ORDERS],
    [(GridBuilder, *grid) for grid in GRIDS],
]
_IN_TURN = interleaved([(ViewPlanBuilder, "usual")] * _RANDOM_CASES, *_FIXED)
_IN_TURN += [(CrowdBuilder, *crowd) for crowd in CROWDS]


def generate(rng: Rng, new_process: bool) -> Plan:
    builder_class, method, *args = rng.in_turn(_IN_TURN)
    builder: ViewPlanBuilder = builder_class(rng)
    getattr(builder, method)(*args)
    if new_process:
        builder.act("withhold")
        builder.ties_across_restart(new_process=True)
    return builder.plan
