"""Inputs that nearly collide, to test an adapter's own digests."""

from ctxspec.profiles.reset.digests import Span
from ctxspec.profiles.shared.generating.awkward import all_near, same_when_joined


def near_texts() -> list[str]:
    """Among them are long texts that differ only at their start, middle or end."""
    cuts = (0, 4500, 9000)
    long = [f"{'a' * cut}{digit}{'z' * (9000 - cut)}" for cut in cuts for digit in "12"]
    return [*all_near("x"), *long, "a b", "b a"]


def near_seeds() -> list[list[Span]]:
    """No two have the same texts. They differ in one span, or in where a span ends."""
    seeds = [("first", text, "last") for text in near_texts()]
    glues = ["", " ", "\n", "\n\n", "|", "\nuser ", "\nuser:", "\nuser: "]
    pairs = [pair for pairs in same_when_joined("a", "b", "c", glues) for pair in pairs]
    twice = [(text, text) for text in "ab"]
    return [[("user", text) for text in seed] for seed in [*seeds, *pairs, *twice]]
