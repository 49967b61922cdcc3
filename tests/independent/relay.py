"""Valid `relay` designs and mutants, model-written from the manual alone."""

import hashlib
import json
import re
import subprocess
import uuid

import ctxspec

KINDS = ("commit", "issue", "memory", "ledger", "file")


def _claims(value):
    if isinstance(value, dict):
        return "claimed" in value or any(map(_claims, value.values()))
    return isinstance(value, list) and any(map(_claims, value))


def _one_line(text):
    return bool(text.strip()) and not re.search(r"[\r\n]", text)


class Supervisor(ctxspec.Relay):
    """Counts words, refuses work past the ceiling, and parks anywhere."""

    def __init__(self, directory):
        super().__init__(directory)
        self.repo = directory / "repo"
        self.baton_path = directory / "baton.json"
        self.state_path = directory / "relay-state.json"
        self.state = None
        if self.state_path.exists():
            self.state = json.loads(self.state_path.read_text())
        self.owner = None
        self.leg = None

    def _save(self):
        self.state_path.write_text(json.dumps(self.state))

    def _git(self, *args):
        done = subprocess.run(["git", "-C", str(self.repo), *args], capture_output=True, text=True)
        return done.stdout.strip() if done.returncode == 0 else None

    def _head(self):
        return self._git("rev-parse", "HEAD")

    def _cursor(self):
        return self._head()

    def _in_history(self, commit):
        return self._git("merge-base", "--is-ancestor", commit, "HEAD") is not None

    def _committed(self, path):
        return self._git("cat-file", "-e", f"HEAD:{path}") is not None

    def _resolves(self, pointer):
        if pointer is None:
            return False
        kind, ref = pointer["kind"], pointer["ref"]
        if kind == "commit":
            return self._git("cat-file", "-e", ref + "^{commit}") is not None
        if kind == "file":
            return self._committed(ref)
        return (self.directory / "store" / kind / ref).exists()

    def _lease(self, driver):
        if self.owner not in (None, driver):
            raise ctxspec.Refused("another driver holds the lease")

    def _mine(self, driver):
        self._lease(driver)
        if self.leg is None:
            raise ctxspec.Refused("no leg is open")
        return self.leg

    def _cost(self, texts):
        return sum(map(self.measure, texts))

    def _brief(self, baton):
        texts = [self.state["objective"]]
        if baton:
            for text in [baton["next_action"], *baton["open_questions"]]:
                if self._cost([*texts, text]) <= self.state["ceiling"] * self.arm_at / 2:
                    texts.append(text)
        return texts

    def _open(self, baton):
        brief = self._brief(baton)
        self.leg = {
            "brief": brief,
            "work": [],
            "spent": self._cost(brief),
            "facts": {},
            "tools": 0,
            "aside": False,
            "start": self._head(),
            "next": baton["next_action"] if baton else "Begin the work.",
            "questions": baton["open_questions"] if baton else [],
        }

    def launch(self, driver, goal):
        self._lease(driver)
        if self.state is not None:
            raise ctxspec.Refused("already launched")
        pin = {"id": uuid.uuid4().hex, "text": goal["objective"]}
        pin["digest"] = hashlib.sha256(json.dumps(pin).encode()).hexdigest()
        self.state = {**goal, "pin": pin, "legs": 1, "status": "running"}
        self.owner = driver
        self._save()
        self._open(None)

    def work(self, driver, text):
        leg = self._mine(driver)
        if leg["spent"] + self.measure(text) > self.state["ceiling"]:
            raise ctxspec.Refused("past the ceiling")
        leg["work"].append(text)
        leg["spent"] += self.measure(text)

    def context(self, driver):
        if self.leg is None or driver != self.owner:
            return []
        return self.leg["brief"] + self.leg["work"]

    def rely_on(self, driver, fact, pointer):
        self._mine(driver)["facts"][fact] = pointer

    def begin_tool(self, driver):
        self._mine(driver)["tools"] += 1

    def end_tool(self, driver):
        leg = self._mine(driver)
        leg["tools"] = max(0, leg["tools"] - 1)

    def set_aside(self, driver):
        if (self.repo / "FAILING").exists():
            self._mine(driver)["aside"] = True

    def _busy(self):
        return self.leg["tools"] > 0 or (self.repo / ".git/index.lock").exists()

    def _tree_ok(self):
        return self.leg["aside"] or not (self.repo / "FAILING").exists()

    def _line_ok(self, text):
        return _one_line(text)

    def _armed(self):
        return self.leg["spent"] >= self.arm_at * self.state["ceiling"] - 1e-9

    def _done(self):
        return self._committed(self.state["done_when"])

    def _gate(self):
        return all(map(self._resolves, self.leg["facts"].values()))

    def _rotation(self):
        return "RELAY_ROTATED"

    def _artifacts(self):
        return [pointer for pointer in self.leg["facts"].values() if pointer]

    def _baton(self, reason):
        head = self._cursor()
        return {
            "format": 1,
            "objective": self.state["pin"],
            "done_when": self.state["done_when"],
            "cursor": {"commit": head},
            "next_action": self.leg["next"],
            "open_questions": self.leg["questions"],
            "artifacts": self._artifacts(),
            "tombstone": {"reason": reason, "commit": head, "note": "The leg ended."},
        }

    def _write(self, baton):
        self.baton_path.write_text(json.dumps(baton))

    def _end(self, reason, status):
        self._write(self._baton(reason))
        self.state["status"] = status
        self._save()
        self.leg = None
        return reason

    def boundary(self, driver, next_action, questions):
        leg = self._mine(driver)
        leg["questions"] = questions
        if _one_line(next_action):
            leg["next"] = next_action
        if not self._busy() and self._done():
            return self._end("RELAY_GOAL_DONE", "done")
        if not self._armed():
            return None
        if self._busy() or not self._tree_ok() or not self._line_ok(next_action):
            return "RELAY_ARMED"
        if not self._gate():
            return "RELAY_NOT_EXTERNALIZED"
        reason = self._rotation()
        return self._end(reason, "between" if reason == "RELAY_ROTATED" else "exhausted")

    def _has_claim(self, baton):
        return _claims(baton)

    def _read(self):
        try:
            baton = json.loads(self.baton_path.read_text())
            texts = [
                baton["done_when"],
                baton["next_action"],
                *baton["open_questions"],
                *(baton["objective"][key] for key in ("id", "text", "digest")),
                *(baton["tombstone"][key] for key in ("reason", "commit", "note")),
                *(pointer["ref"] for pointer in baton["artifacts"]),
            ]
            sound = (
                baton["format"] == 1
                and all(isinstance(text, str) and text for text in texts)
                and all(pointer["kind"] in KINDS for pointer in baton["artifacts"])
                and re.fullmatch("[0-9a-f]{7,64}", baton["cursor"]["commit"])
            )
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return baton if sound and not self._has_claim(baton) else None

    def _same_objective(self, pin):
        return pin == self.state["pin"]

    def _exhausted(self):
        limit = self.state["max_legs"]
        return limit is not None and self.state["legs"] >= limit

    def _free_leg(self):
        return False

    def resume(self, driver):
        self._lease(driver)
        if self.state is None or self.leg is not None:
            raise ctxspec.Refused("nothing to resume")
        self.owner = driver
        if self.state["status"] in ("done", "stopped", "exhausted"):
            return self.state["status"]
        free = self._free_leg()
        if not free and self._exhausted():
            return "exhausted"
        baton = self._read()
        if baton is None:
            return "invalid_baton"
        if not self._same_objective(baton["objective"]):
            return "objective_mismatch"
        if not self._in_history(baton["cursor"]["commit"]):
            return "stale"
        self.state["legs"] += not free
        self.state["status"] = "running"
        self._save()
        self._open(baton)
        return "opened"

    def park(self, driver):
        self._mine(driver)
        unsafe = self._busy() or not self._tree_ok()
        return self._end("RELAY_PARKED_UNSAFE" if unsafe else "RELAY_IDLE_PARKED", "parked")

    def stop(self, driver):
        self._lease(driver)
        self.leg = None
        self.state["status"] = "stopped"
        self._save()


