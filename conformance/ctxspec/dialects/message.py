"""One reading of all dialects. As in OpenAI's chat format, each tool result is a message."""

from dataclasses import dataclass, field
from typing import NamedTuple

# The rules of `window` that one list of messages can break by itself.
WELL_FORMED = "well-formed"
TOOL_PAIRS = "tool-pairs"
SIGNED_BLOCKS = "signed-blocks"
RESULTS_FIRST = "results-first"
CALLS_FOLLOW_USER = "calls-follow-user"


class Call(NamedTuple):
    id: str
    name: str
    arguments: str


class Thought(NamedTuple):
    """A model's reasoning, or the signature that stands for it."""

    signature: str
    text: str
    tag: str
    """What else belongs to it: the kind of block, the part that carries it, or the item's id."""
    calls_before: int

    @property
    def content(self) -> tuple[str, str, str]:
        return self.signature, self.text, self.tag


class Message(NamedTuple):
    role: str
    texts: tuple[str, ...]
    text: str
    calls: tuple[Call, ...] = ()
    answers: str | None = None
    """The id of the call that this is the result of."""
    thoughts: tuple[Thought, ...] = ()
    others: tuple[str, ...] = ()
    """The kinds of its other content, such as `IMAGE` or a server's tool."""
    item_ids: tuple[str, ...] = ()
    """In Responses, those of the items that it is made of, with "" for none."""

    @property
    def words(self) -> int:
        texts = [*(it.arguments for it in self.calls), *(it.text for it in self.thoughts)]
        return sum(len(text.split()) for text in (self.text, *texts))

    def has(self, text: str) -> bool:
        """Whole, even if it was split into parts."""
        return text.strip() in "".join(self.texts)


IMAGE = "image"

make = tuple.__new__  # twice as fast as calling the class, which counts in a log of gigabytes


class Fault(NamedTuple):
    rule: str
    place: int
    """The index of a message of the reading."""
    problem: str
    is_certain: bool = True
    """False if the provider may accept it, so that `lint` only warns."""


@dataclass(slots=True)
class Reading:
    messages: list[Message] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    """For each message, its index in the provider's list."""
    faults: list[Fault] = field(default_factory=list)
    """Those that only the provider's own form shows."""
    is_whole: bool = True
    """False if a message could not be read, so that pairs cannot be judged."""

    def fault(self, rule: str, problem: str, is_certain: bool = True) -> None:
        """In the message that comes next."""
        self.faults.append(Fault(rule, len(self.messages), problem, is_certain))
