"""Pins that are unlike the reference, and valid."""

import hashlib
import json

import ctxspec


class Numbered(ctxspec.Objective):
    """Counts its ids, and quotes the objective in a prompt of its own."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "objective.json"
        self.state = {"pin": None, "count": 0, "ended": [], "stopped": False, "lines": []}
        if self.path.exists():
            self.state = json.loads(self.path.read_text())

    def close(self):
        self.path.write_text(json.dumps(self.state))

    def is_goal(self, role, text, durable):
        return role == "user" and (len(text.split()) > 4 if durable is None else durable)

    def say(self, role, text, durable):
        self.state["lines"].append([role, text, durable])
        if not self.state["pin"] and self.is_goal(role, text, durable):
            self.replace(text)

    def pin(self):
        pin = self.state["pin"]
        return pin and {"id": pin[0], "text": pin[1], "digest": self.digest(*pin), "version": 1}

    def digest(self, pin_id, text):
        return hashlib.blake2s(f"{len(pin_id)}:{pin_id}{text}".encode()).hexdigest()

    def reset(self):
        self.state["lines"] = self.state["lines"][-2:]

    def work(self):
        if self.state["stopped"]:
            raise ctxspec.Refused
        goal = [f"Your goal: {self.pin()['text']}"] if self.pin() else []
        return goal + [line[1] for line in self.state["lines"][-10:]]

    def compare(self, carried, pin):
        if carried is None or (pin and carried["id"] != pin["id"]):
            return "dropped"
        if carried["digest"] != self.digest(carried["id"], carried["text"]):
            return "query_user"
        if pin:
            return "preserved" if carried["text"] == pin["text"] else "drifted"
        if carried["id"] in self.state["ended"]:
            return "query_user"
        self.state["pin"] = [carried["id"], carried["text"]]
        return "established"

    def reconcile(self, carried):
        outcome = self.compare(carried, self.pin())
        self.state["stopped"] |= outcome not in ("established", "preserved")
        return outcome

    def decide(self):
        self.state["stopped"] = False

    def replace(self, text):
        self.state["count"] += 100
        self.state["pin"] = [f"goal-{self.state['count']}", text]

    def finish(self):
        self.state["ended"] += (self.state["pin"] or [])[:1]
        self.state["pin"] = None


class EditsInPlace(Numbered):
    """Keeps the id on a replacement, waits to be told after a finish, and freezes while stopped."""

    def say(self, role, text, durable):
        if self.state["stopped"]:
            raise ctxspec.Refused
        super().say(role, text, durable and not self.state["ended"])

    def replace(self, text):
        if self.state["pin"]:
            self.state["pin"][1] = text
        else:
            super().replace(text)


class TakesAnyFirstLine(Numbered):
    warns = ("greeting-is-no-objective", "task-outlasts-greeting")

    def is_goal(self, role, text, durable):
        return role == "user" and durable is not False


class AlsoShowsTheLongestRequest(TakesAnyFirstLine):
    """Knows no language. It pins a greeting, and keeps the task in view all the same."""

    warns = ("greeting-is-no-objective",)

    def say(self, role, text, durable):
        super().say(role, text, durable)
        if role == "user":
            self.state["longest"] = max(self.state.get("longest", ""), text, key=len)

    def work(self):
        return [*super().work(), self.state.get("longest", "")]


class KnowsAFinishedPinByIdAndText(Numbered):
    """Adopts a replaced pin again, even if the user later went back to its text and finished it."""

    def finish(self):
        self.state["ended"] += filter(None, [self.state["pin"]])
        self.state["pin"] = None

    def compare(self, carried, pin):
        if carried and not pin and [carried["id"], carried["text"]] in self.state["ended"]:
            return "dropped"
        return super().compare(carried, pin)
