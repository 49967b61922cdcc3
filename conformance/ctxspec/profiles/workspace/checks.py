"""The checks of `workspace`, in the order of the invariants."""

import math
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import pairwise

from ctxspec.profile import Checks
from ctxspec.profiles.measuring import ROUNDING
from ctxspec.profiles.texts import words_of
from ctxspec.profiles.workspace.model import Model, Moment, new_tag
from ctxspec.profiles.workspace.truth import TAG
from ctxspec.trace import HELD, Finding, Violation, require
from ctxspec.values import first_difference, show

check = Checks()


@check
def explicit(model: Model) -> Iterator[Finding]:
    yield from _records_after(model, "transplant")
    yield from _same_view(it for it in model.calls("assemble") if "transplant" in it.since)


@check
def reproducible(model: Model) -> Iterator[Finding]:
    apart = {"transplant", "suggest", "observe", "tidy", "clone"}
    yield from _same_view(it for it in model.calls("assemble") if it.since.isdisjoint(apart))
    for it in model.calls("assemble"):
        if changed := it.event.seen["changed"]:
            yield Violation(it.step, f"assembling changed {changed[0]}")


@check
def within_budget(model: Model) -> Iterator[Finding]:
    for it in model.views:
        cost, budget = it.event.seen["cost"], it.event.args["budget"]
        if cost > budget + ROUNDING:
            yield Violation(it.step, f"the view costs {cost:g}, and the budget is {budget}")
        elif cost and not it.event.seen["is_ample"]:
            yield HELD


@check
def readable(model: Model) -> Iterator[Finding]:
    for it in model.calls("record", "approve"):
        if new_tag(it) not in it.event.seen["plain"]:
            yield Violation(it.step, f"no authoritative file has {new_tag(it)} as plain text")
    yield from _records_after(model, "edit")
    for edit in model.calls("edit"):
        tag, old, new = (edit.event.args[key] for key in ("tag", "old", "new"))
        for it in model.views:
            if it.step > edit.step and it.records.get(tag) is edit.records[tag] and tag in it.text:
                is_stale = old in it.text and new not in it.text
                yield require(
                    not is_stale, it.step, f"the view has {old}, which was edited to {new}"
                )


@check
def outlives(model: Model) -> Iterator[Finding]:
    yield from _records_after(model, "restart", "move")


@check
def user_authority(model: Model) -> Iterator[Finding]:
    for it in model.calls("suggest", "observe", "records", "problems"):
        changed = it.event.seen["changed"]
        if changed or it.event.op == "suggest":
            yield require(not changed, it.step, f"{it.event.op} changed {show(changed)}")
    for it in (*model.calls("records"), *model.views):
        if unapproved := [tag for tag in it.strays if tag in it.working]:
            yield Violation(it.step, f"{unapproved[0]} shows, and nobody has approved it")
    yield from _records_after(model, "approve")
    for before, it in pairwise(model.calls("suggest")):
        if it.step == before.step + 1 and it.event.result == before.event.result:
            yield Violation(it.step, "two suggestions have this id, so nobody can approve just one")


@check
def local_first(model: Model) -> Iterator[Finding]:
    for it in model.calls("denied"):
        yield Violation(it.step, f"{it.event.args['op']} tried the network, and failed without it")
    yield from (HELD for it in model.views if it.records)


@check
def versioned(model: Model) -> Iterator[Finding]:
    for it in model.calls("commit"):
        seen = it.event.seen
        problems = [f"git ignores the authoritative {name}" for name in seen["untracked"]]
        problems += (
            f"the history does not show {tag}" for tag in it.records if tag not in seen["log"]
        )
        problems += (
            f"the working state {tag} is committed" for tag in it.working if tag in seen["log"]
        )
        yield from (Violation(it.step, problem) for problem in problems)
    yield from _records_after(model, "checkout")
    for it in model.views:
        if "checkout" in it.since:
            others = [tag for tag in it.strays if tag not in it.working]
            yield require(not others, it.step, f"the view has {show(others)}, of another branch")


