"""`--html`, in headless Chromium."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from mutants import freshness
from prerequisites import needs
from support import MARKUP, blocks, recipe_for, run, target_of, write, write_marked_up_adapter
from valid.agent import Plain


@pytest.fixture
def show():
    """Runs the kit and opens its page, which may ask for nothing else."""
    needs("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))

        def show(*arguments):
            finished = run(*arguments, "--html", "report.html")
            page.goto(Path("report.html").absolute().as_uri())
            assert requests == [page.url]
            for width in (360, 1280):
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") == width
            return finished, page

        yield show


def test_a_conversation_shows_what_was_kept_and_dropped(show):
    finished, page = show(write("adapter.py", blocks("README.md", "python")[0]), "--cases", 50)
    assert page.inner_text("#verdict") == "FAIL"
    assert page.locator("summary .badge").all_inner_texts() == ["fail"]
    assert page.locator(".rules .failed").count() >= 2
    listed = page.locator(".rules code").all_inner_texts()
    assert {rule["id"] for rule in finished.report["rules"]} <= set(listed)
    page.click("a:has-text('window.tool-pairs')")
    finding = page.locator(":target")
    assert finding.locator(".fate").all_inner_texts() == ["dropped", "dropped", "kept"]
    assert finding.locator(".fault .role").inner_text() == "tool"
    style = "node => getComputedStyle(node).textDecorationLine"
    assert finding.locator(".dropped .text").first.evaluate(style) == "line-through"
    assert finding.locator(".kept .text").first.evaluate(style) == "none"


def test_a_timeline_marks_the_call_at_fault(show):
    mutant = freshness.ClearsJustAfterIdle
    _, page = show(target_of(mutant), "--cases", 20, "-k", mutant.breaks)
    assert page.locator("article").first.locator(".call").count() > 2
    assert "<- here" in page.locator(".call.fault").first.inner_text()


def test_an_adapters_text_stays_text(show):
    _, page = show(write_marked_up_adapter(), "--cases", 3)
    assert page.locator("script, img, b").count() == 0
    assert MARKUP.split("\n")[0] in page.inner_text("h1")
    assert MARKUP.split("\n")[0] in page.locator(".seen").first.inner_text()


def test_each_request_of_an_agent_is_drawn_to_scale_against_the_window(show):
    recipe = recipe_for(Plain, "agent.yaml", acp=None)
    _, page = show("--agent", recipe, "-k", "through-a-compaction", "--requests", "sent.jsonl")
    sent = [json.loads(line) for line in Path("sent.jsonl").read_text().splitlines()]
    assert {request["kind"] for request in sent} == {"main", "summary"}
    plot = page.locator(".plot svg")
    window = 110 - float(plot.locator("line").get_attribute("y1"))
    heights = [float(bar.get_attribute("height")) for bar in plot.locator("rect").all()]
    expected = [window * request["tokens"] / 16_000 for request in sent]
    assert heights == pytest.approx(expected, abs=0.2)
