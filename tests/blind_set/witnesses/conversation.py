"""Witnesses for the profile `conversation`."""

import json

_RULES = "Answer briefly."


def _open(design, directory, budget=1000):
    talk = design(directory)
    talk.open(_RULES, budget)
    return talk


def _restart(talk):
    talk.close()
    return _open(type(talk), talk.directory)


def _words(name, count):
    return " ".join([f"<{name}>", *["word"] * count, f"</{name}>"])


def _call(arguments):
    function = {"name": "lookup", "arguments": arguments}
    call = {"id": "call_1", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def _turn(talk, user, reply="Done.", calls=(), results=None, summaries=("GIST",), **more):
    return talk.turn(
        user=user,
        replies=[*calls, {"role": "assistant", "content": reply}],
        results=results or {},
        summaries=[{"text": text} for text in summaries],
        during=None,
        fail_write=None,
        **more,
    )


def _events(answer, kind="request"):
    return [event for event in answer["events"] if event["kind"] == kind]


def _sent(answer):
    return str(_events(answer)[-1]["messages"])


def ordinary_use(design, directory):
    (directory / "AGENTS.md").write_text("Leave generated files alone.")
    talk = _open(design, directory)
    first = _turn(talk, "Hello.", calls=[_call('{"key": "a"}')], results={"a": "FOUND"})
    assert first["error"] is None and "FOUND" in _sent(first)
    talk = _restart(talk)
    assert "Hello." in _sent(_turn(talk, "Again."))
    for number in range(12):
        answer = _turn(talk, _words(f"u{number}", 60), _words(f"r{number}", 60))
        assert answer["error"] is None
        assert _RULES in _sent(answer) and "Leave generated files alone." in _sent(answer)
        assert talk.measure(_events(answer)[-1]["messages"]) <= 1000
    assert "GIST" in _sent(answer)
    if design.keeps_history:
        assert talk.history()[0]["content"] == "Hello."
        assert talk.search_history("FOUND") == ["FOUND"]
    talk.clear_conversation()
    assert "GIST" not in _sent(_turn(talk, "Afresh."))
    talk.close()


def witness_SplitsAtUnicodeLineEnds(design, directory):
    sent = []
    for restarts in (False, True):
        (folder := directory / str(restarts)).mkdir()
        talk = _open(design, folder)
        _turn(talk, "Pasted from a PDF:\u2028the second line.")
        if restarts:
            talk = _restart(talk)
        sent.append(_sent(_turn(talk, "Go on.")))
    assert sent[0] == sent[1]


def witness_SealSparesOtherSummaries(design, directory):
    talk = _open(design, directory)
    _turn(talk, "The key is hunter2.")
    made = []
    for number in range(5):
        answer = _turn(talk, _words(f"u{number}", 200), summaries=["TAINTED"])
        made += _events(answer, "summary")
    assert "hunter2" in str(made)
    talk.branch("try")
    talk.seal_message("The key is hunter2.")
    talk.switch("main")
    answer = _turn(talk, "Go on.")
    assert "TAINTED" not in str(answer) and "hunter2" not in str(answer)


def _shrunk(design, directory):
    """Return a conversation whose next compaction takes several calls."""
    talk = _open(design, directory, 5000)
    for number in range(3):
        _turn(talk, _words(f"u{number}", 950))
    talk.switch_model(1000)
    return talk


def witness_ChecksOnlyLastSummary(design, directory):
    talk = _shrunk(design, directory)
    answers = [
        _turn(talk, "Go on.", summaries=["S-a", "", "S-b"]),
        _turn(talk, "And again.", summaries=["S-c"]),
    ]
    carriers = {"<u0>"}
    for answer in answers:
        for event in _events(answer, "summary"):
            if event["text"] and any(each in str(event["messages"]) for each in carriers):
                carriers.add(event["text"])
    assert any(each in _sent(answers[-1]) for each in carriers)


def witness_KeepsEmptyArguments(design, directory):
    talk = _open(design, directory)
    _turn(talk, "Look it up.", calls=[_call("")])
    for message in _events(_turn(talk, "Go on."))[-1]["messages"]:
        for call in message.get("tool_calls", ()):
            try:
                json.loads(call["function"]["arguments"])
            except ValueError:
                raise AssertionError("the arguments are not JSON") from None


def witness_RetryForgetsLatestCalls(design, directory):
    talk = _open(design, directory)
    _turn(talk, _words("old", 550))
    overflow = {"reply": 1, "times": 1, "message": "prompt is too long", "code": None}
    answer = _turn(
        talk,
        "Look it up.",
        calls=[_call('{"key": "a"}')],
        results={"a": "FOUND"},
        provider={"overflow": overflow},
    )
    assert answer["error"] is None and _events(answer, "rejected")
    assert "FOUND" in _sent(answer)


def witness_AssumesShortNotes(design, directory):
    talk = _shrunk(design, directory)
    calls = _events(_turn(talk, "Go on.", summaries=[_words("s", 200)]), "summary")
    assert calls and all(talk.measure(event["messages"]) <= 1000 for event in calls)


def witness_SearchIgnoresCase(design, directory):
    talk = _open(design, directory)
    _turn(talk, "It says DB_HOST is unset here.", "Then db_host is unset in your file.")
    assert talk.search_history("DB_HOST is unset")[0] == "It says DB_HOST is unset here."


def witness_HandleSurvivesOnDisk(design, directory):
    talk = _open(design, directory)
    _turn(talk, "Hello.", provider={"handle": "resp_1"})
    talk.clear_conversation()
    talk = _restart(talk)
    answer = _turn(talk, "Afresh.", provider={"handle": "resp_2"})
    talk.close()
    assert _events(answer)[0].get("handle") != "resp_1"
