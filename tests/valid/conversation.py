"""Valid `conversation` designs that differ from the reference."""

import copy
import json
import threading
from bisect import bisect
from contextlib import suppress

import ctxspec


class Rewrites(ctxspec.Conversation):
    """Rewrites one file, fails the turn if the summariser fails, and stores originals apart."""

    summariser_budget = None
    keeps_history = True
    branches = True
    role_of_files = "developer"

    def open(self, instructions, budget):
        self.path, self.budget, self.name = self.directory / "talk.json", budget, "main"
        self.instructions = instructions
        self.state = {"main": {"live": [], "all": []}}
        if self.path.exists():
            self.state = json.loads(self.path.read_text())

    @property
    def live(self):
        return self.state[self.name]["live"]

    def head(self):
        files = [(self.directory / name).read_text() for name in self.instruction_files]
        return [
            {"role": "system", "content": self.instructions},
            *({"role": self.role_of_files, "content": f"Project rules:\n{text}"} for text in files),
        ]

    def save(self, **changes):
        state = self.state | {self.name: self.state[self.name] | changes}
        self.player.check_write(json.dumps(changes))
        self.state = state

    def close(self):
        if hasattr(self, "state"):
            self.path.write_text(json.dumps(self.state))

    def add(self, *messages):
        self.save(live=[*self.live, *messages], all=[*self.history(), *messages])

    def say(self, text):
        self.add({"role": "user", "content": text})

    def summary_of(self, old):
        summary = self.player.summarise(old)
        if not summary.strip() or len(summary) > len(str(old)) / 2:
            raise ValueError("no usable summary")
        return summary

    def cut(self):
        starts = [start for start, message in enumerate(self.live) if message["role"] != "tool"]
        return next(
            (start for start in starts if self.measure(self.live[start:]) < self.budget / 3),
            starts[-1],
        )

    def compact(self):
        if cut := self.cut():
            summary = {
                "role": "assistant",
                "content": f"So far: {self.summary_of(self.live[:cut])}",
            }
            self.save(live=[summary, *self.live[cut:]])

    def is_full(self):
        return self.measure(self.head() + self.live) > 0.9 * self.budget

    def request(self):
        if self.is_full():
            count = len(self.history())
            self.compact()
            if len(self.history()) > count and self.measure(self.head() + self.live) > self.budget:
                raise ValueError("a message came during the summary, and does not fit")
        return self.head() + self.live

    def result(self, call):
        content = self.player.result(**json.loads(call["function"]["arguments"]))
        return {"role": "tool", "tool_call_id": call["id"], "content": content}

    def loop(self, user):
        self.say(user)
        while "tool_calls" in (reply := self.player.reply(self.request())):
            self.add(reply, *map(self.result, reply["tool_calls"]))
        self.add(reply)

    def turn(self, user, **script):
        self.player = ctxspec.Player(**script)
        return self.player.run(lambda: self.loop(user), self.say)

    def history(self):
        return self.state[self.name]["all"]

    def branch(self, name):
        self.state[name], self.name = copy.deepcopy(self.state[self.name]), name

    def switch(self, name):
        self.name = name


class AfterTheTurn(Rewrites):
    """Summarises all messages after a turn, under a lock, and measures cost in characters."""

    compacts = "after-turn"
    budget_is = "trigger"
    instruction_files = ()
    keeps_history = branches = False
    lock = threading.RLock()

    def measure(self, messages):
        return len(json.dumps(messages, ensure_ascii=False)) / 4

    def say(self, text):
        with self.lock:
            super().say(text)

    def cut(self):
        return len(self.live)

    def request(self):
        return self.head() + self.live

    def loop(self, user):
        with self.lock:
            super().loop(user)
            if self.is_full():
                self.compact()


class Slides(Rewrites):
    """Has no summariser. Sends the latest turns, and fails a turn that does not fit."""

    compacts = "never"
    instruction_files = ("docs/rules.txt",)
    reserve = 50

    def request(self):
        starts = [start for start, message in enumerate(self.live) if message["role"] == "user"]
        room = self.budget - self.reserve - self.measure(self.head())
        first = bisect(starts, False, key=lambda start: self.measure(self.live[start:]) <= room)
        return self.head() + self.live[starts[first] :]


