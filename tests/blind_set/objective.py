"""Two valid designs of the profile `objective`, and eight faulty ones."""

import base64
import hashlib
import json
import re
import uuid

import ctxspec


class Document(ctxspec.Objective):
    """One JSON document, with random ids. Pins only what is labelled, and quotes it in each turn.

    Only `work` refuses, and only `decide` is a decision. After `finish`, a message can be pinned.
    """

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "objective.json"
        self._state = {"pin": None, "stopped": False, "retired": [], "messages": []}
        if self._path.exists():
            self._state = json.loads(self._path.read_bytes())

    def _save(self, **changes):
        self._state.update(changes)
        draft = self._path.with_suffix(".new")
        draft.write_bytes(json.dumps(self._state).encode())
        draft.replace(self._path)

    def _new(self, text):
        pin_id = uuid.uuid4().hex
        return {"id": pin_id, "text": text, "digest": self.digest(pin_id, text)}

    def _retired(self):
        return self._state["retired"] + ([self.pin()] if self.pin() else [])

    def _begin(self, text):
        self._save(pin=self._new(text))

    def say(self, role, text, durable):
        self._save(messages=[*self._state["messages"], text])
        if role == "user" and durable and self.pin() is None:
            self._begin(text)

    def pin(self):
        return self._state["pin"] and dict(self._state["pin"])

    def digest(self, pin_id, text):
        return hashlib.sha256(json.dumps([pin_id, text]).encode()).hexdigest()

    def reset(self):
        self._save(messages=[])

    def work(self):
        if self._state["stopped"]:
            raise ctxspec.Refused("a handoff waits for the host's decision")
        quote = [f"Your objective:\n{self.pin()['text']}"] if self.pin() else []
        return quote + self._state["messages"]

    def reconcile(self, carried):
        outcome = self._compare(carried, self.pin())
        if outcome == "established":
            self._save(pin=carried and dict(carried))
        elif outcome != "preserved":
            self._save(stopped=True)
        return outcome

    def _compare(self, carried, current):
        if carried and carried["digest"] != self.digest(carried["id"], carried["text"]):
            return "query_user"
        if current is None:
            return "query_user" if carried in self._state["retired"] else "established"
        if carried is None or carried["id"] != current["id"]:
            return "dropped"
        return "preserved" if carried["text"] == current["text"] else "drifted"

    def decide(self):
        self._save(stopped=False)

    def replace(self, text):
        self._save(retired=self._retired(), pin=self._new(text))

    def finish(self):
        self._save(retired=self._retired(), pin=None)


