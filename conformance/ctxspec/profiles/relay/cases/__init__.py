"""The generator of `relay` cases."""

from typing import Any

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.relay.cases.actions import random_plan
from ctxspec.profiles.relay.cases.probes import PROBES, ProbeBuilder
from ctxspec.profiles.shared.axes import AXES
from ctxspec.profiles.shared.generating.builder import interleaved

_CASES = 72  # in a default run, which so has one of each probe, and uses up each axis
_RANDOM: list[tuple[Any, ...]] = [("random", axis) for axis in AXES]
_RANDOM += [("random", None)] * (_CASES - len(PROBES) - len(AXES))
_IN_TURN = interleaved(_RANDOM, PROBES[::2], PROBES[1::2])


def generate(rng: Rng, new_process: bool) -> Plan:
    method, *args = rng.in_turn(_IN_TURN)
    if method == "random":
        return random_plan(rng, new_process, *args)
    builder = ProbeBuilder(rng, new_process)
    getattr(builder, method)(*args)
    return builder.plan
