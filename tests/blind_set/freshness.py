"""Two valid usage meters, and eight faulty ones."""

import hashlib
import json
import sqlite3
from urllib.parse import quote

import ctxspec


class PushedFile(ctxspec.Freshness):
    """Keeps one JSON file, and pushes each change to the clients' caches. It never refuses."""

    def __init__(self, directory):
        super().__init__(directory)
        self._path = directory / "meter.json"
        saved = self._load()
        self._reading, self._conversation = saved["reading"], saved["conversation"]
        self._state, self._must_clear = "idle", False
        self._clients, self._changes, self._log = {}, [], []

    def _load(self):
        if self._path.exists():
            return json.loads(self._path.read_text())
        return {"reading": None, "conversation": 0}

    def _save(self, reading, fault=None):
        if fault == "store":
            raise OSError("the disk is full")
        self._path.write_text(json.dumps({"reading": reading, "conversation": self._conversation}))

    def _enter(self, state):
        self._state = state
        self._changes.append({"state": state, "stored": self.stored()})
        for cache in self._clients.values():
            cache["can_reset"] = state == "idle"

    def _publish(self):
        for cache in self._clients.values():
            cache["reading"] = self._reading

    def connect(self, client):
        self._clients[client] = {"reading": self._reading, "can_reset": self._state == "idle"}

    def report(self, used, size, conversation):
        if 0 < used <= size and conversation >= self._conversation:
            self._conversation = conversation
            self._accept({"used": used, "size": size})

    def _accept(self, reading):
        self._reading, self._must_clear = reading, False
        self._save(reading)
        self._publish()

    def start_turn(self):
        self._enter("busy")

    def end_turn(self):
        self._enter("idle")

    def touch(self):
        if self._must_clear:
            self._clear(None)
        self._publish()

    def reset(self, client, fault):
        if not self._may_reset():
            return {"ok": False}
        previous = self._state
        self._enter("resetting")
        try:
            self._reset_provider(fault)
        except ConnectionError as error:
            self._log.append(f"reset failed: {error}")
            return {"ok": False}
        else:
            self._conversation += 1
            self._clear(fault)
            self._announce_reset(client)
            return {"ok": True}
        finally:
            self._enter(previous)

    def _may_reset(self):
        return self._state == "idle"

    def _reset_provider(self, fault):
        if fault == "provider":
            raise ConnectionError("the provider is down")

    def _clear(self, fault):
        self._reading = None
        try:
            self._save(None, fault)
            self._must_clear = False
        except OSError as error:
            self._must_clear = True
            self._log.append(f"could not clear the reading: {error}")

    def _announce_reset(self, client):
        self._publish()

    def view(self, client):
        return dict(self._clients[client])

    def stored(self):
        return self._load()["reading"]

    def transitions(self):
        changes, self._changes = self._changes, []
        return changes

    def errors(self):
        log, self._log = self._log, []
        return log


