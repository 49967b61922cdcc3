"""The axes of a budget, for the profiles that have one."""

import math
from fractions import Fraction
from functools import lru_cache

TURNS = "turns"
OUTPUT = "output_tokens"
CONTEXT = "context_tokens"
QUERIES = "queries"
TIME = "time_ms"

REASONS = {
    TURNS: "BUDGET_TURNS_EXHAUSTED",
    OUTPUT: "BUDGET_TOKENS_EXHAUSTED",
    CONTEXT: "BUDGET_CONTEXT_EXHAUSTED",
    QUERIES: "BUDGET_QUERIES_EXHAUSTED",
    TIME: "TIME_BUDGET_EXHAUSTED",
}


@lru_cache(maxsize=64)
def marks(limit: int, share: float) -> tuple[int, int]:
    """From where that share of a limit may count as reached, and from where it must."""
    products = [Fraction(str(share)) * limit, Fraction(share * limit)]
    return math.floor(min(products)), math.ceil(max(products))
