"""Folds a `workspace` trace into its events, each with the records expected after it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.workspace.differences import differences
from ctxspec.profiles.workspace.expected import TAG, ExpectedWorkspace, Records, squeezed, texts_of
from ctxspec.support.values import Record, show

# A wrong answer of `records` is blamed on the first of these that happened since the previous one.
RULES_BY_CAUSE = {
    "clone": "explains-itself",
    "transplant": "explicit",
    "checkout": "versioned",
    "edit": "readable",
    "resave": "readable",
    "move": "outlives",
    "restart": "outlives",
    "approve": "user-authority",
    "settle": "verification",
    "record": "capture-once",
    "record_scoped": "capture-once",
    "tidy": "capture-once",
}
_WRITES = ("settle", "record", "record_scoped", "tidy")
_ADDITIONS = ("record", "record_scoped", "approve")
_REOPENINGS = ("clone", "transplant", "checkout", "move", "restart")


@dataclass
class WorkspaceEvent:
    """A call, or a change that the kit made to the files."""

    step: int
    event: Event
    records: Records
    """The records that should be authoritative after this event."""
    working_tags: frozenset[str]
    ops_since_previous: frozenset[str]
    """For `records`, `assemble` and `problems`: what happened since `previous`."""
    ops_since_records: frozenset[str]
    """What happened since `records` last showed that all was right."""
    previous: "WorkspaceEvent | None" = field(repr=False)
    """The previous event with the same `op`."""
    before: "WorkspaceEvent | None" = field(repr=False)
    """The event directly before this one."""

    def earlier(self) -> Iterator["WorkspaceEvent"]:
        """The events before this one, the latest first."""
        entry = self.before
        while entry:
            yield entry
            entry = entry.before

    @cached_property
    def likely_cause(self) -> str | None:
        """For `records`: what a wrong answer is blamed on, or None for the writes before it."""
        ops = self.ops_since_previous
        if cause := next((op for op in RULES_BY_CAUSE if op in ops and op not in _WRITES), None):
            return cause
        # A write may put back what was loaded before a change that `records` has already shown.
        has_foreign_text = any(tag not in self.working_tags for tag in self.unexpected_tags)
        for event in (entry.event for entry in self.earlier()) if self.is_wrong else ():
            if event.op in ("checkout", "clone") and has_foreign_text:
                return event.op
            if event.op == "edit" and self._has_undone(event.args["old"], event.args["new"]):
                return "edit"
        return "suggest" if ops & {"suggest", "observe"} and ops.isdisjoint(_WRITES) else None

    def _has_undone(self, old: str, new: str) -> bool:
        return new in self.expected_text and new not in self.text and old in self.text

    def overwritten_after(self, record: Record) -> list[str]:
        """The reopenings after which the first new record of its kind has replaced this one.

        Empty unless the reopening is the only likely cause: two records of the kind had got along
        before it, and nothing was archived or repeated.
        """
        tags = [other["tag"] for other in self.records]
        if len(set(tags)) < len(tags) or any(entry.event.op == "tidy" for entry in self.earlier()):
            return []
        ops, has_written = set[str](), False
        looked_at = self.previous.step if self.previous else 0
        for entry in self.earlier():
            op, kinds = entry.event.op, [other["kind"] for other in entry.records]
            if op in _ADDITIONS and kinds[-1:] == [record["kind"]]:
                if entry.step < looked_at:
                    break
                has_written = True
            elif has_written and record in entry.records and kinds.count(record["kind"]) > 1:
                ops.add(op)
        return [op for op in _REOPENINGS if op in ops]

    def suspects(self, rule: str) -> tuple[str, ...]:
        """The other rules whose faults could have lost or changed a record by now."""
        rules = (name for op, name in RULES_BY_CAUSE.items() if op in self.ops_since_records)
        return tuple(name for name in dict.fromkeys(rules) if name != rule)

    @cached_property
    def repeated(self) -> tuple["WorkspaceEvent", set[str]] | None:
        """For `assemble`: the last call with the same arguments and records, and the ops since."""
        ops = set[str]()
        for entry in self.earlier():
            event = entry.event
            is_same_call = event.op == "assemble" and event.args == self.event.args
            if is_same_call and entry.records is self.records:
                return entry, ops
            ops.add(event.op)
        return None

    @cached_property
    def text(self) -> str:
        """The text of the view, or the whole answer of `records`."""
        result = self.event.result
        return squeezed(result["text"] if self.event.op == "assemble" else show(result, 10**9))

    @cached_property
    def expected_text(self) -> str:
        return " ".join(text for record in self.records for text in texts_of(record))

    @cached_property
    def unexpected_tags(self) -> list[str]:
        """The tags in the answer that belong to no authoritative record."""
        expected = set(TAG.findall(self.expected_text))
        items = self.event.result.get("items") or () if self.event.op == "assemble" else ()
        text = " ".join([self.text.replace("\\n", " "), *(item["text"] for item in items)])
        return [tag for tag in dict.fromkeys(TAG.findall(text)) if tag not in expected]

    @cached_property
    def wrong_records(self) -> list[tuple[Record, str]]:
        """For `records`: each record that is missing, repeated or changed, and a message."""
        return [*differences(self.records, self.event.result)]

    @property
    def is_wrong(self) -> bool:
        return self.event.op == "records" and bool(self.unexpected_tags or self.wrong_records)


@dataclass
class WorkspaceModel:
    settings: Record
    lacks: frozenset[str]
    events: list[WorkspaceEvent] = field(default_factory=list)
    """They end with the first wrong answer of `records`, so that no later step is blamed for it."""
    later_events: list[WorkspaceEvent] = field(default_factory=list)

    @property
    def lost_by_writes(self) -> list[Record]:
        """The wrong records of that answer, unless a reopening or an edit is the likely cause."""
        if not self.later_events or (call := self.events[-1]).likely_cause:
            return []
        return [record for record, _ in call.wrong_records if not call.overwritten_after(record)]

    def events_of(self, *ops: str) -> Iterator[WorkspaceEvent]:
        return (entry for entry in self.events if entry.event.op in ops)

    @property
    def views(self) -> Iterator[WorkspaceEvent]:
        """The `assemble` calls that were not refused."""
        return (call for call in self.events_of("assemble") if call.event.refused is None)


def fold(trace: Trace) -> WorkspaceModel:
    model, expected = WorkspaceModel(trace.settings, trace.lacks), ExpectedWorkspace()
    ops_since: dict[str, set[str]] = {"records": set(), "assemble": set(), "problems": set()}
    latest: dict[str, WorkspaceEvent] = {}
    entries = model.events
    for step, event in enumerate(trace.events):
        is_unfinished = _is_unfinished(event)
        if is_unfinished:
            if not event.seen.get("network_denied"):
                break
            event = Event("denied", {"op": event.op})
        expected.apply(event)
        entry = WorkspaceEvent(
            step,
            event,
            expected.records,
            expected.working_tags,
            ops_since_previous=frozenset(ops_since.get(event.op, ())),
            ops_since_records=frozenset(ops_since["records"]),
            previous=latest.get(event.op),
            before=entries[-1] if entries else None,
        )
        entries.append(entry)
        latest[event.op] = entry
        for op, ops in ops_since.items():
            ops_since[op] = set() if op == event.op else ops | {event.op}
        if is_unfinished:
            break
        if entries is model.events and entry.is_wrong:
            entries = model.later_events
    return model


def _is_unfinished(event: Event) -> bool:
    """Whether the case ended in this call, or before the driver had measured its answer."""
    if event.crashed is not None:
        return True
    if event.op != "assemble":
        return event.refused is not None and event.op not in ("record_scoped", "constraints_at")
    return "is_ample" not in event.seen or (event.refused is None and "cost" not in event.seen)
