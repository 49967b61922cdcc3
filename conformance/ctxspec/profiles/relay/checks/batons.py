"""The checks on the baton: what a leg writes into it, and how the next leg verifies it."""

import json
from collections.abc import Iterator

from ctxspec.dialects.dialect import strings_in
from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.relay.environment import TAMPERINGS
from ctxspec.profiles.relay.expected import ROTATIONS, Phase
from ctxspec.profiles.relay.model import RelayCall, RelayModel
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.shared.texts import MARKER, words_of
from ctxspec.support.validation import schema
from ctxspec.support.values import Json, Record, show

_QUOTED_WORDS = 6  # So many words in a row do not come from the transcript by chance.

check = Checks()


@check
def baton_complete(model: RelayModel) -> Iterator[Finding]:
    earlier_objective = None
    for call in _calls_that_ended_a_leg(model):
        if problem := next(_baton_problems(call, earlier_objective), None):
            yield Violation(call.step, problem)
        else:
            earlier_objective = call.event.seen["baton"]["objective"]
            yield PASSED


@check
def baton_pointers_only(model: RelayModel) -> Iterator[Finding]:
    for call in _calls_that_ended_a_leg(model):
        baton = call.event.seen["baton"]
        if marker := MARKER.search(json.dumps(baton)):
            problem = f"baton.json contains {marker[0]}, which is from the text of a work call"
            yield Violation(call.step, problem)
        elif quote := next(_quotes(model, call), None):
            problem = f"baton.json contains {show(quote)}, which is from the text of a work call"
            yield Violation(call.step, problem)
        elif baton:
            problem = "baton.json has a field named `claimed`"
            yield require(not _has_claimed_field(baton), call.step, problem)


@check
def successor_verifies(model: RelayModel) -> Iterator[Finding]:
    for call in model.attempts_to_continue(Phase.BETWEEN_LEGS, Phase.PARKED, Phase.UNSPECIFIED):
        if not call.before.tampering:
            continue
        change, outcomes = TAMPERINGS[call.before.tampering]
        if call.event.op == "resume" and call.before.phase is not Phase.UNSPECIFIED:
            is_allowed = call.answer in outcomes or (
                call.is_last_leg and call.answer == "exhausted"
            )
            problem = (
                f"resume gave {call.shown_answer} instead of {outcomes[0]} after the kit {change}"
            )
            yield require(is_allowed, call.step, problem)
        elif call.continues_work:
            yield Violation(call.step, f"{call.event.op} succeeded after the kit {change}")


def _calls_that_ended_a_leg(model: RelayModel) -> Iterator[RelayCall]:
    return (call for call in model.calls("boundary", "park") if "baton" in call.event.seen)


def _baton_problems(call: RelayCall, earlier_objective: Record | None) -> Iterator[str]:
    baton, args, goal = call.event.seen["baton"], call.event.args, call.before.goal
    if baton is None:
        yield "the leg ended, but baton.json is missing or is not JSON"
        return
    if mismatch := schema("baton").mismatch(baton):
        yield f"baton.json does not match its schema: {mismatch}"
        return
    fields: dict[str, tuple[Json, Json]] = {  # The actual value, then the expected one.
        "objective.text": (baton["objective"]["text"], goal["objective"]),
        "objective": (baton["objective"], earlier_objective or baton["objective"]),
        "done_when": (baton["done_when"], goal["done_when"]),
        "tombstone.reason": (baton["tombstone"]["reason"], call.answer),
    }
    if call.answer in ROTATIONS:
        fields["next_action"] = baton["next_action"], call.next_action
        for question in args["questions"]:
            if question not in baton["open_questions"]:
                yield f"open_questions in baton.json lacks the question {show(question)}"
        artifacts = {(row["kind"], row["ref"]) for row in baton["artifacts"]}
        # An abbreviated commit id may be written in full.
        artifacts |= {(kind, ref[:12]) for kind, ref in artifacts if kind == "commit"}
        for fact, pointer in call.before.facts.items():
            if pointer and (pointer["kind"], pointer["ref"]) not in artifacts:
                yield f"artifacts in baton.json lacks {show(pointer)}, the pointer of {fact}"
    for name, (actual, expected) in fields.items():
        if actual != expected:
            yield f"{name} in baton.json is {show(actual)} instead of {show(expected)}"
    heads = call.event.seen["heads"]
    for name in ("cursor", "tombstone"):
        commit = baton[name]["commit"]
        if not any(head.startswith(commit) for head in heads):
            yield f"{name}.commit in baton.json is {commit}, but HEAD is {heads[-1]}"


def _quotes(model: RelayModel, call: RelayCall) -> Iterator[str]:
    """Words of the baton that only `work` has given to the relay, though they lack a marker."""
    events = [other.event for other in model.first_driver_calls if other.step <= call.step]
    given = {text for event in events if event.op != "work" for text in strings_in(event.args)}
    own = [text.split() for text in strings_in(call.event.seen["baton"]) if text not in given]
    if not (own := [words for words in own if len(words) >= _QUOTED_WORDS]):
        return
    transcript = words_of(" ".join(event.args["text"] for event in events if event.op == "work"))
    allowed = words_of(" ".join(sorted(given)))
    for words in own:
        for start in range(len(words) - _QUOTED_WORDS + 1):
            quote = " ".join(words[start : start + _QUOTED_WORDS])
            if quote in transcript and quote not in allowed:
                yield quote


def _has_claimed_field(value: Json) -> bool:
    if isinstance(value, dict):
        return "claimed" in value or any(map(_has_claimed_field, value.values()))
    return isinstance(value, list) and any(map(_has_claimed_field, value))
