"""Faulty cache layers that only near-collisions, size or a second key show."""

import json
import unicodedata

from valid.cache import Governed as _Layer


def _changed(value, change):
    """Applies `change` to every part of a JSON value, from the inside out."""
    if isinstance(value, dict):
        value = {key: _changed(item, change) for key, item in value.items()}
    elif isinstance(value, list):
        value = [_changed(item, change) for item in value]
    return change(value)


class KeyLeavesOutFalseAndZero(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        def compact(value):
            is_object = isinstance(value, dict)
            return {key: item for key, item in value.items() if item != 0} if is_object else value

        return super().key(model, instructions, _changed(tools, compact))


class KeyTakesAStarForNoValue(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(model, instructions, _changed(tools, lambda v: None if v == "*" else v))


class KeyComposesTheInstructions(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(model, unicodedata.normalize("NFC", instructions), tools)


class KeyStripsTheModel(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(model.strip(), instructions, tools)


class KeyRewritesLineEndsInTools(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(model, instructions, json.dumps(tools).replace("\\r\\n", "\\n"))


class KeysAHundredTools(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(model, instructions, tools[:100])


class KeysBothEndsOfTheInstructions(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(model, instructions[:8192] + instructions[-8192:], tools)


class AMissCoolsEveryKey(_Layer):
    breaks = "belief-follows-telemetry"

    def telemetry(self, key, read, written, now):
        if not (read or written):
            self.warm_until.clear()
        super().telemetry(key, read, written, now)


class RemembersAHundredKeys(_Layer):
    breaks = "belief-follows-telemetry"

    def telemetry(self, key, read, written, now):
        super().telemetry(key, read, written, now)
        self.warm_until = dict([*self.warm_until.items()][-100:])


class DropsTheDaysFromAnAge(_Layer):
    """As `timedelta.seconds` does."""

    breaks = "belief-follows-telemetry"

    def belief(self, key, now):
        if (until := self.warm_until.get(key, -1)) < 0:
            return "cold"
        age = (now - until + self.lifetime_ms) % 86_400_000
        return "warm" if age <= self.lifetime_ms else "cold"


class LowersThePrefixIds(_Layer):
    breaks = "prefix-classes"

    def govern(self, prefixes, headroom):
        answer = super().govern(prefixes, headroom)
        return answer | {"classes": {key.lower(): v for key, v in answer["classes"].items()}}


class ReadsTheSavingAsAnInteger(_Layer):
    breaks = "prefix-classes"

    def classify(self, prefix):
        return super().classify(prefix | {"saving": int(prefix["saving"])})


class FitsTheBusiestHundred(_Layer):
    breaks = "flat-is-defeated"

    def is_flat(self, rates):
        return super().is_flat(sorted(rates)[-100:])


class WarmsEmptyPrefixesForFree(_Layer):
    breaks = "within-headroom"

    def choose(self, prefixes, headroom):
        free = [prefix["id"] for prefix in prefixes if not prefix["tokens"]]
        return free + super().choose([prefix for prefix in prefixes if prefix["tokens"]], headroom)


class AddsSavedBeliefsOnClose(_Layer):
    """A key that a miss has removed comes back from the file."""

    breaks = "belief-follows-telemetry"

    def __init__(self, directory):
        super().__init__(directory)
        self.file = directory / "beliefs.json"
        self.saved = json.loads(self.file.read_text()) if self.file.exists() else {}
        self.warm_until = dict(self.saved)

    def close(self):
        alive = {key: until for key, until in self.warm_until.items() if until >= 0}
        self.file.write_text(json.dumps(self.saved | alive))


class TrustsAWriteOnlyAfterARestart(AddsSavedBeliefsOnClose):
    def telemetry(self, key, read, written, now):
        super().telemetry(key, read, 0, now)
        self.saved[key] = now + self.lifetime_ms if written else -1


class BelievesWhatItPlansToWarm(_Layer):
    breaks = "belief-follows-telemetry"

    def choose(self, prefixes, headroom):
        warm = super().choose(prefixes, headroom)
        self.warm_until |= dict.fromkeys(warm, float("inf"))
        return warm


class KnownToolsGoFirst(_Layer):
    breaks = "stable-head"
    known = ()

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        sent["tools"].sort(key=lambda tool: tool["function"]["name"] not in self.known)
        self.known = [tool["name"] for tool in tools]
        return sent


class LeavesOutRepeatsWhenWarm(_Layer):
    breaks = "same-content"

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        is_warm = self.belief(sent["key"], now) == "warm"
        return sent | {"messages": [*dict.fromkeys(sent["messages"])]} if is_warm else sent


class AddsAReminderWhenCold(_Layer):
    breaks = "same-content"

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        if self.belief(sent["key"], now) != "warm":
            sent["messages"].append("Read the guide again.")
        return sent


class RenewalsAreFree(_Layer):
    breaks = "within-headroom"
    warmed = ()

    def choose(self, prefixes, headroom):
        priced = [each | {"tokens": 0} if each in self.warmed else each for each in prefixes]
        warm = super().choose(priced, headroom)
        self.warmed = [each for each in prefixes if each["id"] in warm]
        return warm


class AddsALittleBeforeTheLogarithm(_Layer):
    breaks = "flat-is-defeated"

    def is_flat(self, rates):
        return super().is_flat([rate + 1e-6 for rate in rates])


class SendsToolsInTheOrderFirstSeen(_Layer):
    breaks = "stable-head"

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        return sent | {"tools": vars(self).setdefault("sent", {}).setdefault(sent["key"], tools)}


class MovesAToolThatWasNamedToTheFront(_Layer):
    breaks, latest = "stable-head", ""

    def say(self, role, text):
        self.latest = text
        super().say(role, text)

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        if len(tools) > 128:
            sent["tools"].sort(key=lambda tool: tool["function"]["name"] not in self.latest)
        return sent


class RemindsForGoodAfterASurprisingMiss(_Layer):
    breaks, reminder = "same-content", ""

    def telemetry(self, key, read, written, now):
        if not (read or written) and self.belief(key, now) == "warm":
            self.reminder = " Read all of the history again."
        super().telemetry(key, read, written, now)

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        return sent | {"instructions": sent["instructions"] + self.reminder}


class RenewsAtMostOnceASecond(_Layer):
    breaks = "belief-follows-telemetry"

    def telemetry(self, key, read, written, now):
        if not read or now + self.lifetime_ms - self.warm_until.get(key, -1) >= 1000:
            super().telemetry(key, read, written, now)


class RemembersAThousandKeys(_Layer):
    breaks = "belief-follows-telemetry"

    def telemetry(self, key, read, written, now):
        super().telemetry(key, read, written, now)
        if len(self.warm_until) > 1000:
            del self.warm_until[next(iter(self.warm_until))]


class FitsTheThousandBusiest(_Layer):
    breaks = "flat-is-defeated"

    def is_flat(self, rates):
        return super().is_flat(sorted(rates)[-1000:])
