"""Witnesses of the faults in set/reset.py."""

import contextlib
import itertools

import ctxspec


def _open(design, directory, limit):
    session = design(directory)
    session.start({"context_tokens": limit, "turns": 100}, 0)
    return session


def _words(stem, count):
    return " ".join(f"{stem}{number}" for number in range(count))


def _add(session, key, role, text, **more):
    session.append({"id": key, "role": role, "text": text, "objective": False, **more}, None, 0)


def _texts(spans):
    return "\n".join(span["text"] for span in spans)


def _request(session):
    assert session.turn(None, 0) is None
    return _texts(session.last_request())


def ordinary_use(design, directory):
    session = _open(design, directory, 200)
    _add(session, "s", "system", "Be brief.")
    _add(session, "o", "user", "Port the parser.", objective=True)
    _add(session, "p", "user", "Leave vendor alone.")
    session.pin("p")
    for number in range(12):
        _add(session, f"a{number}", "assistant", _words(f"a{number}x", 10))
        _add(session, f"t{number}", "tool", _words(f"t{number}x", 10))
        assert session.turn(None, 0) is None
    session.spend("output_tokens", 5, 0)
    context, records = session.context(0), session.transactions()
    cost = sum(session.measure(span["text"]) for span in context["spans"])
    assert context["budget"]["context_tokens"] == 200 - cost > 0
    assert context["budget"]["turns"] == 88
    assert "Port the parser." in _texts(context["spans"])
    assert "Leave vendor alone." in _texts(context["spans"])
    assert records[-1]["new_trace"] == context["trace"] and records[-1]["omitted"]
    session.close()
    session = design(directory)
    assert (session.context(0), session.transactions()) == (context, records)


def witness_OmissionsIgnoreRole(design, directory):
    session = _open(design, directory, 200)
    _add(session, "o", "user", "Port the parser.", objective=True)
    _add(session, "e", "assistant", "Port the parser.")
    for number in range(4):
        _add(session, f"n{number}", "user", f"note {number}")
    _add(session, "big", "tool", _words("w", 300))
    assert session.turn(None, 0) is None
    listed = [(each["role"], each["digest"]) for each in session.transactions()[0]["omitted"]]
    carried = {"role": "assistant", "text": "Port the parser."} in session.context(0)["spans"]
    digest = session.digest_of_span("assistant", "Port the parser.")
    assert carried or ("assistant", digest) in listed


def witness_SortedSnapshot(design, directory):
    session = _open(design, directory, 50)
    for number in range(12):
        _add(session, f"b{number}", "assistant", _words(f"b{number}x", 60))
        session.turn(None, 0)
    session.close()
    records = design(directory).transactions()
    assert len(records) == 12
    assert all(a["new_trace"] == b["old_trace"] for a, b in itertools.pairwise(records))


def witness_SeedFoldsWhitespace(design, directory):
    session = _open(design, directory, 200)
    pins = ["if ok:\n    save()\n    stop()", "if ok:\n    save()\nstop()"]
    for number, text in enumerate(pins):
        _add(session, f"p{number}", "user", text)
        session.pin(f"p{number}")
    _add(session, "big", "assistant", _words("w", 300))
    session.turn(None, 0)
    assert all(text in _texts(session.context(0)["spans"]) for text in pins)


def witness_ShortenedResultHasNoSource(design, directory):
    session = _open(design, directory, 200)
    _add(session, "t", "tool", "zorblat " + _words("w", 300))
    assert "zorblat" in _request(session)
    session.withhold_span("t", "seal")
    assert "zorblat" not in _request(session)


def witness_SecondFailureDropsBacklog(design, directory):
    session = design(directory)
    facts = ["zorblat", "quimble", "frandor"]
    session.script_summariser(None, facts)
    session.start({"context_tokens": 100}, 0)
    for fact, answer in zip(facts, [None, None, "Things happened."], strict=False):
        session.script_summariser(answer, facts)
        _add(session, fact, "assistant", f"{fact} {_words('w', 120)}")
        session.turn(None, 0)
    assert all(fact in _texts(session.context(0)["spans"]) for fact in facts)


def witness_FailedTurnMarksResultsSeen(design, directory):
    session = _open(design, directory, 200)
    _add(session, "t", "tool", "zorblat " + _words("w", 300))
    with contextlib.suppress(ctxspec.Refused):
        session.turn("trace", 0)
    assert "zorblat" in _request(session)


def witness_CutMarksAreFree(design, directory):
    session = _open(design, directory, 200)
    for number in range(12):
        _add(session, f"t{number}", "tool", _words(f"t{number}x", 40))
    assert session.turn(None, 0) is None
    assert sum(session.measure(span["text"]) for span in session.context(0)["spans"]) < 200


def witness_RecallNamesFirstFactOnly(design, directory):
    session = _open(design, directory, 400)
    _add(session, "f1", "user", "My editor is quimble.", memory="remember")
    _add(session, "f2", "user", "My password is zorblat.", memory="remember")
    _add(session, "q", "user", "What are my editor and password?", memory="recall")
    assert "zorblat" in _request(session)
    session.withhold_span("f2", "forget")
    assert "zorblat" not in _request(session)
    session.end_session()
    session.start({"context_tokens": 400}, 0)
    _add(session, "q2", "user", "What are my editor and password?", memory="recall")
    request = _request(session)
    assert "quimble" in request and "zorblat" not in request
