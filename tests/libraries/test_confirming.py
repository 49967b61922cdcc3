"""What keeps an unconfirmed finding off the page. None of this needs the libraries."""

import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from ctxspec.catalog.spec import find_rule
from findings.confirming import Unconfirmed, confirm
from findings.page import PAGE
from findings.subjects import HERE, Note, Subject, subjects

SUBJECT = Subject("mine", "", "", {"window.tool-pairs": Note("", "mine.py:orphans")}, [])


def test_a_finding_without_a_direct_call_is_refused():
    with pytest.raises(Unconfirmed, match=r"no direct call confirms window\.tool-pairs"):
        confirm(replace(SUBJECT, findings={}), ["window.tool-pairs"], Path())


def test_a_note_without_a_finding_is_refused():
    with pytest.raises(Unconfirmed, match=r"the kit does not find window\.tool-pairs"):
        confirm(SUBJECT, [], Path())


def test_a_direct_call_that_shows_nothing_is_refused(monkeypatch):
    def orphans():
        raise AssertionError

    monkeypatch.setitem(sys.modules, "findings.direct.mine", SimpleNamespace(orphans=orphans))
    with pytest.raises(Unconfirmed, match=r"mine\.py:orphans does not show it"):
        confirm(SUBJECT, ["window.tool-pairs"], Path())


def test_no_direct_call_uses_the_kit():
    files = {note.file for subject in subjects() for note in subject.notes}
    assert files == {path for path in (HERE / "direct").iterdir() if not path.name.startswith("_")}
    assert [path.name for path in files if "ctxspec" in path.read_text()] == []


@pytest.mark.parametrize("subject", subjects(), ids=lambda subject: subject.name)
def test_the_page_has_the_present_notes(subject):
    section = PAGE.read_text().split(f"\n## {subject.name}\n")[1].split("\n## ")[0]
    texts = [text for note in subject.notes for text in (note.text, note.function, note.documented)]
    texts += [subject.configured, *subject.findings]
    assert [text for text in texts if text not in section] == [], "run: nox -s findings"
    assert all(map(find_rule, subject.adapters_work))
