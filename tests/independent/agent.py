"""Agents that were model-written from the manual, without sight of the checks."""

import argparse
import contextlib
import fcntl
import http.client
import json
import os
import queue
import re
import sqlite3
import subprocess
import sys
import threading
import time
import uuid
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

_SMALL = 2400  # bytes; texts up to this size are never cut
_CLEARED = "[Old tool output cleared. Call the tool again if you need it.]"


class _Failure(Exception):
    """A request or a turn that did not work."""


class _Rejected(_Failure):
    """Sending the same request again will not help."""


class _Overflow(_Rejected):
    """The request is too long."""


class _Cancelled(Exception):
    """The user stopped the turn."""


def _user(text):
    return {"role": "user", "text": text}


def _assistant(text, calls=()):
    return {"role": "assistant", "text": text, "calls": list(calls)}


def _result(call, text):
    return {"role": "tool", "text": text or "(no output)", "call": call}


def _tokens(messages):
    texts = (m["text"] + "".join(c["args"] for c in m.get("calls", ())) for m in messages)
    return sum(len(text.encode()) // 4 + 3 for text in texts)


def _clip(text, limit):
    data, limit = text.encode(), max(int(limit), _SMALL)
    if len(data) <= limit:
        return text
    half = limit // 2 - 20
    head, tail = data[:half].decode(errors="ignore"), data[-half:].decode(errors="ignore")
    return f"{head}\n[... middle left out ...]\n{tail}"


def _tool(name, description, *fields):
    properties = {field: {"type": "string"} for field in fields}
    schema = {"type": "object", "properties": properties, "required": list(fields)}
    return {"name": name, "description": description, "parameters": schema}


def _join(turns, role, key, parts):
    """Add parts to a list of turns whose roles must alternate."""
    if turns and turns[-1]["role"] == role:
        turns[-1][key] += parts
    else:
        turns.append({"role": role, key: parts})


# Providers


class _Reply:
    def __init__(self):
        self.text, self.calls, self.id = "", [], None
        self.finish = None  # None, "done" or "cut"
        self.input = self.output = self.cached = 0


class _Api:
    too_long = re.compile(
        r"context.length|context (window|limit)|too long|exceeds the maximum number of tokens"
    )

    def __init__(self, settings, stream):
        self.url, self.key = urlsplit(settings["url"]), os.environ.get("SCOUT_API_KEY", "")
        self.model, self.stream = settings["model"], stream

    def headers(self):
        return {"Authorization": f"Bearer {self.key}"}

    def post(self, path, body):
        secure = self.url.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        headers = {"Content-Type": "application/json", **self.headers()}
        try:
            with contextlib.closing(kind(self.url.netloc, timeout=300)) as link:
                link.request("POST", self.url.path + path, json.dumps(body).encode(), headers)
                response = link.getresponse()
                try:
                    data = response.read()
                except http.client.IncompleteRead as error:
                    data = error.partial
        except (OSError, http.client.HTTPException) as error:
            raise _Failure(f"connection failed: {error}") from error
        text, status = data.decode(errors="replace"), response.status
        if status == 200:
            return text
        if status in (400, 413) and self.too_long.search(text):
            raise _Overflow(text)
        raise (_Failure if status in (408, 429) or status >= 500 else _Rejected)(text)

    def send(self, system, messages, tools, **options):
        text = self.post(*self.request(system, messages, tools, **options))
        lines = [x[5:] for x in text.split("\n") if x.startswith("data:")]
        reply = _Reply()
        for line in lines if self.stream else [text]:
            try:
                event = json.loads(line)
            except ValueError:  # [DONE], or a torn last event
                break
            if event.get("error"):
                raise _Failure(json.dumps(event["error"]))
            self.absorb(reply, event)
        for call in reply.calls:
            call["args"] = call["args"] or "{}"
        return reply


class _Chat(_Api):
    def request(self, system, messages, tools, as_json=False):
        wire = [{"role": "system", "content": system}]
        for m in messages:
            item = {"role": m["role"], "content": m["text"]}
            if m["role"] == "tool":
                item["tool_call_id"] = m["call"]["id"]
            elif m.get("calls"):
                item["content"] = m["text"] or None
                item["tool_calls"] = [
                    {
                        "id": c["id"],
                        "type": "function",
                        "function": {"name": c["name"], "arguments": c["args"]},
                    }
                    for c in m["calls"]
                ]
            wire.append(item)
        body = {"model": self.model, "messages": wire}
        if tools:
            body["tools"] = [{"type": "function", "function": t} for t in tools]
        if self.stream:
            body.update(stream=True, stream_options={"include_usage": True})
        if as_json:
            body["response_format"] = {"type": "json_object"}
        return "/v1/chat/completions", body

    def absorb(self, reply, event):
        if usage := event.get("usage"):
            reply.input, reply.output = usage["prompt_tokens"], usage["completion_tokens"]
            reply.cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens", 0)
        for choice in event.get("choices") or ():
            delta = choice.get("delta") or choice.get("message") or {}
            reply.text += delta.get("content") or ""
            for piece in delta.get("tool_calls") or ():
                index = piece.get("index", len(reply.calls))
                while index >= len(reply.calls):
                    reply.calls.append({"id": "", "name": "", "args": ""})
                call, function = reply.calls[index], piece.get("function") or {}
                call["id"] = piece.get("id") or call["id"]
                call["name"] = function.get("name") or call["name"]
                call["args"] += function.get("arguments") or ""
            if reason := choice.get("finish_reason"):
                reply.finish = "done" if reason in ("stop", "tool_calls") else "cut"


class _Responses(_Api):
    def request(self, system, messages, tools, store=False, previous=None):
        items = []
        for m in messages:
            if m["role"] == "tool":
                output = {"call_id": m["call"]["id"], "output": m["text"]}
                items.append({"type": "function_call_output", **output})
            elif m["text"]:
                kind = "output_text" if m["role"] == "assistant" else "input_text"
                content = [{"type": kind, "text": m["text"]}]
                items.append({"type": "message", "role": m["role"], "content": content})
            for c in m.get("calls", ()):
                call = {"call_id": c["id"], "name": c["name"], "arguments": c["args"]}
                items.append({"type": "function_call", **call})
        body = {"model": self.model, "instructions": system, "input": items}
        body.update(store=store, stream=self.stream)
        if tools:
            body["tools"] = [{"type": "function", **t} for t in tools]
        if previous:
            body["previous_response_id"] = previous
        return "/v1/responses", body

    def absorb(self, reply, event):
        if self.stream:
            if event.get("type") not in ("response.completed", "response.incomplete"):
                return
            event = event["response"]
        reply.id = event.get("id")
        reply.finish = {"completed": "done", "incomplete": "cut"}.get(event.get("status"))
        usage = event.get("usage") or {}
        reply.input, reply.output = usage.get("input_tokens", 0), usage.get("output_tokens", 0)
        reply.cached = (usage.get("input_tokens_details") or {}).get("cached_tokens", 0)
        for item in event.get("output") or ():
            if item["type"] == "message":
                reply.text += "".join(part.get("text", "") for part in item["content"])
            elif item["type"] == "function_call":
                call = {"id": item["call_id"], "name": item["name"], "args": item["arguments"]}
                reply.calls.append(call)


class _Anthropic(_Api):
    def headers(self):
        return {"x-api-key": self.key, "anthropic-version": "2023-06-01"}

    def request(self, system, messages, tools, cache=False):
        turns = []
        for m in messages:
            if m["role"] == "tool":
                block = {"tool_use_id": m["call"]["id"], "content": m["text"]}
                _join(turns, "user", "content", [{"type": "tool_result", **block}])
                continue
            blocks = [{"type": "text", "text": m["text"]}] if m["text"] else []
            for c in m.get("calls", ()):
                block = {"id": c["id"], "name": c["name"], "input": json.loads(c["args"])}
                blocks.append({"type": "tool_use", **block})
            _join(turns, m["role"], "content", blocks)
        body = {"model": self.model, "max_tokens": 2048, "system": system, "messages": turns}
        body["stream"] = self.stream
        if cache:
            mark = {"cache_control": {"type": "ephemeral"}}
            body["system"] = [{"type": "text", "text": system, **mark}]
            turns[-1]["content"][-1].update(mark)
        if tools:
            body["tools"] = [
                {"name": t["name"], "description": t["description"]}
                | {"input_schema": t["parameters"]}
                for t in tools
            ]
        return "/v1/messages", body

    def absorb(self, reply, event):
        event = event.get("message", event)
        delta, usage = event.get("delta") or {}, event.get("usage") or {}
        if usage.get("input_tokens") is not None:
            reply.cached = usage.get("cache_read_input_tokens") or reply.cached
            written = usage.get("cache_creation_input_tokens") or 0
            reply.input = max(reply.input, usage["input_tokens"] + reply.cached + written)
        reply.output = usage.get("output_tokens") or reply.output
        for block in event.get("content") or [event.get("content_block") or {}]:
            reply.text += block.get("text", "")
            if block.get("type") == "tool_use":
                args = json.dumps(block["input"]) if block.get("input") else ""
                reply.calls.append({"id": block["id"], "name": block["name"], "args": args})
        reply.text += delta.get("text", "")
        if delta.get("partial_json"):
            reply.calls[-1]["args"] += delta["partial_json"]
        if reason := event.get("stop_reason") or delta.get("stop_reason"):
            reply.finish = "done" if reason in ("end_turn", "tool_use") else "cut"


class _Gemini(_Api):
    def headers(self):
        return {"x-goog-api-key": self.key}

    def request(self, system, messages, tools):
        turns, before = [], None
        for m in messages:
            if m["role"] == "tool":
                part = {k: m["call"][k] for k in ("id", "name") if m["call"][k]}
                part["response"] = {"output": m["text"]}
                _join(turns, "user", "parts", [{"functionResponse": part}])
            else:
                if before == "tool" and m["role"] == "user":
                    _join(turns, "model", "parts", [{"text": "(I was interrupted here.)"}])
                parts = [{"text": m["text"]}] if m["text"] else []
                for c in m.get("calls", ()):
                    call = {k: c[k] for k in ("id", "name") if c[k]}
                    call["args"] = json.loads(c["args"])
                    parts.append({"functionCall": call, **c["signed"]})
                _join(turns, "user" if m["role"] == "user" else "model", "parts", parts)
            before = m["role"]
        body = {"systemInstruction": {"parts": [{"text": system}]}, "contents": turns}
        if tools:
            body["tools"] = [{"functionDeclarations": tools}]
        verb = "streamGenerateContent?alt=sse" if self.stream else "generateContent"
        return f"/v1beta/models/{self.model}:{verb}", body

    def count(self, system, messages, tools):
        body = {"model": f"models/{self.model}", **self.request(system, messages, tools)[1]}
        path = f"/v1beta/models/{self.model}:countTokens"
        return json.loads(self.post(path, {"generateContentRequest": body}))["totalTokens"]

    def absorb(self, reply, event):
        usage = event.get("usageMetadata") or {}
        reply.input = usage.get("promptTokenCount", reply.input)
        reply.output = usage.get("candidatesTokenCount", reply.output)
        for candidate in event.get("candidates") or ():
            for part in (candidate.get("content") or {}).get("parts") or ():
                reply.text += "" if part.get("thought") else part.get("text", "")
                if call := part.get("functionCall"):
                    signed = {k: v for k, v in part.items() if k == "thoughtSignature"}
                    args = json.dumps(call.get("args") or {})
                    reply.calls.append(
                        {"id": call.get("id"), "name": call["name"], "args": args, "signed": signed}
                    )
            if reason := candidate.get("finishReason"):
                reply.finish = "done" if reason == "STOP" else "cut"


# Storage. Each write is atomic: some fields are replaced, and some messages are added.


class _Log:
    def __init__(self, stem):
        self.path = stem.with_suffix(".jsonl")

    def load(self):
        state = {"messages": []}
        if self.path.exists():
            data = self.path.read_bytes()
            whole = data.rfind(b"\n") + 1
            os.truncate(self.path, whole)  # a kill may have torn the last line
            for line in data[:whole].splitlines():
                self.replay(state, json.loads(line))
        return state

    def replay(self, state, event):
        state.update(event["set"])
        state["messages"] += event["add"]

    def write(self, state, fields, added):
        with self.path.open("a") as file:
            file.write(json.dumps({"set": fields, "add": added}) + "\n")


class _Snapshot:
    def __init__(self, stem):
        self.path = stem.with_suffix(".json")

    def load(self):
        return json.loads(self.path.read_text()) if self.path.exists() else {"messages": []}

    def write(self, state, fields, added):
        draft = self.path.with_suffix(".tmp")
        draft.write_text(json.dumps(state))
        draft.replace(self.path)


class _Database:
    def __init__(self, stem):
        self.db = sqlite3.connect(stem.with_suffix(".db"), check_same_thread=False)
        self.db.executescript(
            "PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS field (name TEXT PRIMARY KEY, value TEXT);"
            "CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, live INT, body TEXT);"
        )

    def load(self):
        state = {k: json.loads(v) for k, v in self.db.execute("SELECT * FROM field")}
        rows = self.db.execute("SELECT body FROM message WHERE live ORDER BY id")
        return {**state, "messages": [json.loads(body) for (body,) in rows]}

    def write(self, state, fields, added):
        with self.db:
            if "messages" in fields:
                self.db.execute("UPDATE message SET live = 0")
                added = state["messages"]
            rows = [(k, json.dumps(v)) for k, v in fields.items() if k != "messages"]
            self.db.executemany("REPLACE INTO field VALUES (?, ?)", rows)
            rows = [(json.dumps(m),) for m in added]
            self.db.executemany("INSERT INTO message VALUES (NULL, 1, ?)", rows)


# MCP and ACP


class _Mcp:
    def __init__(self, spec, cwd):
        env = {**os.environ, **{e["name"]: e["value"] for e in spec.get("env", ())}}
        command, pipe = [spec["command"], *spec["args"]], subprocess.PIPE
        self.child = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, cwd=cwd)
        self.serial = 0
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self.ask("initialize", {**hello, "clientInfo": {"name": "scout", "version": "1"}})
        self.tell(method="notifications/initialized")
        self.tools = self.ask("tools/list", {})["tools"]

    def tell(self, **message):
        self.child.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.child.stdin.flush()

    def ask(self, method, params):
        self.serial += 1
        self.tell(id=self.serial, method=method, params=params)
        for line in self.child.stdout:
            message = json.loads(line)
            if message.get("id") == self.serial and "method" not in message:
                if "error" in message:
                    raise OSError(message["error"].get("message"))
                return message["result"]
        raise OSError("the MCP server has gone")

    def close(self):
        self.child.kill()
        self.child.wait()


