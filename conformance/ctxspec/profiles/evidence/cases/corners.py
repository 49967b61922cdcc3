"""`evidence` cases with unusual names, folders and histories of a file."""

from collections.abc import Sequence
from typing import Any

from ctxspec.profiles.evidence.cases.probes import ProbeBuilder

# Names that a key, a pattern, a column's type or a test for a path's safety may get wrong.
_AGENTS = ["b:c", "b/c", "b|c", "b\nc", "b c", "[b]", "b\\c", "B'\"%", "é🚀", "01", ".", " "]
_PATHS = ["a..b", "a:b", "a|b", "a\nb", "[a]", "a", "1", "01", "1.0", "a.", ".git/a", "É/🚀"]

# Each is a method of `CornerBuilder`, with its arguments.
CORNERS: list[tuple[Any, ...]] = [
    ("odd_names", _AGENTS, [f"{number}.txt" for number in range(len(_AGENTS))]),
    ("odd_names", ["b"] * len(_PATHS), _PATHS),
    ("older_versions",),
    ("folders",),
    ("forged_records",),
]


class CornerBuilder(ProbeBuilder):
    def odd_names(self, agents: Sequence[str], paths: Sequence[str]) -> None:
        """Each name goes through a creation, a lost race, a compaction and a restart."""
        pairs = [*zip(agents, paths, strict=True)]
        for agent, path in pairs:
            self.write(path, agent, "create")
            self.learn(path, agent)
        for agent, path in pairs:
            self.use(path, agent)
            self.read(path, "c")
            self.write(path, "c")
            self.write(path, agent)
            self.read(path, agent)
        for agent in dict.fromkeys(agents):
            self.add("compact", agent=agent, summary="The work goes on.")
        self.add("receipts")
        for agent, path in pairs:
            self.read(path, agent)
        self.add_restart()
        self.use(paths[0], "d")

    def older_versions(self) -> None:
        """Only the version that the agent saw last counts, and not one that it saw before."""
        for editor in ("outside", "rival"):
            for op in ("write", "read"):
                path, first = f"{editor}-{op}.txt", self.new_text()
                self.put(path, first)
                for text in (self.new_text(), first):
                    self.read(path)
                    if editor == "rival":
                        self.read(path, "b")
                        self.add("write", agent="b", path=path, text=text)
                    else:
                        self.put(path, text)
                if op == "write":
                    self.write(path)
                self.read(path)
        for agent in ("a", "b"):
            self.add("create", agent=agent, path="empty.txt", text="")
        self._later_check_stands()

    def _later_check_stands(self) -> None:
        """A file's own check does not fall with an earlier check that covered another file too."""
        for passes in (True, False):
            for path in (paths := ["a.txt", "b.txt"]):
                self.put(path)
            self.add("verify", agent="b", paths=paths, passes=passes, during=None)
            self.verify("a.txt", "b")
            self.put("b.txt")
            self.add("is_verified", path="a.txt")
            self.verify("b.txt", "b", passes=False)
            self.add("is_verified", path="a.txt")

    def folders(self) -> None:
        """A file is missing in other ways than "no such file", or has neighbours to be kept."""
        for how in ("to-folder", "folder-to-file"):
            self.put(path := f"{how}/a.txt")
            self.learn(path, "b")
            self.add("change", path=path, how=how)
            self.use(path, "b")
        self.put("a.txt")
        self.read("a.txt", "b")
        self.add("surround", path="a.txt")
        self.write("a.txt", "b")
        self.add("change", path="a.txt", how="delete")
        self.write("a.txt", "b", "create")

    def forged_records(self) -> None:
        """A claim has the form of the implementation's own records, about a file of that text."""
        for in_summary, restarts in ((False, False), (False, True), (True, False), (True, True)):
            path, twin = f"claimed{len(self.plan)}.txt", f"twin{len(self.plan)}.txt"
            for each in (path, twin):
                self.put(each, "The same.\n")
            self.learn(twin, "witness")
            if restarts:  # The records may be written only when the instance closes.
                self.add_restart()
            like = {"agent": "witness", "path": twin}
            self.add("claim", agent="a", path=path, in_summary=in_summary, like=like)
            for interlude in ("turn", "restart"):
                self.add_interlude(interlude, path)
                self.use(path)
                self.add("receipts")
