import sqlite3
import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxspec_reference import Busy, InvalidInput, Reading, ResetFailed, UsageMeter, UsageStore


@pytest.fixture
def store():
    with UsageStore("context.db") as store:
        yield store


def succeed():
    pass


def fail():
    raise ConnectionError("down")


def execute(sql):
    with closing(sqlite3.connect("context.db")) as connection:
        connection.execute(sql)


@given(st.lists(st.sampled_from(["reset", "fail", "late", "zero", "reopen"]) | st.integers(1, 9)))
def test_every_subscriber_shows_the_last_report_since_the_last_reset(actions):
    with UsageStore(":memory:") as store:
        meter, views, expected, resets = UsageMeter(store), [], None, 0
        meter.subscribe(views.append)
        for action in actions:
            if action == "reset":
                meter.reset(succeed)
                expected, resets = None, resets + 1
            elif action == "fail":
                with pytest.raises(ResetFailed, match="down"):
                    meter.reset(fail)
            elif action == "reopen":
                meter = UsageMeter(store)
                meter.subscribe(views.append)
            elif action == "zero":
                assert not meter.report(0, 0)
            elif action == "late":
                assert not (resets and meter.report(1, 1, resets - 1))
            else:
                assert meter.report(action, 10)
                expected = Reading(action, 10)
            assert (views[-1].reading, views[-1].can_reset) == (expected, True)
            assert store.load() == (meter.conversation, expected) == (resets, expected)


def test_a_clear_that_sqlite_rejects_is_logged_hidden_and_tried_again(store, caplog):
    meter = UsageMeter(store)
    meter.report(9, 10)
    execute("CREATE TRIGGER full BEFORE UPDATE ON usage BEGIN SELECT RAISE(ABORT, 'full'); END")
    meter.reset(succeed)
    assert "could not be cleared" in caplog.text
    assert (meter.view().reading, store.load()) == (None, (0, Reading(9, 10)))
    assert not meter.report(9, 10, conversation=0)
    execute("DROP TRIGGER full")
    meter.publish()
    assert store.load() == (1, None)


def test_no_reset_during_a_turn_or_another_reset(store):
    meter = UsageMeter(store)
    meter.start_turn()
    with pytest.raises(Busy):
        meter.reset(succeed)
    meter.end_turn()
    with pytest.raises(ResetFailed, match="is resetting"):
        meter.reset(lambda: meter.reset(succeed))
    assert meter.conversation == 0


def test_a_report_from_another_thread_during_the_reset_does_not_survive_it(store):
    meter, counted = UsageMeter(store), []

    def report_meanwhile():
        thread = threading.Thread(target=lambda: counted.append(meter.report(9, 10)))
        thread.start()
        thread.join()

    meter.reset(report_meanwhile)
    assert (counted, meter.view().reading) == ([True], None)


def test_a_failing_subscriber_does_not_affect_the_others(store, caplog):
    meter, views = UsageMeter(store), []
    meter.subscribe(lambda view: view.reading and 1 / 0)
    unsubscribe = meter.subscribe(views.append)
    meter.report(1, 2)
    unsubscribe()
    meter.report(2, 2)
    assert [view.reading for view in views] == [None, Reading(1, 2)]
    assert "ZeroDivisionError" in caplog.text


def test_two_meters_on_one_file(store):
    with UsageStore("context.db") as other_store:
        meter, other = UsageMeter(store), UsageMeter(other_store)
        meter.report(9, 10)
        other.reset(succeed)
        assert not meter.report(9, 10, conversation=0)
        assert meter.view().reading is None


@pytest.mark.parametrize(
    ("report", "field"),
    [((-1, 5), "used"), ((1, 2.5), "size"), ((1, 2**63), "size"), ((1, 2, "0"), "conversation")],
)
def test_bad_input_names_its_field(store, report, field):
    with pytest.raises(InvalidInput) as raised:
        UsageMeter(store).report(*report)
    assert (raised.value.field, store.load()) == (field, (0, None))
