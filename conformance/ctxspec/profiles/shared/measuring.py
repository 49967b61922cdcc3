"""The cost of a text, for the profiles whose adapters may have their own `measure(text)`."""

import math
from collections.abc import Callable, Iterable
from functools import cache

from ctxspec.model.trace import Trace
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.profiles.shared.texts import TextWriter

ROUNDING = 1e-6  # sums of fractional costs depend on their order


class CostMeter:
    """Asks once for each text, which leaves the answer in the trace for the checks."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._costs: dict[str, float] = {}

    def cost(self, text: str) -> float:
        if text not in self._costs:
            has_own = "measure" in self._recorder.declared.optional_calls
            self._costs[text] = (
                self._recorder.call("measure", text=text).result if has_own else len(text.split())
            )
        return self._costs[text]

    def total(self, texts: Iterable[str]) -> float:
        return math.fsum(map(self.cost, texts))

    def per_word(self) -> float:
        return self.cost(TextWriter(self._recorder.salt).invent(100, "prose")) / 100


def costs_in(trace: Trace) -> Callable[[Iterable[str]], float]:
    """The total cost of some texts, as the trace has it."""
    costs = {
        event.args["text"]: event.result for _, event in trace.answered() if event.op == "measure"
    }

    @cache
    def cost(text: str) -> float:
        return len(text.split()) if costs.get(text) is None else costs[text]

    return lambda texts: math.fsum(map(cost, texts))
