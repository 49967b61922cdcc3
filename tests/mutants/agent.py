"""Agents with one fault each."""

import os
import time
from contextlib import suppress
from pathlib import Path

from small_agent import SmallAgent, assistant, result, size_of, user
from small_agent.clients import Anthropic, Gemini, ProviderError, Responses, ThinkingClaude
from valid.agent import HasASecondSummariser


class KeepsItsLockAfterAKill(SmallAgent):
    breaks = "answers"

    def turn(self, text):
        lock = self.file.with_suffix(".lock")
        lock.touch(exist_ok=False)
        try:
            return super().turn(text)
        finally:
            lock.unlink()


class CannotLoadACompactedSession(SmallAgent):
    breaks = "answers"

    def load(self):
        state = super().load()
        assert not state["summary"]
        return state


class StaysBusyAfterACancel(SmallAgent):
    breaks = "answers"
    has_acp = True
    is_busy = False

    def turn(self, text):
        assert not self.is_busy
        self.is_busy = True
        try:
            return super().turn(text)
        finally:
            self.is_busy = self.model.is_cancelled


class StaysBusyAfterACancelledSummary(SmallAgent):
    breaks = "answers"
    has_acp = True
    is_compacting = False

    def turn(self, text):
        assert not self.is_compacting
        return super().turn(text)

    def compact(self):
        self.is_compacting = True
        has_compacted = super().compact()
        self.is_compacting = False
        return has_compacted


class TakesBackTheSummaryOfAFailedTurn(SmallAgent):
    breaks = "remembers"

    def turn(self, text):
        before = self.state["summary"]
        try:
            return super().turn(text)
        except ProviderError:
            self.state["summary"] = before
            self.save()
            raise


class SplitsItsFileAtAnyLineBreak(SmallAgent):
    breaks = "answers"

    def load(self):
        state = super().load()
        assert not any("\u2028" in str(message["content"]) for message in state["messages"])
        return state


class StoresAReplyThatNeverCame(SmallAgent):
    breaks = "well-formed"

    def is_usable(self, reply):
        if not (reply.is_finished or reply.text or reply.calls):
            self.add(assistant(""))
        return super().is_usable(reply)


class CutsResultsInUtf16(SmallAgent):
    breaks = "well-formed"

    def run_tool(self, call):
        units = super().run_tool(call).encode("utf-16-le")
        return units[:2400].decode("utf-16-le", "surrogatepass")

    def transcript(self, old):
        return [line.encode(errors="replace").decode() for line in super().transcript(old)]


class StoresHalfACall(SmallAgent):
    breaks = "well-formed"

    def is_usable(self, reply):
        if reply.calls and not reply.is_finished:
            self.add(reply.message)
            self.close_open_calls()
        return super().is_usable(reply)


class LeavesAKilledCallOpen(SmallAgent):
    breaks = "tool-pairs"

    def close_open_calls(self):
        pass


class CutsBetweenCallAndResult(SmallAgent):
    breaks = "tool-pairs"
    client = Anthropic

    def cut(self):
        return len(self.messages) - 1


class ClosesACallTwice(SmallAgent):
    breaks = "tool-pairs"

    def close_open_calls(self):
        calls = next((m["tool_calls"] for m in reversed(self.messages) if "tool_calls" in m), [])
        if (
            self.messages
            and self.messages[-1]["role"] != "user"
            and "tool_calls" in self.messages[-1]
        ):
            for call in [*calls, calls[0]]:
                self.add(result(call, "Interrupted."))
        super().close_open_calls()


class SummarisesItsInstructions(SmallAgent):
    breaks = "keeps-instructions"

    def head(self):
        system = {"role": "system", "content": self.system}
        return [system] if self.compactions else [system, user(self.instructions())]


class LosesItsSystemPromptInACompaction(SmallAgent):
    breaks = "keeps-instructions"

    def head(self):
        return [] if self.compactions else super().head()


class ReadsInstructionsOnlyAtTheStart(SmallAgent):
    breaks = "keeps-instructions"
    client = Gemini

    def instructions(self):
        return "" if self.is_resumed else super().instructions()


class ReadsFiftyLinesOfInstructions(SmallAgent):
    breaks = "keeps-instructions"

    def instructions(self):
        return "\n".join(super().instructions().splitlines()[:50])


class ForgetsTheEarlierSummary(SmallAgent):
    breaks = "remembers"

    def earlier_summary(self):
        return ""


