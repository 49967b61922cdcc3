"""Two valid designs of the `freshness` profile, and eight faulty ones."""

import hashlib
import json
import sqlite3
from urllib.parse import quote

import ctxspec


class TaggedRows(ctxspec.Freshness):
    """SQLite. The reading is tagged with its conversation, and clients get patches pushed."""

    def __init__(self, directory):
        super().__init__(directory)
        self._db = sqlite3.connect(directory / "meter.db", isolation_level=None)
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute("CREATE TABLE IF NOT EXISTS kv (key TEXT PRIMARY KEY, value TEXT)")
        self._state, self._clients = "idle", {}

    def close(self):
        self._db.close()

    def _get(self, key, default=None):
        row = self._db.execute("SELECT value FROM kv WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def _put(self, key, value):
        self._db.execute("REPLACE INTO kv VALUES (?, ?)", (key, json.dumps(value)))

    def _push(self, key, entry):
        self._put(key, [*self._get(key, []), entry])

    def _drain(self, key):
        entries = self._get(key, [])
        self._put(key, [])
        return entries

    def _live(self):
        return self.stored() if self._get("tag") == self._get("conversation", 0) else None

    def _send(self, clients, **patch):
        for client in clients:
            self._clients[client].update(patch)

    def _publish(self, reading):
        self._send(self._clients, reading=reading)

    def _enter(self, state):
        self._state = state
        self._push("transitions", {"state": state, "stored": self.stored()})
        self._send(self._audience(), can_reset=state == "idle")

    def _audience(self):
        return list(self._clients)

    def _save(self, reading, conversation):
        self._put("reading", reading)
        self._put("tag", conversation)

    def _clear(self, fault):
        if fault == "store":
            raise sqlite3.OperationalError("database is locked")
        self._put("reading", None)

    def connect(self, client):
        self._clients[client] = {"reading": self._live(), "can_reset": self._state == "idle"}

    def report(self, used, size, conversation):
        if 0 < used <= size and conversation >= self._get("conversation", 0):
            self._put("conversation", conversation)
            self._save({"used": used, "size": size}, conversation)
            self._publish({"used": used, "size": size})

    def start_turn(self):
        self._enter("busy")

    def end_turn(self):
        self._enter("idle")

    def touch(self):
        self._send(self._clients, title="renamed")

    def reset(self, client, fault):
        if self._state != "idle":
            return {"ok": False}
        self._enter("resetting")
        if fault == "provider":
            self._push("errors", "the provider did not reset")
        else:
            self._forget(fault)
        self._enter("idle")
        return {"ok": fault != "provider"}

    def _forget(self, fault):
        try:
            self._clear(fault)
        except sqlite3.Error as error:
            self._push("errors", f"could not clear the reading: {error}")
        self._put("conversation", self._get("conversation", 0) + 1)
        self._publish(None)

    def view(self, client):
        return {key: self._clients[client][key] for key in ("reading", "can_reset")}

    def stored(self):
        return self._get("reading")

    def transitions(self):
        return self._drain("transitions")

    def errors(self):
        return self._drain("errors")


class Journal(ctxspec.Freshness):
    """An append-only journal, and a snapshot file for each client. It numbers no conversations."""

    lacks = ["touch"]  # noqa: RUF012
    warns = ["late-report-ignored"]  # noqa: RUF012

    def __init__(self, directory):
        super().__init__(directory)
        self._boxes = directory / "clients"
        self._boxes.mkdir(exist_ok=True)
        for box in list(self._boxes.iterdir()):
            box.unlink()
        self._busy, self._reading = False, self.stored()
        if len(records := self._read("usage")) > 8:
            lines = "".join(json.dumps(record) + "\n" for record in self._compacted(records))
            (directory / "usage").write_text(lines)

    def _compacted(self, records):
        return records[-1:]

    def _read(self, name):
        path = self.directory / name
        return [*map(json.loads, path.read_text().splitlines())] if path.exists() else []

    def _append(self, name, record):
        with (self.directory / name).open("a") as file:
            file.write(json.dumps(record) + "\n")

    def _take(self, name):
        records = self._read(name)
        (self.directory / name).unlink(missing_ok=True)
        return records

    def _box(self, client):
        return self._boxes / hashlib.sha256(client.encode()).hexdigest()

    def _deliver(self, boxes):
        for box in list(boxes):
            box.write_text(json.dumps({"reading": self._reading, "can_reset": not self._busy}))

    def _enter(self, state):
        self._busy = state != "idle"
        self._append("states", {"state": state, "stored": self.stored()})
        self._deliver(self._boxes.iterdir())

    def _log(self, text):
        self._append("errors", text)

    def connect(self, client):
        self._deliver([self._box(client)])

    def report(self, used, size, conversation):
        if not 0 < used <= size:
            raise ValueError("not a measurement")
        self._reading = {"used": used, "size": size}
        self._append("usage", self._reading)
        self._deliver(self._boxes.iterdir())

    def start_turn(self):
        self._enter("busy")

    def end_turn(self):
        self._enter("idle")

    def reset(self, client, fault):
        if self._busy:
            raise ctxspec.Refused("a turn is running")
        self._enter("resetting")
        try:
            return {"ok": self._attempt(fault)}
        finally:
            self._enter("idle")

    def _attempt(self, fault):
        if fault == "provider":
            return False
        self._reading = None
        if fault == "store":
            self._log("usage journal: write failed")
        else:
            self._append("usage", None)
        return True

    def view(self, client):
        return json.loads(self._box(client).read_text())

    def stored(self):
        return (self._read("usage") or [None])[-1]

    def transitions(self):
        return self._take("states")

    def errors(self):
        return self._take("errors")


class SkipsEqualWrite(TaggedRows):
    """Skips the write if the store has the same figures, and so does not renew their tag.

    After a store fault and a report equal to the old one, a client that reloads shows nothing.
    """

    breaks = "new-reading"

    def _save(self, reading, conversation):
        if reading != self.stored():
            super()._save(reading, conversation)


class ClearsOnlyLiveReading(TaggedRows):
    """Skips the clear if the meter shows nothing, so a row left by a store fault stays."""

    breaks = "clears-before-idle"

    def _clear(self, fault):
        if self._live() is not None:
            super()._clear(fault)


class UnlocksWhomItLocked(TaggedRows):
    """Sends the idle state only to the clients that it told of the turn's start.

    A client that first connects during the turn cannot reset after it.
    """

    breaks = "idle-only"

    def _audience(self):
        if self._state != "idle":
            self._locked = list(self._clients)
        return self._locked


class ClearsWhomItTold(TaggedRows):
    """Sends the clear to the requester and to the clients that were pushed a reading.

    Another client that got the reading when it first connected keeps it.
    """

    breaks = "all-clients"
    _told = ()

    def reset(self, client, fault):
        self._requester = client
        return super().reset(client, fault)

    def _publish(self, reading):
        clients = list(self._clients) if reading else [self._requester, *self._told]
        self._send(clients, reading=reading)
        self._told = clients if reading else ()


class RollsBackTooFar(Journal):
    """Rolls a failed reset back to a backup that is only taken when there is a reading.

    A failed reset of an empty meter restores the reading from before the previous reset.
    """

    breaks = "failed-reset-keeps"
    _backup = None

    def _attempt(self, fault):
        self._backup = self._reading or self._backup
        if not (ok := super()._attempt(fault)):
            self._reading = self._backup
        return ok


class MutesRepeatedError(Journal):
    """The log drops a line that equals the last one, so a second store fault logs nothing."""

    breaks = "store-fault-succeeds"
    _last_line = None

    def _log(self, text):
        if text != self._last_line:
            super()._log(text)
        self._last_line = text


class CompactionDropsClears(Journal):
    """Compacting a grown journal at start-up drops the records of clears.

    The old reading is then the last record again, and shows after the next restart.
    """

    breaks = "stays-hidden"

    def _compacted(self, records):
        return [record for record in records if record][-1:]


class QuotedFileNames(Journal):
    """Names a client's file by percent-encoding. Some 30 CJK characters are too long for that."""

    breaks = "answers"

    def _box(self, client):
        return self._boxes / f"{quote(client, safe='')}.json"
