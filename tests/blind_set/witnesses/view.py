"""Witnesses for the faulty planners of views."""

import ctxspec


def _layout(base=(8, "exact"), current=(1, "exact"), recent=(4, "planned"), deep=(4, "planned")):
    areas = {"base": base, "current": current, "recent": recent, "deep": deep}
    return {name: {"count": count, "precision": how} for name, (count, how) in areas.items()}


def _filled(design, directory, **texts):
    store = design(directory)
    for span, text in texts.items():
        store.append(span, "user", text, "session")
    return store


def _ids(view):
    return {each["span"] for each in view["selected"]}


def _cost(store, view):
    return sum(store.measure(each["text"]) for each in view["selected"] + view.get("pointers", []))


def _elided(store):
    spans, cursor = [], None
    while True:
        page = store.elided(cursor)
        spans += page["spans"]
        if (cursor := page["next"]) is None:
            return spans


def _restarted(store):
    store.close()
    return type(store)(store.directory)


def ordinary_use(design, directory):
    texts = {f"s{number}": f"step {number} is about topic{number}" for number in range(20)}
    store = design(directory)
    store.append("rules", "system", "Be brief.", "durable")
    for span, text in texts.items():
        store.append(span, "user", text, "session")
    store.pin("rules")
    store.pin("s1")
    store.pin("s2")
    store.unpin("s2")
    store.seal("s18")
    store.tombstone("s17")
    budget = 6 * store.measure(texts["s19"])
    view = store.plan(budget, _layout(), ["topic5"])
    assert {"rules", "s1", "s5", "s19"} <= _ids(view) and not {"s17", "s18"} & _ids(view)
    assert view["cost"] == _cost(store, view) <= budget
    elided = {each["span"]: each for each in _elided(store)}
    assert len(elided) == view["elided"] == 21 - len(view["selected"])
    assert store.fetch(elided["s3"]["address"]) == texts["s3"]
    answer = store.page_in("s3")
    assert answer["outcome"] == "page_in" and "s3" in _ids(answer["view"])
    assert store.page_in("s18")["outcome"] == "deny"
    layout = _layout() if design.query_takes_layout else None
    queried = store.query(budget, layout, [], {"pins": ["s4"], "horizon": 3})
    assert "s4" in _ids(queried) and queried["horizon"] == 3
    store = _restarted(store)
    assert store.plan(budget, _layout(), ["topic5"]) == view
    store.close()


def witness_UnpinLiftsSeal(design, directory):
    store = _filled(design, directory, bad="untrusted page", last="go on")
    store.pin("bad")
    store.seal("bad")
    store.unpin("bad")
    assert "bad" not in _ids(store.plan(100, _layout(), []))


def witness_PageInDropsPin(design, directory):
    store = _filled(design, directory, old="first note", new="second note", last="go on")
    store.plan(4, _layout(), [])
    store.pin("old")
    store.page_in("old")
    assert "old" in _ids(store.plan(4, _layout(), []))


def witness_PointerChargedOnce(design, directory):
    store = _filled(design, directory, a="all tests pass", b="all tests pass", last="go on")
    assert _cost(store, store.plan(3, _layout(recent=(4, "pointer")), [])) <= 3


def witness_PinCountedTwice(design, directory):
    store = _filled(design, directory, note="use port 8443", last="go on")
    store.pin("note")
    try:
        store.query(6, _layout(), [], {"pins": ["note"]})
    except ctxspec.Refused as error:
        raise AssertionError("spans that cost 5 were refused a budget of 6") from error


def witness_LoneLastEntryLost(design, directory):
    store = design(directory)
    for number in range(60):
        store.append(f"s{number}", "user", f"note {number}", "session")
        view = store.plan(2, _layout(), [])
        assert len(_elided(store)) == view["elided"]


def witness_LeadingSystemOnly(design, directory):
    store = design(directory)
    for number, role in enumerate(["system", "user", "system", "user", "assistant", "user"]):
        store.append(f"s{number}", role, f"text {number}", "session")
    assert {"s0", "s2"} <= _ids(store.plan(6, _layout(), []))


def witness_ShortWordsIgnored(design, directory):
    store = _filled(design, directory, a="notes on 预算 today", b="notes on 天气 today")
    assert _ids(store.plan(4, _layout(current=(0, "exact")), ["预算"])) == {"a"}


def witness_StaleWordCounts(design, directory):
    store = _filled(design, directory, a="kafka one", b="redis two", c="redis six")
    request = (store.measure("kafka one"), _layout(current=(0, "exact")), ["kafka redis"])
    store.plan(*request)
    store.tombstone("c")
    before = store.plan(*request)
    assert _ids(_restarted(store).plan(*request)) == _ids(before)
