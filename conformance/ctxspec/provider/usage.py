"""Counts tokens, and finds the part of a prompt that a provider's cache would hold."""

import json
from collections.abc import Iterator
from hashlib import blake2b

from ctxspec.provider.exchange import Prompt, Reply
from ctxspec.support.values import Json

BYTES_PER_TOKEN = 4
CACHE_BLOCK = 128  # tokens
MIN_CACHED = 1024  # tokens

# These say how to handle a message. The model does not read them.
_UNREAD = {"cache_control", "type", "status", "annotations", "thoughtSignature"}


def tokens_in(data: bytes) -> int:
    return -(-len(data) // BYTES_PER_TOKEN)


def output_tokens(reply: Reply) -> int:
    calls = "".join(call.name + json.dumps(call.arguments) for call in reply.calls)
    return tokens_in((reply.text + calls).encode())


def prompt_bytes(prompt: Prompt) -> bytes:
    """In the order in which providers cache it. The keys of a tool's schema count too."""
    tools = [
        json.dumps(_without_cache_marker(tool), ensure_ascii=False, separators=(",", ":"))
        for tool in prompt.tools
    ]
    texts = [*tools, *_values(prompt.instructions), *_values(prompt.messages)]
    return "\n".join(texts).encode(errors="surrogatepass")


def _without_cache_marker(tool: Json) -> Json:
    if not isinstance(tool, dict):
        return tool
    return {key: value for key, value in tool.items() if key != "cache_control"}


def _values(part: Json) -> Iterator[str]:
    if isinstance(part, dict):
        for key, value in part.items():
            if key not in _UNREAD:
                yield from _values(value)
    elif isinstance(part, list):
        for value in part:
            yield from _values(value)
    elif part is not None:
        yield str(part)


class PromptCache:
    """Holds whole blocks, each under a hash of the prompt up to its end."""

    def __init__(self) -> None:
        self._prefixes: set[bytes] = set()

    def look_up_and_store(self, prompt: bytes) -> int:
        """Returns the number of tokens that were already there."""
        size, running, hits = CACHE_BLOCK * BYTES_PER_TOKEN, blake2b(digest_size=16), 0
        for end in range(size, len(prompt) + 1, size):
            running.update(prompt[end - size : end])
            digest = running.digest()
            hits += digest in self._prefixes
            self._prefixes.add(digest)
        return hits * CACHE_BLOCK if hits * CACHE_BLOCK >= MIN_CACHED else 0
