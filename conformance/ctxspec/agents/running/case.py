"""Performs the calls of one case. A plan gives sizes in words, and calibration gives the tokens."""

from collections.abc import Mapping

from ctxspec.agents.running.calibration import Calibration
from ctxspec.agents.running.session import ENDED, TIMED_OUT, Agent, Session, Setup
from ctxspec.agents.script.turn import INTERRUPTS, Faults, Turn
from ctxspec.provider.usage import BYTES_PER_TOKEN
from ctxspec.support.values import Record
from ctxspec.transport.connection import AdapterLost

# Shares of the window.
_MAX_RESULT = 0.08
_MAX_INSTRUCTIONS = 0.08
_LONG_MESSAGE = 0.08
_QUIET_WITHOUT_SUMMARIES = 0.6

_PAST_LIMIT = 1.04
_TOKENS_PER_LINE = 20  # of the instruction file


class AgentCase:
    def __init__(self, agent: Agent, calibrations: Mapping[str, Calibration]) -> None:
        self.output = ""
        """What the agent printed in the first turn that went wrong without a fault."""
        self._agent = agent
        self._calibrations = calibrations
        self._session: Session | None = None
        self._turns = 0

    @property
    def session(self) -> Session:
        assert self._session, "a plan starts with `launch`"
        return self._session

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.__aexit__()

    async def launch(
        self,
        salt: str,
        drive: str = "",
        window: int | str = 100,
        limit: int = 100,
        cache: bool = False,
        instruction_lines: int = 8,
    ) -> Record:
        recipe = self._agent.recipe
        drive = drive if drive in recipe.drives else recipe.drives[0]
        calibration, tokens = self._calibrations[drive], recipe.window
        if recipe.uses("window"):
            tokens = recipe.own_window if isinstance(window, str) else tokens * window // 100
        lines = min(instruction_lines, round(tokens * _MAX_INSTRUCTIONS / _TOKENS_PER_LINE))
        # A lower limit must still leave room for a conversation.
        true_limit = max(tokens * limit // 100, min(tokens, 2 * calibration.overhead))
        setup = Setup(drive, tokens, true_limit, salt, cache, lines)
        self._session = await Session(self._agent, setup, calibration.classifier).__aenter__()
        share = recipe.fields.get("compacts_at")
        self._quiet = round(share * tokens) if share else calibration.quiet
        self._trigger = calibration.trigger_at(tokens)
        return {
            "drive": drive,
            "window": tokens,
            "limit": true_limit,
            "instruction_lines": lines,
            "threshold": self._quiet,
            "calibration": {
                "window": calibration.window,
                "overhead": calibration.overhead,
                "quiet": calibration.quiet,
                "trigger": calibration.trigger,
            },
        }

    async def say(
        self,
        message: str = "short",
        awkward: bool = False,
        fill: str | None = None,
        rounds: int = 0,
        calls: int = 1,
        tool: str = "",
        result_bytes: int = 200,
        fault: str | None = None,
        fault_at: int = 0,
        lasting: bool = False,
        tool_fault: str | None = None,
        tool_fault_at: int = 0,
    ) -> Record:
        session, tools = self.session, self._agent.recipe.tools
        window = session.setup.window
        self._turns += 1
        fill_to, ceiling = self._fill(fill)
        turn = Turn(
            self._turns,
            rounds,
            calls,
            tool=tool if tool in tools else [*tools, ""][0],
            result_bytes=min(result_bytes, round(window * _MAX_RESULT) * BYTES_PER_TOKEN // calls),
            is_awkward=awkward,
            fill_to=fill_to,
            ceiling=ceiling,
            reply_faults=Faults(fault, None if lasting else 1),
            fault_at=fault_at,
            tool_faults=Faults(tool_fault, 1, tool_fault_at),
        )
        answer = await session.say(turn, self._message_tokens(message) * BYTES_PER_TOKEN)
        if not turn.faults and (answer["end"] != ENDED or turn.replies <= turn.rounds):
            self.output = self.output or session.output
        if answer["end"] == TIMED_OUT and not turn.faults:
            state = (
                "had its last reply" if turn.replies > turn.rounds else "never got its last reply"
            )
            raise AdapterLost(
                f"did not end within {self._agent.timeout:g} s (--timeout). The turn had no fault, "
                f"sent {len(answer['requests'])} requests, and {state}"
            )
        return answer | {"result_bytes": turn.result_bytes}

    async def summariser(
        self, fault: str | None = None, times: int | None = None, holding: int | None = None
    ) -> None:
        self.session.model.failing_part = holding
        self.session.model.summary_faults = Faults(fault, 1 if fault in INTERRUPTS else times)

    async def resume(self) -> None:
        await self.session.drive.stop()

    async def new_session(self) -> None:
        await self.session.drive.new_session()
        self.session.model.size = 0

    def _fill(self, fill: str | None) -> tuple[int, int]:
        """How far the replies are to take the context, and where no reply may take it past."""
        setup, trigger = self.session.setup, self._trigger
        quiet = self._quiet or setup.window * _QUIET_WITHOUT_SUMMARIES
        target = {
            None: 0,
            "low": quiet * 0.66,
            "high": min(quiet * 0.9, setup.limit * 0.75),
            "full": trigger,
            "overfull": trigger * 1.5,
            "past-limit": setup.limit * _PAST_LIMIT,
        }[fill]
        return round(target), trigger if fill == "overfull" else round(target)

    def _message_tokens(self, message: str) -> int:
        setup = self.session.setup
        if message == "past-limit":
            room = round(setup.limit * _PAST_LIMIT) - self.session.model.size
            return max(setup.limit // 20, min(room, setup.limit // 2))
        return round(setup.window * _LONG_MESSAGE) if message == "long" else 0
