"""One process for many turns, through the Agent Client Protocol's official library."""

import asyncio
from contextlib import suppress
from typing import Any, cast

import acp
from acp import schema
from acp.client.connection import ClientSideConnection
from pydantic import ValidationError

from ctxspec.agents.drives.drive import Drive
from ctxspec.agents.drives.program import Launcher, RunningProgram
from ctxspec.agents.running.tool_server import SERVER_NAME
from ctxspec.support.values import abridge

_TIME_TO_EXIT = 5  # seconds
_FAILURES = (acp.RequestError, ConnectionError, ValidationError)


class AcpDrive(Drive):
    max_message = 1 << 30
    recipe_field = "acp"

    def __init__(self, launcher: Launcher) -> None:
        super().__init__(launcher)
        self._program: RunningProgram | None = None
        self._agent: ClientSideConnection | None = None
        self._session: str | None = None

    async def turn(self, text: str) -> str:
        doing = "the start of its session"
        try:
            agent = await self._connected()
            session = self._session or await self._open_session(agent)
            doing = "session/prompt"
            block = schema.TextContentBlock(type="text", text=text)
            answer = await agent.prompt(session_id=session, prompt=[block])
        except _FAILURES as error:
            if doing != "session/prompt" or isinstance(error, ConnectionError):
                await self.kill()
            detail = f" {error.data}" if isinstance(error, acp.RequestError) and error.data else ""
            return f"failed in {doing}: {abridge(f'{error}{detail}', 300)}"
        return f"answered {answer.stop_reason}"

    async def _connected(self) -> ClientSideConnection:
        if self._agent and self._program and self._program.exit_code is None:
            return self._agent
        await self.kill()
        self._program = program = await self.launcher.start("acp", keeps_stdout=True)
        client = cast(Any, _Client(self))
        self._agent = agent = acp.connect_to_agent(
            client, program.stdin, program.stdout, use_unstable_protocol=True
        )
        offers = (await agent.initialize(protocol_version=acp.PROTOCOL_VERSION)).agent_capabilities
        if self._session and offers and offers.load_session:
            await agent.load_session(session_id=self._session, **self._session_options())
        elif self._session and offers and getattr(offers.session_capabilities, "resume", None):
            await agent.resume_session(session_id=self._session, **self._session_options())
        elif self._session:
            raise self.launcher.recipe.error(
                "lacks",
                "through ACP, the agent offers neither session/load nor session/resume. If it "
                "cannot go on with a session in a new process, list `resume` here",
            )
        return agent

    async def _open_session(self, agent: ClientSideConnection) -> str:
        self._session = (await agent.new_session(**self._session_options())).session_id
        return self._session

    def _session_options(self) -> dict[str, Any]:
        """The kit's tool goes through ACP unless the recipe sets it up itself."""
        recipe, values = self.launcher.recipe, self.launcher.values
        server = schema.McpServerStdio(
            name=SERVER_NAME, command=values["mcp_command"], args=values["mcp_args"], env=[]
        )
        is_passed = "tool" in recipe.fields and not recipe.uses("mcp_command")
        return {"cwd": str(self.launcher.scratch.project), "mcp_servers": [server] * is_passed}

    def note_update(self, session: str, update: object) -> None:
        if isinstance(update, schema.UsageUpdate) and self._session in (session, None):
            self.meter = update.used
        elif isinstance(update, schema.AgentMessageChunk):
            self.launcher.output.add(getattr(update.content, "text", "").encode(errors="replace"))

    async def cancel(self) -> bool:
        if self._agent and self._session:
            with suppress(*_FAILURES):
                await self._agent.cancel(session_id=self._session)
                return True
        return False

    async def kill(self) -> None:
        program, agent, self._program, self._agent = self._program, self._agent, None, None
        if program:
            program.kill()
        if agent:
            with suppress(*_FAILURES):
                await agent.close()

    async def stop(self) -> None:
        if program := self._program:
            program.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(program.wait(), _TIME_TO_EXIT)
        await self.kill()

    async def new_session(self) -> None:
        self._session = self.meter = None


class _Client:
    def __init__(self, drive: AcpDrive) -> None:
        self._drive = drive

    async def session_update(self, session_id: str, update: object, **more: object) -> None:
        self._drive.note_update(session_id, update)

    async def request_permission(
        self, options: list[schema.PermissionOption], **more: object
    ) -> schema.RequestPermissionResponse:
        """The script has only calls that read, so each is allowed, once."""
        allowing = [option for option in options if option.kind.startswith("allow")]
        if not allowing:
            return schema.RequestPermissionResponse(
                outcome=schema.DeniedOutcome(outcome="cancelled")
            )
        chosen = min(allowing, key=lambda option: option.kind != "allow_once")
        outcome = schema.AllowedOutcome(outcome="selected", option_id=chosen.option_id)
        return schema.RequestPermissionResponse(outcome=outcome)

    async def ext_notification(self, method: str, params: object) -> None:
        pass
