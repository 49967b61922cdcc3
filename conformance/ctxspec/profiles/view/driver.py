"""Makes the calls of a `view` plan. After each view, reads the whole list of elided spans."""

import math
import re

from ctxspec.model.plan import Step
from ctxspec.model.trace import Event
from ctxspec.profiles.shared.measuring import CostMeter
from ctxspec.profiles.shared.recorder import Recorder
from ctxspec.profiles.shared.texts import MARKER, TextWriter
from ctxspec.profiles.view.store import SpanStore
from ctxspec.support.values import Json, Record

_DEFAULT_AREAS = {
    "base": [8, "exact"],
    "current": [1, "exact"],
    "recent": [4, "planned"],
    "deep": [4, "planned"],
}


class ViewDriver:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.meter = CostMeter(recorder)
        self.writer = TextWriter(recorder.salt)
        self.store = SpanStore(base_is_pins=recorder.settings["base_area"] == "pins")
        self.addresses: dict[str, str] = {}
        self.last_budget: int | None = None
        self.elided: list[str] | None = None
        """The spans that the last view left out, or None if that view was refused."""

    def perform(self, step: Step) -> Event | None:
        args = step.args
        match step.op:
            case "add":
                self._add(args)
            case "twins":
                self._append_twins(args)
            case "haystack":
                self._append_haystack(args["keywords"], args["count"], args.get("repeats", 1))
            case "copy":
                for span in self._spans_at(args["at"]):
                    text = self.store.spans[span]["text"] + args.get("ending", "")
                    self._append("tool", text, "turn")
            case "mark":
                for span in self._spans_at(args["at"], args.get("count", 1)):
                    self._call(args["call"], span=span)
            case "show":
                self._show(args)
            case "refer":
                self._refer(args["at"], args.get("elided", False), args.get("seal", False))
            case "recover":
                self._recover(args["at"], args["count"], args.get("unknown", False))
            case "page_in" | "elided" | "relist" if self.elided is None:
                pass  # There is no view to refer to.
            case "relist":
                self._read_elided()
            case _:
                return self._call(step.op, **args)
        return None

    def _call(self, op: str, /, **args: Json) -> Event:
        if op == "append":
            self.meter.cost(args["text"])
        event = self.recorder.call(op, **args)
        self.store.apply(event)
        view = None
        if op in ("plan", "query"):
            self.elided, view = None, event.result
        elif op == "page_in":
            view = event.result["view"]
        if view:
            # Measuring puts the costs into the trace, where the checks read them.
            self.meter.total(row["text"] for row in (*view["selected"], *view.get("pointers", ())))
            self._read_elided()
        return event

    def _read_elided(self) -> None:
        self.elided, cursor = [], None
        for _ in range(len(self.store.spans) + 2):  # A faulty cursor may never end.
            page = self.recorder.call("elided", cursor=cursor).result
            known = [row for row in page["spans"] if row["span"] in self.store.spans]
            self.elided += (row["span"] for row in known)
            self.addresses |= {row["span"]: row["address"] for row in known if row.get("address")}
            if (cursor := page["next"]) is None or len(self.elided) > len(self.store.spans):
                break

    def _spans_at(self, at: int, count: int = 1) -> list[str]:
        return _wrapping_slice(list(self.store.spans), at, count)

    def _add(self, args: Record) -> None:
        def invent() -> str:
            return self.writer.invent(args.get("words", 10), args.get("style", "prose"))

        role, durability = args.get("role", "user"), args.get("durability", "turn")
        if "forms" in args:
            text = invent()
            for form in args["forms"]:
                self._append(role, form.replace("{}", text), durability)
            return
        for span in args.get("ids", [None] * args.get("count", 1)):
            self._append(role, invent(), durability, span)

    def _append(self, role: str, text: str, durability: str, span: str | None = None) -> str:
        span = span or f"#{len(self.store.spans) + 1}"
        self._call("append", span=span, role=role, text=text, durability=durability)
        return span

    def _append_twins(self, args: Record) -> None:
        body = MARKER.sub("", self.writer.invent(args.get("words", 12), "prose")).strip()
        words, keywords = body.split(" "), args["keywords"]
        at = len(words) // 2 if args.get("middle") else len(words) if args.get("last") else 0
        spans = [
            self._append(
                args.get("role", "assistant"),
                self.writer.quote(" ".join([*words[:at], keyword, *words[at:]])),
                durability,
            )
            for keyword, durability in zip(keywords, args["durabilities"], strict=True)
        ]
        self.recorder.note("twins", {"spans": spans, "keywords": keywords})

    def _append_haystack(self, keywords: list[str], count: int, repeats: int) -> None:
        def append(words: list[str]) -> str:
            return self._append("assistant", self.writer.quote(" ".join(words)), "turn")

        # The padding makes each partial match cost more, so the best match fits wherever one does.
        padding = ["padding"] * (len(keywords) + len("".join(keywords).encode()) // 7)
        partial = [append([keyword] * repeats + padding) for keyword in keywords]
        best = append(keywords)
        partial += [append([keyword] * repeats + padding) for keyword in keywords * count]
        self.recorder.note("haystack", {"best": best, "partial": partial, "keywords": keywords})

    def _show(self, options: Record) -> None:
        areas = _DEFAULT_AREAS | options.get("areas", {})
        if self.store.base_is_pins:
            areas["base"] = [len(self.store.spans), "exact"]
        layout = {
            area: {"count": count, "precision": precision}
            for area, (count, precision) in areas.items()
        }
        overrides: Record = {key: options[key] for key in ("horizon", "weights") if key in options}
        if pins := [span for at in options.get("pins", ()) for span in self._spans_at(at)]:
            overrides["pins"] = pins
        budget = (
            self._budget(options, layout, {*self.store.pins, *pins}) if "room" in options else None
        )
        if options.get("same_budget") and self.last_budget is not None:
            budget = self.last_budget
        self.last_budget = budget
        args = {"budget": budget, "layout": layout, "intents": options.get("intents", [])}
        if options.get("query") or overrides:
            if not self.recorder.settings["query_takes_layout"]:
                args["layout"] = None
                if not overrides:
                    self._call("plan", **args)
            self._call("query", **args, overrides=overrides)
        else:
            self._call("plan", **args)

    def _budget(self, options: Record, layout: Record, pins: set[str]) -> int:
        """The cost of the required spans, plus `room` percent of the rest, plus `offset`."""
        store, total = self.store, self.meter.total
        required = max(
            total(store.texts(store.required_spans(layout, pins, placement)))
            for placement in store.placements(layout, pins)
        )
        rest = total(store.texts(store.spans)) - required
        if "room_of" in options:
            rest = total(store.texts(self._spans_at(options["room_of"])))
        budget = math.ceil(required + rest * int(options["room"]) / 100)
        return max(0, budget + int(options.get("offset", 0)))

    def _recover(self, at: int, count: int, is_unknown: bool) -> None:
        withheld = [span for span in self.addresses if span in self.store.withheld][:3]
        for span in _wrapping_slice(list(self.addresses), at, count) + withheld:
            address = self.addresses[span]
            self._call("fetch", address=_with_another_digit(address) if is_unknown else address)

    def _refer(self, at: int, among_elided: bool, seals_first: bool) -> None:
        if self.elided is None:
            return
        for span in _wrapping_slice(self.elided, at, 1) if among_elided else self._spans_at(at):
            if seals_first and among_elided:
                self._call("seal", span=span)
            self._call("page_in", span=span)


def _with_another_digit(address: str) -> str:
    """An address of the same form, under which probably nothing is stored."""
    return re.sub(r"[0-9](?=[^0-9]*$)", lambda digit: "8" if digit[0] == "9" else "9", address)


def _wrapping_slice(spans: list[str], at: int, count: int) -> list[str]:
    """Up to `count` spans from position `at` on, wrapping around at the end."""
    return [spans[(at + offset) % len(spans)] for offset in range(min(count, len(spans)))]
