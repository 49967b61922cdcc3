"""Gives each design of a set one default run, from the command line as a user would."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from blind.witnessing import designs_in, origin_of

MIN_CAUGHT = 0.95


@dataclass(frozen=True)
class Trial:
    profile: str
    design: type
    verdict: str
    failed: list[str]
    """The rules' names, in the order in which they are printed."""
    failed_by_origin: Sequence[str] = ()
    """The rules that its valid design fails too. Those say nothing about its own fault."""

    @property
    def breaks(self) -> str | None:
        return getattr(self.design, "breaks", None)

    @property
    def is_right(self) -> bool:
        if self.breaks:
            return self.breaks in self.failed and self.breaks not in self.failed_by_origin
        return self.verdict == "pass"

    @property
    def has_other_warnings(self) -> bool:
        """Whether a valid design fails a SHOULD that its author thought it met."""
        return self.is_right and not {*self.failed} <= {*getattr(self.design, "warns", ())}

    def __str__(self) -> str:
        mark = "right" if self.is_right else "WRONG"
        name = f"{self.profile} {self.design.__name__} ({self.breaks or 'valid'})"
        return f"{mark} {name}: {self.verdict} {' '.join(self.failed)}"


def trials(folder: Path, profiles: Sequence[str], workers: int) -> Iterator[Trial]:
    paths = [folder / f"{name}.py" for name in profiles] or sorted(folder.glob("*.py"))
    designs = [(path.resolve(), design) for path in paths for design in designs_in(path)]
    failed: dict[type, list[str]] = {}
    with ThreadPoolExecutor(workers) as pool:
        for trial in pool.map(lambda each: _run(*each), designs):
            by_origin = failed.get(origin_of(trial.design), [])
            failed[trial.design] = trial.failed
            yield replace(trial, failed_by_origin=by_origin)


def _run(path: Path, design: type) -> Trial:
    with TemporaryDirectory() as folder:
        target = [f"{path}:{design.__name__}"]
        if recipe_of := getattr(design, "whole_recipe", None):
            recipe = recipe_of([sys.executable, "-S", "-P", str(path), design.__name__])
            Path(folder, "recipe.yaml").write_text(json.dumps(recipe))
            target = ["--agent", "recipe.yaml"]
        command = [sys.executable, "-P", "-m", "ctxspec", "run", *target, "--json", "report.json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode == 2:
            return Trial(path.stem, design, f"not run: {done.stderr.strip()}", [])
        report = json.loads(Path(folder, "report.json").read_text())
    [profile] = report["profiles"]
    failed = [rule_id.partition(".")[2] for rule_id in profile["failed"]]
    return Trial(path.stem, design, report["verdict"], failed)


def summary(done: Sequence[Trial]) -> tuple[str, bool]:
    """The figures, and whether they meet the limits."""
    faulty = [trial for trial in done if trial.breaks]
    valid = [trial for trial in done if not trial.breaks]
    caught = sum(trial.is_right for trial in faulty)
    first = sum(trial.is_right and trial.failed[0] == trial.breaks for trial in faulty)
    elsewhere = sum(bool(trial.failed) and not trial.is_right for trial in faulty)
    passed = sum(trial.is_right for trial in valid)
    warned = sum(trial.has_other_warnings for trial in valid)
    text = (
        f"Caught {caught} of {len(faulty)}, {first} with their rule first. "
        f"{elsewhere} of the rest failed another rule. {passed} of {len(valid)} valid designs "
        f"passed, {warned} with a warning that their author did not expect."
    )
    return text, caught >= MIN_CAUGHT * len(faulty) and passed == len(valid)
