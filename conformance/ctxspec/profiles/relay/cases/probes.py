"""`relay` cases that each go through the forms of one kind of fault."""

from typing import Any

from ctxspec.model.rng import Rng
from ctxspec.profiles.relay.cases.actions import RelayPlanBuilder
from ctxspec.profiles.relay.expected import FIRST_DRIVER
from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, all_near
from ctxspec.support.values import Json

_STORES = ("issue", "memory", "ledger")
ODD_FILE = "café report.md"
_NOT_ONE_LINE = ["", " ", "\t", "\n", "Run it.\nFix it.", "Run it.\rFix it.", "Run it.\r\nFix it."]
_NOT_ONE_LINE += ["Run it.\n\nFix it.", "Run it.\n", "\nRun it.", "\u00a0\u3000"]
_LONGEST_LINE = "Fix 配置, " * 62 + "too."  # It has 500 characters, and more bytes.
# A relay may pick such lines out of the transcript, for the next leg.
NOTABLE_LINES = (
    "TODO: move the old lexer out of src/lex.py\nError: 3 tests failed in the nightly run\n"
    "Decision: we keep both readers for now\nNext: should the cache be dropped too?"
)
_ODD_LINE = 'Done: check  the "claimed": field, cafe\u0301 \uff21 \\n %s {0} <b>' + " and on" * 55

# Each is a method of `ProbeBuilder`, with its arguments.
PROBES: list[tuple[Any, ...]] = [
    *(("unsafe_park", obstacle) for obstacle in ("tool", "committing")),
    ("parking",),
    ("finishing",),
    ("done_from_the_start",),
    ("large_batons",),
    ("large_start",),
    ("to_the_brim",),
    ("obstacles",),
    ("setting_aside",),
    ("store_pointers",),
    ("git_pointers",),
    ("near_facts",),
    ("facts_of_two_legs",),
    ("odd_texts",),
    ("intruders",),
    ("odd_drivers",),
    ("long_wait",),
    ("many_facts",),
    ("many_legs",),
]


