"""Generates `agent` plans. A run has few cases, so each kind of trouble gets one in turn."""

from collections.abc import Callable
from functools import partial

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.shared.generating.builder import PlanBuilder
from ctxspec.support.values import Json

_TOOLS = ("lookup", "read")


class _Builder(PlanBuilder):
    def launch(self, drive: str | None = None, **fixed: Json) -> None:
        """One process a turn is several times slower, so ACP drives more of the cases."""
        rng = self.rng
        args = {
            "drive": drive or rng.weighted({"process": 1, "acp": 5}),
            "window": rng.weighted({100: 4, 125: 1, 150: 1}),
            "cache": rng.chance(70),
            "instruction_lines": rng.weighted({8: 3, 40: 1, 150: 1}),
        }
        self.add("launch", **(args | fixed))
        self.chat()

    def say(self, **args: Json) -> None:
        self.add("say", **{key: value for key, value in args.items() if value})

    def chat(self) -> None:
        rng = self.rng
        tools = {
            "rounds": rng.between(1, 2),
            "calls": rng.pick([0, 2, 3]),
            "tool": rng.pick(_TOOLS),
        }
        self.say(awkward=rng.chance(30), **(tools if rng.chance(40) else {}))

    def maybe_resume(self) -> None:
        if self.rng.chance(40):
            self.add("resume")

    def fill(self, how_far: str = "full") -> None:
        """In several replies, so that an agent that keeps its last messages has some to drop."""
        self.say(fill=how_far, rounds=self.rng.between(4, 7))

    def failed_summary(
        self, fault: str, drive: str | None = None, times: int | None = None
    ) -> None:
        """An agent compacts at the end of the turn that fills its window, or in the next."""
        self.launch(drive)
        self.add("summariser", fault=fault, **({"times": times} if times else {}))
        self.fill()
        self.say()
        self.add("summariser")
        self.maybe_resume()
        self.say()

    def summary_error(self) -> None:
        self.failed_summary(self.rng.pick(["500", "429"]), "acp")

    def passing_summary_fault(self) -> None:
        """Some agents ask for two summaries at once, or for a draft first."""
        self.failed_summary(self.rng.pick(["empty", "cut", "reset", "blank"]), times=1)

    def interrupted_summary(self) -> None:
        """No resume follows the cancel, so that what it left in memory shows."""
        self.failed_summary("kill", "acp")
        self.add("summariser", fault="cancel")
        self.fill()
        self.say()
        self.add("summariser")
        self.say()

    def second_summary_fails(self) -> None:
        self.launch("acp")
        self.fill()
        self.say()
        self.add("summariser", fault=self.rng.pick(["empty", "cut", "blank"]))
        self.fill()
        self.say()
        self.add("summariser")
        self.add("resume")
        self.say()

    def failed_summary_past_limit(self) -> None:
        self.launch(window=100)
        self.fill("high")
        self.add("summariser", fault=self.rng.pick(["empty", "blank"]))
        self.say(fill="past-limit")
        self.say()
        self.add("summariser")
        self.say()

    def failed_part(self) -> None:
        """The history is too long for one request. Its first part fails, and then a later one."""
        rng = self.rng
        self.launch("acp", window=100)
        self.say(fill="high", rounds=7)
        self.add("summariser", fault=rng.pick(["empty", "cut"]), holding=1)
        self.say(fill="past-limit")
        self.say()
        self.add("summariser", fault=rng.pick(["blank", "cut"]), holding=8)
        self.say()
        self.add("summariser")
        self.say()

    def failed_summary_after_overflow(self) -> None:
        """The limit is under the agent's threshold, so it compacts only on the provider's error."""
        self.launch("acp", window=100, limit=60)
        self.fill("high")
        self.add("summariser", fault="500")
        self.say(message="past-limit")
        self.add("summariser", fault=self.rng.pick(["empty", "blank", "cut"]))
        self.say()
        self.add("summariser")
        self.say()
        self.say()

    def later_call_is_interrupted(self) -> None:
        """Some results of the round are in. What mends that must outlast a compaction too."""
        self.launch("acp", window=100)
        for how in ("cancel", "kill"):
            self.say(rounds=1, calls=3, tool="lookup", tool_fault=how, tool_fault_at=1)
        self.say()
        self.add("resume")
        self.say(fill="overfull", rounds=9, calls=2)
        self.say()

    def overflow(self, drive: str | None, limit: int) -> None:
        self.launch(drive, window=100, limit=limit)
        self.fill("high")
        self.say(message="past-limit")
        self.maybe_resume()
        self.say()
        self.say()

    def long_tool_loop(self) -> None:
        rng = self.rng
        self.add("launch", drive="process", window="own", cache=rng.chance(50))
        self.say(rounds=rng.between(18, 26), tool="read", result_bytes=rng.between(17_000, 20_000))
        self.say()

    def compaction_in_a_turn(self) -> None:
        rng = self.rng
        self.launch("process")
        self.say(fill="overfull", rounds=rng.between(10, 14), calls=rng.between(2, 3))
        self.say()

    def results_fill_the_window(self) -> None:
        rng = self.rng
        self.launch(window=100)
        self.say(
            rounds=rng.between(18, 24),
            tool=rng.pick(_TOOLS),
            result_bytes=rng.between(19_000, 24_000),
            awkward=True,
        )
        self.add("resume")
        self.say()

    def messages_fill_the_window(self) -> None:
        """Whichever part of the history misses the summariser, a message of the user is in it."""
        self.launch("acp", window=100)
        for _ in range(14):
            self.say(message="long")
        self.add("resume")
        self.say()

    def chain_of_summaries(self) -> None:
        self.launch("acp")
        for count in range(4):
            self.fill()
            self.say(message="long" if self.rng.chance(30) else None)
            if count == 1:
                self.add("resume")
        self.say(rounds=3)
        self.add("resume")
        self.say()

    def broken_replies(self, drive: str, in_texts: list[str], in_calls: list[str]) -> None:
        rng = self.rng
        self.launch(drive)
        faults = [*((fault, False) for fault in in_texts), *((fault, True) for fault in in_calls)]
        for fault, is_in_call in rng.sample(faults, len(faults)):
            rounds = int(is_in_call or rng.chance(30))
            self.say(fault=fault, rounds=rounds, fault_at=0 if is_in_call else rounds)
        self.maybe_resume()
        self.say()

    def lasting_fault(self) -> None:
        """Agents count each kind of failure on a path of its own."""
        self.launch("acp")
        first, second = self.rng.sample(["500", "429"], 2)
        self.say(fault=first, lasting=True)
        self.say(fault="empty", lasting=True)
        self.fill()  # The next turn then compacts before it fails.
        for fault in (second, "cut"):
            self.say(fault=fault, lasting=True)
        self.say(fault="reset", lasting=True, rounds=1, fault_at=1)
        self.say()

    def interruptions(self, how: str, drive: str) -> None:
        rng = self.rng
        self.launch(drive)
        self.say(rounds=rng.between(1, 2), calls=rng.between(1, 3), tool_fault=how)
        for place in (1, 0):  # in a text, and in a call's arguments
            self.say(rounds=1, fault=how, fault_at=place)
        self.say()

    def long_chat(self) -> None:
        """Many turns far below the threshold, with a cache, and then a new session."""
        self.launch("acp", cache=True, window=100, instruction_lines=150)
        for count in range(self.rng.between(11, 13)):
            self.say(awkward=count == 0)
        self.fill("low")
        self.say(rounds=2)
        self.add("resume")
        self.say()
        self.add("new_session")
        self.say()
        self.maybe_resume()
        self.say()


