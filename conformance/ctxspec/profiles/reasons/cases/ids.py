"""`reasons` cases with ids that nearly collide, with many items, and with many writes."""

from typing import Any

from ctxspec.profiles.reasons.cases.actions import ReasonsPlanBuilder, legal_ids, near_ids
from ctxspec.profiles.shared.generating.awkward import GLUES, all_near
from ctxspec.profiles.shared.generating.patterns import PATTERNS, Entries, add_pattern

# Collisions of paths, URLs and hashes, which the shared near-collisions do not have.
_SIMILAR_IDS = [
    ["a/b", "a_b", "a%2Fb", "a\\b", "a b", "a+b", "a%20b", "ab"],
    ["doc", "doc/1", "doc:1", "doc|1", "doc.json", "Doc"],
    ["a%", "a_", "ab", "a*", "a?", "a."],
    ["1", "1e0", "+1", "true", "items", "caf\u00e9", "caf?", "caf"],
    ["vault:auth#a1b2c3", "vault:auth#a1b2c4", "vault:auth", "vault://auth", "vault:auth?v=2"],
    ["path/" * 220 + "a", "path/" * 220 + "b", "a" + "/path" * 220, "b" + "/path" * 220],
    ["it's", 'it"s', "its", "it''s", "it,s", "it\u2028s"],
    [".", "..", "a/", "a", "./a", "a//"],
    ["plumless", "buckeroo", "Aa", "BB", "ab", "ba"],
    ["1.1", "1.10", "7", "007", "-0", "0", "0x7", "\u0667", "9007199254740992", "9007199254740993"],
    ["a", "#a", ";a", "-a", ".a", "~a", "[a]", "{a}", "a=b", "a.tmp", "a.json", "a\\", "NUL"],
    [f"{'long/' * 500}{middle}{'/long' * 500}" for middle in ("ab", "ba")],
    ["é", "\\u00e9", "\\xe9", "%C3%A9", "Ã©", "c3a9", "\ufffd", "?", "\uffff", "\U0010ffff"],
    ["version", "_meta", "index", "reasons", "a\\\\b", "a\\b", '"a"', "a", "[]", "{}", "NaN"],
    ["note", "note\u00a0", "\u3000note", "note\u2028", "ı", "i", "İ", "I", "i\u0307"],
    # A key that is made of an id and a code.
    ["doc", "mandatory", *legal_ids([f"doc{glue}mandatory" for glue in GLUES])],
]
_LARGE_PATTERNS = ("many", "bystanders")

# Each is a method of `IdBuilder`, with its arguments.
ID_PROBES: list[tuple[Any, ...]] = [
    *(("similar_ids", ids[::step]) for ids in _SIMILAR_IDS for step in (1, -1)),
    *[("similar_ids", [])] * 8,
    *(("pattern", name) for name in PATTERNS for _ in range(1 if name in _LARGE_PATTERNS else 3)),
    *(("unknown_ids", start) for start in (0, 1)),
    ("all_ids_restart",),
    *(("many_writes", count) for count in (140, 1030)),
]


def _all_near_ids(stem: str) -> list[str]:
    return legal_ids(all_near(stem))


class IdBuilder(ReasonsPlanBuilder):
    def put(self, item: str) -> None:
        if item not in self.items:
            self.add_item(item)
        self.write(item, self.plain_rows(1), then_look=False)

    def similar_ids(self, family: list[str]) -> None:
        """Read the ids of a family before they are added, and then write them in both orders."""
        family = family or near_ids(self.rng)
        for index, item in enumerate(family):
            self.add_item(item)
            self.read(item)
            self.write(item, [self.row("mandatory")] if index == 0 else self.plain_rows(1), False)
            self.add("get_reasons", item=item)
            self.read(*family[1:] if index == 0 else [])
        self.add("look")
        for item in reversed(family):
            self.put(item)
            self.add("get_reasons", item=item)
        self.add("look")
        self.act("restart")

    def pattern(self, name: str) -> None:
        entries = Entries(
            self.put,
            look=lambda items: self.read(*items),
            remove=lambda item: self.write(item, [], then_look=False),
            restart=self.add_restart,
            near=_all_near_ids,
            many=270,
        )
        add_pattern(self.rng, entries, name, "item")
        if name == "many":
            self.add("look")

    def unknown_ids(self, start: int) -> None:
        """An id that was never added must not match one that is nearly the same."""
        ids = _all_near_ids("item")
        self.read(ids[0])
        self.add_restart()
        for item in ids[start::2]:
            self.put(item)
        self.read(*ids)
        self.add_restart()
        self.read(*ids)

    def all_ids_restart(self) -> None:
        """Each odd id has to survive a restart, with reasons and without."""
        for item in _all_near_ids("item"):
            self.add_item(item)
        self.act("restart")
        for item in self.items:
            self.put(item)
        self.add("look")
        self.act("restart")

    def many_writes(self, count: int) -> None:
        """Enough for a journal to be compacted, while items in each state stand by."""
        for item in ("written", "cleared", "excluded", "busy"):
            self.put(item)
        self.add_item("bare")
        self.write("cleared", [], then_look=False)
        self.write("excluded", [{"code": "excluded_by_policy", "weight": 0}])
        for _ in range(count):
            self.put("busy")
        self.add("look")
        self.act("restart")