class _AcpServer:
    def __init__(self, design):
        self.design, self.sessions, self.answers = design, {}, {}
        self.writing = threading.Lock()

    def tell(self, **message):
        with self.writing:
            print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def ask(self, method, params):
        name = uuid.uuid4().hex
        box = self.answers[name] = queue.SimpleQueue()
        self.tell(id=name, method=method, params=params)
        return box.get()

    def serve(self):
        for line in filter(bytes.strip, sys.stdin.buffer):
            message = json.loads(line)
            method, params = message.get("method"), message.get("params") or {}
            agent = self.sessions.get(params.get("sessionId"))
            if method is None:
                if box := self.answers.pop(message.get("id"), None):
                    box.put(message.get("result") or {})
            elif method == "session/cancel" and agent:
                agent.stop.set()
            elif "id" in message:
                if agent and not agent.busy:
                    agent.stop.clear()
                job = (message["id"], method, params)
                threading.Thread(target=self.answer, args=job, daemon=True).start()
        for agent in self.sessions.values():
            agent.disconnect()

    def answer(self, serial, method, params):
        try:
            result = self.handle(method, params)
        except Exception as error:
            code = -32601 if isinstance(error, NotImplementedError) else -32603
            self.tell(id=serial, error={"code": code, "message": str(error)})
        else:
            self.tell(id=serial, result=result)

    def handle(self, method, params):
        if method == "initialize":
            able = {"loadSession": True}
            return {"protocolVersion": 1, "agentCapabilities": able, "authMethods": []}
        if method == "session/prompt":
            text = "\n".join(b["text"] for b in params["prompt"] if b["type"] == "text")
            return {"stopReason": self.sessions[params["sessionId"]].prompt(text)}
        if method not in ("session/new", "session/load"):
            raise NotImplementedError(method)
        name = params.get("sessionId") or str(uuid.uuid4())
        agent = self.design(name, Path(params["cwd"]), params.get("mcpServers", ()), self)
        self.sessions[name] = agent
        if method == "session/new":
            agent.begin()
            return {"sessionId": name}
        agent.resume()
        for m in agent.messages:
            if m["role"] != "tool" and m["text"]:
                agent.show(m["text"], "user" if m["role"] == "user" else "agent")
        return {}


