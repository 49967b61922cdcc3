"""Witnesses for the freshness set."""

import contextlib

import ctxspec

READING = {"used": 70, "size": 100}


def opened(design, directory, *clients):
    meter = design(directory)
    for client in clients or ["a"]:
        meter.connect(client)
    return meter


def ordinary_use(design, directory):
    meter = opened(design, directory, "a", "b")
    meter.start_turn()
    meter.report(70, 100, 0)
    assert meter.view("b") == {"reading": READING, "can_reset": False}
    meter.end_turn()
    assert meter.reset("a", "provider") == {"ok": False}
    assert meter.view("a")["reading"] == meter.stored() == READING
    meter.errors()
    assert meter.reset("a", None) == {"ok": True} and not meter.errors()
    assert meter.view("a") == meter.view("b") == {"reading": None, "can_reset": True}
    assert meter.stored() is None
    meter.report(70, 100, 1)
    meter.close()
    meter = opened(design, directory)
    assert meter.view("a")["reading"] == READING
    assert meter.reset("a", "store") == {"ok": True} and meter.errors()
    assert meter.view("a")["reading"] is None
    meter.close()


def witness_RetryWipesNewReading(design, directory):
    meter = opened(design, directory)
    meter.report(90, 100, 0)
    meter.reset("a", "store")
    meter.report(70, 100, 1)
    meter.touch()
    assert meter.view("a")["reading"] == meter.stored() == READING


def witness_EchoFilterIgnoresCase(design, directory):
    meter = opened(design, directory, "Tab", "tab")
    meter.report(70, 100, 0)
    meter.reset("Tab", None)
    assert meter.view("tab")["reading"] is None


def witness_RollbackForgetsRestart(design, directory):
    meter = opened(design, directory)
    meter.report(70, 100, 0)
    meter.close()
    meter = opened(design, directory)
    assert meter.reset("a", "provider") == {"ok": False}
    assert meter.view("a")["reading"] == READING


def witness_EmptyMeterResetsMidTurn(design, directory):
    meter = opened(design, directory)
    meter.start_turn()
    with contextlib.suppress(ctxspec.Refused):
        assert meter.reset("a", None) == {"ok": False}


def witness_SecondResetClearsLate(design, directory):
    meter = opened(design, directory)
    meter.report(70, 100, 0)
    meter.reset("a", "store")
    meter.transitions()
    meter.reset("a", None)
    assert meter.transitions()[-1] == {"state": "idle", "stored": None}


def witness_CompactionDropsReset(design, directory):
    meter = opened(design, directory)
    for used in range(1, 11):
        meter.report(used, 100, 0)
    meter.reset("a", None)
    meter.close()
    meter = opened(design, directory)
    assert meter.view("a")["reading"] is None


def witness_LogsEachErrorOnce(design, directory):
    meter = opened(design, directory)
    for conversation in range(2):
        meter.report(70, 100, conversation)
        assert meter.reset("a", "store") == {"ok": True}
        assert meter.errors()


def witness_PresenceNameTooLong(design, directory):
    try:
        opened(design, directory, "会议室的浏览器标签页" * 3)
    except OSError as error:
        raise AssertionError("connect crashed") from error
