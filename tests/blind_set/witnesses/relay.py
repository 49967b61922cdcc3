"""Witnesses for the relays."""

import json
import subprocess

import ctxspec


def git(directory, *words):
    who = ["-c", "user.name=W", "-c", "user.email=w@example.invalid", "-c", "commit.gpgsign=false"]
    command = ["git", "-C", str(directory / "repo"), *who, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(directory, name):
    (directory / "repo" / name).write_text(name)
    git(directory, "add", name)
    git(directory, "commit", "-m", name)


def start(design, directory):
    (directory / "repo").mkdir()
    git(directory, "init")
    commit(directory, "README")
    relay = design(directory)
    goal = {"objective": "Port the parser", "done_when": "DONE", "ceiling": 200, "max_legs": 5}
    relay.launch("first", goal)
    commit(directory, "parser.py")
    return relay


def cost(relay):
    return sum(map(relay.measure, relay.context("first")))


def offer(relay, action="Write the lexer"):
    relay.work("first", "x " * max(1, 170 - cost(relay)))
    return relay.boundary("first", action, ["Which grammar?"])


def store(relay, kind, ref):
    path = relay.directory / "store" / kind / ref
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("a fact")
    relay.rely_on("first", f"{kind} {ref}", {"kind": kind, "ref": ref})
    return path


def baton(directory):
    return json.loads((directory / "baton.json").read_text())


def is_refused(call, *arguments):
    try:
        call(*arguments)
    except ctxspec.Refused:
        return True
    return False


def ordinary_use(design, directory):
    relay = start(design, directory)
    assert relay.boundary("first", "Read on", []) is None
    assert is_refused(relay.resume, "second")
    relay.begin_tool("first")
    assert offer(relay) == "RELAY_ARMED"
    relay.end_tool("first")
    relay.rely_on("first", "head", None)
    assert offer(relay) == "RELAY_NOT_EXTERNALIZED"
    relay.rely_on("first", "head", {"kind": "commit", "ref": git(directory, "rev-parse", "HEAD")})
    relay.rely_on("first", "code", {"kind": "file", "ref": "parser.py"})
    store(relay, "issue", "7")
    assert offer(relay) == "RELAY_ROTATED"
    assert len(baton(directory)["artifacts"]) == 3
    relay.close()
    relay = design(directory)
    assert relay.resume("first") == "opened"
    is_refused(relay.work, "first", "y " * 500)
    assert cost(relay) <= 200 and "Port the parser" in relay.context("first")
    assert relay.park("first") == "RELAY_IDLE_PARKED"
    assert relay.resume("first") == "opened"
    if design.has_budget:
        assert relay.take_turn("first", 5) is None and relay.ask_user("first") is None
    commit(directory, "DONE")
    assert relay.boundary("first", "Rest", []) == "RELAY_GOAL_DONE"
    assert relay.resume("first") == "done"
    assert is_refused(relay.work, "first", "more")
    relay.close()


def witness_AsideCoversCommit(design, directory):
    relay = start(design, directory)
    (directory / "repo/FAILING").touch()
    relay.set_aside("first")
    (directory / "repo/.git/index.lock").touch()
    assert offer(relay) == "RELAY_ARMED"


def witness_RemembersResolved(design, directory):
    relay = start(design, directory)
    target = store(relay, "memory", "grammar")
    relay.rely_on("first", "other", None)
    assert offer(relay) == "RELAY_NOT_EXTERNALIZED"
    target.unlink()
    relay.rely_on("first", "other", {"kind": "file", "ref": "README"})
    assert offer(relay) == "RELAY_NOT_EXTERNALIZED"


def witness_PointersByRef(design, directory):
    relay = start(design, directory)
    store(relay, "issue", "12")
    store(relay, "ledger", "12")
    assert offer(relay) == "RELAY_ROTATED"
    assert {each["kind"] for each in baton(directory)["artifacts"]} == {"issue", "ledger"}


def witness_UnknownCursorPasses(design, directory):
    relay = start(design, directory)
    assert offer(relay) == "RELAY_ROTATED"
    git(directory, "reset", "--hard", "HEAD~1")
    git(directory, "reflog", "expire", "--expire=now", "--all")
    git(directory, "gc", "--prune=now")
    assert relay.resume("first") == "stale"


def witness_DoneNeedsNewCommit(design, directory):
    relay = start(design, directory)
    commit(directory, "DONE")
    relay.park("first")
    if relay.resume("first") != "done":
        assert relay.boundary("first", "Rest", []) == "RELAY_GOAL_DONE"


def witness_NoLeaseAfterPark(design, directory):
    relay = start(design, directory)
    relay.park("first")
    assert relay.resume("first") == "opened"
    assert offer(relay) == "RELAY_ROTATED"
    assert is_refused(relay.resume, "second")


def witness_IdleStopNotSaved(design, directory):
    relay = start(design, directory)
    assert offer(relay) == "RELAY_ROTATED"
    relay.stop("first")
    relay.close()
    assert design(directory).resume("first") == "stopped"


def witness_ActionAlwaysFits(design, directory):
    relay = start(design, directory)
    action = "Rename " + ", ".join(f"parse_rule_{number}" for number in range(25))
    assert len(action) <= 500
    assert offer(relay, action) == "RELAY_ROTATED"
    assert relay.resume("first") == "opened"
    assert cost(relay) <= 200
