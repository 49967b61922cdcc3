"""The example adapters in JavaScript, on real Node."""

import shutil
from pathlib import Path

from findings.confirming import confirm
from findings.node import install_examples
from findings.subjects import subjects
from prerequisites import needs
from support import ROOT, ctxspec, run

EXAMPLES = ROOT / "examples" / "node"


def test_trim_messages_returns_undefined():
    needs("node", "npm")
    install_examples(Path("node"))
    finished = run("--command", "node node/trim-messages.mjs")
    assert finished.report["implementation"]["version"] == "1.5.1"
    assert "fit answered [null]" in finished.rule("window.answers")["message"]
    [subject] = [subject for subject in subjects() if subject.name == "trim-messages.mjs"]
    confirm(subject, finished.with_outcome("failed"), Path("node"))


def test_a_memory_with_restarts_is_certified_and_a_forgetful_one_is_not():
    needs("node")
    shutil.copytree(EXAMPLES, "node", ignore=shutil.ignore_patterns("node_modules"))
    command = ["--command", "node node/memory.mjs"]
    assert ctxspec("certify", *command, "--out", "memory.cert").code == 0
    assert "so does a new run" in ctxspec("verify", "memory.cert", *command).out
    source = Path("node/memory.mjs")
    source.write_text(source.read_text().replace("existsSync(this.journal)", "false"))
    assert "promotion.durable-stays" in run(*command, "-n", 2).with_outcome("failed")
