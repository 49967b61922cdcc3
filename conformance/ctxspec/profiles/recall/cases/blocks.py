"""The steps of `recall` cases that test the block's limits, and what it does to a fact's text."""

from ctxspec.profiles.recall.cases.builder import KINDS, Options, RecallPlanBuilder
from ctxspec.profiles.recall.texts import HOMES
from ctxspec.support.values import Record

_GLOBAL, _STALE, _BOTH = KINDS[1:]

LONG_FACTS: Options = {
    "style": ["words", "emoji", "markup", "lines", "tags"],
    "padding": [45, 72, 290, 900],
    "kinds": [[{}], [_BOTH], [{}] * 4, KINDS * 3],
}
FULL_BLOCKS: Options = {
    "count": [1, 4, 11],
    "holds": [{}, {"holds": "escapes"}, {"holds": "end"}],
    "over": [0, 1, 30],
    "kind": [{}, _BOTH, _BOTH | {"mixed": True}],
}
FORGED_ENDS: Options = {
    "form": [
        {},
        {"nested": True},
        {"nested": True, "depth": 4},
        {"copies": 9},
        {"crlf": True},
        {"inline": True},
        {"disguised": True},
    ],
    "size": [{}, {"padding": 110}, {"padding": 1400}],
    "kind": [{}, _BOTH, {"home": "linux"}],
}


class BlockBuilder(RecallPlanBuilder):
    def too_many(self) -> None:
        """No way of counting facts by scope, staleness, id or text may let more through."""
        for first, second in (({}, _GLOBAL), ({}, _STALE), (_GLOBAL, _BOTH)):
            many: Record = {"words": self.new_words(self.rng.pick(["latin", "han"])), "count": 6}
            self.add_shuffled_notes(many | first, many | second)
            self.ask(many["words"])
        words = self.new_words()
        for count in (3, 1, 1, 1, 1, 2, 2):  # On the way, just one fact is too many.
            self.add("note", words=words, count=count)
            self.add("ask", words=words)
        for count in (2, 3, 6, 11):  # Both scopes have the same ids.
            twins: Record = {"words": self.new_words(), "id": f"{self.new_id()}-", "numbered": True}
            self.add("note", **twins, count=count)
            self.add("note", **twins | {"count": count + 2, "project": None})
            self.add("ask", words=twins["words"])
        self.add("note", words=(words := self.new_words()), id=(stem := self.new_id()), padding=8)
        self.add("note", words=words, id=f"{stem}-", text_of=stem, count=11, numbered=True)
        self.add("ask", words=words)

    def too_long(self, style: str, padding: int, kinds: list[Record]) -> None:
        words = self.new_words()
        for kind in KINDS:
            if count := kinds.count(kind):
                self.add("note", words=words, style=style, padding=padding, count=count, **kind)
        self.ask(words)

    def full_block(self, count: int, holds: Record, over: int, kind: Record) -> None:
        words = self.new_words()
        self.add("fill", words=words, count=count, over=over, **holds, **kind)
        if not over:  # A remark about the facts that were left out needs room too.
            self.add("note", words=words, count=2, **_BOTH)
            self.add("ask", words=words)

    def homes(self, count: int = 2) -> None:
        rng = self.rng
        for home in rng.sample(list(HOMES), count):
            words, kind = self.new_words(), rng.pick(KINDS)
            self.add("note", words=words, home=home, home_in_code=True, **kind)
            self.add("note", words=words, home=home, home_in_lists=True, **kind)
            self.ask(words)

    def several_homes(self) -> None:
        """Each system's home comes first once. Long facts may be cut, also inside a name."""
        systems = ["linux", "macos", "windows"]
        for first, kind in enumerate(KINDS):
            home, *more = [*(systems * 2)[first : first + 3], "linux-dotted"]
            words = self.new_words()
            self.add("note", words=words, home=home, more_homes=more, **kind)
            self.add("ask", words=words)
        for home in ("linux-long", "windows-long"):
            for count, padding in ((1, 25), (1, 320), (2, 70), (4, 30), (11, 30)):
                words = self.new_words()
                self.add(
                    "note", words=words, home=home, style="homes", padding=padding, count=count
                )
                self.add("ask", words=words)
        self.add(
            "note", words=(words := self.new_words()), home="macos", padding=70, words_last=True
        )
        self.add_restart()
        self.add("ask", words=words)

    def bare_homes(self) -> None:
        """A path ends with the user's name, or one name is the start of another."""
        for home in ("linux", "macos-dotted", "windows", "windows-slashes"):
            self.add("note", words=(words := self.new_words()), home=home, home_alone=True)
            self.add("ask", words=words)
        for home, longer in (("linux", "linux-long"), ("linux-short", "linux-dotted")):
            self.add("note", words=(words := self.new_words()), home=home, more_homes=[longer])
            self.add("ask", words=words)

    def break_out(self, form: Record, size: Record, kind: Record) -> None:
        self.add("break_out", after_all=True, words=self.new_words(), **form, **size, **kind)

    def break_out_among_others(self) -> None:
        """The fact is the first or the last of its block, and was loaded from the store."""
        for own, others in (({}, _BOTH), (_BOTH, {})):
            self.add("break_out", after_all=True, words=(words := self.new_words()), **own)
            self.add("note", words=words, **others)
            self.add("ask", words=words)
            self.add_restart()
            self.add("ask", words=words)
        self.add("break_out", after_all=True, words=self.new_words(), padding=110, words_last=True)
