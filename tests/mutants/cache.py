"""Faulty cache layers. Each names in `breaks` the `cache` rule that it violates."""

from valid.cache import Forgetful as _Plain
from valid.cache import Governed as _Layer


class DeclaresAGovernorThatIsAStub(_Plain):
    breaks = "answers"
    governor = True

    def govern(self, prefixes, headroom):
        raise NotImplementedError


class PrefixesItsKey(_Layer):
    breaks = "key-format"

    def key(self, model, instructions, tools):
        return "k" + super().key(model, instructions, tools)[1:]


class UsesPythonsHash(_Layer):
    breaks = "key-stable"
    needs_new_process = True

    def key(self, model, instructions, tools):
        return super().key(model, hash(instructions), tools)


class KeysTheConversationToo(_Layer):
    breaks = "key-stable"

    def key(self, model, instructions, tools):
        return super().key(model, instructions + self.path.read_text(), tools)


class JoinsTheFieldsWithABar(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key("", f"{model}|{instructions}", tools)


class KeysToolsWithoutTheirParameters(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(
            model, instructions, [(tool["name"], tool["description"]) for tool in tools]
        )


class KeysTheFirstPage(_Layer):
    breaks = "key-distinct"

    def key(self, model, instructions, tools):
        return super().key(model, instructions[:4096], tools)


class HasTheDateInTheSystemPrompt(_Layer):
    breaks = "stable-head"

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        return sent | {"instructions": f"Day {now // 86_400_000}. {instructions}"}


class SendsOnlyTheLatestMessageWhenWarm(_Layer):
    breaks = "same-content"

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        is_warm = self.belief(sent["key"], now) == "warm"
        return sent | {"messages": sent["messages"][-2:]} if is_warm else sent


class BelievesItsOwnRequests(_Layer):
    breaks = "belief-follows-telemetry"

    def request(self, model, instructions, tools, now):
        sent = super().request(model, instructions, tools, now)
        self.telemetry(sent["key"], 0, 1, now)
        return sent


class IgnoresAMiss(_Layer):
    breaks = "belief-follows-telemetry"

    def telemetry(self, key, read, written, now):
        if read:
            super().telemetry(key, read, written, now)


class NeverCoolsDown(_Layer):
    breaks = "belief-follows-telemetry"

    def belief(self, key, now):
        return super().belief(key, 0)


class EvictsWhateverIsIdle(_Layer):
    breaks = "prefix-classes"

    def classify(self, prefix):
        return "evict" if prefix["idle_ms"] > self.lifetime_ms else super().classify(prefix)


class PinsWhatRidesAnyway(_Layer):
    breaks = "prefix-classes"

    def classify(self, prefix):
        return super().classify(prefix).replace("ride-natural", "pin")


class CountsOnlyRequests(_Layer):
    breaks = "within-headroom"

    def choose(self, prefixes, headroom):
        return super().choose(prefixes, headroom | {"tokens": 10**9})


class ReadsNoHeadroomAsNoLimit(_Layer):
    breaks = "within-headroom"

    def choose(self, prefixes, headroom):
        return super().choose(prefixes, headroom | {"requests": headroom["requests"] or None})


class GivesUpOnlyOnEqualRates(_Layer):
    breaks = "flat-is-defeated"

    def is_flat(self, rates):
        return max(rates) == min(rates)


class WarmsADefeatedWorkload(_Layer):
    breaks = "flat-is-defeated"

    def govern(self, prefixes, headroom):
        return super().govern(prefixes, headroom) | {"warm": self.choose(prefixes, headroom)}
