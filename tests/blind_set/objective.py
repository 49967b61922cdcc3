"""Two valid designs of the `objective` profile, and eight faulty ones."""

import hashlib
import hmac
import json
import re
import sqlite3
import uuid

import ctxspec

_SMALL_TALK = frozenset(
    [
        "hi",
        "hello",
        "hey",
        "there",
        "good",
        "morning",
        "afternoon",
        "evening",
        "day",
        "thanks",
        "thank",
        "you",
        "very",
        "so",
        "much",
        "a",
        "lot",
        "ok",
        "okay",
        "how",
        "are",
        "is",
        "it",
        "going",
        "doing",
        "today",
        "hope",
        "all",
        "well",
        "nice",
        "to",
        "meet",
        "i",
        "m",
        "s",
        "what",
        "up",
    ]
)


def _bytes(text):
    return text.encode(errors="surrogatepass")


class GoalFile(ctxspec.Objective):
    """One file: a line of JSON, and then the goal's raw text.

    Ids are numbered, and `replace` changes the id. Long unlabelled messages count as durable.
    After `finish`, the next durable message is pinned. Only `decide` ends a stop.
    """

    _WINDOW = 40

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "goal.txt"
        self._text = ""
        self._state = {
            "id": None,
            "ids": [],
            "retired": [],
            "stopped": False,
            "messages": [],
            "task": None,
        }
        if self._path.exists():
            header, _, self._text = self._read().partition("\n")
            self._state = json.loads(header)

    def _read(self):
        return self._path.read_bytes().decode(errors="surrogatepass")

    def _save(self):
        draft = self._path.with_suffix(".new")
        draft.write_bytes(_bytes(f"{json.dumps(self._state)}\n{self._text}"))
        draft.replace(self._path)

    def _is_goal(self, text, durable):
        if durable is not None:
            return durable
        words = re.findall(r"\w+", text.lower())
        return sum(word not in _SMALL_TALK for word in words) >= 5

    def _set(self, pin_id, text):
        self._state["id"], self._text = pin_id, text
        self._state["ids"].append(pin_id)

    def _new_id(self):
        number = len(self._state["ids"]) + 1
        while f"goal-{number}" in self._state["ids"]:
            number += 1
        return f"goal-{number}"

    def _retire(self):
        if self._state["id"] is not None:
            self._state["retired"].append([self._state["id"], self._text])
            self._state.update(id=None, task=None)
            self._text = ""

    def say(self, role, text, durable):
        self._state["messages"].append(text)
        if role == "user" and durable and self._state["task"] is None:
            self._state["task"] = text
        if role == "user" and self._state["id"] is None and self._is_goal(text, durable):
            self._set(self._new_id(), text)
        self._save()

    def pin(self):
        if (pin_id := self._state["id"]) is None:
            return None
        return {"id": pin_id, "text": self._text, "digest": self.digest(pin_id, self._text)}

    def digest(self, pin_id, text):
        return hashlib.sha256(_bytes(f"{len(pin_id)}:{pin_id}:{text}")).hexdigest()

    def reset(self):
        self._state["messages"] = []
        self._save()

    def _missing(self, wanted, recent):
        return [text for text in wanted if text not in recent]

    def work(self):
        if self._state["stopped"]:
            raise ctxspec.Refused("a handoff is waiting for the host's decision")
        recent = self._state["messages"][-self._WINDOW :]
        wanted = [] if self._state["id"] is None else [self._text]
        if self._state["task"] not in (None, *wanted):
            wanted.append(self._state["task"])
        return self._missing(wanted, recent) + recent

    def _is_genuine(self, carried):
        return carried["digest"] == self.digest(carried["id"], carried["text"])

    def _adopt(self, carried):
        self._set(carried["id"], carried["text"])

    def _compare(self, carried):
        current = self._state["id"]
        if carried is None:
            return "established" if current is None else "dropped"
        if not self._is_genuine(carried):
            return "query_user"
        if current is None:
            if [carried["id"], carried["text"]] in self._state["retired"]:
                return "dropped"
            self._adopt(carried)
            return "established"
        if carried["id"] != current:
            return "dropped"
        return "preserved" if carried["text"] == self._text else "drifted"

    def reconcile(self, carried):
        outcome = self._compare(carried)
        if outcome not in ("established", "preserved"):
            self._state["stopped"] = True
        self._save()
        return outcome

    def decide(self):
        self._state["stopped"] = False
        self._save()

    def replace(self, text):
        self._retire()
        self._set(self._new_id(), text)
        self._save()

    def finish(self):
        self._retire()
        self._save()


