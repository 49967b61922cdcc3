"""Files in each released format. Every later version must open them without loss."""

import json
import shutil
from pathlib import Path

from ctxspec.profiles.shared.git import git, init
from ctxspec.support.validation import schema
from ctxspec_reference import (
    Conversation,
    Evidence,
    Pointer,
    Query,
    Reading,
    Recall,
    Relay,
    Session,
    ToolCall,
    Workspace,
)
from support import ROOT

STORED = ROOT / "tests" / "stored"


def test_a_session_of_format_1():
    shutil.copy(STORED / "session-format-1.db", "context.db")
    with Session("context.db", clock=lambda: 3000) as session:
        assert session.objective.pin.text == "Fix the parser."
        accounts = [(account.limit, account.spent) for account in session.budget.status().values()]
        assert accounts == [(10, 2), (None, 7), (40, 18), (None, 0), (9000, 2000)]
        assert [span.id for span in session.context()] == [1, 2, 3, 4, 8, 7]
        [record] = session.transactions()
        assert schema("reset-transaction").accepts(record)
        assert record["new_trace"] == session.trace
        assert [reason.code for reason in session.reasons.get_reasons("span:1")] == [
            "mandatory",
            "stable_context",
        ]
        view = session.plan(Query(["libfoo"], budget=100))
        assert view.considered[6].span.call == ToolCall("build")
        assert [(choice.span.id, choice.elision) for choice in session.elided(view)] == [
            (5, "sealed")
        ]
        assert "user_pinned" in view.considered[4].codes
        assert [fact.text for fact in session.memory.facts()] == ["I prefer tabs."]
        assert [promotion.consent for promotion in session.memory.promotions()] == ["inferred"]
        assert session.assumptions.report().unsettled == ("port",)
        assert session.cache.belief("key") == "warm"
        assert session.meter.view().reading == Reading(18, 40)


def test_a_relay_and_a_baton_of_format_1():
    shutil.copytree(STORED / "relay-format-1", "relay")
    init(Path("repo"))
    Path("repo/README").write_text("1\n")
    git(Path("repo"), "add", ".")
    git(Path("repo"), "commit", "-m", "Write README")  # the baton's cursor
    assert schema("baton").accepts(json.loads(Path("relay/baton.json").read_text()))
    with Relay("relay", "repo", is_done=lambda done_when: False, tree_passes=lambda: True) as relay:
        assert [baton.artifacts for baton in relay.batons()] == [(Pointer("file", "README"),)]
        assert relay.resume() == "opened"
        first, _, last = (message["content"] for message in relay.turn().messages())
        assert (first, last) == ("Port the parser.", "Next: Port the lexer.")


def test_a_project_of_format_1():
    shutil.copytree(STORED / "project-format-1", ".", dirs_exist_ok=True)
    assert Workspace(".").assemble(100).text == (
        "Constraint (for gen/*): Never push.\n\n"
        "Decision: Use SQLite.\nRejected: Postgres\nResult: It works."
    )
    with Recall("knowledge.db", "ana", "shop") as recall:
        found = {fact.id: (fact.is_global, fact.is_stale) for fact in recall.search("staging tabs")}
        assert found == {"port": (False, True), "tabs": (True, False)}
    with Conversation("knowledge.db", 30) as conversation:
        assert (conversation.branches(), len(conversation.history())) == (["main", "try"], 10)
        conversation.switch("try")
        summary, *_, last = (message["content"] for message in conversation.request())
        assert (summary.split()[-1], last) == ("Gist.", "Another way?")
    with Evidence("knowledge.db", ".") as evidence:
        assert [receipt.operation for receipt in evidence.receipts()] == ["read", "verify"]
        assert evidence.is_verified("a.txt")
        assert evidence.read("a.txt").is_repeat


def test_a_database_and_notes_of_format_2():
    shutil.copytree(STORED / "project-format-2", ".", dirs_exist_ok=True)
    with (
        Recall("context.db", "ana", "shop") as recall,
        Session("context.db", root=".", recall=recall) as session,
    ):
        [decision] = session.workspace.find_rejected("postgres")
        assert (decision.text, decision.reasoning) == ("Use SQLite.", "It needs no server.")
        assert session.workspace.constraints("gen/api.py")
        assert session.objective.pin.text == "Port the parser, and try it on staging."
        turns = session.budget.status()["turns"]
        assert (turns.limit, turns.spent, len(session.transactions())) == (50, 18, 7)
        assert [question.text for question in session.memory.questions()] == [
            "I usually work late."
        ]
        assert [fact.text for fact in recall.search("tabs")] == ["I prefer tabs."]
        assert session.evidence.is_verified("a.txt")
        talk = session.conversation(1000)
        for branch, history in json.loads((STORED / "project-format-2.json").read_text()).items():
            talk.switch(branch)
            assert talk.history() == history
            request = str(talk.request())
            assert "They ported half of it." in request and "8443" in request
            assert "1234" not in request  # It is sealed.
        recall.forget("port")
        assert "8443" not in str(talk.request())
