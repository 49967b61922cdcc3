"""A drawing of a failure: lines of a timeline, and conversations between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias
from unicodedata import east_asian_width

HERE = "   <- here"


@dataclass(frozen=True)
class Row:
    """One message of a conversation. A row with no role is a remark, such as "3 more"."""

    role: str
    text: str
    fate: str = ""
    note: str = ""


Drawing: TypeAlias = Sequence[str | list[Row]]


def as_text(drawing: Drawing) -> Iterator[str]:
    for part in drawing:
        if isinstance(part, str):
            yield part
            continue
        width = max((_columns(row.text) for row in part if row.role), default=0)
        for row in part:
            padding = " " * (width - _columns(row.text))
            marks = [f"{row.fate:8}"] * bool(row.fate) + [f"<- {row.note}"] * bool(row.note)
            line = f"{row.role:10} {row.text}{padding}  {' '.join(marks)}" if row.role else row.text
            yield f"  {line}".rstrip()


def _columns(text: str) -> int:
    return len(text) + sum(east_asian_width(char) in "WF" for char in text)


@dataclass(frozen=True)
class Bar:
    value: int
    kind: str
    """Chooses the colour, and names it in the legend."""
    label: str


@dataclass(frozen=True)
class Plot:
    """Sizes in their order, against a limit."""

    bars: Sequence[Bar]
    limit: int
    limit_label: str
