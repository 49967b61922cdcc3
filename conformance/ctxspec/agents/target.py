"""An agent as the command line names it. Only `connect` loads the heavy dependencies."""

import os
import shlex
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ctxspec.support.errors import UsageError
from ctxspec.support.values import Record
from ctxspec.transport.connection import LiveConnection
from ctxspec.transport.posix import require_posix
from ctxspec.transport.target import Target

TURN_TIMEOUT = 120  # seconds
MAX_OVERLAP = 8


@dataclass(frozen=True)
class AgentTarget(Target):
    overlap: int | None = None
    request_log: Path | None = None

    def __str__(self) -> str:
        return shlex.join(["--agent", self.name])

    def connect(self) -> LiveConnection:
        from ctxspec.agents.recipe import load_recipe

        require_posix()
        recipe = load_recipe(self.name)
        if missing := [name for name in ("acp", "aiohttp", "mcp") if not find_spec(name)]:
            raise UsageError(
                f"--agent needs the extra `agent`, since {missing[0]} is not installed. In a clone "
                'of ctxspec, run: pip install ".[agent]"'
            )
        from ctxspec.agents.connection import AgentConnection

        # Agents spend much of a case waiting, above all before they retry.
        overlap = self.overlap or min(MAX_OVERLAP, 2 * (os.cpu_count() or 1))
        return AgentConnection(recipe, self.timeout, overlap, self.request_log)

    def named_files(self) -> list[Path]:
        from ctxspec.agents.recipe import recipe_path

        return [recipe_path(self.name)]

    def source_files(self, hello: Record) -> list[Path]:
        return [*self.named_files(), *map(Path, hello["programs"])]
