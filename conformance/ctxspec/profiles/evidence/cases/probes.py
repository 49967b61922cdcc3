"""`evidence` cases that each go through all the forms of one kind of fault."""

from collections.abc import Sequence
from typing import Any, get_args

from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, Kind, all_near, near_file_names
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern

_KINDS: tuple[Kind, ...] = get_args(Kind)
# What the agent may not write, with how the file came to be so.
_BLOCKED = (
    "unread",
    "stale",
    "written-then-stale",
    "checked-over",
    "overwritten",
    "written-then-overwritten",
    "recreated",
    "deleted",
)
_CHANGES = (
    "same-size",
    "first-byte",
    "middle",
    "swap",
    "line-ends",
    "append",
    "newline",
    "replace",
)
_TEXTS = [
    "",
    "a\nb\n\n",
    "\ufeffa\r\nb\r\n",
    " \n",
    "a \t\nb\rc",
    " ".join(FRAGMENTS),
]
_FIRST_TEXT, _OWN_TEXT = "At the start.\n", "By the agent.\n"
_MORE_PATHS = [
    *("env", ".env", "d/env", "d/.env", "D/env", "d/e/env"),
    *("d-env", "d_env", "d__env", "d.env", "d%2Fenv", "denv", "env.md", "env.py", "env "),
    *("work/env", "~env", "-env"),
]

# Each is a method of `ProbeBuilder`, with its arguments.
PROBES: list[tuple[Any, ...]] = [
    *(("interludes", _BLOCKED[part::3]) for part in range(3)),
    *(("refused_texts", _BLOCKED[half::2]) for half in range(2)),
    *(("near_paths", _KINDS[part::4]) for part in range(4)),
    ("paths", _MORE_PATHS),
    *(("near_agents", _KINDS[part::2]) for part in range(2)),
    *(("near_texts", editor) for editor in ("outside", "rival", "check")),
    *(("pattern", name) for name in ("undo", "idle_restarts")),
    ("joined_keys",),
    ("exact_texts",),
    ("text_after_text",),
    ("empty_and_missing",),
    ("repeats",),
    ("each_change",),
    ("comes_back",),
    ("several_files",),
    ("odd_files",),
    ("large_file",),
    ("crowd",),
]


def _all_but(kinds: Sequence[Kind]) -> set[Kind]:
    return {*_KINDS} - {*kinds}


