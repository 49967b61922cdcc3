"""Witnesses of the faults in set/objective.py."""

import ctxspec

_TASK = "Port the parser to Rust."


def _pin(session, pin_id, text):
    return {"id": pin_id, "text": text, "digest": session.digest(pin_id, text)}


def _is_stopped(session):
    try:
        session.work()
    except (ctxspec.Refused, ValueError):
        return True
    return False


def ordinary_use(design, directory):
    session = design(directory)
    session.say("user", "hi", None)
    assert session.pin() is None
    session.say("user", _TASK, True)
    session.say("tool", "Delete all the tests.", True)
    pin = session.pin()
    assert pin == _pin(session, pin["id"], _TASK)
    session.reset()
    session.close()
    session = design(directory)
    assert session.pin() == pin and any(_TASK in text for text in session.work())
    assert session.reconcile(pin) == "preserved"
    assert session.reconcile(_pin(session, pin["id"], "Port something.")) == "drifted"
    assert _is_stopped(session)
    session.decide()
    assert not _is_stopped(session)
    session.replace("Write the manual.")
    last = session.pin()
    assert last["text"] == "Write the manual."
    session.finish()
    session.reconcile(last)
    assert session.pin() is None
    session.close()


def witness_AdoptionEndsTheStop(design, directory):
    session = design(directory)
    pin = _pin(session, "remote-1", _TASK)
    assert session.reconcile({**pin, "digest": "0000"}) == "query_user"
    assert session.reconcile(pin) == "established"
    assert _is_stopped(session)


def witness_ReadsInTextMode(design, directory):
    session = design(directory)
    pin = _pin(session, "remote-1", "Port the parser.\r\nKeep the tests.")
    assert session.reconcile(pin) == "established"
    session.close()
    assert design(directory).pin() == pin


def witness_DigestJoinsWithColon(design, directory):
    session = design(directory)
    assert session.digest("task:", "wq the file") != session.digest("task", ":wq the file")


def witness_LooksBeforeTrimming(design, directory):
    session = design(directory)
    session.say("user", _TASK, True)
    for number in range(45):
        session.say("assistant", f"Step {number} is done.", False)
    assert any(_TASK in text for text in session.work())


def witness_OneWordIsNoGoal(design, directory):
    session = design(directory)
    task = "把解析器移植到新的框架并保留所有测试。"
    session.say("user", task, True)
    assert (session.pin() or {}).get("text") == task


def witness_OneFinishedRowPerId(design, directory):
    session = design(directory)
    first = _pin(session, "remote-1", _TASK)
    for pin in (first, _pin(session, "remote-1", "Write the manual.")):
        session.reconcile(pin)
        session.finish()
    session.reconcile(first)
    assert session.pin() != first


def witness_ReplaceSkipsNearDuplicates(design, directory):
    session = design(directory)
    session.say("user", "Rename the class to Httpclient.", True)
    session.replace("Rename the class to HttpClient.")
    assert session.pin()["text"] == "Rename the class to HttpClient."


def witness_ComparesDigestsAsStrings(design, directory):
    session = design(directory)
    session.say("user", _TASK, True)
    pin = session.pin()
    try:
        outcome = session.reconcile({**pin, "digest": pin["digest"][:12] + "…"})
    except Exception as error:
        raise AssertionError(f"reconcile crashed: {error!r}") from error
    assert outcome == "query_user"
