"""Witnesses for the memories."""


def _observe(memory, span, text=None, now=0, **labels):
    fact = {"span": span, "role": "user", "text": text or f"Blim {span} vorp.", **labels}
    memory.observe(fact=fact, now=now)


def _spans(memory, now=0):
    return {fact["span"] for fact in memory.facts(now=now)}


def _records(memory):
    return sorted((each["span"], each["durability"], each["consent"]) for each in memory.records())


def _restarted(memory):
    memory.close()
    return type(memory)(memory.directory)


def ordinary_use(design, directory):
    memory = design(directory)
    _observe(memory, "t", durability="turn")
    _observe(memory, "u")
    _observe(memory, "s", durability="session")
    _observe(memory, "b", durability="bounded", expires=60_000, consent="inferred")
    _observe(memory, "d", durability="durable", consent="unknown")
    _observe(memory, "r", "Remember that the staging port is 8443.")
    memory.end_turn()
    memory.reset()
    memory = _restarted(memory)
    assert _spans(memory, 1000) == {"s", "b", "d", "r"}
    assert [record for record in _records(memory) if record[0] != "s"] == [
        ("b", "bounded", "inferred"),
        ("d", "durable", "unknown"),
        ("r", "durable", "explicit"),
    ]
    memory.end_conversation()
    assert _spans(memory, 5000) == {"b", "d", "r"}
    assert _spans(memory, 90_000) == {"d", "r"}
    if design.asks_user:
        _observe(memory, "q", "I usually work late, but that may change.", now=90_000)
        memory.end_turn()
        assert memory.open_questions() == [{"span": "q"}]
        memory.answer_question(span="q", keep=True)
        assert memory.open_questions() == []
        assert ("q", "durable", "explicit") in _records(memory)
    memory.close()


def witness_ExpiryOutlivesItsFact(design, directory):
    memory = design(directory)
    _observe(memory, "a", durability="bounded", expires=100)
    memory.end_turn()
    assert _spans(memory, 200) == set()
    _observe(memory, "a", "Zorp quill.", now=200, durability="durable")
    memory.end_turn()
    assert _spans(memory, 300) == {"a"}


def witness_QuietTurnSkipsCleanup(design, directory):
    memory = design(directory)
    _observe(memory, "a", durability="turn")
    memory = _restarted(memory)
    memory.end_turn()
    assert _spans(memory) == set()


def witness_AlreadyKnownIsNotUpgraded(design, directory):
    memory = design(directory)
    _observe(memory, "a", "Zorp quill.", durability="session")
    memory.end_turn()
    _observe(memory, "b", "Zorp quill.", consent="explicit")
    memory.end_conversation()
    assert [fact["text"] for fact in memory.facts(now=0)] == ["Zorp quill."]
    assert ("durable", "explicit") in [record[1:] for record in _records(memory)]


def witness_DismissalNotSaved(design, directory):
    memory = design(directory)
    _observe(memory, "a", "I usually work late, but that may change.")
    memory.end_turn()
    assert memory.open_questions() == [{"span": "a"}]
    memory.answer_question(span="a", keep=False)
    assert _restarted(memory).open_questions() == []


def witness_LastTurnLeaks(design, directory):
    memory = design(directory)
    _observe(memory, "a", durability="session")
    memory.end_conversation()
    assert _spans(memory) == set()


def witness_NumericSpanColumn(design, directory):
    memory = design(directory)
    _observe(memory, "007", durability="durable")
    memory.end_turn()
    assert _records(memory) == [("007", "durable", "unknown")]


def witness_SweepsOncePerSecond(design, directory):
    memory = design(directory)
    _observe(memory, "a", durability="bounded", expires=5000)
    memory.end_turn()
    assert _spans(memory, 4900) == {"a"}
    assert _spans(memory, 5100) == set()


def witness_ConsentBleedsOver(design, directory):
    memory = design(directory)
    _observe(memory, "a", consent="explicit")
    _observe(memory, "b", durability="durable")
    memory.end_turn()
    assert _records(memory) == [("a", "durable", "explicit"), ("b", "durable", "unknown")]
