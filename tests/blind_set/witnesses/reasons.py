"""Witnesses for the profile `reasons`."""

from contextlib import closing


def _rows(*pairs):
    return [{"code": code, "weight": weight} for code, weight in pairs]


def _read(store, item):
    return [(row["code"], row["weight"]) for row in store.get_reasons(item)]


def _is_refused(store, item, rows):
    try:
        store.set_reasons(item, rows)
    except store.refusals:
        return True
    return False


def ordinary_use(design, directory):
    expected = [("current_task", 1.0), ("stale_context", 0.2)]
    with closing(design(directory)) as store:
        store.add_item("a")
        store.add_item("b")
        store.set_reasons("a", _rows(("mandatory", 0.5)))
        store.set_reasons("a", [*_rows(("stale_context", 0.2)), {"code": "current_task"}])
        assert _is_refused(store, "a", _rows(("mandatory", 1.5)))
        assert _read(store, "a") == expected
        assert not store.has_item("c") and _read(store, "c") == []
    with closing(design(directory)) as store:
        assert store.has_item("b") and _read(store, "b") == []
        assert _read(store, "a") == expected
        if design.lists_items:
            assert sorted(store.list_items()) == ["a", "b"]
        if design.receives:
            store.receive("b", _rows(("mandatory", 0.5), ("other_private", 0.1)))
            assert ("mandatory", 0.5) in _read(store, "b")


def witness_NumericAffinity(design, directory):
    with closing(design(directory)) as store:
        store.add_item("1.1")
        store.add_item("1.10")
        store.set_reasons("1.10", _rows(("mandatory", 1.0)))
        assert _read(store, "1.1") == []


def witness_ForeignRowsLinger(design, directory):
    with closing(design(directory)) as store:
        store.add_item("a")
        store.receive("a", _rows(("other_private", 0.5)))
        store.set_reasons("a", _rows(("mandatory", 1.0)))
        assert _read(store, "a") == [("mandatory", 1.0)]


def witness_AbortIsNotRollback(design, directory):
    with closing(design(directory)) as store:
        store.add_item("a")
        store.set_reasons("a", _rows(("mandatory", 1.0)))
        if _is_refused(store, "a", _rows(("user_pinned", 0.5), ("user_pinned", 0.6))):
            assert _read(store, "a") == [("mandatory", 1.0)]


def witness_PrivateCodesLast(design, directory):
    with closing(design(directory)) as store:
        codes = ["mandatory", *design.overlay]
        store.add_item("a")
        store.set_reasons("a", [{"code": code} for code in codes])
        assert [code for code, _ in _read(store, "a")] == sorted(codes)


def witness_RemembersMisses(design, directory):
    with closing(design(directory)) as store:
        store.has_item("a")
        store.add_item("a")
        assert store.has_item("a")


def witness_SplitsAtLineSeparators(design, directory):
    item = "pasted\u2028title"
    with closing(design(directory)) as store:
        store.add_item(item)
        store.set_reasons(item, _rows(("mandatory", 1.0)))
    with closing(design(directory)) as store:
        assert _read(store, item) == [("mandatory", 1.0)]


def witness_ValidatesAfterMerging(design, directory):
    with closing(design(directory)) as store:
        store.add_item("a")
        assert _is_refused(store, "a", _rows(("mandatory", -0.5), ("mandatory", 0.5)))


def witness_SkipsNearlyEqualWrites(design, directory):
    with closing(design(directory)) as store:
        store.add_item("a")
        store.set_reasons("a", _rows(("mandatory", 0.3)))
        store.set_reasons("a", _rows(("mandatory", 0.1 + 0.2)))
        assert _read(store, "a") == [("mandatory", 0.1 + 0.2)]
