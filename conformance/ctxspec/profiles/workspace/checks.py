"""The checks of `workspace`, one for each rule."""

import math
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import takewhile

from ctxspec.model.trace import PASSED, Finding, Violation, require, suspecting
from ctxspec.profiles.shared.measuring import ROUNDING
from ctxspec.profiles.shared.profile import Checks
from ctxspec.profiles.workspace.differences import alike
from ctxspec.profiles.workspace.expected import COVERS, TAG, last_word_of, squeezed
from ctxspec.profiles.workspace.model import RULES_BY_CAUSE, WorkspaceEvent, WorkspaceModel
from ctxspec.support.values import Record, first_difference, show

_AFTER = {
    "clone": "in a fresh clone",
    "transplant": "after all but the authoritative files were deleted",
    "checkout": "after a git checkout",
    "edit": "after a file was edited by hand",
    "resave": "after the files were saved with CRLF line ends or a byte-order mark",
    "move": "after a restart at another path",
    "restart": "after a restart",
    "approve": "after a suggestion was approved",
    "suggest": "after a text was suggested or inferred",
}
_READS = ("records", "assemble", "problems", "find_rejected", "constraints_at")

check = Checks()


@check
def explicit(model: WorkspaceModel) -> Iterator[Finding]:
    yield from _check_records_after(model, "explicit", "transplant")
    findings = _same_view(model, "explicit", f"the view changed {_AFTER['transplant']}")
    yield from suspecting(findings, "reproducible")


@check
def reproducible(model: WorkspaceModel) -> Iterator[Finding]:
    problem = "the same records, budget and time gave a different view"
    yield from _same_view(model, "reproducible", problem)
    for call in model.events_of("assemble"):
        if changed := call.event.seen["changed"]:
            yield Violation(call.step, f"`assemble` changed the authoritative file {changed[0]}")


@check
def within_budget(model: WorkspaceModel) -> Iterator[Finding]:
    for view in model.views:
        cost, budget = view.event.seen["cost"], view.event.args["budget"]
        if cost > budget + ROUNDING:
            yield Violation(view.step, f"the view costs {cost:g}, and the budget is only {budget}")
        elif cost and not view.event.seen["is_ample"]:
            yield PASSED


@check
def readable(model: WorkspaceModel) -> Iterator[Finding]:
    for call, record in _stored_records(model):
        if record["tag"] not in call.event.seen["plain"]:
            problem = f"no authoritative file has the record {record['tag']} as plain text"
            yield Violation(call.step, problem)
    yield from _check_records_after(model, "readable", "edit", "resave")
    for edit in model.events_of("edit"):
        tag, old, new = (edit.event.args[key] for key in ("tag", "old", "new"))
        edited = [record for record in edit.records if record["tag"] == tag]
        for view in model.views:
            is_same_version = edited == [record for record in view.records if record["tag"] == tag]
            if view.step > edit.step and is_same_version and tag in view.text:
                is_stale = old in view.text and new not in view.text
                problem = f"the view still has the word {old}, which was edited to {new} by hand"
                yield require(not is_stale, view.step, problem)


@check
def outlives(model: WorkspaceModel) -> Iterator[Finding]:
    yield from _check_records_after(model, "outlives", "restart", "move")
    # A record that cannot be read back does not survive either. One that `records` has returned
    # before was lost by a later call, so only that call is blamed.
    if not (lost := model.lost_by_writes) or "tidy" in model.events[-1].ops_since_previous:
        return
    previous, records = model.events[-1].previous, model.events[-1].records
    new_records = records[len(previous.records) if previous else 0 :]
    tags = {record["tag"] for record in lost if record in new_records}
    for call in model.later_events:
        if call.event.op == "records" and "restart" in call.ops_since_previous:
            for record, problem in call.wrong_records:
                if record["tag"] in tags:
                    yield Violation(call.step, f"{_AFTER['restart']}, {problem}")