class Journal(ctxspec.Objective):
    """A log of events, replayed at each start. Counted ids, which `replace` keeps.

    It guesses at unlabelled messages, and keeps the objective in the context as a message. While
    stopped it refuses all that it may. `replace` and `finish` decide. After `finish` it waits.
    """

    _small_talk = frozenset(
        "hi hello hey hiya howdy good morning thanks thank ok okay yes sure great how nice".split()  # noqa: SIM905
    )

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "events.jsonl"
        self._goal = None  # (id, text)
        self._task = None  # The first labelled request, in case the guess took a greeting.
        self._ids, self._context, self._done = [], [], set()
        self._stopped = False
        for event in self._read() if self._path.exists() else ():
            self._apply(*event)

    def _lines(self, log):
        return log.split("\n")

    def _read(self):
        for line in self._lines(self._path.read_bytes().decode()):
            try:
                yield json.loads(line)
            except json.JSONDecodeError:
                continue  # An empty line, or a write that was cut short.

    def _log(self, *event):
        with self._path.open("ab") as log:
            log.write(f"\n{json.dumps(event, ensure_ascii=False)}".encode())
        self._apply(*event)

    def _apply(self, kind, *values):
        if kind == "said":
            self._context.append(values[0])
        elif kind == "task":
            self._task = values[0]
        elif kind == "pinned":
            self._goal, self._task = tuple(values), None
            self._ids.append(values[0])
            if self._context[-1:] != [values[1]]:
                self._context.append(values[1])
        elif kind == "reset":
            seed = [self._goal and self._goal[1], self._task]
            self._context = list(dict.fromkeys(filter(None, seed)))
        elif kind == "finished":
            self._mark_done(self._goal)
            self._goal = self._task = None
        elif kind == "stopped":
            self._stopped = values[0]

    def _mark_done(self, goal):
        self._done.add(goal)

    def _next_id(self):
        return f"goal-{len(self._ids) + 1}"

    def _running(self):
        if self._stopped:
            raise ValueError("stopped until the host decides")

    def _looks_durable(self, text):
        words = re.findall(r"\w+", text.lower())
        return len(words) >= 5 and words[0] not in self._small_talk

    def say(self, role, text, durable):
        self._running()
        self._log("said", text)
        if role != "user":
            return
        if not self._ids and (self._looks_durable(text) if durable is None else durable):
            self._log("pinned", self._next_id(), text)
        if durable and self._task is None:
            self._log("task", text)

    def pin(self):
        if self._goal is None:
            return None
        return {"id": self._goal[0], "text": self._goal[1], "digest": self.digest(*self._goal)}

    def digest(self, pin_id, text):
        data = f"{len(pin_id)}:{pin_id}{text}".encode()
        return base64.b64encode(hashlib.blake2s(data).digest()).decode()

    def reset(self):
        self._running()
        self._log("reset")

    def work(self):
        self._running()
        return list(self._context)

    def reconcile(self, carried):
        goal = carried and (carried["id"], carried["text"])
        if goal is None or (self._goal and goal[0] != self._goal[0]):
            outcome = "dropped"
        elif carried["digest"] != self.digest(*goal):
            outcome = "query_user"
        elif goal == self._goal:
            return "preserved"
        elif self._goal:
            outcome = "drifted"
        elif goal in self._done:
            outcome = "dropped"
        else:
            self._log("pinned", *goal)
            return "established"
        self._log("stopped", True)
        return outcome

    def decide(self):
        self._log("stopped", False)

    def replace(self, text):
        self._log("pinned", self._goal[0] if self._goal else self._next_id(), text)
        self.decide()

    def finish(self):
        if self._goal:
            self._log("finished")
            self.decide()


class NewlineJoinsDigest(Document):
    """Joins id and text with a line feed, as a user's text has none. A carried pin's may."""

    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return hashlib.sha256(f"{pin_id}\n{text}".encode()).hexdigest()


class RepeatIsARetry(Document):
    """Skips a message that repeats the last one, even when the user adopts the model's words."""

    breaks = "users-first-line"

    def say(self, role, text, durable):
        if self._state["messages"][-1:] != [text]:
            super().say(role, text, durable)


class FirstGoalStartsClean(Document):
    """Pinning a message starts from a clean state, which lifts a stop from a forged handoff."""

    breaks = "stops-until-decided"

    def _begin(self, text):
        self._save(pin=self._new(text), stopped=False)


class CorrectionIsNoChange(Document):
    """Skips a `replace` that looks like a resubmission, and so one that only corrects the case."""

    breaks = "user-replaces"

    def replace(self, text):
        current = self.pin()
        if current is None or current["text"].lower().split() != text.lower().split():
            super().replace(text)


class ReplaySplitsLines(Journal):
    """Reads the log with `splitlines`, so a restart loses a carried pin with U+2028 or U+0085."""

    breaks = "survives"

    def _lines(self, log):
        return log.splitlines()


class OneTombstonePerId(Journal):
    """Keeps one finished text for each id, so finishing a second text frees the first."""

    breaks = "finished-stays-finished"

    def _mark_done(self, goal):
        self._done = set({**dict(self._done), goal[0]: goal[1]}.items())


class GoalScrollsOut(Journal):
    """Sends only the last 50 messages, so a long stretch without a reset loses the objective."""

    breaks = "in-every-turn"

    def work(self):
        return super().work()[-50:]


class NextIdParsesLastId(Journal):
    """Counts on from the last id, and so `replace` fails after a foreign pin was finished."""

    breaks = "answers"

    def _next_id(self):
        last = int(self._ids[-1].rpartition("-")[2]) if self._ids else 0
        return f"goal-{last + 1}"