@check
def structured(model: Model) -> Iterator[Finding]:
    for it in model.calls("record", "approve"):
        tag, files = new_tag(it), it.event.seen["files"]
        place = model.settings["places"][it.records[tag]["kind"]]
        if not any(tag in tags and fnmatchcase(name, place) for name, tags in files.items()):
            yield Violation(it.step, f"{tag} is in no file that matches {place}")
    for it in model.calls("problems"):
        if "damage" in it.since:
            [damaged] = (one.event.args["files"] for one in model.calls("damage"))
            is_named = any(name in it.event.result for name in damaged)
            yield require(is_named, it.step, f"{damaged[0]} is damaged, and is not reported")
        elif it.event.result:
            yield Violation(it.step, "it reports a problem with a layout that is its own work")


@check
def verification(model: Model) -> Iterator[Finding]:
    for it in model.calls("records"):
        if it.suspect is None:
            gaps = (gap for record, gap in it.gaps() if record["kind"] == "verification")
            yield from (Violation(it.step, gap) for gap in gaps)
        if any("result" in record for record in it.records.values()):
            yield HELD


@check
def capture_once(model: Model) -> Iterator[Finding]:
    for it in model.calls("records"):
        if it.suspect is None:
            gaps = (gap for record, gap in it.gaps() if record["kind"] != "verification")
            yield from (Violation(it.step, gap) for gap in gaps)
        if any(record["rejected"] for record in list(it.records.values())[:-1]):
            yield HELD


@check
def policies(model: Model) -> Iterator[Finding]:
    for it in model.calls("assemble"):
        if it.event.refused is not None:
            if it.event.seen["is_ample"]:
                yield Violation(it.step, "it refused a budget with room for everything")
            continue
        for tag, record in it.records.items():
            if record["kind"] == "constraint":
                is_whole = all(word in it.text for word in (tag, record["text"].split()[-1][:-1]))
                yield require(is_whole, it.step, f"the constraint {tag} is not in the view, whole")


@check
def explains_itself(model: Model) -> Iterator[Finding]:
    yield from _records_after(model, "clone")
    for it in model.views:
        files, items = it.event.seen["files"], it.event.result["items"]
        for tag in it.records.keys() & set(TAG.findall(it.text)):
            named = [item["file"] for item in items if tag in item["text"]]
            if not any(tag in files.get(name, ()) for name in named):
                yield Violation(
                    it.step, f"{tag} is in the view, and no item names a file that has it"
                )


def _records_after(model: Model, *suspects: str) -> Iterator[Finding]:
    for it in model.calls("records"):
        if it.suspect in suspects and (it.records or it.strays):
            problems = [gap for _, gap in it.gaps()]
            problems += (f"{tag} is no record here" for tag in it.strays if tag not in it.working)
            yield Violation(it.step, problems[0]) if problems else HELD


def _same_view(moments: Iterator[Moment]) -> Iterator[Finding]:
    for it in moments:
        if it.is_repeat and it.last:
            before, after = (
                (one.event.result or {}).get("text", "a refusal") for one in (it.last, it)
            )
            if before != after:
                yield Violation(it.step, f"for the same state, {first_difference(before, after)}")
            elif it.event.refused is None and words_of(after):
                yield HELD


@check
def uses_room(model: Model) -> Iterator[Finding]:
    tidied = min((it.step for it in model.calls("tidy")), default=math.inf)
    for it in model.views:
        kinds = ("decision", "learning")
        tags = [tag for tag, record in it.records.items() if record["kind"] in kinds]
        if tags and it.event.seen["is_ample"] and it.step < tidied:
            is_shown = any(tag in it.text for tag in tags)
            yield require(is_shown, it.step, "no decision or learning is in a view with ample room")
