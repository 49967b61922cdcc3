"""The kit's generators as Hypothesis strategies, for your own tests."""

from typing import Any

from hypothesis import strategies as st

from ctxspec.explore import DICE, plan_strategy
from ctxspec.profiles.window.cases import draw_history
from ctxspec.profiles.window.history import expand

__all__ = ["histories", "plans"]


def plans(profile: str) -> st.SearchStrategy[list[dict[str, Any]]]:
    """Plans of a profile: lists of steps, as a scenario would write them."""
    return plan_strategy(profile).map(lambda plan: [step.to_json() for step in plan])


def histories() -> st.SearchStrategy[list[dict[str, Any]]]:
    """Conversations in OpenAI's chat format, as the `window` profile makes them."""
    return DICE.map(lambda dice: expand(draw_history(dice)))
