"""What a newer kit changes must not look like the user's regression, and must not hide one."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from certifying import command, few_cases  # noqa: F401
from ctxspec.adapters.reference import ReferenceWindow
from ctxspec.catalog.corrections import Correction
from ctxspec.catalog.spec import SPEC_VERSION, profile_spec
from support import ROOT, blocks, ctxspec, results_of, run, write, write_fitter

STORED = ROOT / "tests" / "stored"
RULE = "window.keeps-instructions"
LOSES_INSTRUCTIONS = """
    def fit(self, messages, budget):
        kept = super().fit(messages, budget)
        return kept if len(kept) == len(messages) else [m for m in kept if m["role"] != "system"]
"""
OPTIONS = ["--cases", 30]


def as_of_the_last_version(name):
    data = json.loads(Path(name).read_text())
    Path(name).write_text(json.dumps(data | {"spec": SPEC_VERSION - 1}))


@pytest.fixture
def _older_files():
    run(write_fitter("pass"), *OPTIONS, "--write-baseline", "baseline.json")
    Path("report.json").rename("old.json")
    as_of_the_last_version("baseline.json")
    as_of_the_last_version("old.json")
    run(write_fitter(LOSES_INSTRUCTIONS), *OPTIONS)


@pytest.mark.usefixtures("_older_files")
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"since": SPEC_VERSION}, f"The rule is new in spec version {SPEC_VERSION}."),
        ({"corrections": [Correction(SPEC_VERSION, "It looks closer.")]}, "It looks closer."),
        ({"corrections": [Correction(SPEC_VERSION, "It allows more.", ["passed"])]}, None),
        ({}, None),
    ],
)
def test_only_what_the_spec_changed_is_listed_apart(change, reason, monkeypatch):
    rules = profile_spec("window").rules
    for rule in (RULE, "window.overflow-is-loud"):
        monkeypatch.setitem(rules, rule, replace(rules[rule], **change))
    gated = command("run", "adapter.py", *OPTIONS, "--baseline", "baseline.json", "-k", RULE)
    compared = command("diff", "old.json", "report.json")
    assert gated.code == (0 if reason else 1)
    assert ("Changed by the upgrade of ctxspec" in gated.out) == bool(reason)
    broke, _, upgraded = compared.out.partition("Changed by the upgrade of ctxspec")
    assert (f"{RULE} (MUST)" in broke, f"{RULE} (MUST)" in upgraded) == (not reason, bool(reason))
    assert not reason or (reason in gated.out and reason in upgraded)


@pytest.mark.slow
def test_the_printed_command_brings_a_released_baseline_up_to_date():
    write("adapter.py", blocks("README.md", "python")[0])
    write("my baseline.json", (STORED / "baseline-format-1.json").read_text())
    gate = ["run", "adapter.py", "--cases", 12, "--baseline", "my baseline.json"]
    rewrite = ctxspec(*gate).out.partition("To bring the baseline up to date:\n")[2].splitlines()[0]
    assert ctxspec(*shlex.split(rewrite)[1:]).code == 0
    assert "Mended in 2.4." in Path("my baseline.json").read_text()
    again = ctxspec(*gate)
    assert (again.code, "up to date" in again.out) == (0, False)


def test_a_released_baseline_also_notices_a_smaller_claim():
    source = blocks("README.md", "python")[0] + "\n    never_sees = ['parallel-calls']"
    baseline = STORED / "baseline-format-1.json"
    finished = run(write("adapter.py", source), "--cases", 12, "--baseline", baseline)
    assert finished.code == 1
    assert 'narrowed by never_sees: [] -> ["parallel-calls"]' in finished.out


@pytest.mark.parametrize(("model", "outcome"), [(None, "passed"), ("gpt-5", "failed")])
def test_a_call_needs_its_type_only_if_the_adapter_names_a_model(model, outcome):
    """The released schema of an answer does not require `type`."""

    class Converting(ReferenceWindow):
        def fit(self, messages, budget):
            window = json.loads(json.dumps(super().fit(messages, budget)))
            for call in (call for message in window for call in message.get("tool_calls") or ()):
                del call["type"]
            return window

    Converting.model = model
    assert results_of(Converting, cases=5, shrinks=False)["well-formed"].outcome == outcome
