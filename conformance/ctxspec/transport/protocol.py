"""The names, codes and encoding that both ends of the protocol share."""

import json
import math
from codecs import BOM_UTF8

from ctxspec.values import Json, Record

VERSION = 1

# The protocol's own methods have a prefix, so a profile can have a call named `open`.
PREFIX = "ctxspec."
HELLO = PREFIX + "hello"
OPEN = PREFIX + "open"
CLOSE = PREFIX + "close"
MUTATED = PREFIX + "mutated"
DENIED = PREFIX + "denied"

REFUSED = 1
CRASHED = 2

MAX_LINE = 64 << 20
CALL_TIMEOUT = 10  # seconds
START_TIMEOUT = 120


class PastLimit(ValueError):
    """It is JSON, and more than the kit can hold."""


def _number(text: str) -> float:
    """`1.0` equals `1`, also where the kit counts or indexes with it."""
    if math.isinf(value := float(text)):
        raise PastLimit(f"the number {text[:40]}, which is too large")
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


def _no_constant(name: str) -> Json:
    raise ValueError(f"{name} is not JSON")


_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False)
_DECODER = json.JSONDecoder(parse_constant=_no_constant)
_ANSWERS = json.JSONDecoder(parse_constant=_no_constant, parse_float=_number)


def encode(message: Record) -> bytes:
    return _ENCODER.encode({"jsonrpc": "2.0", **message}).encode() + b"\n"


def parse(text: str) -> Json:
    return _DECODER.decode(text)


def decode(line: bytes) -> Json:
    return parse(line.decode())


def decode_answer(line: bytes) -> Json:
    try:
        return _ANSWERS.decode(line.removeprefix(BOM_UTF8).decode())
    except RecursionError:
        raise PastLimit("JSON that is nested too deeply") from None
