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
