"""Witnesses for the profile `recall`."""

import re

_INSTRUCTIONS = "Be brief."


def _note(store, number, text, user="ann", project="shop", stale=False):
    fact = {"id": f"f{number}", "text": f"t{number}q5f0c2a {text}", "stale": stale}
    store.remember(user, project, fact)


def _block(store, text, user="ann", project="shop"):
    whole = "".join(m["content"] for m in store.request(user, project, _INSTRUCTIONS, text))
    assert whole.startswith(_INSTRUCTIONS + text)
    return whole[len(_INSTRUCTIONS + text) :]


def _recalled(store, text, **scope):
    return [int(number) for number in re.findall(r"t(\d+)q5f0c2a", _block(store, text, **scope))]


def _restart(store, directory):
    store.close()
    return type(store)(directory)


def ordinary_use(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan kelpit", project=None)
    _note(store, 2, "zorvan kelpit")
    _note(store, 3, "mubrek talsin lives in /home/annika/src, so continue")
    _note(store, 4, "zorvan kelpit", user="bob")
    assert _recalled(store, "What about ZORVAN kelpit?") == [2, 1]
    assert _recalled(store, "continue") == []
    assert _recalled(store, "mubrek talsin", project="blog") == []
    block = _block(store, "mubrek talsin")
    assert "mubrek" in block and "annika" not in block and len(block) <= design.max_characters
    store.forget("ann", "shop", "f2")
    store = _restart(store, directory)
    assert _recalled(store, "zorvan kelpit") == [1]
    if design.forgets_users:
        store.forget_user("ann")
        assert _recalled(store, "zorvan mubrek") == []
    assert _recalled(store, "zorvan kelpit", user="bob") == [4]
    store.close()


def witness_SkipsEmptyScopes(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan kelpit")
    store = _restart(store, directory)
    store.forget("ann", "shop", "f1")
    assert _recalled(_restart(store, directory), "zorvan kelpit") == []


def witness_ForgetsLoadedScopes(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan kelpit")
    store = _restart(store, directory)
    store.forget_user("ann")
    assert _recalled(store, "zorvan kelpit") == []


def witness_SkipsUnchangedText(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan kelpit")
    _note(store, 2, "zorvan kelpit")
    _note(store, 1, "zorvan kelpit", stale=True)
    assert _recalled(store, "zorvan kelpit") == [2, 1]


def witness_CountsOccurrences(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan " * 6)
    for number in range(2, 6):
        _note(store, number, "kelpit " + "filler " * 5)
    assert _recalled(store, "zorvan kelpit")[0] == 1


def witness_CaseSensitiveFastPath(design, directory):
    store = design(directory)
    _note(store, 1, r"zorvan kelpit c:\users\annika\src")
    block = _block(store, "zorvan kelpit")
    assert "zorvan" in block and "annika" not in block


def witness_NumericNameColumns(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan kelpit", project="1.1")
    assert _recalled(store, "zorvan kelpit", project="1.10") == []


def witness_RedactsFinishedBlock(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan kelpit /home/al/src " + "filler " * 500)
    assert 0 < len(_block(store, "zorvan kelpit")) <= design.max_characters


def witness_CapsQueryTerms(design, directory):
    store = design(directory)
    _note(store, 1, "zorvan kelpit")
    words = ["".join(chr(0x4E00 + 3 * n + k) for k in range(3)) for n in range(150)]
    assert _recalled(store, " ".join([*words, "zorvan", "kelpit"])) == [1]
