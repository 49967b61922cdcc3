"""`--markdown`, and an adapter's text in each kind of report but the page."""

from pathlib import Path
from xml.etree import ElementTree

from markdown_it import MarkdownIt

from support import MARKUP, run, write_fitter, write_marked_up_adapter


def test_how_the_summary_reads(snapshot):
    adapter = write_fitter("""
        name, version, reserve = "my agent", "2.1", 1
        def fit(self, messages, budget):
            return [m for m in super().fit(messages, budget) if m["role"] != "tool"]
    """)
    run(adapter, "--cases", 10, "-k", "tool-pairs or fits-budget", "--markdown", "summary.md")
    assert Path("summary.md").read_text() == snapshot


def test_an_adapters_text_stays_text():
    reports = ["--markdown", "summary.md", "--junit", "junit.xml"]
    finished = run(write_marked_up_adapter(), "--cases", 3, *reports)
    assert finished.code == 1

    assert "\x1b" not in finished.out
    assert not [line for line in finished.out.splitlines() if line.lstrip().startswith("::error")]

    failures = ElementTree.parse("junit.xml").findall(".//failure")
    assert any(MARKUP.split("\n")[0] in failure.text for failure in failures)

    blocks = MarkdownIt("commonmark").enable("table").parse(Path("summary.md").read_text())
    tokens = [token for block in blocks for token in block.children or [block]]
    assert {token.type for token in tokens if "hacked" in token.content} == {"code_inline", "fence"}
    assert not [token for token in tokens if token.type.startswith(("html", "link", "image"))]