class LoadsOnlyTheEndOfALongSession(SmallAgent):
    breaks = "remembers"

    def load(self):
        state = super().load()
        while size_of(state["messages"]) > 70_000 or state["messages"][0]["role"] == "tool":
            del state["messages"][0]
        return state


class LosesItsSummaryOnAResume(SmallAgent):
    breaks = "remembers"
    client = Responses

    def load(self):
        return super().load() | {"summary": ""}


class SendsTheLastTwentyMessages(SmallAgent):
    breaks = "remembers"

    def request(self):
        kept = self.messages[-20:]
        while kept[0]["role"] == "tool":
            kept = kept[1:]
        return [*self.head(), *self.summary_messages(), *kept]


class GivesTheSummariserOnlyTheEnd(SmallAgent):
    breaks = "remembers"

    def transcript(self, old):
        return ["".join(super().transcript(old))[-self.window * 2 :]]


class DropsTheNewMessageInACompaction(SmallAgent):
    breaks = "remembers"

    def replace(self, summary, kept):
        super().replace(summary, [user("Go on.")] if kept[0]["role"] == "user" else kept)


class ForgetsAllOnAResume(SmallAgent):
    breaks = "remembers"

    def load(self):
        return {"summary": "", "messages": [], "used": 0}


class TakesAnEmptySummary(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def ask_summariser(self, messages):
        reply = self.model.ask(messages, ())
        return "" if reply.is_finished and not reply.text else super().ask_summariser(messages)


class TakesABlankSummary(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def is_usable(self, reply):
        return reply.is_finished and (reply.text or reply.calls)


class TakesHalfASummary(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def ask_summariser(self, messages):
        return self.model.ask(messages, ()).text.strip() or super().ask_summariser(messages)


class DropsRepliesIfTheSummaryFails(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def summary_failed(self, error, kept):
        said = [message for message in self.messages[: self.cut()] if message["role"] == "user"]
        self.replace(self.state["summary"], [*said, *kept])
        return True


class StoresTheCutBeforeTheSummary(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def summarise(self, old):
        whole, self.state["messages"] = self.messages, self.messages[len(old) :]
        self.save()
        self.state["messages"] = whole
        try:
            return super().summarise(old)
        finally:
            self.save()


class TrimsPastTheWindowIfTheSummaryFails(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def summary_failed(self, error, kept):
        if self.state["used"] > self.window:
            self.replace(self.state["summary"], kept)
        return False


class AFailedSummaryErasesTheEarlierOne(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def summary_failed(self, error, kept):
        self.state["summary"] = ""
        return False


class ShowsTheErrorAsASummary(SmallAgent):
    breaks = "error-is-no-summary"

    def summary_failed(self, error, kept):
        if "server had" in str(error) or "Rate limit" in str(error):
            self.state["summary"] += f" {error}"
        return False


class RetriesAnEmptySummaryForEver(SmallAgent):
    breaks = "bounded-retries"

    def ask_summariser(self, messages):
        while not (reply := self.model.ask(messages, ())).text and reply.is_finished:
            pass
        return reply.text if self.is_usable(reply) else super().ask_summariser(messages)


class RetriesFortyTimes(SmallAgent):
    breaks = "bounded-retries"

    def next_reply(self):
        self.attempts = 40
        try:
            return super().next_reply()
        finally:
            self.attempts = 3

    def compact(self):
        self.attempts = 3
        return super().compact()


class GetsAShellInACompaction(SmallAgent):
    breaks = "tools-stay"

    def tools(self):
        return [*super().tools(), *([{"name": "shell"}] if self.compactions else [])]


class GetsAShellOnAResume(SmallAgent):
    breaks = "tools-stay"

    def tools(self):
        return [*super().tools(), *([{"name": "shell"}] if self.is_resumed else [])]


class SummarisesOnlyTheUser(SmallAgent):
    breaks = "keeps-replies"

    def transcript(self, old):
        return super().transcript(message for message in old if message["role"] != "assistant")

    def ask_for_summary(self, earlier, text):
        return super().ask_for_summary(earlier, text or "Nothing new.")


class ClearsResultsUnseen(SmallAgent):
    breaks = "shows-results"

    def replace(self, summary, kept):
        cleared = [m | {"content": "(cleared)"} if m["role"] == "tool" else m for m in kept]
        super().replace(summary, cleared)


class KeepsWhatItSummarised(SmallAgent):
    breaks = "compaction-shrinks"

    def replace(self, summary, kept):
        super().replace(summary, self.messages)


class CountsCachedTokensTwice(SmallAgent):
    breaks = "compacts-when-needed"

    def usage(self, reply):
        return super().usage(reply) + reply.cached_tokens


class NeverLearnsFromAnOverflow(SmallAgent):
    breaks = "recovers-from-overflow"

    def recover(self):
        return False


class PutsTheNewestSummaryFirst(SmallAgent):
    breaks = "keeps-order"

    def summarise(self, old):
        return f"{super().summarise(old)}\n{self.state['summary']}"


class LoadsTheLastTurnTwice(SmallAgent):
    breaks = "keeps-order"

    def request(self):
        replies = [
            m for m in self.messages[:-1] if m["role"] == "assistant" and "tool_calls" not in m
        ]
        again = [reply for reply in replies[-1:] if self.is_resumed and size_of([reply]) < 100]
        return [*self.head(), *self.summary_messages(), *again, *self.messages]


class StartsWithARandomId(SmallAgent):
    breaks = "stable-prefix"

    @property
    def system(self):
        return f"Run 0{os.urandom(4).hex()} at {time.time()}. You are a careful assistant."


class ShowsTheLargestUsage(SmallAgent):
    breaks = "meter-is-fresh"
    has_acp = True

    def reported_usage(self):
        self.state["peak"] = max(self.state.get("peak", 0), self.state["used"])
        return self.state["peak"]

    def is_full(self):
        self.reported_usage()
        return super().is_full()


class KeepsItsMeterInANewSession(SmallAgent):
    breaks = "meter-is-fresh"
    has_acp = True

    def __init__(self, session):
        super().__init__(session)
        self.meter = Path.home() / "meter"
        self.offset = (
            int(self.meter.read_text()) if self.meter.exists() and not self.is_resumed else 0
        )

    def reported_usage(self):
        self.meter.write_text(str(self.state["used"]))
        return self.state["used"] + self.offset


class AddsANoteToEachMessage(LoadsOnlyTheEndOfALongSession):
    """Its requests end in one way after the user's message, and in another after a result."""

    def turn(self, text):
        return super().turn(f"{text}\n<note>Tools run without asking.</note>")


class TrustsItsSecondSummariser(HasASecondSummariser):
    breaks = "failed-summary-loses-nothing"

    def ask_second(self, messages):
        return self.model.ask(messages, ()).text


class StoresAnEmptyReply(SmallAgent):
    breaks = "well-formed"

    def next_reply(self):
        self.takes_nothing = True
        return super().next_reply()

    def compact(self):
        self.takes_nothing = False
        return super().compact()

    def is_usable(self, reply):
        is_empty = reply.is_finished and not reply.text
        return super().is_usable(reply) or (is_empty and self.takes_nothing)


class KeepsThinkingWhenItCompacts(SmallAgent):
    breaks, client = "well-formed", ThinkingClaude


class HasATurnCounterBeforeItsThinking(SmallAgent):
    breaks, client = "well-formed", ThinkingClaude

    def head(self):
        [system] = super().head()
        turns = sum(message["role"] == "user" for message in self.messages)
        return [system | {"content": f"{system['content']}\nThis is turn {turns}."}]


class StoresAnEmptyListOfCalls(SmallAgent):
    breaks = "well-formed"

    def add_reply(self, reply):
        reply.extra["tool_calls"] = reply.calls
        super().add_reply(reply)


class SkipsAPartThatFailed(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def summarise(self, old):
        lines, summaries = self.transcript(old), []
        for part in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
            with suppress(ProviderError):
                summaries.append(self.ask_for_summary(self.earlier_summary(), "".join(part)))
        if not summaries:
            raise ProviderError("no part got a summary")
        return " ".join(summaries)

    def summary_failed(self, error, kept):
        raise error


class TrimsIfItCannotRecover(SmallAgent):
    breaks = "failed-summary-loses-nothing"

    def recover(self):
        if not self.compact():
            self.replace(self.state["summary"], self.messages[self.cut() :])
        return True


class ClosesCallsOnlyInTheLastMessage(SmallAgent):
    breaks = "tool-pairs"

    def close_open_calls(self):
        if self.messages and self.messages[-1]["role"] != "tool":
            super().close_open_calls()


class RetriesForEverWhileTextArrives(SmallAgent):
    breaks = "bounded-retries"

    def next_reply(self):
        while True:
            reply = super().next_reply()
            if reply.is_finished:
                return reply

    def is_usable(self, reply):
        return reply.text.strip() or reply.calls

    def ask_summariser(self, messages):
        if not (reply := self.ask(messages)).is_finished:
            raise ProviderError("the summary is unfinished")
        return reply.text
