"""Witnesses for the `freshness` designs."""

_READING = {"used": 70, "size": 100}


def _opened(design, directory):
    meter = design(directory)
    meter.connect("a")
    return meter


def _reporting(design, directory):
    meter = _opened(design, directory)
    meter.report(70, 100, 0)
    return meter


def ordinary_use(design, directory):
    meter = _opened(design, directory)
    meter.connect("b")
    meter.start_turn()
    meter.report(70, 100, 0)
    assert meter.view("b") == {"reading": _READING, "can_reset": False}
    meter.end_turn()
    assert meter.reset("a", "provider") == {"ok": False}
    assert meter.view("a")["reading"] == meter.stored() == _READING
    meter.errors()
    assert meter.reset("a", None) == {"ok": True}
    assert meter.view("a") == meter.view("b") == {"reading": None, "can_reset": True}
    assert meter.transitions()[-1] == {"state": "idle", "stored": None}
    assert meter.errors() == []
    meter.report(5, 100, 1)
    meter.close()
    meter = _opened(design, directory)
    assert meter.view("a")["reading"] == {"used": 5, "size": 100}
    meter.close()


def witness_SkipsEqualWrite(design, directory):
    meter = _reporting(design, directory)
    meter.reset("a", "store")
    meter.report(70, 100, 1)
    meter.connect("a")
    assert meter.view("a")["reading"] == _READING


def witness_ClearsOnlyLiveReading(design, directory):
    meter = _reporting(design, directory)
    meter.reset("a", "store")
    meter.reset("a", None)
    assert meter.transitions()[-1] == {"state": "idle", "stored": None}


def witness_UnlocksWhomItLocked(design, directory):
    meter = _opened(design, directory)
    meter.start_turn()
    meter.connect("b")
    meter.end_turn()
    assert meter.view("b")["can_reset"]


def witness_ClearsWhomItTold(design, directory):
    meter = _reporting(design, directory)
    meter.connect("b")
    meter.reset("a", None)
    assert meter.view("b")["reading"] is None


def witness_RollsBackTooFar(design, directory):
    meter = _reporting(design, directory)
    meter.reset("a", None)
    before = meter.view("a")
    assert meter.reset("a", "provider") == {"ok": False}
    assert meter.view("a") == before


def witness_MutesRepeatedError(design, directory):
    meter = _opened(design, directory)
    for conversation in range(2):
        meter.report(70, 100, conversation)
        assert meter.reset("a", "store") == {"ok": True}
        assert meter.errors()


def witness_CompactionDropsClears(design, directory):
    meter = _opened(design, directory)
    for used in range(10, 100, 10):
        meter.report(used, 100, 0)
    meter.reset("a", None)
    for _ in range(2):
        meter.close()
        meter = _opened(design, directory)
        assert meter.view("a")["reading"] is None


def witness_QuotedFileNames(design, directory):
    meter, client = (
        design(directory),
        "東京本社の三階にある大会議室の共有タブレットで開いたブラウザの二番目のタブ",
    )
    try:
        meter.connect(client)
        meter.view(client)
    except OSError as error:
        raise AssertionError("a call crashed") from error
