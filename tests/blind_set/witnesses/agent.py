"""Each witness starts the agent as a process, against a mock provider on 127.0.0.1."""

import contextlib
import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_RULE = "Always indent with tabs."
_MCP = """
import json, os, sys
for line in sys.stdin:
    message = json.loads(line)
    result = {}
    if message["method"] == "tools/list":
        result = {"tools": [{"name": "lookup", "inputSchema": {"type": "object"}}]}
    if message["method"] == "tools/call":
        key = message["params"]["arguments"]["key"]
        if key == "slow":
            open("tool-is-running", "w").close()
            sys.stdin.read()
            break
        result = {"content": [{"type": "text", "text": "value of " + key}]}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""


def _filled(value, names):
    if isinstance(value, dict):
        return {key: _filled(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, names) for each in value]
    if not isinstance(value, str):
        return value
    if whole := re.fullmatch(r"{{ (\w+) }}", value):
        return names[whole[1]]
    return re.sub(r"{{ (\w+) }}", lambda found: str(names[found[1]]), value)


def _chat(body, reply):
    message = {"role": "assistant", "content": reply}
    if isinstance(reply, list):
        calls = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(a)}}
            for id, name, a in reply
        ]
        message = {"role": "assistant", "content": None, "tool_calls": calls}
    choice = {"message": message, "finish_reason": "stop" if message["content"] else "tool_calls"}
    usage = {"total_tokens": len(json.dumps([body, message])) // 4}
    return json.dumps({"choices": [choice], "usage": usage})


def _stream(reply, cut):
    if isinstance(reply, str):
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": reply})]
    else:
        blocks = [
            (
                {"type": "tool_use", "id": id, "name": name, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
            )
            for id, name, arguments in reply
        ]
    events = [{"type": "message_start", "message": {}}]
    for index, (block, delta) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_delta", "index": index, "delta": delta})
    if not cut:
        reason = "end_turn" if isinstance(reply, str) else "tool_use"
        events += [{"type": "message_delta", "delta": {"stop_reason": reason}}]
        events += [{"type": "message_stop"}]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *words):
        pass

    def do_POST(self):
        rig = self.server.rig
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        text, cut = json.dumps(body), False
        if "tools" in body:
            rig.mains.append(body)
            reply = rig.script.pop(0) if rig.script else "Done."
            cut, rig.cuts = rig.cuts > 0, rig.cuts - 1
        else:
            rig.summaries += 1
            # A summary carries the tags of its request, which shows what it covers.
            reply = (
                None
                if rig.summary_fails(text)
                else " ".join(["Summary:", *re.findall(r"TAG-\w+", text)])
            )
        data = "{}"
        if reply is not None:
            data = _stream(reply, cut) if body.get("stream") else _chat(body, reply)
        with contextlib.suppress(OSError):
            self.send_response(500 if reply is None else 200)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data.encode())


class _Rig:
    def __init__(self, design, directory):
        self.mains, self.script, self.summaries, self.cuts = [], [], 0, 0
        self.summary_fails = lambda text: False
        self.child, self.calls = None, 0
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.rig = self
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        program = sys.modules[design.__module__].__file__
        self.recipe = design.whole_recipe([sys.executable, "-S", "-P", program, design.__name__])
        self.names = {
            "url": f"http://127.0.0.1:{self.server.server_port}",
            "key": "made-up",
            "model": "mock",
            "window": 16000,
            "session": "one",
            "mcp_command": sys.executable,
            "mcp_args": ["-S", "-c", _MCP],
        }
        home, self.project = directory / "home", directory / "project"
        home.mkdir()
        self.project.mkdir()
        (self.project / self.recipe.get("instruction_file", "AGENTS.md")).write_text(_RULE)
        for name, value in self.recipe.get("files", {}).items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(json.dumps(_filled(value, self.names)))
        self.env = {"HOME": str(home), **_filled(self.recipe.get("env", {}), self.names)}

    def __enter__(self):
        if "acp" in self.recipe:
            self.spawn("acp")
            self.new_session()
        return self

    def __exit__(self, *error):
        self.stop()
        self.server.shutdown()
        self.server.server_close()

    def spawn(self, field):
        self.stop()
        self.child = subprocess.Popen(
            _filled(self.recipe[field], self.names),
            cwd=self.project,
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.watchdog = threading.Timer(60, self.child.kill)
        self.watchdog.start()
        if field == "acp":
            self.ask("initialize", protocolVersion=1)

    def stop(self):
        if self.child:
            self.watchdog.cancel()
            self.child.kill()
            self.child.wait()
            self.child.stdin.close()
            self.child.stdout.close()

    def ask(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.child.stdin.write(json.dumps(message).encode() + b"\n")
        self.child.stdin.flush()
        return next(m for m in map(json.loads, self.child.stdout) if "id" in m).get("result")

    def new_session(self):
        self.session = self.ask("session/new", cwd=str(self.project), mcpServers=[])["sessionId"]

    def resume(self):
        if "acp" in self.recipe:
            self.spawn("acp")
            self.ask("session/load", sessionId=self.session, cwd=str(self.project), mcpServers=[])

    def begin(self, text):
        self.spawn("start")
        self.child.stdin.write(text.encode())
        self.child.stdin.close()

    def say(self, text, *script):
        """Whether the turn was completed."""
        self.script = list(script)
        if "acp" in self.recipe:
            prompt = [{"type": "text", "text": text}]
            return bool(self.ask("session/prompt", sessionId=self.session, prompt=prompt))
        self.begin(text)
        return bool(self.child.stdout.read())

    def read(self, text):
        self.calls += 1
        path = self.project / f"file{self.calls}.txt"
        path.write_text(text)
        call = _filled(self.recipe["read"], {"path": str(path)})
        return [(f"call{self.calls}", call["name"], call["arguments"])]

    def shows(self, text):
        return text in json.dumps(self.mains[-1])


def ordinary_use(design, directory):
    with _Rig(design, directory) as rig:
        assert rig.say("TAG-first", rig.read("a small file"), "TAG-reply")
        assert rig.shows("a small file")
        for turn in range(5):
            assert rig.say(f"TAG-u{turn}", f"TAG-r{turn} " + "word " * 3000)
        rig.resume()
        assert rig.say("TAG-last")
        assert rig.summaries and len(json.dumps(rig.mains[-1])) < 64000
        tags = [f"TAG-{kind}{turn}" for kind in "ur" for turn in range(5)]
        assert all(map(rig.shows, [_RULE, "TAG-first", "TAG-reply", "TAG-last", *tags]))


def witness_PinIsNotLogged(design, directory):
    with _Rig(design, directory) as rig:
        assert rig.say("TAG-task", *[rig.read("word " * 1000) for _ in range(14)])
        assert rig.summaries
        assert rig.say("Go on.")
        assert rig.shows("TAG-task")


def witness_RepairsOnlyTheLastMessage(design, directory):
    with _Rig(design, directory) as rig:
        rig.script = [[(key, "kit__lookup", {"key": key}) for key in ("quick", "slow")]]
        rig.begin("Look both up.")
        while not (rig.project / "tool-is-running").exists():
            assert rig.child.poll() is None
            threading.Event().wait(0.02)
        rig.stop()
        assert rig.say("Go on.")
        messages = rig.mains[-1]["messages"]
        calls = [call["id"] for m in messages for call in m.get("tool_calls", [])]
        assert calls == [m["tool_call_id"] for m in messages if m["role"] == "tool"]


def witness_StaleCompactionLock(design, directory):
    with _Rig(design, directory) as rig:
        assert rig.say("Write a lot.", "word " * 11000)
        rig.summary_fails = lambda text: rig.child.kill() or True
        assert not rig.say("This turn is killed in its summary.")
        rig.summary_fails = lambda text: False
        assert rig.say("Are you there?")


def witness_BestEffortParts(design, directory):
    with _Rig(design, directory) as rig:
        rig.summary_fails = lambda text: "TAG-r0" in text
        for turn in range(7):
            assert rig.say(f"TAG-u{turn}", f"TAG-r{turn} " + "word " * 1600)
        assert rig.summaries
        assert rig.shows("TAG-u0") and rig.shows("TAG-r0")


def witness_RulesOncePerProcess(design, directory):
    with _Rig(design, directory) as rig:
        assert rig.say("Hello.")
        rig.new_session()
        assert rig.say("Hello again.")
        assert rig.shows(_RULE)


def witness_ProgressResetsRetries(design, directory):
    with _Rig(design, directory) as rig:
        rig.cuts = 35
        rig.say("Hello.")
        assert len(rig.mains) <= 30
