"""Checks and chores. `nox` alone runs the checks, with the versions in the lock file."""

import sys
from pathlib import Path
from tempfile import mkdtemp

import nox

nox.needs_version = ">=2026.10.20"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
nox.options.download_python = "never"
nox.options.error_on_missing_interpreters = False
nox.options.sessions = ["build", "lint", "types", "conformance", "tests", "libraries", "programs"]

PROJECT = nox.project.load_toml("pyproject.toml")
LOCK = "requirements.lock"


def install(session: nox.Session, *groups: str) -> None:
    packages = nox.project.dependency_groups(PROJECT, *groups)
    session.install("--constraint", LOCK, "--editable", ".", *packages)


@nox.session(allow_parallel=True)
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and check the order of the layers."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports", "--no-cache")


@nox.session(allow_parallel=True)
def types(session: nox.Session) -> None:
    """Run strict mypy on the source."""
    install(session, "types", "libraries")
    session.run("mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Test the kit and the reference. Arguments after -- go to pytest."""
    install(session, "test")
    session.run("pytest", *(session.posargs or ["-q", "-n", "auto", "--dist=worksteal"]))


@nox.session(python=["3.11", "3.12", "3.13"], allow_parallel=True)
def conformance(session: nox.Session) -> None:
    """On each Python, the default cases are the same and the reference passes the first ones."""
    install(session, "test")
    session.run(
        "pytest", "-q", "tests/kit/test_spec.py", "tests/kit/test_released.py", "-k", "digest"
    )
    if session.python != f"3.{sys.version_info.minor}":  # There, `tests` does that.
        session.run("ctxspec", "run", "--cases", "8")


@nox.session
def libraries(session: nox.Session) -> None:
    """Check the findings with short runs and direct calls, on the pinned libraries."""
    install(session, "test", "libraries", "providers")
    session.run(
        "pytest", "-q", "-n", "auto", "--dist=worksteal", "-m", "libraries", "tests/libraries"
    )


@nox.session
def programs(session: nox.Session) -> None:
    """Run the adapters on Node and Go, the HTML pages in Chromium, and a sample on a real agent."""
    install(session, "test", "browser")
    session.run(
        "pytest", "-q", "-n", "auto", "--dist=worksteal", "tests/real_agents", "tests/programs"
    )


@nox.session(allow_parallel=True)
def build(session: nox.Session) -> None:
    """Build the distribution, and follow the manual with it in clean environments."""
    install(session, "test", "packaging")
    session.run("pytest", "-q", "-m", "packaging and not slow", "tests/installing")


@nox.session
def released(session: nox.Session) -> None:
    """Open all that the last release stored, with a whole certificate of each profile."""
    install(session, "test")
    tests = ["tests/kit/test_released.py", "tests/reference/test_stored.py"]
    session.run("pytest", "-q", "-n", "auto", "--dist=worksteal", "-m", "", *tests)


@nox.session
def slow(session: nox.Session) -> None:
    """Run the tests of which `tests` has only a sample. Arguments after -- go to pytest."""
    install(session, "test", "packaging")
    session.run("pytest", "-q", "-n", "auto", "--dist=worksteal", "-m", "slow", *session.posargs)


@nox.session
def power(session: nox.Session) -> None:
    """Print the matrix of mutants by rules. For more seeds than the default one: -- --seeds N."""
    install(session, "test")
    session.run("python", "tools/power.py", *session.posargs, env={"PYTHONPATH": "tests"})


@nox.session
def blind(session: nox.Session) -> None:
    """Run the set that was written blind. To start a new one: -- folder DIR."""
    install(session, "test")
    arguments = session.posargs or ["run", "tests/blind_set"]
    session.run("python", "-m", "blind", *arguments, env={"PYTHONPATH": "tools"})


@nox.session
def mutation(session: nox.Session) -> None:
    """Mutate the reference. To go on with an earlier run, give its folder after --."""
    install(session, "mutation")
    arguments = session.posargs or [mkdtemp(prefix="ctxspec-mutation-")]
    session.run("python", "-m", "mutation", *arguments, env={"PYTHONPATH": "tools"})


@nox.session
def bench(session: nox.Session) -> None:
    """Measure time, memory and context against their limits. Names after -- choose benchmarks."""
    install(session, "test", "tokenizer")
    if not session.posargs or "token_estimate" in session.posargs:
        session.install("--no-deps", *nox.project.dependency_groups(PROJECT, "token-files"))
    past_a_limit = []
    for name in session.posargs or sorted(path.stem for path in Path("benchmarks").glob("*.py")):
        try:
            session.run("python", f"benchmarks/{name}.py", env={"PYTHONPATH": "tests:tools"})
        except nox.command.CommandFailed:
            past_a_limit.append(name)
    if past_a_limit:
        session.error(f"past a limit: {', '.join(past_a_limit)}")


@nox.session
def findings(session: nox.Session) -> None:
    """Run the real libraries in full, confirm each finding, and write docs/findings.md."""
    install(session, "libraries")
    session.run("python", "-m", "findings", env={"PYTHONPATH": "tools"})


@nox.session
def agents(session: nox.Session) -> None:
    """Run the pinned agents, confirm each finding, and write docs/agents.md."""
    install(session, "test", "example-agents")
    folder = ["--folder", session.create_tmp()]
    session.run(
        "python", "-m", "agent_findings", *folder, *session.posargs, env={"PYTHONPATH": "tools"}
    )


@nox.session
@nox.parametrize("group", ["captures", "unlocked-captures"], ids=["locked", "unlocked"])
def captures(session: nox.Session, group: str) -> None:
    """Record what real libraries log into tests/captures/, and check that lint reads it."""
    constraint = ["--constraint", LOCK] if group == "captures" else []
    packages = [*nox.project.dependency_groups(PROJECT, group), "syrupy"]  # for pytest's options
    session.install(*constraint, "--editable", ".", *packages)
    session.run("python", "-m", "captures", group, *session.posargs, env={"PYTHONPATH": "tools"})
    session.run("pytest", "-q", "tests/kit/test_lint_captures.py")


@nox.session
def lock(session: nox.Session) -> None:
    """Bring the lock file up to date. To move a pin: nox -s lock -- --upgrade-package NAME."""
    session.install("uv")
    unlocked = ("token-files", "unlocked-captures")
    groups = [f"--group={group}" for group in PROJECT["dependency-groups"] if group not in unlocked]
    options = ["--quiet", "--universal", "--all-extras", "--no-annotate", "--python-version=3.11"]
    options += ["--custom-compile-command=nox -s lock", f"--output-file={LOCK}"]
    session.run("uv", "pip", "compile", "pyproject.toml", *groups, *options, *session.posargs)


@nox.session
def vectors(session: nox.Session) -> None:
    """Record what the draft spec version adds to spec/vectors/. Names after -- choose profiles."""
    install(session, "test")
    session.run("python", "-m", "vectors", *session.posargs, env={"PYTHONPATH": "tests:tools"})


@nox.session
def freeze(session: nox.Session) -> None:
    """Store a certificate of each profile for the tests, and freeze the draft spec version."""
    install(session, "test")
    session.run("python", "tools/freeze.py", *session.posargs, env={"PYTHONPATH": "tests"})


@nox.session
def docs(session: nox.Session) -> None:
    """Write the pages, and the draft version's digests, that come from the spec."""
    install(session)
    session.run("python", "tools/spec_version.py")
    session.run("python", "tools/profile_pages.py")
