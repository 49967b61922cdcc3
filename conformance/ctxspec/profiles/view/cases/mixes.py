"""`view` cases in which any two features of a span and its layout meet."""

from itertools import product

from ctxspec.profiles.shared.generating.covering import mixes
from ctxspec.profiles.view.cases.actions import EMPTY_AREAS, ViewPlanBuilder
from ctxspec.profiles.view.store import AREAS
from ctxspec.support.values import Record

_WORD = "zorbulax"
_PRECISIONS = ("exact", "planned", "pointer")
_ROOMY: list[Record] = [{"room": 100}, {"room": 200, "intents": []}, {"room": 900}]

MIXES = mixes(
    {
        # The calls on the span, and how many times each query pins it.
        "state": [
            ((), 0),
            (("pin",), 0),
            ((), 2),
            (("pin",), 1),
            (("pin", "unpin"), 0),
            (("pin", "seal"), 0),
            (("tombstone", "pin"), 0),
        ],
        "area": AREAS,
        # The calls on another span with the same text, if there is one.
        "copy": [None, (), ("pin",), ("seal",)],
        "other_areas": [None, *_PRECISIONS],
        "tight_precision": _PRECISIONS,
        "words": [1, 8, 80],
        "kind": [("user", "turn"), ("tool", "durable"), ("system", "bounded")],
        "copy_is_newest": [False, True],
        "user_span_at": [None, 0, 1],  # before the system spans, or between them
        "is_wide": [False, True],
        "withholding": ["seal", "tombstone"],
        "restarts": [False, True],
    }
)


class MixBuilder(ViewPlanBuilder):
    def around_one_span(self, mix: Record) -> None:
        at = self.fill_areas(mix)
        calls, query_pins = mix["state"]
        for call in calls:
            self.mark(call, at)
        if mix["restarts"]:
            self.add_restart()
        pins = {"pins": [at] * query_pins} if query_pins else {}
        for precision in self.rng.sample(_PRECISIONS, 3):
            options: Record = {"areas": _areas(mix, precision), "intents": [_WORD], **pins}
            self.add("show", **options, room=0)
            self.add("show", **options | self.rng.pick(_ROOMY))
        options["areas"] = _areas(mix, mix["tight_precision"])
        self.add("show", **options, room=0, offset=-1)
        partly = options | {"intents": [], "room": self.rng.pick([40, 80])}
        self.add("show", **partly)
        self.restarts(not mix["restarts"] and mix["is_wide"])
        self.add("show", **partly, query=not mix["is_wide"])
        self.add("refer", at=at)
        self.add("recover", at=0, count=self.span_count)
        # By now the span is in every cache that the implementation has.
        self.mark(mix["withholding"], at)
        self.add("recover", at=0, count=1)
        self.add("show", **options, room=100)
        if not pins:
            self.add("show", **options, room=100, query=True)

    def fill_areas(self, mix: Record) -> int:
        """Add two spans for each area. Returns the position of the span that the case is about."""
        role, durability = mix["kind"]
        has_copy = mix["copy"] is not None
        for area, place in product(("base", "deep", "recent", "current"), (0, 1)):
            usual_role = "system" if area == "base" else "assistant"
            if area == "base" and place == mix["user_span_at"]:
                self.add_spans(1, "user", words=4)
            if area == mix["area"] and place == 1:
                copies = 2 if has_copy and not mix["copy_is_newest"] else 1
                self.add(
                    "add",
                    forms=[f"{{}} {_WORD}"] * copies,
                    words=mix["words"],
                    role=usual_role if area == "base" else role,
                    durability=durability,
                )
                self.span_count += copies
                at = self.span_count - 1
            elif area != mix["area"] or not has_copy or mix["copy_is_newest"]:
                self.add_spans(1, usual_role, words=4)
        if has_copy and mix["copy_is_newest"]:
            self.add("copy", at=at)
            self.span_count += 1
        for call in mix["copy"] or ():
            self.mark(call, self.span_count - 1 if mix["copy_is_newest"] else at - 1)
        return at


def _areas(mix: Record, precision: str) -> Record:
    areas, others, count = dict(EMPTY_AREAS), mix["other_areas"], 2
    if others:
        areas = {area: [2, others] for area in AREAS}
        # With an exact deep area, too many refusals would be allowed.
        areas["deep"] = [0 if others == "exact" else 1, others]
    if mix["area"] == "deep":
        count = 1
    elif mix["area"] == "recent" and not others:
        count = 4  # It starts at the newest span.
    return areas | {mix["area"]: [500 if mix["is_wide"] else count, precision]}
