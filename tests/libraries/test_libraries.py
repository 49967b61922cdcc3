"""The ready adapters on the real packages. Each finding is confirmed without the kit."""

import pytest

from support import run

pytestmark = pytest.mark.libraries


def test_langchains_defaults_orphan_a_result():
    from langchain_core.messages import convert_to_messages, trim_messages

    finished = run("langchain")
    assert finished.code == 1
    assert finished.with_outcome("failed") == {
        "window.tool-pairs",
        "window.keeps-instructions",
        "window.overflow-is-loud",
        "window.opens-with-user",
    }

    def trim_directly(rule_id):
        [step] = finished.rule(rule_id)["counterexample"]["steps"]
        messages = convert_to_messages(step["args"]["messages"])
        assert len(messages) <= 6
        kept = trim_messages(
            messages, max_tokens=step["args"]["budget"], token_counter="approximate"
        )
        return [message.type for message in messages], [message.type for message in kept]

    assert trim_directly("window.tool-pairs") == (
        ["human", "ai", "tool", "human"],
        ["tool", "human"],
    )
    given, kept = trim_directly("window.keeps-instructions")
    assert "system" in given
    assert "system" not in kept


def test_langchains_recommended_options_pass_for_one_system_message():
    finished = run("langchain-recommended")
    assert finished.code == 0
    assert finished.with_outcome("failed") == {"window.overflow-is-loud"}
    assert finished.report["profiles"][0]["narrowed"] == {"never_sees": ["second-system"]}


def test_langchains_recommended_options_lose_a_second_system_message(tmp_path):
    (tmp_path / "adapter.py").write_text(
        "from ctxspec.adapters.langchain import TrimRecommended\n"
        "class Undeclared(TrimRecommended):\n    never_sees = ()\n"
    )
    finished = run("adapter.py", "--cases", 30)
    [step] = finished.rule("window.keeps-instructions")["counterexample"]["steps"]
    assert [message["role"] for message in step["args"]["messages"]] == ["system", "system", "user"]


def test_tokenpak_meets_every_must_and_warns_twice(tmp_path):
    from tokenpak.companion.recall import ReasonCodeEntry, RecallStore

    finished = run("tokenpak")
    assert finished.code == 0
    assert finished.with_outcome("failed") == {"reasons.closed-catalogue", "reasons.timestamped"}
    assert len(finished.with_outcome("passed")) == 13
    with RecallStore.open(tmp_path / "direct.db") as store:
        fields = ["pak_id", "pak_type", "source_type", "authority", "title", "content_hash"]
        store.upsert_pak(**dict.fromkeys(fields, "x"))
        store.set_pak_reason_codes("x", [ReasonCodeEntry("made_up")])
        [entry] = store.get_pak_reason_codes("x")
    assert entry._asdict() == {"reason_code": "made_up", "weight": 1.0}
