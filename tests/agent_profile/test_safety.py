"""An agent gets nothing of the user's, and leaves nothing behind."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from agent_troubles import HangsInCases, Spies
from support import CTXSPEC, recipe_for, run, write


@pytest.fixture
def report(tmp_path):
    return tmp_path / "seen.jsonl"


def spying(design, report):
    return recipe_for(design, "agent.yaml", env={"REPORT": str(report)}, lacks=["summaries"])


def turns_in(report):
    return [json.loads(line) for line in report.read_text().splitlines()]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_nothing_is_left(report):
    turns = turns_in(report)
    assert [pid for turn in turns for pid in turn["pids"] if is_running(pid)] == []
    assert not any(Path(turn["env"]["HOME"]).parent.exists() for turn in turns)


def test_it_gets_no_variable_or_instruction_file_of_the_users(report, tmp_path):
    write("AGENTS.md", "The user's own rules.")
    (tmp_path / "temp").mkdir()
    env = os.environ | {"OPENAI_API_KEY": "secret", "TMPDIR": str(tmp_path / "temp")}
    run("--agent", spying(Spies, report), "-k", "killed-in-a-tool", env=env)
    turns = turns_in(report)
    named = {"URL", "WINDOW", "MCP", "PYTHONPATH", "PYTHONUTF8", "REPORT", "HOME", "TMPDIR", "PATH"}
    assert {name for turn in turns for name in turn["env"]} - {"LC_CTYPE"} == named  # Python's own
    assert [turn["above"] for turn in turns if turn["above"]] == []
    homes = {turn["env"]["HOME"] for turn in turns}
    assert len(homes) == 2  # for calibration and for the case
    assert str(Path.home()) not in homes
    assert_nothing_is_left(report)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process(report, how):
    command = [*CTXSPEC, "run", "--agent", spying(HangsInCases, report)]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down that it ignores SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as kit:
        while not report.with_suffix(".hangs").exists():
            assert kit.poll() is None
            time.sleep(0.02)
        kit.send_signal(how)
        printed = kit.communicate()[1]
    assert (kit.returncode, printed.splitlines()[-1]) == (130, "ctxspec: interrupted")
    assert "Traceback" not in printed
    assert_nothing_is_left(report)


def test_an_agent_that_hangs_fails_and_ends_the_run_early(report):
    finished = run("--agent", spying(HangsInCases, report), "--timeout", 5)
    assert (finished.code, finished.with_outcome("passed")) == (1, set())
    assert "did not end within 5 s (--timeout)" in finished.rule("agent.answers")["message"]
    assert finished.report["profiles"][0]["ended_early"]
    assert_nothing_is_left(report)
