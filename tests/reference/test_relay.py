"""What `Relay` promises beyond its profile's rules."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ctxspec_reference import (
    Baton,
    Exhausted,
    GitError,
    Goal,
    InvalidInput,
    LeaseHeld,
    Limits,
    Overflow,
    Pointer,
    Relay,
    Session,
)

GOAL = Goal("Port the parser.", "It is ported.", ceiling=100)
LEASE_HOLDER = """
import time
from ctxspec_reference import Goal, Relay
relay = Relay("relay", "repo", is_done=lambda done_when: False, tree_passes=lambda: True)
relay.launch(Goal("Port the parser.", "It is ported.", 100))
relay.append("tool", "half way")
relay.rely_on("finding")
print(flush=True)
time.sleep(600)
"""


def git(*arguments):
    identity = ["-c", "user.name=T", "-c", "user.email=t@example.com"]
    subprocess.run(["git", "-C", "repo", *identity, *arguments], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def _repository(_own_surroundings):
    Path("repo").mkdir()
    Path("repo/notes.md").write_text("notes")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")


def open_relay(**options):
    options["count"] = lambda text: len(text.split())
    return Relay(
        "relay", "repo", is_done=lambda done_when: False, tree_passes=lambda: True, **options
    )


def fill(relay):
    relay.append("tool", "word " * 70)
    return "Go on."


def test_a_killed_driver_frees_the_lease_and_its_leg_goes_on():
    with subprocess.Popen([sys.executable, "-c", LEASE_HOLDER], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with open_relay() as relay, pytest.raises(LeaseHeld):
            relay.resume()
        holder.kill()
    with open_relay() as relay:
        assert relay.resume() == "opened"
        assert relay.turn().selected[-1].text == "half way"
        assert relay.unexternalized() == ["finding"]


def test_a_forked_worker_neither_keeps_nor_frees_the_lease():
    # In a process of its own, since a fork of one with threads is unsafe.
    script = """
import os, sys
from ctxspec_reference import Goal, LeaseHeld, Relay
def open_relay():
    return Relay("relay", "repo", is_done=lambda done_when: False, tree_passes=lambda: True)
relay = open_relay()
relay.launch(Goal("Port the parser.", "It is ported.", 100))
if not os.fork():
    relay._lease.release()
    os._exit(0)
os.wait()
try:
    open_relay().resume()
except LeaseHeld:
    print("held", flush=True)
def start_worker():
    if not os.fork():
        sys.stdin.read()
        os._exit(0)
start_worker()
relay.close()
relay = open_relay()
print(relay.resume(), flush=True)
started, ready = os.pipe()
os.register_at_fork(after_in_child=lambda: os.write(ready, b"."))
start_worker()
os.read(started, 1)
os._exit(0)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as holder:
        assert holder.wait() == 0
        assert [holder.stdout.readline() for _ in range(2)] == ["held\n", "opened\n"]
        with open_relay() as relay:  # The holder is dead, and its workers are not.
            assert relay.resume() == "opened"


def test_legs_without_progress_halt_the_relay():
    with open_relay(patience=2) as relay:
        relay.launch(GOAL)
        assert relay.run(fill) == "RELAY_NO_PROGRESS"
        assert len(relay.batons()) == 3


def test_the_turns_are_shared_by_all_legs():
    with open_relay(limits=Limits(turns=2)) as relay:
        relay.launch(GOAL)
        assert relay.run(lambda running: running.turn() and fill(running)) == "exhausted"
        assert len(relay.batons()) == 2
        with pytest.raises(Exhausted):
            relay.session.turn()


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.mark.parametrize(
    ("axis", "reason", "steps"),
    [
        ("turns", "BUDGET_TURNS_EXHAUSTED", 3),
        ("output_tokens", "BUDGET_TOKENS_EXHAUSTED", 3),
        ("time_ms", "TIME_BUDGET_EXHAUSTED", 3),
        ("queries", "BUDGET_QUERIES_EXHAUSTED", 4),  # Only a question that is refused halts it.
    ],
)
def test_a_spent_axis_parks_the_leg_and_a_higher_limit_continues_it(axis, reason, steps):
    clock, taken, warned = Clock(), [], []

    def step(relay):
        taken.append(relay.append("tool", f"step {len(taken)}"))
        assert len(taken) < 10
        relay.turn()
        relay.session.budget.spend("output_tokens", 1)
        clock.now += 1
        relay.session.ask()
        return "Take the next step."

    with open_relay(limits=Limits(**{axis: 3}), clock=clock, on_warning=warned.append) as relay:
        relay.launch(GOAL)
        assert (relay.run(step), len(taken)) == ("exhausted", steps)
        assert (relay.exhausted(), [account.axis for account in warned]) == ([reason], [axis])
        [baton] = relay.batons()
        assert baton.next_action == "Take the next step."
        assert reason in baton.tombstone.note
        with open_relay(limits=Limits(**{axis: 5}), clock=clock) as other:  # The lease is free.
            assert other.resume() == "opened"
            assert other.view().selected[-1].text == taken[-1].text
            assert (other.run(step), other.status()[axis].spent) == ("exhausted", 5)


def test_a_limit_of_zero_allows_no_step():
    with open_relay(limits=Limits(turns=0)) as relay:
        relay.launch(GOAL)
        assert relay.run(lambda running: pytest.fail("a step ran")) == "exhausted"


