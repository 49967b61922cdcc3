"""The child process of a Python adapter: `python -m ctxspec.host TARGET`."""

import os
import sys
from typing import NoReturn

from ctxspec.host.loading import load_adapters, preload_bundled_adapter
from ctxspec.host.server import Host


def serve(target: str) -> None:
    # The protocol takes over the real stdin and stdout. What the adapter prints goes to stderr.
    requests, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv = [target]  # An adapter that parses arguments must not see ours.
    host = Host(lambda: load_adapters(target))
    preload_bundled_adapter(target)
    try:
        for line in requests:
            responses.write(b"".join(host.handle(line)))
            responses.flush()
    except SystemExit as system_exit:
        _exit_now(system_exit.code)
    host.stop()


def _exit_now(code: object) -> NoReturn:
    """Like `sys.exit`, which would wait for the adapter's threads and so look like a hang."""
    if code is None or isinstance(code, int):
        os._exit(code or 0)
    print(code, file=sys.stderr)
    os._exit(1)


if __name__ == "__main__":
    serve(sys.argv[1])
