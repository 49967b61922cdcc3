"""Argument checks that several parts share. Each raises `InvalidInput` and names the field."""

import re
from collections.abc import Iterable
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TypeVar

from ctxspec_reference.support.errors import InvalidInput

MAX_INTEGER = 2**63 - 1  # the largest integer that SQLite stores

Code = TypeVar("Code", bound=StrEnum)
Item = TypeVar("Item")

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_FORBIDDEN_IN_ID = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def check_count(field: str, value: object) -> None:
    if type(value) is not int or not 0 <= value <= MAX_INTEGER:
        raise InvalidInput(field, f"must be a whole number of 0 or more, not {value!r}")


def is_id(value: object) -> bool:
    return (
        isinstance(value, str)
        and value == value.strip(" ") != ""
        and not _FORBIDDEN_IN_ID.search(value)
    )


def check_id(field: str, value: object) -> None:
    if not is_id(value):
        expected = "non-empty text without control characters or spaces at either end"
        raise InvalidInput(field, f"must be {expected}, not {value!r}")


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def check_fraction(field: str, value: float) -> None:
    if not is_number(value) or not 0 <= value <= 1:
        raise InvalidInput(field, f"must be a number from 0 to 1, not {value!r}")


def check_text(field: str, value: object, may_be_blank: bool = False) -> None:
    if not isinstance(value, str):
        raise InvalidInput(field, f"must be text, not {type(value).__name__}")
    if not may_be_blank and not value.strip():
        raise InvalidInput(field, "must not be blank")
    if not value.isascii() and (found := _SURROGATE.search(value)):
        raise InvalidInput(field, f"is not valid Unicode: lone surrogate at index {found.start()}")


def check_type(field: str, value: object, expected: type) -> None:
    if not isinstance(value, expected):
        raise InvalidInput(field, f"must be a {expected.__name__}, not {type(value).__name__}")


def as_tuple(field: str, values: Iterable[Item]) -> tuple[Item, ...]:
    """Refuse a string: it is iterable too, and would be read as a list of characters."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InvalidInput(field, f"must be a list, not {type(values).__name__}")
    return tuple(values)


def as_enum(field: str, value: str, enum: type[Code]) -> Code:
    try:
        return enum(value)
    except ValueError:
        problem = f"must be one of {', '.join(enum)}, not {value!r}"
        raise InvalidInput(field, problem) from None


def as_folder(field: str, path: str | PathLike[str]) -> Path:
    """Absolute, so that it stays the same folder if the process changes its own."""
    if not (folder := Path(path).absolute()).is_dir():
        raise InvalidInput(field, f"{folder} is not a folder")
    return folder
