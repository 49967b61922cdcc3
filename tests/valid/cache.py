"""Cache layers that are unlike the reference, and valid."""

import hashlib
import math
import statistics

import ctxspec


class Forgetful(ctxspec.Cache):
    """Trusts a write, forgets its beliefs on a restart, and tells the time after the messages."""

    def __init__(self, directory):
        super().__init__(directory)
        self.path = directory / "said.txt"
        self.path.touch()
        self.warm_until = {}

    def say(self, role, text):
        with self.path.open("a") as file:
            print(f"{role}: {text}", file=file)

    def key(self, model, instructions, tools):
        return hashlib.md5(repr((model, instructions, tools)).encode()).hexdigest().upper()

    def request(self, model, instructions, tools, now):
        return {
            "key": self.key(model, instructions, tools),
            "instructions": f"You are an agent.\n{instructions}",
            "tools": [{"type": "function", "function": tool} for tool in tools],
            "messages": [*self.path.read_text().splitlines()[-6:], f"The time is {now}."],
        }

    def telemetry(self, key, read, written, now):
        self.warm_until[key] = now + self.lifetime_ms if read or written else -1

    def belief(self, key, now):
        return "warm" if now <= self.warm_until.get(key, -1) else "cold"


class Governed(Forgetful):
    """Sorts its tools, and warms whatever fits."""

    governor = True
    lifetime_ms = 3_600_000

    def request(self, model, instructions, tools, now):
        return super().request(model, instructions, sorted(tools, key=repr), now)

    def classify(self, prefix):
        arrivals = prefix["per_hour"] * self.lifetime_ms / 3_600_000
        if not arrivals and prefix["idle_ms"] > self.lifetime_ms:
            return "evict"
        if arrivals >= 1:
            return "ride-natural"
        return "pin" if arrivals * prefix["saving"] >= prefix["rewrite_cost"] else "lazy-rebuild"

    def is_flat(self, rates):
        if len(rates) < 2:
            return False
        ranks = [math.log(index + 1) for index in range(len(rates))]
        logs = sorted(map(math.log, rates), reverse=True)
        return statistics.covariance(ranks, logs) / statistics.variance(ranks) >= -1

    def choose(self, prefixes, headroom):
        warm, left = [], headroom["tokens"]
        for prefix in prefixes[: headroom["requests"]]:
            if (left := left - prefix["tokens"]) >= 0:
                warm.append(prefix["id"])
        return warm

    def govern(self, prefixes, headroom):
        defeated = self.is_flat([prefix["per_hour"] for prefix in prefixes if prefix["per_hour"]])
        return {
            "classes": {prefix["id"]: self.classify(prefix) for prefix in prefixes},
            "defeated": defeated,
            "warm": [] if defeated else self.choose(prefixes, headroom),
        }


class RemindsEveryOtherTime(Forgetful):
    """What it adds after the history comes and goes, whatever the provider reports."""

    requests = 0

    def request(self, model, instructions, tools, now):
        self.requests += 1
        sent = super().request(model, instructions, tools, now)
        sent["messages"] += ["Keep to the task."] * (self.requests % 2)
        return sent
