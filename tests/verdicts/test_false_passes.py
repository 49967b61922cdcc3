"""Ways in which a faulty implementation once passed."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest

from certifying import FILE, certify, command, few_cases, members  # noqa: F401
from ctxspec.adapters.reference import ReferenceAssumptions
from support import PLAIN_FITTER, ctxspec, results_of, run, write, write_fitter

DROPS_INSTRUCTIONS = """
    never_sees = ["system"]
    def fit(self, messages, budget):
        return [m for m in super().fit(messages, budget) if m["role"] != "system"]
"""


def test_hiding_a_fault_behind_a_setting_changes_the_baseline():
    run(write_fitter("pass"), "--cases", 20, "--write-baseline", "baseline.json")
    finished = run(write_fitter(DROPS_INSTRUCTIONS), "--cases", 20, "--baseline", "baseline.json")
    assert finished.code == 1
    assert "no longer tested: window.keeps-instructions" in finished.out
    assert finished.out.splitlines()[-1].startswith("CHANGED (partial)")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("self.dialect = 'anthropic'", "__init__ sets self.dialect = 'anthropic'"),
        ("self.never_sees = ['tools']", "__init__ sets self.never_sees"),
        ("self.measure = len", "__init__ sets self.measure"),
        (
            "pass\ndef mesure(self, messages): return 0",
            "unknown method mesure. Did you mean measure?",
        ),
    ],
)
def test_a_declaration_that_would_be_ignored_is_named(body, message):
    finished = ctxspec("run", write_fitter(f"\ndef __init__(self, directory):\n    {body}"))
    assert finished.code == 2
    assert message in finished.err


def test_a_crash_shows_in_a_pytest_run_that_selects_another_rule():
    write_fitter("""
        def fit(self, messages, budget):
            assert [m["role"] for m in messages[:2]] != ["system", "system"]
            return super().fit(messages, budget)
    """)
    write(
        "test_mine.py",
        "import adapter, ctxspec\ntest_it = ctxspec.conformance(adapter.Mine, cases=40)",
    )
    arguments = [sys.executable, "-m", "pytest", "-k", "keeps-instructions"]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 1
    assert "FAILED window.answers" in done.stdout


def test_cases_that_were_cut_short_prove_nothing():
    class HasNoEffect(ReferenceAssumptions):
        def effect(self, file, thresholds):
            raise NotImplementedError

    results = results_of(HasNoEffect, cases=30, shrinks=False)
    assert [name for name, result in results.items() if result.outcome == "passed"] == []
    assert "assumptions.answers cut" in results["callers-thresholds"].message


def test_what_rests_on_a_programs_word_is_attested():
    write("program.py", """
        import json, sys
        hello = {"protocol": 1, "name": "quiet", "version": "1", "reports_mutation": True}
        hello |= {"denies_network": True, "kit_host": True}
        hello["profiles"] = [{"profile": "window"}, {"profile": "workspace"}]
        for line in sys.stdin:
            request = json.loads(line)
            result = hello if request["id"] == 1 else request["params"].get("messages")
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
    """)  # fmt: skip
    finished = run("--command", f"{sys.executable} program.py", "--cases", 2)
    assert {"window.leaves-input-alone", "workspace.local-first"} <= finished.with_outcome(
        "attested"
    )


def test_a_certificate_shows_that_the_reference_answered():
    write("adapter.py", """
        from ctxspec.adapters.reference import ReferenceWindow as _Base
        class Acme(_Base):
            name, version = "Acme", "9"
    """)  # fmt: skip
    certify("adapter.py")
    verified = command("verify", FILE).out
    assert f"ctxspec {version('ctxspec')}: ctxspec, ctxspec_reference" in verified
    assert "This includes ctxspec's own reference implementation" in verified
    certify(PLAIN_FITTER)
    assert "reference" not in command("verify", FILE).out


def test_a_certificate_lists_a_distribution_that_a_call_imports():
    certify(write_fitter("""
        def fit(self, messages, budget):
            import markdown_it
            return super().fit(messages, budget)
    """))  # fmt: skip
    distributions = json.loads(members()["statement.json"])["predicate"]["distributions"]
    found = {entry["name"]: entry["version"] for entry in distributions}
    assert found["markdown-it-py"] == version("markdown-it-py")
    assert f"markdown-it-py {version('markdown-it-py')}" in command("verify", FILE).out
