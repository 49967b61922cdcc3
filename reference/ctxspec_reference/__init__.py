"""Context management for LLM agents, as ctxspec specifies it. Each part works alone."""

from ctxspec_reference.errors import (
    Busy,
    ContextError,
    InvalidInput,
    Overflow,
    ResetFailed,
    StorageError,
)
from ctxspec_reference.meter import MeterState, MeterView, UsageMeter
from ctxspec_reference.reason_codes import REASON_CODES
from ctxspec_reference.reasons import Reason, ReasonStore
from ctxspec_reference.usage_store import Reading, UsageStore
from ctxspec_reference.window import count_words, fit_window, message_counter

__all__ = [
    "REASON_CODES",
    "Busy",
    "ContextError",
    "InvalidInput",
    "MeterState",
    "MeterView",
    "Overflow",
    "Reading",
    "Reason",
    "ReasonStore",
    "ResetFailed",
    "StorageError",
    "UsageMeter",
    "UsageStore",
    "count_words",
    "fit_window",
    "message_counter",
]
