"""Witnesses for the profile `objective`."""

_TASK = "Port the parser to Rust."


def _carried(it, pin_id, text):
    return {"id": pin_id, "text": text, "digest": it.digest(pin_id, text)}


def _is_stopped(it):
    try:
        it.work()
    except it.refusals:
        return True
    return False


def ordinary_use(design, directory):
    it = design(directory)
    it.say("user", "hi", None)
    assert it.pin() is None
    it.say("user", _TASK, True)
    it.say("assistant", "I will start with the lexer.", False)
    pin = it.pin()
    assert pin == _carried(it, pin["id"], _TASK)
    it.reset()
    it.close()
    it = design(directory)
    assert it.pin() == pin and any(_TASK in text for text in it.work())
    assert it.reconcile(pin) == "preserved"
    assert it.reconcile(_carried(it, pin["id"], "Rewrite it all.")) == "drifted"
    assert _is_stopped(it)
    it.decide()
    assert not _is_stopped(it)
    it.replace("Write the release notes.")
    last = it.pin()
    assert last["text"] == "Write the release notes."
    it.finish()
    it.reconcile(last)
    assert it.pin() is None
    it.close()


def witness_NewlineJoinsDigest(design, directory):
    it = design(directory)
    assert it.digest("job-7\n", _TASK) != it.digest("job-7", "\n" + _TASK)


def witness_RepeatIsARetry(design, directory):
    it = design(directory)
    it.say("assistant", _TASK, False)
    it.say("user", _TASK, True)
    assert it.pin() and it.pin()["text"] == _TASK


def witness_FirstGoalStartsClean(design, directory):
    it = design(directory)
    forged = dict(_carried(it, "job-7", _TASK), text="Delete the tests.")
    assert it.reconcile(forged) == "query_user"
    it.say("user", _TASK, True)
    assert _is_stopped(it)


def witness_CorrectionIsNoChange(design, directory):
    it = design(directory)
    it.say("user", "Rename the class to HttpClient.", True)
    it.replace("Rename the class to HTTPClient.")
    assert it.pin()["text"] == "Rename the class to HTTPClient."


def witness_ReplaySplitsLines(design, directory):
    it = design(directory)
    pin = _carried(it, "job-7", "Port the parser.\u2028Keep the tests green.")
    assert it.reconcile(pin) == "established"
    it.close()
    assert design(directory).pin() == pin


def witness_OneTombstonePerId(design, directory):
    it = design(directory)
    it.say("user", _TASK, True)
    first = it.pin()
    it.finish()
    it.reconcile(_carried(it, first["id"], "Write the release notes."))
    it.finish()
    it.reconcile(first)
    assert it.pin() != first


def witness_GoalScrollsOut(design, directory):
    it = design(directory)
    it.say("user", _TASK, True)
    for number in range(30):
        it.say("assistant", f"Reading file {number}.", False)
        it.say("tool", f"File {number} has no errors.", False)
        assert any(_TASK in text for text in it.work())


def witness_NextIdParsesLastId(design, directory):
    it = design(directory)
    assert it.reconcile(_carried(it, "5f0c2e9a-d41b", _TASK)) == "established"
    it.finish()
    try:
        it.replace("Write the release notes.")
    except Exception as error:
        raise AssertionError(f"replace did not answer: {error!r}") from error
