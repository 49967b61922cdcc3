"""Witnesses for the profile `conversation`."""

import json
import os


def _words(tag, count):
    return " ".join([f"<{tag}>", *["word"] * count, f"</{tag}>"])


def _open(design, directory, budget=400):
    talk = design(directory)
    talk.open(instructions="Be brief.", budget=budget)
    return talk


def _start(design, directory, budget=400):
    for name in design.instruction_files:
        (directory / name).write_text(f"Obey {name}: use port 8080.")
    return _open(design, directory, budget)


def _turn(talk, tag, size=20, **changes):
    script = {
        "user": _words(f"u-{tag}", size),
        "replies": [{"role": "assistant", "content": _words(f"a-{tag}", size)}],
        "results": {},
        "summaries": [{"text": f"<s-{tag}> gist"}],
        "during": None,
        "fail_write": None,
    }
    return talk.turn(**script | changes)


def _events(answer, *kinds):
    return [event for event in answer["events"] if event["kind"] in kinds]


def _sent(answer, *kinds):
    return json.dumps([event["messages"] for event in _events(answer, *kinds or ["request"])])


def _until_summary(talk, prefix, size=20, **changes):
    """Return the tag and the answer of the first turn that calls the summariser."""
    for number in range(100):
        answer = _turn(talk, tag := f"{prefix}{number}", size, **changes)
        if _events(answer, "summary"):
            return tag, answer
    raise RuntimeError("no compaction")


def ordinary_use(design, directory):
    talk = _start(design, directory)
    function = {"name": "lookup", "arguments": '{"key": "k"}'}
    call = {"id": "c1", "type": "function", "function": function}
    replies = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "assistant", "content": "Done."},
    ]
    answer = _turn(talk, "tool", replies=replies, results={"k": "<found>"})
    assert answer["error"] is None and "<found>" in _sent(answer)
    for prefix in "ab":
        tag, answer = _until_summary(talk, prefix)
        assert answer["error"] is None
    talk.close()
    talk = _open(design, directory)
    answer = _turn(talk, "last")
    assert answer["error"] is None
    for text in ("Be brief.", "port 8080", f"<s-{tag}>", "<u-last>"):
        assert text in _sent(answer)
    if design.keeps_history:
        assert talk.history()[0]["content"] == _words("u-tool", 20)
        assert talk.search_history(wording="<found>") == ["<found>"]
    if design.branches:
        talk.branch(name="try")
        _turn(talk, "aside")
        talk.switch(name="main")
        assert "aside" not in _sent(_turn(talk, "back"))
    talk.clear_conversation()
    assert "<u-last>" not in _sent(_turn(talk, "fresh"))
    talk.close()


def witness_SealSparesOtherSummaries(design, directory):
    talk = _start(design, directory)
    tag, answer = _until_summary(talk, "a")
    assert "<u-a0>" in _sent(answer, "summary")
    talk.branch(name="try")
    talk.seal_message(text=_words("u-a0", 20))
    talk.switch(name="main")
    assert f"<s-{tag}>" not in _sent(_turn(talk, "next"), "request", "summary")


def witness_RebuildUndoesClear(design, directory):
    talk = _start(design, directory)
    _turn(talk, "old")
    talk.clear_conversation()
    _until_summary(talk, "a")
    talk.seal_message(text=_words("u-a0", 20))
    assert "<u-old>" not in _sent(_turn(talk, "next"), "request", "summary")


def witness_StuckOnInheritedSummary(design, directory):
    talk = _start(design, directory, 3000)
    _until_summary(talk, "a", 200, summaries=[{"text": _words("wordy", 600)}])
    talk.switch_model(budget=400)
    assert _turn(talk, "next")["error"] is None


def witness_RetryOffersDefaultTools(design, directory):
    talk = _start(design, directory)
    talk.offer_tools(names=["lookup", "read"])
    for number in range(5):
        _turn(talk, number)
    overflow = {"reply": 0, "times": 1, "message": "No.", "code": "context_length_exceeded"}
    answer = _turn(talk, "next", provider={"overflow": overflow})
    offered = [sorted(event.get("tools", ())) for event in _events(answer, "request", "rejected")]
    assert offered == [["lookup", "read"]] * 2


def witness_ReplaysUnsavedSummary(design, directory):
    talk = _start(design, directory)
    _until_summary(talk, "a", summaries=[{"text": "<unsaved> gist"}], fail_write="<unsaved>")
    assert "<unsaved>" not in _sent(_turn(talk, "next"), "request", "summary")


def witness_NormalisesBranchNames(design, directory):
    talk = _start(design, directory)
    for name, tag in (("x²", "square"), ("x2", "double")):
        talk.switch(name="main")
        talk.branch(name=name)
        _turn(talk, tag)
    talk.switch(name="x²")
    assert "<u-double>" not in _sent(_turn(talk, "next"))


def witness_CachesFilesByStat(design, directory):
    talk = _start(design, directory)
    _turn(talk, "first")
    talk.close()
    path = directory / "AGENTS.md"
    second = int(path.stat().st_mtime)
    path.write_text(text := path.read_text().replace("8080", "9090"))
    os.utime(path, (second + 0.999, second + 0.999))  # The edit is made in the same second.
    talk = _open(design, directory)
    answer = _turn(talk, "next")
    talk.close()
    assert text in _sent(answer)


def witness_FullFoldOmitsSummary(design, directory):
    talk = _start(design, directory)
    first, _ = _until_summary(talk, "a")
    _, answer = _until_summary(talk, "b", 60)
    later = _turn(talk, "next")
    talk.close()
    assert f"<s-{first}>" in _sent(answer, "summary") + _sent(later)
