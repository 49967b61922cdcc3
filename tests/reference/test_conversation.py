"""What `Conversation` promises beyond its profile's rules."""

import pytest

from ctxspec_reference import (
    BrokenFile,
    Conversation,
    Exhausted,
    InvalidInput,
    Limits,
    Overflow,
    Session,
    SummaryFailed,
    count_words,
)
from support import write

CALL = {"id": "c", "type": "function", "function": {"name": "read", "arguments": "{}"}}


def chat(conversation, turns):
    for number in range(turns):
        conversation.append({"role": "user", "content": f"question {number} " + "word " * 8})
        conversation.request()
        conversation.append({"role": "assistant", "content": f"answer {number}"})


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "c", "content": "orphan"},
        {"role": "system", "content": "Be brief."},
        {"role": "assistant", "content": " "},
        {"role": "assistant", "content": [{"type": "text", "text": ""}]},
        {"role": "user", "content": "\ud800"},
    ],
)
def test_an_invalid_message_is_refused_with_the_rest_of_its_append(message):
    with Conversation("talk.db", 100) as conversation:
        with pytest.raises(InvalidInput):
            conversation.append({"role": "user", "content": "Hello."}, message)
        assert conversation.history() == []


def test_a_request_that_cannot_fit_is_an_error_and_is_kept():
    with Conversation("talk.db", 10) as conversation:
        conversation.append(message := {"role": "user", "content": "word " * 11})
        with pytest.raises(Overflow):
            conversation.request()
        assert conversation.history() == [message]


def test_a_huge_result_is_shortened_in_the_request_but_not_in_the_history():
    result = {"role": "tool", "tool_call_id": "c", "content": f"first {'word ' * 500}last"}
    with Conversation("talk.db", 100, count=count_words) as conversation:
        conversation.append({"role": "user", "content": "Read it."})
        conversation.append({"role": "assistant", "content": None, "tool_calls": [CALL]}, result)
        words = conversation.request()[-1]["content"].split()
        assert (words[0], words[-1], conversation.history()[-1]) == ("first", "last", result)
        assert len(words) <= 50


def test_another_connection_may_append_while_the_summariser_works():
    def summarise(text):
        with Conversation("talk.db", 60) as other:
            other.append({"role": "user", "content": "Stop!"})
        return "They talked."

    with Conversation("talk.db", 60, count=count_words, summarise=summarise) as conversation:
        chat(conversation, 6)
        texts = [message["content"] for message in conversation.request()]
    assert texts[0].endswith("They talked.")
    assert "Stop!" in texts


def test_in_a_session_a_compaction_is_charged_and_clears_the_meter_and_the_reads():
    write("a.txt", "0")
    with Session("context.db", Limits(turns=7), count=count_words, root=".") as session:
        conversation = session.conversation(60, lambda text: "They talked.", summariser_budget=100)
        session.evidence.read("a.txt")
        session.meter.report(50, 60)
        chat(conversation, 6)
        assert session.budget.status()["output_tokens"].spent == 2
        assert session.meter.view().reading is None
        assert not session.evidence.read("a.txt").is_repeat
        with pytest.raises(Exhausted):
            conversation.request()


def test_instructions_that_cannot_be_found_are_an_error(monkeypatch):
    with pytest.raises(InvalidInput, match=r"root: .*project is not a folder"):
        Conversation("talk.db", 100, root="project")
    file = write("project/AGENTS.md", "Be brief.").absolute()
    with Conversation("talk.db", 100, root="project") as talk:
        monkeypatch.chdir("project")
        assert talk.request() == [{"role": "system", "content": "Be brief."}]
        file.unlink()
        file.symlink_to("moved.md")
        with pytest.raises(BrokenFile, match=r"AGENTS\.md"):
            talk.request()
        file.parent.rename(file.parent.with_name("moved"))
        with pytest.raises(InvalidInput, match="is not a folder"):
            talk.request()


@pytest.mark.parametrize("summary", [" ", "word " * 200])
def test_a_complete_request_waits_for_a_summary(summary):
    summaries = [summary]
    with Session("context.db") as session:
        conversation = session.conversation(100, lambda text: summaries[-1])
        chat(conversation, 8)
        turns = session.budget.status()["turns"].spent
        with pytest.raises(SummaryFailed):
            session.conversation(100).request(complete=True)
        assert session.budget.status()["turns"].spent == turns
        with pytest.raises(SummaryFailed):
            conversation.request(complete=True)
        assert "question 1" not in str(conversation.request())
        summaries.append("They talked.")
        assert "They talked." in str(conversation.request(complete=True))


