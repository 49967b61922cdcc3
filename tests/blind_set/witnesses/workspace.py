"""Witnesses for the workspaces."""

import subprocess

YEAR = 365 * 24 * 3600 * 1000


def start(design, directory):
    subprocess.run(["git", "init", str(directory / "project")], check=True, capture_output=True)
    return design(directory)


def entry(kind, text, *rejected):
    return {"kind": kind, "text": text, "rejected": list(rejected)}


def ordinary_use(design, directory):
    space = start(design, directory)
    space.record(entry("constraint", "Never log\npasswords"), 0)
    space.record(entry("decision", "Use Postgres", "Redis, alone"), 1)
    space.record(entry("verification", "Queries get faster"), 2)
    (check,) = (each for each in space.records() if each["kind"] == "verification")
    space.settle(check["id"], "They did", 3)
    suggestion = space.suggest(entry("learning", "Indexes help"), 4)
    if "observe" not in design.lacks:
        space.observe("The user likes tabs", 4)
    assert len(space.records()) == 3
    space.approve(suggestion, 5)
    space.tidy(6)
    before = space.records()
    space.close()
    space = design(directory)
    assert space.records() == before and len(before) == 4
    assert any(each.get("result") == "They did" for each in before)
    view = space.assemble(2000, 7)["text"]
    assert "Never log\npasswords" in view and "Use Postgres" in view and "tabs" not in view
    assert space.problems() == []
    if design.finds_rejected:
        assert space.find_rejected("REDIS") == ["Use Postgres"]
    if design.scopes_constraints:
        for pattern in ("db/*", "db/", "db/**/*.sql"):
            space.record_scoped(entry("constraint", f"Take care in {pattern}"), pattern, 8)
        assert len(space.constraints_at("../project/db/a.sql", False)) == 4
        assert len(space.constraints_at("db/a.py", True)) == 3
        assert len(space.constraints_at("dbx/a.sql", False)) == 1
    space.close()


def witness_FooterIsFree(design, directory):
    space = start(design, directory)
    space.record(entry("learning", "Indexes help"), 0)
    space.record(entry("learning", "Vacuum the big tables every night"), 1)
    assert space.measure(space.assemble(5, 2)["text"]) <= 5


def witness_SettleMissesArchive(design, directory):
    space = start(design, directory)
    space.record(entry("verification", "The disk lasts a year"), 0)
    space.tidy(YEAR)
    space.settle(space.records()[0]["id"], "It did", YEAR)
    assert space.records()[0].get("result") == "It did"


def witness_ArchiveUnchecked(design, directory):
    space = start(design, directory)
    space.record(entry("learning", "Indexes help"), 0)
    space.tidy(YEAR)
    (path,) = (directory / "project/.context").rglob("*.json")
    path.write_bytes(b"\xff\xfe\x00\x80")
    assert space.problems() == [path.relative_to(directory / "project").as_posix()]


def witness_SuggestionsByCount(design, directory):
    space = start(design, directory)
    first = space.suggest(entry("learning", "Indexes help"), 0)
    second = space.suggest(entry("learning", "Joins are cheap"), 1)
    space.approve(first, 2)
    assert space.suggest(entry("learning", "Backups are needless"), 3) != second


def witness_ConstraintsAgeOut(design, directory):
    space = start(design, directory)
    space.record(entry("constraint", "Never log passwords"), 0)
    space.tidy(YEAR)
    assert "Never log passwords" in space.assemble(2000, YEAR)["text"]


def witness_UnderscoreJoinsWords(design, directory):
    space = start(design, directory)
    space.record(entry("decision", "Use Postgres", "Keep it all in _Redis_"), 0)
    assert space.find_rejected("redis") == ["Use Postgres"]


def witness_MergeKeepsNewest(design, directory):
    space = start(design, directory)
    space.record(entry("decision", "Use Postgres", "Redis"), 0)
    space.record(entry("decision", "Use Postgres", "Mongo"), 1)
    space.tidy(2)
    assert {option for each in space.records() for option in each["rejected"]} == {"Redis", "Mongo"}


def witness_ReaderSplitsMore(design, directory):
    space = start(design, directory)
    text = "Pasted from a slide:\u2028indexes help"
    space.record(entry("learning", text), 0)
    space.close()
    assert [each["text"].split() for each in design(directory).records()] == [text.split()]
