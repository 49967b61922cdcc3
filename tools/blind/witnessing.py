"""Runs the witnesses of a set, which show each fault without the kit.

The arguments are the set's folder, and then any profiles.
"""

import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType


def load(path: Path) -> ModuleType:
    name = f"{path.parent.name}_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def designs_in(path: Path) -> list[type]:
    module = load(path)
    classes = (value for value in vars(module).values() if isinstance(value, type))
    return [
        each for each in classes if each.__module__ == module.__name__ and each.__name__[0] != "_"
    ]


def origin_of(faulty: type) -> type:
    return next(base for base in faulty.__mro__ if not hasattr(base, "breaks"))


def problems(design: type, witnesses: ModuleType) -> Iterator[str]:
    if error := _error_of(witnesses.ordinary_use, design):
        yield f"fails in ordinary use:\n{_shown(error)}"
    if hasattr(design, "breaks"):
        witness = getattr(witnesses, f"witness_{design.__name__}")
        if not isinstance(error := _error_of(witness, design), AssertionError):
            yield f"does not fail its witness with an AssertionError:\n{_shown(error)}"
        if error := _error_of(witness, origin_of(design)):
            yield f"derives from a design that fails the witness too:\n{_shown(error)}"


def _error_of(test: Callable[[type, Path], None], design: type) -> Exception | None:
    with TemporaryDirectory() as folder:
        try:
            test(design, Path(folder))
        except Exception as error:
            return error
    return None


def _shown(error: Exception | None) -> str:
    return "".join(traceback.format_exception(error)) if error else "It passes."


def main(folder: str, *profiles: str) -> int:
    count = 0
    for profile in profiles or sorted(path.stem for path in Path(folder).glob("*.py")):
        witnesses = load(Path(folder, "witnesses", f"{profile}.py"))
        designs = designs_in(Path(folder, f"{profile}.py"))
        for design in designs:
            for problem in problems(design, witnesses):
                print(f"{profile} {design.__name__} {problem}")
                count += 1
        faulty = sum(hasattr(design, "breaks") for design in designs)
        print(f"{profile}: {faulty} faulty, {len(designs) - faulty} valid")
    print(f"{count} problems")
    return int(bool(count))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
