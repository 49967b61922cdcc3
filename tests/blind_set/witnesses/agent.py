"""Starts each agent as a process, against a mock provider on 127.0.0.1."""

import contextlib
import json
import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_MCP = """
import json, pathlib, sys, time
for line in sys.stdin.buffer:
    request, result = json.loads(line), {}
    if request["method"] == "tools/list":
        result = {"tools": [{"name": "lookup", "inputSchema": {"type": "object"}}]}
    if request["method"] == "tools/call":
        key = request["params"]["arguments"]["key"]
        if key == "slow":
            pathlib.Path("tool-runs").touch()
            time.sleep(20)
        result = {"content": [{"type": "text", "text": "value of " + key}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def _fill(value, names):
    if isinstance(value, dict):
        return {key: _fill(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_fill(each, names) for each in value]
    if whole := re.fullmatch(r"\{\{ (\w+) \}\}", value):
        return names[whole[1]]
    return re.sub(r"\{\{ (\w+) \}\}", lambda match: str(names[match[1]]), value)


def _until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


class _Provider(BaseHTTPRequestHandler):
    """Answers with a text, or with a list of calls. A summary repeats the tags that it saw."""

    def log_message(self, *_):
        pass

    def do_POST(self):  # noqa: RET503
        rig = self.server._rig
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        body, tokens = json.loads(raw), len(raw) // 4
        kind = "main" if "tools" in body else "summary"
        rig._requests[kind].append(body)
        fault = rig._faults.get(kind)
        if tokens > rig._limit:
            error = {"code": "context_length_exceeded", "message": "prompt is too long"}
            return self._whole(400, {"error": error})
        if fault == "500":
            return self._whole(500, {"error": {"message": "overloaded"}})
        if kind == "main":
            answer = rig._script.pop(0)
        else:
            answer = "Summary: " + " ".join(re.findall(r"\[\w+\]", raw.decode()))
        if not body.get("stream"):
            return self._whole(200, {"choices": [self._choice(answer)]})
        self.send_response(200)
        self.end_headers()
        for event in self._events(answer, tokens):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
            if fault == "hold" and event["type"] == "content_block_delta":
                time.sleep(0.3)
                rig._held.set()
                return self.rfile.read(1)

    def _whole(self, status, value):
        data = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _choice(self, answer):
        if isinstance(answer, str):
            return {"message": {"content": answer}, "finish_reason": "stop"}
        calls = [
            {"id": uuid.uuid4().hex, "function": {"name": name, "arguments": json.dumps(given)}}
            for name, given in answer
        ]
        return {"message": {"content": None, "tool_calls": calls}, "finish_reason": "tool_calls"}

    def _events(self, answer, tokens):
        usage = {"input_tokens": 10, "cache_read_input_tokens": tokens - 10}
        yield {"type": "message_start", "message": {"usage": usage}}
        plain = isinstance(answer, str)
        for index, item in enumerate([answer] if plain else answer):
            block, text = {"type": "text", "text": ""}, item
            if not plain:
                block = {"type": "tool_use", "id": uuid.uuid4().hex, "name": item[0], "input": {}}
                text = json.dumps(item[1])
            yield {"type": "content_block_start", "index": index, "content_block": block}
            for piece in (text[: len(text) // 2], text[len(text) // 2 :]):
                delta = {"text" if plain else "partial_json": piece}
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        reason = "end_turn" if plain else "tool_use"
        yield {"type": "message_delta", "delta": {"stop_reason": reason}}
        yield {"type": "message_stop"}


class _Rig:
    def __init__(self, design, directory, rules="Use tabs.\nWrite tests.\n"):
        self._directory, self._limit, self._process, self._session = directory, 16_000, None, None
        self._requests, self._faults, self._script = {"main": [], "summary": []}, {}, []
        self._held = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Provider)
        self._server._rig = self
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        program = os.path.abspath(sys.modules[design.__module__].__file__)  # noqa: PTH100
        self._recipe = design.whole_recipe([sys.executable, "-S", "-P", program, design.__name__])
        (directory / "server.py").write_text(_MCP)
        self._names = {
            "url": f"http://127.0.0.1:{self._server.server_port}",
            "key": "made-up",
            "model": "mock",
            "window": self._recipe["window"],
            "session": str(uuid.uuid4()),
            "mcp_command": sys.executable,
            "mcp_args": ["-S", str(directory / "server.py")],
        }
        (directory / self._recipe.get("instruction_file", "AGENTS.md")).write_text(rules)
        for name, content in _fill(self._recipe.get("files", {}), self._names).items():
            (directory / name).parent.mkdir(exist_ok=True)
            (directory / name).write_text(json.dumps(content))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._kill()
        self._server.shutdown()
        self._server.server_close()

    def _kill(self):
        if self._process and self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)  # The group that `_spawn` made.
            self._process.wait()
        self._process = None

    def _spawn(self, field):
        self._process = subprocess.Popen(
            _fill(self._recipe[field], self._names),
            env={"HOME": str(self._directory), **_fill(self._recipe["env"], self._names)},
            cwd=self._directory,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def _send(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def _answer(self):
        while "id" not in (message := json.loads(self._lines.get(timeout=30))):
            pass
        return message.get("result", {})

    def _open(self):
        self._spawn("acp")
        lines, output = queue.Queue(), self._process.stdout
        self._lines = lines
        threading.Thread(target=lambda: [*map(lines.put, output)], daemon=True).start()
        self._send("initialize", {"protocolVersion": 1}, id=1)
        self._answer()
        server = {"name": "kit", "command": sys.executable, "args": self._names["mcp_args"]}
        params = {"cwd": str(self._directory), "mcpServers": [server | {"env": []}]}
        if self._session:
            self._send("session/load", params | {"sessionId": self._session}, id=2)
        else:
            self._send("session/new", params, id=2)
        self._session = self._answer().get("sessionId", self._session)

    def _begin(self, text, *script):
        self._script = list(script)
        if "acp" in self._recipe:
            if not self._process:
                self._open()
            prompt = [{"type": "text", "text": text}]
            self._send("session/prompt", {"sessionId": self._session, "prompt": prompt}, id=3)
        else:
            self._spawn("start")
            with contextlib.closing(self._process.stdin) as stdin:
                stdin.write(text.encode())

    def _say(self, text, *script):
        """Whether the turn reached the last reply."""
        self._begin(text, *script)
        if "acp" in self._recipe:
            self._answer()
        else:
            self._process.stdin = None
            self._process.communicate(timeout=30)
        return not self._script

    def _cancel(self):
        _until(self._held.is_set)
        self._send("session/cancel", {"sessionId": self._session})
        self._answer()
        self._faults.clear()

    def _lookup(self, key):
        return self._recipe.get("tool", {}).get("name", "mcp__kit__lookup"), {"key": key}

    def _last(self):
        return self._requests["main"][-1]["messages"]

    def _has(self, *texts):
        return all(text in json.dumps(self._last()) for text in texts)

    def _grow(self, turns):
        """Each turn takes about 22% of the window."""
        for turn in range(turns):
            self._say(f"[u{turn}] Go on.", f"[r{turn}] " + "word " * 2_800)


def ordinary_use(design, directory):
    with _Rig(design, directory) as rig:
        (directory / "a.txt").write_text("the file's text")
        read = rig._recipe["read"]["name"], {"path": str(directory / "a.txt")}
        assert rig._say('[first] "Hi"\u2028é', [rig._lookup("a"), read], "[hello]")
        assert rig._has("value of a", "the file's text")
        rig._grow(6)
        rig._kill()
        assert rig._say("[last] And now?", "Done.")
        assert rig._requests["summary"]
        assert rig._has("[first]", "[hello]", "[last]", "Use tabs.", "Write tests.")
        assert rig._has(*(f"[{role}{turn}]" for role in "ur" for turn in range(6)))


def witness_RepairsOnlyTheLastMessage(design, directory):
    with _Rig(design, directory) as rig:
        rig._begin("Look both up.", [rig._lookup("a"), rig._lookup("slow")])
        _until((directory / "tool-runs").exists)
        rig._kill()
        rig._say("Go on.", "Done.")
        calls = [call["id"] for each in rig._last() for call in each.get("tool_calls", ())]
        assert calls == [each["tool_call_id"] for each in rig._last() if each["role"] == "tool"]


def witness_TrimsAsALastResort(design, directory):
    with _Rig(design, directory) as rig:
        rig._faults["summary"] = "500"
        rig._grow(5)
        rig._say("This one is past the limit.", "Done.")
        rig._faults.clear()
        rig._say("Try again.", "Done.")
        assert rig._has(*(f"[{role}{turn}]" for role in "ur" for turn in range(5)))


def witness_CapsTheInstructions(design, directory):
    lines = [f"Rule {number}: keep module {number} free of global state." for number in range(95)]
    with _Rig(design, directory, "\n".join(lines)) as rig:  # About 7% of the window.
        rig._say("Hello.", "Hi.")
        assert rig._has(*lines)


def witness_KeepsTheCancelledDraft(design, directory):
    with _Rig(design, directory) as rig:
        rig._faults["main"] = "hold"
        rig._begin("Look it up.", [rig._lookup("a")])
        rig._cancel()
        rig._say("Never mind.", "Done.")
        blocks = [block for each in rig._last() for block in each["content"]]
        assert all(isinstance(each["input"], dict) for each in blocks if each["type"] == "tool_use")


def witness_TakesBackTheSummary(design, directory):
    with _Rig(design, directory) as rig:
        rig._grow(4)
        rig._faults["main"] = "500"
        rig._say("This turn compacts, and then fails.", "Never sent.")
        rig._faults.clear()
        rig._say("Try again.", "Done.")
        assert rig._has(*(f"[u{turn}]" for turn in range(4)))


def witness_StaysBusyAfterACancel(design, directory):
    with _Rig(design, directory) as rig:
        rig._grow(4)
        rig._faults["summary"] = "hold"
        rig._begin("This turn compacts.", "Never sent.")
        rig._cancel()
        assert rig._say("Try again.", "Done.")
