"""The relay's reason codes, outcomes and kinds of pointer."""

from enum import StrEnum


class RelayReason(StrEnum):
    ARMED = "RELAY_ARMED"
    ROTATED = "RELAY_ROTATED"
    GOAL_DONE = "RELAY_GOAL_DONE"
    IDLE_PARKED = "RELAY_IDLE_PARKED"
    NOT_EXTERNALIZED = "RELAY_NOT_EXTERNALIZED"
    BATON_STALE = "RELAY_BATON_STALE"
    PARKED_UNSAFE = "RELAY_PARKED_UNSAFE"
    NO_PROGRESS = "RELAY_NO_PROGRESS"


class LegOutcome(StrEnum):
    OPENED = "opened"
    STALE = "stale"
    OBJECTIVE_MISMATCH = "objective_mismatch"
    INVALID_BATON = "invalid_baton"
    DONE = "done"
    EXHAUSTED = "exhausted"
    STOPPED = "stopped"


class PointerKind(StrEnum):
    COMMIT = "commit"
    ISSUE = "issue"
    MEMORY = "memory"
    LEDGER = "ledger"
    FILE = "file"
