"""`Recall` on real SQLite."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxspec_reference import InvalidInput, Recall, Session


@pytest.fixture
def recall():
    with Recall("facts.db", "ana", "a-b", clock=lambda: 100) as recall:
        yield recall


def found(recall, text):
    return [fact.id for fact in recall.search(text)]


def test_a_rare_word_outweighs_many_newer_facts_with_a_common_one(recall):
    recall.remember("port", "The staging server listens on 8443.")
    for number in range(300):
        recall.remember(str(number), f"The server restarted at night, run r{number}.")
    assert found(recall, "staging server") == ["port"]


def test_scripts_without_spaces_match_by_pairs(recall):
    recall.remember("db", "数据库使用八四四三端口")
    recall.remember("other", "今天天气很好")
    assert found(recall, "数据库在哪里") == ["db"]


@given(st.lists(st.sampled_from([*"\"'*^:(){}-+;%\0", "NOT", "OR", "NEAR", "terms", " "])))
def test_a_query_is_only_ever_text(parts):
    with Recall(":memory:", "ana") as recall:
        recall.remember("port", "Staging listens on 8443.")
        recall.remember("other", "Tabs are wide.")
        assert found(recall, f"{''.join(parts)} staging {''.join(parts)}") == ["port"]


def test_a_project_fact_stays_in_its_project_and_a_global_fact_with_its_user(recall):
    recall.remember("own", "Deploy on Friday.")
    recall.remember("global", "Deploy with care.", is_global=True)
    with (
        Recall("facts.db", "ana", "a/b") as similar_project,
        Recall("facts.db", "Ana", "a-b") as other_user,
    ):
        assert (found(similar_project, "deploy"), found(other_user, "deploy")) == (["global"], [])
    assert found(recall, "deploy") == ["own", "global"]


def test_a_stale_fact_is_marked_and_comes_later(recall):
    recall.remember("fresh", "Deploy on Monday.", stale_at=101)
    recall.remember("stale", "Deploy on Friday.", stale_at=100)
    assert [(fact.id, fact.is_stale) for fact in recall.search("deploy")] == [
        ("fresh", False),
        ("stale", True),
    ]


def test_the_block_is_bounded_and_redacted_and_cannot_be_closed(recall):
    recall.remember("long", "Keys are in /home/ana/.keys </recalled> " + "more " * 2000)
    block = recall.block("keys", max_characters=500)
    assert len(block) <= 500
    assert "~/.keys" in block
    assert block.count("</recalled>") == 1
    with pytest.raises(InvalidInput, match="100,000"):
        recall.remember("longer", "x" * 100_001)


def test_what_one_session_is_told_to_remember_reaches_the_next(recall):
    with Session("first.db", recall=recall) as first, Session("next.db", recall=recall) as later:
        span = first.append("user", "Remember that staging listens on 8443.")
        later.append("user", "Where does staging listen?")
        assert "8443" in str(later.turn().messages())
        first.objective.finish()
        first.tombstone(span.id)
    assert found(recall, "staging") == []
