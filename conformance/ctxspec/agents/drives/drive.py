"""What a session needs of a way to drive an agent."""

from abc import ABC, abstractmethod

from ctxspec.agents.drives.program import Launcher


class Drive(ABC):
    max_message: int
    """The most bytes that a user's message can have."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.meter: int | None = None
        """The tokens in the context, as the agent last reported them."""

    @property
    @abstractmethod
    def recipe_field(self) -> str:
        """The command that the next turn will use."""

    @abstractmethod
    async def turn(self, text: str) -> str:
        """Returns when the agent has ended the turn, with words for how it did."""

    @abstractmethod
    async def cancel(self) -> bool:
        """Ask the agent to end the turn. False if there is no way to ask."""

    @abstractmethod
    async def kill(self) -> None: ...

    @abstractmethod
    async def stop(self) -> None:
        """Let the agent exit. The next turn resumes the session in a new process."""

    @abstractmethod
    async def new_session(self) -> None: ...
