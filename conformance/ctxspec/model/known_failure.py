"""A failure that a baseline accepts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

_GENERATED = re.compile(r"[a-z]+/-?\d+/(\d+)")


@dataclass(frozen=True)
class KnownFailure:
    outcome: str
    reason: str = ""
    cases: Sequence[range] | None = None
    """The numbers of the generated cases that fail. None accepts any case or scenario."""
    scenarios: Sequence[str] = ()

    def covers(self, case_id: str) -> bool:
        if self.outcome != "failed":
            return False
        if self.cases is None:
            return True
        number = case_number(case_id)
        if number is None:
            return case_id in self.scenarios
        return any(number in numbers for numbers in self.cases)


def case_number(case_id: str) -> int | None:
    """None for a scenario."""
    generated = _GENERATED.fullmatch(case_id)
    return int(generated[1]) if generated else None


def as_ranges(numbers: Iterable[int]) -> list[range]:
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    return [range(run[0][1], run[-1][1] + 1) for run in (list(group) for _, group in runs)]


def show_ranges(ranges: Iterable[range]) -> str:
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in ranges)


def read_ranges(text: str) -> list[range]:
    ends = (part.split("-") for part in text.split(",") if part.strip())
    return [range(int(bounds[0]), int(bounds[-1]) + 1) for bounds in ends]
