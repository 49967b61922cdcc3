"""Builds `workspace` plans from random actions."""

from collections.abc import Iterator

from ctxspec.model.plan import Plan, Step
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.clock import EPOCH
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.profiles.workspace.expected import COVERS
from ctxspec.support.values import Record

_RECORD_KINDS = ["constraint", "decision", "decision", "learning", "verification"]
DAY_MS = 86_400_000
_TIGHT_BUDGETS = [(0, 0), (0, -1), (0, -(10**6)), (10, 0), (50, 0), (90, 0)]  # (room, offset)
PATH_FORMS = ["plain", "dot", "detour", "absolute", "through"]
RARE_PATH_FORMS = ["inner", "outside", "absolute-detour", "long-detour"]
_ACTION_WEIGHTS = {
    "add": 3,
    "verify": 3,
    "suggest": 4,
    "show": 4,
    "edit": 3,
    "tidy": 3,
    "restart": 2,
    "copy": 5,
    "branch": 2,
    "clone": 2,
}


def random_plan(rng: Rng, new_process: bool) -> Plan:
    builder = WorkspacePlanBuilder(rng)
    for kind in rng.sample(_RECORD_KINDS, rng.between(2, 5)):
        builder.add_records(kind, count=rng.weighted({1: 2, 3: 1}))
    for _ in range(rng.between(2, 5)):
        builder.add_action(rng.weighted(_ACTION_WEIGHTS))
    if new_process:
        builder.add_new_process()
    builder.add("look")
    return [*_with_declared_steps(builder.plan, rng)]


def _with_declared_steps(plan: Plan, rng: Rng) -> Iterator[Step]:
    """Add what only some adapters declare. It is drawn last, so the others keep their cases."""
    topic = rng.pick(["options", "patterns", "neither"])
    for step in plan:
        if step.op == "look" or (step.op == "show" and rng.chance(30)):
            for _ in range(2 * (topic != "neither")):
                yield _find(rng) if topic == "options" else _locate(rng)
        if step.op in ("add", "propose") and rng.chance(40):
            step = Step(step.op, step.args | {"reasoning": True})
        yield step
        if step.op in ("propose", "checkout"):  # The newest option may not be authoritative now.
            yield Step("find", {"newest": True})
        if step.op == "add" and topic != "neither" and rng.chance(40):
            is_option = topic == "options"
            args: Record = {"at": rng.below(9)} if is_option else {"pattern": rng.pick([*COVERS])}
            yield Step("reject" if is_option else "scope", args)


def _find(rng: Rng) -> Step:
    chances = {"newest": 40, "last_word": 50, "capitals": 50, "chosen": 20}
    flags: Record = {flag: True for flag, percent in chances.items() if rng.chance(percent)}
    return Step("find", {"at": rng.pick([0, rng.below(99)]), **flags})


def _locate(rng: Rng) -> Step:
    return Step("locate", {"file": rng.pick([*COVERS["db/"]]), "form": rng.pick(PATH_FORMS)})


class WorkspacePlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.add("wait", ms=EPOCH)

    def add_new_process(self) -> None:
        """Whatever a view takes from a set comes in another order there."""
        self.add("add", kind="constraint", count=4, words=1)
        self.add("add", kind="decision", count=3, words=1, rejected=4)
        for number, pattern in enumerate(COVERS):
            self.add("scope", pattern=pattern, same_text=bool(number))
        for room in (60, 400):
            self.add("show", room=room)
        self.add_restart(new_process=True)
        for room in (60, 400):
            self.add("show", room=room)

    def add_records(self, kind: str | None = None, count: int = 1, op: str = "add") -> None:
        rng = self.rng
        kind = kind or rng.pick(_RECORD_KINDS)
        style = rng.pick(["plain", "plain", "markdown", "mixed", "awkward"])
        rejected = rng.pick([0, 1, 3]) if kind == "decision" else 0
        words = rng.weighted({5: 5, 45: 3, 400: 1 if count == 1 else 0})
        self.add(op, kind=kind, words=words, style=style, rejected=rejected, count=count)

    def add_action(self, action: str) -> None:
        rng = self.rng
        room = rng.pick([30, 60, 400])
        match action:
            case "add":
                self.add("wait", ms=rng.pick([0, 1, DAY_MS]))
                self.add_records()
            case "verify":
                self.add_records("verification", count=rng.pick([1, 3, 14]))
                for _ in range(rng.pick([1, 2])):
                    self.add("conclude", at=rng.pick([0, 0, 1, 4]))
                if rng.chance(40):
                    self.add("look")
                    self.add_action("restart")
            case "suggest":
                self.add("show", room=400)
                self.add_records(op="propose", count=rng.pick([1, 2]))
                self.add("infer", count=rng.pick([1, 1, 6]))
                self.add_action(rng.pick(["tidy", "restart", "commit", "commit"]))
                self.add("show", room=400)
                self.add("look")
                self.add("accept", at=rng.below(2))
            case "show":
                for room, offset in rng.sample(_TIGHT_BUDGETS, 3):
                    self.add("show", room=room, offset=offset)
            case "edit":
                self.add("show", room=400)
                self.add("edit", at=rng.below(9), quick=rng.chance(50))
                self.add("show", room=400)
            case "tidy":
                kind = rng.pick(_RECORD_KINDS)
                for _ in range(2):
                    self.add_records(kind, count=rng.pick([1, 3]))
                    self.add("wait", ms=rng.pick([1, 400 * DAY_MS, 400 * DAY_MS]))
                    self.add("tidy")
            case "restart":
                self.add_restart()
            case "commit":
                self.add("commit")
            case "copy":
                self.add("show", room=room)
                self.add(rng.pick(["move", "transplant"]))
                self.add("show", room=room)
            case "branch":
                self.add("checkout", branch="other")
                self.add_records()
                self.add("show", room=400)
                self.add("checkout", branch="main")
                self.add("show", room=400)
            case "clone":
                self.add("commit")
                self.add_records(rng.pick(["constraint", "decision"]))
                self.add("commit")
                self.add("clone", back=rng.pick([0, 1, 1]))
                self.add("show", room=400)
        if rng.chance(60):
            self.add("look")
