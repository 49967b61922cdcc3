"""`workspace` cases that each go through the forms of one kind of fault."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

from ctxspec.model.plan import Step
from ctxspec.profiles.workspace.cases.actions import (
    DAY_MS,
    PATH_FORMS,
    RARE_PATH_FORMS,
    WorkspacePlanBuilder,
)
from ctxspec.profiles.workspace.expected import COVERS
from ctxspec.support.values import Json

KINDS = ("constraint", "decision", "learning", "verification")
# A file that is named after the first words of its text is then the same for several records.
_SHARED_OPENINGS = ["Throughout this project, " * 12 + "we say:", "配置文件" * 40, "Rules\n"]
_NEAR_OPENINGS = [("C++", "C#"), ("一", "二"), ("5 MB", "5 Mb"), ("caf\u00e9", "cafe\u0301")]
# A careless format reads these back as another type, as no value, or as its own syntax.
_ODD_VALUES = [
    "0",
    "false",
    "null",
    "1.10",
    "[]",
    "- x",
    "## Result",
    "---",
    "pending",
    '"a"',
    "a\\",
]
_SYNTAX_OPENINGS = ["#", "---\n", "- [ ]", '"', "result:", "../x", "\ufeffa", "```\n"]
# A file that is named after one of these may be taken for hidden, or for working state.
_SYNTAX_OPENINGS += [".env", "_local draft", "archive index", "tmp cache"]
_SYNTAX_CLOSINGS = ["\n---", " C:\\", ' "a"', " -->", "\n## Result", "\n```", " #", ":", "\n- x"]
_SYNTAX_CLOSINGS += [" https://example.invalid/a?b=c#d"]
_SYNTAX_CLOSINGS += [
    " <!-- or else -->",
    "\n\n# but not\n> in tests\n\npattern: x/\napplies-to: x/",
]
_LONG_VALUE = "it goes on " * 400
# No word that is searched for is part of a longer one, so a search by substring is right too.
_WORDS_BY_OPTION = {
    "Q, or S3": ["q", "s3"],
    "NOT this AND that": ["NOT", "AND", "this"],
    "“Kafka”\u2014Celery，Vue…": ["kafka", "celery", "vue"],
    "Helm's node.js add-on:\nMariaDB\tk8s": ["helm", "js", "add", "mariadb", "K8S"],
    "`yarn` **npm** <pip> bun++ 007": ["yarn", "npm", "pip", "bun", "007"],
    "cached": ["cached"],
    "caching, as it was rejected": ["rejected"],
    f"{_LONG_VALUE}to Zig": ["zig"],
}
_ALL_FORMS = ("db/a.sql", "db/x/y/a.sql", "docs/a.txt", ".db/a.sql", "x/db/a.sql")

# Each is a method of `ProbeBuilder`, with its arguments.
PROBES: list[tuple[Any, ...]] = [
    *(("archive", kind) for kind in KINDS),
    *(("texts", style, how) for style, how in (("awkward", "crlf"), ("markdown", "bom"))),
    ("openings",),
    ("near_texts",),
    ("odd_values",),
    ("edits",),
    ("edits_then_writes",),
    ("restarts",),
    ("suggestions",),
    ("branches",),
    ("old_commit",),
    *(("budgets", contents) for contents in ("all", "constraints", "results", "options")),
    ("search_words",),
    ("patterns",),
    ("long_constraint",),
    ("many_constraints",),
    ("many_decisions",),
]


class ProbeBuilder(WorkspacePlanBuilder):
    last_steps: Sequence[Step] = ()

    def end_with(self, op: str, **args: Json) -> None:
        self.last_steps = [Step(op, args)]

    def record(self, kind: str, op: str = "add", **args: Json) -> None:
        rejected = 2 if kind == "decision" else 0
        self.add(op, **{"kind": kind, "rejected": rejected, "reasoning": True} | args)

    def one_of_each(self, **args: Json) -> None:
        for kind in KINDS:
            self.record(kind, **args)

    def inspect(self) -> None:
        self.add("look")
        self.add("show", room=400)

    def two_restarts(self) -> None:
        self.add_restart()
        self.add_restart()

    def age(self) -> None:
        self.add("wait", ms=400 * DAY_MS)
        self.add("tidy")

    def archive(self, kind: str) -> None:
        """An old record is still found, settled, edited, committed and checked for damage."""
        for has_archive in (False, True):
            if has_archive:  # It may get the file name of its archived twin.
                self.record(kind, same_text=True)
            self.record(kind, count=2)
            self.add("conclude", at=1)
            self.age()
        self.record(kind)
        self.add("wait", ms=400 * DAY_MS)
        for _ in range(2):  # Old and new records meet, and two archives are of the same moment.
            self.record(kind)
            self.add("conclude", at=4)
            self.add("tidy")
        self.inspect()
        self.add("find", at=0)
        self.add("conclude", at=0)
        self.add("look")
        self.add("edit", at=0)
        self.inspect()
        self.add("commit") if kind in KINDS[:2] else self.add("transplant")
        self.add("look")
        self.end_with("damage", at=0)

    def texts(self, style: str, how: str) -> None:
        self.one_of_each(style=style, words=45, listed=True)
        self.one_of_each()  # A file that loses only its first record is then not empty.
        self.add("look")  # After each kind of write, so that the right rule is blamed.
        self.record("decision", "propose", style=style, words=45, listed=True)
        self.add("accept")
        self.add("look")
        self.add("conclude", style=style)
        self.inspect()
        for capitals in (False, True):
            self.add("find", at=1, last_word=True, capitals=capitals)
        self.add_restart()
        self.inspect()
        self.end_with("resave", how=how)

    def openings(self) -> None:
        for opening in _SHARED_OPENINGS:
            self.one_of_each(opening=opening, count=2)
            self.add("conclude", at=0)
        for opening, closing in zip(_SYNTAX_OPENINGS, cycle(_SYNTAX_CLOSINGS)):
            self.record("constraint", opening=opening, closing=closing)
            self.record(self.rng.pick(KINDS[1:]), opening=opening, closing=closing)
        self.inspect()
        self.add("locate", file="db/a.sql")
        self.age()
        self.add("look")
        self.add_restart()
        self.add("look")
        self.add("commit")

    def near_texts(self) -> None:
        """Two texts differ only in what a file name or a comparison may leave out."""
        for first, second in _NEAR_OPENINGS:
            for kind in ("constraint", self.rng.pick(KINDS[1:])):
                self.record(kind, opening=first)
                self.record(kind, opening=second, same_text=True)
        self.record("decision", opening="Never")
        self.record("decision", same_text=True)  # The file already has all of this text.
        self.inspect()
        self.add("conclude")
        self.age()
        self.inspect()
        self.add_restart()
        self.add("look")

    def search_words(self) -> None:
        """An index may split, skip, stem or cut off words, or take them for its own syntax."""
        self.add("add", kind="decision", closing=" Kafka", reasoning=True, options=["x"])
        for option in _WORDS_BY_OPTION:
            self.add("add", kind="decision", options=[option], words=1)
        self.add("add", kind="verification")
        self.add("conclude", outcome=f"{_LONG_VALUE}to Kafka")
        self.add("look")
        for words in _WORDS_BY_OPTION.values():
            for word in words:
                self.add("find", word=word)
        self.add_restart()
        self.add("look")

    def odd_values(self) -> None:
        """There are enough verifications for an early id, such as "1", to start later ids."""
        self.add("add", kind="verification", count=len(_ODD_VALUES) + 1, words=1)
        self.one_of_each(style="fields", words=20)
        self.add("conclude", style="fields")
        self.add("infer", style="awkward")
        self.add("add", kind="decision", options=[*_ODD_VALUES])
        self.add("add", kind="decision", options=["Go/gRPC (Redis),\nor 1234567."])
        self.add("add", kind="decision", opening="Redis", rejected=1)
        for outcome in _ODD_VALUES:
            self.add("conclude", outcome=outcome)
        self.inspect()
        for word in ("go", "grpc", "Redis", "1234567", "null"):
            self.add("find", word=word)
        self.age()
        self.add("look")
        self.add_restart()
        self.inspect()

    def edits(self) -> None:
        """Each keeps the size and the second, and comes after answers that may be cached."""
        self.one_of_each()
        self.add("conclude")
        self.inspect()
        self.add("find", last_word=True)
        for at in (0, 0, 1, 2, 3):
            self.add("edit", at=at, quick=True)
            self.add("show", room=400)
            self.add("look")
        for part in ("rejected", "result"):
            self.add("edit", part=part, quick=True)
            self.add("look")
            self.add("find", replaced=True)
        self.add("find", last_word=True)
        self.end_with("resave", how="bom")

    def edits_then_writes(self) -> None:
        """No write may put back what was loaded before the edit."""
        self.record("verification", count=2)
        self.add("look")
        writes: list[Callable[[], None]] = [self.one_of_each, self.age, self.two_restarts]
        for write in writes:
            self.add("edit", at=0)
            write()
            self.add("look")
        self.add("edit", at=0)
        self.add("conclude", at=0)
        self.add("look")
        self.end_with("resave", how="crlf")

    def restarts(self) -> None:
        """A counter that starts anew overwrites a record."""
        for count in (2, 1):
            self.one_of_each(count=count)
            self.add("conclude")
            self.add("look")
            self.two_restarts()
            self.add("look")
        self.add("show", room=50)
        self.add_restart()
        self.add("show", room=50)
        self.add("move")
        self.add("infer", same_text=True, count=3)  # Working state must not rank the records.
        self.add("show", room=50)
        self.add("transplant")
        self.add("show", room=50)
        self.one_of_each()
        self.add("look")

    def suggestions(self) -> None:
        """An id may be a prefix of another, or be free again after an approval."""
        self.record("constraint", "propose", count=12)
        for kind, at in zip(KINDS, (1, 0, 11, 11), strict=True):
            self.add("accept", at=at)
            self.record(kind, "propose")
        self.add("accept", at=11)
        self.add("conclude")
        self.add("infer", count=12)
        self.inspect()
        self.add("commit")
        self.age()
        self.inspect()
        self.two_restarts()
        self.inspect()

    def branches(self) -> None:
        """Their names nearly collide, and their files have the same sizes."""
        self.record("verification")
        for branch in ("topic/a", "topic-a"):
            self.add("checkout", branch=branch)
            self.record("constraint")
            self.record("decision")
            self.add("conclude")
            self.inspect()
            self.add("checkout", branch="main")
        self.two_restarts()
        self.inspect()
        for branch in ("topic/a", "topic-a"):
            self.add("checkout", branch=branch)
            self.inspect()
            self.add("find", newest=True)
        self.add("checkout", branch="main")
        self.record("decision")  # It must not bring along the other branch's records.
        self.add("look")

    def old_commit(self) -> None:
        self.one_of_each(count=2)
        self.record("decision", "propose")
        self.add("accept")
        self.add("conclude")
        self.add("commit")
        self.add("conclude")
        self.add("edit", at=0)
        self.add("commit")
        self.add("clone", back=1)
        self.add("show", room=400)
        self.one_of_each()
        self.add("look")

    def budgets(self, contents: str) -> None:
        """Where one part of a record outweighs the others, no slack hides that it is not priced."""
        if contents == "all":
            self.one_of_each(count=2, style="mixed")
            self.add("conclude", style="mixed")
            for room in (0, *range(0, 131, 20), 130):
                self.add("show", room=room, offset=self.rng.below(8) if room % 130 else 0)
        elif contents == "constraints":
            self.add("add", kind="constraint", style="markdown", words=20)
            for pattern in COVERS:
                self.add("scope", pattern=pattern, reasoning=True)
        elif contents == "results":
            self.add("add", kind="learning", words=1)  # A cap on the items would leave it out.
            self.add("add", kind="verification", count=12, words=1)
            for style in ("plain", "awkward"):
                self.add("conclude", style=style)
        else:
            self.record("decision", rejected=6, words=1, count=2)
            self.add("add", kind="decision", count=10, words=1)  # "10" sorts before "2".
            self.record("learning", "propose")
        # Down to the smallest view, even if a note on what is left out takes every second step.
        self.add("squeeze", times=30)
        self.add("show", room=400)
        self.add("wait", ms=400 * DAY_MS)  # A view may mark old records, or be cached from before.
        self.add("squeeze", times=2)
        self.add("show", room=0, offset=-(10**6))
        self.read_between_views()

    def read_between_views(self) -> None:
        """What was asked for must not move to the front of the next view."""
        for is_newest in (False, True):  # One of the two is not at the front yet.
            self.add("show", room=400)
            self.add("find", newest=is_newest)
            self.add("locate", file="db/a.py" if is_newest else "db/x/a.sql")
            self.add("show", room=60)
            self.add("show", room=400)
            self.add("move") if is_newest else self.add_restart()
        self.add("show", room=60)
        self.add("show", room=400)

    def patterns(self) -> None:
        self.add("locate", file="db/a.sql")
        self.add("add", kind="constraint")
        for pattern in (*COVERS, "db/*"):
            self.add("scope", pattern=pattern)
        for file in dict.fromkeys(file for files in COVERS.values() for file in files):
            for form in PATH_FORMS + RARE_PATH_FORMS if file in _ALL_FORMS else ("plain", "dot"):
                self.add("locate", file=file, form=form)
        self.age()
        for op in ("move", "transplant"):
            self.add(op)
            self.add("look")
            for file in ("db/a.sql", "docs/a.txt"):
                self.add("locate", file=file, form="absolute")

    def long_constraint(self) -> None:
        self.record("constraint", words=5000)
        self.record("decision", words=400, rejected=20)
        self.inspect()
        self.add("find", newest=True)
        self.add("show", room=0, offset=-1000)
        self.add_restart()
        self.add("look")
        self.end_with("damage", all=True)

    def many_constraints(self) -> None:
        self.add("add", kind="constraint", count=105, words=1)
        self.add("add", kind="learning", words=1)
        self.inspect()
        self.add("show", room=0, offset=-20)
        self.add("squeeze", times=2)

    def many_decisions(self) -> None:
        self.add("add", kind="decision", count=105, words=1, rejected=1)
        self.add("add", kind="decision", words=1)
        self.add("find", at=0)
        self.add("find", common=True)
        self.add("look")
        for room in (2, 25, 250):  # A count of the records shown or left out has 1 to 3 digits.
            self.add("squeeze", room=room, times=3)
        self.age()
        self.add("look")
