"""An adapter in the kit's own process, where breakpoints and coverage work."""

from collections.abc import Callable, Iterator, Sequence

from ctxspec.host.adapter import Adapter
from ctxspec.host.server import Host
from ctxspec.transport.connection import AdapterLost
from ctxspec.transport.rpc import RpcConnection


class InProcess(RpcConnection):
    """Calls still go through JSON, so an adapter gets the same verdict as in a child."""

    def __init__(self, load: Callable[[], Sequence[type[Adapter]]]) -> None:
        super().__init__()
        self._host = Host(load)

    def _exchange(self, method: str, line: bytes) -> Iterator[bytes]:
        try:
            return iter(self._host.handle(line))
        except SystemExit as system_exit:
            raise AdapterLost(f"exited with code {system_exit.code}") from None

    def _abandon(self) -> None:
        self._host.stop()

    def renew(self) -> bool:
        return False

    def take_output(self) -> str:
        return ""  # The output went to the terminal, or pytest captured it.

    def _close(self) -> None:
        self._host.stop()
