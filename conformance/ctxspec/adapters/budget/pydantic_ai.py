"""Pydantic AI's `UsageLimits`, with the `RunUsage` that it checks."""

from importlib.metadata import version

import ctxspec
from ctxspec.adapters import _needs_extra
from ctxspec.support.values import Record

with _needs_extra("pydantic-ai"):
    from pydantic_ai import RunUsage, UsageLimitExceeded, UsageLimits

# For each axis: the field of `RunUsage`, the field of `UsageLimits`, and the kit's reason.
_AXES = {
    "turns": ("requests", "request_limit", "BUDGET_TURNS_EXHAUSTED"),
    "output_tokens": ("output_tokens", "output_tokens_limit", "BUDGET_TOKENS_EXHAUSTED"),
}


class Limits(ctxspec.Budget):
    """An axis is exhausted if its limit alone makes the library refuse the next request."""

    name = "pydantic-ai"
    version = version("pydantic-ai-slim")
    limited_axes = tuple(_AXES)
    lacks = ("reset", "warnings", "restarts")

    def start(self, limits: dict[str, int | None], seed: int, now: int) -> None:
        self._usage = RunUsage()
        # The library stops at the first limit that it finds exceeded, so each axis has its own.
        self._limits = {
            axis: _only(field, limits.get(axis)) for axis, (_, field, _) in _AXES.items()
        }

    def spend(self, axis: str, amount: int, now: int) -> Record:
        used: Record = {_AXES[axis][0]: amount}
        self._usage.incr(RunUsage(**used))
        return {"exhausted": self._exhausted(), "carried": None}

    def status(self, now: int) -> Record:
        axes = {}
        for axis, (usage_field, limit_field, _) in _AXES.items():
            spent, limit = (
                getattr(self._usage, usage_field),
                getattr(self._limits[axis], limit_field),
            )
            left = None if limit is None else limit - spent
            axes[axis] = {"limit": limit, "spent": spent, "left": left}
        return {"axes": axes, "exhausted": self._exhausted()}

    def _exhausted(self) -> list[str]:
        reasons = []
        for axis, limits in self._limits.items():
            try:
                limits.check_before_request(self._usage)
            except UsageLimitExceeded:
                reasons.append(_AXES[axis][2])
        return reasons


def _only(field: str, limit: int | None) -> UsageLimits:
    limits: Record = {"request_limit": None, field: limit}  # The default is 50 requests.
    return UsageLimits(**limits)
