"""Blocks Python code from using the network, with an audit hook."""

import errno
import ipaddress
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
_SENDS = ("socket.connect", "socket.sendto", "socket.sendmsg")

_attempt_logs: list[list[str]] = []


@contextmanager
def network_denied(attempts: list[str]) -> Iterator[None]:
    """Block the network in every thread, and add each blocked host name to `attempts`."""
    _install_hook()
    _attempt_logs.append(attempts)
    try:
        yield
    finally:
        _attempt_logs.pop()


@cache
def _install_hook() -> None:
    """An audit hook cannot be removed, so install it only once, and only when it is needed."""
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[object, ...]) -> None:
    if not _attempt_logs or not event.startswith("socket."):
        return
    if event in _LOOKUPS:
        host = arguments[0]
    elif event in _SENDS and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    name = host.decode() if isinstance(host, bytes) else host
    if isinstance(name, str) and not _is_local(name):
        _attempt_logs[-1].append(name)
        raise OSError(errno.ENETUNREACH, f"ctxspec denies the network in this profile: {name}")


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host in ("", "localhost")
    return address.is_loopback or address.is_unspecified