# Those in which agents wait before they retry come first, so that the others run meanwhile.
_KINDS: list[Callable[[_Builder], None]] = [
    _Builder.summary_error,
    _Builder.lasting_fault,
    partial(_Builder.failed_summary, fault="empty", drive="process"),
    partial(_Builder.failed_summary, fault="cut", drive="acp"),
    partial(
        _Builder.broken_replies, drive="process", in_texts=["reset", "early-reset"], in_calls=[]
    ),
    partial(
        _Builder.broken_replies,
        drive="acp",
        in_texts=["cut", "empty", "blank", "500"],
        in_calls=["cut", "reset", "429"],
    ),
    _Builder.long_tool_loop,
    partial(_Builder.overflow, drive="process", limit=100),
    _Builder.failed_summary_past_limit,
    partial(_Builder.interruptions, how="kill", drive="process"),
    partial(_Builder.failed_summary, fault="blank", drive="acp"),
    _Builder.chain_of_summaries,
    _Builder.compaction_in_a_turn,
    _Builder.interrupted_summary,
    partial(_Builder.interruptions, how="cancel", drive="acp"),
    _Builder.long_chat,
    _Builder.passing_summary_fault,
    _Builder.results_fill_the_window,
    _Builder.second_summary_fails,
    partial(_Builder.overflow, drive="acp", limit=75),
    _Builder.failed_summary_after_overflow,
    _Builder.failed_part,
    _Builder.later_call_is_interrupted,
    _Builder.messages_fill_the_window,
]


def generate(rng: Rng, new_process: bool) -> Plan:
    builder = _Builder(rng)
    rng.in_turn(_KINDS)(builder)
    return builder.plan
