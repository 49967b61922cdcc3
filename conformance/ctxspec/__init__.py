"""An executable specification of context management for LLM agents, and its conformance kit.

The names in `__all__`, and `ctxspec.strategies`, are the public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ctxspec.adapter import Refused
from ctxspec.errors import UsageError
from ctxspec.profiles.freshness.adapter import Freshness
from ctxspec.profiles.reasons.adapter import Reasons
from ctxspec.profiles.window.adapter import Window

__all__ = ["Freshness", "Reasons", "Refused", "UsageError", "Window", "conformance", "registry"]

if TYPE_CHECKING:
    from ctxspec.registries import registry
    from ctxspec.suite import conformance
else:
    # These need pytest or PyYAML, which an adapter's process should not have to import.
    _LAZY = {"conformance": "ctxspec.suite", "registry": "ctxspec.registries"}

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'ctxspec' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)