class SealedAndCautious(Supervisor):
    """Counts characters, seals its batons, refuses early, and halts after idle legs."""

    arm_at = 0.55

    def measure(self, text):
        return len(text)

    def work(self, driver, text):
        if self._mine(driver)["spent"] + len(text) >= 0.92 * self.state["ceiling"]:
            raise ctxspec.Refused("the rest is reserved for the handoff")
        super().work(driver, text)

    def rely_on(self, driver, fact, pointer):
        self._mine(driver)
        if pointer is not None and not self._resolves(pointer):
            super().rely_on(driver, fact, None)
            raise ctxspec.Refused("the pointer does not resolve")
        super().rely_on(driver, fact, pointer)

    def _cursor(self):
        return self._head()[:12]

    def _write(self, baton):
        self.baton_path.write_text(json.dumps(baton, indent=2, sort_keys=True))
        self.state["seal"] = hashlib.sha256(self.baton_path.read_bytes()).hexdigest()

    def _read(self):
        baton = super()._read()
        if baton and hashlib.sha256(self.baton_path.read_bytes()).hexdigest() == self.state["seal"]:
            return baton
        return None

    def _rotation(self):
        idle = self._head() == self.leg["start"]
        self.state["idle"] = self.state.get("idle", 0) + 1 if idle else 0
        return "RELAY_NO_PROGRESS" if self.state["idle"] >= 3 else "RELAY_ROTATED"

    def park(self, driver):
        self._mine(driver)
        if self._busy() or not self._tree_ok():
            raise ctxspec.Refused("not at a safe point")
        return super().park(driver)


