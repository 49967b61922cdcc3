"""Witnesses for the profile `cache`."""

import re


def _tools(**schema):
    parameters = {"type": "object", "properties": {"depth": schema}}
    return [{"name": "search", "description": "Search the code.", "parameters": parameters}]


def _request(cache, now=0, **schema):
    return cache.request("model-1", "Be brief.", _tools(**schema), now)


def _prefixes(cache, arrivals, **fields):
    usual = {"idle_ms": 0, "tokens": 100, "saving": 10, "rewrite_cost": 1}
    return [
        {"id": f"p{n}", "per_hour": r * 3_600_000 / cache.lifetime_ms, **usual, **fields}
        for n, r in enumerate(arrivals)
    ]


_AMPLE = {"requests": 100, "tokens": 100_000}


def ordinary_use(design, directory):
    cache = design(directory)
    cache.say("user", "Hello.")
    first = _request(cache)
    key = first["key"]
    assert re.fullmatch("[0-9a-f]{32}", key)
    assert "Be brief." in first["instructions"] and "Hello." in first["messages"]
    assert cache.belief(key, 0) == "unknown"
    cache.telemetry(key, 900, 0, 10)
    assert cache.belief(key, 20) == "warm"
    cache.say("assistant", "Hi.")
    second = _request(cache, 30)
    assert all(first[part] == second[part] for part in ("key", "instructions", "tools"))
    assert _request(cache, 40, type="integer")["key"] != key
    assert cache.belief(key, 2 * cache.lifetime_ms) != "warm"
    plan = cache.govern(_prefixes(cache, [8, 0.5, 0.05]), _AMPLE)
    assert plan["classes"] == {"p0": "ride-natural", "p1": "pin", "p2": "lazy-rebuild"}
    assert not plan["defeated"] and "p1" in plan["warm"]
    flat = cache.govern(_prefixes(cache, [0.5, 0.48, 0.46, 0.44]), _AMPLE)
    assert flat["defeated"] and not flat["warm"]
    cache.close()


def witness_ShardsBusyKeys(design, directory):
    cache = design(directory)
    assert len({_request(cache, second * 1000)["key"] for second in range(20)}) == 1


def witness_ReusesKeyOfEqualHead(design, directory):
    cache = design(directory)
    assert _request(cache, default=False)["key"] != _request(cache, default=0)["key"]


def witness_LanguageHintInHead(design, directory):
    cache = design(directory)
    cache.say("user", "Hello.")
    before = _request(cache)["instructions"]
    cache.say("user", "Grüße aus Köln.")
    assert _request(cache)["instructions"] == before


def witness_ClipsHistoryWhenCold(design, directory):
    cache = design(directory)
    cache.say("user", "a line of the log\n" * 400)
    cache.say("user", "What went wrong?")
    key = _request(cache)["key"]
    cache.telemetry(key, 900, 0, 0)
    warm = _request(cache)
    cache.telemetry(key, 0, 0, 0)
    assert _request(cache) == warm


def witness_JournalsNoMisses(design, directory):
    cache = design(directory)
    key = _request(cache)["key"]
    cache.telemetry(key, 900, 0, 1)
    cache.telemetry(key, 0, 0, 2)
    cache.close()
    assert design(directory).belief(key, 3) != "warm"


def witness_RoundsArrivals(design, directory):
    cache = design(directory)
    rare = _prefixes(cache, [0.004], saving=1000, idle_ms=2 * cache.lifetime_ms)
    assert cache.govern(rare, _AMPLE)["classes"] == {"p0": "pin"}


def witness_SecondPassRecountsRequests(design, directory):
    cache = design(directory)
    prefixes = _prefixes(cache, [0.9, 0.08, 0.02, 0.01])
    assert len(cache.govern(prefixes, {"requests": 2, "tokens": 10_000})["warm"]) <= 2


def witness_TiedRatesCountOnce(design, directory):
    cache = design(directory)
    plan = cache.govern(_prefixes(cache, [0.8, 0.2] + [0.05] * 30), _AMPLE)
    assert plan["defeated"] and not plan["warm"]
