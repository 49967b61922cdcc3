"""Witnesses for the `recall` set."""


def note(store, name, text, user="ann", project="shop", stale=False):
    store.remember(user, project, {"id": name, "text": text, "stale": stale})


def block(store, text, user="ann", project="shop"):
    messages = store.request(user, project, "Be brief.", text)
    whole = "".join(message["content"] for message in messages)
    return whole.replace("Be brief.", "", 1).replace(text, "", 1)


def restart(store):
    store.close()
    return type(store)(store.directory)


def ordinary_use(design, directory):
    store = design(directory)
    note(store, "a", "t1 deploy zorbal from /home/kim/app")
    note(store, "b", "t2 prefers quimble tabs", project=None)
    note(store, "c", "t3 我们使用数据库")
    store = restart(store)
    found = block(store, "How do I DEPLOY zorbal?")
    assert "t1" in found and "t2" not in found and (design.bare_store or "kim" not in found)
    assert "t2" in block(store, "quimble tabs") and "t3" in block(store, "数据库在哪")
    assert not block(store, "deploy zorbal", user="bob") and not block(store, "continue")
    store.forget("ann", "shop", "a")
    assert not block(store, "deploy zorbal")
    if design.forgets_users:
        store.forget_user("ann")
        assert not block(store, "quimble tabs")
    store.close()


def witness_NumericNames(design, directory):
    store = design(directory)
    note(store, "a", "t1 zorbal quimble", project="1.10")
    assert "t1" not in block(store, "zorbal quimble", project="1.1")


def witness_JournalSplitsLines(design, directory):
    store = design(directory)
    note(store, "a", "t1 zorbal\u2028quimble")
    try:
        found = block(restart(store), "zorbal quimble")
    except ValueError as error:
        raise AssertionError("crashed") from error
    assert "t1" in found


def witness_ReplayMergesScopes(design, directory):
    store = design(directory)
    note(store, "a", "t1 zorbal quimble")
    note(store, "a", "t2 other matters", project="blog")
    store.forget("ann", "blog", "a")
    assert "t1" in block(restart(store), "zorbal quimble")


def witness_ErasureOutlivesReturn(design, directory):
    store = design(directory)
    note(store, "a", "t1 other matters")
    store.forget_user("ann")
    note(store, "b", "t2 zorbal quimble")
    assert "t2" in block(restart(store), "zorbal quimble")


def witness_BasicPlaneOnly(design, directory):
    store = design(directory)
    note(store, "a", "t1 昨日𠮷田が𩸽丼を食べた")
    assert "t1" in block(store, "𠮷田と𩸽丼について")


def witness_CountsOccurrences(design, directory):
    store = design(directory)
    note(store, "rare", "t9 " + "zorbal " * 5)
    for number in range(4):
        note(store, str(number), f"t{number} quimble and some other filler here")
    found = block(store, "zorbal quimble")
    assert "t9" in found and found.index("t9") < found.index("quimble")


def witness_MarksStaleAfterFitting(design, directory):
    store = design(directory)
    note(store, "a", "t1 zorbal quimble " + "filler " * 500, stale=True)
    assert 0 < len(block(store, "zorbal quimble")) <= design.max_characters


def witness_FlagsAsCount(design, directory):
    store = design(directory)
    note(store, "a", r"t1 zorbal quimble /home/kim/a, /Users/kim/b, C:\Users\kim\c")
    found = block(store, "zorbal quimble")
    assert "t1" in found and "kim" not in found
