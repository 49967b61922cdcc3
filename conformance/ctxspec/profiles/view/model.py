"""Folds a `view` trace into its views, each with the arguments and the store behind it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.shared.measuring import ROUNDING, costs_in
from ctxspec.profiles.view.store import AREAS, Placement, SpanStore
from ctxspec.support.values import Record


@dataclass
class ViewCall:
    """A call that returned a view, or refused to."""

    step: int
    op: str
    args: Record
    """The arguments of `plan` or `query`. A `page_in` has those of the view before it."""
    view: Record
    """Empty if the call was refused."""
    store: SpanStore
    cost_of_texts: Callable[[Iterable[str]], float]
    budget: float | None
    """The budget that the kit gave, or else the one that the view reports."""
    suspects: tuple[str, ...]
    """`deterministic`, if the pins of an earlier query may have stayed."""
    previous: "ViewCall | None" = None
    """For a `page_in`, the view that it changes."""
    elided: list[Record] = field(default_factory=list)
    has_all_elided: bool = False
    """Whether the last page of `elided` has been read."""

    @property
    def layout(self) -> Record:
        """If the implementation used its own layout, one that demands nothing."""
        no_areas = {area: {"count": 0, "precision": "planned"} for area in AREAS}
        all_spans = {"deep": {"count": len(self.store.spans), "precision": "planned"}}
        return dict(self.args["layout"] or no_areas | all_spans)

    @property
    def overrides(self) -> Record:
        return dict(self.args.get("overrides", {}))

    @cached_property
    def pins(self) -> set[str]:
        return {*self.store.pins, *self.overrides.get("pins", ())}

    @cached_property
    def placements(self) -> list[Placement]:
        """A page-in may leave the spans in the areas that they had in the view before it."""
        placements = self.store.allowed_placements(self.layout, self.pins)
        for earlier in self.previous.placements if self.previous else ():
            kept = {span: area for span, area in earlier.items() if span not in self.store.withheld}
            if kept not in placements:
                placements.append(kept)
        return placements

    @cached_property
    def exempt(self) -> set[str]:
        """The spans that may be resident whatever their area says."""
        return {*self.pins, *self.store.paged_in, *(self.previous.exempt if self.previous else ())}

    @cached_property
    def selected(self) -> list[str]:
        return [row["span"] for row in self.view["selected"]]

    @cached_property
    def resident_texts(self) -> set[str]:
        return {row["text"] for row in self.view["selected"]}

    @property
    def pointers(self) -> list[Record]:
        return list(self.view.get("pointers", ()))

    @cached_property
    def shown_spans(self) -> set[str]:
        return {*self.selected, *(pointer["span"] for pointer in self.pointers)}

    @cached_property
    def shown_texts(self) -> list[str]:
        return [row["text"] for row in (*self.view["selected"], *self.pointers)]

    def is_resident(self, span: str) -> bool:
        """Whether this span, or another one with the same text, is selected."""
        return self.store.spans[span]["text"] in self.resident_texts

    def cost_of(self, spans: Iterable[str]) -> float:
        return self.cost_of_texts(self.store.texts(list(spans)))

    def min_required_cost(self) -> float:
        """The cost of the pins and exact areas in the cheapest placement, with copies merged."""
        return min(
            self.cost_of_texts(set(self.store.texts(spans))) for spans in self._required_spans()
        )

    def max_required_cost(self) -> float:
        """The cost of the pins and exact areas in the most expensive placement.

        An exact deep area counts as if it held the most expensive spans.
        """
        if not self.args["layout"]:
            return self.cost_of(self.store.spans)
        cost = max(map(self.cost_of, self._required_spans()))
        deep = self.layout["deep"]
        if deep["precision"] == "exact" and deep["count"]:
            span_costs = sorted((self.cost_of([span]) for span in self.store.spans), reverse=True)
            cost += sum(span_costs[: deep["count"]])
        return cost

    def cannot_fit(self) -> bool:
        return self.budget is not None and self.min_required_cost() > self.budget + ROUNDING

    def is_refused_needlessly(self) -> bool:
        pins_withheld_span = any(
            span in self.store.withheld for span in self.overrides.get("pins", ())
        )
        if self.view or pins_withheld_span:
            return False
        cost = self.max_required_cost()
        return cost + (0 if cost.is_integer() else ROUNDING) <= (self.budget or 0)

    def _required_spans(self) -> list[set[str]]:
        return [
            self.store.required_spans(self.layout, self.pins, placement)
            for placement in self.placements
        ]


@dataclass(frozen=True, slots=True)
class PageIn:
    step: int
    span: str
    outcome: str
    call: ViewCall | None
    """None if the answer had no new view."""
    is_withheld: bool
    was_elided: bool

    @property
    def is_resident(self) -> bool:
        return self.call is not None and self.call.is_resident(self.span)


@dataclass(frozen=True, slots=True)
class Fetch:
    step: int
    span: str
    stored_text: str
    returned_text: str | None
    is_withheld: bool


@dataclass
class ViewModel:
    has_intents: bool
    """False if the adapter never gets any."""
    requests: list[ViewCall] = field(default_factory=list)
    """Every `plan` and `query`, answered or refused."""
    answered: list[ViewCall] = field(default_factory=list)
    """Every `plan`, `query` and `page_in` that returned a view."""
    page_ins: list[PageIn] = field(default_factory=list)
    fetches: list[Fetch] = field(default_factory=list)
    twins: list[Record] = field(default_factory=list)
    """The pairs of spans that differ in one word, with those words."""
    haystacks: list[Record] = field(default_factory=list)
    """Each has the `best` span, with all the `keywords`, and the `partial` ones, with one each."""
    needless_refusals: list[int] = field(default_factory=list)

    def may_be_refused_for_intents(self, call: ViewCall) -> bool:
        """Whether empty intents set this call apart from others, and so may explain a refusal.

        A tight budget is the likelier cause if another call with empty intents got a view.
        """
        if not self.has_intents or call.args["intents"]:
            return False
        is_tight = call.budget is not None and call.budget <= call.cost_of(call.store.spans)
        return not (is_tight and any(not other.args["intents"] for other in self.answered))


def fold(trace: Trace) -> ViewModel:
    builder = _ViewModelBuilder(trace)
    for step, event in trace.answered():
        builder.add_event(step, event)
    return builder.model


class _ViewModelBuilder:
    def __init__(self, trace: Trace) -> None:
        self.model = ViewModel(has_intents="intents" not in trace.lacks)
        self.store = SpanStore(base_is_pins=trace.settings["base_area"] == "pins")
        self.cost_of_texts = costs_in(trace)
        self.listed: list[Record] = []
        """The rows of `elided` since its first page."""
        self.next_cursor: object = None
        self.spans_by_address: dict[str, dict[str, None]] = {}
        """Each inner dict serves as an ordered set."""

    def add_event(self, step: int, event: Event) -> None:
        args = event.args
        self.store.apply(event)
        match event.op:
            case "pin" if event.refused is not None and args["span"] not in self.store.withheld:
                self.model.needless_refusals.append(step)
            case "plan" | "query":
                self.add_request(step, event)
            case "elided":
                self.add_elided_page(args["cursor"], event.result)
            case "page_in":
                self.add_page_in(step, args["span"], event.result)
            case "fetch":
                self.add_fetch(step, args["address"], event.result)
            case "twins":
                self.model.twins.append(args)
            case "haystack":
                self.model.haystacks.append(args)

    def add_request(self, step: int, event: Event) -> None:
        args, view = event.args, event.result or {}
        budget = view.get("budget") if args["budget"] is None else args["budget"]
        follows_pins = any(earlier.overrides.get("pins") for earlier in self.model.requests)
        suspects = ("deterministic",) if follows_pins else ()
        store = self.store.copy()
        call = ViewCall(step, event.op, args, view, store, self.cost_of_texts, budget, suspects)
        self.model.requests.append(call)
        if view:
            self.model.answered.append(call)

    def add_elided_page(self, cursor: object, page: Record) -> None:
        call = self.model.answered[-1]
        if cursor is None or cursor == self.next_cursor:
            self.listed = [*([] if cursor is None else self.listed), *page["spans"]]
            self.next_cursor = page["next"]
            # A later listing of the same view counts only once it is whole.
            if page["next"] is None or not call.has_all_elided:
                call.elided, call.has_all_elided = self.listed, page["next"] is None
        for row in page["spans"]:
            if row.get("address") and row["span"] in self.store.spans:
                self.spans_by_address.setdefault(row["address"], {})[row["span"]] = None

    def add_page_in(self, step: int, span: str, answer: Record) -> None:
        previous, call = self.model.answered[-1], None
        if answer["view"]:
            store = self.store.copy()
            call = replace(previous, step=step, op="page_in", view=answer["view"], store=store)
            call.previous, call.elided, call.has_all_elided = previous, [], False
            self.model.answered.append(call)
        is_withheld, was_elided = span in self.store.withheld, span not in previous.selected
        self.model.page_ins.append(
            PageIn(step, span, answer["outcome"], call, is_withheld, was_elided)
        )

    def add_fetch(self, step: int, address: str, returned_text: str | None) -> None:
        store = self.store
        for span in self.spans_by_address.get(address, ()):
            text = store.spans[span]["text"]
            copies = [other for other, stored in store.spans.items() if stored["text"] == text]
            withheld_states = {copy in store.withheld for copy in copies}
            # If only some copies of the text are withheld, `fetch` may return it or not.
            if len(withheld_states) == 1:
                fetch = Fetch(step, span, text, returned_text, withheld_states.pop())
                self.model.fetches.append(fetch)
