"""The generator of `objective` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.objective.cases.follow_ups import FOLLOW_UPS, FollowUpBuilder
from ctxspec.profiles.objective.cases.probes import PROBES, ProbeBuilder
from ctxspec.profiles.objective.cases.walks import WALKS, WalkBuilder
from ctxspec.profiles.shared.generating.builder import interleaved

_IN_TURN = interleaved(
    [(WalkBuilder, kind) for kind in WALKS], [(ProbeBuilder, kind) for kind in PROBES]
) + [(FollowUpBuilder, kind) for kind in FOLLOW_UPS]


def generate(rng: Rng, new_process: bool) -> Plan:
    builder_class, (method, *args) = rng.in_turn(_IN_TURN)
    builder = builder_class(rng)
    getattr(builder, method)(*args)
    if new_process:
        builder.add("look")
        builder.add_restart(new_process=True, moved=True)
    builder.look()
    return builder.plan
