"""Witnesses for the budgets."""

OUTPUT, CONTEXT, TIME = "output_tokens", "context_tokens", "time_ms"


def _started(design, directory, **limits):
    budget = design(directory)
    budget.start(limits=limits, seed=100, now=0)
    return budget


def _account(budget, axis, now):
    return budget.status(now=now)["axes"][axis]


def ordinary_use(design, directory):
    limits = {"turns": 10, OUTPUT: 1000, CONTEXT: 4000, "queries": 1, TIME: 60_000}
    budget = _started(design, directory, **limits)
    assert budget.spend(axis="turns", amount=1, now=10) == {"exhausted": [], "carried": None}
    budget.spend(axis=CONTEXT, amount=900, now=20)
    assert budget.warnings(now=25) == []
    budget.spend(axis=OUTPUT, amount=850, now=30)
    assert budget.warnings(now=40) == [OUTPUT]
    answer = budget.reset(summary={"billed": 50, "size": 40}, now=50)
    assert answer == {"carried": 140, "summarised": True}
    budget.close()
    budget = design(directory)
    assert _account(budget, OUTPUT, 60) == {"limit": 1000, "spent": 900, "left": 100}
    assert _account(budget, CONTEXT, 60)["left"] == 3860
    assert _account(budget, TIME, 60)["spent"] == 60
    assert budget.warnings(now=60) == []
    answer = budget.spend(axis="queries", amount=1, now=70)
    assert answer["exhausted"] == ["BUDGET_QUERIES_EXHAUSTED"]
    budget.close()


def witness_SilentSummary(design, directory):
    budget = _started(design, directory, output_tokens=1000)
    budget.spend(axis=OUTPUT, amount=600, now=1)
    assert budget.warnings(now=2) == []
    assert budget.reset(summary={"billed": 300, "size": 50}, now=3)["summarised"]
    assert budget.warnings(now=4) == [OUTPUT]


def witness_BillCappedAtRemainder(design, directory):
    budget = _started(design, directory, output_tokens=1000)
    budget.spend(axis=OUTPUT, amount=900, now=1)
    assert budget.reset(summary={"billed": 300, "size": 50}, now=2)["summarised"]
    assert _account(budget, OUTPUT, 3)["spent"] == 1200


def witness_ClockDropsDays(design, directory):
    hour = 3_600_000
    budget = _started(design, directory, time_ms=48 * hour)
    assert _account(budget, TIME, 25 * hour)["spent"] == 25 * hour


def witness_OutputCappedByWindow(design, directory):
    budget = _started(design, directory, output_tokens=50_000, context_tokens=8000)
    assert _account(budget, OUTPUT, 1)["limit"] == 50_000


def witness_EmptyDebitSaysNothing(design, directory):
    budget = _started(design, directory, output_tokens=100)
    budget.spend(axis=OUTPUT, amount=100, now=1)
    assert "BUDGET_TOKENS_EXHAUSTED" in budget.spend(axis=OUTPUT, amount=0, now=2)["exhausted"]


def witness_TwinDebitsCollapse(design, directory):
    budget = _started(design, directory, turns=10)
    budget.spend(axis="turns", amount=1, now=5)
    budget.spend(axis="turns", amount=1, now=5)
    assert _account(budget, "turns", 5)["spent"] == 2


def witness_ContextCutByTimestamp(design, directory):
    budget = _started(design, directory, context_tokens=4000)
    budget.spend(axis=CONTEXT, amount=2000, now=5)
    carried = budget.reset(summary=None, now=5)["carried"]
    assert _account(budget, CONTEXT, 6)["left"] == 4000 - carried


def witness_TidyingRefunds(design, directory):
    budget = _started(design, directory, turns=10)
    budget.spend(axis="turns", amount=4, now=1)
    budget.reset(summary=None, now=2)
    budget.reset(summary=None, now=3)
    before = budget.status(now=4)
    budget.close()
    assert design(directory).status(now=4) == before