class GoalTables(ctxspec.Objective):
    """SQLite, with random ids. Only a message that is labelled durable is pinned.

    `replace` keeps the id, and is the only way on after `finish`, apart from a handoff. Both count
    as a decision. While the work is stopped, `say` and `reset` refuse too.
    """

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "goal.db", check_same_thread=False)
        self._db.executescript(
            "PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS pin (slot INTEGER PRIMARY KEY, id BLOB, text BLOB);"
            "CREATE TABLE IF NOT EXISTS finished (id BLOB, text BLOB);"
            "CREATE TABLE IF NOT EXISTS waiting (outcome TEXT);"
            "CREATE TABLE IF NOT EXISTS messages (text BLOB);"
        )

    def close(self):
        self._db.close()

    def _rows(self, query, *texts):
        rows = self._db.execute(query, [_bytes(text) for text in texts]).fetchall()
        return [[cell.decode(errors="surrogatepass") for cell in row] for row in rows]

    def _has(self, table):
        return self._db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() is not None

    def _set(self, pin_id, text):
        self._rows("REPLACE INTO pin VALUES (1, ?, ?)", pin_id, text)

    def _is_finished(self, pin_id, text):
        return bool(self._rows("SELECT id FROM finished WHERE id = ? AND text = ?", pin_id, text))

    def _mark_finished(self, pin):
        self._rows("INSERT INTO finished VALUES (?, ?)", pin["id"], pin["text"])

    def _require_running(self):
        if self._has("waiting"):
            raise ValueError("stopped until the host decides")

    def say(self, role, text, durable):
        self._require_running()
        with self._db:
            self._rows("INSERT INTO messages VALUES (?)", text)
            if role == "user" and durable and not self._has("pin") and not self._has("finished"):
                self._set(str(uuid.uuid4()), text)

    def pin(self):
        for pin_id, text in self._rows("SELECT id, text FROM pin"):
            return {"id": pin_id, "text": text, "digest": self.digest(pin_id, text)}
        return None

    def digest(self, pin_id, text):
        parts = b"".join(hashlib.sha512(_bytes(part)).digest() for part in (pin_id, text))
        return "v1." + hashlib.blake2s(parts).hexdigest().upper()

    def reset(self):
        self._require_running()
        with self._db:
            self._rows("DELETE FROM messages")

    def work(self):
        self._require_running()
        texts = [text for (text,) in self._rows("SELECT text FROM messages ORDER BY rowid")]
        if pin := self.pin():
            texts.append(f"<objective>\n{pin['text']}\n</objective>")
        return texts

    def _is_genuine(self, carried):
        expected = self.digest(carried["id"], carried["text"])
        return hmac.compare_digest(_bytes(carried["digest"]), _bytes(expected))

    def _compare(self, carried, pin):
        if carried is None or (pin and pin["id"] != carried["id"]):
            return "dropped"
        if not self._is_genuine(carried):
            return "query_user"
        if pin:
            return "preserved" if pin["text"] == carried["text"] else "drifted"
        return "query_user" if self._is_finished(carried["id"], carried["text"]) else "established"

    def reconcile(self, carried):
        outcome = self._compare(carried, self.pin())
        with self._db:
            if outcome == "established":
                self._set(carried["id"], carried["text"])
            elif outcome != "preserved":
                self._db.execute("INSERT INTO waiting VALUES (?)", (outcome,))
        return outcome

    def decide(self):
        with self._db:
            self._rows("DELETE FROM waiting")

    def replace(self, text):
        pin = self.pin()
        keeps_id = pin is not None and not self._is_finished(pin["id"], text)
        with self._db:
            self._set(pin["id"] if keeps_id else str(uuid.uuid4()), text)
            self._rows("DELETE FROM waiting")

    def finish(self):
        with self._db:
            if pin := self.pin():
                self._mark_finished(pin)
                self._rows("DELETE FROM pin")
            self._rows("DELETE FROM waiting")


class AdoptionEndsTheStop(GoalFile):
    """Adopting a pin starts afresh, and clears the stop that a forged handoff caused before."""

    breaks = "stops-until-decided"

    def _adopt(self, carried):
        super()._adopt(carried)
        self._state["stopped"] = False


class ReadsInTextMode(GoalFile):
    """The file is read with universal newlines, so a restart changes an adopted text with CR."""

    breaks = "survives"

    def _read(self):
        return self._path.read_text(encoding="utf-8", errors="surrogatepass")


class DigestJoinsWithColon(GoalFile):
    """The digest is of `id:text`, so a colon can move from the id to the text unnoticed."""

    breaks = "digest-of-id-and-text"

    def digest(self, pin_id, text):
        return hashlib.sha256(_bytes(f"{pin_id}:{text}")).hexdigest()


class LooksBeforeTrimming(GoalFile):
    """It looks for the goal in the whole history, but sends only the last 40 messages."""

    breaks = "in-every-turn"

    def _missing(self, wanted, recent):
        return super()._missing(wanted, self._state["messages"])


class OneWordIsNoGoal(GoalFile):
    """A guard against one-word goals also skips a durable task in a script without spaces."""

    breaks = "users-first-line"

    def _is_goal(self, text, durable):
        return len(text.split()) > 1 and super()._is_goal(text, durable)


class OneFinishedRowPerId(GoalTables):
    """Finishing is an upsert by id, so the first of two finished texts of an id can return."""

    breaks = "finished-stays-finished"

    def _mark_finished(self, pin):
        self._rows("DELETE FROM finished WHERE id = ?", pin["id"])
        super()._mark_finished(pin)


class ReplaceSkipsNearDuplicates(GoalTables):
    """A replacement that only corrects the case is taken for a double submission."""

    breaks = "user-replaces"

    def replace(self, text):
        pin = self.pin()
        is_repeat = pin and pin["text"].strip().lower() == text.strip().lower()
        super().replace(pin["text"] if is_repeat else text)


class ComparesDigestsAsStrings(GoalTables):
    """`hmac.compare_digest` gets strings, and raises TypeError for a digest that is not ASCII."""

    breaks = "answers"

    def _is_genuine(self, carried):
        return hmac.compare_digest(carried["digest"], self.digest(carried["id"], carried["text"]))
