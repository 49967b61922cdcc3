"""The reasoning, images and rare fields that a history gets in dialects that support them."""

import hashlib
from dataclasses import dataclass
from itertools import cycle, islice

from ctxspec.support.values import Record

# One grey pixel. Like the signatures, it is the same in standard and in URL-safe base64.
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgBgAABQAE69OlZgAAAABJRU5ErkJggg=="
# 512 by 512 black pixels, for a measure that goes by an image's size.
LARGE_PNG = (
    "iVBORw0KGgoAAAANSUhEUgAAAgAAAAIACAAAAADRE4smAAABFUlEQVR42u3BMQEAAADCoPVP7WkJo"
    + "A" * 339
    + "4AYCPAAByZWgVQAAAABJRU5ErkJggg=="
)
PNG_URL_START = "data:image/png;base64,"

_REASONING_WORDS = ["First", "the", "cafe\u0301", " test,\n", "then", "«lint»", "🤔"]
_IMAGES_IN_THREE_MESSAGES = {"user": 2, "tool": 1}


@dataclass(frozen=True)
class ProviderFields:
    thinking: int = 0
    """The number of words of reasoning before each assistant message."""
    thinking_blocks: int = 1
    """Up to 3, where a message may have several."""
    images: bool = False
    extras: bool = False
    """Whether to add fields and blocks that are valid, but that few programs know."""
    cache_last: bool = False
    """Whether the cache markers are on the latest user messages, as many as a request may have."""
    cache_on: str | None = None
    """In `anthropic`, the cache markers are on the latest blocks of this type instead."""
    image_count: int = 1
    """How many images a message has, if it has any."""
    large_images_in: str | None = None
    """Every message with this role has large images."""
    has_chat_images: bool = False
    """Whether user messages get their images in `openai-chat` too."""


PLAIN = ProviderFields()


def _images_of(message: Record) -> list[str]:
    parts = message["content"] if isinstance(message["content"], list) else []
    urls = (part["image_url"]["url"] for part in parts if part["type"] == "image_url")
    return [url.removeprefix(PNG_URL_START) for url in urls]


class MessageFields:
    """The provider fields that one message gets.

    They depend only on a hash of the message, so they stay the same as the history grows.
    """

    def __init__(self, message: Record, provider_fields: ProviderFields) -> None:
        is_plain = provider_fields == PLAIN
        self.digest = "" if is_plain else hashlib.sha256(ascii(message).encode()).hexdigest()
        number, role = int(self.digest[:4] or "0", 16), message["role"]
        images_in_three = _IMAGES_IN_THREE_MESSAGES.get(role, 0)
        is_only_image = role == "user" and message["content"] == []
        self.has_reasoning = role == "assistant" and provider_fields.thinking > 0
        self.is_redacted = number % 5 == 0
        self.images: list[str] = []
        """Each is a PNG in base64."""
        if role == "user" and (own_images := _images_of(message)):
            self.images = own_images
        elif role == provider_fields.large_images_in:
            self.images = [LARGE_PNG] * provider_fields.image_count
        elif (provider_fields.images and number % 3 < images_in_three) or is_only_image:
            self.images = [PNG] * provider_fields.image_count
        self.has_extras = provider_fields.extras and number % 2 == 0
        self._word_count = provider_fields.thinking
        self._block_count = provider_fields.thinking_blocks

    @property
    def reasoning(self) -> str:
        """A text that changes if an implementation strips or normalises it."""
        words = islice(cycle(_REASONING_WORDS), self._word_count - 1)
        return " ".join([f"Thought~{self.digest[:8]}", *words]) + "\n"

    @property
    def signature(self) -> str:
        return f"EqQB{self.digest * 2}"

    @property
    def thinking_blocks(self) -> list[tuple[str | None, str]]:
        """The text and signature of each. A redacted block has None, and one not displayed ""."""
        if not self.has_reasoning:
            return []
        texts = [None, self.reasoning, ""] if self.is_redacted else [self.reasoning, None, ""]
        signatures = [self.signature, f"EqQC{self.digest * 2}", f"EqQD{self.digest * 2}"]
        return [*zip(texts, signatures, strict=True)][: self._block_count]
