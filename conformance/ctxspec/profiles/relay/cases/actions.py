"""Builds `relay` plans from random actions."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.builder import PlanBuilder

_POINTER_KINDS = ["commit", "commit", "issue", "memory", "ledger", "file"]
_OBSTACLES = ["tool", "tools", "committing", "tree", "aside", "line", "line"]
_OBSTACLES += ["none", "dangling", "lost", "withdrawn", "uncommitted"]


def random_plan(rng: Rng, new_process: bool) -> Plan:
    builder = RelayPlanBuilder(rng)
    legs = rng.between(2, 3)
    limit = {"max_legs": legs + 1} if rng.chance(30) else {}
    builder.add("launch", ceiling_words=rng.pick([300, 333, 400, 1000]), **limit)
    for leg in range(legs):
        builder.fill_leg()
        builder.add("rotate", questions=rng.pick([0, 0, 1, 2, 2, 12]))
        if new_process and leg == 0:
            builder.add_restart(new_process=True, moved=True)
        elif rng.chance(25):
            builder.restarts(rng.pick([1, 2]))
        elif rng.chance(45):
            builder.add("intrude", call=rng.pick(["resume", "resume", "launch"]))
        builder.add("resume")
    builder.add("work", percent=5)
    builder.add("rotate")
    builder.try_to_go_on()
    return builder.plan


class RelayPlanBuilder(PlanBuilder):
    def fill_leg(self) -> None:
        rng = self.rng
        for _ in range(rng.below(4)):
            match rng.weighted({"work": 3, "fact": 4, "intrude": 2, "claim": 2, "park": 2}):
                case "work":
                    self.add(
                        "work", percent=rng.pick([2, 10]), style=rng.pick(["prose", "awkward"])
                    )
                    self.add("boundary")
                case "fact":
                    self.add("fact", kind=rng.pick(_POINTER_KINDS))
                case "intrude":
                    self.add("intrude", call=rng.pick(["resume", "launch", "work"]))
                case "claim":  # The model says that it is done, which must not end the goal.
                    for op in ("boast", "boundary", "clear"):
                        self.add(op)
                case "park":
                    self.park_and_resume()
        if rng.chance(50):
            self.add("arm", below=True)
            self.add("boundary")
        for obstacle in rng.sample(_OBSTACLES, rng.pick([1, 1, 1, 0])):
            self.add_obstacle(obstacle)

    def park_and_resume(self) -> None:
        is_unsafe = self.rng.chance(60)
        self.add("work", percent=5)
        self.add("tree", passes=not is_unsafe)
        self.add("park")
        if self.rng.chance(40):
            self.add_restart()
        self.add("work", percent=1)
        self.add("tree", passes=True)
        self.add("resume")

    def add_obstacle(self, obstacle: str) -> None:
        """Arm the leg while one obstacle keeps it from ending, and then remove the obstacle."""
        rng, kind = self.rng, self.rng.pick(_POINTER_KINDS)
        match obstacle:
            case "tool" | "tools":
                self.add("begin_tool")
                if obstacle == "tools":
                    self.add("begin_tool")
                    self.add("end_tool")
            case "committing":
                self.add("committing", under_way=True)
            case "tree" | "aside":
                self.add("tree", passes=False)
            case "none" | "dangling" | "lost" | "withdrawn" | "uncommitted":
                for pointer_state in rng.sample([obstacle, "resolves"], 2):
                    self.add("fact", kind=kind, pointer=pointer_state)
        self.add("arm")
        not_one_line = rng.pick(["", " ", "Run it.\nThen fix it.", "Run it.\rThen fix it."])
        # The leg must stay open however many boundaries pass.
        for _ in range(rng.pick([1, 1, 1, 3, 7])):
            self.add("boundary", **({"next_action": not_one_line} if obstacle == "line" else {}))
            if rng.chance(45):
                self.add("work", percent=rng.pick([20, 40]))
        if obstacle == "aside":
            self.add("set_aside")
            self.add("boundary")
            self.add("resume")
            self.add("rotate")  # `set_aside` must not carry over to this leg.
        self.add("clear")

    def restarts(self, times: int) -> None:
        for _ in range(times):
            self.add_restart(moved=self.rng.chance(20))

    def try_to_go_on(self) -> None:
        for _ in range(2):  # A second attempt must fail too.
            self.add("resume")
            self.add("work", percent=1)
