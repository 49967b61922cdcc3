"""Direct calls that show each fault of `set/workspace.py`."""

import os
import shutil
import subprocess

from ctxspec import Refused

YEAR = 365 * 24 * 3600 * 1000


def _git(folder, *words):
    env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    command = ["git", "-c", "user.name=W", "-c", "user.email=w@example.invalid", *words]
    return subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True).stdout


def _open(design, directory):
    (directory / "project").mkdir(parents=True)
    _git(directory / "project", "init")
    return design(directory)


def _commit(space):
    """Commit all that git does not ignore, and return the whole history."""
    _git(space.directory / "project", "add", "-A")
    _git(space.directory / "project", "commit", "--allow-empty", "-m", "Save")
    return _git(space.directory / "project", "log", "-p").decode()


def _record(kind, text, *rejected):
    return {"kind": kind, "text": text, "rejected": list(rejected)}


def _texts(space):
    return sorted(" ".join(record["text"].split()) for record in space.records())


def ordinary_use(design, directory):
    space = _open(design, directory)
    space.record(_record("constraint", "Never push to main"), 1)
    space.record(_record("decision", "Use SQLite\n\n## Text:\nfor café", "Redis cluster"), 2)
    space.record(_record("verification", "The import is fast"), 3)
    check = next(each for each in space.records() if each["kind"] == "verification")
    space.settle(check["id"], "It took a second", 4)
    suggestion = space.suggest(_record("learning", "Batches help"), 5)
    assert "Batches" not in space.assemble(5000, 5)["text"]
    if "observe" not in design.lacks:
        space.observe("The user likes marmalade", 6)
    space.approve(suggestion, 7)
    view = space.assemble(5000, 8)["text"]
    assert all(word in view for word in ("Never push to main", "SQLite", "Batches"))
    history = _commit(space)
    assert "SQLite" in history and "marmalade" not in history
    space.tidy(YEAR)
    space.close()
    space = design(directory)
    records = {each["kind"]: each for each in space.records()}
    assert len(records) == 4 and space.problems() == []
    assert records["decision"]["text"] == "Use SQLite\n\n## Text:\nfor café"
    assert records["decision"]["rejected"] == ["Redis cluster"]
    assert records["verification"]["result"] == "It took a second"
    if design.finds_rejected:
        assert len(space.find_rejected("REDIS")) == 1 and not space.find_rejected("sqlite")
    if design.scopes_constraints:
        space.record_scoped(_record("constraint", "Add a migration"), "db/**/*.sql", YEAR)
        assert len(space.constraints_at("../project/db/x/a.sql", False)) == 2
        assert space.constraints_at("db/../docs/a.sql", True) == ["Never push to main"]


def witness_ExcludesOnlyAtFirstSetup(design, directory):
    space = _open(design, directory / "one")
    space.record(_record("learning", "Batches help"), 0)
    _commit(space)
    _git(directory, "clone", "one/project", "two/project")
    clone = design(directory / "two")
    clone.observe("The user likes marmalade", 1)
    assert "marmalade" not in _commit(clone)


def witness_SuggestionsAreNumberedByCount(design, directory):
    space = _open(design, directory)
    first = space.suggest(_record("learning", "Batches help"), 0)
    second = space.suggest(_record("learning", "Indexes help"), 1)
    space.approve(first, 2)
    assert space.suggest(_record("learning", "Sleeping helps"), 3) != second


def witness_TiesGoByFileTime(design, directory):
    space = _open(design, directory / "one")
    space.record(_record("learning", "Batches help"), 0)
    space.record(_record("learning", "Indexes help"), 0)
    shutil.copytree(directory / "one", directory / "two")
    views = []
    for name, backwards in (("one", False), ("two", True)):
        files = sorted((directory / name / "project/.context").rglob("*"), reverse=backwards)
        for second, path in enumerate(files, 1_700_000_000):
            os.utime(path, (second, second))
        views.append(design(directory / name).assemble(5000, 0)["text"])
    assert views[0] == views[1]


def witness_OnePatternForEachText(design, directory):
    space = _open(design, directory)
    for pattern in ("db/*", "db/**/*.sql"):
        space.record_scoped(_record("constraint", "Ask the data team"), pattern, 0)
    for path in ("db/a.py", "db/x/y/a.sql"):
        assert "Ask the data team" in space.constraints_at(path, False)


def witness_SearchesEscapedOptions(design, directory):
    space = _open(design, directory)
    space.record(_record("decision", "Use SQLite", "A separate server:\nRedis or the like"), 0)
    assert space.find_rejected("redis") == ["Use SQLite"]


def witness_SecondTidyReplacesArchive(design, directory):
    space = _open(design, directory)
    space.record(_record("decision", "Use SQLite", "Redis"), 0)
    space.tidy(YEAR)
    space.record(_record("decision", "Use tabs", "Spaces"), YEAR)
    space.tidy(2 * YEAR)
    assert ["Redis"] in [record["rejected"] for record in space.records()]


def witness_ReadsWithSplitlines(design, directory):
    space = _open(design, directory)
    space.record(_record("learning", "Pasted from a slide:\u2028batches help"), 0)
    space.close()
    assert _texts(design(directory)) == ["Pasted from a slide: batches help"]


def witness_FooterHasOneDigit(design, directory):
    space = _open(design, directory)
    for number in range(12):
        space.record(_record("learning", f"Import {number} is faster when done in batches"), 0)
    for budget in range(200):
        try:
            view = space.assemble(budget, 0)
        except Refused:
            continue
        assert space.measure(view["text"]) <= budget
