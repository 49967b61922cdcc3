"""The registry of reason codes, by category."""

from collections.abc import Mapping
from types import MappingProxyType

_CATEGORIES = {
    "task": ["current_task", "mandatory", "acceptance_criteria", "user_pinned"],
    "match": [
        "agent_role_match",
        "task_type_match",
        "direct_file_match",
        "direct_test_match",
        "dependency_match",
        "workflow_relevant",
    ],
    "recency": ["recently_modified", "recent_failure_link"],
    "authority": [
        "standard_applies",
        "governance_constraint",
        "risk_relevant",
        "prior_success_pattern",
    ],
    "shape": [
        "compressed_summary_available",
        "large_raw_context",
        "available_on_request",
        "stable_context",
        "reusable_context",
        "cache_ordering_candidate",
    ],
    "exclude": [
        "low_task_match",
        "unrelated_domain",
        "stale_context",
        "duplicate_context",
        "excluded_by_budget",
        "excluded_by_policy",
    ],
}

REASON_CODES: Mapping[str, str] = MappingProxyType(
    {code: category for category, codes in _CATEGORIES.items() for code in codes}
)
"""The category of each code."""