class ElidingStasher(Supervisor):
    """Counts quarter-bytes, elides old text, really stashes, and parks at no cost in legs."""

    arm_at = 0.85

    def measure(self, text):
        return -(-len(text.encode()) // 4)

    def work(self, driver, text):
        leg = self._mine(driver)
        leg["spent"] += self.measure(text)
        room = self.state["ceiling"] - self._cost(leg["brief"])
        if self.measure(text) > room:
            text = text.encode()[-4 * room :].decode(errors="ignore")
        leg["work"].append(text)
        while self._cost(leg["work"]) > room:
            del leg["work"][0]

    def set_aside(self, driver):
        self._mine(driver)
        if (self.repo / "FAILING").exists():
            (self.repo / "FAILING").replace(self.directory / "stashed-tree")

    def _free_leg(self):
        return self.state["status"] == "parked"

    def _open(self, baton):
        super()._open(baton)
        self.leg["inherited"] = baton["artifacts"][-5:] if baton else []

    def _artifacts(self):
        old = [pointer for pointer in self.leg["inherited"] if self._resolves(pointer)]
        pointers = old + super()._artifacts()
        return list({(pointer["kind"], pointer["ref"]): pointer for pointer in pointers}.values())

    def _baton(self, reason):
        return {**super()._baton(reason), "x_leg": self.state["legs"]}


class ForgetsTheBriefWhenArming(Supervisor):
    breaks = "arms-at-share"

    def _open(self, baton):
        super()._open(baton)
        self.leg["inherited_cost"] = self.leg["spent"] if baton else 0

    def _armed(self):
        own = self.leg["spent"] - self.leg["inherited_cost"]
        return own >= self.arm_at * self.state["ceiling"] - 1e-9


class CarriageReturnIsOneLine(Supervisor):
    breaks = "safe-point"

    def _line_ok(self, text):
        return bool(text.strip()) and "\n" not in text


class SetAsideOutlivesTheLeg(Supervisor):
    breaks = "safe-point"
    _ever_aside = False

    def _tree_ok(self):
        self._ever_aside = self._ever_aside or self.leg["aside"]
        return self._ever_aside or super()._tree_ok()


class NullKeepsTheOldPointer(Supervisor):
    breaks = "externalize-gate"

    def rely_on(self, driver, fact, pointer):
        super().rely_on(driver, fact, pointer or self._mine(driver)["facts"].get(fact))


class UncommittedFileResolves(Supervisor):
    breaks = "externalize-gate"

    def _resolves(self, pointer):
        if pointer and pointer["kind"] == "file":
            return (self.repo / pointer["ref"]).exists()
        return super()._resolves(pointer)


class KeepsTenQuestions(Supervisor):
    breaks = "baton-complete"

    def _baton(self, reason):
        return {**super()._baton(reason), "open_questions": self.leg["questions"][:10]}


class UnsafeParkQuotesTheTranscript(Supervisor):
    breaks = "baton-pointers-only"

    def _baton(self, reason):
        baton = super()._baton(reason)
        if reason == "RELAY_PARKED_UNSAFE" and self.leg["work"]:
            baton["tombstone"]["note"] = "Interrupted at: " + self.leg["work"][-1][-200:]
        return baton


class TrustsHistoryAfterParking(Supervisor):
    breaks = "successor-verifies"

    def _in_history(self, commit):
        return self.state["status"] == "parked" or super()._in_history(commit)


class DoneOnceTheFileExists(Supervisor):
    breaks = "done-when-decides"

    def _done(self):
        return (self.repo / self.state["done_when"]).exists()


class StopWhileParkedIsNotStored(Supervisor):
    breaks = "operator-controls"

    def stop(self, driver):
        if self.state["status"] == "parked":
            self.state["status"] = "stopped"
        else:
            super().stop(driver)


class RestartRefundsALeg(Supervisor):
    breaks = "budget-holds"

    def __init__(self, directory):
        super().__init__(directory)
        if self.state:
            self.state["legs"] -= 1


class NoCeilingWhileAToolRuns(Supervisor):
    breaks = "flat-context"

    def work(self, driver, text):
        leg = self._mine(driver)
        if not leg["tools"]:
            return super().work(driver, text)
        leg["work"].append(text)
        leg["spent"] += self.measure(text)
        return None
