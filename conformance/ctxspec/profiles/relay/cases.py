"""The generator of `relay` cases."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.relay.environment import TAMPERINGS
from ctxspec.profiles.shared.builder import PlanBuilder

_POINTER_KINDS = ["commit", "commit", "issue", "memory", "ledger", "file"]
_OBSTACLES = ["tool", "tools", "committing", "tree", "aside", "line", "line"]
_OBSTACLES += ["none", "dangling", "lost", "withdrawn", "uncommitted"]
_WAYS_TO_STOP = [["stop"], ["park", "stop"], ["rotate", "stop"]]
_ENDINGS = {"tamper": 8, "finish": 4, "stop": 4, "max-legs": 3, "long": 1}


def generate(rng: Rng, new_process: bool) -> Plan:
    builder = RelayPlanBuilder(rng)
    ending = rng.weighted(_ENDINGS)
    legs = rng.between(1, 3) if ending != "long" else 14
    limit = {"max_legs": legs + 1} if ending == "max-legs" or rng.chance(20) else {}
    builder.add("launch", ceiling_words=rng.pick([300, 400, 1000]) if legs < 9 else 300, **limit)
    for leg in range(legs):
        if ending == "long":
            for _ in range(4 if leg else 22):
                builder.add("fact", kind="issue")
        else:
            builder.fill_leg()
        builder.add("rotate", questions=rng.pick([0, 0, 1, 2, 2, 12]))
        if rng.chance(35):
            builder.add("intrude", call=rng.pick(["resume", "resume", "launch"]))
        elif rng.chance(30) or (new_process and leg == 0):
            builder.add_restart(new_process and leg == 0, moved=rng.chance(30))
        builder.add("resume")
    builder.end(ending)
    return builder.plan


class RelayPlanBuilder(PlanBuilder):
    def fill_leg(self) -> None:
        rng = self.rng
        for _ in range(rng.below(4)):
            match rng.weighted({"work": 3, "fact": 4, "intrude": 2, "claim": 2, "park": 2}):
                case "work":
                    self.add("work", percent=rng.pick([2, 10]))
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

    def end(self, ending: str) -> None:
        rng = self.rng
        self.add("work", percent=5)
        match ending:
            case "tamper":
                self.add(rng.pick(["rotate", "park"]))
                if rng.chance(30):
                    self.add_restart()
                self.add("tamper", how=rng.pick([*TAMPERINGS, "history"]))
            case "finish":
                self.add("finish")
                if rng.chance(40):
                    for op in ("begin_tool", "boundary", "end_tool"):
                        self.add(op)
                self.add(rng.pick(["boundary", "rotate"]))
            case "stop" | "max-legs":
                for op in rng.pick(_WAYS_TO_STOP) if ending == "stop" else ["rotate"]:
                    self.add(op)
                if rng.chance(65):
                    self.add_restart()
            case _:
                return
        for _ in range(2):  # A second attempt must fail too.
            self.add("resume")
            self.add("work", percent=1)
