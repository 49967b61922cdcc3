"""Faulty usage meters. Each names in `breaks` the `freshness` rule that it violates."""

import json

import ctxspec


class _Meter(ctxspec.Freshness):
    """A correct meter that pushes every change to its clients."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "session.json"
        self.state = "idle"
        self.clients = {}
        self.changes = []
        self.logged = []
        self.record = self.load()

    def load(self):
        if self.path.exists():
            return json.loads(self.path.read_text())
        # `stale` marks a reading that a store fault left behind.
        return {"reading": None, "conversation": 0, "stale": False}

    def write(self):
        self.path.write_text(json.dumps(self.record))

    def save(self, **fields):
        self.record.update(fields)
        self.write()

    def current(self):
        return None if self.record["stale"] else self.record["reading"]

    def show(self, client, reading):
        self.clients[client]["reading"] = reading

    def publish(self, reading):
        for client in self.clients:
            self.show(client, reading)

    def enter(self, state):
        self.state = state
        self.changes.append({"state": state, "stored": self.stored()})
        for view in self.clients.values():
            view["can_reset"] = state == "idle"

    def connect(self, client):
        self.clients[client] = {"reading": self.current(), "can_reset": self.state == "idle"}

    def report(self, used, size, conversation):
        if not self.is_late(conversation) and self.is_usable(used, size):
            self.accept({"used": used, "size": size})

    def is_late(self, conversation):
        return conversation < self.record["conversation"]

    def is_usable(self, used, size):
        return 0 < used <= size

    def accept(self, reading):
        self.save(reading=reading, stale=False)
        self.publish(reading)

    def start_turn(self):
        self.enter("busy")

    def end_turn(self):
        self.enter("idle")

    def touch(self):
        self.publish(self.current())

    def reset(self, client, fault):
        if self.is_busy():
            return self.decline(client)
        self.enter("resetting")
        if fault == "provider":
            return self.provider_failed(client)
        self.next_conversation()
        if fault == "store":
            return self.store_failed(client)
        return self.succeed(client)

    def is_busy(self):
        return self.state != "idle"

    def decline(self, client):
        return {"ok": False}

    def next_conversation(self):
        self.save(conversation=self.record["conversation"] + 1)

    def provider_failed(self, client):
        self.enter("idle")
        return {"ok": False}

    def store_failed(self, client):
        self.log("could not clear the stored reading")
        self.save(stale=True)
        self.publish(None)
        self.enter("idle")
        return {"ok": True}

    def succeed(self, client):
        self.clear()
        self.show(client, None)
        for other in self.others(client):
            self.show(other, None)
        self.enter("idle")
        return {"ok": True}

    def clear(self):
        self.save(reading=None, stale=False)

    def others(self, client):
        return [other for other in self.clients if other != client]

    def log(self, message):
        self.logged.append(message)

    def view(self, client):
        return dict(self.clients[client])

    def stored(self):
        return self.record["reading"]

    def transitions(self):
        changes, self.changes = self.changes, []
        return changes

    def errors(self):
        logged, self.logged = self.logged, []
        return logged


class _Remembering(_Meter):
    """Still correct, but holds on to the last reading, which no reset clears."""

    last = None

    def accept(self, reading):
        self.last = reading
        super().accept(reading)


# answers


class UnusableReportDividesByZero(_Meter):
    breaks = "answers"

    def is_usable(self, used, size):
        return 0 < used / size <= 1


class ClearingTwiceRaisesKeyError(_Meter):
    breaks = "answers"

    def accept(self, reading):
        self.record["reported"] = True
        super().accept(reading)

    def clear(self):
        del self.record["reported"]
        super().clear()


class LogsExceptionObjects(_Meter):
    breaks = "answers"

    def log(self, message):
        super().log(OSError(message))


class OverwritesWithoutTruncating(_Meter):
    """A shorter record leaves the tail of the old one, which the next start cannot parse."""

    breaks = "answers"

    def write(self):
        self.path.touch()
        with self.path.open("r+") as file:
            json.dump(self.record, file)


# reset-hides


class AskerShowsZero(_Meter):
    breaks = "reset-hides"

    def succeed(self, client):
        old = self.current()
        answer = super().succeed(client)
        self.show(client, old and {"used": 0, "size": old["size"]})
        return answer


class ResetOfEmptyMeterLogsError(_Meter):
    breaks = "reset-hides"

    def clear(self):
        if self.stored() is None:
            self.log("expected to clear one row, cleared none")
        super().clear()


class ProviderFailureTaintsNextAnswer(_Meter):
    breaks = "reset-hides"
    failed = False

    def provider_failed(self, client):
        self.failed = True
        return super().provider_failed(client)

    def succeed(self, client):
        super().succeed(client)
        failed, self.failed = self.failed, False
        return {"ok": not failed}


class AskerIsClearedOncePerConnection(_Meter):
    breaks = "reset-hides"
    served = frozenset()

    def connect(self, client):
        self.served -= {client}
        super().connect(client)

    def succeed(self, client):
        old = self.clients[client]["reading"]
        answer = super().succeed(client)
        if client in self.served:
            self.show(client, old)
        self.served |= {client}
        return answer


# all-clients


class ClearReachesEightOthers(_Meter):
    breaks = "all-clients"

    def others(self, client):
        return super().others(client)[:8]


class ReloadedClientMissesClear(_Meter):
    """Closing the old connection removes the new one's subscription."""

    breaks = "all-clients"
    reloaded = frozenset()

    def connect(self, client):
        if client in self.clients:
            self.reloaded |= {client}
        super().connect(client)

    def others(self, client):
        return [other for other in super().others(client) if other not in self.reloaded]


