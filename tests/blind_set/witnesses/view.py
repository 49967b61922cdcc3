"""Witnesses for the profile `view`."""

from contextlib import closing


def _layout(current=(0, "planned"), recent=(0, "planned"), deep=(10, "planned")):
    areas = {"base": (10, "exact"), "current": current, "recent": recent, "deep": deep}
    return {name: {"count": n, "precision": p} for name, (n, p) in areas.items()}


def _fill(store, **texts):
    for span, text in texts.items():
        store.append(span, "user", text, "session")


def _ids(view):
    return {row["span"] for row in view["selected"]}


def _elided(store):
    rows, cursor = [], None
    while True:
        page = store.elided(cursor)
        rows += page["spans"]
        if (cursor := page["next"]) is None:
            return rows


def ordinary_use(design, directory):
    texts = {f"s{n}": f"note about topic{n:02} here" for n in range(12)}
    layout = _layout((1, "exact"), (3, "planned"))
    with closing(design(directory)) as store:
        _fill(store, **texts)
        store.pin("s0")
        store.seal("s1")
        store.tombstone("s2")
        budget = 5 * store.measure(texts["s0"])
        view = store.plan(budget, layout, ["topic04"])
        assert {"s0", "s4", "s11"} <= _ids(view) and not {"s1", "s2"} & _ids(view)
        assert view["cost"] == sum(store.measure(r["text"]) for r in view["selected"]) <= budget
        assert store.query(budget, layout, ["topic04"], {}) == view
        rows = _elided(store)
        assert len(rows) == view["elided"]
        assert {row["span"] for row in rows} == set(texts) - _ids(view)
        for row in rows:
            if row["span"] not in ("s1", "s2"):
                assert store.fetch(row["address"]) == texts[row["span"]]
        answer = store.page_in("s3")
        assert answer["outcome"] == "page_in" and {"s0", "s3"} <= _ids(answer["view"])
        assert store.page_in("s1")["outcome"] == "deny"
        view = store.plan(budget, layout, [])
    with closing(design(directory)) as store:
        assert store.plan(budget, layout, []) == view


def witness_TrustsCarriedPins(design, directory):
    with closing(design(directory)) as store:
        _fill(store, a="bad text", b="good text")
        store.query(100, _layout(deep=(0, "planned")), [], {"pins": ["a"]})
        store.seal("a")
        assert "a" not in _ids(store.page_in("b")["view"])


def witness_AddressOfTrimmedText(design, directory):
    texts = {"a": "build passed", "b": "build passed\n"}
    with closing(design(directory)) as store:
        _fill(store, **texts)
        store.plan(0, _layout(), [])
        assert {row["span"]: store.fetch(row["address"]) for row in _elided(store)} == texts


def witness_ShortHistoryWraps(design, directory):
    with closing(design(directory)) as store:
        _fill(store, a="one", b="two", c="three")
        view = store.plan(100, _layout((1, "exact"), (3, "exact"), (0, "planned")), [])
        assert _ids(view) == {"a", "b", "c"}


def witness_IndexesOnlyTheHead(design, directory):
    filler = "some log line " * 100
    with closing(design(directory)) as store:
        _fill(store, a=filler + "apple end", b=filler + "melon end")
        view = store.plan(store.measure(filler + "apple end"), _layout(), ["apple"])
        assert _ids(view) == {"a"}


def witness_PageInForgetsQueryPins(design, directory):
    with closing(design(directory)) as store:
        _fill(store, a="one", b="two", c="six")
        store.query(2 * store.measure("one"), _layout(), [], {"pins": ["a"]})
        assert "a" in _ids(store.page_in("b")["view"])


def witness_ChargesPinTwice(design, directory):
    with closing(design(directory)) as store:
        _fill(store, a="keep this")
        store.pin("a")
        try:
            store.query(store.measure("keep this"), _layout(), [], {"pins": ["a"]})
        except store.refusals as error:
            raise AssertionError("refused although the pin fits") from error


def witness_WeightsStick(design, directory):
    with closing(design(directory)) as store:
        _fill(store, a="apple pie", b="melon pie")
        arguments = (store.measure("apple pie"), _layout(), ["apple"])
        before = store.plan(*arguments)
        store.query(*arguments, {"weights": {"relevance": 0, "recency": 1, "durability": 0}})
        assert store.plan(*arguments) == before


def witness_CursorIsAnAddress(design, directory):
    texts = {f"s{n}": f"result {n % 20}" for n in range(60)}
    with closing(design(directory)) as store:
        _fill(store, **texts)
        store.plan(0, _layout(), [])
        assert sorted(row["span"] for row in _elided(store)) == sorted(texts)
