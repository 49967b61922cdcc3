from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctxspec
from ctxspec_reference import REASON_CODES, InvalidInput, Reason, ReasonStore

ids = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1).filter(
    lambda text: text == text.strip(" ")
)
weights = st.dictionaries(st.sampled_from(sorted(REASON_CODES)), st.floats(0, 1), max_size=5)


def test_the_reason_codes_match_the_registry():
    entries = ctxspec.registry("reason-codes").entries
    assert dict(REASON_CODES) == {entry.code: entry.category for entry in entries}


@given(st.lists(st.tuples(ids | st.sampled_from("aA"), weights)))
def test_each_item_has_what_was_last_written_to_it(writes):
    with ReasonStore(":memory:") as store:
        for item, written in writes:
            store.add_item(item)
            store.set_reasons(item, (Reason(*pair) for pair in written.items()))
        for item, written in dict(writes).items():
            assert store.get_reasons(item) == [Reason(*pair) for pair in sorted(written.items())]


def test_a_reason_keeps_its_time_until_its_weight_changes():
    days = (datetime(2026, 1, day, tzinfo=UTC) for day in (1, 2))
    with ReasonStore("context.db", overlay=["mine"], clock=lambda: next(days)) as store:
        store.add_item("a")
        store.set_reasons("a", [Reason("mandatory"), Reason("mine", 0.5)])
        store.add_item("a")
        store.set_reasons("a", [Reason("mandatory"), Reason("mine", 0.6)])
    with ReasonStore("context.db") as store:
        assert [reason.created_at.day for reason in store.get_reasons("a")] == [1, 2]


@pytest.mark.parametrize(
    ("item", "reason", "field"),
    [
        ("a", Reason("mandatory", float("nan")), "reasons[1].weight"),
        ("a", Reason("mandatory", True), "reasons[1].weight"),
        ("a", Reason("Mandatory"), "reasons[1].code"),
        ("a", Reason("user_pinned"), "reasons[1].code"),
        ("a", "mandatory", "reasons[1]"),
        ("b", Reason("mandatory"), "item"),
    ],
)
def test_bad_input_names_its_field_and_changes_nothing(item, reason, field):
    with ReasonStore(":memory:") as store:
        store.add_item("a")
        store.set_reasons("a", [Reason("current_task")])
        with pytest.raises(InvalidInput) as raised:
            store.set_reasons(item, [Reason("user_pinned"), reason])
        assert (raised.value.field, store.get_reasons("a")) == (field, [Reason("current_task")])


@pytest.mark.parametrize("item", ["", " a", "a\n", "a\0b", "\ud83d", 5])
def test_an_invalid_id_is_refused(item):
    with ReasonStore(":memory:") as store:
        with pytest.raises(InvalidInput, match="item"):
            store.add_item(item)
        assert (store.has_item(item), store.get_reasons(item)) == (False, [])


def test_tagging_replaces_many_and_keeps_the_times_of_unchanged_reasons():
    now = first = datetime(2026, 1, 1, tzinfo=UTC)
    kept, other = Reason("mandatory"), Reason("user_pinned")
    with ReasonStore("context.db", clock=lambda: now) as store:
        store.tag({"a": [kept, other], "b": [kept], "c": [kept]})
        now = datetime(2026, 1, 2, tzinfo=UTC)
        store.tag({"a": [kept, Reason("user_pinned", 0.5)], "b": [], "d": []})
        rows = {
            item: [(reason.weight, reason.created_at) for reason in store.get_reasons(item)]
            for item in "abcd"
        }
        assert rows == {"a": [(1, first), (0.5, now)], "b": [], "c": [(1, first)], "d": []}
        assert store.has_item("d")
        with pytest.raises(InvalidInput, match="item"):
            store.tag({"a": [], " padded": [kept]})
        assert len(store.get_reasons("a")) == 2
