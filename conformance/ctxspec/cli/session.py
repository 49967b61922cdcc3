"""A pytest session of the kit's own, untouched by the user's configuration and plugins."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest

from ctxspec.errors import UsageError
from ctxspec.files import write_whole
from ctxspec.results import Result, Verdict
from ctxspec.suite import Requirement

Outcomes = list[tuple[Requirement, Result]]


def run_session(
    requirements: Sequence[Requirement], selection: str | None, exit_first: bool, junit: Path | None
) -> Outcomes:
    plugin = _Plugin(requirements, exit_first)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    with TemporaryDirectory(prefix="ctxspec-") as root:
        Path(root, "pytest.ini").write_text("[pytest]\njunit_suite_name = ctxspec\n")
        xml = Path(root, "junit.xml")
        arguments = [root, "--noconftest", "--assert=plain", "--capture=no"]
        arguments += ["-p", "no:terminal", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
        arguments += [f"--junit-xml={xml}"] if junit else []
        arguments += ["-k", selection] if selection else []
        code = pytest.main(arguments, plugins=[plugin])
        if plugin.error:
            raise plugin.error
        if code == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            raise UsageError(f"no test matches -k {selection!r}" if selection else "pytest failed")
        if junit:
            write_whole(junit, xml.read_bytes())
    return plugin.outcomes


class _Plugin:
    def __init__(self, requirements: Sequence[Requirement], exit_first: bool) -> None:
        self.requirements = requirements
        self.exit_first = exit_first
        self.outcomes: Outcomes = []
        self.error: Exception | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        items[:] = [
            _Test.from_parent(
                session,
                name=requirement.label,
                nodeid=f"{requirement.run.spec.name}::{requirement.label}",
                requirement=requirement,
                plugin=self,
            )
            for requirement in self.requirements
        ]


class _Test(pytest.Item):
    def __init__(self, *, requirement: Requirement, plugin: _Plugin, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.requirement = requirement
        self.plugin = plugin

    def runtest(self) -> None:
        try:
            result = self.requirement.evaluate()
        except Exception as error:
            # A fault of the kit's must end the run, not become one more failed test.
            self.plugin.error = error
            pytest.exit("the kit failed")
        self.plugin.outcomes.append((self.requirement, result))
        self.user_properties += [("level", result.rule.level), ("outcome", result.outcome)]
        self.user_properties += result.claim.narrowed.items()
        if self.plugin.exit_first and result.verdict is Verdict.FAIL:
            self.session.shouldfail = "-x"
        self.requirement.settle(result)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
