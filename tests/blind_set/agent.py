"""Two small agents, and six faulty ones."""

import contextlib
import http.client
import json
import os
import queue
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit


class _Failed(Exception):
    """A request gave no usable answer."""


class _Overflow(_Failed):
    """A request was past the provider's limit."""


class _Cancelled(Exception):
    """The user stopped the turn."""


_BROKEN = (OSError, http.client.HTTPException, ValueError, LookupError, TypeError)


def _encoded(value):
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace")


def _size(text):
    return len(text.encode("utf-8", "replace"))


def _clipped(text, size):
    data = text.encode("utf-8", "replace")
    if len(data) <= size:
        return text
    ends = data[: size // 2] + b"\n[...]\n" + data[-(size // 2) :]
    return ends.decode("utf-8", "ignore")


def _file_text(path):
    return Path(path).read_bytes().decode("utf-8", "replace")


def _connection(url):
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    return kind(parts.netloc, timeout=50), parts.path


def _one_string(name):
    return {"type": "object", "properties": {name: {"type": "string"}}, "required": [name]}


class _Mcp:
    def __init__(self, command):
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._count = 0
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self._ask("initialize", {**hello, "clientInfo": {"name": "journal", "version": "1"}})
        self._write({"method": "notifications/initialized"})

    def _write(self, message):
        self._child.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._child.stdin.flush()

    def _ask(self, method, params):
        self._count += 1
        self._write({"id": self._count, "method": method, "params": params})
        for line in self._child.stdout:
            message = json.loads(line)
            if message.get("id") == self._count and "method" not in message:
                if "error" in message:
                    raise OSError(str(message["error"]))
                return message["result"]
        raise OSError("the MCP server has gone")

    def _close(self):
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        try:
            self._child.wait(1)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()


class Journal:
    """One process a turn, whole Chat Completions, MCP, an append-only log, a rolling summary."""

    recipe = {}  # noqa: RUF012

    @classmethod
    def whole_recipe(cls, command):
        settings = {
            "url": "{{ url }}/v1",
            "key": "{{ key }}",
            "model": "{{ model }}",
            "window": "{{ window }}",
            "servers": {"kit": {"command": "{{ mcp_command }}", "args": "{{ mcp_args }}"}},
        }
        return {
            "format": 1,
            "start": [*command, "{{ session }}"],
            "stdin": "{{ text }}",
            "files": {".journal/settings.json": settings},
            "window": 16000,
            "compacts_at": 0.8,
            "read": {"name": "read_file", "arguments": {"path": "{{ path }}"}},
        }

    @classmethod
    def main(cls, words):
        text = sys.stdin.buffer.read().decode("utf-8", "replace")
        agent = cls(words[0])
        try:
            sys.stdout.buffer.write(agent._turn(text).encode("utf-8", "replace") + b"\n")
        except _Failed as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
        finally:
            for server in agent._servers:
                server._close()
        return 0

    def __init__(self, session):
        folder = Path.home() / ".journal"
        self._settings = json.loads(_file_text(folder / "settings.json"))
        self._window = int(self._settings["window"])
        self._log = folder / f"{session}.jsonl"
        self._summary, self._messages, self._tokens = "", [], 0
        self._system = "You are a careful assistant for this project."
        if os.path.exists("AGENTS.md"):  # noqa: PTH110
            self._system += "\n\n" + _file_text("AGENTS.md") + "\n\nFollow those instructions."
        self._servers, self._routes, self._tools = [], {}, []
        self._offer("read_file", "Read a file.", _one_string("path"))
        for name, server in self._settings["servers"].items():
            client = _Mcp([server["command"], *server["args"]])
            self._servers.append(client)
            for tool in client._ask("tools/list", {})["tools"]:
                full = f"{name}__{tool['name']}"
                self._routes[full] = client, tool["name"]
                self._offer(full, tool.get("description") or full, tool["inputSchema"])

    def _offer(self, name, description, schema):
        function = {"name": name, "description": description, "parameters": schema}
        self._tools.append({"type": "function", "function": function})

    def _apply(self, record):
        if "summary" in record:
            self._summary, self._messages = record["summary"], list(record["kept"])
            self._tokens = len(_encoded(self._request())) // 4
        else:
            self._messages.append(record["message"])
            guess = self._tokens + _size(self._plain(record["message"])) // 4
            self._tokens = record.get("tokens") or guess

    def _write(self, record):
        with self._log.open("ab") as log:
            log.write(b"\n" + _encoded(record))  # A torn record cannot spoil the next.

    def _add(self, message, tokens=None):
        record = {"message": message, "tokens": tokens}
        self._write(record)
        self._apply(record)

    def _load(self):
        for line in self._log.read_bytes().split(b"\n") if self._log.exists() else []:
            with contextlib.suppress(ValueError):
                self._apply(json.loads(line))
        for call in self._open_calls():
            self._add({"role": "tool", "tool_call_id": call["id"], "content": "Interrupted."})

    def _open_calls(self):
        answered = set()
        for message in reversed(self._messages):
            if message["role"] != "tool":
                return [c for c in message.get("tool_calls", []) if c["id"] not in answered]
            answered.add(message["tool_call_id"])
        return []

    def _turn(self, text):
        self._load()
        self._add({"role": "user", "content": text if text.strip() else "(no text)"})
        while True:
            message, tokens = self._next_reply()
            self._add(message, tokens)
            if "tool_calls" not in message:
                return message["content"]
            for call in message["tool_calls"]:
                result = _clipped(self._run(call["function"]), self._window) or "(empty)"
                self._add({"role": "tool", "tool_call_id": call["id"], "content": result})

    def _run(self, function):
        try:
            arguments = json.loads(function["arguments"] or "{}")
            if function["name"] == "read_file":
                return _file_text(arguments["path"])
            client, name = self._routes[function["name"]]
            result = client._ask("tools/call", {"name": name, "arguments": arguments})
            return "\n".join(part.get("text", "") for part in result["content"])
        except _BROKEN as error:
            return f"The tool failed: {error}"

    def _request(self):
        head = [{"role": "system", "content": self._system}]
        if self._summary:
            head.append({"role": "user", "content": "What happened so far:\n" + self._summary})
        return {"messages": head + self._messages, "tools": self._tools}

    def _next_reply(self):
        if self._tokens > 0.8 * self._window:
            with contextlib.suppress(_Failed):
                self._compact()
        try:
            return self._complete(self._request())
        except _Overflow:
            if not self._compact():
                raise
            return self._complete(self._request())

    def _complete(self, body, summary=False):
        for attempt in range(3):
            time.sleep(0.2 * attempt)
            try:
                return self._post(body, summary)
            except _BROKEN as error:
                last = error
        raise _Failed(str(last))

    def _post(self, body, summary):
        connection, prefix = _connection(self._settings["url"])
        headers = {"Content-Type": "application/json"}
        headers["Authorization"] = f"Bearer {self._settings['key']}"
        with contextlib.closing(connection):
            data = _encoded({"model": self._settings["model"], **body})
            connection.request("POST", prefix + "/chat/completions", data, headers)
            response = connection.getresponse()
            data = response.read()
        if response.status in (400, 413):
            too_long = b"context_length" in data or b"context length" in data
            raise (_Overflow if too_long else _Failed)(data.decode("utf-8", "replace"))
        if response.status != 200:
            raise OSError(f"status {response.status}")
        answer = json.loads(data)
        choice = answer["choices"][0]
        text, calls = choice["message"].get("content") or "", choice["message"].get("tool_calls")
        reason = choice.get("finish_reason")
        if not reason or not (text.strip() or calls) or (summary and (calls or reason != "stop")):
            raise ValueError("the reply is empty or unfinished")
        message = {"role": "assistant", "content": text if text.strip() else None}
        if calls:
            message["tool_calls"] = calls
        return message, (answer.get("usage") or {}).get("total_tokens")

    def _plain(self, message):
        calls = [call["function"] for call in message.get("tool_calls", [])]
        lines = [f"{call['name']}({call['arguments']})" for call in calls]
        return "\n".join([f"{message['role']}: {message['content'] or ''}", *lines])

    def _compact(self):
        """Keeps the current message and the last round of calls, and summarises the rest."""
        roles = [message["role"] for message in self._messages]
        current = max(i for i, role in enumerate(roles) if role == "user")
        last = max(i for i, role in enumerate(roles) if role != "tool")
        pinned = [self._messages[current]] if current < last else []
        dropped = [message for i, message in enumerate(self._messages[:last]) if i != current]
        if not dropped:
            return False
        self._checkpoint(self._summarise(dropped), pinned, self._messages[last:])
        return True

    def _checkpoint(self, summary, pinned, tail):
        record = {"summary": summary, "kept": pinned + tail}
        self._write(record)
        self._apply(record)

    def _summarise(self, messages):
        summary, room = self._summary, self._window * 2
        texts = [self._plain(message) for message in messages]
        while texts:
            part, used = [], 0
            for text in texts:
                text = _clipped(text, max(room, 2200))
                used += _size(text)
                if part and used > room:
                    break
                part.append(text)
            prompt = "\n\n".join(
                [
                    "Here is the summary so far, and what followed.",
                    summary,
                    *part,
                    "Write the updated summary of the whole conversation, and nothing else.",
                ]
            )
            system = {"role": "system", "content": "You maintain a summary of a conversation."}
            try:
                body = {"messages": [system, {"role": "user", "content": prompt}]}
                summary = self._complete(body, summary=True)[0]["content"]
                del texts[: len(part)]
            except _Overflow:
                if room < 2200:
                    raise
                room //= 2
        return summary


class Daemon:
    """An ACP server on streamed Messages: SQLite snapshots, and notes made in separate parts."""

    recipe = {}  # noqa: RUF012
    _WINDOW = 16000
    _TOOLS = [{"name": "view", "description": "Show a file.", "input_schema": _one_string("file")}]  # noqa: RUF012

    @classmethod
    def whole_recipe(cls, command):
        return {
            "format": 1,
            "acp": list(command),
            "env": {"BASE_URL": "{{ url }}", "API_KEY": "{{ key }}", "MODEL": "{{ model }}"},
            "window": 16000,
            "instruction_file": "RULES.md",
            "read": {"name": "view", "arguments": {"file": "{{ path }}"}},
        }

    @classmethod
    def main(cls, words):
        cls()._serve()
        return 0

    def __init__(self):
        self._db = sqlite3.connect(Path.home() / "daemon.db")
        self._db.execute("create table if not exists sessions (id text primary key, state text)")
        self._inbox, self._stop = queue.Queue(), threading.Event()
        self._socket = self._id = self._state = None
        self._projects = {}
        self._failures = 0

    def _listen(self):
        for line in sys.stdin.buffer:
            with contextlib.suppress(ValueError):
                message = json.loads(line)
                if message.get("method") == "session/cancel":
                    self._stop.set()
                    with contextlib.suppress(OSError, AttributeError):
                        self._socket.shutdown(socket.SHUT_RDWR)
                elif "method" in message and "id" in message:
                    if message["method"] == "session/prompt":
                        self._stop.clear()
                    self._inbox.put(message)
        self._inbox.put(None)

    def _serve(self):
        threading.Thread(target=self._listen, daemon=True).start()
        handlers = {
            "initialize": self._initialize,
            "session/new": self._new,
            "session/load": self._load,
            "session/prompt": self._prompt,
        }
        for message in iter(self._inbox.get, None):
            answer = {"error": {"code": -32601, "message": "Method not found"}}
            if handler := handlers.get(message["method"]):
                try:
                    answer = {"result": handler(message.get("params"))}
                except (_Failed, *_BROKEN) as error:
                    answer = {"error": {"code": -32603, "message": str(error)}}
            self._send({"id": message["id"], **answer})

    def _send(self, message):
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def _update(self, kind, **fields):
        params = {"sessionId": self._id, "update": {"sessionUpdate": kind, **fields}}
        self._send({"method": "session/update", "params": params})

    def _show(self, message):
        kind = "user_message_chunk" if message["role"] == "user" else "agent_message_chunk"
        for block in message["content"]:
            if block["type"] == "text":
                self._update(kind, content=block)

    def _initialize(self, params):
        return {"protocolVersion": 1, "agentCapabilities": {"loadSession": True}, "authMethods": []}

    def _rules(self, path):
        return _file_text(path) if path.exists() else ""

    def _open(self, session, folder):
        self._projects[session] = folder, self._rules(Path(folder, "RULES.md"))

    def _new(self, params):
        self._id, self._state = str(uuid.uuid4()), {"notes": [], "messages": []}
        self._open(self._id, params["cwd"])
        self._save()
        return {"sessionId": self._id}

    def _load(self, params):
        self._select(params["sessionId"])
        self._open(self._id, params["cwd"])
        for message in self._state["messages"]:
            self._show(message)
        return {}

    def _select(self, session):
        rows = self._db.execute("select state from sessions where id = ?", [session]).fetchall()
        self._id, self._state = session, json.loads(rows[0][0])

    def _save(self, *messages):
        self._state["messages"] += messages
        with self._db:
            row = [self._id, json.dumps(self._state)]
            self._db.execute("replace into sessions values (?, ?)", row)

    def _prompt(self, params):
        self._select(params["sessionId"])
        text = "\n".join(block.get("text", "") for block in params["prompt"])
        self._save(self._user(text if text.strip() else "(no text)"))
        try:
            while True:
                reply = {"role": "assistant", "content": self._next_reply()}
                self._show(reply)
                results = [self._view(b) for b in reply["content"] if b["type"] == "tool_use"]
                if not results:
                    self._save(reply)
                    return {"stopReason": "end_turn"}
                self._save(reply, {"role": "user", "content": results})
        except _Cancelled:
            return {"stopReason": "cancelled"}
        finally:
            self._update("usage_update", used=self._used(), size=self._WINDOW)

    def _user(self, text):
        return {"role": "user", "content": [{"type": "text", "text": text}]}

    def _view(self, call):
        try:
            text = _file_text(Path(self._projects[self._id][0], call["input"]["file"]))
        except _BROKEN as error:
            text = f"Cannot show it: {error}"
        text = _clipped(text, 12000) if text.strip() else "(blank file)"
        return {"type": "tool_result", "tool_use_id": call["id"], "content": text}

    def _plain(self, message):
        blocks = message["content"]
        return [b.get("text") or b.get("content") or json.dumps(b["input"]) for b in blocks]

    def _weight(self, messages):
        return sum(_size(text) for message in messages for text in self._plain(message)) // 4

    def _request(self):
        rules = self._projects[self._id][1]
        system = f"Help the user with their code.\n<rules>\n{rules}\n</rules>\nBe brief."
        notes = [self._user(f"<notes>\n{note}\n</notes>") for note in self._state["notes"]]
        return {
            "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            "tools": self._TOOLS,
            "messages": notes + self._state["messages"],
        }

    def _used(self):
        body = self._request()
        return len(_encoded([body["system"], body["tools"]])) // 4 + self._weight(body["messages"])

    def _next_reply(self):
        if self._used() > 0.7 * self._WINDOW:
            with contextlib.suppress(_Failed):
                self._compact(keep=self._WINDOW // 8)
        try:
            return self._ask(self._request())
        except _Overflow:
            if not self._compact(keep=0):
                raise
            return self._ask(self._request())

    def _compact(self, keep):
        messages = self._state["messages"]
        cuts = [i for i, m in enumerate(messages) if m["content"][0]["type"] != "tool_result"]
        cut = next((i for i in cuts if self._weight(messages[i:]) <= keep), cuts[-1])
        if not cut:
            return False
        texts = [f"earlier notes: {note}" for note in self._state["notes"]]
        for message in messages[:cut]:
            texts += [f"{message['role']}: {_clipped(t, 9000)}" for t in self._plain(message)]
        parts = [[]]
        for text in texts:
            if parts[-1] and sum(map(_size, [*parts[-1], text])) > 20000:
                parts.append([])
            parts[-1].append(text)
        self._state = {"notes": self._notes(parts), "messages": messages[cut:]}
        self._save()
        return True

    def _notes(self, parts):
        return [note for part in parts for note in self._note(part)]

    def _note(self, part):
        text = "\n\n".join(
            [
                "Below is an excerpt from the record of a working session.",
                *part,
                "That was the excerpt. Condense it into notes for whoever takes over.",
            ]
        )
        body = {"system": "You take notes on working sessions.", "messages": [self._user(text)]}
        try:
            return ["\n".join(block["text"] for block in self._ask(body))]
        except _Overflow:
            if len(part) == 1:
                raise
            return self._note(part[: len(part) // 2]) + self._note(part[len(part) // 2 :])

    def _ask(self, body):
        self._failures = 0
        while not self._stop.is_set():
            try:
                return self._stream(body)
            except _BROKEN as error:
                self._failures += 1
                if self._failures >= 4 and not self._stop.is_set():
                    raise _Failed(str(error)) from error
                self._stop.wait(0.05 * 2**self._failures)
        raise _Cancelled

    def _events(self, body):
        connection, prefix = _connection(os.environ["BASE_URL"])
        headers = {"content-type": "application/json", "anthropic-version": "2023-06-01"}
        headers["x-api-key"] = os.environ["API_KEY"]
        body = {"model": os.environ["MODEL"], "max_tokens": 2048, "stream": True, **body}
        with contextlib.closing(connection):
            connection.request("POST", prefix + "/v1/messages", _encoded(body), headers)
            self._socket = connection.sock
            if self._stop.is_set():
                raise _Cancelled
            with connection.getresponse() as response:
                if response.status in (400, 413):
                    text = response.read().decode("utf-8", "replace")
                    too_long = "too long" in text or "context limit" in text
                    raise (_Overflow if too_long else _Failed)(text)
                if response.status != 200:
                    raise OSError(f"status {response.status}")
                for line in response:
                    if line.startswith(b"data:"):
                        yield json.loads(line[5:])

    def _stream(self, body):
        blocks, inputs, reason = {}, {}, None
        for event in self._events(body):
            if event["type"] == "content_block_start":
                blocks[event["index"]] = event["content_block"]
            elif event["type"] == "content_block_delta":
                index, delta = event["index"], event["delta"]
                if "text" in delta:
                    blocks[index]["text"] += delta["text"]
                inputs[index] = inputs.get(index, "") + delta.get("partial_json", "")
            elif event["type"] == "message_delta":
                reason = event["delta"].get("stop_reason")
        content = []
        for index, block in blocks.items():
            if block["type"] == "text" and block["text"].strip():
                content.append({"type": "text", "text": block["text"]})
            elif block["type"] == "tool_use":
                given = json.loads(inputs[index]) if inputs.get(index) else block["input"]
                content.append({key: block[key] for key in ("type", "id", "name")})
                content[-1]["input"] = given
        if not content or not reason or ("tools" not in body and reason != "end_turn"):
            raise ValueError("the reply is empty or unfinished")
        return content


class PinIsNotLogged(Journal):
    """A compaction inside a tool loop keeps the current message only in memory.

    It is in neither the summary nor the checkpoint, so the next process has lost it.
    """

    breaks = "remembers"

    def _checkpoint(self, summary, pinned, tail):
        self._write({"summary": summary, "kept": tail})
        self._apply({"summary": summary, "kept": pinned + tail})


class RepairsOnlyTheLastMessage(Journal):
    """It looks for open calls only in the last message, so misses a half-answered batch."""

    breaks = "tool-pairs"

    def _open_calls(self):
        return self._messages[-1].get("tool_calls", []) if self._messages else []


class StaleCompactionLock(Journal):
    """A lock file guards the log while it compacts. After a kill there, it is busy for good."""

    breaks = "answers"

    def _load(self):
        if self._log.with_suffix(".lock").exists():
            raise _Failed("another process is compacting this session")
        super()._load()

    def _compact(self):
        lock = self._log.with_suffix(".lock")
        lock.touch()
        try:
            return super()._compact()
        finally:
            lock.unlink()


class BestEffortParts(Daemon):
    """It gives a compaction up only if every part fails. One failed part is silently lost."""

    breaks = "failed-summary-loses-nothing"

    def _notes(self, parts):
        notes = []
        for part in parts:
            with contextlib.suppress(_Failed):
                notes += self._note(part)
        if not notes:
            raise _Failed("no notes could be made")
        return notes


class RulesOncePerProcess(Daemon):
    """The set that stops a file from being included twice is the process's, not the session's.

    A second session in the same process and project gets no instructions.
    """

    breaks = "keeps-instructions"
    _included = frozenset()

    def _rules(self, path):
        if path.resolve() in self._included:
            return ""
        self._included |= {path.resolve()}
        return super()._rules(path)


class ProgressResetsRetries(Daemon):
    """Any streamed content clears the count of failures, so a stream that always breaks loops."""

    breaks = "bounded-retries"

    def _events(self, body):
        for event in super()._events(body):
            if event["type"] == "content_block_delta":
                self._failures = 0
            yield event


if __name__ == "__main__":
    sys.exit(globals()[sys.argv[1]].main(sys.argv[2:]))
