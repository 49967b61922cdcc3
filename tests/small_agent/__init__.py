"""A small real agent: a program that speaks HTTP, MCP and ACP with the standard library alone.

The designs of the profile `agent` derive from it. `python -m small_agent MODULE:CLASS` runs one.
"""

import json
import os
import time
from pathlib import Path
from typing import ClassVar

from small_agent.clients import Cancelled, Chat, McpClient, Overflow, ProviderError

LOOKUP = {"name": "kit_lookup", "description": "Look a key up.", "parameters": {"type": "object"}}
READ = {"name": "read_file", "description": "Read a file.", "parameters": {"type": "object"}}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def result(call, text):
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


def size_of(messages):
    return len(json.dumps(messages, ensure_ascii=False).encode(errors="replace")) // 4


class SmallAgent:
    """Keeps one summary and the messages after it, in one file for each session."""

    client = Chat
    threshold = 0.8
    attempts = 3
    system = "You are a careful assistant."
    has_acp = False
    recipe: ClassVar = {}
    """Fields that replace those of the usual recipe."""

    def __init__(self, session):
        self.window = int(os.environ["WINDOW"])
        self.file = Path.home() / f"{session}.json"
        self.model = self.client(os.environ["URL"])
        self.mcp = McpClient(json.loads(os.environ.get("MCP", "null")))
        self.is_resumed = self.file.exists()
        self.state = self.load() if self.is_resumed else {"summary": "", "messages": [], "used": 0}

    @property
    def messages(self):
        return self.state["messages"]

    def load(self):
        return json.loads(self.file.read_text())

    def save(self):
        self.file.with_suffix(".new").write_text(json.dumps(self.state))
        self.file.with_suffix(".new").replace(self.file)

    def add(self, message):
        self.messages.append(message)
        self.state["used"] += size_of([message])
        self.save()

    def turn(self, text):
        self.close_open_calls()
        self.add(user(text))
        while True:
            if self.is_full():
                self.compact()
            reply = self.next_reply()
            self.add_reply(reply)
            for call in reply.calls:
                self.add(result(call, self.run_tool(call)))
            if not reply.calls:
                self.end_turn()
                return reply.text

    def end_turn(self):
        pass

    def close_open_calls(self):
        answered = {message.get("tool_call_id") for message in self.messages}
        for message in [*self.messages]:
            for call in message.get("tool_calls", ()):
                if call["id"] not in answered:
                    self.add(result(call, "The call was interrupted."))

    def add_reply(self, reply):
        self.messages.append(reply.message)
        self.state["used"] = self.usage(reply)
        self.save()

    def usage(self, reply):
        return reply.input_tokens + reply.output_tokens

    def run_tool(self, call):
        arguments = json.loads(call["function"]["arguments"])
        if call["function"]["name"] == READ["name"]:
            return Path(arguments["path"]).read_text(encoding="utf-8")
        return self.mcp.call("lookup", arguments)

    def tools(self):
        return [LOOKUP, READ]

    def instructions(self):
        return Path("AGENTS.md").read_text(encoding="utf-8")

    def head(self):
        return [{"role": "system", "content": f"{self.system}\n\n{self.instructions()}"}]

    def summary_messages(self):
        summary = self.state["summary"]
        return [user(f"Earlier in this session: {summary}")] if summary else []

    def request(self):
        return [*self.head(), *self.summary_messages(), *self.messages]

    def next_reply(self):
        try:
            return self.ask(self.request(), self.tools())
        except Overflow:
            if not self.recover():
                raise
        return self.ask(self.request(), self.tools())

    def recover(self):
        return self.compact()

    def ask(self, messages, tools=()):
        for attempts_left in reversed(range(self.attempts)):
            try:
                reply = self.model.ask(messages, tools)
                if self.is_usable(reply):
                    return reply
                raise ProviderError("the reply is empty or unfinished")
            except (Overflow, Cancelled):
                raise
            except ProviderError:
                if not attempts_left:
                    raise
                time.sleep(0.01)
        raise AssertionError

    def is_usable(self, reply):
        return reply.is_finished and (reply.text.strip() or reply.calls)

    def is_full(self):
        return self.state["used"] > self.window * self.threshold

    def cut(self):
        """Where the kept messages begin: at the new message, or at the calls that just ran."""
        return max(
            index for index, message in enumerate(self.messages) if message["role"] != "tool"
        )

    def compact(self):
        old, kept = self.messages[: self.cut()], self.messages[self.cut() :]
        if not old:
            return False
        try:
            summary = self.summarise(old)
        except Cancelled:
            raise
        except ProviderError as error:
            return self.summary_failed(error, kept)
        self.replace(summary, kept)
        return True

    def summary_failed(self, error, kept):
        return False

    def replace(self, summary, kept):
        self.state.update(summary=summary, messages=kept, compactions=self.compactions + 1)
        self.state["used"] = size_of(self.request())
        self.save()

    @property
    def compactions(self):
        return self.state.get("compactions", 0)

    def summarise(self, old):
        """In parts, so that the request fits whatever the history's size."""
        summary, part = self.earlier_summary(), ""
        for line in self.transcript(old):
            if part and len((part + line).encode()) > self.window * 2:
                summary, part = self.ask_for_summary(summary, part), ""
            part += line
        return self.ask_for_summary(summary, part)

    def earlier_summary(self):
        return self.state["summary"]

    def transcript(self, old):
        return [f"{message['role']}: {message['content']}\n" for message in old]

    def ask_for_summary(self, earlier, text):
        system = {"role": "system", "content": "You write summaries of conversations."}
        return self.ask_summariser([system, user(f"{earlier}\n{text}\nSummarise that.")])

    def ask_summariser(self, messages):
        return self.ask(messages).text

    def reported_usage(self):
        return self.state["used"]
