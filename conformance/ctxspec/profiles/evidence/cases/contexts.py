"""`evidence` cases about what a model says, and about what its requests still hold."""

from typing import Any

from ctxspec.profiles.evidence.cases.probes import ProbeBuilder
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS

# Each is a method of `ContextBuilder`, with its arguments.
CONTEXTS: list[tuple[Any, ...]] = [
    *(("claims", agent, in_summary, "restart") for agent in "ab" for in_summary in (False, True)),
    ("claims", "a", False, "compact"),
    ("compactions",),
    ("slides_out",),
    ("cut_texts",),
    ("first_calls",),
]


class ContextBuilder(ProbeBuilder):
    def claims(self, agent: str, in_summary: bool, then: str) -> None:
        """Each claim quotes the whole file, and real receipts of other versions or files."""
        self.put("other.txt")
        self.learn("other.txt")
        ways = {"in_summary": in_summary, "at_length": True, "with_proof": True}
        for state in ("stale", "overwritten", "unread", "read-by-rival", "failed"):
            self.bring_into(state, path := f"{state}.txt")
            self.add("claim", agent=agent, path=path, **ways)
            for interlude in ("turn", then):
                self.add_interlude(interlude, path)
                self.use(path)
                self.add("receipts")
            self.read(path)

    def compactions(self) -> None:
        """Each compaction takes every file out of the context, whatever the summary says."""
        paths = ["a.txt", "b.txt", "c.txt"]
        self.put(paths[0])
        self.put(paths[1], "")
        self.write(paths[2], op="create")
        named = f"I have read {', '.join(paths)}."
        summaries = [named, named, ".", " ".join(FRAGMENTS), "The work goes on. " * 600, named]
        for summary, restarts in zip(summaries, (0, 0, 0, 1, 0, 2), strict=True):
            for path in paths:
                self.read(path)
            self.add("compact", agent="a", summary=summary)
            for _ in range(restarts):
                self.add_restart()
            self.read(paths[0], "b")
            self.verify(paths[0])
            self.write(paths[2])
        for path in paths:
            self.read(path)

    def slides_out(self) -> None:
        """A text leaves the request bit by bit, or for other files. The read still counts."""
        self.add("put", path="a.txt", lines=30)
        self.add("reread", agent="a", path="a.txt", statements=2, words=70, turns=33)
        self.add("put", path="long.txt", lines=2500, seed=1)
        self.add("put", path="b.txt", lines=3, seed=2)
        for number, path in enumerate(("a.txt", "b.txt")):
            for each in ("a.txt", "b.txt"):
                self.read(each)
            if number:
                self.add("crowd", agent="a", count=70)
            self.add("change", path="long.txt", how="first-byte")
            self.read("long.txt")
            self.add("say", agent="a", text="The work goes on.")
            self.add("next_request", agent="a")
            self.read("b.txt" if path == "a.txt" else "a.txt")
            self.write(path)

    def cut_texts(self) -> None:
        """A request may shorten a text for its size or its lines, or lose it in a restart."""
        self.add("put", path="wide.txt", text="One long line. ", repeat=400)
        self.add("put", path="tall.txt", text="".join(f"{line}.\n" for line in range(1200)))
        self.add("put", path="big.txt", lines=4000, seed=1)
        self.add("put", path="a.txt", lines=20, seed=2)
        for path in ("wide.txt", "tall.txt", "big.txt"):
            self.add("reread", agent="a", path=path)
            self.add("compact", agent="a", summary="The work goes on.")
        for agent in ("a", "b"):
            self.add("reread", agent=agent, path="a.txt", statements=1, words=9000)
            self.put("a.txt", f"First line for {agent}.\nSecond line.\n")
            self.add("reread", agent=agent, path="a.txt", statements=70, words=3)
        self.add_restart()
        self.add("next_request", agent="a")
        self.read("a.txt")

    def first_calls(self) -> None:
        """Each call is once the first of an instance, and of an agent."""
        self.add("receipts")
        self.put("a.txt")
        for number in range(7):
            agent, path = f"agent{number}", f"{number}.txt"
            self.add_restart()
            match number:
                case 0:
                    self.add("compact", agent=agent, summary="Nothing yet.")
                case 1:
                    self.add("say", agent=agent, text=" ".join(FRAGMENTS))
                case 2:
                    self.add("next_request", agent=agent)
                case 3 | 4:
                    self.verify("a.txt", agent, passes=number == 3)
                case 5:
                    self.write(path, agent, "create")
                case 6:
                    self.write("a.txt", agent)
            self.add("receipts")
        self.add_restart()
        self.read("a.txt")
