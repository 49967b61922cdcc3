"""The steps of `recall` cases that test which fact comes first."""

from ctxspec.profiles.recall.cases.builder import KINDS, Options, RecallPlanBuilder
from ctxspec.support.values import Json, Record

_GLOBAL, _STALE, _BOTH = KINDS[1:]

CONTESTS: Options = {
    # The better fact, and the worse one.
    "kinds": [({}, _GLOBAL), ({}, _STALE), (_STALE, _BOTH), (_GLOBAL, _BOTH)],
    # The number of worse facts that are stored before the better one, and after it.
    "rivals": [(1, 0), (0, 1), (6, 0), (0, 6)],
    "ids": ["by-age", "better-first", "worse-first", "equal"],
    "script": ["latin", "han"],
    "restarts": [False, True],
}
RARITIES: Options = {
    "kind": KINDS,
    # The number of facts with the rare words, and of those with the common words before and after.
    "counts": [(1, 4, 0), (1, 0, 4), (2, 4, 4), (11, 22, 22)],
    "twist": ["none", "repeated", "shouted", "short", "global", "stale"],
    "restarts": [False, True],
}
CROWDS: Options = {
    "kind": KINDS,
    # The number of words in the best fact, and in the request.
    "sizes": [(3, 3), (3, 4), (5, 6)],
    "place": ["oldest", "between", "newest"],
}