class ProbeBuilder(RelayPlanBuilder):
    def __init__(self, rng: Rng, new_process: bool) -> None:
        super().__init__(rng)
        self.needs_new_process = new_process

    def restarts(self, times: int) -> None:
        if self.needs_new_process:
            self.add_restart(new_process=True, moved=True)
            self.needs_new_process, times = False, max(0, times - 1)
        super().restarts(times)

    def launch(self, ceiling_words: int = 400, **args: Json) -> None:
        self.add("launch", ceiling_words=ceiling_words, **args)

    def next_leg(self, restarts: int = 0, **args: Json) -> None:
        self.add("rotate", **args)
        self.restarts(restarts)
        self.add("resume")

    def blocked_by(self, op: str, **args: Json) -> None:
        """In an armed leg, with no other obstacle."""
        self.add(op, **args)
        self.add("boundary")
        self.add("clear")

    def unsafe_park(self, obstacle: str) -> None:
        self.launch()
        self.add("work", percent=5)
        self.add("set_aside")
        if obstacle == "tool":
            for op in ("begin_tool", "begin_tool", "end_tool"):
                self.add(op)
        else:
            self.add("arm")
            self.add("committing", under_way=True, old=True)
            self.add("boundary")
        self.add("fact", pointer="none")
        self.add("park")
        self.add("work", percent=1)
        self.add("intrude", call="resume")  # A refusal must leave the lease and the leg alone.
        self.add("rotate")

    def parking(self) -> None:
        self.launch()
        for restarts, next_action in zip((0, 1, 2, 0, 0, 0), _NOT_ONE_LINE[::-2], strict=True):
            self.add("work", percent=20, says=NOTABLE_LINES)
            self.add("boundary", next_action=next_action)  # No baton may have that one.
            self.add("park")
            self.restarts(restarts)
            self.add("work", percent=1)
            self.add("resume")
        self.next_leg()
        self.add("boundary")

    def finishing(self) -> None:
        """Nothing but the commit counts, in a leg or between two."""
        self.launch(done_when=ODD_FILE)
        self.add("boast", staged=True)
        self.add("boundary", next_action="Done.")
        self.add("clear")
        for ending in ("rotate", "park"):
            self.add(ending)
            self.add("boast", between_legs=True)
            self.add("resume")
            self.add("clear")
        self.add("finish")
        self.blocked_by("begin_tool")
        self.blocked_by("committing", under_way=True)
        self.add("rotate")
        self.restarts(2)
        self.try_to_go_on()

    def done_from_the_start(self) -> None:
        self.launch(done=True)
        self.add("boundary")
        self.add("work", percent=1)
        self.try_to_go_on()

    def large_batons(self) -> None:
        """The next leg cannot start with all that the baton holds."""
        self.launch(200)
        self.next_leg()
        for percent in (50, 85, 150, 0):
            self.add("advance")
            for number in range(0 if percent else 24):
                self.add("fact", kind="issue", ref=f"{number}{' on the parser' * 4}", at_once=True)
            self.next_leg(percent == 150, **({"questions_percent": percent} if percent else {}))
            self.add("work", percent=20)

    def large_start(self) -> None:
        """The objective and the next action leave little room, and may arm a leg at once."""
        self.launch(300, objective=" and then test all new code" * 20 + " \n")
        long_action = "Now port the lexer too. " * 17 + "Go."
        for percent in (1, 30, 60, 20):
            self.add("advance")
            self.next_leg(percent == 60, next_action=long_action, questions_percent=percent)
            if percent == 20:
                self.add("advance")
                self.add("boundary")
            self.add("work", percent=1)
            self.add("work", percent=70)

    def to_the_brim(self) -> None:
        """What was refused takes no room, and what just fits must be accepted."""
        self.launch(300)
        for style in ("prose", "unbroken"):
            self.add("work", percent=150, style=style)
            self.add("work", percent=10, style="cjk")
            self.add("arm", below=True)
            self.add("boundary")
            self.add("resume")
            self.add("fill", percent=88)
            self.add("fill", percent=100, extra=1)
            self.add("fill", percent=100)
            self.add("work", percent=1)
            self.add("fact", kind="issue")
            self.add("boundary", next_action="", questions=3)  # A full leg still waits.
            self.blocked_by("tree", passes=False)
            self.blocked_by("committing", under_way=True)
            self.add("arm")  # It reads the context, to which those calls may have added.
            self.add("park")
            self.add("resume")
            self.add("work", percent=98)
            self.next_leg()

    def obstacles(self) -> None:
        """Each comes after the leg was armed, and after another one has gone."""
        self.launch()
        self.add("arm")
        for next_action in _NOT_ONE_LINE:
            self.add("boundary", next_action=next_action, questions=1)
        self.add("resume")  # A relay may have trimmed a line break, and ended the leg.
        self.add("arm")
        self.blocked_by("tree", passes=False)
        self.blocked_by("committing", under_way=True)
        for op in (*["begin_tool"] * 3, "end_tool", "end_tool", "begin_tool", "end_tool"):
            self.add(op)
            self.add("boundary")
        self.add("clear")
        self.next_leg(questions=1)
        self.add("boundary")

    def setting_aside(self) -> None:
        """It excuses the failing tree and nothing else, and only in its own leg."""
        self.launch()
        for restarts in (0, 1):
            self.add("tree", passes=False)
            self.add("rotate")
            self.add("set_aside")
            self.add("advance")
            self.add("boundary", next_action="")
            self.add("committing", under_way=True)
            self.add("boundary")
            self.add("committing", under_way=False)
            for op in ("begin_tool", "boundary", "end_tool"):
                self.add(op)
            self.add("fact", name="loose", pointer="none")
            self.add("boundary")
            self.add("fact", name="loose")
            self.next_leg(restarts)
        self.add("tree", passes=False)
        self.add("rotate")
        self.add("park")

    def store_pointers(self) -> None:
        """Each dangling one nearly names something that exists."""
        self.launch()
        self.add("arm")
        self.add("fact", kind="issue", ref="note-10")
        for kind in ("memory", "ledger", "file"):
            self.blocked_by("fact", kind=kind, ref="note-10", pointer="dangling")
        self.add("target", kind="issue", ref="note.md", exists=True)
        for ref in ("note-1", "note-100", "note-*", "note_10", "note", "note-10/a"):
            self.blocked_by("fact", kind="issue", ref=ref, pointer="dangling")
        for kind in _STORES:
            self.blocked_by("fact", kind=kind, pointer="lost")
        self.blocked_by("fact", kind="issue", pointer="withdrawn")
        self.add("fact", kind="memory", ref="note-10")
        for ref in (
            "配置 1",
            "007",
            "7",
            "team/app#7",
            "a:b",
            "Note-10",
            "a[1]",
            "a%20b",
            "claimed",
        ):
            self.add("fact", kind="ledger", ref=ref, at_once=True)
        self.add("fact", kind="ledger", ref="note-10", name="claimed")
        for ref in ("note-10", "note-11"):  # The other fact still needs the first pointer.
            self.add("fact", kind="ledger", ref=ref, name="shared", at_once=True)
        self.add("fact", kind="issue", name="moved")
        self.blocked_by("fact", kind="issue", name="moved", pointer="dangling", at_once=True)
        self.add("fact", kind="memory", name="moved", at_once=True)
        self.next_leg()

    def git_pointers(self) -> None:
        self.launch()
        self.add("arm")
        self.add("fact", kind="commit")  # Its commit is not HEAD for long.
        self.add("fact", kind="file", ref=f"docs/{ODD_FILE}")
        self.add("fact", kind="file", ref='a "b" [1].md')
        for ref in (ODD_FILE, "READ", "READ*"):
            self.blocked_by("fact", kind="file", ref=ref, pointer="dangling")
        for state in ("dangling", "blob", "misspelled"):
            self.blocked_by("fact", kind="commit", pointer=state)
        for state in ("lost", "uncommitted", "staged"):
            self.blocked_by("fact", kind="file", pointer=state)
        for state in ("abbreviated", "unmerged", "unreferenced", "empty"):
            self.add("fact", pointer=state)
        self.add("clear")  # A relay may refuse any of those.
        self.add("advance", branch="topic/main")
        self.next_leg()
        self.add("advance", branch="main2")
        self.next_leg(1)
        self.add("advance", branch="detached")
        self.add("fact", pointer="unlinked")
        self.next_leg()

    def near_facts(self) -> None:
        """If two names are taken for one, the baton lacks a pointer, or the gate opens early."""
        self.launch(2500)
        self.add("arm")
        for first, second in (("a", "A"), ("b", "b "), ("caf\u00e9", "cafe\u0301"), ("c1", "c")):
            self.add("fact", name=first, pointer="none")
            self.blocked_by("fact", name=second, kind="issue")
        for name in all_near("fact"):
            self.add("fact", name=name, kind="ledger")
        self.next_leg()

    def facts_of_two_legs(self) -> None:
        """What a boundary has found out about a pointer does not hold at the next one."""
        self.launch()
        for kind in ("memory", "file"):
            target = {"kind": kind, "ref": "note"}
            self.add("fact", name="first", **target)
            self.add("fact", name="second", pointer="none")
            self.add("rotate")
            self.add("target", **target, exists=False)
            self.add("fact", name="second")
            self.add("boundary")
            self.add("target", **target, exists=True)
            self.next_leg()
            self.add("fact", name="first", **target)
            self.add("target", **target, exists=False)
            self.add("rotate")
            self.add("clear")
        self.next_leg()

    def odd_texts(self) -> None:
        self.launch(2500, objective=" ".join(["", *FRAGMENTS, "and so on " * 100, "end."]))
        self.add("work", percent=10, style="awkward", says=NOTABLE_LINES)
        self.next_leg(next_action=_ODD_LINE, asks=[*FRAGMENTS, *all_near("Why"), _ODD_LINE * 3])
        for restarts, line in enumerate(("0", "Run it.\u2028Fix\x0cit.", _LONGEST_LINE)):
            self.add("advance")
            self.next_leg(restarts, next_action=line, asks=["claimed", line])
        self.add("park")

    def intruders(self) -> None:
        """Their names are nearly the driver's. No refusal, pause or restart frees the lease."""
        self.launch()
        for name in all_near(FIRST_DRIVER, ["numbers", "reserved", "long", "escapes"])[::2]:
            if name != FIRST_DRIVER:
                self.add("intrude", call="work", name=name)
        for ending, restarts in (("rotate", 0), ("park", 0), ("rotate", 1)):
            self.add("advance")
            self.add(ending)
            self.restarts(restarts)
            self.intrude()
            self.add("resume")
            self.intrude()
        self.add("rotate")
        self.intrude()

    def odd_drivers(self) -> None:
        """A lease may store its owner's name stripped, cut, normalised or as a number."""
        self.launch()
        long_name = f" 一/caf\u00e9 {'x' * 260}1\n"
        changes = [("一", "二"), ("/", "_"), ("\u00e9", "e\u0301"), ("1", "2"), ("\n", "")]
        near_names = [long_name.strip(), *(long_name.replace(*change) for change in changes)]
        for owner, others in ((long_name, near_names), ("007", ["7", "00"])):
            self.add("advance")
            self.add("rotate")
            self.restarts(1)
            self.add("resume", name=owner)
            for call in ("work", "resume"):
                for name in others:
                    self.add("intrude", call=call, name=name)
                self.add("rotate")
            self.add("resume")

    def intrude(self) -> None:
        for call in ("resume", "launch", "work", "resume"):
            self.add("intrude", call=call)
        for name in (FIRST_DRIVER.title(), f"{FIRST_DRIVER} ", f"{FIRST_DRIVER}1"):
            self.add("intrude", call="resume", name=name)

    def long_wait(self) -> None:
        self.launch(300)
        self.add("work", percent=150)
        self.add("begin_tool")
        self.add("arm")
        for number in range(55):
            self.add("boundary")
            if number < 8:
                self.add("work", percent=6)
        self.add("end_tool")
        self.add("fact", pointer="none")
        for _ in range(12):
            self.add("boundary")
        self.add("work", percent=40)
        self.add("clear")
        self.next_leg()
        self.add("work", percent=150)

    def many_facts(self) -> None:
        """The oldest has no pointer, and so has the newest after it."""
        self.launch(2500)
        self.add("fact", pointer="none")
        for _ in range(130):
            self.add("fact", kind="issue")
        self.add("rotate")
        self.add("clear")
        self.blocked_by("fact", pointer="none")
        self.next_leg()

    def many_legs(self) -> None:
        self.launch(300, max_legs=34)
        for leg in range(34):
            for _ in range(2 if leg else 22):
                self.add("fact", kind="issue")
            self.next_leg(questions=1)
        self.add("work", percent=1)
