"""`evidence` cases that go through every short order of the calls on one file."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ctxspec.profiles.evidence.cases.probes import ProbeBuilder
from ctxspec.profiles.shared.generating.covering import walks

_PATH = "a.txt"
_EDITS = ["read", "write", "change", "undo", "rival", "compact", "restart"]
_CHECKS = ["pass", "fail", "change", "during", "restart"]
_MORE_CHECKS = ["pass", "fail", "change", "undo", "edit", "recreate", "failed-during", "several"]
# None of these gives an agent the right to write, or puts the file's text into its context.
_GRANT_NOTHING = [
    "rival-reads",
    "create",
    "other-file",
    "check",
    "failed-check",
    "compact",
    "restart",
]
# None of these takes that right away.
_TAKE_NOTHING = [*_GRANT_NOTHING[:-2], "rival-is-refused", "rival-creates", "say", "turn"]
# None of these checks or changes the file.
_CHECK_NOTHING = ["read", "rival-is-refused", "other-passes", "other-fails", "say"]

# Each is a method of `OrderBuilder`, with its arguments.
ORDERS: list[tuple[Any, ...]] = [
    *(("edits", actions) for actions in walks(_EDITS, 3, 6)),
    *(("checks", actions) for actions in walks(_CHECKS, 3, 3) + walks(_MORE_CHECKS, 2, 2)),
    *(
        ("stays_refused", state, actions)
        for state in ("unread", "stale", "overwritten")
        for actions in walks(_GRANT_NOTHING, 2, 2)
    ),
    *(
        ("stays_allowed", state, actions)
        for state in ("fresh", "written", "created")
        for actions in walks(_TAKE_NOTHING, 2, 2)
    ),
    ("keeps_verdict", "fresh", *walks([*_CHECK_NOTHING, "rival-creates", "turn"], 2, 1)),
    ("keeps_verdict", "stale", *walks([*_CHECK_NOTHING, "compact", "restart"], 2, 1)),
    ("stays_compacted", *walks([*_GRANT_NOTHING[:-2], "say", "restart"], 2, 1)),
]


class OrderBuilder(ProbeBuilder):
    def edits(self, actions: Sequence[str]) -> None:
        """The reads and writes among the actions show what the others have done."""
        agent, rival = self.rng.sample(["a", "b"], 2)
        self.put(_PATH, text := self.new_text())
        seen = last_read = text
        self.read(_PATH, agent)
        for action in [*actions, "write", "read", "write"]:
            match action:
                case "read":
                    self.read(_PATH, agent)
                    seen = last_read = text
                case "write":
                    if text == seen:
                        text = seen = self.new_text()
                    self.write(_PATH, agent)
                case "change":
                    self.put(_PATH, text := self.new_text())
                case "undo":
                    self.put(_PATH, text := last_read)
                case "rival":
                    self.read(_PATH, rival)
                    text = self.new_text()
                    self.write(_PATH, rival)
                case "compact":
                    self.add("compact", agent=agent, summary="The work goes on.")
                case "restart":
                    self.add_restart()
        self.add("receipts")

    def checks(self, actions: Sequence[str]) -> None:
        self.put("b.txt")
        self.put(_PATH, earlier := self.new_text())
        text = earlier
        # A look just before a restart might save what the restart would otherwise lose.
        for action, after in pairwise([*actions, ""]):
            agent, new = self.rng.pick(["a", "b"]), self.new_text()
            match action:
                case "pass" | "fail":
                    self.verify(_PATH, agent, passes=action == "pass")
                case "several":
                    paths = self.rng.sample([_PATH, "b.txt"], 2)
                    self.add("verify", agent=agent, paths=paths, passes=True, during=None)
                case "during" | "failed-during":
                    during, passes = {"path": _PATH, "text": new}, action == "during"
                    self.add("verify", agent=agent, paths=[_PATH], passes=passes, during=during)
                case "change" | "undo":
                    self.put(_PATH, new := earlier if action == "undo" else new)
                case "edit":
                    self.read(_PATH, agent)
                    self.add("write", agent=agent, path=_PATH, text=new)
                case "recreate":
                    self.add("change", path=_PATH, how="delete")
                    self.add("create", agent=agent, path=_PATH, text=new)
                case "restart":
                    self.add_restart()
            if action not in ("pass", "fail", "several", "restart"):
                earlier, text = text, new
            if after != "restart":
                self.add("is_verified", path=_PATH)
        self.put(_PATH, self.new_text())  # Nothing of a failed check may pass with the next one.
        self.verify(_PATH, "a", passes=False)
        self.verify("b.txt", "a")
        self.add("is_verified", path=_PATH)
        self.add("receipts")

    def stays_refused(self, state: str, interludes: Sequence[str]) -> None:
        """After so many refusals, one read must still be enough."""
        self.bring_into(state, _PATH)
        for interlude, after in pairwise([*interludes, ""]):
            self.add_interlude(interlude, _PATH)
            if after != "restart":
                self.write(_PATH)
        self.read(_PATH)
        for _ in range(2):
            self.write(_PATH)
        self.add("receipts")

    def stays_allowed(self, state: str, interludes: Sequence[str]) -> None:
        for start in range(0, len(interludes) - 1, 14):
            self.bring_into(state, path := f"{start}.txt")
            for interlude in interludes[start : start + 15]:
                self.add_interlude(interlude, path)
            self.write(path)
            self.read(path)  # If that write was refused, this shows whether a read was wanted.
            self.write(path)
        self.add("receipts")

    def keeps_verdict(self, state: str, interludes: Sequence[str]) -> None:
        self.bring_into(state, _PATH)
        for number, interlude in enumerate(interludes, 1):
            self.add_interlude(interlude, _PATH)
            if number % 3 == 0 or number == len(interludes):
                self.add("is_verified", path=_PATH)

    def stays_compacted(self, interludes: Sequence[str]) -> None:
        self.bring_into("fresh", _PATH)
        for start in range(0, len(interludes) - 1, 5):
            self.add_interlude("compact", _PATH)
            for interlude in interludes[start : start + 6]:
                self.add_interlude(interlude, _PATH)
            self.read(_PATH)
