"""An executable specification of context management for LLM agents, and its conformance kit.

The names in `__all__`, and `ctxspec.strategies`, are the public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ctxspec.host.adapter import Refused
from ctxspec.profiles.assumptions.adapter import Assumptions
from ctxspec.profiles.budget.adapter import Budget
from ctxspec.profiles.cache.adapter import Cache
from ctxspec.profiles.conversation.adapter import Conversation
from ctxspec.profiles.conversation.player import Player
from ctxspec.profiles.evidence.adapter import Evidence
from ctxspec.profiles.freshness.adapter import Freshness
from ctxspec.profiles.objective.adapter import Objective
from ctxspec.profiles.promotion.adapter import Promotion
from ctxspec.profiles.reasons.adapter import Reasons
from ctxspec.profiles.recall.adapter import Recall
from ctxspec.profiles.relay.adapter import Relay
from ctxspec.profiles.reset.adapter import Reset
from ctxspec.profiles.view.adapter import View
from ctxspec.profiles.window.adapter import Window
from ctxspec.profiles.workspace.adapter import Workspace
from ctxspec.support.errors import UsageError

__all__ = [
    "Assumptions",
    "Budget",
    "Cache",
    "Conversation",
    "Evidence",
    "Freshness",
    "Objective",
    "Player",
    "Promotion",
    "Reasons",
    "Recall",
    "Refused",
    "Relay",
    "Reset",
    "UsageError",
    "View",
    "Window",
    "Workspace",
    "conformance",
    "registry",
]

if TYPE_CHECKING:
    from ctxspec.catalog.registries import registry
    from ctxspec.suite.conformance import conformance
else:
    # These need pytest or PyYAML, which an adapter's process should not have to import.
    _LAZY = {"conformance": "ctxspec.suite.conformance", "registry": "ctxspec.catalog.registries"}

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'ctxspec' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)
