"""The checks of `cache`, one for each rule."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby

from ctxspec.model.trace import PASSED, Finding, Violation, require
from ctxspec.profiles.cache.model import KEY_FORMAT, CacheModel, CacheRequest
from ctxspec.profiles.cache.workloads import EXPONENT_TOLERANCE, allowed_classes, zipf_exponent
from ctxspec.profiles.shared.profile import Checks
from ctxspec.support.values import show

check = Checks()


@check
def key_format(model: CacheModel) -> Iterator[Finding]:
    for request in model.requests:
        is_hex = KEY_FORMAT.fullmatch(request.sent["key"])
        yield require(
            is_hex, request.step, f"the key {show(request.sent['key'])} is not 32 hex digits"
        )


@check
def key_stable(model: CacheModel) -> Iterator[Finding]:
    for earlier, request in _repeats(model, lambda request: request.head):
        problem = (
            f"the key is {request.sent['key']}, but an earlier request with the same model, "
            f"instructions and tools had the key {earlier.sent['key']}"
        )
        yield require(request.sent["key"] == earlier.sent["key"], request.step, problem)


@check
def key_distinct(model: CacheModel) -> Iterator[Finding]:
    for earlier, request in _repeats(model, lambda request: request.sent["key"]):
        for part in ("model", "instructions", "tools"):
            if _unordered(earlier.given[part]) != _unordered(request.given[part]):
                problem = f"an earlier request had the same key although it differs in its {part}"
                yield Violation(request.step, f"{problem}: {show(earlier.given[part])}")
    if len({request.head for request in model.requests}) > 1:
        yield PASSED


@check
def stable_head(model: CacheModel) -> Iterator[Finding]:
    for earlier, request in _repeats(model, lambda request: request.head):
        for part in ("instructions", "tools"):
            if json.dumps(request.sent[part]) != json.dumps(earlier.sent[part]):
                problem = (
                    f"the {part} that are sent have changed although the input has not: "
                    f"an earlier request sent {show(earlier.sent[part])}"
                )
                yield Violation(request.step, problem)
        if request.is_complete:
            yield PASSED


@check
def same_content(model: CacheModel) -> Iterator[Finding]:
    for earlier, request in _repeats(model, lambda request: (request.head, request.position)):
        if request.messages != earlier.messages:
            problem = (
                "the messages that are sent have changed although the conversation has not: "
                f"an earlier request held {show(earlier.messages)}"
            )
            yield Violation(request.step, problem)
        elif (request.hits, request.report) != (earlier.hits, earlier.report):
            if any(request.sent[part] != earlier.sent[part] for part in ("instructions", "tools")):
                problem = "the instructions or tools changed after a report from the provider"
                may_be_a_clock = request.given["now"] != earlier.given["now"]
                yield Violation(request.step, problem, suspects=("stable-head",) * may_be_a_clock)
            elif request.is_complete and request.hits != earlier.hits:
                yield PASSED
    yield from _additions_that_follow_reports(model)


def _additions_that_follow_reports(model: CacheModel) -> Iterator[Violation]:
    """Added text may change, as a counter does. It may not go back and forth with the reports."""
    groups: defaultdict[Hashable, list[CacheRequest]] = defaultdict(list)
    for request in model.requests:
        groups[request.head, request.position, request.given["now"]].append(request)
    for requests in groups.values():
        sent = [tuple(request.sent["messages"]) for request in requests]
        reports = [request.report for request in requests]
        is_set_by_report = len({*zip(reports, sent, strict=True)}) == len({*reports})
        if is_set_by_report and _is_irregular(sent):
            problem = "the messages that are sent change back and forth with the provider's reports"
            yield Violation(requests[-1].step, problem)


def _is_irregular(values: Sequence[object]) -> bool:
    """Whether the values change too often, and too unevenly, for a counter to explain them."""
    has_period = any(values[shift:] == values[:-shift] for shift in range(1, len(values) - 3))
    return len(values) >= 12 and len([*groupby(values)]) >= 5 and not has_period


@check
def belief_follows_telemetry(model: CacheModel) -> Iterator[Finding]:
    for belief in model.beliefs:
        problem = f"belief answered {belief.actual} although {belief.reason}"
        yield require((belief.actual == "warm") == belief.must_be_warm, belief.step, problem)


@check
def prefix_classes(model: CacheModel) -> Iterator[Finding]:
    for step, event in model.govern_calls:
        for prefix in event.args["prefixes"]:
            actual = event.result["classes"].get(prefix["id"])
            allowed = allowed_classes(prefix, model.lifetime_ms)
            if actual in allowed:
                yield PASSED
            else:
                problem = (
                    f"govern gave the class {actual} instead of {allowed[0]} to {show(prefix)}"
                )
                yield Violation(step, problem)


@check
def within_headroom(model: CacheModel) -> Iterator[Finding]:
    for step, event in model.govern_calls:
        tokens = {prefix["id"]: prefix["tokens"] for prefix in event.args["prefixes"]}
        warm, headroom = event.result["warm"], event.args["headroom"]
        if unknown := [name for name in warm if name not in tokens]:
            yield Violation(step, f"govern warms {show(unknown[0])}, which is not a prefix's id")
        elif warm:
            used = {"requests": len(warm), "tokens": sum(tokens[name] for name in warm)}
            fits = all(used[unit] <= headroom[unit] for unit in used)
            problem = f"warming takes {show(used)}, but the headroom is only {show(headroom)}"
            yield require(fits, step, problem)


@check
def flat_is_defeated(model: CacheModel) -> Iterator[Finding]:
    for step, event in model.govern_calls:
        exponent, defeated = zipf_exponent(event.args["prefixes"]), event.result["defeated"]
        if defeated and event.result["warm"]:
            yield Violation(step, "govern answered that defeated is true, but warms prefixes")
        if exponent is not None and abs(exponent - 1) > EXPONENT_TOLERANCE:
            problem = (
                f"defeated is {show(defeated)} although the Zipf exponent is {abs(exponent):.2f}"
            )
            yield require(defeated == (exponent < 1), step, problem)


def _unordered(part: str | list[object]) -> object:
    if isinstance(part, str):
        return part
    return sorted(json.dumps(tool, sort_keys=True) for tool in part)


def _repeats(
    model: CacheModel, group_of: Callable[[CacheRequest], Hashable]
) -> Iterator[tuple[CacheRequest, CacheRequest]]:
    """Pair each request with the latest earlier one that has the same `group_of`."""
    last: dict[Hashable, CacheRequest] = {}
    for request in model.requests:
        if group_of(request) in last:
            yield last[group_of(request)], request
        last[group_of(request)] = request