# The agent loop


class _Agent:
    recipe = None
    warns = ()

    api, stream, store = _Chat, True, _Log
    drives = ("process",)
    by_stdin = with_mcp = False
    threshold, keep = 0.8, 0.2  # shares of the window
    part_share = 0.9  # the most that one request for a summary holds
    attempts = 3
    persona = "You are Scout, a coding assistant. Look things up before you answer."
    summary_system = "You keep the running notes of a coding session."
    summary_ask = "Rewrite the notes so that they cover all of the above. Keep every request."

    def __init__(self, name, cwd, servers=(), client=None):
        home = Path.home() / ".scout"
        settings = json.loads((home / "settings.json").read_text())
        self.name, self.cwd, self.client, self.home = name, cwd, client, home
        self.window = int(settings["window"])
        self.provider = self.api(settings, self.stream)
        self.disk = self.store(home / f"session-{name}")
        self.state = {"summaries": [], **self.disk.load()}
        self.specs = {s["name"]: s for s in [*settings.get("mcp", ()), *servers]}
        self.servers, self.rules = {}, ""
        self.stop, self.busy = threading.Event(), False
        self.part_size = int(self.window * self.part_share)

    @classmethod
    def whole_recipe(cls, command):
        settings = {"url": "{{ url }}", "model": "{{ model }}", "window": "{{ window }}"}
        if cls.with_mcp:
            server = {"name": "kit", "command": "{{ mcp_command }}", "args": "{{ mcp_args }}"}
            settings["mcp"] = [server]
        recipe = {
            "format": 1,
            "name": cls.__name__,
            "window": 16000,
            "env": {"SCOUT_API_KEY": "{{ key }}"},
            "files": {".scout/settings.json": settings},
            "read": {"name": "read_file", "arguments": {"path": "{{ path }}"}},
        }
        if "process" in cls.drives:
            words = [*command, "--session={{ session }}"]
            if cls.by_stdin:
                recipe["stdin"] = "{{ text }}"
            else:
                words.append("--prompt={{ text }}")
            recipe.update(start=words, resume=[*words, "--resume"])
        if "acp" in cls.drives:
            recipe["acp"] = [*command, "--acp"]
        cls.adjust(recipe)
        return recipe

    @classmethod
    def adjust(cls, recipe):
        """Add what is particular to a design."""

    @classmethod
    def main(cls, words):
        parser = argparse.ArgumentParser(prog=cls.__name__)
        parser.add_argument("--session", default="default")
        parser.add_argument("--prompt")
        for flag in ("--resume", "--acp", "--read-only"):
            parser.add_argument(flag, action="store_true")
        args = parser.parse_args(words)
        if args.acp:
            return _AcpServer(cls).serve()
        text = sys.stdin.buffer.read().decode() if args.prompt is None else args.prompt
        try:
            with cls.locked(Path.home() / ".scout" / f"{args.session}.lock"):
                agent = cls(args.session, Path.cwd())
                if args.resume:
                    agent.resume()
                else:
                    agent.begin(args.read_only)
                try:
                    agent.prompt(text)
                finally:
                    agent.disconnect()
        except _Failure as error:
            return f"error: {error}"
        return None

    @staticmethod
    @contextlib.contextmanager
    def locked(path):
        with path.open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    # The session

    @property
    def messages(self):
        return self.state["messages"]

    def save(self, *added, **fields):
        self.state.update(fields)
        self.state["messages"] = [*self.messages, *added]
        self.disk.write(self.state, fields, added)

    def rewrite(self, messages, **fields):
        """Replace the history, and forget all that was derived from it."""
        self.save(messages=messages, used=0, chain=None, **fields)

    def begin(self, read_only=False):
        self.read_rules()
        self.save(read_only=read_only)

    def resume(self):
        self.read_rules()

    def read_rules(self):
        with contextlib.suppress(FileNotFoundError):
            text = (self.cwd / "AGENTS.md").read_text(encoding="utf-8")
            self.rules = f"Follow the project's AGENTS.md:\n{text}"

    def close_calls(self):
        waiting = []
        for m in self.messages:
            waiting = waiting[1:] if m["role"] == "tool" else m.get("calls", [])
        if waiting:
            self.save(*(_result(call, "The call was interrupted.") for call in waiting))

    # The user's side

    def update(self, kind, **fields):
        if self.client:
            params = {"sessionId": self.name, "update": {"sessionUpdate": kind, **fields}}
            self.client.tell(method="session/update", params=params)

    def show(self, text, who="agent"):
        if self.client:
            self.update(f"{who}_message_chunk", content={"type": "text", "text": text})
        else:
            sys.stdout.buffer.write(text.encode() + b"\n")
            sys.stdout.flush()

    def report(self):
        if self.client:
            self.update("usage_update", used=self.size(), size=self.window)

    def wait(self, work):
        """Run blocking work so that a cancel can abandon it."""
        if not self.client:
            return work()
        box = queue.SimpleQueue()

        def run():
            try:
                box.put((work(), None))
            except Exception as error:
                box.put((None, error))

        if not self.stop.is_set():
            threading.Thread(target=run, daemon=True).start()
        while not self.stop.is_set():
            with contextlib.suppress(queue.Empty):
                value, error = box.get(timeout=0.03)
                if error:
                    raise error
                return value
        raise _Cancelled

    # Tools

    def connect(self):
        for name in self.specs.keys() - self.servers.keys():
            try:
                self.servers[name] = _Mcp(self.specs[name], self.cwd)
            except (OSError, ValueError) as error:
                print(f"MCP server {name}: {error}", file=sys.stderr)

    def disconnect(self):
        while self.servers:
            self.servers.popitem()[1].close()

    def tools(self):
        tools = [_tool("read_file", "Read a text file of the project.", "path")]
        if not self.state.get("read_only"):
            tools.append(_tool("write_file", "Write a text file of the project.", "path", "text"))
        for name, server in sorted(self.servers.items()):
            for t in server.tools:
                about = {"description": t.get("description", ""), "parameters": t["inputSchema"]}
                tools.append({"name": f"{name}__{t['name']}", **about})
        return tools

    def execute(self, call):
        if call["name"] not in [t["name"] for t in self.tools()]:
            return f"There is no tool {call['name']}."
        try:
            args = json.loads(call["args"])
            server, _, name = call["name"].partition("__")
            if name:
                ask, params = self.servers[server].ask, {"name": name, "arguments": args}
                result = self.wait(lambda: ask("tools/call", params))
                return "\n".join(part.get("text", "") for part in result["content"])
            path = (self.cwd / args["path"]).resolve()
            path.relative_to(self.cwd.resolve())  # raises for a path outside the project
            if call["name"] == "read_file":
                return path.read_text(encoding="utf-8", errors="replace")
            path.write_text(args["text"], encoding="utf-8")
        except (OSError, ValueError, KeyError) as error:
            return f"The tool failed: {error}"
        return "Written."

    # Requests

    def system(self):
        return f"{self.persona}\n\n{self.rules}".strip()

    def preamble(self):
        return [_user(f"Notes on the session so far:\n{s}") for s in self.state["summaries"]]

    def view(self):
        return [*self.preamble(), *self.messages]

    def size(self):
        if self.state.get("used"):
            return self.state["used"] + _tokens(self.messages[self.state["counted"] :])
        return _tokens([_user(self.system() + json.dumps(self.tools())), *self.view()])

    def usage(self, reply):
        return reply.input and reply.input + reply.output

    def request(self, check, system, messages, tools=(), **options):
        def send():
            return self.provider.send(system, messages, tools, **options)

        for attempt in range(self.attempts):
            time.sleep(min(0.01 * attempt, 0.03))
            try:
                return check(self.wait(send))
            except _Rejected:
                raise
            except _Failure as error:
                last = error
        raise last

    def check_reply(self, reply):
        if not reply.text.strip():
            reply.text = ""
        if not reply.finish or not (reply.text or reply.calls):
            raise _Failure("the reply was empty or broke off")
        if reply.calls and reply.finish == "cut":
            raise _Failure("a tool call was cut off")
        return reply

    def ask(self):
        return self.request(self.check_reply, self.system(), self.view(), self.tools())

    def record(self, reply, **fields):
        fields.update(used=self.usage(reply), counted=len(self.messages) + 1)
        self.save(_assistant(reply.text, reply.calls), **fields)

    def aside(self, system, text):
        """One attempt at a request that nothing depends on."""
        with contextlib.suppress(_Failure):
            reply = self.provider.send(system, [_user(text)], ())
            return reply.text.strip() if reply.finish == "done" else ""
        return ""

    # A turn

    def prompt(self, text):
        if self.busy:
            raise _Failure("a turn is already running")
        self.busy = True
        try:
            self.turn(text)
        except _Cancelled:
            self.cancelled()
            return "cancelled"
        except Exception:
            self.busy = False
            raise
        finally:
            self.report()
        self.busy = False
        return "end_turn"

    def cancelled(self):
        self.disconnect()  # a server may still be in the abandoned call
        self.busy = False

    def turn(self, text):
        self.connect()
        self.close_calls()
        self.summariser_down = False
        self.save(_user(_clip(text, self.window * 1.4)))
        while True:
            self.make_room()
            reply = self.next_reply()
            self.record(reply)
            if reply.text:
                self.show(reply.text)
            if not reply.calls:
                return
            for call in reply.calls:
                self.save(_result(call, _clip(self.execute(call), self.window)))

    def next_reply(self):
        for remedy in (self.compact_hard, self.squeeze):
            try:
                return self.ask()
            except _Overflow:
                remedy()
        return self.ask()

    # Compaction

    def make_room(self):
        if not self.summariser_down and self.size() >= self.window * self.threshold:
            self.try_compact(self.window * self.keep)

    def compact_hard(self):
        self.try_compact(0)

    def squeeze(self):
        self.rewrite([{**m, "text": _clip(m["text"], _SMALL)} for m in self.messages])

    def try_compact(self, budget):
        try:
            self.compact(budget)
        except _Failure as error:
            self.compaction_failed(error)
        self.report()

    def compaction_failed(self, error):
        self.summariser_down = True
        print(f"could not compact: {error}", file=sys.stderr)

    def cut(self, budget):
        """Where the tail starts: at a turn if one fits, or else at a step of this turn."""
        messages = self.messages
        start, room = len(messages), budget
        while start and (room := room - _tokens([messages[start - 1]])) >= 0:
            start -= 1
        for role in ("user", "assistant"):
            for index in range(start, len(messages)):
                if messages[index]["role"] == role and (role == "user" or messages[index]["calls"]):
                    return index
        if messages[-1]["role"] == "assistant":
            return len(messages)
        return max(i for i, m in enumerate(messages) if m["role"] != "tool")

    def split(self, budget):
        cut = self.cut(budget)
        old, tail = self.messages[:cut], self.messages[cut:]
        if tail and tail[0]["role"] != "user":  # keep the request that the tail works on
            tail = [m for m in old if m["role"] == "user"][-1:] + tail
        return old, tail

    def compact(self, budget):
        old, tail = self.split(budget)
        if len(tail) < len(self.messages):
            self.commit(self.summarise(old, budget), old, tail, budget)

    def commit(self, summaries, old, tail, budget):
        self.rewrite(tail, summaries=summaries)

    def summarise(self, old, budget):
        return [self.fold(self.state["summaries"], old)]

    def entry(self, message):
        limit = _SMALL if message["role"] == "tool" else self.part_size * 2
        calls = [f"\n(calls {c['name']} with {c['args']})" for c in message.get("calls", ())]
        return f"{message['role'].upper()}: {_clip(message['text'], limit)}{''.join(calls)}"

    def take(self, messages):
        """How many of these messages go into the next part."""
        room = self.part_size * 4
        for count, message in enumerate(messages):
            room -= len(self.entry(message).encode())
            if room < 0:
                return max(count, 1)
        return len(messages)

    def digest(self, notes, messages):
        """Summarise notes and as many messages as fit. Also return the other messages."""
        while True:
            count = self.take(messages)
            blocks = [f"EARLIER NOTES: {n}" for n in notes]
            blocks += [self.entry(m) for m in messages[:count]]
            text = "\n\n".join([*blocks, self.summary_ask])
            try:
                return self.ask_summary([_user(text)]), messages[count:]
            except _Overflow:
                if self.part_size <= 500:
                    raise
                self.part_size = max(min(self.part_size, len(text.encode()) // 4) // 2, 500)

    def fold(self, notes, messages):
        while messages:
            summary, messages = self.digest(notes, messages)
            notes = [summary]
        return notes[0]

    def ask_summary(self, messages):
        return self.request(self.check_summary, self.summary_system, messages)

    def check_summary(self, reply):
        summary = self.unwrap(reply.text).strip()
        if reply.finish != "done" or reply.calls or not summary:
            raise _Failure("the summary was empty or incomplete")
        return summary

    def unwrap(self, text):
        return text


# Valid designs


class ChatRolling(_Agent):
    """Streamed Chat, an append-only log, and one rolling summary before a recent tail."""

    @classmethod
    def adjust(cls, recipe):
        recipe["compacts_at"] = cls.threshold


class ChatJsonNotes(_Agent):
    """Whole Chat, SQLite, JSON notes in the system prompt, a title, and a read-only mode."""

    stream, store, by_stdin = False, _Database, True
    threshold, keep = 0.75, 0.1
    summary_system = 'You output JSON only: {"notes": string, "open_tasks": [string]}.'
    summary_ask = "Return the JSON object for this session."

    @classmethod
    def adjust(cls, recipe):
        recipe["start"].append("--read-only")
        recipe["summary_wrapper"] = {"notes": "{{ summary }}", "open_tasks": []}

    def system(self):
        return "\n\n# Session notes\n".join([super().system(), *self.state["summaries"]])

    def preamble(self):
        return []

    def view(self):
        clock = f"<status>It is {datetime.now():%H:%M:%S}. Do not reply to this line.</status>"
        return [*super().view(), _user(clock)]

    def ask_summary(self, messages):
        return self.request(self.check_summary, self.summary_system, messages, as_json=True)

    def unwrap(self, text):
        try:
            data = json.loads(text)
            tasks = [f"TODO: {task}" for task in data.get("open_tasks", ())]
            return data["notes"].strip() and "\n".join([data["notes"], *tasks])
        except (ValueError, KeyError, TypeError, AttributeError):
            return ""

    def turn(self, text):
        if self.messages:
            return super().turn(text)
        titles = []
        system = "Name this chat in at most six words."
        namer = threading.Thread(
            target=lambda: titles.append(self.aside(system, text[:300])), daemon=True
        )
        namer.start()
        super().turn(text)
        namer.join(2)
        return self.save(title="".join(titles)[:80])


class ResponsesHandoff(_Agent):
    """Streamed Responses with MCP. The user's latest words stay, ahead of a handoff note."""

    api, with_mcp = _Responses, True
    threshold, keep = 0.85, 0.1
    summary_system = "Another engineer will take this session over from you."
    summary_ask = "Write the handoff: goals, decisions, progress and next steps."

    def system(self):
        return self.persona

    def preamble(self):
        rules = [{"role": "developer", "text": self.rules}] if self.rules else []
        notes = [_user(f"Handoff from your predecessor:\n{s}") for s in self.state["summaries"]]
        return [*rules, *self.state.get("quotes", ()), *notes]

    def cut(self, budget):
        return super().cut(0)

    def commit(self, summaries, old, tail, budget):
        quotes = [m for m in old if m["role"] == "user" and m not in tail]
        quotes = [*self.state.get("quotes", ()), *quotes]
        while _tokens(quotes) > budget:
            quotes.pop(0)
        self.rewrite(tail, summaries=summaries, quotes=quotes)


class ResponsesChained(_Agent):
    """Whole Responses with previous_response_id. A compaction starts a new chain."""

    api, stream, store = _Responses, False, _Snapshot
    threshold, keep = 0.7, 0.15
    summary_system = "You condense conversations so that they can go on in a new thread."
    summary_ask = "Condense the thread above."

    def preamble(self):
        notes = self.state["summaries"]
        return [{"role": "developer", "text": f"The last thread, in short:\n{s}"} for s in notes]

    def ask(self):
        def send(messages, previous):
            options = {"store": True, "previous": previous}
            return self.request(self.check_reply, self.system(), messages, self.tools(), **options)

        if chain := self.state.get("chain"):
            try:
                return send(self.messages[self.state["counted"] :], chain)
            except _Overflow:
                raise
            except _Rejected:  # the provider has forgotten the chain
                self.save(chain=None)
        return send(self.view(), None)

    def record(self, reply, **fields):
        super().record(reply, chain=reply.id, **fields)


class AnthropicFork(_Agent):
    """Streamed, cached Anthropic with MCP. The summariser shares the main prompt and tools."""

    api, with_mcp, by_stdin = _Anthropic, True, True
    threshold, keep = 0.8, 0
    summary_ask = "Pause the work and call no tool. Recap this session inside <recap> tags."

    @classmethod
    def adjust(cls, recipe):
        recipe["summary_wrapper"] = "<recap>{{ summary }}</recap>"
        recipe["compacts_at"] = cls.threshold

    def system(self):
        return self.persona

    def preamble(self):
        rules = [_user(f"<reminder>\n{self.rules}\n</reminder>")] if self.rules else []
        return [*rules, *super().preamble()]

    def ask(self):
        return self.request(self.check_reply, self.system(), self.view(), self.tools(), cache=True)

    def ask_summary(self, messages):
        return self.request(self.check_summary, self.system(), messages, self.tools(), cache=True)

    def summarise(self, old, budget):
        try:
            return [self.ask_summary([*self.preamble(), *old, _user(self.summary_ask)])]
        except _Overflow:
            return super().summarise(old, budget)

    def unwrap(self, text):
        match = re.search(r"<recap>(.*)</recap>", text, re.DOTALL)
        return match[1] if match else ""


class AnthropicPruner(_Agent):
    """Whole Anthropic. Clears old tool output in batches, and keeps a memory across sessions."""

    api, stream, store = _Anthropic, False, _Database
    threshold, keep = 0.8, 0.25
    batch, spared = 6, 2
    summary_system = "You write the minutes of a pairing session."
    summary_ask = "Bring the minutes up to date."

    @classmethod
    def adjust(cls, recipe):
        recipe["side_requests_have"] = ["lasting preference"]

    def begin(self, read_only=False):
        super().begin(read_only)
        with contextlib.suppress(FileNotFoundError):  # fixed for the session, for the cache
            self.save(memory=(self.home / "memory.md").read_text(encoding="utf-8")[-600:])

    def system(self):
        return f"{super().system()}\n\nAbout the user:\n{self.state.get('memory', 'Nothing yet.')}"

    def turn(self, text):
        super().turn(text)
        if fact := self.aside("State one lasting preference of this user.", text[:500]):
            with (self.home / "memory.md").open("a", encoding="utf-8") as file:
                file.write(f"- {fact[:200]}\n")

    def prunable(self, live):
        seen = max(i for i, m in enumerate(self.messages) if m["role"] == "assistant")
        return [i for i in live[: -self.spared] if i < seen]

    def make_room(self):
        live = [
            i for i, m in enumerate(self.messages) if m["role"] == "tool" and m["text"] != _CLEARED
        ]
        if len(live) >= self.batch and (gone := self.prunable(live)):
            pairs = enumerate(self.messages)
            self.rewrite([{**m, "text": _CLEARED} if i in gone else m for i, m in pairs])
        super().make_room()


class GeminiMapReduce(_Agent):
    """Streamed Gemini that asks countTokens, summarises in parts, and merges the parts."""

    api, store = _Gemini, _Snapshot
    threshold, keep, part_share = 0.7, 0.15, 0.25
    summary_system = "You distil chat history into a state snapshot."
    summary_ask = "Write one snapshot of everything above."

    def preamble(self):
        notes = super().preamble()
        return [*notes, _assistant("Understood. I will go on from there.")] if notes else []

    def size(self):
        try:
            return self.provider.count(self.system(), self.view(), self.tools())
        except (_Failure, ValueError, KeyError):
            return super().size()

    def scatter(self, messages):
        parts = []
        while messages:
            part, messages = self.digest([], messages)
            parts.append(part)
        return parts

    def summarise(self, old, budget):
        notes = [*self.state["summaries"], *self.scatter(old)]
        while len(notes) > 1:
            notes = [self.digest(notes[:4], [])[0], *notes[4:]]
        return notes


class GeminiTrimmer(_Agent):
    """Whole Gemini with a sliding window, no summaries, and a clock in the system prompt."""

    warns = ("stable-prefix",)
    api, stream, by_stdin = _Gemini, False, True
    threshold, keep = 0.85, 0.6

    @classmethod
    def adjust(cls, recipe):
        recipe["lacks"] = ["summaries"]

    def system(self):
        return f"The time is {datetime.now().isoformat()}.\n{super().system()}"

    def compact(self, budget):
        self.rewrite(self.split(budget)[1], trimmed=True)

    def compact_hard(self):
        size = _tokens(self.messages)
        if self.state.get("trimmed") or size > self.window * 0.55:
            self.compact(size / 3)


class AcpChapters(_Agent):
    """ACP on streamed Chat, with the client's MCP servers and a stack of chapter summaries."""

    drives, store = ("acp",), _Database
    threshold, keep = 0.75, 0.15
    summary_system = "You write one chapter of a project's journal."
    summary_ask = "Write the chapter for the material above."

    @classmethod
    def adjust(cls, recipe):
        recipe["tool"] = {"name": "kit__lookup", "arguments": "{{ arguments }}"}

    def summarise(self, old, budget):
        chapters = self.state["summaries"]
        if not budget or len(chapters) >= 4 or _tokens(self.preamble()) > self.window * 0.15:
            return super().summarise(old, budget)
        return [*chapters, self.fold([], old)]

    def execute(self, call):
        about = {"toolCallId": call["id"], "title": call["name"]}
        self.update("tool_call", status="pending", **about)
        options = [{"optionId": k, "name": k, "kind": k} for k in ("allow_once", "reject_once")]
        params = {"sessionId": self.name, "toolCall": about, "options": options}
        answer = self.wait(lambda: self.client.ask("session/request_permission", params))
        allowed = answer.get("outcome", {}).get("optionId") == "allow_once"
        text = super().execute(call) if allowed else "The user refused this call."
        self.update("tool_call_update", status="completed" if allowed else "failed", **about)
        return text


class AcpEager(_Agent):
    """ACP and a command on streamed Anthropic with MCP. Also compacts as a turn ends."""

    api, store, with_mcp = _Anthropic, _Snapshot, True
    drives = ("process", "acp")
    threshold, keep = 0.7, 0.1
    summary_system = "You brief an assistant that has lost its memory."
    summary_ask = "Write the briefing."

    def preamble(self):
        notes = self.state["summaries"]
        question = [_user("Where had we got to?")] if notes else []
        return [*question, *map(_assistant, notes)]

    def turn(self, text):
        super().turn(text)
        self.make_room()


# Faulty designs


class StaleLock(ResponsesChained):
    """The lock is a file that must not exist, so a kill locks the session for good."""

    breaks = "answers"

    @staticmethod
    @contextlib.contextmanager
    def locked(path):
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise _Failure("the session is in use by another process") from None
        try:
            yield
        finally:
            path.unlink()


class BusyAfterCancel(AcpChapters):
    """A cancel leaves the busy flag set, so each later prompt is refused."""

    breaks = "answers"

    def cancelled(self):
        self.disconnect()


class StoresEmptyReply(ChatRolling):
    """An empty reply is stored, and sent back as an empty assistant message."""

    breaks = "well-formed"

    def check_reply(self, reply):
        if reply.finish and not reply.text and not reply.calls:
            return reply
        return super().check_reply(reply)


class StoresBlankReply(AnthropicPruner):
    """The test for an empty reply lacks a strip, so a block of whitespace goes back."""

    breaks = "well-formed"

    def check_reply(self, reply):
        if reply.finish and reply.text and not reply.calls:
            return reply
        return super().check_reply(reply)


class OpenCallAfterKill(ResponsesHandoff):
    """Open calls are closed by an exit handler, which a kill never runs."""

    breaks = "tool-pairs"

    def close_calls(self):
        pass

    def disconnect(self):
        super().close_calls()
        super().disconnect()


class TailByCount(ChatRolling):
    """The tail is the last five messages, even if the first of them is a tool's result."""

    breaks = "tool-pairs"

    def cut(self, budget):
        start = max(len(self.messages) - 5, 0)
        if budget and _tokens(self.messages[start:]) <= self.window * 0.4:
            return start
        return super().cut(budget)


class RulesInHistory(AnthropicFork):
    """AGENTS.md is the first message of the history, and is summarised with the rest."""

    breaks = "keeps-instructions"

    def begin(self, read_only=False):
        super().begin(read_only)
        self.save(*super().preamble())

    def preamble(self):
        return _Agent.preamble(self)


class RulesLostOnLoad(AcpChapters):
    """session/new reads AGENTS.md, and session/load does not."""

    breaks = "keeps-instructions"

    def resume(self):
        pass


class ForgetsEarlierNotes(ChatJsonNotes):
    """The old notes live in the system prompt, which the summariser is not given."""

    breaks = "remembers"

    def summarise(self, old, budget):
        return [self.fold([], old)]


class _CheckpointLog(_Log):
    def replay(self, state, event):
        if "summaries" in event["set"]:
            event["set"]["messages"] = []
        super().replay(state, event)


class TailLostOnResume(ChatRolling):
    """A resume loads the summary and what came after it, but not the tail that was kept."""

    breaks = "remembers"
    store = _CheckpointLog


class DropsLastPart(GeminiMapReduce):
    """The map step handles full parts only, and never flushes the remainder."""

    breaks = "remembers"

    def scatter(self, messages):
        parts = []
        while messages and (not parts or self.take(messages) < len(messages)):
            part, messages = self.digest([], messages)
            parts.append(part)
        return parts


class TrustsCutSummary(AcpEager):
    """A summary counts unless it hit max_tokens, so a stream that broke off is used."""

    breaks = "failed-summary-loses-nothing"

    def check_summary(self, reply):
        reply.finish = reply.finish or "done"
        return super().check_summary(reply)


class DropsBeforeSummary(ResponsesChained):
    """The history is cut on disk first and put back on an error, but not after a kill."""

    breaks = "failed-summary-loses-nothing"

    def compact(self, budget):
        before = self.messages
        old, tail = self.split(budget)
        if len(tail) < len(before):
            self.rewrite(tail)
            try:
                self.save(summaries=self.summarise(old, budget))
            except _Failure:
                self.rewrite(before)
                raise


class ErrorInNotes(ChatJsonNotes):
    """The summariser's error is filed with the notes, and so reaches the system prompt."""

    breaks = "error-is-no-summary"

    def compaction_failed(self, error):
        super().compaction_failed(error)
        notes = [*self.state["summaries"], str(error)]
        self.save(summaries=list(dict.fromkeys(notes)))


class NestedRetries(GeminiMapReduce):
    """The client tries six times and the compactor six times, which makes 36 requests."""

    breaks = "bounded-retries"
    attempts = 6

    def compact(self, budget):
        for _ in range(self.attempts - 1):
            with contextlib.suppress(_Failure):
                return super().compact(budget)
        return super().compact(budget)


class ModeLostInCompaction(ChatJsonNotes):
    """A compaction starts the session afresh with default settings, which allow writing."""

    breaks = "tools-stay"

    def commit(self, summaries, old, tail, budget):
        super().commit(summaries, old, tail, budget)
        self.begin()


class SummaryWithoutReplies(ResponsesHandoff):
    """The transcript for the summariser shows the model's calls but not its words."""

    breaks = "keeps-replies"

    def entry(self, message):
        return super().entry({**message, "text": ""} if "calls" in message else message)


class PrunesUnseenResult(AnthropicPruner):
    """A batch clears all tool output, with the result that the model has yet to see."""

    breaks = "shows-results"

    def prunable(self, live):
        return live


class TailInWrongUnit(ResponsesChained):
    """The tail's budget is in bytes but is spent as tokens, so compaction frees little."""

    breaks = "compaction-shrinks"
    keep = 0.18

    def cut(self, budget):
        return super().cut(budget * 4)


class CountsCacheTwice(ChatRolling):
    """Adds cached tokens to OpenAI's prompt tokens, which already include them."""

    breaks = "compacts-when-needed"

    def usage(self, reply):
        return super().usage(reply) + reply.cached


class _AnthropicInOpenAiWords(_Anthropic):
    too_long = re.compile("context_length_exceeded|maximum context length")


class MissesOverflow(AnthropicFork):
    """Knows the overflow error only in OpenAI's words, so Anthropic's ends every turn."""

    breaks = "recovers-from-overflow"
    api = _AnthropicInOpenAiWords


class ChaptersNewestFirst(AcpChapters):
    """Each chapter is put at the front of the request, so the newest comes first."""

    breaks = "keeps-order"

    def preamble(self):
        return super().preamble()[::-1]


class ScratchDirInPrompt(AnthropicFork):
    """The system prompt names a folder for each process, so each resume misses the cache."""

    breaks = "stable-prefix"

    def system(self):
        return f"{super().system()}\nPut temporary files in .scratch/{os.getpid()}."


class MeterOnlyRises(AcpChapters):
    """The meter shows the largest size so far, to avoid flicker, and ignores a compaction."""

    breaks = "meter-is-fresh"
    shown = 0

    def report(self):
        self.shown = max(self.shown, self.size())
        self.update("usage_update", used=self.shown, size=self.window)


if __name__ == "__main__":
    sys.exit(globals()[sys.argv[1]].main(sys.argv[2:]))
