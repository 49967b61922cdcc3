"""The shared values and patterns, against small stores whose fault is known."""

import json
import unicodedata
from itertools import combinations, product
from random import Random
from unittest.mock import patch
from urllib.parse import unquote

import pytest

from ctxspec.cases.generated import generated_cases
from ctxspec.catalog.spec import profile_names, profile_spec
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.awkward import (
    GLUES,
    all_near,
    near_file_names,
    same_when_joined,
    some_near,
)
from ctxspec.profiles.shared.generating.covering import mixes, walks
from ctxspec.profiles.shared.generating.patterns import PATTERNS, Entries, add_pattern, nth_fails
from ctxspec.profiles.shared.texts import TextWriter

CARELESS_KEYS = {
    "case": str.casefold,
    "composition": lambda name: unicodedata.normalize("NFC", name),
    "compatibility": lambda name: unicodedata.normalize("NFKC", name),
    "outside-ascii": lambda name: name.encode("ascii", "replace"),
    "padding": str.strip,
    "spacing": lambda name: " ".join(name.split()),
    "line-ends": lambda name: name.replace("\r\n", "\n"),
    "invisible": lambda name: name.removeprefix("\ufeff"),
    "separators": lambda name: name.replace("/", "_"),
    "escapes": unquote,
    "long": lambda name: name[:128],
    "numbers": lambda name: int(name) if name.isdigit() else name,
}


@pytest.mark.parametrize("kind", CARELESS_KEYS)
def test_a_careless_key_merges_some_names(kind):
    def merged(names):
        return len(names) - len(set(map(CARELESS_KEYS[kind], names)))

    assert merged(all_near("k")) > merged(all_near("k", without=[kind]))


def test_names_differ_and_can_be_sent_and_saved(tmp_path):
    names = all_near("k")
    assert json.loads(json.dumps(names, ensure_ascii=False).encode()) == [*dict.fromkeys(names)]
    assert all(len(some_near(Rng(Random(seed)), "k")) >= 2 for seed in range(200))
    for name in (files := near_file_names("k", ".txt")):
        (tmp_path / name).write_text("")
    assert len([*tmp_path.iterdir()]) == len(files)


@pytest.mark.parametrize("words", [1, 5, 70, 2000])
def test_awkward_text_has_as_many_words_in_python_as_in_javascript(words):
    text = TextWriter("abcdef").invent(words, "awkward")
    assert len(text.split()) == len(text.replace("\ufeff", " ").split()) == words


class Store:
    def __init__(self):
        self.saved, self.live, self.is_touched = {}, {}, False

    def put(self, name, value):
        self.live[name] = self.saved[name] = value
        self.is_touched = True

    def remove(self, name):
        self.live.pop(name, None)
        self.saved.pop(name, None)
        self.is_touched = True

    def get(self, name):
        self.is_touched = True
        return self.live.get(name)

    def restart(self):
        self.live, self.is_touched = dict(self.saved), False


class CachesAnswers(Store):
    def __init__(self):
        super().__init__()
        self.answers = {}

    def get(self, name):
        return self.answers.setdefault(name, super().get(name))


class RemovesInMemory(Store):
    def remove(self, name):
        self.live.pop(name, None)


class DeletesIfIdle(Store):
    def restart(self):
        self.saved = self.saved if self.is_touched else {}
        super().restart()


class KeepsTombstones(Store):
    def __init__(self):
        super().__init__()
        self.removed = set()

    def remove(self, name):
        self.removed.add(name)

    def get(self, name):
        return None if name in self.removed else super().get(name)


class LoadsOnePage(Store):
    def restart(self):
        self.live = dict([*self.saved.items()][:128])


class AlsoRemovesWithoutMark(Store):
    """It collides for one pair of names, and in one direction."""

    def remove(self, name):
        super().remove(name)
        super().remove(name.removeprefix("\ufeff"))


FOUND_BY = {
    "ask_again": CachesAnswers,
    "undo": RemovesInMemory,
    "idle_restarts": DeletesIfIdle,
    "use_again": KeepsTombstones,
    "many": LoadsOnePage,
    "bystanders": AlsoRemovesWithoutMark,
}


def wrong_answers(store, pattern, seed):
    expected, wrong, values = {}, [], iter(range(1000))

    def put(name):
        expected[name] = next(values)
        store.put(name, expected[name])

    def remove(name):
        del expected[name]
        store.remove(name)

    def look(names):
        wrong.extend(name for name in names if store.get(name) != expected.get(name))

    add_pattern(Rng(Random(seed)), Entries(put, look, remove, store.restart), pattern, "k")
    return wrong


@pytest.mark.parametrize("pattern", PATTERNS)
def test_each_pattern_finds_its_kind_of_fault(pattern):
    assert not any(wrong_answers(Store(), pattern, seed) for seed in range(20))
    assert all(wrong_answers(FOUND_BY[pattern](), pattern, seed) for seed in range(20))


def test_the_call_that_fails_has_one_before_and_one_after_it():
    outcomes = {tuple(nth_fails(Rng(Random(seed)), 4)) for seed in range(20)}
    assert outcomes == {(False, True, False, False), (False, False, True, False)}


@pytest.mark.parametrize("profile", profile_names())
def test_a_default_run_has_a_case_of_each_kind(profile):
    spec = profile_spec(profile)
    with patch.object(Rng, "in_turn", autospec=True, side_effect=Rng.in_turn) as in_turn:
        assert len([*generated_cases(spec, 3, 0)]) == 3
    assert all(len(call.args[1]) <= spec.cases for call in in_turn.call_args_list)


def test_each_glue_makes_two_different_pairs_equal():
    for glue, (one, other) in zip(GLUES, same_when_joined("a", "b", "c"), strict=True):
        assert one != other
        assert glue.join(one) == glue.join(other)


@pytest.mark.parametrize(("actions", "length", "count"), [("ab", 4, 1), ("abcdefg", 3, 9)])
def test_the_walks_have_every_sequence_and_little_else(actions, length, count):
    found = ["".join(walk) for walk in walks(actions, length, count)]
    for sequence in map("".join, product(actions, repeat=length)):
        assert any(sequence in walk for walk in found)
    assert sum(map(len, found)) == len(actions) ** length + count * (length - 1)


def test_any_two_values_meet_in_a_few_mixes():
    options = {name: [f"{name}{value}" for value in range(3)] for name in "abcdefgh"}
    found = mixes(options)
    met = {pair for mix in found for pair in combinations(mix.values(), 2)}
    assert len(met) == 28 * 9
    assert len(found) <= 20
