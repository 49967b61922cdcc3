"""`ctxspec compare`."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support import PLAIN_FITTER, ROOT, ctxspec, run, write_fitter, write_marked_up_adapter


def report(name, *arguments):
    run(*arguments, "--cases", 5)
    return Path("report.json").rename(name)


def rows_of(markdown):
    lines = (line.strip("| ").split(" | ") for line in markdown.splitlines() if line[:1] == "|")
    return {cells[0]: cells[1:] for cells in lines}


def test_each_implementation_has_a_column_and_each_profile_a_table():
    dropping = write_fitter("def fit(self, messages, budget): return messages[-1:]")
    files = [
        report("plain.json", PLAIN_FITTER),
        report("mine.json", dropping, "--seed", 1),
        report("reference.json", "--profile", "budget", "--profile", "window", "-k", "answers"),
    ]
    out = ctxspec("compare", *files).out
    window, budget = out.split("## `budget`")
    assert rows_of(window)["`tool-pairs` MUST"] == ["passed", "**failed**", "not run"]
    assert rows_of(window)["Verdict"][1] == "**fail**"
    assert rows_of(budget)["`answers` MUST"] == ["passed"]
    assert "`seed 1`\n  - failed `window." in window
    assert "only the tests that match 'answers'" in budget
    assert "## `window`" not in ctxspec("compare", *files, "--profile", "budget").out


@pytest.mark.slow
def test_the_verdict_is_that_of_the_profile_and_equal_names_are_told_apart():
    adapter = write_fitter("def fit(self, messages, budget): return []")
    adapter.write_text(
        adapter.read_text() + "from ctxspec.adapters import reference\n"
        "class Good(reference.ReferenceReasons): pass\n"
    )
    files = [report(name, adapter) for name in ("a.json", "b.json")]
    window, reasons = ctxspec("compare", *files).out.split("## `reasons`")
    assert rows_of(window)["Verdict"] == ["**fail**"] * 2
    assert "**fail**" not in reasons
    assert "(a.json)` | " in reasons


def test_a_report_of_the_first_release_can_be_compared():
    [old] = (ROOT / "tests" / "stored" / "release-1").glob("report*.json")
    assert "MUSTs tested" in rows_of(ctxspec("compare", old).out)["Covers"][0]


def test_an_adapters_text_stays_text():
    file = report("it.json", write_marked_up_adapter())
    assert ctxspec("compare", file, "--markdown", "it.md", "--html", "it.html").out == ""
    rendered = MarkdownIt("commonmark").enable("table").render(Path("it.md").read_text())
    assert rendered.count("<th>") == 2
    for page in (rendered, Path("it.html").read_text()):
        assert "&lt;script&gt;hacked()" in page
        assert not any(tag in page for tag in ("<script", "<img", "<a ", "<b>", "\x1b"))


def test_wrong_input_is_refused():
    file = report("it.json", PLAIN_FITTER)
    Path("other.json").write_text("{}")
    for arguments, message in [
        (["other.json"], "other.json is not a report"),
        ([file, "--profile", "agent"], "no report has the profile 'agent'. They have: window"),
        ([file, "--html", file], "is named twice"),
    ]:
        finished = ctxspec("compare", *arguments)
        assert (finished.code, message in finished.err) == (2, True)
