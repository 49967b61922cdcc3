"""Checks of ranking. They look at views that had no room for all of some similar spans."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxspec.catalog.registries import registry
from ctxspec.model.trace import PASSED, Finding, Violation, require, suspecting
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.view.model import ViewCall, ViewModel
from ctxspec.support.values import Record, show

check = Checks()

_ADVANTAGES = {
    "relevance": "is the only one of the two that matches an intent",
    "recency": "is newer",
    "durability": "is more durable",
}


@dataclass(frozen=True, slots=True)
class Contest:
    """Two spans competed for one place in a view, and `winner` was selected."""

    call: ViewCall
    winner: str
    loser: str
    leads: dict[str, int]
    """For each criterion: 1 if the winner is ahead, -1 if the loser is, and 0 for a tie."""


@check
def overrides_stand(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        given = {"budget": call.args["budget"], "horizon": call.overrides.get("horizon")}
        for key, value in given.items():
            if value is not None and (reported := call.view.get(key)) != value:
                problem = f"the caller gave the {key} {value}, but the view has {show(reported)}"
                yield Violation(call.step, problem)
    for contest in _contests(model):
        weights = contest.call.overrides.get("weights", {})
        weighted = [criterion for criterion, weight in weights.items() if weight]
        # A span that is behind in nothing may have won without the weights, which proves nothing.
        if len(weighted) == 1 and -1 in contest.leads.values():
            findings = _winner_leads(contest, weighted[0], f"only {weighted[0]} has weight, and ")
            yield from suspecting(findings, *["intent-wins"] * (weighted == ["relevance"]))


@check
def intent_wins(model: ViewModel) -> Iterator[Finding]:
    yield from _decided_by(model, "relevance", tied_in=["durability"])
    for call in model.answered:
        for twins in model.twins:
            if span := _unused_match(call, twins):
                problem = f"span {span} matches an intent and fits, but was left out"
                yield Violation(call.step, problem)


@check
def newer_wins(model: ViewModel) -> Iterator[Finding]:
    yield from _decided_by(model, "recency", tied_in=["relevance", "durability"])


@check
def durable_wins(model: ViewModel) -> Iterator[Finding]:
    yield from _decided_by(model, "durability", tied_in=["relevance"])


@check
def best_match_wins(model: ViewModel) -> Iterator[Finding]:
    for call in model.answered:
        for haystack in model.haystacks:
            best = haystack["best"]
            rivals = _deep_rivals(call, haystack)
            selected = [span for span in rivals if span in call.selected]
            if selected and not call.is_resident(best):
                yield Violation(
                    call.step,
                    f"span {selected[0]} has only one word of the intents and was selected, while "
                    f"span {best} has all {len(haystack['keywords'])} and was left out",
                    suspects=("intent-wins", *["overrides-stand"] * ("weights" in call.overrides)),
                )
            elif call.is_resident(best) and len(selected) < len(rivals):
                yield PASSED


def _deep_rivals(call: ViewCall, haystack: Record) -> list[str]:
    """The partial matches that compete with the best match for a `planned` deep area."""
    weights = call.overrides.get("weights", {"relevance": 1})
    is_contest = (
        call.op != "page_in"
        and call.args["layout"]
        and call.layout["deep"]["precision"] == "planned"
        and set(" ".join(call.args["intents"]).split()) == set(haystack["keywords"])
        and [criterion for criterion, weight in weights.items() if weight] == ["relevance"]
    )
    if not is_contest:
        return []
    store, best = call.store, haystack["best"]
    ordinary = store.spans.keys() - {*call.pins, *store.asked_for, *store.withheld}
    deep = ordinary.difference(*call.placements)
    rivals = (span for span in haystack["partial"] if span in deep and best in deep)
    return [span for span in rivals if call.cost_of([span]) >= call.cost_of([best])]


def _decided_by(model: ViewModel, criterion: str, tied_in: list[str]) -> Iterator[Finding]:
    for contest in _contests(model):
        is_tied = all(contest.leads[other] == 0 for other in tied_in)
        if is_tied and "weights" not in contest.call.overrides:
            yield from _winner_leads(contest, criterion)


def _winner_leads(contest: Contest, criterion: str, preface: str = "") -> Iterator[Finding]:
    if lead := contest.leads[criterion]:
        problem = (
            f"span {contest.winner} was selected instead of span {contest.loser}, although "
            f"{preface}{contest.loser} {_ADVANTAGES[criterion]}"
        )
        yield require(lead > 0, contest.call.step, problem)


def _contests(model: ViewModel) -> Iterator[Contest]:
    for call in model.answered:
        for twins in model.twins:
            spans = twins["spans"]
            if not _planned_area(call, spans) or len({*spans}.intersection(call.selected)) != 1:
                continue
            pairs = zip(twins["spans"], twins["keywords"], strict=True)
            scores = {span: _scores(call, span, keyword) for span, keyword in pairs}
            loser, winner = sorted(scores, key=lambda span: span in call.selected)
            leads = {
                criterion: _sign(score - scores[loser][criterion])
                for criterion, score in scores[winner].items()
            }
            # The implementation's own layout may have put the newer span into an exact area.
            if not call.args["layout"] and leads["recency"] > 0 and _loses_on_weights(call, leads):
                continue
            # A better span that costs more may have lost only because it did not fit.
            if call.cost_of([loser]) <= call.cost_of([winner]) or -1 not in leads.values():
                yield Contest(call, winner, loser, leads)


def _loses_on_weights(call: ViewCall, leads: dict[str, int]) -> bool:
    weights = call.overrides.get("weights", dict.fromkeys(leads, 1))
    return any(weights[criterion] and lead < 0 for criterion, lead in leads.items())


def _planned_area(call: ViewCall, spans: list[str]) -> str | None:
    """The `planned` area that has all these spans, if there is one and they are ordinary."""
    store = call.store
    special = {*call.exempt, *store.asked_for, *store.withheld}
    if not all(span in store.spans and span not in special for span in spans):
        return None
    if not call.args["layout"] and store.spans[spans[0]]["role"] == "system":
        return None  # The implementation's own layout may have one of them in its base area.
    area, *others = {placement.get(span, "deep") for placement in call.placements for span in spans}
    return area if not others and call.layout[area]["precision"] == "planned" else None


def _unused_match(call: ViewCall, twins: Record) -> str | None:
    """The one twin that matches an intent, if neither is selected although it has room."""
    spans, words = twins["spans"], " ".join(call.args["intents"]).split()
    matches = [span for span, word in zip(spans, twins["keywords"], strict=True) if word in words]
    is_plain = call.op != "page_in" and call.args["layout"] and not call.overrides
    if not (is_plain and len(matches) == 1 and (area := _planned_area(call, spans))):
        return None
    durabilities = {call.store.spans[span]["durability"] for span in spans}
    if len(durabilities) > 1 or any(map(call.is_resident, spans)):
        return None
    others = {*call.shown_spans, *call.store.withheld}
    taken = max(sum(each.get(span, "deep") == area for span in others) for each in call.placements)
    # An implementation may keep some of the budget free, so the span has to fit twice.
    cost = call.cost_of_texts(call.shown_texts) + 2 * call.cost_of(matches)
    return matches[0] if taken < call.layout[area]["count"] and cost < (call.budget or 0) else None


def _scores(call: ViewCall, span: str, keyword: str) -> dict[str, int]:
    durability = call.store.spans[span]["durability"]
    return {
        "relevance": any(keyword in intent for intent in call.args["intents"]),
        "recency": list(call.store.spans).index(span),
        "durability": registry("durability-classes").codes.index(durability),
    }


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
