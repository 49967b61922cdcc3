"""`recall` cases that go through every short order of the calls on one or two facts."""

from collections.abc import Sequence
from itertools import pairwise

from ctxspec.profiles.recall.cases.keys import KeyBuilder
from ctxspec.profiles.shared.generating.covering import walks
from ctxspec.support.values import Record

ONE_FACT = walks(["edit", "reword", "again", "forget", "restart"], 3, 4)
ONE_USER = walks(["shop", "global", "forget_user", "restart"], 3, 2)
TWO_SCOPES = walks(["shop", "global", "forget-shop", "forget-global", "restart"], 2, 1)

_PROJECTS = {"shop": "shop", "global": None}


def _with_looks(actions: Sequence[str]) -> list[tuple[str, bool]]:
    """A look just before a restart might save what the restart would otherwise lose."""
    return [(action, after != "restart") for action, after in pairwise([*actions, ""])]


class OrderBuilder(KeyBuilder):
    def one_fact(self, actions: Sequence[str], project: str | None) -> None:
        """`edit` changes the text and the staleness, and `reword` changes the words."""
        key: Record = {"user": "ann", "project": project, "id": "f"}
        words, old_words, is_stale = self.new_words(), self.new_words(), False
        # Each scope loses its only fact, which has older versions, just before a restart.
        for action, looks in _with_looks(["edit", "edit", "forget", "restart", "edit", *actions]):
            if action == "restart":
                self.add_restart()
            elif action == "forget":
                self.forget(key)
            else:
                if action == "reword":
                    words, old_words = old_words, words
                is_stale = action == "edit" and not is_stale
                same = {"text_of": "f"} if action == "again" else {}
                self.add("note", words=words, stale=is_stale, **key, **same)
            if looks:
                self.look(key, words)
                if action == "reword" and self.rng.chance(40):
                    self.look(key, old_words)

    def one_user(self, actions: Sequence[str]) -> None:
        """Another user has a fact with the same id and text as the first one."""
        words = self.new_words()
        keys: dict[str, Record] = {
            scope: {"user": "kim", "project": project, "id": scope}
            for scope, project in _PROJECTS.items()
        }
        other = keys["shop"] | {"user": "bob"}
        for key in (keys["shop"], other):
            self.add("note", words=words, text_of="shop", **key)
        for action, looks in _with_looks(["forget_user", *actions]):
            if action == "restart":
                self.add_restart()
            elif action == "forget_user":
                self.add("forget_user", user="kim")
            else:
                self.add("note", words=words, stale=self.rng.chance(25), **keys[action])
            if looks:
                self.look(keys["shop"], words)
        self.look(other, words)

    def two_scopes(self, actions: Sequence[str]) -> None:
        """A project's fact and a global fact have one id."""
        words = {scope: self.new_words() for scope in _PROJECTS}
        keys: dict[str, Record] = {
            scope: {"user": "ann", "project": project, "id": "f"}
            for scope, project in _PROJECTS.items()
        }
        for action, looks in _with_looks(actions):
            if action == "restart":
                self.add_restart()
            elif action in keys:
                self.add("note", words=words[action], **keys[action])
            else:
                self.forget(keys[action.removeprefix("forget-")])
            if looks:
                self.look(keys["shop"], words["shop"])
                # In another project, nothing overrides the global fact.
                self.add("ask", words=words["global"], project=self.rng.pick(["shop", "blog"]))
