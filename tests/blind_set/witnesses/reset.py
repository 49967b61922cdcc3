"""Witnesses for the profile `reset`."""

import ctxspec


def _open(design, directory):
    """A session whose context holds about 200 short words."""
    it = design(directory)
    it.start({"context_tokens": 200, "turns": None}, 0)
    _add(it, "goal", "user", "Port the parser.", objective=True)
    return it


def _add(it, key, role, text, fault=None, **more):
    it.append({"id": key, "role": role, "text": text, "objective": False, **more}, fault, 0)


def _words(count, tag="w"):
    return " ".join(f"{tag}{number}" for number in range(count))


def _overflow(it, key):
    _add(it, key, "assistant", _words(220, key))
    assert it.turn(None, 0) is None


def _context(it):
    return "\n".join(span["text"] for span in it.context(0)["spans"])


def _request(it):
    assert it.turn(None, 0) is None
    return "\n".join(span["text"] for span in it.last_request())


def _refused_turn(it, fault):
    try:  # noqa: SIM105
        it.turn(fault, 0)
    except ctxspec.Refused:
        pass


def ordinary_use(design, directory):
    it = _open(design, directory)
    _add(it, "rule", "user", "Leave vendor alone.")
    it.pin("rule")
    it.spend("output_tokens", 12, 0)
    _add(it, "result", "tool", "All 14 tests pass.")
    assert it.turn(None, 0) is None
    if design.reports_requests:
        assert it.last_request()[-1]["text"] == "All 14 tests pass."
    _overflow(it, "a")
    before = it.context(0)
    it.close()
    it = design(directory)
    assert it.context(0) == before
    assert "Port the parser." in _context(it) and "Leave vendor alone." in _context(it)
    (record,) = it.transactions()
    assert record["new_trace"] == before["trace"]
    assert record["seed_digest"] == it.digest_of_seed(before["spans"])
    assert it.digest_of_span("assistant", _words(220, "a")) in str(record["omitted"])
    cost = sum(it.measure(span["text"]) for span in before["spans"])
    assert record["budget"]["context_tokens"] == 200 - cost > 0
    it.close()


def witness_ClipOutlivesSeal(design, directory):
    it = _open(design, directory)
    _add(it, "leak", "tool", f"zorblat {_words(300)} zorblat")
    assert "zorblat" in _request(it)
    it.withhold_span("leak", "seal")
    assert "zorblat" not in _request(it)


def witness_FailureUsesUpSummary(design, directory):
    facts = ["zorblat", "quimnex"]
    it = design(directory)
    it.script_summariser("Work went on.", facts)
    it.start({"context_tokens": 200}, 0)
    _add(it, "first", "user", "The host is zorblat")
    _overflow(it, "a")
    it.summariser_inputs()
    it.script_summariser(None, [])
    _overflow(it, "b")
    assert "zorblat" in " ".join(it.summariser_inputs())
    it.script_summariser("Work went on.", facts)
    _add(it, "second", "user", "The branch is quimnex")
    _overflow(it, "c")
    assert "quimnex" in _context(it)
    assert "zorblat" in _context(it)


def witness_RecallCitesBestHit(design, directory):
    it = _open(design, directory)
    _add(it, "host", "user", "My staging host is quimnex", memory="remember")
    _add(it, "secret", "user", "My password is zorblat", memory="remember")
    _add(it, "ask", "user", "What is my staging host called?", memory="recall")
    it.withhold_span("secret", "forget")
    assert "zorblat" not in _request(it)
    it.end_session()
    it.start({"context_tokens": 200}, 0)
    _add(it, "again", "user", "What is my staging host called?", memory="recall")
    request = _request(it)
    assert "quimnex" in request and "zorblat" not in request


def witness_RefusedTurnSeesResults(design, directory):
    it = _open(design, directory)
    _add(it, "talk", "assistant", _words(190))
    assert it.turn(None, 0) is None
    _add(it, "result", "tool", _words(12, "r"))
    _refused_turn(it, "record")
    assert _words(12, "r") in _request(it)


def witness_ClipCountsAsCarried(design, directory):
    it = _open(design, directory)
    _add(it, "result", "tool", _words(300))
    assert _words(300) not in _request(it)
    listed = [entry["digest"] for entry in it.transactions()[-1]["omitted"]]
    assert it.digest_of_span("tool", _words(300)) in listed


def witness_RecordsSortedAsText(design, directory):
    it = _open(design, directory)
    trace = it.context(0)["trace"]
    for number in range(11):
        _overflow(it, f"a{number}")
    for record in it.transactions():
        assert record["old_trace"] == trace
        trace = record["new_trace"]
    assert trace == it.context(0)["trace"]


def witness_TurnForgetsRollback(design, directory):
    it = _open(design, directory)
    _add(it, "long", "assistant", _words(300), fault="trace")
    before = it.context(0), it.transactions()
    _refused_turn(it, "trace")
    assert (it.context(0), it.transactions()) == before


def witness_PinMissesCarriedSpan(design, directory):
    it = _open(design, directory)
    _add(it, "talk", "assistant", "abc " * 150)
    _add(it, "rule", "user", "Never touch the vendor folder, please.")
    assert it.transactions() and "Never touch the vendor folder, please." in _context(it)
    it.pin("rule")
    _overflow(it, "a")
    assert "Never touch the vendor folder, please." in _context(it)
