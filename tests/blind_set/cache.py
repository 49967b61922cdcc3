"""Designs for the profile `cache`: two valid ones, and eight with one fault each."""

import copy
import hashlib
import json
import math
import statistics

import ctxspec

_HOUR_MS = 3_600_000


class InMemory(ctxspec.Cache):
    """Hashes the head as it is given, trusts only reported reads, and warms by expected gain."""

    governor = True

    def __init__(self, directory):
        super().__init__(directory)
        self._history = []
        self._reports = {}

    def say(self, role, text):
        self._history.append(text)

    def request(self, model, instructions, tools, now):
        key = self._key([model, instructions, tools], now)
        return {
            "key": key,
            "instructions": self._instructions(instructions),
            "tools": copy.deepcopy(tools),
            "messages": self._messages(key, now),
        }

    def _key(self, head, now):
        return hashlib.sha256(json.dumps(head).encode()).hexdigest()[:32]

    def _instructions(self, instructions):
        return instructions

    def _messages(self, key, now):
        return list(self._history)

    def telemetry(self, key, read, written, now):
        self._reports[key] = (read > 0, now)

    def belief(self, key, now):
        if key not in self._reports:
            return "unknown"
        was_hit, at = self._reports[key]
        return "warm" if was_hit and now - at <= self.lifetime_ms else "cold"

    def govern(self, prefixes, headroom):
        classes = {prefix["id"]: self._class(prefix) for prefix in prefixes}
        rates = self._rates(prefixes)
        if len(rates) >= 3 and self._exponent(rates) <= 1:
            return {"classes": classes, "defeated": True, "warm": []}
        ranked = sorted(prefixes, key=lambda p: p["rewrite_cost"] - self._r(p) * p["saving"])
        pinned = [p for p in ranked if classes[p["id"]] == "pin"]
        lazy = [p for p in ranked if classes[p["id"]] == "lazy-rebuild"]
        return {"classes": classes, "defeated": False, "warm": self._plan(pinned, lazy, headroom)}

    def _r(self, prefix):
        return prefix["per_hour"] * self.lifetime_ms / _HOUR_MS

    def _class(self, prefix):
        r = self._r(prefix)
        if r == 0 and prefix["idle_ms"] > self.lifetime_ms:
            return "evict"
        if r >= 1:
            return "ride-natural"
        return "pin" if r * prefix["saving"] > prefix["rewrite_cost"] else "lazy-rebuild"

    def _rates(self, prefixes):
        return sorted((p["per_hour"] for p in prefixes if p["per_hour"] > 0), reverse=True)

    def _exponent(self, rates):
        xs = [math.log(rank) for rank in range(1, len(rates) + 1)]
        mean = sum(xs) / len(xs)
        rise = sum((x - mean) * math.log(rate) for x, rate in zip(xs, rates))  # noqa: B905
        return -rise / sum((x - mean) ** 2 for x in xs)

    def _plan(self, pinned, lazy, headroom):
        return self._take(pinned + lazy, headroom["requests"], headroom["tokens"])[0]

    def _take(self, prefixes, requests, tokens):
        chosen = []
        for prefix in prefixes:
            if len(chosen) < requests and prefix["tokens"] <= tokens:
                chosen.append(prefix["id"])
                tokens -= prefix["tokens"]
        return chosen, tokens


