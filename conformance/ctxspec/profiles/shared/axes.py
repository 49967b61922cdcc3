"""The axes of a budget, for the profiles that have one."""

import math
from functools import lru_cache

TURNS = "turns"
OUTPUT = "output_tokens"
CONTEXT = "context_tokens"
QUERIES = "queries"
TIME = "time_ms"

AXES = (TURNS, OUTPUT, CONTEXT, QUERIES, TIME)
REASONS = {
    TURNS: "BUDGET_TURNS_EXHAUSTED",
    OUTPUT: "BUDGET_TOKENS_EXHAUSTED",
    CONTEXT: "BUDGET_CONTEXT_EXHAUSTED",
    QUERIES: "BUDGET_QUERIES_EXHAUSTED",
    TIME: "TIME_BUDGET_EXHAUSTED",
}


@lru_cache(maxsize=64)
def marks(limit: int, share: float) -> tuple[int, int]:
    """`share * limit` may count as reached from the first amount, and must from the second."""
    from fractions import Fraction  # An adapter's process imports this module, and never needs it.

    products = [Fraction(str(share)) * limit, Fraction(share * limit)]
    return math.floor(min(products)), math.ceil(max(products))
