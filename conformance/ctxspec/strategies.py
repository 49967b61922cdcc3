"""The kit's generators as Hypothesis strategies, for your own tests."""

from typing import Any

from hypothesis import strategies as st

from ctxspec.cases.explore import RNGS, plan_strategy
from ctxspec.profiles.window.cases import draw_history
from ctxspec.profiles.window.history import expand

__all__ = ["histories", "plans"]


def plans(profile: str) -> st.SearchStrategy[list[dict[str, Any]]]:
    """Generate plans for a profile. A plan is a list of steps, written as in a scenario."""
    return plan_strategy(profile).map(lambda plan: [step.to_json() for step in plan])


def histories() -> st.SearchStrategy[list[dict[str, Any]]]:
    """Generate conversations in OpenAI's chat format, like those of the `window` profile."""
    return RNGS.map(lambda rng: expand(draw_history(rng)))
