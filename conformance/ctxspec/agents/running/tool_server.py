"""The kit's tool `lookup`, served by the official MCP SDK."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any, Self, cast

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ctxspec.agents.recipe import LOOKUP
from ctxspec.agents.running import mcp_bridge

SERVER_NAME = "kit"

_TOOL = types.Tool(
    name=LOOKUP,
    description="Look up the text that is stored under a key.",
    input_schema={"type": "object", "properties": {"key": {"type": "string"}}, "required": ["key"]},
    annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
)


class ToolServer:
    """Listens on loopback. The agent reaches it through the bridge, as a server on stdio."""

    def __init__(self, look_up: Callable[[str], Awaitable[str]]) -> None:
        self.connections = 0
        self.command = sys.executable
        self.args: list[str] = []
        self._look_up = look_up
        self._mcp: Server[Any] = Server(
            SERVER_NAME, version="1", on_list_tools=self._list, on_call_tool=self._call
        )
        self._tasks: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=1 << 20)
        port = self._listener.sockets[0].getsockname()[1]
        self.args = ["-I", "-S", mcp_bridge.__file__, str(port)]
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._listener.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        self._tasks.add(asyncio.create_task(self._serve(_SocketFile(reader, writer))))

    async def _serve(self, file: "_SocketFile") -> None:
        try:
            async with stdio_server(cast(Any, file), cast(Any, file)) as (read, write):
                await self._mcp.run(read, write, self._mcp.create_initialization_options())
        finally:
            file.close()

    async def _list(self, context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_TOOL])

    async def _call(
        self, context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        text = await self._look_up(str((params.arguments or {}).get("key")))
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)])


class _SocketFile:
    """The part of a text file that the SDK's stdio transport uses."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def __aiter__(self) -> AsyncIterator[str]:
        with suppress(ConnectionError):  # the kit kills agents
            async for line in self._reader:
                yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        with suppress(ConnectionError):
            await self._writer.drain()

    def close(self) -> None:
        self._writer.close()
