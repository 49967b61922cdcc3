"""A short, fixed sample of cases on a real agent. `nox -s agents` runs all of them in full."""

import json
import shutil
import subprocess
from pathlib import Path

from agent_findings.confirming import Requests, is_lost
from agent_findings.isolation import isolated
from agent_findings.subjects import NPM_OPTIONS
from prerequisites import needs
from support import CTXSPEC, write

SAMPLE = """
- id: a-tool-a-kill-and-an-empty-summary
  rules: [agent.failed-summary-loses-nothing, agent.tool-pairs, agent.remembers]
  given: {text: a session, steps: [launch: {cache: true}, say: {rounds: 1, tool: read}]}
  when:
    text: the agent is killed in a tool, and later gets an empty summary
    steps:
      - say: {rounds: 1, tool_fault: kill}
      - summariser: {fault: empty}
      - say: {fill: full, rounds: 4}
  then: {text: nothing is lost, steps: [say: {}]}
"""


def test_pi_takes_an_empty_summary_and_passes_the_standard_scenarios(tmp_path):
    needs("node-22", "npm", "namespace")
    for name in ("package.json", "package-lock.json", ".npmrc"):
        shutil.copy(Path(__file__).with_name(name), name)
    subprocess.run(["npm", "ci", *NPM_OPTIONS], check=True)
    write("own/sample.yaml", SAMPLE)
    command = [*CTXSPEC, "run", "--agent", "pi", "--scenarios", "own", "--json", "report.json"]
    command += ["-k", "empty-summary or through-a-compaction", "--requests", "sent.jsonl"]
    programs = [tmp_path / "node_modules" / ".bin"]
    finished = subprocess.run(isolated(command, tmp_path, programs), capture_output=True, text=True)
    assert finished.returncode == 1, finished.stderr
    assert "Rule: agent.failed-summary-loses-nothing" in finished.stdout
    report = json.loads(Path("report.json").read_text())
    assert report["implementation"] == {"name": "pi", "version": "1.11.0"}
    assert [scenario["outcome"] for scenario in report["scenarios"]] == ["passed", "failed"]
    case = "a-tool-a-kill-and-an-empty-summary"
    assert is_lost(Requests.read(Path("sent.jsonl"), case), text="u1", after="empty")
