"""`ctxspec.conformance`: the tests, inside a user's own pytest run."""

import inspect
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest

from ctxspec.cases.case_set import cases_for
from ctxspec.cases.scenarios import user_scenarios
from ctxspec.catalog.handshake import read_handshake
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.gating.baseline import load_baseline, rewrite_command
from ctxspec.gating.gate import Gate
from ctxspec.host.adapter import Adapter
from ctxspec.host.bytecode import outdated_modules
from ctxspec.host.introspection import profiles_of
from ctxspec.suite.requirements import Requirement, report_comparison, requirements
from ctxspec.support.errors import UsageError
from ctxspec.transport.in_process import InProcess


def conformance(
    *adapters: type[Adapter],
    cases: int | None = None,
    seed: int = 0,
    scenarios: str | os.PathLike[str] | None = None,
    baseline: str | os.PathLike[str] | None = None,
) -> Callable[..., None]:
    """The suite as a parametrized test: `test_context = ctxspec.conformance(MyWindow)`.

    The failures that `baseline` lists are xfails, and one more test fails on any other change.
    """
    if not adapters or not all(map(profiles_of, adapters)):
        raise UsageError("conformance() takes classes that derive from one such as ctxspec.Window")
    if cases is not None and cases < 0:
        raise UsageError(f"cases must be 0 or more, not {cases}")
    connection = InProcess(lambda: adapters)
    folders = [Path(scenarios)] if scenarios else []
    own = user_scenarios(folders)
    profiles = read_handshake(connection.hello())
    names = [declared.spec.name for declared in profiles]
    if own and not any(scenario.profile in names for scenario in own):
        raise UsageError(f"no scenario in {scenarios} is for a profile of these adapters")
    targets = {adapter.__name__: _target(adapter) for adapter in adapters}
    planned = [(declared, cases_for(declared.spec, cases, seed, own)) for declared in profiles]
    gate = None
    if baseline is not None:
        target = (targets[adapters[0].__name__] if len(adapters) == 1 else None) or "ADAPTER"
        rewrite = rewrite_command(Path(baseline), target, names, cases, seed, folders)
        gate = Gate(str(baseline), load_baseline(Path(baseline)), planned, names, False, rewrite)
    runs = [
        ProfileRun(
            connection, declared, case_set, known=gate.known_failures(declared) if gate else None
        )
        for declared, case_set in planned
    ]
    tests = requirements(runs, targets.get)
    parameters = [pytest.param(test, id=test.label, marks=_group(test.run)) for test in tests]
    if gate:
        parameters.append(pytest.param(None, id="baseline", marks=_group(runs[0])))

    @pytest.mark.parametrize("requirement", parameters)
    def test_conformance(requirement: Requirement | None, request: pytest.FixtureRequest) -> None:
        selected = _selected(request.session, runs)
        with connection:
            if requirement is None:
                assert gate
                # Selected alone, this test stands for all the others.
                results = [test.evaluate() for test in selected.values() or tests]
                _require_current_code()
                report_comparison(gate.compare(results))
            else:
                result = requirement.evaluate()
                _require_current_code()
                requirement.report_to_pytest(result, selected, gate)

    return test_conformance


def _selected(session: pytest.Session, runs: list[ProfileRun]) -> dict[str, Requirement]:
    """The tests of these runs that the user's pytest session has selected, by label."""
    specs = (getattr(item, "callspec", None) for item in session.items)
    found = (spec.params.get("requirement") for spec in specs if spec)
    tests = [test for test in found if isinstance(test, Requirement)]
    return {test.label: test for test in tests if test.run in runs}


def _require_current_code() -> None:
    """Only after the cases have run, since a call may import more."""
    if outdated := outdated_modules():
        pytest.fail(
            f"Python ran an older version of {', '.join(outdated)} from its bytecode cache, "
            "so this result is not valid. ctxspec has deleted that cache. Run the tests again.",
            pytrace=False,
        )


def _group(run: ProfileRun) -> list[pytest.MarkDecorator]:
    """With `--dist loadgroup`, one worker gets the whole profile and its cases run once."""
    if "PYTEST_XDIST_WORKER" not in os.environ:  # elsewhere the mark may be unknown
        return []
    return [pytest.mark.xdist_group(f"{run.spec.name}-{run.declared.adapter}")]


def _target(adapter: type[Adapter]) -> str | None:
    with suppress(TypeError, OSError):
        return shlex.quote(f"{os.path.relpath(inspect.getfile(adapter))}:{adapter.__name__}")
    return None
