"""The generator of `reset` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.axes import OUTPUT, QUERIES, TIME, TURNS
from ctxspec.profiles.shared.builder import PlanBuilder
from ctxspec.profiles.shared.clock import EPOCH

_STYLES = {"prose": 10, "code": 2, "cjk": 1, "emoji": 1, "mixed": 5}
_LIMITS = {TURNS: [2, 5, 100], OUTPUT: [10, 1000, 10**6], QUERIES: [1, 5], TIME: [5000, 10**9]}
_ROLES = ["user", "assistant", "tool"]
_ACTIONS = {"add": 6, "echo": 3, "pin": 3, "fill": 9, "fault": 3, "spend": 4, "wait": 2}
_ACTIONS |= {"turn": 3, "restart": 2}


def generate(rng: Rng, new_process: bool) -> Plan:
    # Some cases have very many pins, spans or resets, to find fixed-size tables.
    many = rng.stratified({"none": 9, "pins": 1, "spans": 1, "resets": 1})
    builder = ResetPlanBuilder(rng, many)
    for _ in range(rng.between(4, 10)):
        builder.act(rng.weighted(_ACTIONS))
    if many == "resets":  # More records than a small ring buffer would keep.
        for _ in range(rng.pick([22, 40])):
            builder.add("fill", offset=0)
            builder.add("turn", fault=None)
    if new_process:
        builder.act("fill")
        builder.add_restart(new_process=True, moved=True)
    builder.act("fill")
    if rng.chance(50):  # This comes last, because the adapter may refuse everything afterwards.
        builder.act("stop")
    builder.add("look")
    return builder.plan


class ResetPlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng, many: str) -> None:
        super().__init__(rng)
        self.limits = {axis: rng.pick(sizes) for axis, sizes in _LIMITS.items() if rng.chance(65)}
        if many == "resets":  # No other limit may stop the work before the last reset.
            self.limits, many = {}, "none"
        self.add("wait", ms=rng.pick([0, EPOCH]))
        words = rng.pick([150, 300, 1000]) if many == "none" else 900
        self.add("start", limits=self.limits, context_words=words)
        if rng.chance(60):
            self.add("add", role="system", words=rng.pick([3, 10]))
        if rng.chance(25):  # The objective is not always the user's first message.
            self.add("add", role="user", words=2)
        if rng.chance(85):
            if many == "none" and rng.chance(20):  # The objective itself then fills the context.
                self.add("fill", role="tool", offset=-2)
            self.add("add", words=rng.pick([4, 12]), style=rng.weighted(_STYLES), objective=True)
        if many != "none":
            self.add("add", role="tool", words=2, count=17 if many == "pins" else 270)
        if many == "pins":
            self.add("keep", at=1, count=rng.pick([9, 17]))

    def act(self, action: str) -> None:
        rng = self.rng
        role = rng.pick(_ROLES)
        match action:
            case "add":
                words, style = rng.size({(1, 5): 2, (6, 40): 3}), rng.weighted(_STYLES)
                self.add("add", role=role, words=words, style=style, count=rng.pick([1, 1, 3]))
            case "echo":
                how = rng.pick(["part", "part", "same", "spaced"])
                self.add("echo", at=rng.below(4), role=role, how=how)
            case "pin":
                self.add("add", role=role, words=rng.pick([2, 6]))
                self.add("keep", at=rng.pick([-1, -1, rng.below(9)]))
                if rng.chance(30):  # This puts two equal spans into the seed.
                    self.add("echo", at=-1, role=role, how="same")
                    self.add("keep", at=-2, count=2)
                if rng.chance(30):  # The pin has to be saved even if no reset has happened yet.
                    self.act("restart")
            case "fill":
                for offset in rng.pick([[0], [0], [-1, 0], [1], [30], [2000]]):
                    self.add("fill", role=role, offset=offset)
                    if rng.chance(70):
                        self.add("turn", fault=None)
            case "fault":
                fault = rng.pick(["record", "trace"])
                self.add("fill", role=role, offset=rng.pick([0, 9]), fault=fault)
                self.add("turn", fault=fault)
                if rng.chance(50):
                    self.act("restart")
            case "spend":
                self.add("spend", axis=rng.pick([OUTPUT, QUERIES]), amount=rng.pick([1, 1, 3]))
            case "wait":
                self.add("wait", ms=rng.pick([1, 700]))
            case "turn":
                self.add("turn", fault=None)
            case "stop":
                limited = [axis for axis in self.limits if axis != TURNS]
                if (axis := rng.pick(limited or [OUTPUT])) == TIME:
                    self.add("wait", ms=self.limits.get(TIME, 1))
                else:
                    self.add("spend", axis=axis, amount=self.limits.get(axis, 1))
                self.add("turn", fault=None)
            case "restart":
                self.add_restart(moved=rng.chance(25))
