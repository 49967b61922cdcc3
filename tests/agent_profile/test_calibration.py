"""What calibration learns, and which field it names when it fails."""

import sys

import pytest

from agent_troubles import LongPrompt
from ctxspec.agents.target import AgentTarget
from ctxspec.catalog.handshake import read_handshake
from ctxspec.engine.case import run_case
from ctxspec.model.plan import Case, Step
from ctxspec.support.errors import UsageError
from support import recipe_for
from valid.agent import OnlyTrims, Plain, SummarisesInPlace

POST = "import os, urllib.request as u; u.urlopen(os.environ['URL'] + {path!r}, {body!r})".format


def python(code):
    return [sys.executable, "-S", "-c", code]


def calibrated(design=Plain, timeout=60, **changes):
    recipe = recipe_for(design, "agent.yaml", **({"acp": None} | changes))
    with AgentTarget(str(recipe), timeout).connect() as connection:
        [declared] = read_handshake(connection.hello())
        trace = run_case(connection, declared, Case("it", [Step("launch")], "salt"))
    return trace.events[0].result["calibration"]


@pytest.mark.parametrize("design", [Plain, SummarisesInPlace])
@pytest.mark.slow
def test_it_brackets_the_threshold(design):
    found = calibrated(design)
    assert found["quiet"] <= design.threshold * 16_000 < found["trigger"]
    assert found["trigger"] - found["quiet"] < 0.16 * 16_000
    assert 200 < found["overhead"] < 400


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"start": ["absent"], "install": "make it"},
            "`start`: cannot find absent on PATH. To install it: make it",
        ),
        (
            {"start": python("raise SystemExit('No API key')")},
            r"`start`: the agent exited with code 1, and never asked .*\n.*\n\| No API key",
        ),
        ({"resume": python("pass")}, "`resume`: the agent exited with code 0, and never asked"),
        (
            {"start": python(POST(path="/api/chat", body=b"{}"))},
            "It called only POST /api/chat. Check the path after {{ url }}",
        ),
        (
            {"start": python(POST(path="/v1/messages", body=b"{}"))},
            "could not read the agent's request: the field 'messages' is missing",
        ),
        (
            {"start": python(POST(path="/v1/messages", body=b'{"messages": []}'))},
            "`start`: no request for a reply had the user's message",
        ),
        (
            {"start": None, "stdin": None, "acp": python("pass")},
            "`acp`: the agent failed in the start",
        ),
        ({"version": python("print('unknown')")}, "`version`: the command printed no version"),
        ({"tool": {"name": "read_file"}}, "`tool`: the model called the kit's tool|`files`: "),
        (
            {"read": {"name": "open", "arguments": {"file": "{{ path }}"}}},
            "`read`: the model called this tool, .* on offer: kit_lookup, read_file",
        ),
    ],
)
def test_a_failure_names_the_field_to_change(changes, message):
    with pytest.raises(UsageError, match=message):
        calibrated(**changes)


def test_an_agent_that_hangs_before_it_asks():
    with pytest.raises(UsageError, match=r"`start`: the agent still ran after 0.5 s \(--timeout\)"):
        calibrated(timeout=0.5, start=python("import time; time.sleep(600)"))


def test_an_agent_that_asks_without_end():
    code = POST(path="/v1/messages", body=b'{"messages": []}').replace("; u.", "\nwhile 1: u.")
    with pytest.raises(UsageError, match="requests for one short message"):
        calibrated(start=python(code))


def test_a_window_that_the_agents_own_prompt_fills():
    with pytest.raises(UsageError, match=r"`window`: .* too little of 16000. Use at least 3\d000"):
        calibrated(LongPrompt)


def test_an_acp_agent_that_cannot_load_a_session_has_to_say_so():
    command = [sys.executable, "-S", "-m", "small_agent", "valid.agent:OnlyTrims"]
    with pytest.raises(UsageError, match="`lacks`: through ACP, the agent offers neither"):
        calibrated(OnlyTrims, acp=command, lacks=["summaries"])
