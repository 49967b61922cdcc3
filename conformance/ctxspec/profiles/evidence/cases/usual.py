"""`evidence` cases of random actions by two agents on two files."""

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.awkward import awkward_text, some_near
from ctxspec.profiles.shared.generating.builder import PlanBuilder

_PATH_PAIRS = [
    ["a.txt", "b.txt"],
    ["src/main.py", "lib/main.py"],
    ["说明.md", "a b.md"],
    ["a.c", "a.c.bak"],
]
_CHANGE_WEIGHTS = {
    "same-size": 3,
    "first-byte": 1,
    "middle": 1,
    "swap": 1,
    "line-ends": 2,
    "append": 2,
    "newline": 2,
    "replace": 2,
    "delete": 1,
    "touch": 1,
}
_ACTION_WEIGHTS = {
    "read": 4,
    "write": 6,
    "outside": 6,
    "compete": 4,
    "create": 3,
    "verify": 8,
    "claim": 4,
    "compact": 3,
    "restart": 2,
}


def random_actions(rng: Rng, new_process: bool) -> Plan:
    builder = EvidencePlanBuilder(rng)
    for _ in range(rng.between(4, 10)):
        builder.add_action(rng.weighted(_ACTION_WEIGHTS))
    if new_process:
        builder.add_restart(new_process=True, moved=True)
        builder.add_action("outside")
    builder.add("receipts")
    return builder.plan


class EvidencePlanBuilder(PlanBuilder):
    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.paths = rng.pick(_PATH_PAIRS)
        self.agents = ["a", rng.pick(["b", some_near(rng, "b")[0]])]
        same_content = rng.chance(30)  # Then a digest alone cannot tell the files apart.
        for number, path in enumerate(self.paths):
            self.add("put", path=path, lines=3, seed=0 if same_content else number)

    def write(self, agent: str, path: str, op: str = "write") -> None:
        is_empty = self.rng.chance(25 if op == "create" else 8)
        text = "" if is_empty else f"Version {len(self.plan):03}, café.\r\nDone.\n"
        if text and self.rng.chance(30):
            text = awkward_text(self.rng, text)
        self.add(op, agent=agent, path=path, text=text)

    def maybe_add_action(self, action: str, percent: int) -> None:
        if self.rng.chance(percent):
            self.add_action(action)

    def add_action(self, action: str) -> None:
        rng = self.rng
        agent, rival = rng.sample(self.agents, 2) if rng.chance(40) else self.agents
        path, other = rng.sample(self.paths, 2)
        match action:
            case "read":
                for _ in range(rng.pick([1, 2])):
                    self.add("read", agent=agent, path=path)
            case "write":
                reader = rng.pick([agent] * 3 + [rival])
                self.add("read", agent=reader, path=rng.pick([path] * 3 + [other]))
                for _ in range(rng.pick([1, 2, 3])):
                    self.write(agent, path)
            case "outside":
                self.add("read", agent=agent, path=path)
                if rng.chance(30):
                    self.write(agent, path)
                self.change(path)
                if rng.chance(30):  # Another agent's read must not count for this agent.
                    self.add("read", agent=rival, path=path)
                self.maybe_add_action("restart", 15)
                for _ in range(rng.pick([1, 2])):  # A refused write must not count as a read.
                    self.write(agent, path)
                self.add("read", agent=agent, path=path)
            case "compete":
                for reader in rng.sample([agent, rival], 2):
                    self.add("read", agent=reader, path=path)
                for writer in rng.sample([agent, rival], 2):
                    self.write(writer, path)
            case "create":
                new_path = rng.pick(
                    [f"new{len(self.plan)}.txt", f"new/dir{len(self.plan)}/f.txt", path]
                )
                self.write(agent, new_path, "create")
                self.write(rng.pick([agent, rival]), new_path, "create")
                self.write(agent, new_path)
            case "verify":
                self.verify(agent, path, other)
            case "claim":
                self.add("claim", agent=agent, path=path, in_summary=rng.chance(50))
                self.add("is_verified", path=path)
                self.write(agent, path)
                self.add("receipts")
            case "compact":
                self.add("read", agent=agent, path=path)
                self.add("compact", agent=agent, summary="The work goes on.")
                self.maybe_add_action("restart", 20)
                self.add("read", agent=agent, path=path)
            case "restart":
                self.add("receipts")
                self.add_restart()

    def change(self, path: str) -> None:
        self.add("change", path=path, how=self.rng.weighted(_CHANGE_WEIGHTS))

    def verify(self, agent: str, path: str, other: str) -> None:
        rng = self.rng
        during = (
            {"path": path, "text": f"Changed at {len(self.plan)}.\n"} if rng.chance(45) else None
        )
        paths = rng.pick(
            [[path], [other, path] if during else [path], [path, other], [other, path]]
        )
        self.add("verify", agent=agent, paths=paths, passes=rng.chance(80), during=during)
        match rng.pick(["nothing", "outside", "write", "blind"] * 2 + ["fail"]):
            case "blind":  # A check must not count as a read.
                self.write(agent, path)
            case "outside":
                self.change(path)
            case "write":
                writer = rng.pick(self.agents)
                self.add("read", agent=writer, path=path)
                self.write(writer, path)
            case "fail":
                self.change(path)
                self.add("verify", agent=agent, paths=[path], passes=False, during=None)
        self.maybe_add_action("restart", 10)
        self.add("is_verified", path=path)
        self.add("is_verified", path=other)
