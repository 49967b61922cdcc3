"""The manual's examples run, and its generated pages are current."""

import re
import runpy
import sys
from pathlib import Path

import pytest

import ctxspec_reference
from ctxspec.cli import main
from support import ROOT, blocks, ctxspec, run, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_generated_pages_are_current():
    pages = runpy.run_path(ROOT / "tools" / "profile_pages.py")["pages"]()
    assert {path: path.read_text() for path in pages} == pages, "run: nox -s docs"
    assert set(ROOT.glob("docs/profiles/*")) <= set(pages)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https://)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_adapter_gets_the_readmes_finding(monkeypatch):
    adapter, test_file = blocks("README.md", "python")
    write("adapter.py", adapter)
    out = run("adapter.py").out
    _, finding = blocks("README.md", "text")
    assert [part for part in finding.strip().split("\n\n") if part not in out] == []
    monkeypatch.syspath_prepend(".")
    monkeypatch.delitem(sys.modules, "adapter", raising=False)  # other tests load such a file
    assert callable(runpy.run_path(write("test_it.py", test_file))["test_context"])


def test_the_examples_on_adapters():
    partial, adapter, conversation, property_test = blocks("docs/adapters.md", "python")
    assert "PASS (partial): 6 of 13 MUSTs tested" in run(write("turns.py", partial)).out
    assert run(write("talk.py", conversation), "--cases", 0).code == 0
    assert run(write("adapter.py", adapter), "--cases", 50).code == 0
    runpy.run_path(write("property.py", property_test))["test_what_fits_is_left_alone"]()


def test_the_example_in_a_dialect():
    assert run(write("adapter.py", *blocks("docs/dialects.md", "python")), "--cases", 50).code == 0


def test_the_example_log():
    write("requests.jsonl", *blocks("docs/lint.md", "json"))
    finished = ctxspec(*blocks("docs/lint.md", "sh")[0].split()[1:3])
    assert finished.code == 1
    assert finished.out.startswith(*blocks("docs/lint.md", "text"))


def test_the_commands_in_the_manual_have_the_options_that_it_names():
    commands = [main.get_command(None, name) for name in main.list_commands(None)]
    known = {option for command in commands for one in command.params for option in one.opts}
    pages = [
        ROOT / "docs" / f"{page}.md" for page in ("command-line", "ci", "certification", "lint")
    ]
    named = set(re.findall(r"[`\[](--?[a-z][a-z-]*)", " ".join(page.read_text() for page in pages)))
    assert named == {name for name in known if name.startswith("-")}


def test_the_example_scenario():
    write("own/mine.yaml", *blocks("docs/scenarios.md", "yaml"))
    [scenario] = run("--scenarios", "own", "-k", "acme").report["scenarios"]
    assert scenario["outcome"] == "passed"


@pytest.mark.parametrize("page", ["reference", "session", "knowledge"])
def test_the_examples_of_the_reference(page):
    for block in blocks(f"docs/{page}.md", "python"):
        runpy.run_path(write("example.py", block))  # they hold their own assertions
    assert list(Path().glob("*.db"))


def test_the_manual_names_all_that_the_reference_exports():
    pages = (
        ROOT / "docs" / f"{page}.md" for page in ("reference", "session", "knowledge", "relay")
    )
    words = set(re.findall(r"\w+", " ".join(page.read_text() for page in pages)))
    assert set(ctxspec_reference.__all__) - words == set()