class PolledJournal(ctxspec.Freshness):
    """Appends reports and resets to an SQLite journal that clients poll. It refuses bad calls."""

    lacks = ["transitions", "touch"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(
            directory / "journal.db", isolation_level=None, check_same_thread=False
        )
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute("CREATE TABLE IF NOT EXISTS log (id INTEGER PRIMARY KEY, talk, reading)")
        self._busy, self._unwritten, self._problems = False, None, []
        if self._db.execute("SELECT count(*) FROM log").fetchone()[0] > 8:
            self._compact()

    def close(self):
        self._db.close()

    def _compact(self):
        self._db.execute("DELETE FROM log WHERE id < (SELECT max(id) FROM log)")

    def _last_row(self):
        row = self._db.execute("SELECT talk, reading FROM log ORDER BY id DESC").fetchone()
        return (row[0], row[1] and json.loads(row[1])) if row else (0, None)

    def _head(self):
        return self._unwritten or self._last_row()

    def _append(self, talk, reading, fault=None):
        self._db.execute(f"PRAGMA query_only = {int(fault == 'store')}")
        row = (talk, reading and json.dumps(reading))
        self._db.execute("INSERT INTO log (talk, reading) VALUES (?, ?)", row)
        self._unwritten = None

    def _presence_name(self, client):
        return hashlib.sha256(client.encode(errors="surrogatepass")).hexdigest()

    def connect(self, client):
        (self.directory / f"{self._presence_name(client)}.seen").touch()

    def report(self, used, size, conversation):
        if not size or conversation < self._head()[0]:
            raise ctxspec.Refused("the report is unusable or late")
        self._append(conversation, {"used": used, "size": size})

    def start_turn(self):
        self._busy = True

    def end_turn(self):
        self._busy = False

    def reset(self, client, fault):
        if self._busy:
            raise ctxspec.Refused("a turn is running")
        if fault == "provider":
            return {"ok": False}
        self._unwritten = (self._head()[0] + 1, None)
        try:
            self._append(*self._unwritten, fault)
        except sqlite3.Error as error:
            self._complain(f"journal: {error}")
        return {"ok": True}

    def _complain(self, text):
        self._problems.append(text)

    def view(self, client):
        return {"reading": self._head()[1], "can_reset": not self._busy}

    def stored(self):
        return self._last_row()[1]

    def errors(self):
        problems, self._problems = self._problems, []
        return problems


class RetryWipesNewReading(PushedFile):
    """A report does not cancel the retry of a failed clear, so the next update wipes it."""

    breaks = "new-reading"

    def _accept(self, reading):
        self._reading = reading
        self._save(reading)
        self._publish()


class EchoFilterIgnoresCase(PushedFile):
    """The broadcast skips the requester by a caseless match, and so skips its namesakes too."""

    breaks = "all-clients"

    def _announce_reset(self, client):
        self._clients[client]["reading"] = None
        for name, cache in self._clients.items():
            if name.casefold() != client.casefold():
                cache["reading"] = None


class RollbackForgetsRestart(PushedFile):
    """A failed reset restores the last report of this process. After a restart there is none."""

    breaks = "failed-reset-keeps"
    _last_report = None

    def _accept(self, reading):
        self._last_report = reading
        super()._accept(reading)

    def _reset_provider(self, fault):
        self._reading = None
        try:
            super()._reset_provider(fault)
            self._last_report = None
        except ConnectionError:
            self._reading = self._last_report
            self._publish()
            raise


class EmptyMeterResetsMidTurn(PushedFile):
    """Takes an empty meter for an unused context, and lets that be reset during a turn."""

    breaks = "idle-only"

    def _may_reset(self):
        return self._reading is None or super()._may_reset()


class SecondResetClearsLate(PushedFile):
    """Leaves a pending clear to the retry after the reset, so the state is idle before it."""

    breaks = "clears-before-idle"

    def _clear(self, fault):
        if not (self._must_clear and self._state == "resetting" and fault is None):
            super()._clear(fault)

    def reset(self, client, fault):
        answer = super().reset(client, fault)
        if answer["ok"] and fault is None:
            self.touch()
        return answer


class CompactionDropsReset(PolledJournal):
    """Compacting a long journal at start-up keeps the last report, and drops resets after it."""

    breaks = "stays-hidden"

    def _compact(self):
        newest = "SELECT max(id) FROM log WHERE reading IS NOT NULL"
        self._db.execute(f"DELETE FROM log WHERE id != ({newest})")


class LogsEachErrorOnce(PolledJournal):
    """Suppresses a repeated log line for good, so a later store fault is silent."""

    breaks = "store-fault-succeeds"
    _last_problem = None

    def _complain(self, text):
        if text != self._last_problem:
            super()._complain(text)
        self._last_problem = text


class PresenceNameTooLong(PolledJournal):
    """Percent-encodes the client's name as a file name. 28 Chinese characters are too long."""

    breaks = "answers"

    def _presence_name(self, client):
        return quote(client, safe="", errors="surrogatepass")
