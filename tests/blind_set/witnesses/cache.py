"""Witnesses for the `cache` set."""

ROOM = {"requests": 2, "tokens": 1000}


def tool(name, **properties):
    parameters = {"type": "object", "properties": properties}
    return {"name": name, "description": "A tool.", "parameters": parameters}


def prefix(name, per_hour, **more):
    usual = {"idle_ms": 0, "tokens": 100, "saving": 100, "rewrite_cost": 1}
    return {"id": name, "per_hour": per_hour, **usual, **more}


def ordinary_use(design, directory):
    cache, tools = design(directory), [tool("read", path={"type": "string"})]
    cache.say("user", "Hello")
    first = cache.request("m", "Be brief.", tools, 0)
    key = first["key"]
    assert len(key) == 32 and first["messages"] == ["Hello"] and first["tools"] == tools
    assert cache.belief(key, 0) == "unknown"
    cache.telemetry(key, 50, 0, 1)
    assert cache.belief(key, 2) == "warm"
    assert cache.request("m", "Be brief.", tools, 3) == first
    assert cache.request("n", "Be brief.", tools, 3)["key"] != key
    assert cache.belief(key, 4 + design.lifetime_ms) != "warm"
    if design.governor:
        plan = cache.govern([prefix("a", 36), prefix("b", 9), prefix("c", 4)], ROOM)
        assert plan["classes"] == {"a": "ride-natural", "b": "pin", "c": "pin"}
        assert not plan["defeated"] and plan["warm"] == ["b", "c"]


def witness_KeyDropsTitles(design, directory):
    cache = design(directory)
    one = cache.request("m", "i", [tool("issue")], 0)
    other = cache.request("m", "i", [tool("issue", title={"type": "string"})], 0)
    assert one["key"] != other["key"]


def witness_ToolsInOrderOfArrival(design, directory):
    cache, both = design(directory), [tool("a"), tool("b")]
    cache.request("m", "i", both[1:], 0)
    key = cache.request("m", "i", both, 0)["key"]
    cache.close()
    assert design(directory).request("m", "i", both, 0)["key"] == key


def witness_AnnouncesHandover(design, directory):
    cache = design(directory)
    cache.say("user", "Hi")
    first = cache.request("m", "i", [], 0)
    cache.say("assistant", "Hello")
    cache.request("n", "i", [], 1)
    assert cache.request("m", "i", [], 2)["instructions"] == first["instructions"]


def witness_TrimsWhenCold(design, directory):
    cache = design(directory)
    for role, text in [("user", "log " * 800), ("assistant", "Seen."), ("user", "And?")]:
        cache.say(role, text)
    first = cache.request("m", "i", [], 0)
    cache.telemetry(first["key"], 0, 0, 1)
    assert cache.request("m", "i", [], 2) == first


def witness_MissIsNotJournalled(design, directory):
    cache = design(directory)
    key = cache.request("m", "i", [], 0)["key"]
    cache.telemetry(key, 50, 0, 1)
    cache.telemetry(key, 0, 0, 2)
    cache.close()
    assert design(directory).belief(key, 3) != "warm"


def witness_RoundsArrivals(design, directory):
    daily = prefix("a", 1 / 24, idle_ms=design.lifetime_ms * 2)
    assert design(directory).govern([daily], ROOM)["classes"] == {"a": "lazy-rebuild"}


def witness_EmptyPrefixesAreFree(design, directory):
    prefixes = [prefix("a", 9), prefix("b", 2), prefix("c", 1, tokens=0)]
    assert len(design(directory).govern(prefixes, ROOM)["warm"]) <= ROOM["requests"]


def witness_FitsTheTopHundred(design, directory):
    prefixes = [prefix(str(rank), 1000 / min(rank, 100) ** 1.3) for rank in range(1, 601)]
    assert design(directory).govern(prefixes, ROOM)["defeated"]
