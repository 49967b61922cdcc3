"""Checks of arguments that several parts share."""

import re

from ctxspec_reference.errors import InvalidInput

MAX_INTEGER = 2**63 - 1  # SQLite's

_UNFIT_FOR_AN_ID = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def check_count(field: str, value: object) -> None:
    if type(value) is not int or not 0 <= value <= MAX_INTEGER:
        raise InvalidInput(field, f"must be a whole number from 0 up, not {value!r}")


def is_id(value: object) -> bool:
    return (
        isinstance(value, str)
        and value == value.strip(" ") != ""
        and not _UNFIT_FOR_AN_ID.search(value)
    )


def check_id(field: str, value: object) -> None:
    if not is_id(value):
        problem = f"must be text without control characters or outer spaces, not {value!r}"
        raise InvalidInput(field, problem)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
