"""The tests of a run, as a pytest session of the kit's own."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

import pytest

from ctxspec.catalog.spec import Rule
from ctxspec.engine.coverage import coverage_in
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Result, Verdict, verdict_of
from ctxspec.gating.gate import Gate
from ctxspec.suite.isolated import run_pytest
from ctxspec.suite.requirements import Requirement, report_comparison
from ctxspec.support.errors import UsageError
from ctxspec.support.escaping import one_line
from ctxspec.support.files import write_whole


class Session:
    """Runs the tests, and is itself the pytest plugin that supplies them."""

    def __init__(
        self,
        requirements: Sequence[Requirement],
        selection: str | None = None,
        exit_first: bool = False,
        gate: Gate | None = None,
    ) -> None:
        self._requirements = requirements
        self._selection = selection
        self._exit_first = exit_first
        self._gate = gate
        self._chosen = list(requirements)
        self._results: dict[str, Result] = {}
        self._error: Exception | None = None

    def needed_runs(self) -> list[ProfileRun]:
        """The runs whose generated cases a selected test needs."""
        if self._selection:
            self._pytest(["--collect-only"])
        rules = [
            (test.run, test.subject) for test in self._chosen if isinstance(test.subject, Rule)
        ]
        return list(dict.fromkeys(run for run, rule in rules if run.declared.is_observed(rule)))

    def run(self, junit: Path | None) -> list[Result]:
        self._pytest([], junit)
        return self._with_causes()

    def _with_causes(self) -> list[Result]:
        """Whatever -k says, adds crashes and each failure that kept a rule from being judged."""
        blockers = {
            result.blocked_by.id + result.declared.suffix
            for result in self._results.values()
            if result.blocked_by
        }
        for test in self._requirements:
            has_crashed = test.subject is test.run.answers_rule and test.run.has_crashed
            if (has_crashed or test.label in blockers) and test.label not in self._results:
                self._results[test.label] = test.evaluate()
        return list(self._results.values())

    def _with_coverage(self, xml: bytes) -> bytes:
        """JUnit XML with the verdict of each profile among the suite's properties."""
        root, properties = ElementTree.fromstring(xml), ElementTree.Element("properties")
        results = self._with_causes()
        for run in dict.fromkeys(test.run for test in self._chosen):
            own = [result for result in results if result.declared is run.declared]
            coverage = coverage_in(run.declared, own)
            verdict = f"{coverage.qualify(verdict_of(own))}, {coverage}"
            name = one_line(run.declared.label)
            ElementTree.SubElement(properties, "property", name=name, value=verdict)
        for suite in root.iter("testsuite"):
            suite.insert(0, properties)
        encoded: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
        return encoded

    def _pytest(self, arguments: list[str], junit: Path | None = None) -> None:
        selection = self._selection
        with TemporaryDirectory(prefix="ctxspec-") as root:
            xml = Path(root, "junit.xml")
            arguments = [*arguments, "-p", "no:terminal"]
            arguments += [f"--junit-xml={xml}"] if junit else []
            arguments += ["-k", selection] if selection else []
            code = run_pytest(Path(root), arguments, self)
            if self._error:
                raise self._error
            if code == pytest.ExitCode.INTERRUPTED:
                raise KeyboardInterrupt
            if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
                problem = f"no test matches -k {selection!r}" if selection else "pytest failed"
                raise UsageError(problem)
            if junit:
                write_whole(junit, self._with_coverage(xml.read_bytes()))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        items[:] = [
            _Test.of(session, test.run.spec.name, test.label, self._test)
            for test in self._requirements
        ]
        for item, requirement in zip(items, self._requirements, strict=True):
            item.stash[_REQUIREMENT] = requirement

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._chosen = [item.stash[_REQUIREMENT] for item in session.items]
        if self._gate and session.items:  # now, so that -k cannot leave it out
            session.items.append(_Test.of(session, "ctxspec", "baseline", self._test_baseline))

    def _test(self, item: pytest.Item) -> None:
        requirement = item.stash[_REQUIREMENT]
        try:
            result = self._results[requirement.label] = requirement.evaluate()
        except Exception as error:
            # A wrong declaration or a bug in the kit ends the run, and is not one more failed test.
            self._error = error
            pytest.exit("the kit failed")
        item.user_properties += [("level", result.rule.level), ("outcome", result.outcome)]
        item.user_properties += result.declared.changed_settings.items()
        is_accepted = result.known or (self._gate and self._gate.upgrade_reason(result))
        if self._exit_first and result.verdict is Verdict.FAIL and not is_accepted:
            item.session.shouldfail = "-x"
        requirement.report_to_pytest(result, {test.label for test in self._chosen}, self._gate)

    def _test_baseline(self, item: pytest.Item) -> None:
        assert self._gate
        report_comparison(self._gate.compare(self._with_causes()))


_REQUIREMENT = pytest.StashKey[Requirement]()


class _Test(pytest.Item):
    body: Callable[[pytest.Item], None]

    @classmethod
    def of(
        cls, session: pytest.Session, group: str, label: str, body: Callable[[pytest.Item], None]
    ) -> "_Test":
        name = one_line(label)
        test = cls.from_parent(session, name=name, nodeid=f"{group}::{name}")
        test.body = body
        return test

    def runtest(self) -> None:
        self.body(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
