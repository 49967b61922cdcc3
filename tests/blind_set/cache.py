"""Two valid designs of the `cache` profile, and eight faulty ones."""

import hashlib
import json
import math

import ctxspec


class CanonicalGovernor(ctxspec.Cache):
    """Sends a canonical head, keeps its beliefs in memory, and has a governor."""

    governor = True

    def __init__(self, directory):
        super().__init__(directory)
        self._messages, self._reports = [], {}

    def say(self, role, text):
        self._messages.append(text)

    def _ordered(self, tools):
        return sorted(tools, key=lambda tool: tool["name"])

    def _key(self, model, instructions, tools):
        head = json.dumps([model, instructions, tools], sort_keys=True)
        return hashlib.sha256(head.encode()).hexdigest()[:32]

    def _history(self, key, now):
        return list(self._messages)

    def request(self, model, instructions, tools, now):
        tools = json.loads(json.dumps(self._ordered(tools), sort_keys=True))
        key = self._key(model, instructions, tools)
        messages = self._history(key, now)
        return {"key": key, "instructions": instructions, "tools": tools, "messages": messages}

    def telemetry(self, key, read, written, now):
        self._reports[key] = (read > 0 or written > 0, now)

    def belief(self, key, now):
        if key not in self._reports:
            return "unknown"
        cached, when = self._reports[key]
        return "warm" if cached and now - when <= self.lifetime_ms else "cold"

    def _arrivals(self, prefix):
        return prefix["per_hour"] * self.lifetime_ms / 3_600_000

    def _classify(self, prefix):
        arrivals = self._arrivals(prefix)
        if arrivals == 0 and prefix["idle_ms"] > self.lifetime_ms:
            return "evict"
        if arrivals >= 1:
            return "ride-natural"
        return "pin" if arrivals * prefix["saving"] > prefix["rewrite_cost"] else "lazy-rebuild"

    def _rates(self, prefixes):
        return sorted((each["per_hour"] for each in prefixes if each["per_hour"] > 0), reverse=True)

    def _is_flat(self, rates):
        if len(rates) < 3:
            return False
        xs = [math.log(rank) for rank in range(1, len(rates) + 1)]
        mean = sum(xs) / len(xs)
        rise = sum((x - mean) * math.log(rate) for x, rate in zip(xs, rates, strict=False))
        return -rise / sum((x - mean) ** 2 for x in xs) <= 1

    def _choose(self, pinned, requests, tokens):
        warm = []
        for prefix in pinned:
            if len(warm) < requests and prefix["tokens"] <= tokens:
                warm.append(prefix["id"])
                tokens -= prefix["tokens"]
        return warm

    def govern(self, prefixes, headroom):
        classes = {each["id"]: self._classify(each) for each in prefixes}
        defeated = self._is_flat(self._rates(prefixes))
        pinned = [each for each in prefixes if classes[each["id"]] == "pin"]
        pinned.sort(key=lambda each: -each["per_hour"] * each["saving"])
        warm = [] if defeated else self._choose(pinned, headroom["requests"], headroom["tokens"])
        return {"classes": classes, "defeated": defeated, "warm": warm}


class JournalledHour(ctxspec.Cache):
    """Keeps the order of tools, journals its beliefs, and trusts only reads. No governor."""

    lifetime_ms = 3_600_000

    def __init__(self, directory):
        super().__init__(directory)
        self._turns, self._expiry = [], {}
        self._journal = directory / "expiry.jsonl"
        if self._journal.exists():
            self._expiry = dict(map(json.loads, self._journal.read_bytes().splitlines()))

    def say(self, role, text):
        self._turns.append((role, text))

    def _system(self, model, instructions):
        return instructions

    def request(self, model, instructions, tools, now):
        tools = json.loads(json.dumps(tools, sort_keys=True))
        digest = hashlib.blake2b(digest_size=16)
        for part in (model, instructions, *map(json.dumps, tools)):
            data = part.encode("utf-8", "surrogatepass")
            digest.update(b"%d:%b" % (len(data), data))
        key = digest.hexdigest()
        if self.belief(key, now) == "warm":
            self._note(key, now + self.lifetime_ms)
        return {
            "key": key,
            "instructions": self._system(model, instructions),
            "tools": tools,
            "messages": [text for _, text in self._turns],
        }

    def _note(self, key, expiry):
        self._expiry[key] = expiry
        with self._journal.open("a") as journal:
            journal.write(json.dumps([key, expiry]) + "\n")

    def telemetry(self, key, read, written, now):
        self._note(key, now + self.lifetime_ms if read else -1)

    def belief(self, key, now):
        if key not in self._expiry:
            return "unknown"
        return "warm" if now <= self._expiry[key] else "cold"


class KeyDropsTitles(CanonicalGovernor):
    """Leaves generated `title` annotations out of the key, and so any parameter of that name."""

    breaks = "key-distinct"

    def _key(self, model, instructions, tools):
        def untitled(fields):
            return {name: value for name, value in fields.items() if name != "title"}

        tools = json.loads(json.dumps(tools), object_hook=untitled)
        return super()._key(model, instructions, tools)


class ToolsInOrderOfArrival(CanonicalGovernor):
    """Orders tools by when the session first saw them, so a restart can change a head's key."""

    breaks = "key-stable"

    def _ordered(self, tools):
        places = vars(self).setdefault("_places", {})
        for tool in tools:
            places.setdefault(tool["name"], len(places))
        return sorted(tools, key=lambda tool: places[tool["name"]])


class AnnouncesHandover(JournalledHour):
    """Adds a note to the instructions of the first request after a mid-talk change of model."""

    breaks = "stable-head"
    _model = None

    def _system(self, model, instructions):
        before, self._model = self._model, model
        if before not in (None, model) and any(role == "assistant" for role, _ in self._turns):
            return instructions + "\n\nAnother model wrote the earlier replies."
        return instructions


class TrimsWhenCold(CanonicalGovernor):
    """Shortens long old messages when the cache is cold, since they must be paid for again."""

    breaks = "same-content"

    def _history(self, key, now):
        if self.belief(key, now) != "cold":
            return list(self._messages)
        return [text[:2000] for text in self._messages[:-2]] + self._messages[-2:]


class MissIsNotJournalled(JournalledHour):
    """Journals only hits and writes, so a restart makes a key warm again after a plain miss."""

    breaks = "belief-follows-telemetry"

    def telemetry(self, key, read, written, now):
        if read or written:
            super().telemetry(key, read, written, now)
        else:
            self._expiry[key] = -1


class RoundsArrivals(CanonicalGovernor):
    """Rounds r to two decimals, so a rarely requested prefix counts as never requested."""

    breaks = "prefix-classes"

    def _arrivals(self, prefix):
        return round(super()._arrivals(prefix), 2)


class EmptyPrefixesAreFree(CanonicalGovernor):
    """Warms prefixes of no tokens outside the budget, although each takes a request."""

    breaks = "within-headroom"

    def _choose(self, pinned, requests, tokens):
        free = [each["id"] for each in pinned if not each["tokens"]]
        return free + super()._choose([each for each in pinned if each["tokens"]], requests, tokens)


class FitsTheTopHundred(CanonicalGovernor):
    """Fits the exponent to the hundred busiest prefixes, and so misses a long flat tail."""

    breaks = "flat-is-defeated"

    def _rates(self, prefixes):
        return super()._rates(prefixes)[:100]
