"""Builds one table for each profile from reports."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxspec.catalog.spec import Level, profile_names, profile_spec
from ctxspec.engine.results import Outcome, Verdict
from ctxspec.gating.diff import coverage_in_report, tests_in_report
from ctxspec.reporting.summary import figure
from ctxspec.reporting.wrapping import without_links
from ctxspec.support.values import Record, show

NOT_RUN = "not run"


@dataclass(frozen=True)
class Cell:
    status: str
    message: str = ""


@dataclass(frozen=True)
class Column:
    """One implementation."""

    name: str
    verdict: str
    """With the word "partial", if that holds."""
    coverage: str
    cells: dict[str, Cell]
    """By rule id."""
    figures: dict[str, str]
    conditions: list[str]

    def cell(self, rule_id: str) -> Cell:
        return self.cells.get(rule_id, Cell(NOT_RUN))


@dataclass(frozen=True)
class RuleRow:
    id: str
    level: str
    statement: str


@dataclass(frozen=True)
class Table:
    profile: str
    rules: list[RuleRow]
    columns: list[Column]

    @property
    def figures(self) -> list[str]:
        return [*dict.fromkeys(name for column in self.columns for name in column.figures)]


def tables_of(reports: Sequence[tuple[str, Record]]) -> list[Table]:
    """Each report comes with its file's name, which tells equal implementations apart."""
    names = (entry["profile"] for _, report in reports for entry in report["profiles"])
    return [_table(name, reports) for name in dict.fromkeys(names)]


def _table(profile: str, reports: Sequence[tuple[str, Record]]) -> Table:
    found = [
        (file, report, entry)
        for file, report in reports
        for entry in report["profiles"]
        if entry["profile"] == profile
    ]
    counts = Counter(_name(report, entry) for _, report, entry in found)
    # What all the runs have in common is no condition of one of them.
    differing = [
        key
        for key in ("spec", "seed", "cases")
        if len({_setup(report, entry)[key] for _, report, entry in found}) > 1
    ]
    columns = []
    levels: dict[str, str] = {}
    for file, report, entry in found:
        name = _name(report, entry)
        tests = tests_in_report(report, entry)
        rules = {key: test for key, test in tests.items() if "level" in test}
        levels |= {key: rule["level"] for key, rule in rules.items()}
        coverage = coverage_in_report(report, entry)
        columns.append(
            Column(
                name if counts[name] == 1 else f"{name} ({file})",
                coverage.qualify(_verdict(tests)),
                str(coverage),
                {key: Cell(_status(rule), rule["message"]) for key, rule in rules.items()},
                dict(figure(*metric) for metric in entry["metrics"].items()),
                [*_conditions(report, entry, differing)],
            )
        )
    known = profile_spec(profile).rules if profile in profile_names() else {}
    rows = [
        RuleRow(key, levels[key], without_links(known[key].statement) if key in known else "")
        for key in dict.fromkeys([*known, *levels])
        if key in levels
    ]
    return Table(profile, rows, columns)


def _name(report: Record, entry: Record) -> str:
    implementation = report["implementation"]
    is_one_of_several = sum(each["profile"] == entry["profile"] for each in report["profiles"]) > 1
    name = entry["adapter"] if is_one_of_several else implementation["name"]
    return f"{name} {implementation['version']}".strip()


def _setup(report: Record, entry: Record) -> Record:
    return {"spec": report["spec"], "seed": report["seed"], "cases": entry["cases"]}


def _conditions(report: Record, entry: Record, differing: list[str]) -> Iterator[str]:
    if entry.get("lacks"):
        yield f"lacks {', '.join(entry['lacks'])}"
    yield from (f"{key} = {show(value)}" for key, value in entry["narrowed"].items())
    if report["selection"]:
        yield f"only the tests that match {report['selection']!r}"
    yield from (f"{key} {_setup(report, entry)[key]}" for key in differing)


def _status(rule: Record) -> str:
    """A baseline may accept a failure, but in a comparison it is still one."""
    if rule["outcome"] == Outcome.FAILED:
        return "failed" if rule["level"] == Level.MUST else "warned"
    return "not judged" if rule.get("blocked_by") else str(rule["outcome"]).replace("-", " ")


def _verdict(tests: dict[str, Record]) -> str:
    """The report's own verdict is about all of its profiles."""
    musts = [test["outcome"] for test in tests.values() if test.get("level") == Level.MUST]
    should = {key for key, test in tests.items() if test.get("level") == Level.SHOULD}
    # With -k a scenario may have run without its rule.
    has_failed_scenario = any(
        test["outcome"] == Outcome.FAILED and should.isdisjoint(test["rules"])
        for test in tests.values()
        if "rules" in test
    )
    if Outcome.FAILED in musts or has_failed_scenario:
        return Verdict.FAIL
    return Verdict.INCOMPLETE if Outcome.NOT_EXERCISED in musts else Verdict.PASS
