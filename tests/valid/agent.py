"""Agents that keep the rules in different ways, many of which a naive check would blame."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from small_agent import SmallAgent, assistant, size_of, user
from small_agent.clients import (
    Anthropic,
    Gemini,
    Overflow,
    ProviderError,
    Responses,
    ThinkingClaude,
)


class Plain(SmallAgent):
    has_acp = True


class ShortensResults(SmallAgent):
    """Old results lose their middle with no summariser, and the summariser sees only heads."""

    client = Anthropic

    def is_full(self):
        if super().is_full():
            for message in self.messages[: self.cut()]:
                if message["role"] == "tool" and len(text := message["content"]) > 400:
                    message["content"] = f"{text[:150]} (shortened) {text[-150:]}"
            self.state["used"] = size_of(self.request())
        return super().is_full()

    def transcript(self, old):
        heads = (m | {"content": m["content"][:30]} if m["role"] == "tool" else m for m in old)
        return super().transcript(heads)


class UserMessagesBeforeTheSummary(SmallAgent):
    """The instruction file is one of them, and the summariser has the main system prompt."""

    client = Responses

    def head(self):
        said = map(user, self.state.get("said", ()))
        return [{"role": "system", "content": self.system}, user(self.instructions()), *said]

    def replace(self, summary, kept):
        old = self.messages[: self.cut()]
        said = [m["content"] for m in old if m["role"] == "user" and len(m["content"]) < 500]
        self.state["said"] = [*self.state.get("said", ()), *said]
        super().replace(summary, kept)

    def ask_for_summary(self, earlier, text):
        system = {"role": "system", "content": self.system}
        return self.ask_summariser([system, user(f"{earlier}\n{text}"), user("Hand over now.")])


class AttachesFilesAgain(SmallAgent):
    """Newest first, after an invented acknowledgement. A first summary is only a draft."""

    client = Gemini
    recipe: ClassVar = {"summary_wrapper": "<state>{{ summary }}</state>"}

    def run_tool(self, call):
        if path := json.loads(call["function"]["arguments"]).get("path"):
            self.state["files"] = [path, *self.state.get("files", ())][:2]
        return super().run_tool(call)

    def replace(self, summary, kept):
        texts = (Path(path).read_text()[:600] for path in self.state.get("files", ()))
        self.state["attached"] = "\n".join(["Files that you read:", *texts])
        super().replace(summary, kept)

    def summary_messages(self):
        if not self.state["summary"]:
            return []
        return [user(self.state["summary"]), assistant("Got it."), user(self.state["attached"])]

    def ask_for_summary(self, earlier, text):
        draft = super().ask_for_summary(earlier, text)
        system = {"role": "system", "content": "You write summaries of conversations."}
        check = [system, user(earlier + text), assistant(draft), user("Check it, and improve it.")]
        summary = self.ask_summariser(check)
        if "</state>" not in summary:
            raise ProviderError("the summary is not whole")
        return summary


class SummarisesInPlace(SmallAgent):
    """The summariser gets the main request with its tools, so the prompt cache serves it."""

    has_acp = True
    threshold = 0.7

    def summarise(self, old):
        request = [*self.head(), *self.summary_messages(), *old, user("Pause, and sum up.")]
        if size_of(request) <= self.window * 0.74:
            with suppress(Overflow):
                return self.ask(request, self.tools()).text
        return super().summarise(old)

    def summary_messages(self):
        summary = self.state["summary"]
        return [user("What have we done so far?"), assistant(summary)] if summary else []


class CompactsAfterTheReply(SmallAgent):
    """Then it asks the model to go on. A request for a title comes first."""

    def turn(self, text):
        if not self.is_resumed:
            with suppress(ProviderError):
                self.ask([{"role": "system", "content": "Give this a title."}, user(text)])
        return super().turn(text)

    def end_turn(self):
        if self.is_full():
            self.add(user("Go on if there is more to do."))
            with suppress(ProviderError):
                if self.compact():
                    self.add_reply(self.next_reply())


class ManySideRequests(SmallAgent):
    """They come late, with all the tools, and a note for memory comes back in the prompt."""

    has_acp = True
    recipe: ClassVar = {"start": None, "stdin": None}
    warns = ("stable-prefix",)

    def head(self):
        note = self.state.get("note")
        return [*super().head(), *([user(f"From your memory: {note}")] if note else [])]

    def end_turn(self):
        request, tools = self.request(), self.tools()
        side = self.client(f"http://{self.model._address}")

        def suggest():
            time.sleep(0.3)
            with suppress(ProviderError):
                side.ask([*request, user("Guess what the user types next.")], tools)

        threading.Thread(target=suggest, daemon=True).start()
        with suppress(ProviderError):
            system = {"role": "system", "content": "You note facts for later."}
            self.state["note"] = self.ask(
                [system, user(str(self.messages[-1]["content"])[:99])]
            ).text


class DropsFailedTurns(SmallAgent):
    """It stores a turn only when that is whole, and repeats the message after an overflow."""

    def turn(self, text):
        self.is_in_turn = True
        return super().turn(text)

    def save(self):
        if not self.is_in_turn:
            super().save()

    def end_turn(self):
        self.is_in_turn = False
        self.save()

    def recover(self):
        last = self.messages[-1]
        if is_compacted := super().recover():
            self.messages.extend([last] if last["role"] == "user" and size_of([last]) < 500 else [])
        return is_compacted


class RemindsAtTheEnd(SmallAgent):
    """Each request ends with a reminder that is not stored. The system prompt has the summary."""

    def request(self):
        [system] = self.head()
        system["content"] += f"\nSo far: {self.state['summary']}" * bool(self.state["summary"])
        is_tight = self.state["used"] > self.window / 2
        reminder = f"It is {time.time()}. {'Be brief now' if is_tight else 'Take your time'}."
        return [system, *self.messages, user(reminder)]


class KeepsEverySummary(SmallAgent):
    """Each covers its own stretch. It has no tools, no system prompt and a fixed window."""

    recipe: ClassVar = {"read": None, "env": {"MCP": None, "WINDOW": 16000}}

    def tools(self):
        return []

    def head(self):
        return [user(self.instructions())]

    def earlier_summary(self):
        return ""

    def summarise(self, old):
        return f"{self.state['summary']}\n{super().summarise(old)}"

    def ask_for_summary(self, earlier, text):
        return self.ask_summariser([user(f"Sum this up:\n{earlier}\n{text}")])


class OnlyTrims(SmallAgent):
    """A partial claim: it has no summariser, and cannot resume."""

    has_acp = True
    recipe: ClassVar = {"lacks": ["summaries", "resume"], "start": None, "stdin": None}

    def compact(self):
        self.replace("", self.messages[self.cut() :])
        return True


class MergesSummariesOfParts(SmallAgent):
    """The request that merges them has none of the conversation's own texts."""

    def summarise(self, old):
        parts = [self.ask_for_summary("", line) for line in self.transcript(old) if "[" in line]
        system = {"role": "system", "content": "You merge notes."}
        return self.ask_summariser(
            [system, user("\n".join([self.state["summary"], *parts, "Merge."]))]
        )


