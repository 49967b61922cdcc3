"""Usage meters that keep every MUST of `freshness`. `warns` lists the SHOULDs that one fails."""

import asyncio
import json
import sqlite3
from collections import deque

import ctxspec


def _read(path, default=None):
    return json.loads(path.read_text()) if path.exists() else default


def _drain(entries):
    drained = list(entries)
    entries.clear()
    return drained


class AsKandevDescribes(ctxspec.Freshness):
    """Clients cache the session's metadata, and an explicit null invalidates the cache."""

    warns = ("store-fault-heals", "late-report-ignored")

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "metadata.json"
        self.state = "idle"
        self.caches = {}
        self.changes = []
        self.log = []

    def _persist(self, reading):
        self.path.write_text(json.dumps({"context_window": reading}))

    def _publish(self):
        self.caches = dict.fromkeys(self.caches, self.stored())

    def _enter(self, state):
        self.state = state
        self.changes.append({"state": state, "stored": self.stored()})
        self._publish()

    def connect(self, client):
        self.caches[client] = self.stored()

    def report(self, used, size, conversation):
        if size:
            self._persist({"used": used, "size": size})
            self._publish()

    def start_turn(self):
        self._enter("busy")

    def end_turn(self):
        self._enter("idle")

    def touch(self):
        self._publish()

    def reset(self, client, fault):
        if self.state != "idle":
            raise ctxspec.Refused("the session is busy")
        self._enter("resetting")
        if fault is None:
            self._persist(None)
        elif fault == "store":
            self.log.append("failed to clear context_window")
        self._enter("idle")
        if fault == "provider":
            return {"ok": False}
        self.caches[client] = None
        return {"ok": True}

    def view(self, client):
        return {"reading": self.caches[client], "can_reset": self.state == "idle"}

    def stored(self):
        return _read(self.path, {}).get("context_window")

    def transitions(self):
        return _drain(self.changes)

    def errors(self):
        return _drain(self.log)


class _TurnRunning(Exception):
    pass


class PulledFromSqlite(ctxspec.Freshness):
    """Clients hold nothing. A reset is atomic, so it never shows as a change of state.

    Readings are filed by conversation, which makes late reports and leftovers harmless.
    """

    refusals = (_TurnRunning,)

    def __init__(self, directory):
        super().__init__(directory)
        self.db = sqlite3.connect(directory / "meter.db", isolation_level=None)
        self.db.executescript("""
            PRAGMA synchronous=OFF;
            PRAGMA journal_mode=MEMORY;
            CREATE TABLE IF NOT EXISTS usage (conversation INTEGER PRIMARY KEY, reading TEXT);
            INSERT OR IGNORE INTO usage VALUES (0, 'null');
        """)
        self.busy = False
        self.changes = []
        self.log = []

    def close(self):
        self.db.close()

    def connect(self, client):
        pass

    def touch(self):
        pass

    def report(self, used, size, conversation):
        if size:
            self.db.execute(
                "UPDATE usage SET reading = ? WHERE conversation = ?",
                (json.dumps({"used": used, "size": size}), conversation),
            )

    def start_turn(self):
        self.busy = True
        self.changes.append({"state": "busy", "stored": self.stored()})

    def end_turn(self):
        self.busy = False
        self.changes.append({"state": "idle", "stored": self.stored()})

    def reset(self, client, fault):
        if self.busy:
            raise _TurnRunning
        if fault == "provider":
            return {"ok": False}
        new = self.db.execute("INSERT INTO usage (reading) VALUES ('null')").lastrowid
        if fault == "store":
            self.log.append("old usage rows were not deleted")
        else:
            self.db.execute("DELETE FROM usage WHERE conversation < ?", (new,))
        return {"ok": True}

    def view(self, client):
        return {"reading": self.stored(), "can_reset": not self.busy}

    def stored(self):
        newest = self.db.execute("SELECT reading FROM usage ORDER BY conversation DESC LIMIT 1")
        return json.loads(newest.fetchone()[0])

    def transitions(self):
        return _drain(self.changes)

    def errors(self):
        return _drain(self.log)


