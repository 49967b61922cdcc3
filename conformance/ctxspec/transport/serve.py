"""The child process of a Python adapter: `python -m ctxspec.transport.serve TARGET LIFELINE`."""

import gc
import os
import signal
import sys
import threading

from ctxspec.loading import import_if_ready, load_adapters
from ctxspec.transport.cores import use_all_cores
from ctxspec.transport.host import Host


def serve(target: str, lifeline: int) -> None:
    # The protocol keeps the real stdin and stdout, so that the adapter may print or read.
    requests, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=_die_with_the_kit, args=(lifeline,), daemon=True).start()
    sys.argv = [target]  # as for a script without arguments
    import_if_ready(target)
    gc.freeze()  # no collection, also that at exit, need look at what is loaded so far
    host = Host(lambda: load_adapters(target))
    try:
        for line in requests:
            use_all_cores()
            responses.write(b"".join(host.handle(line)))
            responses.flush()
    except SystemExit as exit_:
        # A thread of the adapter's would hold up an orderly exit until the time-out.
        if exit_.code is not None and not isinstance(exit_.code, int):
            print(exit_.code, file=sys.stderr)
        os._exit(exit_.code if isinstance(exit_.code, int) else int(exit_.code is not None))
    host.stop()


def _die_with_the_kit(lifeline: int) -> None:
    """The kit never writes to this pipe, so the read returns only if the kit is killed."""
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