class RankingBuilder(RecallPlanBuilder):
    def contest(
        self,
        kinds: tuple[Record, Record],
        rivals: tuple[int, int],
        ids: str,
        script: str,
        restarts: bool,
    ) -> None:
        """Facts that are equal but for scope or staleness. No tie may go by age or by id."""
        words, stem, (better, worse) = self.new_words(script), self.new_id(), kinds
        if ids == "equal" and better.get("project", "") != worse.get("project", ""):
            better, worse = better | {"id": f"{stem}-0"}, worse | {"id": f"{stem}-"}
        elif ids != "by-age":
            first, second = "az" if ids == "better-first" else "za"
            better, worse = better | {"id": first + stem}, worse | {"id": second + stem}
        worse = worse | {"count": sum(rivals), "numbered": True}
        for note in (worse, better) if rivals[0] else (better, worse):
            self.add("note", words=words, **note)
        if restarts:
            self.add_restart()
        self.add("ask", words=words)

    def all_kinds(self) -> None:
        """A fact of each kind competes. Any two are stored in both orders."""
        kinds = self.rng.sample(KINDS, len(KINDS))
        for order, frame in ((kinds, "question"), (kinds[::-1], "middle")):
            words = self.new_words()
            for kind in order:
                self.add("note", words=words, **kind)
            self.add("ask", words=words, frame=frame)

    def small_store(self) -> None:
        """A word's weight may be zero or less if all of the facts have it, or half of them."""
        words = self.new_words()
        for others in range(3):
            if others:
                self.add("note", words=[], user="sam", id=f"other{others}")
            plain: Record = {}
            pairs = ([plain, _GLOBAL], [_GLOBAL, plain], [plain, _STALE], [_STALE, plain])
            for kinds in ([plain], *pairs):
                keys = [{"user": "sam", "project": "shop"} | kind for kind in kinds]
                for number, key in enumerate(keys):
                    self.add("note", words=words, id=f"f{number}", **key)
                self.add("ask", words=words, user="sam")
                for number, key in enumerate(keys):
                    self.add("forget", user="sam", project=key["project"], fact_id=f"f{number}")

    def rare_in_other_forms(self) -> None:
        """Pairs of characters need weights too, and a word that is asked twice counts once."""
        for script, repeats in (("han", 1), ("cyrillic", 1), ("latin", 6)):
            rare, common = self.new_words(script), self.new_words(script)
            for words, count in ((common, 4), (rare, 1), (common, 4)):
                self.add("note", words=words, count=count)
            self.add("ask", words=[*common * repeats, *rare])

    def outnumbered(self, **worse: Json) -> None:
        """A search that keeps only some candidates before it ranks them loses the better fact."""
        words = self.new_words()
        for note in ({"count": 130, **worse}, {}, {"count": 130, **worse}):
            self.add("note", words=words, **note)
        self.ask(words)

    def staleness_changes(self, again: bool, project: str | None) -> None:
        """Two facts swap their flags, with new texts or with the texts that they had."""
        words, ids = self.new_words(), [f"{self.new_id()}-{number}" for number in range(2)]
        for stale_id in (*ids, ids[0]):
            for fact_id in self.rng.sample(ids, 2):
                note: Record = {"id": fact_id, "project": project, "stale": fact_id == stale_id}
                self.add("note", words=words, **note, **({"text_of": fact_id} if again else {}))
            self.add("ask", words=words)
            if stale_id == ids[1]:
                self.add_restart()
                self.add("ask", words=words)

    def rare(self, kind: Record, counts: tuple[int, int, int], twist: str, restarts: bool) -> None:
        """Only the number of facts that have a word may decide."""
        words, common_words = (
            self.new_words("short" if twist == "short" else "latin"),
            self.new_words(),
        )
        rare: Record = {"words": words, "count": counts[0], **kind}
        common: Record = {"words": common_words, **kind}
        if twist == "repeated":
            rare, common = rare | {"words": words * 5, "padding": 1}, common | {"padding": 9}
        elif twist in ("global", "stale"):  # Among their own kind, the common words are rare.
            self.add("note", **common | (_GLOBAL if twist == "global" else _STALE))
        for count in (counts[1], None, counts[2]):
            if count is None:
                self.add("note", **rare)
            elif count and twist == "shouted":
                self.add("note", **common, count=count // 2, shouted=True)
                self.add("note", **common, count=count // 2)
            elif count:
                self.add("note", **common, count=count)
        if restarts:
            self.add_restart()
        self.add("ask", words=self.rng.sample([*words, *common_words], 4))

    def rarity_changes(self, by: str) -> None:
        """The weights of words must follow each new, replaced and deleted fact."""
        first, second, stem = self.new_words(), self.new_words(), f"{self.new_id()}-"
        self.add("note", words=second, count=2)
        self.add("note", words=first, id=stem, count=1 if by == "adding" else 8, numbered=True)
        self.add("ask", words=[*first, *second])
        self.add("note", words=second, count=2)
        if by == "adding":
            self.add("ask", words=[*first, *second])
            self.add("note", words=first, count=15)
        elif by == "replacing":
            self.add("note", words=[], id=stem, count=7, numbered=True)
        else:
            for number in range(7):
                self.add("forget", user="ann", project="shop", fact_id=f"{stem}{number}")
        self.add("ask", words=[*first, *second])
        self.add_restart()
        self.add("ask", words=[*first, *second])

    def rarity_stays(self) -> None:
        """A fact that is stored again and again is still one fact."""
        rare, common, fact_id = self.new_words(), self.new_words(), self.new_id()
        self.add("note", words=common, count=2)
        self.add("note", words=rare, id=fact_id, count=6)
        self.add("note", words=rare, id=fact_id, count=6, text_of=fact_id)
        self.add("note", words=common, count=2)
        self.add("ask", words=[*rare, *common])

    def crowd(self, kind: Record, sizes: tuple[int, int], place: str, each: int = 5) -> None:
        """One fact has several of the request's words. Each is also in facts of its own."""
        words = [word for _ in range(3) for word in self.new_words()][: sizes[1]]
        notes: list[Record] = [
            {"words": [word], "count": each + rank, "padding": 3 + sizes[0]}
            for rank, word in enumerate(words)
        ]
        notes = self.rng.sample(notes, len(notes))
        best = words[:1] + words[1 - sizes[0] :]
        notes.insert({"oldest": 0, "between": 2, "newest": len(notes)}[place], {"words": best})
        for note in notes:
            self.add("note", **note, **kind)
        self.ask(self.rng.sample(words, len(words)))

    def among_many(self) -> None:
        """One scope has over 1,000 facts. The oldest, the newest and one between must be found."""
        common, watched = self.new_words(), [self.new_words() for _ in range(3)]
        best = [*common, *self.new_words()[:1]]
        old, rarer = self.new_words(), self.new_words()[0]
        self.add("note", words=old, id="old")
        self.add("note", words=best)
        for number, words in enumerate(watched):
            self.add("note", words=words)
            self.add("note", words=best[2:], padding=6)
            if number < len(common):
                self.add("note", words=[common[number]], padding=6, count=520)
            if number == 0:  # Rare only beside the 520, which a count that stops early cannot see.
                self.add("note", words=[rarer], padding=6, count=110)
        for restarts in (False, True):
            if restarts:
                self.add_restart()
            for words in (*watched, best, best[1:], [rarer, common[0]]):
                self.add("ask", words=words)
        # By now, an index may have moved the oldest fact to where a deletion does not look.
        self.add("forget", user="ann", project="shop", fact_id="old")
        for words in (old, *watched):
            self.add("ask", words=words)
