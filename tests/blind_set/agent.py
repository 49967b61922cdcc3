"""Two whole agents, and six faulty ones that derive from them."""

import contextlib
import http.client
import json
import os
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

_WINDOW = 16_000
_SHORT = 2_400  # A text of up to this many bytes is never shortened.
_BROKEN = (OSError, http.client.HTTPException, ValueError, LookupError, TypeError)
_PATH = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}


class _Failed(Exception):
    pass


class _Overflow(_Failed):
    pass


class _Cancelled(Exception):
    pass


def _utf8(text):
    return text.encode("utf-8", "replace")


def _json(value):
    return _utf8(json.dumps(value, ensure_ascii=False))


def _weight(value):
    """The bytes of the values, without their keys."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return sum(map(_weight, value))
    return 0 if value is None else len(_utf8(str(value)))


def _clip(text, room):
    data, room = _utf8(text), max(int(room), _SHORT)
    if len(data) <= room:
        return text
    half = room // 2 - 10
    return (data[:half] + b"\n[...]\n" + data[-half:]).decode("utf-8", "ignore")


def _text_of(path):
    return Path(path).read_bytes().decode("utf-8", "replace")


class _Mcp:
    """A client of one MCP server on stdio."""

    def __init__(self, command, env=()):
        self._count = 0
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | dict(env)
        )

    def _send(self, **message):
        self._process.stdin.write(_json({"jsonrpc": "2.0", **message}) + b"\n")
        self._process.stdin.flush()

    def _ask(self, method, params):
        self._count += 1
        self._send(id=self._count, method=method, params=params)
        for line in self._process.stdout:
            answer = json.loads(line) if line.strip() else {}
            if answer.get("id") == self._count and "method" not in answer:
                if "error" in answer:
                    raise OSError(str(answer["error"]))
                return answer["result"]
        raise OSError("The MCP server has gone.")

    def _list(self):
        client = {"name": "small-agent", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self._ask("initialize", hello)
        self._send(method="notifications/initialized")
        return self._ask("tools/list", {})["tools"]

    def _call(self, name, arguments):
        result = self._ask("tools/call", {"name": name, "arguments": arguments})
        return "\n".join(part.get("text", "") for part in result["content"])

    def _close(self):
        self._process.kill()
        self._process.wait()


class Journal:
    """One process a turn, whole Chat Completions, and a log that only grows.

    It counts bytes itself. At 80% it rolls one summary over the history, and keeps the current
    message and the last round of calls. An interrupted call gets an invented result.
    """

    recipe = {}  # noqa: RUF012
    _BRIEF = "Fold the transcript into the running notes."

    @classmethod
    def whole_recipe(cls, command):
        server = {"command": "{{ mcp_command }}", "args": "{{ mcp_args }}"}
        settings = {"model": "{{ model }}", "window": "{{ window }}", "servers": {"kit": server}}
        return {
            "format": 1,
            "start": [*command, "{{ session }}"],
            "stdin": "{{ text }}",
            "env": {"OPENAI_BASE_URL": "{{ url }}/v1", "OPENAI_API_KEY": "{{ key }}"},
            "files": {".journal/settings.json": settings},
            "window": _WINDOW,
            "compacts_at": 0.8,
            "read": {"name": "read_file", "arguments": {"path": "{{ path }}"}},
            "summary_requests_have": [cls._BRIEF],
        }

    @classmethod
    def main(cls, words):
        agent = cls(words[0])
        with contextlib.ExitStack() as stack:
            try:
                agent._connect(stack)
                reply = agent._turn(sys.stdin.buffer.read().decode("utf-8", "replace"))
            except _Failed as error:
                print(error, file=sys.stderr)
                return 1
        sys.stdout.buffer.write(_utf8(reply) + b"\n")
        return 0

    def __init__(self, session):
        folder = Path.home() / ".journal"
        self._settings = json.loads((folder / "settings.json").read_bytes())
        self._room = int(self._settings["window"]) * 4
        self._log = folder / f"{session}.jsonl"
        self._summary, self._messages, self._tools, self._routes = "", [], [], {}
        self._log.touch()
        data = self._log.read_bytes()
        whole = data[: data.rfind(b"\n") + 1]
        os.truncate(self._log, len(whole))
        for line in whole.split(b"\n")[:-1]:
            self._apply(json.loads(line))

    def _connect(self, stack):
        self._offer("read_file", "Read a file.", _PATH)
        for name, server in self._settings["servers"].items():
            client = _Mcp([server["command"], *server["args"]])
            stack.callback(client._close)
            for tool in client._list():
                full = f"mcp__{name}__{tool['name']}"
                self._routes[full] = client, tool["name"]
                self._offer(full, tool.get("description", full), tool["inputSchema"])

    def _offer(self, name, description, parameters):
        function = {"name": name, "description": description, "parameters": parameters}
        self._tools.append({"type": "function", "function": function})

    def _apply(self, record):
        if "role" in record:
            self._messages.append(record)
        else:
            self._summary, self._messages = record["summary"], list(record["keep"])

    def _record(self, **record):
        with self._log.open("ab") as log:
            log.write(_json(record) + b"\n")
        self._apply(record)

    def _open_calls(self):
        waiting = []
        for message in self._messages:
            waiting = [each for each in waiting if each != message.get("tool_call_id")]
            waiting += [call["id"] for call in message.get("tool_calls", ())]
        return waiting

    def _instructions(self):
        return _text_of("AGENTS.md") if os.path.exists("AGENTS.md") else ""  # noqa: PTH110

    def _context(self):
        system = f"You are a coding agent.\n\n{self._instructions()}\n\nFollow the rules above."
        head = [{"role": "system", "content": system}]
        if self._summary:
            head.append({"role": "user", "content": f"Notes so far:\n{self._summary}"})
        return head + self._messages

    def _turn(self, text):
        for call in self._open_calls():
            self._record(role="tool", tool_call_id=call, content="The call was interrupted.")
        self._record(role="user", content=text if text.strip() else "(no text)")
        may_compact = True
        while True:
            size = _weight(self._context()) + len(_json(self._tools))
            if may_compact and size > 0.8 * self._room:
                may_compact = self._compact(tight=False)
            reply = self._next_reply()
            self._record(**reply)
            if "tool_calls" not in reply:
                return reply["content"]
            for call in reply["tool_calls"]:
                self._record(role="tool", tool_call_id=call["id"], content=self._run(call))

    def _run(self, call):
        name = call["function"]["name"]
        try:
            arguments = json.loads(call["function"]["arguments"])
            if name == "read_file":
                result = _text_of(arguments["path"])
            else:
                client, tool = self._routes[name]
                result = client._call(tool, arguments)
        except _BROKEN as error:
            result = f"The tool failed: {error}"
        return _clip(result, self._room / 5) or "(no output)"

    def _next_reply(self):
        overflows = 0
        for attempt in range(5):
            try:
                return self._complete(self._context(), tools=self._tools)
            except _Overflow:
                overflows += 1
                if overflows > 2 or not self._make_room(tight=overflows > 1):
                    raise
            except _Failed:
                time.sleep(0.05 * 2**attempt)
        raise _Failed("The provider gave no reply.")

    def _make_room(self, tight):
        return self._compact(tight)

    def _complete(self, messages, **more):
        url = urlsplit(os.environ["OPENAI_BASE_URL"])
        key = os.environ["OPENAI_API_KEY"]
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
        body = _json({"model": self._settings["model"], "messages": messages, **more})
        try:
            with contextlib.closing(http.client.HTTPConnection(url.netloc, timeout=60)) as link:
                link.request("POST", f"{url.path}/chat/completions", body, headers)
                response = link.getresponse()
                data = response.read()
            if response.status != 200:
                overflow = b"context_length_exceeded" in data
                raise (_Overflow if overflow else _Failed)(f"Status {response.status}")
            choice = json.loads(data)["choices"][0]
            text, calls = choice["message"].get("content") or "", []
            for call in choice["message"].get("tool_calls") or ():
                name, arguments = call["function"]["name"], call["function"]["arguments"] or "{}"
                json.loads(arguments)
                function = {"name": name, "arguments": arguments}
                calls.append({"id": call["id"], "type": "function", "function": function})
        except _BROKEN as error:
            raise _Failed(repr(error)) from error
        if choice.get("finish_reason") not in ("stop", "tool_calls") or not (text.strip() or calls):
            raise _Failed("The reply is empty or unfinished.")
        reply = {"role": "assistant", "content": text if text.strip() else None}
        return reply | ({"tool_calls": calls} if calls else {})

    def _compact(self, tight):
        messages = self._messages
        asked = max(i for i, each in enumerate(messages) if each["role"] == "user")
        cut = max(i for i, each in enumerate(messages) if each["role"] != "tool")
        if tight or cut == asked or _weight(messages[cut:]) > self._room / 6:
            cut = len(messages)
        current = _clip(messages[asked]["content"], 0 if tight else self._room / 6)
        keep = [{"role": "user", "content": current}, *messages[cut:]]
        if keep == messages:
            return not tight and self._compact(tight=True)
        summary = self._summarise(messages[:cut])
        if summary:
            self._record(summary=summary, keep=keep)
        return bool(summary)

    def _summarise(self, messages):
        lines = [
            f"{each['role']}: {each['content'] or ''}"
            + "".join(f"\ncalls {call['function']}" for call in each.get("tool_calls", ()))
            for each in messages
        ]
        summary, room, failures = self._summary, 0.6 * self._room, 0
        while lines:
            part = [_clip(lines[0], room)]
            for line in lines[1:]:
                if _weight(part) + _weight(line) > room:
                    break
                part.append(line)
            text = "\n\n".join(["Running notes:", summary, "Transcript:", *part, "Write them now."])
            request = [{"role": "system", "content": self._BRIEF}]
            request.append({"role": "user", "content": text})
            try:
                reply = self._complete(request)
                if "tool_calls" in reply:
                    raise _Failed("That is no summary.")
                summary, lines = reply["content"], lines[len(part) :]
            except _Failed as error:
                failures += 1
                if failures == 6:
                    return None
                if isinstance(error, _Overflow):
                    room = min(room, _weight(part)) / 2
                else:
                    time.sleep(0.05 * failures)
        return summary


class Daemon:
    """A server of ACP, with streamed and cached Messages, a fixed window and rows in SQLite.

    It goes by the provider's usage. At 70% it replaces everything, the current message too, by
    summaries of independent parts. A round is stored with all its results, or not at all.
    """

    recipe = {}  # noqa: RUF012
    _BRIEF = "You write handover reports for a colleague."
    _SYSTEM = "You help with the project in the working directory."
    _output = threading.Lock()

    @classmethod
    def whole_recipe(cls, command):
        return {
            "format": 1,
            "acp": [*command, "{{ url }}", "{{ model }}"],
            "env": {"ANTHROPIC_API_KEY": "{{ key }}"},
            "window": _WINDOW,
            "instruction_file": "RULES.md",
            "tool": {"name": "kit_lookup", "arguments": "{{ arguments }}"},
            "read": {"name": "View", "arguments": {"path": "{{ path }}"}},
            "summary_requests_have": [cls._BRIEF],
        }

    @classmethod
    def main(cls, words):
        sessions = {}
        for line in sys.stdin.buffer:
            message = json.loads(line) if line.strip() else {}
            method, params = message.get("method"), message.get("params") or {}
            number, session = message.get("id"), sessions.get(params.get("sessionId"))
            if method == "initialize":
                result = {"protocolVersion": 1, "agentCapabilities": {"loadSession": True}}
                cls._send(id=number, result=result | {"authMethods": []})
            elif method in ("session/new", "session/load"):
                name = params.get("sessionId") or str(uuid.uuid4())
                sessions[name] = cls(words, name, params)
                sessions[name]._replay()
                cls._send(id=number, result={"sessionId": name} if method == "session/new" else {})
            elif method == "session/prompt" and session:
                session._join()
                session._stop.clear()
                session._worker = threading.Thread(target=session._prompt, args=(number, params))
                session._worker.start()
            elif method == "session/cancel" and session:
                session._stop.set()
            elif method and number is not None:
                cls._send(id=number, error={"code": -32601, "message": "No such method here."})
        for session in sessions.values():
            session._stop.set()
            session._join()
        return 0

    @classmethod
    def _send(cls, **message):
        with cls._output:
            print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def __init__(self, words, name, params):
        self._url, self._model = words
        self._name, self._folder = name, Path(params["cwd"])
        self._servers = params.get("mcpServers") or []
        self._stop, self._worker = threading.Event(), None
        self._tools, self._routes, self._draft = [], {}, []
        self._db = sqlite3.connect(Path.home() / "daemon.db", check_same_thread=False)
        self._db.execute("create table if not exists chats (name text primary key, state text)")
        row = self._db.execute("select state from chats where name = ?", (name,)).fetchone()
        # An entry is a kind (user, reply, results or summary) and its blocks.
        self._entries, self._used = json.loads(row[0]) if row else ([], 0)

    def _join(self):
        if self._worker:
            self._worker.join()

    def _save(self, entries, used=None):
        """Without `used`, the size is estimated."""
        self._entries = entries
        if used is None:
            used = (_weight([self._SYSTEM, self._context()]) + len(_json(self._tools))) // 4
        self._used = used
        with self._db:
            state = json.dumps([entries, used])
            self._db.execute("replace into chats values (?, ?)", (self._name, state))

    def _update(self, kind, **fields):
        update = {"sessionUpdate": kind, **fields}
        self._send(method="session/update", params={"sessionId": self._name, "update": update})

    def _show(self, kind, blocks):
        for block in blocks:
            if block["type"] == "text":
                chunk = "user_message_chunk" if kind == "user" else "agent_message_chunk"
                self._update(chunk, content=block)

    def _replay(self):
        for kind, blocks in self._entries:
            self._show(kind, blocks)

    def _wait(self, work, *arguments):
        """Runs what may block, and leaves it behind on a cancel."""
        outcome = []

        def run():
            try:
                outcome.append((work(*arguments), None))
            except Exception as error:
                outcome.append((None, error))

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        while thread.is_alive():
            thread.join(0.02)
            if self._stop.is_set():
                raise _Cancelled
        value, error = outcome[0]
        if error:
            raise error
        return value

    def _pause(self):
        if self._stop.wait(0.2):
            raise _Cancelled

    def _prompt(self, number, params):
        text = "\n".join(block.get("text", "") for block in params["prompt"])
        try:
            with contextlib.ExitStack() as stack:
                self._connect(stack)
                self._turn(text if text.strip() else "(no text)")
            answer = {"result": {"stopReason": "end_turn"}}
        except _Cancelled:
            answer = {"result": {"stopReason": "cancelled"}}
        except Exception as error:
            answer = {"error": {"code": -32603, "message": repr(error)}}
        self._update("usage_update", used=self._used, size=_WINDOW)
        self._send(id=number, **answer)

    def _connect(self, stack):
        self._tools = [{"name": "View", "description": "Shows a file.", "input_schema": _PATH}]
        for server in self._servers:
            env = [(each["name"], each["value"]) for each in server.get("env") or ()]
            client = _Mcp([server["command"], *server.get("args", ())], env)
            stack.callback(client._close)
            for tool in self._wait(client._list):
                full = f"{server['name']}_{tool['name']}"
                self._routes[full] = client, tool["name"]
                about = {"name": full, "description": tool.get("description", full)}
                self._tools.append(about | {"input_schema": tool["inputSchema"]})

    def _context(self):
        messages = [
            {"role": "assistant" if kind == "reply" else "user", "content": list(blocks)}
            for kind, blocks in self._entries
        ]
        rules = self._folder / "RULES.md"
        if rules.exists() and messages:
            text = f"<rules>\n{_text_of(rules)}\n</rules>"
            messages[0]["content"].insert(0, {"type": "text", "text": text})
        return messages

    def _turn(self, text):
        blocks = [{"type": "text", "text": text}]
        used = self._used + _weight(blocks) // 4 if self._entries else None
        self._save([*self._entries, ["user", blocks]], used)
        may_compact = True
        while True:
            if may_compact and self._used > 0.7 * _WINDOW:
                may_compact = self._compact()
            blocks, tokens = self._next_reply()
            self._show("reply", blocks)
            results = [self._run(block) for block in blocks if block["type"] == "tool_use"]
            added = [["reply", blocks]] + ([["results", results]] if results else [])
            self._save(self._entries + added, tokens + _weight(added) // 4 if tokens else None)
            if not results:
                return

    def _run(self, call):
        try:
            if call["name"] == "View":
                text = _text_of(self._folder / call["input"]["path"])
            else:
                client, tool = self._routes[call["name"]]
                text = self._wait(client._call, tool, call["input"])
        except _BROKEN as error:
            text = f"Error: {error}"
        text = _clip(text, _WINDOW) if text.strip() else "(nothing)"
        return {"type": "tool_result", "tool_use_id": call["id"], "content": text}

    def _next_reply(self):
        compacted = False
        for _ in range(4):
            messages = self._context()
            last = messages[-1]["content"]
            last[-1] = last[-1] | {"cache_control": {"type": "ephemeral"}}
            try:
                return self._stream(system=self._SYSTEM, tools=self._tools, messages=messages)
            except _Overflow:
                if compacted or not self._compact():
                    raise
                compacted = True
            except _Failed:
                self._pause()
        raise _Failed("No reply came.")

    def _stream(self, **fields):
        url = urlsplit(self._url)
        body = _json({"model": self._model, "max_tokens": 4096, "stream": True, **fields})
        link, self._draft = http.client.HTTPConnection(url.netloc, timeout=60), []
        try:
            link.connect()
            wire = link.sock
            try:
                return self._wait(self._exchange, link, url.path, body, self._draft)
            finally:
                with contextlib.suppress(OSError):
                    wire.shutdown(socket.SHUT_RDWR)
        except _BROKEN as error:
            raise _Failed(repr(error)) from error

    def _exchange(self, link, prefix, body, draft):
        headers = {"content-type": "application/json", "anthropic-version": "2023-06-01"}
        headers["x-api-key"] = os.environ["ANTHROPIC_API_KEY"]
        usage, reason = {}, None
        with contextlib.closing(link):
            link.request("POST", f"{prefix}/v1/messages", body, headers)
            response = link.getresponse()
            if response.status != 200:
                overflow = b"prompt is too long" in response.read()
                raise (_Overflow if overflow else _Failed)(f"Status {response.status}")
            for line in response:
                event = json.loads(line[5:]) if line.startswith(b"data:") else {"type": ""}
                counts = event.get("message", event).get("usage") or {}
                usage |= {key: count for key, count in counts.items() if count}
                reason = event.get("delta", {}).get("stop_reason") or reason
                self._absorb(event, draft)
                if event["type"] == "message_stop":
                    break
        calls = [block for block in draft if block["type"] == "tool_use"]
        blocks = [block for block in draft if block in calls or block.get("text", "").strip()]
        finished = all(isinstance(call["input"], dict) for call in calls)
        if reason not in ("end_turn", "tool_use") or not blocks or not finished:
            raise _Failed("The reply is empty or unfinished.")
        return blocks, sum(count for key, count in usage.items() if key.endswith("input_tokens"))

    def _absorb(self, event, draft):
        if event["type"] == "error":
            raise _Failed("The stream reported an error.")
        if event["type"] == "content_block_start":
            block = event["content_block"]
            if block["type"] == "tool_use":
                draft.append({key: block[key] for key in ("type", "id", "name")} | {"input": ""})
            else:
                draft.append({"type": "text", "text": block.get("text", "")})
        elif event["type"] == "content_block_delta":
            block = draft[event["index"]]
            if block["type"] == "tool_use":
                block["input"] += event["delta"].get("partial_json", "")
            else:
                block["text"] += event["delta"].get("text", "")
        elif event["type"] == "content_block_stop" and "input" in (block := draft[event["index"]]):
            block["input"] = json.loads(block["input"] or "{}")

    def _compact(self):
        if [kind for kind, _ in self._entries] == ["summary"]:
            return False
        texts = [
            (kind, block.get("text") or block.get("content") or f"{block['name']} {block['input']}")
            for kind, blocks in self._entries
            for block in blocks
        ]
        self._attempts_left = 8
        try:
            reports = self._reports(texts)
        except _Failed:
            return False
        text = "\n\n".join(["A colleague hands this work over:", *reports, "Carry on from there."])
        self._save([["summary", [{"type": "text", "text": text}]]])
        return True

    def _reports(self, texts):
        log = "\n".join(f"<{kind}>\n{text}\n</{kind}>" for kind, text in texts)
        messages = [{"role": "user", "content": f"Here is the log.\n{log}\nReport on that log."}]
        while _weight(log) < 0.85 * 4 * _WINDOW:
            try:
                blocks, _ = self._stream(system=self._BRIEF, messages=messages)
                if any(block["type"] != "text" for block in blocks):
                    raise _Failed("That is no report.")
                return ["".join(block["text"] for block in blocks)]
            except _Failed as error:
                self._attempts_left -= 1
                if not self._attempts_left:
                    raise
                if isinstance(error, _Overflow):
                    break
                self._pause()
        if len(texts) > 1:
            half = _weight(texts) / 2
            cut = min(range(1, len(texts)), key=lambda i: abs(_weight(texts[:i]) - half))
            return self._reports(texts[:cut]) + self._reports(texts[cut:])
        kind, text = texts[0]
        if kind == "summary" or _weight(text) <= _SHORT:
            raise _Failed("Nothing more can be cut.")
        return self._reports([(kind, _clip(text, _weight(text) / 2))])


class RepairsOnlyTheLastMessage(Journal):
    """Looks for interrupted calls only in the last message of the log.

    After a kill in the second of two parallel calls, that is a result, and the call stays open.
    """

    breaks = "tool-pairs"

    def _open_calls(self):
        last = self._messages[-1] if self._messages else {}
        return [call["id"] for call in last.get("tool_calls", ())]


class TrimsAsALastResort(Journal):
    """If the provider rejects the context and no summary comes, drops the older half of the turns.

    A failed summary alone, or an overflow alone, loses nothing.
    """

    breaks = "failed-summary-loses-nothing"

    def _make_room(self, tight):
        if super()._make_room(tight):
            return True
        starts = [i for i, each in enumerate(self._messages) if each["role"] == "user"]
        self._record(summary=self._summary, keep=self._messages[starts[len(starts) // 2] :])
        return len(starts) > 1


class CapsTheInstructions(Journal):
    """Gives the instruction file a twentieth of the window, and silently drops its later lines."""

    breaks = "keeps-instructions"

    def _instructions(self):
        text, room = super()._instructions(), self._room // 20
        return text if len(text) <= room else text[:room].rpartition("\n")[0]


class KeepsTheCancelledDraft(Daemon):
    """Stores what had been streamed before a cancel, and closes its calls.

    If a call was still streaming, its `input` is half of a JSON text, and not an object.
    """

    breaks = "well-formed"

    def _stream(self, **fields):
        try:
            return super()._stream(**fields)
        except _Cancelled:
            blocks = [dict(each) for each in self._draft if each.get("text", "call").strip()]
            closed = {"type": "tool_result", "content": "Cancelled by the user."}
            results = [closed | {"tool_use_id": each["id"]} for each in blocks if "id" in each]
            added = [each for each in (["reply", blocks], ["results", results]) if each[1]]
            if "tools" in fields:
                self._save(self._entries + added)
            raise


class TakesBackTheSummary(Daemon):
    """Takes a failed turn back, up to and including the last text in the user's role.

    If the turn had compacted before it failed, that text is the summary of the whole session.
    """

    breaks = "remembers"

    def _turn(self, text):
        try:
            super()._turn(text)
        except _Failed:
            kinds = [kind for kind, _ in self._entries]
            start = max(i for i, kind in enumerate(kinds) if kind not in ("reply", "results"))
            self._save(self._entries[:start])
            raise


class StaysBusyAfterACancel(Daemon):
    """Refuses prompts during a compaction. A cancel during the summary never clears the flag."""

    breaks = "answers"
    _compacting = False

    def _compact(self):
        self._compacting = True
        done = super()._compact()
        self._compacting = False
        return done

    def _turn(self, text):
        if self._compacting:
            raise _Failed("The session is being compacted. Try again in a moment.")
        super()._turn(text)


if __name__ == "__main__":
    sys.exit(globals()[sys.argv[1]].main(sys.argv[2:]))