def test_a_step_that_finishes_the_goal_and_then_runs_out_is_done():
    def step(relay):
        with relay.tool():
            relay.turn()
            Path("done").touch()
            relay.turn()

    options = {"is_done": lambda done_when: Path("done").exists(), "tree_passes": lambda: True}
    with Relay("relay", "repo", limits=Limits(turns=1), **options) as relay:
        relay.launch(GOAL)
        assert relay.run(step) == "RELAY_GOAL_DONE"


def test_the_end_of_another_budget_is_the_steps_own_error():
    with open_relay() as relay, Session("helper.db", Limits(turns=0)) as helper:
        relay.launch(GOAL)
        with pytest.raises(Exhausted):
            relay.run(lambda running: helper.turn())


@pytest.mark.parametrize(("limit", "ceiling"), [(100, 1000), (1000, 100)])
def test_the_lower_of_the_context_limit_and_the_ceiling_holds_in_every_leg(limit, ceiling):
    with open_relay(limits=Limits(context_tokens=limit)) as relay:
        relay.launch(Goal("Port the parser.", "It is ported.", ceiling))
        assert relay.boundary(fill(relay)) == "RELAY_ROTATED"
    with open_relay() as relay:
        relay.resume()
        trace = relay.session.trace
        with relay.tool():
            for _ in range(3):
                assert relay.boundary(fill(relay)) == "RELAY_ARMED"
        assert (relay.session.trace, relay.status()["context_tokens"].limit) == (trace, 100)
        assert sum(len(span.text.split()) for span in relay.turn().selected) <= 100
        assert (relay.exhausted(), relay.boundary("Go on.")) == ([], "RELAY_ROTATED")


def test_a_context_limit_that_cannot_hold_the_goal_opens_no_leg():
    with open_relay() as relay:
        relay.launch(GOAL)
        relay.boundary(fill(relay))
    with open_relay(limits=Limits(context_tokens=2)) as relay:
        with pytest.raises(Overflow):
            relay.resume()
        with open_relay(limits=Limits()) as other:
            assert other.resume() == "opened"
            other.park()
            assert [baton.leg for baton in other.batons()] == [1, 2]


def test_a_large_baton_leaves_the_next_leg_room_to_work():
    questions = [f"Is choice {number} right?" for number in range(50)]
    with open_relay() as relay:
        relay.launch(GOAL)
        relay.boundary(fill(relay), questions)
        assert relay.resume() == "opened"
        relay.append("tool", "word " * 20)
        context = " ".join(span.text for span in relay.session.context())
        assert questions[0] in context
        assert "45 more questions and pointers are in baton.json." in context
        assert list(relay.batons()[0].open_questions) == questions


def test_a_long_next_action_does_not_overflow_a_small_ceiling():
    action = "Do" + " a b c" * 83
    with open_relay() as relay:
        relay.launch(GOAL)
        fill(relay)
        relay.boundary(action)
        assert relay.resume() == "opened"
        assert "see next_action in baton.json" in str(relay.view().messages())
        assert relay.batons()[0].next_action == action


def test_a_file_counts_once_it_is_committed():
    Path("repo/new.md").write_text("new")
    with open_relay() as relay:
        relay.launch(GOAL)
        for name in ("notes.md", "new.md", "--help", "a blob"):
            relay.rely_on(name, Pointer("file", name))
        assert relay.unexternalized() == ["--help", "a blob", "new.md"]


def test_the_operator_can_go_on_after_a_stale_baton(caplog):
    with open_relay() as relay:
        relay.launch(GOAL)
        assert relay.boundary(fill(relay), ["Which dialect?"]) == "RELAY_ROTATED"
        git("commit", "--amend", "-m", "Rewritten")
        assert relay.resume() == "stale"
        assert "not in the history of HEAD" in caplog.text
        assert relay.resume(trust=True) == "opened"
        assert "Which dialect?" in str(relay.turn().messages())


def test_the_baton_of_an_earlier_leg_is_stale():
    with open_relay() as relay:
        relay.launch(GOAL)
        relay.boundary(fill(relay))
        first = Path("relay/baton.json").read_bytes()
        relay.resume()
        relay.boundary(fill(relay))
        Path("relay/baton.json").write_bytes(first)
        assert relay.resume() == "stale"


def test_a_launch_or_a_span_that_does_not_fit_changes_nothing():
    with open_relay() as relay, open_relay() as other:
        with pytest.raises(Overflow):
            relay.launch(Goal("word " * 101, "Never.", 100))
        other.launch(GOAL)
        before = other.view()
        with pytest.raises(Overflow):
            other.append("tool", "word " * 100)
        assert other.view() == before


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"format": 2}, "format"),
        ({"cursor": {"commit": "--all"}}, "cursor.commit"),
        ({"cursor": {}}, "commit"),
        ({"cursor": 3}, "baton"),
        ({"open_questions": "one"}, "open_questions"),
        ({"extra": [{"claimed": 1}]}, "claimed"),
    ],
)
def test_a_faulty_baton_names_its_field(change, field):
    with open_relay() as relay:
        relay.launch(GOAL)
        relay.park()
    record = json.loads(Path("relay/baton.json").read_text())
    with pytest.raises(InvalidInput) as raised:
        Baton.from_json(json.dumps(record | change))
    assert raised.value.field == field


def test_the_error_names_a_folder_that_is_not_a_repository():
    with pytest.raises(GitError, match="nowhere"):
        Relay("relay", "nowhere", is_done=bool, tree_passes=bool)
