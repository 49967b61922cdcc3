"""Two valid relays, and eight with one fault each."""

import hashlib
import json
import math
import os
import re
import sqlite3
import subprocess
import uuid

import ctxspec
from ctxspec import Refused

_REASONS = {
    "turns": "BUDGET_TURNS_EXHAUSTED",
    "output_tokens": "BUDGET_TOKENS_EXHAUSTED",
    "queries": "BUDGET_QUERIES_EXHAUSTED",
    "time_ms": "TIME_BUDGET_EXHAUSTED",
}


def _digest(text):
    return hashlib.sha256(json.dumps(text).encode()).hexdigest()


def _replace(path, data):
    draft = path.with_name(path.name + ".new")
    draft.write_bytes(data)
    os.replace(draft, path)  # noqa: PTH105


def _has_claim(value):
    todo = [value]
    while todo:
        value = todo.pop()
        if isinstance(value, dict):
            if "claimed" in value:
                return True
            todo.extend(value.values())
        elif isinstance(value, list):
            todo.extend(value)
    return False


class _Surroundings:
    """What both designs need to know of the repository, the store and the baton's format."""

    def _git(self, *words):
        """Return git's output, or None if it fails."""
        env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        try:
            run = subprocess.run(
                ["git", "--literal-pathspecs", *words],
                cwd=self.directory / "repo",
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
        except ValueError:
            return None
        return None if run.returncode else run.stdout.decode("utf-8", "replace").strip()

    def _head(self):
        return self._git("rev-parse", "HEAD")

    def _committed(self, path):
        return self._git("cat-file", "-t", f"HEAD:{path}") == "blob"

    def _in_history(self, commit):
        return self._git("merge-base", "--is-ancestor", commit, "HEAD") is not None

    def _committing(self):
        return (self.directory / "repo/.git/index.lock").exists()

    def _tree_passes(self):
        return not (self.directory / "repo/FAILING").exists()

    def _resolves(self, pointer):
        if not pointer or not pointer["ref"]:
            return False
        kind, ref = pointer["kind"], pointer["ref"]
        if kind == "commit":
            is_id = re.fullmatch("[0-9a-fA-F]{4,64}", ref)
            return bool(is_id) and self._git("cat-file", "-t", ref) == "commit"
        if kind == "file":
            return self._committed(ref)
        return os.path.exists(f"{self.directory}/store/{kind}/{ref}")  # noqa: PTH110

    def _artifacts(self, pointers):
        pairs = dict.fromkeys((p["kind"], p["ref"]) for p in pointers if p and p["ref"])
        return [{"kind": kind, "ref": ref} for kind, ref in pairs]

    def _baton(self, state, action, questions, pointers, reason, note):
        head = self._head()
        return {
            "format": 1,
            "objective": state["objective"],
            "done_when": state["goal"]["done_when"],
            "cursor": {"commit": head},
            "next_action": action,
            "open_questions": list(questions),
            "artifacts": self._artifacts(pointers),
            "tombstone": {"reason": reason, "commit": head, "note": note},
        }


class SlidingRelay(_Surroundings, ctxspec.Relay):
    """A JSON file and a budget. Old work slides out of a full leg. Parking ends the leg."""

    has_budget = True

    def __init__(self, directory):
        super().__init__(directory)
        path = directory / "relay-state.json"
        self._state = json.loads(path.read_bytes()) if path.exists() else None
        self._holder = None
        self._leg = None

    def _save(self):
        _replace(self.directory / "relay-state.json", json.dumps(self._state).encode())

    def _check_lease(self, driver):
        if self._holder is not None and self._holder != driver:
            raise Refused("another driver has the lease")

    def _own(self, driver):
        if self._leg is None or self._holder != driver:
            raise Refused("this driver has no open leg")
        return self._leg

    def _limits(self):
        return self._state["goal"].get("limits") or {}

    def _ceiling(self):
        ceiling = self._state["goal"]["ceiling"]
        return int(min(ceiling, self._limits().get("context_tokens") or ceiling))

    def _now(self):
        return float((self.directory / "clock").read_text())

    def _cost(self, texts):
        return sum(map(self.measure, texts))

    def _open(self, driver, extras):
        ceiling, objective = self._ceiling(), self._state["goal"]["objective"]
        if self.measure(objective) > ceiling:
            objective = " ".join(objective.split()[:ceiling])
        start, used = [objective], self.measure(objective)
        for text in extras:
            if used + self.measure(text) <= ceiling // 2:
                start.append(text)
                used += self.measure(text)
        self._leg = dict(start=start, work=[], seen=used, facts={}, tools=0, aside=False)  # noqa: C408
        self._holder = driver
        self._state["legs"] += 1
        self._state["phase"] = "open"
        self._save()

    def launch(self, driver, goal):
        self._check_lease(driver)
        if self._state is not None:
            raise Refused("the relay has been launched")
        text = goal["objective"]
        self._state = {
            "goal": goal,
            "objective": {"id": uuid.uuid4().hex, "text": text, "digest": _digest(text)},
            "legs": 0,
            "spent": {"turns": 0, "output_tokens": 0, "queries": 0},
        }
        if self._limits().get("time_ms"):
            self._state["began"] = self._now()
        self._open(driver, [])

    def work(self, driver, text):
        leg = self._own(driver)
        room = self._ceiling() - self._cost(leg["start"])
        if self.measure(text) > room:
            words = text.split()
            text = " ".join(words[len(words) - room :])
        leg["seen"] += self.measure(text)
        leg["work"].append(text)
        while self._cost(leg["work"]) > room:
            del leg["work"][0]

    def context(self, driver):
        if self._leg is None or self._holder != driver:
            return []
        return self._leg["start"] + self._leg["work"]

    def rely_on(self, driver, fact, pointer):
        self._own(driver)["facts"][fact] = pointer and dict(pointer)

    def begin_tool(self, driver):
        self._own(driver)["tools"] += 1

    def end_tool(self, driver):
        leg = self._own(driver)
        leg["tools"] = max(0, leg["tools"] - 1)

    def set_aside(self, driver):
        self._own(driver)["aside"] = True

    def _busy(self):
        return self._leg["tools"] > 0 or self._committing()

    def _tree_allows_handoff(self):
        return self._leg["aside"] or self._tree_passes()

    def _note(self, reason):
        return f"leg-{self._state['legs']}:{reason}"

    def _end(self, phase, reason, action, questions=()):
        pointers = self._leg["facts"].values()
        baton = self._baton(self._state, action, questions, pointers, reason, self._note(reason))
        _replace(self.directory / "baton.json", json.dumps(baton, indent=1).encode())
        self._leg = None
        self._state["phase"] = phase
        self._save()
        if phase != "rotated":
            self._holder = None
        return reason

    def boundary(self, driver, next_action, questions):
        leg = self._own(driver)
        armed = leg["seen"] >= math.ceil(self.arm_at * self._ceiling())
        if self._busy():
            return "RELAY_ARMED" if armed else None
        if self._committed(self._state["goal"]["done_when"]):
            return self._end("done", "RELAY_GOAL_DONE", "(finished)")
        if not armed:
            return None
        action = next_action.strip("\r\n")
        if not action.strip() or re.search("[\r\n]", action) or not self._tree_allows_handoff():
            return "RELAY_ARMED"
        if not all(map(self._resolves, leg["facts"].values())):
            return "RELAY_NOT_EXTERNALIZED"
        return self._end("rotated", "RELAY_ROTATED", action, questions)

    def _verify(self):
        """Return what is wrong with the baton, or else the texts that it gives the next leg."""
        try:
            baton = json.loads((self.directory / "baton.json").read_bytes().decode())
            objective, commit = baton["objective"], baton["cursor"]["commit"]
            texts = [baton["next_action"], *baton["open_questions"]]
            texts += [f"{each['kind']}:{each['ref']}" for each in baton["artifacts"]]
            pin = {key: objective[key] for key in ("id", "text", "digest")}
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return "invalid_baton", []
        if _has_claim(baton) or not all(isinstance(each, str) for each in [commit, *texts]):
            return "invalid_baton", []
        if pin != self._state["objective"]:
            return "objective_mismatch", []
        if not re.fullmatch("[0-9a-f]{7,64}", commit) or not self._in_history(commit):
            return "stale", []
        return None, texts

    def resume(self, driver):
        self._check_lease(driver)
        if self._state is None or self._leg is not None:
            raise Refused("there is nothing to resume")
        if self._state["phase"] == "stopped":
            return "stopped"
        fault, texts = self._verify()
        if fault:
            return fault
        if self._state["phase"] == "done":
            return "done"
        if self._state["legs"] >= (self._state["goal"]["max_legs"] or math.inf):
            return "exhausted"
        self._open(driver, texts)
        return "opened"

    def park(self, driver):
        self._own(driver)
        safe = not self._busy() and self._tree_passes()
        reason = "RELAY_IDLE_PARKED" if safe else "RELAY_PARKED_UNSAFE"
        return self._end("parked", reason, "(unpark)")

    def stop(self, driver):
        self._check_lease(driver)
        if self._state is not None:
            self._state["phase"] = "stopped"
            self._save()
        self._leg = self._holder = None

    def _spend(self, needs, **amounts):
        spent = self._state["spent"]
        for axis in needs:
            if limit := self._limits().get(axis):
                used = self._now() - self._state["began"] if axis == "time_ms" else spent[axis]
                if used >= limit:
                    return _REASONS[axis]
        for axis, amount in amounts.items():
            spent[axis] += amount
        self._save()
        return None

    def take_turn(self, driver, output_tokens):
        self._own(driver)
        needs = ["turns", "output_tokens", "time_ms"]
        return self._spend(needs, turns=1, output_tokens=output_tokens)

    def ask_user(self, driver):
        self._own(driver)
        return self._spend(["queries"], queries=1)


class SealedRelay(_Surroundings, ctxspec.Relay):
    """SQLite, and a checksum of the baton. A full leg refuses work. A parked leg goes on."""

    arm_at = 0.6
    lacks = ["set_aside"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "relay.sqlite", check_same_thread=False)
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute("CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT)")
        rows = self._db.execute("SELECT key, value FROM state")
        self._row = {key: json.loads(value) for key, value in rows}
        self._owner = None
        self._live = False
        self._tools = 0

    def close(self):
        self._db.close()

    def measure(self, text):
        return (len(text) + 3) // 4

    def _put(self, **values):
        self._row.update(values)
        rows = [(key, json.dumps(value)) for key, value in values.items()]
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", rows)

    def _admit(self, driver, live):
        if self._owner not in (None, driver):
            raise Refused("the relay is taken")
        if live is not None and live != self._live:
            raise Refused("a leg is open" if self._live else "no leg is open")

    def _used(self):
        return sum(map(self.measure, self._row["texts"]))

    def _first_texts(self, action):
        goal = self._row["goal"]
        texts = [goal["objective"], action]
        fits = action and sum(map(self.measure, texts)) < 0.55 * goal["ceiling"]
        return texts if fits else texts[:1]

    def _begin(self, action):
        texts = self._first_texts(action)
        self._put(legs=self._row["legs"] + 1, texts=texts, facts={}, base=self._head())

    def launch(self, driver, goal):
        self._admit(driver, False)
        if self._row:
            raise Refused("a goal exists")
        digest = _digest(goal["objective"])
        objective = {"id": digest[:12], "text": goal["objective"], "digest": digest}
        self._put(goal=goal, objective=objective, legs=0, idle=0, ended=None, stopped=False)
        self._begin("")
        self._owner, self._live = driver, True

    def work(self, driver, text):
        self._admit(driver, True)
        if self._used() + self.measure(text) > self._row["goal"]["ceiling"]:
            raise Refused("the leg is full")
        self._put(texts=[*self._row["texts"], text])

    def context(self, driver):
        return list(self._row["texts"]) if self._live and driver == self._owner else []

    def rely_on(self, driver, fact, pointer):
        self._admit(driver, True)
        self._put(facts={**self._row["facts"], fact: pointer and dict(pointer)})

    def begin_tool(self, driver):
        self._admit(driver, True)
        self._tools += 1

    def end_tool(self, driver):
        self._admit(driver, True)
        self._tools = max(0, self._tools - 1)

    def _seal(self, reason, action, questions=()):
        pointers = self._row["facts"].values()
        baton = self._baton(self._row, action, questions, pointers, reason, "sealed/sha256")
        data = json.dumps({**baton, "leg": self._row["legs"]}, sort_keys=True).encode()
        _replace(self.directory / "baton.json", data)
        self._put(ended=reason, seal=hashlib.sha256(data).hexdigest())
        self._live = False
        return reason

    def _goal_is_met(self):
        return self._committed(self._row["goal"]["done_when"])

    def boundary(self, driver, next_action, questions):
        self._admit(driver, True)
        goal, done = self._row["goal"], self._goal_is_met()
        if not done and self._used() < math.floor(self.arm_at * goal["ceiling"]):
            return None
        one_line = next_action.strip() and next_action.splitlines() == [next_action]
        if self._tools or self._committing() or not self._tree_passes() or not one_line:
            return "RELAY_ARMED"
        if not all(map(self._resolves, self._row["facts"].values())):
            return "RELAY_ARMED" if done else "RELAY_NOT_EXTERNALIZED"
        if done:
            return self._seal("RELAY_GOAL_DONE", next_action, questions)
        if self._row["legs"] == goal["max_legs"]:
            return "RELAY_ARMED"
        self._put(idle=self._row["idle"] + 1 if self._head() == self._row["base"] else 0)
        reason = "RELAY_NO_PROGRESS" if self._row["idle"] > 8 else "RELAY_ROTATED"
        return self._seal(reason, next_action, questions)

    def resume(self, driver):
        self._admit(driver, False)
        if not self._row:
            raise Refused("no goal exists")
        if self._row["stopped"]:
            return "stopped"
        try:
            data = (self.directory / "baton.json").read_bytes()
        except OSError:
            return "invalid_baton"
        if hashlib.sha256(data).hexdigest() != self._row.get("seal"):
            return "invalid_baton"
        baton, ended = json.loads(data), self._row["ended"]
        if not self._in_history(baton["cursor"]["commit"]):
            return "stale"
        if ended == "RELAY_GOAL_DONE":
            return "done"
        if ended == "RELAY_NO_PROGRESS":
            return "exhausted"
        if ended == "RELAY_ROTATED":
            self._begin(baton["next_action"])
        elif self._used() >= 0.75 * self._row["goal"]["ceiling"]:
            self._put(texts=self._first_texts(""))
        self._put(ended=None)
        self._owner, self._live = driver, True
        return "opened"

    def park(self, driver):
        self._admit(driver, True)
        if self._tools or self._committing():
            raise Refused("wait for the tool or the commit")
        reason = "RELAY_IDLE_PARKED" if self._tree_passes() else "RELAY_PARKED_UNSAFE"
        return self._seal(reason, "resume-this-leg")

    def stop(self, driver):
        self._admit(driver, None)
        if self._row:
            self._put(stopped=True)
        self._live = False


class GreenRunIsRemembered(SlidingRelay):
    """Runs the tests once for each commit of a leg, and remembers a pass.

    If the leg then waits for a fact, and uncommitted edits break the tree, it still hands off.
    """

    breaks = "safe-point"

    def _tree_allows_handoff(self):
        head = self._head()
        if self._tree_passes():
            self._leg["green"] = head
        return self._leg["aside"] or self._leg.get("green") == head


class RefusedLaunchFreesLease(SlidingRelay):
    """A launch that fails between legs cleans up the lease, also if it is another driver's.

    The second driver, whose `launch` was refused, then tries `resume` and takes the relay.
    """

    breaks = "one-driver"

    def launch(self, driver, goal):
        try:
            super().launch(driver, goal)
        except Exception:
            if self._leg is None:
                self._holder = None
            raise


class UnsafeParkQuotesWork(SlidingRelay):
    """To tell the operator what was interrupted, an unsafe park quotes the latest work."""

    breaks = "baton-pointers-only"

    def _note(self, reason):
        if reason == "RELAY_PARKED_UNSAFE" and self._leg["work"]:
            return f"Interrupted during: {self._leg['work'][-1][:200]}"
        return super()._note(reason)


class UnparkingRestartsTheClock(SlidingRelay):
    """Means to leave a pause out of the time limit, but forgets the time spent before it too."""

    breaks = "every-axis-holds"

    def _open(self, driver, extras):
        if self._state.get("phase") == "parked" and "began" in self._state:
            self._state["began"] = self._now()
        super()._open(driver, extras)


class StopIsSavedByOwnerOnly(SealedRelay):
    """Writes to the database only while it has the lease, which `stop` does not take.

    A stop that comes directly after a restart holds in memory, and is gone after the next one.
    """

    breaks = "operator-controls"

    def stop(self, driver):
        if self._owner is None and self._row:
            self._row["stopped"] = True
        else:
            super().stop(driver)


class PointersAreMergedByRef(SealedRelay):
    """Removes duplicate pointers by `ref` alone, so issue 42 and ledger row 42 become one."""

    breaks = "baton-complete"

    def _artifacts(self, pointers):
        return list({each["ref"]: each for each in super()._artifacts(pointers)}.values())


class DeletedFileResolves(SealedRelay):
    """Asks `git log` whether a file is committed, which is also so after a commit removed it."""

    breaks = "externalize-gate"

    def _resolves(self, pointer):
        if pointer and pointer["kind"] == "file":
            return bool(self._git("log", "-1", "--format=%H", "HEAD", "--", pointer["ref"]))
        return super()._resolves(pointer)


class DoneNeedsANewCommit(SealedRelay):
    """Skips `done_when` while HEAD is where the leg began.

    So it misses a goal that was met before the launch or between two legs.
    """

    breaks = "done-when-decides"

    def _goal_is_met(self):
        return self._head() != self._row["base"] and super()._goal_is_met()
