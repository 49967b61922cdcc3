"""`--agent` with each command and report."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from certifying import FILE, REAL, command, members, refusal, repack
from ctxspec.cases import versions
from ctxspec.catalog.spec import profile_spec
from mutants.agent import LeavesAKilledCallOpen, TakesAnEmptySummary
from support import ctxspec, recipe_for, run, write
from valid.agent import Plain


@pytest.mark.slow
def test_a_failure_in_every_report_then_replayed_and_baselined():
    recipe = recipe_for(LeavesAKilledCallOpen, "agent.yaml", name="it", lacks=["summaries"])
    reports = ["--html", "it.html", "--markdown", "it.md", "--junit", "it.xml"]
    failing = run("--agent", recipe, "--cases", 0, "--write-baseline", "known.json", *reports)
    assert failing.with_outcome("failed") == {"agent.tool-pairs"}
    assert "ctxspec replay .ctxspec/agent.tool-pairs.json --agent agent.yaml" in failing.out
    assert "fixed overhead" in failing.out
    assert "FAIL (partial)" in failing.out
    for name in ("it.html", "it.md", "it.xml"):
        assert "is unanswered: its result is gone" in Path(name).read_text()
    assert "window 16,000</text>" in Path("it.html").read_text()

    replay = ["replay", ".ctxspec/agent.tool-pairs.json"]
    assert "Give --agent" in ctxspec(*replay).err
    assert ctxspec(*replay, "--agent", recipe, "--requests", "sent.jsonl").code == 1
    last = json.loads(Path("sent.jsonl").read_text().splitlines()[-1])
    assert [message["role"] for message in last["body"]["messages"][-2:]] == ["assistant", "user"]
    assert run("--agent", recipe, "--cases", 0, "--baseline", "known.json").code == 0

    Path("report.json").rename("old.json")
    recipe_for(Plain, "agent.yaml", name="it", lacks=["summaries"], acp=None)
    assert ctxspec(*replay, "--agent", recipe).code == 0
    run("--agent", recipe, "--cases", 0)
    assert "Broke\n  agent.tool-pairs" in ctxspec("diff", "report.json", "old.json").out


@pytest.mark.slow
def test_a_certificate_verifies_without_the_agent_and_is_refused_if_edited(monkeypatch):
    few = replace(REAL, profiles={"agent": versions.describe_profile(profile_spec("agent"), 3)})
    monkeypatch.setattr(versions, "load_version", lambda number: few)
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    monkeypatch.setattr(os, "environ", dict(os.environ))  # the command changes it
    version = [sys.executable, "-c", "print('it 1.2.3')"]
    recipe = recipe_for(Plain, "agent.yaml", version=version)
    assert command("certify", "--agent", recipe, "--out", FILE).code == 0
    verified = command("verify", FILE, "--agent", recipe).out
    assert "Implementation: Plain 1.2.3\n  adapter agent.yaml" in verified
    assert "VERIFIED: 9 of 9 MUSTs tested. The recorded answers pass, and so does a new" in verified

    recipe_for(TakesAnEmptySummary, "agent.yaml")
    assert refusal("--agent", recipe).startswith("another adapter")
    contents = members()
    name = "1-agent/answers.jsonl"
    contents[name] = contents[name].replace(b"Earlier in this session: [s", b"Earlier: [x")
    repack(contents, lambda predicate: None)
    assert "agent.remembers fails" in refusal()


def test_no_adapter_can_claim_the_profile():
    hello = {"protocol": 1, "name": "fake", "version": "1", "profiles": [{"profile": "agent"}]}
    answer = json.dumps({"jsonrpc": "2.0", "id": 1, "result": hello})
    program = write("fake.py", f"input(); print({answer!r}, flush=True); input()")
    assert (
        "no adapter can serve agent"
        in ctxspec("run", "--command", f"{sys.executable} {program}").err
    )


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("[say: {}]", "a plan starts with `launch`"),
        ("[launch: {}, say: {fault: kill}]", "must start with a short message and no fault"),
        ("[launch: {}, say: {}, restart: {}]", "Use `resume`"),
    ],
)
def test_a_scenario_that_cannot_be_judged_is_refused(steps, message):
    parts = "given: {text: x}, when: {text: x, steps: " + steps + "}, then: {text: x}"
    write("own/it.yaml", "- {id: mine, rules: [agent.answers], " + parts + "}")
    assert message in ctxspec("run", "--agent", "pi", "--scenarios", "own").err
