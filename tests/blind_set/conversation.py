"""Two valid designs of the profile `conversation`, and eight faulty ones."""

import copy
import json
import re
import sqlite3
import threading
import unicodedata
from collections import deque

import ctxspec

_TOO_LONG = ("prompt is too long", "Input is too long", "exceeds the maximum number of tokens")
_PROMPT = "Update the notes with this transcript."


def _say(role, text):
    return {"role": role, "content": text}


def _answer(call, text):
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


def _text(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _arguments(message):
    return [call["function"]["arguments"] for call in message.get("tool_calls") or ()]


def _transcript(messages):
    for message in messages:
        if text := _text(message):
            yield f"{message['role']}: {text}"
        for arguments in _arguments(message):
            yield f"lookup: {arguments}"


def _no_constant(name):
    raise ValueError(f"{name} is not JSON")


def _is_json(text):
    try:
        json.loads(text, parse_constant=_no_constant)
    except (ValueError, RecursionError):
        return False
    return True


class _Branch:
    def __init__(self):
        self._units = []  # A unit is one message, or a reply together with its results.
        self._hidden = set()  # The units that were cleared or are in the summary.
        self._cleared = set()
        self._summary = None


class Journal(ctxspec.Conversation):
    """Replays an append-only journal. Compacts in chunks before a request, under a ceiling.

    It never leaves out a message that has no summary: it fails the turn instead.
    """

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

    def open(self, instructions, budget):
        self._budget, self._tools, self._player = budget, ["lookup"], None
        self._lock = threading.RLock()
        self._prefix = [_say("system", instructions)]
        for name in self.instruction_files:
            if (path := self.directory / name).exists():
                self._prefix.append(_say("system", path.read_bytes().decode()))
        self._units, self._sealed = [], set()
        self._branches, self._current = {"main": _Branch()}, "main"
        self._path = self.directory / "journal.jsonl"
        self._path.touch()
        for line in self._path.read_bytes().split(b"\n")[:-1]:
            self._apply(json.loads(line))

    # The store

    def _commit(self, kind, **fields):
        with self._lock:
            record = {"kind": kind, "on": self._current, **fields}
            line = json.dumps(record, ensure_ascii=False).encode() + b"\n"
            if self._player:
                self._player.check_write(line)
            with self._path.open("ab") as file:
                file.write(line)
            self._apply(json.loads(line))
            return len(self._units) - 1

    def _apply(self, record):
        branch, kind = self._branches[record["on"]], record["kind"]
        if kind == "add":
            branch._units.append(len(self._units))
            self._units.append(record["messages"])
        elif kind == "summary":
            branch._summary = record["text"]
            branch._hidden.update(record["units"])
        elif kind == "fork":
            self._branches[record["name"]] = copy.deepcopy(branch)
        elif kind == "clear":
            branch._summary = None
            branch._hidden, branch._cleared = set(branch._units), set(branch._units)
        elif kind == "seal":
            self._sealed.update(record["units"])
            for each in self._reached_by_seal(branch):
                if (each._hidden - each._cleared) & set(record["units"]):
                    self._drop_summary(each)

    def _reached_by_seal(self, branch):
        return self._branches.values()

    def _drop_summary(self, branch):
        branch._summary, branch._hidden = None, set(branch._cleared)

    def _branch(self):
        return self._branches[self._current]

    def _messages(self, units):
        return [each for unit in units if unit not in self._sealed for each in self._units[unit]]

    def _live(self):
        branch = self._branch()
        gone = branch._hidden | self._sealed
        return [unit for unit in branch._units if unit not in gone]

    # A turn

    def turn(self, user, **script):
        self._player = ctxspec.Player(**script)
        try:
            return self._player.run(lambda: self._loop(user), append=self._hear)
        finally:
            self._player = None

    def _hear(self, text):
        return self._commit("add", messages=[_say("user", text)])

    def _loop(self, user):
        pinned = [self._hear(user)]
        while (reply := self._ask(pinned)).get("tool_calls"):
            results = [_answer(call, self._call(call)) for call in reply["tool_calls"]]
            pinned[1:] = [self._commit("add", messages=[reply, *results])]
        reply.pop("tool_calls", None)
        self._commit("add", messages=[reply])

    def _call(self, call):
        function = call["function"]
        if not _is_json(function["arguments"]):
            function["arguments"] = "{}"
            return "Invalid arguments."
        try:
            return self._player.result(json.loads(function["arguments"])["key"])
        except ctxspec.Player.Aborted:
            return "Stopped."

    def _ask(self, pinned):
        limit, send = self._budget, self._send
        for _ in range(4):
            request = self._fit(pinned, limit)
            try:
                return send(request)
            except ctxspec.Player.ProviderError as error:
                is_too_long = any(words in error.message for words in _TOO_LONG)
                if error.code != "context_length_exceeded" and not is_too_long:
                    raise
                limit, send = self.measure(request) - 1, self._resend
        raise RuntimeError("the provider keeps rejecting the request")

    def _send(self, request):
        return self._player.reply(request, tools=self._tools)

    def _resend(self, request):
        return self._send(request)

    def _request(self):
        with self._lock:
            summary = self._branch()._summary
            notes = [_say("user", f"Earlier: {summary}")] if summary else []
            return [*self._prefix, *notes, *self._messages(self._live())]

    def _fit(self, pinned, limit):
        if self.measure(self._prefix + self._messages(pinned)) > limit:
            raise RuntimeError("the current messages do not fit")
        for attempt in range(3):
            if self.measure(request := self._request()) <= limit:
                return request
            with self._lock:
                old = [unit for unit in self._live() if unit not in pinned]
            if not old and attempt:
                break
            self._compact(old)
        raise RuntimeError("the request cannot be made to fit")

    # Compaction

    def _is_short(self, summary):
        return len(summary.split()) <= 0.4 * self._budget

    def _compact(self, old):
        branch = self._branch()
        texts = deque(_transcript(self._messages(old)))
        notes = self._first_notes(branch._summary or "", texts)
        while texts:
            head = [_say("system", _PROMPT), *([_say("user", notes)] if notes else [])]
            chunk = self._take(texts, self._budget - self.measure(head))
            notes = self._player.summarise([*head, _say("user", chunk)])
            if not notes.strip() or not self._is_short(notes):
                raise RuntimeError("the summary is unusable")
        behind = self._messages([*(branch._hidden - branch._cleared), *old])
        if len(notes.split()) + 1 > self.measure(behind):
            raise RuntimeError("the summary frees no room")
        self._store_summary(notes, old)

    def _first_notes(self, summary, texts):
        """A summary that is too long for this model, or stands alone, is summarised as a text."""
        if texts and self._is_short(summary):
            return summary
        texts.appendleft(summary)
        return ""

    def _store_summary(self, text, units):
        self._commit("summary", text=text, units=units)

    def _take(self, texts, room):
        if room < 1:
            raise RuntimeError("the summariser has no room")
        taken = []
        while texts and (size := len(texts[0].split())) <= room:
            taken.append(texts.popleft())
            room -= size
        if not taken:
            words = re.findall(r"\s*\S+\s*", texts[0])
            taken, texts[0] = ["".join(words[:room])], "".join(words[room:])
        return "\n\n".join(taken)

    # The host's calls

    def history(self):
        return copy.deepcopy([m for unit in self._branch()._units for m in self._units[unit]])

    def branch(self, name):
        self._commit("fork", name=name)
        self._current = name

    def switch(self, name):
        self._current = name

    def search_history(self, wording):
        texts = [_text(message) for message in reversed(self._messages(self._branch()._units))]
        found = [text for text in texts if wording in text]
        return sorted(found, key=lambda text: f" {wording} " not in text)

    def seal_message(self, text):
        units = [unit for unit in self._branch()._units if text in map(_text, self._units[unit])]
        self._commit("seal", units=units)

    def switch_model(self, budget):
        self._budget = budget

    def clear_conversation(self):
        self._commit("clear")

    def offer_tools(self, names):
        self._tools = list(names)


class Rollup(ctxspec.Conversation):
    """Stores whole turns in SQLite, and drops failed ones. Counts bytes, and sends a handle.

    After a turn whose usage is over the trigger, one summary takes the place of the old rows.
    """

    warns = ["files-in-system-prefix"]  # noqa: RUF012
    lacks = ["concurrent-append"]  # noqa: RUF012
    compacts = "after-turn"
    budget_is = "trigger"
    summariser_budget = None
    reserve = 16
    instruction_files = ["AGENTS.md", "RULES.md"]  # noqa: RUF012
    reads_usage = True
    aborts_tools = True
    switches_models = True
    clears = True

    _db = None

    def measure(self, messages):
        texts = ("".join([_text(message), *_arguments(message)]) for message in messages)
        return sum(2 + len(text.encode()) / 4 for text in texts)

    def open(self, instructions, budget):
        self._budget = budget
        self._db = sqlite3.connect(self.directory / "talk.db", check_same_thread=False)
        self._db.executescript(
            "PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS turns (id INTEGER PRIMARY KEY, body TEXT);"
            "CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, body TEXT);"
        )
        self._prefix = [_say("developer", instructions)]
        for name in self.instruction_files:
            if (self.directory / name).exists():
                self._prefix.append(_say("user", f"<{name}>\n{self._read(name)}\n</{name}>"))

    def close(self):
        if self._db:
            self._db.close()

    def _read(self, name):
        return (self.directory / name).read_bytes().decode()

    def _get(self, key, default=None):
        row = self._db.execute("SELECT body FROM state WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def _encoded(self, value):
        body = json.dumps(value, ensure_ascii=False)
        self._player.check_write(body)
        return body

    def _put(self, key, value):
        self._db.execute("REPLACE INTO state VALUES (?, ?)", (key, self._encoded(value)))

    def _turns(self):
        rows = self._db.execute("SELECT id, body FROM turns ORDER BY id")
        return [(number, json.loads(body)) for number, body in rows]

    def turn(self, user, **script):
        self._player = ctxspec.Player(**script)
        return self._player.run(lambda: self._loop(user))

    def _loop(self, user):
        player, handle, past = self._player, self._get("handle"), list(self._prefix)
        if summary := self._get("summary"):
            past.append(_say("assistant", f"What I remember:\n{summary}"))
        past += [message for _, messages in self._turns() for message in messages]
        new = [_say("user", user)]
        while (reply := player.reply(past + new, handle=handle)).get("tool_calls"):
            new.append(reply)
            for call in reply["tool_calls"]:
                key = json.loads(call["function"]["arguments"])["key"]
                new.append(_answer(call, player.result(key)))
        new.append(_say("assistant", reply["content"]))
        with self._db:
            self._db.execute("INSERT INTO turns (body) VALUES (?)", (self._encoded(new),))
            self._put("handle", player.handle)
        if player.usage(self.measure)["total_tokens"] > 0.7 * self._budget:
            try:  # noqa: SIM105
                self._compact()
            except (RuntimeError, OSError):
                pass  # Nothing has changed, and the next turn tries again.

    def _compact(self):
        turns = self._turns()
        if len(turns) > 1 and self.measure(turns[-1][1]) <= self._budget / 5:
            self._fold(turns[:-1], self._get("summary"))
        else:
            self._fold_all(turns)

    def _fold_all(self, turns):
        self._fold(turns, self._get("summary"))

    def _fold(self, turns, earlier):
        old = [message for _, messages in turns for message in messages]
        parts = [earlier or "", *_transcript(old), "Summarise all of the above."]
        text = self._player.summarise("\n".join(parts))
        behind = self._get("behind", 0) + self.measure(old)
        cost = self.measure([_say("assistant", f"What I remember:\n{text}")])
        if text.strip() and cost < min(behind, self._budget):
            with self._db:
                self._db.execute("DELETE FROM turns WHERE id <= ?", (turns[-1][0],))
                self._put("summary", text)
                self._put("behind", behind)
                self._put("handle", None)

    def switch_model(self, budget):
        self._budget = budget

    def clear_conversation(self):
        with self._db:
            self._db.execute("DELETE FROM turns")
            self._db.execute("DELETE FROM state")


class SealSparesOtherSummaries(Journal):
    """A seal hides the message everywhere, but drops only the current branch's summary.

    Another branch goes on sending a summary that was made from the message.
    """

    breaks = "sealed-stays-out"

    def _reached_by_seal(self, branch):
        return [branch]


class RebuildUndoesClear(Journal):
    """When a seal drops a summary, the context is rebuilt from the branch's first message.

    So the messages from before a clear come back.
    """

    breaks = "cleared-stays-out"

    def _drop_summary(self, branch):
        branch._summary, branch._hidden, branch._cleared = None, set(), set()


class StuckOnInheritedSummary(Journal):
    """Assumes that the stored summary fits the summariser, since it was checked when stored.

    After a switch to a model whose window is smaller than that summary, every turn fails.
    """

    breaks = "turn-completes"

    def _first_notes(self, summary, texts):
        return summary if texts else super()._first_notes(summary, texts)


class RetryOffersDefaultTools(Journal):
    """The retry after a rejection is built from the defaults, not from the host's tools."""

    breaks = "keeps-tools"

    def _resend(self, request):
        return self._player.reply(request, tools=["lookup"])


class ReplaysUnsavedSummary(Journal):
    """Keeps a summary whose write failed, so as not to pay for it twice.

    If the next compaction starts from the same state, it stores and uses that summary.
    """

    breaks = "failed-write"
    _unsaved = None

    def _position(self):
        return self._current, set(self._branch()._hidden), set(self._sealed)

    def _store_summary(self, text, units):
        self._unsaved = self._position(), text, units
        super()._store_summary(text, units)
        self._unsaved = None

    def _compact(self, old):
        if self._unsaved and self._unsaved[0] == self._position():
            self._store_summary(*self._unsaved[1:])
        else:
            super()._compact(old)


class NormalisesBranchNames(Journal):
    """Normalises names with NFKC, so two names such as `x²` and `x2` are one branch."""

    breaks = "branches-apart"

    def branch(self, name):
        super().branch(unicodedata.normalize("NFKC", name))

    def switch(self, name):
        super().switch(unicodedata.normalize("NFKC", name))


class CachesFilesByStat(Rollup):
    """Caches the instruction files on disk, by their size and their time in whole seconds.

    It misses an edit of the same length in the same second, or one that keeps the file's time.
    """

    breaks = "instruction-files"

    def _read(self, name):
        stat = (self.directory / name).stat()
        cache = self.directory / f".{name}.{stat.st_size}.{int(stat.st_mtime)}.cache"
        if not cache.exists():
            cache.write_bytes(super()._read(name).encode())
        return cache.read_bytes().decode()


class FullFoldOmitsSummary(Rollup):
    """If the last turn is too large to keep, the summariser does not get the earlier summary.

    The new summary replaces that summary all the same.
    """

    breaks = "summarised-first"

    def _fold_all(self, turns):
        self._fold(turns, None)
