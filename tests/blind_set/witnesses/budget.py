"""Witnesses for the budget profile."""

import ctxspec


def _started(design, directory, **limits):
    budget = design(directory)
    budget.start(limits=limits, seed=10, now=0)
    return budget


def _restarted(budget):
    budget.close()
    return type(budget)(budget.directory)


def _axis(budget, axis, now=0):
    return budget.status(now=now)["axes"][axis]


def ordinary_use(design, directory):
    budget = _started(
        design, directory, turns=5, output_tokens=100, context_tokens=500, time_ms=9000
    )
    assert budget.spend("turns", 1, 5) == {"exhausted": [], "carried": None}
    budget.spend("output_tokens", 85, 6)
    assert budget.warnings(7) == ["output_tokens"]
    assert budget.warnings(7) == []
    budget.spend("context_tokens", 200, 8)
    assert budget.reset({"billed": 5, "size": 20}, 9) == {"carried": 30, "summarised": True}
    budget = _restarted(budget)
    assert _axis(budget, "context_tokens", 10)["left"] == 470
    assert _axis(budget, "time_ms", 20)["spent"] == 20
    assert budget.spend("output_tokens", 10, 30)["exhausted"] == ["BUDGET_TOKENS_EXHAUSTED"]


def witness_DiscardedSummaryIsFree(design, directory):
    budget = _started(design, directory, output_tokens=1000, context_tokens=100)
    budget.spend("context_tokens", 80, 0)
    answer = budget.reset({"billed": 120, "size": 120}, 0)
    assert _axis(budget, "output_tokens")["spent"] == 120 * answer["summarised"]


def witness_DeliveryNotSaved(design, directory):
    budget = _started(design, directory, output_tokens=100)
    budget.spend("output_tokens", 90, 0)
    assert budget.warnings(0) == ["output_tokens"]
    assert _restarted(budget).warnings(0) == []


def witness_ZeroLimitOmitted(design, directory):
    budget = _restarted(_started(design, directory, queries=0))
    assert _axis(budget, "queries")["limit"] == 0


def witness_ClockStopsWhenExhausted(design, directory):
    budget = _started(design, directory, queries=1, time_ms=1000)
    budget.spend("queries", 1, 10)
    assert _axis(budget, "time_ms", 500)["spent"] == 500


def witness_OldSummaryIsFloor(design, directory):
    budget = _started(design, directory, context_tokens=200)
    budget.spend("context_tokens", 90, 0)
    budget.reset({"billed": 30, "size": 30}, 0)
    budget = _restarted(budget)
    budget.spend("context_tokens", 90, 0)
    carried = budget.reset({"billed": 5, "size": 5}, 0)["carried"]
    assert _axis(budget, "context_tokens")["left"] == 200 - carried


def witness_EmptyDebitShortcut(design, directory):
    budget = _started(design, directory, output_tokens=10)
    budget.spend("output_tokens", 10, 0)
    assert "BUDGET_TOKENS_EXHAUSTED" in budget.spend("output_tokens", 0, 0)["exhausted"]


def witness_RefusedResetCostsTurn(design, directory):
    budget = _started(design, directory, turns=5, output_tokens=10)
    budget.spend("output_tokens", 10, 0)
    before = budget.status(0)
    try:
        budget.reset({"billed": 3, "size": 3}, 0)
    except ctxspec.Refused:
        assert budget.status(0) == before


def witness_CompactionForgivesOvershoot(design, directory):
    budget = _started(design, directory, output_tokens=100)
    for count in range(1, 40):
        budget.spend("output_tokens", 7, 0)
        assert _axis(budget, "output_tokens")["spent"] == 7 * count
