"""The generator of `recall` cases, and its steps about scopes, ids and deletions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.recall.builder import (
    ABUGIDAS,
    SPACED_SCRIPTS,
    UNSPACED_SCRIPTS,
    RecallPlanBuilder,
)
from ctxspec.profiles.recall.texts import GENERIC_MESSAGES, HOMES
from ctxspec.profiles.shared.generating.awkward import Kind, all_near, same_when_joined, some_near
from ctxspec.profiles.shared.generating.patterns import Entries, add_pattern
from ctxspec.support.values import Record

_KEY: Record = {"user": "ann", "project": "shop", "id": "f"}
_SHORT_PLAN = 12  # steps
_PARTS = 3  # The near-collisions are spread over this many cases, which keeps each case short.
# What a store may take for "no project", or for another spelling of a path.
_SPECIAL_PROJECTS = ["global", "_global", "__global__", "_", "x/shop", "y/shop", "./shop", "shop/"]


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    if rng.chance(10):
        builder.add("ask", words=builder.new_words())  # The store is still empty.
    builder.add("note", words=[], count=8)
    theme(builder)
    for _ in range(2):
        if len(builder.plan) < _SHORT_PLAN:
            rng.weighted(_ACTIONS)(builder)
    if len(builder.plan) < 2 * _SHORT_PLAN and rng.chance(45):
        builder.ask_all_again()
    if new_process:
        words = builder.new_words()
        builder.add("note", words=words)
        builder.add_restart(new_process=True, moved=True)
        builder.add("ask", words=words)
    return builder.plan


class _Builder(RecallPlanBuilder):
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

    def near_names(self, field: str, part: int) -> None:
        """Each side is stored and deleted while the other side is watched."""
        entries = self.entries(field)
        assert entries.remove
        first, second = _near_sides(self.rng, _KEY[field], part)
        for name in first:
            entries.put(name)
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
        names = [*_SPECIAL_PROJECTS, "null", "None", "*", "default", "ann"]
        for name in names:
            entries.put(name)
        entries.look([*names, "shop"])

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
            self.add_shuffled_notes(*({"words": words, **key} for key in keys))
            for key in keys:
                self.look(key, words)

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

    def comes_back(self) -> None:
        """The same text is stored twice, deleted once, and then stored again."""
        key, words = _KEY | {"id": f"f{len(self.plan)}"}, self.new_words()
        for _ in range(2):
            for _ in range(2):
                self.add("note", words=words, text_of=key["id"], **key)
            self.ask(words)
            self.forget(key)
            self.ask(words)

    def forget_user(self, part: int) -> None:
        """A user goes, with facts in each kind of scope, and later stores a fact again."""
        rng, words = self.rng, self.new_words()
        keys: list[Record] = [{"user": "kim", "project": name} for name in ("shop", "blog")]
        keys += [{"user": "bob", "project": name} for name in ("shop", "kim")]
        facts = [(key, words) for key in keys]
        facts += [({"user": name, "project": None}, self.new_words()) for name in ("kim", "bob")]
        self.add("note", words=words, **keys[1], stale=True, count=(1, 1, 130)[part])
        for key, about in facts:
            self.add("note", words=about, **key)
            self.look(key, about)
        if part:  # An instance may know only the scopes that it has used itself.
            self.add_restart()
        for name in rng.sample(["kim", "zoe", "*", "%"], 4):
            self.add("forget_user", user=name)
        for key, about in facts:
            self.look(key, about)
        if part != 1:
            self.add("note", words=words, **keys[0])
        self.ask_all_again()

    def forget_near_users(self) -> None:
        words = self.new_words()
        first, second = _near_sides(self.rng, "kim")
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


def _near_sides(rng: Rng, stem: str, part: int | None = None) -> list[list[str]]:
    """Two lists of names, such that names which nearly collide are on different sides."""
    kinds = get_args(Kind)
    side_of: dict[str, int] = {}
    for kind in kinds if part is None else kinds[part::_PARTS]:
        for index, name in enumerate(all_near(stem, {*kinds} - {kind})):
            side_of.setdefault(name, index % 2)
    return [[name for name in side_of if side_of[name] == side] for side in rng.sample([0, 1], 2)]


_Action = Callable[[_Builder], None]
_ACTIONS: dict[_Action, int] = {
    _Builder.find: 2,
    _Builder.generic: 2,
    _Builder.rare: 3,
    _Builder.project_and_global: 4,
    _Builder.fresh_and_stale: 4,
    _Builder.too_many: 2,
    _Builder.too_long: 6,
    _Builder.homes: 2,
    _Builder.break_out: 2,
    _Builder.delete: 5,
}
_THEMES: list[_Action] = [
    _Builder.special_projects,
    *(partial(_Builder.forget_user, part=part) for part in range(_PARTS)),
    _Builder.joined_names,
    *(partial(_Builder.find, script=name) for name in (*UNSPACED_SCRIPTS, *SPACED_SCRIPTS)),
    *(partial(_Builder.same_consonants, script=name) for name in ABUGIDAS),
    _Builder.frames,
    _Builder.far_ends,
    _Builder.awkward_facts,
    partial(_Builder.generic, count=len(GENERIC_MESSAGES)),
    partial(_Builder.homes, count=len(HOMES)),
    partial(_Builder.homes, count=len(HOMES)),
    lambda builder: builder.break_out("", "nested", "twice", "crlf", "stale"),
    _Builder.just_too_long,
    _Builder.just_too_long,
    *(partial(_Builder.staleness_changes, again=again) for again in (False, True)),
    *(partial(_Builder.rarity_changes, by=by) for by in ("adding", "forgetting", "replacing")),
    partial(_Builder.rare, copies=60),
    partial(_Builder.outnumbered, project=None),
    partial(_Builder.outnumbered, stale=True),
    _Builder.crowd,
    _Builder.crowd,
    *(
        partial(_Builder.pattern, name=name)
        for name in ("ask_again", "undo", "undo", "idle_restarts", "use_again")
    ),
    _Builder.comes_back,
    *(
        partial(_Builder.delete_beside, project=project, same_text=same_text)
        for project in ("shop", None)
        for same_text in (False, True)
    ),
    *(
        partial(_Builder.near_names, field=field, part=part)
        for field in _KEY
        for part in range(_PARTS)
    ),
    _Builder.forget_near_users,
    _Builder.among_many,
]
