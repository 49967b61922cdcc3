"""The single actions from which `budget` cases are made."""

from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.axes import AXES, CONTEXT, OUTPUT, QUERIES, REASONS, TIME, TURNS
from ctxspec.profiles.shared.clock import EPOCH
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Record

SUMMARY = {"billed": 7, "size": 5}
_LIMITS = {
    TURNS: [1, 2, 5, 10, 11, 50, 200],
    OUTPUT: [1, 10, 100, 1001, 4096, 200_000, 2**31 + 7, 2**40 + 1],
    CONTEXT: [10, 100, 1001, 8192, 200_000],
    QUERIES: [1, 3, 5, 10, 20],
    TIME: [1, 1000, 1500, 60_000, 3_600_001, 90_000_000, 2**33],
}


class BudgetPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.limits: Record = {}

    def start(self, limits: Record, seed: int, now: int | None = None) -> None:
        self.limits = limits
        self.add("wait", ms=self.rng.pick([0, 1, EPOCH, EPOCH + 999]) if now is None else now)
        self.add("start", limits=limits, seed=seed)

    def start_at_random(self) -> None:
        rng = self.rng
        limits: Record = {}
        for axis, sizes in _LIMITS.items():
            kind = rng.weighted({"set": 26, "absent": 5, "null": 4, "zero": 2})
            if kind != "absent":
                limits[axis] = {"set": rng.pick(sizes), "null": None, "zero": 0}[kind]
        cap = limits.get(CONTEXT, 100)
        self.start(limits, seed=rng.pick([0, 1, 3, (cap or 0) // 4]) if cap != 0 else 0)
        self.maybe_read(60)

    def maybe_read(self, percent: int) -> None:
        """Not every time, because a read may make the adapter save or update its state."""
        for op in self.rng.sample(["status", "warnings"], 2):
            if self.rng.chance(percent):
                self.add(op)

    def debit(self, axis: str, amount: int) -> None:
        if axis == TIME:
            self.add("wait", ms=amount)
        else:
            self.add("spend", axis=axis, amount=amount)

    def debit_each(self, amount: int) -> None:
        """In a random order, because the last debit is the one that may not be saved."""
        for axis in self.rng.sample(AXES, len(AXES)):
            self.debit(axis, amount)

    def reach(self, axis: str, mark: str, offset: int = 0) -> None:
        self.add("reach", axis=axis, mark=mark, offset=offset)
        self.maybe_read(100)

    def do(self, *actions: str) -> None:
        """Each action is one call without a read, a debit on the named axis, or one on each."""
        for action in actions:
            match action:
                case "restart":
                    self.add_restart()
                case "reset" | "summary":
                    self.add("reset", summary=SUMMARY if action == "summary" else None)
                case "debits":
                    for axis in self.rng.sample([TURNS, OUTPUT, CONTEXT, QUERIES], 4):
                        self.debit(axis, 20 if axis == CONTEXT else 2)
                case "wait":
                    self.debit(TIME, 1001)
                case _ if action in AXES:
                    self.debit(action, 2)
                case "warning" | "limit":
                    self.add("reach", axis=CONTEXT, mark=action)
                case _:
                    self.add(action)

    def interrupt(self, how: str) -> None:
        """Twice, with no call in between that could save the state again."""
        self.do(how, how)
        self.maybe_read(100)

    def act(self, action: str) -> None:
        rng = self.rng
        limited = [axis for axis in REASONS if self.limits.get(axis)]
        match action:
            case "spend":
                self.spend(rng.pick([TURNS, OUTPUT, OUTPUT, CONTEXT, CONTEXT, QUERIES]))
            case "wait":
                self.wait()
            case "warning" if limited:
                axis = rng.pick(limited)
                for offset in rng.pick([[-1, 0], [0], [0, 1]]):
                    self.add("reach", axis=axis, mark="warning", offset=offset)
                    self.add("warnings")
            case "limit" if limited:
                axis = rng.pick(limited)
                for offset in rng.pick([[-1, 0], [-1], [0], [1], [0, 1], [2], [1000]]):
                    self.add("reach", axis=axis, mark="limit", offset=offset)
                    self.add("status")
            case "warn-again" if limited:
                axis = rng.pick([CONTEXT, limited[0]] if CONTEXT in limited else limited[:1])
                self.add("reach", axis=axis, mark="warning")
                self.add("reset", summary=None)
                self.maybe_read(50)
                self.add("reach", axis=axis, mark="warning")
                self.add("warnings")
            case "costly-summary" if self.limits.get(OUTPUT):
                self.add("reach", axis=OUTPUT, mark="warning", offset=-1)
                self.spend(CONTEXT)
                self.add("reset", summary={"billed": 3, "size": 1})
                self.add("warnings")
            case "reset":
                self.reset()
            case "restart":
                self.restart(new_process=False)
        self.maybe_read(75)

    def spend(self, axis: str) -> None:
        limit = self.limits.get(axis)
        amounts = [0, 1, 1, 7, 10**6, 2**33] if limit is None else [0, 1, 1, 1 + limit // 9]
        amount = self.rng.pick(amounts)
        self.add("spend", axis=axis, amount=min(amount, 50_000) if axis == CONTEXT else amount)

    def wait(self) -> None:
        limit = self.limits.get(TIME) or 10**9
        self.add("wait", ms=self.rng.pick([1, 1, min(999, limit // 7), limit // 9]))

    def reset(self) -> None:
        rng = self.rng
        self.spend(CONTEXT)
        if rng.chance(50):
            self.wait()
        self.maybe_read(60)
        summary = {"billed": rng.pick([0, 1, 1, 3, 3, 40, 40]), "size": rng.pick([1, 2, 25])}
        self.add("reset", summary=summary if rng.chance(45) else None)

    def restart(self, new_process: bool) -> None:
        self.add("warnings")
        if self.rng.chance(40):  # A last write, with no later call that could flush it.
            self.spend(self.rng.pick([TURNS, OUTPUT, CONTEXT, QUERIES]))
        self.add_restart(new_process)
        if self.rng.chance(30):
            self.add_restart()
        if self.rng.chance(50):
            self.wait()
        self.add("status")
