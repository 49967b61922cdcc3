"""The steps of `recall` cases that test scopes, ids and deletions."""

from collections.abc import Sequence
from typing import get_args

from ctxspec.model.rng import Rng
from ctxspec.profiles.recall.cases.builder import KINDS, RecallPlanBuilder
from ctxspec.profiles.shared.generating.awkward import (
    Kind,
    all_near,
    same_when_joined,
    some_near,
)
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern
from ctxspec.support.values import Record

_KEY: Record = {"user": "ann", "project": "shop", "id": "f"}
PARTS = 3  # The near-collisions are spread over this many cases, which keeps each case short.
# What a store may take for "no project", or for another spelling of a path.
_SPECIAL_PROJECTS = ["global", "_global", "__global__", "_", "x/shop", "y/shop", "./shop", "shop/"]
_SPECIAL_PROJECTS += ["null", "None", "*", "default", "ann", "0"]
# Names that mean something else in a path, or that a listing of files may skip.
_PATH_NAMES = [".", "..", ".shop", "shop.v1", "shop.v2", "shop.json", "shop.tmp", "../bob/shop"]
# Too long for a file's name, and alike as far as one goes.
_LONG_NAMES = ["名" * 300 + "1", "名" * 300 + "2"]


class KeyBuilder(RecallPlanBuilder):
    def forget(self, key: Record) -> None:
        self.add("forget", user=key["user"], project=key["project"], fact_id=key["id"])

    def look(self, key: Record, words: list[str]) -> None:
        self.add("ask", words=words, user=key["user"], project=key["project"] or "shop")

    def entries(self, field: str) -> Entries:
        """Facts whose keys differ only in one field. In different scopes they have equal words."""
        key = _KEY | {"id": f"f{len(self.plan)}"}
        if field != "project" and self.rng.chance(40):
            key["project"] = None
        words: dict[str, list[str]] = {}

        def words_of(name: str) -> list[str]:
            if (name := name if field == "id" else "") not in words:
                words[name] = self.new_words()
            return words[name]

        def look(names: Sequence[str]) -> None:
            for name in names:
                self.look(key | {field: name}, words_of(name))

        return Entries(
            put=lambda name: self.add("note", words=words_of(name), **key | {field: name}),
            look=look,
            remove=lambda name: self.forget(key | {field: name}),
            restart=self.add_restart,
        )

    def pattern(self, name: str) -> None:
        add_pattern(self.rng, self.entries("id"), name, f"p{len(self.plan)}")

    def near_users(self, part: int) -> None:
        """Global facts often have a key of their own, so each user has a fact in both scopes."""
        words, (first, second) = self.new_words(), _near_sides(self.rng, "ann", part, 2 * PARTS)
        own, other = self.rng.sample([_KEY, _KEY | {"project": None, "id": "g"}], 2)
        for name in (*first, *second):
            for key in (own, other):
                if name in second:
                    self.forget(key | {"user": name})  # It is not there yet.
                self.add("note", words=words, **key | {"user": name})
            if name in second:
                self.add("ask", words=words, user=name)
        if self.rng.chance(50):
            self.add_restart()
        for name in first:
            self.add("ask", words=words, user=name)
        for name in (*first, *second):  # Only the loss of a request's one match can be judged.
            self.forget(other | {"user": name})
        for name in first:
            self.forget(own | {"user": name})
        for name in (*second, first[0]):
            self.add("ask", words=words, user=name)

    def near_names(self, field: str, part: int) -> None:
        """Each side is stored and deleted while the other side is watched."""
        entries = self.entries(field)
        assert entries.remove
        first, second = _near_sides(self.rng, _KEY[field], part)
        for name in first:
            entries.put(name)
            if field == "id":  # Then a loss is blamed on the replacement.
                entries.look([name])
        for name in second:
            entries.remove(name)  # It is not there yet.
            entries.put(name)
            entries.look([name])
        if self.rng.chance(50):
            self.add_restart()
        entries.look(first)
        for name in first:
            entries.remove(name)
        entries.look([*second, first[0]])

    def special_projects(self) -> None:
        entries = self.entries("project")
        for name in _SPECIAL_PROJECTS:
            entries.put(name)
        entries.look(["shop"])
        self.add_restart()
        entries.look([*_SPECIAL_PROJECTS, "shop"])

    def projects_like_paths(self) -> None:
        """`forget_user` must reach these projects too, and more of them than a small page has."""
        words = self.new_words()
        projects = [*_PATH_NAMES, "shop", "a/b", "global"]
        scopes = [_scope(user, project) for user in ("ann", "bob") for project in projects]
        for scope in scopes:
            self.add("note", words=words, **scope)
        self.add_restart()
        for scope in scopes:
            self.look(scope, words)
        self.add("forget_user", user="ann")
        for scope in (*scopes[: len(projects)], _scope("bob", "shop")):
            self.look(scope, words)

    def ids_like_paths(self) -> None:
        entries = self.entries("id")
        assert entries.remove
        for name in _PATH_NAMES:
            entries.put(name)
        self.add_restart()
        entries.look(_PATH_NAMES)
        for name in _PATH_NAMES:
            entries.look([name])
            entries.remove(name)
            entries.look([name])

    def long_names(self) -> None:
        for field in _KEY:
            entries = self.entries(field)
            for name in _LONG_NAMES:
                entries.put(name)
                entries.look([name])
            self.add_restart()
            entries.look(_LONG_NAMES[:1])

    def joined_names(self) -> None:
        """Keys that become equal if their parts are joined, or swapped."""
        pairs: list[tuple[Record, Record]] = [
            ({"user": "a", "project": "b"}, {"user": "b", "project": "a"})
        ]
        for one, other in same_when_joined("a", "b", "c"):
            pairs.append((_scope(*one), _scope(*other)))
        for glue in (":", "/"):
            pairs.append(({"user": "a", "project": "b"}, {"user": f"a{glue}b", "project": None}))
            pairs.append(({"project": "b", "id": f"c{glue}d"}, {"project": f"b{glue}c", "id": "d"}))
        for pair in pairs:
            words = self.new_words()
            keys = [_KEY | {"id": f"f{len(self.plan)}"} | key for key in pair]
            keys = self.rng.sample(keys, 2)
            for key in keys:
                self.add("note", words=words, **key)
            self.look(keys[0], words)  # If the two are one, it shows the later fact.

    def delete(self) -> None:
        """A fact goes, and one with nearly its key stays."""
        rng = self.rng
        ids = some_near(rng, f"f{len(self.plan)}", without=["numbers", "reserved"])
        key = _KEY | {"id": ids[0]}
        changes: list[Record] = [{"id": ids[1]}, {"id": ids[1]}, {"project": None}]
        other = key | rng.pick(changes)
        self.delete_among(*rng.sample([key, other], 2))

    def delete_beside(self, project: str | None, same_text: bool) -> None:
        """The same id, and perhaps the same text, is in every kind of other scope."""
        key = _KEY | {"id": f"f{len(self.plan)}", "project": project}
        scopes: list[Record] = [{"user": "bob"}, {"user": "bob", "project": "blog"}]
        scopes += [{"project": "blog"}, {"id": f"g{len(self.plan)}"}]
        scopes += [] if same_text else [{"project": None if project else "shop"}]
        self.delete_among(key, *(key | scope for scope in scopes), same_text=same_text)
        self.forget(key | {"user": "zoe"})  # There is no such fact, nor such a user.

    def delete_among(self, key: Record, *others: Record, same_text: bool = False) -> None:
        rng, shared = self.rng, self.new_words()
        facts = [(each, shared if same_text else self.new_words()) for each in (key, *others)]
        text = {"text_of": key["id"]} if same_text else {}
        for each, words in facts if same_text else rng.sample(facts, len(facts)):
            self.add("note", words=words, stale=rng.chance(20), **each, **text)
        for each, words in facts if others[1:] else facts[:1]:
            self.look(each, words)
        if not others[1:] and rng.chance(30):  # Replacing a fact deletes the old version too.
            facts.append((key, self.new_words()))
            self.add("note", words=facts[-1][1], **key)
        else:
            for _ in range(rng.pick([1, 2])):
                self.forget(key)
        for each, words in facts:
            self.look(each, words)

    def longer_names(self, field: str) -> None:
        """Names stay when a name with which they start or end is deleted."""
        glues = "/:|._-\x1f"
        stem, key = "kim", _KEY | {"id": self.new_id()}
        names = [*(f"{stem}{glue}b" for glue in glues), f"b/{stem}", f"b:{stem}", stem]
        facts = [(key | {field: name}, self.new_words()) for name in names]
        for each, words in facts:
            self.add("note", words=words, **each)
            if field == "id":  # Then a loss is blamed on the deletion.
                self.look(each, words)
        if field == "user":
            self.add("forget_user", user=stem)
        else:
            self.forget(facts[-1][0])
        for each, words in facts:
            self.look(each, words)

    def many_changes(self) -> None:
        """A store may tidy up after so many changes. That must not lose, mix or revive facts."""
        words, own, gone = self.new_words(), self.new_words(), self.new_words()
        key = _KEY | {"id": self.new_id()}
        self.add_shuffled_notes(*({"words": words, **kind} for kind in KINDS))
        self.add("note", words=(foreign := self.new_words()), **key | {"user": "bob"})
        self.add("note", words=gone, **key | {"project": "blog"})
        self.forget(key | {"project": "blog"})
        self.look(key | {"user": "bob"}, foreign)
        self.add("note", words=own, count=140, **key)
        for restarts in (False, True):
            if restarts:
                self.add_restart()
            self.look(key, own)
            self.look(key, words)
            self.look(key | {"user": "bob"}, foreign)
            self.look(key | {"project": "blog"}, gone)
        self.forget(key)
        self.look(key, own)

    def forget_user(self, part: int) -> None:
        """A user goes, with facts in each kind of scope, and later stores a fact again."""
        rng, words = self.rng, self.new_words()
        keys: list[Record] = [{"user": "kim", "project": name} for name in ("shop", "blog")]
        keys += [{"user": "bob", "project": name} for name in ("shop", "kim")]
        facts = [(key, words) for key in keys]
        facts += [({"user": name, "project": None}, self.new_words()) for name in ("kim", "bob")]
        self.add("note", words=words, **keys[1], stale=True, count=(1, 130)[part])
        for key, about in facts:
            self.add("note", words=about, **key)
            self.look(key, about)
        if part:  # An instance may know only the scopes that it has used itself.
            self.add_restart()
        for name in rng.sample(["kim", "zoe", "*", "%"], 4):
            self.add("forget_user", user=name)
        for key, about in facts:
            self.look(key, about)
        self.add("note", words=words, **keys[0])
        self.add_restart()
        self.add_restart()
        for key, about in facts[:3]:
            self.look(key, about)

    def forget_near_users(self, part: int) -> None:
        words = self.new_words()
        first, second = _near_sides(self.rng, "kim", part)
        for name in first:
            self.add("note", words=words, user=name)
        for gone, staying in ((first, second), (second, first)):
            for name in staying:
                self.add("note", words=words, user=name)
            for name in gone:
                self.add("forget_user", user=name)
            for name in (*staying, gone[0]):
                self.add("ask", words=words, user=name)


def _scope(user: str, project: str) -> Record:
    return {"user": user, "project": project}


def _near_sides(rng: Rng, stem: str, part: int, parts: int = PARTS) -> list[list[str]]:
    """Two lists of names, such that names which nearly collide are on different sides."""
    kinds = get_args(Kind)
    side_of: dict[str, int] = {}
    for kind in kinds[part::parts]:
        for index, name in enumerate(all_near(stem, {*kinds} - {kind})):
            side_of.setdefault(name, index % 2)
    return [[name for name in side_of if side_of[name] == side] for side in rng.sample([0, 1], 2)]
