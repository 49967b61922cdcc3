"""An executable specification of context management for LLM agents, and its conformance kit."""

from ctxspec.adapter import Refused
from ctxspec.profiles.freshness.adapter import Freshness
from ctxspec.profiles.reasons.adapter import Reasons
from ctxspec.profiles.window.adapter import Window

__all__ = ["Freshness", "Reasons", "Refused", "Window"]