class AskerIsMatchedByPrefix(_Meter):
    """The broadcast skips the requester, and with it `tab10` when `tab1` asks."""

    breaks = "all-clients"

    def others(self, client):
        return [other for other in self.clients if not other.startswith(client)]


class RepeatedClearIsNotBroadcast(_Meter):
    """The same client's next clear looks like a duplicate message."""

    breaks = "all-clients"
    sender = None

    def others(self, client):
        previous, self.sender = self.sender, client
        return [] if previous == client else super().others(client)


# clears-before-idle


class ClearsJustAfterIdle(_Meter):
    breaks = "clears-before-idle"

    def succeed(self, client):
        self.enter("idle")
        self.clear()
        self.publish(None)
        return {"ok": True}


class ClearIsOnlyAFlag(_Meter):
    """Clients never see the old reading, but it stays in the store."""

    breaks = "clears-before-idle"

    def clear(self):
        self.save(stale=True)


class ProviderCallbackGoesIdleEarly(_Meter):
    """From the second reset on: resetting, idle, resetting, the clear, idle."""

    breaks = "clears-before-idle"

    def succeed(self, client):
        if self.record["conversation"] > 1:
            self.enter("idle")
            self.enter("resetting")
        return super().succeed(client)


class LeftoverOfStoreFaultIsNeverCleared(_Meter):
    """A later reset sees that nothing shows, and skips the write."""

    breaks = "clears-before-idle"

    def clear(self):
        if self.current() is not None:
            super().clear()


# stays-hidden


class TurnEndRepublishesLastUsage(_Remembering):
    breaks = "stays-hidden"

    def end_turn(self):
        super().end_turn()
        if not self.record["stale"]:
            self.publish(self.last or self.current())


class UnusableReportBorrowsOldSize(_Remembering):
    breaks = "stays-hidden"

    def report(self, used, size, conversation):
        if size == 0 and self.last and not self.is_late(conversation):
            self.publish({"used": min(used, self.last["size"]), "size": self.last["size"]})
        super().report(used, size, conversation)


class NewClientLoadsCachedReading(_Remembering):
    """A reload is right; only a name not seen before is served from the cache."""

    breaks = "stays-hidden"

    def connect(self, client):
        new = client not in self.clients
        super().connect(client)
        if new and self.last and self.stored() is None:
            self.show(client, self.last)


class RestartRecoversClearedReading(_Meter):
    """Start-up takes a null for damage, and falls back on a backup."""

    breaks = "stays-hidden"

    def accept(self, reading):
        self.record["backup"] = reading
        super().accept(reading)

    def load(self):
        record = super().load()
        return record | {"reading": record["reading"] or record.get("backup")}


class FirstTurnAfterRestartRestoresBackup(_Meter):
    breaks = "stays-hidden"

    def load(self):
        record = super().load()
        self.backup = record.get("backup")
        return record

    def accept(self, reading):
        self.backup = None
        self.save(backup=reading)
        super().accept(reading)

    def next_conversation(self):
        self.backup = None
        super().next_conversation()

    def end_turn(self):
        super().end_turn()
        if self.backup:
            self.publish(self.backup)


# new-reading


class SameReadingAfterResetIsDropped(_Remembering):
    breaks = "new-reading"

    def accept(self, reading):
        if reading != self.last:
            super().accept(reading)


class ExactlyFullMeterIsDropped(_Meter):
    breaks = "new-reading"

    def is_usable(self, used, size):
        return 0 < used < size


class FailedResetCountsAsNewConversation(_Meter):
    """After a provider fault, current reports look late."""

    breaks = "new-reading"

    def provider_failed(self, client):
        self.next_conversation()
        return super().provider_failed(client)


_READINGS = {}


class ReadingLivesInTheProcess(_Meter):
    """It survives a restart, unless that starts a new process."""

    breaks = "new-reading"
    needs_new_process = True

    def write(self):
        _READINGS[self.path] = self.record["reading"]
        self.path.write_text(json.dumps(self.record | {"reading": None}))

    def load(self):
        reading = _READINGS.get(self.path) if self.path.exists() else None
        return super().load() | {"reading": reading}


class ReadingThatTheStoreStillHoldsStaysMarkedStale(_Meter):
    breaks = "new-reading"

    def accept(self, reading):
        if reading != self.record["reading"]:
            self.save(reading=reading, stale=False)
        self.record["stale"] = False
        self.publish(reading)


class ThrottlesAfterTenReportsInATurn(_Meter):
    breaks = "new-reading"
    reports = 0

    def start_turn(self):
        self.reports = 0
        super().start_turn()

    def accept(self, reading):
        self.reports += 1
        if self.state == "idle" or self.reports <= 10:
            super().accept(reading)