@check
def user_authority(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("suggest", "observe", *_READS):
        op, changed = call.event.op, call.event.seen["changed"]
        if changed:
            yield Violation(call.step, f"`{op}` changed the authoritative files {show(changed)}")
        elif op == ("observe" if "suggest" in model.lacks else "suggest"):
            yield PASSED
    for call in (*model.events_of("records", "constraints_at"), *model.views):
        if unapproved := [tag for tag in call.unexpected_tags if tag in call.working_tags]:
            yield Violation(
                call.step,
                f"the answer of `{call.event.op}` has the text {unapproved[0]}, which was only "
                "suggested or inferred, and never approved",
            )
    yield from _check_records_after(model, "user-authority", "approve", "suggest")
    waiting: dict[str, Record] = {}
    for call in model.events_of("suggest", "approve", "tidy", "restart", "checkout"):
        if call.event.op == "approve":
            waiting.pop(call.event.args["suggestion"], None)
        elif call.event.op != "suggest":
            waiting.clear()
        elif waiting.setdefault(call.event.result, record := call.event.args["record"]) != record:
            problem = "two suggestions got the same id, so the user cannot approve only one of them"
            yield Violation(call.step, problem)


@check
def local_first(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("denied"):
        op = call.event.args["op"]
        yield Violation(call.step, f"`{op}` tried to use the network, and failed without it")
    yield from (PASSED for view in model.views if view.records)


@check
def versioned(model: WorkspaceModel) -> Iterator[Finding]:
    for commit in model.events_of("commit"):
        step, tags_in_log = commit.step, commit.event.seen["log"]
        for name in commit.event.seen["untracked"]:
            yield Violation(step, f"git ignores the authoritative file {name}")
        for tag in (record["tag"] for record in commit.records):
            if tag not in tags_in_log:
                yield Violation(
                    step,
                    f"`git log --patch` does not show the record {tag}",
                    suspects=("readable",),
                )
        for tag in sorted(commit.working_tags):
            if tag in tags_in_log:
                yield Violation(step, f"the text {tag} is working state, but git committed it")
    yield from _check_records_after(model, "versioned", "checkout")
    for view in model.views:
        if "checkout" in view.ops_since_previous:
            foreign = [tag for tag in view.unexpected_tags if tag not in view.working_tags]
            problem = f"{_AFTER['checkout']}, the view has another branch's texts {show(foreign)}"
            yield require(not foreign, view.step, problem)
            for word in (edit.event.args["new"] for edit in model.events_of("edit")):
                if word in view.text and word not in view.expected_text:
                    problem = f"{_AFTER['checkout']}, the view has another branch's word {word}"
                    yield Violation(view.step, problem, suspects=("readable",))


@check
def structured(model: WorkspaceModel) -> Iterator[Finding]:
    for call, record in _stored_records(model):
        tag, kind, files = record["tag"], record["kind"], call.event.seen["files"]
        place = model.settings["places"][kind]
        if not any(tag in tags and fnmatchcase(name, place) for name, tags in files.items()):
            problem = f"the {kind} {tag} is in no file that matches {place}"
            is_elsewhere = any(tag in tags for tags in files.values())
            yield Violation(call.step, problem, suspects=() if is_elsewhere else ("readable",))
        elif "problems" in model.lacks:
            yield PASSED
    for call in model.events_of("problems"):
        reported = call.event.result
        if "damage" in call.ops_since_previous:
            for damaged in (damage.event.args["files"] for damage in model.events_of("damage")):
                problem = f"`problems` does not report the damaged file {damaged[0]}"
                yield require(any(name in reported for name in damaged), call.step, problem)
        elif reported and "resave" not in call.ops_since_previous:
            problem = f"`problems` reports {show(reported)}, although the kit has damaged no file"
            yield Violation(call.step, problem)


@check
def verification(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("records"):
        if call.likely_cause is None:
            for record, problem in call.wrong_records:
                if _is_about_a_result(call, record):
                    yield Violation(call.step, problem)
        if any("result" in record for record in call.records):
            yield PASSED


@check
def capture_once(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("records"):
        for record, problem in call.wrong_records:
            was_captured = bool(record["rejected"] or "result" in record) and (
                call.previous is not None and record in call.previous.records
            )
            if (was_captured and call.likely_cause in (None, "approve")) or (
                call.likely_cause is None and not _is_about_a_result(call, record)
            ):
                yield Violation(call.step, problem)
        older_records = call.records[:-1]
        has_rejected = any(record["rejected"] for record in older_records)
        if has_rejected or (older_records and "rejected-options" in model.lacks):
            yield PASSED


@check
def policies(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("assemble"):
        if call.event.refused is not None:
            if call.event.seen["is_ample"]:
                problem = "`assemble` refused although the budget is large enough for all records"
                yield Violation(call.step, problem)
            continue
        tags_by_text = {
            record["text"]: record["tag"] for record in call.records if _is_required(record)
        }
        tags, suspects = [*tags_by_text.values()], call.suspects("policies")
        for text, tag in tags_by_text.items():
            problem = f"the view lacks all or part of the constraint {tag}"
            is_whole = _is_whole(tag, text, call.text) and call.text.count(tag) >= tags.count(tag)
            yield require(is_whole, call.step, problem, suspects)
    # A constraint that a write has lost is missing from the next view too.
    lost = [record for record in model.lost_by_writes if _is_required(record)]
    for call in takewhile(lambda entry: entry.event.op not in RULES_BY_CAUSE, model.later_events):
        for record in lost if call.event.op == "assemble" and call.event.refused is None else ():
            if not _is_whole(record["tag"], record["text"], call.text):
                problem = f"the view lacks all or part of the constraint {record['tag']}"
                yield Violation(call.step, problem)


@check
def explains_itself(model: WorkspaceModel) -> Iterator[Finding]:
    # A clone has neither the other files, nor those that git ignores.
    findings = _check_records_after(model, "explains-itself", "clone")
    yield from suspecting(findings, "explicit", "versioned")
    for view in model.views:
        files, items = view.event.seen["files"], view.event.result.get("items") or ()
        for tag in (record["tag"] for record in view.records if record["tag"] in view.text):
            named_files = [
                item["file"] for item in items if item.get("file") and tag in item["text"]
            ]
            if named_files and not any(tag in files.get(name, ()) for name in named_files):
                problem = (
                    f"the view names {named_files[0]} as the file of the record {tag}, but that is "
                    "no authoritative file with that record"
                )
                yield Violation(view.step, problem, suspects=("readable",))


@check
def uses_room(model: WorkspaceModel) -> Iterator[Finding]:
    first_tidy = min((call.step for call in model.events_of("tidy")), default=math.inf)
    kinds = ("decision", "learning")
    for view in model.views:
        tags = [record["tag"] for record in view.records if record["kind"] in kinds]
        if tags and view.event.seen["is_ample"] and view.step < first_tidy:
            problem = "the view has no decision or learning, although all records fit the budget"
            has_one = any(tag in view.text for tag in tags)
            yield require(has_one, view.step, problem, view.suspects("uses-room"))


@check
def reasoning_persists(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("records"):
        if call.wrong_records:  # Another rule is about that.
            continue
        for record in (record for record in call.records if "reasoning" in record):
            found = [row.get("reasoning") for row in alike(record, call.event.result)]
            if len(found) < len(alike(record, call.records)):  # It was merged with a twin.
                continue
            texts = [squeezed(text) for text in found if isinstance(text, str)]
            if squeezed(record["reasoning"]) not in texts:
                yield Violation(
                    call.step,
                    f"`records` returns the {record['kind']} {record['tag']} with missing or "
                    f"changed reasoning: {show(found[0], 160)}",
                )
            elif "restart" in call.ops_since_previous:
                yield PASSED


@check
def rejected_is_found(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("find_rejected"):
        word, suspects = call.event.args["words"], call.suspects("rejected-is-found")
        found = set(TAG.findall(" ".join(call.event.result)))
        wanted = [
            record["tag"]
            for record in call.records
            if word.lower() in re.findall(r"\w+", " ".join(record["rejected"]).lower())
        ]
        for tag in wanted:
            problem = f"the search for {word} misses the decision {tag}, which rejected that option"
            yield require(tag in found, call.step, problem, suspects)
        for text in call.event.result:
            if not any(tag in text for tag in wanted):
                yield Violation(
                    call.step,
                    f"the search for {word} finds {show(text, 60)}, which is no authoritative "
                    "decision that rejected that option",
                    suspects=(*suspects, "user-authority"),
                )


@check
def pattern_applies(model: WorkspaceModel) -> Iterator[Finding]:
    for call in model.events_of("constraints_at"):
        path, is_absolute = call.event.args["path"], call.event.args["absolute"]
        file = posixpath.normpath(path).removeprefix("../project/")
        if call.event.refused is not None:
            if path == file and not is_absolute:
                yield Violation(call.step, f"`constraints_at` refused the plain path {path}")
            continue
        shown = f"the absolute path of {path}" if is_absolute else path
        patterns_by_tag: dict[str, list[str | None]] = {}
        for record in (record for record in call.records if record["kind"] == "constraint"):
            patterns_by_tag.setdefault(record["tag"], []).append(record.get("pattern"))
        suspects = call.suspects("pattern-applies")
        for tag, patterns in patterns_by_tag.items():
            verdicts = [COVERS[pattern].get(file) if pattern else True for pattern in patterns]
            if not (covers := any(verdicts)) and None in verdicts:
                continue
            pattern = patterns[verdicts.index(covers)]
            if any(tag in text for text in call.event.result) != covers:
                scope = f"the pattern {pattern}" if pattern else "no pattern"
                verb = "does not apply" if covers else "wrongly applies"
                problem = f"the constraint {tag}, which has {scope}, {verb} to {shown}"
                yield Violation(call.step, problem, suspects=suspects)
            elif pattern and covers:
                yield PASSED
        for text in call.event.result:
            if TAG.search(text) and not any(tag in text for tag in patterns_by_tag):
                problem = f"{show(text, 60)} applies to {shown}, but is no authoritative constraint"
                yield Violation(call.step, problem, suspects=(*suspects, "user-authority"))


def _is_about_a_result(call: WorkspaceEvent, record: Record) -> bool:
    """Whether a wrong record is a verification, or has got the result of one."""
    has_result = any(row.get("result") for row in alike(record, call.event.result))
    return record["kind"] == "verification" or (has_result and "settle" in call.ops_since_previous)


def _stored_records(model: WorkspaceModel) -> Iterator[tuple[WorkspaceEvent, Record]]:
    """Each new record, and each record of a right answer, since later calls may move a record."""
    for call in model.events_of("record", "approve", "records"):
        if not call.is_wrong:
            records = call.records if call.event.op == "records" else call.records[-1:]
            yield from ((call, record) for record in records)


def _is_required(record: Record) -> bool:
    return record["kind"] == "constraint" and "pattern" not in record


def _is_whole(tag: str, text: str, view: str) -> bool:
    """A view may format a text, so only its words of ASCII letters are looked for, in order."""
    ending = last_word_of(text)[:-1]  # An edit changes the last character, which `readable` judges.
    if tag not in view or ending not in view:
        return False
    opening, _, rest = text.partition(tag)
    middle, _, closing = rest.rpartition(ending)
    return (
        _has_words(view[: view.rindex(tag)], opening)
        and _has_words(view[view.index(tag) : view.rindex(ending)], middle)
        and _has_words(view[view.index(ending) :], closing)
    )


def _has_words(shown: str, text: str) -> bool:
    position = 0
    for word in re.findall(r"(?<!\S)[A-Za-z]+(?!\S)", text):
        if (position := shown.find(word, position)) < 0:
            return False
        position += len(word)
    return True


def _check_records_after(model: WorkspaceModel, rule: str, *causes: str) -> Iterator[Finding]:
    """Judge each answer of `records` whose defects would be blamed on one of these causes."""
    for call in model.events_of("records"):
        cause = call.likely_cause
        if cause and cause in causes and (call.records or call.unexpected_tags):
            problems = [problem for _, problem in call.wrong_records]
            problems += (
                f"`records` returns the text {tag}, which belongs to no current record"
                for tag in call.unexpected_tags
                if tag not in call.working_tags
            )
            problem = f"{_AFTER[cause]}, {next(iter(problems), '')}"
            yield require(not problems, call.step, problem, call.suspects(rule))
        for record, problem in call.wrong_records if cause is None else ():
            first, *others = call.overwritten_after(record) or [""]
            if first in causes:
                suspects = {RULES_BY_CAUSE[op] for op in others} - {rule}
                problem = f"after the first write {_AFTER[first]}, {problem}"
                yield Violation(call.step, problem, suspects=tuple(sorted(suspects)))


def _same_view(model: WorkspaceModel, rule: str, problem: str) -> Iterator[Finding]:
    """`explicit` judges the views across a transplant, and `reproducible` the others."""
    for call in model.events_of("assemble"):
        if not call.repeated:
            continue
        earlier, ops = call.repeated
        if "transplant" in ops:
            is_judged = rule == "explicit" and ops.isdisjoint({"tidy", "clone", "resave"})
        else:
            state_changes = {"suggest", "observe", "tidy", "clone", "resave"}
            is_judged = rule == "reproducible" and ops.isdisjoint(state_changes)
        before, after = _view_text(earlier), _view_text(call)
        if is_judged and before != after:
            message = f"{problem}: {first_difference(before, after)}"
            suspects = (*call.suspects(rule), *["versioned"] * ("checkout" in ops))
            yield Violation(call.step, message, suspects=suspects)
        elif is_judged and call.event.refused is None and squeezed(after):
            yield PASSED


def _view_text(call: WorkspaceEvent) -> str:
    text: str = (call.event.result or {}).get("text", "a refusal")
    return text
