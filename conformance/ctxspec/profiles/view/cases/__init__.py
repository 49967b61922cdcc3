"""The generator of `view` cases."""

from typing import Any

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.profiles.view.cases.contests import CONTESTS, ContestBuilder
from ctxspec.profiles.view.cases.probes import PROBES, ProbeBuilder

_CASES = 100  # in a default run, which so has one of each contest and each probe
_KINDS: list[list[tuple[Any, ...]]] = [
    [(ProbeBuilder, "usual")] * (_CASES - len(CONTESTS) - len(PROBES)),
    [(ContestBuilder, *contest) for contest in CONTESTS],
    [(ProbeBuilder, *probe) for probe in PROBES],
]
_IN_TURN = interleaved(*_KINDS)


def generate(rng: Rng, new_process: bool) -> Plan:
    builder_class, method, *args = rng.in_turn(_IN_TURN)
    builder: ContestBuilder | ProbeBuilder = builder_class(rng)
    getattr(builder, method)(*args)
    if new_process:
        builder.restart_between_views(new_process=True)
    return builder.plan
