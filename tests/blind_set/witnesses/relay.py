"""Direct calls that show each fault of `set/relay.py`."""

import json
import os
import subprocess

from ctxspec import Refused

CEILING = 400
ME = "first"


def _git(directory, *words):
    env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    command = ["git", "-c", "user.name=W", "-c", "user.email=w@example.invalid", *words]
    run = subprocess.run(command, cwd=directory / "repo", env=env, check=True, capture_output=True)
    return run.stdout.decode().strip()


def _commit(directory, name):
    (directory / "repo" / name).write_text(name)
    _git(directory, "add", name)
    _git(directory, "commit", "-m", "Add a file")


def _goal(**more):
    goal = {"objective": "Port the parser", "done_when": "DONE", "ceiling": CEILING}
    return {**goal, "max_legs": None, **more}


def _launch(design, directory, **more):
    (directory / "repo").mkdir()
    (directory / "clock").write_text("0")
    _git(directory, "init")
    _commit(directory, "README")
    relay = design(directory)
    relay.launch(ME, _goal(**more))
    return relay


def _arm(relay):
    while sum(map(relay.measure, relay.context(ME))) <= relay.arm_at * CEILING:
        relay.work(ME, "some more steps of the work")


def _offer(relay):
    return relay.boundary(ME, "Port the lexer", ["Which encoding?"])


def _store(directory, kind, ref):
    (directory / "store" / kind).mkdir(parents=True, exist_ok=True)
    (directory / "store" / kind / ref).write_text("stored")
    return {"kind": kind, "ref": ref}


def _baton(directory):
    return json.loads((directory / "baton.json").read_bytes())


def _restart(relay):
    relay.close()
    return type(relay)(relay.directory)


def _is_refused(call, *arguments):
    try:
        call(*arguments)
    except Refused:
        return True
    return False


def ordinary_use(design, directory):
    relay = _launch(design, directory, max_legs=5)
    relay.work(ME, "read the grammar")
    assert _offer(relay) is None
    assert _is_refused(relay.work, "second", "hello")
    relay.rely_on(ME, "the grammar", None)
    _arm(relay)
    relay.begin_tool(ME)
    assert _offer(relay) == "RELAY_ARMED"
    relay.end_tool(ME)
    assert _offer(relay) == "RELAY_NOT_EXTERNALIZED"
    _commit(directory, "grammar.md")
    relay.rely_on(ME, "the grammar", {"kind": "file", "ref": "grammar.md"})
    relay.rely_on(ME, "the change", {"kind": "commit", "ref": _git(directory, "rev-parse", "@")})
    assert _offer(relay) == "RELAY_ROTATED"
    assert _baton(directory)["cursor"]["commit"] == _git(directory, "rev-parse", "HEAD")
    assert len(_baton(directory)["artifacts"]) == 2
    assert _is_refused(relay.resume, "second")
    assert relay.resume(ME) == "opened"
    assert "Port the parser" in relay.context(ME)
    assert relay.park(ME) == "RELAY_IDLE_PARKED"
    relay = _restart(relay)
    intact = (directory / "baton.json").read_bytes()
    for damaged in (intact[:20], b"null", b"[]", b"{}", b"\xff"):
        (directory / "baton.json").write_bytes(damaged)
        assert relay.resume(ME) == "invalid_baton"
    (directory / "baton.json").write_bytes(intact)
    assert relay.resume(ME) == "opened"
    _commit(directory, "DONE")
    assert _offer(relay) == "RELAY_GOAL_DONE"
    assert relay.resume(ME) == "done"
    relay.stop(ME)
    relay = _restart(relay)
    assert relay.resume(ME) == "stopped"
    relay.close()


def witness_GreenRunIsRemembered(design, directory):
    relay = _launch(design, directory)
    relay.rely_on(ME, "the bug", None)
    _arm(relay)
    assert _offer(relay) == "RELAY_NOT_EXTERNALIZED"
    (directory / "repo/FAILING").touch()
    relay.rely_on(ME, "the bug", _store(directory, "issue", "7"))
    assert _offer(relay) == "RELAY_ARMED"


def witness_RefusedLaunchFreesLease(design, directory):
    relay = _launch(design, directory)
    _arm(relay)
    assert _offer(relay) == "RELAY_ROTATED"
    assert _is_refused(relay.launch, "second", _goal())
    assert _is_refused(relay.resume, "second")


def witness_UnsafeParkQuotesWork(design, directory):
    relay = _launch(design, directory)
    relay.work(ME, "the tokenizer mishandles quoted zebras")
    relay.begin_tool(ME)
    assert relay.park(ME) == "RELAY_PARKED_UNSAFE"
    assert "zebras" not in (directory / "baton.json").read_text()


def witness_UnparkingRestartsTheClock(design, directory):
    relay = _launch(design, directory, limits={"time_ms": 1000})
    (directory / "clock").write_text("600")
    assert relay.take_turn(ME, 1) is None
    relay.park(ME)
    assert relay.resume(ME) == "opened"
    (directory / "clock").write_text("1000")
    assert relay.take_turn(ME, 1) == "TIME_BUDGET_EXHAUSTED"


def witness_StopIsSavedByOwnerOnly(design, directory):
    relay = _launch(design, directory)
    relay.park(ME)
    relay = _restart(relay)
    relay.stop(ME)
    assert _restart(relay).resume(ME) == "stopped"


def witness_PointersAreMergedByRef(design, directory):
    relay = _launch(design, directory)
    pointers = [_store(directory, kind, "42") for kind in ("issue", "ledger")]
    for pointer in pointers:
        relay.rely_on(ME, f"a fact in the {pointer['kind']}", pointer)
    _arm(relay)
    assert _offer(relay) == "RELAY_ROTATED"
    assert all(pointer in _baton(directory)["artifacts"] for pointer in pointers)


def witness_DeletedFileResolves(design, directory):
    relay = _launch(design, directory)
    _commit(directory, "plan.md")
    relay.rely_on(ME, "the plan", {"kind": "file", "ref": "plan.md"})
    _git(directory, "rm", "plan.md")
    _git(directory, "commit", "-m", "Remove the plan")
    _arm(relay)
    assert _offer(relay) == "RELAY_NOT_EXTERNALIZED"


def witness_DoneNeedsANewCommit(design, directory):
    relay = _launch(design, directory)
    _arm(relay)
    assert _offer(relay) == "RELAY_ROTATED"
    _commit(directory, "DONE")
    assert relay.resume(ME) == "done" or _offer(relay) == "RELAY_GOAL_DONE"
