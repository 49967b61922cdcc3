"""Two valid designs of the profile `conversation`, and eight faulty ones."""

import json
import re
import sqlite3
import threading

import ctxspec
from ctxspec.adapters.faults import failing_writes


def _say(role, text):
    return {"role": role, "content": text}


def _text(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content)


def _arguments(message):
    return [call["function"]["arguments"] for call in message.get("tool_calls") or ()]


def _files(design):
    paths = (design.directory / name for name in design.instruction_files)
    texts = (path.read_bytes().decode() for path in paths if path.is_file())
    return [text for text in texts if text]


class Journal(ctxspec.Conversation):
    """An append-only log, a hard ceiling, and a rolling summary that is made before a request.

    A unit is one message, or a reply with its results. A turn that cannot be made to fit fails.
    """

    reserve = 110  # Room for a summary of ordinary length, and its label.
    keeps_history = True
    branches = True
    searches_history = True
    seals_messages = True
    takes_broken_arguments = True
    handles_overflow = True
    aborts_tools = True
    switches_models = True
    clears = True
    offers_tools = True

    _PROMPT = "Merge the notes and the transcript into new, short notes."
    _TOO_LONG = ("prompt is too long", "input is too long", "exceeds the maximum number of tokens")

    def open(self, instructions, budget):
        self._prefix = [_say("system", text) for text in (instructions, *_files(self)) if text]
        self._budget, self._tools, self._player = budget, ["lookup"], None
        self._lock = threading.RLock()
        self._units, self._sealed, self._name = [], set(), "main"
        self._lines = {"main": {"ids": [], "floor": 0, "summary": None, "rejected": False}}
        self._path = self.directory / "journal.jsonl"
        if self._path.exists():
            for record in self._records(self._path.read_bytes().decode()):
                try:
                    change = json.loads(record)
                except ValueError:
                    continue  # A torn write.
                self._apply(change)

    def _records(self, log):
        return log.split("\n")

    @property
    def _line(self):
        return self._lines[self._name]

    def _commit(self, kind, **fields):
        change = {"kind": kind, "on": self._name, **fields}
        record = json.dumps(change, ensure_ascii=False)
        with self._lock:
            if self._player:
                self._player.check_write(record)
            with self._path.open("ab") as log:
                log.write(record.encode() + b"\n")
            self._apply(change)

    def _apply(self, change):
        kind, line = change["kind"], self._lines[change["on"]]
        if kind == "unit":
            self._units.append((change["id"], change["messages"]))
            line["ids"].append(change["id"])
        elif kind == "summary":
            line.update(summary=change, rejected=False)
        elif kind == "rejected":
            line["rejected"] = True
        elif kind == "clear":
            line.update(floor=len(line["ids"]), summary=None, rejected=False)
        elif kind == "branch":
            self._lines[change["name"]] = {**line, "ids": [*line["ids"]]}
        elif kind == "seal":
            self._sealed.update(change["ids"])
            for each in self._reached_by_seal(line):
                if each["summary"] and self._sealed.intersection(each["summary"]["covers"]):
                    each["summary"] = None

    def _reached_by_seal(self, line):
        return self._lines.values()

    def _store(self, *messages):
        with self._lock:
            number = self._units[-1][0] + 1 if self._units else 0
            self._commit("unit", id=number, messages=[*messages])
            return number

    def _messages(self, ids):
        units = dict(self._units)
        return [message for each in ids if each not in self._sealed for message in units[each]]

    def _live(self):
        line = self._line
        hidden = self._sealed.union(line["summary"]["covers"] if line["summary"] else ())
        return [each for each in line["ids"][line["floor"] :] if each not in hidden]

    def _notes(self, summary):
        return [_say("user", "Earlier notes:\n" + summary["text"])] if summary else []

    def _request(self):
        with self._lock:
            notes = self._notes(self._line["summary"])
            return [*self._prefix, *notes, *self._messages(self._live())]

    def _room(self, notes):
        return self._budget - len(self._PROMPT.split()) - len(notes.split())

    def _ask(self, notes, batch):
        answer = self._player.summarise("\n\n".join([self._PROMPT, notes, *batch]))
        if not answer.strip():
            raise RuntimeError("the summary is blank")
        return answer

    def _fold(self, texts):
        notes, waiting = "", [text for text in texts if text.strip()]
        while waiting:
            room, batch = max(1, self._room(notes)), []
            while waiting and (size := len(waiting[0].split())) <= room:
                batch.append(waiting.pop(0))
                room -= size
            if not batch:
                cut = [*re.finditer(r"\S+", waiting[0])][room].start()
                batch, waiting[0] = [waiting[0][:cut]], waiting[0][cut:]
            notes = self._ask(notes, batch)
            if len(notes.split()) > max(100, self._budget // 3):
                raise RuntimeError("the summary is too long")
        return notes

    def _compact(self, pinned, urgent):
        with self._lock:
            old = self._line["summary"]
            ids = [each for each in self._live() if each not in pinned]
            messages = self._messages(ids)
        if not ids and not (old and urgent):
            return False
        texts = [old["text"]] if old else []
        for message in messages:
            texts.append("\n".join([message["role"] + ":", _text(message), *_arguments(message)]))
        try:
            new = {"text": self._fold(texts), "covers": (old["covers"] if old else []) + ids}
            before = self.measure(self._notes(old) + messages)
            if not new["text"].strip() or self.measure(self._notes(new)) >= before:
                return False
            self._commit("summary", **new)
        except (RuntimeError, OSError):
            return False
        return True

    def _prepare(self, pinned):
        cost, rejected = self.measure(self._request()), self._line["rejected"]
        if rejected or cost > 0.8 * self._budget:
            done = self._compact(pinned, rejected or cost > self._budget)
            if done and self.measure(self._request()) > self._budget:
                self._compact(pinned, True)  # A message may have come in meanwhile.
        request = self._request()
        if self.measure(request) > self._budget:
            raise RuntimeError("the request cannot be made to fit")
        return request

    def _retry(self, pinned):
        return self._prepare(pinned)

    def _reply(self, pinned):
        request = self._prepare(pinned)
        while True:
            try:
                return self._player.reply(request, tools=self._tools)
            except ctxspec.Player.ProviderError as error:
                said = any(words in error.message.lower() for words in self._TOO_LONG)
                if error.code != "context_length_exceeded" and not said:
                    raise
                self._commit("rejected")
                cost, request = self.measure(request), self._retry(pinned)
                if self.measure(request) >= cost:
                    raise

    def _parse(self, arguments):
        return json.loads(arguments)

    def _run_tool(self, call):
        try:
            arguments = self._parse(call["function"]["arguments"])
        except ValueError:
            arguments = None
        if not isinstance(arguments, dict):
            call["function"]["arguments"] = "{}"
            return "Error: invalid arguments."
        if "key" not in arguments:
            return "Error: no key."
        try:
            return self._player.result(arguments["key"])
        except ctxspec.Player.Aborted:
            return "Error: stopped."

    def _loop(self, user):
        pinned = [self._store(_say("user", user))]
        while calls := (reply := self._reply(pinned)).get("tool_calls"):
            results = [
                {"role": "tool", "tool_call_id": call["id"], "content": self._run_tool(call)}
                for call in calls
            ]
            pinned = [pinned[0], self._store(reply, *results)]
        self._store(reply)

    def turn(self, user, **script):
        self._player = ctxspec.Player(**script)
        try:
            return self._player.run(
                lambda: self._loop(user), append=lambda text: self._store(_say("user", text))
            )
        finally:
            self._player = None

    def history(self):
        return json.loads(json.dumps(self._messages(self._line["ids"])))

    def branch(self, name):
        self._commit("branch", name=name)
        self._name = name

    def switch(self, name):
        self._name = name

    def search_history(self, wording):
        return [text for text in map(_text, reversed(self.history())) if wording in text]

    def seal_message(self, text):
        ids = [number for number, messages in self._units if text in map(_text, messages)]
        self._commit("seal", ids=ids)

    def switch_model(self, budget):
        self._budget = budget

    def clear_conversation(self):
        self._commit("clear")

    def offer_tools(self, names):
        self._tools = [*names]


class Rewriter(ctxspec.Conversation):
    """SQLite, whole turns as transactions, and a trigger on the provider's reported usage.

    After a turn, one summary replaces all rows. The instruction files go in a user's message.
    """

    compacts = "after-turn"
    budget_is = "trigger"
    summariser_budget = None
    instruction_files = ("AGENTS.md", "RULES.md")
    reads_usage = True
    clears = True
    lacks = ["concurrent-append"]  # noqa: RUF012
    warns = ["files-in-system-prefix"]  # noqa: RUF012

    _db = None

    def measure(self, messages):
        sizes = (len(_text(each)) + sum(map(len, _arguments(each))) for each in messages)
        return sum(3 + (size + 3) // 4 for size in sizes)

    def open(self, instructions, budget):
        self._head = [_say("developer", instructions)] if instructions else []
        if files := _files(self):
            self._head.append(_say("user", "\n\n".join(["Project rules:", *files])))
        self._budget, self._path = budget, self.directory / "talk.db"
        self._db = sqlite3.connect(self._path, check_same_thread=False)
        self._db.executescript(
            "CREATE TABLE IF NOT EXISTS talk (n INTEGER PRIMARY KEY, body TEXT);"
            "CREATE TABLE IF NOT EXISTS server (handle TEXT);"
        )
        row = self._db.execute("SELECT handle FROM server").fetchall()
        self._handle = row[0][0] if row else None

    def close(self):
        if self._db:
            self._db.close()

    def _save(self, messages, handle, replace=False):
        rows = [(json.dumps(each, ensure_ascii=False),) for each in messages]
        with self._db:
            if replace:
                self._db.execute("DELETE FROM talk")
            self._db.executemany("INSERT INTO talk (body) VALUES (?)", rows)
            self._save_handle(handle)
        self._handle = handle

    def _save_handle(self, handle):
        self._db.execute("DELETE FROM server")
        self._db.execute("INSERT INTO server VALUES (?)", (handle,))

    def _loop(self, player, user):
        rows = self._db.execute("SELECT body FROM talk ORDER BY n").fetchall()
        past, fresh = [json.loads(body) for (body,) in rows], [_say("user", user)]
        while True:
            reply = player.reply(self._head + past + fresh, handle=self._handle)
            fresh.append(reply)
            if not reply.get("tool_calls"):
                break
            for call in reply["tool_calls"]:
                found = player.result(json.loads(call["function"]["arguments"])["key"])
                fresh.append({"role": "tool", "tool_call_id": call["id"], "content": found})
        self._save(fresh, player.handle)
        if player.usage(self.measure)["total_tokens"] >= 0.6 * self._budget:
            self._digest(player, past + fresh)

    def _digest(self, player, messages):
        try:
            text = player.summarise([*messages, _say("user", "Write a handover of all this.")])
            digest = [_say("assistant", "Handover: " + text)]
            if text.strip() and self.measure(digest) < self.measure(messages):
                self._save(digest, None, replace=True)
        except (RuntimeError, sqlite3.Error):
            pass  # The rows stay, and the next turn tries again.

    def turn(self, user, **script):
        player = ctxspec.Player(**script)
        with failing_writes(self._path, script.get("fail_write")):
            return player.run(lambda: self._loop(player, user))

    def clear_conversation(self):
        self._save([], None, replace=True)


class SplitsAtUnicodeLineEnds(Journal):
    """Reads the log with `splitlines`, so a record with U+2028 or NEL is skipped as torn."""

    breaks = "same-after-restart"

    def _records(self, log):
        return log.splitlines()


class SealSparesOtherSummaries(Journal):
    """A seal hides the message everywhere, but drops only the current branch's summary of it."""

    breaks = "sealed-stays-out"

    def _reached_by_seal(self, line):
        return [line]


class ChecksOnlyLastSummary(Journal):
    """Only the final summary is checked. A blank answer midway erases the chunks before it."""

    breaks = "failed-summary-loses-nothing"

    def _ask(self, notes, batch):
        return self._player.summarise("\n\n".join([self._PROMPT, notes, *batch]))


class KeepsEmptyArguments(Journal):
    """Reads empty arguments as `{}`, so they are never repaired and are sent back as they are."""

    breaks = "well-formed"

    def _parse(self, arguments):
        return json.loads(arguments.strip() or "{}")


class RetryForgetsLatestCalls(Journal):
    """The retry after a rejection pins only the user's message, and loses the latest results."""

    breaks = "keeps-current"

    def _retry(self, pinned):
        return self._prepare(pinned[:1])


class AssumesShortNotes(Journal):
    """Allows a fixed room for the summary so far, so a wordy one overfills the next call."""

    breaks = "summariser-budget"

    def _room(self, notes):
        return self._budget - len(self._PROMPT.split()) - self.reserve


class SearchIgnoresCase(Journal):
    """Matches without case and ranks by age, so a newer near miss precedes the exact wording."""

    breaks = "finds-wording"

    def search_history(self, wording):
        texts = map(_text, reversed(self.history()))
        return [text for text in texts if wording.lower() in text.lower()]


class HandleSurvivesOnDisk(Rewriter):
    """Never stores a missing handle, so a restart just after a clear brings the old one back."""

    breaks = "cleared-stays-out"

    def _save_handle(self, handle):
        if handle:
            super()._save_handle(handle)
