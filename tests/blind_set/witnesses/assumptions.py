"""Witnesses for the gates on assumptions."""

from contextlib import suppress


def _assume(gate, key, source, confidence, text=None):
    gate.assume(key=key, text=text or f"About {key}.", source=source, confidence=confidence)


def _actions(gate, thresholds=None):
    return {row["key"]: row["action"] for row in gate.report(thresholds=thresholds)["assumptions"]}


def _goes_through(gate, file):
    with suppress(*gate.refusals):
        gate.effect(file=file, thresholds=None)
    return (gate.directory / file).exists()


def ordinary_use(design, directory):
    gate = design(directory)
    assert gate.report(thresholds=None) == {"assumptions": [], "effect_safe": True}
    _assume(gate, "branch", "user_stated", 0.95)
    _assume(gate, "port", "inferred", 0.4)
    _assume(gate, "build", "stale", 1)
    with suppress(*gate.refusals):
        _assume(gate, "branch", "inferred", 0.1)
    assert _actions(gate) == {"branch": "use", "port": "query", "build": "refresh"}
    assert not gate.report(thresholds=None)["effect_safe"]
    assert not _goes_through(gate, "first")
    _assume(gate, "port", "witnessed", 1)
    gate.retract(key="build")
    assert _actions(gate, {"min_confidence": 0.99}) == {"branch": "query", "port": "use"}
    assert gate.report(thresholds=None)["effect_safe"]
    assert _goes_through(gate, "second")


def witness_RetractTakesChildren(design, directory):
    gate = design(directory)
    _assume(gate, "db", "witnessed", 1)
    _assume(gate, "db.host", "inferred", 0.2)
    gate.retract(key="db")
    assert _actions(gate) == {"db.host": "query"}


def witness_SinglePrecision(design, directory):
    gate = design(directory)
    _assume(gate, "port", "witnessed", design.min_confidence)
    assert _actions(gate) == {"port": "use"}


def witness_RelabellingSkipped(design, directory):
    gate = design(directory)
    _assume(gate, "build", "witnessed", 0.9)
    _assume(gate, "build", "stale", 0.9)
    assert _actions(gate)["build"] != "use"


def witness_RetryChecksOldBlockers(design, directory):
    gate = design(directory)
    _assume(gate, "port", "inferred", 0.2)
    assert not _goes_through(gate, "first")
    _assume(gate, "port", "user_stated", 1)
    _assume(gate, "host", "inferred", 0.2)
    assert not _goes_through(gate, "second")


def witness_LastPageDecides(design, directory):
    gate = design(directory)
    _assume(gate, "port", "inferred", 0.2)
    for number in range(60):
        _assume(gate, f"file {number}", "witnessed", 1)
    assert _actions(gate)["port"] != "use"
    assert not gate.report(thresholds=None)["effect_safe"]


def witness_SecondAttemptWins(design, directory):
    gate = design(directory)
    _assume(gate, "branch", "user_stated", 1, "Use main.")
    for _ in range(2):
        with suppress(*gate.refusals):
            _assume(gate, "branch", "inferred", 0.95, "Use develop.")
    assert [row["text"] for row in gate.report(thresholds=None)["assumptions"]] == ["Use main."]


def witness_ThresholdsCachedByValue(design, directory):
    gate = design(directory)
    _assume(gate, "port", "inferred", 0.92)
    _actions(gate, {"min_confidence": 0.95})
    assert _actions(gate, {"min_inferred": 0.95})["port"] != "use"


def witness_FirstWordingDecides(design, directory):
    gate = design(directory)
    pairs, seen = [("staging", 0.95), ("production", 0.2)], []
    for order in (pairs, pairs[::-1]):
        for key, confidence in order:
            _assume(gate, key, "witnessed", confidence, "The backup is complete.")
        seen.append(_actions(gate))
        for key, _ in order:
            gate.retract(key=key)
    assert seen[0] == seen[1]