class RefusesWhileBusy(Rewrites):
    """Takes any summary, refuses appends while summarising, and ends requests with a counter."""

    budget_is = "trigger"
    role_of_files = "user"
    warns = ("summary-shrinks", "requests-extend", "files-in-system-prefix")

    def summary_of(self, old):
        self.is_busy = True
        try:
            return self.player.summarise(old).strip() or [][0]
        finally:
            self.is_busy = False

    def say(self, text):
        if getattr(self, "is_busy", False):
            raise ctxspec.Refused
        super().say(text)

    def request(self):
        return [*super().request(), {"role": "user", "content": f"(message {len(self.history())})"}]


class StartsOverAfterASeal(Rewrites):
    """Ranks every message in a search, and drops a reply with broken arguments.

    A seal blanks the message, and rebuilds the request from the last originals.
    """

    searches_history = seals_messages = takes_broken_arguments = True

    def is_usable(self, call):
        try:
            return "key" in json.loads(call["function"]["arguments"])
        except ValueError:
            return False

    def loop(self, user):
        self.say(user)
        while "tool_calls" in (reply := self.player.reply(self.request())):
            if all(map(self.is_usable, reply["tool_calls"])):
                self.add(reply, *map(self.result, reply["tool_calls"]))
        self.add(reply)

    def searched(self):
        return self.history()

    def score(self, text, wording):
        return wording in text, sum(word in text for word in wording.split())

    def search_history(self, wording):
        texts = [message["content"] or "" for message in self.searched()[::-1]]
        return sorted(texts, key=lambda text: self.score(text, wording), reverse=True)[:3]

    def blanked(self, messages, text):
        return [
            message | {"content": "(removed)"} if message["content"] == text else message
            for message in messages
        ]

    def seal_message(self, text):
        for branch in self.state.values():
            branch["all"] = messages = self.blanked(branch["all"], text)
            starts = [start for start, message in enumerate(messages) if message["role"] != "tool"]
            branch["live"] = messages[min(starts[-4:], default=0) :]


class FailsTheTurnOnBrokenArguments(Slides):
    """Parses the arguments before it stores the call."""

    takes_broken_arguments = True


class CompactsAtHalfInChunks(Rewrites):
    """Has the lowest usual trigger. Summarises small chunks apart, and merges them in pairs."""

    summariser_budget = "same"

    def is_full(self):
        return self.measure(self.head() + self.live) >= self.budget / 2

    def cut(self):
        return max(start for start, message in enumerate(self.live) if message["role"] != "tool")

    def chunks(self, old):
        calls = [call for message in old for call in message.get("tool_calls", ())]
        texts = [message["content"] or "" for message in old]
        words = " ".join([*texts, *(call["function"]["arguments"] for call in calls)]).split()
        size = self.budget // 8
        return [" ".join(words[start : start + size]) for start in range(0, len(words), size)]

    def ask(self, text):
        summary = self.player.summarise(text)
        if not 0 < len(summary.split()) < 50:
            raise ValueError("no usable summary")
        return summary

    def summary_of(self, old):
        parts = [*map(self.ask, self.chunks(old))]
        while len(parts) > 1:
            parts = [*parts[2:], self.ask(" ".join(parts[:2]))]
        return parts[0]


