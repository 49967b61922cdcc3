"""The default digests of a span and of a seed."""

import hashlib
from collections.abc import Iterable

Span = tuple[str, str]  # (role, text)


def span_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def possible_seeds(context: list[Span], added: list[Span]) -> list[list[Span]]:
    """An implementation may reset first, and then add the span that did not fit."""
    return [context, context[:-1]] if added and context[-1:] == added else [context]


def seed_digest(seed: Iterable[Span]) -> str:
    return span_digest("".join(f"{role} {span_digest(text)}\n" for role, text in seed))