class EventLog(ctxspec.Freshness):
    """Everything is a fold over one log. It adds fields, and logs an error for every oddity."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "events.jsonl"
        lines = self.path.read_text().splitlines() if self.path.exists() else []
        self.events = [json.loads(line) for line in lines]
        self.cursors = dict.fromkeys(("state", "error"), len(self.events))

    def _append(self, kind, value):
        self.events.append([kind, value])
        with self.path.open("a") as file:
            print(json.dumps([kind, value]), file=file)

    def _latest(self, kind, default=None, before=None):
        return next(
            (value for name, value in reversed(self.events[:before]) if name == kind), default
        )

    def _unread(self, kind):
        start, self.cursors[kind] = self.cursors[kind], len(self.events)
        return [(i, value) for i, (k, value) in enumerate(self.events[start:], start) if k == kind]

    def _idle(self):
        return self._latest("state", "idle") == "idle"

    def connect(self, client):
        self._append("connected", client)

    def touch(self):
        self._append("title", "renamed")

    def report(self, used, size, conversation):
        if conversation != self._latest("conversation", 0):
            self._append("error", "dropped a report from another conversation")
        elif size == 0:
            self._append("error", "dropped a report without a size")
        else:
            self._append("reading", {"size": size, "used": used})
            self._append("shown", {"size": size, "used": used})

    def start_turn(self):
        self._append("state", "busy")

    def end_turn(self):
        self._append("state", "idle")

    def reset(self, client, fault):
        if not self._idle():
            return {"ok": False, "why": "busy"}
        self._append("state", "resetting")
        if fault:
            self._append("error", f"the {fault} failed")
            self._append("error", f"the reset was requested by {client}")
        if fault != "provider":
            self._append("conversation", self._latest("conversation", 0) + 1)
            self._append("shown", None)
        if fault is None:
            self._append("reading", None)
        self._append("state", "idle")
        return {"ok": fault != "provider", "why": fault}

    def view(self, client):
        # The revision differs after a failed reset, though what the client shows does not.
        revision = len(self.events)
        return {"reading": self._latest("shown"), "can_reset": self._idle(), "revision": revision}

    def stored(self):
        return self._latest("reading")

    def transitions(self):
        return [
            {"state": state, "stored": self._latest("reading", before=index), "revision": index}
            for index, state in self._unread("state")
        ]

    def errors(self):
        return [message for _, message in self._unread("error")]


class AsyncMailboxes(ctxspec.Freshness):
    """Clients apply queued patches when they render. A failed clear is retried later."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "session.json"
        self.conversation, self.reading = _read(self.path, (0, None))
        self.disk = self.reading
        self.state = "idle"
        self.clients = {}
        self.changes = deque()
        self.log = deque()

    async def _flush(self):
        await asyncio.sleep(0)
        self.path.write_text(json.dumps((self.conversation, self.reading)))
        self.disk = self.reading

    def _send(self, **patch):
        for _, mailbox in self.clients.values():
            mailbox.append(patch)

    def _enter(self, state):
        self.state = state
        self.changes.append({"state": state, "stored": self.disk})
        self._send(can_reset=state == "idle")

    async def close(self):
        await self._flush()

    async def connect(self, client):
        self.clients[client] = {"reading": self.reading, "can_reset": self.state == "idle"}, deque()

    async def report(self, used, size, conversation):
        if size and conversation >= self.conversation:
            self.reading = {"used": used, "size": size}
            self._send(reading=self.reading)
            await self._flush()

    async def start_turn(self):
        self._enter("busy")

    async def end_turn(self):
        await self._flush()
        self._enter("idle")

    async def touch(self):
        await self._flush()
        self._send()

    async def reset(self, client, fault):
        if self.state != "idle":
            raise ValueError("wait for the turn to end")
        self._enter("resetting")
        if fault != "provider":
            self.conversation += 1
            self.reading = None
            self._send(reading=None)
        if fault == "store":
            self.log.append("the clear will be retried")
        elif fault is None:
            await self._flush()
        self._enter("idle")
        return {"ok": fault != "provider"}

    async def view(self, client):
        screen, mailbox = self.clients[client]
        while mailbox:
            screen.update(mailbox.popleft())
        return dict(screen)

    async def stored(self):
        return self.disk

    async def transitions(self):
        return _drain(self.changes)

    async def errors(self):
        return _drain(self.log)


class ClearsFirstAndRollsBack(ctxspec.Freshness):
    """Clears before it asks the provider, and shows the reset as `busy`.

    Where the MUST rules say nothing, it behaves oddly: a late report blanks the meter.
    """

    warns = ("late-report-ignored",)

    def __init__(self, directory):
        super().__init__(directory)
        self.live = directory / "reading.json"
        self.aside = directory / "reading.old"
        self.counter = directory / "conversation.json"
        self.busy = False
        self.changes = []
        self.log = []

    def _set_busy(self, busy):
        self.busy = busy
        self.changes.append({"state": "busy" if busy else "idle", "stored": self.stored()})

    def connect(self, client):
        print("connected:", ascii(client))

    def touch(self):
        pass

    def report(self, used, size, conversation):
        if conversation < _read(self.counter, 0):
            self.live.unlink(missing_ok=True)
        elif size:
            self.live.write_text(json.dumps({"used": used, "size": size}))

    def start_turn(self):
        self._set_busy(True)

    def end_turn(self):
        self._set_busy(False)

    def reset(self, client, fault):
        if self.busy:
            return {"ok": False}
        had_reading = self.live.exists()
        if had_reading:
            self.live.replace(self.aside)
        self._set_busy(True)
        if fault != "provider":
            self.counter.write_text(str(_read(self.counter, 0) + 1))
        elif had_reading:
            self.aside.replace(self.live)
        if fault == "store":
            self.log.append("could not delete reading.old")
        else:
            self.aside.unlink(missing_ok=True)
        self._set_busy(False)
        return {"ok": fault != "provider"}

    def view(self, client):
        return {"reading": self.stored(), "can_reset": not self.busy}

    def stored(self):
        return _read(self.live)

    def transitions(self):
        return _drain(self.changes)

    def errors(self):
        return _drain(self.log)