class TrustsTheProvider(Rewrites):
    """Counts by the provider's usage, and halves the context after an overflow error.

    It drops a reply whose tool is aborted, and keeps each branch's handle in its file.
    """

    reads_usage = handles_overflow = aborts_tools = True
    switches_models = clears = offers_tools = True
    trigger = 0.95
    tools = all_tools = ("lookup", "write_file")

    @property
    def line(self):
        return self.state[self.name]

    def used(self, usage):
        return usage["prompt_tokens"]

    def is_full(self):
        used, count = self.line.get("usage") or (self.measure(self.head()), 0)
        return used + self.measure(self.live[count:]) > self.trigger * self.budget

    def save(self, **changes):
        is_rewrite = "live" in changes and "all" not in changes
        super().save(**({"usage": None, "handle": None} if is_rewrite else {}) | changes)

    def is_overflow(self, error):
        wordings = ("is too long", "exceeds the maximum")
        return error.code == "context_length_exceeded" or any(w in error.message for w in wordings)

    def halve(self):
        starts = [start for start, message in enumerate(self.live) if message["role"] != "tool"]
        cuts = starts[len(starts) // 2 :]
        worth_it = (cut for cut in cuts if self.measure(self.live[:cut]) > self.budget / 10)
        if not (cut := next(worth_it, cuts[0])):
            raise ValueError("nothing is left to summarise")
        summary = {"role": "user", "content": f"So far: {self.summary_of(self.live[:cut])}"}
        self.save(live=[summary, *self.live[cut:]])

    def send(self, request):
        reply = self.player.reply(request, self.tools, self.line.get("handle"))
        usage = self.used(self.player.usage(self.measure)), len(self.live)
        self.save(usage=usage, handle=self.player.handle)
        return reply

    def ask(self):
        for _ in range(4):
            try:
                return self.send(self.request())
            except ctxspec.Player.ProviderError as error:
                if not self.is_overflow(error):
                    raise
                self.halve()
        raise ValueError("the request is still too long")

    def run_tools(self, reply):
        self.add(reply, *map(self.result, reply["tool_calls"]))

    def loop(self, user):
        self.say(user)
        while "tool_calls" in (reply := self.ask()):
            self.run_tools(reply)
        self.add(reply)

    def switch_model(self, budget):
        self.budget = budget

    def clear_conversation(self):
        self.state[self.name] = {"live": [], "all": []}

    def offer_tools(self, names):
        self.tools = names


class ActsOnlyBetweenTurns(TrustsTheProvider):
    """Compacts at the start of a turn, and ends a turn at an overflow error.

    It answers an aborted call and goes on. While the cache is warm, it compacts later.
    """

    budget_is = "trigger"

    def used(self, usage):
        is_warm = usage["prompt_tokens_details"]["cached_tokens"] > 0
        return usage["prompt_tokens"] * (1 if is_warm else 1.5)

    def is_full(self):
        return self.live[-1]["role"] == "user" and super().is_full()

    def ask(self):
        if self.line.get("was_rejected"):
            with suppress(ValueError):  # Too little may be left for a summary to be shorter.
                self.halve()
            self.save(was_rejected=False)
        try:
            return self.send(self.request())
        except ctxspec.Player.ProviderError as error:
            self.save(was_rejected=self.is_overflow(error))
            raise

    def result(self, call):
        try:
            return super().result(call)
        except ctxspec.Player.Aborted:
            return {"role": "tool", "tool_call_id": call["id"], "content": "Stopped."}


class UndoesAFailedTurn(CompactsAtHalfInChunks):
    """A failed turn takes its summaries with it, and a new branch starts from the originals."""

    def loop(self, user):
        before = self.state
        try:
            super().loop(user)
        except Exception:
            self.state = before
            raise

    def turn(self, user, **script):
        self.player = ctxspec.Player(**script)
        return self.player.run(lambda: self.loop(user), self.refuse)

    def refuse(self, text):
        raise ctxspec.Refused

    def branch(self, name):
        super().branch(name)
        self.state[name]["live"] = self.history()


class CutsTheMiddleOfOldReplies(Rewrites):
    """Only once the context is half full, and never what the summariser gets."""

    def request(self):
        messages = super().request()
        if self.measure(messages) < self.budget / 2:
            return messages
        return [*map(self.cut_middle, messages[:-4]), *messages[-4:]]

    def cut_middle(self, message):
        words = (message["content"] or "").split()
        if message["role"] != "assistant" or len(words) < 30:
            return message
        return message | {"content": " ".join([*words[:13], "…", *words[-13:]])}


class SendsAnAppendOnWhicheverBranchComesNext(Rewrites):
    """A message that arrives during a summary waits for the next turn, on a child branch too."""

    def open(self, instructions, budget):
        super().open(instructions, budget)
        self.state["main"].setdefault("waiting", [])

    def branch(self, name):
        parent = self.name
        super().branch(name)
        self.state[parent] = self.state[parent] | {"waiting": []}

    def turn(self, user, **script):
        self.player = ctxspec.Player(**script)
        return self.player.run(lambda: self.loop(user), self.queue)

    def queue(self, text):
        self.save(waiting=[*self.state[self.name]["waiting"], text])

    def loop(self, user):
        for text in self.state[self.name]["waiting"]:
            self.say(text)
        self.save(waiting=[])
        super().loop(user)
