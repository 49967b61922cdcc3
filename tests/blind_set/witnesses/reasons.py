"""Witnesses for the faulty stores of reasons."""

import ctxspec


def _rows(**weights):
    return [{"code": code, "weight": weight} for code, weight in weights.items()]


def _read(store, item):
    return [(row["code"], row["weight"]) for row in store.get_reasons(item)]


def _opened(design, directory, *items):
    store = design(directory)
    for item in items:
        store.add_item(item)
    return store


def _restarted(store):
    store.close()
    return type(store)(store.directory)


def _is_refused(store, item, reasons):
    try:
        store.set_reasons(item, reasons)
    except (ctxspec.Refused, ValueError):
        return True
    return False


def ordinary_use(design, directory):
    store = _opened(design, directory, "docs/a.md", "docs/b.md")
    store.set_reasons("docs/a.md", [{"code": "user_pinned"}, *_rows(direct_file_match=0.9)])
    expected = [("direct_file_match", 0.9), ("user_pinned", 1.0)]
    assert _read(store, "docs/a.md") == expected
    store.set_reasons("docs/b.md", _rows(excluded_by_policy=0))
    assert _read(store, "docs/b.md") == [("excluded_by_policy", 0)]
    assert _is_refused(store, "docs/b.md", _rows(mandatory=2))
    assert _is_refused(store, "docs/b.md", _rows(mandatroy=1))
    assert _read(store, "docs/b.md") == [("excluded_by_policy", 0)]
    store.receive("docs/b.md", _rows(mandatory=0.5, vendor_hint=0.2))
    assert ("mandatory", 0.5) in _read(store, "docs/b.md")
    store.set_reasons("docs/b.md", [])
    store = _restarted(store)
    assert _read(store, "docs/a.md") == expected
    assert _read(store, "docs/b.md") == _read(store, "unknown") == []
    assert sorted(store.list_items()) == ["docs/a.md", "docs/b.md"]
    if "has_item" not in design.lacks:
        assert store.has_item("docs/b.md") and not store.has_item("unknown")
    store.close()


def witness_NumericAffinity(design, directory):
    store = _opened(design, directory, "1.1", "1.10")
    store.set_reasons("1.1", _rows(mandatory=1))
    store.set_reasons("1.10", _rows(stale_context=0.1))
    assert _read(store, "1.1") == [("mandatory", 1)]


def witness_StaleRetryGuard(design, directory):
    store = _opened(design, directory, "a")
    store.set_reasons("a", _rows(mandatory=1))
    store.receive("a", _rows(stale_context=0.1))
    store.set_reasons("a", _rows(mandatory=1))
    assert _read(store, "a") == [("mandatory", 1)]


def witness_ForeignCodesLast(design, directory):
    store = _opened(design, directory, "a")
    store.receive("a", _rows(billing_dispute=0.5, mandatory=1))
    codes = [code for code, _ in _read(store, "a")]
    assert codes == sorted(codes)


def witness_SplitsAtLineSeparator(design, directory):
    item = "Release notes\u2028draft"
    store = _opened(design, directory, item)
    store.set_reasons(item, _rows(mandatory=1))
    assert _read(_restarted(store), item) == [("mandatory", 1)]


def witness_CompactsTooEarly(design, directory):
    store = _opened(design, directory, "a")
    for step in range(100):
        store.set_reasons("a", _rows(risk_relevant=step / 100))
        store = _restarted(store)
        assert _read(store, "a") == [("risk_relevant", step / 100)]


def witness_SkipsCloseWeights(design, directory):
    store = _opened(design, directory, "a")
    store.set_reasons("a", _rows(risk_relevant=0.1 + 0.2))
    store.set_reasons("a", _rows(risk_relevant=0.3))
    assert _read(store, "a") == [("risk_relevant", 0.3)]


def witness_LogsBeforeChecking(design, directory):
    store = _opened(design, directory, "a")
    store.set_reasons("a", _rows(mandatory=1))
    assert _is_refused(store, "a", _rows(risk_relevant=80))
    assert _read(_restarted(store), "a") == [("mandatory", 1)]


def witness_IgnoresWhollyForeignImport(design, directory):
    store = _opened(design, directory, "a")
    store.set_reasons("a", _rows(mandatory=1))
    store.receive("a", _rows(billing_dispute=0.5))
    assert _read(store, "a") in ([], [("billing_dispute", 0.5)])
