"""The names, codes and encoding that both ends of the protocol share."""

import json
import math
from codecs import BOM_UTF8

from ctxspec.support.values import Json, Record

VERSION = 1

# The protocol's own methods have a prefix, so a profile can have a call named `open`.
PREFIX = "ctxspec."
HELLO = PREFIX + "hello"
OPEN = PREFIX + "open"
CLOSE = PREFIX + "close"
MODULES = PREFIX + "modules"  # Only the kit's own host gets this request.
MUTATED = PREFIX + "mutated"
DENIED = PREFIX + "denied"

# The codes of a JSON-RPC error.
REFUSED = 1
CRASHED = 2
MISDECLARED = -32050  # from the kit's own host: the run ends as for a wrong handshake

MAX_LINE = 64 << 20  # bytes
CALL_TIMEOUT = 10  # seconds
START_TIMEOUT = 120  # seconds


class PastLimit(ValueError):
    """Valid JSON that the kit cannot hold: a huge number, or very deep nesting."""


def _parse_float(text: str) -> float:
    """Read `1.0` as the integer 1, because the kit may count or index with it."""
    if math.isinf(value := float(text)):
        raise PastLimit(f"the number {text[:40]}, which is too large")
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


def _reject_constant(name: str) -> Json:
    raise ValueError(f"{name} is not JSON")


_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False)
_DECODER = json.JSONDecoder(parse_constant=_reject_constant)
_ANSWER_DECODER = json.JSONDecoder(parse_constant=_reject_constant, parse_float=_parse_float)


def encode(message: Record) -> bytes:
    return _ENCODER.encode({"jsonrpc": "2.0", **message}).encode() + b"\n"


def parse(text: str) -> Json:
    return _DECODER.decode(text)


def decode(line: bytes) -> Json:
    return parse(line.decode())


def decode_answer(line: bytes) -> Json:
    try:
        return _ANSWER_DECODER.decode(line.removeprefix(BOM_UTF8).decode())
    except RecursionError:
        raise PastLimit("JSON that is nested too deeply") from None
