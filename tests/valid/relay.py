"""Relays that are unlike the reference, and valid."""

import hashlib
import json
import subprocess
from math import inf

import ctxspec

REASONS = dict(
    zip(
        ctxspec.registry("budget-axes").codes, ctxspec.registry("budget-reasons").codes, strict=True
    )
)


class OneFile(ctxspec.Relay):
    """Refuses work that does not fit, abbreviates commits, and begins a new leg after parking."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "state.json"
        self.state = json.loads(self.path.read_text()) if self.path.exists() else {}
        self.holder, self.texts, self.facts, self.tools, self.is_aside = None, None, {}, 0, False

    def close(self):
        self.path.write_text(json.dumps(self.state))

    def git(self, *arguments):
        command = ["git", "-C", self.directory / "repo", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        return None if done.returncode else done.stdout.strip() or True

    def take(self, driver):
        if self.holder not in (None, driver):
            raise ctxspec.Refused
        self.holder = driver

    def require_open(self, driver):
        if driver != self.holder or self.texts is None:
            raise ctxspec.Refused

    def launch(self, driver, goal):
        self.take(driver)
        self.state = {"goal": goal, "legs": 0, "end": None}
        self.open(None)

    def open(self, baton):
        self.state["legs"] += 1
        self.facts, self.is_aside = {}, False
        self.texts = [self.state["goal"]["objective"], *([baton["next_action"]] if baton else [])]

    def cost(self):
        return sum(map(self.measure, self.texts))

    def work(self, driver, text):
        self.require_open(driver)
        if self.cost() + self.measure(text) > self.state["goal"]["ceiling"]:
            raise ctxspec.Refused
        self.texts.append(text)

    def context(self, driver):
        return self.texts

    def rely_on(self, driver, fact, pointer):
        self.facts[fact] = pointer

    def begin_tool(self, driver):
        self.tools += 1

    def end_tool(self, driver):
        self.tools -= 1

    def set_aside(self, driver):
        self.is_aside = True

    def resolves(self, kind, ref):
        if kind in ("commit", "file"):
            return self.git(
                "cat-file", "-e", f"{ref}^{{commit}}" if kind == "commit" else f"HEAD:{ref}"
            )
        return (self.directory / "store" / kind / ref).exists()

    def is_committing(self):
        return (self.directory / "repo/.git/index.lock").exists()

    def is_safe(self, line):
        passes = self.is_aside or not (self.directory / "repo/FAILING").exists()
        is_line = line.strip() and line.splitlines() == [line]
        return passes and is_line and not self.tools and not self.is_committing()

    def is_done(self):
        name = self.state["goal"]["done_when"]
        return (self.directory / "repo" / name).exists() and self.resolves("file", name)

    def is_armed(self):
        return self.cost() >= self.arm_at * self.state["goal"]["ceiling"]

    def is_externalized(self):
        return all(pointer and self.resolves(**pointer) for pointer in self.facts.values())

    def boundary(self, driver, next_action, questions):
        if not self.is_done() and not self.is_armed():
            return None
        if not self.is_safe(next_action):
            return "RELAY_ARMED"
        if not self.is_externalized():
            return "RELAY_NOT_EXTERNALIZED"
        self.state["end"] = "done" if self.is_done() else None
        return self.hand_over(
            "RELAY_GOAL_DONE" if self.is_done() else "RELAY_ROTATED", next_action, questions
        )

    def pin(self):
        text = self.state["goal"]["objective"]
        return {"id": "goal", "text": text, "digest": hashlib.sha1(text.encode()).hexdigest()}

    def baton(self, reason, next_action, questions):
        commit = self.git("rev-parse", "--short=12", "HEAD")
        return {
            "format": 1,
            "objective": self.pin(),
            "done_when": self.state["goal"]["done_when"],
            "cursor": {"commit": commit, "branch": "main"},
            "next_action": next_action,
            "open_questions": questions,
            "artifacts": [
                pointer | {"name": name} for name, pointer in self.facts.items() if pointer
            ],
            "tombstone": {"reason": reason, "commit": commit, "note": "The leg is over."},
        }

    def hand_over(self, *parts):
        (self.directory / "baton.json").write_text(json.dumps(self.baton(*parts)))
        self.texts = None
        return parts[0]

    def read(self):
        path = self.directory / "baton.json"
        text = path.read_text(errors="replace") if path.exists() else ""
        fields = ('"objective": {', '"cursor": {', '"next_action":')
        is_whole = text.endswith("}}") and all(field in text for field in fields)
        return json.loads(text) if is_whole and '"claimed":' not in text else None

    def is_current(self, commit):
        return self.git("merge-base", "--is-ancestor", commit, "HEAD")

    def is_spent(self):
        return self.state["legs"] == self.state["goal"]["max_legs"]

    def resume(self, driver):
        self.take(driver)
        if self.state["end"] or self.is_spent():
            return self.state["end"] or "exhausted"
        if not (baton := self.read()):
            return "invalid_baton"
        if baton["objective"] != self.pin():
            return "objective_mismatch"
        if not self.is_current(baton["cursor"]["commit"]):
            return "stale"
        self.open(baton)
        return "opened"

    def park(self, driver):
        reason = "RELAY_IDLE_PARKED" if self.is_safe("any") else "RELAY_PARKED_UNSAFE"
        return self.hand_over(reason, "Go on.", [])

    def stop(self, driver):
        self.state["end"], self.texts = "stopped", None


class Wary(OneFile):
    """Counts characters, drops old text, checks pointers early, trims lines, and parks safely."""

    arm_at = 0.5

    def measure(self, text):
        return len(text) / 3

    def work(self, driver, text):
        self.require_open(driver)
        self.texts.append(text)
        while self.cost() > self.state["goal"]["ceiling"]:
            del self.texts[1]

    def rely_on(self, driver, fact, pointer):
        if pointer and not self.resolves(**pointer):
            raise ValueError("pointer")
        super().rely_on(driver, fact, pointer)

    def boundary(self, driver, next_action, questions):
        return super().boundary(driver, next_action.strip("\r\n"), questions)

    def park(self, driver):
        if not self.is_safe("any"):
            raise ctxspec.Refused
        return super().park(driver)


class Metered(OneFile):
    """Counts down, has a deadline, and does nothing more once any one axis has run out."""

    has_budget = True

    def now(self):
        return int((self.directory / "clock").read_text())

    def launch(self, driver, goal):
        super().launch(driver, goal)
        self.refill()

    def refill(self):
        self.state["left"] = left = dict(self.state["goal"].get("limits", {}))
        if "time_ms" in left:
            left["time_ms"] += self.now()

    def reason(self):
        left = self.state["left"]
        for axis in left:
            if left[axis] <= (self.now() if axis == "time_ms" else 0):
                return REASONS[axis]
        return None

    def charge(self, **amounts):
        if reason := self.reason():
            return reason
        for axis in amounts.keys() & self.state["left"].keys():
            self.state["left"][axis] -= amounts[axis]
        return None

    def take_turn(self, driver, output_tokens):
        return self.charge(turns=1, output_tokens=output_tokens)

    def ask_user(self, driver):
        return self.charge(queries=1)

    def has_room(self, text):
        return self.cost() + self.measure(text) <= self.state["left"].get("context_tokens", inf)

    def work(self, driver, text):
        self.require_open(driver)
        if self.reason() or not self.has_room(text):
            raise ctxspec.Refused
        super().work(driver, text)

    def is_spent(self):
        return super().is_spent() or self.reason()


class ContinuesAParkedLeg(OneFile):
    """Keeps the context over a pause, and ends a line only at CR and LF."""

    def is_safe(self, line):
        return super().is_safe(line.replace("\u2028", " ").replace("\f", " "))

    def park(self, driver):
        self.state["parked"] = self.texts
        return super().park(driver)

    def open(self, baton):
        super().open(baton)
        self.texts = self.state.pop("parked", self.texts)
