"""A baton is what one leg hands to the next. It holds pointers to the work, and no transcript."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ctxspec_reference.objective.store import Pin
from ctxspec_reference.relay.vocabulary import PointerKind, RelayReason
from ctxspec_reference.support.arguments import as_enum, as_tuple, check_count, check_id, check_text
from ctxspec_reference.support.errors import InvalidInput

FORMAT = 1
MAX_BYTES = 16 * 2**20
MAX_LINE = 500  # characters

_COMMIT = re.compile(r"[0-9a-f]{7,64}")


def is_one_line(text: str) -> bool:
    return bool(text.strip()) and text.splitlines() == [text] and len(text) <= MAX_LINE


def _check_commit(field: str, value: object) -> None:
    if not isinstance(value, str) or not _COMMIT.fullmatch(value):
        raise InvalidInput(field, f"must be a commit id in hexadecimal, not {value!r}")


@dataclass(frozen=True)
class Pointer:
    kind: str
    ref: str

    def __post_init__(self) -> None:
        check_id("ref", self.ref)
        if as_enum("kind", self.kind, PointerKind) is PointerKind.COMMIT:
            _check_commit("ref", self.ref)  # A branch name is refused, because branches move.


@dataclass(frozen=True)
class Tombstone:
    """Why a leg ended, and at which commit."""

    reason: str
    commit: str
    note: str

    def __post_init__(self) -> None:
        as_enum("tombstone.reason", self.reason, RelayReason)
        _check_commit("tombstone.commit", self.commit)
        check_text("tombstone.note", self.note)


@dataclass(frozen=True)
class Baton:
    leg: int
    objective: Pin
    done_when: str
    cursor: str
    """The commit that the work has reached."""
    next_action: str
    open_questions: tuple[str, ...]
    artifacts: tuple[Pointer, ...]
    tombstone: Tombstone

    def __post_init__(self) -> None:
        check_count("leg", self.leg)
        check_text("done_when", self.done_when)
        _check_commit("cursor.commit", self.cursor)
        check_text("next_action", self.next_action)
        if not is_one_line(self.next_action):
            raise InvalidInput("next_action", f"must be one line of at most {MAX_LINE} characters")
        for index, question in enumerate(self.open_questions):
            check_text(f"open_questions[{index}]", question)

    def to_json(self) -> str:
        record = {"format": FORMAT, **asdict(self), "cursor": {"commit": self.cursor}}
        return json.dumps(record, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, data: str | bytes) -> "Baton":
        """Raise `InvalidInput`, which names the faulty field, if the data is not a valid baton."""
        try:
            record = json.loads(data, object_pairs_hook=_refuse_claimed_field)
            if record["format"] != FORMAT:
                problem = f"is {record['format']!r}, but this version of ctxspec reads {FORMAT}"
                raise InvalidInput("format", problem)
            return cls(
                record["leg"],
                Pin(*(record["objective"][key] for key in ("id", "text", "digest"))),
                record["done_when"],
                record["cursor"]["commit"],
                record["next_action"],
                as_tuple("open_questions", record["open_questions"]),
                tuple(
                    Pointer(artifact["kind"], artifact["ref"]) for artifact in record["artifacts"]
                ),
                Tombstone(*(record["tombstone"][key] for key in ("reason", "commit", "note"))),
            )
        except InvalidInput:
            raise
        except KeyError as error:
            raise InvalidInput(error.args[0], "is missing from the baton") from None
        except (ValueError, TypeError, RecursionError) as error:
            raise InvalidInput("baton", f"is not JSON in the format of a baton: {error}") from None


def read_baton(path: Path) -> Baton:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidInput("baton", str(error)) from None
    if len(data) > MAX_BYTES:
        raise InvalidInput("baton", f"is larger than {MAX_BYTES // 2**20} MiB")
    return Baton.from_json(data)


def _refuse_claimed_field(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    if "claimed" in (record := dict(fields)):
        raise InvalidInput(
            "claimed", "is not allowed: a baton may hold only what the next leg can verify"
        )
    return record
