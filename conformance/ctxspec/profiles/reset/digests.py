"""The default digests of a span and of a seed, and the inputs that test an adapter's own."""

import hashlib
from collections.abc import Iterable

from ctxspec.profiles.shared.generating.awkward import all_near, same_when_joined

Span = tuple[str, str]  # (role, text)


def span_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def possible_seeds(context: list[Span], added: list[Span]) -> list[list[Span]]:
    """An implementation may reset first, and then add the span that did not fit."""
    return [context, context[:-1]] if added and context[-1:] == added else [context]


def seed_digest(seed: Iterable[Span]) -> str:
    return span_digest("".join(f"{role} {span_digest(text)}\n" for role, text in seed))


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