class Journalled(ctxspec.Cache):
    """Sends a canonical head, keeps its beliefs on disk, and warms the cheapest prefixes.

    A reported write makes a key warm, and a request renews a key that is still warm.
    """

    lifetime_ms = 1_800_000
    governor = True

    def __init__(self, directory):
        super().__init__(directory)
        self._turns = []
        self._deadlines = {}
        self._journal = directory / "deadlines.jsonl"
        if self._journal.exists():
            with self._journal.open() as lines:
                self._deadlines = dict(map(json.loads, lines))

    def say(self, role, text):
        self._turns.append((role, text))

    def request(self, model, instructions, tools, now):
        wire = json.dumps(sorted(tools, key=lambda tool: tool["name"]), sort_keys=True)
        digest = hashlib.blake2b(digest_size=16)
        for part in (model, instructions, wire):
            data = part.encode()
            digest.update(len(data).to_bytes(8, "big") + data)
        key = digest.hexdigest()
        if self.belief(key, now) == "warm":
            self._deadlines[key] = now + self.lifetime_ms
        return {
            "key": key,
            "instructions": instructions + "\n\nThe conversation follows.",
            "tools": json.loads(wire),
            "messages": [text for _, text in self._turns] + [f"({len(self._turns)} so far)"],
        }

    def telemetry(self, key, read, written, now):
        self._deadlines[key] = now + self.lifetime_ms if read or written else None
        self._record(key, self._deadlines[key])

    def _record(self, key, deadline):
        with self._journal.open("a") as journal:
            journal.write(json.dumps([key, deadline]) + "\n")

    def belief(self, key, now):
        deadline = self._deadlines.get(key)
        if deadline is None:
            return "cold" if key in self._deadlines else "unknown"
        return "warm" if now <= deadline else "unknown"

    def govern(self, prefixes, headroom):
        classes = {prefix["id"]: self._class(prefix) for prefix in prefixes}
        logs = sorted((math.log(p["per_hour"]) for p in prefixes if p["per_hour"]), reverse=True)
        ranks = [math.log(rank + 1) for rank in range(len(logs))]
        defeated = len(logs) < 3 or statistics.linear_regression(ranks, logs).slope > -1.05
        warm, spent = [], 0
        wanted = [p for p in prefixes if not defeated and classes[p["id"]] != "evict"]
        for prefix in sorted(wanted, key=lambda p: p["tokens"]):
            spent += prefix["tokens"]
            if spent > headroom["tokens"] or len(warm) >= headroom["requests"]:
                break
            warm.append(prefix["id"])
        return {"classes": classes, "defeated": defeated, "warm": warm}

    def _arrivals(self, prefix):
        return prefix["per_hour"] * self.lifetime_ms / _HOUR_MS

    def _class(self, prefix):
        r = self._arrivals(prefix)
        cases = {
            "evict": r == 0 and prefix["idle_ms"] >= self.lifetime_ms,
            "ride-natural": r >= 1,
            "pin": r * prefix["saving"] >= prefix["rewrite_cost"],
        }
        return next((name for name, applies in cases.items() if applies), "lazy-rebuild")


class ShardsBusyKeys(InMemory):
    """Spreads a head over further keys once it gets more than 15 requests in a minute."""

    breaks = "key-stable"

    def __init__(self, directory):
        super().__init__(directory)
        self._recent = {}

    def _key(self, head, now):
        key = super()._key(head, now)
        recent = [at for at in self._recent.get(key, []) if now - at < 60_000]
        self._recent[key] = [*recent, now]
        shard = len(recent) // 15
        return super()._key([key, shard], now) if shard else key


class ReusesKeyOfEqualHead(InMemory):
    """Skips hashing if the head `==` the last one. In Python, false == 0 and true == 1."""

    breaks = "key-distinct"
    _last = (None, None)

    def _key(self, head, now):
        if head != self._last[0]:
            self._last = (copy.deepcopy(head), super()._key(head, now))
        return self._last[1]


class LanguageHintInHead(InMemory):
    """Adds a hint to the instructions while the latest message has letters outside ASCII."""

    breaks = "stable-head"

    def _instructions(self, instructions):
        latest = self._history[-1] if self._history else ""
        if any(letter.isalpha() and not letter.isascii() for letter in latest):
            return instructions + "\nAnswer in the language of the user."
        return instructions


class ClipsHistoryWhenCold(InMemory):
    """Clips long earlier messages if the cache is cold, since they would be paid for in full."""

    breaks = "same-content"

    def _messages(self, key, now):
        messages = super()._messages(key, now)
        if self.belief(key, now) == "cold":
            messages[:-1] = [text[:4000] for text in messages[:-1]]
        return messages


class JournalsNoMisses(Journalled):
    """Writes down only real deadlines, so a restart undoes a reported miss."""

    breaks = "belief-follows-telemetry"

    def _record(self, key, deadline):
        if deadline is not None:
            super()._record(key, deadline)


class RoundsArrivals(Journalled):
    """Rounds r to two places, as on a dashboard. A rare but valuable prefix is then evicted."""

    breaks = "prefix-classes"

    def _arrivals(self, prefix):
        return round(super()._arrivals(prefix), 2)


class SecondPassRecountsRequests(InMemory):
    """After the pins, it warms lazy prefixes with the tokens left, but all the requests again."""

    breaks = "within-headroom"

    def _plan(self, pinned, lazy, headroom):
        chosen, tokens = self._take(pinned, headroom["requests"], headroom["tokens"])
        if len(chosen) < headroom["requests"]:
            chosen += self._take(lazy, headroom["requests"], tokens)[0]
        return chosen


class TiedRatesCountOnce(InMemory):
    """Collects the rates in a set, so a long flat tail of equal rates is a single point."""

    breaks = "flat-is-defeated"

    def _rates(self, prefixes):
        return sorted({p["per_hour"] for p in prefixes if p["per_hour"] > 0}, reverse=True)
