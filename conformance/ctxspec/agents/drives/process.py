"""One process for each turn, so that every turn after the first is a resume."""

from uuid import uuid4

from ctxspec.agents.drives.drive import Drive
from ctxspec.agents.drives.program import Launcher, RunningProgram
from ctxspec.agents.recipe import as_text

_MAX_ARGUMENT = 120_000  # Linux allows 128 KiB


class ProcessDrive(Drive):
    def __init__(self, launcher: Launcher) -> None:
        super().__init__(launcher)
        self.max_message = 1 << 30 if "stdin" in launcher.recipe.fields else _MAX_ARGUMENT
        self._program: RunningProgram | None = None
        self._session = str(uuid4())
        self._has_started = False

    @property
    def recipe_field(self) -> str:
        can_resume = self._has_started and "resume" in self.launcher.recipe.fields
        return "resume" if can_resume else "start"

    async def turn(self, text: str) -> str:
        launcher, values = self.launcher, {"text": text, "session": self._session}
        self._program = program = await launcher.start(self.recipe_field, False, **values)
        self._has_started = True
        if (stdin := launcher.recipe.render("stdin", {**launcher.values, **values})) is not None:
            program.stdin.write(as_text(stdin).encode())
        program.stdin.close()
        code = await program.wait()
        await self.kill()
        return f"exited with code {code}"

    async def cancel(self) -> bool:
        return False

    async def kill(self) -> None:
        program, self._program = self._program, None
        if program:
            program.kill()

    async def stop(self) -> None:
        """It has exited already."""

    async def new_session(self) -> None:
        self._session, self._has_started = str(uuid4()), False
