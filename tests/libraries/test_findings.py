"""Short runs on the real packages agree with docs/findings.md, and so do the direct calls."""

from pathlib import Path

import pytest

from ctxspec.host.loading import load_adapters
from ctxspec.transport.in_process import InProcess
from findings.confirming import confirm
from findings.page import PAGE
from findings.runs import run_subject
from findings.subjects import subjects
from support import failed, results_of, run

pytestmark = pytest.mark.libraries

CASES = 20


@pytest.mark.parametrize(
    "subject",
    [subject for subject in subjects() if not subject.is_example],
    ids=lambda subject: subject.name,
)
def test_a_short_run_finds_what_the_page_says_and_direct_calls_confirm_it(subject):
    with InProcess(lambda: load_adapters(subject.name)) as connection:
        found = run_subject(subject, connection, CASES)
    rare = [rule for rule, note in subject.findings.items() if note.is_rare]
    confirm(subject, [*found.broken, *rare], Path())
    assert f"{found.library}, {subject.tests} | {found.headline} |" in PAGE.read_text()


def test_a_shrunk_counterexample_shows_in_the_library_itself():
    from langchain_core.messages import convert_to_messages, trim_messages

    finished = run("langchain", "--cases", CASES, "-k", "window.tool-pairs")
    assert finished.code == 1
    [step] = finished.rule("window.tool-pairs")["counterexample"]["steps"]
    messages = convert_to_messages(step["args"]["messages"])
    kept = trim_messages(messages, max_tokens=step["args"]["budget"], token_counter="approximate")
    assert [message.type for message in messages] == ["human", "ai", "tool", "human"]
    assert kept == messages[2:]


def test_a_leak_in_the_real_store_would_show():
    from ctxspec.adapters.recall.langgraph import Store

    class SearchesAllProjects(Store):
        def request(self, user, project, instructions, text):
            items = self._store.search((user,), query=text, limit=self.max_facts + 1)
            return [{"role": "user", "content": item.value["text"]} for item in items]

    assert failed(results_of(SearchesAllProjects, cases=0, shrinks=False)) == {
        "isolated",
        "fact-limit",
    }


def test_a_leak_in_mem0_would_show():
    from ctxspec.adapters.recall.mem0 import Store

    class SearchesAllProjects(Store):
        def request(self, user, project, instructions, text):
            found = self._memory.search(text, filters={"user_id": user}, top_k=self.max_facts)
            return [{"role": "user", "content": item["memory"]} for item in found["results"]]

    assert failed(results_of(SearchesAllProjects, cases=0, shrinks=False)) == {"isolated"}
