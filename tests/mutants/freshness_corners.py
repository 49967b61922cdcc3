"""Faulty usage meters that only near names, size or idle restarts show."""

import json
import unicodedata
from urllib.parse import quote

from mutants.freshness import _Meter


class AskerIsMatchedAfterComposing(_Meter):
    breaks = "all-clients"

    def succeed(self, client):
        self.clear()
        names = {unicodedata.normalize("NFC", name): name for name in self.clients}
        for name in (client, *names.values()):
            self.show(name, None)
        self.enter("idle")
        return {"ok": True}


class ClearReachesAHundredOthers(_Meter):
    breaks = "all-clients"

    def others(self, client):
        return super().others(client)[:100]


class IdleInstanceDeletesItsSession(_Meter):
    breaks = "new-reading"

    def __init__(self, directory):
        super().__init__(directory)
        self.was_written = False

    def write(self):
        self.was_written = True
        super().write()

    def close(self):
        if not (self.clients or self.was_written):
            self.path.unlink(missing_ok=True)


class ConversationCounterStopsAtAHundred(_Meter):
    breaks = "late-report-ignored"

    def next_conversation(self):
        self.save(conversation=min(self.record["conversation"] + 1, 99))


class FullLogOfErrorsTakesNoMore(_Meter):
    breaks, count = "store-fault-succeeds", 0

    def log(self, message):
        self.count += 1
        if self.count <= 100:
            super().log(message)


class ThrottlesAfterAHundredReports(_Meter):
    breaks, count = "new-reading", 0

    def accept(self, reading):
        self.count += 1
        if self.count <= 100:
            super().accept(reading)


class FirstResetAfterARestartClearsNothing(_Meter):
    breaks = "reset-hides"

    def __init__(self, directory):
        super().__init__(directory)
        self.is_untouched = self.current() is not None

    def accept(self, reading):
        self.is_untouched = False
        super().accept(reading)

    def succeed(self, client):
        if self.is_untouched and len(self.changes) < 2:
            self.enter("idle")
            return {"ok": True}
        return super().succeed(client)


class ReportOfSizeZeroEndsAStoreFault(_Meter):
    breaks = "store-fault-heals"

    def report(self, used, size, conversation):
        if not size:
            self.save(stale=False)
        super().report(used, size, conversation)


class DeclinedResetStartsAConversation(_Meter):
    breaks = "idle-only"

    def decline(self, client):
        self.next_conversation()
        return super().decline(client)


class NamesAFileAfterEachClient(_Meter):
    breaks = "answers"

    def connect(self, client):
        (self.directory / f"client-{quote(client, safe='')}").touch()
        return super().connect(client)


class KeepsAFileForEachClient(_Meter):
    breaks = "answers"

    def connect(self, client):
        super().connect(client)
        name = "".join(letter for letter in client if letter.isalnum())
        self.path.with_name(f"client-{name}").touch()


class RequesterSplitsTheLastLine(_Meter):
    """Start-up takes a line that it cannot parse for a torn write, and reads the one before."""

    breaks = "stays-hidden"

    def succeed(self, client):
        self.record["by"] = client
        return super().succeed(client)

    def write(self):
        with self.path.open("a", encoding="utf-8") as file:
            print(json.dumps(self.record, ensure_ascii=False), file=file)
        self.record.pop("by", None)

    def load(self):
        if not self.path.exists():
            return super().load()
        lines = self.path.read_text(encoding="utf-8").splitlines()
        return json.loads([line for line in lines if line[:1] + line[-1:] == "{}"][-1])


class StoresFifteenDigits(_Meter):
    breaks = "new-reading"

    def accept(self, reading):
        super().accept({name: float(f"{value:.15g}") for name, value in reading.items()})


class RotationLosesTheEntryThatCausedIt(_Meter):
    breaks, count = "new-reading", 0

    def accept(self, reading):
        self.count += 1
        if self.count % 150:
            super().accept(reading)


class DeclinedResetRunsAtTheNextStart(_Meter):
    breaks = "idle-only"

    def decline(self, client):
        self.save(pending=True)
        return super().decline(client)

    def accept(self, reading):
        self.record["pending"] = False
        super().accept(reading)

    def load(self):
        record = super().load()
        return record | {"reading": None} if record.get("pending") else record
