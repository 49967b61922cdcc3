"""Two valid relays, and eight faulty ones."""

import hashlib
import json
import os
import re
import sqlite3
import subprocess

import ctxspec


def _git(directory, *words):
    return subprocess.run(
        ["git", "-C", str(directory / "repo"), *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )


def _head(directory):
    return _git(directory, "rev-parse", "HEAD").stdout.decode().strip()


def _digest(text):
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def _objective(goal):
    digest = _digest(goal["objective"])
    return {"id": f"goal-{digest[:12]}", "text": goal["objective"], "digest": digest}


def _baton(goal, head, reason, note, action, questions, pointers):
    return {
        "format": 1,
        "objective": _objective(goal),
        "done_when": goal["done_when"],
        "cursor": {"commit": head},
        "next_action": action,
        "open_questions": [question for question in questions if question],
        "artifacts": pointers,
        "tombstone": {"reason": reason, "commit": head, "note": note},
    }


def _write(path, text):
    draft = path.with_suffix(".new")
    draft.write_bytes(text.encode())
    draft.replace(path)


def _is_line(text):
    return isinstance(text, str) and bool(text.strip()) and not set(text) & {"\r", "\n"}


def _has_claim(value):
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            if "claimed" in value:
                return True
            waiting.extend(value.values())
        elif isinstance(value, list):
            waiting.extend(value)
    return False


class Sliding(ctxspec.Relay):
    """State in JSON. Drops the oldest words, checks each field of a baton, and has a budget."""

    has_budget = True
    _REASONS = {  # noqa: RUF012
        "turns": "BUDGET_TURNS_EXHAUSTED",
        "output_tokens": "BUDGET_TOKENS_EXHAUSTED",
        "queries": "BUDGET_QUERIES_EXHAUSTED",
        "time_ms": "TIME_BUDGET_EXHAUSTED",
    }

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "relay-state.json"
        self._state = json.loads(self._path.read_bytes()) if self._path.exists() else None
        self._lease = self._runner = None

    def _save(self):
        _write(self._path, json.dumps(self._state))

    def _limits(self):
        return self._state["goal"].get("limits") or {}

    def _ceiling(self):
        ceiling = self._state["goal"]["ceiling"]
        return min(ceiling, self._limits().get("context_tokens", ceiling))

    def _clock(self):
        return float((self.directory / "clock").read_text()) if "time_ms" in self._limits() else 0

    def _need_leg(self, driver):
        if self._runner != driver:
            raise ctxspec.Refused("This driver has no open leg.")

    def _need_lease(self, driver):
        if self._state is None or self._lease not in (None, driver):
            raise ctxspec.Refused("This driver does not run a relay.")

    def _cost(self):
        return sum(map(self.measure, self._texts))

    def _open(self, driver, hints):
        self._runner, self._tools, self._aside, self._facts = driver, 0, False, {}
        self._first_commit = _head(self.directory)
        self._action, self._questions = "Continue towards the objective.", []
        if hints:
            self._action, *self._questions = hints
        self._texts = [self._state["goal"]["objective"]]
        for hint in hints:
            if self._cost() + self.measure(hint) <= 0.6 * self._ceiling():
                self._texts.append(hint)
        self._trim()
        self._state["status"] = "open"
        self._save()

    def _trim(self):
        while (excess := self._cost() - self._ceiling()) > 0:
            at = min(1, len(self._texts) - 1)
            rest = self._texts[at].split(None, excess)[excess:]
            self._texts[at : at + 1] = rest

    def launch(self, driver, goal):
        if self._state is not None:
            raise ctxspec.Refused("The relay is already launched.")
        self._state = {"goal": goal, "legs": 1, "turns": 0, "output_tokens": 0, "queries": 0}
        self._state["began"] = self._clock()
        self._lease = driver
        self._open(driver, [])

    def work(self, driver, text):
        self._need_leg(driver)
        self._texts.append(text)
        self._trim()

    def context(self, driver):
        return list(self._texts) if self._runner == driver else []

    def rely_on(self, driver, fact, pointer):
        self._need_leg(driver)
        self._facts[fact] = pointer

    def begin_tool(self, driver):
        self._need_leg(driver)
        self._tools += 1

    def end_tool(self, driver):
        self._need_leg(driver)
        self._tools = max(0, self._tools - 1)

    def set_aside(self, driver):
        self._need_leg(driver)
        self._aside = True

    def _is_committing(self):
        return (self.directory / "repo/.git/index.lock").exists()

    def _is_failing(self):
        return (self.directory / "repo/FAILING").exists()

    def _is_safe(self):
        return not (
            self._tools or self._is_committing() or (self._is_failing() and not self._aside)
        )

    def _type(self, name):
        return _git(self.directory, "cat-file", "-t", name).stdout.strip()

    def _resolves(self, pointer):
        if pointer is None or not pointer["ref"]:
            return False
        kind, ref = pointer["kind"], pointer["ref"]
        if kind == "commit":
            return bool(re.fullmatch("[0-9a-fA-F]{4,64}", ref)) and self._type(ref) == b"commit"
        if kind == "file":
            return self._type(f"HEAD:{ref}") == b"blob"
        return os.path.exists(f"{self.directory}/store/{kind}/{ref}")  # noqa: PTH110

    def _is_done(self):
        return self._type(f"HEAD:{self._state['goal']['done_when']}") == b"blob"

    def _pointers(self):
        found = {(p["kind"], p["ref"]): p for p in self._facts.values() if p and p["ref"]}
        return list(found.values())

    def _end(self, status, reason):
        note = f"Leg {self._state['legs']}: {status}."
        rest = self._action, self._questions, self._pointers()
        baton = _baton(self._state["goal"], _head(self.directory), reason, note, *rest)
        _write(self.directory / "baton.json", json.dumps(baton, indent=1))
        self._runner, self._state["status"] = None, status
        self._save()
        return reason

    def boundary(self, driver, next_action, questions):
        self._need_leg(driver)
        self._questions = list(questions)
        if _is_line(next_action):
            self._action = next_action
        if not self._tools and not self._is_committing() and self._is_done():
            return self._end("done", "RELAY_GOAL_DONE")
        if self._cost() < self.arm_at * self._ceiling():
            return None
        if not self._is_safe() or not _is_line(next_action):
            return "RELAY_ARMED"
        if not all(self._resolves(pointer) for pointer in self._facts.values()):
            return "RELAY_NOT_EXTERNALIZED"
        return self._end("rotated", "RELAY_ROTATED")

    def _is_stale(self, commit):
        return _git(self.directory, "merge-base", "--is-ancestor", commit, "HEAD").returncode != 0

    def _read_baton(self):
        try:
            baton = json.loads((self.directory / "baton.json").read_bytes())
            questions = baton["open_questions"]
            is_sound = (
                not _has_claim(baton)
                and re.fullmatch("[0-9a-f]{7,64}", baton["cursor"]["commit"])
                and _is_line(baton["next_action"])
                and isinstance(baton["objective"], dict)
                and baton["done_when"] == self._state["goal"]["done_when"]
                and isinstance(questions, list)
                and all(isinstance(question, str) for question in questions)
            )
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None
        return baton if is_sound else None

    def resume(self, driver):
        self._need_lease(driver)
        state = self._state
        if self._runner is not None:
            return "opened"
        if state["status"] == "stopped":
            return "stopped"
        if (baton := self._read_baton()) is None:
            return "invalid_baton"
        if baton["objective"] != _objective(state["goal"]):
            return "objective_mismatch"
        if self._is_stale(baton["cursor"]["commit"]):
            return "stale"
        if state["status"] == "done":
            return "done"
        if state["status"] != "parked":
            most = state["goal"]["max_legs"]
            if most is not None and state["legs"] >= most:
                return "exhausted"
            state["legs"] += 1
        self._take_lease(driver)
        self._open(driver, [baton["next_action"], *baton["open_questions"]])
        return "opened"

    def _take_lease(self, driver):
        self._lease = driver

    def park(self, driver):
        self._need_leg(driver)
        reason = "RELAY_IDLE_PARKED" if self._is_safe() else "RELAY_PARKED_UNSAFE"
        self._end("parked", reason)
        self._lease = None
        return reason

    def stop(self, driver):
        self._need_lease(driver)
        self._runner, self._state["status"] = None, "stopped"
        self._save()

    def _charge(self, driver, needs, **amounts):
        self._need_leg(driver)
        spent = {**self._state, "time_ms": self._clock() - self._state["began"]}
        for axis in needs:
            if axis in self._limits() and spent[axis] >= self._limits()[axis]:
                return self._REASONS[axis]
        for axis, amount in amounts.items():
            self._state[axis] += amount
        self._save()
        return None

    def take_turn(self, driver, output_tokens):
        needs = "turns", "output_tokens", "time_ms"
        return self._charge(driver, needs, turns=1, output_tokens=output_tokens)

    def ask_user(self, driver):
        return self._charge(driver, ["queries"], queries=1)


class Sealed(ctxspec.Relay):
    """An event log in SQLite. Counts characters, refuses excess work, and seals its batons."""

    arm_at = 0.8
    lacks = ["set_aside"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(
            directory / "events.db", isolation_level=None, check_same_thread=False
        )
        self._db.execute("pragma synchronous = off")
        self._db.execute("create table if not exists events (name text, value text)")
        self._driver = self._leg = None

    def close(self):
        self._db.close()

    def measure(self, text):
        return sum(map(len, text.split()))

    def _log(self, name, value=None):
        self._db.execute("insert into events values (?, ?)", (name, json.dumps(value)))

    def _events(self, name):
        rows = self._db.execute("select value from events where name = ? order by rowid", (name,))
        return [json.loads(value) for (value,) in rows]

    def _goal(self):
        return self._events("launched")[0]

    def _own(self, driver):
        if self._leg is None or driver != self._driver:
            raise ctxspec.Refused("no leg")
        return self._leg

    def _claim(self, driver):
        if not self._events("launched") or self._driver not in (None, driver):
            raise ctxspec.Refused("no lease")
        self._driver = driver

    def _seed(self, goal, action):
        texts = [goal["objective"], action]
        return texts if sum(map(self.measure, texts)) < 0.7 * goal["ceiling"] else texts[:1]

    def _begin(self, action):
        self._log("opened")
        self._leg = {"texts": self._seed(self._goal(), action), "facts": {}, "tools": []}

    def launch(self, driver, goal):
        if self._events("launched"):
            raise ctxspec.Refused("launched before")
        self._log("launched", goal)
        self._driver = driver
        self._begin("Begin.")

    def work(self, driver, text):
        texts = self._own(driver)["texts"]
        if sum(map(self.measure, [*texts, text])) > self._goal()["ceiling"]:
            raise ctxspec.Refused("too much")
        texts.append(text)

    def context(self, driver):
        return list(self._leg["texts"]) if self._leg and driver == self._driver else []

    def rely_on(self, driver, fact, pointer):
        self._own(driver)["facts"][fact] = pointer

    def begin_tool(self, driver):
        self._own(driver)["tools"].append(True)

    def end_tool(self, driver):
        del self._own(driver)["tools"][-1:]

    def _is_quiet(self):
        marks = (self.directory / "repo" / name for name in ("FAILING", ".git/index.lock"))
        return not self._leg["tools"] and not any(mark.exists() for mark in marks)

    def _files(self):
        listing = _git(self.directory, "ls-tree", "-rz", "--name-only", "HEAD").stdout
        return {os.fsdecode(name) for name in listing.split(b"\0") if name}

    def _is_stored(self, pointer, files):
        match pointer:
            case None | {"ref": ""}:
                return False
            case {"kind": "file", "ref": ref}:
                return os.path.normpath(ref) in files
            case {"kind": "commit", "ref": ref}:
                return bool(re.fullmatch("[0-9a-fA-F]+", ref)) and not (
                    _git(self.directory, "rev-parse", "--verify", ref + "^{commit}").returncode
                )
        return os.path.exists(f"{self.directory}/store/{pointer['kind']}/{pointer['ref']}")  # noqa: PTH110

    def _hand_over(self, reason, action="Carry on.", questions=()):
        pointers = [each for each in self._leg["facts"].values() if each and each["ref"]]
        head = _head(self.directory)
        text = json.dumps(_baton(self._goal(), head, reason, "-", action, questions, pointers))
        _write(self.directory / "baton.json", text)
        self._log("sealed", _digest(text))
        self._leg = None
        return reason

    def boundary(self, driver, next_action, questions):
        leg, goal = self._own(driver), self._goal()
        is_armed = sum(map(self.measure, leg["texts"])) >= int(self.arm_at * goal["ceiling"])
        action = next_action.strip("\r\n")
        if not self._is_quiet() or not _is_line(action):
            return "RELAY_ARMED" if is_armed else None
        files = self._files()
        if goal["done_when"] in files:
            self._log("done")
            return self._hand_over("RELAY_GOAL_DONE", action, questions)
        if not is_armed:
            return None
        if not all(self._is_stored(pointer, files) for pointer in leg["facts"].values()):
            return "RELAY_NOT_EXTERNALIZED"
        return self._hand_over("RELAY_ROTATED", action, questions)

    def resume(self, driver):
        self._claim(driver)
        if self._leg:
            return "opened"
        if self._events("stopped"):
            return "stopped"
        try:
            data = (self.directory / "baton.json").read_bytes()
        except OSError:
            return "invalid_baton"
        if [hashlib.sha256(data).hexdigest()] != self._events("sealed")[-1:]:
            return "invalid_baton"
        baton = json.loads(data)
        history = _git(self.directory, "rev-list", "HEAD", "--").stdout.decode().split()
        if baton["cursor"]["commit"] not in history:
            return "stale"
        if self._events("done"):
            return "done"
        if len(self._events("opened")) == self._goal()["max_legs"]:
            return "exhausted"
        self._begin(baton["next_action"])
        return "opened"

    def park(self, driver):
        self._own(driver)
        if not self._is_quiet():
            raise ctxspec.Refused("not safe")
        return self._hand_over("RELAY_IDLE_PARKED")

    def stop(self, driver):
        self._claim(driver)
        self._log("stopped")
        self._leg = None


class AsideCoversCommit(Sliding):
    """`set_aside` waives all of the repository's state, so also a commit in progress."""

    breaks = "safe-point"

    def _is_safe(self):
        is_dirty = self._is_committing() or self._is_failing()
        return not self._tools and (self._aside or not is_dirty)


class RemembersResolved(Sliding):
    """A pointer that resolved at one boundary is trusted later, when its target is gone."""

    breaks = "externalize-gate"

    def _open(self, driver, hints):
        self._checked = []
        super()._open(driver, hints)

    def _resolves(self, pointer):
        if pointer not in self._checked and super()._resolves(pointer):
            self._checked.append(pointer)
        return pointer in self._checked


class PointersByRef(Sliding):
    """Removes duplicate pointers by `ref` alone, so ledger row 12 displaces issue 12."""

    breaks = "baton-complete"

    def _pointers(self):
        return list({pointer["ref"]: pointer for pointer in super()._pointers()}.values())


class UnknownCursorPasses(Sliding):
    """Only git's exit code 1 means stale. A cursor that git no longer has gives 128."""

    breaks = "successor-verifies"

    def _is_stale(self, commit):
        return _git(self.directory, "merge-base", "--is-ancestor", commit, "HEAD").returncode == 1


class DoneNeedsNewCommit(Sliding):
    """Skips `done_when` until HEAD moves in the leg, so misses a file committed before it."""

    breaks = "done-when-decides"

    def _is_done(self):
        return _head(self.directory) != self._first_commit and super()._is_done()


class NoLeaseAfterPark(Sliding):
    """Resuming a parked relay does not retake the lease, so a second driver gets in."""

    breaks = "one-driver"

    def _take_lease(self, driver):
        if self._state["status"] != "parked":
            self._lease = driver


class IdleStopNotSaved(Sliding):
    """`stop` saves only if it closes a leg, so a restart undoes a stop between two legs."""

    breaks = "operator-controls"

    def stop(self, driver):
        self._need_lease(driver)
        self._state["status"] = "stopped"
        if self._runner is not None:
            self._runner = None
            self._save()


class ActionAlwaysFits(Sealed):
    """Assumes that one line always fits, so a long next action overflows a small ceiling."""

    breaks = "flat-context"

    def _seed(self, goal, action):
        return [goal["objective"], action]
