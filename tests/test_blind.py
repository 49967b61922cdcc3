"""The way in which a blind set is made and scored. `nox -s blind` runs the whole set."""

import subprocess
import sys

import pytest

from blind.folder import make_folder
from blind.trial import Trial, summary, trials
from blind.witnessing import designs_in
from ctxspec.catalog.spec import profile_names
from support import ROOT, one_in, write

SET = ROOT / "tests" / "blind_set"


def witness(folder, *arguments):
    """With no installed package, so that only the folder's own `ctxspec` can be imported."""
    command = [sys.executable, "-S", "-B", "witnessing.py", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    make_folder(tmp_path / "folder")
    return tmp_path / "folder"


def test_the_folder_has_no_check_generator_or_figure(folder):
    names = {path.stem for path in folder.rglob("*")}
    assert {"adapter", "task", *profile_names()} <= names
    assert not names & {"checks", "cases", "driver", "model", "awkward", "figures"}


@pytest.mark.parametrize("profile", one_in(8, zip(sorted(profile_names(), reverse=True))))
def test_each_fault_of_the_set_has_a_witness(profile, folder):
    faulty = [hasattr(design, "breaks") for design in designs_in(SET / f"{profile}.py")]
    assert faulty.count(True) >= 5
    assert faulty.count(False) >= 2
    done = witness(folder, SET, profile)
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["0 problems"]), done.stdout


SMALL_SET = """
    from ctxspec.adapters.reference import ReferenceAssumptions

    class Valid(ReferenceAssumptions):
        pass

    class HasNoFault(Valid):
        breaks = "effect-safe"

    class IsAlwaysSafe(Valid):
        breaks = "effect-safe"

        def report(self, thresholds):
            return super().report(thresholds) | {"effect_safe": True}
"""


@pytest.mark.slow
def test_only_a_failure_of_the_named_rule_is_a_catch(tmp_path):
    write(tmp_path / "assumptions.py", SMALL_SET)
    done = [*trials(tmp_path, [], workers=1)]
    assert [trial.is_right for trial in done] == [True, False, True]
    text, is_within = summary(done)
    assert text.startswith("Caught 1 of 2, 1 with their rule first. 0 of the rest")
    assert not is_within


def test_a_rule_that_the_valid_design_fails_too_is_no_catch():
    faulty = type("Faulty", (), {"breaks": "answers"})
    assert Trial("window", faulty, "fail", ["answers"]).is_right
    assert not Trial("window", faulty, "fail", ["answers"], ["answers"]).is_right
    assert not Trial("window", faulty, "fail", ["tool-pairs"]).is_right


def test_a_witness_that_shows_nothing_is_reported(folder):
    write(folder / "set" / "cache.py", "class Valid: pass\nclass Faulty(Valid): breaks = 'answers'")
    tests = "ordinary_use = witness_Faulty = lambda design, directory: None"
    write(folder / "set" / "witnesses" / "cache.py", tests)
    done = witness(folder, "set")
    assert done.returncode == 1
    assert "cache Faulty does not fail its witness" in done.stdout