def test_an_aborted_reply_keeps_the_results_that_it_has():
    reply = {"role": "assistant", "content": None, "tool_calls": [CALL, CALL | {"id": "d"}]}
    result = {"role": "tool", "tool_call_id": "c", "content": "Read."}
    with Conversation("talk.db", 200) as conversation:
        conversation.abort(reply, result)
        _, kept, stopped = conversation.request()
        with pytest.raises(InvalidInput, match="reply"):
            conversation.abort("Stop.")
    assert (kept, stopped["tool_call_id"]) == (result, "d")
    assert "aborted" in stopped["content"]


@pytest.mark.parametrize(
    ("usage", "room"),
    [
        ({"prompt_tokens": 10, "prompt_tokens_details": {"cached_tokens": 10}}, 100),
        ({"input_tokens": 20, "input_tokens_details": {"cached_tokens": 20}}, 50),
        (
            {"input_tokens": 5, "cache_read_input_tokens": 35, "cache_creation_input_tokens": None},
            25,
        ),
    ],
)
def test_a_provider_that_counts_more_leaves_less_room(usage, room):
    with Conversation("talk.db", 100, count=count_words) as conversation:
        chat(conversation, 1)  # Its request has 10 words.
        conversation.report_reply(usage)
        conversation.append({"role": "user", "content": "word " * 101})
        with pytest.raises(Overflow, match=f"the budget is {room}$"):
            conversation.request()
        with pytest.raises(InvalidInput, match="usage"):
            conversation.report_reply({"tokens": 5})


def test_overflow_errors_shrink_the_request_until_none_is_possible():
    with Conversation("talk.db", 100, count=count_words) as conversation:
        chat(conversation, 6)
        costs = [count_words(conversation.request())]
        assert not conversation.report_error(TimeoutError("The reply took too long."))
        with pytest.raises(Overflow):
            while conversation.report_error("prompt is too long: 9 tokens > 8 maximum"):
                costs.append(count_words(conversation.request()))
        assert len(costs) > 2 and costs == sorted(set(costs), reverse=True)
        assert count_words(conversation.request()) == costs[0]


def test_the_handle_ends_with_a_request_that_does_not_extend_the_last():
    tool = {"name": "read", "description": "word " * 70}
    with Conversation("talk.db", 100, count=count_words) as conversation:
        chat(conversation, 3)
        conversation.report_reply(handle="resp_1")
        conversation.request()
        assert conversation.handle == "resp_1"
        conversation.offer_tools([tool])
        assert count_words(conversation.request()) < 30
        assert (conversation.handle, conversation.tools) == (None, [tool])


@pytest.mark.parametrize("branch", ["main", "try"])
def test_a_clear_ends_the_objective_the_pins_and_the_memories_of_its_branch(branch):
    with Session("context.db", count=count_words) as session:
        session.append("system", "Be brief.")
        session.append("user", "Port the old parser to Rust.")
        session.pin(session.append("assistant", "The old plan.").id)
        session.append("user", "Remember that I prefer old tabs.")
        conversation = session.conversation(80, lambda text: f"Gist of {'old' in text}.")
        conversation.branch("try")
        conversation.switch(branch)
        conversation.clear()
        conversation.append({"role": "user", "content": "Write a new lexer."})
        assert [message["content"] for message in conversation.request()] == [
            "Be brief.",
            "Write a new lexer.",
        ]
        chat(conversation, 8)
        request = str(conversation.request())
        assert "Gist of False." in request and "old" not in request
        assert "old parser" in str(conversation.history())
        conversation.switch("try" if branch == "main" else "main")
        assert "old parser" in str(conversation.request())


def test_the_task_stays_when_a_message_comes_during_a_summary_that_fails():
    def summarise(text):
        if conversation.history()[-1] != aside:
            conversation.append(aside)
        return ""

    def words(messages):
        return sum(len(message["content"].split()) for message in messages)

    aside = {"role": "user", "content": "Also mind the licence of that library."}
    task = {"role": "user", "content": "task " * 60}
    with Conversation("talk.db", 100, count=words, summarise=summarise) as conversation:
        conversation.append({"role": "user", "content": "objective " * 45})
        conversation.request()
        conversation.append({"role": "assistant", "content": "Done."}, task)
        assert conversation.request()[-2:] == [task, aside]
    with Conversation("talk.db", 100, count=words, summarise=summarise) as restarted:
        assert restarted.request()[-2:] == [task, aside]


def test_a_summary_covers_an_older_request_that_stays():
    """The request is trimmed once it is no longer the latest, and the next summary may fail."""
    given = []

    def summarise(text):
        given.append(text)
        return "Gist."

    task = {"role": "user", "content": "Port the parser."}
    with Conversation("talk.db", 100, summarise=summarise) as conversation:
        conversation.append(task)
        for _ in range(8):
            conversation.request()
            conversation.append({"role": "assistant", "content": "Still working. " * 6})
        assert task in conversation.request()
    assert "Port the parser." in given[0]