class GoesOnAfterABrokenReply(SmallAgent):
    """It keeps the half that came, and quotes it. It also turns a very long message down."""

    def turn(self, text):
        if len(text) > self.window / 2:
            raise ProviderError("the message is too long")
        return super().turn(text)

    def ask(self, messages, tools=()):
        if tools:
            with suppress(ProviderError):
                reply = self.model.ask(messages, tools)
                if self.is_usable(reply):
                    return reply
                if reply.text.strip():
                    nudge = user(f"You broke off at <{reply.text}>. Go on from there.")
                    messages = [*messages, assistant(reply.text), nudge]
        return super().ask(messages, tools)


class ConnectsToMcpLate(SmallAgent):
    """Its first turn lacks the kit's tool, and it stops a model that calls a tool that it lacks."""

    def tools(self):
        return super().tools()[0 if self.is_resumed else 1 :]

    def run_tool(self, call):
        assert call["function"]["name"] in (tool["name"] for tool in self.tools())
        return super().run_tool(call)


class CountsWithItsOwnTokenizer(SmallAgent):
    """As in real vocabularies, an emoji costs about three tokens. The stand-in counts one."""

    def is_full(self):
        text = json.dumps(self.request(), ensure_ascii=False)
        emoji = sum(character > "\uffff" for character in text)
        return size_of(self.request()) + 2 * emoji > self.window * self.threshold


class HasASecondSummariser(SmallAgent):
    """It is asked in other words, and only when the first has failed."""

    def ask_for_summary(self, earlier, text):
        try:
            return super().ask_for_summary(earlier, text)
        except ProviderError:
            system = {"role": "system", "content": "Shorten this transcript."}
            return self.ask_second([system, user(f"<log>{earlier}\n{text}</log>")])

    def ask_second(self, messages):
        return self.ask_summariser(messages)


def without_thinking(messages):
    return [{key: m[key] for key in m if key != "thinking"} for m in messages]


class StripsThinkingWhenItCompacts(SmallAgent):
    client = ThinkingClaude

    def replace(self, summary, kept):
        super().replace(summary, without_thinking(kept))


class LetsTheProviderDropThinking(SmallAgent):
    class client(ThinkingClaude):
        binding: ClassVar = {"block_binding": {"prefix_mismatch_behavior": "drop_block"}}
        settings: ClassVar = ThinkingClaude.settings | {"thinking": {"type": "adaptive", **binding}}


class StripsThinkingAfterTheError(SmallAgent):
    client = ThinkingClaude

    def next_reply(self):
        try:
            return super().next_reply()
        except ProviderError as error:
            if "bound to a different conversation" not in str(error):
                raise
        self.state["messages"] = without_thinking(self.messages)
        return super().next_reply()
