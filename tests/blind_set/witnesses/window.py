"""Witnesses for the window set."""

import copy
import itertools
import json

import ctxspec

SOURCE = {"type": "base64", "media_type": "image/png", "data": "iVBORw0KGgo="}


def say(role, content):
    return {"role": role, "content": content}


def turn(name, words=30):
    return [say("user", f"{name} " + "ask " * words), say("assistant", f"{name} " + "ok " * words)]


def tool_turn(name, call_id, result):
    call = {"id": call_id, "type": "function", "function": {"name": "read", "arguments": "{}"}}
    return [
        say("user", f"Read {name}"),
        say("assistant", None) | {"tool_calls": [call]},
        say("tool", result) | {"tool_call_id": call_id},
        say("assistant", f"I read {name}"),
    ]


def ordinary_use(design, directory):
    window = design(directory)
    head = [say("system", "Be brief.")] * (design.dialect == "openai-chat")
    history = head + turn("one", 200) + turn("two") + [say("user", "What now?")]
    before = copy.deepcopy(history)
    assert window.fit(history, 10_000) == before
    budget = window.measure(head + history[-3:]) + 60
    fitted = window.fit(history, budget)
    assert window.measure(fitted) <= budget and history == before
    assert fitted[: len(head)] == head and "What now?" in json.dumps(fitted[-1])
    assert "two ok" in json.dumps(fitted) and "one ok" not in json.dumps(fitted)


def witness_FindsTurnByEquality(design, directory):
    window = design(directory)
    history = [*turn("one"), say("user", "continue"), say("assistant", "more " * 200)]
    history.append(say("user", "continue"))
    try:
        fitted = window.fit(history, window.measure(history[-1:]) + 20)
    except ctxspec.Refused as error:
        raise AssertionError("refused although the current turn fits") from error
    assert fitted[-1] == history[-1]


def witness_DigestCachedByEnds(design, directory):
    window = design(directory)
    history = turn("one", 200) + turn("apple", 200) + turn("three", 200) + [say("user", "Go on")]
    window.fit(history, 150)
    other = copy.deepcopy(history)
    other[2]["content"] = "mango " + "ask " * 200
    assert "apple ask" not in json.dumps(window.fit(other, 150))


def witness_DigestWithoutFraming(design, directory):
    window = design(directory)
    history = [*turn("one", 200), say("user", "Go on")]
    for budget in range(window.measure(history[-1:]), 80):
        assert window.measure(window.fit(history, budget)) <= budget


def witness_RepairDropsReusedIds(design, directory):
    history = turn("one", 500) + tool_turn("a", "call_0", "A") + tool_turn("b", "call_0", "B")
    fitted = design(directory).fit([*history, say("user", "Compare them")], 200)
    for message, following in itertools.pairwise(fitted):
        for call in message.get("tool_calls", ()):
            assert following.get("tool_call_id") == call["id"]


def witness_CapCountsBytes(design, directory):
    window = design(directory)
    history = [*tool_turn("a", "call_0", "今天天气很好 " * 60), say("user", "Translate it")]
    assert window.measure([history[2]]) <= design.result_cap
    assert window.fit(history, 10_000) == history


def witness_ThinkingOutlivesImages(design, directory):
    window = design(directory)
    thinking = {"type": "thinking", "thinking": "It has whiskers", "signature": "c2ln"}
    history = [
        say("user", [{"type": "text", "text": "Look"}, {"type": "image", "source": SOURCE}]),
        say("assistant", [thinking, {"type": "text", "text": "A cat"}]),
        say("user", "Which breed?"),
    ]
    fitted = window.fit(history, window.measure(history) - 1)
    assert fitted[0] == history[0] or "c2ln" not in json.dumps(fitted)


def witness_FifthCacheMarker(design, directory):
    recent = turn("two", 3) + turn("three", 3)
    for message in recent:
        block = {"type": "text", "text": message["content"]}
        message["content"] = [block | {"cache_control": {"type": "ephemeral"}}]
    fitted = design(directory).fit(turn("one", 200) + recent + [say("user", "Go on")], 100)
    assert json.dumps(fitted).count("cache_control") <= 4


def witness_EditsNestedImages(design, directory):
    shot = [{"type": "text", "text": "The screen"}, {"type": "image", "source": SOURCE}]
    history = [
        say("user", "Take a screenshot"),
        say("assistant", [{"type": "tool_use", "id": "t1", "name": "shoot", "input": {}}]),
        say("user", [{"type": "tool_result", "tool_use_id": "t1", "content": shot}]),
        say("assistant", "Done"),
        say("user", "Go on"),
    ]
    before = copy.deepcopy(history)
    design(directory).fit(history, 20)
    assert history == before
