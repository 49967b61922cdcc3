"""Compares the rows that `records` returned with the records that are expected."""

from collections.abc import Iterator

from ctxspec.profiles.workspace.expected import Records, squeezed
from ctxspec.support.values import Record, show


def differences(records: Records, rows: list[Record]) -> Iterator[tuple[Record, str]]:
    """Yield each record that is missing, repeated or changed, and a message."""
    for record in records:
        twins = [other for other in records if other["tag"] == record["tag"]]
        tagged = [row for row in rows if record["tag"] in row["text"]]
        if problem := _difference(record, twins, tagged):
            yield record, problem


def alike(record: Record, others: Records | list[Record]) -> list[Record]:
    """The rows or records that have this record's kind and text."""
    tagged = (other for other in others if record["tag"] in other["text"])
    text = squeezed(record["text"])
    return [
        row for row in tagged if row["kind"] == record["kind"] and text in squeezed(row["text"])
    ]


def _difference(record: Record, twins: list[Record], tagged: list[Record]) -> str | None:
    """Records of one kind and text may be merged into one row, if that loses nothing."""
    subject = f"the {record['kind']} {record['tag']}"
    rows, copies = alike(record, tagged), alike(record, twins)
    if len(rows) > len(copies):
        return f"`records` returns {subject} {len(rows)} times"
    for row in tagged:
        if not any(alike(twin, [row]) for twin in twins):
            return f"`records` returns {subject} with the wrong kind or text: {show(row, 160)}"
    if not rows:
        return f"`records` does not return {subject}"
    options, wanted = _options(rows), _options(copies)
    if options != wanted and (len(copies) == 1 or set(options) != set(wanted)):
        return f"`records` returns {subject} with missing or changed rejected options"
    if _results(rows) != _results(copies):
        results = ", ".join(show(row.get("result"), 80) for row in rows)
        return f"`records` returns {subject} with the wrong result: {results}"
    return None


def _options(rows: list[Record]) -> list[str]:
    return sorted(squeezed(option) for row in rows for option in row.get("rejected", []))


def _results(rows: list[Record]) -> list[str]:
    return sorted(filter(None, (squeezed(row.get("result") or "") for row in rows)))