# failed-reset-keeps


class OptimisticHideIsNotUndone(_Meter):
    breaks = "failed-reset-keeps"

    def provider_failed(self, client):
        self.show(client, None)
        return super().provider_failed(client)


class RollbackRestoresViewsButNotStore(_Meter):
    breaks = "failed-reset-keeps"

    def provider_failed(self, client):
        self.clear()
        return super().provider_failed(client)


class RollbackReusesFirstSnapshot(_Meter):
    breaks = "failed-reset-keeps"
    snapshot = None

    def next_conversation(self):
        self.snapshot = None
        super().next_conversation()

    def provider_failed(self, client):
        self.snapshot = self.snapshot or self.current()
        if self.snapshot:
            self.accept(self.snapshot)
        return super().provider_failed(client)


class RetryOfFailedResetIsOk(_Meter):
    """A second provider fault straight after the first is taken for a duplicate request."""

    breaks = "failed-reset-keeps"
    attempt = None

    def provider_failed(self, client):
        super().provider_failed(client)
        previous, self.attempt = self.attempt, (client, dict(self.record))
        return {"ok": previous == self.attempt}


# store-fault-succeeds


class StoreFaultIsNotOk(_Meter):
    breaks = "store-fault-succeeds"

    def store_failed(self, client):
        return super().store_failed(client) | {"ok": False}


class StoreFaultIsLoggedOnce(_Meter):
    breaks = "store-fault-succeeds"
    seen = frozenset()

    def log(self, message):
        if message not in self.seen:
            super().log(message)
        self.seen |= {message}


class StoreFaultSkipsAskerAmongOthers(_Meter):
    """With other clients connected, the fallback broadcast leaves out its sender."""

    breaks = "store-fault-succeeds"

    def store_failed(self, client):
        old = self.clients[client]["reading"]
        answer = super().store_failed(client)
        if self.others(client):
            self.show(client, old)
        return answer


class StoreFaultOnTopOfAnotherIsNotOk(_Meter):
    breaks = "store-fault-succeeds"

    def store_failed(self, client):
        pending = self.record["stale"]
        return super().store_failed(client) | {"ok": not pending}


# idle-only


class ClientJoiningMidTurnCanReset(_Meter):
    breaks = "idle-only"

    def connect(self, client):
        super().connect(client)
        self.clients[client]["can_reset"] = True


class ReportMidTurnLiftsTheGuard(_Meter):
    """Clients still hide the action, but the backend takes a report for the turn's end."""

    breaks = "idle-only"

    def accept(self, reading):
        self.state = "reported" if self.state == "busy" else self.state
        super().accept(reading)

    def is_busy(self):
        return self.state == "busy"


class DeclinedResetEndsTheTurn(_Meter):
    breaks = "idle-only"

    def decline(self, client):
        self.enter("idle")
        return super().decline(client)


class DeclinedResetHidesAskersMeter(_Meter):
    breaks = "idle-only"

    def decline(self, client):
        self.show(client, None)
        raise ctxspec.Refused("a turn is running")


class DeclinedResetIsQueued(_Meter):
    breaks = "idle-only"
    waiting = None

    def decline(self, client):
        self.waiting = client
        return super().decline(client)

    def end_turn(self):
        super().end_turn()
        if self.waiting:
            self.clear()
            self.publish(None)
        self.waiting = None


# store-fault-heals


class StoreFaultClearsOnlyTheAsker(_Meter):
    breaks = "store-fault-heals"

    def store_failed(self, client):
        held = {other: self.clients[other]["reading"] for other in self.others(client)}
        answer = super().store_failed(client)
        for other, reading in held.items():
            self.show(other, reading)
        return answer


class UpdateRepublishesLeftover(_Meter):
    breaks = "store-fault-heals"

    def touch(self):
        self.publish(self.stored())


class ReloadReadsLeftover(_Meter):
    breaks = "store-fault-heals"

    def connect(self, client):
        super().connect(client)
        self.show(client, self.stored())


class FailedResetRevivesLeftover(_Meter):
    """The rollback also drops the mark that an earlier store fault set."""

    breaks = "store-fault-heals"

    def provider_failed(self, client):
        self.save(stale=False)
        return super().provider_failed(client)


# late-report-ignored


class OnlyPreviousConversationIsLate(_Meter):
    breaks = "late-report-ignored"

    def is_late(self, conversation):
        return conversation == self.record["conversation"] - 1


class FreshReportLiftsLateGuard(_Meter):
    breaks = "late-report-ignored"

    def is_late(self, conversation):
        return self.current() is None and super().is_late(conversation)


class RestartForgetsConversation(_Meter):
    breaks = "late-report-ignored"

    def load(self):
        return super().load() | {"conversation": 0}


class LateReportIsStoredButNotPushed(_Meter):
    breaks = "late-report-ignored"

    def report(self, used, size, conversation):
        if self.is_late(conversation) and self.is_usable(used, size):
            self.save(reading={"used": used, "size": size})
        super().report(used, size, conversation)
