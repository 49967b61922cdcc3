"""Patterns of steps that find the same kinds of fault in any implementation that keeps state.

A profile describes what it keeps as `Entries`, and `add_pattern` orders the steps.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.awkward import Kind, all_near, some_near


@dataclass(frozen=True)
class Entries:
    """Things that are kept by name, such as facts, pins or files. Each function adds steps."""

    put: Callable[[str], None]
    """Store a new value under the name. Values of the same size find more stale caches."""

    look: Callable[[Sequence[str]], None]
    """Let the checks see whether each of these names is there, and with which value."""

    remove: Callable[[str], None] | None = None
    restart: Callable[[], None] | None = None

    can_replace: bool = True
    """Whether `put` may use a name again, also after `remove`."""

    merged: Collection[Kind] = ()
    """Near-collisions that the rules allow an implementation to treat as one name."""

    near: Callable[[str], list[str]] | None = None
    """All names near a stem, if `all_near` has some that are not legal here."""

    many: int = 140
    """A number of entries past the usual limits of 100 and 128."""


def add_pattern(rng: Rng, entries: Entries, pattern: str, stem: str) -> None:
    """`pattern` is one of `PATTERNS`. The plan may not have used a name near `stem` yet."""
    getattr(_Patterns(rng, entries, stem), pattern)()


def nth_fails(rng: Rng, calls: int = 3) -> Iterator[bool]:
    """Whether each of several calls fails. One does, and it is neither the first nor the last."""
    nth = rng.between(1, calls - 2)
    return (number == nth for number in range(calls))


class _Patterns:
    def __init__(self, rng: Rng, entries: Entries, stem: str) -> None:
        self.rng, self.entries, self.stem = rng, entries, stem
        self.put, self.look = entries.put, entries.look

    def ask_again(self) -> None:
        """An answer that was cached must not outlive a change to its entry, or to the next one."""
        name, neighbour = names = self._pair()
        self.look(names)  # "Not there" may be cached too.
        for new in names:
            self.put(new)
            self.look(names)
        for changed in (neighbour, name):
            self._change(changed)
            self.look(names)

    def undo(self) -> None:
        """An undoing must be stored, and must still hold after the second restart."""
        names = self._put_pair()
        self._restart(self.rng.below(2))
        self._remove(names[0])
        for _ in range(2):
            self._restart()
            if self.rng.chance(50):  # Looking may write the state again, and so hide its loss.
                self.look(names)
        self.look(names)

    def idle_restarts(self) -> None:
        """An instance that is opened and left must not drop or reset what it has loaded."""
        first, second = names = self._pair()
        self._restart(self.rng.below(2))
        self.put(first)
        self._restart(self.rng.pick([2, 3]))
        self.look(names)
        self.put(second)
        self._restart(2)
        self.look(names)

    def use_again(self) -> None:
        """Nothing of a name's earlier owner may pass to the next one."""
        names = self._put_pair()
        for _ in range(2):
            self.look(names)
            self._remove(names[0])
            self._restart(self.rng.below(2))
            if self.entries.can_replace:
                self.put(names[0])
        self.look(names)
        self._restart()
        self.look(names)

    def many(self) -> None:
        """The oldest, the newest and one between must all be there, also after a restart."""
        names = [f"{self.stem}{number}" for number in range(self.entries.many)]
        for name in names:
            self.put(name)
        watched = [names[0], names[1], names[10], names[len(names) // 2], names[-1]]
        self.look(watched)
        self._change(names[1])
        self._restart()
        self.look(watched)

    def bystanders(self) -> None:
        """Names that nearly collide stay apart, and removing one leaves each other one alone.

        Each is looked at just before it goes. The second pass is in reverse, so for every two
        names, each is once looked at after the other has gone.
        """
        names = self._all_near()
        names = self.rng.sample(names, len(names))
        for order in [names, names[::-1]][: 2 if self.entries.can_replace else 1]:
            for name in order:
                self.put(name)
            self._restart(self.rng.below(2))
            for name in order:
                self.look([name])
                self._remove(name)

    def _all_near(self) -> list[str]:
        near = self.entries.near
        return near(self.stem) if near else all_near(self.stem, self.entries.merged)

    def _pair(self) -> list[str]:
        if self.entries.near:
            names = self._all_near()
            return names[(start := self.rng.below(len(names) - 1)) : start + 2]
        without: list[Kind] = ["numbers", "reserved"]  # They lack the stem, so they may be in use.
        return some_near(self.rng, self.stem, without=[*without, *self.entries.merged])[:2]

    def _put_pair(self) -> list[str]:
        names = self._pair()
        for name in self.rng.sample(names, 2):
            self.put(name)
        return names

    def _change(self, name: str) -> None:
        if self.entries.can_replace and (not self.entries.remove or self.rng.chance(50)):
            self.put(name)
        else:
            self._remove(name)

    def _remove(self, name: str) -> None:
        if self.entries.remove:
            self.entries.remove(name)

    def _restart(self, times: int = 1) -> None:
        if restart := self.entries.restart:
            for _ in range(times):
                restart()


PATTERNS = [name for name in vars(_Patterns) if not name.startswith("_")]
