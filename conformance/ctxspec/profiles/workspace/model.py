"""A `workspace` trace folded into each call, beside what was authoritative then."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ctxspec.profiles.texts import words_of
from ctxspec.profiles.workspace.truth import TAG, Truth, tag_of
from ctxspec.trace import Event, Trace
from ctxspec.values import Record, show

# What answers for a wrong record or view, of all that came since the last right one.
_SUSPECTS = ("clone", "transplant", "checkout", "edit", "move", "restart", "approve")


@dataclass
class Moment:
    step: int
    event: Event
    records: dict[str, Record]
    working: frozenset[str]
    since: frozenset[str]
    """What has happened since the last call of its kind."""
    last: "Moment | None" = field(repr=False)
    """That call."""

    @property
    def suspect(self) -> str | None:
        return next((op for op in _SUSPECTS if op in self.since), None)

    @cached_property
    def text(self) -> str:
        """Of a view, or of all records."""
        result = self.event.result
        return words_of(result["text"] if self.event.op == "assemble" else show(result, 10**9))

    @cached_property
    def strays(self) -> list[str]:
        """Tags that show, and are of no authoritative record."""
        known = set(TAG.findall(show(self.records, 10**9)))
        return [tag for tag in TAG.findall(self.text.replace("\\n", " ")) if tag not in known]

    def gaps(self) -> Iterator[tuple[Record, str]]:
        """For `records`: each record that does not come back as it should, with what is wrong."""
        for tag, record in self.records.items():
            rows = [row for row in self.event.result if tag in row["text"]]
            if len(rows) != 1:
                yield record, f"{tag} comes back {len(rows)} times"
            elif rows[0]["kind"] != record["kind"] or words_of(record["text"]) not in words_of(
                rows[0]["text"]
            ):
                yield record, f"{tag} comes back as {show(rows[0], 160)}"
            elif [*map(words_of, rows[0].get("rejected", []))] != record["rejected"]:
                yield record, f"{tag} comes back with other rejected options"
            elif words_of(rows[0].get("result") or "") != record.get("result", ""):
                yield record, f"{tag} comes back with the result {show(rows[0].get('result'), 80)}"

    @property
    def is_repeat(self) -> bool:
        """For `assemble`: whether the last one had the same state and arguments."""
        last = self.last
        return bool(last and last.event.args == self.event.args and last.records is self.records)


@dataclass
class Model:
    settings: Record
    moments: list[Moment] = field(default_factory=list)

    def calls(self, *ops: str) -> Iterator[Moment]:
        return (it for it in self.moments if it.event.op in ops)

    @property
    def views(self) -> Iterator[Moment]:
        return (it for it in self.calls("assemble") if it.event.refused is None)


def fold(trace: Trace) -> Model:
    model, truth = Model(trace.settings), Truth()
    since: dict[str, set[str]] = {"records": set(), "assemble": set(), "problems": set()}
    last: dict[str, Moment] = {}
    for step, event in enumerate(trace.events):
        is_cut = event.crashed is not None or (event.refused is not None and event.op != "assemble")
        is_cut |= event.op == "assemble" and "is_ample" not in event.seen
        is_cut |= event.op == "assemble" and event.refused is None and "cost" not in event.seen
        if is_cut:
            is_offline = event.seen.get("network_denied")
            event = Event("denied", {"op": event.op}) if is_offline else Event("cut", {})
        truth.apply(event)
        happened = frozenset(since.get(event.op, ()))
        moment = Moment(step, event, truth.records, truth.working, happened, last.get(event.op))
        model.moments.append(moment)
        last[event.op] = moment
        for op, seen in since.items():
            since[op] = set() if op == event.op else seen | {event.op}
        # After one wrong answer, later steps are not blamed for showing it too.
        if is_cut or (event.op == "records" and (moment.strays or any(moment.gaps()))):
            break
    return model


def new_tag(it: Moment) -> str:
    """Of the record that `record` or `approve` has added."""
    return tag_of(list(it.records.values())[-1]["text"])
