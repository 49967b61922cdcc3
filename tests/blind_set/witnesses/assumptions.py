"""Witnesses for the assumptions profile."""


def _actions(gate, thresholds=None):
    return {row["key"]: row["action"] for row in gate.report(thresholds)["assumptions"]}


def _refuses(gate, call, *arguments):
    try:
        call(*arguments)
    except gate.refusals:
        return True
    return False


def ordinary_use(design, directory):
    gate = design(directory)
    gate.assume("branch", "Deploy main.", "user_stated", 1.0)
    gate.assume("region", "It is in Europe.", "inferred", 0.3)
    assert _actions(gate) == {"branch": "use", "region": "query"}
    assert _refuses(gate, gate.effect, "one", None) and not (directory / "one").exists()
    gate.assume("region", "It is in Asia.", "witnessed", 0.9)
    gate.assume("port", "It is 80.", "stale", 1.0)
    assert _actions(gate)["port"] == "refresh"
    gate.retract("port")
    assert not gate.report({"min_confidence": 0.95})["effect_safe"]
    gate.effect("two", None)
    assert (directory / "two").exists()


def witness_ClearanceOutlivesReplacement(design, directory):
    gate = design(directory)
    gate.assume("a", "It is up.", "witnessed", 1.0)
    gate.effect("one", None)
    gate.assume("a", "It was up.", "stale", 1.0)
    assert _refuses(gate, gate.effect, "two", None) and not (directory / "two").exists()


def witness_RefusedEffectKeepsThresholds(design, directory):
    gate = design(directory)
    gate.assume("a", "It is up.", "witnessed", 0.9)
    assert _refuses(gate, gate.effect, "one", {"min_confidence": 0.99})
    assert _actions(gate) == {"a": "use"}


def witness_LockSurvivesRetraction(design, directory):
    gate = design(directory)
    gate.assume("a", "It is up.", "user_stated", 1.0)
    gate.retract("a")
    assert not _refuses(gate, gate.assume, "a", "It is down.", "witnessed", 1.0)
    assert _actions(gate) == {"a": "use"}


def witness_NormalisedKeys(design, directory):
    gate = design(directory)
    gate.assume("caf\u00e9", "One file.", "witnessed", 1.0)
    gate.assume("cafe\u0301", "Another file.", "witnessed", 1.0)
    assert len(_actions(gate)) == 2


def witness_CorroborationRaisesConfidence(design, directory):
    gate = design(directory)
    gate.assume("a", "It is up.", "user_stated", 0.2)
    _refuses(gate, gate.assume, "a", "It is up.", "inferred", 0.95)
    assert _actions(gate)["a"] != "use"


def witness_StaleMarkIsDuplicate(design, directory):
    gate = design(directory)
    gate.assume("a", "It is up.", "witnessed", 0.9)
    gate.assume("a", "It is up.", "stale", 0.9)
    assert _actions(gate)["a"] != "use"


def witness_InferredInWholePercents(design, directory):
    gate = design(directory)
    gate.assume("a", "It is up.", "inferred", design.min_inferred - 0.002)
    assert _actions(gate)["a"] != "use"


def witness_RestatingNeverLowers(design, directory):
    gate = design(directory)
    gate.assume("a", "It is up.", "user_stated", 0.9)
    gate.assume("a", "It is up.", "user_stated", 0.1)
    assert _actions(gate)["a"] != "use"