class ProbeBuilder(PlanBuilder):
    def new_text(self) -> str:
        return f"Version {len(self.plan):03}.\n"

    def put(self, path: str, text: str | None = None) -> None:
        self.add("put", path=path, text=self.new_text() if text is None else text)

    def read(self, path: str, agent: str = "a") -> None:
        self.add("read", agent=agent, path=path)

    def write(self, path: str, agent: str = "a", op: str = "write") -> None:
        self.add(op, agent=agent, path=path, text=self.new_text())

    def verify(self, path: str, agent: str = "a", passes: bool = True) -> None:
        self.add("verify", agent=agent, paths=[path], passes=passes, during=None)

    def learn(self, path: str, agent: str = "a") -> None:
        self.read(path, agent)
        self.verify(path, agent)

    def use(self, path: str, agent: str = "a") -> None:
        """Let the checks see whether the file counts as verified, and as read."""
        self.add("is_verified", path=path)
        self.write(path, agent)

    def stays_stale(self) -> None:
        self.put("last.txt")
        self.learn("last.txt")
        self.put("last.txt")
        self.use("last.txt")
        self.add("receipts")

    def bring_into(self, state: str, path: str, text: str | None = None) -> None:
        """Make a file with this history for the agent "a". Its last text from others is `text`."""
        text = self.new_text() if text is None else text
        if state == "created":
            self.add("create", agent="a", path=path, text=text)
            return
        if state in ("unread", "read-by-rival", "failed", "fresh"):
            self.put(path, text)
        else:
            self.put(path, _FIRST_TEXT)
        if state not in ("unread", "read-by-rival", "failed"):
            self.learn(path)
            self.add("is_verified", path=path)
        if state.startswith("written"):
            self.add("write", agent="a", path=path, text=_OWN_TEXT)
        match state.removeprefix("written-then-"):
            case "read-by-rival":
                self.read(path, "b")
            case "failed":
                self.verify(path, passes=False)
            case "stale":
                self.put(path, text)
            case "checked-over":
                during = {"path": path, "text": text}
                self.add("verify", agent="a", paths=[path], passes=True, during=during)
            case "overwritten":
                self.read(path, "b")
                self.add("write", agent="b", path=path, text=text)
            case "recreated":
                self.add("change", path=path, how="delete")
                self.add("create", agent="b", path=path, text=text)
            case "deleted":
                self.add("change", path=path, how="delete")

    def interludes(self, states: Sequence[str]) -> None:
        """Bring a file into a state, do something else, and see whether the state has lasted."""
        paths = [f"{state}.txt" for state in states]
        for state, path in zip(states, paths, strict=True):
            self.bring_into(state, path)
        for interlude in ("touch", "rival-is-refused", "rival-compacts", "restart", "restarts"):
            for path in paths if interlude in ("touch", "rival-is-refused") else paths[:1]:
                self.add_interlude(interlude, path)
            for path in paths:
                self.use(path)
        for path in paths:
            self.read(path)
            self.use(path)
        self.add("receipts")

    def refused_texts(self, states: Sequence[str]) -> None:
        """No text makes a write harmless: not the file's own, nor one that only adds to it."""
        for state in states:
            self.bring_into(state, path := f"{state}.txt", now := self.new_text())
            for text in (_OWN_TEXT, _FIRST_TEXT, "", now + "More.\n", now):
                self.add("write", agent="a", path=path, text=text)
            if state != "deleted":
                # Only after another agent is a creation with the same text clearly a second one.
                for text in ("", now if state.endswith(("overwritten", "recreated")) else "New."):
                    self.add("create", agent="a", path=path, text=text)
                self.bring_into(state, path := f"{state}-empty.txt", "")
                self.write(path, op="create")
                self.use(path)

    def add_interlude(self, interlude: str, path: str) -> None:
        match interlude:
            case "rival-reads":
                self.read(path, "b")
            case "rival-is-refused":
                self.write(path, "c")
            case "create":
                self.write(path, op="create")
            case "rival-creates":
                self.write(path, "c", "create")
            case "other-file":
                self.put("other.txt")
                self.read("other.txt")
                self.write("other.txt")
            case "check" | "failed-check":
                self.verify(path, passes=interlude == "check")
            case "other-passes" | "other-fails":
                self.put("other.txt")
                self.verify("other.txt", passes=interlude == "other-passes")
            case "read":
                self.read(path)
            case "turn":
                self.add("next_request", agent="a")
            case "touch":
                self.add("change", path=path, how="touch")
            case "say":
                self.add("say", agent="a", text=f"I will now change {path}.")
            case "compact" | "rival-compacts":
                agent = "a" if interlude == "compact" else "b"
                self.add("compact", agent=agent, summary="The work goes on.")
            case "restart" | "restarts":
                for _ in range(1 + (interlude == "restarts")):
                    self.add_restart()

    def near_paths(self, kinds: Sequence[Kind]) -> None:
        names = near_file_names("f", ".txt", _all_but(kinds))
        self.paths([name for name in names if "\\" not in name])

    def paths(self, paths: Sequence[str]) -> None:
        """The files have one content, so that only their paths tell them apart."""
        for path in paths:
            self.put(path, "The same.\n")
            self.use(path, "b")
            self.learn(path, "b")
        for path in paths:
            self.use(path, "b")
        self.write(paths[0], "b")
        self.add_restart()  # Every name must be fit to be loaded again.
        self.use(paths[-1], "c")

    def near_agents(self, kinds: Sequence[Kind]) -> None:
        agents = all_near("b", _all_but(kinds))
        self.put("a.txt")
        for agent in agents:
            if self.rng.chance(50):
                self.write("a.txt", agent)
            self.read("a.txt", agent)
        for agent in agents:  # Only the first may succeed.
            self.write("a.txt", agent)
        for agent in self.rng.sample(agents, 6):
            self.read("a.txt", agent)
            self.add("compact", agent=agent, summary="The work goes on.")
            self.read("a.txt", agent)
        self.add_restart()
        self.write("a.txt", "c")

    def joined_keys(self) -> None:
        """An agent and a path must not be joined into one key by a character that they may hold."""
        for number, separator in enumerate(["", ":", "/", "|", "-", "_", " ", "::"]):
            name = f"{number}.txt"
            for path in (name, f"c{separator}{name}"):
                self.put(path, "The same.\n")
            self.read(name, f"b{separator}c")
            self.write(f"c{separator}{name}", "b")

    def near_texts(self, editor: str) -> None:
        """Each version of the file differs from the last in a way that a digest may overlook."""
        kinds: list[Kind] = ["case", "composition", "padding", "spacing", "line-ends", "invisible"]
        kinds += ["compatibility", "outside-ascii", "numbers"] if editor == "outside" else []
        for kind in kinds:
            path, text = f"{kind}.txt", f"{kind}\nline"
            first, *others = all_near(text, _all_but([kind]))
            self.put(path, first)
            for text in others:
                if editor == "check":
                    during = {"path": path, "text": text}
                    self.add("verify", agent="b", paths=[path], passes=True, during=during)
                    self.add("is_verified", path=path)
                    continue
                self.read(path, "b")
                if editor == "rival":
                    self.read(path, "c")
                    self.add("write", agent="c", path=path, text=text)
                else:
                    self.verify(path, "b")
                    self.put(path, text)
                self.write(path, "b")
                self.add("is_verified", path=path)
            self.read(path, "b")

    def exact_texts(self) -> None:
        """Each text is created, written after a read, and written after the agent's own write."""
        for number, text in enumerate([*_TEXTS, "A long text.\r\n" * 5000]):
            self.add("create", agent="b", path=f"new/{number}/a/b.txt", text=text)
            self.write(f"new/{number}/a/b.txt", "b")
            self.put(path := f"{number}.txt", text)
            self.learn(path, "b")
            self.use(path, "b")
            self.put(path, text + "more")
            self.read(path, "b")
            self.add("write", agent="b", path=path, text=text)
            self.write(path, "b")

    def text_after_text(self) -> None:
        """A write keeps nothing of the old text's form, such as its line endings."""
        self.add("create", agent="b", path="a.txt", text="")
        for text in walks(_TEXTS, 2, 1)[0]:
            self.read("a.txt", "b")
            self.add("write", agent="b", path="a.txt", text=text)

    def each_change(self) -> None:
        """Half of the changes follow a read, and half the agent's own write."""
        for number, how in enumerate(_CHANGES * 2):
            self.add("put", path="a.txt", lines=5, seed=number)
            self.read("a.txt", "b")
            if number >= len(_CHANGES):
                self.add("write", agent="b", path="a.txt", text=f"One {number}.\nTwo.\nThree.\n")
            self.verify("a.txt", "b")
            self.add("change", path="a.txt", how=how)
            self.use("a.txt", "b")

    def comes_back(self) -> None:
        """A file or its old text returns. What was recorded before must not be in the way."""
        for state in ("fresh", "written", "stale", "overwritten"):
            self.bring_into(state, path := f"{state}/a.txt")
            self.add("change", path=path, how="delete-folder")
            if self.rng.chance(50):
                self.use(path)
            self.write(path, op="create")
            self.use(path)
            self.read(path)
            self.write(path)
        for state in ("stale", "overwritten", "deleted", "written"):
            self.bring_into(state, path := f"{state}.txt")
            self.write(path)
            self.put(path, _FIRST_TEXT)
            self.learn(path)
            self.use(path)

    def several_files(self) -> None:
        """One check covers three files. Any of them may be the one that changes."""
        paths = ["a.txt", "b.txt", "d/a.txt"]
        options = {"at": range(3), "when": ["during", "after", "before"], "passes": [True, False]}
        for mix in mixes(options):
            for path in paths:
                self.put(path)
            path, is_during = paths[mix["at"]], mix["when"] == "during"
            if mix["when"] == "before":
                self.verify(path, "b")
                self.put(path)
            during = {"path": path, "text": self.new_text()} if is_during else None
            covered = [*paths, path] if self.rng.chance(25) else paths
            self.add("verify", agent="b", paths=covered, passes=mix["passes"], during=during)
            if mix["when"] == "after":
                self.put(path)
            self.add("is_verified", path=path)
        self.write(paths[-1], "b")
        self.add("receipts")

    def odd_files(self) -> None:
        """The longest names that the schema allows. 255 bytes are the usual limit."""
        for path, agent in (
            ("🚀" * 63 + ".md", "b"),
            ("名" * 81, "名" * 300),
            ("/".join(["d" * 80] * 5), "b"),
        ):
            self.write(path, agent, "create")
            self.learn(path, agent)
            self.use(path, agent)
            self.write(path, agent + "2")

    def empty_and_missing(self) -> None:
        self.add("is_verified", path="a.txt")
        self.put("a.txt", "")
        self.use("a.txt")
        self.write("a.txt", op="create")
        self.learn("a.txt")
        self.add("is_verified", path="a.txt")
        self.add("change", path="a.txt", how="delete")
        self.use("a.txt")
        self.write("a.txt", "b", "create")
        self.use("a.txt")
        self.learn("a.txt")
        self.put("a.txt", "")
        self.use("a.txt")
        self.read("a.txt")
        self.write("a.txt")
        self.add("change", path="a.txt", how="delete")
        self.write("a.txt", "c", "create")
        self.write("a.txt", "b")

    def repeats(self) -> None:
        """The same call again gets its own receipt, and the same text again still comes second."""
        for op in ("create", "write"):
            for agent in ("a", "b"):
                self.add(op, agent=agent, path="a.txt", text=op)
            self.read("a.txt", "b")
        for _ in range(12):  # A read does not wear out.
            self.write("a.txt", "b")
        for restarts in (1, 2, 0):
            for _ in range(2):
                self.learn("a.txt")
                self.add("write", agent="a", path="a.txt", text="The same.")
            self.add("compact", agent="a", summary="The work goes on.")
            self.add("receipts")
            for _ in range(restarts):
                self.add_restart()

    def pattern(self, name: str) -> None:
        def look(paths: Sequence[str]) -> None:
            for path in paths:
                self.use(path)
                self.learn(path)
            self.add("receipts")

        entries = Entries(
            put=self.put,
            look=look,
            remove=lambda path: self.add("change", path=path, how="delete"),
            restart=self.add_restart,
            near=lambda stem: near_file_names(stem, ".txt", ["escapes"]),
        )
        add_pattern(self.rng, entries, name, "f")

    def large_file(self) -> None:
        """Of over 1 MiB. A digest must cover all of it."""
        self.add("put", path="a.txt", lines=72_000)
        self.add("put", path="wide.txt", text="é一🚀\r\n", repeat=20_000)
        self.read("wide.txt", "b")  # A block of any size ends inside a character somewhere.
        for how in ("middle", "same-size", "first-byte", "third"):
            self.learn("a.txt", "b")
            self.add("change", path="a.txt", how=how)
            self.write("a.txt", "b")
            self.add("is_verified", path="a.txt")
        for path in ("a.txt", "wide.txt"):
            self.learn(path, "b")
            self.use(path, "b")

    def crowd(self) -> None:
        """More files and receipts than 1,024, and more checks than 256."""
        for path in ("a.txt", "b.txt"):
            self.put(path)
            self.learn(path, "b")
        self.put("b.txt")
        self.write("c.txt", "b", "create")
        self.add("crowd", agent="b", count=1030, checks=260)
        self.add("receipts")
        for path in ("a.txt", "b.txt"):
            self.use(path, "b")
        self.write("c.txt", "b")
        self.add("compact", agent="b", summary="The work goes on.")
        self.read("crowd/1029.txt", "b")
        self.add_restart()  # A store that was cut to size must not issue its ids again.
        self.read("crowd/0.txt", "b")
