"""Witnesses for the `window` designs."""

import ctxspec

_LONG = "lorem ipsum dolor " * 60


def _user(content):
    return {"role": "user", "content": content}


def _reply(content):
    return {"role": "assistant", "content": content}


def _chat_tools(call_id, result):
    call = {"id": call_id, "type": "function", "function": {"name": "run", "arguments": "{}"}}
    return [
        _reply(None) | {"tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": result},
    ]


def _claude_tools(**results):
    return [
        _reply([{"type": "tool_use", "id": i, "name": "run", "input": {}} for i in results]),
        _user([{"type": "tool_result", "tool_use_id": i, "content": results[i]} for i in results]),
    ]


def _blocks(window, kind):
    lists = [message["content"] for message in window if isinstance(message["content"], list)]
    return [block for blocks in lists for block in blocks if block["type"] == kind]


def ordinary_use(design, directory):
    trimmer, is_chat = design(directory), design.dialect == "openai-chat"
    history = [{"role": "system", "content": "Be brief."}] if is_chat else []
    for n in range(8):
        call_id, result = f"call_{n}", f"result {n} " * 20
        tools = _chat_tools(call_id, result) if is_chat else _claude_tools(**{call_id: result})
        history += [_user(f"question {n}"), *tools, _reply(f"answer {n}")]
    history.append(_user("What next?"))
    cost = trimmer.measure(history)
    assert trimmer.fit(history, 2 * cost) == history
    for budget in (cost // 2, cost // 4):
        window = trimmer.fit(history, budget)
        assert trimmer.measure(window) <= budget
        assert "What next?" in str(window[-1]) and "answer 7" in str(window)
        assert not is_chat or window[0] == history[0]


def witness_FindsRequestByValue(design, directory):
    trimmer = design(directory)
    history = [_user("Write it."), _reply("One."), _user("continue"), _reply(_LONG)]
    history.append(_user("continue"))
    try:
        window = trimmer.fit(history, trimmer.measure(history[-1:]) + 20)
    except ctxspec.Refused as error:
        raise AssertionError("refused although the current turn fits") from error
    assert window[-1] == history[-1]


def witness_ClipsByCallId(design, directory):
    history = [_user("Read A."), *_chat_tools("call_0", "alpha " + _LONG), _reply("Done.")]
    history += [_user("Read B."), *_chat_tools("call_0", "beta " + _LONG)]
    window = design(directory).fit(history, 10_000)
    assert [m["content"].split()[0] for m in window if m["role"] == "tool"] == ["alpha", "beta"]


def witness_PricesByText(design, directory):
    trimmer = design(directory)
    image = {"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}
    history = [_user([image]), _reply("A cat."), _user([image] * 4), _reply("Four cats.")]
    history.append(_user("Compare them."))
    assert trimmer.measure(trimmer.fit(history, 250)) <= 250


def witness_PrunesSilentCalls(design, directory):
    history = [_user(_LONG), _reply("Yes.")]
    history += [_user("Make it."), *_chat_tools("call_0", ""), _reply("Made.")]
    history += [_user("List it."), *_chat_tools("call_0", "a.txt"), _reply("Listed.")]
    window = design(directory).fit([*history, _user("Thanks.")], 150)
    for before, message in zip(window, window[1:]):  # noqa: B905, RUF007
        if message["role"] == "tool":
            assert message["tool_call_id"] in [c["id"] for c in before.get("tool_calls", ())]


def witness_StickyCut(design, directory):
    trimmer, history = design(directory), []
    for n in range(10):
        history += [_user(f"question {n}"), _reply(f"answer {n} " * 10)]
    history.append(_user("And now?"))
    first = trimmer.fit(history, 250)
    trimmer.fit(history, 100)
    assert trimmer.fit(history, 250) == first


def witness_MarkerInsideResult(design, directory):
    history = [_user("Read it."), *_claude_tools(a=_LONG), _reply("Done."), _user("And now?")]
    history[2]["content"][0]["cache_control"] = {"type": "ephemeral"}
    for result in _blocks(design(directory).fit(history, 300), "tool_result"):
        assert all("cache_control" not in block for block in _blocks([result], "text"))


def witness_ImagesAreNoEdit(design, directory):
    trimmer = design(directory)
    image = {"type": "image", "source": {"type": "url", "url": "https://example.com/a.png"}}
    thinking = {"type": "thinking", "thinking": "It has whiskers.", "signature": "c2ln"}
    history = [_user([image, {"type": "text", "text": "What is it?"}])]
    history += [_reply([thinking, {"type": "text", "text": "A cat."}]), _user("Sure?")]
    window = trimmer.fit(history, trimmer.measure(history) - 1)
    assert not _blocks(window, "thinking") or window[0] == history[0]


def witness_ClearedResultsFirst(design, directory):
    history = [_user("Run both."), *_claude_tools(a="fine", b=_LONG), _reply("Done.")]
    window = design(directory).fit([*history, _user("And now?")], 300)
    assert [block["tool_use_id"] for block in _blocks(window, "tool_result")] == ["a", "b"]
