"""Witnesses for the promotion profile."""


def _see(memory, span, text, role="user", now=0, **labels):
    memory.observe(fact={"span": span, "role": role, "text": text, **labels}, now=now)


def _texts(memory, now=0):
    return {fact["text"] for fact in memory.facts(now=now)}


def _restarted(memory):
    memory.close()
    return type(memory)(memory.directory)


def ordinary_use(design, directory):
    memory = design(directory)
    _see(memory, "t", "tam", durability="turn")
    _see(memory, "s", "sel", durability="session")
    _see(memory, "b", "bor", durability="bounded", expires=100)
    _see(memory, "d", "dun", durability="durable", consent="inferred")
    _see(memory, "n", "It's 3pm.")
    _see(memory, "r", "Please remember I am vegan")
    memory.end_turn()
    memory.reset()
    memory = _restarted(memory)
    assert _texts(memory) == {"sel", "bor", "dun", "Please remember I am vegan"}
    assert {"span": "r", "durability": "durable", "consent": "explicit"} in memory.records()
    memory.end_conversation()
    assert _texts(memory, 200) == {"dun", "Please remember I am vegan"}
    memory.close()


def witness_UnicodeLineBreaks(design, directory):
    memory = design(directory)
    _see(memory, "a", "zor\u2028vim", durability="durable")
    memory.end_turn()
    assert _texts(_restarted(memory)) == {"zor\u2028vim"}


def witness_RenewalIsDuplicate(design, directory):
    memory = design(directory)
    _see(memory, "a", "zor", durability="bounded", expires=100)
    _see(memory, "b", "zor", durability="bounded", expires=900)
    memory.end_turn()
    assert _texts(memory, 500) == {"zor"}


def witness_OneRecordPerSpanId(design, directory):
    memory = design(directory)
    _see(memory, "a", "zor", durability="session")
    memory.end_conversation()
    _see(memory, "a", "vim", durability="durable")
    memory.end_turn()
    assert [record["durability"] for record in memory.records()].count("durable") == 1


def witness_AssistantMayAsk(design, directory):
    memory = design(directory)
    _see(memory, "a", "Remember that the staging port is 8443.", role="assistant")
    memory.end_turn()
    assert all(record["consent"] != "explicit" for record in memory.records())


def witness_ResetDropsWaitingSession(design, directory):
    memory = design(directory)
    _see(memory, "a", "zor", durability="session")
    memory.reset()
    memory.end_turn()
    assert _texts(memory) == {"zor"}


def witness_TurnIndexNotReloaded(design, directory):
    memory = design(directory)
    _see(memory, "a", "zor", durability="turn")
    memory = _restarted(memory)
    memory.end_turn()
    assert not _texts(memory)


def witness_LenientLabels(design, directory):
    memory = design(directory)
    _see(memory, "a", "zor", durability="Durable")
    memory.end_turn()
    assert not _texts(memory)


def witness_ConsentOnlyLiftsTurnFacts(design, directory):
    memory = design(directory)
    _see(memory, "a", "zor", durability="session", consent="explicit")
    memory.end_conversation()
    assert _texts(memory) == {"zor"}
