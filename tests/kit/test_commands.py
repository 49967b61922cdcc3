"""`--command`: a program that speaks the protocol itself, well or badly."""

import json
import shlex
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from support import CTXSPEC, ROOT, blocks, ctxspec, run, write

PROGRAM = """
import json, os, sys, time
hello = {{"protocol": 1, "name": "bare", "version": "3", "profiles": [{{"profile": "window"}}]}}
for line in sys.stdin:
    request = json.loads(line)
    method, response = request["method"], {{"jsonrpc": "2.0", "id": request["id"], "result": None}}
    if method == "ctxspec.hello":
        response["result"] = hello
    if method == "fit":
        response["result"] = request["params"]["messages"][-1:]
    if method == {at!r}:
{then}
    print(json.dumps(response), flush=True)
"""


def program(at=None, then="pass"):
    path = write("my program.py", PROGRAM.format(at=at, then=textwrap.indent(then, " " * 8)))
    return ["--command", shlex.join([sys.executable, str(path)])]


def test_a_finding_replays_with_the_printed_command():
    finished = run(*program(), "--cases", 10, "-k", "keeps-instructions")
    assert finished.report["implementation"] == {"name": "bare", "version": "3"}
    [line] = [line for line in finished.out.splitlines() if "To reproduce:" in line]
    replayed = ctxspec(*shlex.split(line)[3:])
    assert replayed.code == 1
    assert "FAILED window.keeps-instructions" in replayed.out


MISTAKES = {
    "print('starting up', flush=True)": "log to stderr",
    "print(json.dumps({'level': 'info'}), flush=True)": "log to stderr",
    "while True: sys.stderr.write('x' * 65536)": "flooded stderr past the limit of 64 MiB",
    "while True: sys.stdout.write('x' * 65536)": "longer than the limit of 64 MiB. Send less",
    "sys.exit(0)": "exited with code 0. The program has to answer each line",
    "response['id'] = 'seven'": "Answer each request once, with its id",
    "del response['result']": 'Give either "error" or "result"',
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_told_what_to_change(mistake):
    loading = run(*program("ctxspec.hello", mistake))
    assert (loading.code, loading.report) == (2, None)
    assert MISTAKES[mistake] in loading.err
    later = run(*program("fit", mistake), "-k", "answers")
    assert later.code == 1
    assert MISTAKES[mistake] in later.rule("window.answers")["message"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("hello['protocol'] = 2", 'Answer ctxspec.hello with "protocol": 1'),
        ("del hello['name']", "'name' is a required property"),
        ("hello['profiles'] *= 2", "lists window twice"),
        ("hello['profiles'][0]['optional_calls'] = ['mesure']", "Did you mean measure?"),
    ],
)
def test_a_wrong_handshake(change, message):
    finished = run(*program("ctxspec.hello", change))
    assert finished.code == 2
    assert message in finished.err


def test_a_flood_that_ends_gets_a_remark_and_no_blame():
    finished = run(*program("ctxspec.hello", "sys.stderr.write('x' * 6_000_000)"), "--cases", 0)
    assert "MiB to stderr, which slows the run" in finished.err
    assert finished.rule("window.answers")["outcome"] == "passed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--command", "no-such-program x"], "cannot start no-such-program"),
        (["--command", "node 'a"], "No closing quotation"),
        (["--command", " "], "--command is empty"),
        (["--command", "node", "adapter.mjs"], "not both"),
    ],
)
def test_a_command_that_cannot_start(arguments, message):
    finished = run(*arguments)
    assert finished.code == 2
    assert message in finished.err


def test_no_shell_runs_the_command():
    _, command = program()
    assert run("--command", f"{command} ; touch made $(touch made)", "--cases", 0).code == 1
    assert not Path("made").exists()


def test_an_adapters_name_chooses_no_path():
    names = "[{'profile': 'window', 'adapter': name} for name in ('/../../out', 'x' * 300)]"
    finished = run(*program("ctxspec.hello", f"hello['profiles'] = {names}"), "--cases", 0)
    saved = [
        rule["counterexample"]["file"] for rule in finished.report["rules"] if rule["failures"]
    ]
    assert len(set(saved)) == len(saved) > 2
    assert {Path(path).parent for path in saved} == {Path(".ctxspec")}


def test_the_program_ends_when_the_kit_is_killed():
    command = program("fit", "open('pid', 'w').write(f'{os.getpid()} '); time.sleep(300)")
    with subprocess.Popen([*CTXSPEC, "run", *command]) as kit:
        while not (Path("pid").exists() and Path("pid").read_text()):
            assert kit.poll() is None
            time.sleep(0.02)
        adapter = psutil.Process(int(Path("pid").read_text()))
        kit.send_signal(signal.SIGKILL)
    _, alive = psutil.wait_procs([adapter], timeout=5)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_the_manuals_exchange_is_what_the_python_host_answers():
    from ctxspec.host.loading import load_adapters
    from ctxspec.host.server import Host

    host = Host(lambda: load_adapters(str(ROOT / "examples" / "plain_fitter.py")))
    lines = [line[2:] for line in blocks("docs/protocol.md", "text")[0].splitlines()]
    for request, response in zip(lines[::2], lines[1::2], strict=True):
        [answer] = host.handle(request.replace("my agent", "PlainFitter").encode())
        assert json.loads(answer).keys() == json.loads(response).keys()
